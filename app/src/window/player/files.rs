//! The files that the player opens and writes. One that cannot be is reported, and the game goes on.

use std::path::{Path, PathBuf};

use spellbound_driver::output::{Kind, OutputFile};
use spellbound_driver::play::{Crop, Play, Problem, Recent};
use spellbound_driver::saves::file_name;
use spellbound_driver::{Options, Result, Session, media};

use super::desk::DeskHost;
use super::state::Player;
use super::video::Recording;
use crate::host::context;
use crate::streams;
use crate::window::messages::{Game, Message};

fn slot_name(slot: usize) -> String {
    if slot == 0 { "the quick slot".into() } else { format!("slot {slot}") }
}

impl Player {
    /// The media, and then any further floppy disks.
    pub(super) fn boot_files(&mut self, files: &[PathBuf]) -> Result<()> {
        let [media, disks @ ..] = files else { return Ok(()) };
        self.boot(&Options { disks: disks.to_vec(), ..self.options.for_other_media(media) })
    }

    /// Puts the first of these floppy disks in `DF0:`. Those that the game does not have yet are added to it.
    pub(super) fn add_disks(&mut self, files: &[PathBuf]) -> Result<()> {
        match self.play.add_disks(files) {
            Ok(first) => {
                self.follow_disks();
                self.insert(0, Some(first))
            }
            Err(failure) => {
                streams::say_in_terminal(&failure);
                let problem = Problem::of_start(&failure, self.play.session().options());
                self.window.send(Message::Problem(Problem { title: "This disk cannot be put in", ..problem }.into()));
                Ok(())
            }
        }
    }

    fn follow_disks(&mut self) {
        if usize::from(self.play.machine().floppy_counts().1) > self.game.disks.len() {
            let options = self.play.session().options().clone();
            self.game = Game::of(self.game.number, self.play.machine(), &options);
            self.remember();
        }
    }

    /// Switches on a new machine. The files that belong to the old run end with it.
    pub(super) fn boot(&mut self, options: &Options) -> Result<()> {
        self.play.store_saves()?;
        let (machine, session) = match Session::start_with(context(), options, |it| it.sound = self.speaker.is_some()) {
            Ok(started) => started,
            Err(failure) => {
                streams::say_in_terminal(&failure);
                self.window.send(Message::Problem(Problem::of_start(&failure, options).into()));
                return Ok(());
            }
        };
        self.stop_video();
        self.game = Game::of(self.game.number + 1, &machine, options);
        let play = Play::new(machine, session, Box::new(DeskHost(self.desk.clone())));
        let (mut machine, session, outcome) = std::mem::replace(&mut self.play, play).into_parts();
        if let Err(failure) = session.finish(&mut machine, outcome) {
            self.report(failure);
        }
        (self.is_paused, self.has_jumped, self.told_fault, self.crop) = (false, true, None, Crop::default());
        self.study = self.study.map(|_| false);
        self.questions.clear();
        self.plug_in();
        self.remember();
        Ok(())
    }

    /// Adds the game to the recent files, and tells the window of them.
    pub(super) fn remember(&mut self) {
        let Some(file) = &self.recent_file else { return };
        let recent = match self.game.files.first().is_some_and(|media| !media::is_demo(media)) {
            true => Recent::add(context(), file, &self.game.files),
            false => Recent::read(context(), file),
        };
        match recent {
            Ok(recent) => self.window.send(Message::Recent(recent.media)),
            Err(failure) => self.notify(failure),
        }
    }

    pub(super) fn screenshot(&mut self) {
        let written = self.new_file("", "png", Kind::Picture, "the screenshot key");
        let written = written.and_then(|(file, name)| file.write_png(&self.play.machine().picture()).map(|()| name));
        self.report_outcome(written.map(|name| format!("wrote {name}")));
    }

    pub(super) fn save_report(&mut self, text: &str) {
        let written = self.new_file("-report", "txt", Kind::BugReport, "the report");
        let written = written.and_then(|(file, name)| file.write(text.as_bytes()).map(|_| name));
        let whole = |name: String| std::path::absolute(&name).map_or(name, |path| path.display().to_string());
        self.report_outcome(written.map(|name| format!("wrote {}", whole(name))));
    }

    pub(super) fn save_state(&mut self, slot: usize) {
        match self.play.save_slot(slot) {
            Ok(path) => self.report_briefly(
                format_args!("Saved in {}", slot_name(slot)),
                format_args!("saved the state as {}", path.display()),
            ),
            Err(failure) => self.report(failure),
        }
    }

    pub(super) fn load_state(&mut self, slot: usize) {
        if let Err(failure) = self.play.load_slot(slot) {
            return self.report(failure);
        }
        self.report_briefly(
            format_args!("Loaded from {}", slot_name(slot)),
            format_args!("loaded the state after {} frames", self.play.machine().frames()),
        );
        self.follow_disks();
        self.has_jumped = true;
        self.told_fault = None;
        self.show();
        self.tell_of_fault();
    }

    pub(super) fn start_video(&mut self) {
        let file = self.new_file("", "avi", Kind::Video, "the video");
        match file.and_then(|(file, name)| Recording::start(file, name, self.play.machine())) {
            Ok(video) => {
                self.report(format_args!("recording {}", video.name));
                self.video = Some(video);
            }
            Err(failure) => self.report(failure),
        }
    }

    pub(super) fn add_to_video(&mut self, sound: &[[i16; 2]]) {
        if let Some(video) = &mut self.video
            && !video.add(self.play.machine().picture(), sound)
        {
            self.stop_video();
        }
    }

    pub(super) fn stop_video(&mut self) {
        if let Some(video) = self.video.take() {
            let words = format!("wrote {}", video.name);
            self.report_outcome(video.finish().map(|()| words));
        }
    }

    /// In the current folder, under a name that is free.
    fn new_file(&self, suffix: &str, extension: &str, kind: Kind, by: &'static str) -> Result<(OutputFile, String)> {
        let stem = file_name(&Path::new(&self.game.name).file_stem().unwrap_or_default().to_string_lossy());
        let mut names = (1..).map(|number| format!("{stem}{suffix}-{number:03}.{extension}"));
        let name = names.find(|name| Path::new(name).symlink_metadata().is_err()).unwrap_or_default();
        Ok((OutputFile::check(context(), name.as_ref(), kind, by)?, name))
    }

    fn report_outcome(&self, outcome: Result<String>) {
        self.report(outcome.unwrap_or_else(|failure| failure.to_string()));
    }
}
