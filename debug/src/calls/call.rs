//! What is kept of one call. These are the records of the file, and of the JSON too.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use spellbound_emu::Machine;

use super::{Bytes, Registers};
use crate::peek::{ADDRESS_MASK, Peek};

/// How much of the stack is kept, besides what the call reads and writes there.
const STACK_BYTES: u32 = 32;

/// One call, from its first instruction to its return and the end of its last blit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    /// Calls count from 0, in the order in which they began.
    pub id: usize,
    /// The recorded call that made it.
    pub parent: Option<usize>,
    /// The frame in which it began.
    pub frame: u64,
    /// The frame in which it returned.
    pub last_frame: u64,
    /// The [`Machine::moment`] at which it began.
    pub moment: u64,
    /// Such as `math.library:-36`, or `CityGen+0x2`.
    pub function: String,
    /// Its symbol.
    pub name: Option<String>,
    /// The address of its first instruction.
    pub address: u32,
    /// The same, as `module+offset`.
    pub location: String,
    /// Where it returns to.
    pub return_address: u32,
    /// The same, as `module+offset`.
    pub caller: String,
    /// The registers and the stack at its first instruction.
    #[serde(rename = "in")]
    pub entry: Boundary,
    /// The same after its return, if it returned.
    #[serde(rename = "out")]
    pub exit: Option<Boundary>,
    /// The registers whose first values it used, such as `d0.w`. Saving and restoring one does not count.
    pub used: Vec<String>,
    /// The RAM that it read before writing it, in order of address. Its own part of the stack is left out.
    pub reads: Vec<Run>,
    /// What it last wrote to RAM, likewise.
    pub writes: Vec<Run>,
    /// The last value that it read from each chip register.
    pub chip_reads: BTreeMap<String, u32>,
    /// The last value that it wrote to each.
    pub chip_writes: BTreeMap<String, u32>,
    /// The blits that it started, in order.
    pub blits: Vec<RecordedBlit>,
    /// The instructions that it ran, without those of interrupts and other tasks.
    pub instructions: u64,
    /// The CPU clocks that those took.
    pub cpu_cycles: u64,
}

/// What passes between a function and its caller.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Boundary {
    /// The CPU's registers.
    pub registers: Registers,
    /// The bytes above the return address.
    pub stack: Bytes,
}

/// Neighbouring bytes that were reached in the same way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The address of the first byte.
    pub address: u32,
    /// The pointer that led to them, such as `a0` or `[a0+0x4]`, or else the module that they lie in.
    pub base: Option<String>,
    /// The offset from the base, or the address if there is no base.
    pub offset: i32,
    /// Who made the accesses.
    pub by: Agent,
    /// The bytes in each access.
    pub size: u8,
    /// What was read or written.
    pub bytes: Bytes,
}

/// Who reads and writes for a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Agent {
    /// Its instructions.
    #[default]
    Cpu,
    /// A function of the built-in OS.
    Os,
    /// Its blits.
    Blitter,
}

/// The fields of a [`spellbound_emu::Blit`], and where it was started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are described at Blit")]
pub struct RecordedBlit {
    pub id: u64,
    pub mode: String,
    pub bltcon0: u16,
    pub bltcon1: u16,
    pub width: u16,
    pub height: u16,
    pub masks: [u16; 2],
    pub pointers: [u32; 4],
    pub modulos: [i16; 4],
    pub data: [u16; 3],
    pub location: String,
}

impl Call {
    /// The stack pointer at its first instruction, which points to the return address.
    pub fn sp(&self) -> u32 {
        self.entry.registers.0[15] & ADDRESS_MASK
    }

    /// Its function with its symbol, such as `math.library:-36 <Project>`.
    pub fn title(&self) -> String {
        self.name.as_ref().map_or_else(|| self.function.clone(), |name| format!("{} <{name}>", self.function))
    }

