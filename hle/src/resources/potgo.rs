//! potgo.resource, which shares out the bits of the write-only POTGO register.

use spellbound_amiga::custom::ptr::POTGO;
use spellbound_amiga::exec::Library;

use crate::modules::{Module, resource};
use crate::prelude::*;

declare! {
    functions {
        -6 AllocPotBits(bits: u16 = D0) -> u16 = alloc_pot_bits;
        -12 FreePotBits(bits: u16 = D0) -> () = free_pot_bits;
        -18 WritePotgo(word: u16 = D0, mask: u16 = D1) -> () = write_potgo;
    }
}

pub static POTGO_RESOURCE: Module = Module {
    version: 37,
    base_size: PotgoBase::SIZE,
    parts: &[&[ENTRIES]],
    init,
    ..resource(15, "potgo.resource", "")
};

const START: u16 = 1;
/// Each pin has a data bit, with its output bit above it.
const DATA: u16 = 0x5500;
const PINS: u16 = 0xFF00;

layout! {
    PotgoBase[38] {
        34 value: u16,
        36 allocated: u16,
    }
}

fn base(os: &Context) -> Ptr<PotgoBase> {
    os.base(&POTGO_RESOURCE).cast()
}

/// The pins are driven high, so that second and third buttons can pull them low.
fn init(os: &mut Context, _base: Ptr<Library>) -> Result<()> {
    write_potgo(os, PINS, PINS);
    Ok(())
}

/// `START` resets the counters of every input pin, so it cannot be allocated while another owner has inputs, nor they
/// while it is.
fn alloc_pot_bits(os: &mut Context, bits: u16) -> u16 {
    let taken = os.get(base(os).allocated());
    let inputs = |bits: u16| bits & !(bits >> 1) & DATA;
    let barred = if taken & START != 0 { inputs(bits) } else { 0 };
    let pins = bits & DATA & !taken & !barred;
    let start = if inputs(taken) == 0 { bits & START & !taken } else { 0 };
    let granted = start | pins | bits & pins << 1;
    os.set_bits(base(os).allocated(), granted);
    granted
}

fn free_pot_bits(os: &mut Context, bits: u16) {
    os.clear_bits(base(os).allocated(), bits & (START | DATA) | (bits & DATA) << 1);
}

pub fn write_potgo(os: &mut Context, word: u16, mask: u16) {
    let value = os.get(base(os).value()) & !mask | word & mask;
    os.set(POTGO, value);
    os.set(base(os).value(), value & PINS);
}
