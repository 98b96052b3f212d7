//! Why a machine cannot start, or cannot go on.

use serde::{Deserialize, Serialize};

use crate::stored::Refusal;

/// The options or the media are unusable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BootError {
    /// The amount of fast RAM, in bytes, is not one that fits the machine.
    #[error("cannot fit {0} bytes of fast RAM: give a multiple of 64K, up to 8M")]
    FastRam(u32),
    /// The media has nothing to start, or a save or an OS option is unusable. The text names it and the cause.
    #[error("{0}")]
    Input(String),
}

/// Why a saved state cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// The file is of some other kind.
    #[error("it is not a Spellbound state; make one with --save-state")]
    NotAState,
    /// The file has this format version, from a later release.
    #[error("it has format {0}, which this Spellbound does not read; use a newer one")]
    Newer(u16),
    /// The file has been cut or changed, as the text says.
    #[error("the state is damaged: {0}")]
    Damaged(String),
    /// It was saved with the media of this name, whose files differ from the present media's.
    #[error("the state was saved with {0}, and this media's files differ from that one's")]
    OtherMedia(String),
    /// It was made with other floppy disks, of which there were this many.
    #[error("the state was saved with other floppy disks ({0} in all); give the same ones, in the same order")]
    OtherFloppies(usize),
    /// It was saved with a ROM, and this machine has another or none.
    #[error("the state was saved with a ROM that is not loaded; give the same --rom and --ext-rom")]
    OtherRom,
    /// It was saved with the built-in OS, and this machine has a ROM.
    #[error("the state was saved with the built-in OS; leave --rom out")]
    NeedsNoRom,
}

impl From<Refusal> for StateError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::OtherKind => Self::NotAState,
            Refusal::Newer(version) => Self::Newer(version),
            Refusal::Damaged(cause) => Self::Damaged(cause),
        }
    }
}

/// Why the guest cannot go on: a crash, a missing OS function, or a broken file on the media.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    message: String,
    bad_input: bool,
}

impl Fault {
    pub(crate) fn from_os(fault: spellbound_hle::Fault) -> Self {
        Self { message: fault.to_string(), bad_input: fault.is_bad_input() }
    }

    pub(crate) fn stack_overflow(overflow: &str, then: Option<&Self>) -> Self {
        let then = then.map(|fault| format!("; then {}", fault.message.trim_start_matches("guest crash: ")));
        Self { message: format!("guest crash: {overflow}{}", then.unwrap_or_default()), bad_input: false }
    }

    pub(crate) fn halted(place: &str) -> Self {
        let message = format!("the CPU halted at {place}: an exception met an odd stack pointer or an odd handler");
        Self { message, bad_input: false }
    }

    /// Whether the media is at fault, rather than the running guest or a gap in the OS.
    pub fn is_bad_input(&self) -> bool {
        self.bad_input
    }
}