    /// Whether a name is its LVO, its location, its symbol or its library, with or without `.library`.
    pub fn is_named(&self, name: &str) -> bool {
        let plain = |text: &str| text.to_lowercase().replace(".library", "");
        let module = self.function.split([':', '+']).next().unwrap_or_default();
        let symbols = self.name.iter().flat_map(|symbol| [symbol.clone(), format!("{module}:{symbol}")]);
        let mut names = symbols.chain([&self.function, &self.location, module].map(String::from));
        names.any(|it| plain(&it) == plain(name))
    }

    /// Each of [`Call::used`], with the value that it had.
    pub fn arguments(&self) -> impl Iterator<Item = (&str, u32)> {
        self.used.iter().filter_map(|used| {
            let (register, size) = used.split_once('.').unwrap_or((used, "l"));
            let value = self.entry.registers.0[Registers::NAMES.iter().position(|&name| name == register)?];
            let mask = [("b", 0xFF), ("w", 0xFFFF)].iter().find(|it| it.0 == size).map_or(u32::MAX, |it| it.1);
            Some((used.as_str(), value & mask))
        })
    }

    /// Those of D0 to A6 that differ after the return, with their new values.
    pub fn results(&self) -> impl Iterator<Item = (&'static str, u32)> {
        let after = self.exit.iter().flat_map(|exit| exit.registers.0);
        let all = Registers::NAMES.into_iter().zip(after).zip(self.entry.registers.0).take(15);
        all.filter(|&((_, after), before)| after != before).map(|(result, _)| result)
    }

    /// An upper bound on the bytes that it takes, in memory or in a file.
    pub(super) fn size_bound(&self) -> usize {
        let run = |run: &Run| 96 + run.base.as_ref().map_or(0, String::len) + run.bytes.0.len();
        let chips = self.chip_reads.len() + self.chip_writes.len();
        2048 + 64 * chips + 256 * self.blits.len() + self.reads.iter().chain(&self.writes).map(run).sum::<usize>()
    }
}

impl Boundary {
    /// `sp` points to the return address.
    pub(super) fn of(machine: &Machine, sp: u32) -> Self {
        Self { registers: Registers::of(machine), stack: Bytes(machine.bytes(sp.wrapping_add(4), STACK_BYTES)) }
    }
}

impl Run {
    /// Each byte, with its address.
    pub fn each(&self) -> impl Iterator<Item = (u32, u8)> {
        (self.address..).zip(self.bytes.0.iter().copied())
    }

    /// Each long that was accessed as one, with its address.
    pub fn longs(&self) -> impl Iterator<Item = (u32, u32)> {
        let longs = if self.size == 4 { self.bytes.0.as_chunks().0 } else { &[] };
        (self.address..).step_by(4).zip(longs.iter().copied().map(u32::from_be_bytes))
    }

    /// A key that sorts the arguments first, then what they lead to, and what has no base last.
    pub fn relevance(&self) -> impl Ord {
        relevance(self.base.as_deref())
    }

    /// Such as `a0+0x12`, or a bare address.
    pub fn place(&self) -> String {
        self.base.as_ref().map_or_else(|| format!("${:06x}", self.address), |base| displaced(base, self.offset))
    }
}

/// See [`Run::relevance`].
pub(super) fn relevance(base: Option<&str>) -> impl Ord {
    let is_argument = |name: &str| name == "sp" || Registers::NAMES.contains(&name);
    let root = base.and_then(|base| base.trim_start_matches('[').split([']', '+', '-']).next());
    let depth = base.map_or(usize::MAX, |base| base.matches('[').count());
    (!root.is_some_and(is_argument), depth, base.map(str::len), base)
}

pub(super) fn displaced(base: &str, offset: i32) -> String {
    match offset {
        0 => base.into(),
        ..0 => format!("{base}-{:#x}", offset.unsigned_abs()),
        _ => format!("{base}+{offset:#x}"),
    }
}
