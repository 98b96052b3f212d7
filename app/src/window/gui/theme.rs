//! Colours and sizes, and the few widgets that the panels share.

use egui::text::LayoutJob;
use egui::{
    Color32, ColorImage, Context, FontId, Frame, Margin, Response, RichText, ScrollArea, Sense, Stroke, TextFormat,
    TextStyle, Ui, Visuals, WidgetInfo, WidgetType, vec2,
};

use spellbound_picture::Image;

pub const TEXT: Color32 = Color32::from_rgb(0xDC, 0xDF, 0xE6);
pub const DIM: Color32 = Color32::from_rgb(0x92, 0x99, 0xA8);
pub const ACCENT: Color32 = Color32::from_rgb(0xFF, 0xB4, 0x54);
pub const NAME: Color32 = Color32::from_rgb(0x7C, 0xC4, 0xFF);
pub const GOOD: Color32 = Color32::from_rgb(0x7E, 0xD9, 0x8A);
pub const BAD: Color32 = Color32::from_rgb(0xFF, 0x6E, 0x6E);
pub const PANEL: Color32 = Color32::from_rgb(0x1B, 0x1E, 0x25);
pub const BAR: Color32 = Color32::from_rgb(0x25, 0x29, 0x33);
pub const WELL: Color32 = Color32::from_rgb(0x11, 0x13, 0x18);
pub const CHOSEN: Color32 = Color32::from_rgb(0x2D, 0x4A, 0x73);
const EDGE: Color32 = Color32::from_rgb(0x3A, 0x40, 0x4E);

pub const CODE_FONT: FontId = FontId::monospace(12.0);
pub const ROW_HEIGHT: f32 = 16.0;

pub fn install(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.style_mut(|style| {
        let mut visuals = Visuals::dark();
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, BAR, WELL);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (CHOSEN, Color32::WHITE);
        (visuals.window_stroke, visuals.widgets.noninteractive.bg_stroke) =
            (Stroke::new(1.0, EDGE), Stroke::new(1.0, EDGE));
        (visuals.widgets.noninteractive.fg_stroke.color, visuals.widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        (visuals.widgets.inactive.weak_bg_fill, visuals.widgets.inactive.bg_fill) = (EDGE, EDGE);
        (visuals.weak_text_color, visuals.hyperlink_color, visuals.slider_trailing_fill) = (Some(DIM), NAME, true);
        // Shadows and animations cost more than all the rest when they are drawn in software.
        (visuals.window_shadow, visuals.popup_shadow) = (egui::Shadow::NONE, egui::Shadow::NONE);
        (visuals.text_cursor.blink, style.animation_time) = (false, 0.0);
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.visuals = visuals;
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.window_margin = Margin::symmetric(12, 8);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        for (text, size) in [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Heading, 19.0)] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, CODE_FONT);
    });
}

pub fn bar() -> Frame {
    Frame::NONE.fill(BAR).inner_margin(Margin::symmetric(8, 4))
}

pub fn panel() -> Frame {
    Frame::NONE.fill(PANEL).inner_margin(Margin::symmetric(8, 6))
}

pub fn colour(pixel: u32) -> Color32 {
    let [_, red, green, blue] = pixel.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn image(width: usize, pixels: &[u32]) -> ColorImage {
    let clear_or = |&pixel: &u32| if pixel & Image::CLEAR == 0 { colour(pixel) } else { Color32::TRANSPARENT };
    ColorImage::new([width, pixels.len() / width], pixels.iter().map(clear_or).collect())
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(DIM));
}

/// The button that most users will want.
pub fn main_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(egui::Button::new(RichText::new(text).color(Color32::BLACK)).fill(ACCENT))
}

/// A field of one line. Returns whether Enter has been pressed in it.
pub fn field(ui: &mut Ui, text: &mut String, name: &str, width: f32) -> bool {
    let edit = egui::TextEdit::singleline(text).hint_text(name).font(CODE_FONT).margin(Margin::symmetric(4, 4));
    let response = ui.add(edit.desired_width(width));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, name));
    response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

pub fn coloured(parts: &[(&str, Color32)]) -> LayoutJob {
    let mut job = LayoutJob::default();
    parts.iter().for_each(|&(text, colour)| job.append(text, 0.0, TextFormat::simple(CODE_FONT, colour)));
    job
}

/// One line of a list, across the whole panel. What does not fit shows when it is pointed at.
pub fn row(ui: &mut Ui, parts: &[(&str, Color32)], fill: Option<Color32>) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let galley = ui.painter().layout_job(coloured(parts));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, galley.text().trim()));
    let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
    if let Some(fill) = fill.or(response.hovered().then_some(BAR)) {
        painter.rect_filled(rect, 0.0, fill);
    }
    painter.galley(rect.left_top() + vec2(2.0, 1.0), galley.clone(), TEXT);
    if galley.size().x > rect.width() {
        response.on_hover_text(RichText::new(galley.text().trim()).monospace())
    } else {
        response
    }
}

/// As [`row`], on as many lines as it needs. They all start to the right of `head`.
pub fn paragraph(ui: &mut Ui, head: (&str, Color32), parts: &[(&str, Color32)], fill: Option<Color32>) -> Response {
    let (head, mut job) = (ui.painter().layout_job(coloured(&[head])), coloured(parts));
    let indent = 2.0 + head.size().x;
    job.wrap.max_width = (ui.available_width() - indent).max(40.0);
    let body = ui.painter().layout_job(job);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), body.size().y + 3.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, [head.text(), body.text()].concat()));
    if let Some(fill) = fill.or(response.hovered().then_some(BAR)) {
        ui.painter().rect_filled(rect, 0.0, fill);
    }
    ui.painter().galley(rect.min + vec2(2.0, 1.0), head, TEXT);
    ui.painter().galley(rect.min + vec2(indent, 1.0), body, TEXT);
    response
}

/// A list that fills the rest of a panel, and makes only the rows that show. With `centre`, it scrolls to that row.
pub fn rows(ui: &mut Ui, name: &str, count: usize, centre: Option<usize>, mut each: impl FnMut(&mut Ui, usize)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0);
        if let Some(index) = centre {
            let offset = ((index as f32 + 0.5) - ui.available_height() / ROW_HEIGHT / 2.0).round() * ROW_HEIGHT;
            area = area.vertical_scroll_offset(offset.min(count as f32 * ROW_HEIGHT - ui.available_height()).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, count, |ui, range| range.for_each(|index| each(ui, index)));
    });
}

/// Seconds as `2:05`.
pub fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}
