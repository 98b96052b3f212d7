//! The dialog that explains a crash, a missing function or a bad file.

use egui::{RichText, Ui};
use spellbound_driver::play::{Problem, WayPast};

use super::theme;

pub enum Choice {
    Way(WayPast),
    Study,
    Rewind,
    Restart,
    Open,
    SaveReport,
}

pub fn show(ui: &mut Ui, problem: &Problem) -> Option<Choice> {
    let mut choice = None;
    ui.spacing_mut().item_spacing.y = 8.0;
    ui.add(egui::Label::new(RichText::new(&problem.cause).color(theme::ACCENT)).selectable(true));
    if let Some(shortfall) = &problem.shortfall {
        ui.label(format!("That was {shortfall}."));
    }
    if problem.is_fault {
        theme::hint(ui, "All that led up to it is kept, so you can go back, or look at what went wrong.");
    }
    ui.horizontal_wrapped(|ui| {
        for (number, (words, way)) in problem.ways.iter().enumerate() {
            if if number == 0 && !problem.is_guess { theme::main_button(ui, words) } else { ui.button(words) }.clicked()
            {
                choice = Some(Choice::Way(way.clone()));
            }
        }
    });
    let of_fault =
        [("Study it", Choice::Study), ("Rewind five seconds", Choice::Rewind), ("Start again", Choice::Restart)];
    ui.horizontal_wrapped(|ui| {
        for (words, chosen) in
            of_fault.into_iter().filter(|_| problem.is_fault).chain([("Open another…", Choice::Open)])
        {
            if ui.button(words).clicked() {
                choice = Some(chosen);
            }
        }
    });
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        if ui.button("Save a report").clicked() {
            choice = Some(Choice::SaveReport);
        }
        if ui.button("Copy it").clicked() {
            ui.ctx().copy_text(problem.report.clone());
        }
    });
    theme::hint(ui, "Attach it to an issue where you got Spellbound. It has none of the game's files or your folders.");
    ui.collapsing("What the report says", |ui| ui.monospace(&problem.report));
    choice
}
