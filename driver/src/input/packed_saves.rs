//! Saves inside a script: `save NAME DATA` lines, whose data, joined, is the file as zlib in Base64.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::{deflate, inflate};

use crate::saves::names::MAX_SAVE_SIZE;

pub type SaveFiles = BTreeMap<String, Vec<u8>>;

/// Bytes on a line, which make 100 characters.
const BYTES_PER_LINE: usize = 75;

pub fn pack(name: &str, bytes: &[u8]) -> String {
    let line = |piece| format!("save {name} {}\n", BASE64_STANDARD.encode(piece));
    deflate::compress_to_vec_zlib(bytes, 6).chunks(BYTES_PER_LINE).map(line).collect()
}

/// Each file's first line, and its data so far.
#[derive(Default)]
pub struct Unpacker(BTreeMap<String, (usize, String)>);

impl Unpacker {
    pub fn add(&mut self, line: usize, name: &str, data: &str) {
        self.0.entry(name.to_owned()).or_insert((line, String::new())).1 += data;
    }

    pub fn finish(self) -> Result<SaveFiles, (usize, String)> {
        let (mut saves, mut room) = (SaveFiles::new(), 4 * MAX_SAVE_SIZE as usize);
        for (name, (line, text)) in self.0 {
            let packed = BASE64_STANDARD.decode(text).ok();
            let Some(bytes) = packed.and_then(|it| inflate::decompress_to_vec_zlib_with_limit(&it, room).ok()) else {
                return Err((line, format!("the save {name} is damaged; restore its lines, or delete them all")));
            };
            room -= bytes.len();
            saves.insert(name, bytes);
        }
        Ok(saves)
    }
}
