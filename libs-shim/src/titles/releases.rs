//! Releases that are not CDs: sets of floppy disks, and WHDLoad installs.

use spellbound_media::Media;

use super::check::Check;
use super::files;
use super::hashes::{Hash, Hasher};
use super::manifest::{Image, Manifest, Medium};

/// Whether the media is some copy of the manifest's title, on the same medium. It reads no file.
pub(super) fn resembles(manifest: &Manifest, media: &Media) -> bool {
    let medium = match (media.disc(), media.floppy()) {
        (Some(_), _) => return false,
        (_, Some(_)) => Medium::Floppy,
        _ => Medium::Whdload,
    };
    let has_file = |path: &String| media.volume().find(files::plain(path)).is_ok_and(|found| found.is_some());
    let has_files = !manifest.known_by.is_empty() && manifest.known_by.iter().all(has_file);
    let slaves = manifest.slave.as_ref().zip(media.whdload_slave());
    let has_slave = slaves.is_some_and(|(part, name)| name.to_lowercase().contains(&part.to_lowercase()));
    manifest.medium == medium && (has_files || has_slave)
}

/// The sizes and hashes of the files that some media was opened from.
pub(super) struct Images {
    found: Vec<(u64, Hash<40>)>,
    disks: usize,
}

impl Images {
    /// A file that cannot be read matches nothing.
    pub fn of(media: &Media) -> Self {
        let describe = |bytes: Vec<u8>| {
            let mut hasher = Hasher::default();
            hasher.add(&bytes);
            (bytes.len() as u64, hasher.finish().sha1)
        };
        let found = media.image_files().iter().filter_map(|file| file.read().ok()).map(describe).collect();
        Self { found, disks: media.floppies().count() }
    }

    fn has(&self, listed: &Image) -> bool {
        self.found.iter().any(|(size, sha1)| *size == listed.size && listed.sha1.starts(sha1))
    }

    /// Whether the manifest's first image, which is the one that boots, is among them.
    pub fn confirm(&self, manifest: &Manifest) -> bool {
        manifest.images.first().is_some_and(|first| self.has(first))
    }

    /// An image that is absent fails only if there are enough disks for the whole set.
    pub fn check(&self, manifest: &Manifest) -> Vec<Check> {
        let check = |listed: &Image| match self.has(listed) {
            true => Check::new(&listed.name, Ok(format!("size {}, SHA-1 {}", listed.size, listed.sha1.short()))),
            false if self.disks < manifest.images.len() => Check::not_applicable(&listed.name, "it was not given"),
            false => Check::new(&listed.name, Err(format!("no image has SHA-1 {}", listed.sha1))),
        };
        manifest.images.iter().map(check).collect()
    }
}
