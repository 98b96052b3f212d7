//! The breakpoints, watchpoints and catchpoints.

use egui::{ScrollArea, Ui};
use spellbound_debug::debugger::Breakpoint;
use spellbound_driver::debug::{Reply, text_lines};

use super::shared::Shared;
use crate::host::context;
use crate::window::gui::query::Query;
use crate::window::gui::theme;

/// Words, and the prompt's command.
const COMMON: [(&str, &str); 4] = [
    ("A divide", "catch instruction div"),
    ("A blit", "catch blit"),
    ("An exception", "catch exception"),
    ("A file is loaded", "catch load"),
];

#[derive(Default)]
pub struct Breakpoints {
    all: Query<u64, Vec<Breakpoint>>,
    typed: String,
}

fn add(cx: &Shared, line: String) {
    cx.link
        .note(move |play| play.execute(&line, &mut spellbound_driver::debug::Text::new(context(), |_| ())).map(drop));
}

impl Breakpoints {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared) {
        ui.horizontal(|ui| {
            let is_entered = theme::field(ui, &mut self.typed, "A place, and \"if\" a condition", 260.0);
            for (words, command) in [("Break there", "break"), ("Watch it", "watch")] {
                if ui.add_enabled(!self.typed.trim().is_empty(), egui::Button::new(words)).clicked()
                    || is_entered && command == "break"
                {
                    add(cx, format!("{command} {}", self.typed));
                }
            }
        });
        ui.horizontal(|ui| {
            theme::hint(ui, "Stop at");
            for (words, command) in COMMON {
                if ui.button(words).clicked() {
                    add(cx, command.into());
                }
            }
        });
        let Some(all) = self.all.look(cx.link, cx.status.epoch, |play| Ok(play.debugger.breakpoints())).show(ui) else {
            return;
        };
        if all.is_empty() {
            theme::hint(ui, "There are none yet. They stop the game only while these panels are open.");
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for point in all.iter() {
                ui.horizontal(|ui| {
                    let (id, mut is_enabled) = (point.id, point.enabled);
                    if ui.checkbox(&mut is_enabled, "").on_hover_text("On or off").changed() {
                        cx.note(move |debugger| debugger.set_enabled(id, is_enabled));
                    }
                    if ui.button("Remove").clicked() {
                        cx.note(move |debugger| debugger.remove(id));
                    }
                    let words =
                        text_lines(context(), &Reply::Breakpoints { breakpoints: vec![point.clone()] }).concat();
                    if theme::paragraph(ui, ("", theme::TEXT), &[(&words, theme::TEXT)], None).clicked() {
                        cx.focus.code = point.at.as_ref().map(|at| format!("${:06x}", at.address));
                    }
                });
            }
        });
    }
}
