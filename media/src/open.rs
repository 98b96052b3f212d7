//! Turns a path into [`Media`], going down through folders and archives to what can be run.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use crate::archive::Archive;
use crate::blob::Blob;
use crate::error::{MediaError, Result};
use crate::format::{FloppyFormat, Format, recognise};
use crate::locate::{Found, Item, OpenLog, what_to_boot};
use crate::media::{Media, Start};
use crate::volume::Volume;
use crate::{disc, floppy, hunk, latin1};

/// An archive may hold an archive, but that one may not hold a third.
const MAX_NESTING: usize = 2;
/// Far more than any game has.
const MAX_FLOPPIES: usize = 32;

pub(crate) fn open(path: &Path) -> Result<Media> {
    let mut log = OpenLog::default();
    let mut media = open_item(&Item::host(path), &mut log, 0)?;
    media.warnings.splice(..0, log.warnings);
    media.host_files = log.host_files;
    Ok(media)
}

/// `nesting` counts the archives that the item is inside.
fn open_item(item: &Item, log: &mut OpenLog, nesting: usize) -> Result<Media> {
    if item.is_directory {
        return match what_to_boot(item)? {
            Found::File(file) => open_item(&file, log, nesting),
            Found::Files(folder) => Ok(Media::without_disc(folder.volume()?, Start::BootScript)),
            Found::Floppies(first, later) => open_floppies(item, &first, &later, log),
        };
    }
    let blob = log.open(item)?;
    match recognise(&blob)? {
        Format::Program => open_program(item, &blob),
        Format::Disc(format) => Media::from_disc(disc::open(format, item, &blob, log)?),
        Format::Floppy(format) => open_floppy(format, &blob, log),
        Format::Archive(_) if nesting == MAX_NESTING => {
            Err(blob.error(format!("zips nest more than {MAX_NESTING} deep; unpack it")))
        }
        Format::Archive(format) => {
            open_item(&Item::archived(&Arc::new(Archive::read(format, &blob)?), 0), log, nesting + 1)
        }
    }
}

fn open_floppy(format: FloppyFormat, blob: &Blob, log: &mut OpenLog) -> Result<Media> {
    let mut warnings = Vec::new();
    let tree = floppy::open(format, blob, &mut warnings)?;
    warnings.into_iter().for_each(|warning| log.warn(warning));
    Ok(Media::without_disc(Volume::from_adf(tree), Start::BootBlock))
}

fn open_floppies(set: &Item, first: &Item, later: &[Item], log: &mut OpenLog) -> Result<Media> {
    if later.len() >= MAX_FLOPPIES {
        let cause =
            format!("it holds more than {MAX_FLOPPIES} floppy disks; unpack it, and name the one that you mean");
        return Err(MediaError::new(set.label(), cause));
    }
    let mut media = open_floppy(FloppyFormat::Adf, &log.open(first)?, log)?;
    for item in later {
        media.later_floppies.extend(open_floppy(FloppyFormat::Adf, &log.open(item)?, log)?.floppy().cloned());
    }
    Ok(media)
}

/// A program's volume is the folder that it is in.
fn open_program(item: &Item, blob: &Blob) -> Result<Media> {
    if blob.len > Volume::MAX_READ {
        return Err(blob.error(format!("too large for a program, at {} bytes", blob.len)));
    }
    hunk::parse(&blob.name, &blob.read_up_to(0, blob.len)?)?;
    let Some(path) = item.host_path() else {
        let volume = item.parent().volume()?;
        let start = Media::program_in(&volume, &latin1::file_name(&item.name))?;
        return Ok(Media::without_disc(volume, start));
    };
    let real = fs::canonicalize(path).map_err(|error| MediaError::io(&blob.name, &error))?;
    let volume = Volume::from_folder(real.parent().unwrap_or(&real), path)?;
    let program = volume.host_file(&real).ok_or_else(|| blob.error("cannot be found in its own folder"))?;
    Ok(Media::without_disc(volume, Start::Program(program)))
}
