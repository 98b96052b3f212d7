use super::*;
use crate::CiaId::{self, A, B};

const TALO: u8 = 4;
const TAHI: u8 = 5;
const TBLO: u8 = 6;
const TBHI: u8 = 7;
const TODLO: u8 = 8;
const TODMID: u8 = 9;
const TODHI: u8 = 10;
const SDR: u8 = 12;
const ICR: u8 = 13;
const CRA: u8 = 14;
const CRB: u8 = 15;

fn set(chipset: &mut Chipset, cia: CiaId, writes: &[(u8, u8)]) {
    writes.iter().for_each(|&(register, value)| chipset.write_cia(cia, register, value));
}

/// The E clocks, among the next `ticks`, after which `ICR` shows a flag.
fn flagged(chipset: &mut Chipset, cia: CiaId, flag: u8, ticks: u64) -> Vec<u64> {
    let raised = |_: &u64| {
        chipset.pass(5);
        chipset.read_cia(cia, ICR) & flag != 0
    };
    (1..=ticks).filter(raised).collect()
}

#[test]
fn a_continuous_timer_runs_out_every_latch_plus_one_clocks() {
    on_both_paths(Generation::Ocs, |chipset| {
        set(chipset, A, &[(TALO, 99), (TAHI, 0), (CRA, 0x01)]);
        let times = flagged(chipset, A, 1, 350);
        assert_eq!([times.len() as u64, times[1] - times[0], times[2] - times[1]], [3, 100, 100]);
    });
}

#[test]
fn writing_the_high_byte_starts_a_one_shot_which_then_stops() {
    on_both_paths(Generation::Ocs, |chipset| {
        set(chipset, B, &[(CRB, 0x08), (TBLO, 50), (TBHI, 0)]);
        assert_eq!(flagged(chipset, B, 2, 300).len(), 1);
        assert_eq!((chipset.read_cia(B, CRB), chipset.read_cia(B, TBLO)), (0x08, 50));
    });
}

#[test]
fn timer_b_can_count_timer_a() {
    on_both_paths(Generation::Ocs, |chipset| {
        set(chipset, A, &[(TALO, 9), (TAHI, 0), (TBLO, 4), (TBHI, 0), (CRB, 0x41), (CRA, 0x01)]);
        let times = flagged(chipset, A, 2, 120);
        assert_eq!(times[1] - times[0], 50);
    });
}

#[test]
fn the_serial_port_sends_a_bit_for_every_two_underflows() {
    on_both_paths(Generation::Ocs, |chipset| {
        set(chipset, A, &[(TALO, 9), (TAHI, 0), (CRA, 0x41), (SDR, 0x55)]);
        assert_eq!(flagged(chipset, A, 8, 400).iter().map(|tick| tick / 10).collect::<Vec<_>>(), [16]);
    });
}

#[test]
fn an_interrupt_holds_paulas_request_until_icr_is_read() {
    for (cia, request) in [(A, int::PORTS), (B, int::EXTER)] {
        on_both_paths(Generation::Ocs, |chipset| {
            set(chipset, cia, &[(CRA, 0x08), (TALO, 5), (TAHI, 0)]);
            chipset.pass(100);
            assert_eq!(chipset.peek(INTREQR), 0);
            chipset.write_cia(cia, ICR, 0x81);
            chipset.pass(5);
            chipset.poke(INTREQ, request);
            assert_eq!((chipset.peek(INTREQR), chipset.read_cia(cia, ICR)), (request, 0x81));
            chipset.poke(INTREQ, request);
            assert_eq!(chipset.peek(INTREQR), 0);
        });
    }
}

#[test]
fn a_start_takes_two_clocks_to_reach_the_counter_and_a_load_takes_one_more() {
    // Wolfgang Lorenz, "A Software Model of the CIA6526". The counter is never seen at zero.
    for (control, expected) in [(0x01, [3, 3, 2, 1, 3, 3, 2, 1]), (0x11, [3, 3, 3, 2, 1, 3, 3, 2])] {
        on_both_paths(Generation::Ocs, |chipset| {
            set(chipset, A, &[(TALO, 3), (TAHI, 0)]);
            chipset.pass(50);
            chipset.write_cia(A, CRA, control);
            let counts = expected.map(|_| {
                chipset.pass(5);
                chipset.read_cia(A, TALO)
            });
            assert_eq!(counts, expected);
        });
    }
}

#[test]
fn the_line_counter_counts_well_after_horizontal_sync() {
    on_both_paths(Generation::Ocs, |chipset| {
        for line in 0..20 {
            let counts = [90, 120].map(|slot| {
                chipset.go_to(line, slot);
                u64::from(chipset.read_cia(B, TODLO))
            });
            assert_eq!(counts, [line.saturating_sub(1), line]);
        }
    });
}

#[test]
fn a_carry_out_of_bit_11_rings_an_alarm_at_the_start_of_the_range_that_it_leaves() {
    for (alarm, flags) in [(0x20, 0x04), (0x21, 0)] {
        on_both_paths(Generation::Ocs, |chipset| {
            set(chipset, B, &[(TODMID, 0x2f), (TODLO, 0xfe), (CRB, 0x80), (TODMID, alarm), (CRB, 0)]);
            chipset.pass(4 * LINE);
            assert_eq!(chipset.read_cia(B, ICR), flags);
        });
    }
}

#[test]
fn the_event_counters_count_frames_and_lines_and_latch_when_read() {
    on_both_paths(Generation::Ocs, |chipset| {
        set(chipset, B, &[(CRB, 0x80), (TODMID, 1), (CRB, 0)]);
        chipset.go_to(313 + 100, 200);
        assert_eq!((chipset.read_cia(A, TODLO), chipset.read_cia(B, ICR)), (2, 0x04));
        chipset.read_cia(B, TODHI);
        chipset.pass(500 * LINE);
        assert_eq!(u16::from_be_bytes([TODMID, TODLO].map(|byte| chipset.read_cia(B, byte))), 413);
    });
}
