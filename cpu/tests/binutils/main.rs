//! The disassembler against GNU binutils' `objdump`. docs/reference/disassembler.md lists the differences allowed here.

mod syntax;

use std::process::Command;

use spellbound_cpu::CpuModel;
use spellbound_cpu::disasm::{Instruction, decode};

const CPUS: [(CpuModel, &str); 2] = [(CpuModel::M68000, "m68k:68000"), (CpuModel::M68EC020, "m68k:68020")];
const NOP: u16 = 0x4E71;

/// Instructions in slots of one size. Each slot ends in `NOP`s, so that `objdump` is in step at the start of the next.
struct Listing {
    words: Vec<u16>,
    slot: usize,
}

impl Listing {
    fn ours(&self, cpu: CpuModel, slot: usize) -> Option<Instruction> {
        decode(cpu, (2 * slot * self.slot) as u32, |address| self.words.get(address as usize / 2).copied())
    }

    /// The length and text of the first instruction in each slot.
    fn theirs(&self, architecture: &str) -> Vec<Option<(u32, String)>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, self.words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>()).unwrap();
        let mut objdump = Command::new("m68k-linux-gnu-objdump");
        objdump.args(["-D", "-z", "-b", "binary", "--insn-width=22", "-m", architecture]).arg(file.path());
        let output = objdump.output().expect("scripts/test installs binutils for the m68k");
        let first = |line: &str| {
            let (address, rest) = line.split_once(":\t")?;
            usize::from_str_radix(address.trim(), 16).ok().filter(|address| address % (2 * self.slot) == 0)?;
            let (words, text) = rest.split_once('\t')?;
            Some((!text.starts_with(".short")).then(|| (2 * words.split_whitespace().count() as u32, text.into())))
        };
        let found: Vec<_> = String::from_utf8(output.stdout).unwrap().lines().filter_map(first).collect();
        assert_eq!(found.len(), self.words.len() / self.slot);
        found
    }
}

/// What `objdump` takes for an instruction, though these machines' CPUs take an exception for it.
fn only_binutils_accepts(opcode: u16) -> bool {
    let (coprocessor, swbeg, subq_byte_to_an) = (opcode >= 0xF000, opcode == 0x4AFD, opcode & 0xF1F8 == 0x5108);
    coprocessor || swbeg || subq_byte_to_an
}

#[test]
fn every_opcode_word_has_the_validity_and_length_that_binutils_gives() {
    let listing = Listing { words: (0..=0xFFFF).flat_map(|opcode| [opcode, 0, 0, NOP, NOP]).collect(), slot: 5 };
    // As an extension word a NOP is a brief index, and the longest instruction without a full one has five words.
    for (cpu, architecture) in CPUS {
        for (opcode, theirs) in listing.theirs(architecture).into_iter().enumerate() {
            let expected = theirs.as_ref().filter(|_| !only_binutils_accepts(opcode as u16));
            let ours = listing.ours(cpu, opcode).map(|instruction| instruction.length());
            assert_eq!(ours, expected.map(|(length, _)| *length), "{opcode:04x} on {architecture}: {theirs:?}");
        }
    }
}

/// The bits of the word after an opcode that the manual does not reserve. `objdump` rejects some of the others.
fn unreserved_bits(opcode: u16, word: u16) -> u16 {
    match opcode {
        0x0800..=0x08FF | 0x06D0..=0x06FF => 0x007F,
        0x00C0..=0x00FF | 0x02C0..=0x02FF | 0x04C0..=0x04FF | 0x0E00..=0x0EBF => 0xF800,
        0x0CFC | 0x0EFC => 0xF1C7,
        0x0AC0..=0x0AFF | 0x0CC0..=0x0CFF | 0x0EC0..=0x0EFF => 0x01C7,
        0x4C00..=0x4C7F => 0x7C07,
        0x4E7A | 0x4E7B => 0xF800 | [1, 2][usize::from(word & 1)],
        _ if opcode & 0xF8C0 == 0xE8C0 => {
            let register = if opcode & 0x100 != 0 { 0x7000 } else { 0 };
            register | if word & 0x800 != 0 { 0x9C0 } else { 0x7C0 } | if word & 0x20 != 0 { 0x27 } else { 0x1F }
        }
        _ => 0xFFFF,
    }
}

fn random_slot(random: &mut fastrand::Rng, cpu: CpuModel, opcode: u16) -> Vec<u16> {
    let mut words: Vec<u16> = (0..11).map(|_| random.u16(..)).collect();
    if cpu == CpuModel::M68000 {
        // objdump reads index words as a 68020 does, whichever CPU it is told of.
        let is_indexed = |mode, register| mode == 6 || (mode, register) == (7, 3);
        if is_indexed(opcode >> 3 & 7, opcode & 7) || is_indexed(opcode >> 6 & 7, 0) {
            words.iter_mut().for_each(|word| *word &= !0x700);
        }
    }
    words[0] = opcode;
    words[1] &= unreserved_bits(opcode, words[1]);
    if matches!(opcode, 0x0CFC | 0x0EFC) {
        words[2] &= unreserved_bits(opcode, words[2]);
    }
    let length = decode(cpu, 0, |address| words.get(address as usize / 2).copied()).map_or(2, |it| it.length());
    words.truncate(length as usize / 2);
    words.resize(12, NOP);
    words
}

#[test]
fn operands_are_those_that_binutils_gives_for_a_seeded_sample() {
    let mut random = fastrand::Rng::with_seed(68020);
    for (cpu, architecture) in CPUS {
        // Lines 0 and 4 have the rare instructions, so every opcode of theirs is in the sample.
        let mut opcodes: Vec<u16> = (0..0x1000).chain(0x4000..0x5000).collect();
        opcodes.extend((0..8000).map(|_| random.u16(..0xF000)));
        opcodes.retain(|&opcode| decode(cpu, 0, |address| Some(if address == 0 { opcode } else { 0 })).is_some());
        let words = opcodes.iter().flat_map(|&opcode| random_slot(&mut random, cpu, opcode)).collect();
        let listing = Listing { words, slot: 12 };
        let mut differences = Vec::new();
        for (slot, theirs) in listing.theirs(architecture).into_iter().enumerate() {
            let (ours, (length, theirs)) = (listing.ours(cpu, slot).unwrap(), theirs.unwrap_or_default());
            let (mine, translated) = syntax::in_common_form(&ours.to_string(), &theirs);
            if mine != translated || ours.length() != length {
                differences.push(format!("{:04x}: {ours} | {theirs} | {mine} | {translated}", opcodes[slot]));
            }
        }
        assert!(opcodes.len() > 10_000, "{}", opcodes.len());
        assert!(differences.is_empty(), "{architecture}:\n{}", differences.join("\n"));
    }
}
