//! What `DIVU.W` and `DIVS.W` leave behind when there is no quotient.

use m68k::core::cpu::{NFLAG_SET, VFLAG_SET};
use m68k::{CpuCore, Size};

use crate::processor::{Outcome, Processor};

/// In the opcode.
const SIGNED: u32 = 0x100;

pub fn is_word_divide(opcode: u16) -> bool {
    opcode & 0xF0C0 == 0x80C0
}

/// Has the core run a divide, and corrects the outcome.
#[inline(never)]
pub fn step<P: Processor>(core: &mut CpuCore, cpu: &mut P) -> Outcome {
    let register = (core.ir >> 9) as usize;
    let dividend = core.d(register);
    let flags = (core.n_flag, core.not_z_flag, core.v_flag, core.c_flag);
    // The core sets no flag before a division by zero stacks them, and any other outcome replaces these.
    core.c_flag = 0;
    if P::IS_68000 {
        // DIVU has by then tested the dividend's high word, and DIVS the divisor.
        let tested = if core.ir & SIGNED == 0 { dividend >> 16 } else { 0 };
        core.set_logic_flags(tested, Size::Word);
    }
    core.last_exception_vector = None;
    let outcome = cpu.step(core);

    if core.pc & 1 != 0 {
        // The divisor was never read.
        (core.n_flag, core.not_z_flag, core.v_flag, core.c_flag) = flags;
    } else if core.last_exception_vector.is_none() {
        // No divisor leaves this dividend with neither quotient nor remainder. It is the core's 68020 dividing by -1.
        if dividend == 0x8000_0000 && core.d(register) == 0 {
            core.set_d(register, dividend);
            core.v_flag = VFLAG_SET;
        }
        if core.flag_v() {
            // The manuals leave N and Z undefined. These are the 68000's, and what FS-UAE gives the 68020.
            (core.n_flag, core.not_z_flag) = (NFLAG_SET, 1);
        }
    }
    outcome
}
