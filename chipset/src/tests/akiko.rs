//! Akiko's CD controller, driven as cd32load's notes describe and as its loader and AROS's `cd.device` do.

use fastrand::Rng;

use super::on_both_paths;
use crate::registers::{INTREQ, INTREQR, int};
use crate::{AUDIO_SECTOR, Chipset, CiaId, Disc, Generation, Hardware, Quirk, Stepping, Toc, VideoStandard};

const SECOND: u64 = 3_546_895;
const SECTORS: u32 = 0x1_0000;
const RINGS: u32 = 0x2_0000;
const AUDIO_START: u32 = 20_000;

const REQUESTS: u32 = 0x04;
const ENABLE: u32 = 0x08;
const CONFIG: u32 = 0x24;
const PORT: u32 = 0x28;
const SUBCODE: u8 = 0x80;
const REPLY_DONE: u8 = 0x10;
const SECTOR: u8 = 0x04;
/// `CONFIG` as Commodore's ROM sets it, and the bit that it adds for a read.
const USUAL: u8 = 0x79;
const READING: u8 = 0x04;

/// A data track, and after a gap an audio track. Every byte of a sector is the low byte of its number.
struct Mixed;

impl Disc for Mixed {
    fn audio(&mut self, sector: u32) -> [u8; AUDIO_SECTOR] {
        [sector as u8; AUDIO_SECTOR]
    }

    fn data(&mut self, sector: u32) -> Option<[u8; AUDIO_SECTOR]> {
        (sector < AUDIO_START - 150).then_some([sector as u8; AUDIO_SECTOR])
    }

    fn toc(&self) -> Toc {
        Toc::new(21_000).with_track(1, true, 0, 0).with_track(2, false, AUDIO_START, 150)
    }
}

struct Driver<'a>(&'a mut Chipset);

impl<'a> Driver<'a> {
    fn new(chipset: &'a mut Chipset) -> Self {
        chipset.drive().insert(Box::new(Mixed));
        let mut driver = Self::without_disc(chipset);
        assert_eq!(driver.reply(2), [0x0a, 0x83]);
        driver
    }

    fn without_disc(chipset: &'a mut Chipset) -> Self {
        let mut driver = Self(chipset);
        driver.write(0x10, &[SECTORS, RINGS].map(u32::to_be_bytes).concat());
        driver.write(CONFIG, &[USUAL]);
        driver
    }

    fn write(&mut self, register: u32, bytes: &[u8]) {
        (register..).zip(bytes).for_each(|(register, &byte)| self.0.write_akiko(register, byte));
    }

    fn memory(&self, address: u32, length: u32) -> Vec<u8> {
        (address..address + length).map(|at| self.0.read_ram(at).to_be_bytes()[at as usize & 1]).collect()
    }

    /// Returns how long it took, in milliseconds.
    fn wait_for(&mut self, request: u8) -> u64 {
        let start = self.0.now();
        while self.0.read_akiko(REQUESTS) & request == 0 {
            assert!(self.0.now() < start + 2 * SECOND, "no request ${request:02x}");
            self.0.pass(100);
        }
        (self.0.now() - start) * 1000 / SECOND
    }

    fn send_raw(&mut self, bytes: &[u8]) {
        let mut next = self.0.read_akiko(0x19);
        for &byte in bytes {
            let address = RINGS + 0x200 + u32::from(next);
            let mut word = self.0.read_ram(address).to_be_bytes();
            word[usize::from(next & 1)] = byte;
            self.0.write_ram(address, u16::from_be_bytes(word));
            next = next.wrapping_add(1);
        }
        self.write(0x1d, &[next]);
    }

    /// The next packet, without its checksum.
    fn reply(&mut self, length: u8) -> Vec<u8> {
        let first = self.0.read_akiko(0x1a);
        self.write(0x1f, &[first.wrapping_add(length + 1)]);
        self.wait_for(REPLY_DONE);
        let ring = self.memory(RINGS, 256);
        let packet: Vec<_> = (0..=length).map(|at| ring[usize::from(first.wrapping_add(at))]).collect();
        assert_eq!(packet, checked(&packet[..length.into()]));
        packet[..length.into()].into()
    }

