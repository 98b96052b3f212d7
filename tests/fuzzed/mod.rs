//! The cases of the fuzz targets, with seeded changes to their seeds, and what fuzzing has found.
//! See docs/internals/fuzzing.md.
//!
//! A case passes by returning: it asserts what must hold, and an overflow or a bad index panics.

pub mod files;
mod findings;
mod hardware;
pub mod libraries;
mod pictures;
mod rig;
mod states;
mod stored;
mod study;
mod system;
mod texts;

use fastrand::Rng;

use crate::support::{Scratch, guest, spellbound};

/// A few bytes changed, added, dropped or copied.
fn mutate(rng: &mut Rng, seed: &[u8]) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..rng.usize(1..4) {
        let (at, from) = (rng.usize(..bytes.len()), rng.usize(..seed.len()));
        match rng.u8(..6) {
            0 => bytes[at] ^= 1 << rng.u8(..8),
            1 => bytes[at] = [0, 1, b'9', 0x7f, 0x80, 0xff][rng.usize(..6)],
            2 => bytes[at] = rng.u8(..),
            3 if bytes.len() > 1 => _ = bytes.remove(at),
            4 => drop(bytes.splice(at..at, seed[from..].iter().copied().take(rng.usize(..12)))),
            _ => bytes.extend(noise(rng, 12)),
        }
    }
    bytes
}

fn noise(rng: &mut Rng, most: usize) -> Vec<u8> {
    (0..rng.usize(..=most)).map(|_| rng.u8(..)).collect()
}

/// Runs `count` cases, or `SPELLBOUND_SEEDS`, and makes sure that they were neither always fatal nor never.
#[track_caller]
fn survives(count: u64, case: impl Fn(&mut Rng) -> bool) {
    let count = std::env::var("SPELLBOUND_SEEDS").map_or(count, |count| count.parse().expect("a number"));
    let well = (0..count).filter(|&seed| case(&mut Rng::with_seed(seed))).count() as u64;
    assert!((1..count).contains(&well), "{well} of {count} went well");
}

#[track_caller]
fn survives_changes(count: u64, run: fn(&[u8]) -> bool, seeds: &[Vec<u8>]) {
    survives(count, |rng| {
        let seed = &seeds[rng.usize(..seeds.len())];
        run(&mutate(rng, seed))
    });
}

#[test]
fn damaged_pictures_and_art() {
    let seeds = pictures::seeds();
    assert_eq!(seeds.iter().position(|seed| !pictures::run(seed)), None);
    survives_changes(3000, pictures::run, &seeds);
}

#[test]
fn damaged_icons() {
    let seeds = files::seeds();
    assert_eq!(seeds.iter().position(|seed| !files::run(seed)), None);
    survives_changes(3000, files::run, &seeds);
}

#[test]
fn damaged_fonts_iff_files_and_catalogs() {
    let seeds = libraries::seeds();
    assert_eq!(seeds.iter().position(|seed| !libraries::run(seed)), None);
    survives_changes(80, libraries::run, &seeds);
}

#[test]
fn damaged_saves_and_roms() {
    let seeds = stored::seeds();
    assert_eq!(seeds.iter().position(|seed| !stored::run(seed)), None);
    survives_changes(15, stored::run, &seeds);
}

#[test]
fn states_with_wild_fields() {
    assert!(states::seeds().iter().all(|seed| states::run(seed)));
    survives(20, |rng| states::run(&[rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(..)]));
}

/// The last line that it prints names the case that panicked or hung.
#[test]
#[ignore = "it takes an hour"]
fn every_field_of_a_state_at_every_edge() {
    for (how, number) in (0..states::CHANGES).flat_map(|how| (0..states::STATES).map(move |number| (how, number))) {
        for (field, (name, _)) in (0_u16..).zip(&states::State::numbered(number).fields) {
            eprintln!("state {number}, {name}, change {how}");
            states::run(&[&[number][..], &field.to_be_bytes(), &[how]].concat());
        }
    }
}

#[test]
fn random_use_of_the_hardware() {
    let seeds = hardware::seeds();
    survives(60, |rng| hardware::run(&[seeds[rng.usize(..seeds.len())].clone(), noise(rng, 200)].concat()));
}

#[test]
fn random_calls_and_code_under_the_built_in_os() {
    survives(200, |rng| system::run(&[vec![rng.u8(..3)], noise(rng, 40)].concat()));
}

#[test]
fn damaged_programs_and_boot_scripts_under_the_built_in_os() {
    survives_changes(20, system::run, &system::seeds()[..2 + system::PROGRAMS.len()]);
}

#[test]
fn damaged_commands_notes_manifests_and_recordings() {
    let seeds = study::seeds();
    assert_eq!(seeds.iter().position(|seed| !study::run(seed)), None);
    survives_changes(200, study::run, &seeds);
}

#[test]
fn each_damaged_line_of_a_batch_gets_an_answer() {
    let (scratch, mut rng) = (Scratch::new(), Rng::with_seed(1));
    let line = |seed: usize| mutate(&mut rng, texts::BATCH[seed % 3].as_bytes());
    let damaged = (0..600).map(line).filter(|line| !line.contains(&b'\n') && !line.contains(&b'\r'));
    // A file whose first line is no text is refused as a whole.
    let lines: Vec<_> = [texts::BATCH[0].into()].into_iter().chain(damaged).collect();
    let call = spellbound().args(["call", "demo", "math.library:-36", "--limit", "1"]);
    let run = call.option("--batch", scratch.write("in", lines.join(&b'\n'))).run();
    let answers: Vec<_> = run.exits(2, &["in line"]).stdout.lines().map(|line| line.contains("\"error\":")).collect();
    assert!(answers.len() == lines.len() && answers.contains(&false));
}

#[test]
fn a_damaged_call_script_is_refused_by_its_line_or_runs() {
    let (scratch, mut rng) = (Scratch::new(), Rng::with_seed(1));
    let call = |script: &[u8]| {
        spellbound().args(["call", "demo", "--limit", "1"]).option("--script", scratch.write("a.call", script)).run()
    };
    call(texts::SCRIPT.as_bytes()).succeeds();
    for _ in 0..16 {
        let run = call(&mutate(&mut rng, texts::SCRIPT.as_bytes()));
        let names_line = ["a.call line", "a.call: it is not text: line"].iter().any(|it| run.stderr.contains(it));
        assert!(run.status == 0 || matches!(run.status, 2 | 3) && names_line, "{}", run.stderr);
    }
}
