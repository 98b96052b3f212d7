//! Gadgets and window requesters, worked by a user whom the guest plays itself.

use crate::os::programs::passes_everywhere;

#[test]
fn boolean_proportional_and_custom_gadgets_answer_the_mouse() {
    passes_everywhere("gadgets");
}

#[test]
fn string_gadgets_are_edited_through_their_hooks() {
    passes_everywhere("string_gadgets");
}

#[test]
fn a_requester_covers_its_window_and_takes_its_input() {
    passes_everywhere("window_requesters");
}
