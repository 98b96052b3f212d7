//! Where a gadget is, the `GadgetInfo` that tells it so, and the functions with which classes use one.

use super::types::*;
use crate::exec::memory;
use crate::graphics::raster_types::RastPort;
use crate::graphics::{font, rastport};
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::types::*;
use crate::intuition::{mouse, read_box, window_box, write_box};
use crate::layers::types::{LAYERUPDATING, Layer};
use crate::prelude::*;

declare! {
    functions {
        -558 ObtainGIRPort(info: Ptr<GadgetInfo> = A0) -> Ptr<RastPort> = obtain_gi_rport;
        -564 ReleaseGIRPort(rast_port: Ptr<RastPort> = A0) -> () = release_gi_rport;
        -570 GadgetMouse(gadget: Ptr<Gadget> = A0, info: Ptr<GadgetInfo> = A1, point: Ptr<i16> = A2) -> ()
            = gadget_mouse;
    }
}

layout! {
    /// What `ObtainGIRPort` gives, with the program's clip region, which does not apply to gadgets.
    GadgetRastPort[104] {
        0 rast_port: RastPort,
        100 clip_region: Ptr,
    }
}

/// The window, and perhaps the requester, whose list a gadget is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GadgetPlace {
    pub window: Ptr<Window>,
    pub requester: Ptr<Requester>,
}

impl GadgetPlace {
    /// Programs pass anything as the requester of a gadget that is not in one.
    pub fn of(os: &Context, gadget: Ptr<Gadget>, window: Ptr<Window>, requester: Ptr<Requester>) -> Self {
        let is_in_requester = os.get(gadget.kind()) & GTYP_REQGADGET != 0
            && !super::list(os, os.get(window.first_gadget())).is_ok_and(|own| own.contains(&gadget));
        Self { window, requester: if is_in_requester { requester } else { Ptr::NULL } }
    }

    pub fn window(window: Ptr<Window>) -> Self {
        Self { window, requester: Ptr::NULL }
    }

    pub fn list(self) -> Ptr<Ptr<Gadget>> {
        self.requester.non_null().map_or(self.window.first_gadget(), |requester| requester.first_gadget())
    }

    /// The layer that a gadget is drawn in, and that layer's box in the window.
    pub fn domain(self, os: &Context, gadget: Ptr<Gadget>) -> (Ptr<Layer>, [i32; 4]) {
        let ([x, y, width, height], inner) =
            (read_box(os, self.window.bounds()), window_box::layer_box(os, self.window));
        let (inner, border) = ([inner[0] - x, inner[1] - y, inner[2], inner[3]], os.get(self.window.border_layer()));
        if let Some(requester) = self.requester.non_null() {
            let [left, top, width, height] = read_box(os, requester.bounds());
            let is_up = os.get(requester.flags()) & super::requester::REQACTIVE != 0;
            (
                if is_up { os.get(requester.layer()) } else { Ptr::NULL },
                [inner[0] + left, inner[1] + top, width, height],
            )
        } else if !border.is_null() && !gadget.is_null() && os.get(gadget.kind()) & GTYP_GZZGADGET != 0 {
            (border, [0, 0, width, height])
        } else {
            (os.get(self.window.layer()), inner)
        }
    }

    /// A `GadgetInfo` that lasts until the queue has run. It is NULL if the window is not open.
    pub fn info(self, os: &mut Context, gadget: Ptr<Gadget>, calls: &mut CallQueue) -> Result<Ptr<GadgetInfo>> {
        if !os.state.intuition.windows.contains_key(&self.window) {
            return Ok(Ptr::NULL);
        }
        let (info, screen) = (calls.scratch::<GadgetInfo>(os)?, os.get(self.window.screen()));
        let (layer, domain) = self.domain(os, gadget);
        os.set(info.screen(), screen);
        os.set(info.window(), self.window);
        os.set(info.requester(), self.requester);
        os.set(info.rast_port(), layer.non_null().map_or(Ptr::NULL, |layer| os.get(layer.rp())));
        os.set(info.layer(), layer);
        write_box(os, info.domain(), domain);
        os.set(info.detail_pen(), os.get(self.window.detail_pen()));
        os.set(info.block_pen(), os.get(self.window.block_pen()));
        os.set(info.draw_info(), screen.draw_info());
        Ok(info)
    }
}

/// A box of a gadget, with its `GFLG_REL` flags worked out for a domain.
pub fn absolute(os: &Context, gadget: Ptr<Gadget>, given: Ptr<IBox>, domain: [i32; 4]) -> [i32; 4] {
    let (given, flags) = (read_box(os, given), os.get(gadget.flags()));
    let is_relative = [GFLG_RELRIGHT, GFLG_RELBOTTOM, GFLG_RELWIDTH, GFLG_RELHEIGHT].map(|flag| flags & flag != 0);
    std::array::from_fn(|i| given[i] + if is_relative[i] { domain[2 + i % 2] - i32::from(i < 2) } else { 0 })
}

