//! Where one game's saves are: its folder, the files of its floppy disks, and what is carried over from older names.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::folder::{self, Folder};
use super::game::{Game, mark, real_path};
use super::names::{is_floppy, is_hardfile};
use super::origin::{Origin, is_gone};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::{Command, Setting};

pub struct Home {
    pub context: Context,
    pub folder: Folder,
    root: PathBuf,
    game: Game,
    /// By the machine's name for its save, which follows from its content alone.
    disks: BTreeMap<String, Disk>,
}

struct Disk {
    file: String,
    /// A disk that is the media, or in the media's zip, has none.
    place: Option<PathBuf>,
}

/// The folder that was given, or else the player's own folder.
pub fn root(given: Option<&Path>) -> Option<PathBuf> {
    given.map(Path::to_owned).or_else(|| Some(dirs::data_dir()?.join("spellbound").join("saves")))
}

pub fn no_root(context: &Context) -> Error {
    Error::input(format!("there is no folder for saves; give {}", context.setting_as(Setting::Saves, "DIR")))
}

/// `disk-HASH`, which all copies of one image start with.
fn stem(name: &str) -> &str {
    name.get(.."disk-01234567".len()).unwrap_or(name)
}

impl Home {
    pub fn new(context: &Context, root: PathBuf, game: Game) -> Self {
        Self { context: context.clone(), folder: Folder(root.join(&game.folder)), root, game, disks: BTreeMap::new() }
    }

    /// `name` is the machine's for the disk's save, and `path` is where a further disk came from.
    pub fn add_disk(&mut self, name: String, path: Option<&Path>) {
        // An earlier try to add it may have failed.
        self.disks.remove(&name);
        let place = path.map(real_path);
        let file = place.as_ref().map_or(name.clone(), |place| {
            let start = format!("{}-{}", stem(&name), mark(place.as_os_str().as_encoded_bytes(), 8));
            // One zip can hold several blank disks.
            match self.disks.values().filter(|disk| disk.file.starts_with(&start)).count() {
                0 => format!("{start}.adf"),
                twins => format!("{start}-{}.adf", twins + 1),
            }
        });
        self.disks.insert(name, Disk { file, place });
    }

    /// The file of a save that the machine names so.
    pub fn file<'a>(&'a self, name: &'a str) -> &'a str {
        self.disks.get(name).map_or(name, |disk| &disk.file)
    }

    /// Where the further disks were that the machine names so, as far as the folder knows and they are still there.
    pub fn places_of(&self, names: &[String]) -> Vec<PathBuf> {
        let mut known = Vec::from_iter(Origin::read(&self.folder).disks);
        known.retain(|(file, place)| !is_gone(place) && self.disks.values().all(|disk| disk.file != *file));
        let take = |name: &String| Some(known.remove(known.iter().position(|it| stem(&it.0) == stem(name))?).1.into());
        names.iter().filter_map(take).collect()
    }

    /// The folder to read: the game's own, or the one that is still to be carried over.
    pub fn source(&self) -> Folder {
        self.old_folder().filter(|_| !self.is_newcomer()).unwrap_or_else(|| self.folder.clone())
    }

    fn old_folder(&self) -> Option<Folder> {
        let old = self.root.join(self.game.old_folder.as_ref()?);
        (!self.folder.0.exists() && old.is_dir()).then_some(Folder(old))
    }

    /// Whether the game was put in its place only after another had taken the older folder, which so is not its own.
    fn is_newcomer(&self) -> bool {
        let created = self.game.place.as_ref().and_then(|place| place.path.metadata().ok()?.created().ok());
        let others = folder::list(&self.root).unwrap_or_default().into_iter().map(|name| Folder(self.root.join(name)));
        let mut copies = others.filter_map(|other| Origin::read(&other).carried_over);
        copies.any(|(from, time)| Some(from) == self.game.old_folder && created.is_some_and(|created| created > time))
    }

    /// The further disks that have no copy yet, but may take over one that is named by content alone.
    fn inheriting_disks(&self, folder: &Folder) -> Vec<(&str, &Disk)> {
        let (claimed, has) = (Origin::read(folder).claimed, |name: &str| folder.0.join(name).exists());
        let disks = self.disks.iter().filter(|(name, disk)| !has(&disk.file) && has(name) && !claimed.contains(*name));
        disks.map(|(name, disk)| (&**name, disk)).collect()
    }

