//! Reads that nothing answers, and bytes written to the chips. The expected values are WinUAE's, and on an A500
//! vAmiga's too.

use super::*;

const ADKCON: u32 = 0xdf_f09e;
const ADKCONR: u32 = 0xdf_f010;

#[test]
fn unmapped_space_gives_the_last_word_read_except_on_a_cd32() {
    for (model, expected) in [(Model::A500, 0x1234), (Model::A1200, 0x1234), (Model::Cd32, 0)] {
        let board = &mut booted(model).board;
        board.poke(0x4000, 0x1234);
        board.read_word(0x4000);
        assert_eq!((board.read_word(0x40_0000), board.read_byte(0x40_0001)), (expected, expected as u8));
    }
}

#[test]
fn reading_a_write_only_register_on_ocs_writes_the_last_word_to_it() {
    let board = &mut booted(Model::A500).board;
    board.write_word(0x4000, 0x8123);
    assert_eq!([ADKCON, ADKCONR].map(|address| board.read_word(address)), [0xffff, 0x0123]);
}

#[test]
fn reading_a_write_only_register_on_aga_gives_the_last_word() {
    let board = &mut booted(Model::Cd32).board;
    board.write_word(0x4000, 0x8123);
    assert_eq!([ADKCON, ADKCONR].map(|address| board.read_word(address)), [0x8123, 0]);
}

#[test]
fn a_byte_fills_both_halves_of_a_register_but_for_an_odd_byte_on_aga() {
    for (model, even, odd) in [(Model::A500, 0x0181, 0x0181), (Model::Cd32, 0x0181, 0)] {
        let written = [ADKCON, ADKCON + 1].map(|address| {
            let board = &mut booted(model).board;
            board.write_byte(address, 0x81);
            board.read_word(ADKCONR)
        });
        assert_eq!(written, [even, odd]);
    }
}
