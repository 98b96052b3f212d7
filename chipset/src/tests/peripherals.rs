use super::*;
use crate::CiaId::A;
use crate::{AUDIO_SECTOR, Controller, Disc, Input, MouseButton, PadButton, Port};

const SECOND: u64 = 3_546_895;

#[test]
fn the_pad_is_a_joystick_until_pin_5_goes_low() {
    on_both_paths(Generation::Aga, |chipset| {
        for (direction, joy1dat) in
            [(PadButton::Up, 0x0100), (PadButton::Down, 0x0001), (PadButton::Left, 0x0300), (PadButton::Right, 0x0003)]
        {
            chipset.input(Input::Pad(direction, true));
            assert_eq!(chipset.peek(JOY1DAT), joy1dat);
            chipset.input(Input::Pad(direction, false));
        }
        [PadButton::Red, PadButton::Blue].into_iter().for_each(|button| chipset.input(Input::Pad(button, true)));
        assert_eq!((chipset.read_cia(A, 0) & 0xc0, chipset.peek(POTGOR)), (0x40, 0x1500));
    });
}

#[test]
fn the_pad_shifts_out_its_buttons_and_then_its_signature() {
    on_both_paths(Generation::Aga, |chipset| {
        [PadButton::Red, PadButton::Play].into_iter().for_each(|button| chipset.input(Input::Pad(button, true)));
        chipset.write_cia(A, 2, 0x80);
        chipset.poke(POTGO, 0x6f00);
        let bits = [(); 10].map(|()| {
            let bit = chipset.peek(POTGOR) >> 14 & 1;
            [0x80, 0x00].into_iter().for_each(|clock| chipset.write_cia(A, 0, clock));
            bit
        });
        assert_eq!(bits, [1, 0, 1, 1, 1, 1, 0, 1, 0, 0]);
    });
}

#[test]
fn a_plain_joystick_has_no_shift_register() {
    on_both_paths(Generation::Aga, |chipset| {
        chipset.input(Input::Plug(Port::Two, Controller::Joystick));
        chipset.input(Input::Pad(PadButton::Red, true));
        chipset.write_cia(A, 2, 0x80);
        chipset.poke(POTGO, 0x6f00);
        for clock in [0x00, 0x80].repeat(10) {
            chipset.write_cia(A, 0, clock);
            assert_eq!((chipset.peek(POTGOR) >> 14 & 1, chipset.read_cia(A, 0) & 0x80), (1, 0));
        }
    });
}

#[test]
fn the_mouse_and_a_pad_can_change_places() {
    on_both_paths(Generation::Aga, |chipset| {
        for input in [
            Input::Plug(Port::One, Controller::Pad),
            Input::Plug(Port::Two, Controller::Mouse),
            Input::SecondPad(PadButton::Left, true),
            Input::SecondPad(PadButton::Red, true),
            Input::Mouse(MouseButton::Right, true),
            Input::MouseMove(5, 9),
        ] {
            chipset.input(input);
        }
        chipset.next_picture();
        assert_eq!([JOY0DAT, JOY1DAT, POTGOR].map(|register| chipset.peek(register)), [0x0300, 0x0905, 0x1500]);
        assert_eq!(chipset.read_cia(A, 0) & 0xc0, 0x80);
        chipset.write_cia(A, 2, 0x40);
        chipset.poke(POTGO, 0x0200);
        chipset.write_cia(A, 0, 0x40);
        assert_eq!(chipset.peek(POTGOR) & 0x0400, 0);
    });
}

#[test]
fn a_pot_counter_counts_the_lines_for_which_a_button_holds_its_pin_low() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.input(Input::Pad(PadButton::Blue, true));
        chipset.poke(POTGO, 0xff01);
        chipset.go_to(108, 100);
        chipset.input(Input::Pad(PadButton::Blue, false));
        chipset.go_to(200, 100);
        assert_eq!([POT0DAT, POT1DAT].map(|register| chipset.peek(register)), [0, 100 << 8]);
    });
}

#[test]
fn a_long_mouse_move_never_outruns_a_once_a_frame_reader() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.input(Input::MouseMove(130, -3));
        chipset.input(Input::Mouse(MouseButton::Right, true));
        assert_eq!([(); 3].map(|()| (chipset.next_picture(), chipset.peek(JOY0DAT)).1), [0xfd64, 0xfd82, 0xfd82]);
        assert_eq!(chipset.peek(POTGOR), 0x5100);
    });
}

