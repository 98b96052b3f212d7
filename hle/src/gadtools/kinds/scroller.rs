//! SCROLLER_KIND: a scroll bar on its own.

use spellbound_amiga::layout;

use super::scroll_bar::ScrollBar;
use super::*;

layout! {
    Scroller[134] {
        0 common: GtGadget,
        116 bar: ScrollBar,
        132 total: u16,
    }
}

impl GadgetKind for Ptr<Scroller> {
    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool> {
        self.bar().orient(os, &request.tags);
        take(os, &request.tags, GTSC_ARROWS, self.bar().arrow_size());
        os.set(self.bar().visible(), 2);
        Ok(true)
    }

    fn set(&self, os: &mut Context, tags: &Tags) -> Result<bool> {
        let (bar, top) = (self.bar(), tags.get::<i16>(GTSC_TOP));
        let has_changed = take(os, tags, GTSC_TOTAL, self.total()) | take(os, tags, GTSC_VISIBLE, bar.visible());
        bar.resize(os, os.get(self.total()).into(), os.get(bar.visible()).into());
        bar.move_to(os, top.map_or(bar.current(os), i32::from));
        Ok(has_changed || top.is_some())
    }

    fn get(&self, os: &Context, tag: u32) -> Option<u32> {
        match tag {
            GTSC_TOP => Some(self.code(os).into()),
            GTSC_TOTAL => Some(os.get(self.total()).into()),
            GTSC_VISIBLE => Some(os.get(self.bar().visible()).into()),
            _ => None,
        }
    }

    fn code(&self, os: &Context) -> u16 {
        os.get(self.bar().position())
    }

    fn is_continuous(&self) -> bool {
        true
    }

    fn paint(&self, os: &mut Context, canvas: &mut GadgetCanvas) -> Result<()> {
        self.bar().paint(os, canvas, canvas.area)
    }

    fn input(&self, os: &mut Context, input: GadgetInput) -> Result<Reaction> {
        Ok(Reaction { redraw: self.bar().input(os, input, input.area), is_chosen: false })
    }
}
