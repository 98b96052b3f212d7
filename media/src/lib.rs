//! Readers for Amiga discs, floppy disks, hardfiles, archives, folders and hunk files.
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
//!
//! # Map
//!
//! | Module | Job |
//! |---|---|
//! | `format` | Tells a file's format from its content |
//! | `open` | Turns a path into [`Media`], going down through folders and archives |
//! | `disc`, `floppy`, `archive` | One file for each container, which gives a [`Disc`], an [`Adf`] or a tree of files |
//! | `hardfile` | Hard disk images and their [`Partition`]s |
//! | `iso`, [`ffs`] | The file systems on those |
//! | `volume` | One view of all file systems, and the walks and searches over it |
//! | `locate` | Finds what to boot in a folder or an archive, and the other files of a dump |
//! | `audio` | Decodes the files of audio tracks |
//! | [`hunk`], [`icon`], [`rnc`] | The formats of single files |
//!
//! **To add a container**, write its reader in `disc/`, `floppy/` or `archive/`, and give it a variant and a signature
//! in `format.rs`. The compiler then asks for its line in `open.rs` or in that folder's `mod.rs`.

mod archive;
mod audio;
mod blob;
mod date;
mod disc;
mod error;
pub mod ffs;
mod floppy;
mod format;
mod hardfile;
pub mod hunk;
pub mod icon;
mod image_file;
mod iso;
pub mod latin1;
mod locate;
mod media;
mod metadata;
mod open;
pub mod rnc;
pub mod text;
mod volume;

pub use date::DateStamp;
pub use disc::{Disc, Lba, SynthesisedTrack, Track, TrackKind};
pub use error::MediaError;
pub use floppy::Adf;
pub use format::describe_signature;
pub use hardfile::Partition;
pub use image_file::ImageFile;
pub use iso::IsoBuilder;
pub use media::{Media, Start};
pub use metadata::protection_letters;
pub use volume::{Entry, FileCheck, Volume};
