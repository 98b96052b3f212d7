//! Drawing rectangles, lines and bevels in the pens of a `DrawInfo`.

use super::types::*;
use crate::graphics::raster_types::RastPort;
use crate::intuition::call_queue::{CallQueue, lvo};
pub use crate::intuition::gadgets::painter::inset;
use crate::prelude::*;

/// What images use when they are given no `DrawInfo`: the pens of a four-colour Workbench.
const DEFAULT_PENS: [u8; NUMDRIPENS] = [0, 1, 1, 2, 1, 3, 1, 0, 2, 1, 2, 1];

/// Queues drawing calls. A pen is an index into the `DrawInfo`'s, and an area is a left, top, width and height.
pub struct Painter<'a, 'os> {
    os: &'a Context<'os>,
    calls: &'a mut CallQueue,
    rast_port: Ptr<RastPort>,
    pens: [u8; NUMDRIPENS],
    colour: Option<u8>,
}

pub fn pens(os: &Context, draw_info: Ptr<DrawInfo>) -> [u8; NUMDRIPENS] {
    let Some(pens) = draw_info.non_null().and_then(|info| os.get(info.pens()).non_null()) else { return DEFAULT_PENS };
    std::array::from_fn(|index| os.get(pens.index(index as u32)) as u8)
}

pub fn is_selected(state: u32) -> bool {
    matches!(state, IDS_SELECTED | IDS_INACTIVESELECTED | IDS_SELECTEDDISABLED)
}

impl<'a, 'os> Painter<'a, 'os> {
    /// The rastport is left as it was.
    pub fn new(
        os: &'a mut Context<'os>,
        calls: &'a mut CallQueue,
        rast_port: Ptr<RastPort>,
        draw_info: Ptr<DrawInfo>,
    ) -> Result<Self> {
        let rast_port = calls.borrow(os, rast_port)?;
        os.set(rast_port.area_ptrn(), Ptr::NULL);
        os.set(rast_port.line_ptrn(), !0);
        Ok(Self { pens: pens(os, draw_info), os, calls, rast_port, colour: None })
    }

    /// Uses these pens in place of the `DrawInfo`'s.
    pub fn with_pens(self, pens: [u8; NUMDRIPENS]) -> Self {
        Self { pens, ..self }
    }

    fn choose(&mut self, pen: u32) {
        let colour = self.pens[pen as usize];
        if self.colour.replace(colour) != Some(colour) {
            self.calls.draw(self.os, lvo::SetABPenDrMd, self.rast_port).data([colour.into(), 0, 0]);
        }
    }

    pub fn fill(&mut self, pen: u32, [left, top, width, height]: [i32; 4]) {
        if width > 0 && height > 0 {
            self.choose(pen);
            let corners = [left, top, left + width - 1, top + height - 1];
            self.calls.draw(self.os, lvo::RectFill, self.rast_port).data(corners);
        }
    }

    /// Joins the points.
    pub fn lines(&mut self, pen: u32, points: &[[i32; 2]]) {
        self.choose(pen);
        for (index, &point) in points.iter().enumerate() {
            let function = if index == 0 { lvo::Move } else { lvo::Draw };
            self.calls.draw(self.os, function, self.rast_port).data(point);
        }
    }

    /// The edges of an area, lit from the top left unless it is recessed. The upright edges are `side` pixels wide.
    pub fn bevel(&mut self, is_recessed: bool, side: i32, area: [i32; 4]) {
        let pens = if is_recessed { [SHADOWPEN, SHINEPEN] } else { [SHINEPEN, SHADOWPEN] };
        self.edges(pens, side, area);
    }

    /// The top and left edges in the first pen, and the others in the second.
    pub fn edges(&mut self, [first, second]: [u32; 2], side: i32, [left, top, width, height]: [i32; 4]) {
        if width < 2 * side || height < 2 {
            return;
        }
        self.fill(first, [left, top, width - 1, 1]);
        self.fill(first, [left, top, 1, height]);
        self.fill(first, [left + 1, top, side - 1, height - 1]);
        self.fill(second, [left + 1, top + height - 1, width - 1, 1]);
        self.fill(second, [left + width - 1, top, 1, height]);
        self.fill(second, [left + width - side, top + 1, side - 1, height - 1]);
    }
}
