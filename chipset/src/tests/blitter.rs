//! What the probes leave out: big blits, the cycle table, and the end of a blit.

use super::*;

/// Slots from the write of the size to the interrupt.
fn blit(chipset: &mut Chipset, size: &[(u16, u16)]) -> u64 {
    chipset.enable_dma(dma::BLTEN);
    chipset.poke(INTREQ, int::BLIT);
    chipset.poke_all(size);
    let start = chipset.now();
    while chipset.interrupts.intreq & int::BLIT == 0 {
        chipset.pass(1);
    }
    chipset.now() - start
}

#[test]
fn a_word_takes_the_cycles_in_the_manuals_table() {
    let table = [2, 2, 2, 3, 3, 3, 3, 4, 2, 2, 2, 3, 3, 3, 3, 4];
    on_both_paths(Generation::Ocs, |chipset| {
        for (channels, cycles) in (0..).zip(table) {
            chipset.poke(BLTCON0, channels << 8);
            let [short, long] = [10, 20].map(|words| {
                chipset.go_to(chipset.now() / LINE + 1, 10);
                blit(chipset, &[(BLTSIZE, 1 << 6 | words)])
            });
            assert_eq!(long - short, 10 * cycles, "channels {channels:x}");
        }
    });
}

#[test]
fn a_big_blit_goes_past_the_limits_of_bltsize() {
    on_both_paths(Generation::Aga, |chipset| {
        chipset.poke_all(&[(BLTCON0, 0x0100), (BLTCON0L, 0xff)]);
        chipset.point(BLTDPTH, 0x10_0000);
        blit(chipset, &[(BLTSIZV, 1100), (BLTSIZH, 70)]);
        let set = (0x0f_0000..0x14_0000).step_by(2).filter(|&address| chipset.read_ram(address) == 0xffff).count();
        assert_eq!(set, 1100 * 70);
    });
}

#[test]
fn ocs_has_no_big_blits() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke_all(&[(BLTSIZV, 10), (BLTSIZH, 10)]);
        assert_eq!(chipset.peek(DMACONR) & dma::BBUSY, 0);
    });
}

#[test]
fn fill_gives_the_manuals_example() {
    // With both mode bits the fill is exclusive, as in WinUAE and vAmiga.
    let exclusive = 0b0001_1100_0000_1000;
    for (bltcon1, filled) in
        [(0x0a, 0b0011_1100_0001_1000), (0x12, exclusive), (0x1a, exclusive), (0x0e, 0b1110_0111_1111_1111)]
    {
        on_both_paths(Generation::Ocs, |chipset| {
            chipset.poke_all(&[(BLTCON0, 0x01aa), (BLTCON1, bltcon1), (BLTCDAT, 0b0010_0100_0001_1000)]);
            blit(chipset, &[(BLTSIZE, 1 << 6 | 1)]);
            chipset.pass(2);
            assert_eq!(chipset.read_ram(0), filled);
        });
    }
}

#[test]
fn a_blit_stays_busy_while_its_dma_is_off() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke_all(&[(BLTCON0, 0x01ff), (BLTSIZE, 1 << 6 | 1)]);
        assert_ne!(chipset.peek(DMACONR) & dma::BBUSY, 0);
        chipset.pass(1000);
        assert_eq!((chipset.peek(DMACONR) & dma::BBUSY, chipset.read_ram(0)), (dma::BBUSY, 0));
        blit(chipset, &[]);
        chipset.pass(2);
        assert_eq!((chipset.peek(DMACONR) & dma::BBUSY, chipset.read_ram(0)), (0, 0xffff));
    });
}

#[test]
fn only_alice_stays_busy_until_the_last_word_is_written() {
    for (generation, word_when_idle) in [(Generation::Ocs, 0), (Generation::Aga, 0xffff)] {
        on_both_paths(generation, |chipset| {
            chipset.enable_dma(dma::BLTEN);
            chipset.poke_all(&[(BLTCON0, 0x01ff), (BLTSIZE, 1 << 6 | 1)]);
            while chipset.read_register(DMACONR) & dma::BBUSY != 0 {
                chipset.pass(1);
            }
            assert_eq!(chipset.read_ram(0), word_when_idle);
        });
    }
}

#[test]
fn a_blit_starts_in_the_fourth_slot_and_interrupts_three_after_its_last_word() {
    for (bltcon0, bltcon1, cycles) in [(0x09f0, 0, 2 * 6), (0x08f0, 0, 2 * 6), (0x0bca, 1, 4 * 3)] {
        on_both_paths(Generation::Ocs, |chipset| {
            chipset.enable_dma(dma::BLTEN);
            chipset.poke_all(&[(BLTCON0, bltcon0), (BLTCON1, bltcon1)]);
            chipset.go_to(1, 20);
            chipset.poke(BLTSIZE, 3 << 6 | 2);
            let seen: Vec<_> = std::iter::repeat_with(|| {
                chipset.pass(1);
                (chipset.read_register(DMACONR) & dma::BBUSY != 0, chipset.read_register(INTREQR) & int::BLIT != 0)
            })
            .take(30)
            .collect();
            let last_cycle = 3 + cycles - 1;
            assert_eq!(seen.iter().position(|&(busy, _)| !busy), Some(last_cycle));
            assert_eq!(seen.iter().position(|&(_, requested)| requested), Some(last_cycle + 3));
        });
    }
}

#[test]
fn ending_a_fill_that_has_an_extra_cycle_freezes_the_blit_until_the_next() {
    for (bltcon0, freezes) in [(0x01ff, true), (0x03ff, false)] {
        on_both_paths(Generation::Ocs, |chipset| {
            chipset.enable_dma(dma::BLTEN);
            chipset.poke_all(&[(BLTCON0, bltcon0), (BLTCON1, 0x0008), (BLTSIZE, 10 << 6 | 10)]);
            chipset.pass(50);
            chipset.poke(BLTCON1, 0);
            chipset.pass(1000);
            assert_eq!((chipset.peek(DMACONR) & dma::BBUSY != 0, chipset.read_ram(198) == 0), (freezes, freezes));
            chipset.point(BLTDPTH, 0x1000);
            blit(chipset, &[(BLTSIZE, 1 << 6 | 1)]);
            chipset.pass(2);
            assert_eq!([0x1000, 0x1002].map(|address| chipset.read_ram(address)), [0xffff, 0]);
        });
    }
}

#[test]
fn the_last_word_goes_where_d_points_when_it_is_written() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.enable_dma(dma::BLTEN);
        chipset.go_to(1, 20);
        chipset.poke_all(&[(BLTCON0, 0x01ff), (BLTSIZE, 1 << 6 | 1)]);
        while chipset.read_register(DMACONR) & dma::BBUSY != 0 {
            chipset.pass(1);
        }
        chipset.poke(BLTDPTL, 0x100);
        chipset.pass(2);
        assert_eq!([0, 0x100].map(|address| chipset.read_ram(address)), [0, 0xffff]);
    });
}
