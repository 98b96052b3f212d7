//! A pixel's story: from the blit that drew it back to the bytes that it came from.

use std::sync::Arc;

use egui::{Color32, Label, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, vec2};
use spellbound_debug::slice::{self, CutReason, Slice, Verb};
use spellbound_debug::why::{self, Explanation, FrameAnalysis, HalfBuiltPixel};
use spellbound_driver::Error;
use spellbound_media::text::counted;
use spellbound_picture::Image;

use super::shared::{LOOK_BACK_FRAMES, Shared};
use crate::streams;
use crate::window::gui::query::Query;
use crate::window::gui::stage::Stage;
use crate::window::gui::theme;
use crate::window::scale::Size;

const MAX_STEPS_LISTED: usize = 500;
/// Few games draw in it.
const OUTLINE: Color32 = Color32::from_rgb(0x5C, 0xFF, 0x7A);

#[derive(Clone, Copy, Default, PartialEq)]
struct Pick {
    frame: u64,
    pixel: Size,
    /// The frame from which the past is searched.
    since: u64,
    /// It counts the clicks, so that one on the same pixel asks again.
    click: u32,
}

/// A pixel of a picture that some of its blits have built.
#[derive(Clone)]
pub struct HalfBuilt {
    pub blits: usize,
    pub pixel: HalfBuiltPixel,
    pub picture: Arc<Image>,
}

type Outline = Vec<[[i32; 2]; 2]>;

#[derive(Default)]
pub struct Story {
    pick: Option<Pick>,
    explanation: Query<Pick, Explanation>,
    slice: Query<Pick, Slice>,
    half_built: Option<HalfBuilt>,
    /// For a pixel that no Blitter line bounds: the edges of all that its blit drew, and of its patch of colour.
    blitted: Query<Pick, Outline>,
    patch: Outline,
    /// The moment of the line that was clicked last.
    chosen: Option<u64>,
}

impl Story {
    pub fn pick(&mut self, cx: &mut Shared, pixel: Size, half_built: Option<HalfBuilt>) {
        cx.pin();
        let (frame, picture) = cx.shown();
        let click = self.pick.map_or(0, |pick| pick.click + 1);
        self.pick = Some(Pick { frame, pixel, since: frame.saturating_sub(LOOK_BACK_FRAMES), click });
        let pixels = half_built.as_ref().map_or(picture.pixels(), |it| it.picture.pixels());
        (self.patch, self.chosen) = (why::patch_outline(pixels, picture.width(), pixel.into()), None);
        self.half_built = half_built;
        self.update(cx);
    }

    pub fn update(&mut self, cx: &Shared) {
        self.pick.take_if(|pick| cx.focus.pinned.as_ref().is_none_or(|pinned| pinned.frame != pick.frame));
        let Pick { frame, pixel: (x, y), since, .. } = self.pick.unwrap_or_default();
        let (half_built, whole) = (self.half_built.clone(), self.pick.filter(|_| self.half_built.is_none()));
        self.explanation.ask(cx.link, "Finding what drew the pixel", whole, move |play, ticket| {
            let found = why::explain(&mut ticket.past(play, since, frame), frame, x, y).map_err(Error::input)?;
            streams::say_in_terminal(found.summary());
            found.lines().iter().skip(1).for_each(|line| _ = streams::log(format_args!("  {line}")));
            Ok(found)
        });
        let pick = self.pick.filter(|_| self.explanation.get().is_some() || half_built.is_some());
        self.slice.ask(cx.link, "Following the pixel back", pick, move |play, ticket| {
            let (past, notes) = (&mut ticket.past(play, since, frame), play.debugger.notes());
            match half_built {
                Some(HalfBuilt { pixel, .. }) => slice::of_half_built(past, notes, &pixel),
                None => slice::of_pixel_with_notes(past, notes, frame, [x, y]),
            }
            .map_err(Error::input)
        });
        // A blit that only converts or copies what the CPU has drawn has no shape of its own.
        let needs_blits_shape = |slice: Arc<Slice>| {
            let is_cpus = |line: &slice::StoryLine| line.verb == Verb::Drawn && !line.parts().1.starts_with("blit ");
            slice.outline.is_empty() && !slice.story.iter().any(is_cpus)
        };
        let drawn = self.explanation.get().and_then(|found| found.drawn_by().map(|blit| blit.frame));
        let drawn = drawn.filter(|_| self.slice.get().is_some_and(needs_blits_shape));
        self.blitted.ask(cx.link, "Finding the shape", whole.filter(|_| drawn.is_some()), move |play, ticket| {
            let past = &mut ticket.past(play, drawn.unwrap_or(frame).saturating_sub(1), frame);
            Ok(FrameAnalysis::of(past, frame, None).map_err(Error::input)?.blit_outline(x, y))
        });
    }

