//! How Akiko is wired: its registers, its interrupt, the mute line, the EEPROM, and memory beyond chip RAM.

use crate::akiko::{Akiko, EEPROM_SIZE};
use crate::chipset::Chipset;
use crate::cia::CiaId;
use crate::hardware::ColourClock;
use crate::registers::int;
use crate::timeline::Event;

impl Chipset {
    /// Reads a byte from Akiko, which only the CD32 has.
    pub fn read_akiko(&mut self, address: u32) -> u8 {
        let value = self.quirks.filter_akiko_read(address, self.akiko.read(address));
        self.after_akiko_access(address);
        value
    }

    /// Writes a byte to Akiko.
    pub fn write_akiko(&mut self, address: u32, value: u8) {
        self.quirks.note_akiko_write(&self.akiko, address, value);
        self.akiko.write(address, value, self.now);
        self.after_akiko_access(address);
    }

    fn after_akiko_access(&mut self, address: u32) {
        if Akiko::controls_drive(address) {
            self.update_akiko(self.now);
            self.update_horizons();
        }
    }

    /// Akiko shares the level 2 line with CIA-A. Its next event comes no sooner than `earliest`.
    pub(crate) fn update_akiko(&mut self, earliest: ColourClock) {
        let held = self.akiko.interrupting() || self.cias[CiaId::A as usize].interrupting();
        self.interrupts.hold(int::PORTS, held, self.now);
        if self.akiko.firmware.is_playing() {
            self.quirks.note_cd_play();
        }
        self.events.schedule(Event::Akiko, self.akiko.due().max(earliest));
    }

    /// The pin that is OVL on other Amigas silences the CD32's drive while it is low.
    pub(crate) fn update_cd_mute(&mut self) {
        let muted = self.quirks.filter_cd_mute(!self.overlay_pin());
        if muted != self.akiko.firmware.is_muted() {
            self.sync_drive();
            self.akiko.firmware.mute(muted, &mut self.drive);
        }
    }

    /// The bytes that Akiko's DMA has written beyond chip RAM since the last call, each with its address.
    pub fn take_far_akiko_writes(&mut self) -> impl Iterator<Item = (u32, u8)> + use<> {
        std::mem::take(&mut self.akiko.far_writes).into_iter()
    }

    /// The address of Akiko's command ring, if that is beyond chip RAM.
    pub fn far_akiko_commands(&self) -> Option<u32> {
        Some(self.akiko.command_ring()).filter(|&address| address > self.ram.mask())
    }

    /// Gives Akiko what is in the ring at [`Chipset::far_akiko_commands`].
    pub fn show_far_akiko_commands(&mut self, ring: [u8; 256]) {
        self.akiko.far_commands = ring.into();
    }

    /// What the CD32's EEPROM holds.
    pub fn eeprom(&self) -> &[u8] {
        &self.akiko.eeprom.memory
    }

    /// How many writes have changed the EEPROM since power-on.
    pub fn eeprom_changes(&self) -> u64 {
        self.akiko.eeprom.changes
    }

    /// Fits an EEPROM that holds these bytes.
    pub fn load_eeprom(&mut self, bytes: &[u8; EEPROM_SIZE]) {
        self.akiko.eeprom.memory = bytes.into();
    }
}
