//! Audio files as tracks.

use std::fs;
use std::path::Path;

use spellbound_media::{Lba, Media, MediaError};

use crate::mutation::{mutate, survives};
use crate::support::*;
use crate::tools::*;

/// A disc whose track 2 is this file.
fn open(folder: &Path, name: &str) -> Result<Media, MediaError> {
    let sheet =
        format!("FILE 1.iso BINARY\nTRACK 1 MODE1/2048\nINDEX 1 0:0:0\nFILE {name} WAVE\nTRACK 2 AUDIO\nINDEX 1 0:0:0");
    Media::open(write(folder, "sound.cue", sheet))
}

fn sector(media: &Media, number: usize) -> Result<[u8; 2352], MediaError> {
    media.disc().unwrap().read_audio(Lba((DATA_SECTORS + number) as u32))
}

fn track(media: &Media) -> Result<Vec<u8>, MediaError> {
    let count = media.disc().unwrap().tracks().get(1).map_or(0, |track| track.sectors as usize);
    Ok((0..count).map(|number| sector(media, number)).collect::<Result<Vec<_>, _>>()?.into_flattened())
}

fn samples(bytes: &[u8]) -> impl Iterator<Item = i16> {
    bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes)
}

fn largest_difference(a: &[u8], b: &[u8]) -> u16 {
    samples(a).zip(samples(b)).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

#[test]
fn the_disc_is_the_same_with_its_sound_in_any_form() {
    let folder = tracks();
    let folder = folder.path();
    for line in [
        "flac -s 2.wav 3.wav",
        "flac -s -d --force-aiff-format 2.flac",
        "flac -s --ogg 3.wav",
        "oggenc -Q 2.wav",
        "lame --quiet --tt Title --add-id3v2 3.wav",
    ] {
        run(folder, line);
    }
    copy(folder, &[("2.flac", "flac.wav"), ("3.wav", "wave.bin"), ("3.mp3", "mp3.bin")]);
    for [two, three] in [["2.flac", "3.flac"], ["2.aiff", "3.oga"], ["flac.wav", "wave.bin"]] {
        write(folder, "a.cue", sheet(["1.iso", two, three]));
        assert!(assert_is_the_disc(folder, "a.cue").warnings().is_empty());
    }
    for three in ["3.mp3", "mp3.bin"] {
        write(folder, "a.cue", sheet(["1.iso", "2.ogg", three]));
        assert_has_the_data(folder, "a.cue");
    }
}

#[test]
fn samples_are_those_of_the_reference_decoders_whatever_was_read_before() {
    const SECTORS: usize = 130;
    let folder = tracks();
    let folder = folder.path();
    write(folder, "a.wav", wave_of(2, 16, 44_100, &music(1, SECTORS)));
    for (name, encode, decode, tolerance) in [
        ("a.flac", "flac -s a.wav", "flac -s -d -f a.flac -o b.wav", 0),
        ("a.ogg", "oggenc -Q -q 10 a.wav", "oggdec -Q a.ogg -o b.wav", 1),
        ("a.mp3", "lame --quiet -V 4 a.wav", "lame --quiet --decode a.mp3 b.wav", 2),
    ] {
        run(folder, encode);
        run(folder, decode);
        let (media, reference) = (open(folder, name).unwrap(), fs::read(folder.join("b.wav")).unwrap());
        let whole = track(&media).unwrap();
        assert_eq!(whole.len(), SECTORS * 2352, "{name}");
        let difference = largest_difference(&whole, &reference[44..]);
        assert!(difference <= tolerance, "{name}: {difference}");
        for number in [129, 0, 64, 63, 120, 41, 43, 1, 100] {
            assert!(sector(&media, number).unwrap() == whole[number * 2352..][..2352], "{name}, sector {number}");
        }
    }
    // With no Xing frame, the encoder's delay and padding stay, and the length is counted.
    run(folder, "lame --quiet -t -V 4 a.wav bare.mp3");
    let bare = track(&open(folder, "bare.mp3").unwrap()).unwrap();
    assert!((SECTORS + 2..SECTORS + 6).contains(&(bare.len() / 2352)), "{}", bare.len());
    assert!(largest_difference(&bare[4 * 1105..], &track(&open(folder, "a.mp3").unwrap()).unwrap()) <= 2);
}

#[test]
fn other_widths_channels_and_rates_are_converted() {
    let folder = tracks();
    for (file, expected, warnings) in [
        (wave_of(2, 24, 44_100, &[9, 1, 2, 9, 3, 4]), &[0x201, 0x403, 0, 0][..], 0),
        (wave_of(1, 8, 44_100, &[0x81, 0x7F]), &[256, 256, -256, -256, 0], 0),
        (wave_of(1, 16, 22_050, &[10, 0, 20, 0]), &[10, 10, 15, 15, 20, 20, 20, 20, 0], 1),
    ] {
        write(folder.path(), "a.wav", file);
        let media = open(folder.path(), "a.wav").unwrap();
        assert_eq!(samples(&track(&media).unwrap()).take(expected.len()).collect::<Vec<_>>(), expected);
        assert_eq!(media.warnings().len(), warnings);
    }
}

#[test]
fn sound_that_is_cut_short_mislabelled_or_damaged_is_named() {
    let folder = tracks();
    let folder = folder.path();
    for line in ["flac -s --no-padding 3.wav", "oggenc -Q 3.wav", "lame --quiet 3.wav", "flac -s -d 3.flac -o 3.aiff"] {
        run(folder, line);
    }
    for extension in ["wav", "aiff", "flac", "ogg", "mp3"] {
        let (good, name) = (fs::read(folder.join(format!("3.{extension}"))).unwrap(), format!("mutant.{extension}"));
        for (contents, cause) in
            [(&good[..good.len() - 99], "cut short"), (&[], "cut short"), (&noise(1, 9000), "damaged")]
        {
            write(folder, &name, contents);
            assert_refused(open(folder, &name), &["sound.cue line", &name, cause]);
        }
        let places: Vec<_> = (0..good.len()).filter(|at| *at < 60 || at % 61 == 0).collect();
        let case = |rng: &mut fastrand::Rng| {
            // Checksums catch nearly every change to some of these, so a few are left whole.
            write(folder, &name, if rng.u8(..6) == 0 { good.clone() } else { mutate(rng, &good, &places) });
            let media = open(folder, &name)?;
            let count = media.disc().unwrap().tracks().get(1).map_or(0, |track| track.sectors.min(8));
            (0..count as usize).try_for_each(|number| sector(&media, number).map(drop))
        };
        survives(40, &name, case);
    }
}
