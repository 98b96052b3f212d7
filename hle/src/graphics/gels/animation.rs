//! Objects made of components, each of which cycles through a sequence of bobs.

use spellbound_amiga::exec::{MEMF_CHIP, MEMF_CLEAR};

use super::collision::init_masks;
use super::types::*;
use super::{add_bob, area, follow, plane_size};
use crate::exec::memory;
use crate::graphics::draw_job;
use crate::graphics::raster_types::RastPort;
use crate::prelude::*;
use crate::rom::Code;

type Rp = Ptr<RastPort>;
type Object = Ptr<AnimOb>;
type Component = Ptr<AnimComp>;

declare! {
    functions {
        -156 AddAnimOb(object: Object = A0, key: Ptr<Object> = A1, rp: Rp = A2) -> () = add_anim_ob;
        -162 Animate(key: Ptr<Object> = A0, rp: Rp = A1) -> ()
            = |os: &mut Context, key, rp| move_object(os, os.get(key), rp);
        -168 GetGBuffers(object: Object = A0, rp: Rp = A1, double: u16 = D0) -> bool = get_g_buffers;
        -174 InitGMasks(object: Object = A0) -> () = |os: &mut Context, object| {
            bobs(os, object)?.into_iter().try_for_each(|bob| init_masks(os, os.get(bob.bob_vsprite())))
        };
        -600 FreeGBuffers(object: Object = A0, rp: Rp = A1, double: u16 = D0) -> () = free_g_buffers;
    }
    steps {
        AnimObMoved(object: Object, rp: Rp) -> () = object_moved;
        AnimCompTimed(object: Object, component: Component, rp: Rp) -> () = component_timed;
    }
}

/// Positions have this many bits of fraction.
const ANFRACSIZE: u32 = 6;

fn components(os: &Context, object: Object) -> Result<Vec<Component>> {
    follow(os, os.get(object.head_comp()), AnimComp::next_comp)
}

/// The bobs of every sequence of every component of an object.
fn bobs(os: &Context, object: Object) -> Result<Vec<Ptr<Bob>>> {
    let sequences = components(os, object)?.into_iter().map(|first| follow(os, first, AnimComp::next_seq));
    let mut bobs: Vec<_> =
        sequences.collect::<Result<Vec<_>>>()?.concat().iter().map(|it| os.get(it.anim_bob())).collect();
    bobs.sort_unstable();
    bobs.dedup();
    Ok(bobs)
}

fn add_anim_ob(os: &mut Context, object: Object, key: Ptr<Object>, rp: Rp) -> Result<()> {
    let next = os.replace(key, object);
    os.set(object.next_ob(), next);
    os.set(object.prev_ob(), Ptr::NULL);
    next.non_null().into_iter().for_each(|next| os.set(next.prev_ob(), object));
    for component in components(os, object)? {
        os.set(component.timer(), os.get(component.time_set()));
        add_bob(os, os.get(component.anim_bob()), rp)?;
    }
    Ok(())
}

/// Adds one pair of coordinates to another.
fn add_pair(os: &mut Context, to: Ptr<i16>, from: Ptr<i16>) {
    (0..2).for_each(|axis| _ = os.add(to.index(axis), os.get(from.index(axis)).into()));
}

/// Calls a program's routine, if there is one.
fn routine_call<T>(os: &mut Context, routine: Ptr<Ptr>, argument: Ptr<T>) -> Call {
    os.charge(200);
    draw_job::c_call(os.get(routine).non_null().unwrap_or(Code::Return.address()), [argument.address(), 0])
}

fn move_object(os: &mut Context, object: Object, rp: Rp) -> Flow<()> {
    if object.is_null() {
        return Flow::Done(());
    }
    os.add(object.clock(), 1);
    os.set(object.old_position().cast::<u32>(), os.get(object.position().cast()));
    add_pair(os, object.position(), object.velocity());
    add_pair(os, object.velocity(), object.acceleration());
    Flow::call(routine_call(os, object.routine(), object), AnimObMoved(object, rp))
}

