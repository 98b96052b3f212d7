//! A line for each step of a machine: where it was, what it ran, and what changed.

pub(crate) mod listing;

use spellbound_emu::{Fault, Machine, Registers, Step, StepKind};
use spellbound_media::text::hex;

use crate::disasm::{Operation, REGISTER_NAMES, SP};
use crate::known_registers::KnownRegisters;
use crate::notes::Notes;
use crate::peek::{ADDRESS_MASK, Peek};
use crate::symbols::Symbols;

/// The condition codes, from bit 4 down.
const FLAGS: [char; 5] = ['X', 'N', 'Z', 'V', 'C'];

/// Steps a machine and tells what it did. This is `--trace cpu`.
#[derive(Default)]
pub struct Tracer {
    symbols: Symbols,
}

impl Tracer {
    /// It names what these notes name.
    pub fn new(notes: Notes) -> Self {
        Self { symbols: Symbols::new(notes) }
    }

    /// Makes one [`Machine::step`], and gives `log` a line for it unless the CPU only slept. It takes no activity.
    pub fn step(&mut self, machine: &mut Machine, log: impl FnOnce(&str)) -> Result<Step, Fault> {
        let before = Before::new(machine, &self.symbols);
        let outcome = machine.step();
        before.line(machine, &outcome).as_deref().map(log);
        outcome
    }
}

/// What must be noted before a step to say afterwards what it did.
pub(crate) struct Before {
    registers: Registers,
    general: [u32; 16],
    place: String,
    text: String,
    /// The bytes that the instruction may write, and their name if they have one.
    memory: Vec<(u32, Vec<u8>, Option<String>)>,
}

impl Before {
    pub fn new(machine: &Machine, symbols: &Symbols) -> Self {
        let (pc, general) = (machine.pc(), machine.general_registers());
        let mut places = Vec::new();
        if let Some(instruction) = machine.instruction(pc) {
            let addresses = instruction.addresses(&general, |address| machine.long(address));
            places.extend(addresses.into_iter().map(|(_, address)| (address, instruction.span())));
            if matches!(instruction.operation, Operation::Bsr | Operation::Jsr | Operation::Pea | Operation::Link) {
                places.push((general[SP].wrapping_sub(4), 4));
            }
            places.dedup();
        }
        let noted =
            |(address, size)| (address, machine.bytes(address, size), symbols.data_name(machine, address, size));
        let memory = places.into_iter().filter(|&(_, size)| size != 0).map(noted).collect();
        let text = listing::text(machine, symbols, pc, &KnownRegisters::present(machine), Some(machine.registers().sr));
        Self { registers: machine.registers(), general, place: symbols.place(machine, pc), text, memory }
    }

    /// The place, and what was done there.
    pub fn action(&self, outcome: &Result<Step, Fault>) -> String {
        let text = match outcome.as_ref().map(|step| (step.kind, step.exception)) {
            Ok((StepKind::Slept, _)) => "(the CPU waits)".into(),
            Ok((StepKind::Interrupt, Some(vector))) => format!("({})", exception_name(vector)),
            _ => self.text.clone(),
        };
        format!("{:<23} {text}", self.place)
    }

    pub fn changes(&self, machine: &Machine, outcome: &Result<Step, Fault>) -> Vec<String> {
        let (now, general) = (machine.registers(), machine.general_registers());
        let changed = (0..16).filter(|&n| general[n] != self.general[n]);
        let mut changes: Vec<_> = changed.map(|n| format!("{}=${:08x}", REGISTER_NAMES[n], general[n])).collect();
        for (address, old, name) in &self.memory {
            let new = machine.bytes(*address, old.len() as u32);
            if new != *old {
                let place = name.clone().unwrap_or_else(|| format!("${:06x}", address & ADDRESS_MASK));
                changes.push(format!("[{place}]=${}", hex(&new)));
            }
        }
        let flipped = now.sr ^ self.registers.sr;
        changes.extend((flipped > 0xFF).then(|| format!("sr=${:04x}", now.sr)));
        for (flag, bit) in FLAGS.into_iter().zip([16, 8, 4, 2, 1]).filter(|(_, bit)| flipped & bit != 0) {
            changes.push(format!("{flag} {}", if now.sr & bit != 0 { "set" } else { "cleared" }));
        }
        if let Ok(Step { kind: StepKind::Instruction, exception: Some(vector), .. }) = *outcome {
            changes.push(exception_name(vector));
        }
        changes
    }

    pub fn line(&self, machine: &Machine, outcome: &Result<Step, Fault>) -> Option<String> {
        let line = match self.changes(machine, outcome).join(", ") {
            _ if outcome.as_ref().is_ok_and(|step| step.kind == StepKind::Slept) => return None,
            changes if changes.is_empty() => self.action(outcome),
            changes => format!("{:<52} -> {changes}", self.action(outcome)),
        };
        Some(line)
    }
}

/// Such as `-N-V-`.
pub(crate) fn flags(sr: u16) -> String {
    FLAGS.into_iter().zip([16, 8, 4, 2, 1]).map(|(flag, bit)| if sr & bit != 0 { flag } else { '-' }).collect()
}

pub(crate) fn is_interrupt(vector: u8) -> bool {
    (24..32).contains(&vector)
}

pub(crate) fn exception_name(vector: u8) -> String {
    match vector {
        25..32 => format!("interrupt of level {}", vector - 24),
        _ => format!("exception {vector}: {}", spellbound_emu::exception_name(vector.into())),
    }
}
