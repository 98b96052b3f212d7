//! The drives and disk DMA, used as the Hardware Reference Manual's chapter 8 and appendix E say.

use super::*;
use crate::{CiaId, Floppy, FloppyDrives, Input};

const SECOND: u64 = 3_546_895;
const BUFFER: u32 = 0x1_0000;
const TRACK_BYTES: usize = 11 * 512;
const RDY: u8 = 0x20;
const TK0: u8 = 0x10;
const WPRO: u8 = 0x08;
const CHNG: u8 = 0x04;

pub(super) fn noise(seed: u64, tracks: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(|| rng.u8(..)).take(tracks * TRACK_BYTES).collect()
}

impl Chipset {
    /// Two drives, with a disk and a protected disk.
    pub(super) fn fit_drives(&mut self) {
        self.connect_floppies(FloppyDrives::new(2, [1, 2].map(|n| Floppy::new(&noise(n, 6), false, n == 2)).into()));
        self.write_cia(CiaId::B, 1, 0xff);
        self.write_cia(CiaId::B, 3, 0xff);
    }

    pub(super) fn set_drive_pins(&mut self, levels: &[u8]) {
        levels.iter().for_each(|&pins| self.write_cia(CiaId::B, 1, pins));
    }

    fn active_pins(&mut self) -> u8 {
        !self.read_cia(CiaId::A, 0) & 0x3c
    }

    /// Gives the time from the start of a transfer to its interrupt.
    fn transfer(&mut self, dsklen: u16) -> u64 {
        self.enable_dma(dma::DSKEN);
        self.point(DSKPTH, BUFFER);
        self.poke_all(&[(INTREQ, 0x7fff), (DSKLEN, 0x4000), (DSKLEN, dsklen), (DSKLEN, dsklen)]);
        let start = self.now();
        while self.peek(INTREQR) & int::DSKBLK == 0 {
            assert!(self.now() < start + SECOND, "the transfer never ended");
            self.pass(100);
        }
        self.now() - start
    }

    fn long(&self, address: u32) -> u32 {
        u32::from(self.read_ram(address)) << 16 | u32::from(self.read_ram(address + 2))
    }
}

#[test]
fn the_status_pins_follow_selection_motor_head_and_disk() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.fit_drives();
        assert_eq!(chipset.active_pins(), 0);
        chipset.set_drive_pins(&[0x7f, 0x77]);
        assert_eq!(chipset.active_pins(), TK0 | CHNG);
        chipset.set_drive_pins(&[0x75, 0x74, 0x75]);
        chipset.pass(SECOND / 2);
        assert_eq!(chipset.active_pins(), RDY);
        chipset.input(Input::Disk(0, Some(1)));
        chipset.set_drive_pins(&[0x77, 0x76, 0x77]);
        assert_eq!(chipset.active_pins(), TK0 | WPRO | CHNG);
        chipset.pass(SECOND);
        assert_eq!(chipset.active_pins(), RDY | TK0 | WPRO | CHNG);
        chipset.set_drive_pins(&[0x76, 0x77]);
        assert_eq!(chipset.active_pins(), RDY | TK0 | WPRO);
    });
}

#[test]
fn drives_shift_out_their_identities() {
    let mut chipset = Chipset::new(Hardware { generation: Generation::Ocs, video: VideoStandard::Pal }, Stepping::Fast);
    chipset.fit_drives();
    chipset.connect_floppies(FloppyDrives::new(2, vec![Floppy::new(&[], true, false)]));
    let identities = [0, 1, 2].map(|unit| {
        let select = !(8 << unit);
        chipset.set_drive_pins(&[0x7f, 0x7f & select, 0xff, select, 0xff]);
        (0..32).fold(0, |identity: u32, _| {
            chipset.set_drive_pins(&[0xff, select]);
            identity << 1 | u32::from(chipset.active_pins() & RDY == 0)
        })
    });
    // DRT_150RPM, DRT_AMIGA and DRT_EMPTY of resources/disk.h.
    assert_eq!(identities, [0xaaaa_aaaa, 0, 0xffff_ffff]);
}

#[test]
fn a_track_is_read_from_a_sync_word_at_two_microseconds_a_bit() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.fit_drives();
        chipset.set_drive_pins(&[0x7f, 0x71, 0x70, 0x71]);
        chipset.poke_all(&[(ADKCON, 0x9500), (DSKSYNC, 0x4489)]);
        let milliseconds = chipset.transfer(0x8000 | (11 * 544)) * 1000 / SECOND;
        assert!((188..=202).contains(&milliseconds), "{milliseconds}");
        assert_ne!(chipset.peek(INTREQR) & int::DSKSYN, 0);
        let image = noise(1, 6);
        for (sector, start) in (0..11).zip((BUFFER..).step_by(1088)) {
            let long = |at, apart| (chipset.long(at) & 0x5555_5555) << 1 | chipset.long(at + apart) & 0x5555_5555;
            let sum = |at, longs| (0..longs).fold(0, |sum, n| sum ^ chipset.long(at + 4 * n)) & 0x5555_5555;
            assert_eq!((chipset.read_ram(start), long(start + 2, 4)), (0x4489, 0xff03_000b + sector * 0xff));
            assert_eq!([long(start + 42, 4), long(start + 50, 4)], [sum(start + 2, 10), sum(start + 58, 256)]);
            let data: Vec<_> = (0..128).flat_map(|n| long(start + 58 + 4 * n, 512).to_be_bytes()).collect();
            assert_eq!(data, image[3 * TRACK_BYTES + 512 * sector as usize..][..512]);
        }
        // MFM has no two ones together, and no more than three zeros.
        for bits in (BUFFER..BUFFER + 11_000).step_by(2).map(|at| chipset.long(at)) {
            assert!(bits & bits >> 1 == 0 && !bits & !bits >> 1 & !bits >> 2 & !bits >> 3 == 0, "{bits:08x}");
        }
    });
}

