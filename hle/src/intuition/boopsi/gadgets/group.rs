//! groupgclass: gadgets that are placed, drawn and disposed of as one.

use spellbound_amiga::exec::List;

use super::attributes::{GA_LEFT, GA_TOP};
use crate::exec::lists;
use crate::intuition::boopsi::objects::{self, members};
use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, done, pack, read_pair};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::gadget_info::select_box;
use crate::intuition::{box_contains, read_box, write_box};
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    steps {
        GroupMemberTested(group: Ptr<Group>, test: Ptr<GpHitTest>, index: u32) -> u32 = member_tested;
    }
}

layout! {
    /// `active` is the member that was last hit.
    Group[88] {
        0 gadget: Gadget,
        68 members: List,
        84 active: Ptr<Gadget>,
    }
}

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let group = method.object.cast::<Group>();
    match method.id {
        OM_NEW => done(super::make(os, method, init)?),
        OM_DISPOSE => objects::dispose_with_members(os, group, group.members()),
        OM_SET | OM_UPDATE => set(os, group, &method.tags(os)?),
        OM_ADDMEMBER => add_member(os, group, method.member(os)),
        OM_REMMEMBER => {
            let member = method.member(os);
            if os.get(group.active()) == member {
                os.set(group.active(), Ptr::NULL);
            }
            objects::invoke(os, member, &[OM_REMOVE])
        }
        GM_RENDER | GM_LAYOUT => {
            let mut calls = CallQueue::default();
            for member in members::<Gadget>(os, group.members())? {
                objects::queue_message(&mut calls, member, method.message);
            }
            calls.run(os, 0)
        }
        GM_HITTEST => hit_test(os, group, method.message.cast(), 0),
        GM_GOACTIVE | GM_HANDLEINPUT | GM_GOINACTIVE => forward(os, group, method),
        _ => super::dispatch(os, method),
    }
}

fn init(os: &mut Context, group: Ptr<Group>, _: &Tags) -> Result<bool> {
    let [left, top, ..] = read_box(os, group.gadget().bounds());
    write_box(os, group.gadget().bounds(), [left, top, 0, 0]);
    lists::new_list(os, group.members());
    Ok(true)
}

fn queue_move(os: &mut Context, calls: &mut CallQueue, member: Ptr<Gadget>, [x, y]: [i32; 2]) -> Result<()> {
    let [left, top, ..] = read_box(os, member.bounds());
    let tags = [(GA_LEFT, (left + x).raw()), (GA_TOP, (top + y).raw())];
    objects::queue_attributes(os, calls, member, OM_SET, &tags, (Ptr::NULL, 0))
}

/// The members move with the group.
fn set(os: &mut Context, group: Ptr<Group>, tags: &Tags) -> MethodResult {
    let (mut calls, old) = (CallQueue::default(), read_box(os, group.gadget().bounds()));
    let has_changed = super::set(os, group.gadget(), tags);
    let new = read_box(os, group.gadget().bounds());
    if new[..2] != old[..2] {
        for member in members(os, group.members())? {
            queue_move(os, &mut calls, member, [new[0] - old[0], new[1] - old[1]])?;
        }
    }
    calls.run(os, has_changed.into())
}

/// A new member's position counts from the group's corner, and the group grows to hold it.
fn add_member(os: &mut Context, group: Ptr<Group>, member: Ptr<Gadget>) -> MethodResult {
    if member.is_null() {
        return done(0);
    }
    let (mut calls, [left, top, width, height]) = (CallQueue::default(), read_box(os, group.gadget().bounds()));
    let area = read_box(os, member.bounds());
    write_box(os, group.gadget().bounds(), [left, top, width.max(area[0] + area[2]), height.max(area[1] + area[3])]);
    queue_move(os, &mut calls, member, [left, top])?;
    objects::queue(os, &mut calls, member, &[OM_ADDTAIL, group.members().raw()])?;
    calls.run(os, 1)
}

/// A point that counts from the group's corner, as it counts from a member's.
fn translate(os: &Context, group: Ptr<Group>, member: Ptr<Gadget>, info: Ptr<GadgetInfo>, at: Ptr<i16>) -> [i32; 2] {
    let (outer, inner, point) = (select_box(os, group.gadget(), info), select_box(os, member, info), read_pair(os, at));
    [0, 1].map(|axis| point[axis] + outer[axis] - inner[axis])
}

/// Asks the members under the mouse, starting with the one at this index.
fn hit_test(os: &mut Context, group: Ptr<Group>, test: Ptr<GpHitTest>, first: u32) -> MethodResult {
    let info = os.get(test.info());
    for (index, member) in (0..).zip(members::<Gadget>(os, group.members())?).skip(first as usize) {
        let (point, [_, _, width, height]) =
            (translate(os, group, member, info, test.mouse()), select_box(os, member, info));
        if os.get(member.flags()) & GFLG_DISABLED == 0 && box_contains([0, 0, width, height], point) {
            let mut calls = CallQueue::default();
            os.set(group.active(), member);
            objects::queue(os, &mut calls, member, &[GM_HITTEST, info.raw(), pack(point)])?;
            return Ok(Flow::call(calls.into_call(os), GroupMemberTested(group, test, index)));
        }
    }
    os.set(group.active(), Ptr::NULL);
    done(0)
}

fn member_tested(os: &mut Context, group: Ptr<Group>, test: Ptr<GpHitTest>, index: u32) -> MethodResult {
    if os.returned.d0::<u32>() != 0 { done(GMR_GADGETHIT) } else { hit_test(os, group, test, index.saturating_add(1)) }
}

fn forward(os: &mut Context, group: Ptr<Group>, method: Method) -> MethodResult {
    let Some(member) = os.get(group.active()).non_null() else { return done(GMR_NOREUSE) };
    let input = method.message.cast::<GpInput>();
    let mut words = [0, 1, 2, 3, 4, 5].map(|index| os.get(method.message.method_id().index(index)));
    if method.id != GM_GOINACTIVE {
        words[4] = pack(translate(os, group, member, os.get(input.info()), input.mouse()));
    }
    objects::invoke(os, member, &words)
}
