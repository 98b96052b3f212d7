//! The 68020's writes to the status register. The core clears M along with S, so after a spell in user mode an
//! exception would not find the master stack. The CPU must be in supervisor mode.

use m68k::core::exceptions::vector;
use m68k::{CpuCore, Size};

use super::alu::Alu;
use super::{Op, operand};
use crate::core::set_status;
use crate::processor::{Outcome, Processor};

/// The frame that an interrupt leaves on the interrupt stack when its real one is on the master stack.
const THROWAWAY: u32 = 1;

#[inline(always)]
fn finish<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Outcome {
    core.change_of_flow = true;
    cpu.retire_mode_change(core, op.schedule.clocks.into());
    Outcome::after_step(core)
}

/// `MOVE`, `ANDI`, `ORI` and `EORI` to SR.
#[inline(never)]
pub fn to_status<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Outcome {
    let Some(source) = operand::source(core, cpu, op) else { return Outcome::Unusual };
    let (source, old) = (source as u16, core.get_sr());
    let new = match op.alu {
        Alu::And => old & source,
        Alu::Or => old | source,
        Alu::Eor => old ^ source,
        _ => source,
    };
    set_status(core, new);
    finish(core, cpu, op)
}

#[inline(never)]
pub fn rte<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Outcome {
    operand::start::<P>(core);
    loop {
        let frame = core.sp();
        let format = cpu.read(Size::Word, frame.wrapping_add(6)) >> 12;
        let bytes = match format {
            0 | THROWAWAY => 8,
            2 => 12,
            0xA => 32,
            0xB => 92,
            _ => {
                cpu.exception(core, vector::FORMAT_ERROR);
                return Outcome::after_step(core);
            }
        };
        let sr = cpu.read(Size::Word, frame) as u16;
        core.set_sp(frame.wrapping_add(bytes));
        set_status(core, sr);
        if format != THROWAWAY {
            core.pc = cpu.read(Size::Long, frame.wrapping_add(2));
            cpu.read(Size::Word, frame.wrapping_add(6));
            return finish(core, cpu, op);
        }
    }
}