fn object_moved(os: &mut Context, object: Object, rp: Rp) -> Result<Flow<()>> {
    time_component(os, object, os.get(object.head_comp()), rp)
}

fn time_component(os: &mut Context, object: Object, mut component: Component, rp: Rp) -> Result<Flow<()>> {
    if component.is_null() {
        return Ok(move_object(os, os.get(object.next_ob()), rp));
    }
    if os.get(component.timer()) > 0 && os.add(component.timer(), -1) == 0 {
        let new = os.get(component.next_seq()).non_null().unwrap_or(component);
        let (prev, next) = (os.get(component.prev_comp()), os.get(component.next_comp()));
        os.set(new.prev_comp(), prev);
        os.set(new.next_comp(), next);
        os.set(prev.non_null().map_or(object.head_comp(), |prev| prev.next_comp()), new);
        next.non_null().into_iter().for_each(|next| os.set(next.prev_comp(), new));
        os.set(new.timer(), os.get(new.time_set()));
        if os.get(new.flags()) & RINGTRIGGER != 0 {
            add_pair(os, object.position(), object.ring_trans());
        }
        os.set_bits(os.get(component.anim_bob()).flags(), BOBSAWAY);
        add_bob(os, os.get(new.anim_bob()), rp)?;
        component = new;
    }
    Ok(Flow::call(routine_call(os, component.routine(), component), AnimCompTimed(object, component, rp)))
}

fn component_timed(os: &mut Context, object: Object, component: Component, rp: Rp) -> Result<Flow<()>> {
    let gel = os.get(os.get(component.anim_bob()).bob_vsprite());
    for (axis, (to, offset)) in (0..).zip([(gel.y(), component.y_trans()), (gel.x(), component.x_trans())]) {
        let position = i32::from(os.get(object.position().index(axis))) + i32::from(os.get(offset));
        os.set(to, ((position + (1 << (ANFRACSIZE - 1))) >> ANFRACSIZE) as i16);
    }
    time_component(os, object, os.get(component.next_comp()), rp)
}

/// Where the address of each of a bob's buffers goes, and its size. A packet comes before the buffer that it holds.
fn buffer(os: &Context, bob: Ptr<Bob>, rp: Rp, index: usize) -> (Ptr<Ptr>, u32) {
    let gel = os.get(bob.bob_vsprite());
    let background = plane_size(os, gel) * u32::from(os.get(os.get(rp.bit_map()).depth()).min(8));
    [
        (bob.save_buffer(), background),
        (gel.border_line(), area(os, gel).width() as u32 / 8),
        (gel.coll_mask(), plane_size(os, gel)),
        (bob.d_buffer().cast(), DBufPacket::SIZE),
        (os.get(bob.d_buffer()).buf_buffer(), background),
    ][index]
}

fn buffers(double: u16) -> std::ops::Range<usize> {
    0..if double != 0 { 5 } else { 3 }
}

fn get_g_buffers(os: &mut Context, object: Object, rp: Rp, double: u16) -> Result<bool> {
    for bob in bobs(os, object)? {
        for index in buffers(double) {
            let (field, size) = buffer(os, bob, rp, index);
            let Some(block) = memory::allocate(os, size, MEMF_CHIP | MEMF_CLEAR)? else { return Ok(false) };
            os.set(field, block);
        }
        os.set(bob.image_shadow(), os.get(os.get(bob.bob_vsprite()).coll_mask()));
    }
    Ok(true)
}

fn free_g_buffers(os: &mut Context, object: Object, rp: Rp, double: u16) -> Result<()> {
    draw_job::finish_blit(os);
    for bob in bobs(os, object)? {
        let has_packet = !os.get(bob.d_buffer()).is_null();
        for index in buffers(double * u16::from(has_packet)).rev() {
            let (field, size) = buffer(os, bob, rp, index);
            let block = os.replace(field, Ptr::NULL);
            memory::free(os, block, size)?;
        }
        os.set(bob.image_shadow(), Ptr::NULL);
    }
    Ok(())
}
