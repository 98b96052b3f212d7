//! What the display did in the frame on show: its DMA slots, its planes, its colours and its sprites.

use std::sync::Arc;

use egui::{Color32, Rect, RichText, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, pos2, vec2};
use spellbound_debug::drawn::{self, Sprite};
use spellbound_debug::why::{picture_without, trace_frame};
use spellbound_driver::Error;
use spellbound_emu::{DmaTrace, SlotOwner};
use spellbound_picture::Image;

use super::shared::{FrameKey, Shared};
use crate::window::gui::query::Query;
use crate::window::gui::theme;

/// A trace may have to start this many frames early.
const LEAD_FRAMES: u64 = 64;
const MAX_SPRITES_SHOWN: usize = 64;
const OWNERS: [(SlotOwner, &str, u32); 9] = [
    (SlotOwner::Bitplane, "Bitplanes", 0x4C_8DFF),
    (SlotOwner::Blitter, "Blitter", 0x3E_CF8E),
    (SlotOwner::Cpu, "CPU", 0xB8_8A4A),
    (SlotOwner::Copper, "Copper", 0xFF_E14D),
    (SlotOwner::Sprite, "Sprites", 0xE8_6BFF),
    (SlotOwner::Audio, "Audio", 0xFF_6E6E),
    (SlotOwner::Disk, "Disk", 0xFF_FFFF),
    (SlotOwner::Refresh, "Refresh", 0x6B_7280),
    (SlotOwner::Free, "Free", 0x11_1318),
];

struct Traced {
    trace: DmaTrace,
    sprites: Vec<Sprite>,
    /// The most planes that any pixel has.
    depth: usize,
}

/// What has been made of a trace for egui.
struct Textures {
    of: Arc<Traced>,
    slots: TextureHandle,
    sprites: Vec<TextureHandle>,
}

#[derive(Default)]
pub struct Display {
    traced: Query<FrameKey, Traced>,
    textures: Option<Textures>,
    palette: Query<u64, Vec<u32>>,
    /// Masks of the planes and of the sprites.
    hidden: [u8; 2],
    without: Option<(Arc<Traced>, [u8; 2], Arc<Image>)>,
}

fn owner(slot: SlotOwner) -> (SlotOwner, &'static str, u32) {
    OWNERS.into_iter().find(|owner| owner.0 == slot).unwrap_or(OWNERS[OWNERS.len() - 1])
}

fn textures(ui: &Ui, of: Arc<Traced>) -> Textures {
    let width = of.trace.slots().iter().map(Vec::len).fold(1, usize::max);
    let line = |slots: &Vec<SlotOwner>| {
        (0..width).map(|clock| slots.get(clock).map_or(0, |&slot| owner(slot).2)).collect::<Vec<_>>()
    };
    let pixels: Vec<_> = of.trace.slots().iter().flat_map(line).chain(vec![0; width]).collect();
    let load =
        |width, pixels: &[u32]| ui.ctx().load_texture("display", theme::image(width, pixels), TextureOptions::NEAREST);
    let sprites =
        of.sprites.iter().take(MAX_SPRITES_SHOWN).map(|it| load(it.image.width(), it.image.pixels())).collect();
    Textures { slots: load(width, &pixels), sprites, of }
}

impl Display {
    fn ask(&mut self, cx: &Shared) {
        let frame = cx.frame();
        self.traced.ask(cx.link, "Tracing the frame", cx.frame_key(), move |play, ticket| {
            let trace = trace_frame(&mut ticket.past(play, frame.saturating_sub(LEAD_FRAMES), frame), frame)
                .map_err(Error::input)?;
            let (width, height) = trace.size();
            let pixels = (0..height)
                .flat_map(|y| (0..width).step_by(16).map(move |x| (x, y)))
                .filter_map(|(x, y)| trace.pixel(x, y));
            let depth = pixels.map(|pixel| trace.depth(pixel)).max().unwrap_or(0);
            Ok(Traced { sprites: drawn::Display::of(&trace).sprites, depth, trace })
        });
    }

    fn textures(&mut self, ui: &mut Ui, cx: &Shared) -> Option<&Textures> {
        self.ask(cx);
        let traced = self.traced.show(ui)?;
        self.textures.take_if(|textures| !Arc::ptr_eq(&textures.of, &traced));
        Some(self.textures.get_or_insert_with(|| textures(ui, traced)))
    }

    pub fn hides_something(&self) -> bool {
        self.hidden != [0; 2]
    }

    /// The frame without what is hidden, if anything is.
    pub fn picture(&mut self, cx: &Shared) -> Option<Arc<Image>> {
        if !self.hides_something() {
            return None;
        }
        self.ask(cx);
        let (traced, hidden) = (self.traced.get()?, self.hidden);
        self.without.take_if(|(of, was_hidden, _)| !Arc::ptr_eq(of, &traced) || *was_hidden != hidden);
        let make = || (traced.clone(), hidden, picture_without(&traced.trace, hidden[0], hidden[1]).into());
        Some(self.without.get_or_insert_with(make).2.clone())
    }

