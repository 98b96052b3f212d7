//! The beam, and who gets the bus.

use super::*;

/// How many slots of the next whole line a CPU can have.
fn free_slots(chipset: &mut Chipset, line: u64) -> usize {
    chipset.go_to(line, 0);
    std::iter::repeat_with(|| chipset.claim_slot(chipset.now())).take_while(|&slot| slot < (line + 1) * LINE).count()
}

#[test]
fn frames_have_the_manuals_lengths() {
    // In NTSC an odd number of lines makes frames differ by one slot, so two are measured together.
    for (video, lace, two_frames) in
        [(VideoStandard::Pal, 0, 626 * 227), (VideoStandard::Pal, 4, 625 * 227), (VideoStandard::Ntsc, 0, 263 * 455)]
    {
        let mut chipset = Chipset::new(Hardware { generation: Generation::Ocs, video }, Stepping::Fast);
        chipset.poke(BPLCON0, lace);
        let ends = [(); 3].map(|()| (chipset.next_picture(), chipset.now()).1);
        assert_eq!(ends[2] - ends[0], two_frames);
    }
}

#[test]
fn vposr_names_the_chip() {
    for (generation, video, id) in [
        (Generation::Ocs, VideoStandard::Pal, 0x00),
        (Generation::Ocs, VideoStandard::Ntsc, 0x10),
        (Generation::Aga, VideoStandard::Pal, 0x23),
        (Generation::Aga, VideoStandard::Ntsc, 0x33),
    ] {
        assert_eq!(Chipset::new(Hardware { generation, video }, Stepping::Fast).peek(VPOSR) >> 8 & 0x7f, id);
    }
}

#[test]
fn beamcon0_switches_alice_to_ntsc() {
    on_both_paths(Generation::Aga, |chipset| {
        chipset.poke(BEAMCON0, 0);
        assert_eq!([(); 2].map(|()| chipset.next_picture().height()), [574, 484]);
    });
}

/// The beam of the DblPAL monitor: 130 slots by 574 lines, or 575 in a long frame.
const DBLPAL: [(u16, u16); 6] =
    [(HTOTAL, 0x81), (HBSTRT, 1), (HBSTOP, 0x21), (VTOTAL, 0x23d), (VBSTOP, 0x16), (BEAMCON0, 0x1b88)];

#[test]
fn a_programmed_beam_counts_to_its_totals_and_shows_every_superhires_pixel() {
    on_both_paths(Generation::Aga, |chipset| {
        chipset.poke_all(&DBLPAL);
        chipset.load(0x4000, [0xa000]);
        let window = [(DIWSTRT, 0x2a51), (DIWSTOP, 0x2bf1), (DIWHIGH, 0), (DDFSTRT, 0x20), (DDFSTOP, 0x68), (FMODE, 3)];
        chipset
            .run_copper(&[&window[..], &pointer(BPL1PTH, 0x4000), &[(BPLCON0, 0x1241), (COLOR00 + 2, 0xfff)]].concat());
        chipset.enable_dma(dma::BPLEN);
        let [_, (_, start), (picture, end)] = [(); 3].map(|()| (chipset.next_picture(), chipset.now()));
        assert_eq!(end - start, 130 * 575);
        assert_eq!((picture.width(), picture.height()), (2 * 8 * (131 - 0x21), 2 * (575 - 0x17)));
        let lit = picture.pixels().iter().enumerate().filter(|&(_, &pixel)| pixel != 0).map(|(index, _)| index);
        let corner = 2 * (0x2a - 0x17) * picture.width() + 2 * (4 * 0x51 - 8 * 0x21);
        assert_eq!(lit.take(4).collect::<Vec<_>>(), [0, 1, 4, 5].map(|x| corner + x));
        assert_eq!(chipset.unemulated(), []);
    });
}

#[test]
fn a_beam_that_no_monitor_could_show_is_reported_and_a_reset_ends_any() {
    on_both_paths(Generation::Aga, |chipset| {
        chipset.poke_all(&DBLPAL);
        chipset.next_picture();
        chipset.reset();
        assert_eq!([(); 2].map(|()| chipset.next_picture().height()), [1104, 574]);
        chipset.poke(BEAMCON0, 0x00a0);
        assert_eq!([(); 2].map(|()| chipset.next_picture().height()), [574, 574]);
        assert_eq!(chipset.unemulated(), [crate::Unemulated::ProgrammableBeam]);
    });
}

