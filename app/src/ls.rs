//! `spellbound ls`: every file of some media, with its size, hash and kind.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use spellbound_media::text::{hex, printable};
use spellbound_media::{Entry, Volume, latin1, rnc};

use crate::host::context;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::media;

/// How much of a file decides its kind.
const HEAD: usize = 512;

#[derive(Args)]
pub struct LsOptions {
    /// A disc image, a zip, a folder, an AmigaDOS program, or the word "demo"
    media: PathBuf,
    /// List only this file or directory of the media, such as libs
    path: Option<String>,
    /// Print JSON: an array of path, size, sha256 and kind
    #[arg(long)]
    json: bool,
}

pub fn ls(options: &LsOptions) -> Result<(), Error> {
    let media = media::open_checked(context(), &options.media)?;
    let (volume, mut rows) = (media.volume(), Vec::new());
    let top = options.path.as_ref().map_or_else(|| Ok(volume.root()), |path| media::find(context(), &media, path))?;
    for file in media::files(volume, &top)? {
        let (path, size, sha256) = (latin1::decode(&file.path()), file.size(), sha256(volume, &file)?);
        let mut head = [0; HEAD];
        let count = volume.read_at(&file, 0, &mut head).map_err(Error::input)?;
        let kind = kind(&head[..count]);
        if options.json {
            rows.push(json!({"path": path, "size": size, "sha256": sha256, "kind": kind}));
        } else if !streams::print(format!("{sha256}  {size:>9}  {kind:<11}  {}\n", printable(&path)).as_bytes())? {
            break;
        }
    }
    if options.json { streams::print(format!("{:#}\n", Value::from(rows)).as_bytes()).map(drop) } else { Ok(()) }
}

pub fn sha256(volume: &Volume, file: &Entry) -> Result<String, Error> {
    let mut hash = Sha256::new();
    media::read_in_pieces(context(), volume, file, |piece| {
        hash.update(piece);
        Ok(())
    })?;
    Ok(hex(&hash.finalize()))
}

/// What a file's first bytes say that it is.
fn kind(head: &[u8]) -> String {
    const SIGNATURES: [(&[u8], &str); 13] = [
        (b"\0\0\x03\xF3", "hunk"),
        (b"\0\0\x03\xE7", "hunk object"),
        (b"\0\0\x03\xFA", "hunk object"),
        (b"AmSp", "AmSp"),
        (b"AmIc", "AmIc"),
        (b"AmBk", "AmBk"),
        (b"PP20", "PowerPacker"),
        (b"IMP!", "Imploder"),
        (b"CrM!", "CrunchMania"),
        (b"CrM2", "CrunchMania"),
        (b"XPKF", "XPK"),
        (b"\xE3\x10\0\x01", "icon"),
        (b"\x89PNG", "PNG"),
    ];
    let is_text = |byte: &u8| matches!(byte, b'\t' | b'\n' | 0x0C | b'\r' | 0x1B | 0x20..=0x7E | 0x9B | 0xA0..);
    let is_id = |id: &&[u8]| id.iter().all(|byte| (0x20..=0x7E).contains(byte));
    let is_group =
        [b"FORM", b"LIST", b"CAT "].iter().any(|id| head.starts_with(*id)) && !head.iter().take(8).all(is_text);
    if let Some(form) = head.get(8..12).filter(is_id).filter(|_| is_group) {
        format!("IFF {}", latin1::decode(form).trim_end())
    } else if let Some(method) = rnc::method(head) {
        format!("RNC{method}")
    } else if let Some((_, kind)) = SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
        (*kind).to_owned()
    } else if head.is_empty() {
        "empty".to_owned()
    } else if head.iter().all(is_text) && head.iter().filter(|byte| !byte.is_ascii()).count() * 2 < head.len() {
        "text".to_owned()
    } else {
        "data".to_owned()
    }
}
