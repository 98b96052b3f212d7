//! The frame on show against a capture from another emulator, a real machine or a port.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align2, Color32, Response, ScrollArea, Slider, Stroke, Ui, vec2};
use spellbound_debug::screenshot;
use spellbound_debug::why::{Blame, FrameAnalysis};
use spellbound_driver::Error;
use spellbound_driver::compare::{self, Overlay, Request};
use spellbound_picture::Image;

use super::shared::{FrameKey, LOOK_BACK_FRAMES, Shared};
use crate::host::context;
use crate::window::gui::query::Query;
use crate::window::gui::stage::Stage;
use crate::window::gui::theme;
use crate::window::messages::short_name;

/// Enough for a JPEG of good quality.
const TOLERANCE: u8 = 24;
const MAX_SUSPECTS: usize = 30;

#[derive(Clone, Copy, Default, PartialEq)]
enum View {
    #[default]
    Swipe,
    Difference,
}

/// The frame, how many captures have been opened, and whether there is a tolerance.
type Key = (FrameKey, u32, bool);

#[derive(Default)]
pub struct Compare {
    capture: Option<PathBuf>,
    opened: u32,
    is_tolerant: bool,
    view: View,
    /// How far the divider is from the middle, as a share of the width.
    swipe: f32,
    found: Query<Key, (Image, Overlay)>,
    blame: Query<Key, Blame>,
    /// The blit that was clicked last.
    chosen: Option<u64>,
}

impl Compare {
    pub fn open(&mut self, capture: PathBuf) {
        (self.capture, self.opened) = (Some(capture), self.opened + 1);
    }

    pub fn is_showing(&self) -> bool {
        self.found.get().is_some()
    }

    fn divider(&self, width: usize) -> usize {
        ((0.5 + self.swipe) * width as f32) as usize
    }

    pub fn picture(&self) -> Option<Arc<Image>> {
        let (ours, overlay) = &*self.found.get()?;
        if self.view == View::Difference {
            return Some(overlay.difference.clone().into());
        }
        let (width, divider, mut pixels) = (ours.width(), self.divider(ours.width()), ours.pixels().to_vec());
        for (row, theirs) in pixels.chunks_exact_mut(width).zip(overlay.aligned.pixels().chunks_exact(width)) {
            row[divider..].copy_from_slice(&theirs[divider..]);
        }
        Image::new(width, ours.height(), pixels).ok().map(Arc::new)
    }

