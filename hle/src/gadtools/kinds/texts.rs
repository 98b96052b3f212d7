//! TEXT_KIND and NUMBER_KIND, which only show something.

use spellbound_amiga::layout;

use super::*;
use crate::exec::raw_do_fmt::format;
use crate::gadtools::canvas::Readout;
use crate::intuition::boopsi::painter::pens;

layout! {
    /// `value` is the text's address or the number. Zeros follow it, for a format that takes too many arguments.
    TextGadget[146] {
        0 common: GtGadget,
        116 readout: Readout,
        126 has_border: u8,
        127 front_pen: u8,
        128 has_back_pen: u8,
        129 back_pen: u8,
        130 format: Text,
        134 value: u32,
    }
}

/// A number as `RawDoFmt` formats it. With no format, that is "%ld".
pub fn formatted(os: &Context, template: Text, number: Ptr<u32>) -> Vec<u8> {
    match template.0.is_null() {
        true => (os.get(number) as i32).to_string().into_bytes(),
        false => format(os, template, number.cast()).0,
    }
}

impl TextGadget {
    fn value_tag(self, os: &Context) -> u32 {
        if os.get(self.common().kind()) == NUMBER_KIND { GTNM_NUMBER } else { GTTX_TEXT }
    }
}

impl GadgetKind for Ptr<TextGadget> {
    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool> {
        let (gadget, tags) = (self.common(), &mut request.tags);
        let has_border = is_on(tags, GTTX_BORDER) || is_on(tags, GTNM_BORDER);
        let is_clipped = tags.get::<u16>(GTTX_CLIPPED).map_or(has_border, |word| word != 0);
        os.set(self.has_border(), has_border.into());
        os.set(self.readout().is_clipped(), is_clipped.into());
        os.set(self.front_pen(), pens(os, os.get(gadget.draw_info()))[TEXTPEN as usize]);
        if let Some(text) = tags.get(GTTX_TEXT).filter(|_| is_on(tags, GTTX_COPY_TEXT)) {
            let Some(copy) = gadget.own_text(os, &os.text_bytes(text))? else { return Ok(false) };
            tags.0.insert(0, (GTTX_TEXT, copy.raw()));
        }
        Ok(true)
    }

    fn set(&self, os: &mut Context, tags: &Tags) -> Result<bool> {
        let has_back_pen = take(os, tags, GTTX_BACK_PEN, self.back_pen());
        os.set_bits(self.has_back_pen(), has_back_pen.into());
        Ok(has_back_pen
            | take(os, tags, self.value_tag(os), self.value())
            | take(os, tags, GTNM_FORMAT, self.format())
            | take(os, tags, GTTX_FRONT_PEN, self.front_pen())
            | take(os, tags, GTTX_JUSTIFICATION, self.readout().justification()))
    }

    fn get(&self, os: &Context, tag: u32) -> Option<u32> {
        (tag == self.value_tag(os)).then(|| os.get(self.value()))
    }

    fn is_interactive(&self) -> bool {
        false
    }

    fn paint(&self, os: &mut Context, canvas: &mut GadgetCanvas) -> Result<()> {
        let (area, has_border) = (canvas.area, os.get(self.has_border()) != 0);
        let [inside, room] = if has_border { [inset(area, BEVEL), inset(area, [4, 1])] } else { [area; 2] };
        let back = (os.get(self.has_back_pen()) != 0).then(|| os.get(self.back_pen()));
        if let Some(back) = back {
            canvas.fill(os, back, inside);
        }
        let text = match self.value_tag(os) {
            GTNM_NUMBER => formatted(os, os.get(self.format()), self.value()),
            _ => os.text_bytes(Text::from_raw(os.get(self.value()))),
        };
        canvas.show(os, self.readout(), (os.get(self.front_pen()), back), &text, room)?;
        // In a low box, wiping the old text wipes part of the bevel.
        if has_border && (canvas.is_full_redraw || inside[3] < self.common().font_height(os)) {
            canvas.painter(os)?.bevel(true, BEVEL[0], area);
        }
        Ok(())
    }
}
