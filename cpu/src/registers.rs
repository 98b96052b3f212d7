//! The CPU's state as the rest of the machine sees it between runs.

use crate::bus::ADDRESS_MASK;
use crate::core::{ISP, MSP, USP, set_status};
use crate::cpu::Cpu;
use crate::model::CpuModel;

/// `MOVEC`'s number for the cache control register.
const CACR: u16 = 0x002;

/// The CPU's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Registers {
    /// D0 to D7.
    pub d: [u32; 8],
    /// A0 to A7. A7 is the active stack pointer.
    pub a: [u32; 8],
    /// The address of the next instruction.
    pub pc: u32,
    /// The status register.
    pub sr: u16,
    /// The user stack pointer.
    pub usp: u32,
    /// The supervisor's stack pointer: the 68020's ISP.
    pub ssp: u32,
    /// The 68020's vector base; zero on a 68000.
    pub vbr: u32,
    /// The 68020's cache control register; zero on a 68000.
    pub cacr: u32,
}

/// Everything that decides what the CPU does next. Given the same answers from the bus, two moments with equal
/// fingerprints are followed by the same bus cycles at the same intervals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    pc: u32,
    registers: [u32; 16],
    sr: u16,
    stacks: [u32; 3],
    control: [u32; 5],
    prefetch: ([u16; 2], u8),
    stopped: u32,
    last_level: u8,
    cache: u64,
    pipe: Option<(u32, u32, [u32; 4])>,
}

impl Cpu {
    /// Which processor it is.
    pub fn model(&self) -> CpuModel {
        self.model
    }

    /// All the registers that a program can see.
    pub fn registers(&self) -> Registers {
        let core = &self.core;
        Registers {
            d: std::array::from_fn(|number| core.dar[number]),
            a: std::array::from_fn(|number| core.dar[8 + number]),
            pc: core.pc,
            sr: core.get_sr(),
            usp: core.get_usp(),
            ssp: core.read_control_register(ISP),
            vbr: core.vbr,
            cacr: core.cacr,
        }
    }

    /// Sets the registers that differ from the present ones. A7 is also USP or SSP, and whichever was changed counts.
    pub fn set_registers(&mut self, new: &Registers) {
        let old = self.registers();
        self.set_sr(new.sr);
        for (number, was, is) in [(USP, old.usp, new.usp), (ISP, old.ssp, new.ssp)] {
            if was != is {
                self.core.write_control_register(number, is);
            }
        }
        self.core.dar[..8].copy_from_slice(&new.d);
        self.core.dar[8..15].copy_from_slice(&new.a[..7]);
        if new.a[7] != old.a[7] {
            self.core.dar[15] = new.a[7];
        }
        if self.model == CpuModel::M68EC020 {
            self.core.vbr = new.vbr;
        }
        if new.cacr != old.cacr {
            self.set_cacr(new.cacr);
        }
        if new.pc != old.pc {
            self.jump(new.pc);
        }
    }

    /// Drops what has been fetched or cached of these bytes.
    pub fn forget_code(&mut self, start: u32, length: u32) {
        // The four bytes at an address overlap them.
        let stale =
            |address: u32| address.wrapping_add(3).wrapping_sub(start) & ADDRESS_MASK < length.saturating_add(3);
        if stale(self.core.pc) {
            self.core.invalidate_prefetch();
        }
        if (0..4).any(|long| stale((self.core.pc & !3).wrapping_add(4 * long))) {
            self.pipe.flush();
        }
        self.cache.forget(stale);
    }

    /// Instructions begun since power-on.
    pub fn instructions(&self) -> u64 {
        self.boundary.instructions
    }

    /// Counts instructions that were skipped because they changed nothing.
    pub fn count_instructions(&mut self, count: u64) {
        self.boundary.instructions += count;
    }

    /// The address of the last instruction begun.
    pub fn last_pc(&self) -> u32 {
        self.core.ppc
    }

    /// The first word of the last instruction begun.
    pub fn last_opcode(&self) -> u16 {
        self.core.ir as u16
    }

    /// Where the 68000 fetches next, unless it jumps.
    pub fn next_fetch(&self) -> u32 {
        self.core.pc.wrapping_add(2 * u32::from(self.core.prefetch_count))
    }

    /// Whether [`Cpu::take_exception`] has one to give.
    pub fn took_exception(&self) -> bool {
        self.core.last_exception_vector.is_some()
    }

    /// The vector of the last exception since the last call.
    pub fn take_exception(&mut self) -> Option<u8> {
        self.core.last_exception_vector.take().map(|vector| vector as u8)
    }

    /// A register, numbered as `MOVEM` numbers them: D0 is 0 and A7, the active stack pointer, is 15.
    pub fn reg(&self, number: usize) -> u32 {
        self.core.dar[number & 15]
    }

    /// Sets a register, numbered as for [`Cpu::reg`].
    pub fn set_reg(&mut self, number: usize, value: u32) {
        self.core.dar[number & 15] = value;
    }

    /// The address and target of the last few `JMP`, `JSR` and `RTS` instructions in user mode, the latest first.
    pub fn recent_jumps(&self) -> Vec<(u32, u32)> {
        self.fast_path.jump_log.recent()
    }

    /// Whether it waits in a `STOP`, or has halted.
    pub fn is_stopped(&self) -> bool {
        self.core.stopped != 0
    }

    /// The status register.
    pub fn sr(&self) -> u16 {
        self.core.get_sr()
    }

    /// Sets the status register, changing stacks if the S bit changes.
    pub fn set_sr(&mut self, value: u16) {
        set_status(&mut self.core, value);
    }

    /// The user stack pointer, in either mode.
    pub fn usp(&self) -> u32 {
        self.core.get_usp()
    }

    /// Sets the user stack pointer, in either mode.
    pub fn set_usp(&mut self, value: u32) {
        self.core.set_usp(value);
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> u32 {
        self.core.pc
    }

    /// How many clocks ago the last instruction sampled the IPL pins.
    pub fn sample_age(&self) -> u64 {
        self.boundary.sample_age
    }

    /// Makes the CPU go on at `address`, ending a `STOP`. The next run pays for the fetch.
    pub fn jump(&mut self, address: u32) {
        self.core.pc = address;
        self.core.stopped = 0;
        self.core.invalidate_prefetch();
        self.pipe.flush();
    }

    /// The cache control register; zero on a 68000.
    pub fn cacr(&self) -> u32 {
        self.core.cacr
    }

    /// Writes the cache control register as `MOVEC` would, clear bits included. A 68000 ignores it.
    pub fn set_cacr(&mut self, value: u32) {
        if self.model == CpuModel::M68EC020 {
            self.core.write_control_register(CACR, value);
            self.cache.apply_cacr(&mut self.core);
            self.pipe.flush();
        }
    }

    /// The state that decides what the CPU does next.
    pub fn fingerprint(&self) -> Fingerprint {
        let core = &self.core;
        Fingerprint {
            pc: core.pc,
            registers: core.dar,
            sr: core.get_sr(),
            stacks: [USP, MSP, ISP].map(|number| core.read_control_register(number)),
            control: [core.vbr, core.cacr, core.caar, core.sfc, core.dfc],
            prefetch: (core.prefetch_queue, core.prefetch_count),
            stopped: core.stopped,
            last_level: self.boundary.last_level,
            cache: self.cache.fingerprint(),
            pipe: self.pipe.fingerprint(),
        }
    }
}
