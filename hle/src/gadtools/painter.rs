//! Drawing in a screen's pens, through graphics.library's vectors. The caller's rastport is left as it was.

use crate::drawing::font;
use crate::drawing::geometry::Rect;
use crate::drawing::types::{AREAOUTLINE, RastPort, TextFont};
use crate::intuition::orders::{Orders, vectors};
use crate::intuition::types::DrawInfo;
use crate::prelude::*;

/// The indices of `dri_Pens`.
#[derive(Clone, Copy)]
pub enum Pen {
    Shine = 3,
    Shadow,
}

#[derive(Clone, Copy)]
pub enum Frame {
    Button,
    Ridge,
    DropBox,
}

pub struct Painter {
    pub orders: Orders,
    pub rast_port: Ptr<RastPort>,
    pub draw_info: Ptr<DrawInfo>,
    /// The pen that the orders so far leave in the rastport.
    pen: Option<u8>,
}

/// The rectangle without this much of each side.
pub fn inset(area: Rect, x: i32, y: i32) -> Rect {
    Rect { left: area.left + x, top: area.top + y, right: area.right - x, bottom: area.bottom - y }
}

impl Painter {
    pub fn new(os: &mut Context, target: Ptr<RastPort>, draw_info: Ptr<DrawInfo>, font: Ptr<TextFont>) -> Result<Self> {
        let mut orders = Orders::default();
        let rast_port = orders.borrow(os, target)?;
        os.set(rast_port.mask(), 0xFF);
        os.set(rast_port.line_ptrn(), 0xFFFF);
        os.set(rast_port.area_ptrn(), Ptr::NULL);
        os.set(rast_port.tx_spacing(), 0);
        os.clear_bits(rast_port.flags(), AREAOUTLINE);
        font::set_font(os, rast_port, font);
        Ok(Self { orders, rast_port, draw_info, pen: None })
    }

    pub fn finish<R: Value>(self, os: &mut Context, result: R) -> Result<Flow<R>> {
        self.orders.run(os, result)
    }

    pub fn pen(&self, os: &Context, pen: Pen) -> u8 {
        os.get(os.get(self.draw_info.pens()).index(pen as u32)) as u8
    }

    fn use_pen(&mut self, os: &Context, pen: u8) {
        if self.pen.replace(pen) != Some(pen) {
            self.orders.draw(os, vectors::SetABPenDrMd, self.rast_port).data([pen.into(), 0, 0]);
        }
    }

    pub fn fill_with(&mut self, os: &Context, pen: u8, area: Rect) {
        if !area.is_empty() {
            self.use_pen(os, pen);
            let corners = [area.left, area.top, area.right - 1, area.bottom - 1];
            self.orders.draw(os, vectors::RectFill, self.rast_port).data(corners);
        }
    }

    pub fn fill(&mut self, os: &Context, pen: Pen, area: Rect) {
        self.fill_with(os, self.pen(os, pen), area);
    }

    /// Edges one pixel high and `side` pixels wide, lit from the top left, which meet on the diagonal.
    pub fn bevel(&mut self, os: &Context, area: Rect, side: i32, is_recessed: bool) {
        let [light, dark] = if is_recessed { [Pen::Shadow, Pen::Shine] } else { [Pen::Shine, Pen::Shadow] };
        let Rect { left, top, right, bottom } = area;
        if area.is_empty() {
            return;
        }
        self.fill(os, light, Rect { right: (left + side).min(right), ..area });
        self.fill(os, light, Rect { bottom: top + 1, right: right - 1, ..area });
        self.fill(os, dark, Rect { left: right - 1, ..area });
        self.fill(os, dark, Rect { left: (right - side).max(left), top: top + 1, right: right - 1, bottom });
        self.fill(os, dark, Rect { left: left + 1, top: bottom - 1, ..area });
    }

    pub fn frame(&mut self, os: &Context, area: Rect, frame: Frame, is_recessed: bool) {
        self.bevel(os, area, 2, is_recessed);
        match frame {
            Frame::Button => {}
            Frame::Ridge => self.bevel(os, inset(area, 2, 1), 2, !is_recessed),
            Frame::DropBox => self.bevel(os, inset(area, 4, 2), 2, !is_recessed),
        }
    }
}
