//! The player's loop, and its frames forwards and back.

use std::time::{Duration, Instant};

use crossbeam_channel::{never, select_biased};
use spellbound_debug::debugger::StopReason;
use spellbound_driver::play::opposite;
use spellbound_driver::{Result, Session};
use spellbound_emu::{Controller, Input, Machine, Port};

use super::state::Player;
use crate::debug::Line;
use crate::streams;
use crate::window::messages::Message;
use crate::window::pacer::Pacer;

/// How often a paused machine looks for Ctrl-C.
const PAUSED_WAKE: Duration = Duration::from_millis(100);
/// The least time between two pictures in fast forward.
const FAST_PICTURE: Duration = Duration::from_millis(20);
/// Rewinding goes back by this many frames in the time of two. Most steps then land on or just after a keyframe.
const REWIND_FRAMES: u64 = 4;

impl Player {
    /// Runs until the session is over or the window has gone.
    pub fn run(mut self) -> (Machine, Session, Result<()>) {
        // An input script plugs in its own controllers, so those of the settings are left out.
        if self.play.session().options().input.is_none() {
            self.plug_in();
        }
        self.remember();
        self.show();
        let outcome = self.serve();
        self.stop_video();
        let (machine, session, ended) = self.play.into_parts();
        (machine, session, outcome.and(ended))
    }

    fn serve(&mut self) -> Result<()> {
        let (requests, mut due) = (self.desk.borrow().requests.clone(), Instant::now());
        let mut pacer = Pacer::new(due);
        while !self.play.is_over() {
            let deferred = self.desk.borrow_mut().deferred.pop_front();
            if let Some(request) = deferred {
                self.handle(request)?;
                continue;
            }
            let is_moving = self.is_rewinding || self.is_running();
            let wait = match is_moving {
                _ if !self.questions.is_empty() => Duration::ZERO,
                true => due.saturating_duration_since(Instant::now()),
                false => PAUSED_WAKE,
            };
            let lines = self.terminal.lines().unwrap_or_else(never);
            select_biased! {
                recv(requests) -> request => match request {
                    Ok(request) => self.handle(request)?,
                    Err(_) => break,
                },
                recv(lines) -> line => self.execute_typed(line.unwrap_or(Line::End)),
                default(wait) => if let Some(question) = self.questions.pop_front() {
                    self.work(question);
                } else if is_moving {
                    let rate = self.play.machine().frame_rate() / if self.is_rewinding { 2.0 } else { 1.0 };
                    if self.is_rewinding { self.rewind()? } else { self.run_frame()? }
                    let now = Instant::now();
                    due = if self.desk.borrow().is_fast { now } else { now + pacer.wait(rate, now) };
                },
            }
            // The terminal has had those that are news, and the window with it.
            self.play.session().take_save_notices();
        }
        // A click on a pixel is answered in the terminal too, even if the window is closed straight after it.
        while let Some(question) = self.questions.pop_front() {
            self.work(question);
        }
        Ok(())
    }

    fn is_running(&self) -> bool {
        !self.is_paused && !self.is_waiting && self.play.machine().fault().is_none()
    }

    pub(super) fn plug_in(&mut self) {
        let usual = [(Port::One, Controller::Mouse), (Port::Two, Controller::Pad)];
        for ((port, _), controller) in usual.into_iter().zip(self.ports).filter(|(usual, wanted)| usual.1 != *wanted) {
            self.desk.borrow_mut().inputs.push(Input::Plug(port, controller), false);
        }
    }

    /// With the panels open, the future that has been played is played again until the user does something else.
    pub(super) fn run_frame(&mut self) -> Result<()> {
        let is_replaying = self.study.is_some() && self.play.debugger.history().is_replaying;
        if self.play.debugger.is_between_frames() {
            let mut inputs = self.desk.borrow_mut().inputs.for_next_frame();
            if (!is_replaying || !inputs.is_empty()) && std::mem::take(&mut self.has_jumped) {
                self.play.hold(&self.desk.borrow().inputs.held)?;
                inputs.retain(|&input| opposite(input).is_none());
            }
            inputs.into_iter().try_for_each(|input| self.play.input(input))?;
        }
        let has_breakpoints = self.study.is_some() && self.play.debugger.breakpoints().iter().any(|it| it.enabled);
        if self.video.is_some() {
            self.play.debugger.observer().0.enable_sound();
        }
        let frames = self.play.machine().frames();
        if has_breakpoints && self.play.machine().return_code().is_none() || is_replaying {
            let stop = self.play.debugger.run_frames(1);
            if !matches!(stop.reason, StopReason::FrameBegan { .. }) || !stop.hits.is_empty() {
                self.is_paused = true;
                self.window.send(Message::Moved(Some(stop.into())));
            }
        } else {
            self.play_frame()?;
        }
        let is_fast = self.desk.borrow().is_fast;
        if self.play.machine().frames() > frames {
            let sound = self.play.session().take_sound();
            self.speaker.take_if(|speaker| !is_fast && !self.is_paused && !speaker.play(&sound, self.volume));
            // A future that is played again has no sound, and the video has had it once.
            if !is_replaying {
                self.add_to_video(&sound);
            }
        }
        if !self.is_running() || !is_fast || self.shown_at.elapsed() >= FAST_PICTURE {
            self.show_frame(!self.is_running());
        }
        self.tell_of_fault();
        Ok(())
    }

    fn play_frame(&mut self) -> Result<()> {
        match self.play.run_frame() {
            // A run with a limit would never reach it, and may have nobody watching.
            Err(_) if self.play.machine().fault().is_some() && self.play.session().end().is_none() => Ok(()),
            outcome => outcome,
        }
    }

    fn rewind(&mut self) -> Result<()> {
        let timeline = self.play.debugger.timeline();
        let frames = (timeline.present.saturating_sub(timeline.first + 1)) % REWIND_FRAMES + 1;
        if self.play.rewind(frames)? {
            self.has_jumped = true;
            self.show_frame(false);
        }
        Ok(())
    }

    pub(super) fn tell_of_fault(&mut self) {
        let machine = self.play.machine();
        let Some(fault) = machine.fault().cloned().filter(|_| self.told_fault != Some(machine.moment())) else {
            return;
        };
        self.told_fault = Some(machine.moment());
        let error = self.play.session().failure(&fault);
        let problem = self.play.problem();
        let tail = problem.as_ref().and_then(|it| it.shortfall.as_ref()).map(|cause| format!("; that was {cause}"));
        streams::say_in_terminal(format_args!("{error}{}", tail.unwrap_or_default()));
        if let Err(failure) = self.play.store_saves() {
            self.report(failure);
        }
        problem.into_iter().for_each(|problem| self.window.send(Message::Problem(problem.into())));
    }
}
