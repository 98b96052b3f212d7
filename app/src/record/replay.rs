//! `spellbound replay`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use spellbound_debug::calls::{Call, Recording, Replay};
use spellbound_emu::Machine;
use spellbound_emu::call::InterruptHold;
use spellbound_media::text::counted;

use super::changes::{Changes, name_registers};
use super::choice::Choice;
use super::{json, open, print_lines, text};
use crate::call::expression::{Names, Scope};
use crate::call::files;
use crate::debug::{self, Visit};
use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::signals::EndAtOnce;
use spellbound_driver::Error;
use spellbound_driver::Session;
use spellbound_driver::input::Script;
use spellbound_driver::output::Kind;

pub const AFTER_HELP: &str = "\
Examples:
  spellbound replay demo city.calls --frame 32
  spellbound replay demo city.calls --call 7 --poke a1+4=w:2
  spellbound replay demo city.calls --at 7 --object Vehicles.x3g:1 --screenshot other.png

Values and SPECs are those of \"call\", and may use the call's registers: d0 to a7, and sp.

Exit status: 0 done, 1 a call that was not changed has another result, 2 bad usage or bad input, 3 a call crashed or
never returned.";

#[derive(Args)]
#[command(args_override_self = true)]
pub struct ReplayOptions {
    /// The media that was recorded, or the word "demo"
    media: PathBuf,
    /// A file that "record" wrote
    recording: PathBuf,
    #[command(flatten)]
    choice: Choice,
    /// Print each call as a line of JSON
    #[arg(long)]
    json: bool,
    /// Afterwards, write this much memory to a file
    #[arg(long, num_args = 3, value_names = ["FILE", "ADDRESS", "BYTES"], action = clap::ArgAction::Append)]
    dump: Vec<String>,
    /// Afterwards, write bitplanes of a shape such as 320x256x5 as a PNG
    #[arg(long, num_args = 3, value_names = ["FILE.png", "ADDRESS", "SHAPE"], action = clap::ArgAction::Append)]
    picture: Vec<String>,
    /// The picture's colours: screen, a list such as 000,f80, words:ADDRESS or rgb:ADDRESS
    #[arg(long, default_value = "screen")]
    palette: String,
    /// After one call, let the program go on for this many frames
    #[arg(long, value_name = "FRAMES")]
    run_on: Option<u64>,
    /// Open the debugger at the last call's first instruction
    #[arg(long, conflicts_with_all = ["json", "run_on"])]
    step: bool,
    /// Give a call up when it has taken this many frames more than it did
    #[arg(long, value_name = "FRAMES", default_value_t = 100)]
    limit: u64,
    #[command(flatten)]
    guest: GuestArgs,
    #[command(flatten)]
    changes: Changes,
}

#[derive(Serialize)]
struct Verdict<'a> {
    equal: bool,
    differences: Vec<String>,
    #[serde(flatten)]
    call: &'a Call,
}

/// Returns the exit status.
pub fn replay(options: &ReplayOptions) -> Result<u8, Error> {
    if options.guest.load_state.is_some() {
        return Err(Error::input("--load-state cannot be used here: the recording has its own states"));
    }
    let recording = open(&options.recording)?;
    let calls = outermost(&recording, options.choice.of(&recording)?);
    if options.run_on.is_some() && calls.len() > 1 {
        return Err(Error::input("--run-on needs a single call, whose caller is then intact; choose it with --call"));
    }
    let (mut machine, mut session) =
        Session::start_with(context(), &options.guest.options(Some(&options.media)), |config| {
            config.os.instant_loads |= recording.instant_loads
        })?;
    session.leave_saves_alone();
    if options.json {
        session.hold_console();
    }
    if !options.step {
        EndAtOnce::on_any()?;
    }
    for (words, kind) in [(&options.dump, Kind::Memory), (&options.picture, Kind::Picture)] {
        words.iter().step_by(3).try_for_each(|name| files::check(name, kind).map(drop))?;
    }
    let script = Script::parse(&recording.input);
    script.map_err(|_| options.blame("the recording is damaged: its input makes no sense"))?.schedule(&mut machine);
    let first = Replay::reach(&mut machine, &recording, calls[0]).map_err(|error| options.blame(error))?;
    let status = run(options, &mut machine, &mut session, first, &recording, &calls);
    let differs = *status.as_ref().unwrap_or(&0);
    Ok(session.finish(&mut machine, status.map(drop)).map(|()| crate::signals::status())?.max(differs))
}

