//! The code, with the buttons that step it.

use std::sync::Arc;

use egui::{Align, Button, Color32, Key, Layout, Popup, Rect, RichText, Ui, vec2};
use spellbound_debug::debugger::{Change, ListingLine, StepReport, Stop, StopReason, Trigger};
use spellbound_driver::debug::{Reply, text_lines};
use spellbound_driver::play::PlayDebugger;
use spellbound_driver::{Error, Result};
use spellbound_emu::FaultKind;

use super::profile::Heat;
use super::shared::Shared;
use crate::host::context;
use crate::window::gui::query::Query;
use crate::window::gui::theme;

/// A listing has this many bytes before the place that it is for, and this many instructions in all.
const BYTES_BEFORE: u32 = 400;
const LINES: u32 = 320;
const GUTTER: f32 = 18.0;
const HEAT_WIDTH: f32 = 34.0;
const NEXT: Color32 = Color32::from_rgb(0x4A, 0x3A, 0x1C);
const FAULT: Color32 = Color32::from_rgb(0x6A, 0x24, 0x28);
/// Of the registers and memory that one step has changed.
const MAX_CHANGES: usize = 4;

type Move = fn(&mut PlayDebugger) -> Stop;

const MOVES: [(&str, &str, Option<Key>, Move); 5] = [
    ("Step back", "Undo one instruction (comma)", Some(Key::Comma), |debugger| debugger.step_back(1)),
    ("Step", "Run one instruction (full stop)", Some(Key::Period), |debugger| debugger.step(1)),
    ("Over", "Run one instruction, and all that it calls (slash)", Some(Key::Slash), PlayDebugger::step_over),
    ("Out", "Run until this routine returns", None, PlayDebugger::step_out),
    ("Run back", "Go back to the last breakpoint", None, PlayDebugger::reverse_continue),
];

struct Listing {
    /// The address that it is for.
    focus: u32,
    /// Why the guest has stopped at the focus, if it has.
    fault: Option<String>,
    /// A line with a label has a row for that first.
    rows: Vec<(usize, bool)>,
    lines: Vec<ListingLine>,
    /// The id and the address of each breakpoint.
    breakpoints: Vec<(u32, u32)>,
}

#[derive(Default)]
pub struct Code {
    listing: Query<(u64, Option<String>, bool), Listing>,
    /// With none, the listing follows the program counter.
    place: Option<String>,
    typed: String,
    /// The user is stepping, so even an instruction of the ROM is what they want to see.
    is_stepping: bool,
    /// The listing's start and the window's height at the last scroll, with its goal.
    scrolled_to: Option<((u32, u32), u32)>,
    visible: std::ops::Range<u32>,
    chosen: Option<u32>,
    label: String,
    comment: String,
    /// What the last step did, or why the last run stopped.
    outcome: Option<String>,
}

/// Where the game's own code is. Between two frames the CPU is usually in the OS's handler of the vertical blank.
fn game_pc(debugger: &PlayDebugger) -> u32 {
    let mut addresses = debugger.backtrace().into_iter().map(|call| call.at.address);
    addresses.find(|&address| debugger.machine().is_ram(address)).unwrap_or(debugger.machine().pc())
}

/// The instruction at which the guest has crashed, or its call of what the OS lacks. The CPU has gone on from there.
fn fault_pc(debugger: &PlayDebugger) -> Option<u32> {
    let fault = debugger.machine().fault()?;
    let address = match fault.kind() {
        FaultKind::Exception { place, .. } | FaultKind::StackOverflow { place, .. } => Some(place.address),
        FaultKind::MissingFunction { caller, .. } => Some(caller.address),
        _ => fault.call_site().map(|call| call.caller.address),
    };
    Some(address.filter(|&it| debugger.machine().is_ram(it)).unwrap_or_else(|| game_pc(debugger)))
}

