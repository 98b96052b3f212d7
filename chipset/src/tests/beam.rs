//! Writes to the beam counters.

use super::*;

/// The lines and slots by which the first frame is longer for a write in slot $40 of line 100.
fn stretch(generation: Generation, register: u16, value: u16) -> (i64, i64) {
    let [exact, fast] = [Stepping::Exact, Stepping::Fast].map(|stepping| {
        let [plain, written] = [None, Some(value)].map(|value| {
            let mut chipset = Chipset::new(Hardware { generation, video: VideoStandard::Pal }, stepping);
            chipset.go_to(100, 0x40);
            value.into_iter().for_each(|value| chipset.poke(register, value));
            chipset.next_picture();
            chipset.now() as i64
        });
        written - plain
    });
    assert_eq!(exact, fast);
    (exact / LINE as i64, exact % LINE as i64)
}

#[test]
fn vhposw_moves_the_beam() {
    // The write arrives before slot $42, in which `VHPOSR` would have read $47.
    assert_eq!(stretch(Generation::Ocs, VHPOSW, 150 << 8 | 0x47), (-50, 0));
    assert_eq!(stretch(Generation::Ocs, VHPOSW, 100 << 8 | 0x57), (0, -16));
    assert_eq!(stretch(Generation::Aga, VHPOSW, 90 << 8 | 0x27), (10, 32));
}

#[test]
fn a_line_counter_set_past_the_end_of_the_frame_runs_on_until_it_overflows() {
    assert_eq!(stretch(Generation::Ocs, VPOSW, 0x8007), (100 + (512 - 356) - 313, 0));
    assert_eq!(stretch(Generation::Aga, VPOSW, 0x8006), (100 + (2048 - 0x664) - 313, 0));
}

#[test]
fn the_picture_has_no_gap_where_lines_were_passed_over() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke(COLOR00, 0xf00);
        chipset.go_to(100, 0x40);
        chipset.poke(VHPOSW, 150 << 8 | 0x47);
        let picture = chipset.next_picture();
        let red = picture.pixels().iter().step_by(2 * picture.width()).take_while(|&&pixel| pixel == 0xff0000);
        assert_eq!(red.count(), 313 - 26 - 50);
    });
}

#[test]
fn a_frame_ends_even_if_the_beam_is_always_set_back() {
    on_both_paths(Generation::Ocs, |chipset| {
        while chipset.frames() == 0 {
            chipset.poke(VHPOSW, 0x4040);
            chipset.pass(20);
            assert!(chipset.now() < 3 * 313 * LINE);
        }
    });
}
