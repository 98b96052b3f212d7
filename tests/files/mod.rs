//! The user's files: what an output may replace, how text is read, and what reaches the streams.

mod every_output;
mod outputs;
#[cfg(target_os = "linux")]
mod streams;
mod text;

use crate::support::{Run, Scratch, spellbound};

/// Runs a command line whose words hold no spaces.
fn run_in(scratch: &Scratch, line: &str) -> Run {
    spellbound().in_folder(scratch.root()).args(line.split_whitespace()).run()
}
