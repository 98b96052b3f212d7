use super::*;

/// The times at which a request is raised in the next `slots`. It is cleared each time.
fn requests(chipset: &mut Chipset, request: u16, slots: u64) -> Vec<u64> {
    let mut times = Vec::new();
    for _ in 0..slots {
        chipset.pass(1);
        if chipset.read_register(INTREQR) & request != 0 {
            chipset.write_register(INTREQ, request);
            times.push(chipset.now());
        }
    }
    times
}

#[test]
fn each_request_has_the_manuals_level_and_needs_both_enables() {
    on_both_paths(Generation::Ocs, |chipset| {
        for (bit, level) in (0..).zip([1, 1, 1, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6]) {
            for (enabled, expected) in [(int::INTEN | 1 << bit, level), (1 << bit, 0), (int::INTEN, 0)] {
                chipset.poke_all(&[(INTENA, 0x7fff), (INTREQ, 0x7fff), (INTENA, SETCLR | enabled)]);
                chipset.poke(INTREQ, SETCLR | 1 << bit);
                chipset.pass(8);
                assert_eq!(chipset.interrupt_level(chipset.now(), chipset.now()), expected);
            }
        }
    });
}

#[test]
fn bit_14_of_intreq_asks_for_level_6() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke_all(&[(INTENA, SETCLR | int::INTEN), (INTREQ, SETCLR | int::INTEN)]);
        chipset.pass(8);
        assert_eq!(chipset.interrupt_level(chipset.now(), chipset.now()), 6);
    });
}

#[test]
fn vertical_blank_comes_once_a_frame() {
    on_both_paths(Generation::Ocs, |chipset| {
        assert_eq!(requests(chipset, int::VERTB, 700 * LINE), [313 * LINE + 1, 626 * LINE + 1]);
    });
}

#[test]
fn a_byte_takes_ten_bit_times_and_the_next_waits_in_the_buffer() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke_all(&[(SERPER, 30), (SERDAT, 0x141)]);
        let start = chipset.now();
        assert_eq!(chipset.peek(SERDATR) & 0x3000, 0x2000);
        chipset.poke(SERDAT, 0x142);
        assert_eq!(chipset.peek(SERDATR) & 0x3000, 0);
        chipset.run_until(start + 2 * 310);
        assert_eq!(chipset.take_serial(), b"A");
        chipset.pass(1);
        assert_eq!((chipset.take_serial(), chipset.peek(SERDATR) & 0x3000), (b"B".to_vec(), 0x3000));
    });
}

#[test]
fn an_audio_channel_interrupts_as_it_starts_and_then_once_a_block() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke_all(&[(AUD0LCH + 0x14, 8), (AUD0LCH + 0x16, 200)]);
        chipset.enable_dma(dma::AUD0EN << 1);
        let times = requests(chipset, int::AUD0 << 1, 11_000);
        assert!(times[0] < 2 * LINE);
        assert_eq!([times[2] - times[1], times[3] - times[2]], [8 * 2 * 200; 2]);
    });
}

#[test]
fn an_audio_channel_without_dma_asks_the_cpu_for_each_word() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke_all(&[(AUD0LCH + 6, 100), (AUD0LCH + 10, 0)]);
        let times = requests(chipset, int::AUD0, 500);
        assert_eq!(times[2] - times[1], 200);
    });
}

#[test]
fn a_pot_pin_reads_high_unless_driven_low() {
    on_both_paths(Generation::Ocs, |chipset| {
        assert_eq!(chipset.peek(POTGOR), 0x5500);
        chipset.poke(POTGO, 0xe000);
        assert_eq!(chipset.peek(POTGOR), 0x4500);
    });
}
