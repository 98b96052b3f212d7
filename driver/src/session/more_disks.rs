//! Floppy disks that the player brings while the game is running.

use std::path::{Path, PathBuf};

use spellbound_emu::{FloppySet, Machine};

use super::Session;
use crate::error::{Error, Result};
use crate::saves::game::real_path;

impl Session {
    /// Where the disks of a slot's state are that come after the machine's own, if all can be found. `names` are those
    /// of their saves.
    pub(crate) fn disks_lacked(&self, machine: &Machine, names: &[String]) -> Vec<PathBuf> {
        let lacked = names.strip_prefix(&machine.floppy_names()[..]).unwrap_or_default();
        Some(self.saves.places_of(lacked)).filter(|places| places.len() == lacked.len()).unwrap_or_default()
    }

    /// Opens the disks that the run does not have yet, with their saves. Returns all that it then has, of which
    /// only the new ones have their saves, and the number of the one at the first path.
    pub(crate) fn add_disks(&mut self, machine: &Machine, paths: &[PathBuf]) -> Result<(FloppySet, u8)> {
        let (media, mut options, known) = (machine.media(), self.options.clone(), machine.floppy_counts().1);
        let (Some(wanted), 1..) = (paths.first(), known) else {
            return Err(Error::input("a game that started with no floppy disk must start again to have one"));
        };
        // A disk that is the media has no place of its own.
        let own = media.iter().flat_map(|media| media.floppy_places());
        let mut places: Vec<_> = own.map(|place| place.or(self.options.media.as_deref()).map(real_path)).collect();
        for path in paths {
            let is_it = |other: &Path| real_path(other) == real_path(path);
            if !places.iter().flatten().chain(&options.disks).any(|other| is_it(other)) {
                options.disks.push(path.clone());
            }
        }
        if self.is_recording() && options.disks.len() > self.options.disks.len() {
            return Err(Error::input("a recording cannot take more disks; start again with all of them"));
        }
        let mut config = options.config(&self.context, media)?;
        places.extend(options.add_disks(&self.context, &mut config)?.into_iter().map(|path| Some(real_path(path))));
        for (name, place) in Machine::floppy_save_names(&config, media).into_iter().zip(&places).skip(known.into()) {
            config.os.saves.extend(self.saves.add_disk(&name, place.as_deref())?.map(|bytes| (name, bytes)));
        }
        let set = FloppySet::new(&config, media).map_err(|fault| self.failure(&fault))?;
        let first = places.iter().position(|place| *place == Some(real_path(wanted)));
        self.options = options;
        Ok((set, first.unwrap_or_default() as u8))
    }
}
