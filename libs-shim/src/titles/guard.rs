//! Verified loading: holds each listed file to its manifest when it is first read.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use spellbound_media::{Entry, FileCheck, Media, MediaError, latin1};

use super::Catalogue;
use super::files::{self, Files};
use super::manifest::{File, Manifest};
use super::tracks::Tracks;

/// A mismatch that stops nothing. Each text names the file and says how it differs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GuardWarning {
    /// The file is used because modified files are allowed.
    #[error("{0}; it is used")]
    Allowed(String),
    /// The file is used because the disc is known to be good.
    #[error("{0}; but the data track's hash is right, so the disc is good and the manifest is wrong")]
    ManifestWrong(String),
    /// The file is used because the disc is a good one of another pressing, which has the second text as its name.
    #[error("{0}; but the data track's hash shows a good {1}")]
    OtherPressing(String, String),
    /// A mismatch has started a reading of the data track that takes some seconds.
    #[error("a file is not as expected; reading the data track to see whether the disc is good")]
    HashingTrack,
}

/// Verified loading, as a check for [`Media::with_check`]: it holds each listed file to the disc's manifest when the
/// file is first read.
pub struct Guard {
    /// The media without this check, so that the guard itself can read it.
    media: Media,
    catalogue: Catalogue,
    manifest: Manifest,
    /// Indices into the manifest's files, by [`files::key`].
    listed: HashMap<Vec<u8>, Vec<usize>>,
    allows_modified: bool,
    warn: AssertUnwindSafe<Box<dyn Fn(GuardWarning) + Send + Sync>>,
    verdicts: Mutex<HashMap<Vec<u8>, Result<(), String>>>,
    /// The manifest that has the hash of the data track, once a mismatch has made that worth knowing.
    confirmed: OnceLock<Option<Manifest>>,
    has_refused: AtomicBool,
}

impl Guard {
    /// Guards media that `catalogue` has identified as `manifest`'s. A mismatch that stops nothing goes to `warn`.
    pub fn new(
        media: &Media,
        catalogue: &Catalogue,
        manifest: &Manifest,
        allows_modified: bool,
        warn: impl Fn(GuardWarning) + Send + Sync + 'static,
    ) -> Self {
        let mut listed = HashMap::<_, Vec<_>>::new();
        for (place, file) in manifest.files.iter().enumerate() {
            listed.entry(files::key(&file.path)).or_default().push(place);
        }
        Self {
            media: media.clone(),
            catalogue: catalogue.clone(),
            manifest: manifest.clone(),
            listed,
            allows_modified,
            warn: AssertUnwindSafe(Box::new(warn)),
            verdicts: Mutex::default(),
            confirmed: OnceLock::new(),
            has_refused: false.into(),
        }
    }

    /// Whether it has stopped a read.
    pub fn has_refused(&self) -> bool {
        self.has_refused.load(Ordering::Relaxed)
    }

    /// The listed files, for a guest that reads sectors and so must have them checked beforehand.
    pub fn listed_files(&self) -> Result<Vec<Entry>, MediaError> {
        let mut all = Files::of(self.media.volume())?.all;
        all.retain(|file| self.listing(file).is_some());
        Ok(all)
    }

    fn listing(&self, file: &Entry) -> Option<&File> {
        let path = file.path();
        let under = |key: &[u8]| self.listed.get(&latin1::folded(key)).into_iter().flatten();
        let listing = |&place: &usize| &self.manifest.files[place];
        let by_path = under(&path).map(listing).min_by_key(|listed| files::plain(&listed.path) != path);
        by_path.or_else(|| under(file.name()).map(listing).find(|listed| listed.anywhere))
    }

    fn compare(&self, file: &Entry) -> Result<(), String> {
        let Some(listed) = self.listing(file) else { return Ok(()) };
        let Err(difference) = files::compare(self.media.volume(), file, listed) else { return Ok(()) };
        let mismatch = format!("does not match the manifest of {}: {difference}", self.manifest.name());
        let (warn, named) =
            (&self.warn.0, format!("{}: \"{}\" {mismatch}", self.media.name(), latin1::decode(&file.path())));
        if self.allows_modified {
            warn(GuardWarning::Allowed(named));
            return Ok(());
        }
        match self.confirmed.get_or_init(|| self.confirm()) {
            Some(good) if *good == self.manifest => warn(GuardWarning::ManifestWrong(named)),
            Some(other) => warn(GuardWarning::OtherPressing(named, other.name())),
            None => {
                self.has_refused.store(true, Ordering::Relaxed);
                return Err(format!("{mismatch}; the image is damaged or modified"));
            }
        }
        Ok(())
    }

    fn confirm(&self) -> Option<Manifest> {
        /// A track with more sectors than this takes seconds to read.
        const MAX_QUICK_SECTORS: u64 = 20_000;
        let mut announce = |_: &str, done, sectors| {
            if done == 0 && sectors > MAX_QUICK_SECTORS {
                (self.warn.0)(GuardWarning::HashingTrack);
            }
        };
        self.catalogue.confirm(Some(&self.manifest), &mut Tracks::of(self.media.disc()?), &mut announce).cloned()
    }
}

impl FileCheck for Guard {
    fn check(&self, file: &Entry) -> Result<(), String> {
        let mut verdicts = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        verdicts.entry(file.path()).or_insert_with(|| self.compare(file)).clone()
    }
}
