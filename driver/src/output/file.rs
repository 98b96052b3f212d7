//! An output file, from the check of its name to the rename that puts it in place.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use spellbound_emu::Picture;
use tempfile::NamedTempFile;

use super::content::Sample;
use super::kind::Kind;
use super::rule::{Replacement, has_extension, is_log_name};
use super::{backup, mark};
use crate::claims::{Conflict, Deferred, Writer};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::Setting;

/// A file that may be written.
#[derive(Clone)]
pub struct OutputFile {
    context: Context,
    /// As the user wrote it.
    name: PathBuf,
    /// With links resolved, so that a rename replaces the file and not the link. `None` for a device or a pipe, which
    /// is written in place.
    target: Option<PathBuf>,
    kind: Kind,
    writer: Writer,
    /// The name that a copy's original has.
    original_name: Option<OsString>,
}

impl OutputFile {
    /// Makes sure that the file can be written and would spoil nothing, and changes nothing.
    pub fn check(context: &Context, path: &Path, kind: Kind, writer: impl Into<Writer>) -> Result<Self> {
        let (context, writer) = (context.clone(), writer.into());
        let mut file = Self { context, name: path.to_owned(), target: None, kind, writer, original_name: None };
        let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.is_dir() || ends_in_separator {
            return Err(file.failure("it names a folder; add a file name"));
        }
        let target = match fs::metadata(path) {
            // Windows has no metadata for a device.
            _ if cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul") => return Ok(file),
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
        let _deferral = file.context.host().defer_exit();
        temporary_beside(&target).map_err(|error| file.failure(error.kind()))?;
        file.target = Some(target);
        Ok(file)
    }

    /// As [`OutputFile::check`], for a setting that may not have been given.
    pub fn check_option(context: &Context, path: Option<&Path>, kind: Kind, setting: Setting) -> Result<Option<Self>> {
        if path.is_some_and(|path| path.as_os_str() == "-") {
            return Err(Error::input(format!("{} needs a file name, not -", context.setting(setting))));
        }
        path.map(|path| Self::check(context, path, kind, setting)).transpose()
    }

    /// A copy of a file, under the file's own name, in a folder that is known to exist and has no links in its path. A
    /// link that has that name is replaced, and not followed.
    pub fn copy_in_folder(context: &Context, path: PathBuf, writer: impl Into<Writer>) -> Self {
        let (context, original_name) = (context.clone(), path.file_name().map(OsStr::to_owned));
        Self { context, name: path.clone(), target: Some(path), kind: Kind::Copy, writer: writer.into(), original_name }
    }

    /// Says what the original of a [`Kind::Copy`] is called. An existing file of that name is an earlier copy.
    pub fn of_original(self, name: impl Into<OsString>) -> Self {
        Self { original_name: Some(name.into()), ..self }
    }

    /// The file that writing would make or replace.
    pub fn target(&self) -> Option<&Path> {
        self.target.as_deref()
    }

    /// `new` is the finished file that is to take the target's place. Returns whether to keep a copy of the old one.
    fn validate(&self, target: &Path, new: Option<&Path>) -> Result<bool> {
        let claimed = self.context.claims().claim(target, self.kind, self.writer);
        claimed.map_err(|conflict| match conflict {
            Conflict::Media => self.failure("it is part of the media being read"),
            Conflict::Input => self.failure("it is one of the files being read"),
            Conflict::Stream => self.failure("standard output or standard error goes to it"),
            Conflict::Named(other) => {
                let [other, writer] = [other, self.writer].map(|writer| self.context.name_of(writer));
                self.failure(format!("{other} and {writer} both name it"))
            }
        })?;
        if !has_content(target) {
            return Ok(false);
        }
        let sample = |path| Sample::of_file(path).map_err(|error| self.failure(error));
        let is_read_back = self.context.claims().is_read_as(target, self.kind);
        let replacement = Replacement {
            kind: self.kind,
            path: target,
            old: sample(target)?,
            new: new.map(sample).transpose()?,
            is_guarded: self.context.claims().is_guarded(target),
            is_marked: mark::is_set(target, self.kind),
            has_marks: new.is_some_and(|new| mark::is_set(new, self.kind)),
            is_read_back,
            original_name: self.original_name.as_deref(),
        };
        if replacement.is_allowed() {
            return Ok(replacement.needs_backup());
        }
        let (found, kind) = match replacement.is_guarded {
            true => ("part of the media or its saves", "an earlier output"),
            false => (replacement.old.content().name(), self.kind.name()),
        };
        Err(self.failure(format!("it is {found}, and not known as {kind}; name another file, or delete it")))
    }

    /// Puts a file that starts with these bytes in place, and returns it for more to be added.
    pub fn write(&self, bytes: &[u8]) -> Result<File> {
        self.write_with(|file| self.append(file, bytes).map(drop))
    }

    /// As [`OutputFile::write`], for a file that grows while the guest runs. If it would replace one that may yet turn
    /// out to be an input, or to be no log, it takes its name only in [`finish`].
    pub fn stream(&self, start: &[u8]) -> Result<File> {
        let Some(target) = self.target() else { return self.write(start) };
        if !self.is_in_doubt(target) {
            let file = self.write(start)?;
            mark::set_growing(target, self.kind);
            self.context.claims().growing.push((target.into(), self.kind));
            return Ok(file);
        }
        let mut file = tempfile::tempfile_in(folder_of(target)).map_err(|error| self.failure(error))?;
        self.append(&mut file, start)?;
        let bytes = file.try_clone().map_err(|error| self.failure(error))?;
        let (name, target) = (self.name.clone(), target.to_owned());
        self.context.claims().deferred.push(Deferred { name, target, kind: self.kind, writer: self.writer, bytes });
        Ok(file)
    }

    /// Whether only the end of the job can show that the old file may be replaced.
    fn is_in_doubt(&self, target: &Path) -> bool {
        let known_as_ours = [mark::is_set(target, self.kind), is_log_name(target)];
        let may_be_input = self.context.claims().may_yet_be_read(target) && known_as_ours.contains(&false);
        let may_be_no_log = self.kind == Kind::SerialLog && !known_as_ours.contains(&true);
        has_content(target) && (may_be_input || may_be_no_log)
    }

    /// Adds to the file that was opened for it. Returns whether anybody is still reading.
    pub fn append(&self, file: &mut File, bytes: &[u8]) -> Result<bool> {
        still_read(file.write_all(bytes)).map_err(|error| self.failure(error))
    }

    /// As [`OutputFile::write`], with what `fill` writes. If that fails, an old file stays as it was.
    pub fn write_with(&self, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<File> {
        let Some(target) = &self.target else {
            let mut file = File::options().append(true).open(&self.name).map_err(|error| self.failure(error))?;
            return fill(&mut file).map(|()| file);
        };
        let _deferral = self.context.host().defer_exit();
        let mut temporary = temporary_beside(target).map_err(|error| self.failure(error))?;
        fill(temporary.as_file_mut())?;
        mark::set(temporary.path(), self.kind);
        if self.validate(target, Some(temporary.path()))? {
            let kept = backup::keep_if_different(target, temporary.path()).map_err(|error| self.failure(error))?;
            if let Some(kept) = kept {
                let (name, kept) = (self.name.display(), kept.display());
                self.context.warn(format_args!("what {name} held is kept as {kept}"));
            }
        }
        // On Windows `persist` cannot replace a file that is open, as a recording is when it goes back; `rename` can.
        let (file, mut path) = temporary.into_parts();
        fs::rename(&path, target).map_err(|error| self.failure(error))?;
        path.disable_cleanup(true);
        Ok(file)
    }

    /// Writes a picture as a PNG.
    pub fn write_png(&self, picture: &Picture) -> Result<()> {
        self.write(&spellbound_debug::screenshot(picture).to_png()).map(drop)
    }

    /// The error for a write to this file.
    pub fn failure(&self, cause: impl Display) -> Error {
        Error::unwritable(&self.name, cause)
    }
}

/// Marks the outputs that grew as finished, and puts those that were deferred in place.
/// Call it at the end of a job, when every input is known.
pub fn finish(context: &Context) -> Result<()> {
    let grown = std::mem::take(&mut context.claims().growing);
    grown.iter().for_each(|(path, kind)| mark::set(path, *kind));
    let (deferred, mut outcome) = (std::mem::take(&mut context.claims().deferred), Ok(()));
    for Deferred { name, target, kind, writer, mut bytes } in deferred {
        let output =
            OutputFile { context: context.clone(), name, target: Some(target), kind, writer, original_name: None };
        let written = output.write_with(|file| {
            bytes.rewind().and_then(|()| io::copy(&mut bytes, file)).map(drop).map_err(|error| output.failure(error))
        });
        outcome = outcome.and(written.map(drop));
    }
    outcome
}

/// Makes a folder for outputs, if it is missing.
pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| not_a_folder(path, &error))
}

/// The error for a folder that cannot be made.
pub fn not_a_folder(path: &Path, error: &io::Error) -> Error {
    Error::about(path, format_args!("cannot be made a folder: {error}"))
}

/// Whether anybody is still reading after a write. A closed pipe is no error: its reader has all that it wants.
pub fn still_read(written: io::Result<()>) -> io::Result<bool> {
    /// Windows's other word for it.
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED) => Ok(false),
        other => other.map(|()| true),
    }
}

/// Whether it is a regular file with something in it to lose.
fn has_content(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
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
