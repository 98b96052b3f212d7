//! The 68EC020's instruction cache and bus cycles.

use super::Cycle::{Idle, Read, Write};
use super::*;

const ENABLE: u32 = 1;
const FREEZE: u32 = 2;
const CLEAR_ENTRY: u32 = 4;
const CLEAR: u32 = 8;

/// Stores `MOVEQ #value,D0` at `address`, runs whatever the CPU finds there, and returns D0.
fn rewrite_and_run(rig: &mut Rig, address: u32, value: u16) -> u32 {
    rig.bus.load(address & 0xFF_FFFF, &[0x7000 | value]);
    rig.cpu.jump(address);
    rig.step();
    rig.cpu.reg(0)
}

fn rig_with(cacr: u32, program: &[u16]) -> Rig {
    let mut rig = Rig::new(CpuModel::M68EC020, program);
    rig.cpu.set_cacr(cacr);
    rig
}

#[test]
fn stale_code_runs_until_the_cache_is_cleared() {
    // MOVEC D1,CACR.
    let mut rig = rig_with(ENABLE, &[0x4E7B, 0x1002]);
    assert_eq!([1, 2].map(|value| rewrite_and_run(&mut rig, 0x2040, value)), [1, 1]);
    rig.cpu.set_reg(1, ENABLE | CLEAR);
    rig.cpu.jump(START);
    rig.step();
    assert_eq!((rig.cpu.cacr(), rewrite_and_run(&mut rig, 0x2040, 3)), (ENABLE, 3));
}

#[test]
fn a_disabled_cache_is_bypassed_and_keeps_its_entries() {
    let mut rig = rig_with(ENABLE, &[]);
    for (cacr, value, runs) in [(ENABLE, 1, 1), (0, 2, 2), (0, 3, 3), (ENABLE, 4, 1)] {
        rig.cpu.set_cacr(cacr);
        assert_eq!(rewrite_and_run(&mut rig, 0, value), runs);
    }
}

#[test]
fn a_frozen_cache_hits_and_does_not_fill() {
    let mut rig = rig_with(ENABLE, &[]);
    rewrite_and_run(&mut rig, START, 1);
    rig.cpu.set_cacr(ENABLE | FREEZE);
    assert_eq!([2, 3].map(|value| rewrite_and_run(&mut rig, START + 256, value)), [2, 3]);
    assert_eq!(rewrite_and_run(&mut rig, START, 4), 1);
}

#[test]
fn clear_entry_drops_only_the_long_that_caar_names() {
    let mut rig = rig_with(ENABLE, &[]);
    let both = |rig: &mut Rig, value| [START, START + 8].map(|address| rewrite_and_run(rig, address, value));
    both(&mut rig, 1);
    rig.cpu.core.caar = 8;
    rig.cpu.set_cacr(ENABLE | CLEAR_ENTRY);
    assert_eq!(both(&mut rig, 2), [1, 2]);
}

#[test]
fn the_tag_holds_the_upper_address_and_the_privilege_mode() {
    let mut rig = rig_with(ENABLE, &[]);
    assert_eq!([(START, 1), (START + 256, 2), (START, 3)].map(|(at, n)| rewrite_and_run(&mut rig, at, n)), [1, 2, 3]);
    rig.cpu.set_sr(0);
    assert_eq!(rewrite_and_run(&mut rig, START, 4), 4);
    assert_eq!(rewrite_and_run(&mut rig, 0xFF00_0000 | START, 5), 5);
}

#[test]
fn one_fetch_serves_both_words_of_a_long() {
    let mut rig = rig_with(0, &[NOP; 4]);
    let reads = [(); 4].map(|()| {
        rig.step();
        rig.bus.cycles.iter().filter(|cycle| matches!(cycle, Read(..))).count()
    });
    // The first instruction has to fill the pipe.
    assert_eq!(reads, [2, 1, 0, 1]);
}

#[test]
fn a_cached_move_takes_the_manuals_time_with_its_bus_cycle_inside() {
    // MOVE.L (A0),D0 is 6 clocks in the cache case.
    let mut rig = rig_with(ENABLE, &[0x2010]);
    rig.step();
    rig.cpu.jump(START);
    rig.step();
    assert_eq!(rig.bus.cycles, [Idle(1), Read(0, 4), Idle(2)]);
}

#[test]
fn misaligned_operands_are_split_and_wrap_at_24_bits() {
    // MOVE.L D0,(A0) and MOVE.L (A0),D1.
    for (address, wide, writes) in [
        (0x2001, true, vec![Write(0x2001, 1, 0x11), Write(0x2004, 1, 0x44)]),
        (0x2003, true, vec![Write(0x2003, 1, 0x11), Write(0x2004, 2, 0x2233)]),
        (0x2002, false, vec![Write(0x2002, 2, 0x1122), Write(0x2004, 2, 0x3344)]),
        (0x2001, false, vec![Write(0x2001, 1, 0x11), Write(0x2002, 2, 0x2233), Write(0x2004, 1, 0x44)]),
        (u32::MAX, false, vec![Write(0xFF_FFFF, 1, 0x11), Write(0, 2, 0x2233), Write(2, 1, 0x44)]),
    ] {
        let mut rig = rig_with(0, &[0x2080, 0x2210]);
        rig.bus.wide = wide;
        rig.cpu.set_reg(0, 0x1122_3344);
        rig.cpu.set_reg(8, address);
        rig.step();
        assert!(rig.bus.cycles.iter().filter(|cycle| matches!(cycle, Write(..))).eq(&writes), "{address:x}");
        rig.step();
        assert_eq!(rig.cpu.reg(1), 0x1122_3344);
    }
}
