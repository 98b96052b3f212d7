//! The floppy drives, as the user sees them.

use spellbound_chipset::{Floppy, Input};
use spellbound_hle::Fault;
use spellbound_media::Media;

use super::Machine;
use crate::config::Config;
use crate::floppies;

/// All of a user's floppy disks, each with the name of its save, for [`Machine::add_floppies`].
#[derive(Clone, Default)]
pub struct FloppySet(Vec<(String, Floppy)>);

impl FloppySet {
    /// Those that a machine would start with.
    pub fn new(config: &Config, media: Option<&Media>) -> Result<Self, Fault> {
        let (drives, copies) = floppies::load(config, media)?;
        Ok(Self(copies.names().into_iter().zip(drives.disks().to_vec()).collect()))
    }

    /// Takes the disks of a larger set that come after its own, which stay as they are.
    pub fn grow_to(&mut self, larger: Self) {
        self.0.extend(larger.0.into_iter().skip(self.0.len()));
    }

    /// How many there are.
    pub fn count(&self) -> u8 {
        self.0.len() as u8
    }
}

impl Machine {
    /// Takes the disks of a set that come after its own, and leaves them in no drive. A machine that started with no
    /// disks takes none.
    pub fn add_floppies(&mut self, set: &FloppySet) {
        let own = self.floppy_counts().1;
        for (name, disk) in set.0.iter().skip(own.into()).filter(|_| own > 0) {
            self.floppy_copies.add(name.clone(), disk);
            self.computer.board.chipset.add_floppy(disk.clone());
            self.os.iter_mut().for_each(|os| os.set_floppy_disks(set.count()));
        }
    }

    /// The names of its floppy disks' saves, which tell them from all others.
    pub fn floppy_names(&self) -> Vec<String> {
        self.floppy_copies.names()
    }

    pub(super) fn floppy_set(&self) -> FloppySet {
        let disks = self.computer.board.chipset.floppies().disks().to_vec();
        FloppySet(self.floppy_copies.names().into_iter().zip(disks).collect())
    }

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
