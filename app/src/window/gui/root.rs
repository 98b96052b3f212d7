//! What the window keeps from one picture to the next, and what it does with messages and commands.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{CentralPanel, Context, Frame};
use spellbound_driver::picture::is_picture;
use spellbound_driver::play::Problem;

use super::open::{OpenDialog, Purpose, is_floppy};
use super::stage::{Shown, Stage};
use super::states::StatesDialog;
use super::study::Study;
use super::theme;
use crate::controls::{Command, Controls, Layout};
use crate::host::context;
use crate::streams::Said;
use crate::window::job::JobKind;
use crate::window::link::Link;
use crate::window::messages::{Message, Request, Status};
use crate::window::scale::Placement;

/// A notice stays for this long, and a little longer for each character.
const NOTICE_TIME: Duration = Duration::from_millis(1500);
const CHARACTER_TIME: Duration = Duration::from_millis(40);
const MAX_NOTICES: usize = 3;
const MAX_LOG_LINES: usize = 500;
const MAX_LINE_LEN: usize = 1000;
const VOLUME_STEP: u8 = 10;
/// A smaller window has no room for the panels.
const MIN_STUDY_SIDE: f32 = 400.0;

pub(super) enum Dialog {
    Help,
    Open(OpenDialog),
    States(Box<StatesDialog>),
    Problem(Box<Problem>),
    Messages,
    /// These have been dropped on a game that has floppy disks, and may be more of them or another game.
    DroppedDisks(Vec<PathBuf>),
}

pub struct Gui {
    pub link: Link,
    pub controls: Controls,
    pub status: Status,
    /// The demo is running because nothing else was asked for.
    pub is_welcoming: bool,
    /// Those that only the desktop can obey. The viewer takes them.
    pub desktop_commands: Vec<Command>,
    pub(super) stage: Stage,
    pub(super) dialog: Option<Dialog>,
    /// Why the guest has stopped, if it has.
    pub(super) fault: Option<Box<Problem>>,
    pub(super) recent: Vec<Vec<PathBuf>>,
    /// Each with the time at which it goes.
    pub(super) notices: VecDeque<(String, Instant)>,
    /// All that has been said, and whether the guest said it.
    pub(super) log: VecDeque<(String, bool)>,
    /// When the mouse last moved, and when a drive's light was last on.
    pub(super) pointed_at: Instant,
    pub(super) lit_at: Option<Instant>,
    /// In points, as last drawn over the picture.
    pub(super) menu_height: f32,
    pub(super) study: Study,
    is_studying: bool,
    is_waiting: bool,
    has_theme: bool,
}

impl Gui {
    pub fn new(link: Link, controls: Controls, status: Status) -> Self {
        Self {
            link,
            controls,
            stage: Stage::new(Shown::Frame(status.picture.clone())),
            status,
            is_welcoming: false,
            desktop_commands: Vec::new(),
            dialog: None,
            fault: None,
            recent: Vec::new(),
            notices: VecDeque::new(),
            log: VecDeque::new(),
            pointed_at: Instant::now(),
            lit_at: None,
            menu_height: 0.0,
            study: Study::default(),
            is_studying: false,
            is_waiting: false,
            has_theme: false,
        }
    }

    /// What is to be drawn beneath egui's shapes.
    pub fn picture(&self) -> (&Shown, Placement) {
        (&self.stage.shown, self.stage.placement)
    }

    /// Puts the latest frame in the place of the one on show, if the game is simply being played and it fits there.
    pub fn follow_picture(&mut self) -> bool {
        let shown = Shown::Frame(self.status.picture.clone());
        let can = !self.is_studying && !self.needs_pointer() && shown.size() == self.stage.shown.size();
        if can {
            self.stage.shown = shown;
        }
        can
    }

    pub fn is_studying(&self) -> bool {
        self.is_studying
    }

    /// Whether the game has been paused, or has stopped or ended.
    pub(super) fn is_still(&self) -> bool {
        self.status.is_paused || self.status.has_fault || self.status.return_code.is_some() && self.has_last_words()
    }

    /// Whether the game should give the mouse back.
    pub fn needs_pointer(&self) -> bool {
        self.status.is_paused || self.status.has_fault || self.dialog.is_some()
    }

