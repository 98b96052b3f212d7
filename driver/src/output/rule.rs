//! Which existing files each kind of output may replace.

use std::ffi::OsStr;
use std::path::Path;

use super::content::{Content, Sample, WHOLE_SAMPLE};
use super::kind::Kind;

const LOG_EXTENSIONS: [&str; 3] = ["log", "ser", "serial"];
const DUMP_EXTENSIONS: [&str; 2] = ["dump", "mem"];
/// These say nothing of what a file holds.
const RAW_EXTENSIONS: [&str; 4] = ["bin", "dat", "out", "raw"];

/// An output that would take the place of an existing file.
pub struct Replacement<'a> {
    pub kind: Kind,
    pub path: &'a Path,
    pub old: Sample,
    /// The finished file. Until that is known, the replacement is allowed if it could be for any.
    pub new: Option<Sample>,
    /// The old file lies among a game's files or its saves.
    pub is_guarded: bool,
    /// The old file is marked as an output of this kind.
    pub is_marked: bool,
    /// The file system keeps marks, so an old file with none is not ours.
    pub has_marks: bool,
    /// The job has read the old file as something of this kind.
    pub is_read_back: bool,
    /// The name that a copy's original has.
    pub original_name: Option<&'a OsStr>,
}

impl Replacement<'_> {
    /// Whether the old file is an earlier output of this kind.
    pub fn is_allowed(&self) -> bool {
        let (old, is_free) = (self.old.content(), !self.is_guarded);
        // What the guest sent, or what was in memory, may look like any other kind of file by chance.
        let is_ours = self.is_marked && (self.kind != Kind::Copy || is_free && (old.is_plain() || self.is_alike()));
        is_ours
            || match self.kind {
                Kind::SerialLog => self.is_earlier_log(),
                Kind::Memory => self.is_earlier_dump(),
                Kind::Copy => self.is_earlier_copy(),
                Kind::Listing | Kind::Labels | Kind::Palette => self.is_unedited_text(),
                // A long comment may come before the line that it is known by, but it has just been read as notes.
                Kind::Notes => self.is_read_back || old == Content::Output(Kind::Notes),
                // A game may have pictures and sounds of its own.
                Kind::Picture | Kind::Sound => old == Content::Output(self.kind) && is_free,
                kind => old == Content::Output(kind),
            }
    }

    /// Whether an old file that may be replaced could still be the user's own work, of which a copy must be kept.
    pub fn needs_backup(&self) -> bool {
        let is_known_dump = self.is_read_back || has_extension(self.path, &DUMP_EXTENSIONS) || !self.has_marks;
        !self.is_marked && (self.kind == Kind::Copy || self.kind == Kind::Memory && !is_known_dump)
    }

    fn new_is(&self, test: impl FnOnce(&Sample) -> bool) -> bool {
        self.new.as_ref().is_none_or(test)
    }

    fn is_alike(&self) -> bool {
        self.new_is(|new| new.content() == self.old.content())
    }

    fn is_earlier_log(&self) -> bool {
        let is_rerun = self.new_is(|new| match self.has_marks {
            true => new.extends(&self.old),
            false => new.first_line() == self.old.first_line(),
        });
        self.old.content().is_plain() && (is_log_name(self.path) || !self.is_guarded && is_rerun)
    }

    fn is_earlier_dump(&self) -> bool {
        if !self.old.content().is_plain() {
            return !self.is_guarded && self.is_alike();
        }
        let may_be_dump = self.old.content() == Content::Binary || self.is_alike();
        let is_raw = has_raw_name(self.path) && may_be_dump && self.new_is(|new| new.size == self.old.size);
        has_extension(self.path, &DUMP_EXTENSIONS) || !self.is_guarded && (self.is_read_back || is_raw)
    }

    /// One that has lost its mark may hold somebody's work, unless it would stay as it is.
    fn is_unedited_text(&self) -> bool {
        let is_listing = self.old.content() == Content::Output(Kind::Listing);
        let is_rerun = self.new_is(|new| match self.has_marks {
            true => *new == self.old && new.size <= WHOLE_SAMPLE,
            false => is_listing || new.first_line() == self.old.first_line(),
        });
        is_rerun && if self.kind == Kind::Listing { is_listing } else { self.old.content() == Content::Text }
    }

    fn is_earlier_copy(&self) -> bool {
        let names = self.original_name.zip(self.path.file_name());
        let is_namesake = names.is_some_and(|(original, name)| original.eq_ignore_ascii_case(name));
        !self.is_guarded && self.is_alike() && (is_namesake || self.new_is(|new| *new == self.old))
    }
}

pub fn is_log_name(path: &Path) -> bool {
    let is_serial = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("serial"));
    has_extension(path, &LOG_EXTENSIONS) || is_serial && (has_raw_name(path) || has_extension(path, &["txt"]))
}

fn has_raw_name(path: &Path) -> bool {
    path.extension().is_none() || has_extension(path, &RAW_EXTENSIONS)
}

/// Whether it ends in one of these, in either case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}
