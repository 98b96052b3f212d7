//! The drive, sound and input devices.

mod console;
mod controls;
mod drive;
mod nvram;

use std::fs;
use std::path::Path;

use super::programs::passes_everywhere;
use super::{FRAMES, disc};
use crate::support::{Run, Scratch, headless};

#[track_caller]
fn assert_passes(run: Run) {
    let run = run.succeeds();
    let words: Vec<_> = run.stdout.split_whitespace().collect();
    assert!(matches!(words[..], [passed, "of", all, "checks", "passed"] if passed == all), "{}", run.stdout);
}

/// The left and right samples of a `--wav` file.
fn sound(path: &Path) -> Vec<[i16; 2]> {
    let bytes = fs::read(path).unwrap();
    bytes[44..].chunks(4).map(|pair| [0, 2].map(|at| i16::from_le_bytes([pair[at], pair[at + 1]]))).collect()
}

#[test]
fn key_maps_input_handlers_and_lowlevel_interrupts() {
    passes_everywhere("keys");
}

#[test]
fn audio_channels_are_shared_out_and_play_their_queues() {
    passes_everywhere("channels");
}

#[test]
fn queued_writes_follow_each_other_without_a_gap() {
    let scratch = Scratch::new();
    let wav = scratch.path("heard.wav");
    assert_passes(headless(disc(&scratch, "channels listen", &[]), FRAMES).option("--wav", &wav).run());
    let sound = sound(&wav);
    assert!(sound.iter().all(|&[_, right]| right == 0));

    let levels: Vec<_> = sound.chunk_by(|a, b| a == b).filter(|run| run.len() > 100 && run[0][0] != 0).collect();
    let [first, second, cut_short, last] = levels[..] else { panic!("{} levels", levels.len()) };
    let full = first[0][0];
    assert_eq!([second[0][0], cut_short[0][0], last[0][0]], [-full, full / 2, -full / 2]);
    // A cycle is 100 samples of 709 colour clocks.
    for (run, cycles) in [(first, 10), (second, 5), (last, 5)] {
        let expected = cycles * 100 * 709 * 44_100 / 3_546_895;
        assert!(run.len().abs_diff(expected) < 40, "{} samples, not {expected}", run.len());
    }
}