/// Left, top, width and height in the gadget's layer.
pub fn select_box(os: &Context, gadget: Ptr<Gadget>, info: Ptr<GadgetInfo>) -> [i32; 4] {
    absolute(os, gadget, gadget.bounds(), info.non_null().map_or([0; 4], |info| read_box(os, info.domain())))
}

/// Where the mouse is in a layer with this domain.
pub fn mouse_in(os: &Context, window: Ptr<Window>, (layer, domain): (Ptr<Layer>, [i32; 4])) -> [i32; 2] {
    let (mouse, corner) = (mouse::on_screen(os, os.get(window.screen())), read_box(os, window.bounds()));
    let scroll = |i: usize| layer.non_null().map_or(0, |layer| os.get(layer.scroll_x().index(i as u32)).into());
    [0, 1].map(|i| mouse[i] - corner[i] - domain[i] + scroll(i))
}

pub fn gadget_mouse(os: &mut Context, gadget: Ptr<Gadget>, info: Ptr<GadgetInfo>, point: Ptr<i16>) {
    let mouse = mouse_in(os, os.get(info.window()), (os.get(info.layer()), read_box(os, info.domain())));
    let corner = select_box(os, gadget, info);
    for i in 0..2 {
        os.set(point.index(i as u32), (mouse[i] - corner[i]) as i16);
    }
}

/// Fills in a rastport for a gadget's layer, and adds the calls that lock the layer.
fn queue_obtain(os: &mut Context, info: Ptr<GadgetInfo>, own: Ptr<GadgetRastPort>, calls: &mut CallQueue) {
    let (rast_port, layer) = (own.rast_port(), os.get(info.layer()));
    rastport::init_rast_port(os, rast_port);
    os.set(rast_port.layer(), layer);
    os.set(rast_port.bit_map(), os.get(os.get(layer.rp()).bit_map()));
    let window_font = os.get(info.window()).non_null().map(|window| os.get(window.font()));
    font::set_font(os, rast_port, window_font.unwrap_or(os.get(os.get(info.draw_info()).font())));
    calls.graphics(os, lvo::LockLayerRom).with(Reg::A5, layer);
    let region = os.get(layer.clip_region());
    if !region.is_null() && os.get(layer.flags()) & LAYERUPDATING == 0 {
        os.set(own.clip_region(), region.cast());
        calls.layers(os, lvo::InstallClipRegion).with(Reg::A0, layer).with(Reg::A1, 0);
    }
}

fn queue_release(os: &Context, own: Ptr<GadgetRastPort>, calls: &mut CallQueue) {
    let layer = os.get(own.rast_port().layer());
    if let Some(region) = os.get(own.clip_region()).non_null() {
        calls.layers(os, lvo::InstallClipRegion).with(Reg::A0, layer).with(Reg::A1, region);
    }
    calls.graphics(os, lvo::UnlockLayerRom).with(Reg::A5, layer);
}

fn has_layer(os: &Context, info: Ptr<GadgetInfo>) -> bool {
    !info.is_null() && !os.get(info.layer()).is_null()
}

/// Adds the drawing of `paint` between the equivalents of `ObtainGIRPort` and `ReleaseGIRPort`. Without a layer to
/// draw in, it adds nothing.
pub fn with_rast_port(
    os: &mut Context,
    info: Ptr<GadgetInfo>,
    calls: &mut CallQueue,
    paint: impl FnOnce(&mut Context, &mut CallQueue, Ptr<RastPort>) -> Result<()>,
) -> Result<()> {
    if has_layer(os, info) {
        let own = calls.scratch(os)?;
        queue_obtain(os, info, own, calls);
        paint(os, calls, own.rast_port())?;
        queue_release(os, own, calls);
    }
    Ok(())
}

fn obtain_gi_rport(os: &mut Context, info: Ptr<GadgetInfo>) -> Result<Flow<Ptr<RastPort>>> {
    let own = if has_layer(os, info) { memory::allocate_own(os, GadgetRastPort::SIZE)? } else { None };
    let (Some(own), mut calls) = (own, CallQueue::default()) else { return Ok(Flow::Done(Ptr::NULL)) };
    queue_obtain(os, info, own, &mut calls);
    calls.run(os, own.rast_port())
}

fn release_gi_rport(os: &mut Context, rast_port: Ptr<RastPort>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if !rast_port.is_null() {
        queue_release(os, rast_port.cast(), &mut calls);
        memory::free(os, rast_port, GadgetRastPort::SIZE)?;
    }
    calls.run(os, ())
}
