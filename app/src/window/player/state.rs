//! The player's state, and how it tells the window of it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::Display;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Receiver;
use spellbound_driver::play::{Crop, Play, Problem};
use spellbound_driver::{Options, Session};
use spellbound_emu::{Controller, Machine};
use spellbound_media::TrackKind;
use spellbound_media::text::printable;

use super::desk::{Desk, DeskHost};
use super::terminal::TerminalPrompt;
use super::video::Recording;
use crate::speaker::Speaker;
use crate::streams::{self, Said};
use crate::window::input_queue::InputQueue;
use crate::window::job::Job;
use crate::window::link::WindowLink;
use crate::window::messages::{Game, Message, Request, Status, name_of, short_name};

/// The frames between two looks at how much of the picture is used, and between two updates of the panels.
const GLANCE_FRAMES: u64 = 8;

/// What the window opens with.
pub struct Start {
    pub machine: Machine,
    pub session: Session,
    /// The user's own, from which those for other media are made.
    pub options: Options,
    /// Why the user's media could not be started. The machine is then a stand-in.
    pub problem: Option<Problem>,
}

pub struct Player {
    pub(super) play: Play,
    pub(super) desk: Rc<RefCell<Desk>>,
    pub(super) window: WindowLink,
    pub(super) options: Options,
    pub(super) game: Arc<Game>,
    pub speaker: Option<Speaker>,
    pub volume: u8,
    pub ports: [Controller; 2],
    pub recent_file: Option<PathBuf>,
    pub is_paused: bool,
    pub(super) is_waiting: bool,
    pub(super) is_rewinding: bool,
    /// While the panels are open: whether the game was paused before.
    pub(super) study: Option<bool>,
    /// The machine has jumped in time, so its buttons may not be the user's.
    pub(super) has_jumped: bool,
    /// The moment of the fault that the user has been told of.
    pub(super) told_fault: Option<u64>,
    pub(super) questions: VecDeque<Job>,
    pub(super) terminal: TerminalPrompt,
    pub(super) video: Option<Recording>,
    pub(super) crop: Crop,
    pub(super) shown_at: Instant,
}

impl Game {
    pub(super) fn of(number: u64, machine: &Machine, options: &Options) -> Arc<Self> {
        let own = machine.media().into_iter().flat_map(|media| media.floppies()).map(|disk| disk.name().as_ref());
        let mut disks: Vec<_> = own.chain(options.disks.iter().map(PathBuf::as_path)).map(short_name).collect();
        // An archive among the further disks may hold several.
        if disks.len() != usize::from(machine.floppy_counts().1) {
            disks = (1..=machine.floppy_counts().1).map(|number| format!("Disk {number}")).collect();
        }
        let files = options.media_or_default().map(PathBuf::from).into_iter().chain(options.disks.clone()).collect();
        let has_cd = machine.media().is_some_and(|media| media.disc().is_some());
        Arc::new(Self { number, name: name_of(options), files, disks, has_cd })
    }
}

/// The light is for loading. Music would keep it on for the whole game.
fn is_music(machine: &Machine, sector: u32) -> bool {
    let tracks = machine.media().and_then(|media| media.disc()).map_or(&[][..], |disc| disc.tracks());
    tracks.iter().rfind(|track| track.start.0 <= sector + track.pregap).is_some_and(|it| it.kind == TrackKind::Audio)
}

impl Start {
    /// What the window shows until the player has started.
    pub fn status(&self) -> Status {
        Status {
            game: Game::of(0, &self.machine, self.session.options()),
            picture: self.machine.picture().into(),
            crop: None,
            timeline: Default::default(),
            start: self.machine.frames(),
            frame_rate: self.machine.frame_rate(),
            epoch: 0,
            is_paused: false,
            is_fast: false,
            is_rewinding: false,
            has_fault: false,
            return_code: None,
            video_frames: None,
            floppies: Vec::new(),
            cd_sector: None,
        }
    }
}

impl Player {
    pub fn new(start: Start, window: WindowLink, requests: Receiver<Request>) -> Self {
        let (status, Start { machine, session, options, problem }) = (start.status(), start);
        let game = status.game.clone();
        let desk = Rc::new(RefCell::new(Desk {
            requests,
            deferred: VecDeque::new(),
            inputs: InputQueue::default(),
            window: window.clone(),
            status,
            is_fast: false,
            job: None,
            is_terminals: false,
            pacer: None,
        }));
        let is_waiting = problem.is_some();
        problem.into_iter().for_each(|problem| window.send(Message::Problem(problem.into())));
        Self {
            play: Play::new(machine, session, Box::new(DeskHost(desk.clone()))),
            desk,
            window,
            has_jumped: options.load_state.is_some() && options.input.is_none(),
            options,
            game,
            speaker: None,
            volume: 100,
            ports: [Controller::Mouse, Controller::Pad],
            recent_file: None,
            is_paused: false,
            is_waiting,
            is_rewinding: false,
            study: None,
            told_fault: None,
            questions: VecDeque::new(),
            terminal: TerminalPrompt::default(),
            video: None,
            crop: Crop::default(),
            shown_at: Instant::now(),
        }
    }

    /// Brings the window up to date, its panels too.
    pub(super) fn show(&mut self) {
        self.show_frame(true);
    }

    pub(super) fn show_frame(&mut self, is_new_epoch: bool) {
        let (timeline, mut desk) = (self.play.debugger.timeline(), self.desk.borrow_mut());
        let start = self.play.debugger.history().first_frame;
        let machine = self.play.debugger.observer().0;
        let picture = machine.picture();
        let is_new_epoch =
            is_new_epoch || timeline.present / GLANCE_FRAMES != desk.status.timeline.present / GLANCE_FRAMES;
        if is_new_epoch && timeline.present != desk.status.timeline.present {
            self.crop.follow(machine, &picture);
        }
        desk.status = Status {
            game: self.game.clone(),
            picture: if *desk.status.picture == picture { desk.status.picture.clone() } else { picture.into() },
            crop: self.crop.area(),
            timeline,
            start,
            frame_rate: machine.frame_rate(),
            epoch: desk.status.epoch + u64::from(is_new_epoch),
            is_paused: self.is_paused,
            is_fast: desk.is_fast,
            is_rewinding: self.is_rewinding,
            has_fault: machine.fault().is_some(),
            return_code: machine.return_code(),
            video_frames: self.video.as_ref().map(|video| video.frames),
            floppies: machine.floppy_drives(),
            cd_sector: machine.cd_activity().filter(|&sector| !is_music(machine, sector)),
        };
        self.window.show(desk.status.clone());
        self.shown_at = Instant::now();
    }

    /// Says it in the window alone.
    pub(super) fn notify(&self, text: impl Display) {
        self.window.send(Message::Said(Said::Message(printable(&text.to_string()))));
    }

    /// As [`Player::report`], with only a few words over the picture.
    pub(super) fn report_briefly(&self, words: impl Display, text: impl Display) {
        streams::say_in_terminal(&text);
        self.window.send(Message::Brief(printable(&words.to_string()), printable(&text.to_string())));
    }

    /// Says it in the terminal and in the window.
    pub(super) fn report(&self, text: impl Display) {
        streams::say_in_terminal(&text);
        self.notify(text);
    }
}
