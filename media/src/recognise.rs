//! Tells what a file is. Content decides; the name only chooses the complaint about a file that is nothing we know.

use std::path::Path;

use crate::adf::Adf;
use crate::disc::{Layout, ccd, chd, cue};
use crate::error::Result;
use crate::hunk;
use crate::source::Source;

pub(crate) enum Format {
    Program,
    Image(Layout),
    CueSheet,
    CloneCd,
    Chd,
    Zip,
    Floppy,
}

const USE_INSTEAD: &str = "give a .cue, an .iso, a .chd, a .zip, an .adf, a folder or an AmigaDOS program";

pub(crate) fn recognise(source: &Source) -> Result<Format> {
    if source.len == 0 {
        return Err(source.error("the file is empty"));
    }
    let head = source.read_up_to(0, 16 << 10)?;
    if hunk::has_magic(&head) {
        return Ok(Format::Program);
    }
    if head.starts_with(chd::MAGIC) {
        return Ok(Format::Chd);
    }
    if matches!(head[..], [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..]) {
        return Ok(Format::Zip);
    }
    if let Some(cause) = unsupported_by_content(&head).or(Adf::other_kind(&head)) {
        return Err(source.error(cause));
    }
    if let Some(layout) = Layout::detect(source, 0)? {
        return Ok(Format::Image(layout));
    }
    let extension = Path::new(&source.name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension == "cue" || cue::looks_like_a_sheet(&head) {
        return Ok(Format::CueSheet);
    }
    if ccd::looks_like_one(&head) {
        return Ok(Format::CloneCd);
    }
    if Adf::is_likely(&head, &extension, source.len) {
        return Ok(Format::Floppy);
    }
    Err(source.error(match extension.as_str() {
        "iso" | "bin" | "img" => no_volume(source.len),
        "chd" => "not a CHD, nor any other disc image: it does not start with MComprHD".to_owned(),
        "zip" => "not a zip, nor a disc image: it does not start with PK".to_owned(),
        _ => format!(
            "not a disc image, a cue sheet or an AmigaDOS program: it has no ISO 9660 descriptor and no HUNK_HEADER; \
             {USE_INSTEAD}"
        ),
    }))
}

/// Why an image of this length shows no file system.
pub(crate) fn no_volume(len: u64) -> String {
    if len < 17 * 2048 {
        format!("cut short, or not a disc image: its {len} bytes end before the ISO 9660 descriptor in sector 16")
    } else {
        "no ISO 9660 volume descriptor in sector 16; if this is one track of a disc, give its cue sheet".to_owned()
    }
}

fn unsupported_by_content(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [b'7', b'z', 0xBC, 0xAF, ..] | [b'R', b'a', b'r', b'!', ..] | [0x1F, 0x8B, 8, ..] => {
            "this is a compressed archive; unpack it first"
        }
        _ => return None,
    })
}
