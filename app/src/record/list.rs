//! `spellbound calls`.

use std::path::PathBuf;

use clap::Args;

use super::choice::Choice;
use super::{json, open, print_lines, signatures, text};
use spellbound_driver::Error;

#[derive(Args)]
#[command(args_override_self = true)]
pub struct CallsOptions {
    /// A file that "record" wrote
    recording: PathBuf,
    #[command(flatten)]
    choice: Choice,
    /// Print what the calls show of each function's signature
    #[arg(long, conflicts_with = "json")]
    signatures: bool,
    /// Print each call as a line of JSON
    #[arg(long)]
    json: bool,
}

pub fn calls(options: &CallsOptions) -> Result<(), Error> {
    let recording = open(&options.recording)?;
    match &options.choice.of(&recording)?[..] {
        calls if options.json => print_lines(calls.iter().map(json)),
        calls if options.signatures => print_lines(signatures::describe(calls)),
        [call] => print_lines(text::report(call)),
        calls => print_lines(calls.iter().map(|call| text::line(call))),
    }
}
