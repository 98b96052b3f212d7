//! The forms in which ROM images are found.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{MAX_ROM_SIZE, bad_rom, identify};
use crate::Fault;

const SIZES: [usize; 3] = [MAX_ROM_SIZE / 2, MAX_ROM_SIZE, 2 * MAX_ROM_SIZE];
/// What Amiga Forever puts before an image that it has combined, by exclusive or, with the buyer's key.
const ENCRYPTED: &[u8] = b"AMIROMTYPE1";
/// A ROM starts with a magic word and a `JMP`, which are also the stack pointer at reset.
const JMP: [u8; 2] = [0x4e, 0xf9];

/// The image in a file, decrypted.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    let name = path.display().to_string();
    let bytes = read_start(path).map_err(|error| bad_rom(&name, format!("the ROM cannot be read: {error}")))?;
    let Some(cipher) = bytes.strip_prefix(ENCRYPTED) else { return Ok(bytes) };
    let key_path = path.with_file_name("rom.key");
    let encrypted = |cause: &str| {
        bad_rom(&name, format!("it is an encrypted Amiga Forever ROM, and {} {cause}", key_path.display()))
    };
    let key = read_start(&key_path).map_err(|_| encrypted("cannot be read; put the key that came with it there"))?;
    let plain: Vec<u8> = cipher.iter().zip(key.iter().cycle()).map(|(byte, key)| byte ^ key).collect();
    if plain.get(2..4) == Some(&JMP) { Ok(plain) } else { Err(encrypted("is not its key")) }
}

/// Reads the whole of any ROM image, and enough of a longer file to tell that it is too large.
fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(4 * MAX_ROM_SIZE as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Checks an image's size, and undoes the byte order that EPROM programmers use.
pub(super) fn normalise(name: &str, image: Vec<u8>) -> Result<Vec<u8>, Fault> {
    if !SIZES.contains(&image.len()) {
        let size =
            if image.len() > 2 * MAX_ROM_SIZE { "over 1 MB".to_owned() } else { format!("{} bytes", image.len()) };
        return Err(bad_rom(name, format!("it is not a ROM image: it is {size}, and a ROM is 256 KB, 512 KB or 1 MB")));
    }
    let swapped: Vec<u8> = image.as_chunks().0.iter().flat_map(|&[first, second]| [second, first]).collect();
    let likeness = |image: &[u8]| {
        let any = |test: fn(&[u8]) -> bool| image.chunks(MAX_ROM_SIZE).any(test);
        (any(|half| half[2..4] == JMP), any(identify::starts_in_itself))
    };
    Ok(if likeness(&swapped) > likeness(&image) { swapped } else { image })
}
