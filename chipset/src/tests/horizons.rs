//! The edges of what the fast path takes for granted, which seeded streams seldom reach.

use super::*;
use crate::Watch;

/// Early in line 1, with the interrupts of the Copper and the Blitter enabled.
fn chipset(stepping: Stepping) -> Chipset {
    let mut chipset = Chipset::new(Hardware { generation: Generation::Ocs, video: VideoStandard::Pal }, stepping);
    chipset.poke(INTENA, SETCLR | int::INTEN | int::COPER | int::BLIT);
    chipset.enable_dma(dma::BLTEN);
    chipset.go_to(1, 20);
    chipset
}

#[test]
fn a_wait_runs_on_until_the_pins_change_and_no_further() {
    for slot in (0..0xe0).step_by(2) {
        let [mut exact, mut fast] = [Stepping::Exact, Stepping::Fast].map(chipset);
        for chipset in [&mut exact, &mut fast] {
            chipset.run_copper(&[wait(5, slot), (COLOR00, 1), (INTREQ, SETCLR | int::COPER)]);
        }
        let change = exact.sleep(exact.now());
        assert!(fast.ipl_stays_stable(LINE, 5 * LINE) && !fast.ipl_stays_stable(LINE, 9 * LINE));
        assert!((change - 3..=change).contains(&fast.now()), "slot {slot}: {} for {change}", fast.now());
    }
}

#[test]
fn a_wait_stops_short_of_anything_that_requests_a_pause() {
    let mut idle = chipset(Stepping::Fast);
    assert!(!idle.ipl_stays_stable(LINE, 400 * LINE) && !idle.pause_requested());
    assert!(idle.now() >= 313 * LINE);

    let mut watched = chipset(Stepping::Fast);
    watched.run_copper(&[wait(5, 0), (COLOR00, 1)]);
    watched.set_watch(Watch { register_writes: true, ..Watch::default() });
    assert!(!watched.ipl_stays_stable(LINE, 9 * LINE) && !watched.pause_requested());
}

#[test]
fn a_wait_runs_on_through_a_watched_blit_and_stops_short_of_its_start_and_end() {
    let watch = Watch { blits: true, ..Watch::default() };
    for (width, paused) in (1..40).flat_map(|width| [(width, false), (width, true)]) {
        let mut chipset = chipset(Stepping::Fast);
        chipset.poke_all(&[(BLTCON0, 0x0100), (BLTDPTH, 1), (BLTSIZE, 300 << 6 | width)]);
        chipset.set_watch(watch);
        assert!(!chipset.ipl_stays_stable(LINE, 300 * LINE) && !chipset.pause_requested());
        assert!(chipset.now() > 500 * u64::from(width), "{width} words");
        if paused {
            chipset.pass(u64::from(width) % 7);
            chipset.poke(DMACON, dma::BLTEN);
            chipset.run_copper(&[wait(200, 0), (DMACON, SETCLR | dma::BLTEN)]);
            chipset.set_pause_requested(false);
            chipset.ipl_stays_stable(LINE, 300 * LINE);
            assert!(!chipset.pause_requested(), "{width} words");
        }
    }
    let mut chipset = chipset(Stepping::Fast);
    chipset.poke(COPCON, 2);
    chipset.run_copper(&[wait(5, 0), (BLTSIZE, 1 << 6 | 1)]);
    chipset.set_watch(watch);
    assert!(!chipset.ipl_stays_stable(LINE, 9 * LINE) && !chipset.pause_requested());
}

#[test]
fn a_blit_that_becomes_a_line_interrupts_sooner() {
    let [exact, fast] = [Stepping::Exact, Stepping::Fast].map(|stepping| {
        let mut chipset = chipset(stepping);
        chipset.poke_all(&[(BLTCON0, 0x0100), (BLTDPTH, 1), (BLTSIZE, 3 << 6 | 60)]);
        chipset.pass(10);
        chipset.poke(BLTCON1, 1);
        chipset.sleep(chipset.now())
    });
    assert!(exact == fast && fast < LINE + 100, "{exact}, {fast}");
}

#[test]
fn there_is_no_plan_while_a_lines_next_pixel_is_for_another_place() {
    let mut chipset = chipset(Stepping::Exact);
    chipset.poke_all(&[(BLTCON0, 0x0bff), (BLTCON1, 1), (BLTCPTH, 1), (BLTSIZE, 300 << 6 | 2)]);
    chipset.pass(20);
    while !chipset.blitter.at_word() {
        chipset.pass(1);
    }
    assert!(chipset.blitter.is_steady() && chipset.blitter.plan(&chipset.ram).is_some());
    chipset.write_register(BLTDPTH, 2);
    assert!(chipset.blitter.plan(&chipset.ram).is_none());
}
