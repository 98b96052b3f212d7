//! What a player is told when a game cannot start or go on, and what they are offered.

use std::env::consts::{ARCH, OS};
use std::path::Path;

use spellbound_emu::{Advice, Ending, Fault, FaultKind, Machine, Model, Stub};
use spellbound_media::text::{hex, printable};

use super::game::Play;
use crate::advice;
use crate::debug::{Reply, text_lines};
use crate::error::{Error, Result};
use crate::host_paths::without_folders;
use crate::options::Options;

const MAX_ICONS_OFFERED: usize = 4;
const MAX_FAST_RAM_MEGABYTES: u8 = 8;

/// A crash, a gap in the built-in OS, or a file that cannot be booted.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What kind of trouble it is, in a few words.
    pub title: &'static str,
    /// What happened, and where.
    pub cause: String,
    /// What the guest had asked for in vain, if that is likely to be why.
    pub shortfall: Option<String>,
    /// Whether it is the running guest that has stopped, and not another that could not start.
    pub is_fault: bool,
    /// What may get past it, each with its words, the most direct first.
    pub ways: Vec<(String, WayPast)>,
    /// Whether those are only worth a try, since nothing in the fault points to them.
    pub is_guess: bool,
    /// Text to send to the project. It has none of the game's data, and none of the folders that lead to it.
    pub report: String,
}

/// Something that gets past a [`Problem`].
#[derive(Clone, Debug)]
pub enum WayPast {
    /// Go on from the call with [`Play::answer_missing_function`].
    Answer(Option<Stub>),
    /// Start again with these options.
    Restart(Box<Options>),
}

impl Problem {
    /// Media could not be started with these options.
    pub fn of_start(error: &Error, options: &Options) -> Self {
        let ways = match error {
            Error::Modified(_) => restarts(&Advice::AllowModified, options),
            Error::Guest { fault: Some(fault), .. } => {
                fault.advice().iter().flat_map(|advice| restarts(advice, options)).collect()
            }
            _ => Vec::new(),
        };
        let (cause, report) = (error.to_string(), report(options, [error.to_string()]));
        Self {
            title: "This file cannot be started",
            cause,
            shortfall: None,
            is_fault: false,
            ways,
            is_guess: false,
            report,
        }
    }
}

impl Play {
    /// Why the guest cannot go on, if it cannot.
    pub fn problem(&mut self) -> Option<Problem> {
        let fault = self.machine().fault()?.clone();
        let (context, options) = (self.session().context().clone(), self.session().options().for_restart());
        let shortfall = advice::ending(&context, self.debugger.observer().0, Ending::Crashed);
        let (cpu, position, frames) = (self.debugger.registers(), self.debugger.position(), self.debugger.backtrace());
        let mut lines = vec![fault.to_string()];
        lines.extend(shortfall.clone());
        lines.push(format!("Media's SHA-256: {}", hex(&self.machine().media_hash())));
        lines.push(describe(self.machine(), &options));
        lines.push("The CPU, where the machine stopped:".into());
        lines.extend(text_lines(&context, &Reply::Registers { cpu, position }));
        lines.extend(text_lines(&context, &Reply::Backtrace { frames }));
        lines.extend(self.debugger.observer().0.task_report());
        lines.extend(self.machine().stubbed_calls().iter().map(|call| format!("Stub: {call}")));
        let mut ways = ways(&fault, &options);
        let is_guess = ways.is_empty();
        ways.extend(guess(&fault, &options, self.machine()).filter(|_| is_guess && shortfall.is_none()));
        let (title, cause, report) = (title(fault.kind()), fault.to_string(), report(&options, lines));
        Some(Problem { title, cause, shortfall, is_fault: true, ways, is_guess, report })
    }

    /// Goes back to just before the call of a missing function. From there on this stub answers it or, with none,
    /// every missing function answers 0.
    pub fn answer_missing_function(&mut self, stub: Option<Stub>) -> Result<()> {
        self.store_saves()?;
        if self.machine().fault().is_some() {
            self.debugger.step_back(1);
        }
        self.brought.keep_going |= stub.is_none();
        self.brought.stubs.extend(stub);
        self.give_brought();
        if self.session().is_recording() {
            self.session().context().warn("the recording does not have this answer, and will stop at the same call");
        }
        Ok(())
    }
}

fn title(kind: &FaultKind) -> &'static str {
    match kind {
        _ if kind.is_gap_in_os() => "The game needs something that the built-in OS lacks",
        FaultKind::Refused => "A file is not as the original disc has it",
        FaultKind::BadInput | FaultKind::BadOption(_) | FaultKind::BootFailed => "The game cannot be loaded",
        FaultKind::OutOfMemory => "The machine has run out of memory",
        _ => "The game has crashed",
    }
}

