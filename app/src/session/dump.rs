//! `--dump-frames`: every frame as a PNG.

use std::path::{Path, PathBuf};

use spellbound_emu::{Machine, Picture};

use crate::failure::Failure;
use crate::output::{self, Kind, OutputFile};

pub struct FrameDump {
    folder: PathBuf,
    /// The last picture and its file, since most frames repeat the one before.
    last: Option<(Picture, Vec<u8>)>,
    /// How many frames had ended when the last was written.
    written: u64,
}

impl FrameDump {
    pub fn create(folder: &Path, machine: &Machine) -> Result<Self, Failure> {
        output::make_folder(folder)?;
        let dump = Self { folder: folder.to_owned(), last: None, written: machine.frames() };
        dump.file(dump.written).map(|_| dump)
    }

    /// Writes the frame that has just ended, if one has.
    pub fn write(&mut self, machine: &Machine) -> Result<(), Failure> {
        if machine.frames() <= self.written {
            return Ok(());
        }
        self.written = machine.frames();
        let (file, picture) = (self.file(self.written - 1)?, machine.picture());
        let mut png = self.last.take().filter(|(last, _)| *last == picture).map(|(_, png)| png).unwrap_or_default();
        if png.is_empty() {
            spellbound_debug::write_png(&picture, &mut png).map_err(|error| file.failure(error))?;
        }
        file.write(&self.last.insert((picture, png)).1).map(drop)
    }

    fn file(&self, frame: u64) -> Result<OutputFile, Failure> {
        OutputFile::check(&self.folder.join(format!("frame-{frame:06}.png")), Kind::Picture, "--dump-frames")
    }
}
