//! The 68EC020's loops run from blocks, against the same run an instruction at a time.

use fastrand::Rng;

use super::*;

/// Any instruction that goes on to the next, with random extension words.
fn random_instruction(rng: &mut Rng, rig: &mut Rig) -> Vec<u16> {
    loop {
        let brief = if rng.u8(..8) == 0 { !0 } else { !0x100 };
        let mut words: Vec<u16> = (0..11).map(|index| rng.u16(..) & if index == 0 { !0 } else { brief }).collect();
        if words[0] >> 12 == 6 || words[0] & 0xF0F8 == 0x50C8 || words[0] & 0xFF00 == 0x4E00 {
            continue;
        }
        rig.bus.load(START, &words);
        rig.cpu.set_sr(0);
        rig.cpu.jump(START);
        rig.run();
        if rig.cpu.take_exception().is_none() {
            words.truncate((rig.cpu.pc() - START) as usize / 2);
            return words;
        }
    }
}

/// A few instructions, some with a branch over them, and a `DBcc` or `Bcc` back to the first.
fn random_loop(rng: &mut Rng, rig: &mut Rig) -> Vec<u16> {
    let mut words = Vec::new();
    for _ in 0..rng.u8(..8) {
        let instruction = random_instruction(rng, rig);
        let (branch, bytes) = (0x6000 | rng.u16(2..16) << 8, 2 * instruction.len() as u16);
        match rng.u8(..10) {
            0 => words.push(branch | bytes),
            1 => words.extend([branch, bytes + 2]),
            _ => {}
        }
        words.extend(instruction);
    }
    let (back, condition) = ((2 * words.len() as u16 + 2).wrapping_neg(), rng.u16(2..16) << 8);
    match rng.u8(..4) {
        0 if back >= 0xFF80 => words.push(0x6000 | condition | back & 0xFF),
        1 => words.extend([0x6000 | condition, back]),
        2 => words.extend([0x50CF | condition, back]),
        _ => words.extend([0x51CF, back]),
    }
    words
}

#[test]
fn blocks_change_no_result_and_no_cycle() {
    let mut trial = Rig::new(CpuModel::M68EC020, &[]);
    let mut rigs = [(); 2].map(|()| {
        let mut rig = Rig::new(CpuModel::M68EC020, &[]);
        (rig.bus.posts_writes, rig.bus.noise) = (true, Some(1));
        rig
    });
    rigs[1].cpu.fast_path.disable_blocks();
    let mut laps = 0;
    for seed in 0..1500_u64 {
        let mut rng = Rng::with_seed(seed);
        // Each program takes the place of the last, so a block that outlived the cache's contents would be run.
        let mut program: Vec<u16> = (0..rng.u8(1..6)).flat_map(|_| random_loop(&mut rng, &mut trial)).collect();
        let start = START + 2 * rng.u32(..2);
        program.extend([0x4EF8, start as u16]);
        for rig in &mut rigs {
            rig.bus.memory.clear();
            rig.bus.load(start, &program);
            // The handler of level 1 is an RTE.
            rig.bus.poke(25 * 4, 4, handler(25));
            rig.bus.load(handler(25), &[0x4E73]);
            rig.bus.runs_on = !seed.is_multiple_of(3);
            (rig.bus.wait_states, rig.bus.wide, rig.bus.exit_on_loop) =
                (seed % 5, seed.is_multiple_of(2), seed.is_multiple_of(16));
            rig.cpu.set_cacr(9);
            rig.cpu.jump(start);
        }
        for _ in 0..8 {
            let (clocks, sr, count, registers) = (rng.u64(..600), rng.u16(..) & 0x11F, rng.u32(..12), rng.u64(..));
            let [blocks, singly] = rigs.each_mut().map(|rig| {
                let mut rng = Rng::with_seed(registers);
                rig.cpu.set_sr(sr);
                (0..16).for_each(|number| rig.cpu.set_reg(number, if number == 7 { count } else { rng.u32(..) }));
                rig.bus.interrupt = (1, rig.bus.clock + rng.u64(..2400));
                rig.bus.slice_end = rig.bus.clock + clocks;
                let (exit, Rig { cpu, bus }) = (rig.run(), rig);
                let place = (cpu.last_pc(), cpu.last_opcode(), cpu.instructions());
                (exit, bus.clock, cpu.fingerprint(), place, std::mem::take(&mut bus.loops), bus.cycles.clone())
            });
            assert!(blocks == singly, "seed {seed}, {program:04x?}:\n{blocks:x?}\n{singly:x?}");
            laps += blocks.4.len();
        }
    }
    assert!(laps > 20_000, "the loops went round only {laps} times");
}
