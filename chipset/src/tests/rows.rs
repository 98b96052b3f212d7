//! The fast path against the exact stepper, under blits whose channels overlap, or run off either end of the RAM.

use fastrand::Rng;

use super::*;
use crate::fast::RamRange;

/// Around address 0.
const REACH: u32 = 0x1000;

fn random_blit(rng: &mut Rng) -> Vec<(u16, u16)> {
    let (base, modulo) = (rng.u32(..REACH / 2).wrapping_sub(REACH / 4), rng.i16(-90..40));
    let mut writes = vec![
        (BLTCON0, rng.u16(..) | rng.u16(..) & 0x0f00),
        (BLTCON1, rng.u16(..) & [0xf002, 0xf01e, 0xf05f][rng.usize(..3)]),
    ];
    for channel in 0..4 {
        let offset = [0, 0, rng.i32(-6..6), rng.i32(-90..90)][rng.usize(..4)];
        writes.extend(pointer(BLTCPTH + 4 * channel, base.wrapping_add_signed(offset)));
        writes.push((BLTCMOD + 2 * channel, if rng.bool() { modulo } else { rng.i16(-90..40) } as u16));
    }
    writes.extend([BLTAFWM, BLTALWM, BLTADAT, BLTBDAT, BLTCDAT].map(|register| (register, rng.u16(..))));
    writes.push((BLTSIZE, rng.u16(1..12) << 6 | rng.u16(..64)));
    writes
}

#[test]
fn overlapping_channels_read_and_write_in_the_same_order() {
    let hardware = Hardware { generation: Generation::Ocs, video: VideoStandard::Pal };
    for seed in 0..super::differential::seeds(30) {
        let mut rng = Rng::with_seed(seed);
        let mut chipsets = [Stepping::Exact, Stepping::Fast].map(|stepping| Chipset::new(hardware, stepping));
        for _ in 0..60 {
            // Sparse data too, since it is only the first set bit that clears BZERO.
            let is_sparse = rng.u8(..4) == 0;
            let data: Vec<u16> =
                (0..REACH).map(|_| if is_sparse && rng.u8(..60) != 0 { 0 } else { rng.u16(..) }).collect();
            let (writes, defers, pause) = (random_blit(&mut rng), rng.bool(), rng.u64(1..400));
            let [exact, fast] = chipsets.each_mut().map(|chipset| {
                chipset.load(hardware.generation.chip_ram() - REACH, data.iter().copied());
                chipset.defer_blits(defers);
                chipset.enable_dma(dma::BLTEN);
                chipset.poke_all(&writes);
                let mut seen = Vec::new();
                while seen.is_empty() || chipset.blitter.running() {
                    chipset.pass(pause + 4);
                    seen.push(chipset.blitter.clone());
                }
                seen
            });
            assert!(exact == fast && chipsets[0].ram == chipsets[1].ram, "seed {seed}, after {writes:x?}");
        }
    }
}

#[test]
fn whole_words_are_written_only_where_no_fetch_is_deferred() {
    let mut chipset =
        Chipset::new(Hardware { generation: Generation::Ocs, video: VideoStandard::Pal }, Stepping::Exact);
    chipset.enable_dma(dma::BLTEN);
    let start = 0x800;
    for (bltcon1, modulo, reach) in
        [0, 2].into_iter().flat_map(|it| (1..40).flat_map(move |reach| [(it, -40_i16, reach), (it, 4, reach)]))
    {
        chipset.load(0, [0; REACH as usize / 2]);
        chipset.point(BLTDPTH, start);
        chipset.poke_all(&[(BLTCON0, 0x01ff), (BLTCON1, bltcon1), (BLTDMOD, modulo as u16), (BLTSIZE, 4 << 6 | 10)]);
        while !(chipset.blitter.at_word() && chipset.blitter.pipeline_is_full()) {
            chipset.pass(1);
        }
        let length = 0x400 + 2 * reach;
        let unfetched = RamRange { start: if bltcon1 == 0 { start - 0x400 } else { start + 2 - 2 * reach }, length };
        let (mut blitter, mut ram) = (chipset.blitter.clone(), chipset.ram.clone());
        assert!(blitter.run_words(39, &mut ram, unfetched) > 0);
        let stray = (0..REACH).step_by(2).find(|&address| ram.word(address) != 0 && !unfetched.contains(address, &ram));
        assert_eq!(stray, None, "BLTCON1 {bltcon1}, modulo {modulo}, {reach} words");
        chipset.pass(200);
    }
}
