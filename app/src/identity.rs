//! Which disc a command was given: the user's manifests, and verified loading.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use spellbound_libs_shim::titles::{Catalogue, Guard, Identity, Manifest};
use spellbound_media::Media;
use spellbound_media::text::printable;

use crate::failure::Failure;
use crate::streams;
use crate::text_file::{TextKind, read_text};

/// Under a ROM, listed files up to this size are checked before the machine starts.
const LARGEST_CHECKED_FIRST: u32 = 1 << 20;

#[derive(Args, Clone)]
#[command(next_help_heading = "Verified loading")]
pub struct IdentityOptions {
    /// Know this title manifest too, besides those in spellbound/manifests under the configuration folder
    #[arg(long, value_name = "FILE")]
    pub manifest: Vec<PathBuf>,
    /// Go on when a file does not match the disc's manifest
    #[arg(long)]
    allow_modified: bool,
}

/// Knows whether verified loading is why a run stopped.
#[derive(Default)]
pub struct Watch(Option<Arc<Guard>>);

impl Watch {
    pub fn explain(&self, failure: Failure) -> Failure {
        match failure {
            Failure::Input(message) if self.0.as_ref().is_some_and(|guard| guard.has_refused()) => {
                Failure::Modified(message)
            }
            other => other,
        }
    }
}

pub fn user_folder() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("spellbound").join("manifests"))
}

pub fn warn(warning: &str) {
    streams::say(printable(&format!("warning: {warning}")));
}

/// The disc's name, and whose word that is.
pub fn name(identity: &Identity) -> String {
    let origin = identity.manifest.origin.as_ref().map_or(String::new(), |origin| format!(" ({origin})"));
    identity.name() + &origin
}

impl IdentityOptions {
    /// A bad manifest in the user's folder is only a warning, since it may be another disc's.
    pub fn catalogue(&self) -> Result<Catalogue, Failure> {
        let listing = user_folder().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let mut kept: Vec<_> = listing.map(|entry| entry.path()).collect();
        kept.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) && path.is_file());
        kept.sort();
        let mut catalogue = Catalogue::built_in();
        for path in kept {
            match read(&path) {
                Ok(manifest) => catalogue.add(manifest),
                Err(failure) => warn(&format!("{failure}; this manifest is not used")),
            }
        }
        self.manifest.iter().try_for_each(|path| read(path).map(|manifest| catalogue.add(manifest)))?;
        Ok(catalogue)
    }

    /// What holds the files of a known disc to its manifest, for a command that runs no guest.
    pub fn guard(&self, media: &Media) -> Result<Option<Guard>, Failure> {
        let catalogue = self.catalogue()?;
        let identity = media.disc().and_then(|_| catalogue.identify(media)).filter(Identity::lists_files);
        Ok(identity.map(|identity| Guard::new(media, &catalogue, identity.manifest, self.allow_modified, warn)))
    }

    /// Says which disc this is, and has its listed files checked as they are read.
    pub fn identify(&self, media: Media, has_rom: bool) -> Result<(Media, Watch), Failure> {
        if media.disc().is_none() {
            if !self.manifest.is_empty() {
                warn(&format!("{} is not a CD, so --manifest has no effect on its run", media.name()));
            }
            return Ok((media, Watch::default()));
        }
        let catalogue = self.catalogue()?;
        let identity = catalogue.identify(&media);
        let guarded = identity.filter(Identity::lists_files);
        let which = identity.as_ref().map_or("an unknown disc".to_owned(), name);
        let how = if guarded.is_some() { "its files are checked as they load" } else { "it runs unverified" };
        streams::say(printable(&format!("{}: {which}; {how}", media.name())));
        if let Some(warning) = identity.and_then(|identity| identity.audio_warning(&media)) {
            warn(&format!("{}: {warning}", media.name()));
        }
        let Some(Identity { manifest, .. }) = guarded else { return Ok((media, Watch::default())) };
        let guard = Arc::new(Guard::new(&media, &catalogue, manifest, self.allow_modified, warn));
        let (media, watch) = (media.with_check(guard.clone()), Watch(Some(guard.clone())));
        // A ROM reads sectors, so nothing shows when it loads a file.
        if has_rom {
            let files = guard.listed_files().map_err(Failure::input)?;
            for file in files.iter().filter(|file| file.size() <= LARGEST_CHECKED_FIRST) {
                media.volume().read_at(file, 0, &mut []).map_err(|error| watch.explain(Failure::input(error)))?;
            }
        }
        Ok((media, watch))
    }
}

fn read(path: &Path) -> Result<Manifest, Failure> {
    let failure = |cause: String| Failure::Input(printable(&format!("{}: {cause}", path.display())));
    let text = read_text(path, TextKind::MANIFEST)?;
    let mut manifest = Manifest::parse(&text).map_err(|error| failure(error.to_string()))?;
    manifest.origin = Some(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
    Ok(manifest)
}