    pub fn show_slots(&mut self, ui: &mut Ui, cx: &mut Shared) {
        let Some(Textures { of, slots: texture, .. }) = self.textures(ui, cx) else { return };
        let (slots, size) = (of.trace.slots(), ui.available_size());
        ui.horizontal_top(|ui| {
            let (rect, response) = ui.allocate_exact_size(vec2((size.x - 170.0).max(20.0), size.y), Sense::hover());
            ui.painter().image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let all = slots.iter().map(Vec::len).sum::<usize>().max(1);
                for (slot, name, colour) in OWNERS {
                    let count = slots.iter().flatten().filter(|&&it| it == slot).count();
                    let words = format!("{name:<10}{:>5.1}%", 100.0 * count as f32 / all as f32);
                    theme::row(ui, &[("█ ", theme::colour(colour)), (&words, theme::TEXT)], None);
                }
                ui.add_space(6.0);
                let pointed = response.hover_pos().map(|place| (place - rect.min) / rect.size() * texture.size_vec2());
                let words = pointed.and_then(|place| {
                    let (line, clock) = (place.y as usize, place.x as usize);
                    Some(format!("Line {line}, clock {clock}:\n{}", owner(*slots.get(line)?.get(clock)?).1))
                });
                theme::hint(ui, words.unwrap_or("Lines run down, and colour clocks across.".into()));
            });
        });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared) {
        self.ask(cx);
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            let depth = self.traced.get().map_or(8, |traced| traced.depth);
            for (mask, (name, first, count)) in self.hidden.iter_mut().zip([("Planes", 1, depth), ("Sprites", 0, 8)]) {
                ui.horizontal(|ui| {
                    ui.add_sized([50.0, 22.0], egui::Label::new(RichText::new(name).color(theme::DIM)));
                    for bit in 0..8 {
                        let mut is_shown = *mask >> bit & 1 == 0;
                        let response = ui.add_enabled(
                            bit < count || !is_shown,
                            egui::Checkbox::new(&mut is_shown, (first + bit).to_string()),
                        );
                        let words = format!("{} {}", name.trim_end_matches('s'), first + bit);
                        response.widget_info(|| {
                            egui::WidgetInfo::selected(egui::WidgetType::Checkbox, true, is_shown, &words)
                        });
                        *mask ^= u8::from(response.changed()) << bit;
                    }
                });
            }
            self.palette(ui, cx);
            let Some(Textures { of, sprites, .. }) = self.textures(ui, cx) else { return };
            if sprites.is_empty() {
                theme::hint(ui, "No sprite shows in this frame.");
            }
            ui.horizontal_wrapped(|ui| {
                for (sprite, texture) in of.sprites.iter().zip(sprites) {
                    let size = texture.size_vec2() * (64.0 / texture.size_vec2().y).clamp(0.25, 2.0).floor().max(0.25);
                    let image = egui::Image::new((texture.id(), size)).bg_fill(theme::WELL).sense(Sense::CLICK);
                    let pair = if sprite.attached { format!(" and {}", sprite.number + 1) } else { String::new() };
                    let words = format!(
                        "Sprite {}{pair}: {}x{} at {},{}",
                        sprite.number, sprite.width, sprite.height, sprite.area.x, sprite.area.y
                    );
                    if ui.add(image).on_hover_text(words).clicked() {
                        cx.focus.memory = sprite.address.map(|address| format!("${address:06x}"));
                    }
                }
            });
        });
    }

    fn palette(&mut self, ui: &mut Ui, cx: &Shared) {
        let Some(colours) = self.palette.look(cx.link, cx.status.epoch, |play| Ok(play.debugger.palette())).show(ui)
        else {
            return;
        };
        let columns = colours.len().min(64);
        let cell =
            vec2((ui.available_width() / columns as f32).floor(), if colours.len() > columns { 12.0 } else { 22.0 });
        let (rect, response) =
            ui.allocate_exact_size(cell * vec2(columns as f32, (colours.len() / columns) as f32), Sense::hover());
        let mut pointed = None;
        for (number, &colour) in colours.iter().enumerate() {
            let swatch =
                Rect::from_min_size(rect.min + cell * vec2((number % columns) as f32, (number / columns) as f32), cell);
            ui.painter().rect_filled(swatch.shrink(0.5), 0.0, theme::colour(colour));
            pointed =
                pointed.or(response.hover_pos().filter(|&place| swatch.contains(place)).map(|_| (number, colour)));
        }
        pointed.into_iter().for_each(|(number, colour)| {
            drop(response.clone().on_hover_text_at_pointer(format!("Colour {number} is now #{colour:06x}")))
        });
    }
}