#[test]
fn the_keyboard_sends_one_code_for_each_handshake() {
    on_both_paths(Generation::Ocs, |chipset| {
        [true, false].into_iter().for_each(|pressed| chipset.input(Input::Key(0x45, pressed)));
        for code in [0x75, 0x74] {
            chipset.pass(20_000);
            assert_eq!([13, 12].map(|register| chipset.read_cia(A, register)), [0x08, code]);
            [0x40, 0x00].into_iter().for_each(|cra| chipset.write_cia(A, 14, cra));
        }
    });
}

#[test]
fn the_drive_takes_a_real_cd32s_time() {
    let mut chipset = Chipset::new(Hardware { generation: Generation::Aga, video: VideoStandard::Pal }, Stepping::Fast);
    let drive = chipset.drive();
    for (distance, milliseconds) in [(500, 253), (10_000, 579), (100_000, 1023), (200_000, 1365)] {
        let before = drive.read(0, 1, true);
        assert_eq!(((drive.read(1 + distance, 1, true) - before) * 1000).div_ceil(SECOND), milliseconds);
    }
    let before = drive.read(1000, 1, true);
    let after = (1001..1151).map(|sector| drive.read(sector, 1, true)).max().unwrap();
    assert_eq!(((after - before) * 1000).div_ceil(SECOND), 1000);
}

/// The times are a real PAL CD32's for a second of sound, from Copperline's `cd32-probe`.
#[test]
fn sound_starts_once_the_disc_has_slowed_down() {
    let mut chipset = Chipset::new(Hardware { generation: Generation::Aga, video: VideoStandard::Pal }, Stepping::Fast);
    let drive = chipset.drive();
    for (sector, measured) in [(11_000, 2243), (101_000, 2697), (201_000, 2858)] {
        let before = drive.read(1000, 1, true);
        let begins = drive.play(sector, sector + 75);
        let milliseconds = (begins - before) * 1000 / SECOND + 1000;
        assert!(milliseconds.abs_diff(measured) < measured / 20, "{milliseconds} ms at {sector}");
        assert_eq!(drive.play(sector, sector + 75), begins, "it has no need to slow down again");
    }
}

/// Each sample holds its sector's number on the left, and its place in the sector on the right.
struct Numbered;

impl Disc for Numbered {
    fn audio(&mut self, sector: u32) -> [u8; AUDIO_SECTOR] {
        std::array::from_fn(|byte| {
            (if byte & 2 == 0 { sector as u16 } else { byte as u16 / 4 }).to_le_bytes()[byte & 1]
        })
    }
}

#[test]
fn a_play_gives_every_sample_once_though_it_is_paused() {
    on_both_paths(Generation::Aga, |chipset| {
        chipset.enable_sound();
        chipset.drive().insert(Box::new(Numbered));
        let begins = chipset.drive().play(7, 10);
        chipset.run_until(begins + SECOND / 50);
        chipset.drive().pause(true);
        chipset.pass(SECOND / 20);
        assert_eq!((chipset.drive().position(), chipset.drive().playing()), (8, true));
        chipset.drive().pause(false);
        chipset.pass(SECOND / 20);
        assert_eq!((chipset.drive().position(), chipset.drive().playing()), (10, false));
        let heard: Vec<_> = chipset.take_sound().into_iter().filter(|&sample| sample != [0, 0]).collect();
        assert_eq!(heard, (7..10).flat_map(|sector| (0..588).map(move |place| [sector, place])).collect::<Vec<_>>());
    });
}

#[test]
fn paula_plays_at_the_pitch_of_its_period_on_its_own_side() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.enable_sound();
        chipset.load(0x100, [0x6464, 0x6464, 0x9c9c, 0x9c9c]);
        chipset.point(AUD0LCH + 0x10, 0x100);
        chipset.poke_all(&[(AUD0LCH + 0x14, 4), (AUD0LCH + 0x16, 443), (AUD0LCH + 0x18, 32)]);
        chipset.enable_dma(dma::AUD0EN << 1);
        chipset.pass(SECOND / 10);
        let sound = chipset.take_sound();
        // Eight samples of 443 colour clocks: 1,001 Hz.
        assert_eq!(sound.windows(2).filter(|pair| pair[0][1] > -1000 && pair[1][1] <= -1000).count(), 100);
        let [left, right] = [0, 1].map(|side| sound.iter().map(|sample| sample[side]).max().unwrap());
        assert!(left == 0 && right.abs_diff(100 * 32) < 300, "{left} {right}");
    });
}
