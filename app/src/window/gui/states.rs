//! The slots for states, each with its picture.

use egui::{Button, Grid, Rect, Sense, TextureHandle, TextureOptions, Ui, pos2, vec2};
use spellbound_driver::play::{SLOTS, SlotContents};

use super::query::Query;
use super::theme;
use crate::controls::{Command, Controls};
use crate::window::link::Link;
use crate::window::messages::Request;

const COLUMNS: usize = 3;
const CAPTION_HEIGHT: f32 = 19.0;
/// A thumbnail has one pixel for this many, each way.
const REDUCTION: usize = 4;

#[derive(Default)]
pub struct StatesDialog([Slot; SLOTS]);

#[derive(Default)]
struct Slot {
    /// Its key counts the saves.
    contents: Query<u32, Option<SlotContents>>,
    saves: u32,
    thumbnail: Option<(std::sync::Arc<Option<SlotContents>>, TextureHandle)>,
    /// Save has been clicked once, and would replace a state.
    is_asking: bool,
}

impl StatesDialog {
    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &mut Ui, link: &Link, controls: &Controls) -> bool {
        let (width, mut stays) = ((ui.available_width() - 30.0) / COLUMNS as f32, true);
        Grid::new("slots").spacing([10.0, 6.0]).show(ui, |ui| {
            for (number, slot) in self.0.iter_mut().enumerate() {
                ui.vertical(|ui| stays &= slot.show(ui, number, link, width));
                if number % COLUMNS == COLUMNS - 1 {
                    ui.end_row();
                }
            }
        });
        if let [Some(save), Some(load)] = [Command::SaveState, Command::LoadState].map(|it| controls.key_for(it)) {
            theme::hint(ui, format!("{save} saves to the quick slot, and {load} loads it."));
        }
        stays
    }
}

impl Slot {
    fn show(&mut self, ui: &mut Ui, number: usize, link: &Link, width: f32) -> bool {
        ui.set_width(width);
        let answer = self.contents.look(link, self.saves, move |play| play.slot(number)).get();
        let contents = answer.as_deref().and_then(Option::as_ref);
        let (rect, _) = ui.allocate_exact_size(vec2(width, width * 0.68), Sense::hover());
        ui.painter().rect_filled(rect, 0.0, theme::WELL);
        let mut caption = if number == 0 { "Quick".to_owned() } else { format!("Slot {number}") };
        if let Some((answer, contents)) = answer.as_ref().zip(contents) {
            self.thumbnail.take_if(|(of, _)| !std::sync::Arc::ptr_eq(of, answer));
            let (_, texture) = self.thumbnail.get_or_insert_with(|| (answer.clone(), thumbnail(ui, contents)));
            // A standard display fills it, below the caption.
            let shown = Rect::from_min_max(pos2(0.06, 0.06), pos2(0.98, 0.96));
            let place = rect.with_min_y(rect.min.y + CAPTION_HEIGHT);
            let place = Rect::from_center_size(place.center(), vec2(1.33 * place.height(), place.height()));
            ui.painter().image(texture.id(), place, shown, egui::Color32::WHITE);
            caption += &format!(", at {}{}", theme::clock(contents.preview.seconds), age(contents));
        } else {
            ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink2(vec2(6.0, 24.0)))).scope(|ui| {
                ui.set_clip_rect(rect.intersect(ui.clip_rect()));
                self.contents.show(ui).inspect(|_| theme::hint(ui, "Empty"));
            });
        }
        let top = Rect::from_min_size(rect.min, vec2(width, CAPTION_HEIGHT));
        ui.painter().rect_filled(top, 0.0, egui::Color32::from_black_alpha(190));
        let caption = egui::Label::new(egui::RichText::new(caption).size(12.5)).truncate();
        ui.new_child(egui::UiBuilder::new().max_rect(top.shrink2(vec2(5.0, 2.0)))).add(caption);
        let mut stays = true;
        ui.horizontal(|ui| {
            if ui.add_enabled(contents.is_some(), Button::new("Load")).clicked() {
                link.send(Request::Load(number));
                stays = false;
            }
            if if self.is_asking { theme::main_button(ui, "Replace it?") } else { ui.button("Save") }.clicked() {
                self.is_asking = !self.is_asking && !matches!(answer.as_deref(), Some(None));
                if !self.is_asking {
                    link.send(Request::Save(number));
                    self.saves += 1;
                }
            }
        });
        stays
    }
}

/// Each of its pixels is the mean of a square of the picture's.
fn thumbnail(ui: &Ui, contents: &SlotContents) -> TextureHandle {
    let (pixels, width) = (contents.preview.picture.pixels(), contents.preview.picture.width());
    let mean = |rows: &[u32], x: usize| {
        let square = || rows.chunks_exact(width).flat_map(|row| &row[x * REDUCTION..][..REDUCTION]);
        let gun = |shift: u32| square().map(|pixel| pixel >> shift & 0xFF).sum::<u32>() / REDUCTION.pow(2) as u32;
        gun(16) << 16 | gun(8) << 8 | gun(0)
    };
    let rows = pixels.chunks_exact(REDUCTION * width);
    let small: Vec<_> = rows.flat_map(|rows| (0..width / REDUCTION).map(move |x| mean(rows, x))).collect();
    ui.ctx().load_texture("slot", theme::image(width / REDUCTION, &small), TextureOptions::NEAREST)
}

fn age(contents: &SlotContents) -> String {
    match contents.saved.and_then(|time| time.elapsed().ok()).map(|age| age.as_secs() / 60) {
        None => String::new(),
        Some(0) => ", just now".into(),
        Some(minutes @ ..120) => format!(", {minutes} min ago"),
        Some(minutes @ ..2880) => format!(", {} h ago", minutes / 60),
        Some(minutes) => format!(", {} days ago", minutes / 1440),
    }
}