    /// The saves that this run's machine can use, by its names for them.
    pub fn load(&self) -> Result<BTreeMap<String, Vec<u8>>> {
        let (source, mut saves) = (self.source(), BTreeMap::new());
        let mut files: BTreeMap<_, _> = source.names()?.into_iter().map(|name| (name.clone(), name)).collect();
        files.retain(|name, _| !is_floppy(name));
        files.extend(self.disks.iter().map(|(name, disk)| (name.clone(), disk.file.clone())));
        files.extend(self.inheriting_disks(&source).into_iter().map(|(name, _)| (name.to_owned(), name.to_owned())));
        for (name, file) in files {
            saves.extend(source.read(&file)?.map(|bytes| (name, bytes)));
        }
        Ok(saves)
    }

    /// Whether [`Home::open`] would carry anything over.
    pub fn has_saves_to_carry_over(&self) -> bool {
        self.source().0 != self.folder.0 || !self.inheriting_disks(&self.folder).is_empty()
    }

    /// Makes the folder ready for writing, and locks it. An older folder is copied, since other games may share it.
    pub fn open(&self) -> Result<File> {
        let source = self.source();
        if source.0 != self.folder.0 {
            source.copy_to(&self.folder.0).map_err(|error| Error::unwritable(&self.folder.0, error))?;
        }
        let (lock, inheriting_disks) = (self.folder.lock(&self.context)?, self.inheriting_disks(&self.folder));
        for (name, disk) in &inheriting_disks {
            let (path, bytes) = (self.folder.0.join(&disk.file), self.folder.read(name)?.unwrap_or_default());
            folder::write(&path, &bytes).map_err(|error| Error::unwritable(&path, error))?;
        }
        Origin::update(&self.folder, |origin| {
            if source.0 != self.folder.0 {
                origin.carried_over = self.game.old_folder.clone().map(|name| (name, SystemTime::now()));
            }
            origin.claimed.extend(inheriting_disks.iter().map(|&(name, _)| name.to_owned()));
            if let Some(place) = &self.game.place {
                (origin.place, origin.mark) = (Some(place.path.display().to_string()), Some(place.mark.clone()));
            }
            let placed = |disk: &Disk| Some((disk.file.clone(), disk.place.as_ref()?.display().to_string()));
            origin.disks.extend(self.disks.values().filter_map(placed));
        })?;
        Ok(lock)
    }

    /// Says where the saves are of a game or a disk that has none and seems to have moved or changed.
    pub fn tell_of_moves(&self) {
        let origin = Origin::read(&self.folder);
        for (name, disk) in self.disks.iter().filter(|(_, disk)| !self.folder.0.join(&disk.file).exists()) {
            for (file, place) in origin.disks.iter().filter(|(file, _)| self.folder.0.join(file).exists()) {
                let event = match stem(file) == stem(name) {
                    true if is_gone(place) => "if it has moved",
                    false if disk.place.as_deref() == Some(Path::new(place)) => "that image has changed; to keep them",
                    _ => continue,
                };
                let (copy, new) = (self.folder.0.join(file), &disk.file);
                self.context.notice(format_args!(
                    "the saves of the disk that was at {place} are in {}; {event}, rename that to {new}",
                    copy.display()
                ));
            }
        }
        let saves = self.folder.names().unwrap_or_default();
        for outdated in saves.iter().filter(|name| is_hardfile(name) && !self.game.partitions.contains(name)) {
            self.context.notice(format_args!(
                "the hardfile has been changed since the saves in {} were made; they are kept, and come back with \
                 the hardfile as it was then",
                self.folder.0.join(outdated).display()
            ));
        }
        let Some(here) = self.game.place.as_ref().filter(|_| saves.is_empty()) else { return };
        if let Some(old) = self.old_folder().filter(|_| self.is_newcomer()) {
            self.context.notice(format_args!(
                "the saves in {} went to another game of this name; if they are this one's too, give that folder to {}",
                old.0.display(),
                self.context.command(Command::ImportSaves)
            ));
        }
        for name in folder::list(&self.root).unwrap_or_default() {
            let other = Folder(self.root.join(name));
            let Origin { place: Some(place), mark, .. } = Origin::read(&other) else { continue };
            let is_alike = mark.as_ref() == Some(&here.mark) || Path::new(&place).file_name() == here.path.file_name();
            if is_alike && is_gone(&place) {
                self.context.notice(format_args!(
                    "the saves of what was at {place} are in {}; if it has moved, give that folder to {}",
                    other.0.display(),
                    self.context.command(Command::ImportSaves)
                ));
            }
        }
    }
}
