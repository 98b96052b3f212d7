//! Input that cannot be used gives exit status 2, the file and the cause, and harms nothing.

use std::fs;

use spellbound_media::IsoBuilder;

use crate::support::guest::{exit, program};
use crate::support::{Run, Scratch, headless, spellbound};

fn disc(game: &[u8]) -> Vec<u8> {
    IsoBuilder::new("Game").file("s/Startup-Sequence", "Game\n").file("Game", game).build().unwrap()
}

/// Asserts exit status 2, these phrases, and nothing on standard output.
#[track_caller]
fn refused(run: Run, phrases: &[&str]) {
    assert_eq!(run.exits(2, phrases).stdout, "");
}

#[test]
fn broken_media_is_named_with_the_cause() {
    let (scratch, good) = (Scratch::new(), program(&[&exit(0)]));
    let mut too_large = good.clone();
    too_large[20] = 0x01;
    for (name, contents, cause) in [
        ("empty.iso", &[][..], "empty"),
        ("short.iso", &disc(&good)[..22 * 2048], "cut short"),
        ("zeros.iso", &[0; 65_536], "no ISO 9660"),
        ("no-script.iso", &IsoBuilder::new("V").file("s/startup", "").build().unwrap(), "Startup-Sequence"),
        ("lost.cue", b"FILE \"Track 01.bin\" BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00", "Track 01.bin"),
        ("game.chd", b"MComprHD", "cut short"),
        ("short.exe", &good[..34], "HUNK_CODE"),
        ("large.exe", &too_large, "memory"),
        ("notes.txt", b"Dear Sir", "not a disc image"),
    ] {
        refused(headless(scratch.write(name, contents), 100).run(), &[name, cause]);
    }
    headless(scratch.path("gone.iso"), 1).run().exits(2, &["gone.iso", "no such file"]);
}

#[test]
fn a_broken_program_on_a_good_disc_is_named() {
    let scratch = Scratch::new();
    let image = scratch.write("disc.iso", disc(&program(&[&exit(0)])[..34]));
    headless(image, 500).run().exits(2, &["Game", "cut short"]);
}

#[test]
fn bad_media_is_reported_before_a_missing_display() {
    spellbound().arg("gone.cue").run().exits(2, &["gone.cue"]);
}

#[test]
fn bad_usage_names_the_argument() {
    for (arguments, phrase) in [
        (["--machine", "a4000"], "a1200"),
        (["--cpu", "68040"], "68ec020"),
        (["--frames", "many"], "--frames"),
        (["--fast-ram", "lots"], "512K or 8M"),
        (["--fast-ram", "64M"], "fast RAM"),
        (["--trace", "all"], "--trace"),
        (["--screenshot", "-"], "--screenshot"),
        (["--warp", "9"], "--warp"),
    ] {
        refused(headless("demo", 1).args(arguments).run(), &[phrase]);
    }
}

#[test]
fn an_output_that_cannot_be_written_stops_the_run_before_it_starts() {
    let scratch = Scratch::new();
    let file = scratch.write("file", "");
    for flag in ["--screenshot", "--serial"] {
        for (path, cause) in
            [(scratch.path("no/out"), "no folder"), (scratch.path(""), "folder"), (file.join("x"), "file")]
        {
            let run = headless("demo", 100).option(flag, &path).args(["--trace", "os"]).run();
            assert_eq!(run.exits(2, &[path.to_str().unwrap(), cause]).messages().lines().count(), 1);
        }
    }
    headless("demo", 1).option("--serial", &file).option("--screenshot", &file).run().exits(2, &["both"]);
    spellbound().arg("demo-disc").arg(&file).run().exits(2, &["file", "folder"]);
}

#[test]
fn an_output_never_replaces_the_media() {
    let (scratch, image) = (Scratch::new(), disc(&program(&[&exit(0)])));
    let track = scratch.write("game.bin", &image);
    let sheet = scratch.write("game.cue", "FILE game.bin BINARY\nTRACK 01 MODE1/2048\nINDEX 01 00:00:00");
    headless(&sheet, 1).option("--serial", &track).run().exits(2, &["game.bin", "part of the media"]);
    headless(&track, 1).option("--screenshot", &track).run().exits(2, &["game.bin", "part of the media"]);
    assert!(fs::read(track).unwrap() == image);
}

#[test]
fn a_run_that_cannot_start_leaves_old_outputs_alone() {
    let scratch = Scratch::new();
    let (shot, log) = (scratch.write("shot.png", b"\x89PNG"), scratch.write("serial.txt", "old"));
    for command in [headless(scratch.write("bad.iso", "?"), 1), spellbound().arg("demo")] {
        command.option("--screenshot", &shot).option("--serial", &log).run().exits(2, &[]);
    }
    assert_eq!([fs::read(shot).unwrap(), fs::read(log).unwrap()], [&b"\x89PNG"[..], b"old"]);
    assert_eq!(scratch.names(), ["bad.iso", "serial.txt", "shot.png"]);
}
