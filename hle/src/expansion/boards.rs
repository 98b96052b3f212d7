//! Zorro II boards: their descriptions, their nibble-wide registers and the 64 KB slots that they occupy.

use std::ops::Range;

use spellbound_amiga::exec::Node;

use super::base;
use crate::exec::{lists, memory};
use crate::prelude::*;

declare! {
    functions {
        -30 AddConfigDev(device: Ptr<ConfigDev> = A0) -> () = add_config_dev;
        -42 AllocBoardMem(size_code: u8 = D0) -> i32 = alloc_board_mem;
        -48 AllocConfigDev() -> Ptr<ConfigDev> = alloc_config_dev;
        -54 AllocExpansionMem(slots: u32 = D0, offset: u32 = D1) -> i32 = alloc_expansion_mem;
        -60 ConfigBoard(board: Ptr = A0, device: Ptr<ConfigDev> = A1) -> u32 = config_board;
        -66 ConfigChain(board: Ptr = A0) -> u32 = config_chain;
        -72 FindConfigDev(last: Ptr<ConfigDev> = A0, manufacturer: i32 = D0, product: i32 = D1) -> Ptr<ConfigDev>
            = find;
        -78 FreeBoardMem(start: u32 = D0, size_code: u8 = D1) -> ()
            = |os, start, code| free(os, start, slots_for(code));
        -84 FreeConfigDev(device: Ptr<ConfigDev> = A0) -> () = |os, device| memory::free(os, device, ConfigDev::SIZE);
        -90 FreeExpansionMem(start: u32 = D0, slots: u32 = D1) -> () = free;
        -96 ReadExpansionByte(board: Ptr = A0, offset: u32 = D0) -> u8 = read_byte;
        -102 ReadExpansionRom(board: Ptr = A0, device: Ptr<ConfigDev> = A1) -> u32 = read_rom;
        -108 RemConfigDev(device: Ptr<Node> = A0) -> () = lists::remove;
        -114 WriteExpansionByte(board: Ptr = A0, offset: u32 = D0, byte: u8 = D1) -> () = write_byte;
    }
}

const SLOT_SHIFT: u32 = 16;
const SLOTS: u32 = 256;
const MEMORY_SLOTS: Range<u32> = 0x20..0xA0;
const IO_SLOTS: Range<u32> = 0xE9..0xF0;
const ROM_SIZE: u32 = 16;
const EC_BASE_ADDRESS: u32 = 18;
const EC_SHUTUP: u32 = 19;
const ERT_ZORRO_II: u8 = 0xC0;
const CDF_SHUTUP: u8 = 1;
const CDF_CONFIGME: u8 = 2;
const EE_OK: u32 = 0;
const EE_LASTBOARD: u32 = 40;
const EE_NOEXPANSION: u32 = 41;
const EE_NOMEMORY: u32 = 42;
const EE_NOBOARD: u32 = 43;

layout! {
    ConfigDev[68] {
        0 node: Node,
        14 flags: u8,
        16 rom: u8,
        16 kind: u8,
        17 product: u8,
        19 reserved: u8,
        20 manufacturer: u16,
        32 board_address: Ptr,
        36 board_size: u32,
        40 slot_address: u16,
        42 slot_size: u16,
    }
}

pub fn init(os: &mut Context) {
    let fast_ram = os.hardware.fast_ram >> SLOT_SHIFT;
    MEMORY_SLOTS.skip(fast_ram as usize).chain(IO_SLOTS).for_each(|slot| free(os, slot, 1));
}

fn mark(os: &mut Context, start: u32, slots: u32, is_free: bool) {
    for slot in start..start.saturating_add(slots).min(SLOTS) {
        os.set(base(os).slot_is_free().index(slot), is_free.into());
    }
}

fn free(os: &mut Context, start: u32, slots: u32) {
    mark(os, start, slots, true);
}

/// A board lies at a multiple of its size, counted from `offset`.
fn alloc_expansion_mem(os: &mut Context, slots: u32, offset: u32) -> i32 {
    let is_free = |slot| slot < SLOTS && os.get(base(os).slot_is_free().index(slot)) != 0;
    let fits = |&start: &u32| start.abs_diff(offset).is_multiple_of(slots) && (0..slots).all(|i| is_free(start + i));
    let Some(start) = IO_SLOTS.chain(MEMORY_SLOTS).find(fits).filter(|_| slots != 0) else { return -1 };
    mark(os, start, slots, false);
    start as i32
}

