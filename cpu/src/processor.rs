//! What the run loop and the fast path need from either CPU.

use m68k::core::ea::AddressingMode;
use m68k::core::exceptions::vector;
use m68k::{AddressBus, CpuCore, Size, StepResult};

use crate::bus::Bus;
use crate::mc68000::AddressError;
use crate::mc68020::CachedCode;
use crate::mc68020::timing::Schedule;

/// How an instruction ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Next,
    /// It may have changed all of the status register.
    Stepped,
    /// It was a short backward branch, and was taken.
    Looped,
    /// It jumped to a jump breakpoint.
    JumpBreakpoint,
    /// It was an A-line opcode, for which no exception has been taken yet.
    LineA,
    /// The CPU may be stopped or halted, or have an address error to take. An odd PC marks a pending address error.
    Unusual,
}

impl Outcome {
    /// How an instruction ended that went through the core, or that wrote the status register.
    pub fn after_step(core: &CpuCore) -> Self {
        if core.pc & 1 | core.stopped != 0 { Self::Unusual } else { Self::Stepped }
    }
}

/// An exception that an instruction of the fast path raises once it has read its operand.
#[derive(Clone, Copy)]
pub enum Trap {
    ZeroDivide,
    Chk,
}

impl Trap {
    /// Stacks the frame and loads PC.
    pub fn take(self, core: &mut CpuCore, bus: &mut impl AddressBus) {
        match self {
            Self::ZeroDivide => core.exception_zero_divide(bus),
            Self::Chk => core.exception_chk(bus),
        };
    }
}

/// One CPU model attached to a bus for the length of a run. The core reaches the bus through it.
pub trait Processor: AddressBus + Sized {
    type Bus: Bus;
    const IS_68000: bool;

    fn bus(&mut self) -> &mut Self::Bus;
    /// The initial stack pointer and program counter.
    fn reset_vectors(&mut self) -> [u32; 2];
    /// Prepares to run, with the IPL pins last sampled at the given clock.
    fn resume(&mut self, core: &mut CpuCore, sampled_at: u64);
    /// The clock at which the last instruction sampled the IPL pins.
    fn sampled_at(&self) -> u64;

    /// Begins an instruction and returns its opcode, with PC still pointing there.
    fn begin(&mut self, core: &mut CpuCore) -> u16;
    /// Tells the 68020 where the operand cycles of the instruction that was begun lie.
    fn schedule(&mut self, _core: &CpuCore, _schedule: Schedule) {}
    /// Has the core run the instruction that was begun.
    fn step(&mut self, core: &mut CpuCore) -> Outcome;
    /// The instruction word at PC, which follows the last one taken.
    fn peek(&mut self, core: &CpuCore) -> u16;
    fn read(&mut self, size: Size, address: u32) -> u32;
    fn write(&mut self, size: Size, address: u32, value: u32);
    /// Spends what is left of an instruction. For the 68000 that is the clocks after its last bus cycle. For the
    /// 68020 it is worked out from the whole time.
    fn retire(&mut self, clocks: u8);
    /// As [`Processor::retire`], for an instruction that has made no operand cycle.
    #[inline(always)]
    fn retire_plain(&mut self, clocks: u8) {
        self.idle(clocks.into());
    }
    /// Makes the last bus cycle the instruction's IPL poll point.
    fn poll(&mut self) {}
    /// Retires a 68020 instruction that has loaded PC.
    fn retire_jump(&mut self, _core: &CpuCore, _clocks: u32) {}
    /// As [`Processor::retire_jump`], for one that may have changed the privilege mode.
    fn retire_mode_change(&mut self, _core: &CpuCore, _clocks: u32) {}
    /// Tells a 68020 that a branch with an extension word was not taken, so that less than usual has been fetched
    /// ahead.
    fn pass_branch(&mut self, _core: &CpuCore) {}
    /// What a 68020's `DBcc` that loops takes beyond the manual's time.
    fn dbcc_delay(&self, _core: &CpuCore) -> u8 {
        0
    }
    /// Works out an address whose extension word, at PC, has the full format. Only the 68020 has one.
    fn full_format_address(&mut self, _core: &mut CpuCore, _mode: AddressingMode, _extension: u16) -> u32 {
        0
    }
    /// A 68020's cache, if words come straight from it and no fetch has been made since the last jump.
    #[inline(always)]
    fn cached_code(&mut self) -> Option<(&mut Self::Bus, CachedCode<'_>)> {
        None
    }
    /// Ends the instruction in a trap.
    fn trap(&mut self, core: &mut CpuCore, trap: Trap);
    /// Ends the instruction in one of the 68000's address errors.
    fn raise(&mut self, _core: &mut CpuCore, _fault: AddressError) {}

    /// Takes an exception that has the shortest frame.
    fn exception(&mut self, core: &mut CpuCore, vector: u32);
    fn trace(&mut self, core: &mut CpuCore);
    fn interrupt(&mut self, core: &mut CpuCore, level: u8);
    /// Takes the address error that an odd PC stands for.
    fn address_error(&mut self, core: &mut CpuCore);

    #[inline(always)]
    fn idle(&mut self, clocks: u32) {
        self.bus().idle(clocks);
    }
}

/// The exception that the core has left for its caller to take, other than line A.
pub fn untaken_exception(result: StepResult) -> u32 {
    match result {
        StepResult::TrapInstruction { trap_num } => vector::TRAP_BASE + u32::from(trap_num),
        StepResult::FlineTrap { .. } => vector::LINE_1111,
        _ => vector::ILLEGAL_INSTRUCTION,
    }
}

/// Enters supervisor mode with tracing off, and returns the status register to be stacked.
pub fn enter_supervisor(core: &mut CpuCore) -> u16 {
    let sr = core.get_sr();
    core.set_sr(sr & 0x3FFF | 0x2000);
    sr
}
