//! Opening the media that a user names, and finding its files.

use std::collections::HashSet;
use std::path::Path;

use spellbound_emu::Media;
use spellbound_libs_shim::demo;
use spellbound_media::{Entry, Volume, latin1};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::{Command, Setting};

/// The word that stands for the demo disc wherever a path to media may.
pub const DEMO: &str = "demo";

/// Whether it is [`DEMO`].
pub fn is_demo(path: &Path) -> bool {
    path.as_os_str() == DEMO
}

/// Opens it, and warns of what is wrong with it.
pub fn open(context: &Context, path: &Path) -> Result<Media> {
    let media = if is_demo(path) { demo::disc() } else { Media::open(path).map_err(Error::input)? };
    context.claims().note_media(&media);
    media.warnings().iter().for_each(|warning| context.warn(warning));
    if let Some(disc) = media.disc() {
        let host = context.host_only();
        disc.on_damage(move |damage| host.warn(damage));
    }
    if let names @ [_, _, ..] = &media.floppies().map(|disk| disk.name()).collect::<Vec<_>>()[..] {
        context.notice(format_args!("{} floppy disks, in this order: {}", names.len(), names.join(", ")));
    }
    Ok(media)
}

/// As [`open`], for a job that reads every file and so has time for the container's checksums.
pub fn open_checked(context: &Context, path: &Path) -> Result<Media> {
    let media = open(context, path)?;
    warn_if_unlisted(context, &media);
    media.disc().map_or(Ok(()), |disc| disc.check_data_files()).map_err(Error::input)?;
    Ok(media)
}

/// For a job that is about files, which would otherwise show a disk with no file system as an empty one.
pub fn warn_if_unlisted(context: &Context, media: &Media) {
    media.why_unlisted().into_iter().for_each(|cause| context.warn(cause));
}

/// Lays a folder over the media, and says what that changes. A ROM reads sectors, and so cannot see it.
pub(crate) fn overlay(context: &Context, media: Media, folder: &Path, has_rom: bool) -> Result<Media> {
    let patched = media.with_overlay(folder).map_err(Error::input)?;
    let overlay = context.setting_as(Setting::Overlay, folder.display());
    context.claims().note_media(&patched);
    context.claims().guard_folder(folder);
    if has_rom {
        let rom = context.setting(Setting::Rom);
        context.warn(format_args!(
            "{overlay} has no effect with {rom}, which reads the media's own sectors; run without {rom}, or master a \
             new image"
        ));
        return Ok(media);
    }
    let paths = |volume: &Volume, only_overlaid: bool| -> Result<HashSet<_>> {
        let all = files(volume, &volume.root())?;
        Ok(all.iter().filter(|file| !only_overlaid || volume.is_overlaid(file)).map(Entry::path).collect())
    };
    let (patches, originals) = (paths(patched.volume(), true)?, paths(media.volume(), false)?);
    let replaced = patches.intersection(&originals).count();
    context.notice(format_args!("{overlay}: files replaced: {replaced}, added: {}", patches.len() - replaced));
    Ok(patched)
}

/// A file itself, or every file below a directory.
pub fn files(volume: &Volume, top: &Entry) -> Result<Vec<Entry>> {
    let below = volume.walk(top).map_err(Error::input)?;
    Ok(below.into_iter().chain([top.clone()]).filter(|entry| !entry.is_directory()).collect())
}

/// Passes a file of any size on, a megabyte at a time.
pub fn read_in_pieces(
    context: &Context,
    volume: &Volume,
    file: &Entry,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    const PIECE: usize = 1 << 20;
    let mut piece = vec![0; PIECE.min(file.size() as usize)];
    let read = (0..file.size()).step_by(PIECE).try_for_each(|offset| {
        context.show_progress("reading", offset.into(), file.size().into());
        if context.is_interrupted() {
            return Err(Error::input("interrupted"));
        }
        let count = volume.read_at(file, offset, &mut piece).map_err(Error::input)?;
        take(&piece[..count])
    });
    context.end_progress();
    read
}

/// The file or directory at a path from the root, which may follow a device or volume name.
pub fn find(context: &Context, media: &Media, path: &str) -> Result<Entry> {
    let from_root = path.rsplit(':').next().unwrap_or(path);
    let steps: Vec<_> = from_root.split(['/', '\\']).filter(|step| *step != ".").collect();
    let find = |path: &str| media.volume().find(latin1::encode(path)).map_err(Error::input);
    let absent = || {
        format!("{}: there is no {path:?} on it; {} lists its files", media.name(), context.command(Command::ListFiles))
    };
    find(from_root)?.or(find(&steps.join("/"))?).ok_or_else(|| Error::Input(absent()))
}
