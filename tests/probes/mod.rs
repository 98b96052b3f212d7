//! The probes of `guest/probes`, judged by the rules of its `check.py`.

mod edge;

use std::fs;

use crate::support::{Image, Scratch, headless, repository};

macro_rules! probes {
    ($($test:ident: $name:literal on $machine:literal for $frames:literal,)*) => {
        const NAMES: &[&str] = &[$($name),*];
        mod default_path {
            $(#[test] fn $test() { super::check($name, $machine, $frames, &[]); })*
        }
        mod exact {
            $(#[test] fn $test() { super::check($name, $machine, $frames, &["--exact"]); })*
        }
    };
}

// A probe never ends, so each gets half as many frames again as it needs, or more.
probes! {
    akiko_c2p: "akiko-c2p" on "cd32" for 100,
    blit_area: "blit-area" on "a500" for 450,
    blit_line: "blit-line" on "a500" for 350,
    divide_flags: "divide-flags" on "a500" for 100,
    scene_aga_modes: "scene-aga-modes" on "cd32" for 100,
    scene_aga_sprites: "scene-aga-sprites" on "cd32" for 100,
    scene_modes: "scene-modes" on "a500" for 100,
    scene_polygons: "scene-polygons" on "a500" for 100,
    scene_scroll: "scene-scroll" on "a500" for 100,
    scene_sprites: "scene-sprites" on "a500" for 100,
    timing: "timing" on "a500" for 350,
}

fn check(name: &str, machine: &str, frames: u64, flags: &[&str]) {
    let (scratch, probes) = (Scratch::new(), repository("guest/probes"));
    let command =
        headless(probes.join(format!("bin/{name}.exe")), frames).args(["--machine", machine, "--serial", "-"]);
    let run = command.args(flags).option("--screenshot", scratch.path("shot.png")).run().succeeds();
    if name.starts_with("scene-") {
        let reference = Image::open(probes.join(format!("expected/{name}.png")));
        assert_shown(&Image::open(scratch.path("shot.png")), &reference);
    } else {
        let expected = fs::read_to_string(probes.join(format!("expected/{name}.txt"))).unwrap();
        let pairs = run.stdout.lines().chain(std::iter::repeat("")).zip(expected.lines());
        let wrong: Vec<_> = pairs.filter(|(got, want)| !line_matches(got, want)).collect();
        assert!(
            wrong.is_empty(),
            "{} lines are wrong; got and wanted: {:#?}",
            wrong.len(),
            &wrong[..wrong.len().min(8)]
        );
    }
}

/// `?` is a case that the references do not settle, and `LABEL=LOW..HIGH` is a range in hex.
fn line_matches(got: &str, want: &str) -> bool {
    let in_range = || {
        let hex = |digits| u64::from_str_radix(digits, 16).ok();
        let ((label, bounds), (got_label, value)) = (want.rsplit_once('=')?, got.rsplit_once('=')?);
        let (low, high) = bounds.split_once("..")?;
        Some(label == got_label && (hex(low)?..=hex(high)?).contains(&hex(value)?))
    };
    want == "?" || got == want || in_range() == Some(true)
}

/// The reference has single lines and no border. It must be somewhere in the screenshot, but for its clear pixels.
fn assert_shown(shot: &Image, reference: &Image) {
    let differing = |(left, top): (usize, usize), rows: std::ops::Range<usize>| {
        let pixels = rows.flat_map(|y| (0..reference.width).map(move |x| (x, y)));
        let counted = pixels.filter(|&(x, y)| reference.opaque[y * reference.width + x]);
        counted.filter(|&(x, y)| shot.pixel(left + x, 2 * (top + y) + 1) != reference.pixel(x, y)).count()
    };
    let tops = 0..=shot.height / 2 - reference.height;
    let mut places: Vec<_> =
        (0..=shot.width - reference.width).flat_map(|x| tops.clone().map(move |y| (x, y))).collect();
    places.sort_by_cached_key(|&place| differing(place, 122..134));
    let (count, place) =
        places.iter().take(40).map(|&place| (differing(place, 0..reference.height), place)).min().unwrap();
    assert_eq!(count, 0, "pixels differ with the reference at {place:?}");
}

#[test]
fn every_reference_has_a_test() {
    let references = fs::read_dir(repository("guest/probes/expected")).unwrap();
    let mut names: Vec<_> = references.map(|file| file.unwrap().path().file_stem().unwrap().to_owned()).collect();
    names.sort();
    assert_eq!(names, NAMES);
}

#[test]
fn a_range_holds_only_its_own_label_and_values() {
    let verdicts = ["a=0f", "a=10", "a=1f", "a=20", "b=10", ""].map(|got| line_matches(got, "a=10..1f"));
    assert_eq!(verdicts, [false, true, true, false, false, false]);
}
