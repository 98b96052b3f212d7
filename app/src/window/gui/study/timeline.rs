//! Running and pausing, and the two tracks to drag: the frames, and the blits of the one on show.

use egui::{Button, Rect, Response, RichText, Sense, Ui, WidgetInfo, pos2, vec2};

use super::blits::Blits;
use super::shared::Shared;
use crate::controls::Command;
use crate::window::gui::theme;
use crate::window::messages::Request;

const BUTTON_WIDTH: f32 = 76.0;
const CAPTION_WIDTH: f32 = 230.0;

#[derive(Default)]
pub struct Timeline {
    pub is_scrubbing: bool,
    /// Where the handle is while the machine is on its way there, and whether it has been sent for.
    wanted: Option<(u64, bool)>,
}

/// Returns the share of the way along that has been clicked or dragged to. egui's own slider misses a quick tap.
fn track(ui: &mut Ui, name: &str, share: f64) -> (Response, Option<f64>) {
    let size = vec2((ui.available_width() - CAPTION_WIDTH).max(40.0), ui.spacing().interact_size.y);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, share, name));
    let rail = rect.shrink2(vec2(6.0, 7.0));
    let chosen =
        response.interact_pointer_pos().map(|place| f64::from((place.x - rail.min.x) / rail.width()).clamp(0.0, 1.0));
    let x = rail.min.x + chosen.unwrap_or(share) as f32 * rail.width();
    ui.painter().rect_filled(rail, 3.0, theme::WELL);
    ui.painter().rect_filled(rail.with_max_x(x), 3.0, theme::CHOSEN);
    let handle = Rect::from_center_size(pos2(x, rail.center().y), vec2(8.0, 18.0));
    ui.painter().rect_filled(
        handle,
        3.0,
        if response.hovered() || chosen.is_some() { theme::ACCENT } else { theme::TEXT },
    );
    (response, chosen)
}

/// Returns -1, 0 or 1.
fn arrows(ui: &mut Ui, thing: &str) -> i64 {
    let mut arrow = |sign: &str, words: String| {
        let response = ui.add(Button::new(sign).min_size(vec2(28.0, 0.0)));
        response.widget_info(|| WidgetInfo::labeled(egui::WidgetType::Button, true, &words));
        i64::from(response.on_hover_text(words).clicked())
    };
    -arrow("⏴", format!("Previous {thing}")) + arrow("⏵", format!("Next {thing}"))
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared, blits: &mut Blits) {
        ui.horizontal(|ui| self.frames(ui, cx));
        ui.horizontal(|ui| {
            ui.add_sized([BUTTON_WIDTH, 22.0], egui::Label::new(RichText::new("Blits").color(theme::DIM)));
            let by = arrows(ui, "blit");
            if let (_, Some(share)) = track(ui, "Blits of the frame", blits.share()) {
                blits.choose_share(cx, share);
            } else if by != 0 {
                blits.move_by(cx, by);
            }
            ui.label(blits.caption());
        });
        // Only one jump is on its way at a time, so dragging never falls behind.
        if !cx.link.is_moving() {
            self.wanted.take_if(|&mut (frames, is_sent)| {
                is_sent && (frames == cx.status.timeline.present || !self.is_scrubbing)
            });
            if let Some((frames, is_sent @ false)) = &mut self.wanted {
                *is_sent = true;
                cx.link.seek_frame(*frames);
            }
        }
    }

    fn frames(&mut self, ui: &mut Ui, cx: &mut Shared) {
        let (status, timeline) = (cx.status, cx.status.timeline);
        let words = if status.is_paused || status.has_fault { "Run" } else { "Pause" };
        let run = Button::new(words).fill(theme::CHOSEN).min_size(vec2(BUTTON_WIDTH, 0.0));
        if ui.add_enabled(!status.has_fault, run).clicked() {
            cx.focus.pinned = None;
            cx.link.send(Request::Pause(!status.is_paused));
        }
        let at = self.wanted.map_or(cx.focus.pinned.as_ref().map_or(timeline.present, |it| it.frame + 1), |it| it.0);
        let (by, first) = (arrows(ui, "frame"), timeline.first.min(at));
        let span = (timeline.last.max(at) - first) as f64;
        let (response, share) = track(ui, "Frames", if span > 0.0 { (at - first) as f64 / span } else { 1.0 });
        let frames = share.map_or(at, |share| first + (share * span).round() as u64);
        self.is_scrubbing = response.is_pointer_button_down_on();
        if by > 0 && at >= timeline.last && timeline.present == timeline.last {
            cx.focus.pinned = None;
            cx.link.send(Request::Pause(true));
            cx.link.send(Request::Command(Command::FrameAdvance));
        } else if frames != at || by != 0 {
            cx.focus.pinned = None;
            self.wanted = Some((frames.saturating_add_signed(by).min(timeline.last), false));
        }
        let behind = timeline.last.saturating_sub(at) as f64 / status.frame_rate;
        let when = match () {
            () if cx.focus.pinned.is_some() && timeline.present < at => format!("code in {}", timeline.present),
            () if at >= timeline.last => "the latest".into(),
            () => format!("{behind:.2} s back"),
        };
        ui.label(format!("Frame {}, {when}", at.saturating_sub(1)));
    }
}
