//! Which disc a job was given: the user's manifests, and verified loading.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spellbound_emu::Advice;
use spellbound_emu::OsOptions;
use spellbound_libs_shim::titles::{Catalogue, Guard, GuardWarning, Identity, Manifest};
use spellbound_media::text::printable;
use spellbound_media::{Media, Start, latin1};

use crate::advice;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::Setting;
use crate::text_file::{TextKind, read_text};

/// Under a ROM, listed files up to this size are checked before the machine starts.
const MAX_SIZE_CHECKED_FIRST: u32 = 1 << 20;

/// The options of verified loading.
#[derive(Clone, Debug, Default)]
pub struct IdentityOptions {
    /// Title manifests to know, besides the built-in ones and those in [`user_folder`].
    pub manifests: Vec<PathBuf>,
    /// Go on when a file does not match the disc's manifest.
    pub allow_modified: bool,
}

/// Knows whether verified loading is why a run stopped.
#[derive(Default)]
pub(crate) struct Verifier(Option<Arc<Guard>>);

impl Verifier {
    /// Turns bad input into a refusal if the guard has made one. That is for a file that the host itself has read, since a
    /// read by the guest gives a fault that says so.
    pub fn explain(&self, context: &Context, failure: Error) -> Error {
        match failure {
            Error::Input(message) if self.0.as_ref().is_some_and(|guard| guard.has_refused()) => {
                Error::Modified(advice::advised(context, &message, &[Advice::AllowModified]))
            }
            other => other,
        }
    }
}

/// Where the user keeps title manifests.
pub fn user_folder() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("spellbound").join("manifests"))
}

/// The disc's name, and whose word that is.
pub fn name(identity: &Identity) -> String {
    let origin = identity.manifest.origin.as_ref().map_or(String::new(), |origin| format!(" ({origin})"));
    identity.name() + &origin
}

impl IdentityOptions {
    /// Every manifest that is known. A bad one in the user's folder is only a warning, since it may be another disc's.
    pub fn catalogue(&self, context: &Context) -> Result<Catalogue> {
        let listing = user_folder().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let mut kept: Vec<_> = listing.map(|entry| entry.path()).collect();
        kept.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) && path.is_file());
        kept.sort();
        let mut catalogue = Catalogue::built_in();
        for path in kept {
            match read(context, &path) {
                Ok(manifest) => catalogue.add(manifest),
                Err(failure) => context.warn(format_args!("{failure}; this manifest is not used")),
            }
        }
        self.manifests.iter().try_for_each(|path| read(context, path).map(|manifest| catalogue.add(manifest)))?;
        Ok(catalogue)
    }

    /// What holds the files of a known disc to its manifest, for a command that runs no guest.
    pub fn guard(&self, context: &Context, media: &Media) -> Result<Option<Guard>> {
        let catalogue = self.catalogue(context)?;
        let identity = media.disc().and_then(|_| catalogue.identify(media)).filter(Identity::lists_files);
        Ok(identity
            .map(|identity| Guard::new(media, &catalogue, identity.manifest, self.allow_modified, warner(context))))
    }

    /// Gives an install the assigns of its title's manifest and, if it has no boot script, the program to start.
    pub(crate) fn prepare_release(&self, context: &Context, media: &Media, os: &mut OsOptions) -> Result<()> {
        if media.disc().is_some() {
            return Ok(());
        }
        let catalogue = self.catalogue(context)?;
        let Some(manifest) = catalogue.identify_release(media) else {
            if !self.manifests.is_empty() {
                let setting = context.setting(Setting::Manifest);
                context.warn(format_args!("{} is not a CD, so {setting} has no effect on its run", media.name()));
            }
            return Ok(());
        };
        let is_named = |name: &str, other: &[u8]| latin1::same_name(&latin1::encode(name.trim_end_matches(':')), other);
        let is_free = |name: &&String| {
            !is_named(name, media.volume().name())
                && !os.assigns.iter().any(|(own, _)| is_named(own, &latin1::encode(name)))
        };
        let added: Vec<_> = manifest.assigns.iter().filter(is_free).cloned().collect();
        if !added.is_empty() {
            let (media, title, names) = (media.name(), manifest.title(), added.join(":, "));
            context.notice(format_args!("{media}: the manifest of {title} assigns {names}: to its root"));
        }
        os.assigns.splice(..0, added.into_iter().map(|name| (name, "SYS:".into())));
        let is_chosen = os.startup.is_some() || os.start.is_some() || !matches!(media.start(), Start::BootScript);
        let is_here = |path: &&String| media.volume().resolve(path).is_ok_and(|found| found.is_some());
        if !is_chosen
            && media.boot_script().is_err()
            && let Some(program) = manifest.starts.iter().find(is_here)
        {
            context.notice(format_args!("{}: it has no boot script, so {program} is started", media.name()));
            os.startup = Some(latin1::encode(&format!("\"{program}\"\n")));
        }
        Ok(())
    }

    /// Says which disc this is, and has its listed files checked as they are read.
    pub(crate) fn identify(&self, context: &Context, media: Media, has_rom: bool) -> Result<(Media, Verifier)> {
        if media.disc().is_none() {
            return Ok((media, Verifier::default()));
        }
        let catalogue = self.catalogue(context)?;
        let identity = catalogue.identify(&media);
        let guarded = identity.filter(Identity::lists_files);
        let which = identity.as_ref().map_or("an unknown disc".to_owned(), name);
        let how = if guarded.is_some() { "its files are checked as they load" } else { "it runs unverified" };
        context.notice(format_args!("{}: {which}; {how}", media.name()));
        if let Some(warning) = identity.and_then(|identity| identity.audio_warning(&media)) {
            context.warn(format_args!("{}: {warning}", media.name()));
        }
        let Some(Identity { manifest, .. }) = guarded else { return Ok((media, Verifier::default())) };
        let guard = Arc::new(Guard::new(&media, &catalogue, manifest, self.allow_modified, warner(context)));
        let (media, verifier) = (media.with_check(guard.clone()), Verifier(Some(guard.clone())));
        // A ROM reads sectors, so nothing shows when it loads a file.
        if has_rom {
            let files = guard.listed_files().map_err(Error::input)?;
            for file in files.iter().filter(|file| file.size() <= MAX_SIZE_CHECKED_FIRST) {
                media.volume().read_at(file, 0, &mut []).map_err(|error| advice::error(context, &error.into()))?;
            }
        }
        Ok((media, verifier))
    }
}

fn warner(context: &Context) -> impl Fn(GuardWarning) + Send + Sync + 'static {
    let context = context.host_only();
    move |warning| match warning {
        GuardWarning::Allowed(_) => {
            context.warn(format_args!("{warning}, as {} asks", context.setting(Setting::AllowModified)))
        }
        _ => context.warn(warning),
    }
}

fn read(context: &Context, path: &Path) -> Result<Manifest> {
    let failure = |cause: String| Error::Input(printable(&format!("{}: {cause}", path.display())));
    let text = read_text(context, path, TextKind::MANIFEST)?;
    let mut manifest = Manifest::parse(&text).map_err(|error| failure(error.to_string()))?;
    manifest.origin = Some(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
    Ok(manifest)
}
