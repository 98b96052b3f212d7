//! `spellbound why`: from a pixel to the code that made it.

use std::path::PathBuf;

use clap::Args;
use spellbound_driver::{Result, Session, why};

use crate::guest_args::GuestArgs;
use crate::host::{self, context};
use crate::{signals, streams};

#[derive(Args)]
#[command(after_help = "\
Example:
  spellbound why demo --frame 300 --pixel 376,200

Exit status: 0 done, 2 bad usage or bad input, 3 the guest cannot go on.")]
pub struct WhyArgs {
    /// A disc, a floppy, a folder, a program or the word demo
    #[arg(required_unless_present = "rom")]
    media: Option<PathBuf>,
    /// The frame, counted from 0: frame N is what `run --frames N+1 --screenshot` writes
    #[arg(long, value_name = "N")]
    frame: u64,
    /// The pixel of that screenshot
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pixel: [usize; 2],
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "The guest")]
    guest: GuestArgs,
}

fn pixel(text: &str) -> Result<[usize; 2], &'static str> {
    let pair = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pair.ok_or("write a column and a row, such as 376,200")
}

/// Returns the exit status.
pub fn run(args: &WhyArgs) -> Result<u8> {
    let guest = args.guest.options(args.media.as_deref());
    let (mut machine, mut session) = Session::start_analysis(context(), &guest)?;
    host::reserve_stdout(args.json);
    let outcome = why::explain(&mut session, &mut machine, args.frame, args.pixel)
        .and_then(|found| streams::print_result(args.json, &found, || format!("{}\n", found.explanation)));
    session.finish_analysis(&mut machine, outcome).map(|()| signals::status())
}
