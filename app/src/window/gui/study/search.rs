//! Finding a variable by how its value changes.

use egui::{Button, Ui};
use spellbound_debug::debugger::ScanSummary;
use spellbound_debug::scan::Test;
use spellbound_media::text::{counted, signed_number};

use super::shared::Shared;
use crate::window::gui::query::Query;
use crate::window::gui::theme;

const MAX_LISTED: usize = 200;
const TESTS: [(&str, Test); 4] =
    [("Changed", Test::Changed), ("Stayed", Test::Unchanged), ("Rose", Test::Rose), ("Fell", Test::Fell)];

#[derive(Default)]
pub struct Search {
    found: Query<u64, Option<ScanSummary>>,
    typed: String,
}

impl Search {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared) {
        let found = self.found.look(cx.link, cx.status.epoch, |play| Ok(play.debugger.scan(MAX_LISTED).ok())).get();
        let found = found.as_deref().and_then(Option::as_ref);
        ui.horizontal(|ui| {
            theme::hint(ui, "Begin a search for a");
            for (words, size) in [("Byte", 1), ("Word", 2), ("Long", 4)] {
                if ui.add(Button::new(words).selected(found.is_some_and(|it| it.size == size))).clicked() {
                    cx.note(move |debugger| {
                        debugger.begin_scan(size);
                        Ok(())
                    });
                }
            }
        });
        let Some(found) = found else {
            return theme::hint(
                ui,
                "Then play, or drag the timeline, and say what the value has done. Each answer leaves fewer places.",
            );
        };
        ui.horizontal(|ui| {
            theme::hint(ui, "Since then it");
            let mut test = None;
            for (words, its_test) in TESTS {
                if ui.button(words).clicked() {
                    test = Some(its_test);
                }
            }
            let value = signed_number(self.typed.trim());
            if ui.add_enabled(value.is_some(), Button::new("Is")).clicked()
                | theme::field(ui, &mut self.typed, "Value", 64.0)
            {
                test = value.map(Test::Equal);
            }
            test.into_iter().for_each(|test| cx.note(move |debugger| debugger.narrow_scan(test)));
            if ui.button("Undo").clicked() {
                cx.note(|debugger| debugger.undo_scan());
            }
        });
        theme::row(ui, &[(&format!("        Now     Before  {}", counted(found.count, "place")), theme::DIM)], None);
        theme::rows(ui, "candidates", found.candidates.len(), None, |ui, index| {
            let it = &found.candidates[index];
            let (now, before) = (format!("{:>11}", it.value), format!("{:>11}  ", it.previous));
            if theme::row(ui, &[(&now, theme::TEXT), (&before, theme::DIM), (&it.at.to_string(), theme::NAME)], None)
                .clicked()
            {
                cx.focus.memory = Some(format!("${:06x}", it.at.address));
            }
        });
    }
}
