//! The Amiga's chip registers and the structures of its OS, by their documented names. Nothing here emulates anything.
//!
//! | To | Use |
//! |---|---|
//! | Name a register | [`custom`] and [`cia`] for offsets and bits, [`registers`] to look one up by address or name |
//! | Read a field | A [`Ptr`] to one of the structures in [`exec`] or [`dos`], and [`GuestMemory::get`] |
//! | Walk one of exec's lists | [`lists`] |
//! | Encode or decode a floppy disk's track | [`mfm`], and [`RawTrack`] for one in any other format |
//! | List a machine's tasks, libraries or memory | [`system`] |
//!
//! Each structure is declared once, with [`layout!`]. One that several crates read belongs here. One that only the
//! built-in OS reads is declared beside the code that implements it.
//!
//! ```
//! use spellbound_amiga::{Ptr, exec::ExecBase};
//!
//! let base = Ptr::<ExecBase>::at(0x676);
//! assert_eq!(base.this_task().address(), 0x676 + 276);
//! ```

pub mod cia;
pub mod custom;
pub mod dos;
pub mod exec;
mod layout;
pub mod lists;
mod memory;
pub mod mfm;
mod ptr;
mod raw_track;
pub mod registers;
pub mod system;
mod value;

pub use layout::{Field, Layout, Structure};
pub use memory::GuestMemory;
pub use ptr::{Bptr, Ptr};
pub use raw_track::{Cell, RawTrack, Zone};
pub use value::{Bits, DosBool, Text, Value};
