//! Recognises runaway recursion.
//!
//! Programs move their stacks without telling exec, so a stack pointer that is out of bounds proves nothing. Recursion
//! leaves a trail, though: one return address over and over, from the stack pointer up to where it began. The stack has
//! overflowed if that trail has left the block of memory that it began in, or has run over its own code.

use std::cmp::Reverse;
use std::ops::Range;

use super::exceptions::follows_call;
use super::{boot, tasks};
use crate::prelude::*;

/// How far a stack may overflow before the run stops. Many programs survive a small overflow.
const MAX_OVERRUN: u32 = 64 << 10;
/// The bytes above the stack pointer in which a return address must repeat.
const WINDOW: u32 = 32 << 10;
const MIN_REPEATS: usize = 3;
const MAX_CANDIDATES: usize = 8;
/// Room for the frames that are not part of the recursion.
const SLACK: u32 = 1024;
const VECTOR_TABLE_SIZE: u32 = 0x400;

struct Trail {
    return_address: u32,
    /// From a frame below the lowest copy of the address to the highest copy.
    extent: Range<u32>,
}

/// The fault for the overflow of either stack, if there is one. After a crash, any overflow is taken for its cause.
pub fn find(os: &mut Context, crash: Option<&Fault>) -> Option<Fault> {
    let has_crashed = crash.is_some();
    os.sys().non_null()?;
    let ram = boot::ram(os);
    let user = os.board().usp();
    let pointers = [Some(user), os.in_supervisor_mode().then(|| os.sp::<u8>().address())];
    let trail = pointers.into_iter().enumerate().find_map(|(stack, sp)| {
        let sp = sp.filter(|&sp| !is_in_bounds(os, &ram, sp))?;
        // A search is slow, and most stacks that are out of bounds have only been moved, and stay where they are.
        let searched = &mut os.state.exec.searched_stacks[stack];
        if !has_crashed && searched.is_some_and(|last| last.abs_diff(sp) < SLACK) {
            return None;
        }
        *searched = Some(sp);
        overflow_at(os, &ram, sp, has_crashed)
    })?;
    let (place, size) = (os.place(Ptr::at(trail.return_address)), trail.extent.len() as u32);
    let then = crash.map(|crash| format!("; then {}", crash.cause())).unwrap_or_default();
    let cause = format!("stack overflow: the recursive call that returns to {place} has filled {size} bytes{then}");
    let advice = crash.into_iter().flat_map(Fault::advice).cloned();
    Some(Fault::new(FaultKind::StackOverflow { place, size }, cause).with_advice(advice))
}

fn is_ram(ram: &[Range<u32>], addresses: Range<u32>) -> bool {
    ram.iter().any(|region| region.start <= addresses.start && addresses.end <= region.end)
}

/// This reads only RAM: the system's pointers may have been overwritten, and reading a chip's register has side
/// effects.
fn is_in_bounds(os: &Context, ram: &[Range<u32>], sp: u32) -> bool {
    let holds = |lower, upper| (os.get::<Ptr>(lower).address()..=os.get::<Ptr>(upper).address()).contains(&sp);
    let (sys, task) = (os.sys(), os.this_task());
    let is_task = is_ram(ram, task.address()..task.address().saturating_add(spellbound_amiga::exec::Task::SIZE));
    is_task && tasks::is_alive(os, task) && {
        holds(task.sp_lower(), task.sp_upper()) || holds(sys.sys_stk_lower(), sys.sys_stk_upper())
    }
}

fn overflow_at(os: &Context, ram: &[Range<u32>], sp: u32, has_crashed: bool) -> Option<Trail> {
    let (allowed, slack) = if has_crashed { (0, WINDOW) } else { (MAX_OVERRUN, SLACK) };
    let has_overflowed = |trail: &Trail, lowest: u32| {
        let block = os.state.exec.owners.start_of_block_at(trail.extent.end);
        let has_hit_code = (lowest..trail.extent.end).contains(&trail.return_address);
        block.is_some_and(|start| start.saturating_sub(lowest) > allowed)
            || has_hit_code && trail.extent.len() as u32 > allowed.max(SLACK)
    };
    let region = ram.iter().find(|region| (region.start..=region.end).contains(&sp));
    let mut above = region.into_iter().flat_map(|region| trails(os, ram, sp & !1..region.end, slack));
    // The stack pointer may have gone on through the bottom of a region, and be anywhere by now.
    let mut bottoms = ram.iter().flat_map(|region| trails(os, ram, region.clone(), 2 * SLACK));
    above.find(|trail| has_overflowed(trail, sp)).or_else(|| {
        bottoms.find(|trail| trail.extent.len() as u32 > MAX_OVERRUN && has_overflowed(trail, trail.extent.start))
    })
}

/// Each long that starts on a word in this range, with its address.
fn longs(os: &Context, range: Range<u32>) -> Vec<(u32, u32)> {
    let bytes = os.read_block(Ptr::at(range.start), range.len() as u32).unwrap_or_default();
    let values = bytes.windows(4).step_by(2).map(|long| u32::from_be_bytes([long[0], long[1], long[2], long[3]]));
    values.zip(range.step_by(2)).collect()
}

/// The trails that start within `slack` bytes and a few frames of the bottom of `area`, the likeliest first.
fn trails(os: &Context, ram: &[Range<u32>], area: Range<u32>, slack: u32) -> Vec<Trail> {
    let mut found = longs(os, area.start..area.end.min(area.start + WINDOW));
    found.retain(|&(value, _)| value % 2 == 0 && value >= VECTOR_TABLE_SIZE && is_ram(ram, value - 6..value));
    found.sort_unstable();
    let repeated = found.chunk_by(|a, b| a.0 == b.0).filter(|copies| copies.len() >= MIN_REPEATS);
    let mut candidates: Vec<_> = repeated.map(|copies| (follows_call(os, Ptr::at(copies[0].0)), copies)).collect();
    candidates.retain(|&(is_after_call, copies)| is_after_call || os.state.segments.locate(copies[0].0).is_some());
    candidates.sort_by_key(|&(is_after_call, copies)| Reverse((is_after_call, copies.len())));

    let follow = |(is_after_call, copies): (bool, &[(u32, u32)])| {
        let (&(return_address, first), &(_, mut last)) = (copies.first()?, copies.last()?);
        let frame_size = (last - first) / (copies.len() as u32 - 1);
        let longest_gap = 2 * frame_size + SLACK;
        if first - area.start > slack + longest_gap {
            return None;
        }
        let next = |after: u32| longs(os, after + 2..area.end.min(after + longest_gap));
        while let Some((_, place)) = next(last).into_iter().rfind(|&(value, _)| value == return_address) {
            last = place;
        }
        // The call may be gone because the stack has overwritten it. Otherwise this is a table of pointers.
        let is_overwritten = (area.start..last).contains(&return_address);
        (is_after_call || is_overwritten)
            .then_some(Trail { return_address, extent: first.saturating_sub(frame_size)..last })
    };
    candidates.into_iter().take(MAX_CANDIDATES).filter_map(follow).collect()
}
