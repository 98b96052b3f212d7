//! The one place that opens the files that we write.
//!
//! No output replaces a file of another kind, or one that the command or its guest reads as something else. That is
//! checked before the work starts, and again as the file is written. An old file is only ever replaced by a rename.

mod claims;
mod content;
mod kind;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use spellbound_emu::Picture;
use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::signals::Delay;
use crate::streams::still_read;
pub use claims::{Role, expect_late_inputs, guard_folder, note_input, note_media};
use content::Content;
pub use kind::Kind;
use kind::{Existing, has_extension, is_log_name};

/// The outputs that [`OutputFile::stream`] has put off, each with the nameless file that holds its bytes.
static DEFERRED: Mutex<Vec<(OutputFile, File)>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub struct OutputFile {
    /// As the user wrote it.
    name: PathBuf,
    /// With links resolved, so that a rename replaces the file and not the link. `None` for a device or a pipe, which
    /// is written in place.
    target: Option<PathBuf>,
    kind: Kind,
    /// The option or command that names it. No other may write the same file.
    writer: &'static str,
}

impl OutputFile {
    /// Makes sure that the file can be written and would spoil nothing, and changes nothing.
    pub fn check(path: &Path, kind: Kind, writer: &'static str) -> Result<Self, Failure> {
        let mut file = Self { name: path.to_owned(), target: None, kind, writer };
        let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.is_dir() || ends_in_separator {
            return Err(file.failure("it names a folder; add a file name"));
        }
        let target = match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() || is_descriptor(path) => return Ok(file),
            Ok(metadata) if metadata.permissions().readonly() => return Err(file.failure("it is read-only")),
            Ok(_) => fs::canonicalize(path),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) if !folder_of(path).is_dir() => {
                return Err(file.failure(format!("there is no folder {}", folder_of(path).display())));
            }
            Err(_) => fs::canonicalize(folder_of(path)).map(|folder| folder.join(path.file_name().unwrap_or_default())),
        };
        let target = target.map_err(|error| file.failure(error))?;
        file.validate(&target, None)?;
        if kind == Kind::Picture && path.extension().is_some() && !has_extension(path, &["png"]) {
            return Err(file.failure("pictures are written as PNG; end its name in .png"));
        }
        let _delay = Delay::new();
        temporary_beside(&target).map_err(|error| file.failure(error.kind()))?;
        file.target = Some(target);
        Ok(file)
    }

    /// As [`OutputFile::check`], for an option that may not have been given.
    pub fn check_option(path: Option<&Path>, kind: Kind, option: &'static str) -> Result<Option<Self>, Failure> {
        match path {
            Some(path) if path.as_os_str() == "-" => Err(Failure::input(format!("{option} needs a file name, not -"))),
            path => path.map(|path| Self::check(path, kind, option)).transpose(),
        }
    }

    /// A file in a folder that is known to exist, with no links in its path. A link that has its name is replaced, and
    /// not followed.
    pub fn in_folder(path: PathBuf, kind: Kind, writer: &'static str) -> Self {
        Self { name: path.clone(), target: Some(path), kind, writer }
    }

    /// The file that writing would make or replace.
    pub fn target(&self) -> Option<&Path> {
        self.target.as_deref()
    }

    /// The rule itself. `new` is the finished file that is to take the target's place.
    fn validate(&self, target: &Path, new: Option<&Path>) -> Result<(), Failure> {
        claims::claim(target, self.kind, self.writer).map_err(|cause| self.failure(cause))?;
        let Some(size) = size_of_file(target) else { return Ok(()) };
        let content = |path| Content::of_file(path).map_err(|error| self.failure(error));
        let old = Existing { path: target, content: content(target)?, size, is_guarded: claims::is_guarded(target) };
        let new = new.map(|new| content(new).map(|content| (content, size_of_file(new).unwrap_or(0)))).transpose()?;
        if self.kind.may_replace(&old, new) {
            return Ok(());
        }
        let found = if old.is_guarded { "part of the media or its saves" } else { old.content.name() };
        Err(self
            .failure(format!("it is {found}, and not known as {}; name another file, or delete it", self.kind.name())))
    }

    /// Puts a file that starts with these bytes in place, and returns it for more to be added.
    pub fn write(&self, bytes: &[u8]) -> Result<File, Failure> {
        self.write_with(|file| self.append(file, bytes).map(drop))
    }

    /// As [`OutputFile::write`], for a file that grows while the guest runs. If it would replace one that may yet turn
    /// out to be an input, or to be no log, it takes its name only in [`finish`].
    pub fn stream(&self, start: &[u8]) -> Result<File, Failure> {
        let is_in_doubt = |path: &Path| self.kind == Kind::SerialLog || claims::may_yet_be_read(path);
        let is_at_risk = |path: &Path| size_of_file(path).is_some() && !is_log_name(path) && is_in_doubt(path);
        let Some(target) = self.target().filter(|target| is_at_risk(target)) else { return self.write(start) };
        let mut file = tempfile::tempfile_in(folder_of(target)).map_err(|error| self.failure(error))?;
        self.append(&mut file, start)?;
        let kept = file.try_clone().map_err(|error| self.failure(error))?;
        DEFERRED.lock().unwrap_or_else(PoisonError::into_inner).push((self.clone(), kept));
        Ok(file)
    }

    /// Adds to the file that was opened for it. Returns whether anybody is still reading.
    pub fn append(&self, file: &mut File, bytes: &[u8]) -> Result<bool, Failure> {
        still_read(file.write_all(bytes)).map_err(|error| self.failure(error))
    }

    /// As [`OutputFile::write`], with what `fill` writes. If that fails, an old file stays as it was.
    pub fn write_with(&self, fill: impl FnOnce(&mut File) -> Result<(), Failure>) -> Result<File, Failure> {
        let Some(target) = &self.target else {
            let mut file = File::options().append(true).open(&self.name).map_err(|error| self.failure(error))?;
            return fill(&mut file).map(|()| file);
        };
        let _delay = Delay::new();
        let mut temporary = temporary_beside(target).map_err(|error| self.failure(error))?;
        fill(temporary.as_file_mut())?;
        self.validate(target, Some(temporary.path()))?;
        // On Windows `persist` cannot replace a file that is open, as a recording is when it goes back; `rename` can.
        let (file, mut path) = temporary.into_parts();
        fs::rename(&path, target).map_err(|error| self.failure(error))?;
        path.disable_cleanup(true);
        Ok(file)
    }

    pub fn write_png(&self, picture: &Picture) -> Result<(), Failure> {
        let mut png = Vec::new();
        spellbound_debug::write_png(picture, &mut png).map_err(|error| self.failure(error))?;
        self.write(&png).map(drop)
    }

    pub fn failure(&self, cause: impl Display) -> Failure {
        Failure::about(&self.name, format_args!("cannot be written: {cause}"))
    }
}

