//! Drawing text.

use super::blit::{Blit, BlitInput, COPY};
use super::canvas::Canvas;
use super::draw_lock::touch;
use super::raster_types::*;
use super::rastport::Pens;
use super::rectangles::Rect;
use super::stencil::{Stencil, Window, check_size};
use super::text_extent::{Glyph, TextLayout};
use crate::prelude::*;

declare! {
    functions {
        -60 Text(rp: Ptr<RastPort> = A1, text: Ptr = A0, count: u16 = D0) -> () = |os, rp, text, count: u16| {
            touch(os, Text, rp, |os, canvas, _| write(os, canvas, &os.read_block(text, count.into())?))
        };
    }
}

/// In `ctf_Flags`: one of the font's colours is drawn with the foreground pen.
const CTF_MAPCOLOR: u16 = 1;

/// The part of a line that lies in `area`, from one strike and in its style.
fn render(os: &mut Context, line: &TextLayout, strike: Ptr, area: Rect) -> Result<Stencil> {
    let extent = line.extent();
    // Bold and italics bring in pixels from both sides.
    let (left, right) = (line.smear + line.slant(area.top).max(0) + 1, 1 - line.slant(area.bottom).min(0));
    let wide = Rect { left: area.left - left, right: area.right + right, ..area };
    let place = |glyph: &Glyph| Rect { left: glyph.x, right: glyph.x + glyph.width, ..extent }.meet(wide);
    check_size(line.glyphs.iter().filter_map(place).chain([wide]), 1)?;
    let (strike, mut upright) = (Window::new(strike, os.get(line.font.modulo()).into()), Stencil::new(wide));
    for (glyph, part) in line.glyphs.iter().filter_map(|glyph| Some((glyph, place(glyph)?))) {
        let shape = Stencil::read(os, strike.moved(glyph.column + part.left - glyph.x, part.top - extent.top), part);
        for y in part.top..part.bottom {
            upright.merge_row(
                part.left,
                y,
                part.width(),
                &shape.row(part.left, y, (part.width() as usize).div_ceil(16)),
            );
        }
        os.charge_transfer(30 + 12 * part.height() as u32);
    }
    let words = (area.width() as usize).div_ceil(16);
    let underline = (line.style & FSF_UNDERLINED != 0).then_some(1.min(extent.bottom - 1));
    let styled_row = |y: i32| {
        let row = |x: i32| {
            let x = x - line.slant(y);
            upright.row(x, y, words).into_iter().zip(upright.row(x - line.smear, y, words)).map(|(a, b)| a | b)
        };
        match underline == Some(y) {
            // The underline leaves a gap of a pixel on each side of a descender.
            true => row(area.left)
                .zip(row(area.left - 1).zip(row(area.left + 1)))
                .map(|(own, (a, b))| own | !(a | b))
                .collect(),
            false => row(area.left).collect::<Vec<_>>(),
        }
    };
    Ok(Stencil::from_words(area, (area.top..area.bottom).flat_map(styled_row).collect()))
}

/// Draws at the pen's position and moves it on. The Blitter must be idle.
pub fn write(os: &mut Context, canvas: &Canvas, text: &[u8]) -> Result<()> {
    let (rp, line) = (canvas.rp, TextLayout::of(os, canvas.rp, text));
    let (x, y) = (i32::from(os.get(rp.cp_x())), i32::from(os.get(rp.cp_y())));
    os.add(rp.cp_x(), line.advance);
    let Some(area) = line.extent().moved(x, y).meet(canvas.bounds) else { return Ok(()) };
    let (pieces, pens) = (canvas.within(area)?, Pens::of(os, rp));
    let area = canvas.visible(area)?.moved(-x, -y);
    if pieces.is_empty() {
        return Ok(());
    }
    let (shape, colours) = match os.get(line.font.style()) & FSF_COLORFONT {
        0 => (render(os, &line, os.get(line.font.char_data()), area)?, None),
        _ => render_in_colour(os, &line, area, pens.foreground).map(|(shape, planes)| (shape, Some(planes)))?,
    };
    for piece in pieces {
        let part = |stencil: &Stencil| BlitInput::Host(stencil.part(piece.area.moved(-x, -y)));
        let template = part(&shape);
        for plane in piece.planes(canvas.mask) {
            piece.blit(plane, template.clone(), pens.minterm(plane)).run_on_host(os);
            if let Some(planes) = colours.as_ref().filter(|_| pens.mode & (COMPLEMENT | INVERSVID) == 0) {
                Blit { mask: template.clone(), ..piece.blit(plane, part(&planes[plane]), COPY) }.run_on_host(os);
            }
        }
    }
    Ok(())
}

/// The pixels whose colour is not 0, and eight planes of pens for them.
fn render_in_colour(
    os: &mut Context,
    line: &TextLayout,
    area: Rect,
    foreground: u8,
) -> Result<(Stencil, Vec<Stencil>)> {
    let font = line.font.cast::<ColorTextFont>();
    let strikes = (0..os.get(font.depth()).min(8).into()).map(|plane| os.get(font.char_data().index(plane)));
    let strikes: Vec<_> = strikes.collect();
    let own: Vec<_> = strikes.into_iter().map(|strike| render(os, line, strike, area)).collect::<Result<_>>()?;
    let solid = |set: bool| Stencil::new(area).zip(&Stencil::new(area), |_, _| if set { 0xFFFF } else { 0 });
    let shape = own.iter().fold(solid(false), |shape, plane| shape.zip(plane, |a, b| a | b));
    let (colour, maps) = (os.get(font.fg_color()), os.get(font.flags()) & CTF_MAPCOLOR != 0);
    let mapped = own.iter().zip(0..).fold(solid(maps && u32::from(colour) >> own.len() == 0), |same, (plane, bit)| {
        same.zip(plane, |same, word| same & if colour >> bit & 1 != 0 { word } else { !word })
    });
    let (pick, on_off, mut own) = (os.get(font.plane_pick()), os.get(font.plane_on_off()), own.into_iter());
    let plane = |plane: u8| {
        let picked = if pick >> plane & 1 != 0 { own.next() } else { None };
        let pens = picked.unwrap_or_else(|| solid(!pick & on_off & 1 << plane != 0));
        pens.zip(&mapped, |word, mapped| if foreground >> plane & 1 != 0 { word | mapped } else { word & !mapped })
    };
    Ok((shape, (0..8).map(plane).collect()))
}
