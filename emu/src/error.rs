//! Why a machine cannot start, or cannot load a state.

use spellbound_hle::Fault;

use crate::file_format::FormatError;

/// The options or the media are unusable.
///
/// [`Machine::start`](crate::Machine::start) and [`Rom::load`](crate::Rom::load) give a [`Fault`] in its place, which
/// also has the ways past it.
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
    #[error("it is not a Spellbound state")]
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
    #[error("the state was saved with a ROM that is not loaded")]
    OtherRom,
    /// It was saved with the built-in OS, and this machine has a ROM.
    #[error("the state was saved with the built-in OS")]
    NeedsNoRom,
}

impl From<FormatError> for StateError {
    fn from(error: FormatError) -> Self {
        match error {
            FormatError::OtherKind => Self::NotAState,
            FormatError::Newer(version) => Self::Newer(version),
            FormatError::Damaged(cause) => Self::Damaged(cause),
        }
    }
}

impl From<Fault> for BootError {
    fn from(fault: Fault) -> Self {
        Self::Input(fault.to_string())
    }
}