    fn ask(&mut self, command: &[u8], length: u8) -> Vec<u8> {
        self.send_raw(&checked(command));
        self.reply(length)
    }

    /// Starts a double-speed read at a BCD time, with all sixteen buffers free.
    fn read_from(&mut self, [m, s, f]: [u8; 3]) {
        self.write(CONFIG, &[USUAL]);
        assert_eq!(self.ask(&[0x14, m, s, f, 0x70, 0, 0, 0x80, 0x40, 0, 4, 0], 2), [0x14, 0x02]);
        self.write(0x20, &[0xff, 0xff]);
        self.write(CONFIG, &[USUAL | READING]);
    }
}

fn checked(bytes: &[u8]) -> Vec<u8> {
    [bytes, &[bytes.iter().fold(0xff_u8, |rest, &byte| rest.wrapping_sub(byte))]].concat()
}

#[test]
fn commands_and_replies_go_round_their_rings_and_bad_ones_are_refused() {
    on_both_paths(Generation::Aga, |chipset| {
        let mut driver = Driver::new(chipset);
        assert_eq!(driver.ask(&[0x17], 20), b"\x17\x01CHINON  O-658-2 24");
        for count in 0..100u8 {
            assert_eq!(driver.ask(&[count << 4 | 5, 0x80 | count & 1], 2), [count << 4 | 5, count & 1]);
        }
        driver.send_raw(&[0x22, 0x00]);
        assert_eq!(driver.reply(2), [0x25, 0x89]);
        driver.send_raw(&[0x3f]);
        assert_eq!(driver.reply(2), [0x35, 0x81]);
    });
    on_both_paths(Generation::Aga, |chipset| assert_eq!(Driver::without_disc(chipset).ask(&[0x12], 2), [0x12, 0xf9]));
}

#[test]
fn an_enabled_request_holds_the_level_2_line_until_its_own_register_is_written() {
    on_both_paths(Generation::Aga, |chipset| {
        let mut driver = Driver::new(chipset);
        let is_held = |chipset: &mut Chipset| {
            chipset.read_cia(CiaId::A, 13);
            chipset.poke(INTREQ, int::PORTS);
            chipset.peek(INTREQR) & int::PORTS != 0
        };
        assert!(!is_held(driver.0));
        driver.write(ENABLE, &[REPLY_DONE]);
        assert!(is_held(driver.0));
        driver.write(0x1f, &[3]);
        assert!(!is_held(driver.0));

        driver.ask(&[0x12], 2);
        driver.write(ENABLE, &[0]);
        assert!(!is_held(driver.0));
    });
}

#[test]
fn a_disabled_reply_request_still_shows_unless_a_quirk_hides_it() {
    for quirks in [&[][..], &[Quirk::HideDisabledCdReply]] {
        on_both_paths(Generation::Aga, |chipset| {
            chipset.set_quirks(quirks);
            let mut driver = Driver::new(chipset);
            driver.write(ENABLE, &[REPLY_DONE]);
            driver.ask(&[0x12], 2);
            driver.write(ENABLE, &[0]);
            assert_eq!(driver.0.take_applied_quirks(), []);
            assert_eq!(driver.0.read_akiko(REQUESTS) & REPLY_DONE != 0, quirks.is_empty());
            assert_eq!(driver.0.take_applied_quirks(), quirks);
            driver.0.read_akiko(REQUESTS);
            assert_eq!(driver.0.take_applied_quirks(), [], "it is reported once");
            assert_eq!(driver.ask(&[0x22], 2), [0x22, 0x01], "the next can be polled for");
        });
    }
}

#[test]
fn the_first_fall_of_the_mute_line_silences_a_play_unless_a_quirk_ignores_it() {
    for quirks in [&[][..], &[Quirk::IgnoreFirstCdMute]] {
        on_both_paths(Generation::Aga, |chipset| {
            chipset.set_quirks(quirks);
            chipset.enable_sound();
            chipset.drive().skip_seeks();
            chipset.write_cia(CiaId::A, 2, 3);
            let mut driver = Driver::new(chipset);
            assert_eq!(driver.0.take_applied_quirks(), []);
            driver.ask(&[0x14, 0x04, 0x28, 0x50, 0x04, 0x28, 0x70, 0, 0, 0, 4, 0], 2);
            let heard = [0, 1, 0].map(|level| {
                driver.0.write_cia(CiaId::A, 0, level);
                driver.0.pass(SECOND / 50);
                driver.0.take_sound().last().unwrap()[0] != 0
            });
            assert_eq!(heard, [!quirks.is_empty(), true, false]);
            assert_eq!(driver.0.take_applied_quirks(), quirks);
        });
    }
}

