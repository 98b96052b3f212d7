//! Saves guest memory as a file or a picture.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use spellbound_picture::{Bitplanes, Palette};

use super::values::Values;
use crate::claims::Writer;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::{Kind, OutputFile};

/// Memory to save once some calls have been made. Addresses and lengths are expressions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dump {
    /// Its bytes, as they are.
    Memory {
        /// Where they go.
        file: PathBuf,
        /// Where they start.
        address: String,
        /// How many there are. Without it, `address` must be `@NAME`, and that whole block is saved.
        length: Option<String>,
    },
    /// Its bitplanes, as a PNG.
    Picture {
        /// Where it goes.
        file: PathBuf,
        /// Where the first plane starts.
        address: String,
        /// The planes' size and layout, such as `320x256x5`.
        shape: String,
        /// `screen`, a list such as `000,f80`, `words:ADDRESS` or `rgb:ADDRESS`. Without it a default is used.
        palette: Option<String>,
    },
}

impl Dump {
    /// Makes sure that its file may be written.
    pub(crate) fn check(&self, context: &Context) -> Result<OutputFile> {
        match self {
            Self::Memory { file, .. } => OutputFile::check(context, file, Kind::Memory, Writer::Other("a dump")),
            Self::Picture { file, .. } => {
                OutputFile::check(context, file, Kind::Picture, Writer::Other("a picture of memory"))
            }
        }
    }

    pub(crate) fn write(&self, values: Values) -> Result<()> {
        let (file, bytes) = match self {
            Self::Memory { file, address, length: Some(length) } => {
                (file, values.memory(address, values.sized(length, 4)? as usize)?)
            }
            Self::Memory { file, address, length: None } => {
                (file, values.memory(address, values.block(address)?.length)?)
            }
            Self::Picture { file, address, shape, palette } => (file, png(values, address, shape, palette.as_deref())?),
        };
        self.check(values.context)?.write(&bytes)?;
        values.context.notice(format_args!("wrote {}", file.display()));
        Ok(())
    }
}

fn png(values: Values, address: &str, shape: &str, colours: Option<&str>) -> Result<Vec<u8>> {
    let shape: Bitplanes = shape.parse().map_err(Error::input)?;
    let indexed = shape.decode(&values.memory(address, shape.size())?).map_err(Error::input)?;
    let palette = colours.map(|text| palette(values, text, 1 << shape.dimensions().2)).transpose()?;
    Ok(indexed.to_png(palette.as_ref()))
}

fn palette(values: Values, text: &str, colours: usize) -> Result<Palette> {
    match text.split_once(':') {
        None if text == "screen" => Ok(Palette::new(values.scope.machine.palette().to_vec())),
        Some(("words", address)) => Ok(Palette::from_words(&values.memory(address, 2 * colours)?)),
        Some(("rgb", address)) => {
            let bytes = values.memory(address, 3 * colours)?;
            Ok(Palette::new(bytes.as_chunks().0.iter().map(|&[r, g, b]| u32::from_be_bytes([0, r, g, b])).collect()))
        }
        _ => text.parse().map_err(|error| {
            Error::input(format!("{error}; a palette may also be screen, words:ADDRESS or rgb:ADDRESS"))
        }),
    }
}
