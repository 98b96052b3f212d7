//! Describing media, or one file, by what it holds.
//!
//! ```
//! use spellbound_driver::Context;
//! use spellbound_driver::inspect::{Request, inspect};
//!
//! let found = inspect(&Context::default(), &Request { media: "demo".into(), ..Request::default() })?;
//! assert!(found.scan.modules.contains_key("exec.library"));
//! # Ok::<(), spellbound_driver::Error>(())
//! ```
//!
//! A new format of file gets a module with a type for its contents, a variant of [`Contents`], and an arm in
//! `DataFormat` that recognises it.

mod data_file;
pub mod disc;
pub mod hunks;
pub mod objects;
pub mod pictures;
pub mod scan;
mod sheet;
pub mod sprites;

use std::path::{Path, PathBuf};

use serde::Serialize;
use spellbound_libs_shim::art;
use spellbound_media::{Start, latin1};
use spellbound_picture::PictureFile;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::media;
use crate::picture::load;
use crate::setting::Setting;
use data_file::DataFile;
pub use data_file::Drawings;
use scan::Scan;

/// This is far longer than any of Liberation's sprite banks, fonts and object files.
const MAX_DATA_FILE_LEN: usize = 16 << 20;

/// What to inspect.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Media of any kind, or a file of sprites, a font, objects or a picture.
    pub media: PathBuf,
    /// The only file or directory of the media to look at.
    pub path: Option<String>,
    /// What to draw of such a file.
    pub drawings: Drawings,
}

/// The result of [`inspect`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The programs, and what they use of the OS. It is empty for a data file.
    #[serde(flatten)]
    pub scan: Scan,
    /// There are none for a directory, or for a file of an unknown format.
    #[serde(flatten)]
    pub contents: Option<Contents>,
}

/// The structure of what was inspected.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Contents {
    /// A whole disc, floppy or folder.
    Media(disc::MediaInfo),
    /// A program or a library.
    LoadFile(hunks::LoadFile),
    /// A sprite bank or a font.
    Sprites(sprites::SpriteFile),
    /// A file of 3D objects.
    Objects(objects::ObjectFile),
    /// A picture.
    Picture(pictures::PictureInfo),
}

/// Describes the media or the file, and writes the drawings that are asked for.
pub fn inspect(context: &Context, request: &Request) -> Result<Inspection> {
    let Request { media: source, path, drawings } = request;
    if path.is_none()
        && !media::is_demo(source)
        && let Some(format) = DataFormat::of(&load::head(context, source))
    {
        return format.inspect(&DataFile {
            context,
            name: source,
            bytes: &load::host_file(context, source)?,
            drawings,
        });
    }
    let media = media::open(context, source)?;
    let top = match (path, media.start()) {
        (Some(path), _) => media::find(context, &media, path)?,
        (None, Start::Program(program)) => program.clone(),
        (None, _) => media.volume().root(),
    };
    let mut head = [0; load::HEAD_LEN];
    let length =
        if top.is_directory() { 0 } else { media.volume().read_at(&top, 0, &mut head).map_err(Error::input)? };
    if let Some(format) = DataFormat::of(&head[..length]) {
        let path = latin1::decode(&top.path());
        let name = Path::new(&path);
        return format.inspect(&DataFile { context, name, bytes: &load::media_file(&media, name, &top)?, drawings });
    }
    if drawings.is_any_asked() {
        return Err(Error::input("there is nothing to draw; name a sprite bank, a font, an object file or a picture"));
    }
    let contents = match top.parent() {
        None => Some(Contents::Media(disc::inspect(context, &media))),
        Some(_) => hunks::inspect(&media, &top)?.map(Contents::LoadFile),
    };
    Ok(Inspection { scan: scan::scan(media.volume(), &top).map_err(Error::input)?, contents })
}

/// The formats of file that can be drawn.
#[derive(Clone, Copy, PartialEq)]
enum DataFormat {
    Sprites,
    Objects,
    Picture,
}

impl DataFormat {
    /// Recognises a file by how it starts.
    fn of(head: &[u8]) -> Option<Self> {
        match art::Format::of(head) {
            // Text can start with CHAR too, but a font has far fewer than 8,192 glyphs.
            Some(art::Format::Font) if head.get(4).is_some_and(|&byte| byte >= b' ') => None,
            Some(_) => Some(Self::Sprites),
            None if objects::recognises(head) => Some(Self::Objects),
            None if PictureFile::recognises(head) => Some(Self::Picture),
            None => None,
        }
    }

    fn inspect(self, file: &DataFile) -> Result<Inspection> {
        if file.drawings.obj.is_some() && self != Self::Objects {
            return Err(file.error(format!("it holds no objects for {} to write", file.context.setting(Setting::Obj))));
        }
        if file.bytes.len() > MAX_DATA_FILE_LEN && self != Self::Picture {
            return Err(file.error(format!("it is too large: the limit is {} MB", MAX_DATA_FILE_LEN >> 20)));
        }
        let contents = match self {
            Self::Sprites => Contents::Sprites(sprites::inspect(file)?),
            Self::Objects => Contents::Objects(objects::inspect(file)?),
            Self::Picture => Contents::Picture(pictures::inspect(file)?),
        };
        Ok(Inspection { scan: Scan::default(), contents: Some(contents) })
    }
}
