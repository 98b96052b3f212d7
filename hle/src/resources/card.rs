//! card.resource, for the A1200's PCMCIA slot. The slot is always empty, so no handle ever owns a card.

use spellbound_amiga::exec::{Library, List, Node};

use crate::exec::lists;
use crate::modules::{Module, Start, resource};
use crate::prelude::*;

type Handle = Ptr<CardHandle>;

declare! {
    functions {
        -6 OwnCard(handle: Handle = A1) -> i32 = own_card;
        -12 ReleaseCard(handle: Handle = A1, flags: Bits = D0) -> () = release_card;
        -18 GetCardMap() -> Ptr<u32> = |os: &mut Context| base(os).map();
        -24 BeginCardAccess(handle: Handle = A1) -> u32 = not_the_owner;
        -30 EndCardAccess(handle: Handle = A1) -> u32 = not_the_owner;
        -36 ReadCardStatus() -> u8 = |os: &mut Context| os.get(GAYLE_CARD_STATUS);
        -42 CardResetRemove(handle: Handle = A1) -> u32 = not_the_owner;
        -48 CardMiscControl(handle: Handle = A1) -> u32 = not_the_owner;
        -54 CardAccessSpeed(handle: Handle = A1) -> u32 = not_the_owner;
        -60 CardProgramVoltage(handle: Handle = A1) -> u32 = not_the_owner;
        -66 CardResetCard(handle: Handle = A1) -> u32 = not_the_owner;
        -72 CopyTuple(handle: Handle = A1) -> u32 = not_the_owner;
        -78 DeviceTuple(tuple: Ptr = A0, data: Ptr<DeviceTData> = A1) -> u32 = device_tuple;
        -84 IfAmigaXIP(handle: Handle = A2) -> u32 = not_the_owner;
        // This always succeeds, since no owner can forbid it. With no card, there is no change to count.
        -90 CardForceChange() -> bool = |_| true;
        -96 CardChangeCount() -> u32 = |_| 0_u32;
        -102 CardInterface() -> u32 = |_| CARD_INTERFACE_AMIGA_0;
    }
}

pub static CARD: Module = Module {
    base_size: CardBase::SIZE,
    parts: &[&[ENTRIES]],
    is_fitted: |hardware| hardware.has_gayle() && hardware.fast_ram <= MAX_FAST_RAM,
    start: Start::FirstOpen,
    init,
    ..resource(46, "card.resource", "")
};

/// More than this would lie over the card's common memory.
const MAX_FAST_RAM: u32 = 4 << 20;
const GAYLE_CARD_STATUS: Ptr<u8> = Ptr::at(0xDA_8000);
/// The addresses of common, attribute and I/O memory, and then their sizes.
const MEMORY_MAP: [u32; 6] = [0x60_0000, 0xA0_0000, 0xA2_0000, 0x40_0000, 0x2_0000, 0x1_0000];
const CARD_INTERFACE_AMIGA_0: u32 = 0;
const CARDF_IFAVAILABLE: u8 = 1 << 1;
const CARDF_REMOVEHANDLE: u32 = 1;
const NO_CARD: i32 = -1;
const DTYPE_EXTEND: u8 = 0xE;
const DSPEED_EXTENDED: u8 = 7;

layout! {
    CardBase[72] {
        0 library: Library,
        34 handles: List,
        48 map: u32,
    }

    CardHandle[27] {
        0 node: Node,
        26 flags: u8,
    }

    DeviceTData[10] {
        0 size: u32,
        4 speed: u32,
        8 kind: u8,
        9 flags: u8,
    }
}

fn base(os: &Context) -> Ptr<CardBase> {
    os.base(&CARD).cast()
}

fn init(os: &mut Context, _: Ptr<Library>) -> Result<()> {
    lists::new_list(os, base(os).handles());
    os.write_block(base(os).map().cast(), MEMORY_MAP.map(u32::to_be_bytes).as_flattened());
    Ok(())
}

/// The handle is queued to wait for a card, unless it asks to own one only if one is present now.
fn own_card(os: &mut Context, handle: Handle) -> Result<i32> {
    if os.get(handle.flags()) & CARDF_IFAVAILABLE == 0 {
        lists::enqueue(os, base(os).handles(), handle.node())?;
    }
    Ok(NO_CARD)
}

fn release_card(os: &mut Context, handle: Handle, flags: Bits) -> Result<()> {
    if flags.0 & CARDF_REMOVEHANDLE != 0 && lists::nodes(os, base(os).handles())?.contains(&handle) {
        lists::remove(os, handle.node());
    }
    Ok(())
}

/// Each of these functions answers 0 to a handle that does not own the card.
fn not_the_owner(_os: &mut Context, _handle: Handle) -> u32 {
    0
}

fn device_tuple(os: &mut Context, tuple: Ptr, data: Ptr<DeviceTData>) -> u32 {
    let Some((size, speed, id)) = decode_device(std::array::from_fn(|index| os.get(tuple.index(index as u32)))) else {
        return 0;
    };
    os.set(data.size(), size);
    os.set(data.speed(), speed);
    os.set(data.kind(), id >> 4);
    os.set(data.flags(), id & 8);
    size
}

/// The size, the nanoseconds and the ID byte of a `CISTPL_DEVICE` tuple, as the PC Card standard encodes them.
fn decode_device([_, link, id, first, second]: [u8; 5]) -> Option<(u32, u32, u8)> {
    const TENTHS: [u32; 15] = [10, 12, 13, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 70, 80];
    if link == 0 || id == 0 || id == 0xFF || id >> 4 == DTYPE_EXTEND {
        return None;
    }
    let (speed, size) = match id & 7 {
        DSPEED_EXTENDED => {
            let tenths = TENTHS.get(usize::from(first >> 3).checked_sub(1)?)?;
            (tenths * 10_u32.pow((first & 7).into()) / 10, second)
        }
        code => (*[0, 250, 200, 150, 100].get(usize::from(code))?, first),
    };
    match size {
        0xFF => None,
        // An I/O card need not give a size.
        _ if size & 7 == 7 || link < 2 => Some((1, speed, id)),
        _ => Some(((u32::from(size >> 3) + 1) * (512 << (2 * (size & 7))), speed, id)),
    }
}
