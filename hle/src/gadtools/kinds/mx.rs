//! MX_KIND: a column of radio buttons. It answers as the mouse button goes down.

use spellbound_amiga::layout;

use super::*;
use crate::gadtools::labels::{self, PLACETEXT_RIGHT};
use crate::intuition::boopsi::system_art::{self, Glyph};
use crate::intuition::boopsi::types::{IDS_NORMAL, IDS_SELECTED};

const MX_SIZE: [i32; 2] = [17, 9];
const MAX_CHOICES: u32 = 255;

layout! {
    Mx[124] {
        0 common: GtGadget,
        116 count: u8,
        117 active: u8,
        118 drawn: u8,
        120 pitch: i16,
        122 button_height: i16,
    }
}

impl Mx {
    fn button(self, os: &Context, [left, top, width, _]: Area, index: u8) -> Area {
        [left, top + i32::from(index) * i32::from(os.get(self.pitch())), width, os.get(self.button_height()).into()]
    }
}

impl GadgetKind for Ptr<Mx> {
    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool> {
        let (gadget, tags) = (self.common(), &request.tags);
        let choices = labels_of(os, tags.get(GTMX_LABELS).unwrap_or_default(), MAX_CHOICES);
        let Some(last) = choices.len().checked_sub(1) else { return Ok(false) };
        let [width, height] = if is_on(tags, GTMX_SCALED) { [request.area[2], request.area[3]] } else { MX_SIZE };
        let spacing = |tag| tags.get::<i16>(tag).map(i32::from);
        let pitch = match (spacing(GTMX_SPACING), spacing(LAYOUTA_SPACING)) {
            (None, Some(gap)) => MX_SIZE[1] + gap,
            (gap, _) => gadget.font_height(os) + gap.unwrap_or(1),
        };
        os.set(self.count(), choices.len() as u8);
        os.set(self.pitch(), pitch as i16);
        os.set(self.button_height(), height as i16);
        let place = if request.style.place & PLACETEXT_RIGHT != 0 { PLACETEXT_RIGHT } else { PLACETEXT_LEFT };
        for (index, &choice) in choices.iter().enumerate().rev() {
            let beside = self.button(os, [0, 0, width, 0], index as u8);
            if labels::add(os, gadget, choice, LabelStyle { place, ..request.style }, beside)?.is_none() {
                return Ok(false);
            }
        }
        match tags.get(GTMX_TITLE_PLACE) {
            Some(place) => request.style.place = place,
            None => request.label = Text::default(),
        }
        request.resize(os, gadget, [width, last as i32 * pitch + height]);
        Ok(true)
    }

    fn set(&self, os: &mut Context, tags: &Tags) -> Result<bool> {
        let last = os.get(self.count()).saturating_sub(1);
        Ok(tags.get::<u16>(GTMX_ACTIVE).map(|active| os.set(self.active(), active.min(last.into()) as u8)).is_some())
    }

    fn get(&self, os: &Context, tag: u32) -> Option<u32> {
        (tag == GTMX_ACTIVE).then(|| self.code(os).into())
    }

    fn code(&self, os: &Context) -> u16 {
        os.get(self.active()).into()
    }

    fn paint(&self, os: &mut Context, canvas: &mut GadgetCanvas) -> Result<()> {
        let (active, area) = (os.get(self.active()), canvas.area);
        let changed = [os.replace(self.drawn(), active), active];
        let due = (0..os.get(self.count())).filter(|index| canvas.is_full_redraw || changed.contains(index));
        let buttons: Vec<_> = due.map(|index| (index, self.button(os, area, index))).collect();
        if canvas.is_full_redraw {
            canvas.fill(os, canvas.colour(BACKGROUNDPEN), area);
        }
        let mut painter = canvas.painter(os)?;
        for (index, button) in buttons {
            system_art::paint(&mut painter, Glyph::Mx, if index == active { IDS_SELECTED } else { IDS_NORMAL }, button);
        }
        Ok(())
    }

    fn input(&self, os: &mut Context, input: GadgetInput) -> Result<Reaction> {
        let hit =
            (0..os.get(self.count())).find(|&index| box_contains(self.button(os, input.area, index), input.mouse));
        let hit = hit.filter(|_| input.event == InputKind::Press);
        let is_chosen = hit.is_some_and(|index| os.replace(self.active(), index) != index);
        Ok(Reaction { redraw: is_chosen, is_chosen })
    }
}
