//! A machine that is running: how it starts, when it stops, and with what status.

mod conditions;
mod dump;
mod files;
#[cfg(feature = "desktop")]
mod live;
mod looking;
mod passing_on;
mod saving;

use std::cell::RefCell;
use std::fs::File;

use spellbound_debug::{Notes, Tracer};
use spellbound_emu::{Config, Fault, Machine, Media, Step, StepKind};
use spellbound_media::Start;

use crate::ending::PictureWatch;
use crate::failure::Failure;
use crate::guest_options::GuestOptions;
use crate::identity::Watch;
use crate::input::Script;
use crate::input::recorder::Recorder;
use crate::progress::Bar;
use crate::saves::{Role, Saves};
use crate::signals::Caught;
use crate::wav::Wav;
use crate::{media, notes, state, streams};
use dump::FrameDump;
use files::{Files, Serial};

pub struct Session {
    options: GuestOptions,
    /// The frame before which to stop.
    end: Option<u64>,
    files: Files,
    watch: Watch,
    pub pictures: PictureWatch,
    serial_file: Option<File>,
    wav: Option<Wav>,
    dump: Option<FrameDump>,
    sound: Vec<[i16; 2]>,
    recorder: Option<Recorder>,
    tracer: Option<Tracer>,
    /// Those of --notes.
    notes: Notes,
    saves: Saves,
    last_reset: Option<u64>,
    signal: Caught,
    unread: bool,
    /// The frame by which --input has played all its events.
    pub input_end: u64,
    /// What the guest has printed, if that is not to go to standard output.
    held_console: Option<Vec<u8>>,
    console_to_stderr: bool,
    progress: RefCell<Option<Bar>>,
}

impl Session {
    /// [`Session::start_as`], for a command that leaves the player's saves as they are.
    pub fn start(
        options: &GuestOptions,
        media: &(impl media::Argument + ?Sized),
        adjust: impl FnOnce(&mut Config),
    ) -> Result<(Machine, Self), Failure> {
        Self::start_as(Role::Tool, options, media, adjust)
    }

