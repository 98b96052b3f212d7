//! What the player does for each request of the window.

use std::time::Instant;

use spellbound_driver::Result;
use spellbound_driver::debug::{Completions, Text};
use spellbound_driver::play::{Play, WayPast};
use spellbound_emu::Input;

use super::state::Player;
use crate::controls::Command;
use crate::debug::Line;
use crate::host::context;
use crate::streams;
use crate::window::job::{Job, JobKind, Ticket};
use crate::window::messages::{Message, Request};

impl Player {
    pub(super) fn handle(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Start => {}
            Request::Input(input) => {
                let is_still = self.is_paused || self.is_waiting || self.is_rewinding;
                self.desk.borrow_mut().inputs.push(input, is_still || self.play.machine().fault().is_some());
                return Ok(());
            }
            Request::Job(job) => {
                if job.ticket.kind == JobKind::Question {
                    self.questions.push_back(job)
                } else {
                    self.work(job)
                }
                return Ok(());
            }
            Request::Volume(volume) => self.volume = volume,
            Request::Command(command) => self.command(command)?,
            Request::Pause(is_paused) => self.pause(is_paused)?,
            Request::Wait(is_waiting) => self.is_waiting = is_waiting,
            Request::FastForward(is_fast) => self.desk.borrow_mut().is_fast = is_fast,
            Request::Rewind(is_rewinding) => {
                self.is_rewinding = is_rewinding;
                self.told_fault = None;
            }
            Request::Study(true) => {
                self.study.get_or_insert(self.is_paused);
                self.pause(true)?;
            }
            Request::Study(false) => {
                // Going on from the past forgets what followed, so that waits for a word from the user.
                let timeline = self.play.debugger.timeline();
                self.is_paused = self.study.take().unwrap_or(self.is_paused) || timeline.present < timeline.last;
                self.terminal.close();
            }
            Request::TerminalPrompt => self.open_terminal_prompt(),
            Request::Boot(files) => self.boot_files(&files)?,
            Request::AddDisks(files) => self.add_disks(&files)?,
            Request::Insert(drive, disk) => self.insert(drive, disk)?,
            Request::Save(slot) => self.save_state(slot),
            Request::Load(slot) => self.load_state(slot),
            Request::WayPast(WayPast::Restart(options)) => self.boot(&options)?,
            Request::WayPast(WayPast::Answer(stub)) => {
                self.play.answer_missing_function(stub)?;
                (self.has_jumped, self.told_fault) = (true, None);
            }
            Request::SaveReport(text) => self.save_report(&text),
        }
        self.show();
        Ok(())
    }

    fn pause(&mut self, is_paused: bool) -> Result<()> {
        self.is_paused = is_paused;
        self.play.store_saves()
    }

    fn command(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Screenshot => self.screenshot(),
            Command::SaveState => self.save_state(0),
            Command::LoadState => self.load_state(0),
            Command::RecordVideo if self.video.is_some() => self.stop_video(),
            Command::RecordVideo => self.start_video(),
            Command::NextFloppy => match self.play.machine().next_floppy() {
                Some(Input::Disk(drive, disk)) => self.insert(drive, disk)?,
                _ => self.report("There is no other floppy disk; drop one on the window, or use the Disks menu"),
            },
            Command::Pause => self.pause(!self.is_paused)?,
            Command::FrameAdvance if self.is_paused => self.run_frame()?,
            Command::FrameAdvance => self.is_paused = true,
            // A machine that has stopped at a fault takes no more input, so it is switched off and on.
            Command::Reset if self.play.machine().fault().is_some() => {
                let options = self.play.session().options().for_restart();
                self.boot(&options)?;
            }
            Command::Reset => {
                self.desk.borrow_mut().inputs.push(Input::Reset, false);
                self.notify("Reset");
            }
            _ => {}
        }
        Ok(())
    }

    /// It does not wait in the queue, so that each of several presses moves on by one.
    pub(super) fn insert(&mut self, drive: u8, disk: Option<u8>) -> Result<()> {
        self.play.input(Input::Disk(drive, disk))?;
        match disk {
            Some(disk) => {
                self.report(format_args!("Disk {} of {} goes into DF{drive}:", disk + 1, self.game.disks.len()))
            }
            None => self.report(format_args!("DF{drive}: is empty")),
        }
        Ok(())
    }

    pub(super) fn work(&mut self, Job { ticket, work }: Job) {
        let kind = ticket.kind;
        if kind == JobKind::Move {
            (self.is_paused, self.has_jumped) = (true, true);
            self.play.store_saves().unwrap_or_else(|failure| self.report(failure));
        }
        ticket.started.get_or_init(Instant::now);
        self.desk.borrow_mut().job = Some(ticket.clone());
        if matches!(kind, JobKind::Move | JobKind::Question) {
            self.window.show_job(Some(ticket.clone()));
        }
        let outcome = work(&mut self.play, &ticket);
        {
            let mut desk = self.desk.borrow_mut();
            (desk.job, desk.pacer) = (None, None);
        }
        if matches!(kind, JobKind::Move | JobKind::Note) {
            self.play.session().take_sound();
            match self.play.keep_labels() {
                Ok(Some(path)) => self.report_briefly("Kept", format_args!("kept in {}", path.display())),
                Ok(None) => {}
                Err(failure) if kind == JobKind::Note => self.report(failure),
                Err(_) => {}
            }
            self.show();
        }
        match outcome {
            Ok(stop) if kind == JobKind::Move => self.window.send(Message::Moved(stop.map(Box::new))),
            Ok(_) => {}
            Err(failure) => self.notify(failure),
        }
        self.tell_of_fault();
        drop(ticket);
        self.window.show_job(None);
    }

    fn open_terminal_prompt(&mut self) {
        streams::say_in_terminal(format_args!(
            "the debugger has the machine, after {} frames",
            self.play.machine().frames()
        ));
        if self.play.session().is_recording() {
            streams::say("warning: what is done in the debugger is not recorded, so the recording may not replay");
        }
        // With no terminal there may be nobody to type, so a log gets what is most often wanted.
        if !self.terminal.open() {
            self.execute("tasks".into());
        }
        self.terminal.ask(|| Completions::new(&self.play.debugger));
    }

    pub(super) fn execute_typed(&mut self, line: Line) {
        if let Some(line) = self.terminal.take(line) {
            self.execute(line);
        }
        self.terminal.ask(|| Completions::new(&self.play.debugger));
    }

    fn execute(&mut self, line: String) {
        let (window, ticket) = (self.window.clone(), Ticket::new(JobKind::Move, "Running", &self.window.is_closing));
        let (told, has_quit) = crossbeam_channel::bounded(1);
        self.desk.borrow_mut().is_terminals = true;
        let work = move |play: &mut Play, _: &Ticket| {
            let mut output = Text::new(context(), |line| _ = streams::print(format!("{line}\n").as_bytes()));
            match play.execute(&line, &mut output) {
                Ok(has_quit) => _ = told.send(has_quit),
                Err(error) => streams::say_in_terminal(error),
            }
            Ok(None)
        };
        self.work(Job { ticket, work: Box::new(work) });
        self.desk.borrow_mut().is_terminals = false;
        if has_quit.try_recv() == Ok(true) {
            self.terminal.close();
            window.send(Message::LeaveStudy);
        }
    }
}