    /// Whether a key is for a field, a dialog or the panels, and not for the game.
    pub fn takes_key(&self, context: &Context, name: &str) -> bool {
        let is_stepping = self.is_studying && self.status.is_paused && matches!(name, "comma" | "period" | "slash");
        let closes = name == "escape" && (self.dialog.is_some() || egui::Popup::is_any_open(context));
        let is_choosing = matches!(self.dialog, Some(Dialog::Open(_))) && OpenDialog::KEYS.contains(&name);
        context.wants_keyboard_input() || is_stepping || closes || is_choosing
    }

    pub fn show(&mut self, context: &Context) {
        if !std::mem::replace(&mut self.has_theme, true) {
            theme::install(context);
            context.request_discard("the theme is new");
        }
        self.receive();
        self.take_dropped_files(context);
        if self.is_studying && context.content_rect().size().min_elem() >= MIN_STUDY_SIDE {
            egui::TopBottomPanel::top("menu").frame(theme::bar()).show(context, |ui| self.menu(ui));
            self.study.show(context, &self.link, &self.status, &self.controls, &mut self.stage);
            if self.study.take_wish_for_capture() {
                self.browse(Purpose::Capture);
            }
        } else {
            self.study.picture_area = context.content_rect();
            self.play(context);
        }
        self.overlay(context);
        self.dialog(context);
        // A refusal at the start has the machine waiting before any dialog is open.
        let is_waiting = self.dialog.as_ref().is_some_and(|dialog| !matches!(dialog, Dialog::Messages));
        if std::mem::replace(&mut self.is_waiting, is_waiting) != is_waiting {
            self.link.send(Request::Wait(is_waiting));
        }
    }

    fn play(&mut self, context: &Context) {
        let (shown, crop) =
            (Shown::Frame(self.status.picture.clone()), self.status.crop.filter(|_| self.controls.crop));
        let panel = CentralPanel::default().frame(Frame::NONE);
        // A still picture is there to be looked at, so the menu bar must not hide any of it.
        let bar = if self.is_still() { self.menu_height } else { 0.0 };
        let integer = self.controls.integer_scaling;
        let response = panel.show(context, |ui| self.stage.place(ui, bar, shown, crop, integer)).inner;
        let Some(place) = response.interact_pointer_pos().filter(|_| response.clicked() && self.dialog.is_none())
        else {
            return;
        };
        if !self.status.is_paused && !self.status.has_fault {
            self.desktop_commands.push(Command::CaptureMouse);
        } else if let Some(pixel) = self.stage.pixel_at(place) {
            self.set_studying(true);
            self.study.pick(&self.link, &self.status, pixel);
        }
    }

    /// Takes what the machine's thread has sent. A hidden window is not drawn, and must do this all the same.
    pub fn receive(&mut self) {
        let messages: Vec<_> = self.link.messages.try_iter().collect();
        if let Some(status) = self.link.take_status() {
            self.is_welcoming &= status.game.number == 0;
            self.status = status;
        }
        for message in messages {
            match message {
                Message::Said(Said::Message(text)) => self.notify(text),
                Message::Brief(words, text) => {
                    self.show_notice(words);
                    self.add_to_log(text, false);
                }
                Message::Said(Said::Console(text)) => self.add_console(&text),
                Message::Recent(recent) => self.recent = recent,
                Message::Moved(stop) => self.study.moved(stop),
                Message::LeaveStudy => self.set_studying(false),
                Message::Problem(problem) => {
                    self.add_to_log(problem.cause.clone(), false);
                    self.fault = problem.is_fault.then(|| problem.clone()).or(self.fault.take());
                    if !problem.is_fault || !self.is_studying {
                        self.dialog = Some(Dialog::Problem(problem));
                    }
                }
            }
        }
        if !self.status.has_fault {
            self.dialog.take_if(|dialog| matches!(dialog, Dialog::Problem(problem) if problem.is_fault));
        }
    }

    /// A picture is a capture to compare. Anything else is booted, and several are a game's floppy disks.
    fn take_dropped_files(&mut self, egui: &Context) {
        let mut files: Vec<_> =
            egui.input(|input| input.raw.dropped_files.iter().filter_map(|it| it.path.clone()).collect());
        files.sort();
        match files.first() {
            Some(file) if is_picture(context(), file) => self.compare(file.clone()),
            Some(file) if is_floppy(file) && !self.status.game.disks.is_empty() => {
                self.dialog = Some(Dialog::DroppedDisks(files));
            }
            Some(_) => self.link.send(Request::Boot(files)),
            None => {}
        }
    }

    pub(super) fn compare(&mut self, capture: PathBuf) {
        self.set_studying(true);
        self.study.compare(capture);
    }

