//! Snapshots: in memory, and as files of a [`Format`].
//!
//! A file holds the machine's own structures, each field under its name. An old one is brought up to date by
//! [`migrations`] before they are read.

mod migrations;
#[cfg(test)]
mod schema;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use spellbound_decoders::LargeParts;
use spellbound_hle::{Os, SavedOs};
use spellbound_media::Media;

use super::Machine;
use crate::boot_media::BootMedia;
use crate::computer::Computer;
use crate::file_format::{Format, damaged};
use crate::floppies::Copies;
use crate::load_tracker::LoadTracker;
use crate::{Fault, Picture, StateError};

/// The size limit is several times all the RAM, pictures and floppies that a machine can hold.
const FORMAT: Format =
    Format { magic: *b"SPELSTAT", migrations: migrations::ALL, max_size: 128 << 20, contents: "machine" };

/// What is not deserialised here is among the [`LargeParts`].
#[derive(Serialize, Deserialize)]
struct Sections {
    /// What it was made with, for messages.
    media_name: String,
    media_hash: ByteBuf,
    /// Of the ROM, unless that is the built-in OS's.
    rom_hash: Option<ByteBuf>,
    /// Names that tell the floppy disks from all others.
    floppy_names: Vec<String>,
    computer: Computer,
    #[serde(skip_deserializing)]
    os: Option<SavedOs>,
    loads: LoadTracker,
    next_input_frame: u64,
    #[serde(skip_deserializing)]
    fault: Option<Fault>,
}

impl Sections {
    fn read(packed: &[u8]) -> Result<Self, rmp_serde::decode::Error> {
        let mut sections: Self = rmp_serde::from_slice(packed)?;
        (sections.computer.board.chipset, sections.os, sections.fault) = LargeParts::read(packed)?;
        Ok(sections)
    }
}

/// What a state shows, whichever media it was made with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StatePreview {
    /// The frame that was on show.
    pub picture: Picture,
    /// Seconds of emulated time since power-on.
    pub seconds: f64,
    /// The names of the saves of its floppy disks, as from [`Machine::floppy_save_names`].
    pub floppy_names: Vec<String>,
}

/// A machine as it was, to which [`Machine::rewind`] goes back.
#[derive(Clone)]
pub struct Checkpoint(Machine);

fn impossible(part: impl std::fmt::Display) -> StateError {
    StateError::Damaged(format!("what it says of {part} is impossible"))
}

impl Machine {
    /// A copy to go back to again and again.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.computer.board.mark_clean();
        Checkpoint(self.clone())
    }

    /// Becomes the machine of the checkpoint. For the latest one, that copies only the memory written since.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.clone_from(&checkpoint.0);
    }

    /// About how many bytes a clone takes.
    pub fn snapshot_size(&self) -> usize {
        /// Three fields of pixels, and a megabyte for the rest.
        const BESIDES_RAM: usize = 3 * 4 * 752 * 287 + (1 << 20);
        self.computer.board.ram_size() + BESIDES_RAM
    }

    /// The whole state, as the contents of a file. Input that is scheduled, and output not yet taken, are left out.
    ///
    /// The first call reads the media's files, to hash them.
    pub fn save_state(&self) -> Vec<u8> {
        let sections = Sections {
            media_name: self.boot_media.name().into(),
            media_hash: ByteBuf::from(self.boot_media.hash()),
            rom_hash: self.rom_hash().map(ByteBuf::from),
            floppy_names: self.floppy_copies.names(),
            computer: self.computer.settled(),
            os: self.os.as_ref().map(Os::save),
            loads: self.loads.clone(),
            next_input_frame: self.schedule.next_frame,
            fault: self.fault.clone(),
        };
        FORMAT.pack(&sections)
    }

    /// Goes on from a saved state, which must have been made with the same media and ROM. The model, CPU and memory
    /// become the state's. Floppy disks that have been added since stay as they are. After an error the machine is as it was.
    pub fn load_state(&mut self, file: &[u8]) -> Result<(), StateError> {
        let Sections {
            media_name,
            media_hash,
            rom_hash,
            floppy_names,
            mut computer,
            os,
            loads,
            next_input_frame,
            fault,
        } = Sections::read(&FORMAT.sections(file)?).map_err(damaged)?;
        let (plain_files, floppy_copies) = self.media_of_state(&media_hash, media_name, &floppy_names)?;
        let os = match (os, &self.os) {
            (Some(saved), Some(os)) => Some(match plain_files.as_ref().and_then(|plain| plain.media.clone()) {
                Some(media) => os.restored(saved).with_media(media),
                None => os.restored(saved),
            }),
            (Some(_), None) => return Err(StateError::NeedsNoRom),
            (None, None) if rom_hash == self.rom_hash().map(ByteBuf::from) => None,
            (None, _) => return Err(StateError::OtherRom),
        };
        computer.restore().map_err(impossible)?;
        computer.board.resume(&self.computer.board);
        let floppies = self.floppy_set();
        (self.computer, self.os, self.fault) = (computer, os, fault);
        (self.loads, self.moved_modules) = (loads, None);
        self.keys_down = 0;
        self.floppy_copies = floppy_copies;
        self.add_floppies(&floppies);
        if let Some(plain_files) = plain_files {
            self.boot_media = plain_files.into();
        }
        self.schedule.next_frame = next_input_frame;
        self.resume_saves();
        self.unemulated_reported = self.computer.board.chipset.unemulated().len();
        Ok(())
    }

    /// Looks into a saved state without going on from it.
    pub fn preview_state(&self, file: &[u8]) -> Result<StatePreview, StateError> {
        let Sections { mut computer, floppy_names, .. } = Sections::read(&FORMAT.sections(file)?).map_err(damaged)?;
        computer.restore().map_err(impossible)?;
        let machine = Self { computer, ..self.clone() };
        let seconds = machine.frames() as f64 / machine.frame_rate();
        Ok(StatePreview { picture: machine.picture(), seconds, floppy_names })
    }

    /// The media of a state, where that is ours seen in an older way, and our floppy disks in the state's order.
    fn media_of_state(
        &self,
        hash: &[u8],
        name: String,
        floppy_names: &[String],
    ) -> Result<(Option<BootMedia>, Copies), StateError> {
        // Until version 4 the disks of an archive were in alphabetical order.
        let copies = self.floppy_copies.reordered(floppy_names, self.media().map_or(0, |it| it.floppies().count()));
        let is_reordered = !self.floppy_copies.names().starts_with(floppy_names);
        // Until version 3 an extended volume's files were listed only in part. A disk's name is a hash of all its sectors.
        let is_same_floppy = copies.is_some() && (is_reordered || self.media().is_some_and(Media::has_extended_volume));
        let plain_files = match *hash == self.boot_media.hash() || is_same_floppy {
            true => None,
            false => Some(self.boot_media.as_plain_files(hash).ok_or(StateError::OtherMedia(name))?),
        };
        Ok((plain_files, copies.ok_or(StateError::OtherFloppies(floppy_names.len()))?))
    }
}
