//! `spellbound record`, and the commands that read what it writes.

mod changes;
mod choice;
pub mod list;
mod object;
pub mod replay;
mod signatures;
mod text;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use spellbound_debug::calls::{Recorder, Recording, Target};
use spellbound_emu::Machine;
use spellbound_libs_shim::engine;
use spellbound_media::text::counted;

use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::Frames;
use spellbound_driver::Purpose;
use spellbound_driver::Session;
use spellbound_driver::Setting;
use spellbound_driver::output::{Kind, OutputFile};
use spellbound_driver::text_file::{TextKind, read_text};

pub const AFTER_HELP: &str = "\
Examples:
  spellbound record demo tridee.library vector.library --frames 30..40 -o city.calls
  spellbound record demo math.library:-36 --frames 30..40 --json > project.jsonl

It prints what the calls show of each function's signature. \"calls\" lists a recording, and \"replay\" makes its calls again.

Exit status: 0 done, 2 bad usage, bad input or no call at all, 3 the guest cannot go on.";

/// How long after the last frame a call is given to return.
const GRACE_FRAMES: u64 = 50;

#[derive(Args)]
#[command(args_override_self = true)]
pub struct RecordOptions {
    /// A disc, a folder, an AmigaDOS program, or the word "demo"
    media: PathBuf,
    /// LIBRARY for all its functions, or LIBRARY:OFFSET, LIBRARY:NAME, FILE+OFFSET or an address
    #[arg(required = true, value_parser = target)]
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

/// The published names work too, in a library that has no symbols.
fn target(text: &str) -> Result<Target, &'static str> {
    engine::published_target(text).as_deref().unwrap_or(text).parse()
}

/// Returns the exit status.
pub fn record(options: &RecordOptions) -> Result<u8, Error> {
    let mut instant_loads = false;
    let out = OutputFile::check_option(context(), options.out.as_deref(), Kind::Calls, Setting::Out)?;
    let (mut machine, mut session) =
        Session::start_with(context(), &options.guest.options(Some(&options.media)), |config| {
            instant_loads = config.os.instant_loads
        })?;
    let script =
        options.guest.input.as_deref().map(|path| read_text(context(), path, TextKind::INPUT_SCRIPT)).transpose()?;
    if options.json {
        session.hold_console();
    }
    let mut recorder = Recorder::new(options.targets.clone(), session.notes(), usize::from(options.max_size) << 20);
    let ran = run(&mut machine, &mut session, &mut recorder, options.frames);
    let problem = |target: &Target| Some(format!("{target} was not found: {}", target.problem()?));
    let problems: Vec<_> = recorder.targets().iter().filter_map(problem).collect();
    let mut recording = recorder.finish(&machine);
    (recording.input, recording.instant_loads) = (script.unwrap_or_default(), instant_loads);
    // A guest that stops part of the way has still made some calls.
    let delivered = deliver(options, &recording, &problems, out.as_ref());
    session.finish(&mut machine, ran.and(delivered)).map(|()| crate::signals::status())
}

fn run(machine: &mut Machine, session: &mut Session, recorder: &mut Recorder, frames: Frames) -> Result<(), Error> {
    if machine.frames() > frames.last {
        let (now, last) = (machine.frames(), frames.last);
        return Err(Error::input(format!("the state goes on at frame {now}, which is after {last}")));
    }
    let is_over = |machine: &Machine, session: &Session| {
        let has_ended = machine.return_code().is_some() && machine.frames() >= session.input_end();
        has_ended || session.is_interrupted() || machine.frames() > frames.last.saturating_add(GRACE_FRAMES)
    };
    while !recorder.is_done() && !is_over(machine, session) {
        context().show_progress("recording", machine.frames().min(frames.last), frames.last);
        if machine.frames() < frames.first {
            session.run_frame(machine)?;
            continue;
        }
        let ran = match session.traces_cpu() {
            true => recorder.run_frame(machine, Some(&mut |machine| session.step(machine))),
            false => recorder.run_frame(machine, None),
        };
        session.pass_output_on(machine)?;
        ran.map_err(|fault| session.failure(&fault))?;
        if machine.frames() > frames.last {
            recorder.close();
        }
    }
    Ok(())
}

fn deliver(
    options: &RecordOptions,
    recording: &Recording,
    problems: &[String],
    out: Option<&OutputFile>,
) -> Result<(), Error> {
    let (Some(first), Some(last)) = (recording.calls.first(), recording.calls.last()) else {
        let Frames { first, last } = options.frames;
        let cause = match recording.is_full {
            true => "the first does not fit in --max-size".into(),
            false if problems.is_empty() => "none was made; try other frames".into(),
            false => problems.join("; "),
        };
        return Err(Error::input(format!("no call is recorded in frames {first}..{last}: {cause}")));
    };
    problems.iter().for_each(|problem| streams::say(format_args!("warning: {problem}")));
    if recording.is_full {
        streams::say(format_args!(
            "warning: --max-size {} ended the recording in frame {}",
            options.max_size, last.frame
        ));
    }
    let mut unfinished = recording.calls.iter().filter(|call| call.exit.is_none());
    if let Some(call) = unfinished.next() {
        let others = match unfinished.count() {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other")),
        };
        streams::say(format_args!(
            "warning: call {} ({}){others} had not returned when the recording ended, and may go on to read and write \
             more; a later last frame waits longer",
            call.id,
            text::title(call)
        ));
    }
    out.map(|file| file.write(&recording.to_bytes())).transpose()?;
    let calls = counted(recording.calls.len(), "call");
    let place = options.out.as_ref().map_or(String::new(), |path| format!(", in {}", path.display()));
    streams::say(format_args!("recorded {calls} from frames {}..{}{place}", first.frame, last.frame));
    match options.json {
        true => print_lines(recording.calls.iter().map(json)),
        false => print_lines(signatures::describe(&recording.calls.iter().collect::<Vec<_>>())),
    }
}

fn open(path: &Path) -> Result<Recording, Error> {
    context().note_input(path, Purpose::Input);
    let file = File::open(path).map_err(|error| Error::unreadable(path, &error))?;
    Recording::read(BufReader::new(file)).map_err(|error| Error::about(path, error))
}

fn json(record: impl Serialize) -> String {
    serde_json::to_string(&record).expect("numbers and strings can be written to memory")
}

fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<(), Error> {
    for line in lines {
        if !streams::print((line + "\n").as_bytes())? {
            break;
        }
    }
    Ok(())
}
