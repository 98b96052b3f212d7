//! `spellbound compare`: two pictures, two folders of frames, or a guest against a capture.

use std::path::{Path, PathBuf};

use clap::Args;
use spellbound_driver::compare::{self, FrameSearch, Request, Subjects};
use spellbound_driver::picture::Address;
use spellbound_driver::{Frames, Result, Session};
use spellbound_picture::compare::Rect;
use spellbound_picture::{Bitplanes, Palette};

use crate::guest_args::GuestArgs;
use crate::host::{self, context};
use crate::picture_args::{PALETTE_HELP, PLANES_HELP, palette};
use crate::{signals, status, streams};

#[derive(Args)]
#[command(after_help = "\
Examples:
  spellbound compare ours.png capture.png --diff diff.png
  spellbound compare game.cue capture.png --frames 200..400
  spellbound compare game.cue port.png --frames 200..400 --address 0x21000 --planes 192x100x4

Exit status: 0 equal, 1 different, 2 bad usage or bad input, 3 the guest cannot go on.")]
pub struct CompareArgs {
    /// A picture (PNG, BMP, PPM, JPEG, IFF ILBM or raw bitplanes), a folder of frames, or media to run
    #[arg(value_name = "A|MEDIA")]
    first: PathBuf,
    /// A picture, or a folder of frames. With --rom and no media, the only picture is the capture.
    #[arg(value_name = "B|CAPTURE", required_unless_present = "rom")]
    second: Option<PathBuf>,
    /// Run the media, and find the closest of these frames; they count from 0, and B is included
    #[arg(long, value_name = "A..B")]
    frames: Option<Frames>,
    /// Write the first picture with the differences in red; for folders, name a folder
    #[arg(long, value_name = "FILE.png")]
    diff: Option<PathBuf>,
    /// Write a page with both pictures and their difference; for media, also the frame's blits, overdraw and DMA slots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Let each gun be off by up to N out of 255, and admit a capture that was resampled to any size
    #[arg(long, value_name = "N")]
    tolerance: Option<u8>,
    /// Compare only this part of the first picture, or of our frame
    #[arg(long, value_name = "X,Y,W,H")]
    region: Option<Rect>,
    /// Leave out this part of it; may be given several times
    #[arg(long, value_name = "X,Y,W,H")]
    ignore: Vec<Rect>,
    /// Leave out what is black or transparent in this picture, which has the size of either
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
    /// Do not search: the first picture's corner is here in the second
    #[arg(long, value_name = "X,Y", value_parser = pair, allow_hyphen_values = true)]
    offset: Option<[f64; 2]>,
    /// Do not search: the second picture has this many pixels for each of the first's
    #[arg(long, value_name = "X[,Y]", value_parser = pair)]
    scale: Option<[f64; 2]>,
    /// Where the second picture is finer, as superhires is, compare only the pixels that the coarser one keeps
    #[arg(long)]
    sample: bool,
    #[arg(long, value_name = "SHAPE", help = PLANES_HELP)]
    planes: Option<Bitplanes>,
    #[arg(long, value_name = "COLOURS|FILE", value_parser = palette, help = PALETTE_HELP)]
    palette: Option<Palette>,
    /// Compare palette indices, not colours [the default with --planes and no --palette]
    #[arg(long, conflicts_with_all = ["palette", "tolerance"])]
    indices: bool,
    /// Compare the bitplanes here in guest memory, such as 0x21000 or Game+0x1200, in place of the display
    #[arg(long, requires_all = ["planes", "frames"])]
    address: Option<Address>,
    #[command(flatten, next_help_heading = "The guest")]
    guest: GuestArgs,
}

/// Two numbers, or one for both.
fn pair(text: &str) -> Result<[f64; 2], &'static str> {
    let (x, y) = text.split_once(',').unwrap_or((text, text));
    x.parse().and_then(|x| Ok([x, y.parse()?])).map_err(|_| "write two numbers, such as 24,14")
}

/// Returns the exit status.
pub fn run(args: &CompareArgs) -> Result<u8> {
    match Subjects::of(context(), &args.first, args.second.as_deref(), args.frames)? {
        Subjects::Guest { media, capture, frames } => args.compare_guest(media, capture, frames),
        Subjects::Folders(paths) => {
            let found = compare::folders(context(), &args.request(), paths)?;
            streams::print_result(args.json, &found, || found.to_string()).map(|()| verdict(found.equal))
        }
        Subjects::Pictures(paths) => {
            let found = compare::pictures(context(), &args.request(), paths)?;
            streams::print_result(args.json, &found, || found.describe(context())).map(|()| verdict(found.equal))
        }
    }
}

fn verdict(is_equal: bool) -> u8 {
    if is_equal { 0 } else { status::DIFFERS }
}

impl CompareArgs {
    fn request(&self) -> Request {
        Request {
            tolerance: self.tolerance,
            region: self.region,
            ignore: self.ignore.clone(),
            mask: self.mask.clone(),
            offset: self.offset,
            scale: self.scale,
            sample: self.sample,
            planes: self.planes,
            palette: self.palette.clone(),
            indices: self.indices,
            diff: self.diff.clone(),
            report: self.report.clone(),
        }
    }

    fn compare_guest(&self, media: Option<&Path>, capture: &Path, frames: Frames) -> Result<u8> {
        let search = FrameSearch::new(context(), &self.request(), capture, self.address.clone())?;
        let (mut machine, mut session) = Session::start_analysis(context(), &self.guest.options(media))?;
        host::reserve_stdout(self.json);
        let (found, outcome) = search.run(&mut session, &mut machine, frames);
        let printed = found.iter().try_for_each(|it| streams::print_result(self.json, it, || it.describe(context())));
        session.finish_analysis(&mut machine, printed.and(outcome))?;
        Ok(signals::status().max(verdict(found.is_some_and(|found| found.summary.equal))))
    }
}
