//! Reads the parts of a saved state whose types are many.
//!
//! The decoders that serde makes for them are more code than the whole emulation, and run once for each state. They are
//! compiled in the crate that calls them, so this one calls them, and no profile optimises it.

use serde::Deserialize;
use spellbound_chipset::Chipset;
use spellbound_hle::{Fault, SavedOs};

/// Each is at its place in the state's tree.
#[derive(Deserialize)]
pub struct LargeParts {
    computer: Computer,
    os: Option<SavedOs>,
    fault: Option<Fault>,
}

#[derive(Deserialize)]
struct Computer {
    board: Board,
}

#[derive(Deserialize)]
struct Board {
    chipset: Chipset,
}

impl LargeParts {
    /// Takes them from the MessagePack map of all the sections: the chips, the OS unless a ROM had its place, and why
    /// the machine had stopped, if it had.
    #[inline(never)]
    pub fn read(sections: &[u8]) -> Result<(Chipset, Option<SavedOs>, Option<Fault>), rmp_serde::decode::Error> {
        let Self { computer, os, fault } = rmp_serde::from_slice(sections)?;
        Ok((computer.board.chipset, os, fault))
    }
}
