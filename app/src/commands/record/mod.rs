//! `spellbound record`, with the arguments and the text that `calls` and `replay` share with it.

pub mod choice;
pub mod signatures;
pub mod text;

use std::path::PathBuf;

use clap::Args;
use spellbound_debug::calls::{Recording, Signature, Target};
use spellbound_driver::output::{Kind, OutputFile};
use spellbound_driver::record::{self, Recorded, Request};
use spellbound_driver::{Frames, Result, Session, Setting};
use spellbound_media::text::counted;

use super::call::shared::{json, print_lines};
use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::{signals, streams};

pub const AFTER_HELP: &str = "\
Examples:
  spellbound record demo tridee.library vector.library --frames 30..40 -o city.calls
  spellbound record demo math.library:-36 --frames 30..40 --json > project.jsonl

It prints what the calls show of each function's signature. \"calls\" lists a recording, and \"replay\" \
makes its calls again.

Exit status: 0 done, 2 bad usage, bad input or no call at all, 3 the guest cannot go on.";

#[derive(Args)]
#[command(args_override_self = true)]
pub struct RecordArgs {
    /// A disc, a folder, an AmigaDOS program, or the word "demo"
    media: PathBuf,
    /// LIBRARY for all its functions, or LIBRARY:OFFSET, LIBRARY:NAME, FILE+OFFSET or an address
    #[arg(required = true, value_parser = record::target)]
    targets: Vec<Target>,
    /// Record the calls that begin in these frames, which count from power-on
    #[arg(long, value_name = "A..B")]
    frames: Frames,
    /// Write the recording, for "calls" and "replay"
    #[arg(short, long, value_name = "FILE", alias = "output")]
    out: Option<PathBuf>,
    /// Print each call as a line of JSON
    #[arg(long)]
    json: bool,
    /// End the recording before it takes more than this
    #[arg(long, value_name = "MB", default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..=1000))]
    max_size: u16,
    #[command(flatten)]
    guest: GuestArgs,
}

/// Returns the exit status.
pub fn run(args: &RecordArgs) -> Result<u8> {
    let out = OutputFile::check_option(context(), args.out.as_deref(), Kind::Calls, Setting::Out)?;
    let (mut machine, mut session) = Session::start(context(), &args.guest.options(Some(&args.media)))?;
    if args.json {
        session.hold_console();
    }
    let request = Request { targets: args.targets.clone(), frames: args.frames, max_megabytes: args.max_size };
    let outcome = record::record(&mut machine, &mut session, &request).and_then(|Recorded { recording, outcome }| {
        let written = out.map(|file| file.write(&recording.to_bytes())).transpose();
        outcome.and(written.and_then(|_| print(args, &recording)))
    });
    session.finish(&mut machine, outcome).map(|()| signals::status())
}

fn print(args: &RecordArgs, Recording { calls, .. }: &Recording) -> Result<()> {
    if let (Some(first), Some(last)) = (calls.first(), calls.last()) {
        let place = args.out.as_ref().map_or(String::new(), |path| format!(", in {}", path.display()));
        let count = counted(calls.len(), "call");
        streams::say(format_args!("recorded {count} from frames {}..{}{place}", first.frame, last.frame));
    }
    match args.json {
        true => print_lines(calls.iter().map(json)),
        false => print_lines(Signature::of_each(calls).iter().flat_map(signatures::lines)),
    }
}
