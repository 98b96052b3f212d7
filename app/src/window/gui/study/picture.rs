//! The picture among the panels, which the wheel magnifies.

use egui::{Align2, Color32, CursorIcon, Response, Ui, vec2};
use spellbound_picture::compare::Rect;

use super::shared::Shared;
use crate::controls::Controls;
use crate::window::gui::stage::{Shown, Stage};
use crate::window::gui::theme;
use crate::window::scale::whole;

const MAX_ZOOM: f32 = 16.0;
/// The points of scrolling that double the size.
const DOUBLING: f32 = 120.0;

#[derive(Default)]
pub struct PictureView {
    /// As a power of two.
    zoom: f32,
    /// The place in the picture that stays still as it is magnified, as a share of its width and height.
    anchor: [f32; 2],
}

impl PictureView {
    pub fn show(&mut self, ui: &mut Ui, cx: &Shared, stage: &mut Stage, shown: Shown, controls: &Controls) -> Response {
        let all = cx.crop().filter(|_| controls.crop).unwrap_or(whole(shown.size()));
        let [width, height] = [all.width, all.height].map(|side| (side as f32 / self.zoom.exp2()) as usize);
        let x = all.x + (self.anchor[0] * (all.width - width) as f32) as usize;
        let y = all.y + (self.anchor[1] * (all.height - height) as f32) as usize;
        let response = stage.place(ui, 0.0, shown, Some(Rect { x, y, width, height }), false);
        let pointed = response.hover_pos().and_then(|place| stage.pixel_at(place));
        let mut caption = format!("Frame {}", cx.frame());
        if let Some((x, y)) = pointed {
            caption += &format!(", pixel {x},{y}");
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            let scrolled = ui.input(|input| input.raw_scroll_delta.y) / DOUBLING;
            if scrolled != 0.0 {
                let share =
                    |at: usize, start: usize, length: usize| (at.saturating_sub(start) as f32 / length as f32).min(1.0);
                if self.zoom == 0.0 {
                    self.anchor = [share(x, all.x, all.width), share(y, all.y, all.height)];
                }
                self.zoom = (self.zoom + scrolled).clamp(0.0, MAX_ZOOM.log2());
                ui.ctx().request_repaint();
            }
        }
        if self.zoom > 0.0 {
            caption += &format!(", {:.1} times", self.zoom.exp2());
        }
        let galley = ui.painter().layout_no_wrap(caption, theme::CODE_FONT, theme::TEXT);
        let plate = Align2::LEFT_TOP.anchor_size(response.rect.min, galley.size() + vec2(12.0, 6.0));
        ui.painter().rect_filled(plate, 0.0, Color32::from_black_alpha(170));
        ui.painter().galley(plate.min + vec2(6.0, 3.0), galley, theme::TEXT);
        response
    }
}
