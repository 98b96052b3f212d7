//! The 68EC020's words taken straight from its cache, against the same taken through its pipe.

use fastrand::Rng;

use super::*;

/// Several times the cache.
const PIECES: usize = 400;
/// A piece is this many words long, so that a branch can aim at one.
const WORDS: usize = 5;

/// A few instructions. D7 counts, A0 points at data, and every exception returns to the next instruction.
fn random_piece(rng: &mut Rng, index: usize) -> Vec<u16> {
    let target = rng.usize(index.saturating_sub(6)..(index + 12).min(PIECES));
    let (displacement, condition) =
        ((2 * WORDS * target).wrapping_sub(2 * WORDS * index + 2) as u16, rng.u16(2..16) << 8);
    let address = START + (2 * WORDS * target) as u32;
    let mut words = match rng.u8(..20) {
        // ADD.L #n,D0; MOVE.W D0,n(A0); MOVE.L n(A0),n(A0); MOVEM.L D1-D2,n(A0); MOVE.W ([0,A0]),D1
        0 | 1 => vec![0xD0BC, rng.u16(..), rng.u16(..)],
        2 => vec![0x3140, 8],
        3 => vec![0x2168, 6, 12],
        4 => vec![0x48E8, 0x0006, 16],
        5 => vec![0x3230, 0x0161, 0],
        // Bcc.S; Bcc.W; DBcc D7; JMP; JMP (n.L) by a full extension word
        6 | 7 => vec![0x6000 | condition | displacement & 0xFF],
        8 | 9 => vec![0x6000 | condition, displacement],
        10 | 11 => vec![0x50CF | condition, displacement],
        12 if target > index => vec![0x4EF9, 0, address as u16],
        13 if target > index => vec![0x4EF0, 0x01F0, 0, address as u16],
        // MOVEQ #n,D1; MOVEC D1,CACR
        14 if rng.u8(..3) == 0 => vec![0x7200 | [0, 1, 1, 1, 3, 9, 9][rng.usize(..7)], 0x4E7B, 0x1002],
        // ANDI #$DFFF,SR; TRAP #0, whose handler stays in supervisor mode
        15 => vec![0x027C, 0xDFFF, 0x7400, 0x4E40],
        // MOVE.W #MOVEQ,n.W, into a piece's last word
        16 => vec![0x31FC, 0x7600 | rng.u16(..256), address as u16 + 2 * (WORDS as u16 - 1)],
        _ => Vec::new(),
    };
    // ADD.W D3,D0; ROL.W #3,D0
    words.resize_with(WORDS, || [0xD043, 0xE758][rng.usize(..2)]);
    words
}

#[test]
fn bypassing_the_pipe_changes_no_cycle() {
    let mut hits = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut program: Vec<u16> = (0..PIECES).flat_map(|index| random_piece(&mut rng, index)).collect();
        program.extend([0x4EF8, START as u16]);
        let mut rigs = [false, true].map(|is_forced| {
            let mut rig = Rig::new(CpuModel::M68EC020, &program);
            // BSET #5,(SP); RTE
            rig.bus.load(handler(32), &[0x08D7, 5, 0x4E73]);
            (rig.bus.posts_writes, rig.bus.wait_states, rig.cpu.pipe.is_forced) = (true, seed % 7, is_forced);
            rig.cpu.set_reg(8, 0x7000);
            rig.cpu.set_cacr(1);
            rig
        });
        for _ in 0..400 {
            let (clocks, count, scramble) = (rng.u64(..200), rng.u32(..4), rng.u32(..));
            let [direct, piped] = rigs.each_mut().map(|rig| {
                rig.bus.slice_end = rig.bus.clock + clocks;
                rig.cpu.set_reg(0, scramble);
                rig.cpu.set_reg(7, count);
                rig.cpu.set_sr(rig.cpu.sr() & 0xFF00 | scramble as u16 & 15);
                (rig.run(), rig.bus.clock, rig.cpu.registers(), rig.bus.cycles.clone())
            });
            assert_eq!(direct, piped, "seed {seed}");
            hits += u32::from(rigs[0].cpu.pipe.may_be_bypassed());
        }
    }
    assert!(hits > 4000, "the pipe was bypassed only {hits} times");
}