#[test]
fn the_drive_answers_through_its_port_with_no_dma() {
    on_both_paths(Generation::Aga, |chipset| {
        let mut driver = Driver::new(chipset);
        driver.write(CONFIG, &[0x11]);
        for byte in checked(&[0x15, 0x81]) {
            driver.wait_for(0x40);
            driver.write(PORT, &[byte]);
        }
        driver.wait_for(0x20);
        assert_eq!([0; 3].map(|_| driver.0.read_akiko(PORT)), [0x15, 0x01, 0xe9]);
        assert_eq!(driver.0.read_akiko(REQUESTS) & 0x60, 0x40);
    });
}

#[test]
fn the_table_of_contents_gives_each_entry_three_times() {
    on_both_paths(Generation::Aga, |chipset| {
        let mut driver = Driver::new(chipset);
        driver.ask(&[0x14, 0, 0, 0, 0, 0, 0, 3, 0x40, 0, 0, 0], 2);
        // Control, point and time. Block 20,000 is at 4:28:50, and 21,000 at 4:42:00.
        let tracks = [[0x41, 1, 0, 2, 0], [0x01, 2, 4, 0x28, 0x50]];
        for entry in tracks.into_iter().chain([[0x41, 0xa0, 1, 0, 0], [1, 0xa1, 2, 0, 0], [1, 0xa2, 4, 0x42, 0]]) {
            for _ in 0..3 {
                let packet = driver.reply(15);
                assert_eq!((packet[0], [3, 5, 10, 11, 12].map(|at| packet[at])), (6, entry));
            }
        }
    });
}

#[test]
fn sectors_fill_the_highest_free_buffer_at_the_measured_pace() {
    on_both_paths(Generation::Aga, |chipset| {
        let mut driver = Driver::new(chipset);
        // Block 10,000, which a PAL CD32 gives 579 ms after it is asked for.
        driver.read_from([0x02, 0x15, 0x25]);
        assert!(driver.wait_for(SECTOR).abs_diff(579) <= 2);
        driver.0.pass(SECOND / 10 + 500);
        assert_eq!([0x20, 0x21].map(|half| driver.0.read_akiko(half)), [0, 0], "150 a second");
        driver.0.pass(SECOND / 10);
        for count in 0..16 {
            let expected = [&[0, 0, 0, count][..], &[(10_000 + u32::from(count)) as u8; 2348], &[0, 0]].concat();
            assert_eq!(driver.memory(SECTORS + (15 - u32::from(count)) * 0x1000, 2354), expected);
        }
        driver.write(0x20, &[0x00, 0x24]);
        driver.wait_for(SECTOR);
        assert_eq!(driver.memory(SECTORS + 0x5003, 2), [16, 10_016_u32 as u8], "none was lost");
        assert_eq!(driver.0.read_akiko(0x21), 0x04);
    });
}

#[test]
fn a_read_that_starts_before_the_disc_gives_headers_until_there_is_data() {
    on_both_paths(Generation::Aga, |chipset| {
        let mut driver = Driver::new(chipset);
        driver.read_from([0x00, 0x01, 0x73]);
        driver.0.pass(SECOND / 4);
        assert_eq!(driver.memory(SECTORS + 0xe000 + 10, 7), [0xff, 0, 0x00, 0x01, 0x74, 1, 0]);
        assert_eq!(driver.memory(SECTORS + 0xc000 + 3, 2), [3, 1]);
    });
}

