//! Tells a file's format from its content. The name matters only where the content has no signature, and in errors.

use std::path::Path;

use crate::blob::Blob;
use crate::disc::{Layout, ccd, chd, cue, no_volume};
use crate::error::Result;
use crate::floppy::Adf;
use crate::hunk;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Program,
    Disc(DiscFormat),
    Floppy(FloppyFormat),
    Archive(ArchiveFormat),
}

#[derive(Clone, Copy)]
pub(crate) enum DiscFormat {
    /// The sectors of a data track, with no table of contents.
    Image(Layout),
    CueSheet,
    CloneCd,
    Chd,
}

#[derive(Clone, Copy)]
pub(crate) enum FloppyFormat {
    Adf,
    Dms,
}

#[derive(Clone, Copy)]
pub(crate) enum ArchiveFormat {
    Zip,
    Lha,
}

const USE_INSTEAD: &str =
    "give a .cue, an .iso, a .chd, a .zip, an .lha, an .adf, a .dms, a folder or an AmigaDOS program";

pub(crate) fn recognise(blob: &Blob) -> Result<Format> {
    if blob.len == 0 {
        return Err(blob.error("the file is empty"));
    }
    let head = blob.read_up_to(0, 16 << 10)?;
    if hunk::has_magic(&head) {
        return Ok(Format::Program);
    }
    if head.starts_with(chd::MAGIC) {
        return Ok(Format::Disc(DiscFormat::Chd));
    }
    if matches!(head[..], [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..]) {
        return Ok(Format::Archive(ArchiveFormat::Zip));
    }
    if head.starts_with(b"DMS!") {
        return Ok(Format::Floppy(FloppyFormat::Dms));
    }
    if let Some(cause) = unsupported_by_content(&head).or(Adf::other_kind(&head)) {
        return Err(blob.error(cause));
    }
    if let Some(layout) = Layout::detect(blob, 0)? {
        return Ok(Format::Disc(DiscFormat::Image(layout)));
    }
    // The name of the first file's method, such as -lh5-.
    if matches!(head[..], [_, _, b'-', b'l', b'h' | b'z', _, b'-', ..]) {
        return Ok(Format::Archive(ArchiveFormat::Lha));
    }
    let extension = Path::new(&blob.name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension == "cue" || cue::looks_like_a_sheet(&head) {
        return Ok(Format::Disc(DiscFormat::CueSheet));
    }
    if ccd::looks_like_one(&head) {
        return Ok(Format::Disc(DiscFormat::CloneCd));
    }
    if Adf::is_likely(&head, &extension, blob.len) {
        return Ok(Format::Floppy(FloppyFormat::Adf));
    }
    Err(blob.error(match extension.as_str() {
        "iso" | "bin" | "img" => no_volume(blob.len),
        "chd" => "not a CHD, nor any other disc image: it does not start with MComprHD".to_owned(),
        "zip" => "not a zip, nor a disc image: it does not start with PK".to_owned(),
        _ => format!(
            "not a disc image, a cue sheet or an AmigaDOS program: it has no ISO 9660 descriptor and no HUNK_HEADER; \
             {USE_INSTEAD}"
        ),
    }))
}

fn unsupported_by_content(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [b'7', b'z', 0xBC, 0xAF, ..] | [b'R', b'a', b'r', b'!', ..] | [0x1F, 0x8B, 8, ..] => {
            "this is a compressed archive; unpack it first"
        }
        _ => return None,
    })
}
