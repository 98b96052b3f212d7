//! asl.library's requesters, worked with the keyboard and the mouse.

use crate::os::disc;
use crate::support::{Scratch, headless};

/// The arguments of the guest program `choose`.
#[derive(Clone, Copy)]
enum Requester {
    File,
    Multiple,
    Drawers,
    Font,
    Mode,
    NoMode,
    Save,
}

/// The frame by which a requester is open, and the frames between the user's actions.
const READY: u64 = 150;
const PACE: u64 = 25;
/// From the corner of the screen to the first line of the list, and from there to the next line.
const TO_LIST: &str = "mouse move 100 78";
const NEXT_LINE: &str = "mouse move 0 16";
const CLICK: &str = "mouse left press";

/// The lines of the answer. An action is a line of an input script, or a key.
fn answer(requester: Requester, machine: &str, actions: &[&str]) -> Vec<String> {
    let (scratch, files) = (Scratch::new(), ["Data/a.bak", "Data/b.txt", "Data/c.txt"].map(|path| (path, &b"1"[..])));
    let disc = disc(&scratch, &format!("choose {}", requester as u8), &files);
    let line = |(action, index): (&&str, u64)| match action.contains(' ') {
        true => format!("{} {action}\n", READY + PACE * index),
        false => format!("{} key {action} press\n", READY + PACE * index),
    };
    let input = scratch.write("input", actions.iter().zip(0..).map(line).collect::<String>());
    let run = headless(disc, READY + PACE * (actions.len() as u64 + 3)).args(["--machine", machine]);
    let run = run.option("--input", input).run().succeeds();
    let answer = run.stdout.strip_suffix("2 of 2 checks passed\n");
    answer.unwrap_or_else(|| panic!("{}{}", run.stdout, run.stderr)).lines().map(String::from).collect()
}

#[test]
fn the_pattern_and_the_filter_leave_files_out() {
    for machine in ["cd32", "a500"] {
        assert_eq!(answer(Requester::File, machine, &["down", "down", "return"]), ["drawer SYS:Data file c.txt"]);
    }
}

#[test]
fn a_click_opens_a_drawer_and_a_double_click_takes_a_file() {
    assert_eq!(answer(Requester::File, "cd32", &[TO_LIST, CLICK, CLICK, CLICK]), ["drawer SYS:Data/Deep file Down"]);
}

#[test]
fn shifted_clicks_select_several_files() {
    let actions =
        [TO_LIST, NEXT_LINE, CLICK, NEXT_LINE, NEXT_LINE, "key lshift down", CLICK, "key lshift up", "return"];
    let lines = ["drawer SYS:Data file c.txt", "argument a.bak", "argument c.txt"];
    assert_eq!(answer(Requester::Multiple, "cd32", &actions), lines);
}

#[test]
fn command_keys_reach_the_buttons_from_a_field() {
    assert_eq!(answer(Requester::Drawers, "cd32", &["key ramiga down", "p", "o"]), ["drawer SYS: file "]);
}

#[test]
fn a_name_is_typed_after_the_initial_one_and_escape_cancels() {
    assert_eq!(answer(Requester::Save, "cd32", &["2", "return"]), ["drawer RAM: file Game2"]);
    assert_eq!(answer(Requester::Save, "cd32", &["2", "esc"]), ["error 0"]);
}

#[test]
fn a_font_size_may_be_typed() {
    let actions = ["return", "backspace", "1", "2", "return"];
    assert_eq!(answer(Requester::Font, "cd32", &actions), ["font topaz.font 12 style 0"]);
}

#[test]
fn a_new_screen_mode_brings_its_size() {
    assert_eq!(answer(Requester::Mode, "a500", &["down", "return"]), ["mode 29004 640x512x2"]);
}

#[test]
fn a_filter_that_refuses_every_mode_gives_no_more_entries() {
    assert_eq!(answer(Requester::NoMode, "cd32", &[]), ["error 232"]);
}
