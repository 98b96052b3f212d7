//! The programs of `guest/os-tests`, which check the OS from inside.

use super::{FRAMES, built, disc};
use crate::support::{Image, Scratch, headless};

const MACHINES: [&[&str]; 4] = [
    &["--machine", "cd32"],
    &["--machine", "a500"],
    &["--machine", "a1200", "--fast-ram", "4M", "--ntsc"],
    &["--machine", "cd32", "--cpu", "68000", "--exact"],
];

pub fn passes_everywhere(program: &str) {
    passes_everywhere_with(program, &[]);
}

/// With these files on the disc too. Gives the notices of the last run.
pub fn passes_everywhere_with(program: &str, files: &[(&str, &[u8])]) -> String {
    let (scratch, mut notices) = (Scratch::new(), String::new());
    let disc = disc(&scratch, program, files);
    for machine in MACHINES {
        let run = headless(&disc, FRAMES).args(machine).run().succeeds();
        let words: Vec<_> = run.stdout.split_whitespace().collect();
        let passed = matches!(words[..], [passed, "of", all, "checks", "passed"] if passed == all);
        assert!(passed, "{program} on {machine:?}:\n{}{}", run.stdout, run.stderr);
        notices = run.stderr;
    }
    notices
}

#[test]
fn lists_formatting_and_tables() {
    passes_everywhere("basics");
}

#[test]
fn memory() {
    passes_everywhere("memory");
}

#[test]
fn tasks_signals_messages_and_semaphores() {
    passes_everywhere("tasks");
}

#[test]
fn interrupts_and_processor_modes() {
    passes_everywhere("interrupts");
}

#[test]
fn libraries() {
    passes_everywhere("libraries");
}

#[test]
fn files_paths_and_the_process() {
    passes_everywhere("files");
}

#[test]
fn graphics_calls() {
    passes_everywhere("display");
}

#[test]
fn a_program_can_take_the_display_and_give_it_back() {
    let scratch = Scratch::new();
    // With the display given back, the tally opens the shell's grey window.
    for (how, colour) in [("cop1lc", 0xFF0000), ("loflist", 0xFF0000), ("restore", 0xAAAAAA)] {
        let picture = scratch.path("screen.png");
        headless(built("c/display"), 40).option("--screenshot", &picture).args(["--", how]).run().succeeds();
        assert_eq!(Image::open(picture).pixel(300, 200), colour, "{how}");
    }
}

#[test]
fn a_task_needs_no_more_stack_than_the_autodocs_ask_for() {
    passes_everywhere("stacks");
}
