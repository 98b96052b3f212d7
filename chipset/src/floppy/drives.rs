//! The drives on their cable, and the disks that the user has.

use serde::{Deserialize, Serialize};

use super::CELL;
use super::disk::Floppy;
use super::drive::{Drive, SEL0, SIDE};
use super::signal::Signal;
use crate::hardware::{ColourClock, MAX_TIME, NEVER};

/// A second, for which a drive is empty while one disk is swapped for another.
const SWAP_TIME: ColourClock = 3_546_895;

/// Up to four drives, and the disks that can go in them. Both are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FloppyDrives {
    drives: Vec<Drive>,
    disks: Vec<Floppy>,
    /// CIA-B's port B.
    pins: u8,
}

impl Default for FloppyDrives {
    fn default() -> Self {
        Self::new(0, Vec::new())
    }
}

impl FloppyDrives {
    /// The first disks start in the drives, in order.
    pub fn new(drives: u8, disks: Vec<Floppy>) -> Self {
        let mut all = Self { drives: vec![Drive::default(); drives.min(4).into()], disks, pins: 0xff };
        (0..drives).for_each(|unit| all.change(unit, Some(unit), 0, false));
        all
    }

    /// How many drives there are.
    pub fn count(&self) -> u8 {
        self.drives.len() as u8
    }

    /// Every disk, in a drive or not.
    pub fn disks(&self) -> &[Floppy] {
        &self.disks
    }

    pub(crate) fn add(&mut self, disk: Floppy) {
        self.disks.push(disk);
    }

    pub(crate) fn disk_mut(&mut self, disk: u8) -> Option<&mut Floppy> {
        self.disks.get_mut(usize::from(disk))
    }

    /// The disk that is in a drive at this time, and how often one has gone in or out by then.
    pub fn contents(&self, unit: u8, time: ColourClock) -> (Option<u8>, u32) {
        self.drives.get(usize::from(unit)).map_or((None, 0), |drive| {
            let is_on_its_way = drive.disk.is_some_and(|(_, arrival)| arrival > time);
            (drive.disk_at(time), drive.changes.wrapping_sub(is_on_its_way.into()))
        })
    }

    /// The cylinder that a drive's head is on, and whether its motor is on.
    pub fn mechanism(&self, unit: u8) -> (u8, bool) {
        self.drives.get(usize::from(unit)).map_or((0, false), |drive| (drive.cylinder, drive.motor.is_some()))
    }

    /// Empties a drive, and puts in a disk, which leaves any other drive. A swap `by_hand` takes time.
    pub(crate) fn change(&mut self, unit: u8, disk: Option<u8>, now: ColourClock, by_hand: bool) {
        let unit = usize::from(unit);
        if unit >= self.drives.len() || disk.is_some_and(|disk| usize::from(disk) >= self.disks.len()) {
            return;
        }
        let delay = if by_hand && self.drives[unit].disk.is_some() { SWAP_TIME } else { 0 };
        for (number, drive) in self.drives.iter_mut().enumerate() {
            if let Some((_, arrival)) = drive.disk.take_if(|&mut (held, _)| number == unit || Some(held) == disk) {
                drive.changes = drive.changes.wrapping_add_signed(if arrival > now { -1 } else { 1 });
                drive.knows_disk = false;
            }
        }
        let drive = &mut self.drives[unit];
        drive.disk = disk.map(|disk| (disk, now + delay));
        drive.changes = drive.changes.wrapping_add(disk.is_some().into());
    }

    pub(crate) fn pins(&self) -> u8 {
        self.pins
    }

    pub(crate) fn drive_pins(&mut self, pins: u8, now: ColourClock) {
        let old = std::mem::replace(&mut self.pins, pins);
        self.drives.iter_mut().take(4).zip(0..).for_each(|(drive, unit)| drive.follow(SEL0 << unit, old, pins, now));
    }

    /// The reset line stops the motors.
    pub(crate) fn reset(&mut self) {
        self.pins = 0xff;
        self.drives.iter_mut().for_each(|drive| drive.motor = None);
    }

    fn selected(&self) -> impl Iterator<Item = (usize, &Drive)> {
        self.drives.iter().take(4).enumerate().filter(|(unit, _)| self.pins & SEL0 << unit == 0)
    }

    fn disk_in(&self, drive: &Drive, time: ColourClock) -> Option<&Floppy> {
        self.disks.get(usize::from(drive.disk_at(time)?))
    }

    /// The pins of CIA-A's port A that a drive holds low.
    #[inline]
    pub(crate) fn status(&self, now: ColourClock) -> u8 {
        self.selected().fold(0, |low, (unit, drive)| low | drive.status(self.disk_in(drive, now), unit == 0, now))
    }

    fn track_under(&self, drive: &Drive) -> usize {
        2 * usize::from(drive.cylinder) + usize::from(self.pins & SIDE == 0)
    }

    /// The first cell in which a disk turns under a selected head.
    pub(super) fn turns_from(&self) -> u64 {
        let turning = self.selected().filter_map(|(_, drive)| drive.motor.and(drive.disk));
        turning.map(|(_, arrival)| arrival.div_ceil(CELL)).min().unwrap_or(NEVER)
    }

    /// The read line from this cell on, and the number of cells to the next index pulse.
    pub(super) fn ahead(&self, cell: u64) -> (Signal, u64) {
        let turning = self.selected().filter(|(_, drive)| drive.motor.is_some());
        turning.fold((Signal::even(0), NEVER), |(signal, index), (_, drive)| match self.disk_in(drive, cell * CELL) {
            Some(disk) => (
                signal.merged(disk.signal(self.track_under(drive), cell)),
                index.min(disk.cells() - cell % disk.cells()),
            ),
            None => (signal, index),
        })
    }

    pub(super) fn write_bit(&mut self, cell: u64, bit: bool) {
        for unit in 0..self.drives.len().min(4) {
            let (drive, is_selected) = (&self.drives[unit], self.pins & SEL0 << unit == 0);
            let (track, disk) = (self.track_under(drive), drive.motor.and(drive.disk_at(cell * CELL)));
            if let Some(disk) =
                disk.and_then(|disk| self.disk_mut(disk)).filter(|disk| is_selected && !disk.is_protected())
            {
                disk.write_bit(track, cell, bit);
            }
        }
    }

    /// Call when writing ends.
    pub(super) fn decode_written_tracks(&mut self) {
        self.disks.iter_mut().for_each(Floppy::decode_written_tracks);
    }

    pub(crate) fn is_valid(&self) -> bool {
        let fits = |(disk, arrival)| usize::from(disk) < self.disks.len() && arrival < MAX_TIME;
        self.drives.len() <= 4
            && self.drives.iter().all(|drive| drive.disk.is_none_or(fits))
            && self.disks.iter().all(Floppy::is_valid)
    }
}
