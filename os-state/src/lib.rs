//! Reads the built-in OS's sections of a saved state.
//!
//! The decoders that serde makes for the OS's types are more code than the whole emulation, and run once for each
//! state. They are compiled in the crate that calls them, so this one calls them, and no profile optimises it.

use serde::Deserialize;
use spellbound_hle::{Fault, SavedOs};

/// The sections of a state whose types are the built-in OS's.
#[derive(Deserialize)]
pub struct OsSections {
    /// There is none under a ROM.
    pub os: Option<SavedOs>,
    /// Why the machine had stopped, if it had.
    pub fault: Option<Fault>,
}

impl OsSections {
    /// Takes them from the MessagePack map of all the sections.
    #[inline(never)]
    pub fn read(sections: &[u8]) -> Result<Self, rmp_serde::decode::Error> {
        rmp_serde::from_slice(sections)
    }
}
