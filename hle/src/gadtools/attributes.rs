//! `GT_SetGadgetAttrsA` and `GT_GetGadgetAttrsA`.

use super::gadget::GtGadget;
use super::kinds::{self, is_on};
use super::refresh;
use super::tags::GA_DISABLED;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::gadget_info::GadgetPlace;
use crate::intuition::gadgets::types::GFLG_DISABLED;
use crate::intuition::switch;
use crate::intuition::types::{Gadget, Requester, Window};
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    functions {
        -42 GT_SetGadgetAttrsA(gadget: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2,
            tags: Ptr = A3) -> () = set_attributes;
        -174 GT_GetGadgetAttrsA(gadget: Ptr<Gadget> = A0, tags: Ptr = A3) -> u32 = get_attributes;
    }
}

fn set_attributes(
    os: &mut Context,
    public: Ptr<Gadget>,
    window: Ptr<Window>,
    requester: Ptr<Requester>,
    tags: Ptr,
) -> Result<Flow<()>> {
    let Some(gadget) = GtGadget::recognise(os, public) else { return Ok(Flow::Done(())) };
    let (tags, control, mut calls) = (Tags::read(os, tags)?, kinds::of(os, gadget), CallQueue::default());
    let place = GadgetPlace::of(os, public, window, requester);
    let is_toggled = tags.get::<u32>(GA_DISABLED).is_some() && is_on(&tags, GA_DISABLED) != gadget.is_disabled(os);
    if is_toggled {
        switch(os, public.flags(), GFLG_DISABLED, !gadget.is_disabled(os));
    }
    let has_changed = control.set(os, &tags)?;
    if has_changed {
        os.set(gadget.last_reported(), control.code(os));
        control.recompute(os, &mut calls);
        if let Some(companion) = control.companion(os, Some(&tags))? {
            refresh::queue(&mut calls, companion, place, true);
        }
    }
    if has_changed || is_toggled {
        refresh::queue(&mut calls, gadget, place, is_toggled);
    }
    calls.run(os, ())
}

fn get_attributes(os: &mut Context, gadget: Ptr<Gadget>, tags: Ptr) -> Result<u32> {
    let Some(gadget) = GtGadget::recognise(os, gadget) else { return Ok(0) };
    let (control, mut count) = (kinds::of(os, gadget), 0);
    for (tag, place) in Tags::read(os, tags)?.0 {
        let value = if tag == GA_DISABLED { Some(gadget.is_disabled(os).raw()) } else { control.get(os, tag) };
        if let Some((value, place)) = value.zip(Ptr::<u32>::at(place).non_null()) {
            os.set(place, value);
            count += 1;
        }
    }
    Ok(count)
}