    pub fn draw_over(&self, ui: &Ui, stage: &Stage) {
        let Some(Pick { pixel: (x, y), .. }) = self.pick else { return };
        let (painter, slice) = (ui.painter().with_clip_rect(stage.rect()), self.slice.get());
        let lines = slice.as_ref().map(|slice| &slice.outline).filter(|lines| !lines.is_empty());
        // A line's ends are the corners of lores pixels, and it runs through their middles.
        let place =
            |point: [i32; 2]| stage.place_of(point.map(|it| it as f32 + if lines.is_some() { 1.0 } else { 0.0 }));
        let edges = match (&slice, self.blitted.get()) {
            (Some(slice), _) if lines.is_some() => slice.closed_outline(),
            (_, Some(blitted)) if !blitted.is_empty() => blitted.to_vec(),
            _ => self.patch.clone(),
        };
        for (width, colour) in [(3.5, Color32::BLACK), (1.5, OUTLINE)] {
            edges.iter().for_each(|ends| _ = painter.line_segment(ends.map(place), Stroke::new(width, colour)));
        }
        // The story is that of the first edge's two ends.
        for end in lines.into_iter().flat_map(|lines| lines[0]) {
            painter.circle(place(end), 3.5, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
        }
        let mark = Rect::from_center_size(stage.place_of([x as f32 + 0.5, y as f32 + 0.5]), vec2(5.0, 5.0));
        painter.rect_stroke(mark, 0.0, Stroke::new(2.5, Color32::BLACK), StrokeKind::Outside);
        painter.rect_stroke(mark, 0.0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Outside);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared) {
        if self.pick.is_none() {
            ui.label(RichText::new("Click a pixel of the picture.").size(17.0).color(theme::ACCENT));
            return theme::hint(
                ui,
                "Its story is listed here, from the blit that drew it, through the arithmetic that placed it, \
                 back to the file that it came from. The wheel magnifies the picture.",
            );
        }
        let Pick { pixel: (x, y), since, .. } = self.pick.unwrap_or_default();
        let explanation = self.half_built.is_none().then(|| self.explanation.show(ui)).flatten();
        let (colour, summary) = match (&self.half_built, &explanation) {
            (Some(HalfBuilt { blits, picture, .. }), _) => {
                (picture.pixels()[y * picture.width() + x], format!("Pixel {x},{y}, as it stood after blit {blits}"))
            }
            (_, Some(found)) => (found.pixel.map_or(0, |it| it.colour), found.summary().replacen("pixel", "Pixel", 1)),
            _ => return,
        };
        ui.horizontal(|ui| {
            if let Some(divide) = self.slice.get().and_then(|slice| slice.divide.clone())
                && theme::main_button(ui, "Go to the divide").clicked()
            {
                self.go(cx, divide.moment);
            }
            let (swatch, _) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
            ui.painter().rect(swatch, 2.0, theme::colour(colour), Stroke::new(1.0, theme::DIM), StrokeKind::Inside);
            ui.add(Label::new(summary).truncate());
        });
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            if let Some(slice) = self.slice.show(ui) {
                self.story(ui, cx, &slice, since > cx.status.start);
            }
            let Some(explanation) = explanation else { return };
            ui.collapsing("Its colour register and its bits", |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for line in explanation.lines().iter().skip(1) {
                    theme::paragraph(ui, ("", theme::DIM), &[(line, theme::TEXT)], None);
                }
            });
        });
    }

    fn go(&mut self, cx: &Shared, moment: u64) {
        self.chosen = Some(moment);
        cx.go(move |debugger| {
            debugger.seek(moment);
            None
        });
    }

    fn story(&mut self, ui: &mut Ui, cx: &mut Shared, slice: &Arc<Slice>, has_more_past: bool) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for line in slice.story.iter().rev() {
                let is_divide = line.verb == Verb::Divided;
                let (verb, (place, deed)) = (format!("{:<10} ", line.verb.name()), line.parts());
                let colours = if is_divide { [theme::ACCENT; 2] } else { [theme::NAME, theme::TEXT] };
                let parts = [(deed, colours[1]), ("  ", theme::DIM), (place, theme::DIM)];
                let is_chosen = line.moment.is_some() && line.moment == self.chosen;
                let response = theme::paragraph(ui, (&verb, colours[0]), &parts, is_chosen.then_some(theme::CHOSEN));
                if let Some(moment) = line.moment
                    && response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
                {
                    self.go(cx, moment);
                }
            }
        });
        if slice.story.is_empty() {
            theme::hint(ui, "No instruction had a part in this pixel.");
        }
        for cut in &slice.cuts {
            if cut.reason != CutReason::BeforeHistory || !has_more_past {
                theme::hint(ui, cut.to_string().replacen("cut short ", "Cut short", 1));
            } else if let Some(pick) = &mut self.pick {
                ui.horizontal(|ui| {
                    theme::hint(ui, format!("Some of it was made before frame {}.", cut.frame));
                    if ui.button("Look back to the start").clicked() {
                        pick.since = 0;
                    }
                });
            }
        }
        ui.collapsing(format!("In full: {}", counted(slice.steps.len(), "step")), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for step in slice.steps.iter().take(MAX_STEPS_LISTED) {
                let inputs: Vec<_> = step.inputs.iter().map(i64::to_string).collect();
                let (place, text) = (format!("{:<22} ", step.location), format!("{:<22} ", step.text));
                let parts = [
                    (&*place, theme::DIM),
                    (&text, theme::TEXT),
                    (&format!("{} → {}", inputs.join(", "), step.result), theme::NAME),
                ];
                if theme::row(ui, &parts, (self.chosen == Some(step.moment)).then_some(theme::CHOSEN)).clicked() {
                    self.go(cx, step.moment);
                }
            }
        });
    }
}
