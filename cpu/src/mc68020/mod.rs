//! The 68EC020's bus interface and exceptions: operands split into aligned bus cycles, each at its own clock.

mod cache;
mod fetch;
pub mod operands;
mod pipe;
pub mod timing;

use m68k::core::ea::AddressingMode;
use m68k::core::exceptions::vector;
use m68k::core::memory::BusFault;
use m68k::{AddressBus, CpuCore, Size, StepResult};

use crate::bus::Bus;
use crate::processor::{self, Outcome, Processor, Trap};
pub use cache::{CachedCode, InstructionCache};
pub use pipe::Pipe;
use timing::{Schedule, Time, Timing};

/// `MOVEC Rn,Rc`.
const MOVEC_TO_CONTROL: u16 = 0x4E7B;
const NOP: u16 = 0x4E71;
/// The most bytes in an instruction.
const MAX_INSTRUCTION_LEN: u32 = 22;

pub struct Mc68020<'a, B> {
    bus: &'a mut B,
    cache: &'a mut InstructionCache,
    pipe: &'a mut Pipe,
    /// The cache key for the instruction in progress.
    key: u32,
    /// The pipe is empty, and the next word and the one after it are in the cache, which takes in all that misses.
    direct: bool,
    timing: Timing,
}

impl<'a, B: Bus> Mc68020<'a, B> {
    pub fn new(bus: &'a mut B, cache: &'a mut InstructionCache, pipe: &'a mut Pipe) -> Self {
        Self { bus, cache, pipe, key: 0, direct: false, timing: Timing::default() }
    }

    /// Spends what is left of an instruction or exception for which the manual gives `clocks`.
    #[inline(always)]
    fn spend(&mut self, clocks: u32) {
        self.bus.idle(self.timing.retire(clocks));
    }

    /// As [`Mc68020::spend`], for one that has loaded PC and may have changed the privilege mode.
    fn enter(&mut self, core: &CpuCore, clocks: u32) {
        self.choose_key(core);
        self.jump(core.pc, clocks);
    }

    /// Call after anything that may have changed PC, the privilege mode or the cache.
    #[inline(always)]
    fn choose_key(&mut self, core: &CpuCore) {
        (self.key, self.direct) = (self.cache.key(core.is_supervisor()), false);
    }

    /// Stacks the four words with which every frame begins.
    fn push_frame(&mut self, core: &mut CpuCore, format: u16, vector: u32, pc: u32, sr: u16) {
        core.push_16(self, format << 12 | (vector as u16) << 2);
        core.push_32(self, pc);
        core.push_16(self, sr);
    }
}

