//! CYCLE_KIND: a button that shows the next of its labels at each click, or with Shift the one before.

use spellbound_amiga::layout;

use super::*;
use crate::intuition::boopsi::types::{SHADOWPEN, SHINEPEN};

/// From the left edge to the groove between the arrow and the label.
const GLYPH_WIDTH: i32 = 20;
const MAX_LABELS: u32 = 1 << 12;

layout! {
    Cycle[124] {
        0 common: GtGadget,
        116 labels: Ptr<Text>,
        120 active: u16,
        122 is_pressed: u8,
    }
}

impl GadgetKind for Ptr<Cycle> {
    fn init(&self, _: &mut Context, _: &mut GadgetSpec) -> Result<bool> {
        Ok(true)
    }

    fn set(&self, os: &mut Context, tags: &Tags) -> Result<bool> {
        let has_changed = take(os, tags, GTCY_LABELS, self.labels()) | take(os, tags, GTCY_ACTIVE, self.active());
        let last = labels_of(os, os.get(self.labels()), MAX_LABELS).len().saturating_sub(1);
        os.set(self.active(), os.get(self.active()).min(last as u16));
        Ok(has_changed)
    }

    fn get(&self, os: &Context, tag: u32) -> Option<u32> {
        match tag {
            GTCY_LABELS => Some(os.get(self.labels()).raw()),
            GTCY_ACTIVE => Some(self.code(os).into()),
            _ => None,
        }
    }

    fn code(&self, os: &Context) -> u16 {
        os.get(self.active())
    }

    fn paint(&self, os: &mut Context, canvas: &mut GadgetCanvas) -> Result<()> {
        let (area, is_pressed) = (canvas.area, os.get(self.is_pressed()) != 0);
        let ([left, top, width, height], [face, ink]) = (area, face_pens(is_pressed));
        plate(os, canvas, area, face, is_pressed)?;
        if width > GLYPH_WIDTH + 4 && height >= 8 {
            let (mut painter, bottom) = (canvas.painter(os)?, top + height - 3);
            painter.fill(SHADOWPEN, [left + GLYPH_WIDTH, top + 2, 1, height - 4]);
            painter.fill(SHINEPEN, [left + GLYPH_WIDTH + 1, top + 2, 1, height - 4]);
            // A loop that runs clockwise and ends in an arrowhead.
            let tip = top + height / 2 + 1;
            painter.fill(ink, [left + 6, top + 3, 2, height - 6]);
            painter.fill(ink, [left + 7, top + 2, 7, 1]);
            painter.fill(ink, [left + 7, bottom, 7, 1]);
            painter.fill(ink, [left + 13, top + 3, 2, tip - top - 3]);
            painter.fill(ink, [left + 11, tip - 3, 6, 1]);
            painter.fill(ink, [left + 12, tip - 2, 4, 1]);
        }
        let label = labels_of(os, os.get(self.labels()), MAX_LABELS).get(usize::from(self.code(os))).copied();
        let room = [left + GLYPH_WIDTH + 2, top, width - GLYPH_WIDTH - 4, height];
        canvas.write_centred(os, canvas.colour(ink), &os.text_bytes(label.unwrap_or_default()), room)
    }

    fn input(&self, os: &mut Context, input: GadgetInput) -> Result<Reaction> {
        let is_inside = box_contains(input.area, input.mouse);
        let is_pressed = u8::from(is_inside && !matches!(input.event, InputKind::Release | InputKind::Abort));
        let is_chosen = is_inside && input.event == InputKind::Release;
        if is_chosen {
            let count = labels_of(os, os.get(self.labels()), MAX_LABELS).len().max(1);
            let step = if input.is_shifted { count - 1 } else { 1 };
            os.set(self.active(), ((usize::from(self.code(os)) + step) % count) as u16);
        }
        Ok(Reaction { redraw: (os.replace(self.is_pressed(), is_pressed) != is_pressed) | is_chosen, is_chosen })
    }
}
