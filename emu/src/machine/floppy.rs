//! The floppy drives, as the user sees them.

use spellbound_chipset::Input;

use super::Machine;

impl Machine {
    /// How many floppy drives there are, and how many disks.
    pub fn floppy_counts(&self) -> (u8, u8) {
        let floppies = self.computer.board.chipset.floppies();
        (floppies.count(), floppies.disks().len() as u8)
    }

    /// The disk that is in a drive or on its way in. Both count from 0.
    fn floppy_in(&self, drive: u8) -> Option<u8> {
        self.computer.board.chipset.floppies().contents(drive, u64::MAX).0
    }

    /// The input that puts the next disk in `DF0:`, passing over those in other drives. With no other disk there is none.
    pub fn next_floppy(&self) -> Option<Input> {
        let (drives, disks) = self.floppy_counts();
        let after = self.floppy_in(0).map_or(0, |disk| disk + 1);
        let is_free = |&disk: &u8| (0..drives).all(|drive| self.floppy_in(drive) != Some(disk));
        (after..disks).chain(0..after).find(is_free).map(|disk| Input::Disk(0, Some(disk)))
    }
}
