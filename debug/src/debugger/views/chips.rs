//! The chips' registers. One that cannot be read gives what was last written to it.

use serde::Serialize;
use spellbound_amiga::custom::{self, dma, int};
use spellbound_amiga::{cia, registers};
use spellbound_emu::{BeamPosition, CiaId, Machine, Model};

use crate::debugger::{Debugger, Host};
use crate::serialize;

/// The bits of a register, each with its mask.
type BitNames = &'static [(u16, &'static str)];

/// Each control register, the register through which it is read, and its bits.
const CONTROL: [(&str, u16, BitNames); 3] = [
    ("DMACON", custom::DMACONR, dma::NAMES),
    ("INTENA", custom::INTENAR, int::NAMES),
    ("INTREQ", custom::INTREQR, int::NAMES),
];
const DISPLAY: &str = "BPLCON0 BPLCON1 BPLCON2 BPLCON3 BPLCON4 FMODE BPL1MOD BPL2MOD DIWSTRT DIWSTOP DDFSTRT DDFSTOP";
const DISPLAY_POINTERS: &str = "BPL1PT BPL2PT BPL3PT BPL4PT BPL5PT BPL6PT BPL7PT BPL8PT COP1LC COP2LC";
const BLITTER: &str = "BLTCON0 BLTCON1 BLTAFWM BLTALWM BLTAMOD BLTBMOD BLTCMOD BLTDMOD BLTADAT BLTBDAT BLTCDAT BLTSIZE";
const BLITTER_POINTERS: &str = "BLTAPT BLTBPT BLTCPT BLTDPT";

/// A choice of the custom chips' registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChipGroup {
    /// Those of DMA, interrupts and the display.
    Display,
    /// The Blitter's.
    Blitter,
    /// Every one, in order of address.
    All,
}

/// Some of the custom chips' registers.
#[derive(Clone, Debug, Serialize)]
pub struct ChipRegisters {
    /// The present frame.
    pub frame: u64,
    /// Where the beam is.
    #[serde(serialize_with = "serialize::beam")]
    pub beam: BeamPosition,
    /// The blits since power-on.
    pub blits: u64,
    /// `DMACON`, `INTENA` and `INTREQ`, for [`ChipGroup::Display`].
    pub control: Vec<ControlRegister>,
    /// The registers of one word.
    pub words: Vec<ChipRegister>,
    /// The pointers, each of which is a pair of registers.
    pub pointers: Vec<ChipRegister>,
}

/// A register and its value.
#[derive(Clone, Debug, Serialize)]
pub struct ChipRegister {
    /// Its name in the Hardware Reference Manual.
    pub name: String,
    /// Its value.
    pub value: u32,
}

/// A register whose bits have names.
#[derive(Clone, Debug, Serialize)]
pub struct ControlRegister {
    /// Its name.
    pub name: &'static str,
    /// Its value.
    pub value: u16,
    /// The names of the bits that are set, lowest first.
    pub bits: Vec<&'static str>,
}

/// One of the two CIAs.
#[derive(Clone, Debug, Serialize)]
pub struct Cia {
    /// `CIAA` or `CIAB`.
    pub name: &'static str,
    /// Its registers.
    pub registers: Vec<ChipRegister>,
}

impl<H: Host> Debugger<H> {
    /// A group of the custom chips' registers.
    pub fn chip_registers(&mut self, group: ChipGroup) -> ChipRegisters {
        let machine = self.history.observer();
        let (control, words, pointers) = match group {
            ChipGroup::Display => {
                (control(machine), words(machine, DISPLAY.split(' ')), pointers(machine, DISPLAY_POINTERS))
            }
            ChipGroup::Blitter => (Vec::new(), words(machine, BLITTER.split(' ')), pointers(machine, BLITTER_POINTERS)),
            ChipGroup::All => (Vec::new(), words(machine, custom::NAMES.iter().map(|&(_, name)| name)), Vec::new()),
        };
        ChipRegisters {
            frame: machine.frames(),
            beam: machine.beam(),
            blits: machine.blits(),
            control,
            words,
            pointers,
        }
    }

    /// The registers of both CIAs.
    pub fn cias(&self) -> [Cia; 2] {
        [(CiaId::A, "CIAA"), (CiaId::B, "CIAB")].map(|(cia, name)| {
            let register = |&(number, name): &(u8, &str)| ChipRegister {
                name: name.into(),
                value: self.machine().cia_register(cia, number).into(),
            };
            Cia { name, registers: cia::NAMES.iter().map(register).collect() }
        })
    }

    /// The colour registers as `0xRRGGBB`. There are 32 with OCS, and 256 with AGA.
    pub fn palette(&self) -> Vec<u32> {
        let count = if self.machine().model() == Model::A500 { 32 } else { 256 };
        self.machine().palette().iter().take(count).copied().collect()
    }
}

fn read(machine: &mut Machine, name: &str) -> u16 {
    registers::address(name).map_or(0, |address| machine.chip_register((address - custom::BASE) as u16))
}

fn control(machine: &mut Machine) -> Vec<ControlRegister> {
    let register = |(name, read_as, bits): (&'static str, u16, BitNames)| {
        let value = machine.chip_register(read_as);
        let set = bits.iter().filter(|&(mask, _)| value & mask != 0).map(|&(_, name)| name);
        ControlRegister { name, value, bits: set.collect() }
    };
    CONTROL.map(register).into()
}

fn words<'a>(machine: &mut Machine, names: impl Iterator<Item = &'a str>) -> Vec<ChipRegister> {
    names.map(|name| ChipRegister { name: name.into(), value: read(machine, name).into() }).collect()
}

fn pointers(machine: &mut Machine, names: &str) -> Vec<ChipRegister> {
    let pointer = |name: &str| {
        let [high, low] = ["H", "L"].map(|half| u32::from(read(machine, &format!("{name}{half}"))));
        ChipRegister { name: name.into(), value: (high & 0xFF) << 16 | low }
    };
    names.split(' ').map(pointer).collect()
}
