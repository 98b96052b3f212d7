//! Intermediate Copper lists: the system's own, and those that programs add to a viewport.

use spellbound_amiga::custom;

use super::types::*;
use crate::exec::memory;
use crate::prelude::*;

declare! {
    functions {
        -366 CBump(list: Ptr<UCopList> = A1) -> () = c_bump;
        -372 CMove(list: Ptr<UCopList> = A1, register: Bits = D0, value: u16 = D1) -> bool
            = |os, list, register: Bits, value| put(os, list, CopperOp::Move(register.0 as u16 & 0x1FE, value));
        -378 CWait(list: Ptr<UCopList> = A1, line: i16 = D0, clock: u16 = D1) -> bool
            = |os, list, line: i16, clock| put(os, list, CopperOp::Wait(line.into(), clock));
        -540 FreeVPortCopLists(view_port: Ptr<ViewPort> = A0) -> () = free_v_port_cop_lists;
        -546 FreeCopList(list: Ptr<CopList> = A0) -> () = free_cop_list;
        -594 UCopperListInit(list: Ptr<UCopList> = A0, count: u16 = D0) -> Ptr<CopList> = u_copper_list_init;
    }
}

const COPPER_MOVE: u16 = 0;
const COPPER_WAIT: u16 = 1;
const CPRNXTBUF: u16 = 2;
pub const CPR_NT_LOF: u16 = 0x8000;
pub const CPR_NT_SHT: u16 = 0x4000;
/// Instructions in a block that is added when a user's list fills up.
const BLOCK: u16 = 16;
/// This is several times the instructions that the Copper can run in a frame.
const MAX_LIST_LEN: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopperOp {
    /// A register's offset and its value.
    Move(u16, u16),
    /// A line and a colour clock.
    Wait(i32, u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: CopperOp,
    /// `CPR_NT_LOF` or `CPR_NT_SHT`, if one field of an interlaced display leaves it out.
    pub not_in: u16,
}

impl Instruction {
    pub fn set(register: Ptr<u16>, value: u16) -> Self {
        Self { op: CopperOp::Move(offset_of(register), value), not_in: 0 }
    }

    pub fn wait(line: i32) -> Self {
        Self { op: CopperOp::Wait(line, 0), not_in: 0 }
    }
}

pub fn offset_of(register: Ptr<u16>) -> u16 {
    (register.address() - custom::BASE) as u16
}

fn write(os: &mut Context, at: Ptr<CopIns>, instruction: Instruction) {
    let (code, first, second) = match instruction.op {
        CopperOp::Move(register, value) => (COPPER_MOVE, register, value),
        CopperOp::Wait(line, clock) => (COPPER_WAIT, line as u16, clock),
    };
    os.set(at.op_code(), code | instruction.not_in);
    os.set(at.dest_addr(), first);
    os.set(at.dest_data(), second);
}

/// The instructions of a list and of the blocks that follow it.
pub fn read(os: &Context, list: Ptr<CopList>) -> Result<Vec<Instruction>> {
    let mut instructions = Vec::new();
    for block in super::chain(os, list, CopList::next)? {
        let first = os.get(block.cop_ins());
        for at in (0..os.get(block.count()).into()).map(|i| first.index(i)) {
            let code = os.get(at.op_code());
            let op = match code & 3 {
                COPPER_MOVE => CopperOp::Move(os.get(at.dest_addr()) & 0x1FE, os.get(at.dest_data())),
                COPPER_WAIT => CopperOp::Wait(os.get(at.v_wait_pos()).into(), os.get(at.h_wait_pos())),
                _ => break,
            };
            instructions.push(Instruction { op, not_in: code & (CPR_NT_LOF | CPR_NT_SHT) });
        }
        if instructions.len() > MAX_LIST_LEN {
            return Err(Fault::misuse(format!("the Copper list at {list:?} has no end")));
        }
    }
    Ok(instructions)
}

fn new_block(os: &mut Context, room: u16) -> Result<Option<Ptr<CopList>>> {
    let Some(block) = memory::allocate_own::<CopList>(os, CopList::SIZE)? else { return Ok(None) };
    let Some(first) = memory::allocate_own(os, u32::from(room) * CopIns::SIZE)? else {
        return memory::free(os, block, CopList::SIZE).map(|()| None);
    };
    os.set(block.cop_ins(), first);
    os.set(block.cop_ptr(), first);
    os.set(block.max_count(), room);
    Ok(Some(block))
}

/// Makes these a viewport's display instructions, and says whether there was memory for them.
pub fn store(os: &mut Context, view_port: Ptr<ViewPort>, instructions: &[Instruction]) -> Result<bool> {
    store_in(os, view_port, view_port.dsp_ins(), instructions)
}

/// As [`store`], for any of a viewport's lists.
pub fn store_in(
    os: &mut Context,
    view_port: Ptr<ViewPort>,
    field: Ptr<Ptr<CopList>>,
    instructions: &[Instruction],
) -> Result<bool> {
    let count = instructions.len() as u16;
    let mut list = os.get(field);
    if list.is_null() || os.get(list.max_count()) < count {
        free_cop_list(os, list)?;
        list = new_block(os, count)?.unwrap_or_default();
        os.set(field, list);
    }
    if list.is_null() {
        return Ok(false);
    }
    let first = os.get(list.cop_ins());
    instructions.iter().zip(0..).for_each(|(&instruction, i)| write(os, first.index(i), instruction));
    os.set(list.view_port(), view_port);
    os.set(list.count(), count);
    os.set(list.cop_ptr(), first.index(count.into()));
    Ok(true)
}

pub fn free_cop_list(os: &mut Context, list: Ptr<CopList>) -> Result<()> {
    for block in super::chain(os, list, CopList::next)? {
        os.state.graphics.placements.retain(|placement| placement.list != block);
        memory::free(os, os.get(block.cop_ins()), u32::from(os.get(block.max_count())) * CopIns::SIZE)?;
        memory::free(os, block, CopList::SIZE)?;
    }
    Ok(())
}

pub fn free_v_port_cop_lists(os: &mut Context, view_port: Ptr<ViewPort>) -> Result<()> {
    for field in [view_port.dsp_ins(), view_port.spr_ins(), view_port.clr_ins()] {
        let list = os.replace(field, Ptr::NULL);
        free_cop_list(os, list)?;
    }
    let first = os.replace(view_port.u_cop_ins(), Ptr::NULL);
    for list in super::chain(os, first, UCopList::next)? {
        free_cop_list(os, os.get(list.first_cop_list()))?;
        memory::free(os, list, UCopList::SIZE)?;
    }
    Ok(())
}

/// A list that has been used before is emptied and keeps its blocks.
fn u_copper_list_init(os: &mut Context, list: Ptr<UCopList>, count: u16) -> Result<Ptr<CopList>> {
    if os.get(list.first_cop_list()).is_null() {
        // One more instruction leads to the next block.
        let block = new_block(os, count.clamp(1, i16::MAX as u16 - 1) + 1)?;
        os.set(list.first_cop_list(), block.unwrap_or_default());
    }
    let first = os.get(list.first_cop_list());
    for block in super::chain(os, first, CopList::next)? {
        os.set(block.count(), 0);
        os.set(block.cop_ptr(), os.get(block.cop_ins()));
    }
    os.set(list.cop_list(), first);
    Ok(first)
}

/// Writes the instruction that `CBump` will keep.
fn put(os: &mut Context, list: Ptr<UCopList>, op: CopperOp) -> Result<bool> {
    if os.get(list.cop_list()).is_null() && u_copper_list_init(os, list, BLOCK)?.is_null() {
        return Ok(false);
    }
    write(os, os.get(os.get(list.cop_list()).cop_ptr()), Instruction { op, not_in: 0 });
    Ok(true)
}

fn c_bump(os: &mut Context, list: Ptr<UCopList>) -> Result<()> {
    let Some(block) = os.get(list.cop_list()).non_null() else { return Ok(()) };
    let (count, following) = (os.get(block.count()).saturating_add(1), os.get(block.cop_ptr()).index(1));
    if count.saturating_add(1) >= os.get(block.max_count()) {
        let next = match os.get(block.next()).non_null() {
            Some(next) => next,
            None => match new_block(os, BLOCK)? {
                Some(next) => next,
                None => return Ok(()),
            },
        };
        os.set(block.next(), next);
        os.set(following.op_code(), CPRNXTBUF);
        os.set(following.next_list(), next);
        os.set(list.cop_list(), next);
    }
    os.set(block.count(), count);
    os.set(block.cop_ptr(), following);
    Ok(())
}
