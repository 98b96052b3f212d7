//! The debugger of a game that is being played: its frames are run from outside, and it jumps among them.

use std::ops::Range;

use spellbound_emu::{Event, Machine, OsCall, Watch};

use super::{Debugger, Host};
use crate::profile::{Profile, Profiler};
use crate::{History, Notes, Past, PastError, Timeline};

impl<H: Host> Debugger<H> {
    /// Begins history again, as [one that can be rewound](History::for_play).
    pub fn keep_timeline(&mut self) {
        self.history = History::for_play(self.machine().clone(), History::MEMORY_LIMIT);
    }

    /// Takes control of another machine. History begins again there, and the breakpoints stay.
    pub fn replace_machine(&mut self, mut machine: Machine) {
        self.inputs.drain(..).for_each(|(frame, input)| machine.unschedule(frame, input));
        (self.first_frame, self.memory_edits) = (machine.frames(), Vec::new());
        self.history.begin_again(machine);
        self.symbols.recheck();
    }

    /// See [`History::play_frame`]. No breakpoint stops it.
    pub fn play_frame<T>(&mut self, run: impl FnOnce(&mut Machine, &mut H) -> T) -> T {
        if self.history.is_replaying() {
            self.edit(|_| ());
        }
        self.history.play_frame(|machine| run(machine, &mut self.host))
    }

    /// The host, and the machine for [the calls that do not change its run](History::observer).
    pub fn observer(&mut self) -> (&mut Machine, &mut H) {
        (self.history.observer(), &mut self.host)
    }

    /// See [`History::timeline`].
    pub fn timeline(&self) -> Timeline {
        self.history.timeline()
    }

    /// See [`History::is_between_frames`].
    pub fn is_between_frames(&self) -> bool {
        self.history.is_between_frames()
    }

    /// Goes to the moment at which this many frames had run, or to the nearest one that history holds.
    pub fn seek_frame(&mut self, frames: u64) {
        self.seek(self.history.moment_of_frame(frames));
    }

    /// Goes to just before the step that started a blit in this frame.
    pub fn seek_blit(&mut self, frame: u64, blit: u64) {
        self.seek_frame(frame);
        let mut watch = Watch::default();
        watch.blits = true;
        self.history.observer().observe(watch);
        while self.machine().blits() <= blit && self.history.is_replaying() && self.history.advance().is_ok() {
            self.history.observer().take_activity().for_each(drop);
        }
        self.history.observer().observe(Watch::default());
        self.history.back(1);
        self.symbols.recheck();
    }

    /// The run from about the start of one frame on, for questions about a later one.
    pub fn past_between(&self, first: u64, frame: u64) -> Past<'_> {
        self.history.past_between(first, frame)
    }
}

impl Past<'_> {
    /// The profile of some frames. Calls are followed for `lead` frames before them, and not counted.
    pub fn profile(&mut self, frames: Range<u64>, lead: u64, notes: Notes) -> Result<Profile, PastError> {
        let mut machine = self.start_of(frames.start.saturating_sub(lead))?;
        let (mut profiler, first) = (Profiler::waiting(&machine), machine.frames().max(frames.start));
        for frame in machine.frames()..frames.end {
            if frame == first {
                profiler.begin(&machine, &[]);
            }
            self.run_frame(&mut machine, |machine| profiler.advance(machine, None), |_, _| ())?;
        }
        Ok(profiler.profile(&machine, notes))
    }

    /// The last `limit` calls of the built-in OS in some frames, each with its frame.
    pub fn os_calls(&mut self, frames: Range<u64>, limit: usize) -> Result<Vec<(u64, OsCall)>, PastError> {
        let (mut machine, mut calls) = (self.start_of(frames.start)?, std::collections::VecDeque::new());
        machine.change_os_options(|options| options.report_calls = true);
        for frame in machine.frames()..frames.end {
            let mut take = |machine: &mut Machine| {
                let call = |event| if let Event::Call(call) = event { Some((frame, *call)) } else { None };
                calls.extend(machine.take_events().into_iter().filter_map(call));
                calls.drain(..calls.len().saturating_sub(limit));
            };
            let goes_on = self.run_frame(&mut machine, Machine::advance, |machine, _| take(machine))?;
            take(&mut machine);
            if !goes_on {
                break;
            }
        }
        Ok(calls.into())
    }
}
