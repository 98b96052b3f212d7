//! The chips' registers.

use spellbound_amiga::cia;
use spellbound_amiga::custom;
use spellbound_amiga::custom::{dma, int};
use spellbound_amiga::registers;
use spellbound_emu::{CiaId, Machine, Model};

use crate::debugger::{Debugger, Outcome};

/// The registers that are shown bit by bit.
const BITS: [(&str, &[(u16, &str)]); 3] = [("DMACONR", dma::NAMES), ("INTENAR", int::NAMES), ("INTREQR", int::NAMES)];
const DISPLAY: &str = "BPLCON0 BPLCON1 BPLCON2 BPLCON3 BPLCON4 FMODE BPL1MOD BPL2MOD DIWSTRT DIWSTOP DDFSTRT DDFSTOP";
const DISPLAY_POINTERS: &str = "BPL1PT BPL2PT BPL3PT BPL4PT BPL5PT BPL6PT BPL7PT BPL8PT COP1LC COP2LC";
const BLITTER: &str = "BLTCON0 BLTCON1 BLTAFWM BLTALWM BLTAMOD BLTBMOD BLTCMOD BLTDMOD BLTADAT BLTBDAT BLTCDAT BLTSIZE";
const BLITTER_POINTERS: &str = "BLTAPT BLTBPT BLTCPT BLTDPT";

pub fn chips(debugger: &mut Debugger, part: &str) -> Outcome {
    let machine = debugger.history.observer();
    let lines = match part {
        "" => [control(machine), words(machine, DISPLAY.split(' ')), pointers(machine, DISPLAY_POINTERS)].concat(),
        "blitter" => [words(machine, BLITTER.split(' ')), pointers(machine, BLITTER_POINTERS)].concat(),
        "all" => words(machine, custom::NAMES.iter().map(|&(_, name)| name)),
        "cia" => [(CiaId::A, "CIAA"), (CiaId::B, "CIAB")].into_iter().flat_map(|it| cia(machine, it)).collect(),
        "colours" | "colors" | "palette" => colours(machine),
        _ => return Err("chips takes all, blitter, cia or colours, or nothing".into()),
    };
    debugger.say_all(lines)
}

fn read(machine: &mut Machine, name: &str) -> u16 {
    registers::address(name).map_or(0, |address| machine.chip_register((address - custom::BASE) as u16))
}

fn rows(cells: impl Iterator<Item = String>, across: usize) -> Vec<String> {
    cells.collect::<Vec<_>>().chunks(across).map(|row| row.join("   ")).collect()
}

fn control(machine: &mut Machine) -> Vec<String> {
    let (beam, frame, blits) = (machine.beam(), machine.frames(), machine.blits());
    let lines = BITS.map(|(name, bits)| {
        let value = read(machine, name);
        let set = bits.iter().filter(|&(mask, _)| value & mask != 0).map(|&(_, bit)| bit);
        format!("{:<8} {value:04x}  {}", name.trim_end_matches('R'), set.collect::<Vec<_>>().join(" "))
    });
    [format!("frame {frame}, beam {},{}; {blits} blits so far", beam.line, beam.clock)]
        .into_iter()
        .chain(lines)
        .collect()
}

fn words<'a>(machine: &mut Machine, names: impl Iterator<Item = &'a str>) -> Vec<String> {
    rows(names.map(|name| format!("{name:<8} {:04x}", read(machine, name))), 6)
}

fn pointers(machine: &mut Machine, names: &str) -> Vec<String> {
    let cells = names.split(' ').map(|name| {
        let [high, low] = ["H", "L"].map(|half| read(machine, &format!("{name}{half}")));
        format!("{name} {:02x}{low:04x}", high & 0xFF)
    });
    rows(cells, 6)
}

fn cia(machine: &Machine, (cia, title): (CiaId, &str)) -> Vec<String> {
    let cells =
        cia::NAMES.iter().map(|&(register, name)| format!("{name:<6} {:02x}", machine.cia_register(cia, register)));
    rows(cells, 8).into_iter().map(|row| format!("{title}  {row}")).collect()
}

fn colours(machine: &Machine) -> Vec<String> {
    let count = if machine.model() == Model::A500 { 32 } else { 256 };
    rows(machine.palette().iter().take(count).enumerate().map(|(number, rgb)| format!("{number:3} {rgb:06x}")), 8)
}