    /// Opens the media, checks the output files and switches the machine on. `adjust` has the last word on its options.
    pub fn start_as(
        role: Role,
        options: &GuestOptions,
        media: &(impl media::Argument + ?Sized),
        adjust: impl FnOnce(&mut Config),
    ) -> Result<(Machine, Self), Failure> {
        let path = options.media_or_default(media.path());
        let is_demo = path.is_some_and(media::is_demo);
        let rom = options.rom()?;
        let (media, watch) = match (media.opened(), path) {
            (None, Some(path)) => {
                let (media, watch) = options.identity.identify(media::open(path)?, rom.is_some())?;
                (Some(media), watch)
            }
            (opened, _) => (opened.cloned(), Watch::default()),
        };
        let media = match (media, &options.overlay) {
            (Some(media), Some(folder)) => Some(media::overlay(media, folder, rom.is_some())?),
            (None, Some(_)) => return Err(Failure::input("--overlay needs MEDIA to lie over")),
            (media, None) => media,
        };
        let notes = notes::read(&options.notes, media.as_ref())?;
        let mut files = files::check(options)?;
        let input = options.input.as_deref().map(Script::load).transpose()?.unwrap_or_default();
        let mut config = options.config(media.as_ref(), is_demo)?;
        let places = options.floppy.apply(&mut config)?;
        if !config.os.arguments.is_empty() && !matches!(media.as_ref().map(Media::start), Some(Start::Program(_))) {
            let why = media
                .as_ref()
                .map_or("there is no program".into(), |media| format!("{} has a boot script", media.name()));
            streams::say(format_args!("warning: {why}, so the guest arguments are not used"));
        }
        let mut saves = saving::open(role, options, path.zip(media.as_ref()), &input, places, &mut config)?;
        config.os.typing_ends = if matches!(role, Role::Window) { u64::MAX } else { input.typing_ends() };
        adjust(&mut config);
        let machine = match (rom, media) {
            (Some(rom), media) => Machine::from_rom(&config, rom, media),
            (None, Some(media)) => Machine::new(&config, media),
            (None, None) => return Err(Failure::input("there is nothing to boot; give MEDIA or --rom")),
        };
        let mut machine = machine.map_err(|error| watch.explain(Failure::input(error)))?;
        if let Some(path) = &options.load_state {
            state::load(&mut machine, path)?;
            saves.resume(&machine);
        }
        let needs_conditions = files.recording.is_some() || !input.conditions.is_empty();
        let conditions =
            if needs_conditions { conditions::of(options, &config, &machine, path)? } else { Default::default() };
        if let Some(script) = options.input.as_ref().filter(|_| !input.conditions.is_empty()) {
            conditions::check(script, &input.conditions, &conditions)?;
        }
        if input.saves.is_none() {
            saves.begin(&config.os.saves, options.load_state.is_some());
        }
        input.check_floppies(&machine)?;
        input.schedule(&mut machine);
        // The log takes its name now, so that it can be followed as it grows.
        let serial_file = if let Serial::File(file) = &files.serial { Some(file.stream(&[])?) } else { None };
        let wav = files.wav.take().map(Wav::create).transpose()?;
        let recorder = files
            .recording
            .take()
            .map(|file| Recorder::create(file, config.os.saves, &conditions, &input))
            .transpose()?;
        let last_reset = input.last_reset();
        let dump = options.dump_frames.as_deref().map(|folder| FrameDump::create(folder, &machine)).transpose()?;
        let signal = Caught::listen();
        let (tracer, options) =
            (options.traces_cpu().then(|| Tracer::new(notes::with_built_in(&notes))), options.clone());
        Ok((
            machine,
            Self {
                options,
                end: None,
                files,
                watch,
                pictures: PictureWatch::default(),
                serial_file,
                wav,
                dump,
                sound: Vec::new(),
                recorder,
                tracer,
                notes,
                saves,
                last_reset,
                signal,
                unread: false,
                input_end: input.end(),
                held_console: None,
                console_to_stderr: false,
                progress: RefCell::default(),
            },
        ))
    }

    /// Makes [`Session::run`] stop once this many more frames have ended.
    pub fn stop_after(&mut self, machine: &Machine, frames: Option<u64>) {
        self.end = frames.map(|frames| machine.frames().saturating_add(frames));
    }

    /// Runs until it is time to stop.
    pub fn run(&mut self, machine: &mut Machine) -> Result<(), Failure> {
        let (bar, first) = (Bar::new(), machine.frames());
        while !self.is_over(machine) {
            self.run_frame(machine)?;
            match self.end {
                Some(end) => bar.show("running", machine.frames() - first, end - first),
                None => bar.count("frame", machine.frames()),
            }
        }
        Ok(())
    }

    /// Runs to the end of the frame, and passes its output on.
    pub fn run_frame(&mut self, machine: &mut Machine) -> Result<(), Failure> {
        let was_running = machine.return_code().is_none();
        let frame = if self.traces_cpu() { self.trace_frame(machine)? } else { machine.run_frame() };
        self.end_frame(machine, was_running, frame)
    }

    fn end_frame(&mut self, machine: &mut Machine, was_running: bool, frame: Result<(), Fault>) -> Result<(), Failure> {
        self.pass_on(machine, false)?;
        frame.map_err(|fault| self.failure(&fault))?;
        self.pictures.end_frame(machine);
        if let Some(code) = machine.return_code().filter(|&code| was_running && code != 0) {
            streams::say(format_args!("the guest's return code is {code}"));
        }
        Ok(())
    }

    /// One [`Machine::step`], which --trace cpu logs.
    pub fn step(&mut self, machine: &mut Machine) -> Result<Step, Fault> {
        match &mut self.tracer {
            Some(tracer) if !self.unread => tracer.step(machine, |line| self.unread = !streams::log(line)),
            _ => machine.step(),
        }
    }

