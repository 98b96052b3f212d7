//! `spellbound calls`.

use std::path::PathBuf;

use clap::Args;
use spellbound_debug::calls::Signature;
use spellbound_driver::Result;
use spellbound_driver::record::{self, Choice};

use super::call::shared::{json, print_lines};
use super::record::choice::ChoiceArgs;
use super::record::{signatures, text};
use crate::host::context;

#[derive(Args)]
#[command(args_override_self = true)]
pub struct CallsArgs {
    /// A file that "record" wrote
    recording: PathBuf,
    #[command(flatten)]
    choice: ChoiceArgs,
    /// Print what the calls show of each function's signature
    #[arg(long, conflicts_with = "json")]
    signatures: bool,
    /// Print each call as a line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: CallsArgs) -> Result<()> {
    let recording = record::open(context(), &args.recording)?;
    let calls = Choice::from(args.choice).of(context(), &recording)?;
    match calls[..] {
        _ if args.json => print_lines(calls.iter().map(json)),
        _ if args.signatures => print_lines(Signature::of_each(calls).iter().flat_map(signatures::lines)),
        [call] => print_lines(text::report(call)),
        _ => print_lines(calls.into_iter().map(text::line)),
    }
}
