//! The files that the window's keys write: screenshots and the quick state. Each returns what to tell the user.

use std::fs;
use std::path::{Path, PathBuf};

use super::player::Player;
use crate::host::context;
use spellbound_driver::Error;
use spellbound_driver::input::Take;
use spellbound_driver::output::{Kind, OutputFile};
use spellbound_driver::saves::file_name;
use spellbound_driver::state;

/// The recording as it was when this run last saved the quick state.
#[derive(Default)]
pub struct QuickState(Option<Take>);

impl Player<'_> {
    /// Into the current folder, under a name that is free.
    pub(super) fn screenshot(&self) -> Result<String, Error> {
        let stem = file_name(&Path::new(&self.media).file_stem().unwrap_or_default().to_string_lossy());
        let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number:03}.png")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        OutputFile::check(context(), &path, Kind::Picture, "the screenshot key")?.write_png(&self.machine.picture())?;
        Ok(format!("wrote {}", path.display()))
    }

    fn quick_state_path(&self) -> Result<PathBuf, Error> {
        Ok(self.session.save_folder()?.join("states").join("quick.state"))
    }

    pub(super) fn save_state(&mut self) -> Result<String, Error> {
        let path = self.quick_state_path()?;
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .map_err(|error| Error::input(format!("{}: its folder cannot be made: {error}", path.display())))?;
        state::save(self.machine, &OutputFile::check(context(), &path, Kind::State, "the quick state")?)?;
        self.quick_state.0 = self.session.recorder().map(|recorder| recorder.take());
        Ok(format!("saved the state as {}", path.display()))
    }

    /// A recording goes back with the machine, so that it still replays as one run.
    pub(super) fn load_state(&mut self) -> Result<String, Error> {
        let path = self.quick_state_path()?;
        if !path.exists() {
            return Err(Error::input("no state has been saved for this media"));
        }
        if self.session.recorder().is_some() && self.quick_state.0.is_none() {
            return Err(Error::input("a recording can go back only to a state that was saved during it"));
        }
        self.session.load_state(self.machine, &path)?;
        if let Some((recorder, take)) = self.session.recorder().zip(self.quick_state.0.clone()) {
            recorder.retake(take)?;
        }
        Ok(format!("loaded the state after {} frames", self.machine.frames()))
    }
}
