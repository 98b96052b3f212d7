//! STRING_KIND and INTEGER_KIND: classic string gadgets inside a ridge.

use spellbound_amiga::layout;

use super::buttons::make_classic;
use super::*;
use crate::intuition::boopsi::images::frame::{FRAME_RIDGE, FrameImage};
use crate::intuition::boopsi::painter::pens;
use crate::intuition::boopsi::types::Image;
use crate::intuition::gadgets::types::*;
use crate::intuition::{read_box, switch};

const DEFAULT_STRING_LEN: u16 = 64;
const DEFAULT_DIGITS: u16 = 10;
/// `MaxChars` is a signed word, and counts the terminator.
const MAX_STRING_LEN: u16 = 0x7FFE;
/// From the outside of the ridge to the text, on the left and the right.
const MARGIN: i32 = 6;

layout! {
    StringGadget[232] {
        0 common: GtGadget,
        128 frame: FrameImage,
        160 info: StringInfo,
        196 extension: StringExtend,
    }
}

impl StringGadget {
    fn is_integer(self, os: &Context) -> bool {
        os.get(self.common().kind()) == INTEGER_KIND
    }

    pub fn outer_height(self, os: &Context) -> i32 {
        read_box(os, self.frame().cast::<Image>().bounds())[3]
    }

    /// Puts the outside of the ridge at this area. The gadget's own box is that of the text.
    pub fn place(self, os: &mut Context, area: Area) {
        let spare = (area[3] - self.common().font_height(os)) / 2;
        let margin = [MARGIN, spare.max(0)];
        write_box(os, self.common().public().bounds(), inset(area, margin));
        write_box(os, self.common().extended().bounds(), area);
        write_box(os, self.frame().cast::<Image>().bounds(), [-margin[0], -margin[1], area[2], area[3]]);
    }

    /// Programs may have put in a buffer of their own.
    pub fn set_text(self, os: &mut Context, text: &str) {
        let info = os.get(self.common().public().special_info()).cast::<StringInfo>();
        let (buffer, capacity) = (os.get(info.buffer()), os.get(info.max_chars()).max(0));
        os.write_text(buffer, capacity as u32, text);
        let length = os.text_bytes(Text(buffer)).len() as i16;
        os.set(info.num_chars(), length);
        os.set(info.buffer_pos(), if os.get(self.extension().initial_modes()) & SGM_REPLACE != 0 { 0 } else { length });
        os.set(info.disp_pos(), 0);
    }
}

impl GadgetKind for Ptr<StringGadget> {
    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool> {
        let (gadget, tags, info, extension) = (self.common(), &request.tags, self.info(), self.extension());
        let (public, is_integer) = (gadget.public(), self.is_integer(os));
        let length = match is_integer {
            true => tags.get(GTIN_MAX_CHARS).unwrap_or(DEFAULT_DIGITS),
            false => tags.get(GTST_MAX_CHARS).unwrap_or(DEFAULT_STRING_LEN),
        };
        let capacity = u32::from(length.min(MAX_STRING_LEN)) + 1;
        let stride = capacity.next_multiple_of(2);
        let Some(buffers) = gadget.own::<u8>(os, 3 * stride)? else { return Ok(false) };
        os.set(info.buffer(), buffers);
        os.set(info.undo_buffer(), buffers.index(stride));
        os.set(extension.work_buffer(), buffers.index(2 * stride));
        os.set(info.max_chars(), capacity as i16);
        os.set(info.extension(), extension);

        let pens = pens(os, os.get(gadget.draw_info()));
        for pair in [extension.pens(), extension.active_pens()] {
            os.write_block(pair, &[TEXTPEN, BACKGROUNDPEN].map(|pen| pens[pen as usize]));
        }
        os.set(extension.font(), os.get(gadget.font()));
        take(os, tags, GTST_EDIT_HOOK, extension.edit_hook());
        switch(os, extension.initial_modes(), SGM_REPLACE, is_on(tags, STRINGA_REPLACE_MODE));
        switch(os, extension.initial_modes(), SGM_EXITHELP, is_on(tags, STRINGA_EXIT_HELP));

        let justification = tags.get(STRINGA_JUSTIFICATION).unwrap_or(0) & (GACT_STRINGCENTER | GACT_STRINGRIGHT);
        os.set_bits(public.activation(), justification | if is_integer { GACT_LONGINT } else { 0 });
        os.set_bits(public.flags(), GFLG_STRINGEXTEND);
        switch(os, public.flags(), GFLG_TABCYCLE, tags.get::<u16>(GA_TAB_CYCLE) != Some(0));
        os.set(public.special_info(), info.cast());
        os.set(self.frame().kind(), FRAME_RIDGE);
        os.set(self.frame().edges_only(), true);
        self.place(os, request.area);
        if is_integer {
            self.set_text(os, "0");
        }
        make_classic(os, gadget, GTYP_STRGADGET, self.frame().cast(), "frameiclass").map(|()| true)
    }

    fn set(&self, os: &mut Context, tags: &Tags) -> Result<bool> {
        let text = match self.is_integer(os) {
            true => {
                tags.get(GTIN_NUMBER).inspect(|&number| os.set(self.info().long_int(), number)).map(|it| it.to_string())
            }
            false => tags.get(GTST_STRING).map(|text| os.text(text)),
        };
        Ok(text.map(|text| self.set_text(os, &text)).is_some())
    }

    fn get(&self, os: &Context, tag: u32) -> Option<u32> {
        match (tag, self.is_integer(os)) {
            (GTIN_NUMBER, true) => Some(os.get(self.info().long_int()).raw()),
            (GTST_STRING, false) => Some(os.get(self.info().buffer()).raw()),
            _ => None,
        }
    }
}
