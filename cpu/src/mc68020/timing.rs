//! How long the 68EC020's sequencer takes over an instruction, and when in that time it asks for its operands.
//!
//! ```text
//!                    MOVE.L (A0),D0           MOVE.L D0,(A0)    next instruction
//! sequencer          |ea|  waits   |  op  |   |ea|  |  ...
//! bus controller        |   read   |             |   write   |
//! ```
//!
//! Times are the cache case of section 8.2 of the MC68020 User's Manual, which allows three clocks for each operand
//! cycle. The bus charges what a cycle really takes, so only the clocks between cycles are spent here. What the
//! manual's worst case adds is left to `fetch.rs`, and what its best case saves comes from writes that overlap the
//! sequencer.

use m68k::CpuCore;

use crate::bus::Bus;

/// A bus cycle with no wait states.
pub const BUS_CYCLE: u32 = 3;

/// How far beyond a word the fetch is that takes its place in the pipe.
const AHEAD: u8 = 6;

// Exception entry.
/// `TRAP #n`, and illegal, A-line and F-line opcodes.
pub const TRAP: u32 = 20;
/// `CHK` and division by zero, for which the manual has no time. This is that of `TRAPV`, which has the same frame.
pub const INSTRUCTION_TRAP: u32 = 25;
pub const TRACE: u32 = 25;
pub const INTERRUPT: u32 = 26;
/// An interrupt taken on the master stack, which writes a second frame.
pub const MASTER_INTERRUPT: u32 = 41;
/// The long bus fault frame.
pub const ADDRESS_ERROR: u32 = 79;

/// Also a `DBcc` that loops.
pub const BRANCH_TAKEN: u8 = 6;
pub const BYTE_BRANCH_NOT_TAKEN: u8 = 4;
/// Also a `DBcc` whose condition holds.
pub const WORD_BRANCH_NOT_TAKEN: u8 = 6;
pub const DBCC_EXPIRED: u8 = 10;
const BSR: u8 = 7;
/// What `DIVS.L` takes beyond `DIVU.L`.
pub const LONG_DIVIDE_SIGNS: u8 = 12;

/// On an A1200, a `DBcc` that loops takes a clock more if it fills a long by itself, unless a write is keeping the bus
/// busy.
#[inline(always)]
pub fn dbcc_delay(address: u32, bus: &impl Bus) -> u8 {
    u8::from(address & 2 == 0 && bus.write_clocks_left() == 0)
}

/// The time of a `MOVEM` with this list of registers.
#[inline(always)]
pub fn movem(opcode: u16, list: u16) -> u8 {
    let count = list.count_ones() as u8;
    calculate_after_word(opcode) + if opcode & 0x400 != 0 { 8 + 4 * count } else { 4 + 3 * count }
}

/// What an address with a full-format extension word takes beyond one with a brief word: so much for its base
/// displacement, and so much for an indirection and its outer displacement.
pub fn full_format(extension: u16) -> u32 {
    [0, 0, 2, 6][usize::from(extension >> 4 & 3)] + [0, 5, 7, 7][usize::from(extension & 3)]
}

pub fn is_dbcc(opcode: u16) -> bool {
    opcode & 0xF0F8 == 0x50C8
}

fn is_movem(opcode: u16) -> bool {
    opcode & 0xFB80 == 0x4880 && opcode & 0x38 != 0
}

fn is_bit_field(opcode: u16) -> bool {
    opcode & 0xF8C0 == 0xE8C0
}

/// `MOVE` to SR, or `ORI`, `ANDI` or `EORI` to SR or CCR. The manual's worst case gives each the two fetches of a jump.
#[inline(always)]
fn writes_status(opcode: u16) -> bool {
    opcode & 0xFFC0 == 0x46C0 || matches!(opcode & !0x40, 0x003C | 0x023C | 0x0A3C)
}

/// Whether this is a branch, jump, return or write to the status register, after which the CPU does not fetch ahead.
#[inline(always)]
fn may_jump(opcode: u16) -> bool {
    matches!(opcode, 0x6000..=0x6FFF | 0x4E73..=0x4E75 | 0x4E77 | 0x4E80..=0x4EFF)
        || is_dbcc(opcode)
        || writes_status(opcode)
}

/// Whether the instruction that is about to run fills the pipe anew, as a `DBcc` does even when its count runs out.
#[inline(always)]
pub fn jumps(core: &CpuCore, opcode: u16) -> bool {
    match opcode {
        0x6200..=0x6FFF => core.test_condition((opcode >> 8) as u8),
        _ if is_dbcc(opcode) => !core.test_condition((opcode >> 8) as u8),
        _ => may_jump(opcode),
    }
}

/// An opcode's time, and the clocks within it at which its operand cycles start.
#[derive(Clone, Copy, Default)]
pub struct Schedule {
    /// The whole time. For the 68000, the clocks after the last bus cycle.
    pub clocks: u8,
    read_at: u8,
    write_at: u8,
    /// How far beyond each of its words the 68020 fetches. If it may jump, its opcode fills the pipe and no more is
    /// fetched.
    pub ahead: u8,
}

impl Schedule {
    /// For an opcode whose time is not known until it has run.
    pub fn open(opcode: u16) -> Self {
        let read_at = match opcode {
            0x4E40..=0x4E7F => 1,
            _ if is_movem(opcode) => 4 + calculate_after_word(opcode),
            _ if is_bit_field(opcode) => 3 + calculate_after_word(opcode),
            _ => before_fetch(opcode),
        };
        Self { clocks: 0, read_at, write_at: read_at, ahead: if may_jump(opcode) { 0 } else { AHEAD } }
    }

    /// For the 68000, whose bus cycles come where its microcode has them.
    pub const fn fixed(clocks: u8) -> Self {
        Self { clocks, read_at: 0, write_at: 0, ahead: 0 }
    }

