//! Inputs on which the host would panic or hang but for a check.

use super::states::{self, State};

/// Of `states::change`.
const ZERO: u8 = 0;
const MAX_IN_A_BYTE: u8 = 2;
const MAX_IN_A_WORD: u8 = 4;
const FAR: u8 = 7;
const MAX_SIZE: u8 = 9;

#[test]
fn a_state_with_an_index_a_divisor_or_a_time_out_of_range_is_refused() {
    for (end, how) in [
        ("computer.frames", FAR),
        ("clock.cpu", FAR),
        ("expansion.map.0", MAX_IN_A_BYTE),
        ("beam.line_start", MAX_SIZE),
        ("denise.origin", FAR),
        ("copper.list", MAX_IN_A_BYTE),
        ("blitter.words_left", ZERO),
        ("interrupts.intena", MAX_IN_A_WORD),
        ("mixer.sample_length", ZERO),
        ("eeprom.address", MAX_IN_A_WORD),
        ("input.mouse_port", MAX_IN_A_BYTE),
        ("config.sector_size", ZERO),
    ] {
        let field = State::numbered(1).fields.iter().position(|(name, _)| name.ends_with(end)).expect(end) as u16;
        assert!(!states::run(&[&[1][..], &field.to_be_bytes(), &[how]].concat()), "{end}");
    }
}
