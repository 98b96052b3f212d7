//! One small disc, and other parties' programs to pack it with.

use std::fs;
use std::path::Path;
use std::process::Command;

use spellbound_media::{Lba, Media, MediaError, TrackKind};
use tempfile::{TempDir, tempdir};

use crate::support::*;

pub const DATA_SECTORS: usize = 101;

/// Runs a command line, whose arguments are parted by spaces, in a folder.
#[track_caller]
pub fn run(folder: &Path, line: &str) {
    let words: Vec<_> = line.split(' ').collect();
    let start = |program| Command::new(program).args(&words[1..]).current_dir(folder).output();
    // Some systems call 7-Zip's program 7z.
    let output = start(words[0]).or_else(|error| if words[0] == "7zz" { start("7z") } else { Err(error) });
    let output = output.unwrap_or_else(|error| panic!("{line}: {error}; scripts/test installs what tests need"));
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

/// A different sweep on each side, so that no two stretches are alike.
pub fn music(seed: u32, sectors: usize) -> Vec<u8> {
    let sample = |at: usize| {
        let time = (at / 2) as f64 / 44_100.0;
        let pitch = f64::from(200 * seed) + 170.0 * (at % 2) as f64 + 400.0 * time;
        ((std::f64::consts::TAU * pitch * time).sin() * 12_000.0) as i16
    };
    (0..sectors * 1176).flat_map(|at| sample(at).to_le_bytes()).collect()
}

pub fn wave_of(channels: u16, bits: u16, rate: u32, samples: &[u8]) -> Vec<u8> {
    let block = channels * bits / 8;
    let [tag, channels, size, bits] = [1, channels, block, bits].map(u16::to_le_bytes);
    let format = [&tag[..], &channels, &rate.to_le_bytes(), &(rate * u32::from(block)).to_le_bytes(), &size, &bits];
    let chunk = |id: &[u8], body: &[u8]| [id, &(body.len() as u32).to_le_bytes(), body].concat();
    chunk(b"RIFF", &[&b"WAVE"[..], &chunk(b"fmt ", &format.concat()), &chunk(b"data", samples)].concat())
}

/// A folder with the disc as `1.iso` or `1.bin`, then `2` and `3` as `.bin` and `.wav`. No track's length is a multiple
/// of four sectors.
pub fn tracks() -> TempDir {
    let (folder, mut image) = (tempdir().unwrap(), master(&sample()));
    image.resize(DATA_SECTORS * 2048, 0);
    let media = Media::open(write(folder.path(), "1.iso", image)).unwrap();
    let disc = media.disc().unwrap();
    write(folder.path(), "1.bin", disc.raw_track(&disc.tracks()[0]).flat_map(Result::unwrap).collect::<Vec<_>>());
    for (number, sectors) in [(2, 13), (3, 6)] {
        let samples = music(number, sectors);
        write(folder.path(), &format!("{number}.wav"), wave_of(2, 16, 44_100, &samples));
        write(folder.path(), &format!("{number}.bin"), samples);
    }
    folder
}

/// A sheet for three files, whose gap is not stored.
pub fn sheet([data, two, three]: [&str; 3]) -> String {
    let size = if data.ends_with(".iso") { 2048 } else { 2352 };
    let kind = |name: &str| if name.ends_with(".bin") { "BINARY" } else { "WAVE" };
    format!(
        "FILE \"{data}\" BINARY\nTRACK 01 MODE1/{size}\nINDEX 01 00:00:00\n\
         FILE \"{two}\" {}\nTRACK 02 AUDIO\nPREGAP 00:02:00\nINDEX 01 00:00:00\n\
         FILE \"{three}\" {}\nTRACK 03 AUDIO\nINDEX 01 00:00:00\n",
        kind(two),
        kind(three)
    )
}

pub fn copy(folder: &Path, pairs: &[(&str, &str)]) {
    for (from, to) in pairs {
        write(folder, to, fs::read(folder.join(from)).unwrap());
    }
}

pub fn sectors(media: &Media) -> Result<Vec<u8>, MediaError> {
    let disc = media.disc().unwrap();
    Ok((0..disc.lead_out().0).map(|lba| disc.read_raw(Lba(lba))).collect::<Result<Vec<_>, _>>()?.into_flattened())
}

/// Opens a path in the folder of [`tracks`], and asserts its files, its table of contents and every sector.
#[track_caller]
pub fn assert_is_the_disc(folder: &Path, name: &str) -> Media {
    let media = assert_has_the_data(folder, name);
    let parts = ["1.bin", "2.bin", "3.bin"].map(|name| fs::read(folder.join(name)).unwrap());
    assert!(sectors(&media).unwrap() == [&parts[0][..], &[0; 150 * 2352], &parts[1], &parts[2]].concat(), "{name}");
    media
}

#[track_caller]
pub fn assert_has_the_data(folder: &Path, name: &str) -> Media {
    let media = Media::open(folder.join(name)).unwrap_or_else(|error| panic!("{error}"));
    let tracks = media.disc().unwrap().tracks().iter();
    let table: Vec<_> =
        tracks.map(|it| (it.number, it.kind == TrackKind::Audio, it.pregap, it.start.0, it.sectors)).collect();
    assert_eq!(table, [(1, false, 0, 0, 101), (2, true, 150, 251, 13), (3, true, 0, 264, 6)], "{name}");
    assert!(read_all(media.volume()).unwrap() == sample(), "{name}");
    media
}
