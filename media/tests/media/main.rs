//! The readers, through the crate's public interface.

mod audio;
mod chd;
mod cue;
mod ffs;
mod folder;
mod format;
mod hunk;
mod iso;
mod mutation;
mod resident;
mod rnc;
mod sector;
mod support;
mod tools;
mod zip;
