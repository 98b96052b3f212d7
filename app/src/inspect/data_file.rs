//! Chooses the report on a file of pictures or objects, by how the file starts.

use std::path::Path;

use serde_json::json;
use spellbound_libs_shim::art::Format;
use spellbound_media::{Entry, Media, latin1};
use spellbound_picture::PictureFile;

use super::drawings::Subject;
use super::{InspectOptions, Report, objects, sprites};
use crate::picture::load;
use spellbound_driver::Error;
use spellbound_driver::media;

/// Far longer than any of the game's.
const MOST_BYTES: usize = 16 << 20;

type Reporter = fn(&Subject) -> Result<Report, Error>;

/// Nothing, unless MEDIA is itself such a file.
pub fn on_host(options: &InspectOptions) -> Result<Option<Report>, Error> {
    let (name, drawings) = (&options.media, &options.drawings);
    if options.path.is_some() || media::is_demo(name) {
        return Ok(None);
    }
    let Some(reporter) = reporter(&load::head(name)) else { return Ok(None) };
    run(reporter, &Subject { name, bytes: &load::bytes(name)?, drawings })
}

/// Nothing, unless the entry is such a file.
pub fn on_media(options: &InspectOptions, media: &Media, entry: &Entry) -> Result<Option<Report>, Error> {
    let (mut head, path) = ([0; 32], latin1::decode(&entry.path()));
    let length = if entry.is_directory() { Ok(0) } else { media.volume().read_at(entry, 0, &mut head) };
    let Some(reporter) = reporter(&head[..length.map_err(Error::input)?]) else {
        return match options.drawings.any_asked() {
            true => {
                Err(Error::input("there is nothing to draw; name a sprite bank, a font, an object file or a picture"))
            }
            false => Ok(None),
        };
    };
    let name = Path::new(&*path);
    load::check_length(name, entry.size().into())?;
    let bytes = media.volume().read(entry).map_err(Error::input)?;
    run(reporter, &Subject { name, bytes: &bytes, drawings: &options.drawings })
}

fn reporter(head: &[u8]) -> Option<Reporter> {
    match Format::of(head) {
        // Text can start with CHAR too, but a font has far fewer than 8,192 glyphs.
        Some(Format::Font) if head.get(4).is_some_and(|&byte| byte >= b' ') => None,
        Some(_) => Some(sprites::report),
        None if objects::recognises(head) => Some(objects::report),
        None if PictureFile::recognises(head) => Some(sprites::picture_file),
        None => None,
    }
}

fn run(reporter: Reporter, subject: &Subject) -> Result<Option<Report>, Error> {
    if subject.drawings.obj.is_some() && !objects::recognises(subject.bytes) {
        return Err(Error::about(subject.name, "it holds no objects for --obj to write"));
    }
    if subject.bytes.len() > MOST_BYTES && !PictureFile::recognises(subject.bytes) {
        return Err(Error::about(subject.name, format!("it is too large: the limit is {} MB", MOST_BYTES >> 20)));
    }
    let mut report = reporter(subject)?;
    if !subject.drawings.any_asked() {
        let obj = if objects::recognises(subject.bytes) { ", --obj FILE.obj" } else { "" };
        report.text += &format!("\nTo see it, add --png FILE.png{obj} or --export DIR.\n");
    }
    // Every report has the keys of the scan, which finds no program here.
    for key in ["programs", "modules", "packed_files"] {
        report.json[key] = json!([]);
    }
    Ok(Some(report))
}

impl Report {
    /// Adds what the published descriptions of a format leave open.
    pub(super) fn with_doubts(mut self, doubts: &[&str]) -> Self {
        self.text += "\nUncertain:\n";
        self.text.extend(doubts.iter().map(|doubt| format!("  ? {doubt}\n")));
        self.json["uncertain"] = json!(doubts);
        self
    }
}