impl<B: Bus> Processor for Mc68020<'_, B> {
    type Bus = B;
    const IS_68000: bool = false;

    #[inline(always)]
    fn bus(&mut self) -> &mut B {
        self.bus
    }

    fn reset_vectors(&mut self) -> [u32; 2] {
        [0, 4].map(|address| self.read_long(address))
    }

    #[inline(always)]
    fn resume(&mut self, core: &mut CpuCore, _: u64) {
        self.choose_key(core);
    }

    #[inline(always)]
    fn sampled_at(&self) -> u64 {
        self.bus.clock()
    }

    #[inline(always)]
    fn begin(&mut self, core: &mut CpuCore) -> u16 {
        let opcode = self.opcode(core.pc);
        core.ir = opcode.into();
        opcode
    }

    #[inline(always)]
    fn schedule(&mut self, core: &CpuCore, schedule: Schedule) {
        self.timing.schedule = schedule;
        self.follow_opcode(core.pc);
    }

    #[inline(never)]
    fn step(&mut self, core: &mut CpuCore) -> Outcome {
        let opcode = core.ir as u16;
        let time = Time::of(core, opcode, || self.any_extension(core.pc.wrapping_add(2)));
        let jumps = timing::jumps(core, opcode);
        if opcode == NOP {
            self.bus.idle(self.bus.write_clocks_left());
        }
        match core.step(self) {
            StepResult::Ok { cycles } if timing::is_dbcc(opcode) && matches!(time, Time::Own(_)) => {
                self.jump(core.pc, time.clocks(cycles) + u32::from(self.dbcc_delay(core)));
            }
            StepResult::Ok { cycles } => {
                let ran_on = core.pc.wrapping_sub(core.ppc).wrapping_sub(1) < MAX_INSTRUCTION_LEN;
                if ran_on && !jumps {
                    self.spend(time.clocks(cycles));
                    if opcode == MOVEC_TO_CONTROL || self.key != self.cache.key(core.is_supervisor()) {
                        self.fill_pipe(core.pc);
                    }
                } else {
                    self.enter(core, time.clocks(cycles));
                }
            }
            StepResult::AlineTrap { .. } => {
                self.spend(0);
                return Outcome::LineA;
            }
            other => self.exception(core, processor::untaken_exception(other)),
        }
        if opcode == MOVEC_TO_CONTROL {
            self.cache.apply_cacr(core);
        }
        self.choose_key(core);
        Outcome::after_step(core)
    }

    #[inline(always)]
    fn peek(&mut self, core: &CpuCore) -> u16 {
        self.next_extension(core.pc)
    }

    #[inline(always)]
    fn read(&mut self, size: Size, address: u32) -> u32 {
        self.bus.idle(self.timing.read());
        operands::read(self.bus, size, address)
    }

    #[inline(always)]
    fn write(&mut self, size: Size, address: u32, value: u32) {
        self.bus.idle(self.timing.write());
        operands::write(self.bus, size, address, value);
    }

    #[inline(always)]
    fn retire(&mut self, clocks: u8) {
        self.spend(clocks.into());
    }

    #[inline(always)]
    fn retire_jump(&mut self, core: &CpuCore, clocks: u32) {
        self.jump(core.pc, clocks);
    }

    #[inline(always)]
    fn retire_mode_change(&mut self, core: &CpuCore, clocks: u32) {
        self.enter(core, clocks);
    }

    #[inline(always)]
    fn pass_branch(&mut self, core: &CpuCore) {
        self.direct &= self.is_cached(core.pc.wrapping_add(2));
    }

    #[inline(always)]
    fn dbcc_delay(&self, core: &CpuCore) -> u8 {
        timing::dbcc_delay(core.ppc, self.bus)
    }

    /// Its time, and its read of an indirect address, come on top of the instruction's schedule.
    #[inline(never)]
    fn full_format_address(&mut self, core: &mut CpuCore, mode: AddressingMode, extension: u16) -> u32 {
        let unscheduled = Timing::new(self.timing.schedule.without_operands());
        let instruction = std::mem::replace(&mut self.timing, unscheduled);
        let address = core.get_ea_address(self, mode, Size::Long);
        self.spend(timing::full_format(extension));
        self.timing = instruction;
        address
    }

    #[inline(always)]
    fn cached_code(&mut self) -> Option<(&mut B, CachedCode<'_>)> {
        (self.direct && self.pipe.is_flushed()).then_some((self.bus, CachedCode::new(self.cache, self.key)))
    }

    #[cold]
    fn trap(&mut self, core: &mut CpuCore, trap: Trap) {
        trap.take(core, self);
        self.enter(core, timing::INSTRUCTION_TRAP);
    }

    #[cold]
    fn trace(&mut self, core: &mut CpuCore) {
        self.timing.schedule = Schedule::default();
        core.exception_trace(self);
        self.enter(core, timing::TRACE);
    }

    #[cold]
    fn exception(&mut self, core: &mut CpuCore, vector: u32) {
        self.timing.schedule = Schedule::default();
        core.take_exception(self, vector);
        self.enter(core, timing::TRAP);
    }

    #[inline(never)]
    fn interrupt(&mut self, core: &mut CpuCore, level: u8) {
        let vector = vector::SPURIOUS_INTERRUPT + u32::from(level);
        let sr = processor::enter_supervisor(core);
        core.int_mask = u32::from(level) << 8;
        self.timing.schedule = Schedule::default();
        self.timing.read();
        self.bus.acknowledge_interrupt(level);
        self.push_frame(core, 0, vector, core.pc, sr);
        let master = core.m_flag != 0;
        if master {
            // The handler runs on the interrupt stack, where a throwaway frame leads back to the master stack.
            core.set_sr(core.get_sr() & !0x1000);
            self.push_frame(core, 1, vector, core.pc, sr | 0x2000);
        }
        core.jump_vector(self, vector);
        self.enter(core, if master { timing::MASTER_INTERRUPT } else { timing::INTERRUPT });
    }

    /// Stacks a long bus fault frame (format $B) that asks for stage B of the pipe to be fetched again.
    #[cold]
    fn address_error(&mut self, core: &mut CpuCore) {
        const STAGE_B_ADDRESS: u32 = 0x24;
        const SPECIAL_STATUS: u32 = 0x08;
        const RERUN_STAGES_B_AND_C: u32 = 0x3000;
        let sr = processor::enter_supervisor(core);
        self.timing.schedule = Schedule::default();
        for offset in (8..92).step_by(4).rev() {
            let long = match offset {
                STAGE_B_ADDRESS => core.pc,
                SPECIAL_STATUS => RERUN_STAGES_B_AND_C | u32::from(sr >> 11 & 4 | 2),
                _ => 0,
            };
            core.push_32(self, long);
        }
        self.push_frame(core, 0xB, vector::ADDRESS_ERROR, core.ppc, sr);
        core.jump_vector(self, vector::ADDRESS_ERROR);
        self.enter(core, timing::ADDRESS_ERROR);
        if core.pc & 1 != 0 {
            core.halt();
        }
    }
}

