//! The one owner of what a guest stores between runs: NVRAM, RAM drives and floppy disks.
//!
//! A [`Session`](crate::Session) loads and stores saves by itself. [`SaveLibrary`] lists, restores and imports them.

pub(crate) mod folder;
pub(crate) mod game;
mod home;
mod library;
pub(crate) mod manager;
pub(crate) mod names;
mod origin;
mod store;
mod versions;

pub use game::short_name;
pub use library::{
    FileFacts, GameFolder, GameSaves, Listing, Replaced, SaveEntry, SaveLibrary, VersionEntry, VersionName,
};
pub use names::file_name;
pub use versions::VersionKind;
