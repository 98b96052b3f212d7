//! Gadget help: telling a program what the mouse has come to rest on.

use std::collections::BTreeMap;

use super::active::Active;
use super::types::*;
use super::{has_more_flag, is_open, layout, list, select};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::idcmp::{self, IDCMP_GADGETHELP, Notification};
use crate::intuition::types::*;
use crate::intuition::{check_window, input, mouse};
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

declare! {
    functions {
        -828 HelpControl(window: Ptr<Window> = A0, flags: Bits = D0) -> () = help_control;
    }
    steps {
        GadgetHelpTested(window: Ptr<Window>, gadget: Ptr<Gadget>, position: u32) -> bool = tested;
    }
}

const WA_HELP_GROUP: u32 = TAG_USER + 99 + 0x38;
const WA_HELP_GROUP_WINDOW: u32 = TAG_USER + 99 + 0x39;
const HC_GADGETHELP: u32 = 1;
const NOTHING_PARTICULAR: u16 = !0;
/// The mouse is at rest if it has gone no further than this between two timer events.
const MAX_DRIFT: u32 = 6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The windows that have a group, or have had help turned on.
    windows: BTreeMap<Ptr<Window>, Membership>,
    /// Where the mouse was at the last timer event, and at the last test.
    seen_at: [i32; 2],
    tested_at: Option<[i32; 2]>,
    /// The address and code of the last message.
    told: Option<(Ptr, u16)>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Membership {
    group: Option<u32>,
    is_on: bool,
}

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut super::state(os).help
}

/// Records the help group of a new window, replacing any record of a closed window at the same address. It has help on
/// if its group has.
pub fn join_group(os: &mut Context, window: Ptr<Window>, tags: &Tags) {
    let windows = &mut state(os).windows;
    windows.remove(&window);
    let of_other = || windows.get(&tags.get(WA_HELP_GROUP_WINDOW)?)?.group;
    if let group @ Some(_) = tags.get(WA_HELP_GROUP).or_else(of_other) {
        let is_on = windows.values().any(|other| other.group == group && other.is_on);
        windows.insert(window, Membership { group, is_on });
    }
}

pub fn leave_group(os: &mut Context, window: Ptr<Window>) {
    state(os).windows.remove(&window);
}

fn help_control(os: &mut Context, window: Ptr<Window>, Bits(flags): Bits) -> Result<()> {
    check_window(os, window)?;
    let state = state(os);
    let group = state.windows.entry(window).or_default().group;
    for (_, member) in
        state.windows.iter_mut().filter(|(other, it)| **other == window || group.is_some() && it.group == group)
    {
        member.is_on = flags & HC_GADGETHELP != 0;
    }
    (state.tested_at, state.told) = (None, None);
    Ok(())
}

/// For a timer event, which is not used up.
pub fn tick(os: &mut Context) -> Result<Flow<bool>> {
    let (active, now) = (input::active_window(os), mouse::position(os));
    let state = state(os);
    let Some(&Membership { group, is_on: true }) = state.windows.get(&active) else { return Ok(Flow::Done(false)) };
    let before = std::mem::replace(&mut state.seen_at, now);
    if (0..2).any(|i| now[i].abs_diff(before[i]) > MAX_DRIFT) || state.tested_at.replace(now) == Some(now) {
        return Ok(Flow::Done(false));
    }
    let beneath = mouse::window_beneath(os)?;
    let windows = &self::state(os).windows;
    let is_in_group = |window: &_| group.is_some() && windows.get(window).is_some_and(|member| member.group == group);
    match beneath.filter(|window| *window == active || is_in_group(window)) {
        Some(window) => search(os, window, 0),
        None => tell(os, active, Ptr::NULL, NOTHING_PARTICULAR),
    }
}

fn search(os: &mut Context, window: Ptr<Window>, from: u32) -> Result<Flow<bool>> {
    let (place, mut calls) = (select::live_place(os, window), CallQueue::default());
    for (position, gadget) in (0..).zip(list(os, os.get(place.list()))?).skip(from as usize) {
        let bounds = |os: &Context, domain| layout::bounding_box(os, gadget, domain);
        if has_more_flag(os, gadget, GMORE_GADGETHELP)
            && select::queue_test(os, Active { gadget, place }, GM_HELPTEST, bounds, &mut calls)?
        {
            return Ok(Flow::call(calls.into_call(os), GadgetHelpTested(window, gadget, position)));
        }
    }
    tell(os, window, window.cast(), NOTHING_PARTICULAR)
}

fn tested(os: &mut Context, window: Ptr<Window>, gadget: Ptr<Gadget>, position: u32) -> Result<Flow<bool>> {
    match os.returned.d0::<u32>() {
        _ if !is_open(os, window) => Ok(Flow::Done(false)),
        0 => search(os, window, position.saturating_add(1)),
        answer => tell(os, window, gadget.cast(), answer as u16),
    }
}

fn tell(os: &mut Context, window: Ptr<Window>, address: Ptr, code: u16) -> Result<Flow<bool>> {
    if state(os).told.replace((address, code)) != Some((address, code)) {
        idcmp::send(os, window, Notification { address, code, ..Notification::of(IDCMP_GADGETHELP) })?;
    }
    Ok(Flow::Done(false))
}
