//! Drawing over a screen's windows, as menus and outlines do. The screen's layers are locked for as long as it shows.

use super::call_queue::{CallQueue, lvo};
use super::remake_display;
use super::types::*;
use crate::exec::semaphores;
use crate::graphics::raster_types::{COMPLEMENT, RastPort};
use crate::graphics::rectangles::Rect;
use crate::graphics::{font, rastport};
use crate::layers::layer_info::{LockLayers, UnlockLayers};
use crate::layers::types::{ClipRect, Layer};
use crate::prelude::*;

pub fn lock(os: &Context, screen: Ptr<Screen>, calls: &mut CallQueue) {
    calls.layers(os, LockLayers).with(Reg::A0, screen.layer_info());
}

pub fn unlock(os: &Context, screen: Ptr<Screen>, calls: &mut CallQueue) {
    calls.layers(os, UnlockLayers).with(Reg::A0, screen.layer_info());
}

/// A rastport in the screen's font for Intuition's own drawing in a layer.
pub fn in_layer(
    os: &mut Context,
    calls: &mut CallQueue,
    screen: Ptr<Screen>,
    layer: Ptr<Layer>,
) -> Result<Ptr<RastPort>> {
    let rast_port = calls.scratch::<RastPort>(os)?;
    rastport::init_rast_port(os, rast_port);
    os.set(rast_port.layer(), layer);
    os.set(rast_port.bit_map(), os.get(screen.rast_port().bit_map()));
    font::set_font(os, rast_port, os.get(screen.draw_info().font()));
    Ok(rast_port)
}

/// A rastport in the screen's coordinates that draws within an area, whichever layers are there.
pub fn rast_port(
    os: &mut Context,
    calls: &mut CallQueue,
    screen: Ptr<Screen>,
    area: [i32; 4],
) -> Result<Ptr<RastPort>> {
    let (layer, clip_rect) = (calls.scratch::<Layer>(os)?, calls.scratch::<ClipRect>(os)?);
    let ([_, _, width, height], [left, top, across, down]) = (remake_display::bounds(os, screen), area);
    let whole = Rect::sized(0, 0, width, height);
    whole.write(os, layer.bounds());
    semaphores::init_semaphore(os, layer.lock());
    if let Some(part) = whole.meet(Rect::sized(left, top, across, down)) {
        part.write(os, clip_rect.bounds());
        os.set(layer.clip_rect(), clip_rect);
    }
    in_layer(os, calls, screen, layer)
}

/// Inverts the planes that the rastport's mask allows.
pub fn complement(os: &Context, calls: &mut CallQueue, rast_port: Ptr<RastPort>, [left, top, width, height]: [i32; 4]) {
    if width > 0 && height > 0 {
        calls.draw(os, lvo::SetABPenDrMd, rast_port).data([-1, 0, COMPLEMENT.into()]);
        calls.draw(os, lvo::RectFill, rast_port).data([left, top, left + width - 1, top + height - 1]);
    }
}

/// The four sides of an area, which do not overlap, with these widths and heights.
pub fn rim([left, top, width, height]: [i32; 4], [x, y]: [i32; 2]) -> [[i32; 4]; 4] {
    [
        [left, top, width, y],
        [left, top + y, x, height - 2 * y],
        [left + width - x, top + y, x, height - 2 * y],
        [left, top + height - y, width, y],
    ]
}
