//! The probes of `guest/probes/edge`. Every settled case must match its reference, unless `known-misses.txt` lists it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use spellbound_emu::{Adf, Config, Machine, Media, Model, Picture, VideoStandard};

use crate::support::{Image, repository};

macro_rules! probes {
    ($($test:ident: $name:literal,)*) => {
        const NAMES: &[&str] = &[$($name),*];
        $(#[test] fn $test() { check($name); })*
    };
}

probes! {
    audio: "audio",
    beam: "beam",
    beam_ntsc: "beam-ntsc",
    blit_live: "blit-live",
    blit_timing: "blit-timing",
    cia_timers: "cia-timers",
    cia_tod: "cia-tod",
    collisions: "collisions",
    copper_flow: "copper-flow",
    cpu_68000: "cpu-68000",
    cpu_68020: "cpu-68020",
    disk: "disk",
    interrupts: "interrupts",
    registers: "registers",
    scene_aga_colour_1: "scene-aga-colour-1",
    scene_aga_colour_2: "scene-aga-colour-2",
    scene_aga_fetch_1: "scene-aga-fetch-1",
    scene_aga_fetch_2: "scene-aga-fetch-2",
    scene_copper_1: "scene-copper-1",
    scene_copper_2: "scene-copper-2",
    scene_mid_line_1: "scene-mid-line-1",
    scene_mid_line_2: "scene-mid-line-2",
    scene_sprites_dma_1: "scene-sprites-dma-1",
    scene_sprites_dma_2: "scene-sprites-dma-2",
    scene_sprites_manual_1: "scene-sprites-manual-1",
    scene_sprites_manual_2: "scene-sprites-manual-2",
    scene_window_1: "scene-window-1",
    scene_window_2: "scene-window-2",
    serial: "serial",
}

/// Far more than any probe needs.
const MAX_FRAMES: u64 = 1500;
/// The width of the white bar that marks a scene's origin.
const BAR: usize = 640;
/// A reference starts this many pixels before the bar, and two lines below it.
const MARGIN: usize = 48;

fn file(name: &str) -> PathBuf {
    repository("guest/probes/edge").join(name)
}

/// What a probe has printed when it ends, and what it then shows.
fn run(name: &str, exact: bool) -> (String, Picture) {
    let mut config = Config::default();
    config.exact = exact;
    config.model = if name.contains("aga") || name.contains("68020") { Model::A1200 } else { Model::A500 };
    config.video = if name.contains("ntsc") { VideoStandard::Ntsc } else { VideoStandard::Pal };
    if name == "disk" {
        let bytes = (0..880 * 1024_u64).map(|at| (((at * at) >> 3) ^ (at >> 9)) as u8).collect();
        config.floppies.push(Adf::from_bytes("disk.adf", bytes).unwrap());
    }
    let mut machine = Machine::new(&config, Media::open(file(&format!("bin/{name}.exe"))).unwrap()).unwrap();
    let mut printed = Vec::new();
    while !printed.ends_with(b"\nend\n") && machine.frames() < MAX_FRAMES {
        machine.run_frame().unwrap();
        printed.extend(machine.take_serial());
    }
    (String::from_utf8_lossy(&printed).into_owned(), machine.picture())
}

/// The lines of cases, by their numbers.
fn cases(text: &str) -> BTreeMap<&str, &str> {
    text.lines().filter_map(|line| Some((line.split_once(' ')?.0, line))).collect()
}

/// How many pixels of each band differ from the reference's. The first of a band's four lines does not count.
fn differing_pixels(picture: &Picture, reference: &Image) -> Vec<usize> {
    let (pixels, width) = (picture.pixels(), picture.width());
    let bar = pixels.windows(BAR + 2).position(|run| {
        run[0] == 0 && run[1] != 0 && run[BAR + 1] == 0 && run[1..=BAR].iter().all(|&pixel| pixel == 0xff_ffff)
    });
    let origin = bar.expect("the picture has no white bar") + 1 - MARGIN + 2 * 2 * width;
    let in_line = |y: usize| {
        (0..reference.width).filter(|&x| pixels[origin + 2 * y * width + x] != reference.pixel(x, y)).count()
    };
    (0..reference.height).step_by(4).map(|top| (top + 1..top + 4).map(in_line).sum()).collect()
}

/// The numbers of a probe's cases in `known-misses.txt`.
fn known_misses(name: &str) -> BTreeSet<String> {
    let list = fs::read_to_string(file("known-misses.txt")).unwrap();
    let lines = list.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    lines.flat_map(str::split_whitespace).map(String::from).collect()
}

fn check(name: &str) {
    let (printed, picture) = run(name, false);
    assert!(printed.ends_with("\nend\n"), "the probe did not finish:\n{printed}");
    let (exact_printed, exact_picture) = run(name, true);
    let difference = printed.lines().zip(exact_printed.lines()).find(|(fast, exact)| fast != exact);
    assert!(printed == exact_printed, "the fast path and the exact stepper print different lines: {difference:#?}");
    assert!(picture == exact_picture, "the fast path and the exact stepper draw different pictures");

    let expected = fs::read_to_string(file(&format!("expected/{name}.txt"))).unwrap();
    let reference = name.starts_with("scene-").then(|| Image::open(file(&format!("expected/{name}.png"))));
    let bands = reference.map(|reference| differing_pixels(&picture, &reference));
    let (got, mut known, mut new) = (cases(&printed), known_misses(name), Vec::new());
    for (number, line) in cases(&expected).into_iter().filter(|(_, line)| !line.ends_with('?')) {
        let miss = match &bands {
            Some(bands) => {
                let count = bands[usize::from_str_radix(number, 16).unwrap()];
                (count != 0).then(|| format!("{count} pixels differ"))
            }
            None => (got.get(number) != Some(&line)).then(|| got.get(number).unwrap_or(&"nothing").to_string()),
        };
        new.extend(miss.filter(|_| !known.remove(number)).map(|miss| format!("wanted {line}\n   got {miss}\n")));
    }
    assert!(new.is_empty(), "cases that known-misses.txt does not list:\n{}", new.concat());
    assert!(known.is_empty(), "these cases of {name} match, so take them out of known-misses.txt: {known:?}");
}

#[test]
fn every_program_has_a_test_and_every_known_miss_a_program() {
    let programs = fs::read_dir(file("bin")).unwrap();
    let mut names: Vec<_> = programs.map(|file| file.unwrap().path().file_stem().unwrap().to_owned()).collect();
    names.sort();
    assert_eq!(names, NAMES);
    let list = fs::read_to_string(file("known-misses.txt")).unwrap();
    for name in list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_whitespace().next()) {
        assert!(NAMES.contains(&name), "known-misses.txt names {name}, which is no probe");
    }
}
