//! The `m68k` crate's core, copied and stored by way of a record of our own.

use std::ops::{Deref, DerefMut};

use m68k::core::cpu::MFLAG_SET;
use m68k::{CpuCore, CpuType};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::model::CpuModel;

// `MOVEC`'s numbers for the three stack pointers.
pub const USP: u16 = 0x800;
pub const MSP: u16 = 0x803;
pub const ISP: u16 = 0x804;

pub struct Core(CpuCore);

/// Sets the status register, and changes stacks to match. Unlike the core's `set_sr`, it keeps M in user mode.
pub fn set_status(core: &mut CpuCore, sr: u16) {
    core.set_sr(sr);
    core.m_flag = u32::from((sr & core.sr_mask as u16) >> 11) & MFLAG_SET;
}

/// All that the core holds between two instructions.
#[derive(Serialize, Deserialize)]
struct Record {
    model: CpuModel,
    registers: [u32; 16],
    pc: u32,
    sr: u16,
    /// USP, MSP and ISP.
    stacks: [u32; 3],
    vbr: u32,
    cacr: u32,
    caar: u32,
    sfc: u32,
    dfc: u32,
    last_pc: u32,
    last_opcode: u32,
    prefetched: [u16; 2],
    prefetched_words: u8,
    /// Internal clocks that have passed and are not yet on the bus's clock.
    #[serde(rename = "owed_clocks")]
    pending_clocks: u32,
    /// 1 after `STOP`, and 2 after a double fault.
    stopped: u32,
}

impl Core {
    pub fn new(model: CpuModel) -> Self {
        let mut core = CpuCore::new();
        core.set_cpu_type(match model {
            CpuModel::M68000 => CpuType::M68000,
            CpuModel::M68EC020 => CpuType::M68EC020,
        });
        core.fpu_present = false;
        // Address error frames and cache tags hold all 32 bits, so the top byte is dropped at the pins.
        core.address_mask = u32::MAX;
        Self(core)
    }

    pub fn model(&self) -> CpuModel {
        if self.cpu_type == CpuType::M68000 { CpuModel::M68000 } else { CpuModel::M68EC020 }
    }

    fn record(&self) -> Record {
        Record {
            model: self.model(),
            registers: self.dar,
            pc: self.pc,
            sr: self.get_sr(),
            stacks: [USP, MSP, ISP].map(|number| self.read_control_register(number)),
            vbr: self.vbr,
            cacr: self.cacr,
            caar: self.caar,
            sfc: self.sfc,
            dfc: self.dfc,
            last_pc: self.ppc,
            last_opcode: self.ir,
            prefetched: self.prefetch_queue,
            prefetched_words: self.prefetch_count,
            pending_clocks: self.pending_sync_clocks,
            stopped: self.stopped,
        }
    }

    fn restore(&mut self, record: &Record) {
        if record.model != self.model() {
            *self = Self::new(record.model);
        }
        let core = &mut self.0;
        set_status(core, record.sr);
        for (number, value) in [USP, MSP, ISP].into_iter().zip(record.stacks) {
            core.write_control_register(number, value);
        }
        (core.dar, core.pc, core.ppc, core.ir) = (record.registers, record.pc, record.last_pc, record.last_opcode);
        (core.vbr, core.cacr, core.caar) = (record.vbr, record.cacr, record.caar);
        (core.sfc, core.dfc, core.stopped) = (record.sfc, record.dfc, record.stopped);
        (core.prefetch_queue, core.prefetch_count) = (record.prefetched, record.prefetched_words.min(2));
        (core.pending_sync_clocks, core.exception_processing) = (record.pending_clocks, false);
    }

    fn from_record(record: &Record) -> Self {
        let mut core = Self::new(record.model);
        core.restore(record);
        core
    }
}

impl Clone for Core {
    fn clone(&self) -> Self {
        Self::from_record(&self.record())
    }

    fn clone_from(&mut self, source: &Self) {
        self.restore(&source.record());
    }
}

impl Serialize for Core {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Core {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Record::deserialize(deserializer).map(|record| Self::from_record(&record))
    }
}

impl Deref for Core {
    type Target = CpuCore;

    #[inline(always)]
    fn deref(&self) -> &CpuCore {
        &self.0
    }
}

impl DerefMut for Core {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut CpuCore {
        &mut self.0
    }
}