/// From the low bits of `er_Type`: 8 MB, then 64 KB doubling up to 4 MB.
fn slots_for(size_code: u8) -> u32 {
    1 << (size_code.wrapping_sub(1) & 7)
}

fn alloc_board_mem(os: &mut Context, size_code: u8) -> i32 {
    alloc_expansion_mem(os, slots_for(size_code), MEMORY_SLOTS.start)
}

fn alloc_config_dev(os: &mut Context) -> Result<Ptr<ConfigDev>> {
    Ok(memory::allocate_own(os, ConfigDev::SIZE)?.unwrap_or_default())
}

fn add_config_dev(os: &mut Context, device: Ptr<ConfigDev>) {
    lists::add_tail(os, base(os).board_list(), device.node());
}

fn find(os: &mut Context, last: Ptr<ConfigDev>, manufacturer: i32, product: i32) -> Result<Ptr<ConfigDev>> {
    let matches = |device: &Ptr<ConfigDev>| {
        [-1, os.get(device.manufacturer()).into()].contains(&manufacturer)
            && [-1, os.get(device.product()).into()].contains(&product)
    };
    let start = last.non_null().map_or(base(os).board_list(), Ptr::cast);
    Ok(lists::nodes(os, start)?.into_iter().find(matches).unwrap_or_default())
}

fn read_byte(os: &mut Context, board: Ptr, offset: u32) -> u8 {
    let register = board.index(offset.wrapping_mul(4));
    os.get(register) & 0xF0 | os.get(register.index(2)) >> 4
}

/// The low nibble goes first, because a board acts on the high one.
fn write_byte(os: &mut Context, board: Ptr, offset: u32, byte: u8) {
    let register = board.index(offset.wrapping_mul(4));
    os.set(register.index(2), byte << 4);
    os.set(register, byte);
}

/// Every byte but the first is stored inverted.
fn read_rom(os: &mut Context, board: Ptr, device: Ptr<ConfigDev>) -> u32 {
    for offset in 0..ROM_SIZE {
        let byte = read_byte(os, board, offset);
        os.set(device.rom().index(offset), if offset == 0 { byte } else { !byte });
    }
    let is_board = os.get(device.kind()) & ERT_ZORRO_II == ERT_ZORRO_II
        && os.get(device.reserved()) == 0
        && !matches!(os.get(device.manufacturer()), 0 | 0xFFFF);
    if is_board { EE_OK } else { EE_NOBOARD }
}

fn config_board(os: &mut Context, board: Ptr, device: Ptr<ConfigDev>) -> u32 {
    let size_code = os.get(device.kind());
    let Ok(start) = u8::try_from(alloc_board_mem(os, size_code)) else {
        write_byte(os, board, EC_SHUTUP, 0);
        os.set_bits(device.flags(), CDF_SHUTUP);
        return EE_NOEXPANSION;
    };
    os.set(device.slot_address(), start.into());
    os.set(device.slot_size(), slots_for(size_code) as u16);
    os.set(device.board_address(), Ptr::at(u32::from(start) << SLOT_SHIFT));
    os.set(device.board_size(), slots_for(size_code) << SLOT_SHIFT);
    os.set_bits(device.flags(), CDF_CONFIGME);
    write_byte(os, board, EC_BASE_ADDRESS, start);
    EE_OK
}

/// Each board that is placed makes way for the next, until none answers.
fn config_chain(os: &mut Context, board: Ptr) -> Result<u32> {
    for _ in 0..SLOTS {
        let Some(device) = alloc_config_dev(os)?.non_null() else { return Ok(EE_NOMEMORY) };
        if read_rom(os, board, device) != EE_OK {
            return memory::free(os, device, ConfigDev::SIZE).map(|()| EE_OK);
        }
        config_board(os, board, device);
        add_config_dev(os, device);
    }
    Ok(EE_LASTBOARD)
}
