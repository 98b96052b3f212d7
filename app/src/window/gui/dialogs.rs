//! The one dialog that may be open, over the middle of the picture.

use egui::{Align2, Context, Key, RichText, ScrollArea, Ui, Window, vec2};

use super::open::Purpose;
use super::problem::Choice;
use super::root::{Dialog, Gui};
use super::{help, problem, theme};
use crate::controls::Command;
use crate::window::messages::{Request, short_name};

impl Gui {
    pub(super) fn dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let (title, width) = match &dialog {
            Dialog::Help => ("Keys", 700.0),
            Dialog::Open(open) => (open.purpose.title(), 600.0),
            Dialog::States(_) => ("Saved places", 560.0),
            Dialog::Problem(problem) => (problem.title, 520.0),
            Dialog::Messages => ("Messages", 640.0),
            Dialog::DroppedDisks(_) => ("Is it for this game?", 440.0),
        };
        let room = context.content_rect().size() - vec2(40.0, 90.0);
        let (mut is_open, mut stays) = (!context.input(|input| input.key_pressed(Key::Escape)), true);
        let window =
            Window::new(RichText::new(title).size(17.0).color(egui::Color32::WHITE)).order(egui::Order::Foreground);
        let window = window.collapsible(false).resizable(false).anchor(Align2::CENTER_CENTER, [0.0, 16.0]);
        window.open(&mut is_open).default_height(room.y).show(context, |ui| {
            ui.set_width(room.x.clamp(100.0, width));
            stays = self.contents(ui, &mut dialog, room.y.max(60.0));
        });
        if is_open && stays && self.dialog.is_none() {
            self.dialog = Some(dialog);
        } else {
            context.request_repaint();
        }
    }

    /// Returns whether the dialog stays open.
    fn contents(&mut self, ui: &mut Ui, dialog: &mut Dialog, height: f32) -> bool {
        let scrolled = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        match dialog {
            Dialog::Help => drop(scrolled.show(ui, |ui| help::show(ui, &self.controls))),
            Dialog::Messages => drop(scrolled.stick_to_bottom(true).show(ui, |ui| self.messages(ui))),
            Dialog::States(states) => return scrolled.show(ui, |ui| states.show(ui, &self.link, &self.controls)).inner,
            Dialog::Open(open) => {
                let Some(mut files) = open.show(ui, height.min(460.0)) else { return true };
                match open.purpose {
                    Purpose::Boot => self.link.send(Request::Boot(files)),
                    Purpose::MoreDisks if !self.status.game.disks.is_empty() => {
                        self.link.send(Request::AddDisks(files))
                    }
                    Purpose::MoreDisks => {
                        self.link.send(Request::Boot([self.status.game.files.clone(), files].concat()))
                    }
                    Purpose::Capture => self.compare(files.swap_remove(0)),
                }
                return false;
            }
            Dialog::DroppedDisks(files) => {
                ui.label(files.iter().map(|file| short_name(file)).collect::<Vec<_>>().join(", "));
                let mut request = None;
                ui.horizontal(|ui| {
                    if theme::main_button(ui, "Put it in DF0:").clicked() {
                        request = Some(Request::AddDisks(files.clone()));
                    }
                    if ui.button("Start it as another game").clicked() {
                        request = Some(Request::Boot(files.clone()));
                    }
                });
                let Some(request) = request else { return true };
                self.link.send(request);
                return false;
            }
            Dialog::Problem(found) => {
                match scrolled.show(ui, |ui| problem::show(ui, found)).inner {
                    None => return true,
                    Some(Choice::SaveReport) => {
                        self.link.send(Request::SaveReport(found.report.clone()));
                        return true;
                    }
                    Some(Choice::Way(way)) => self.link.send(Request::WayPast(way)),
                    Some(Choice::Study) => self.set_studying(true),
                    Some(Choice::Rewind) => self.rewind_a_little(),
                    Some(Choice::Restart) => self.command(Command::Reset),
                    Some(Choice::Open) => self.browse(Purpose::Boot),
                }
                return false;
            }
        }
        true
    }

    fn messages(&self, ui: &mut Ui) {
        ui.style_mut().interaction.selectable_labels = true;
        if self.log.is_empty() {
            theme::hint(ui, "Nothing has been said yet.");
        }
        for (line, is_guests) in self.log.iter().filter(|(line, _)| !line.is_empty()) {
            ui.label(if *is_guests { RichText::new(line).monospace().color(theme::NAME) } else { RichText::new(line) });
        }
    }
}