    /// What the OS prints or logs comes out beside the instruction that caused it.
    fn trace_frame(&mut self, machine: &mut Machine) -> Result<Result<(), Fault>, Failure> {
        loop {
            match self.step(machine) {
                Ok(Step { frame_ended: false, kind: StepKind::OsHandler, .. }) => self.pass_output_on(machine)?,
                Ok(Step { frame_ended: false, .. }) => {}
                ended => return Ok(ended.map(drop)),
            }
        }
    }

    /// Those of --notes, and the built-in ones.
    pub fn notes(&self) -> Notes {
        notes::with_built_in(&self.notes)
    }

    pub fn traces_cpu(&self) -> bool {
        self.tracer.is_some()
    }

    /// The frame before which to stop.
    pub fn end(&self) -> Option<u64> {
        self.end
    }

    /// Whether Ctrl-C has been pressed. It then no longer ends the session.
    pub fn take_ctrl_c(&self) -> bool {
        self.signal.take_ctrl_c()
    }

    /// Whether a signal other than Ctrl-C's has asked us to stop.
    pub fn is_terminated(&self) -> bool {
        self.signal.is_terminate()
    }

    /// A fault as the user is told of it.
    pub fn failure(&self, fault: &Fault) -> Failure {
        match fault.is_bad_input() {
            true => Failure::input(fault),
            false => Failure::Guest(fault.to_string()),
        }
    }

    /// Writes the screenshot and the state, however the run ended. Returns 0, or the exit status for the signal that stopped it.
    pub fn finish(mut self, machine: &mut Machine, outcome: Result<(), Failure>) -> Result<u8, Failure> {
        self.end_progress();
        machine.flush_saves();
        let outcome = outcome.and(self.pass_output_on(machine));
        let outcome = self.finish_saves(outcome);
        self.report(machine);
        let recorded = self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(machine.frames()));
        let written = recorded.and(self.write_screenshot(machine));
        let written = written.and(self.files.state.as_ref().map_or(Ok(()), |file| state::save(machine, file)));
        if let (Err(_), Err(second)) = (&outcome, &written) {
            streams::say(second);
        }
        outcome.map_err(|failure| self.watch.explain(failure)).and(written)?;
        Ok(self.signal.status())
    }

    /// Whoever was reading one of our streams has closed it.
    pub fn is_unread(&self) -> bool {
        self.unread
    }

    /// Whether a signal has asked us to stop.
    pub fn is_interrupted(&self) -> bool {
        self.signal.any()
    }

    /// A result that rests on made-up answers must say so.
    fn report(&self, machine: &mut Machine) {
        let stubbed = machine.stubbed_calls();
        if !stubbed.is_empty() {
            streams::say("this run used stubs in place of missing OS functions:");
        }
        for call in stubbed {
            streams::log(format_args!("  {call}"));
        }
        if self.options.boot.tasks {
            streams::say(format_args!("tasks after {} frames:", machine.frames()));
            for line in machine.task_report() {
                streams::log(format_args!("  {line}"));
            }
        }
    }

    /// Whether a signal, the frame limit, the guest's end or a closed pipe says to stop.
    pub fn is_over(&self, machine: &Machine) -> bool {
        // A closed pipe ends the run, unless that would spoil a file that was promised for a certain frame.
        let owes_a_file = self.end.is_some()
            && (self.files.screenshot.is_some()
                || self.files.state.is_some()
                || self.serial_file.is_some()
                || self.dump.is_some()
                || self.wav.is_some());
        self.signal.any()
            || self.end.is_some_and(|limit| machine.frames() >= limit)
            || (self.options.headless && machine.return_code().is_some() && self.last_reset < Some(machine.frames()))
            || (self.unread && !owes_a_file)
    }

    fn write_screenshot(&self, machine: &Machine) -> Result<(), Failure> {
        self.files.screenshot.as_ref().map_or(Ok(()), |file| file.write_png(&machine.picture()))
    }
}
