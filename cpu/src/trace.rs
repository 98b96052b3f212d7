//! Instructions that start with a trace bit set.
//!
//! The core would take the trace exception before the adapter's corrections, after a privilege violation, and not after
//! `TRAP`. Its compatibility switch keeps it from tracing, but also changes BCD results, so it traces those itself.

use m68k::CpuCore;
use m68k::core::exceptions::vector;
use m68k::core::execute::STOP_LEVEL_HALT;

use crate::fast_path::FastPath;
use crate::mc68020::timing::{self, Schedule};
use crate::processor::{Outcome, Processor};

/// `ABCD`, `SBCD` or `NBCD`.
fn is_bcd(opcode: u16) -> bool {
    opcode & 0xB1F0 == 0x8100 || opcode & 0xFFC0 == 0x4800 && opcode & 0x38 != 0x08
}

#[cold]
#[inline(never)]
pub fn instruction<P: Processor>(core: &mut CpuCore, cpu: &mut P, fast_path: &mut FastPath) -> Outcome {
    let every_instruction = core.t1_flag != 0;
    let opcode = cpu.begin(core);
    if is_bcd(opcode) {
        cpu.schedule(core, Schedule::open(opcode));
        return cpu.step(core);
    }
    (core.last_exception_vector, core.change_of_flow) = (None, false);
    core.set_sst_m68000_compat(true);
    let outcome = fast_path.execute(core, cpu);
    core.set_sst_m68000_compat(false);

    let refused = outcome == Outcome::LineA
        || core.pc & 1 != 0
        || core.stopped & STOP_LEVEL_HALT != 0
        || matches!(
            core.last_exception_vector,
            Some(vector::ILLEGAL_INSTRUCTION | vector::PRIVILEGE_VIOLATION | vector::LINE_1111 | vector::FORMAT_ERROR)
        );
    if refused || !(every_instruction || changed_flow(core, opcode)) {
        return outcome;
    }
    cpu.trace(core);
    Outcome::Unusual
}

/// Whether the 68020's T0 bit traces the instruction that has just run.
fn changed_flow(core: &CpuCore, opcode: u16) -> bool {
    let holds = core.test_condition((opcode >> 8) as u8);
    match opcode {
        // BRA, BSR, and RTE, RTD, RTS, RTR, JSR and JMP.
        0x6000..=0x61FF | 0x4E73..=0x4E75 | 0x4E77 | 0x4E80..=0x4EFF => true,
        0x6200..=0x6FFF => holds,
        // DBcc.
        _ if timing::is_dbcc(opcode) => !holds && core.d(opcode.into()) as u16 != u16::MAX,
        _ => core.change_of_flow || core.last_exception_vector.is_some(),
    }
}
