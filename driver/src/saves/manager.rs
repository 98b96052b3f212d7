//! The saves of one run: what it starts from, and when what the guest writes is stored.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use spellbound_emu::Machine;
use spellbound_media::text::printable;

use super::folder;
use super::game::Game;
use super::home::{self, Home};
use super::names;
use super::store::{Change, Store};
use super::versions::VersionKind;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::options::Role;
use crate::setting::Command;

/// The bytes of each save, by its name.
type Contents = BTreeMap<String, Vec<u8>>;

/// Syncing takes time, so a guest that saves in every frame has its saves stored only this often.
const PACE_FRAMES: u64 = 25;
const RETRY_FRAMES: u64 = 250;
/// A guest that is in the middle of a save has it stored at least every 200 frames, so a longer gap is between two.
const SETTLE_FRAMES: u64 = 500;

pub struct SaveManager {
    context: Context,
    /// `None` if the user gave no folder and the platform has none.
    home: Option<Home>,
    role: Role,
    writes: bool,
    keeps_ram_drives: bool,
    /// Each save as the guest last had it.
    views: Contents,
    /// See [`Change::author`].
    author: String,
    /// The frame in which that author last changed each save.
    changed: BTreeMap<String, u64>,
    /// The machine's frame and its count of loaded states, as they were last seen.
    moment: (u64, u64),
    pending: Vec<Change>,
    /// The frame before which nothing is stored in the course of play.
    next_store: u64,
    is_failing: bool,
    store: Store,
    notices: Vec<String>,
}

fn new_author() -> String {
    format!("{:016x}", RandomState::new().hash_one(std::process::id()))
}

impl SaveManager {
    /// `disks` has the machine's name for each floppy's save, with the path of a further disk. Nothing is created yet.
    pub fn new(
        context: &Context,
        given: Option<&Path>,
        game: Game,
        disks: Vec<(String, Option<&Path>)>,
        role: Role,
    ) -> Self {
        // The demo's script fills a RAM drive, and merely watching it should leave nothing in the user's folders.
        let keeps_ram_drives = game.folder != "demo" || given.is_some();
        let mut home = home::root(given).map(|root| Home::new(context, root, game));
        if let Some(home) = &mut home {
            context.claims().guard_folder(&home.folder.0);
            disks.into_iter().for_each(|(name, path)| home.add_disk(name, path));
        }
        Self {
            context: context.clone(),
            home,
            role,
            writes: role != Role::Tool || given.is_some(),
            keeps_ram_drives,
            views: BTreeMap::new(),
            author: new_author(),
            changed: BTreeMap::new(),
            moment: (0, 0),
            pending: Vec::new(),
            next_store: 0,
            is_failing: false,
            store: Store::default(),
            notices: Vec::new(),
        }
    }

    /// What the guest saves from now on is not stored.
    pub fn leave_alone(&mut self) {
        self.writes = false;
    }

    pub fn writes(&self) -> bool {
        self.writes
    }

    pub fn is_failing(&self) -> bool {
        self.is_failing
    }

    /// The saves to start from, by name, and the folder that they are in.
    pub fn load(&mut self) -> Result<(Contents, Option<PathBuf>)> {
        let Some(home) = &self.home else { return Ok(Default::default()) };
        let saves = home.load()?;
        if self.writes {
            self.views.clone_from(&saves);
        }
        Ok((saves, Some(home.source().0)))
    }

    /// Adds a further floppy disk to a run that is under way, and returns its save. `name` is the machine's for that.
    pub fn add_disk(&mut self, name: &str, path: Option<&Path>) -> Result<Option<Vec<u8>>> {
        let Some(home) = &mut self.home else { return Ok(None) };
        home.add_disk(name.into(), path);
        let save = home.load()?.remove(name);
        self.views.extend(save.clone().filter(|_| self.writes).map(|bytes| (name.into(), bytes)));
        Ok(save)
    }

    /// Notes in the game's folder where its further disks are, for [`SaveManager::places_of`].
    pub fn note_places(&self) -> Result<()> {
        self.home.as_ref().map_or(Ok(()), |home| home.open().map(drop))
    }

    /// See [`Home::places_of`].
    pub fn places_of(&self, names: &[String]) -> Vec<PathBuf> {
        self.home.as_ref().map(|home| home.places_of(names)).unwrap_or_default()
    }

    /// The machine has started from these saves. This says so, and carries over those under older names.
    pub fn begin(&self, saves: &Contents, is_from_state: bool) {
        let Some(home) = &self.home else { return };
        let old = home.source().0;
        // Opening the folder carries the saves over. If it fails, the first save tries again and reports the error.
        if self.writes && home.has_saves_to_carry_over() && home.open().is_ok() && old != home.folder.0 {
            self.context.notice(format_args!(
                "the saves in {} are carried over to {}",
                old.display(),
                home.folder.0.display()
            ));
        }
        if !saves.is_empty() && !is_from_state {
            let files: Vec<_> = saves.keys().map(|name| home.file(name)).collect();
            let fate = if self.writes { "" } else { "; they are not written" };
            self.context.notice(format_args!(
                "starting from the saves in {}: {}{fate}",
                home.source().0.display(),
                files.join(", ")
            ));
        }
        home.tell_of_moves();
    }

    /// The game's folder, in which other files may be kept too.
    pub fn folder(&self) -> Result<&Path> {
        let home = self.home.as_ref().ok_or_else(|| home::no_root(&self.context))?;
        if home.has_saves_to_carry_over() {
            home.open()?;
        }
        Ok(&home.folder.0)
    }

