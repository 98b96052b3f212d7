//! Memory as hex, as records or as a bitmap. All three follow a running game.

use std::sync::Arc;

use egui::{DragValue, ScrollArea, TextureHandle, TextureOptions, Ui};
use spellbound_debug::debugger::Data;
use spellbound_debug::drawn;
use spellbound_debug::why::trace_frame;
use spellbound_driver::play::{Play, PlayDebugger};
use spellbound_driver::{Error, Result};
use spellbound_emu::ADDRESS_MASK;
use spellbound_picture::{Bitplanes, Image, Layout, Palette};

use super::shared::Shared;
use crate::window::gui::query::Query;
use crate::window::gui::theme;
use crate::window::job::Ticket;

const ROW_BYTES: usize = 16;
const MAX_HEIGHT: usize = 1024;
const MAX_RECORDS: u32 = 256;
/// The characters before the first byte of a row.
const ADDRESS_WIDTH: usize = 8;
/// The first place to show is what the code has just been reading.
const FIRST_PLACE: &str = "a0";

#[derive(Clone, Copy, Default, PartialEq)]
enum Form {
    #[default]
    Hex,
    Records,
    Bitmap,
}

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    width: usize,
    height: usize,
    planes: usize,
    layout: Layout,
}

/// An expression, and the rows that have been scrolled from it.
type Place = (String, i32);
/// An address, and what is there.
type Bytes = (u32, Vec<u8>);

pub struct Memory {
    form: Form,
    typed: String,
    place: Place,
    chosen: Option<u32>,
    hex: Query<(u64, Place, usize), Bytes>,
    /// The bytes on show, and those from before they last changed.
    shown: [Option<Arc<Bytes>>; 2],
    type_name: String,
    records: Query<(u64, String, String), Vec<(u32, Data)>>,
    shape: Shape,
    bitmap: Query<(u64, String, Shape), Image>,
    texture: Option<(Arc<Image>, TextureHandle)>,
    on_show: Query<(), (u32, Shape)>,
    wants_on_show: bool,
}

impl Default for Memory {
    fn default() -> Self {
        let (form, chosen, hex, shown, records, bitmap, texture, on_show, wants_on_show) = Default::default();
        let shape = Shape { width: 320, height: 256, planes: 1, layout: Layout::Planes };
        let (typed, place, type_name) = (FIRST_PLACE.into(), (FIRST_PLACE.into(), 0), "s16[3]".into());
        Self {
            form,
            typed,
            place,
            chosen,
            hex,
            shown,
            type_name,
            records,
            shape,
            bitmap,
            texture,
            on_show,
            wants_on_show,
        }
    }
}

fn bitmap(debugger: &mut PlayDebugger, place: &str, Shape { width, height, planes, layout }: Shape) -> Result<Image> {
    let shape = Bitplanes::new(width, height, planes, layout).map_err(Error::input)?;
    let bytes = debugger.read_memory(debugger.evaluate(place)?, shape.size() as u32);
    let palette = (planes > 1).then(|| Palette::new(debugger.machine().palette().to_vec()));
    Ok(shape.decode(&bytes).map_err(Error::input)?.to_image(palette.as_ref()))
}

/// The address and the shape of the bitmap that covers most of a frame. Planes that lie in no usual way are left out.
fn on_show(play: &Play, ticket: &Ticket, frame: u64) -> Result<(u32, Shape)> {
    let trace = trace_frame(&mut ticket.past(play, frame.saturating_sub(1), frame), frame).map_err(Error::input)?;
    let (display, no_bitmap) = (drawn::Display::of(&trace), || Error::input("no bitmap shows in this frame"));
    let bitmap = display.main_bitmap().ok_or_else(no_bitmap)?;
    let planes: Vec<_> = bitmap.planes.iter().map_while(|&plane| plane).collect();
    let (&first, height) = (planes.first().ok_or_else(no_bitmap)?, bitmap.height);
    let row_bytes = bitmap.row_bytes.and_then(|it| usize::try_from(it).ok()).filter(|it| (2..=4096).contains(it));
    let row_bytes = row_bytes.unwrap_or(bitmap.width.div_ceil(16) * 2);
    let mut gaps = planes.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]) as usize);
    let (bytes, height, planes, layout) = match gaps.next().filter(|&gap| gaps.all(|other| other == gap)) {
        Some(gap) if gap * planes.len() == row_bytes => (gap, height, planes.len(), Layout::Interleaved),
        Some(gap) if gap % row_bytes == 0 && (height..=MAX_HEIGHT).contains(&(gap / row_bytes)) => {
            (row_bytes, gap / row_bytes, planes.len(), Layout::Planes)
        }
        _ => (row_bytes, height, 1, Layout::Planes),
    };
    Ok((first, Shape { width: 8 * bytes, height, planes, layout }))
}

