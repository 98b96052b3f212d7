//! The readers, through the crate's public interface.

mod archives;
mod audio;
mod chd;
mod cue;
mod dumps;
mod ffs;
mod floppy;
mod folder;
mod format;
mod hardfile;
mod hunk;
mod iso;
mod mutation;
mod resident;
mod rnc;
mod sector;
mod support;
mod tools;
mod writers;
mod zip;
