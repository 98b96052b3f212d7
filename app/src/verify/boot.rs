//! The last check: a boot, with the OS calls that it made and the first that failed.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use spellbound_emu::{Event, Fault, Machine, Media};
use spellbound_libs_shim::titles::Check;

use super::programs::Programs;
use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::Session;

const NAME: &str = "boot";
/// AmigaDOS's `RETURN_ERROR`.
const ERROR: i32 = 10;
const MOST_NOTICES: usize = 20;

#[derive(Default)]
pub struct Boot {
    pub check: Option<Check>,
    pub frames: u64,
    /// How often each function was called, by its module and name.
    pub calls: BTreeMap<String, u64>,
    /// As the trace gives it. A program may well expect the failure, as when it looks for a file.
    pub first_failed: Option<String>,
    pub notices: Vec<String>,
    pub tasks: Vec<String>,
    /// The exit status for the signal that stopped it, or 0.
    pub signalled: u8,
    /// `--trace os` was given.
    logs_calls: bool,
    /// The start of each call that has yet to return, by its caller and function.
    pending: HashMap<String, String>,
    programs: Programs,
}

/// Boots with no saves and keeps none, so that the result depends on the disc alone.
pub fn watch(options: &GuestArgs, path: &Path, media: &Media, frames: u64) -> Result<Boot, Error> {
    let unstarted = |check| Ok(Boot { check: Some(check), ..Boot::default() });
    if frames == 0 {
        return unstarted(Check::not_applicable(NAME, "no frames were asked for"));
    }
    let is_replaced = options.boot.startup.is_some() || options.boot.start.is_some() || options.rom.is_some();
    let needs_script = media.disc().is_some() && !is_replaced && !spellbound_emu::may_have_icons(media);
    if let Some(error) = media.boot_script().err().filter(|_| needs_script) {
        return unstarted(Check::new(NAME, Err(error.cause().to_owned())));
    }
    let mut boot = Boot::default();
    let (mut machine, mut session) =
        Session::start_on(context(), &options.options(Some(path)), Some(media.clone()), |config| {
            boot.logs_calls = std::mem::replace(&mut config.os.trace, true);
            config.os.windows_wait = true;
            config.os.saves.clear();
            config.os.saves_folder = None;
        })?;
    let (first, mut stop) = (machine.frames(), None);
    while boot.frames < frames && stop.is_none() && machine.return_code().is_none() && !session.is_interrupted() {
        context().show_progress(NAME, boot.frames, frames);
        stop = run_frame(&mut session, &mut machine, &mut boot.programs).err().map(|fault| fault.to_string());
        boot.frames = machine.frames() - first;
        boot.listen(&mut machine);
        session.pass_output_on(&mut machine)?;
    }
    context().end_progress();
    machine.flush_saves();
    boot.listen(&mut machine);
    boot.tasks = machine.task_report();
    boot.check = Some(Check::new(NAME, boot.finding(&machine, stop, options.rom.is_some())));
    boot.signalled = session.finish(&mut machine, Ok(())).map(|()| crate::signals::status())?;
    Ok(boot)
}

/// Unlike the session's own, this leaves the events to be taken.
fn run_frame(session: &mut Session, machine: &mut Machine, programs: &mut Programs) -> Result<(), Fault> {
    loop {
        let step = if session.traces_cpu() { session.step(machine) } else { programs.advance(machine) }?;
        programs.note(machine, &step);
        if step.frame_ended {
            return Ok(());
        }
    }
}

impl Boot {
    /// What the guest prints or saves is dropped.
    fn listen(&mut self, machine: &mut Machine) {
        for event in machine.take_events() {
            match event {
                Event::Trace(line) => self.note(&line),
                Event::Notice(notice) if self.notices.len() < MOST_NOTICES => self.notices.push(notice),
                _ => {}
            }
        }
    }

    /// A line is `CALLER: MODULE FUNCTION`, then `(ARGUMENTS) = RESULT`, or `(ARGUMENTS) ...` and later ` ... = RESULT`.
    fn note(&mut self, line: &str) {
        self.logs_calls = self.logs_calls && streams::log(line);
        let Some((caller, call)) = line.split_once(": ") else { return };
        let Some((module, rest)) = call.split_once(' ') else { return };
        let (function, rest) = rest.split_at(rest.rfind(" is stubbed").or(rest.find(['(', ' '])).unwrap_or(rest.len()));
        let (site, has_ended) = (format!("{caller}: {module} {function}"), rest.starts_with(" ..."));
        if !has_ended {
            *self.calls.entry(format!("{module} {function}")).or_default() += 1;
        }
        if self.first_failed.is_some() {
            return;
        }
        if let Some(start) = line.strip_suffix(" ...") {
            self.pending.insert(site, start.to_owned());
        } else if let Some((_, result)) = rest.rsplit_once(" = ")
            && (rest.starts_with(" is stubbed") || is_failure(module, function, result))
        {
            let start = self.pending.remove(&site).filter(|_| has_ended);
            self.first_failed = Some(start.map_or(line.to_owned(), |start| format!("{start} = {result}")));
        }
    }

    fn finding(&mut self, machine: &Machine, stop: Option<String>, has_rom: bool) -> Result<String, String> {
        let (frames, calls, functions) = (self.frames, self.calls.values().sum::<u64>(), self.calls.len());
        let mut summary = match has_rom {
            true => format!("{frames} frames under the ROM, whose calls are not seen"),
            false => format!("{frames} frames, {calls} OS calls to {functions} functions"),
        };
        if !machine.stubbed_calls().is_empty() {
            summary += &format!(", with stubs for {}", machine.stubbed_calls().len());
        }
        match (stop, machine.return_code()) {
            (Some(stop), _) => {
                if self.first_failed.is_none() && stop.contains("missing OS function") {
                    self.first_failed = Some(stop.clone());
                }
                Err(format!("{summary}, then: {stop}"))
            }
            (_, Some(code)) if code >= ERROR => Err(format!("{summary}, then it ended with return code {code}")),
            (_, Some(_)) if !self.programs.has_run => Err(format!("{summary}, then it ended, having run no program")),
            _ if !self.programs.has_run => Err(format!("{summary}, and no program has run; --frames waits longer")),
            (_, Some(_)) => Ok(format!("{summary}, then it ended")),
            _ => Ok(summary),
        }
    }
}

/// Whether a result is how the function's autodoc says that it fails.
fn is_failure(module: &str, function: &str, result: &str) -> bool {
    let is_zero = matches!(result, "$0" | "0" | "NULL" | "false");
    match (module, function) {
        ("exec.library", "OpenDevice" | "DoIO" | "WaitIO") => !is_zero,
        ("dos.library", "Read" | "Write" | "Seek") => result == "-1",
        ("dos.library", "Lock" | "LoadSeg" | "NewLoadSeg" | "CreateDir" | "CreateProc" | "CreateNewProc") => is_zero,
        ("exec.library", "AllocSignal" | "AllocTrap") => result == "-1",
        ("exec.library" | "dos.library" | "graphics.library" | "intuition.library" | "diskfont.library", _) => {
            is_zero && ["Open", "OldOpen", "Alloc"].iter().any(|start| function.starts_with(start))
        }
        _ => false,
    }
}
