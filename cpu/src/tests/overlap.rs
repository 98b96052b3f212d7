//! What the 68EC020's sequencer and bus controller do at the same time.

use super::Cycle::Read;
use super::*;

/// The example of section 8.1 of the MC68020 User's Manual: `MOVE.L D4,(A1)+`, `ADD.L D4,D5`, `MOVE.L (A1),-(A2)` and
/// `ADD.L D5,D6`.
const EXAMPLE: [u16; 4] = [0x22C4, 0xDA84, 0x2511, 0xDC85];
const MOVEQ: u16 = 0x7000;
const SWAP: u16 = 0x4840;

/// The clocks from the start of the example, with the pipe full, until both it and its last bus cycle are over.
fn example(at_odd_word: bool, cached: bool, wait_states: u64) -> u64 {
    let before = if at_odd_word { &[SWAP; 3][..] } else { &[SWAP; 4] };
    let mut rig = Rig::new(CpuModel::M68EC020, &[before, &EXAMPLE, &[MOVEQ; 4]].concat());
    (rig.bus.posts_writes, rig.bus.wait_states) = (true, wait_states);
    rig.cpu.set_cacr(cached.into());
    let mut iteration = || {
        rig.cpu.jump(START);
        rig.cpu.set_reg(9, 0x2000);
        rig.cpu.set_reg(10, 0x3000);
        before.iter().for_each(|_| _ = rig.step());
        let start = rig.bus.clock;
        EXAMPLE.iter().for_each(|_| _ = rig.step());
        rig.bus.clock.max(rig.bus.busy_until) - start
    };
    iteration();
    iteration()
}

#[test]
fn the_manuals_four_examples_take_its_times() {
    let clocks = [example(true, false, 0), example(false, false, 0), example(false, true, 0), example(false, true, 1)];
    assert_eq!(clocks, [16, 16, 12, 13]);
}

#[test]
fn a_jump_out_of_the_cache_takes_the_manuals_worst_case() {
    // BRA.S, BSR.S and JMP (A0), to both halves of a long.
    for (opcode, worst) in [(0x6040, 9), (0x6042, 9), (0x6140, 13), (0x4ED0, 9)] {
        let mut rig = Rig::new(CpuModel::M68EC020, &[SWAP, SWAP, opcode]);
        rig.bus.posts_writes = true;
        rig.cpu.set_reg(8, 0x2000);
        let clocks = [(); 3].map(|()| rig.step());
        let target = rig.cpu.pc() & !3;
        assert_eq!(clocks[2], worst, "{opcode:04x}");
        assert!(
            rig.bus.cycles.iter().filter(|cycle| matches!(cycle, Read(..))).eq(&[Read(target, 4), Read(target + 4, 4)])
        );
    }
}

#[test]
fn code_that_is_already_in_the_pipe_does_not_see_a_write() {
    // MOVE.W D1,(A0) over the MOVEQ #1,D0 that follows it, or over one that is four words further on.
    for (offset, runs) in [(2, 1), (10, 2)] {
        let mut rig = Rig::new(CpuModel::M68EC020, &[0x3081, MOVEQ | 1, NOP, NOP, NOP, MOVEQ | 1]);
        rig.cpu.set_reg(1, (MOVEQ | 2).into());
        rig.cpu.set_reg(8, START + offset);
        (0..=offset / 2).for_each(|_| _ = rig.step());
        assert_eq!(rig.cpu.reg(0), runs);
    }
}

#[test]
fn nop_waits_for_a_write() {
    // MOVE.L D0,(A0), with ten wait states.
    for (next, clocks) in [(MOVEQ, 2), (NOP, 14)] {
        let mut rig = Rig::new(CpuModel::M68EC020, &[0x2080, next]);
        (rig.bus.posts_writes, rig.bus.wait_states) = (true, 10);
        rig.cpu.set_cacr(1);
        let mut iteration = || {
            rig.cpu.jump(START);
            [(); 2].map(|()| rig.step())[1]
        };
        iteration();
        assert_eq!(iteration(), clocks);
    }
}

/// The "fetch effective address" table, plus two clocks for the `MOVE`.
#[test]
fn a_full_format_address_takes_the_manuals_cache_case() {
    // (d8,An,Xn); (B); (d16,B); (d32,B); ([B],I); ([B],I,d16); ([d16,B],I); ([d32,B],I,d32)
    let cases = [(0, 7), (0x110, 7), (0x120, 9), (0x130, 13), (0x115, 12), (0x116, 14), (0x125, 14), (0x137, 20)];
    for (extension, fetch) in cases {
        let mut rig = Rig::new(CpuModel::M68EC020, &[0x2230, extension]);
        rig.cpu.set_reg(8, 0x7000);
        rig.cpu.set_cacr(1);
        rig.step();
        rig.cpu.jump(START);
        assert_eq!(rig.step(), fetch + 2, "{extension:x}");
    }
}

#[test]
fn writing_the_status_register_fetches_the_next_instruction_again() {
    // MOVE.W #MOVEQ #2,D1 into the word after the next instruction, which is MOVE D0,SR or MOVE.W D0,D2.
    for (between, result) in [(0x46C0, 2), (0x3400, 1)] {
        let mut rig = Rig::new(CpuModel::M68EC020, &[0x30BC, 0x7202, between, 0x7201]);
        rig.cpu.set_reg(0, 0x2000);
        rig.cpu.set_reg(8, START + 6);
        (0..3).for_each(|_| _ = rig.step());
        assert_eq!(rig.cpu.reg(1), result, "{between:x}");
    }
}
