//! The flags of `CAS`, `CAS2` and `CHK`, which the core gets wrong.

use super::*;

const DATA: u32 = 0x7000;
const VALUES: [u32; 7] = [0, 1, 0x7F7F_7F7F, 0x8000_0000, 0x8080_8080, 0x1234_5678, u32::MAX];

/// Runs one instruction with D0 and D1 to compare, D2 and D3 to store, and A0 and A1 pointing at two longs.
fn run(rig: &mut Rig, program: &[u16], registers: [u32; 2], memory: [u32; 2]) -> u16 {
    rig.bus.load(START, program);
    for (number, value) in [(0, registers[0]), (1, registers[1]), (2, 22), (3, 33), (8, DATA), (9, DATA + 4)] {
        rig.cpu.set_reg(number, value);
    }
    rig.bus.poke(DATA, 4, memory[0]);
    rig.bus.poke(DATA + 4, 4, memory[1]);
    rig.cpu.set_sr(0x2010);
    rig.cpu.jump(START);
    rig.step();
    rig.cpu.sr()
}

/// The manual has `CAS` subtract the register from the operand in memory, as `CMPI` subtracts its data.
#[test]
fn cas_sets_the_flags_that_cmpi_does() {
    let mut rig = Rig::new(CpuModel::M68EC020, &[]);
    for (register, memory) in VALUES.into_iter().flat_map(|a| VALUES.map(|b| (a, b))) {
        let (high, low) = ((register >> 16) as u16, register as u16);
        for (cas, cmpi) in [(0x0AD0, [0x0C10, low, NOP]), (0x0CD0, [0x0C50, low, NOP]), (0x0ED0, [0x0C90, high, low])] {
            let expected = run(&mut rig, &cmpi, [register, 0], [memory, 0]);
            let flags = run(&mut rig, &[cas, 0x0080], [register, 0], [memory, 0]);
            assert_eq!(flags, expected, "{cas:x} {register:x} {memory:x}");
        }
    }
}

#[test]
fn cas2_sets_the_flags_of_the_first_pair_that_differs_and_stores_only_if_none_does() {
    let mut rig = Rig::new(CpuModel::M68EC020, &[]);
    for (memory, flags) in [([5, 7], 4), ([4, 8], 9), ([6, 6], 0), ([5, 6], 9), ([5, 0x8000_0000], 2)] {
        assert_eq!(run(&mut rig, &[0x0EFC, 0x8080, 0x90C1], [5, 7], memory), 0x2010 | flags, "{memory:?}");
        assert_eq!([0, 1].map(|number| rig.cpu.reg(number)), memory);
        assert_eq!([DATA, DATA + 4].map(|at| rig.bus.peek(at, 4)), if flags == 4 { [22, 33] } else { memory });
    }
}

/// As `cputest` expects them.
#[test]
fn chk_sets_n_and_z_from_the_register() {
    for model in MODELS {
        for (value, bound, flags, traps) in [
            (0, 5, 4, false),
            (0x1_0000, 0, 4, false),
            (5, 5, 0, false),
            (6, 5, 0, true),
            (0xFFFF, 5, 8, true),
            (0, 0xFFFF, 4, true),
        ] {
            let mut rig = Rig::new(model, &[0x4181]);
            rig.cpu.set_sr(0x200C ^ flags);
            rig.cpu.set_reg(0, value);
            rig.cpu.set_reg(1, bound);
            rig.step();
            let sr = if traps { rig.stacked(0, 2) as u16 } else { rig.cpu.sr() };
            assert_eq!((sr & 12, rig.cpu.pc() == handler(6)), (flags, traps), "{model:?} {value:x} {bound:x}");
        }
    }
}

/// Moira keeps the second here. The manual says that it is the first.
#[test]
fn a_cas2_that_fails_loads_the_first_operand_into_a_register_that_is_named_twice() {
    let mut rig = Rig::new(CpuModel::M68EC020, &[]);
    run(&mut rig, &[0x0EFC, 0x8080, 0x90C0], [5, 0], [8, 9]);
    assert_eq!(rig.cpu.reg(0), 8);
}
