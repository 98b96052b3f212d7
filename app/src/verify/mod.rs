//! `spellbound verify`: which pressing a disc is, whether every fact of it holds, and whether it boots.

mod boot;
mod programs;
mod report;

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use spellbound_libs_shim::titles::{self, Catalogue, Manifest};
use spellbound_media::Media;
use spellbound_media::text::printable;

use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::streams;
use report::Report;
use spellbound_driver::Error;
use spellbound_driver::output::{Kind, OutputFile};
use spellbound_driver::saves::short_name;
use spellbound_driver::{identity, media};

pub const AFTER_HELP: &str = "\
Examples:
  spellbound verify demo
  spellbound verify game.cue --report report.txt
  spellbound verify game.cue --write-manifest

Exit status: 0 no check failed, 1 one did or the disc is unknown, 2 bad usage or bad input.";

const BOOT_FRAMES: u64 = 500;
/// The longest boot that a manifest can ask for: ten minutes.
const MOST_BOOT_FRAMES: u64 = 30_000;

#[derive(Args)]
#[command(args_override_self = true)]
pub struct VerifyOptions {
    /// A .cue, .iso, .chd or .zip, a folder, or the word "demo"
    #[arg(required_unless_present = "write_manifest")]
    media: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a bug report, which holds no game data
    #[arg(long, visible_alias = "bug-report", value_name = "FILE")]
    report: Option<PathBuf>,
    /// Record this pressing as a manifest; with no FILE, where every later run will find it
    #[arg(long, value_name = "FILE")]
    write_manifest: Option<Option<PathBuf>>,
    /// Boot for N frames; 0 leaves the boot out [default: as the manifest says, or 500]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    #[command(flatten)]
    guest: GuestArgs,
}

/// Returns the exit status.
pub fn verify(mut options: VerifyOptions) -> Result<u8, Error> {
    // In `verify --write-manifest MEDIA`, the flag has taken MEDIA for its file.
    let path = options.media.take().or_else(|| options.write_manifest.as_mut()?.take());
    let path = path.ok_or_else(|| Error::input("give the MEDIA to verify, such as game.cue"))?;
    let (media, mut catalogue) =
        (media::open(context(), &path)?, options.guest.identity.options().catalogue(context())?);
    let report_file =
        options.report.as_deref().map(|path| Destination::check(path, Kind::BugReport, "--report")).transpose()?;
    if let Some(file) = &options.write_manifest {
        let manifest = write_manifest(&catalogue, &media, file.as_deref())?;
        catalogue.add(manifest);
    }
    let found = titles::verify(&catalogue, &media, &mut |what, done, total| context().show_progress(what, done, total));
    context().end_progress();
    let mut report = Report::new(&media, found.map_err(Error::input)?);
    if let Some(warning) = report.identity.and_then(|identity| identity.audio_warning(&media)) {
        context().warn(format_args!("{}: {warning}", media.name()));
    }
    let (listed, print) = (report.checks.len(), |text: String| streams::print(text.as_bytes()));
    if !options.json {
        print(report.lines(0))?;
    }
    let usual = report.identity.and_then(|identity| identity.manifest.boot_frames).unwrap_or(BOOT_FRAMES);
    let boot = boot::watch(&options.guest, &path, &media, options.frames.unwrap_or(usual.min(MOST_BOOT_FRAMES)))?;
    if boot.signalled != 0 {
        return Ok(boot.signalled);
    }
    report.add(boot);
    print(if options.json { format!("{:#}\n", report.json()) } else { report.lines(listed) + &report.ending() })?;
    if let (Some(file), Some(name)) = (report_file, &options.report) {
        file.write(report.for_a_bug(&options.guest).as_bytes())?;
        streams::say(format_args!("wrote {}", name.display()));
    }
    let failed = report.failed_names();
    if !failed.is_empty() {
        streams::say(printable(&format!("{}: verification failed: {failed}", media.name())));
    }
    Ok(u8::from(!failed.is_empty()))
}

/// A file, or standard output for `-`.
struct Destination(Option<OutputFile>);

impl Destination {
    fn check(path: &Path, kind: Kind, option: &'static str) -> Result<Self, Error> {
        (path.as_os_str() != "-").then(|| OutputFile::check(context(), path, kind, option)).transpose().map(Self)
    }

    fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        match &self.0 {
            Some(file) => file.write(bytes).map(drop),
            None => streams::print(bytes).map(drop),
        }
    }
}

fn write_manifest(catalogue: &Catalogue, media: &Media, named: Option<&Path>) -> Result<Manifest, Error> {
    let failure = |cause: &str| Error::input(format!("{}: no manifest is written: {cause}", media.name()));
    let check = |path: &Path| Destination::check(path, Kind::Manifest, "--write-manifest");
    let named_file = named.map(check).transpose()?;
    let recorded =
        titles::record(catalogue, media, &mut |what, done, total| context().show_progress(what, done, total));
    context().end_progress();
    let mut manifest = recorded.map_err(|cause| failure(&cause))?;
    let text = format!("# Written by spellbound verify --write-manifest.\n{}", manifest.to_toml());
    if text.len() > Manifest::LARGEST {
        return Err(failure("the disc has too many files for one"));
    }
    let path = match named {
        Some(path) => path.to_owned(),
        None => {
            let folder = identity::user_folder().ok_or_else(|| failure("there is no folder for it; name a FILE"))?;
            fs::create_dir_all(&folder).map_err(|error| failure(&format!("{}: {error}", folder.display())))?;
            folder.join(short_name(media) + ".toml")
        }
    };
    named_file.map_or_else(|| check(&path), Ok)?.write(text.as_bytes())?;
    let advice = if named.is_some() { "; give it to --manifest" } else { ", which later runs will use" };
    streams::say(format_args!("wrote {}{advice}", path.display()));
    manifest.origin = path.file_name().map(|name| name.to_string_lossy().into_owned());
    Ok(manifest)
}
