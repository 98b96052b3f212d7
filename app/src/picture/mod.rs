//! `spellbound picture`: a file or guest memory as a PNG.

pub mod load;
pub mod memory;

use std::path::{Path, PathBuf};

use clap::Args;
use spellbound_picture::{Bitplanes, Image, Palette};

use crate::guest_args::GuestArgs;
use crate::host::context;
use memory::Address;
use spellbound_driver::Error;
use spellbound_driver::Frames;
use spellbound_driver::Session;
use spellbound_driver::Setting;
use spellbound_driver::media;
use spellbound_driver::output::{Kind, OutputFile};

pub const PLANES_HELP: &str = "The shape of raw bitplanes: WIDTHxHEIGHTxDEPTH, then any of :interleaved, :st (words \
    in turn), :chunky, :row=BYTES and :plane=BYTES";
pub const PALETTE_HELP: &str =
    "Colours such as 000,f80,102030; or a file with such a list, $0RGB words, or a picture with a palette";

#[derive(Args)]
#[command(after_help = "\
Examples:
  spellbound picture Dragon.gfx --planes 32x48x4:st --start 0x1b8 --out dragon.png
  spellbound picture demo Panel.ilbm --out panel.png
  spellbound picture demo --frame 300 --address 0x20000 --planes 320x256x5 --out memory.png")]
// Here `--start` is an offset in a file.
#[command(mut_arg("start_icon", |arg| arg.long("start-icon")))]
pub struct PictureOptions {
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
    #[arg(long, value_name = "BYTES", value_parser = memory::number, requires = "planes", conflicts_with = "address")]
    start: Option<u32>,
    /// Read guest memory from here, such as 0x21000 or Game+0x1200
    #[arg(long, value_parser = memory::address, requires_all = ["planes", "frame"])]
    address: Option<Address>,
    /// Read it at the end of this frame
    #[arg(long, value_name = "N", requires = "address")]
    frame: Option<u64>,
    #[arg(long, value_name = "COLOURS|FILE", value_parser = load::palette, help = PALETTE_HELP)]
    palette: Option<Palette>,
    /// Use a ramp of greys, not the guest's colour registers or the file's palette
    #[arg(long, conflicts_with = "palette")]
    grey: bool,
    #[command(flatten, next_help_heading = "The guest")]
    guest: GuestArgs,
}

/// Returns the exit status.
pub fn picture(options: &PictureOptions) -> Result<u8, Error> {
    if let (Some(address), Some(shape), Some(frame)) = (&options.address, options.planes, options.frame) {
        return from_memory(options, address, shape, frame);
    }
    let source = options.source.as_deref().ok_or_else(|| Error::input("give a file, or --address and --frame"))?;
    let (name, bytes) = match &options.path {
        None => (source, load::bytes(source)?),
        Some(path) => {
            let media = media::open(context(), source)?;
            let entry = media::find(context(), &media, path)?;
            load::check_length(Path::new(path), entry.size().into())?;
            (Path::new(path), media.volume().read(&entry).map_err(Error::input)?)
        }
    };
    let out = OutputFile::check(context(), &options.out, Kind::Picture, Setting::Out)?;
    let png = match options.planes {
        Some(shape) => {
            let bytes = bytes.get(options.start.unwrap_or(0) as usize..).unwrap_or_default();
            shape.decode(bytes).map_err(|error| Error::about(name, error))?.to_png(options.palette.as_ref())
        }
        None => converted(name, &bytes, options)?,
    };
    out.write(&png).map(|_| 0)
}

/// A picture file keeps its indices, unless they alone do not say what it shows.
fn converted(name: &Path, bytes: &[u8], options: &PictureOptions) -> Result<Vec<u8>, Error> {
    let file = load::file(name, bytes)?;
    let recoloured = options.grey || options.palette.is_some();
    let shows = |image: Image| image == file.image;
    Ok(match &file.indexed {
        Some(indexed) if recoloured => indexed.to_png(options.palette.as_ref()),
        None if recoloured => return Err(Error::about(name, "it has no palette indices to give other colours to")),
        Some(indexed) if shows(indexed.to_image(file.palette.as_ref())) => indexed.to_png(file.palette.as_ref()),
        _ => file.image.to_png(),
    })
}

fn from_memory(options: &PictureOptions, address: &Address, shape: Bitplanes, frame: u64) -> Result<u8, Error> {
    let out = OutputFile::check(context(), &options.out, Kind::Picture, Setting::Out)?;
    let (mut machine, mut session) =
        Session::start_with(context(), &options.guest.options(options.source.as_deref()), |config| {
            config.os.windows_wait = true
        })?;
    let outcome = Frames::only(frame).each(&mut machine, &mut session, |_, machine| {
        // Six planes are extra half-brite on a machine that has only 32 registers.
        let registers = if machine.palette()[32..].iter().all(|&colour| colour == 0) { 32 } else { 256 };
        let guests = (!options.grey).then(|| Palette::new(machine.palette()[..registers].to_vec()));
        out.write(&address.read(machine, shape)?.to_png(options.palette.as_ref().or(guests.as_ref())))?;
        Ok(false)
    });
    session.finish(&mut machine, outcome).map(|()| crate::signals::status())
}