#[test]
fn one_write_of_dsklen_starts_nothing_and_the_index_comes_five_times_a_second() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.fit_drives();
        chipset.set_drive_pins(&[0x7f, 0x77]);
        chipset.enable_dma(dma::DSKEN);
        chipset.poke(DSKLEN, 0x8010);
        let pulses = (0..41).filter(|_| {
            chipset.pass(SECOND / 100);
            chipset.read_cia(CiaId::B, 13) & 0x10 != 0
        });
        assert_eq!((pulses.count(), chipset.peek(INTREQR) & int::DSKBLK), (2, 0));
        // The gap is zeros, which are all clock bits. Reading takes the byte. With no transfer, DMAON is clear.
        assert_eq!([chipset.peek(DSKBYTR), chipset.read_register(DSKBYTR)], [0x80aa, 0x00aa]);
    });
}

#[test]
fn a_track_written_at_any_bit_is_decoded_unless_the_disk_is_protected() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.fit_drives();
        let has_lost_a_sector = |disk: &Floppy| (0..66).any(|block| disk.read_sector(block).is_none());
        let (new, before) = (noise(3, 1), chipset.floppies().clone());
        chipset.load(BUFFER, Floppy::new(&new, false, false).read_track(0).iter().copied().chain([0xaaaa]));
        chipset.pass(12_345);
        chipset.set_drive_pins(&[0x7f, 0x67]);
        chipset.poke_all(&[(ADKCON, 0x9500), (DSKSYNC, 0x9122)]);
        chipset.pass(SECOND / 40);
        chipset.transfer(0xc000 | 6335);
        let disks = chipset.floppies().disks();
        assert!(disks[0].image() == [&new, &noise(1, 6)[TRACK_BYTES..]].concat() && !has_lost_a_sector(&disks[0]));
        assert!(disks[1] == before.disks()[1] && before.disks()[0].image() == noise(1, 6));
        // A quarter of a turn on, the head is over a sector and not the gap.
        chipset.pass(SECOND / 20);
        chipset.transfer(0xc000 | 100);
        assert!(has_lost_a_sector(&chipset.floppies().disks()[0]));
    });
}

#[test]
fn a_transfer_takes_two_slots_a_line_from_among_the_disks_three() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.fit_drives();
        chipset.set_drive_pins(&[0x7f, 0x77]);
        chipset.enable_dma(dma::DSKEN);
        chipset.poke_all(&[(DSKLEN, 0x9000), (DSKLEN, 0x9000)]);
        chipset.go_to(10, 0);
        let mut free = [0; LINE as usize];
        while chipset.now() < 122 * LINE {
            free[(chipset.claim_slot(chipset.now()) % LINE) as usize] += 1;
        }
        // A word takes 112 colour clocks, so 112 lines bring 227.
        assert_eq!((3 * 112 - free[7] - free[9] - free[11], free[8], free[13]), (227, 112, 112));
    });
}

/// A disk turns five times a second whatever is on it, so more cells pass faster.
#[test]
fn a_long_track_is_read_in_one_turn_and_a_dense_zone_faster_than_a_sparse_one() {
    use spellbound_amiga::{Cell, RawTrack, Zone};
    let mut cells = [Cell::One, Cell::Zero].repeat(54_000);
    for (start, sync) in [(0, 0x4489), (54_000, 0x8914)] {
        (0..16).for_each(|bit| cells[start + bit] = if sync << bit & 0x8000 == 0 { Cell::Zero } else { Cell::One });
    }
    let zones = [900, 1100].map(|cell_time| Zone { cells: 54_000, cell_time });
    on_both_paths(Generation::Ocs, |chipset| {
        let mut disk = Floppy::new(&[], false, false);
        disk.master_track(0, &RawTrack::new(&cells, zones.into()));
        chipset.fit_drives();
        chipset.connect_floppies(FloppyDrives::new(1, vec![disk]));
        chipset.set_drive_pins(&[0x7f, 0x77]);
        // A transfer of one word ends just after its sync word.
        let [_, dense, sparse] = [0x4489, 0x8914, 0x4489].map(|sync| {
            chipset.poke_all(&[(ADKCON, 0x9500), (DSKSYNC, sync)]);
            (chipset.transfer(0x8001) * 1000 + SECOND / 2) / SECOND
        });
        assert_eq!((dense, sparse, chipset.read_ram(BUFFER)), (90, 110, 0xaaaa));
    });
}