    /// The same fetches, with any operand cycle at once.
    pub fn without_operands(self) -> Self {
        Self { ahead: self.ahead, ..Self::default() }
    }

    /// For an opcode that the core says takes `clocks`.
    pub fn of(opcode: u16, clocks: u8, writes_last: bool) -> Self {
        let (open, clocks) = (Self::open(opcode), if opcode >> 8 == 0x61 { BSR } else { clocks });
        let write_at = if writes_last { clocks.saturating_sub(BUS_CYCLE as u8) } else { open.write_at };
        Self { clocks: clocks + u8::from(takes_a_clock_more(opcode)), write_at, ..open }
    }
}

/// On an A1200, a loop around a word multiply or divide takes a clock more than the manual gives.
fn takes_a_clock_more(opcode: u16) -> bool {
    opcode & 0xB0C0 == 0x80C0 || moves_memory_to_memory(opcode)
}

/// Such a `MOVE` starts its write as soon as it has its data, and then needs two clocks for the flags, not one.
fn moves_memory_to_memory(opcode: u16) -> bool {
    matches!(opcode >> 12, 1..=3) && opcode & 0x180 != 0 && matches!(opcode & 0x3F, 0x10..=0x3B)
}

/// The manual's "fetch effective address" time, less the read that ends it.
fn before_fetch(opcode: u16) -> u8 {
    match opcode & 0x3F {
        0x20..=0x2F | 0x3A => 2,
        0x30..=0x37 | 0x3B => 4,
        _ => 1,
    }
}

/// The manual's "calculate immediate effective address" time, for an opcode with one word before its address.
fn calculate_after_word(opcode: u16) -> u8 {
    match opcode & 0x3F {
        0x00..=0x17 => 2,
        0x30..=0x37 | 0x3B => 6,
        _ => 4,
    }
}

/// The time of an instruction that the core runs.
#[derive(Clone, Copy)]
pub enum Time {
    Own(u32),
    /// What the core gives, and this much more.
    Core(i32),
}

impl Time {
    /// Looks at an instruction that is about to run. The core's time ignores the second word, and for branches and bit
    /// fields it includes an allowance for bus cycles, which are charged here as they happen.
    #[inline(always)]
    pub fn of(core: &CpuCore, opcode: u16, mut second_word: impl FnMut() -> u16) -> Self {
        let address = || u32::from(calculate_after_word(opcode));
        match opcode {
            0x6100..=0x61FF => Self::Own(BSR.into()),
            0x6000..=0x6FFF if jumps(core, opcode) => Self::Own(BRANCH_TAKEN.into()),
            _ if is_dbcc(opcode) && jumps(core, opcode) && core.d(opcode.into()) as u16 != 0 => {
                Self::Own(BRANCH_TAKEN.into())
            }
            0x4C40..=0x4C7F if second_word() & 0x800 == 0 => Self::Core(-i32::from(LONG_DIVIDE_SIGNS)),
            _ if is_movem(opcode) => Self::Own(movem(opcode, second_word()).into()),
            _ if is_bit_field(opcode) => Self::Own(address() + bit_field(core, opcode, second_word())),
            _ => Self::Core(takes_a_clock_more(opcode).into()),
        }
    }

    pub fn clocks(self, by_core: i32) -> u32 {
        match self {
            Self::Own(clocks) => clocks,
            Self::Core(more) => (by_core + more).max(0) as u32,
        }
    }
}

fn bit_field(core: &CpuCore, opcode: u16, word: u16) -> u32 {
    let field = |bits: u16| if bits & 0x20 != 0 { core.d(usize::from(bits & 7)) } else { bits.into() };
    let bits = (field(word >> 6) & 7) + (field(word).wrapping_sub(1) & 31) + 1;
    // In a register, within four bytes of memory, and over five.
    let clocks = match opcode >> 8 & 7 {
        0 => [6, 11, 15],
        1 | 3 => [8, 13, 18],
        5 => [18, 24, 32],
        // On an A1200, BFINS to memory takes as long as BFSET. The manual makes it two clocks less.
        7 => [10, 16, 22],
        _ => [12, 16, 24],
    };
    clocks[if opcode & 0x38 == 0 { 0 } else { 1 + usize::from(bits > 32) }]
}

/// How far the instruction in progress has got.
#[derive(Default)]
pub struct Timing {
    pub schedule: Schedule,
    /// Clocks of the manual's time that have been accounted for.
    spent: u32,
}

impl Timing {
    pub fn new(schedule: Schedule) -> Self {
        Self { schedule, spent: 0 }
    }

    /// Moves on to this clock of the instruction, and returns the idle clocks that it takes.
    #[inline(always)]
    pub fn reach(&mut self, clock: u32) -> u32 {
        let idle = clock.saturating_sub(self.spent);
        self.spent += idle;
        idle
    }

    /// Notes an operand read, and returns the idle clocks before it. Another can follow after one clock.
    #[inline(always)]
    pub fn read(&mut self) -> u32 {
        let idle = self.reach(self.schedule.read_at.into());
        self.spent += BUS_CYCLE;
        self.schedule.read_at = (self.spent + 1) as u8;
        idle
    }

    /// Notes an operand write, and returns the idle clocks before it.
    #[inline(always)]
    pub fn write(&mut self) -> u32 {
        let idle = self.reach(self.schedule.write_at.into());
        self.spent += BUS_CYCLE;
        idle
    }

    /// Ends an instruction for which the manual gives `clocks`, and returns the idle clocks still to be spent.
    #[inline(always)]
    pub fn retire(&mut self, clocks: u32) -> u32 {
        clocks.saturating_sub(std::mem::take(&mut self.spent))
    }
}