/// What a step has done, in one sentence.
fn describe(step: &StepReport) -> String {
    let done = step.action.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    let mut changes: Vec<_> = step.changes.iter().take(MAX_CHANGES).map(ToString::to_string).collect();
    changes.extend(step.changes.len().checked_sub(MAX_CHANGES + 1).map(|more| format!("and {} more", more + 1)));
    // A divide of a long by a word packs both its results into the register, unless it overflows.
    let is_packed = |name: &str| done.split(';').next().is_some_and(|it| it.trim_end().ends_with(name));
    let signed = [("divs.w", true), ("divu.w", false)].into_iter().find(|(name, _)| done.starts_with(name));
    for change in &step.changes {
        if let (Change::Register { name, value }, Some((_, is_signed))) = (change, signed)
            && is_packed(name)
        {
            let number = |word: u32| if is_signed { i32::from(word as i16) } else { i32::from(word as u16) };
            changes.insert(0, format!("{} remainder {}", number(*value), number(value >> 16)));
        }
    }
    format!("Ran {done}{}{}", if changes.is_empty() { "" } else { "  →  " }, changes.join(", "))
}

/// A listing keeps its start for as long as the focus is well inside it, so that stepping does not shift the rows.
fn list(debugger: &mut PlayDebugger, focus: u32, old: Option<Arc<Listing>>) -> Result<Listing> {
    let inside = |old: &Arc<Listing>| old.lines.iter().rev().skip(40).rev().skip(40).any(|line| line.address == focus);
    let start =
        old.filter(inside).map_or_else(|| debugger.listing_start(focus, BYTES_BEFORE), |old| old.lines[0].address);
    let lines = debugger.listing(start, LINES).map_err(Error::input)?;
    let rows = lines
        .iter()
        .enumerate()
        .flat_map(|(index, line)| line.label.iter().map(move |_| (index, true)).chain([(index, false)]));
    let points = debugger.breakpoints().into_iter().filter(|it| matches!(it.spec.trigger, Trigger::Execute { .. }));
    let breakpoints = points.filter_map(|it| Some((it.id, it.at?.address))).collect();
    let fault = debugger.machine().fault().filter(|_| fault_pc(debugger) == Some(focus)).map(ToString::to_string);
    Ok(Listing { focus, fault, rows: rows.collect(), lines, breakpoints })
}

