//! Gadgets and window requesters, worked by a user whom the guest plays itself.

use crate::os::built;
use crate::os::programs::passes_everywhere;
use crate::support::headless;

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

#[test]
fn gadgets_and_requesters_with_extreme_numbers_can_be_worked() {
    for seed in ["1", "2", "3", "4"] {
        let run = headless(built("c/odd_gadgets"), 600).args(["--", seed]).run().succeeds();
        assert_eq!(run.stdout, "25 of 25 checks passed\n", "seed {seed}");
    }
}
