//! How the floppy drives and the disk controller are wired: to the CIAs, to the interrupts and to chip RAM.

use crate::chipset::Chipset;
use crate::cia::{Cia, CiaId};
use crate::floppy::{Floppy, FloppyDrives};
use crate::journal::Agent;
use crate::registers::dma;
use crate::timeline::Event;

impl Chipset {
    /// Connects floppy drives, in place of any that were there. At power-on there are none.
    pub fn connect_floppies(&mut self, drives: FloppyDrives) {
        self.change_floppies(|chips| chips.floppies = drives);
        self.update_floppy_pins();
        self.update_horizons();
    }

    /// Gives the user another disk, which is in no drive.
    pub fn add_floppy(&mut self, disk: Floppy) {
        self.floppies.add(disk);
    }

    /// The floppy drives and their disks.
    pub fn floppies(&self) -> &FloppyDrives {
        &self.floppies
    }

    /// Writes on a disk without the disk controller.
    pub fn change_floppy(&mut self, disk: u8, change: impl FnOnce(&mut Floppy)) {
        self.change_floppies(|chips| chips.floppies.disk_mut(disk).map(change));
        self.update_horizons();
    }

    /// As [`Input::Disk`](crate::Input::Disk), but the swap takes no time.
    pub fn insert_floppy(&mut self, unit: u8, disk: u8) {
        self.change_floppies(|chips| chips.floppies.change(unit, Some(disk), chips.now, false));
        self.update_horizons();
    }

    /// Runs the disk controller up to now, makes a change to it or to the drives, and passes on what came of both.
    pub(crate) fn change_floppies<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        self.disk.run_until(self.now, self.audio.adkcon, self.dmacon.enables(dma::DSKEN), &mut self.floppies);
        let result = change(self);
        if self.disk.requests != 0 {
            self.interrupts.raise(std::mem::take(&mut self.disk.requests), self.now);
        }
        if std::mem::take(&mut self.disk.index) {
            self.run_cia(CiaId::B, self.now, Cia::pulse_flag);
        }
        self.events.schedule(Event::Disk, self.disk.due(&self.floppies));
        result
    }

    /// Call when CIA-B has been written.
    pub(crate) fn update_floppy_pins(&mut self) {
        let pins = self.cias[CiaId::B as usize].port_b();
        if pins != self.floppies.pins() {
            self.change_floppies(|chips| chips.floppies.drive_pins(pins, chips.now));
        }
    }

    pub(crate) fn reset_floppies(&mut self) {
        self.change_floppies(|chips| {
            chips.disk.reset(&mut chips.floppies);
            chips.floppies.reset();
        });
    }

    pub(crate) fn write_disk_register(&mut self, register: u16, value: u16) {
        self.change_floppies(|chips| chips.disk.write(register, value, chips.audio.adkcon, &mut chips.floppies));
    }

    pub(crate) fn read_dskbytr(&mut self) -> u16 {
        let value = self.change_floppies(|chips| chips.disk.read_dskbytr(chips.dmacon.enables(dma::DSKEN)));
        self.update_horizons();
        value
    }

    /// The slots of this line that disk DMA would use, as a mask.
    #[inline(always)]
    pub(crate) fn wanted_disk_slots(&self) -> u64 {
        if self.dmacon.enables(dma::DSKEN) { self.disk.wanted_slots() } else { 0 }
    }

    #[cold]
    pub(crate) fn transfer_disk_word(&mut self) {
        let read = self.change_floppies(|chips| {
            let Self { disk, ram, floppies, .. } = chips;
            // Catching up may have ended the transfer.
            (disk.wanted_slots() != 0).then(|| disk.use_slot(|address| ram.word(address), floppies)).flatten()
        });
        if let Some((address, word)) = read {
            self.write_by_dma(Agent::Disk, address, word);
        }
    }
}
