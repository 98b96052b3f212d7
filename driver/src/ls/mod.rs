//! Listing the files of some media, each with its size, hash and kind.

mod kind;

use std::path::PathBuf;

pub use kind::FileKind;
use serde::Serialize;
use spellbound_media::{Entry, Volume, latin1};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::media;

/// What to list.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The path of the media, or [`media::DEMO`].
    pub media: PathBuf,
    /// One file or directory of it, in place of everything.
    pub path: Option<String>,
}

/// One file of a listing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ListedFile {
    /// What its first bytes say that it is.
    pub kind: FileKind,
    /// Its path from the root.
    pub path: String,
    /// Its SHA-256, in hex.
    pub sha256: String,
    /// Its length in bytes.
    pub size: u32,
}

/// The files in the order of their paths. Each is read when the iterator comes to it.
pub fn list(context: &Context, request: &Request) -> Result<impl Iterator<Item = Result<ListedFile>> + use<>> {
    let media = media::open_checked(context, &request.media)?;
    let top = media::find(context, &media, request.path.as_deref().unwrap_or_default())?;
    let (files, context) = (media.volume().files(&top).map_err(Error::input)?, context.clone());
    Ok(files.into_iter().map(move |file| describe(&context, media.volume(), &file)))
}

fn describe(context: &Context, volume: &Volume, file: &Entry) -> Result<ListedFile> {
    let (sha256, mut head) = (media::sha256(context, volume, file)?, [0; kind::HEAD_LEN]);
    let count = volume.read_at(file, 0, &mut head).map_err(Error::input)?;
    Ok(ListedFile { kind: FileKind::of(&head[..count]), path: latin1::decode(&file.path()), sha256, size: file.size() })
}
