//! The MEDIA argument.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use spellbound_emu::Media;
use spellbound_libs_shim::demo;
use spellbound_media::text::printable;
use spellbound_media::{Entry, Volume, latin1};

use crate::failure::Failure;
use crate::progress::Bar;
use crate::{output, streams};

/// MEDIA as a command takes it, which may or may not allow it to be left out.
pub trait Argument {
    fn path(&self) -> Option<&Path>;

    /// The media, if the command has opened and identified it already.
    fn opened(&self) -> Option<&Media> {
        None
    }
}

/// Media, and the path that it was opened by.
pub struct Opened<'a>(pub &'a Path, pub &'a Media);

impl Argument for Opened<'_> {
    fn path(&self) -> Option<&Path> {
        Some(self.0)
    }

    fn opened(&self) -> Option<&Media> {
        Some(self.1)
    }
}

impl Argument for Path {
    fn path(&self) -> Option<&Path> {
        Some(self)
    }
}

impl Argument for PathBuf {
    fn path(&self) -> Option<&Path> {
        Some(self)
    }
}

impl Argument for Option<PathBuf> {
    fn path(&self) -> Option<&Path> {
        self.as_deref()
    }
}

pub fn is_demo(path: &Path) -> bool {
    path.as_os_str() == "demo"
}

/// Opens it, and tells the user of its flaws.
pub fn open(path: &Path) -> Result<Media, Failure> {
    let media = if is_demo(path) { demo::disc() } else { Media::open(path).map_err(Failure::input)? };
    output::note_media(&media);
    for warning in media.warnings() {
        streams::say(format_args!("warning: {warning}"));
    }
    if let Some(disc) = media.disc() {
        disc.on_damage(|damage| streams::say(format_args!("warning: {damage}")));
    }
    if let names @ [_, _, ..] = &media.floppies().map(|disk| printable(disk.name())).collect::<Vec<_>>()[..] {
        streams::say(format_args!("{} floppy disks, in this order: {}", names.len(), names.join(", ")));
    }
    Ok(media)
}

/// As [`open`], for a command that reads every file and so has time for the container's checksums.
pub fn open_checked(path: &Path) -> Result<Media, Failure> {
    let media = open(path)?;
    tell_if_unlisted(&media);
    media.disc().map_or(Ok(()), |disc| disc.check_data_files()).map_err(Failure::input)?;
    Ok(media)
}

/// For a command that is about files, which would otherwise show a disk with no file system as an empty one.
pub fn tell_if_unlisted(media: &Media) {
    if let Some(cause) = media.why_unlisted() {
        streams::say(printable(&format!("warning: {cause}")));
    }
}

/// Lays a folder over the media, and says what that changes. A ROM reads sectors, and so cannot see it.
pub fn overlay(media: Media, folder: &Path, has_rom: bool) -> Result<Media, Failure> {
    let (patched, shown) = (media.with_overlay(folder).map_err(Failure::input)?, folder.display());
    output::note_media(&patched);
    output::guard_folder(folder);
    if has_rom {
        streams::say(format_args!(
            "warning: --overlay {shown} has no effect with --rom, which reads the media's own sectors; run without \
             --rom, or master a new image"
        ));
        return Ok(media);
    }
    let paths = |volume: &Volume, only_overlaid: bool| -> Result<HashSet<_>, Failure> {
        let all = files(volume, &volume.root())?;
        Ok(all.iter().filter(|file| !only_overlaid || volume.is_overlaid(file)).map(Entry::path).collect())
    };
    let (patches, originals) = (paths(patched.volume(), true)?, paths(media.volume(), false)?);
    let replaced = patches.intersection(&originals).count();
    streams::say(format_args!("--overlay {shown}: files replaced: {replaced}, added: {}", patches.len() - replaced));
    Ok(patched)
}

/// A file itself, or every file below a directory.
pub fn files(volume: &Volume, top: &Entry) -> Result<Vec<Entry>, Failure> {
    let below = volume.walk(top).map_err(Failure::input)?;
    Ok(below.into_iter().chain([top.clone()]).filter(|entry| !entry.is_directory()).collect())
}

/// Passes a file of any size on, a megabyte at a time.
pub fn read_in_pieces(
    volume: &Volume,
    file: &Entry,
    mut take: impl FnMut(&[u8]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    const PIECE: usize = 1 << 20;
    let mut piece = vec![0; PIECE.min(file.size() as usize)];
    let bar = Bar::new();
    (0..file.size()).step_by(PIECE).try_for_each(|offset| {
        bar.show("reading", offset.into(), file.size().into());
        crate::signals::check()?;
        let count = volume.read_at(file, offset, &mut piece).map_err(Failure::input)?;
        take(&piece[..count])
    })
}

/// The file or directory at a path from the root, which may follow a device or volume name.
pub fn find(media: &Media, path: &str) -> Result<Entry, Failure> {
    let from_root = path.rsplit(':').next().unwrap_or(path);
    let steps: Vec<_> = from_root.split(['/', '\\']).filter(|step| *step != ".").collect();
    let find = |path: &str| media.volume().find(latin1::encode(path)).map_err(Failure::input);
    let absent = || format!("{}: there is no {path:?} on it; `spellbound ls` lists its files", media.name());
    find(from_root)?.or(find(&steps.join("/"))?).ok_or_else(|| Failure::Input(absent()))
}