    pub(super) fn set_studying(&mut self, is_studying: bool) {
        if std::mem::replace(&mut self.is_studying, is_studying) != is_studying {
            // The machine may be at the code that drew the frame on show, but that frame is where the user is.
            self.study.pinned_frame().filter(|_| !is_studying).inspect(|frame| self.link.seek_frame(frame + 1));
            self.link.send(Request::Study(is_studying));
            self.dialog = None;
            self.study.unpin();
        }
    }

    pub(super) fn browse(&mut self, purpose: Purpose) {
        let near = self.status.game.files.iter().chain(self.recent.iter().flatten());
        self.dialog = Some(Dialog::Open(OpenDialog::new(purpose, near)));
    }

    pub fn command(&mut self, command: Command) {
        let is_busy = self.link.job().filter(|job| job.kind == JobKind::Move);
        match command {
            Command::FullScreen | Command::CaptureMouse | Command::Quit => self.desktop_commands.push(command),
            Command::Help => self.toggle(Dialog::Help),
            Command::States => self.toggle(Dialog::States(Box::default())),
            Command::Open => self.browse(Purpose::Boot),
            Command::Debugger | Command::Pause if is_busy.is_some() => is_busy.into_iter().for_each(|job| job.cancel()),
            Command::Debugger if !self.is_studying => {
                self.set_studying(true);
                self.link.send(Request::TerminalPrompt);
            }
            Command::Debugger if !self.status.is_paused && !self.status.has_fault => {
                self.link.send(Request::Pause(true))
            }
            Command::Debugger => self.set_studying(false),
            Command::FastForward => self.link.send(Request::FastForward(true)),
            Command::Rewind => self.link.send(Request::Rewind(true)),
            Command::VolumeUp | Command::VolumeDown => {
                let change = if command == Command::VolumeUp { u8::saturating_add } else { u8::saturating_sub };
                self.controls.volume = change(self.controls.volume, VOLUME_STEP).min(100);
                self.link.send(Request::Volume(self.controls.volume));
                self.notify(format!("Volume {}%", self.controls.volume));
            }
            Command::IntegerScaling => {
                self.controls.integer_scaling ^= true;
                self.notify(match self.controls.integer_scaling {
                    true => "All pixels have one size".into(),
                    false => "The picture fills the window".into(),
                });
            }
            Command::FunctionKeys => {
                self.controls.game_has_function_keys ^= true;
                self.notify(match self.controls.game_has_function_keys {
                    true => "F1 to F10 are the game's. Hold Shift for the window's.".into(),
                    false => "F1 to F10 are the window's".into(),
                });
            }
            Command::SwitchLayout => {
                let (layout, notice) = match self.controls.layout {
                    Layout::Pad => (Layout::Keyboard, "Keyboard layout: the keys are the Amiga's"),
                    Layout::Keyboard => (Layout::Pad, "Pad layout"),
                };
                self.controls.layout = layout;
                self.notify(notice.into());
            }
            _ => {
                if matches!(command, Command::FrameAdvance | Command::LoadState) {
                    self.study.unpin();
                }
                self.link.send(Request::Command(command));
            }
        }
    }

    pub(super) fn toggle(&mut self, dialog: Dialog) {
        let is_open = self.dialog.as_ref().map(std::mem::discriminant) == Some(std::mem::discriminant(&dialog));
        self.dialog = (!is_open).then_some(dialog);
    }

    pub fn notify(&mut self, text: String) {
        self.show_notice(text.clone());
        self.add_to_log(text, false);
    }

    fn show_notice(&mut self, text: String) {
        let ends = Instant::now() + NOTICE_TIME + CHARACTER_TIME * text.len().min(200) as u32;
        self.notices.retain(|notice| notice.0 != text);
        self.notices.push_back((text, ends));
        self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES));
    }

    /// The guest's last line may be unfinished, so an empty one stands for the start of the next.
    fn add_console(&mut self, text: &str) {
        for (number, part) in text.split('\n').enumerate() {
            match self.log.back_mut() {
                Some((line, true)) if number == 0 && line.len() < MAX_LINE_LEN => {
                    line.extend(part.chars().take(MAX_LINE_LEN))
                }
                _ => self.add_to_log(part.chars().take(MAX_LINE_LEN).collect(), true),
            }
        }
    }

    fn add_to_log(&mut self, line: String, is_guests: bool) {
        self.log.push_back((line, is_guests));
        self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
    }
}
