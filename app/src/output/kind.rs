//! The kinds of file that we write, and which existing files each may replace.

use std::path::Path;

use super::content::Content;

const LOG_EXTENSIONS: [&str; 3] = ["log", "ser", "serial"];
/// These say nothing of what a file holds.
const RAW_EXTENSIONS: [&str; 6] = ["bin", "dat", "dump", "mem", "out", "raw"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Picture,
    State,
    Sound,
    InputRecording,
    Calls,
    Report,
    BlitCase,
    Manifest,
    BugReport,
    Model,
    // The rest hold whatever the guest or the media had, and so have no signature to be known by.
    SerialLog,
    Memory,
    Copy,
}

/// A file that an output would replace.
pub struct Existing<'a> {
    pub path: &'a Path,
    pub content: Content,
    pub size: u64,
    /// It lies among a game's files or its saves.
    pub is_guarded: bool,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Picture => "a PNG picture",
            Self::State => "a state",
            Self::Sound => "a WAV file",
            Self::InputRecording => "a recording of input",
            Self::Calls => "a recording of calls",
            Self::Report => "a report",
            Self::BlitCase => "a blit's test case",
            Self::Manifest => "a manifest",
            Self::BugReport => "a bug report",
            Self::Model => "an exported model",
            Self::SerialLog => "a serial log",
            Self::Memory => "a dump of memory",
            Self::Copy => "an earlier copy of this file",
        }
    }

    /// The kind of what a debugger's command has made.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        match Content::of(bytes, bytes.len() as u64) {
            Content::Output(kind @ (Self::Picture | Self::State)) => kind,
            _ => Self::Memory,
        }
    }

    /// Whether `old` is an earlier file of this kind. `new` is the content and size of the one that would replace it;
    /// until that is known, the answer is yes if any could.
    pub fn may_replace(self, old: &Existing, new: Option<(Content, u64)>) -> bool {
        let is_alike = new.is_none_or(|(content, _)| content == old.content);
        match self {
            Self::SerialLog if is_log_name(old.path) => {
                old.content.is_plain() || matches!(old.content, Content::Script(_))
            }
            Self::SerialLog => {
                let is_neutral = old.path.extension().is_none()
                    || has_extension(old.path, &["txt"])
                    || has_extension(old.path, &RAW_EXTENSIONS);
                // Most guests send nothing, so an empty log is what a file that is named by mistake would become.
                let has_news = new.is_none_or(|(_, size)| size > 0);
                old.content.is_plain() && is_neutral && !old.is_guarded && is_alike && has_news
            }
            Self::Memory => {
                // A few bytes of memory can pass for text.
                let is_raw = old.content == Content::Binary && old.path.extension().is_none()
                    || has_extension(old.path, &RAW_EXTENSIONS)
                    || new.is_some_and(|(_, size)| size == old.size);
                let is_free = !old.is_guarded || has_extension(old.path, &["dump", "mem"]);
                is_free && if old.content.is_plain() { is_raw || new.is_none() } else { is_alike }
            }
            Self::Copy => !old.is_guarded && is_alike,
            _ => old.content == Content::Output(self),
        }
    }
}

pub fn is_log_name(path: &Path) -> bool {
    has_extension(path, &LOG_EXTENSIONS) || path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("serial"))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}
