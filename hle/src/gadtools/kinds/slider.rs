//! SLIDER_KIND: a level between two limits, which may be shown beside it. An upright slider has its maximum on top.

use spellbound_amiga::layout;

use super::scroll_bar::ScrollBar;
use super::texts::formatted;
use super::*;
use crate::gadtools::canvas::Readout;
use crate::gadtools::{GADTOOLS, labels};

declare! {
    routines of GADTOOLS {
        2 CallDispFunc(slider: Ptr<Slider> = A0) -> () = call_disp_func;
        3 DispFuncReturned(shown: u32 = D0) -> () = disp_func_returned;
    }
}

const DEFAULT_MAX: i16 = 15;
const DEFAULT_LEVEL_LEN: u16 = 2;

layout! {
    /// A `level_place` of 0 means that the level is not shown. Zeros follow `shown`, as they follow a number gadget's.
    Slider[170] {
        0 common: GtGadget,
        116 bar: ScrollBar,
        132 readout: Readout,
        142 min_level: i16,
        144 max_level: i16,
        146 level_width: i16,
        148 level_place: u8,
        150 format: Text,
        154 disp_func: Ptr,
        158 shown: u32,
    }
}

impl Slider {
    /// The level at the bar's first position, and the sign of a step from there.
    fn scale(self, os: &Context) -> (i32, i32) {
        let [min, max] = [self.min_level(), self.max_level()].map(|limit| i32::from(os.get(limit)));
        let [first, last] = if os.get(self.bar().is_vertical()) != 0 { [max, min] } else { [min, max] };
        (first, (last - first).signum())
    }

    fn level(self, os: &Context) -> i16 {
        let (first, sign) = self.scale(os);
        (first + sign * self.bar().current(os)) as i16
    }
}

/// The function takes its arguments from the stack, as C does, or else from A0 and D0.
fn call_disp_func(os: &mut Context, slider: Ptr<Slider>) -> Flow<()> {
    let level = i32::from(slider.level(os));
    for long in [slider.raw(), level.raw(), slider.raw(), DispFuncReturned.address().raw()] {
        os.push(long);
    }
    os.set_reg(Reg::D0, level);
    Flow::Jump(os.get(slider.disp_func()))
}

fn disp_func_returned(os: &mut Context, shown: u32) {
    os.release(8);
    let slider: Ptr<Slider> = os.pop();
    os.set(slider.shown(), shown);
}

impl GadgetKind for Ptr<Slider> {
    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool> {
        let (tags, font) = (&request.tags, os.get(self.common().font()));
        self.bar().orient(os, tags);
        os.set(self.max_level(), DEFAULT_MAX);
        if is_on(tags, GTSL_MAX_LEVEL_LEN) || tags.get(GTSL_LEVEL_FORMAT).unwrap_or(false) {
            let place = tags.get::<u8>(GTSL_LEVEL_PLACE).filter(|&place| place != 0);
            let by_length =
                tags.get(GTSL_MAX_LEVEL_LEN).unwrap_or(DEFAULT_LEVEL_LEN).wrapping_mul(os.get(font.x_size()));
            os.set(self.level_place(), place.unwrap_or(PLACETEXT_LEFT as u8));
            os.set(self.level_width(), tags.get(GTSL_MAX_PIXEL_LEN).unwrap_or(by_length as i16));
        }
        // The first item with a tag counts, so this is the default.
        request.tags.0.push((GTSL_LEVEL, 0));
        Ok(true)
    }

    fn set(&self, os: &mut Context, tags: &Tags) -> Result<bool> {
        let (level, before) = (tags.get::<i16>(GTSL_LEVEL), self.level(os));
        let has_changed = take(os, tags, GTSL_MIN, self.min_level())
            | take(os, tags, GTSL_MAX, self.max_level())
            | take(os, tags, GTSL_LEVEL_FORMAT, self.format())
            | take(os, tags, GTSL_DISP_FUNC, self.disp_func())
            | take(os, tags, GTSL_JUSTIFICATION, self.readout().justification());
        let (first, sign) = self.scale(os);
        self.bar().resize(os, i32::from(os.get(self.min_level()).abs_diff(os.get(self.max_level()))) + 1, 1);
        self.bar().move_to(os, sign * (i32::from(level.unwrap_or(before)) - first));
        Ok(has_changed || level.is_some())
    }

    fn get(&self, os: &Context, tag: u32) -> Option<u32> {
        match tag {
            GTSL_MIN => Some(os.get(self.min_level()).raw()),
            GTSL_MAX => Some(os.get(self.max_level()).raw()),
            GTSL_LEVEL => Some(self.level(os).raw()),
            _ => None,
        }
    }

    fn code(&self, os: &Context) -> u16 {
        self.level(os) as u16
    }

    fn is_continuous(&self) -> bool {
        true
    }

    fn recompute(&self, os: &Context, calls: &mut CallQueue) {
        if !os.get(self.disp_func()).is_null() && os.get(self.level_place()) != 0 {
            calls.routine(&CallDispFunc, *self);
        }
    }

    fn paint(&self, os: &mut Context, canvas: &mut GadgetCanvas) -> Result<()> {
        self.bar().paint(os, canvas, canvas.area)?;
        let place = os.get(self.level_place());
        if place == 0 {
            return Ok(());
        }
        if os.get(self.disp_func()).is_null() {
            os.set(self.shown(), self.level(os).raw());
        }
        let size = [os.get(self.level_width()).into(), self.common().font_height(os)];
        let [left, top] = labels::position(place.into(), canvas.area, size);
        let text = formatted(os, os.get(self.format()), self.shown());
        canvas.show(os, self.readout(), (canvas.colour(TEXTPEN), None), &text, [left, top, size[0], size[1]])
    }

    fn input(&self, os: &mut Context, input: GadgetInput) -> Result<Reaction> {
        Ok(Reaction { redraw: self.bar().input(os, input, input.area), is_chosen: false })
    }
}
