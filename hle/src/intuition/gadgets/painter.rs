//! The drawing that the classic kinds of gadget share.

use super::types::*;
use super::{gadget_info, has_activation, has_flag};
use crate::graphics::raster_types::{COMPLEMENT, JAM1, JAM2, RastPort};
use crate::intuition::boopsi::types::{IDS_DISABLED, IDS_INACTIVENORMAL, IDS_SELECTED, IDS_SELECTEDDISABLED};
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::imagery::DrawImageState;
use crate::intuition::types::*;
use crate::intuition::{INTUITION, imagery};
use crate::prelude::*;

/// Two rows of an area pattern.
pub const GHOST: u32 = 0x4444_1111;
const GACT_BORDER: u16 = GACT_LEFTBORDER | GACT_RIGHTBORDER | GACT_TOPBORDER | GACT_BOTTOMBORDER;

/// The pens of a `DrawInfo`.
#[derive(Clone, Copy)]
pub enum Pen {
    Text = 2,
    Shine,
    Shadow,
    Fill,
    Background = 7,
}

/// Draws one gadget.
pub struct GadgetPainter<'a> {
    pub calls: &'a mut CallQueue,
    pub rast_port: Ptr<RastPort>,
    pub gadget: Ptr<Gadget>,
    pub info: Ptr<GadgetInfo>,
}

/// Obeys `GM_RENDER`, on a copy of the rastport that it brings.
pub fn render(
    os: &mut Context,
    gadget: Ptr<Gadget>,
    message: Ptr<GpRender>,
    paint: impl FnOnce(&mut Context, &mut GadgetPainter, u32) -> Result<()>,
) -> Result<Flow<u32>> {
    let (mut calls, info, given) = (CallQueue::default(), os.get(message.info()), os.get(message.rast_port()));
    if !info.is_null() && !given.is_null() {
        let (rast_port, redraw) = (calls.borrow(os, given)?, os.get(message.redraw()));
        paint(os, &mut GadgetPainter { calls: &mut calls, rast_port, gadget, info }, redraw)?;
    }
    calls.run(os, 0)
}

/// Draws for any other message.
pub fn repaint(
    os: &mut Context,
    gadget: Ptr<Gadget>,
    info: Ptr<GadgetInfo>,
    calls: &mut CallQueue,
    paint: impl FnOnce(&mut Context, &mut GadgetPainter) -> Result<()>,
) -> Result<()> {
    gadget_info::with_rast_port(os, info, calls, |os, calls, rast_port| {
        paint(os, &mut GadgetPainter { calls, rast_port, gadget, info })
    })
}

