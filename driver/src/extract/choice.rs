//! Finds the file, directory or packed stream that the user has named.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use spellbound_media::rnc::{self, Stream};
use spellbound_media::text::hex;
use spellbound_media::{Entry, Media};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::media;
use crate::setting::Command;

const MIN_HASH_DIGITS: usize = 8;
/// Larger files are not searched for packed streams.
const MAX_SEARCHED_SIZE: u32 = 64 << 20;

/// A file or a directory, or one stream in a file.
pub(super) struct Choice {
    pub entry: Entry,
    pub stream: Option<Stream>,
}

/// The RNC streams in a file, or none unless they are to be unpacked.
pub(super) fn packed_streams(media: &Media, file: &Entry, unpack: bool) -> Result<Vec<Stream>> {
    if !unpack || file.size() > MAX_SEARCHED_SIZE {
        return Ok(Vec::new());
    }
    media.volume().read(file).and_then(|bytes| rnc::streams(&media::label(media, file), &bytes)).map_err(Error::input)
}

/// A path comes first, then a file's hash, then with `unpack` the hash of what a stream unpacks to.
pub(super) fn choose(context: &Context, media: &Media, what: &str, unpack: bool) -> Result<Choice> {
    let (volume, wanted) = (media.volume(), what.to_lowercase());
    let by_path = media::find(context, media, what).map(|entry| Choice { entry, stream: None });
    if by_path.is_ok() || wanted.len() < MIN_HASH_DIGITS || !wanted.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return by_path;
    }
    let (files, mut matches) = (volume.files(&volume.root()).map_err(Error::input)?, HashMap::new());
    let mut offer = |hash: String, entry: &Entry, stream| {
        if hash.starts_with(&wanted) {
            matches.entry(hash).or_insert_with(|| Choice { entry: entry.clone(), stream });
        }
        matches.len()
    };
    let mut count = 0;
    for file in &files {
        count = offer(media::sha256(context, volume, file)?, file, None);
    }
    for file in files.iter().filter(|_| count == 0) {
        // Damage in another file is no reason to give up.
        for stream in packed_streams(media, file, unpack).unwrap_or_default() {
            offer(hex(&Sha256::digest(&stream.contents)), file, Some(stream));
        }
    }
    let (name, list, mut matches) = (media.name(), context.command(Command::ListFiles), matches.into_values());
    match (matches.next(), matches.next()) {
        (Some(choice), None) => Ok(choice),
        (Some(_), _) => {
            Err(Error::input(format!("{name}: more than one SHA-256 starts with {wanted}; give more digits")))
        }
        _ => Err(Error::input(format!("{name}: no file on it has the SHA-256 {wanted}; {list} lists them"))),
    }
}