impl Memory {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared) {
        let frame = cx.frame();
        let key = self.wants_on_show.then_some(());
        self.on_show.ask(cx.link, "Tracing the frame", key, move |play, ticket| on_show(play, ticket, frame));
        if let Some(&(address, shape)) = self.on_show.get().as_deref() {
            (cx.focus.memory, self.shape, self.wants_on_show) = (Some(format!("${address:06x}")), shape, false);
        }
        if let Some(place) = cx.focus.memory.take() {
            (self.typed, self.place, self.chosen) = (place.clone(), (place, 0), None);
        }
        ui.horizontal(|ui| {
            if theme::field(ui, &mut self.typed, "Memory at", 150.0) {
                self.place = (self.typed.clone(), 0);
            }
            for (form, name) in [(Form::Hex, "Hex"), (Form::Records, "Records"), (Form::Bitmap, "Bitmap")] {
                ui.radio_value(&mut self.form, form, name);
            }
            ui.separator();
            match (self.form, self.chosen) {
                (Form::Hex, Some(address)) => {
                    let asks = [
                        ("Who wrote it?", format!("who ${address:06x}")),
                        ("Watch", format!("watch [${address:06x}].b")),
                    ];
                    for (words, command) in asks {
                        if ui.button(words).on_hover_text(&command).clicked() {
                            cx.focus.command = Some(command);
                        }
                    }
                }
                (Form::Hex, None) => theme::hint(ui, "Click a byte to ask about it."),
                (Form::Records, _) => {
                    _ = theme::field(ui, &mut self.type_name, "A type, such as s16[3]", f32::INFINITY)
                }
                (Form::Bitmap, _) => {
                    if ui.button("The bitmap on show").clicked() {
                        self.on_show.clear();
                        self.wants_on_show = true;
                        ui.ctx().request_repaint();
                    } else if self.wants_on_show {
                        self.on_show.show(ui);
                    }
                }
            }
        });
        match self.form {
            Form::Hex => self.hex(ui, cx),
            Form::Records => self.records(ui, cx),
            Form::Bitmap => self.bitmap(ui, cx),
        }
    }

    fn hex(&mut self, ui: &mut Ui, cx: &mut Shared) {
        if ui.rect_contains_pointer(ui.available_rect_before_wrap()) {
            self.place.1 -= (ui.input(|input| input.raw_scroll_delta.y) / theme::ROW_HEIGHT).round() as i32;
        }
        let (rows, (place, scrolled)) = ((ui.available_height() / theme::ROW_HEIGHT) as usize, self.place.clone());
        self.hex.look(cx.link, (cx.status.epoch, self.place.clone(), rows), move |play| {
            let start = play.debugger.evaluate(&place)?.wrapping_add_signed(scrolled.wrapping_mul(ROW_BYTES as i32))
                & ADDRESS_MASK;
            Ok((start, play.debugger.read_memory(start, (rows * ROW_BYTES) as u32)))
        });
        let Some(shown) = self.hex.show(ui) else { return };
        if self.shown[0].as_ref().is_none_or(|old| !Arc::ptr_eq(old, &shown)) {
            self.shown = [Some(shown.clone()), self.shown[0].take()];
        }
        let old = |address: u32| {
            self.shown[1].as_ref().and_then(|old| old.1.get(address.wrapping_sub(old.0) as usize).copied())
        };
        let cell = ui.fonts_mut(|fonts| fonts.glyph_width(&theme::CODE_FONT, '0'));
        ui.spacing_mut().item_spacing.y = 0.0;
        for (start, bytes) in (shown.0..).step_by(ROW_BYTES).zip(shown.1.chunks(ROW_BYTES)) {
            let digits: Vec<_> = bytes
                .iter()
                .enumerate()
                .map(|(n, byte)| format!("{byte:02x}{}", if n % 2 == 1 { " " } else { "" }))
                .collect();
            let colour = |(address, &byte): (u32, &u8)| match old(address) {
                _ if self.chosen == Some(address) => theme::NAME,
                Some(old) if old != byte => theme::ACCENT,
                _ if byte == 0 => theme::DIM,
                _ => theme::TEXT,
            };
            let text: String =
                bytes.iter().map(|&byte| if byte.is_ascii_graphic() { byte as char } else { '·' }).collect();
            let address = format!("{:<ADDRESS_WIDTH$}", format!("{:06x}", start & ADDRESS_MASK));
            let middle = digits.iter().map(String::as_str).zip((start..).zip(bytes).map(colour));
            let parts: Vec<_> = [(&*address, theme::DIM)]
                .into_iter()
                .chain(middle)
                .chain([(" ", theme::DIM), (&text, theme::DIM)])
                .collect();
            let response = theme::row(ui, &parts, None);
            if let Some(place) = response.interact_pointer_pos().filter(|_| response.clicked()) {
                // Two bytes and a space take five characters.
                let column = (((place.x - response.rect.min.x - 2.0) / cell) as usize).saturating_sub(ADDRESS_WIDTH);
                let index = column / 5 * 2 + usize::from(column % 5 >= 2);
                self.chosen = (index < ROW_BYTES).then_some(start + index as u32);
            }
        }
    }

    fn records(&mut self, ui: &mut Ui, cx: &mut Shared) {
        let (place, type_name) = (self.place.0.clone(), self.type_name.clone());
        self.records.look(cx.link, (cx.status.epoch, place.clone(), type_name.clone()), move |play| {
            Ok(play.debugger.records(play.debugger.evaluate(&place)?, &type_name, MAX_RECORDS)?)
        });
        let Some(records) = self.records.show(ui) else { return };
        theme::rows(ui, "records", records.len(), None, |ui, index| {
            let (address, data) = &records[index];
            let parts = [
                (&*format!("{address:06x} {:>5}  ", format!("[{index}]")), theme::DIM),
                (&data.to_string(), theme::TEXT),
            ];
            theme::row(ui, &parts, None);
        });
    }

    fn bitmap(&mut self, ui: &mut Ui, cx: &mut Shared) {
        let shape = &mut self.shape;
        ui.horizontal(|ui| {
            let mut words = shape.width / 16;
            ui.add(DragValue::new(&mut words).range(1..=2048).speed(0.1).suffix(" words wide"));
            shape.width = 16 * words;
            ui.add(DragValue::new(&mut shape.height).range(1..=MAX_HEIGHT).suffix(" rows"));
            ui.add(DragValue::new(&mut shape.planes).range(1..=8).speed(0.05).suffix(" deep"));
            for (layout, name) in
                [(Layout::Planes, "Planes"), (Layout::Interleaved, "Interleaved"), (Layout::Chunky, "Chunky")]
            {
                ui.radio_value(&mut shape.layout, layout, name);
            }
        });
        let (place, shape) = (self.place.0.clone(), self.shape);
        self.bitmap.look(cx.link, (cx.status.epoch, place.clone(), shape), move |play| {
            bitmap(&mut play.debugger, &place, shape)
        });
        let Some(image) = self.bitmap.show(ui) else { return };
        self.texture.take_if(|(of, _)| !Arc::ptr_eq(of, &image));
        let load =
            || ui.ctx().load_texture("bitmap", theme::image(image.width(), image.pixels()), TextureOptions::NEAREST);
        let (_, texture) = self.texture.get_or_insert_with(|| (image.clone(), load()));
        ScrollArea::both()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| ui.image((texture.id(), texture.size_vec2())));
    }
}
