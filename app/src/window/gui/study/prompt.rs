//! The debugger's prompt.

use std::collections::VecDeque;

use crossbeam_channel::{Receiver, Sender, unbounded};
use egui::text::{CCursor, CCursorRange};
use egui::{Align, Color32, Key, Layout, Modifiers, RichText, ScrollArea, TextEdit, Ui};
use spellbound_driver::debug::{Command, Completions, Text};
use spellbound_media::text::printable;

use super::shared::Shared;
use crate::host::context;
use crate::window::gui::query::Query;
use crate::window::gui::theme;

const MAX_LINES: usize = 5000;
const MAX_CHOICES: usize = 40;

type Line = (String, Color32);

pub struct Prompt {
    typed: String,
    output: VecDeque<Line>,
    replies: (Sender<Line>, Receiver<Line>),
    history: Vec<String>,
    /// How far back in the history the line is from.
    recalled: usize,
    completions: Query<u64, Completions>,
}

impl Default for Prompt {
    fn default() -> Self {
        let output = [("Type \"help\" for the commands. Tab completes a word.".into(), theme::DIM)].into();
        Self {
            typed: String::new(),
            output,
            replies: unbounded(),
            history: Vec::new(),
            recalled: 0,
            completions: Query::default(),
        }
    }
}

impl Prompt {
    /// If its tab `is_new` in front, it takes the keyboard.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared, is_new: bool) {
        cx.focus.command.take().into_iter().for_each(|line| self.run(cx, line));
        self.output.extend(self.replies.1.try_iter());
        self.output.drain(..self.output.len().saturating_sub(MAX_LINES));
        ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
            self.line(ui, cx, is_new);
            ui.vertical(|ui| {
                (ui.spacing_mut().item_spacing.y, ui.style_mut().interaction.selectable_labels) = (0.0, true);
                let height = ui.text_style_height(&egui::TextStyle::Monospace);
                let area = ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).stick_to_bottom(true);
                area.show_rows(ui, height, self.output.len(), |ui, range| {
                    for (text, colour) in self.output.range(range) {
                        ui.add(egui::Label::new(RichText::new(text).monospace().color(*colour)).extend());
                    }
                });
            });
        });
    }

    fn line(&mut self, ui: &mut Ui, cx: &mut Shared, takes_keyboard: bool) {
        let (id, before) = (ui.id().with("prompt"), self.typed.clone());
        if ui.memory(|memory| memory.has_focus(id)) {
            let completions =
                self.completions.look(cx.link, cx.status.epoch, |play| Ok(Completions::new(&play.debugger))).get();
            let [up, down, tab] = [Key::ArrowUp, Key::ArrowDown, Key::Tab]
                .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
            if up || down {
                self.recalled = (self.recalled + usize::from(up)).saturating_sub(down.into()).min(self.history.len());
                self.typed = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
            }
            completions.filter(|_| tab).into_iter().for_each(|completions| self.complete(&completions));
        }
        if let Some(mut state) = TextEdit::load_state(ui.ctx(), id).filter(|_| self.typed != before) {
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
            state.store(ui.ctx(), id);
        }
        let edit =
            TextEdit::singleline(&mut self.typed).id(id).hint_text("A command").font(theme::CODE_FONT).lock_focus(true);
        let response = ui.add(edit.margin(4).desired_width(f32::INFINITY));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "A command"));
        if takes_keyboard {
            response.request_focus();
        } else if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            let again = self.history.last().filter(|last| Command::repeats(last)).cloned();
            let line = Some(std::mem::take(&mut self.typed)).filter(|line| !line.trim().is_empty()).or(again);
            line.into_iter().for_each(|line| self.run(cx, line));
            response.request_focus();
        }
    }

    fn complete(&mut self, completions: &Completions) {
        let Some((start, words)) = completions.complete(&self.typed).filter(|(_, words)| !words.is_empty()) else {
            return;
        };
        let is_common = |&(at, letter): &(usize, char)| {
            words.iter().all(|word| word.get(at..).is_some_and(|rest| rest.starts_with(letter)))
        };
        let common: String = words[0].char_indices().take_while(is_common).map(|(_, letter)| letter).collect();
        if common.len() > self.typed.len() - start {
            self.typed.replace_range(start.., &common);
        } else if words.len() > 1 {
            self.output.push_back((words[..words.len().min(MAX_CHOICES)].join("  "), theme::DIM));
        }
    }

    fn run(&mut self, cx: &mut Shared, line: String) {
        self.output.push_back((format!("> {line}"), theme::ACCENT));
        self.history.retain(|old| *old != line);
        self.history.push(line.clone());
        self.recalled = 0;
        let replies = self.replies.0.clone();
        cx.link.go(move |play, _| {
            // A long command's output is cut here, so that it cannot fill the memory while the tab is hidden.
            let mut lines = VecDeque::new();
            let outcome = play.execute(
                &line,
                &mut Text::new(context(), |line| {
                    lines.push_back((printable(line), theme::TEXT));
                    lines.drain(..lines.len().saturating_sub(MAX_LINES));
                }),
            );
            match outcome {
                Ok(true) => lines.push_back(("\"Back to the game\" closes the panels.".into(), theme::DIM)),
                Ok(false) => {}
                Err(error) => lines.extend(error.to_string().lines().map(|line| (printable(line), theme::BAD))),
            }
            lines.into_iter().for_each(|line| _ = replies.send(line));
            Ok(None)
        });
    }
}
