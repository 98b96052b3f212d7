//! `spellbound picture`: a file or guest memory as a PNG.

use std::path::PathBuf;

use clap::Args;
use spellbound_driver::picture::{Address, Colours, FileRequest, MemoryDump, MemoryRequest, convert_file};
use spellbound_driver::{Error, Result, Session};
use spellbound_picture::{Bitplanes, Palette};

use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::picture_args::{PALETTE_HELP, PLANES_HELP, palette};
use crate::signals;

#[derive(Args)]
#[command(after_help = "\
Examples:
  spellbound picture Dragon.gfx --planes 32x48x4:st --start 0x1b8 --out dragon.png
  spellbound picture demo Panel.ilbm --out panel.png
  spellbound picture demo --frame 300 --address 0x20000 --planes 320x256x5 --out memory.png")]
// Here `--start` is an offset in a file.
#[command(mut_arg("start_icon", |arg| arg.long("start-icon")))]
pub struct PictureArgs {
    /// A file; or the media that holds PATH, or that is to be run
    #[arg(value_name = "FILE|MEDIA", required_unless_present = "rom")]
    source: Option<PathBuf>,
    /// A file on the media
    #[arg(conflicts_with = "address")]
    path: Option<String>,
    /// The PNG to write
    #[arg(long, short, value_name = "FILE.png")]
    out: PathBuf,
    #[arg(long, value_name = "SHAPE", help = PLANES_HELP)]
    planes: Option<Bitplanes>,
    /// Where in the file the bitplanes start
    #[arg(long, value_name = "BYTES", value_parser = number, requires = "planes", conflicts_with = "address")]
    start: Option<u32>,
    /// Read guest memory from here, such as 0x21000 or Game+0x1200
    #[arg(long, requires_all = ["planes", "frame"])]
    address: Option<Address>,
    /// Read it at the end of this frame
    #[arg(long, value_name = "N", requires = "address")]
    frame: Option<u64>,
    #[arg(long, value_name = "COLOURS|FILE", value_parser = palette, help = PALETTE_HELP)]
    palette: Option<Palette>,
    /// Use a ramp of greys, not the guest's colour registers or the file's palette
    #[arg(long, conflicts_with = "palette")]
    grey: bool,
    #[command(flatten, next_help_heading = "The guest")]
    guest: GuestArgs,
}

fn number(text: &str) -> Result<u32, &'static str> {
    spellbound_media::text::number(text).ok_or("write a number: decimal, 0x or $")
}

/// Returns the exit status.
pub fn run(args: PictureArgs) -> Result<u8> {
    let PictureArgs { source, path, out, planes, start, address, frame, palette, grey, guest } = args;
    let colours = if grey { Colours::Grey } else { palette.map_or(Colours::Own, Colours::Given) };
    if let (Some(address), Some(planes), Some(frame)) = (address, planes, frame) {
        let dump = MemoryDump::new(context(), &MemoryRequest { address, planes, frame, colours, out })?;
        let (mut machine, mut session) = Session::start_analysis(context(), &guest.options(source.as_deref()))?;
        let outcome = dump.run(&mut session, &mut machine);
        return session.finish(&mut machine, outcome).map(|()| signals::status());
    }
    let source = source.ok_or_else(|| Error::input("give a file, or --address and --frame"))?;
    let start = start.unwrap_or(0) as usize;
    convert_file(context(), &FileRequest { source, path, planes, start, colours, out }).map(|()| 0)
}