#[test]
fn a_play_is_heard_reports_its_place_and_can_be_paused_and_muted() {
    on_both_paths(Generation::Aga, |chipset| {
        chipset.enable_sound();
        let mut driver = Driver::new(chipset);
        driver.0.drive().skip_seeks();
        let last_sample = |driver: &mut Driver| {
            driver.0.pass(SECOND / 100);
            driver.0.take_sound().last().unwrap()[0]
        };
        driver.write(CONFIG, &[USUAL | SUBCODE]);
        assert_eq!(driver.ask(&[0x14, 0x04, 0x28, 0x50, 0x04, 0x28, 0x70, 0, 0, 0, 4, 0], 2), [0x14, 0x42]);
        assert_eq!(driver.reply(2), [0x04, 0x0b]);
        assert_eq!(driver.ask(&[0x22], 2), [0x22, 0x09]);
        assert_eq!(last_sample(&mut driver), 0);
        assert_eq!(driver.ask(&[0x36], 15)[3..13], [0x01, 2, 1, 0, 0, 1, 0, 0x04, 0x28, 0x51]);
        driver.ask(&[0x43], 2);

        driver.write(0x18, &[0]);
        driver.wait_for(SUBCODE);
        let end = RINGS + 0x100 + u32::from(driver.0.read_akiko(0x18));
        let subcode = driver.memory(end - 100, 100);
        let q: Vec<u8> = subcode.chunks(8).map(|bits| bits.iter().fold(0, |q, bit| q << 1 | bit >> 6 & 1)).collect();
        assert_eq!((&q[..3], &subcode[96..]), (&[0x01, 2, 1][..], &[0xff, 0xff, 0, 0][..]));
        // Polynomial division of a Q frame, inverted check word included, always leaves this.
        let divide =
            |rest: u32, bit: &u8| (rest << 1) ^ if (rest >> 15 ^ u32::from(bit >> 6)) & 1 != 0 { 0x1021 } else { 0 };
        assert_eq!(subcode[..96].iter().fold(0, divide) as u16, 0x1d0f);

        assert!((0x2121..=0x2424).contains(&last_sample(&mut driver)));
        driver.0.write_cia(CiaId::A, 2, 3);
        assert_eq!(last_sample(&mut driver), 0);
        driver.0.write_cia(CiaId::A, 0, 1);
        assert_ne!(last_sample(&mut driver), 0);
        assert_eq!(driver.reply(2), [0x04, 0x01], "it ends");
        assert_eq!(last_sample(&mut driver), 0);
    });
}

#[test]
fn data_is_not_played_as_sound() {
    on_both_paths(Generation::Aga, |chipset| {
        let mut driver = Driver::new(chipset);
        driver.ask(&[0x14, 0x00, 0x10, 0x00, 0x00, 0x11, 0x00, 0, 0, 0, 4, 0], 2);
        assert_eq!(driver.reply(2), [0x04, 0x81]);
    });
}

#[test]
fn random_use_gives_the_same_on_both_paths() {
    let run = |seed, stepping| {
        let mut chipset = Chipset::new(Hardware { generation: Generation::Aga, video: VideoStandard::Pal }, stepping);
        chipset.drive().skip_seeks();
        let (mut driver, mut rng, mut seen) = (Driver::new(&mut chipset), Rng::with_seed(seed), Vec::new());
        for _ in 0..300 {
            match rng.u8(..6) {
                0 => driver.write(rng.u32(..0x40), &[rng.u8(..)]),
                1 => driver.write(CONFIG, &[USUAL | rng.u8(..) & (READING | SUBCODE)]),
                2 => driver.send_raw(&checked(&[
                    4,
                    rng.u8(..6),
                    rng.u8(..),
                    0,
                    rng.u8(..),
                    0,
                    0,
                    rng.u8(..),
                    0,
                    0,
                    0,
                    0,
                ])),
                3 => driver.write(0x1f, &[rng.u8(..), rng.u8(..)]),
                _ => driver.0.pass(rng.u64(..30_000)),
            }
            seen.push((driver.0.read_akiko(rng.u32(..0x30)), driver.0.peek(INTREQR)));
        }
        (seen, driver.memory(SECTORS, 0x1_0400))
    };
    for seed in 0..8 {
        assert!(run(seed, Stepping::Exact) == run(seed, Stepping::Fast), "seed {seed}");
    }
}
