//! Each command's arguments, and the printing of its result.

pub mod blits;
pub mod compare;
pub mod extract;
pub mod inspect;
pub mod ls;
pub mod picture;
pub mod verify;
pub mod why;