impl<B: Bus> AddressBus for Mc68020<'_, B> {
    #[inline(always)]
    fn read_byte(&mut self, address: u32) -> u8 {
        self.read(Size::Byte, address) as u8
    }

    #[inline(always)]
    fn read_word(&mut self, address: u32) -> u16 {
        self.read(Size::Word, address) as u16
    }

    #[inline(always)]
    fn read_long(&mut self, address: u32) -> u32 {
        self.read(Size::Long, address)
    }

    #[inline(always)]
    fn write_byte(&mut self, address: u32, value: u8) {
        self.write(Size::Byte, address, value.into());
    }

    #[inline(always)]
    fn write_word(&mut self, address: u32, value: u16) {
        self.write(Size::Word, address, value.into());
    }

    #[inline(always)]
    fn write_long(&mut self, address: u32, value: u32) {
        self.write(Size::Long, address, value);
    }

    /// A bit field that spans three bytes is one operand.
    fn try_read_three_bytes(&mut self, address: u32) -> Result<u32, BusFault> {
        self.bus.idle(self.timing.read());
        Ok(operands::read_misaligned(self.bus, address, 3))
    }

    fn try_write_three_bytes(&mut self, address: u32, value: u32) -> Result<(), BusFault> {
        self.bus.idle(self.timing.write());
        operands::write_misaligned(self.bus, address, 3, value);
        Ok(())
    }

    #[inline(always)]
    fn read_immediate_word(&mut self, address: u32) -> u16 {
        self.any_extension(address)
    }

    #[inline(always)]
    fn read_immediate_long(&mut self, address: u32) -> u32 {
        u32::from(self.any_extension(address)) << 16 | u32::from(self.any_extension(address.wrapping_add(2)))
    }

    /// The core is always to give the cache case, since misses are timed as they happen.
    #[inline(always)]
    fn instruction_fetches_were_cached(&self) -> bool {
        true
    }

    fn reset_devices(&mut self) {
        self.bus.reset_devices();
    }
}
