//! A folder or a program as a CD, since a ROM can reach nothing else of the host's.

use std::collections::BTreeSet;

use spellbound_media::{Entry, IsoBuilder, Media, MediaError, Start, Volume, latin1};

use super::bad_rom;
use crate::{Event, Fault};

/// The image is made in memory, so its size and its count of files are limited.
const MAX_BYTES: u64 = 256 << 20;
const MAX_ENTRIES: usize = 20_000;
const MAX_NAME_LEN: usize = 30;
const SCRIPT: &str = "S/Startup-Sequence";

/// A disc that boots as the media would. What has to be left off it is added to `warnings`.
pub(crate) fn master(media: &Media, arguments: &[String], warnings: &mut Vec<Event>) -> Result<Media, Fault> {
    let volume = media.volume();
    let program = if let Start::Program(program) = media.start() { Some(program) } else { None };
    let too_large = format!("over {} MB or {MAX_ENTRIES} files, too much to put on a CD for a ROM", MAX_BYTES >> 20);
    let mut entries = match (choose(volume, warnings)?, program) {
        (Some(entries), _) => entries,
        (None, Some(_)) => {
            warnings.push(Event::Notice(format!(
                "warning: {}: its folder holds {too_large}, so it runs alone",
                media.name()
            )));
            Vec::new()
        }
        (None, None) => return Err(bad_rom(media.name(), format!("it holds {too_large}"))),
    };
    let mut builder = IsoBuilder::new(&shortened(volume.name()));
    if let Some(program) = program {
        let name = shortened(program.name());
        let is_replaced = |entry: &Entry| {
            [name.as_str(), SCRIPT].iter().any(|ours| latin1::same_name(&entry.path(), &latin1::encode(ours)))
        };
        entries.retain(|entry| !is_replaced(entry));
        let words = [format!(":{name}")].into_iter().chain(arguments.iter().cloned()).map(quoted);
        builder.file(SCRIPT, latin1::encode(&(words.collect::<Vec<_>>().join(" ") + "\n")));
        builder.file(&name, volume.read(program)?);
    } else {
        media.boot_script()?;
    }
    for entry in entries {
        let path = latin1::decode(&entry.path());
        if entry.is_directory() {
            builder.directory(&path);
        } else {
            let mut bytes = vec![0; entry.size() as usize];
            volume.read_at(&entry, 0, &mut bytes)?;
            builder.file(&path, bytes);
        }
    }
    Ok(Media::from_iso_bytes(media.name(), builder.build()?)?)
}

/// Everything that a CD can hold, or `None` if that is too much.
fn choose(volume: &Volume, warnings: &mut Vec<Event>) -> Result<Option<Vec<Entry>>, MediaError> {
    let (mut chosen, mut left_off, mut directories, mut bytes) = (Vec::new(), Vec::new(), vec![volume.root()], 0);
    while let Some(directory) = directories.pop() {
        let mut names = BTreeSet::new();
        for entry in volume.list(&directory)? {
            let name: Vec<u8> = entry.name().iter().copied().map(latin1::to_upper).collect();
            let is_plain = !name.iter().any(|&byte| is_forbidden(byte.into())) && !name.ends_with(b".");
            if name.len() > MAX_NAME_LEN || !is_plain || !names.insert(name) {
                left_off.push(entry);
                continue;
            }
            bytes += u64::from(entry.size());
            directories.extend(entry.is_directory().then(|| entry.clone()));
            chosen.push(entry);
            if bytes > MAX_BYTES || chosen.len() > MAX_ENTRIES {
                return Ok(None);
            }
        }
    }
    if let Some(first) = left_off.first() {
        let (count, name) = (left_off.len(), latin1::decode(&first.path()));
        warnings.push(Event::Notice(format!(
            "warning: names that AmigaDOS cannot hold are left off the CD: {count}, such as {name:?}"
        )));
    }
    Ok(Some(chosen))
}

fn shortened(name: &[u8]) -> String {
    let name = latin1::decode(&name[..name.len().min(MAX_NAME_LEN)]).replace(is_forbidden, "_");
    if name.is_empty() || name.ends_with('.') { name.trim_end_matches('.').to_owned() + "_" } else { name }
}

fn is_forbidden(character: char) -> bool {
    character.is_control() || ":/;".contains(character)
}

/// One word of a shell's command line.
fn quoted(word: String) -> String {
    if !word.is_empty() && !word.contains([' ', '\t', '\n', '"', ';', '<', '>']) {
        return word;
    }
    format!("\"{}\"", word.replace('*', "**").replace('"', "*\"").replace('\n', "*N"))
}
