//! Tells a file's format from its content. The name matters only where the content has no signature, and in errors.

use std::path::Path;

use crate::blob::Blob;
use crate::disc::{Layout, ccd, chd, cue, mds, no_volume, nrg};
use crate::error::Result;
use crate::floppy::Adf;
use crate::{hardfile, hunk};

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Program,
    Disc(DiscFormat),
    Floppy(FloppyFormat),
    Hardfile,
    Archive(ArchiveFormat),
    /// An `.m3u` list of disks.
    Playlist,
}

#[derive(Clone, Copy)]
pub(crate) enum DiscFormat {
    /// The sectors of a data track, with no table of contents.
    Image(Layout),
    CueSheet,
    CloneCd,
    Mds,
    Nero,
    Chd,
}

#[derive(Clone, Copy)]
pub(crate) enum FloppyFormat {
    Adf,
    ExtendedAdf,
    Dms,
    Ipf,
}

#[derive(Clone, Copy)]
pub(crate) enum ArchiveFormat {
    Zip,
    Lha,
    Lzx,
    SevenZip,
    /// One compressed file.
    Stream(Compression),
}

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

const USE_INSTEAD: &str = "give a disc image or its cue sheet, a floppy image, a hardfile, an archive, a folder or an \
                           AmigaDOS program";

pub(crate) fn recognise(blob: &Blob) -> Result<Format> {
    if blob.len == 0 {
        return Err(blob.error("the file is empty"));
    }
    let (head, extension) = (blob.read_up_to(0, 16 << 10)?, Path::new(&blob.name).extension().unwrap_or_default());
    let extension = extension.to_string_lossy().to_lowercase();
    if let Some(format) = by_signature(&head) {
        return Ok(format);
    } else if let Some(advice) = unsupported(&head) {
        return Err(blob.error(advice));
    }
    // Nero's signature is at the end, which is costly to reach in a zip.
    if (extension == "nrg" || !blob.is_sequential()) && nrg::chunks_offset(blob)?.is_some() {
        return Ok(Format::Disc(DiscFormat::Nero));
    } else if let Some(layout) = Layout::detect(blob, 0)? {
        return Ok(Format::Disc(DiscFormat::Image(layout)));
    }
    Ok(match extension.as_str() {
        // The name of the first file's method, such as -lh5-.
        _ if matches!(head[..], [_, _, b'-', b'l', b'h' | b'z', _, b'-', ..]) => Format::Archive(ArchiveFormat::Lha),
        _ if extension == "cue" || cue::looks_like_a_sheet(&head) => Format::Disc(DiscFormat::CueSheet),
        _ if ccd::looks_like_one(&head) => Format::Disc(DiscFormat::CloneCd),
        "m3u" | "m3u8" => Format::Playlist,
        "nrg" => Format::Disc(DiscFormat::Nero),
        _ if hardfile::is_likely(blob, &head, &extension) => Format::Hardfile,
        _ if Adf::is_likely(&head, &extension, blob.len) => Format::Floppy(FloppyFormat::Adf),
        _ => return Err(blob.error(why_unknown(&extension, blob.len))),
    })
}

/// What a file is, such as `a floppy image`, if it starts with the signature of a format that opens as media.
pub fn describe_signature(head: &[u8]) -> Option<&'static str> {
    Some(match by_signature(head)? {
        Format::Program => "an Amiga program",
        Format::Disc(_) => "a disc image",
        Format::Floppy(_) => "a floppy image",
        Format::Hardfile => "a hardfile",
        Format::Archive(_) => "an archive",
        Format::Playlist => "a list of disks",
    })
}

fn by_signature(head: &[u8]) -> Option<Format> {
    let stream = |compression| Format::Archive(ArchiveFormat::Stream(compression));
    let signatures: [(&[u8], _); 13] = [
        (chd::MAGIC, Format::Disc(DiscFormat::Chd)),
        (mds::MAGIC, Format::Disc(DiscFormat::Mds)),
        (b"DMS!", Format::Floppy(FloppyFormat::Dms)),
        (b"UAE-1ADF", Format::Floppy(FloppyFormat::ExtendedAdf)),
        (b"UAE--ADF", Format::Floppy(FloppyFormat::ExtendedAdf)),
        (b"CAPS\0", Format::Floppy(FloppyFormat::Ipf)),
        (b"PK\x03\x04", Format::Archive(ArchiveFormat::Zip)),
        (b"PK\x05\x06", Format::Archive(ArchiveFormat::Zip)),
        (b"PK\x07\x08", Format::Archive(ArchiveFormat::Zip)),
        (b"7z\xBC\xAF", Format::Archive(ArchiveFormat::SevenZip)),
        (b"\x1F\x8B\x08", stream(Compression::Gzip)),
        (b"\xFD7zXZ\0", stream(Compression::Xz)),
        (b"\x28\xB5\x2F\xFD", stream(Compression::Zstd)),
    ];
    match head {
        _ if hunk::has_magic(head) => Some(Format::Program),
        // A text may start with these letters too, but not with a byte of flags after them.
        [b'L', b'Z', b'X', 0..=7, ..] => Some(Format::Archive(ArchiveFormat::Lzx)),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(stream(Compression::Bzip2)),
        _ => signatures.into_iter().find(|(signature, _)| head.starts_with(signature)).map(|(_, format)| format),
    }
}

/// What to do with a format that is known, and not read.
fn unsupported(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [b'R', b'a', b'r', b'!', ..] => "this is a RAR archive; unpack it first",
        [b'S', b'C', b'P', 0..0x30, 0..=0x10, ..] => "this is a SuperCard Pro flux image; convert it to IPF or ADF",
        _ if head.starts_with(b"HXCPICFE") => "this is an HFE floppy image; convert it to IPF or ADF",
        _ => return None,
    })
}

fn why_unknown(extension: &str, len: u64) -> String {
    match extension {
        "iso" | "bin" | "img" | "mdf" => no_volume(len),
        "chd" => "not a CHD, nor any other disc image: it does not start with MComprHD".to_owned(),
        "zip" => "not a zip, nor a disc image: it does not start with PK".to_owned(),
        "7z" | "adz" | "dms" | "ipf" | "lha" | "lzh" | "lzx" | "mds" => {
            format!("damaged, or not in the {} format: it lacks that signature", extension.to_uppercase())
        }
        _ => format!(
            "not a disc image, a cue sheet or an AmigaDOS program: it has no ISO 9660 descriptor and no HUNK_HEADER; \
             {USE_INSTEAD}"
        ),
    }
}
