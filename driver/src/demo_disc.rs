//! The demo disc as files.

use std::path::{Path, PathBuf};

use spellbound_libs_shim::demo;

use crate::context::Context;
use crate::error::Result;
use crate::output::{Kind, OutputFile, make_folder};

/// The file of the data track.
pub const DATA: &str = "demo.iso";
/// The file of the audio track.
pub const MUSIC: &str = "demo-music.bin";
const SHEET: &str = "demo.cue";

/// Writes a cue sheet and its tracks into a folder, and returns the sheet's path.
pub fn write(context: &Context, folder: &Path) -> Result<PathBuf> {
    make_folder(folder)?;
    let check = |name| {
        OutputFile::check(context, &folder.join(name), Kind::Copy, "the demo disc").map(|file| file.of_original(name))
    };
    let (data, music, sheet) = (check(DATA)?, check(MUSIC)?, check(SHEET)?);
    data.write(&demo::image())?;
    music.write(&demo::MUSIC.to_bytes())?;
    sheet.write(demo::cue_sheet(DATA, MUSIC).as_bytes())?;
    Ok(folder.join(SHEET))
}
