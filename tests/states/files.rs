use std::fs;
use std::io::{Read, Write};

use super::*;
use crate::support::{Scratch, headless};

#[test]
fn a_loaded_state_goes_on_with_the_same_picture_and_music() {
    let scratch = Scratch::new();
    let file = |name| scratch.path(name);
    let input = scratch.write("input.txt", "40 pad left down\n90 pad left up\n");
    let run = |frames, picture, sound| {
        headless("demo", frames)
            .option("--input", &input)
            .option("--screenshot", file(picture))
            .option("--wav", file(sound))
    };
    run(110, "whole.png", "whole.wav").run().succeeds();
    run(70, "first.png", "first.wav").option("--save-state", file("state")).run().succeeds();
    run(40, "rest.png", "rest.wav").option("--load-state", file("state")).run().exits(0, &["at frame 70"]);
    let read = |name| fs::read(file(name)).unwrap();
    assert!(read("whole.png") == read("rest.png") && read("whole.png") != read("first.png"));
    let samples = |name| read(name).split_off(44);
    assert!(samples("whole.wav") == [samples("first.wav"), samples("rest.wav")].concat());
    assert!(samples("rest.wav").iter().any(|&byte| byte != 0));
}

#[test]
fn a_state_is_refused_if_it_is_damaged_newer_or_of_other_media() {
    let scratch = Scratch::new();
    let (program, path) = (scratch.write("hang", guest::program(&[guest::HANG])), scratch.path("game.state"));
    headless(&program, 3).option("--save-state", &path).run().succeeds();
    let good = fs::read(&path).unwrap();
    let changed = |at: usize| [&good[..at], &[good[at] ^ 4], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "not a Spellbound state"),
        (good[..good.len() / 2].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        // One bit of the stream may only choose another copy of the same bytes, so it is the checksum that is changed.
        (changed(good.len() - 6), "checksum"),
        ([&good[..good.len() / 2], &[0x55; 64], &good[good.len() / 2..]].concat(), "damaged"),
        ([&good[..9], &[99], &good[10..]].concat(), "format 99"),
    ] {
        fs::write(&path, bytes).unwrap();
        headless(&program, 1).option("--load-state", &path).run().exits(2, &["game.state", cause]);
    }
    fs::write(&path, &good).unwrap();
    let other = scratch.write("other", guest::program(&[guest::RTS]));
    headless(other, 1).option("--load-state", &path).run().exits(2, &["game.state", "saved with hang"]);
    headless(&program, 1).option("--load-state", &path).run().succeeds();
}

#[test]
fn a_68000_with_a_vector_base_is_refused() {
    const HEAD: usize = 10;
    let scratch = Scratch::new();
    let (program, path) = (scratch.write("hang", guest::program(&[guest::HANG])), scratch.path("game.state"));
    headless(&program, 3).args(["--machine", "a500"]).option("--save-state", &path).run().succeeds();
    let (good, mut body) = (fs::read(&path).unwrap(), Vec::new());
    flate2::read::GzDecoder::new(&good[HEAD..]).read_to_end(&mut body).unwrap();
    let at = body.windows(5).position(|bytes| bytes == b"\xa3vbr\0").unwrap();
    body[at + 4] = 1;
    let mut file = flate2::write::GzEncoder::new(good[..HEAD].to_vec(), flate2::Compression::none());
    file.write_all(&body).unwrap();
    fs::write(&path, file.finish().unwrap()).unwrap();
    headless(&program, 3).option("--load-state", &path).run().exits(2, &["the CPU is impossible"]);
}
