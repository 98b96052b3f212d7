//! What one step did.

use std::fmt;
use std::ops::Range;

use serde::Serialize;
use spellbound_emu::{BeamPosition, Fault, Machine, Step, StepKind};
use spellbound_media::text::hex;

use super::disassembly::Disassembly;
use crate::disasm::{Operation, REGISTER_NAMES, SP};
use crate::peek::{ADDRESS_MASK, Peek};
use crate::serialize;
use crate::symbols::Symbols;

/// The vector of the spurious interrupt, and then those of levels 1 to 7.
pub const AUTOVECTORS: Range<u8> = 24..32;
/// The condition codes, and their bits in the status register.
const FLAGS: [(char, u16); 5] = [('X', 16), ('N', 8), ('Z', 4), ('V', 2), ('C', 1)];

/// What one step did. It is displayed as a line of the CPU trace.
#[derive(Clone, Debug, Serialize)]
pub struct StepReport {
    /// Where the CPU was.
    pub address: u32,
    /// That address as `module+offset`, or bare outside every module.
    pub location: String,
    /// What the CPU did there.
    #[serde(flatten)]
    pub action: Action,
    /// What that changed.
    pub changes: Vec<Change>,
    /// The status register afterwards.
    pub sr: u16,
    /// The CPU cycles that it took, with any waits for the chip bus.
    pub cycles: u64,
    /// Where the beam was afterwards.
    #[serde(serialize_with = "serialize::beam")]
    pub beam: BeamPosition,
}

/// What the CPU did in a step.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    /// It ran an instruction, or a function of the built-in OS.
    Instruction(Disassembly),
    /// It took an interrupt.
    Interrupt {
        /// The vector's number.
        vector: u8,
    },
    /// It was stopped, and waited.
    Wait,
}

/// Something that a step changed.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    /// A data or address register.
    Register {
        /// Its name, such as `d0`.
        name: &'static str,
        /// Its new value.
        value: u32,
    },
    /// The memory of an operand.
    Memory {
        /// Its address.
        address: u32,
        /// The variable that is there, such as `vertex[3].z`.
        variable: Option<String>,
        /// Its new contents.
        bytes: Vec<u8>,
    },
    /// The system byte of the status register.
    Status {
        /// The whole register's new value.
        sr: u16,
    },
    /// A condition code.
    Flag {
        /// `X`, `N`, `Z`, `V` or `C`.
        name: char,
        /// Its new value.
        is_set: bool,
    },
    /// The instruction caused an exception.
    Exception {
        /// The vector's number.
        vector: u8,
    },
}

impl fmt::Display for StepReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let done = format!("{:<23} {}", self.location, self.action);
        let Some((first, others)) = self.changes.split_first() else { return f.write_str(&done) };
        write!(f, "{done:<52} -> {first}")?;
        others.iter().try_for_each(|change| write!(f, ", {change}"))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Instruction(instruction) => instruction.fmt(f),
            Self::Interrupt { vector } => write!(f, "({})", exception_name(*vector)),
            Self::Wait => f.write_str("(the CPU waits)"),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Register { name, value } => write!(f, "{name}=${value:08x}"),
            Self::Memory { variable: Some(variable), bytes, .. } => write!(f, "[{variable}]=${}", hex(bytes)),
            Self::Memory { address, bytes, .. } => write!(f, "[${address:06x}]=${}", hex(bytes)),
            Self::Status { sr } => write!(f, "sr=${sr:04x}"),
            Self::Flag { name, is_set } => write!(f, "{name} {}", if *is_set { "set" } else { "cleared" }),
            Self::Exception { vector } => f.write_str(&exception_name(*vector)),
        }
    }
}

/// What must be noted before a step, to tell afterwards what it did.
pub struct BeforeStep {
    address: u32,
    location: String,
    instruction: Disassembly,
    registers: [u32; 16],
    sr: u16,
    cycles: u64,
    /// The address, the contents and the variable's name of the memory that the instruction may write.
    memory: Vec<(u32, Vec<u8>, Option<String>)>,
}

impl BeforeStep {
    pub fn new(machine: &Machine, symbols: &Symbols) -> Self {
        let (pc, registers) = (machine.pc(), machine.general_registers());
        let mut places = Vec::new();
        if let Some(instruction) = machine.instruction(pc) {
            let addresses = instruction.addresses(&registers, |address| machine.long(address));
            places.extend(addresses.into_iter().map(|(_, address)| (address, instruction.span())));
            if matches!(instruction.operation, Operation::Bsr | Operation::Jsr | Operation::Pea | Operation::Link) {
                places.push((registers[SP].wrapping_sub(4), 4));
            }
            places.dedup();
        }
        let read = |(address, size)| (address, machine.bytes(address, size), symbols.data_name(machine, address, size));
        Self {
            address: pc,
            location: symbols.place(machine, pc),
            instruction: Disassembly::of_next(machine, symbols),
            registers,
            sr: machine.registers().sr,
            cycles: machine.cpu_cycles(),
            memory: places.into_iter().filter(|&(_, size)| size != 0).map(read).collect(),
        }
    }

    pub fn report(self, machine: &Machine, outcome: &Result<Step, Fault>) -> StepReport {
        let (registers, sr) = (machine.general_registers(), machine.registers().sr);
        let changed = (0..16).filter(|&n| registers[n] != self.registers[n]);
        let mut changes: Vec<_> =
            changed.map(|n| Change::Register { name: REGISTER_NAMES[n], value: registers[n] }).collect();
        changes.extend(self.memory.into_iter().filter_map(|(address, old, variable)| {
            let bytes = machine.bytes(address, old.len() as u32);
            (bytes != old).then_some(Change::Memory { address: address & ADDRESS_MASK, variable, bytes })
        }));
        let flipped = sr ^ self.sr;
        changes.extend((flipped > 0xFF).then_some(Change::Status { sr }));
        let flags = FLAGS.into_iter().filter(|(_, bit)| flipped & bit != 0);
        changes.extend(flags.map(|(name, bit)| Change::Flag { name, is_set: sr & bit != 0 }));
        let action = match outcome.as_ref().map(|step| (step.kind, step.exception)) {
            Ok((StepKind::Slept, _)) => Action::Wait,
            Ok((StepKind::Interrupt, Some(vector))) => Action::Interrupt { vector },
            Ok((StepKind::Instruction, Some(vector))) => {
                changes.push(Change::Exception { vector });
                Action::Instruction(self.instruction)
            }
            _ => Action::Instruction(self.instruction),
        };
        let (cycles, beam) = (machine.cpu_cycles().saturating_sub(self.cycles), machine.beam());
        StepReport { address: self.address, location: self.location, action, changes, sr, cycles, beam }
    }

    /// The report for a trace, which leaves out waits.
    pub fn traced(self, machine: &Machine, outcome: &Result<Step, Fault>) -> Option<StepReport> {
        Some(self.report(machine, outcome)).filter(|report| !matches!(report.action, Action::Wait))
    }
}

pub fn exception_name(vector: u8) -> String {
    match vector {
        25..32 => format!("interrupt of level {}", vector - AUTOVECTORS.start),
        _ => format!("exception {vector}: {}", spellbound_emu::exception_name(vector.into())),
    }
}
