//! The lists of gadgets that windows and requesters have.

use super::gadget_info::GadgetPlace;
use super::types::*;
use super::{active, layout, list, requester};
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::check_window;
use crate::intuition::types::*;
use crate::modules::GRAPHICS;
use crate::prelude::*;

declare! {
    functions {
        -42 AddGadget(window: Ptr<Window> = A0, gadget: Ptr<Gadget> = A1, position: u16 = D0) -> u32
            = |os, window, gadget, position| add_g_list(os, window, gadget, position, 1, Ptr::NULL);
        -228 RemoveGadget(window: Ptr<Window> = A0, gadget: Ptr<Gadget> = A1) -> i32
            = |os, window, gadget| remove_g_list(os, window, gadget, 1);
        -438 AddGList(
            window: Ptr<Window> = A0, first: Ptr<Gadget> = A1, position: u16 = D0, count: u16 = D1,
            requester: Ptr<Requester> = A2
        ) -> u32 = add_g_list;
        -444 RemoveGList(window: Ptr<Window> = A0, first: Ptr<Gadget> = A1, count: u16 = D0) -> i32 = remove_g_list;
    }
    steps {
        RemoveGListAgain(window: Ptr<Window>, first: Ptr<Gadget>, count: u16) -> i32 = remove_g_list;
    }
}

/// Up to `count` gadgets. The link of the last one may be anything.
pub fn take(os: &Context, first: Ptr<Gadget>, count: u16) -> Result<Vec<Ptr<Gadget>>> {
    if (count as i16) < 0 {
        return list(os, first);
    }
    Ok(std::iter::successors(first.non_null(), |gadget| os.get(gadget.next()).non_null()).take(count.into()).collect())
}

fn link(os: &mut Context, place: GadgetPlace, gadgets: &[Ptr<Gadget>]) {
    let last = gadgets.iter().fold(place.list(), |field, &gadget| {
        os.set(field, gadget);
        gadget.next()
    });
    os.set(last, Ptr::NULL);
}

fn add_g_list(
    os: &mut Context,
    window: Ptr<Window>,
    first: Ptr<Gadget>,
    position: u16,
    count: u16,
    requester: Ptr<Requester>,
) -> Result<Flow<u32>> {
    check_window(os, window)?;
    let (place, added) = (GadgetPlace::of(os, first, window, requester), take(os, first, count)?);
    // A gadget that is added twice would make the list a circle.
    let again: std::collections::BTreeSet<_> = added.iter().collect();
    let mut all = list(os, os.get(place.list()))?;
    all.retain(|gadget| !again.contains(gadget));
    let (position, mut calls) = (all.len().min(position.into()), CallQueue::default());
    all.splice(position..position, added.iter().copied());
    link(os, place, &all);
    layout::queue_arrival(os, place, &added, &mut calls)?;
    calls.run(os, position as u32)
}

fn remove_g_list(os: &mut Context, window: Ptr<Window>, first: Ptr<Gadget>, count: u16) -> Result<Flow<i32>> {
    check_window(os, window)?;
    for requester in [Ptr::NULL].into_iter().chain(requester::of_window(os, window)?) {
        let place = GadgetPlace { window, requester };
        let mut all = list(os, os.get(place.list()))?;
        let Some(position) = all.iter().position(|&gadget| gadget == first) else { continue };
        let removed: Vec<_> = all.drain(position..all.len().min(position + usize::from(count))).collect();
        if active::current(os).is_some_and(|active| removed.contains(&active.gadget)) {
            let call = if active::is_held(os) {
                Call::vector(os.base(&GRAPHICS), lvo::WaitTOF)
            } else {
                let mut calls = CallQueue::default();
                active::abort(os, &mut calls)?;
                calls.into_call(os)
            };
            return Ok(Flow::call(call, RemoveGListAgain(window, first, count)));
        }
        if let Some(last) = removed.last() {
            os.set(last.next(), Ptr::NULL);
        }
        link(os, place, &all);
        os.state.intuition.pressed.take_if(|pressed| removed.contains(pressed));
        return Ok(Flow::Done(position as i32));
    }
    Ok(Flow::Done(-1))
}

/// The gadget after or before this one that a tab goes to. It is the same one if no other will do.
pub fn tab_neighbour(
    os: &Context,
    place: GadgetPlace,
    gadget: Ptr<Gadget>,
    backwards: bool,
) -> Result<Option<Ptr<Gadget>>> {
    let mut all = list(os, os.get(place.list()))?;
    if backwards {
        all.reverse();
    }
    let after = all.iter().position(|&other| other == gadget).map_or(0, |position| position + 1);
    all.rotate_left(after);
    Ok(all.into_iter().find(|other| os.get(other.flags()) & (GFLG_TABCYCLE | GFLG_DISABLED) == GFLG_TABCYCLE))
}
