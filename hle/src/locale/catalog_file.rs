//! Catalog files: a `FORM CTLG`.
//!
//! | Chunk | Holds |
//! |---|---|
//! | `FVER` | A version string, such as `$VER: game.catalog 2.1 (1.1.93)` |
//! | `LANG` | The language's name |
//! | `CSET` | The code set, in its first longword |
//! | `STRS` | For each string its number, its length, and its bytes padded to a longword |

use std::collections::BTreeMap;

use crate::iffparse::ids::form_chunks;
use crate::prelude::*;

#[derive(Debug, Default)]
pub struct CatalogFile {
    pub language: Option<String>,
    pub code_set: u32,
    pub version: u16,
    pub revision: u16,
    /// A string may hold a NUL, as one with a menu's shortcut before its label does.
    pub strings: BTreeMap<u32, Vec<u8>>,
}

fn take_long(rest: &mut &[u8]) -> Option<u32> {
    let (long, after) = rest.split_first_chunk()?;
    *rest = after;
    Some(u32::from_be_bytes(*long))
}

fn take_string(rest: &mut &[u8]) -> Option<(u32, Vec<u8>)> {
    let (number, length) = (take_long(rest)?, take_long(rest)? as usize);
    let text = rest.get(..length)?.to_vec();
    *rest = rest.get(length.next_multiple_of(4)..).unwrap_or_default();
    Some((number, text))
}

fn text_of(data: &[u8]) -> String {
    latin1::decode(data.split(|&byte| byte == 0).next().unwrap_or_default())
}

/// The first word after the name that is a number, or two with a point between them.
fn version_in(text: &str) -> Option<(u16, u16)> {
    text.trim_start_matches("$VER:").split_whitespace().skip(1).find_map(|word| {
        let (version, revision) = word.split_once('.').unwrap_or((word, ""));
        let revision = revision.split(|character: char| !character.is_ascii_digit()).next()?;
        Some((version.parse().ok()?, revision.parse().unwrap_or(0)))
    })
}

impl CatalogFile {
    pub fn parse(file: &[u8]) -> std::result::Result<Self, &'static str> {
        let mut catalog = Self::default();
        for (id, mut data) in form_chunks(file, b"CTLG")? {
            match &id {
                b"FVER" => (catalog.version, catalog.revision) = version_in(&text_of(data)).unwrap_or_default(),
                b"LANG" => catalog.language = Some(text_of(data)),
                b"CSET" => catalog.code_set = take_long(&mut data).unwrap_or(0),
                b"STRS" => {
                    while !data.is_empty() {
                        let (number, text) = take_string(&mut data).ok_or("a string runs past the end of its chunk")?;
                        catalog.strings.entry(number).or_insert(text);
                    }
                }
                _ => {}
            }
        }
        Ok(catalog)
    }
}