    pub fn draw_over(&mut self, ui: &Ui, stage: &Stage, response: &Response) {
        if self.view != View::Swipe {
            return;
        }
        let (width, rect) = (stage.shown.size().0, stage.rect());
        let x = stage.place_of([self.divider(width) as f32, 0.0]).x.clamp(rect.min.x, rect.max.x);
        ui.painter().vline(x, rect.y_range(), Stroke::new(1.5, theme::ACCENT));
        for (words, align, side) in [("Ours", Align2::RIGHT_BOTTOM, -5.0), ("Capture", Align2::LEFT_BOTTOM, 5.0)] {
            let galley = ui.painter().layout_no_wrap(words.into(), theme::CODE_FONT, theme::ACCENT);
            let plate = align.anchor_size(egui::pos2(x + side, rect.max.y - 5.0), galley.size() + vec2(8.0, 4.0));
            ui.painter().rect_filled(plate, 2.0, Color32::from_black_alpha(190));
            ui.painter().galley(plate.min + vec2(4.0, 2.0), galley, theme::ACCENT);
        }
        if let Some((x, _)) =
            response.interact_pointer_pos().filter(|_| response.dragged()).and_then(|place| stage.pixel_at(place))
        {
            self.swipe = x as f32 / width as f32 - 0.5;
            ui.ctx().request_repaint();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared) {
        let Some(capture) = self.capture.clone() else {
            cx.focus.wants_capture |= theme::main_button(ui, "Choose a capture…").clicked();
            return theme::hint(
                ui,
                "Or drop one on the window: a screenshot from another emulator, a real machine or your port. \
                 It may have any border and scale.",
            );
        };
        let request = Request { tolerance: self.is_tolerant.then_some(TOLERANCE), ..Request::default() };
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.view, View::Swipe, "Swipe");
            ui.radio_value(&mut self.view, View::Difference, "Difference");
            ui.add_enabled(self.view == View::Swipe, Slider::new(&mut self.swipe, -0.5..=0.5).show_value(false));
            ui.checkbox(&mut self.is_tolerant, "It was rescaled, or is a JPEG");
        });
        ui.horizontal(|ui| {
            if ui.button("Find the closest frame").on_hover_text("Search the timeline from its start").clicked() {
                let (request, capture) = (request.clone(), capture.clone());
                cx.focus.pinned.take().inspect(|pinned| cx.link.seek_frame(pinned.frame + 1));
                cx.link.go_slowly("Searching the timeline", move |play, ticket| {
                    let timeline = play.debugger.timeline();
                    ticket.total.store(timeline.last - timeline.first, std::sync::atomic::Ordering::Relaxed);
                    compare::seek_closest(context(), &request, &capture, &mut play.debugger, || ticket.frame_done())
                        .map(|()| None)
                });
            }
            cx.focus.wants_capture |= ui.button("Another capture…").clicked();
            theme::hint(ui, short_name(&capture));
        });
        let (key, (frame, picture)) = (cx.frame_key().map(|key| (key, self.opened, self.is_tolerant)), cx.shown());
        self.found.ask(cx.link, "Comparing", key, move |_, _| {
            let ours = screenshot(&picture);
            compare::overlay(context(), &request, &ours, &capture).map(|overlay| (ours, overlay))
        });
        let Some(found) = self.found.show(ui) else { return };
        let is_equal = found.1.summary.equal;
        let words = found.1.summary.describe(context());
        let (verdict, details) = words.split_once('\n').unwrap_or_default();
        ui.colored_label(if is_equal { theme::GOOD } else { theme::BAD }, format!("Frame {frame} is {verdict}"));
        let against = found.clone();
        self.blame.ask(cx.link, "Finding the blits to blame", key.filter(|_| !is_equal), move |play, ticket| {
            let (past, Overlay { comparison, capture, .. }) =
                (&mut ticket.past(play, frame.saturating_sub(LOOK_BACK_FRAMES / 10), frame), &against.1);
            Ok(FrameAnalysis::of(past, frame, Some((comparison, capture))).map_err(Error::input)?.blame)
        });
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            if !is_equal && let Some(blame) = self.blame.show(ui) {
                suspects(ui, cx, &blame, &mut self.chosen);
            }
            ui.collapsing("How the two were laid over each other", |ui| ui.monospace(details.trim_end()));
        });
    }
}

fn suspects(ui: &mut Ui, cx: &mut Shared, blame: &Blame, chosen: &mut Option<u64>) {
    theme::hint(
        ui,
        if blame.blits.is_empty() {
            "No blit wrote the pixels that differ."
        } else {
            "The blits to blame, likeliest first. Click one to go to it."
        },
    );
    ui.spacing_mut().item_spacing.y = 0.0;
    theme::row(ui, &[(" Wrong of all    Drawn by", theme::DIM)], None);
    for suspect in blame.blits.iter().take(MAX_SUSPECTS).chain(blame.others.iter().take(MAX_SUSPECTS)) {
        let (share, writer) = (format!("{:>6} of {:<6} ", suspect.differing, suspect.pixels), &suspect.writer);
        let fill = (chosen.is_some() && *chosen == writer.blit_id()).then_some(theme::CHOSEN);
        if theme::paragraph(ui, (&share, theme::BAD), &[(&writer.to_string(), theme::TEXT)], fill).clicked() {
            *chosen = writer.blit_id();
            match &writer.blit {
                Some(started) => cx.go_to_blit(started),
                None => cx.focus.code = writer.place.as_ref().map(|place| format!("${:06x}", place.address)),
            }
        }
    }
}
