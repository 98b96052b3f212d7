//! Guest memory, saved as files and pictures.

use std::path::Path;

use spellbound_emu::ADDRESS_SPACE;
use spellbound_picture::{Bitplanes, Palette};

use super::expression::Scope;
use crate::host::context;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::output::{Kind, OutputFile};

/// The address and length of `@NAME`.
pub fn whole_block(scope: Scope, text: &str) -> Result<(u32, usize), String> {
    let block = text.strip_prefix('@').and_then(|name| scope.names.block(name));
    block.map(|block| (block.address, block.length)).ok_or_else(|| format!("{text} is not the @NAME of a block"))
}

pub fn save(scope: Scope, file: &str, address: &str, length: Option<&str>) -> Result<(), Error> {
    let bytes = match length {
        Some(length) => scope.sized(length, 4).and_then(|length| read(scope, address, length as usize)),
        None => whole_block(scope, address).map(|(address, length)| scope.read(address, length)),
    };
    write(file, Kind::Memory, &bytes.map_err(Error::Input)?)
}

pub fn picture(scope: Scope, file: &str, address: &str, shape: &str, colours: Option<&str>) -> Result<(), Error> {
    let shape: Bitplanes = shape.parse().map_err(Error::input)?;
    let indexed = shape.decode(&read(scope, address, shape.size()).map_err(Error::Input)?).map_err(Error::input)?;
    let palette = colours.map(|text| palette(scope, text, 1 << shape.dimensions().2)).transpose();
    write(file, Kind::Picture, &indexed.to_png(palette.map_err(Error::Input)?.as_ref()))
}

fn palette(scope: Scope, text: &str, colours: usize) -> Result<Palette, String> {
    match text.split_once(':') {
        None if text == "screen" => Ok(Palette::new(scope.machine.palette().to_vec())),
        Some(("words", address)) => Ok(Palette::from_words(&read(scope, address, 2 * colours)?)),
        Some(("rgb", address)) => {
            let bytes = read(scope, address, 3 * colours)?;
            Ok(Palette::new(bytes.as_chunks().0.iter().map(|&[r, g, b]| u32::from_be_bytes([0, r, g, b])).collect()))
        }
        _ => {
            text.parse().map_err(|error| format!("{error}; a palette may also be screen, words:ADDRESS or rgb:ADDRESS"))
        }
    }
}

fn read(scope: Scope, address: &str, length: usize) -> Result<Vec<u8>, String> {
    if length > ADDRESS_SPACE {
        return Err(format!("{length} bytes are more than the guest can address"));
    }
    Ok(scope.read(scope.sized(address, 4)?, length))
}

/// The file that [`save`] or [`picture`] would write.
pub fn check(name: &str, kind: Kind) -> Result<OutputFile, Error> {
    OutputFile::check(
        context(),
        Path::new(name),
        kind,
        if kind == Kind::Picture { "a picture of memory" } else { "a dump" },
    )
}

fn write(name: &str, kind: Kind, bytes: &[u8]) -> Result<(), Error> {
    check(name, kind)?.write(bytes)?;
    streams::say(format_args!("wrote {name}"));
    Ok(())
}