fn ways(fault: &Fault, options: &Options) -> Vec<(String, WayPast)> {
    let mut ways = Vec::new();
    for advice in fault.advice() {
        if let Advice::AddStub { module, lvo } = advice {
            let stub = Stub { module: module.clone(), offset: *lvo, value: 0 };
            ways.push(("Go on without this function".into(), WayPast::Answer(Some(stub))));
            ways.push(("Go on without any that are missing".into(), WayPast::Answer(None)));
        }
        ways.extend(restarts(advice, options));
    }
    ways
}

/// Much software runs only on the machine that it was written for.
fn guess(fault: &Fault, options: &Options, machine: &Machine) -> Option<(String, WayPast)> {
    let is_cd = machine.media().is_some_and(|media| media.disc().is_some());
    let other = if machine.model() == Model::A500 { Model::A1200 } else { Model::A500 };
    let (words, way) = other_model(other, options);
    (!is_cd && options.rom.is_none() && !fault.is_bad_input()).then(|| (words + ", in case it was made for one", way))
}

fn describe(machine: &Machine, options: &Options) -> String {
    let parts = format!("{:?}, {:?}, {:?}", machine.model(), machine.cpu_model(), options.video).to_uppercase();
    format!("Machine: {parts}, {} KB of fast RAM, {} floppy disks", options.fast_ram >> 10, machine.floppy_counts().1)
}

fn other_model(model: Model, options: &Options) -> (String, WayPast) {
    let name = format!("{model:?}").to_uppercase();
    let words = format!("Start again as {} {name}", if model == Model::Cd32 { "a" } else { "an" });
    (words, WayPast::Restart(Box::new(Options { machine: Some(model), cpu: None, ..options.clone() })))
}

fn restarts(advice: &Advice, options: &Options) -> Vec<(String, WayPast)> {
    let with = |words: String, change: &dyn Fn(&mut Options)| {
        let mut options = options.clone();
        change(&mut options);
        (printable(&format!("Start again {words}")), WayPast::Restart(Box::new(options)))
    };
    let assign = |name: &String, path: &str, words: &str| {
        with(format!("with {name}: as {words}"), &|it| it.assigns.push((name.clone(), path.into())))
    };
    let fast_ram = |megabytes: u8| {
        with(format!("with {megabytes} MB of fast RAM"), &|it| it.fast_ram = u32::from(megabytes) << 20)
    };
    match advice {
        Advice::BypassCommand { name, has_builtin, .. } => {
            let ours = has_builtin.then(|| with(format!("with our own {name}"), &|it| it.builtin.push(name.clone())));
            ours.into_iter().chain([with(format!("without {name}"), &|it| it.skip.push(name.clone()))]).collect()
        }
        Advice::AssignVolume(name) => vec![assign(name, "SYS:", "the disc")],
        Advice::AssignToRam(name) => vec![assign(name, "RAM:", "a RAM disk")],
        Advice::StartOtherIcon(paths) => {
            let start = |path: &String| with(format!("from {path}"), &|it| it.start = Some(path.clone()));
            paths.iter().take(MAX_ICONS_OFFERED).map(start).collect()
        }
        Advice::AddFastRam(megabytes) => vec![fast_ram(megabytes.unwrap_or(MAX_FAST_RAM_MEGABYTES))],
        Advice::AddMemory | Advice::TryOtherModel => {
            vec![fast_ram(MAX_FAST_RAM_MEGABYTES), other_model(Model::A1200, options)]
        }
        Advice::Use68020 { cd32 } => vec![other_model(if *cd32 { Model::Cd32 } else { Model::A1200 }, options)],
        Advice::AllowModified => {
            vec![with("with the files as they are".into(), &|it| it.identity.allow_modified = true)]
        }
        _ => Vec::new(),
    }
}

fn report(options: &Options, lines: impl IntoIterator<Item = String>) -> String {
    let media = options.media_or_default().unwrap_or(Path::new("none"));
    let head = [
        format!("Spellbound {} on {OS} {ARCH}: problem report 1", env!("CARGO_PKG_VERSION")),
        format!("Media: {}", media.file_name().unwrap_or_default().display()),
        format!("OS: {}", if options.rom.is_some() { "a ROM" } else { "built in" }),
    ];
    let text: String = head.into_iter().chain(lines).map(|line| printable(&line) + "\n").collect();
    let named = [&options.media, &options.overlay, &options.startup, &options.rom, &options.load_state];
    without_folders(text, named.into_iter().flatten().chain(&options.disks).map(|path| path.as_path()))
}
