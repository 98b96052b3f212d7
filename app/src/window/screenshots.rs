//! The files that the window's keys write: screenshots and the quick state. Each returns what to tell the user.

use std::path::{Path, PathBuf};

use spellbound_driver::Error;
use spellbound_driver::output::{Kind, OutputFile};
use spellbound_driver::saves::file_name;

use super::player::Player;
use crate::host::context;

impl Player<'_> {
    /// Into the current folder, under a name that is free.
    pub(super) fn screenshot(&self) -> Result<String, Error> {
        let stem = file_name(&Path::new(&self.media).file_stem().unwrap_or_default().to_string_lossy());
        let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number:03}.png")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        OutputFile::check(context(), &path, Kind::Picture, "the screenshot key")?.write_png(&self.machine.picture())?;
        Ok(format!("wrote {}", path.display()))
    }

    pub(super) fn save_state(&mut self) -> Result<String, Error> {
        Ok(format!("saved the state as {}", self.session.save_quick_state(self.machine)?.display()))
    }

    pub(super) fn load_state(&mut self) -> Result<String, Error> {
        self.session.load_quick_state(self.machine)?;
        Ok(format!("loaded the state after {} frames", self.machine.frames()))
    }
}
