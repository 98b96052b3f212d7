//! `spellbound inspect`: describes media, or one file, by what it holds.

mod data_file;
mod disc;
mod hunks;
mod programs;

use std::path::PathBuf;

use clap::Args;
use spellbound_driver::Result;
use spellbound_driver::inspect::{self, Contents, Drawings, Inspection, Request};
use spellbound_picture::Palette;

use crate::host::context;
use crate::picture_args::{PALETTE_HELP, palette};
use crate::streams;

#[derive(Args)]
pub struct InspectArgs {
    /// A CD, floppy or hard disk image, an archive, a folder, an AmigaDOS program, or the word "demo"
    media: PathBuf,
    /// Look only at this file or directory of the media, such as c/Game
    path: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    drawings: DrawingArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Sprites, fonts and objects")]
struct DrawingArgs {
    /// Draw them all on one numbered sheet
    #[arg(long, value_name = "FILE.png")]
    png: Option<PathBuf>,
    /// Write the objects as a Wavefront OBJ file
    #[arg(long, value_name = "FILE.obj")]
    obj: Option<PathBuf>,
    /// Write each into a file of its own in this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Take only the item with this number in the list
    #[arg(long, value_name = "N")]
    item: Option<usize>,
    #[arg(long, value_name = "COLOURS|FILE", value_parser = palette, help = PALETTE_HELP)]
    palette: Option<Palette>,
}

pub fn run(InspectArgs { media, path, json, drawings }: InspectArgs) -> Result<()> {
    let DrawingArgs { png, obj, export, item, palette } = drawings;
    let request = Request { media, path, drawings: Drawings { png, obj, export, item, palette } };
    let found = inspect::inspect(context(), &request)?;
    streams::print_result(json, &found, || text(&found, &request.drawings))
}

fn text(Inspection { scan, contents, .. }: &Inspection, drawings: &Drawings) -> String {
    let hint = |obj: &str| match drawings.is_any_asked() {
        true => String::new(),
        false => format!("\nTo see it, add --png FILE.png{obj} or --export DIR.\n"),
    };
    match contents {
        None => programs::text(scan),
        Some(Contents::Media(media)) => programs::text(scan) + &disc::text(media),
        Some(Contents::LoadFile(file)) => programs::text(scan) + &hunks::text(file),
        Some(Contents::Sprites(file)) => data_file::sprites(file) + &hint(""),
        Some(Contents::Objects(file)) => data_file::objects(file) + &hint(", --obj FILE.obj"),
        Some(Contents::Picture(file)) => data_file::picture(file) + &hint(""),
    }
}
