//! The menu bar.

use egui::{Align, Button, Layout as Flow, Slider, Ui};

use super::open::Purpose;
use super::root::{Dialog, Gui};
use super::theme;
use crate::controls::{Command, Layout};
use crate::window::messages::{Request, short_name};

/// In a narrower window the volume and the button for the panels are only in the menus.
const WIDE_BAR: f32 = 640.0;

/// A box to tick, with its key. Returns whether it has been clicked.
fn tick(ui: &mut Ui, is_on: &mut bool, words: &str, key: String) -> bool {
    let line = ui.horizontal(|ui| {
        let response = ui.checkbox(is_on, words);
        theme::hint(ui, key);
        response
    });
    line.inner.clicked()
}

impl Gui {
    pub(super) fn menu(&mut self, ui: &mut Ui) {
        let is_wide = ui.available_width() >= WIDE_BAR;
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 7.0;
            ui.menu_button("File", |ui| self.file_menu(ui));
            ui.menu_button("Game", |ui| self.game_menu(ui));
            ui.menu_button("Disks", |ui| self.disk_menu(ui));
            ui.menu_button("Controls", |ui| self.controls_menu(ui));
            ui.menu_button("View", |ui| self.view_menu(ui));
            if ui.button("Help").clicked() {
                self.command(Command::Help);
            }
            if is_wide {
                ui.with_layout(Flow::right_to_left(Align::Center), |ui| {
                    let words = if self.is_studying() { "Back to the game" } else { "Study" };
                    let key = self.controls.key_for(Command::Debugger).unwrap_or_default();
                    if ui.add(Button::new(words).fill(theme::CHOSEN)).on_hover_text(key).clicked() {
                        self.set_studying(!self.is_studying());
                    }
                    self.volume(ui);
                    theme::hint(ui, "Volume");
                    if self.is_studying() {
                        self.progress(ui);
                    }
                });
            }
        });
    }

    fn volume(&mut self, ui: &mut Ui) {
        ui.spacing_mut().slider_width = 80.0;
        ui.visuals_mut().widgets.inactive.bg_fill = theme::WELL;
        let slider = ui.add(Slider::new(&mut self.controls.volume, 0..=100).show_value(false));
        // egui's slider misses a tap whose press and release come together.
        let tap = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()));
        let tap = tap.filter(|&place| slider.contains_pointer() && slider.rect.contains(place));
        if let Some(place) = tap {
            let rail = slider.rect.shrink(6.0);
            self.controls.volume = (100.0 * (place.x - rail.min.x) / rail.width()).clamp(0.0, 100.0).round() as u8;
        }
        if slider.on_hover_text(format!("{}%", self.controls.volume)).changed() || tap.is_some() {
            self.link.send(Request::Volume(self.controls.volume));
        }
    }

    fn item(&mut self, ui: &mut Ui, words: &str, command: Command) {
        let key = self.controls.key_for(command).unwrap_or_default();
        if ui.add(Button::new(words).shortcut_text(key)).clicked() {
            self.command(command);
        }
    }

    fn switch(&mut self, ui: &mut Ui, words: &str, mut is_on: bool, command: Command) {
        if tick(ui, &mut is_on, words, self.controls.key_for(command).unwrap_or_default()) {
            self.command(command);
        }
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        self.item(ui, "Open a disc or a program…", Command::Open);
        ui.add_enabled_ui(!self.recent.is_empty(), |ui| {
            ui.menu_button("Open recent", |ui| {
                for files in &self.recent {
                    let more = if files.len() > 1 { format!(", and {} more", files.len() - 1) } else { String::new() };
                    if ui.button(short_name(&files[0]) + &more).on_hover_text(files[0].display().to_string()).clicked()
                    {
                        self.link.send(Request::Boot(files.clone()));
                    }
                }
            });
        });
        if ui.button("Open the demo disc").clicked() {
            self.link.send(Request::Boot(vec![spellbound_driver::media::DEMO.into()]));
        }
        ui.separator();
        self.item(ui, "Save a picture", Command::Screenshot);
        let video = if self.status.video_frames.is_some() { "Stop the video" } else { "Record a video" };
        self.item(ui, video, Command::RecordVideo);
        if ui.button("Compare with a capture…").clicked() {
            self.browse(Purpose::Capture);
        }
        ui.separator();
        self.item(ui, "Quit", Command::Quit);
    }

    fn game_menu(&mut self, ui: &mut Ui) {
        self.item(ui, if self.status.is_paused { "Go on" } else { "Pause" }, Command::Pause);
        self.item(ui, "Go on by one frame", Command::FrameAdvance);
        let mut is_fast = self.status.is_fast;
        let held = |command| self.controls.key_for(command).map(|key| format!("hold {key}")).unwrap_or_default();
        if tick(ui, &mut is_fast, "Fast forward", held(Command::FastForward)) {
            self.link.send(Request::FastForward(is_fast));
        }
        if ui.add(Button::new("Rewind five seconds").shortcut_text(held(Command::Rewind))).clicked() {
            self.rewind_a_little();
        }
        ui.separator();
        self.item(ui, "Save your place", Command::SaveState);
        self.item(ui, "Go back to your saved place", Command::LoadState);
        self.item(ui, "All saved places…", Command::States);
        ui.separator();
        ui.horizontal(|ui| {
            ui.label("Volume");
            self.volume(ui);
        });
        self.item(ui, "Reset", Command::Reset);
    }

    /// It leaves the game paused, so that the player can get ready.
    pub(super) fn rewind_a_little(&mut self) {
        let frames = (5.0 * self.status.frame_rate).round() as u64;
        self.study.unpin();
        self.link.go(move |play, _| play.rewind(frames).map(|_| None));
    }

    fn disk_menu(&mut self, ui: &mut Ui) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let (game, drives) = (self.status.game.clone(), self.status.floppies.clone());
        for (drive, state) in (0..).zip(drives).filter(|_| !game.disks.is_empty()) {
            theme::hint(ui, format!("In DF{drive}:"));
            let disks = (0..).zip(&game.disks).map(|(disk, name)| (Some(disk), name.as_str()));
            for (disk, name) in disks.chain([(None, "No disk")]) {
                if ui.radio(state.disk == disk, name).clicked() && state.disk != disk {
                    self.link.send(Request::Insert(drive, disk));
                }
            }
            ui.separator();
        }
        ui.add_enabled_ui(game.disks.len() > 1, |ui| self.item(ui, "Put in the next disk", Command::NextFloppy));
        // With no disk at the start, a CD32 has no drive and the built-in OS mounts none.
        let words =
            if game.disks.is_empty() { "Add floppy disks, and start again…" } else { "Put in another disk…" };
        if ui.add_enabled(!game.files.is_empty(), Button::new(words)).clicked() {
            self.browse(Purpose::MoreDisks);
        }
    }

    fn controls_menu(&mut self, ui: &mut Ui) {
        let (has_keys, is_typing) = (self.controls.game_has_function_keys, self.controls.layout == Layout::Keyboard);
        self.switch(ui, "The game has F1 to F10", has_keys, Command::FunctionKeys);
        self.switch(ui, "The game has the whole keyboard", is_typing, Command::SwitchLayout);
        self.item(ui, "Give the game the mouse", Command::CaptureMouse);
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        self.item(ui, "Full screen", Command::FullScreen);
        ui.checkbox(&mut self.controls.crop, "Leave out the border");
        self.switch(ui, "Keep all pixels one size", self.controls.integer_scaling, Command::IntegerScaling);
        ui.separator();
        let mut is_studying = self.is_studying();
        if ui.checkbox(&mut is_studying, "Study panels").clicked() {
            self.set_studying(is_studying);
        }
        if ui.button("Messages…").clicked() {
            self.toggle(Dialog::Messages);
        }
    }
}
