//! Fonts, IFF files, catalogs and locale preferences, read by the built-in libraries.

#![no_main]
#![allow(dead_code)]

#[macro_use]
#[path = "shared/target.rs"]
mod target;
#[path = "../../tests/support/guest.rs"]
mod guest;
#[path = "../../tests/fuzzed/libraries.rs"]
mod libraries;
#[path = "../../tests/fuzzed/rig.rs"]
mod rig;

target!(libraries::run, libraries::seeds);