#[test]
fn refresh_takes_four_slots_and_each_plane_one_for_each_fetch() {
    for (generation, bplcon0, fmode, fetches) in [
        (Generation::Ocs, 0x0000, 0, 0),
        (Generation::Ocs, 0x6000, 0, 6 * 20),
        (Generation::Ocs, 0x7000, 0, 4 * 20),
        (Generation::Ocs, 0xc000, 0, 4 * 40),
        (Generation::Ocs, 0xd000, 0, 0),
        (Generation::Aga, 0x0010, 0, 8 * 20),
        (Generation::Aga, 0x8010, 1, 8 * 20),
        (Generation::Aga, 0x0050, 3, 8 * 20),
        (Generation::Aga, 0x2040, 0, 2 * 80),
    ] {
        on_both_paths(generation, |chipset| {
            chipset.poke_all(&STANDARD_WINDOW);
            chipset.poke_all(&[(BPLCON0, bplcon0), (FMODE, fmode)]);
            chipset.enable_dma(dma::BPLEN);
            assert_eq!(free_slots(chipset, 0x20), 223);
            assert_eq!(free_slots(chipset, 0x40), 223 - fetches, "BPLCON0 {bplcon0:04x}");
        });
    }
}

#[test]
fn a_missed_ddfstop_ends_the_fetch_at_the_hard_limit() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke_all(&STANDARD_WINDOW);
        chipset.poke_all(&[(BPLCON0, 0x1000), (DDFSTRT, 0x18), (DDFSTOP, 0xf0)]);
        chipset.enable_dma(dma::BPLEN);
        assert_eq!(free_slots(chipset, 0x40), 223 - 25);
    });
}

#[test]
fn an_early_fetch_takes_the_last_sprites_slots() {
    // The first Agnus also loses the slot just before the fetch.
    for (generation, ddfstrt, words, sprite_words) in
        [(Generation::Ocs, 0x38, 20, 16), (Generation::Ocs, 0x30, 21, 13), (Generation::Aga, 0x30, 21, 14)]
    {
        on_both_paths(generation, |chipset| {
            chipset.load(0x2000, [0x3040, 0x6000]);
            (0..8).for_each(|sprite| chipset.point(SPR0PTH + 4 * sprite, 0x2000));
            chipset.poke_all(&STANDARD_WINDOW);
            chipset.poke_all(&[(BPLCON0, 0x1000), (DDFSTRT, ddfstrt)]);
            chipset.enable_dma(dma::BPLEN | dma::SPREN);
            assert_eq!(free_slots(chipset, 0x40), 223 - words - sprite_words);
        });
    }
}

#[test]
fn the_blitter_gives_the_cpu_one_slot_in_four_unless_it_has_priority() {
    for (priority, longest_wait) in [(0, 3..=3), (dma::BLTPRI, 150..=170)] {
        on_both_paths(Generation::Ocs, |chipset| {
            chipset.enable_dma(dma::BLTEN | priority);
            chipset.poke_all(&[(BLTCON0, 0x0ff0), (BLTSIZE, 4 << 6 | 10)]);
            let mut wait = || {
                let asked = chipset.now();
                chipset.claim_slot(asked) - asked
            };
            let longest = (0..30).map(|_| wait()).max().unwrap();
            assert!(longest_wait.contains(&longest), "{longest}");
        });
    }
}

#[test]
fn a_pointer_written_just_before_its_fetch_keeps_its_old_value() {
    // Plane 1 has slot $47, and a `MOVE` writes two slots after the position that was waited for.
    for (slot, pointer_after) in [(0x44, 40), (0x46, 0x1000 + 36)] {
        on_both_paths(Generation::Ocs, |chipset| {
            chipset.poke_all(&STANDARD_WINDOW);
            chipset.poke(BPLCON0, 0x1000);
            chipset.run_copper(&[wait(0x2c, slot), (BPL1PTH + 2, 0x1000)]);
            chipset.enable_dma(dma::BPLEN);
            chipset.go_to(0x2d, 0);
            assert_eq!(chipset.peek_register(BPL1PTH + 2), pointer_after);
        });
    }
}

#[test]
fn neither_ddfstrt_matches_in_the_slot_before_the_new_one_arrives() {
    for (old, new, fetches) in [(0x50, 0x60, 15), (0x60, 0x50, 0), (0x60, 0x58, 16), (0x48, 0xf0, 18)] {
        on_both_paths(Generation::Ocs, |chipset| {
            chipset.poke_all(&STANDARD_WINDOW);
            chipset.poke_all(&[(BPLCON0, 0x1000), (DDFSTRT, old)]);
            chipset.run_copper(&[wait(0x2c, 0x4a), (DDFSTRT, new)]);
            chipset.enable_dma(dma::BPLEN);
            chipset.go_to(0x2d, 0);
            assert_eq!(chipset.peek_register(BPL1PTH + 2), 2 * fetches, "{old:x} to {new:x}");
        });
    }
}
