//! BOOPSI, as programs and their users meet it.

use super::built;
use crate::os::programs::passes_everywhere;
use crate::support::{Scratch, headless};

#[test]
fn classes_objects_images_and_connections() {
    passes_everywhere("classes");
}

/// What `objects` prints, without repeats. The mouse starts at the top left corner, and moves half a line a count.
fn notifications(input: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let input = scratch.write("input", format!("{input}\n110 key esc press"));
    let run = headless(built("c/objects"), 130).option("--input", input).run().succeeds();
    let mut lines: Vec<_> = run.stdout.lines().map(String::from).collect();
    lines.dedup();
    lines
}

#[test]
fn a_dragged_slider_updates_its_target() {
    let drag = "40 mouse move 10 90\n50 mouse left down\n60 mouse move 300 0\n80 mouse left up";
    assert_eq!(notifications(drag), ["number 40"]);
}

#[test]
fn a_typed_number_reaches_the_window_as_a_code() {
    let typing = "40 mouse move 60 46\n50 mouse left press\n60 key 4 press\n70 key 2 press\n80 key return press";
    assert_eq!(notifications(typing), ["update 42", "number 42"]);
}

#[test]
fn a_button_in_a_group_negates_its_id_while_the_mouse_is_outside() {
    let disabled = "30 mouse move 10 128\n35 mouse left press";
    let held = "45 mouse move 100 0\n50 mouse left down\n60 mouse move 200 0\n80 mouse left up";
    assert_eq!(notifications(&format!("{disabled}\n{held}")), ["update 4", "update -4", "number 0"]);
}

#[test]
fn an_image_button_is_verified() {
    assert_eq!(notifications("40 mouse move 8 168\n50 mouse left press"), ["up 5", "number 0"]);
}
