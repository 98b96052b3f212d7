//! Readers for Amiga disc images, folders and hunk files.
//!
//! [`Media::open`] recognises what a path holds and gives a read-only [`Volume`]. Names on a volume are Latin-1 bytes,
//! as the guest sees them, and match in any letter case.
//!
//! ```
//! use spellbound_media::{IsoBuilder, Media};
//!
//! let image = IsoBuilder::new("Work").file("s/Startup-Sequence", "Game\n").build()?;
//! let media = Media::from_iso_bytes("work.iso", image)?;
//! let script = media.volume().find("S/STARTUP-SEQUENCE")?.expect("it was just mastered");
//! assert_eq!(media.volume().read(&script)?, b"Game\n");
//! # Ok::<(), spellbound_media::MediaError>(())
//! ```

mod adf;
mod date;
mod disc;
mod dms;
mod error;
pub mod ffs;
mod find;
pub mod hunk;
pub mod icon;
mod iso;
pub mod latin1;
mod media;
mod recognise;
pub mod rnc;
mod sound;
mod source;
#[doc(hidden)]
pub mod text;
mod volume;
mod zip;

pub use adf::Adf;
pub use date::DateStamp;
pub use disc::{Disc, Lba, SynthesisedTrack, Track, TrackKind};
pub use error::MediaError;
pub use iso::IsoBuilder;
pub use media::{Media, Start};
pub use volume::{Entry, FileCheck, Volume};
