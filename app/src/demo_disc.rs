//! `spellbound demo-disc`.

use std::path::Path;

use spellbound_libs_shim::demo;

use crate::failure::Failure;
use crate::output::{Kind, OutputFile, make_folder};
use crate::streams;

const DATA: &str = "demo.iso";
const MUSIC: &str = "demo-music.bin";

pub fn write(folder: &Path) -> Result<(), Failure> {
    make_folder(folder)?;
    let sheet_path = folder.join("demo.cue");
    let check = |path: &Path| OutputFile::check(path, Kind::Copy, "demo-disc");
    let data = check(&folder.join(DATA))?;
    let music = check(&folder.join(MUSIC))?;
    let sheet = check(&sheet_path)?;
    data.write(&demo::image())?;
    music.write(&demo::MUSIC.to_bytes())?;
    sheet.write(demo::cue_sheet(DATA, MUSIC).as_bytes())?;
    streams::say(format_args!("wrote {}, {DATA} and {MUSIC}", sheet_path.display()));
    Ok(())
}
