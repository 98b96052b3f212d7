//! What the custom gadgets draw with.

use super::gadget::{Area, Gt};
use super::kinds;
use super::visual::MAX_LINE_LEN;
use crate::graphics::font;
use crate::graphics::raster_types::{AREAOUTLINE, RastPort};
use crate::graphics::text_extent::TextLayout;
use crate::intuition::boopsi::painter::{Painter, pens};
use crate::intuition::boopsi::types::{BACKGROUNDPEN, IBox, NUMDRIPENS};
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::gadgets::gadget_info::{select_box, with_rast_port};
use crate::intuition::gadgets::types::GadgetInfo;
use crate::intuition::{gadgets, imagery, read_box, write_box};
use crate::prelude::*;

const GTJ_RIGHT: u8 = 1;
const GTJ_CENTER: u8 = 2;

layout! {
    /// A line of text that changes. What it last covered counts from the gadget's corner.
    Readout[10] {
        0 covered: IBox,
        8 justification: u8,
        9 is_clipped: u8,
    }
}

pub struct GadgetCanvas<'a> {
    pub calls: &'a mut CallQueue,
    pub rast_port: Ptr<RastPort>,
    pub gadget: Gt,
    pub area: Area,
    /// Otherwise only what may have changed needs drawing.
    pub is_full_redraw: bool,
    pens: [u8; NUMDRIPENS],
}

/// Adds the drawing of a gadget, with its layer locked meanwhile.
pub fn paint_locked(
    os: &mut Context,
    calls: &mut CallQueue,
    gadget: Gt,
    info: Ptr<GadgetInfo>,
    is_full_redraw: bool,
) -> Result<()> {
    with_rast_port(os, info, calls, |os, calls, rast_port| paint(os, calls, gadget, info, rast_port, is_full_redraw))
}

pub fn paint(
    os: &mut Context,
    calls: &mut CallQueue,
    gadget: Gt,
    info: Ptr<GadgetInfo>,
    target: Ptr<RastPort>,
    is_full_redraw: bool,
) -> Result<()> {
    let (control, area) = (kinds::of(os, gadget), select_box(os, gadget.public(), info));
    let is_ghosted = gadget.is_disabled(os) && control.is_interactive();
    if is_full_redraw {
        imagery::queue_texts(os, calls, target, os.get(gadget.public().text()), [area[0], area[1]])?;
    }
    let mut canvas = GadgetCanvas {
        is_full_redraw: is_full_redraw || is_ghosted,
        ..GadgetCanvas::new(os, calls, gadget, target, area)?
    };
    control.paint(os, &mut canvas)?;
    let mut classic = gadgets::painter::GadgetPainter { calls, rast_port: target, gadget: gadget.public(), info };
    if is_ghosted { classic.ghost_if_disabled(os) } else { Ok(()) }
}

impl<'o> GadgetCanvas<'o> {
    pub fn new(
        os: &mut Context,
        calls: &'o mut CallQueue,
        gadget: Gt,
        target: Ptr<RastPort>,
        area: Area,
    ) -> Result<Self> {
        let (rast_port, font) = (calls.borrow(os, target)?, os.get(gadget.font()));
        font::set_font(os, rast_port, font);
        os.set(rast_port.algo_style(), os.get(gadget.plain().style()) & 7 & !os.get(font.style()));
        os.set(rast_port.area_ptrn(), Ptr::NULL);
        os.clear_bits(rast_port.flags(), AREAOUTLINE);
        Ok(Self { calls, rast_port, gadget, area, is_full_redraw: true, pens: pens(os, os.get(gadget.draw_info())) })
    }

    /// For bevels, lines and images.
    pub fn painter<'a, 'os>(&'a mut self, os: &'a mut Context<'os>) -> Result<Painter<'a, 'os>> {
        let draw_info = os.get(self.gadget.draw_info());
        Painter::new(os, self.calls, self.rast_port, draw_info)
    }

    /// The colour that one of the `DrawInfo`'s pens stands for.
    pub fn colour(&self, pen: u32) -> u8 {
        self.pens[pen as usize]
    }

    pub fn fill(&mut self, os: &Context, colour: u8, [left, top, width, height]: Area) {
        if width > 0 && height > 0 {
            self.calls.draw(os, lvo::SetABPenDrMd, self.rast_port).data([colour.into(), 0, 0]);
            self.calls.draw(os, lvo::RectFill, self.rast_port).data([left, top, left + width - 1, top + height - 1]);
        }
    }

    /// Writes a text in an area, centred from top to bottom, and gives what it covers.
    pub fn write(
        &mut self,
        os: &mut Context,
        colour: u8,
        text: &[u8],
        [left, top, width, height]: Area,
        justification: u8,
        is_clipped: bool,
    ) -> Result<Area> {
        let mut text = &text[..text.len().min(MAX_LINE_LEN as usize)];
        if is_clipped {
            let glyphs = TextLayout::of(os, self.rast_port, text).glyphs;
            text = &text[..glyphs.iter().take_while(|glyph| glyph.x + glyph.width <= width).count()];
        }
        let (line, font_height) = (TextLayout::of(os, self.rast_port, text), self.gadget.font_height(os));
        let x = match justification {
            GTJ_RIGHT => left + width - line.advance,
            GTJ_CENTER => left + (width - line.advance) / 2,
            _ => left,
        };
        let (y, extent) = (top + ((height - font_height + 1) >> 1), line.extent());
        if !text.is_empty() {
            let copy = self.calls.scratch_bytes(os, text.len() as u32 + 1)?;
            os.write_block(copy, text);
            imagery::write(os, self.calls, self.rast_port, [colour, 0, 0], [x, y], Text(copy));
        }
        Ok([x + extent.left, y, extent.width(), font_height])
    }

    pub fn write_centred(&mut self, os: &mut Context, colour: u8, text: &[u8], area: Area) -> Result<()> {
        self.write(os, colour, text, area, GTJ_CENTER, true).map(drop)
    }

    /// Replaces a readout's text. With no colour for the background, only the old text is wiped.
    pub fn show(
        &mut self,
        os: &mut Context,
        readout: Ptr<Readout>,
        (front, back): (u8, Option<u8>),
        text: &[u8],
        area: Area,
    ) -> Result<()> {
        let ([left, top, ..], [x, y, width, height]) = (self.area, read_box(os, readout.covered()));
        self.fill(os, back.unwrap_or(self.colour(BACKGROUNDPEN)), [left + x, top + y, width, height]);
        let (justification, is_clipped) = (os.get(readout.justification()), os.get(readout.is_clipped()) != 0);
        let [x, y, width, height] = self.write(os, front, text, area, justification, is_clipped)?;
        write_box(os, readout.covered(), [x - left, y - top, width, height]);
        Ok(())
    }
}