impl GadgetPainter<'_> {
    pub fn select_box(&self, os: &Context) -> [i32; 4] {
        gadget_info::select_box(os, self.gadget, self.info)
    }

    pub fn pen(&self, os: &Context, pen: Pen) -> u8 {
        os.get(os.get(os.get(self.info.draw_info()).pens()).index(pen as u32)) as u8
    }

    /// The window's block pen, unless that would not show on the background.
    pub fn block_pen(&self, os: &Context) -> u8 {
        Some(os.get(self.info.block_pen())).filter(|&pen| pen != 0).unwrap_or(1)
    }

    /// Whether the window is active, for a gadget in its border.
    pub fn border_state(&self, os: &Context) -> Option<bool> {
        let is_in_border = has_activation(os, self.gadget, GACT_BORDER) && os.get(self.info.requester()).is_null();
        is_in_border.then(|| os.get(os.get(self.info.window()).flags()) & WFLG_WINDOWACTIVE != 0)
    }

    fn rectangle(&mut self, os: &Context, rast_port: Ptr<RastPort>, pens: [u8; 3], [x, y, width, height]: [i32; 4]) {
        if width > 0 && height > 0 {
            self.calls.draw(os, lvo::SetABPenDrMd, rast_port).data(pens.map(i32::from));
            self.calls.draw(os, lvo::RectFill, rast_port).data([x, y, x + width - 1, y + height - 1]);
        }
    }

    pub fn fill(&mut self, os: &Context, pen: u8, area: [i32; 4]) {
        self.rectangle(os, self.rast_port, [pen, 0, JAM1], area);
    }

    pub fn complement(&mut self, os: &Context, area: [i32; 4]) {
        self.rectangle(os, self.rast_port, [0xFF, 0, COMPLEMENT], area);
    }

    /// Fills with a pattern of two rows. Without a pen behind it, its gaps are left alone.
    pub fn dither(
        &mut self,
        os: &mut Context,
        rows: u32,
        pen: u8,
        behind: Option<u8>,
        areas: &[[i32; 4]],
    ) -> Result<()> {
        let (rast_port, pattern) = (self.calls.borrow(os, self.rast_port)?, self.calls.scratch::<u32>(os)?);
        os.set(pattern, rows);
        os.set(rast_port.area_ptrn(), pattern.cast());
        os.set(rast_port.area_pt_sz(), 1);
        let pens = [pen, behind.unwrap_or(0), if behind.is_some() { JAM2 } else { JAM1 }];
        areas.iter().for_each(|&area| self.rectangle(os, rast_port, pens, area));
        Ok(())
    }

    /// A class's image is told the gadget's state.
    pub fn image(&mut self, os: &Context, image: Ptr<Image>, [x, y]: [i32; 2], is_selected: bool) {
        let is_disabled = has_flag(os, self.gadget, GFLG_DISABLED) && has_flag(os, self.gadget, GFLG_IMAGEDISABLE);
        let state = match (is_disabled, is_selected) {
            (true, true) => IDS_SELECTEDDISABLED,
            _ => {
                let state = if is_disabled { IDS_DISABLED } else { IDS_SELECTED * u32::from(is_selected) };
                state + if self.border_state(os) == Some(false) { IDS_INACTIVENORMAL } else { 0 }
            }
        };
        self.plain_image(os, image, [x, y], state);
    }

    pub fn plain_image(&mut self, os: &Context, image: Ptr<Image>, [x, y]: [i32; 2], state: u32) {
        if !image.is_null() {
            let call = self.calls.call(os, &INTUITION, DrawImageState).data([x, y, state as i32]);
            call.with(Reg::A0, self.rast_port).with(Reg::A1, image).with(Reg::A2, os.get(self.info.draw_info()));
        }
    }

    /// `GadgetRender`, or `SelectRender` where that is the highlight.
    pub fn chosen_imagery(&self, os: &Context, is_selected: bool) -> Ptr {
        let is_alternate = is_selected && highlight(os, self.gadget) == GFLG_GADGHIMAGE;
        let alternate = os.get(self.gadget.select_render()).non_null().filter(|_| is_alternate);
        alternate.unwrap_or(os.get(self.gadget.gadget_render()))
    }

    pub fn imagery(&mut self, os: &mut Context) -> Result<()> {
        let ([x, y, ..], is_selected) = (self.select_box(os), has_flag(os, self.gadget, GFLG_SELECTED));
        let imagery = self.chosen_imagery(os, is_selected);
        if !has_flag(os, self.gadget, GFLG_GADGIMAGE) {
            return imagery::queue_borders(os, self.calls, self.rast_port, imagery.cast(), [x, y]);
        }
        self.image(os, imagery.cast(), [x, y], is_selected && highlight(os, self.gadget) == GFLG_GADGHIMAGE);
        Ok(())
    }

    /// The other kinds of label belong to classes, which draw them.
    pub fn label(&mut self, os: &mut Context) -> Result<()> {
        let [x, y, ..] = self.select_box(os);
        let text = if has_flag(os, self.gadget, GFLG_LABELMASK) { Ptr::NULL } else { os.get(self.gadget.text()) };
        imagery::queue_texts(os, self.calls, self.rast_port, text, [x, y])
    }

    pub fn ghost_if_disabled(&mut self, os: &mut Context) -> Result<()> {
        if os.get(self.gadget.flags()) & (GFLG_DISABLED | GFLG_IMAGEDISABLE) != GFLG_DISABLED {
            return Ok(());
        }
        self.dither(os, GHOST, self.block_pen(os), None, &[self.select_box(os)])
    }
}

pub fn highlight(os: &Context, gadget: Ptr<Gadget>) -> u16 {
    os.get(gadget.flags()) & GFLG_GADGHIGHBITS
}

/// The parts of a box that lie above, below, left and right of a box within it.
pub fn around([x, y, width, height]: [i32; 4], [left, top, across, down]: [i32; 4]) -> [[i32; 4]; 4] {
    let (right, bottom) = (left + across, top + down);
    [
        [x, y, width, top - y],
        [x, bottom, width, y + height - bottom],
        [x, top, left - x, down],
        [right, top, x + width - right, down],
    ]
}

pub fn inset([x, y, width, height]: [i32; 4], [across, down]: [i32; 2]) -> [i32; 4] {
    [x + across, y + down, width - 2 * across, height - 2 * down]
}
