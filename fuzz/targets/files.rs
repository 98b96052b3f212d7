//! Icons.

#![no_main]

#[macro_use]
#[path = "shared/target.rs"]
mod target;
#[path = "../../tests/fuzzed/files.rs"]
mod files;

target!(files::run, files::seeds);