    /// A state has just been loaded, so the guest has the saves of that time.
    pub fn resume(&mut self, machine: &Machine) {
        self.start_author(if self.writes { machine.saves() } else { BTreeMap::new() });
        self.moment = (machine.frames(), machine.states_loaded());
    }

    fn start_author(&mut self, views: Contents) {
        (self.views, self.author, self.next_store) = (views, new_author(), 0);
        self.changed.clear();
    }

    /// Call before the machine's saves are taken. After a debugger has moved it in time, what it had seen is unknown.
    pub fn follow(&mut self, machine: &Machine) {
        let (frame, states) = std::mem::replace(&mut self.moment, (machine.frames(), machine.states_loaded()));
        if self.writes && (machine.frames() < frame || machine.states_loaded() != states) {
            self.start_author(BTreeMap::new());
        }
    }

    /// Takes a save from the guest. It stays in memory until it has been stored.
    pub fn accept(&mut self, name: String, bytes: Vec<u8>) {
        if !self.writes || (names::is_ram_drive(&name) && !self.keeps_ram_drives) {
            return;
        }
        let base = self.views.insert(name.clone(), bytes.clone());
        match self.pending.iter_mut().find(|change| change.name == name && change.author == self.author) {
            Some(change) => change.bytes = bytes,
            None if base.as_ref() == Some(&bytes) => {}
            None => {
                let frame = self.moment.0;
                let replaces = match self.changed.insert(name.clone(), frame) {
                    None => VersionKind::Start,
                    Some(last) if frame.saturating_sub(last) >= SETTLE_FRAMES => VersionKind::Settled,
                    Some(_) => VersionKind::Recent,
                };
                self.pending.push(Change { name, bytes, base, author: self.author.clone(), replaces });
            }
        }
    }

    /// Stores what has been accepted, if `at_once` or if it is time to. In a window, a failure is only a notice.
    pub fn store(&mut self, at_once: bool) -> Result<()> {
        let frame = self.moment.0;
        if self.pending.is_empty() || (frame < self.next_store && (self.is_failing || !at_once)) {
            return Ok(());
        }
        let outcome = self.store_pending();
        self.next_store = frame.saturating_add(if outcome.is_ok() { PACE_FRAMES } else { RETRY_FRAMES });
        match (std::mem::replace(&mut self.is_failing, outcome.is_err()), outcome) {
            (_, Err(failure)) if self.role != Role::Window => return Err(failure),
            (false, Err(failure)) => self.tell(format!("{failure}; the save is kept in memory, and tried again")),
            (true, Err(_)) => self.notices.push("The save still cannot be written; it is kept in memory".into()),
            (true, Ok(())) => self.tell("the save has now been written".into()),
            (false, Ok(())) => {}
        }
        Ok(())
    }

    /// One save that fails does not hold up the others, but a later version of it waits its turn.
    fn store_pending(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for change in std::mem::take(&mut self.pending) {
            if self.pending.iter().any(|earlier| earlier.name == change.name) {
                self.pending.push(change);
                continue;
            }
            match self
                .home
                .as_ref()
                .ok_or_else(|| home::no_root(&self.context))
                .and_then(|home| self.store.write(home, &change))
            {
                Ok(notice) => notice.into_iter().for_each(|notice| self.tell(notice)),
                Err(failure) => {
                    outcome = outcome.and(Err(failure));
                    self.pending.push(change);
                }
            }
        }
        outcome
    }

    fn tell(&mut self, notice: String) {
        let notice = printable(&notice);
        self.context.notice(&notice);
        self.notices.extend((self.role == Role::Window).then_some(notice));
    }

    /// What the window should show.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// The last try. What still cannot be stored is put in a temporary folder, which the failure names.
    pub fn finish(&mut self) -> Result<()> {
        let Err(failure) = self.store_pending() else { return Ok(()) };
        let rescue = || {
            let rescued = tempfile::Builder::new().prefix("spellbound-saves-").tempdir()?;
            for Change { name, bytes, .. } in &self.pending {
                folder::write(&rescued.path().join(self.home.as_ref().map_or(&**name, |home| home.file(name))), bytes)?;
            }
            std::io::Result::Ok(rescued.keep())
        };
        let Ok(path) = rescue() else { return Err(failure) };
        let import = self.context.command(Command::ImportSaves);
        Err(Error::input(format!("{failure}. The save is in {} instead; give that folder to {import}", path.display())))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn in_a_window_a_save_that_cannot_be_written_is_told_of_and_tried_again() {
        let root = tempfile::tempdir().unwrap();
        let (folder, name) = (root.path().join("game"), "disk-01234567.adf");
        let mut saves =
            SaveManager::new(&Context::default(), Some(root.path()), Game::named("game"), Vec::new(), Role::Window);
        fs::write(&folder, "a file is in the folder's way").unwrap();
        saves.accept(name.into(), b"saved".to_vec());
        saves.store(false).unwrap();
        assert!(saves.take_notices().concat().contains("kept in memory"));

        fs::remove_file(&folder).unwrap();
        saves.moment.0 += RETRY_FRAMES;
        saves.store(false).unwrap();
        assert_eq!(saves.take_notices(), ["the save has now been written"]);
        assert_eq!(fs::read(folder.join(name)).unwrap(), b"saved");
    }
}
