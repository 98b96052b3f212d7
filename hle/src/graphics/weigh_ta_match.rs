//! How well a font matches what a program asks for.

use super::raster_types::*;
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

declare! {
    functions {
        -804 WeighTAMatch(wanted: Ptr<TextAttr> = A0, target: Ptr<TextAttr> = A1, tags: Ptr = A2) -> i16
            = weigh_ta_match;
    }
}

pub const MAXFONTMATCHWEIGHT: i16 = i16::MAX;
pub const TA_DEVICE_DPI: u32 = TAG_USER | 1;

/// For each style: the cost when the font lacks it, which drawing can make up for, and when the font has it unasked.
const STYLE_COSTS: [(u8, i32, i32); 3] = [(FSF_UNDERLINED, 4, 2048), (FSF_BOLD, 8, 512), (FSF_ITALIC, 16, 1024)];
/// A font that is too tall overruns the room that a program has left for it, so each of its lines costs more.
const COST_OF_LINE_SHORT: i32 = 32;
const COST_OF_LINE_OVER: i32 = 128;

/// A `TextAttr` without its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub y_size: u16,
    pub style: u8,
    pub flags: u8,
    /// The data of `TA_DeviceDPI`: the horizontal resolution in the high word and the vertical one in the low.
    pub dpi: Option<u32>,
}

impl Attributes {
    /// Reads a `TextAttr` or a `TTextAttr`.
    pub fn read(os: &Context, attributes: Ptr<TextAttr>) -> Result<Self> {
        let tagged = os.get(attributes.style()) & FSF_TAGGED != 0;
        let tags = if tagged { os.get(attributes.after(TextAttr::SIZE)) } else { Ptr::NULL };
        Self::with_tags(os, attributes, tags)
    }

    fn with_tags(os: &Context, attributes: Ptr<TextAttr>, tags: Ptr) -> Result<Self> {
        let (y_size, style, flags) =
            (os.get(attributes.y_size()), os.get(attributes.style()), os.get(attributes.flags()));
        Ok(Self { y_size, style, flags, dpi: Tags::read(os, tags)?.get(TA_DEVICE_DPI) })
    }

    pub fn of_font(os: &Context, font: Ptr<TextFont>) -> Result<Self> {
        let tags = super::font::extension(os, font).map_or(Ptr::NULL, |extension| os.get(extension.tags()));
        let (y_size, style, flags) = (os.get(font.y_size()), os.get(font.style()), os.get(font.flags()));
        Ok(Self { y_size, style, flags, dpi: Tags::read(os, tags)?.get(TA_DEVICE_DPI) })
    }

    /// Whether it was scaled from another. Font files older than `FPF_DESIGNED` have only `FPF_DISKFONT`.
    pub fn is_constructed(&self) -> bool {
        self.flags & (FPF_DESIGNED | FPF_DISKFONT | FPF_ROMFONT) == 0
    }

    /// Whether this request rules a font out, however near its size is.
    pub fn refuses(&self, font: &Self) -> bool {
        self.flags & FPF_DESIGNED != 0 && font.is_constructed()
    }

    /// How much wider this request wants a font, as a fraction. It is 1 unless the request has a resolution.
    pub fn stretch(&self, font: &Self) -> (u64, u64) {
        let halves = |dpi: u32| Some((u64::from(dpi >> 16), u64::from(dpi & 0xFFFF))).filter(|&(x, y)| x * y != 0);
        let Some((x, y)) = self.dpi.and_then(halves) else { return (1, 1) };
        let (font_x, font_y) = font.dpi.and_then(halves).unwrap_or(match font.flags & (FPF_TALLDOT | FPF_WIDEDOT) {
            FPF_TALLDOT => (2, 1),
            FPF_WIDEDOT => (1, 2),
            _ => (1, 1),
        });
        (x * font_y, y * font_x)
    }

    /// From 0, for a font that will not do, to [`MAXFONTMATCHWEIGHT`].
    pub fn weigh(&self, font: &Self) -> i16 {
        if self.refuses(font) || (self.flags ^ font.flags) & FPF_REVPATH != 0 {
            return 0;
        }
        let styles = STYLE_COSTS.map(|(bit, lacking, unasked)| match (self.style & bit != 0, font.style & bit != 0) {
            (true, false) => lacking,
            (false, true) => unasked,
            _ => 0,
        });
        let over = i32::from(font.y_size) - i32::from(self.y_size);
        let size = if over > 0 { over * COST_OF_LINE_OVER } else { -over * COST_OF_LINE_SHORT };
        // The wrong shape of pixel costs less than a line, so that it only decides between fonts of one height.
        let (wide, narrow) = self.stretch(font);
        let aspect = (wide.abs_diff(narrow) * (COST_OF_LINE_SHORT as u64 - 1)).div_ceil(wide.max(narrow)) as i32;
        (i32::from(MAXFONTMATCHWEIGHT) - styles.iter().sum::<i32>() - size - aspect).max(0) as i16
    }

    /// Sorts the best font first. Among those of no weight it is the nearest in size.
    pub fn rank(&self, font: &Self) -> (i16, u16) {
        (-self.weigh(font), self.y_size.abs_diff(font.y_size))
    }
}

fn weigh_ta_match(os: &mut Context, wanted: Ptr<TextAttr>, target: Ptr<TextAttr>, tags: Ptr) -> Result<i16> {
    let wanted = Attributes::read(os, wanted)?;
    // The font's tags are read only if the request gives a resolution, since nothing else in them affects the weight.
    Ok(wanted.weigh(&Attributes::with_tags(os, target, if wanted.dpi.is_some() { tags } else { Ptr::NULL })?))
}
