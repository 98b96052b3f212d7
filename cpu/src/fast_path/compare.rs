//! `CHK`, `CAS` and `CAS2`, whose flags the core gets wrong. Each returns `None` if it raised an address error or
//! trapped.

use m68k::CpuCore;

use super::operand::{self, finish};
use super::{Op, flags};
use crate::mc68020::timing::BUS_CYCLE;
use crate::processor::{Processor, Trap};

/// The manual defines only N, and only for a trap. The chips set N and Z from the register.
#[inline(never)]
pub fn chk<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let bound = flags::sign_extend(operand::source(core, cpu, op)?, op.size);
    let value = flags::sign_extend(core.d(op.register.into()), op.size);
    flags::logic(core, op.size, value as u32);
    if (0..=bound).contains(&value) {
        operand::internal(cpu, 6);
        return finish(core, cpu, op);
    }
    // The 68000 first traps if subtracting the bound overflows or leaves a positive number, and then tests the sign.
    let at_first_test = value > bound || (value as i16).checked_sub(bound as i16).is_none();
    operand::internal(cpu, if at_first_test { 8 } else { 10 });
    cpu.trap(core, Trap::Chk);
    None
}

/// Compares each operand in memory with its register until one differs. If none does, each is replaced by its update
/// register. Otherwise each is loaded. An operand is an extension word and an address.
#[inline(always)]
fn compare_and_swap<P: Processor, const N: usize>(core: &mut CpuCore, cpu: &mut P, op: &Op, operands: [(u16, u32); N]) {
    let size = op.size;
    let found = operands.map(|(extension, address)| (usize::from(extension), cpu.read(size, address)));
    let equal = found.iter().all(|&(compare, value)| {
        flags::subtract(core, size, core.d(compare), value, 0);
        core.flag_z()
    });
    if equal {
        for (extension, address) in operands {
            cpu.write(size, address, core.d(usize::from(extension >> 6)));
        }
    } else {
        // When one register is named twice, it ends up with the first operand.
        for (compare, value) in found.into_iter().rev() {
            core.set_d(compare, core.d(compare) & !size.mask() | value);
        }
    }
    cpu.retire(op.schedule.clocks - if equal { 0 } else { BUS_CYCLE as u8 });
}

#[inline(never)]
pub fn cas<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let operand = (operand::extension(core, cpu), operand::locate(core, cpu, op)?);
    compare_and_swap(core, cpu, op, [operand]);
    Some(())
}

#[inline(never)]
pub fn cas2<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let operands = [(); 2].map(|()| {
        let extension = operand::extension(core, cpu);
        (extension, core.dar[usize::from(extension >> 12)])
    });
    compare_and_swap(core, cpu, op, operands);
    Some(())
}
