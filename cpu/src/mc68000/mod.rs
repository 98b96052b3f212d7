//! The 68000's bus interface: word bus cycles, the internal clocks between them, and when IPL is sampled.

mod address_error;

use m68k::core::exceptions::vector;
use m68k::core::memory::BusFault;
use m68k::{AddressBus, CpuCore, Size, StepResult};

use crate::bus::{ADDRESS_MASK, Bus};
use crate::processor::{self, Outcome, Processor, Trap};
pub use address_error::AddressError;

/// A bus cycle with no wait states.
const BUS_CYCLE: u32 = 4;
/// The size of an address error's frame.
const LONG_FRAME: u32 = 14;

pub struct Mc68000<'a, B> {
    bus: &'a mut B,
    /// When the last bus cycle began. IPL is sampled there, unless the instruction has an earlier poll point.
    last_cycle: u64,
    /// That earlier poll point, or `u64::MAX`.
    poll_point: u64,
    /// How much of its instruction's time the core has put on the bus, wait states apart.
    accounted: u32,
    /// The address of an access that the core has refused, and whether it was a write.
    refused: Option<(u32, bool)>,
    /// An address error that has yet to be taken.
    fault: Option<AddressError>,
}

impl<'a, B: Bus> Mc68000<'a, B> {
    pub fn new(bus: &'a mut B) -> Self {
        Self { bus, last_cycle: 0, poll_point: u64::MAX, accounted: 0, refused: None, fault: None }
    }

    /// Starts a bus cycle, and returns what is on the address lines.
    #[inline(always)]
    fn cycle(&mut self, address: u32) -> u32 {
        self.last_cycle = self.bus.clock();
        address & ADDRESS_MASK
    }

    #[inline(always)]
    fn word_cycle(&mut self, address: u32) -> u32 {
        let address = self.cycle(address);
        self.bus.read_word(address).into()
    }

    /// A read that the core makes. Once it has refused an access, the rest of the instruction stays off the bus.
    #[inline(always)]
    fn core_read(&mut self, size: Size, address: u32) -> u32 {
        if self.refused.is_some() {
            // As the address error vector, an odd value also keeps the core from fetching.
            return 1;
        }
        self.accounted = self.accounted.wrapping_add(BUS_CYCLE * size.bytes().div_ceil(2));
        self.read(size, address)
    }

    #[inline(always)]
    fn core_write(&mut self, size: Size, address: u32, value: u32) -> Result<(), BusFault> {
        self.accounted = self.accounted.wrapping_add(BUS_CYCLE * size.bytes().div_ceil(2));
        self.write(size, address, value);
        Ok(())
    }

    /// Undoes the core's own address error, and raises the right one.
    #[cold]
    fn replace_address_error(&mut self, core: &mut CpuCore, address: u32, write: bool) {
        core.set_sp(core.sp().wrapping_add(LONG_FRAME));
        core.set_sr(core.sr_save);
        core.pending_sync_clocks = 0;
        let fault = AddressError::operand(core, address, write);
        self.raise(core, fault);
    }

    /// Halts the CPU if no frame can be stacked, and says whether it did.
    fn halt_on_odd_stack(core: &mut CpuCore) -> bool {
        const ISP: u16 = 0x804;
        let odd = core.read_control_register(ISP) & 1 != 0;
        if odd {
            core.halt();
        }
        odd
    }
}

