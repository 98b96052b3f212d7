//! The six maths libraries. Four of them are files on an Amiga, which a game's disc may not carry.
//!
//! Every function works on doubles and rounds once to its own format. The `libm` crate gives the same bits on any host.

mod mathffp;
mod mathieeedoub;
mod mathieeesing;
mod operations;

use crate::exec::rom_library;
use crate::modules::{Module, Parts, library};

/// The size of a `MathIEEEBase`.
const BASE_SIZE: u32 = 60;

const fn maths(slot: u8, name: &'static str, revision: u8, parts: &'static [Parts]) -> Module {
    Module { base_size: BASE_SIZE, parts, ..library(slot, name, revision, "") }
}

pub static FFP: Module = maths(8, "mathffp.library", 1, &[&[rom_library::ENTRIES, mathffp::basic::ENTRIES]]);
pub static TRANS: Module = maths(20, "mathtrans.library", 1, &[&[rom_library::ENTRIES, mathffp::trans::ENTRIES]]);
pub static IEEE_SING_BAS: Module =
    maths(9, "mathieeesingbas.library", 4, &[&[rom_library::ENTRIES, mathieeesing::basic::ENTRIES]]);
pub static IEEE_SING_TRANS: Module =
    maths(21, "mathieeesingtrans.library", 1, &[&[rom_library::ENTRIES, mathieeesing::trans::ENTRIES]]);
pub static IEEE_DOUB_BAS: Module =
    maths(22, "mathieeedoubbas.library", 1, &[&[rom_library::ENTRIES, mathieeedoub::basic::ENTRIES]]);
pub static IEEE_DOUB_TRANS: Module =
    maths(23, "mathieeedoubtrans.library", 1, &[&[rom_library::ENTRIES, mathieeedoub::trans::ENTRIES]]);