impl Code {
    pub fn moved(&mut self, stop: Option<Box<Stop>>) {
        (self.place, self.chosen) = (None, None);
        self.is_stepping = stop.is_some();
        self.outcome = stop.and_then(|stop| match &stop.step {
            Some(step) if stop.reason == StopReason::Stepped => Some(describe(step)),
            _ if matches!(stop.reason, StopReason::Fault { .. }) => None,
            _ => {
                let lines = text_lines(context(), &Reply::Stop(stop));
                let reasons: Vec<_> =
                    lines.iter().take_while(|line| !line.starts_with("=>")).map(|line| line.trim()).collect();
                (!reasons.is_empty()).then(|| reasons.join(" "))
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared, heat: Option<Arc<Heat>>) {
        self.buttons(ui, cx);
        if let Some(place) = cx.focus.code.take() {
            (self.place, self.scrolled_to, self.chosen) = (Some(place), None, None);
        }
        self.is_stepping &= cx.status.is_paused;
        let (place, is_stepping, old) = (self.place.clone(), self.is_stepping, self.listing.get());
        self.listing.look(cx.link, (cx.status.epoch, place.clone(), is_stepping), move |play| {
            let debugger = &mut play.debugger;
            let address = match (place, fault_pc(debugger)) {
                (Some(place), _) => debugger.evaluate(&place)?,
                (_, Some(address)) => address,
                _ if is_stepping => debugger.machine().pc(),
                _ => game_pc(debugger),
            };
            list(debugger, address & spellbound_emu::ADDRESS_MASK & !1, old)
        });
        let Some(listing) = self.listing.show(ui) else { return };
        ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
            match listing.lines.iter().find(|line| Some(line.address) == self.chosen) {
                Some(line) => self.annotate(ui, cx, line),
                None => match &listing.fault {
                    Some(cause) => drop(ui.add(egui::Label::new(RichText::new(cause).color(theme::BAD)).wrap())),
                    None => self.last_step(ui, cx),
                },
            }
            ui.separator();
            ui.vertical(|ui| self.rows(ui, cx, &listing, heat.as_deref()));
        });
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Shared) {
        ui.horizontal(|ui| {
            let is_typing = ui.ctx().wants_keyboard_input();
            for (words, help, key, step) in MOVES {
                let is_pressed = !is_typing && key.is_some_and(|key| ui.input(|input| input.key_pressed(key)));
                if ui.add(Button::new(words)).on_hover_text(help).clicked() || is_pressed && !cx.link.is_moving() {
                    cx.go(move |debugger| Some(step(debugger)));
                }
            }
            if ui.button("PC").on_hover_text("Show the next instruction").clicked() {
                (self.place, self.scrolled_to, self.is_stepping) = (None, None, true);
            }
            if theme::field(ui, &mut self.typed, "Go to an address", f32::INFINITY) {
                cx.focus.code = Some(self.typed.clone());
            }
        });
    }

    fn last_step(&self, ui: &mut Ui, cx: &Shared) {
        match self.outcome.as_ref().filter(|_| cx.status.is_paused) {
            Some(outcome) => {
                drop(ui.add(egui::Label::new(RichText::new(outcome).monospace().color(theme::ACCENT)).wrap()))
            }
            None => theme::hint(ui, "Click a line to name it, or its left edge for a breakpoint."),
        }
    }

    fn annotate(&mut self, ui: &mut Ui, cx: &mut Shared, line: &ListingLine) {
        let address = line.address;
        ui.horizontal(|ui| {
            if ui.button("Run to here").clicked() {
                let trigger = Trigger::Execute { place: address.into() };
                cx.focus.pinned = None;
                cx.link.go(|play, _| {
                    Ok(Some(play.debugger.with_breakpoints([trigger], |debugger, _| debugger.resume())?))
                });
            }
            let width = (ui.available_width() - 90.0) / 2.0;
            let is_entered = theme::field(ui, &mut self.label, "Label", width)
                | theme::field(ui, &mut self.comment, "Comment", width);
            if ui
                .button("Keep")
                .on_hover_text("Keep them for whenever this game is opened. An empty one is removed.")
                .clicked()
                || is_entered
            {
                let (label, comment) = (self.label.clone(), self.comment.clone());
                cx.link.note(move |play| play.annotate(address, &label, &comment));
            }
        });
    }

    fn rows(&mut self, ui: &mut Ui, cx: &mut Shared, listing: &Listing, heat: Option<&Heat>) {
        let start = (listing.lines[0].address, ui.ctx().content_rect().height() as u32);
        let is_new = self.scrolled_to.replace((start, listing.focus));
        let must_scroll = is_new.is_none_or(|(old, focus)| {
            old != start || focus != listing.focus && !self.visible.contains(&listing.focus)
        });
        let focus = listing
            .rows
            .iter()
            .position(|&(index, is_label)| !is_label && listing.lines[index].address == listing.focus);
        let width = listing.lines.iter().map(|line| line.location.len()).max().unwrap_or(0);
        let mut visible = Vec::new();
        theme::rows(ui, "code", listing.rows.len(), focus.filter(|_| must_scroll), |ui, row| {
            let (index, is_label) = listing.rows[row];
            let line = &listing.lines[index];
            visible.push(line.address);
            let callers = heat.and_then(|heat| heat.callers.get(&line.location)).map_or(&[][..], Vec::as_slice);
            let called = if callers.is_empty() { String::new() } else { format!("  ← {}", callers.join(", ")) };
            let response = if is_label {
                let label = format!("  {}:", line.label.as_deref().unwrap_or_default());
                theme::row(ui, &[(&label, theme::NAME), (&called, theme::DIM)], None)
            } else {
                self.instruction(ui, cx, listing, line, (width, heat, if line.label.is_none() { &called } else { "" }))
            };
            if !callers.is_empty() {
                let popup = if is_label { Popup::menu(&response) } else { Popup::context_menu(&response) };
                popup.show(|ui| {
                    for caller in callers {
                        if ui.button(format!("Show the call at {caller}")).clicked() {
                            cx.focus.code = Some(caller.clone());
                        }
                    }
                });
            }
        });
        if let [_, _, first, .., last, _, _, _] = visible[..] {
            self.visible = first..last;
        }
    }

    fn instruction(
        &mut self,
        ui: &mut Ui,
        cx: &mut Shared,
        listing: &Listing,
        line: &ListingLine,
        (width, heat, called): (usize, Option<&Heat>, &str),
    ) -> egui::Response {
        let (code, address) = (&line.instruction, line.address);
        let remarks: Vec<_> = code.remarks.iter().chain(&code.comment).map(String::as_str).collect();
        let remarks = if remarks.is_empty() { String::new() } else { format!("; {}", remarks.join(", ")) };
        let remark_colour = match code.is_taken {
            Some(true) => theme::GOOD,
            Some(false) => theme::BAD,
            None => theme::DIM,
        };
        let (location, text) = (
            format!("  {} {:<width$} ", if line.is_next { "►" } else { " " }, line.location),
            format!("{:<22} ", code.text),
        );
        let is_marked = self.chosen == Some(address) || !line.is_next && listing.focus == address;
        let is_at_fault = listing.fault.is_some() && listing.focus == address;
        let fill = is_at_fault.then_some(FAULT).or(is_marked.then_some(theme::CHOSEN)).or(line.is_next.then_some(NEXT));
        let parts = [
            (&*location, if line.is_next { theme::ACCENT } else { theme::DIM }),
            (&text, theme::TEXT),
            (&remarks, remark_colour),
            (called, theme::DIM),
        ];
        let mut response = theme::row(ui, &parts, fill);
        let breakpoint = listing.breakpoints.iter().find(|point| point.1 == address).map(|point| point.0);
        let is_in_gutter = response.hover_pos().is_some_and(|place| place.x < response.rect.min.x + GUTTER);
        if breakpoint.is_some() || is_in_gutter {
            let colour = if breakpoint.is_some() { theme::BAD } else { theme::BAD.gamma_multiply(0.4) };
            ui.painter().circle_filled(response.rect.left_center() + vec2(8.0, 0.0), 4.5, colour);
        }
        if let Some((heat, &(count, cycles))) =
            heat.and_then(|heat| Some((heat, heat.instructions.get(&line.location)?)))
        {
            let share = ((cycles as f32).ln_1p() / (heat.hottest as f32).ln_1p()).powi(3);
            let bar = Rect::from_min_max(
                response.rect.right_top() + vec2(-2.0 - HEAT_WIDTH * share, 3.0),
                response.rect.right_bottom() - vec2(0.0, 3.0),
            );
            ui.painter().rect_filled(response.rect.with_min_x(bar.min.x - 3.0), 0.0, fill.unwrap_or(theme::PANEL));
            ui.painter().rect_filled(bar, 0.0, theme::CHOSEN.lerp_to_gamma(theme::BAD, share).gamma_multiply(0.8));
            if response.hover_pos().is_some_and(|place| place.x > response.rect.max.x - HEAT_WIDTH) {
                response = response.on_hover_text_at_pointer(format!(
                    "{count} times and {cycles} cycles in {} frames",
                    heat.profile.frames
                ));
            }
        }
        if response.clicked() && is_in_gutter {
            let location = line.location.clone();
            cx.note(move |debugger| match breakpoint {
                Some(id) => debugger.remove(id),
                None => debugger.add_breakpoint(location.as_str()).map(drop),
            });
        } else if response.clicked() {
            self.chosen = (self.chosen != Some(address)).then_some(address);
            (self.label, self.comment) =
                (line.label.clone().unwrap_or_default(), code.comment.clone().unwrap_or_default());
        }
        response
    }
}
