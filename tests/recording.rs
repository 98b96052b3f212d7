//! `--record-input`, and what a script can do besides press buttons.

use std::fs;

use crate::support::guest::{exit, program, send};
use crate::support::{Image, Scratch, Spellbound, headless};

/// The demo's red button moves the time of day on, and saves it.
fn fly(scratch: &Scratch, adjust: impl FnOnce(Spellbound) -> Spellbound) -> Image {
    let command = headless("demo", 110).option("--saves", scratch.path("saves"));
    adjust(command.option("--screenshot", scratch.path("shot.png"))).run().succeeds();
    Image::open(scratch.path("shot.png"))
}

fn saves(scratch: &Scratch) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = fs::read_dir(scratch.path("saves/demo")).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().filter_map(|path| fs::read(path).ok()).collect()
}

#[test]
fn a_recording_replays_from_its_own_saves_and_leaves_the_folder_alone() {
    let scratch = Scratch::new();
    let script = scratch.write("press.txt", "spellbound-input 1\n90 pad red press 2\n5000 pad blue press");
    let recordings = ["first.txt", "second.txt"].map(|name| scratch.path(name));
    let pictures = recordings
        .each_ref()
        .map(|file| fly(&scratch, |it| it.option("--input", &script).option("--record-input", file)));
    assert!(pictures[0] != pictures[1]);
    let before = saves(&scratch);
    for (recording, picture) in recordings.iter().zip(pictures) {
        assert!(fly(&scratch, |it| it.option("--input", recording)) == picture);
        assert!(saves(&scratch) == before);
    }
    let text = fs::read_to_string(&recordings[1]).unwrap();
    assert!(text.starts_with("spellbound-input 3\n"), "{text}");
    assert!(text.ends_with("\n90 pad red down\n92 pad red up\n# The run stopped after 110 frames.\n"), "{text}");
}

#[test]
fn a_recording_may_not_replace_the_script() {
    let script = Scratch::new();
    let script = script.write("script.txt", "1 pad red press");
    let run = headless("demo", 1).option("--input", &script).option("--record-input", &script).run();
    run.exits(2, &["--input and --record-input"]);
}

#[test]
fn a_reset_boots_again_on_every_machine_and_blames_no_command() {
    let scratch = Scratch::new();
    let guest = scratch.write("hello", program(&[&send("up "), &exit(0)]));
    let script = scratch.write("script.txt", "20 machine reset\n40 machine reset");
    for machine in ["cd32", "a1200", "a500"] {
        let command = headless(&guest, 100).args(["--machine", machine, "--serial", "-"]).option("--input", &script);
        let run = command.run().succeeds();
        assert_eq!((&*run.stdout, &*run.stderr), ("up up up ", ""));
    }
}
