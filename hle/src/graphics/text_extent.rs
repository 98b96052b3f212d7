//! Measuring text.

use super::font::font_of;
use super::raster_types::*;
use super::rectangles::Rect;
use crate::prelude::*;

type Rp = Ptr<RastPort>;

declare! {
    functions {
        -54 TextLength(rp: Rp = A1, text: Ptr = A0, count: u16 = D0) -> i16
            = |os, rp, text, count| measure(os, rp, text, count).map(|line| line.advance as i16);
        -690 TextExtent(rp: Rp = A1, text: Ptr = A0, count: u16 = D0, extent: Ptr<Extent> = A2) -> () = text_extent;
        -696 TextFit(rp: Rp = A1, text: Ptr = A0, count: u16 = D0, extent: Ptr<Extent> = A2, within: Ptr<Extent> = A3,
            direction: i16 = D1, width: u16 = D2, height: u16 = D3) -> u16
            = |os, rp, text, count, extent, within, direction, width, height| {
                text_fit(os, rp, (text, count, direction), extent, within, (width, height))
            };
        -762 FontExtent(font: Ptr<TextFont> = A0, extent: Ptr<Extent> = A1) -> () = font_extent;
    }
}

/// A character's columns in the strike, and where they go from the start of the line.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub column: i32,
    pub width: i32,
    pub x: i32,
}

/// Text that has been laid out. Its origin is the pen's first position, on the baseline.
pub struct TextLayout {
    pub font: Ptr<TextFont>,
    pub style: u8,
    pub glyphs: Vec<Glyph>,
    /// How far the pen moves.
    pub advance: i32,
    /// Without the effect of the style.
    upright: Rect,
    pub smear: i32,
    spacing: i16,
}

impl TextLayout {
    fn new(os: &Context, font: Ptr<TextFont>, style: u8, spacing: i16) -> Self {
        let upright = Rect::sized(0, -i32::from(os.get(font.baseline())), 0, os.get(font.y_size()));
        let smear = if style & FSF_BOLD != 0 { os.get(font.bold_smear()).into() } else { 0 };
        Self { font, style, glyphs: Vec::new(), advance: 0, upright, smear, spacing }
    }

    fn empty(os: &Context, rp: Rp) -> Self {
        Self::new(os, font_of(os, rp), os.get(rp.algo_style()), os.get(rp.tx_spacing()))
    }

    pub fn of(os: &Context, rp: Rp, text: &[u8]) -> Self {
        let mut line = Self::empty(os, rp);
        text.iter().for_each(|&character| line.push(os, character));
        line
    }

    /// In no style, and with no extra spacing.
    pub fn plain(os: &Context, font: Ptr<TextFont>, text: &[u8]) -> Self {
        let mut line = Self::new(os, font, 0, 0);
        text.iter().for_each(|&character| line.push(os, character));
        line
    }

    /// A character that the font lacks is drawn as the glyph after its last.
    fn push(&mut self, os: &Context, character: u8) {
        let font = self.font;
        let (low, high) = (os.get(font.lo_char()), os.get(font.hi_char()));
        let index = if (low..=high).contains(&character) {
            (character - low).into()
        } else {
            u32::from(high.saturating_sub(low)) + 1
        };
        let entry = |table: Ptr<Ptr<i16>>| os.get(table).non_null().map(|table| os.get(table.index(index)));
        let location = os.get(os.get(font.char_loc()).index(index));
        // The position wraps at 16 bits, as the rastport's `cp_x` does.
        let x = (self.advance as i16).wrapping_add(entry(font.char_kern()).unwrap_or(0));
        let space = entry(font.char_space()).unwrap_or_else(|| os.get(font.x_size()) as i16);
        let glyph = Glyph { column: (location >> 16) as i32, width: (location & 0xFFFF) as i32, x: x.into() };
        self.advance = x.wrapping_add(space).wrapping_add(self.spacing).into();
        self.upright.left = self.upright.left.min(glyph.x).min(self.advance);
        self.upright.right = self.upright.right.max(glyph.x + glyph.width).max(self.advance);
        self.glyphs.push(glyph);
    }

    /// How far italics move a row to the right.
    pub fn slant(&self, y: i32) -> i32 {
        if self.style & FSF_ITALIC != 0 { -y >> 1 } else { 0 }
    }

    /// All that drawing it may change.
    pub fn extent(&self) -> Rect {
        let Rect { left, top, right, bottom } = self.upright;
        match self.glyphs.is_empty() {
            true => self.upright,
            false => Rect {
                left: left + self.slant(bottom - 1).min(0),
                right: right + self.smear + self.slant(top),
                top,
                bottom,
            },
        }
    }
}

fn write_extent(os: &mut Context, extent: Ptr<Extent>, advance: i32, area: Rect) {
    os.set(extent.width(), advance as i16);
    os.set(extent.height(), area.height() as u16);
    area.write(os, extent.extent());
}

fn measure(os: &mut Context, rp: Rp, text: Ptr, count: u16) -> Result<TextLayout> {
    os.charge(20 * u32::from(count));
    Ok(TextLayout::of(os, rp, &os.read_block(text, count.into())?))
}

fn text_extent(os: &mut Context, rp: Rp, text: Ptr, count: u16, extent: Ptr<Extent>) -> Result<()> {
    let line = measure(os, rp, text, count)?;
    write_extent(os, extent, line.advance, line.extent());
    Ok(())
}

fn text_fit(
    os: &mut Context,
    rp: Rp,
    (text, count, direction): (Ptr, u16, i16),
    extent: Ptr<Extent>,
    within: Ptr<Extent>,
    (width, height): (u16, u16),
) -> u16 {
    let (mut line, mut fitted) = (TextLayout::empty(os, rp), (0, 0, Rect::default()));
    for index in 0..count {
        line.push(os, os.get(text.after((i32::from(index) * i32::from(direction.signum())) as u32)));
        let area = line.extent();
        let inside = within.non_null().is_none_or(|within| {
            let limit = Rect::read(os, within.extent());
            limit.hull(area) == limit && line.advance.abs() <= i32::from(os.get(within.width())).abs()
        });
        if !inside || area.width() > width.into() || area.height() > height.into() {
            break;
        }
        fitted = (index + 1, line.advance, area);
    }
    match fitted {
        (0, ..) => os.clear(extent, Extent::SIZE),
        (_, advance, area) => write_extent(os, extent, advance, area),
    }
    os.charge(40 * u32::from(fitted.0));
    fitted.0
}

fn font_extent(os: &mut Context, font: Ptr<TextFont>, extent: Ptr<Extent>) {
    let mut area = TextLayout::new(os, font, 0, 0).upright;
    let advances = (0..=u8::MAX).map(|character| {
        let mut line = TextLayout::new(os, font, 0, 0);
        line.push(os, character);
        area = area.hull(line.extent());
        line.advance
    });
    let widest =
        if os.get(font.flags()) & FPF_REVPATH != 0 { advances.fold(0, i32::min) } else { advances.fold(0, i32::max) };
    write_extent(os, extent, widest, area);
    os.charge(4000);
}
