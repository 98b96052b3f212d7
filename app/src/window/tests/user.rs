//! A window with no desktop, and what a user can do in it.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use egui::{Event, PointerButton, Pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use spellbound_driver::play::Play;
use spellbound_driver::{Options, Role, Session};

use crate::controls::Controls;
use crate::host::context;
use crate::window::gui::Gui;
use crate::window::link;
use crate::window::messages::Status;
use crate::window::player::{Player, Start};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct User {
    pub harness: Harness<'static, Gui>,
    player: JoinHandle<()>,
}

/// A load file with one hunk of this code.
pub fn program(folder: &Path, name: &str, code: &[u16]) -> PathBuf {
    let longs = code.len().div_ceil(2) as u32;
    let mut bytes = [0x3F3, 0, 1, 0, 0, longs, 0x3E9, longs].map(u32::to_be_bytes).concat();
    bytes.extend(code.iter().chain(&[0][..code.len() % 2]).flat_map(|word| word.to_be_bytes()));
    bytes.extend(0x3F2_u32.to_be_bytes());
    std::fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

impl User {
    /// The game is paused after this many frames, or with none is running. All that is kept goes into `home`.
    pub fn start(home: &Path, media: impl Into<PathBuf>, frames: Option<u64>) -> Self {
        let options = Options { role: Role::Window, saves: Some(home.join("saves")), ..Options::new(media) };
        let (machine, session) = Session::start(context(), &options).unwrap();
        let (start, recent_file) = (Start { machine, session, options, problem: None }, home.join("recent.json"));
        let (link, window, requests) = link::connect(|| ());
        let gui = Gui::new(link, Controls::parse("").unwrap(), start.status());
        let player = thread::spawn(move || {
            let mut player = Player::new(start, window, requests);
            (player.is_paused, player.recent_file) = (frames.is_some(), Some(recent_file));
            let (mut machine, session, outcome) = player.run();
            session.finish(&mut machine, outcome).unwrap();
        });
        let harness = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.02);
        let mut user = Self { harness: harness.build_state(|context, gui: &mut Gui| gui.show(context), gui), player };
        if let Some(frames) = frames {
            user.harness.state().link.go(move |play, _| (0..frames).try_for_each(|_| play.run_frame()).map(|()| None));
            user.wait_for("the frames", |user| user.status().timeline.present == frames);
        }
        user
    }

    pub fn quit(self) {
        drop(self.harness);
        self.player.join().unwrap();
    }

    pub fn status(&self) -> &Status {
        &self.harness.state().status
    }

    /// Looks at the machine itself, once all that has been asked of it is done.
    pub fn look<T: Send + 'static>(&mut self, at: impl FnOnce(&mut Play) -> T + Send + 'static) -> T {
        let (sender, answer) = crossbeam_channel::bounded(1);
        self.harness.state().link.note(move |play| {
            sender.send(at(play)).ok();
            Ok(())
        });
        answer.recv_timeout(PATIENCE).unwrap()
    }

    pub fn wait_for(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        self.harness.step();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}, among {:#?}", self.texts());
            thread::sleep(Duration::from_millis(40));
            self.harness.step();
        }
    }

    fn text_of(node: &Node) -> String {
        node.accesskit_node().label().or_else(|| node.value()).unwrap_or_default()
    }

    pub fn texts(&self) -> Vec<String> {
        self.harness.root().children_recursive().map(|node| Self::text_of(&node)).filter(|it| !it.is_empty()).collect()
    }

    /// Waits until something has these words in it, and returns all its text.
    pub fn see(&mut self, words: &str) -> String {
        let find = |user: &Self| user.texts().into_iter().find(|text| text.contains(words));
        self.wait_for(words, |user| find(user).is_some());
        find(self).unwrap()
    }

    /// The place of what has just this text or, failing that, has it within. It is asked for twice, since egui takes a
    /// pass to measure what is new.
    pub fn place(&mut self, words: &str) -> egui::Rect {
        self.see(words);
        self.harness.run_steps(2);
        self.see(words);
        let nodes: Vec<_> = self
            .harness
            .query_all_by(|node| node.has_bounds() && node.role() != egui::accesskit::Role::TextRun)
            .collect();
        let exact = nodes.iter().find(|node| Self::text_of(node) == words);
        exact.or_else(|| nodes.iter().find(|node| Self::text_of(node).contains(words))).unwrap().rect()
    }

    pub fn click(&mut self, words: &str) {
        let place = self.place(words).center();
        self.click_at(place);
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.harness.hover_at(pos);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Default::default());
            self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.harness.run_steps(2);
    }

    /// Clicks this share of the way along a track.
    pub fn click_along(&mut self, name: &str, share: f32) {
        let place = self.place(name).lerp_inside([share, 0.5]);
        self.click_at(place);
    }

    pub fn click_pixel(&mut self, x: usize, y: usize) {
        self.harness.run_steps(2);
        let place = self.harness.state().picture().1.place_of([x as f32 + 0.5, y as f32 + 0.5]);
        self.click_at(place.into());
    }

    /// Types in a field, and presses Enter.
    pub fn enter(&mut self, field: &str, text: &str) {
        self.click(field);
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.harness.event(Event::Text(text.into()));
        self.harness.key_press(egui::Key::Enter);
        self.harness.run_steps(2);
    }

    pub fn drop_file(&mut self, path: &Path) {
        self.harness
            .input_mut()
            .dropped_files
            .push(egui::DroppedFile { path: Some(path.into()), ..Default::default() });
        self.harness.step();
    }

    /// The whole picture that is on show, without what is drawn over it.
    pub fn picture(&self) -> Vec<u32> {
        let shown = self.harness.state().picture().0;
        (0..shown.size().1).flat_map(|y| shown.row(y)).copied().collect()
    }
}
