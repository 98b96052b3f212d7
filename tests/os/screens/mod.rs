//! Views, screens and windows. Every expected picture is worked out here, from what the guest asked for.

mod asl;
mod boopsi;
mod gadgets;
mod playfields;
mod reqtools;
mod scenes;

use std::ops::Range;

use super::built;
use super::programs::passes_everywhere;
use crate::support::{Image, Scratch, headless, spellbound};

/// Where a standard PAL display starts in a screenshot: lores position $81 of line $2C.
const ORIGIN: [i32; 2] = [2 * (0x81 - 0x5C), 2 * (0x2C - 26)];

fn screenshot(program: &str, machine: &str, frames: u64, arguments: &str, input: &str) -> Image {
    let scratch = Scratch::new();
    let picture = scratch.path("screen.png");
    let run = headless(built(program), frames).args(["--machine", machine]).option("--screenshot", &picture);
    run.option("--input", scratch.write("input", input)).arg("--").args(arguments.split(' ')).run().succeeds();
    Image::open(picture)
}

/// Compares part of a picture with a model. Both count in hires pixels and interlaced rows from the display's origin.
fn assert_shows(
    what: &str,
    image: &Image,
    columns: Range<i32>,
    rows: Range<i32>,
    mut model: impl FnMut(i32, i32) -> u32,
) {
    for y in rows {
        for x in columns.clone() {
            let (found, expected) = (image.pixel((ORIGIN[0] + x) as usize, (ORIGIN[1] + y) as usize), model(x, y));
            assert!(found == expected, "{what}: {x},{y} is {found:06x}, not {expected:06x}");
        }
    }
}

#[test]
fn the_database_colour_maps_buffers_and_queued_blits() {
    passes_everywhere("views");
}

#[test]
fn screens_windows_and_imagery() {
    passes_everywhere("windows");
}

#[test]
fn requesters_and_alerts_are_reported_and_answered() {
    let run = headless(built("c/windows"), 30).args(["--", "ask"]).run();
    let requester = r#"a requester said "Game: Insert Disk 2" and was answered "Cancel""#;
    assert_eq!(run.exits(0, &[requester, r#"an alert said "Out of luck""#]).stdout, "2 of 2 checks passed\n");
}

fn messages(flags: u32, input: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let input = scratch.write("input", format!("{input}\n90 key esc press"));
    let run = headless(built("c/idcmp"), 110).option("--input", input).arg("--").arg(format!("{flags:x}")).run();
    run.succeeds().stdout.lines().map(str::to_lowercase).collect()
}

const MOUSEBUTTONS: u32 = 0x8;
const MOUSEMOVE: u32 = 0x10;
const GADGETS: u32 = 0x60;
const RAWKEY: u32 = 0x400;
const DELTAMOVE: u32 = 0x10_0000;
const VANILLAKEY: u32 = 0x20_0000;
const INTUITICKS: u32 = 0x40_0000;

#[test]
fn keys_come_raw_or_as_characters() {
    let input = "30 key lshift down\n35 key a press\n45 key lshift up\n50 key f1 press";
    let raw = ["60 1", "20 1", "a0 1", "e0 0", "50 0", "d0 0", "45 0"].map(|key| format!("400 {key} -10,-20"));
    assert_eq!(messages(RAWKEY, input)[..7], raw);
    let mixed = ["400 60 1", "200000 41 1", "400 50 0", "200000 1b 0"].map(|key| format!("{key} -10,-20"));
    assert_eq!(messages(RAWKEY | VANILLAKEY, input)[..4], mixed);
}

#[test]
fn the_mouse_moves_half_a_lores_pixel_a_count_and_works_gadgets() {
    let input =
        "30 mouse move 60 80\n35 mouse right press\n45 mouse move 90 90\n48 mouse move 90 90\n55 mouse left press";
    let moves = ["10 ff 0 20,20", "8 69 0 20,20", "8 e9 0 20,20", "10 ff 0 65,65", "10 ff 0 110,110"];
    let seen = messages(RAWKEY | MOUSEBUTTONS | MOUSEMOVE | GADGETS, input);
    assert_eq!(seen[..5], moves);
    assert_eq!(seen[5..7], ["20 0 0 110,110", "40 0 0 110,110"]);
    assert_eq!(messages(RAWKEY | MOUSEMOVE | DELTAMOVE, "30 mouse move -7 9")[0], "10 ff 0 -7,9");
}

#[test]
fn ticks_come_ten_times_a_second() {
    let ticks = messages(RAWKEY | INTUITICKS, "").pop().unwrap();
    assert!(["16 ticks", "17 ticks", "18 ticks"].contains(&ticks.as_str()), "{ticks}");
}

/// SysInfo asks for these modes, and runs on an A500.
#[test]
fn the_original_chips_ignore_superhires_in_a_new_screen() {
    let open = spellbound().args(["call", "demo", "intuition.library:OpenScreen", "--machine", "a500", "--json"]);
    let run = open.args(["--block", "new=w:0,0,640,256,3,2,0x9020,15/zero:16", "--reg", "a0=@new"]).run().succeeds();
    assert_ne!(serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["registers"]["d0"], 0, "{run:?}");
}

#[test]
fn frames_are_drawn_and_their_gadgets_work() {
    passes_everywhere("frames");
}

#[test]
fn menus_are_chosen_with_the_mouse_and_the_keys() {
    passes_everywhere("menu_bar");
}

#[test]
fn patches_see_screens_windows_and_requesters() {
    passes_everywhere("opening");
}

#[test]
fn commodities_filter_and_change_input() {
    passes_everywhere("hot_keys");
}
