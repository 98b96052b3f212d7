//! `spellbound why`: from a pixel to the code that made it.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use spellbound_debug::Past;
use spellbound_debug::why::{Explanation, explain};
use spellbound_emu::Machine;

use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::Frames;
use spellbound_driver::Session;

#[derive(Args)]
#[command(after_help = "\
Example:
  spellbound why demo --frame 300 --pixel 376,200

Exit status: 0 done, 2 bad usage or bad input, 3 the guest cannot go on.")]
pub struct WhyOptions {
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
pub fn why(options: &WhyOptions) -> Result<u8, Error> {
    let (mut machine, mut session) =
        Session::start_with(context(), &options.guest.options(options.media.as_deref()), |config| {
            config.os.windows_wait = true
        })?;
    crate::host::reserve_stdout(options.json);
    let (mut past, [x, y]) = (Past::new(&machine), options.pixel);
    let outcome =
        Frames::only(options.frame).each_with_snapshots(&mut machine, &mut session, Some(&mut past), |_, _| Ok(true));
    let outcome = outcome.and_then(|()| {
        let found = explain(&mut session.with_progress(past), options.frame, x, y).map_err(Error::input)?;
        context().end_progress();
        let text =
            if options.json { format!("{:#}", explanation_json(&found, &machine)) } else { found.lines().join("\n") };
        streams::print((text + "\n").as_bytes()).map(drop)
    });
    session.finish_analysis(&mut machine, outcome).map(|()| crate::signals::status())
}

fn explanation_json(found: &Explanation, machine: &Machine) -> Value {
    let mut json = json!(found);
    json["stubs"] = machine.stubbed_calls().iter().map(ToString::to_string).collect();
    json
}
