//! The files of one game's saves. Each is replaced whole, by a rename, once its bytes are on the disk.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::names::{MAX_SAVE_SIZE, is_save};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::Setting;

/// Another instance holds the lock for one write. One that has been suspended may hold it for ever.
const LOCK_TRIES: u32 = 500;
const LOCK_PAUSE: Duration = Duration::from_millis(10);
const MAX_COPY_DEPTH: u32 = 16;

#[derive(Clone)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// The names of its saves, in order.
    pub fn names(&self) -> Result<Vec<String>> {
        let mut names =
            list(&self.0).map_err(|error| Error::about(&self.0, format_args!("saves cannot be read: {error}")))?;
        names.retain(|name| is_save(name));
        Ok(names)
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.0.join(name);
        match fs::metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::unreadable(&path, &error)),
            Ok(metadata) if metadata.is_file() && metadata.len() <= MAX_SAVE_SIZE => {
                fs::read(&path).map(Some).map_err(|error| Error::unreadable(&path, &error))
            }
            Ok(_) => Err(Error::about(&path, "it has a save's name, but is no save; move it away")),
        }
    }

    /// Makes the folder if need be, and keeps other instances from writing in it until the result is dropped.
    pub fn lock(&self, context: &Context) -> Result<File> {
        let folder = &self.0;
        fs::create_dir_all(folder)
            .map_err(|error| Error::about(folder, format_args!("the save folder cannot be made: {error}")))?;
        if is_read_only(folder) {
            let saves = context.setting(Setting::Saves);
            let cause = format!("the save folder is read-only; make it writable, or choose another with {saves}");
            return Err(Error::about(folder, cause));
        }
        let path = folder.join(".lock");
        let file = lock_file(&path).map_err(|error| Error::unwritable(&path, error))?;
        for _ in 0..LOCK_TRIES {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
                // Some network file systems have no locks, and saving there matters more.
                _ => return Ok(file),
            }
        }
        Err(Error::unwritable(folder, "another Spellbound keeps it locked"))
    }

    /// Copies all that it holds to a folder that does not exist yet, which appears whole or not at all.
    pub fn copy_to(&self, target: &Path) -> io::Result<()> {
        let parent = target.parent().unwrap_or(target);
        let temporary = tempfile::Builder::new().prefix(".spellbound-").tempdir_in(parent)?;
        let copy = temporary.path().join("copy");
        copy_tree(&self.0, &copy, MAX_COPY_DEPTH)?;
        // Another instance may have got there first.
        fs::rename(&copy, target).or_else(|error| if target.is_dir() { Ok(()) } else { Err(error) })?;
        sync_folder(parent);
        Ok(())
    }
}

/// The names in a folder, in order. One that does not exist has none.
pub fn list(folder: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

fn copy_tree(from: &Path, to: &Path, depth: u32) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() && depth > 0 {
            copy_tree(&from, &to, depth - 1)?;
        } else if from.is_file() {
            let mut copy = File::create_new(&to)?;
            io::copy(&mut File::open(&from)?, &mut copy)?;
            copy.sync_all()?;
        }
    }
    sync_folder(to);
    Ok(())
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, || Ok(()))
}

/// `before` is called when the new bytes are safe and the old file is still in place.
pub fn replace(path: &Path, bytes: &[u8], before: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    if is_read_only(path) {
        return Err(io::Error::other("it is read-only"));
    }
    let folder = path.parent().unwrap_or(path);
    // Created as any other file is: a temporary file's own permissions would keep other users out.
    let mut temporary = tempfile::Builder::new().prefix(".spellbound-").make_in(folder, |it| File::create_new(it))?;
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    before()?;
    temporary.persist(path)?;
    sync_folder(folder);
    Ok(())
}

/// Makes a rename outlast a power cut. Not every host can open a folder for that.
pub fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// Opens a file whose only use is to be locked. Windows cannot lock one that is open only for appending.
pub fn lock_file(path: &Path) -> io::Result<File> {
    File::options().create(true).write(true).truncate(false).open(path)
}

/// On Windows a folder's read-only attribute means only that it has an icon or a view of its own.
fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.permissions().readonly() && !(cfg!(windows) && found.is_dir()))
}
