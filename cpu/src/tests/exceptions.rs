//! Interrupts, traps, tracing and faults. Times and frames are those of the two user's manuals.

use super::Cycle::{Acknowledge, Idle, Read, Write};
use super::*;

#[test]
fn a_68000_interrupt_takes_44_clocks() {
    let mut rig = Rig::new(CpuModel::M68000, &[NOP]);
    rig.bus.interrupt = (3, 0);
    assert_eq!(rig.step(), 44);
    let stack =
        [Write(STACK - 2, 2, START), Acknowledge(3), Idle(4), Write(STACK - 6, 2, 0x2000), Write(STACK - 4, 2, 0)];
    let fetch = [Read(0x6C, 2), Read(0x6E, 2), Read(handler(27), 2), Idle(2), Read(handler(27) + 2, 2)];
    assert_eq!(rig.bus.cycles, [&[Idle(6)][..], &stack, &fetch].concat());
    assert_eq!(rig.cpu.sr(), 0x2300);
}

#[test]
fn a_68000_misses_a_level_that_arrives_after_its_poll_point() {
    // NOT.W (A0) reads at clock 0, prefetches at 4 and writes at 8.
    for (arrival, taken) in [(4, true), (5, false)] {
        let mut rig = Rig::new(CpuModel::M68000, &[0x4650, NOP]);
        rig.bus.interrupt = (1, arrival);
        rig.step();
        rig.step();
        assert_eq!(rig.cpu.pc(), if taken { handler(25) } else { START + 4 });
    }
}

#[test]
fn the_mask_holds_off_all_but_the_edge_of_level_7() {
    for model in MODELS {
        let mut rig = Rig::new(model, &[NOP; 4]);
        rig.cpu.set_sr(0x2700);
        for (level, pc) in
            [(6, START + 2), (7, handler(31)), (7, handler(31) + 2), (0, handler(31) + 4), (7, handler(31))]
        {
            rig.bus.interrupt = (level, 0);
            rig.step();
            assert_eq!(rig.cpu.pc(), pc);
        }
    }
}

#[test]
fn a_68020_interrupt_on_the_master_stack_returns_through_two_frames() {
    let mut rig = Rig::new(CpuModel::M68EC020, &[NOP]);
    rig.bus.load(handler(26), &[0x4E73]);
    rig.cpu.set_sr(0x3000);
    rig.cpu.set_reg(15, 0x9000);
    rig.bus.interrupt = (2, 0);
    rig.step();
    assert_eq!((rig.cpu.sr(), rig.cpu.reg(15), rig.stacked(6, 2)), (0x2200, STACK - 8, 0x1068));
    rig.step();
    assert_eq!((rig.cpu.sr(), rig.cpu.reg(15), rig.cpu.pc()), (0x3000, 0x9000, START));
}

#[test]
fn stop_waits_for_a_level_above_its_mask() {
    for model in MODELS {
        let mut rig = Rig::new(model, &[0x4E72, 0x2200]);
        assert_eq!(rig.run(), Exit::Stopped);
        rig.bus.clock = 1000;
        rig.bus.interrupt = (2, 1000);
        assert_eq!((rig.run(), rig.bus.clock), (Exit::Stopped, 1000));
        rig.bus.interrupt = (3, 1000);
        rig.bus.clock += model.stop_clocks();
        rig.step();
        assert_eq!((rig.cpu.pc(), rig.stacked(2, 4)), (handler(27), START + 4));
    }
}

#[test]
fn traps_and_bad_opcodes_take_their_vectors() {
    // TRAP #5, ILLEGAL, line A, an FPU and an MMU opcode, and RESET in user mode.
    let cases = [(0x4E45, 37, 2), (0x4AFC, 4, 0), (0xA000, 10, 0), (0xF200, 11, 0), (0xF000, 11, 0), (0x4E70, 8, 0)];
    for (model, (opcode, vector, advance)) in MODELS.into_iter().flat_map(|model| cases.map(|case| (model, case))) {
        let mut rig = Rig::new(model, &[opcode]);
        rig.cpu.set_sr(0);
        let clocks = rig.step();
        assert_eq!((rig.cpu.pc(), rig.stacked(0, 2), rig.stacked(2, 4)), (handler(vector), 0, START + advance));
        match model {
            CpuModel::M68000 => assert_eq!(clocks, 34),
            CpuModel::M68EC020 => assert_eq!(rig.stacked(6, 2), vector * 4),
        }
    }
}

