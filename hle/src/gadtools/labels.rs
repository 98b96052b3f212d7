//! A gadget's labels, which are the `IntuiText`s of its `GadgetText`.

use super::gadget::{Area, Gt};
use super::visual::{line_of, text_width};
use crate::intuition::types::IntuiText;
use crate::prelude::*;

pub const PLACETEXT_LEFT: u32 = 0x01;
pub const PLACETEXT_RIGHT: u32 = 0x02;
pub const PLACETEXT_ABOVE: u32 = 0x04;
pub const PLACETEXT_BELOW: u32 = 0x08;
pub const PLACETEXT_IN: u32 = 0x10;
pub const PLACETEXT_MASK: u32 = 0x1F;

const INTERWIDTH: i32 = 8;
const INTERHEIGHT: i32 = 4;

/// Where something of this size goes, to be at a `PLACETEXT_` side of an area.
pub fn position(place: u32, [left, top, width, height]: Area, size: [i32; 2]) -> [i32; 2] {
    let [x, y] = [left + (width - size[0]) / 2, top + ((height - size[1] + 1) >> 1)];
    match place & place.wrapping_neg() {
        PLACETEXT_RIGHT => [left + width + INTERWIDTH, y],
        PLACETEXT_ABOVE => [x, top - INTERHEIGHT - size[1]],
        PLACETEXT_BELOW => [x, top + height + INTERHEIGHT],
        PLACETEXT_IN => [x, y],
        _ => [left - INTERWIDTH - size[0], y],
    }
}

#[derive(Clone, Copy)]
pub struct LabelStyle {
    pub place: u32,
    pub pen: u8,
    /// The character that marks the next one for underlining, or 0.
    pub underscore: u8,
}

/// Puts a label at the head of the gadget's texts, beside an area that is relative to the gadget's corner. It gives
/// `None` if memory runs out.
pub fn add(os: &mut Context, gadget: Gt, mut text: Text, style: LabelStyle, beside: Area) -> Result<Option<()>> {
    if text.0.is_null() {
        return Ok(Some(()));
    }
    let (mut bytes, font) = (line_of(os, text), os.get(gadget.font()));
    let mark = bytes.iter().position(|&byte| byte == style.underscore);
    if let Some(mark) = mark {
        bytes.remove(mark);
        let Some(copy) = gadget.own_text(os, &bytes)? else { return Ok(None) };
        text = copy;
    }
    let [x, y] = position(style.place, beside, [text_width(os, font, &bytes), gadget.font_height(os)]);
    let mut texts = vec![(text, x, gadget.plain())];
    if let Some(mark) = mark.filter(|&mark| mark < bytes.len()) {
        let Some(letter) = gadget.own_text(os, &bytes[mark..=mark])? else { return Ok(None) };
        texts.insert(0, (letter, x + text_width(os, font, &bytes[..mark]), gadget.underlined()));
    }
    for (text, x, attr) in texts {
        let Some(label) = gadget.own::<IntuiText>(os, IntuiText::SIZE)? else { return Ok(None) };
        let next = os.replace(gadget.public().text(), label);
        os.set(label.front_pen(), style.pen);
        os.set(label.left_edge(), x as i16);
        os.set(label.top_edge(), y as i16);
        os.set(label.font(), attr);
        os.set(label.text(), text);
        os.set(label.next(), next);
    }
    Ok(Some(()))
}