impl<B: Bus> Processor for Mc68000<'_, B> {
    type Bus = B;
    const IS_68000: bool = true;

    #[inline(always)]
    fn bus(&mut self) -> &mut B {
        self.bus
    }

    fn reset_vectors(&mut self) -> [u32; 2] {
        // Reset takes 40 clocks, of which the four vector reads and the two prefetches are 24.
        self.bus.idle(16);
        [0, 4].map(|address| self.read_long(address))
    }

    #[inline(always)]
    fn resume(&mut self, core: &mut CpuCore, sampled_at: u64) {
        self.last_cycle = sampled_at;
        if core.prefetch_count < 2 && core.stopped == 0 {
            core.top_up_prefetch(self);
        }
    }

    #[inline(always)]
    fn sampled_at(&self) -> u64 {
        self.last_cycle.min(self.poll_point)
    }

    #[inline(always)]
    fn begin(&mut self, core: &mut CpuCore) -> u16 {
        self.poll_point = u64::MAX;
        let opcode = self.peek(core);
        core.ir = opcode.into();
        opcode
    }

    #[inline(never)]
    fn step(&mut self, core: &mut CpuCore) -> Outcome {
        self.accounted = 0;
        let result = core.step(self);
        if let Some((address, write)) = self.refused.take() {
            self.replace_address_error(core, address, write);
            return Outcome::Unusual;
        }
        match result {
            StepResult::Ok { cycles } => {
                // The core reports internal clocks only when a bus cycle follows them, so its total gives the rest.
                // That total is no use after a jump to an odd address: it counts fetches that never happen.
                let pending = std::mem::take(&mut core.pending_sync_clocks);
                let rest = if core.pc & 1 == 0 { (cycles as u32).saturating_sub(self.accounted) } else { 0 };
                self.bus.idle(rest.max(pending));
            }
            StepResult::AlineTrap { .. } => return Outcome::LineA,
            other => self.exception(core, processor::untaken_exception(other)),
        }
        Outcome::after_step(core)
    }

    #[inline(always)]
    fn peek(&mut self, core: &CpuCore) -> u16 {
        core.prefetch_queue[0]
    }

    #[inline(always)]
    fn read(&mut self, size: Size, address: u32) -> u32 {
        if size == Size::Byte {
            let address = self.cycle(address);
            return self.bus.read_byte(address).into();
        }
        let word = self.word_cycle(address);
        if size == Size::Long { word << 16 | self.word_cycle(address.wrapping_add(2)) } else { word }
    }

    #[inline(always)]
    fn write(&mut self, size: Size, mut address: u32, value: u32) {
        if size == Size::Long {
            address = self.cycle(address);
            self.bus.write_word(address, (value >> 16) as u16);
            address += 2;
        }
        let address = self.cycle(address);
        match size {
            Size::Byte => self.bus.write_byte(address, value as u8),
            _ => self.bus.write_word(address, value as u16),
        }
    }

    #[inline(always)]
    fn retire(&mut self, clocks: u8) {
        self.bus.idle(clocks.into());
    }

    #[inline(always)]
    fn poll(&mut self) {
        self.poll_point = self.sampled_at();
    }

    #[cold]
    fn raise(&mut self, core: &mut CpuCore, fault: AddressError) {
        self.fault = Some(fault);
        core.pc |= 1;
    }

    #[cold]
    fn trap(&mut self, core: &mut CpuCore, trap: Trap) {
        if !Self::halt_on_odd_stack(core) {
            trap.take(core, self);
        }
    }

    #[cold]
    fn exception(&mut self, core: &mut CpuCore, vector: u32) {
        if !Self::halt_on_odd_stack(core) {
            core.take_exception(self, vector);
        }
    }

    #[cold]
    fn trace(&mut self, core: &mut CpuCore) {
        if !Self::halt_on_odd_stack(core) {
            core.exception_trace(self);
        }
    }

    #[inline(never)]
    fn interrupt(&mut self, core: &mut CpuCore, level: u8) {
        if Self::halt_on_odd_stack(core) {
            return;
        }
        let sr = processor::enter_supervisor(core);
        core.int_mask = u32::from(level) << 8;
        let frame = core.sp().wrapping_sub(6);
        core.set_sp(frame);
        self.bus.idle(6);
        self.write(Size::Word, frame.wrapping_add(4), core.pc);
        self.bus.acknowledge_interrupt(level);
        self.bus.idle(4);
        self.write(Size::Word, frame, sr.into());
        self.write(Size::Word, frame.wrapping_add(2), core.pc >> 16);
        core.jump_vector(self, vector::SPURIOUS_INTERRUPT + u32::from(level));
    }

    #[cold]
    fn address_error(&mut self, core: &mut CpuCore) {
        let fault = self.fault.take().unwrap_or_else(|| AddressError::odd_pc(core));
        core.pending_sync_clocks = 0;
        if Self::halt_on_odd_stack(core) {
            return;
        }
        let sr = processor::enter_supervisor(core);
        let frame = core.sp().wrapping_sub(LONG_FRAME);
        core.set_sp(frame);
        // The refused cycle takes its four clocks with no strobe, and eight more pass before the first write.
        self.bus.idle(BUS_CYCLE + 8);
        for (offset, word) in fault.frame(sr) {
            self.write(Size::Word, frame.wrapping_add(offset), word.into());
        }
        core.jump_vector(self, vector::ADDRESS_ERROR);
        if core.pc & 1 != 0 {
            core.halt();
        }
    }
}

/// The core makes its ordinary word and long writes through the `try_` methods. It uses the plain ones for nothing but
/// its own address error frame, which is wrong, so they only take note of what it refused.
impl<B: Bus> AddressBus for Mc68000<'_, B> {
    #[inline]
    fn read_byte(&mut self, address: u32) -> u8 {
        self.core_read(Size::Byte, address) as u8
    }

    #[inline]
    fn read_word(&mut self, address: u32) -> u16 {
        self.core_read(Size::Word, address) as u16
    }

    #[inline]
    fn read_long(&mut self, address: u32) -> u32 {
        self.core_read(Size::Long, address)
    }

    #[inline]
    fn write_byte(&mut self, address: u32, value: u8) {
        let _ = self.core_write(Size::Byte, address, value.into());
    }

    #[inline]
    fn try_write_word(&mut self, address: u32, value: u16) -> Result<(), BusFault> {
        self.core_write(Size::Word, address, value.into())
    }

    #[inline]
    fn try_write_long(&mut self, address: u32, value: u32) -> Result<(), BusFault> {
        self.core_write(Size::Long, address, value)
    }

    /// The first word of the core's frame is the status word, in which bit 4 marks a read.
    #[cold]
    fn write_word(&mut self, _: u32, value: u16) {
        self.refused.get_or_insert((0, value & 0x10 == 0));
    }

    /// The first long of the core's frame is the odd address.
    #[cold]
    fn write_long(&mut self, _: u32, value: u32) {
        if let Some((address @ 0, _)) = &mut self.refused {
            *address = value;
        }
    }

    #[inline]
    fn sync(&mut self, clocks: u32) {
        if self.refused.is_none() {
            self.accounted = self.accounted.wrapping_add(clocks);
            self.bus.idle(clocks);
        }
    }

    #[inline(always)]
    fn ipl_hold_sample(&mut self) {
        self.poll();
    }

    #[inline(always)]
    fn ipl_poll_internal(&mut self) {
        self.poll_point = self.bus.clock();
    }

    #[inline(always)]
    fn ipl_release_sample(&mut self) {
        self.poll_point = u64::MAX;
    }

    fn reset_devices(&mut self) {
        self.bus.reset_devices();
    }
}