#[test]
fn trace_follows_instructions_that_ran_and_no_others() {
    // NOP, MOVEQ, ABCD and TRAP #0 are traced. ILLEGAL and a privilege violation are not.
    let next = START + 2;
    let cases = [
        (NOP, 9, next),
        (0x7001, 9, next),
        (0xC100, 9, next),
        (0x4E40, 9, handler(32)),
        (0x4AFC, 4, START),
        (0x4E70, 8, START),
    ];
    for (model, (opcode, vector, pc)) in MODELS.into_iter().flat_map(|model| cases.map(|case| (model, case))) {
        let mut rig = Rig::new(model, &[opcode]);
        rig.cpu.set_sr(0x8000);
        let clocks = rig.step();
        assert_eq!((rig.cpu.pc(), rig.stacked(2, 4)), (handler(vector), pc), "{model:?} {opcode:x}");
        assert!(model != CpuModel::M68000 || opcode != NOP || clocks == 4 + 34);
    }
}

#[test]
fn t0_traces_only_a_change_of_flow() {
    // NOP, BEQ that falls through, BNE that is taken.
    let mut rig = Rig::new(CpuModel::M68EC020, &[NOP, 0x6710, 0x6610]);
    rig.cpu.set_sr(0x4000);
    for pc in [START + 2, START + 4, handler(9)] {
        rig.step();
        assert_eq!(rig.cpu.pc(), pc);
    }
}

#[test]
fn a_68020_jump_to_an_odd_address_stacks_a_long_bus_fault_frame() {
    let mut rig = Rig::new(CpuModel::M68EC020, &[0x4EF8, 0x2001]);
    rig.step();
    assert_eq!((rig.cpu.pc(), rig.cpu.reg(15)), (handler(3), STACK - 92));
    assert_eq!((rig.stacked(2, 4), rig.stacked(6, 2), rig.stacked(0x24, 4)), (START, 0xB00C, 0x2001));
}

#[test]
fn a_double_fault_halts_until_reset() {
    // With an odd stack: TRAP, RTS, JSR (A0), and a division by zero.
    for opcode in [0x4E40, 0x4E75, 0x4E90, 0x80C0] {
        let mut rig = Rig::new(CpuModel::M68000, &[opcode]);
        rig.cpu.set_reg(15, STACK + 1);
        assert_eq!([rig.run(), rig.run()], [Exit::Halted { address: START }; 2]);
        rig.bus.load(0, &[0, STACK as u16, 0, handler(2) as u16]);
        rig.cpu.reset(&mut rig.bus);
        rig.step();
        assert_eq!((rig.cpu.pc(), rig.cpu.reg(15), rig.cpu.sr() >> 8), (handler(2) + 2, STACK, 0x27));
    }
    for model in MODELS {
        let mut rig = Rig::new(model, &[0x4EF8, 0x2001]);
        rig.bus.poke(12, 4, 0x3001);
        assert_eq!(rig.run(), Exit::Halted { address: START });
    }
}

#[test]
fn the_68020_keeps_its_master_bit_in_user_mode() {
    const MASTER_STACK: u32 = 0x6000;
    // MOVE #$1000,SR; ORI #$1000,SR and ANDI #$DFFF,SR; and RTE from a frame with that SR. Each ends with TRAP #0.
    for way in [[NOP, NOP, 0x46FC, 0x1000], [0x007C, 0x1000, 0x027C, 0xDFFF], [NOP, NOP, NOP, 0x4E73]] {
        let mut rig = Rig::new(CpuModel::M68EC020, &[&way[..], &[0x4E40]].concat());
        rig.bus.load(STACK, &[0x1000, 0, START as u16 + 8, 0]);
        rig.cpu.core.write_control_register(crate::core::MSP, MASTER_STACK);
        while rig.cpu.pc() != START + 8 {
            rig.step();
        }
        rig.cpu = rig.cpu.clone();
        assert_eq!(rig.cpu.sr(), 0x1000, "{way:x?}");
        rig.step();
        assert_eq!((rig.cpu.sr(), rig.cpu.reg(15), rig.stacked(0, 2)), (0x3000, MASTER_STACK - 8, 0x1000), "{way:x?}");
    }
}

#[test]
fn the_68020s_rte_removes_a_frame_of_each_format_and_refuses_the_others() {
    for format in (0..16).filter(|&format| format != 1) {
        let mut rig = Rig::new(CpuModel::M68EC020, &[0x4E73]);
        rig.bus.load(STACK, &[0x2315, 0, 0x2000, format << 12]);
        rig.step();
        let expected = match [(0, 4), (2, 6), (0xA, 16), (0xB, 46)].into_iter().find(|&(known, _)| known == format) {
            Some((_, words)) => (0x2000, 0x2315, STACK + 2 * words),
            None => (handler(14), 0x2000, STACK - 8),
        };
        assert_eq!((rig.cpu.pc(), rig.cpu.sr(), rig.cpu.reg(15)), expected, "format {format:x}");
    }
}
