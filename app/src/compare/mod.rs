//! `spellbound compare`: two pictures, two folders of frames, or a guest against a capture.

mod folders;
mod guest;
mod words;

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::Value;
use spellbound_picture::compare::{Axis, Comparison, Options, Rect};
use spellbound_picture::{Bitplanes, Image, Indexed, Palette, PictureFile};

use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::picture::memory::{self, Address};
use crate::picture::{PALETTE_HELP, PLANES_HELP, load};
use crate::report::Report;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::Frames;
use spellbound_driver::Setting;
use spellbound_driver::media;
use spellbound_driver::output::{Kind, OutputFile};

#[derive(Args)]
#[command(after_help = "\
Examples:
  spellbound compare ours.png capture.png --diff diff.png
  spellbound compare game.cue capture.png --frames 200..400
  spellbound compare game.cue port.png --frames 200..400 --address 0x21000 --planes 192x100x4

Exit status: 0 equal, 1 different, 2 bad usage or bad input, 3 the guest cannot go on.")]
pub struct CompareOptions {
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
    #[arg(long, value_name = "COLOURS|FILE", value_parser = load::palette, help = PALETTE_HELP)]
    palette: Option<Palette>,
    /// Compare palette indices, not colours [the default with --planes and no --palette]
    #[arg(long, conflicts_with_all = ["palette", "tolerance"])]
    indices: bool,
    /// Compare the bitplanes here in guest memory, such as 0x21000 or Game+0x1200, in place of the display
    #[arg(long, value_parser = memory::address, requires_all = ["planes", "frames"])]
    address: Option<Address>,
    #[command(flatten, next_help_heading = "The guest")]
    guest: GuestArgs,
}

/// Returns the exit status.
pub fn compare(options: &CompareOptions) -> Result<u8, Error> {
    let (first, rules) = (options.first.as_path(), options.rules()?);
    let is_picture = |path: &Path| PictureFile::recognises(&load::head(path));
    match (options.second.as_deref(), options.frames) {
        (None, Some(frames)) => guest::compare(options, &rules, None, first, frames),
        (Some(second), Some(_)) if is_picture(first) && is_picture(second) => {
            Err(Error::input("--frames is for media to run, but both files are pictures"))
        }
        (Some(second), Some(frames)) if is_picture(first) => {
            guest::compare(options, &rules, Some(second), first, frames)
        }
        (Some(second), Some(frames)) => guest::compare(options, &rules, Some(first), second, frames),
        (Some(second), None) if first.is_dir() && second.is_dir() && options.report.is_some() => {
            Err(Error::input("--report shows one pair of pictures; for folders, use --diff"))
        }
        (Some(second), None) if first.is_dir() && second.is_dir() => folders::compare(options, rules, [first, second]),
        (Some(second), None) if !is_media(first) && !is_media(second) => pictures(options, &rules, [first, second]),
        _ => Err(Error::input("to compare media with a capture, say which frames to look at, such as --frames 0..500")),
    }
}

fn is_media(path: &Path) -> bool {
    let is_picture = PictureFile::recognises(&load::head(path));
    media::is_demo(path)
        || path.is_dir()
        || (path.is_file() && !is_picture && spellbound_emu::Media::open(path).is_ok())
}

fn pictures(options: &CompareOptions, rules: &Options, paths: [&Path; 2]) -> Result<u8, Error> {
    let (a, b) = (options.load(paths[0])?, options.load(paths[1])?);
    let [diff, report] = options.outputs()?;
    let found = spellbound_picture::compare::compare(&a, &b, rules).map_err(Error::input)?;
    write_diff(diff.as_ref(), &found, &a)?;
    let names = paths.map(|path| path.display().to_string());
    let text = words::text(&found, &names, rules);
    if let Some(file) = report {
        let mut page = Report::new(names.join(" and "));
        page.add_comparison([(&names[0], &a), (&names[1], &b)], &found, &text);
        page.write(&file)?;
    }
    options.print(text, &words::json(&found))?;
    Ok((!found.is_equal()).into())
}

fn write_diff(file: Option<&OutputFile>, found: &Comparison, first: &Image) -> Result<(), Error> {
    file.map_or(Ok(()), |file| file.write(&found.diff(first).to_png()).map(drop))
}

/// Indices as the levels of a grey picture.
fn as_numbers(indexed: &Indexed) -> Image {
    indexed.to_image(Some(&Palette::new((0..256).map(|index| index * 0x01_0101).collect())))
}

impl CompareOptions {
    /// Those of --diff and --report.
    fn outputs(&self) -> Result<[Option<OutputFile>; 2], Error> {
        let diff = OutputFile::check_option(context(), self.diff.as_deref(), Kind::Picture, Setting::Diff)?;
        Ok([diff, OutputFile::check_option(context(), self.report.as_deref(), Kind::Report, Setting::Report)?])
    }

    fn by_indices(&self) -> bool {
        self.indices || (self.planes.is_some() && self.palette.is_none())
    }

    fn rules(&self) -> Result<Options, Error> {
        if self.by_indices() && self.frames.is_some() && self.address.is_none() {
            return Err(Error::input("a frame has colours, not indices; give --palette, or --address for a buffer"));
        }
        let mut rules = Options::default();
        (rules.tolerance, rules.region, rules.sample) = (self.tolerance, self.region, self.sample);
        rules.ignore.clone_from(&self.ignore);
        rules.mask = self.mask.as_deref().map(|path| load::colours(path, None, None)).transpose()?;
        rules.literal = self.by_indices();
        if self.scale.or(self.offset).is_some() {
            let (scale, offset) = (self.scale.unwrap_or([1.0; 2]), self.offset.unwrap_or([0.0; 2]));
            rules.placement = Some([0, 1].map(|n| Axis { scale: scale[n], offset: offset[n] }));
        }
        Ok(rules)
    }

    fn load(&self, path: &Path) -> Result<Image, Error> {
        match self.by_indices() {
            true => Ok(as_numbers(&load::indices(path, self.planes)?)),
            false => load::colours(path, self.planes, self.palette.as_ref()),
        }
    }

    fn print(&self, text: String, json: &Value) -> Result<(), Error> {
        streams::print(if self.json { format!("{json:#}\n") } else { text }.as_bytes()).map(drop)
    }
}

/// Two numbers, or one for both.
fn pair(text: &str) -> Result<[f64; 2], &'static str> {
    let (x, y) = text.split_once(',').unwrap_or((text, text));
    x.parse().and_then(|x| Ok([x, y.parse()?])).map_err(|_| "write two numbers, such as 24,14")
}
