//! LhA, LZX and 7z archives and compressed files, with sidecar files and WHDLoad slaves in them; Nero and MDS dumps.

#![no_main]

#[macro_use]
#[path = "shared/target.rs"]
mod target;
#[path = "shared/media.rs"]
mod media;
#[allow(dead_code)]
#[path = "../../media/tests/media/support.rs"]
mod support;
#[allow(dead_code)]
#[path = "../../media/tests/media/tools.rs"]
mod tools;
#[allow(dead_code)]
#[path = "../../media/tests/media/writers.rs"]
mod writers;

use std::fs;
use std::io::{Cursor, Write};
use std::sync::Once;

use amiga_lzx::{ArchiveWriter, EntryBuilder};
use spellbound_media::{IsoBuilder, Media, MediaError};
use support::longs;

target!(run, seeds);

/// An input that starts so is the contents of a sidecar file and of a slave.
const LOOSE: u8 = b'!';
/// An input that starts so follows the sectors of [`data_track`], as a Nero image's list of tracks does.
const TRAILER: u8 = b'+';

fn run(bytes: &[u8]) -> Result<(), MediaError> {
    static FIXED: Once = Once::new();
    FIXED.call_once(|| {
        fs::create_dir_all(media::folder().join("Game/data")).unwrap();
        drop((media::put("input.mdf", &data_track()), media::put("Game/data/a", b"")));
    });
    let path = match bytes {
        [LOOSE, rest @ ..] => {
            drop((media::put("Game/data/a.uaem", rest), media::put("Game/a.slave", rest)));
            media::folder().join("Game")
        }
        [TRAILER, rest @ ..] => media::put("input.nrg", &[&data_track(), rest].concat()),
        _ => media::put("input", &sealed(bytes.into())),
    };
    media::explore(&Media::open(path)?)
}

/// Right checksums let the damage in: those of a 7z archive's headers, and that of an LZX archive's first.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let seal = |bytes: &mut [u8], at: usize, start: usize, len: usize| {
        bytes[at..at + 4].fill(0);
        let crc = bytes.get(start..).and_then(|rest| rest.get(..len)).map_or(0, crc32fast::hash);
        bytes[at..at + 4].copy_from_slice(&crc.to_le_bytes());
    };
    if bytes.starts_with(b"7z") && bytes.len() > 32 {
        let [offset, len] = [12, 20].map(|at| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]])));
        seal(&mut bytes, 28, 32 + offset, len);
        seal(&mut bytes, 8, 12, 20);
    } else if bytes.starts_with(b"LZX") && bytes.len() > 41 {
        let len = 31 + usize::from(bytes[24]) + usize::from(bytes[40]);
        seal(&mut bytes, 36, 10, len);
    }
    bytes
}

fn data_track() -> Vec<u8> {
    support::raw(&IsoBuilder::new("Tiny").file("a", "1").build().unwrap()[..24 * 2048], 1)
}

fn seeds() -> Vec<Vec<u8>> {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, text) = (scratch.path(), b"one two one two three ".repeat(9));
    let made = |line: &str, name: &str| {
        tools::run(folder, line);
        fs::read(folder.join(name)).unwrap()
    };
    let header = [&b"\x70\xFF\x4E\x75WHDLOADS"[..], &[0; 14], &[0, 28], b"data\0\0\0\0"].concat();
    let slave = [longs(&[0x3F3, 0, 1, 0, 0, 9, 0x3E9, 9]), header, longs(&[0x3F2])].concat();
    let sidecar = b"-s--rwed 1994-04-15 09:00:00.00 50%25 off\n";
    support::write(folder, "w/a%3f", &text);
    support::write(folder, "w/a%3f.uaem", sidecar);
    support::write(folder, "p", &slave);
    let mut lzx = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for name in ["a", "b/c"] {
        let mut file = lzx.add_entry(EntryBuilder::new(name).comment("note")).unwrap();
        file.write_all(&text).unwrap();
        file.finish().unwrap();
    }
    let (track, audio) = (data_track(), [1; 2352]);
    let tracks = [(&track[..], false, 0), (&audio[..], true, 2)];
    let etnf = [&b"ETNF"[..], &longs(&[20, 0, track.len() as u32, 5, 0, 0]), b"END!\0\0\0\0NERO"].concat();
    let offsets = [0, 0, 0, 0, 0, track.len() as u32];
    let daox =
        [&b"DAOX\0\0\0\x40"[..], &[0; 34], &[9, 0x30, 5, 0, 0, 1], &longs(&offsets), b"END!\0\0\0\0NER5\0\0\0\0"];
    let mut seeds = vec![
        writers::lha(&[(b"G/G.slave", 0, &slave), (b"G/data/b\0note", 0x40, &text)]),
        lzx.finish().unwrap().into_inner(),
        made("7zz a -mhc=off plain.7z w", "plain.7z"),
        made("7zz a -m0=PPMd packed.7z w", "packed.7z"),
        [&[LOOSE], &slave[..]].concat(),
        [&[LOOSE], &sidecar[..]].concat(),
        writers::alcohol(&tracks)[0].clone(),
    ];
    // The same stored file, said to be packed with each method, reaches the decoders.
    seeds.extend(b"14567".map(|method| {
        let mut archive = writers::lha(&[(b"a", 0, &text)]);
        (archive[5], archive[1]) = (method, archive[1].wrapping_add(method - b'0'));
        archive
    }));
    seeds.extend([etnf, daox.concat()].map(|list| [&[TRAILER], &list[..], &longs(&[track.len() as u32])].concat()));
    for (program, extension) in [("gzip", "gz"), ("xz", "xz"), ("bzip2", "bz2"), ("zstd", "zst")] {
        seeds.push(made(&format!("{program} -qk p"), &format!("p.{extension}")));
    }
    seeds
}
