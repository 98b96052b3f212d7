use super::*;

const SIGNAL: (u16, u16) = (INTREQ, SETCLR | int::COPER);

/// The line and slot in which the Copper writes `SIGNAL`, if it does in the first frame.
fn signalled(chipset: &mut Chipset) -> Option<(u64, u64)> {
    while chipset.interrupts.intreq & int::COPER == 0 && chipset.now() < 313 * LINE {
        chipset.pass(1);
    }
    let slot = chipset.now() - 1;
    (chipset.interrupts.intreq & int::COPER != 0).then_some((slot / LINE, slot % LINE))
}

fn check(list: &[(u16, u16)], expected: Option<(u64, u64)>) {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.run_copper(list);
        assert_eq!(signalled(chipset), expected);
    });
}

#[test]
fn a_move_takes_four_slots() {
    check(&[wait(50, 0x40), SIGNAL], Some((50, 0x42)));
    check(&[wait(50, 0x40), (COLOR00, 0), (COLOR00, 0), SIGNAL], Some((50, 0x4a)));
}

#[test]
fn a_wait_at_the_end_of_line_255_reaches_the_lines_below() {
    check(&[wait(255, 0xde), wait(10, 0x40), SIGNAL], Some((266, 0x42)));
}

#[test]
fn masked_bits_are_left_out_of_the_comparison() {
    check(&[wait(0x31, 0), (0x0f41, 0x8ffe), SIGNAL], Some((0x3f, 0x42)));
}

#[test]
fn skip_passes_over_a_move_once_the_beam_is_there() {
    check(&[wait(50, 0), (0x2001, 0xffff), SIGNAL], None);
    check(&[wait(50, 0x40), (0x6001, 0xffff), SIGNAL], Some((50, 0x4a)));
}

#[test]
fn the_blitters_registers_stop_it_without_the_danger_bit() {
    check(&[(BLTCON0, 0), SIGNAL], None);
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke(COPCON, 2);
        chipset.run_copper(&[(BLTCON0, 0), SIGNAL]);
        assert!(signalled(chipset).is_some());
    });
}

#[test]
fn a_wait_without_bfd_lasts_until_the_blit_ends() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.enable_dma(dma::BLTEN);
        chipset.poke_all(&[(BLTCON0, 0), (BLTSIZE, 50 << 6 | 23)]);
        chipset.run_copper(&[(0x0001, 0x0000), SIGNAL]);
        // 2,300 cycles at 223 a line.
        assert_eq!(signalled(chipset).map(|(line, _)| line), Some(10));
    });
}

#[test]
fn copjmp2_goes_to_the_second_list() {
    let [high, low] = pointer(COP2LCH, COPPER_LIST + 16);
    check(&[high, low, (COPJMP2, 0), SIGNAL, wait(9, 0x20), SIGNAL], Some((9, 0x22)));
}

#[test]
fn the_comparator_rests_in_the_last_refresh_slot() {
    check(&[wait(255, 0xdc), wait(10, 0x40), SIGNAL], Some((266, 0x42)));
}

#[test]
fn a_jumps_dropped_fetch_can_use_the_slot_that_nothing_else_can() {
    let [high, low] = pointer(COP2LCH, COPPER_LIST + 16);
    check(&[high, low, wait(9, 0x40), (COPJMP2, 0), SIGNAL], Some((9, 0x4a)));
    check(&[high, low, wait(9, 0xdc), (COPJMP2, 0), SIGNAL], Some((10, 2)));
}