/// Puts the outputs that were deferred in place, now that every input is known.
pub fn finish() -> Result<(), Failure> {
    let (deferred, mut outcome) =
        (std::mem::take(&mut *DEFERRED.lock().unwrap_or_else(PoisonError::into_inner)), Ok(()));
    for (output, mut kept) in deferred {
        let written = output.write_with(|file| {
            kept.rewind().and_then(|()| io::copy(&mut kept, file)).map(drop).map_err(|error| output.failure(error))
        });
        outcome = outcome.and(written.map(drop));
    }
    outcome
}

pub fn make_folder(path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(path).map_err(|error| not_a_folder(path, &error))
}

pub fn not_a_folder(path: &Path, error: &io::Error) -> Failure {
    Failure::about(path, format_args!("cannot be made a folder: {error}"))
}

/// `None` unless it is a regular file with something in it to lose.
fn size_of_file(path: &Path) -> Option<u64> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len()).filter(|&size| size > 0)
}

/// A name for a stream that is already open, even if that leads to a regular file. Other than the standard streams, one
/// whose file has something in it may have been opened to be read.
fn is_descriptor(path: &Path) -> bool {
    let is_standard = |name: &str| path == Path::new(name);
    let is_unused = fs::metadata(path).is_ok_and(|file| file.len() == 0);
    ["/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"].into_iter().any(is_standard)
        || is_unused && ["/dev/fd", "/proc/self/fd"].iter().any(|folder| path.starts_with(folder))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    // Created as any other file is: a temporary file's own permissions would keep other users out.
    tempfile::Builder::new().prefix(".spellbound-").make_in(folder_of(target), |path| File::create_new(path))
}
