//! Which existing files each kind of output may replace.

use std::ffi::OsStr;
use std::path::Path;

use super::content::{Content, Sample};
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
    /// The name that a copy's original has.
    pub original_name: Option<&'a OsStr>,
}

impl Replacement<'_> {
    /// Whether the old file is an earlier output of this kind.
    pub fn is_allowed(&self) -> bool {
        let old = self.old.content();
        let new_is = |test: &dyn Fn(&Sample) -> bool| self.new.as_ref().is_none_or(test);
        let is_alike = new_is(&|new| new.content() == old);
        let is_free = !self.is_guarded;
        match self.kind {
            Kind::SerialLog => {
                let starts_alike = new_is(&|new| new.first_line() == self.old.first_line());
                old.is_plain() && (self.is_marked || is_log_name(self.path) || is_free && starts_alike)
            }
            Kind::Memory if old.is_plain() => {
                // A few bytes of memory can pass for text.
                let has_raw_name = self.path.extension().is_none() || has_extension(self.path, &RAW_EXTENSIONS);
                let is_raw = old == Content::Binary && has_raw_name || new_is(&|new| new.size == self.old.size);
                self.is_marked || has_extension(self.path, &DUMP_EXTENSIONS) || is_free && is_raw
            }
            Kind::Memory => is_alike && (self.is_marked || is_free),
            Kind::Copy => {
                let is_namesake = self.original_name.zip(self.path.file_name());
                let is_namesake = is_namesake.is_some_and(|(original, name)| original.eq_ignore_ascii_case(name));
                let is_same = new_is(&|new| *new == self.old);
                is_free && (self.is_marked && old.is_plain() || is_alike && (self.is_marked || is_namesake || is_same))
            }
            // Another emulator's file of the same name may hold the only copy of its saves.
            Kind::Eeprom => self.old.size == 1024 && (self.is_marked || new_is(&|new| *new == self.old)),
            // A game may have pictures and sounds of its own.
            Kind::Picture | Kind::Sound => old == Content::Output(self.kind) && (self.is_marked || is_free),
            kind => old == Content::Output(kind),
        }
    }
}

pub fn is_log_name(path: &Path) -> bool {
    has_extension(path, &LOG_EXTENSIONS) || path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("serial"))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}
