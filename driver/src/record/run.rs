//! Runs a session under the recorder.

use serde::{Deserialize, Serialize};
use spellbound_debug::calls::{Recorder, Recording, Target};
use spellbound_emu::Machine;
use spellbound_libs_shim::engine;
use spellbound_media::text::counted;

use crate::as_text;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::frames::Frames;
use crate::session::Session;
use crate::setting::Setting;
use crate::text_file::{TextKind, read_text};

/// How long after the last frame a call is given to return.
const GRACE_FRAMES: u64 = 50;

/// What to record.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The libraries and routines, from [`target`].
    #[serde(with = "as_text")]
    pub targets: Vec<Target>,
    /// The calls that begin in these frames are recorded.
    pub frames: Frames,
    /// The recording ends, with a warning, before it takes more megabytes than this.
    pub max_megabytes: u16,
}

/// What was recorded.
#[derive(Debug)]
pub struct Recorded {
    /// It has at least one call. [`Recording::to_bytes`] gives its file.
    pub recording: Recording,
    /// How the run ended. A guest that stops part of the way has still made some calls.
    pub outcome: Result<()>,
}

/// Parses a [`Target`]. The published names work too, in a library that has no symbols.
pub fn target(text: &str) -> Result<Target> {
    engine::published_target(text).as_deref().unwrap_or(text).parse().map_err(Error::input)
}

/// Runs the guest until the calls of these frames have returned. It is an error if there is no call.
pub fn record(machine: &mut Machine, session: &mut Session, request: &Request) -> Result<Recorded> {
    let (context, options) = (session.context().clone(), session.options());
    let input = options.input.as_deref().map(|path| read_text(&context, path, TextKind::INPUT_SCRIPT)).transpose()?;
    let instant_loads = options.has_instant_loads();
    let mut recorder =
        Recorder::new(request.targets.clone(), session.notes(), usize::from(request.max_megabytes) << 20);
    let outcome = run(machine, session, &mut recorder, request.frames);
    context.end_progress();

    let problem = |target: &Target| Some(format!("{target} was not found: {}", target.problem()?));
    let problems: Vec<_> = recorder.targets().iter().filter_map(problem).collect();
    let mut recording = recorder.finish(machine);
    (recording.input, recording.instant_loads) = (input.unwrap_or_default(), instant_loads);
    let Some(last) = recording.calls.last() else {
        outcome?;
        let cause = match recording.is_full {
            true => format!("the first does not fit in {}", context.setting(Setting::MaxSize)),
            false if problems.is_empty() => "none was made; try other frames".into(),
            false => problems.join("; "),
        };
        let Frames { first, last } = request.frames;
        return Err(Error::input(format!("no call is recorded in frames {first}..{last}: {cause}")));
    };
    problems.iter().for_each(|problem| context.warn(problem));
    if recording.is_full {
        let limit = context.setting_as(Setting::MaxSize, request.max_megabytes);
        context.warn(format_args!("{limit} ended the recording in frame {}", last.frame));
    }
    warn_of_unfinished_calls(&context, &recording);
    Ok(Recorded { recording, outcome })
}

fn run(machine: &mut Machine, session: &mut Session, recorder: &mut Recorder, frames: Frames) -> Result<()> {
    if machine.frames() > frames.last {
        let (now, last) = (machine.frames(), frames.last);
        return Err(Error::input(format!("the state goes on at frame {now}, which is after {last}")));
    }
    let is_over = |machine: &Machine, session: &Session| {
        let has_ended = machine.return_code().is_some() && machine.frames() >= session.input_end();
        has_ended || session.is_interrupted() || machine.frames() > frames.last.saturating_add(GRACE_FRAMES)
    };
    while !recorder.is_done() && !is_over(machine, session) {
        session.context().show_progress("recording", machine.frames().min(frames.last), frames.last);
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

fn warn_of_unfinished_calls(context: &Context, recording: &Recording) {
    let mut unfinished = recording.calls.iter().filter(|call| call.exit.is_none());
    let Some(call) = unfinished.next() else { return };
    let others = match unfinished.count() {
        0 => String::new(),
        count => format!(" and {}", counted(count, "other")),
    };
    context.warn(format_args!(
        "call {} ({}){others} had not returned when the recording ended, and may go on to read and write more; a later \
         last frame waits longer",
        call.id,
        call.title()
    ));
}
