//! What gadgets need when they join a window, and when it changes size or closes.

use super::gadget_info::GadgetPlace;
use super::types::*;
use super::{gadget_info, has_activation, has_flag, has_more_flag, kind, list, methods, string};
use crate::intuition::boopsi::objects::GetAttr;
use crate::intuition::boopsi::types::IA_SUPPORTS_DISABLE;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::types::*;
use crate::intuition::{INTUITION, imagery, switch};
use crate::prelude::*;

declare! {
    routines of INTUITION {
        203 NoteImageDisable(gadget: Ptr<Gadget> = A0, answer: Ptr<u32> = A1) -> ()
            = |os: &mut Context, gadget: Ptr<Gadget>, answer| {
                switch(os, gadget.flags(), GFLG_IMAGEDISABLE, os.get::<u32>(answer) != 0)
            };
    }
}

const GFLG_RELATIVE: u16 = GFLG_RELRIGHT | GFLG_RELBOTTOM | GFLG_RELWIDTH | GFLG_RELHEIGHT | GFLG_RELSPECIAL;

/// The box that holds all of a gadget's imagery, as far as Intuition knows.
pub fn bounding_box(os: &Context, gadget: Ptr<Gadget>, domain: [i32; 4]) -> [i32; 4] {
    let has_bounds = has_more_flag(os, gadget, GMORE_BOUNDS);
    gadget_info::absolute(
        os,
        gadget,
        if has_bounds { gadget.cast::<ExtGadget>().bounds() } else { gadget.bounds() },
        domain,
    )
}

fn queue_layout(
    os: &mut Context,
    place: GadgetPlace,
    gadget: Ptr<Gadget>,
    initial: bool,
    calls: &mut CallQueue,
) -> Result<()> {
    if kind(os, gadget) == GTYP_CUSTOMGADGET && has_flag(os, gadget, GFLG_RELATIVE) {
        let info = place.info(os, gadget, calls)?;
        let message = methods::queue::<GpLayout>(os, calls, gadget, info, GM_LAYOUT)?;
        os.set(message.initial(), initial.into());
    }
    Ok(())
}

/// For gadgets that have just joined a window or a requester.
pub fn queue_arrival(
    os: &mut Context,
    place: GadgetPlace,
    gadgets: &[Ptr<Gadget>],
    calls: &mut CallQueue,
) -> Result<()> {
    for &gadget in gadgets {
        if kind(os, gadget) == GTYP_STRGADGET {
            string::count(os, gadget);
        }
        let image = os.get(gadget.gadget_render()).cast::<Image>();
        if has_flag(os, gadget, GFLG_GADGIMAGE) && !image.is_null() && imagery::is_object(os, image) {
            let answer = calls.scratch::<u32>(os)?;
            let ask = calls.call(os, &INTUITION, GetAttr).with(Reg::D0, IA_SUPPORTS_DISABLE);
            ask.with(Reg::A0, image).with(Reg::A1, answer);
            calls.add(NoteImageDisable.address()).with(Reg::A0, gadget).with(Reg::A1, answer);
        }
        queue_layout(os, place, gadget, true, calls)?;
    }
    Ok(())
}

/// For a window that has its layers, before its gadgets are first drawn.
pub fn queue_opening(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    queue_arrival(os, GadgetPlace::window(window), &list(os, os.get(window.first_gadget()))?, calls)
}

/// Before a window changes size: erases the gadgets that will move.
pub fn queue_erasure(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    for gadget in list(os, os.get(window.first_gadget()))? {
        let (layer, domain) = GadgetPlace::window(window).domain(os, gadget);
        let area @ [_, _, width, height] = bounding_box(os, gadget, domain);
        if has_flag(os, gadget, GFLG_RELATIVE) && width > 0 && height > 0 {
            imagery::queue_erase_box(os, calls, os.get(layer.rp()), area);
        }
    }
    Ok(())
}

/// After a window has changed size, before its gadgets are drawn again.
pub fn queue_new_size(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    let gadgets = list(os, os.get(window.first_gadget()))?;
    gadgets.into_iter().try_for_each(|gadget| queue_layout(os, GadgetPlace::window(window), gadget, false, calls))
}

/// A new window's left, top, right and bottom borders, with room for the gadgets that ask to be in them.
pub fn widen_borders(os: &Context, window: Ptr<Window>, [width, height]: [i32; 2], mut borders: [u8; 4]) -> [u8; 4] {
    for gadget in list(os, os.get(window.first_gadget())).unwrap_or_default() {
        let [x, y, across, down] = gadget_info::absolute(os, gadget, gadget.bounds(), [0, 0, width, height]);
        let flags = [GACT_LEFTBORDER, GACT_TOPBORDER, GACT_RIGHTBORDER, GACT_BOTTOMBORDER];
        for ((border, flag), needed) in borders.iter_mut().zip(flags).zip([x + across, y + down, width - x, height - y])
        {
            // A border's width is a signed byte.
            if has_activation(os, gadget, flag) && (0..=i8::MAX.into()).contains(&needed) {
                *border = (*border).max(needed as u8);
            }
        }
    }
    borders
}