/// A call that another of them makes is replayed as part of that one.
fn outermost<'a>(recording: &Recording, calls: Vec<&'a Call>) -> Vec<&'a Call> {
    let is_chosen = |id: usize| calls.binary_search_by_key(&id, |call| call.id).is_ok();
    let parents = |call: &Call| std::iter::successors(call.parent, |&id| recording.calls[id].parent);
    calls.iter().copied().filter(|call| !parents(call).any(is_chosen)).collect()
}

fn run(
    options: &ReplayOptions,
    machine: &mut Machine,
    session: &mut Session,
    mut replay: Replay,
    recording: &Recording,
    calls: &[&Call],
) -> Result<u8, Error> {
    let (changed, mut names, mut differing) = (options.changes.targets(calls)?, Names::default(), 0);
    options.changes.place_blocks(machine, &mut names)?;
    for (index, &recorded) in calls.iter().enumerate() {
        if index > 0
            && let Err(error) = replay.enter(machine, recorded)
        {
            // Its code has yet to be loaded. The run can be taken up again, so long as that loses no change.
            if !options.changes.is_empty() && changed[0] < recorded.id {
                return Err(options.blame(error));
            }
            replay = Replay::reach(machine, recording, recorded).map_err(|error| options.blame(error))?;
            options.changes.place_blocks(machine, &mut names)?;
        }
        name_registers(&mut names, machine);
        let is_changed = changed.binary_search(&recorded.id).is_ok();
        if is_changed {
            options.changes.apply(machine, &mut replay, &names, recorded)?;
        }
        if options.step && index + 1 == calls.len() {
            let blocks = names.blocks.clone();
            let limit = options.limit.saturating_add(recorded.last_frame - recorded.frame);
            let call = Some(debug::Call { return_address: recorded.return_address, limit, blocks });
            *machine = debug::visit(machine, session, Visit { call, ..Visit::default() })?.history.into_machine();
            return options.save(machine, &names).map(|()| 0);
        }
        // No interrupt handler may undo the changes before the call has read them.
        let frames = (recorded.last_frame - recorded.frame).saturating_add(options.limit / 2);
        let mut hold = is_changed.then(|| InterruptHold::begin(machine, frames));
        let call = replay.run(machine, recorded, options.limit, &mut |machine| {
            let step = session.step(machine);
            hold.take_if(|hold| !hold.follow(machine));
            step
        });
        InterruptHold::release(machine);
        session.pass_output_on(machine)?;
        let call = call.map_err(|error| Error::Guest(format!("call {}: {error}", recorded.id)))?;
        let differences = call.differences(recorded);
        differing += u64::from(!differences.is_empty());
        print_lines(verdict(&call, differences, options.json, calls.len() == 1))?;
    }
    if !options.json {
        let outcome = if differing == 0 { "equal to the recording".into() } else { format!("{differing} different") };
        print_lines([format!("{} replayed: {outcome}", counted(calls.len(), "call"))])?;
    }
    match options.run_on {
        Some(frames) => (0..frames).try_for_each(|_| session.run_frame(machine))?,
        // The second frame is the first to be drawn wholly after the calls.
        None if options.guest.screenshot.is_some() => Replay::idle(machine, 2).map_err(|it| session.failure(&it))?,
        None => {}
    }
    options.save(machine, &names)?;
    Ok((differing > 0 && options.changes.is_empty()).into())
}

fn verdict(call: &Call, differences: Vec<String>, is_json: bool, is_alone: bool) -> Vec<String> {
    if is_json {
        return vec![json(Verdict { equal: differences.is_empty(), differences, call })];
    }
    let mut lines = if is_alone { text::report(call) } else { Vec::new() };
    lines.extend((!differences.is_empty()).then(|| format!("call {}, {}, differs", call.id, text::title(call))));
    lines.extend(differences.iter().map(|difference| format!("  {difference}")));
    lines
}

impl ReplayOptions {
    fn blame(&self, cause: impl std::fmt::Display) -> Error {
        Error::about(&self.recording, cause)
    }

    fn save(&self, machine: &Machine, names: &Names) -> Result<(), Error> {
        let scope = Scope::new(names, machine);
        for [file, address, length] in self.dump.as_chunks().0 {
            files::save(scope, file, address, Some(length))?;
        }
        for [file, address, shape] in self.picture.as_chunks().0 {
            files::picture(scope, file, address, shape, Some(&self.palette))?;
        }
        Ok(())
    }
}
