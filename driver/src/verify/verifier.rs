//! The steps of a verification.

use std::fs;
use std::path::{Path, PathBuf};

use spellbound_emu::Media;
use spellbound_libs_shim::titles::{self, Catalogue, Manifest, Verdict};

use super::boot;
use super::report::Report;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::output::{Kind, OutputFile};
use crate::saves::short_name;
use crate::setting::Setting;
use crate::{identity, media};

const DEFAULT_BOOT_FRAMES: u64 = 500;
/// The longest boot that a manifest can ask for: ten minutes.
const MAX_BOOT_FRAMES: u64 = 30_000;

/// Media that is open for verification, and the manifests that it may be held to.
pub struct DiscVerifier {
    context: Context,
    options: Options,
    media: Media,
    catalogue: Catalogue,
}

/// The result of [`DiscVerifier::write_manifest`].
#[derive(Clone, Debug)]
pub struct WrittenManifest {
    /// The file.
    pub path: PathBuf,
    /// Its contents.
    pub text: String,
}

impl DiscVerifier {
    /// Opens the media of `options`, and reads the user's manifests. The other options apply to the boot.
    pub fn open(context: &Context, options: &Options) -> Result<Self> {
        let path =
            options.media.as_deref().ok_or_else(|| Error::input("give the MEDIA to verify, such as game.cue"))?;
        let (media, catalogue) = (media::open(context, path)?, options.identity.catalogue(context)?);
        Ok(Self { context: context.clone(), options: options.clone(), media, catalogue })
    }

    /// The media.
    pub fn media(&self) -> &Media {
        &self.media
    }

    /// Records the disc as it is in a manifest, which the checks will then use.
    ///
    /// With no `file`, it goes where every later run finds it. With `-`, no file is written. Its first
    /// line names `author`, the program that has asked for it.
    pub fn write_manifest(&mut self, file: Option<&Path>, author: &str) -> Result<WrittenManifest> {
        let Self { context, media, .. } = &*self;
        let failure = |cause: &str| Error::input(format!("{}: no manifest is written: {cause}", media.name()));
        let check = |path: &Path| OutputFile::check(context, path, Kind::Manifest, Setting::WriteManifest);
        // A named file is checked first, because recording reads the whole disc.
        let mut output = file.filter(|path| path.as_os_str() != "-").map(check).transpose()?;
        let recorded = self.with_progress(|progress| titles::record(&self.catalogue, media, progress));
        let mut manifest = recorded.map_err(|cause| failure(&cause))?;
        let text = format!("# Written by {author}.\n{}", manifest.to_toml());
        if text.len() > Manifest::MAX_SIZE {
            return Err(failure("the disc has too many files for one"));
        }
        let path = match file {
            Some(path) => path.to_owned(),
            None => {
                let folder =
                    identity::user_folder().ok_or_else(|| failure("there is no folder for it; name a FILE"))?;
                fs::create_dir_all(&folder).map_err(|error| failure(&format!("{}: {error}", folder.display())))?;
                let path = folder.join(short_name(media) + ".toml");
                output = Some(check(&path)?);
                path
            }
        };
        output.map(|output| output.write(text.as_bytes())).transpose()?;
        manifest.origin = path.file_name().map(|name| name.to_string_lossy().into_owned());
        self.catalogue.add(manifest);
        Ok(WrittenManifest { path, text })
    }

    /// Identifies the disc, reading all of it, and checks every fact of its manifest.
    pub fn check_facts(&self) -> Result<Report> {
        let Self { context, media, catalogue, .. } = self;
        let mut found =
            self.with_progress(|progress| titles::verify(catalogue, media, progress)).map_err(Error::input)?;
        if let Some(warning) = found.identity.and_then(|identity| identity.audio_warning(media)) {
            context.warn(format_args!("{}: {warning}", media.name()));
        }
        if let Some(pressing) = found.checks.first_mut().filter(|check| check.verdict == Verdict::Failed) {
            pressing.detail += &format!("; {} records it", context.setting(Setting::WriteManifest));
        }
        Ok(Report::new(media, found))
    }

    /// Boots the disc and adds that check to the report. Without `frames`, the manifest says for how long.
    pub fn check_boot(&self, report: &mut Report, frames: Option<u64>) -> Result<()> {
        let frames = frames.unwrap_or(report.boot_frames.unwrap_or(DEFAULT_BOOT_FRAMES).min(MAX_BOOT_FRAMES));
        let (check, boot) = boot::check(&self.context, &self.options, &self.media, frames)?;
        report.add(check);
        report.boot = boot;
        Ok(())
    }

    fn with_progress<T>(&self, job: impl FnOnce(titles::Progress) -> T) -> T {
        let result = job(&mut |what, done, total| self.context.show_progress(what, done, total));
        self.context.end_progress();
        result
    }
}
