//! gadtools.library.

use super::built;
use super::programs::passes_everywhere;
use crate::support::headless;

#[test]
fn menus_are_made_and_laid_out_and_bevel_boxes_drawn() {
    passes_everywhere("newmenus");
}

#[test]
fn every_kind_of_gadget_draws_answers_and_is_freed() {
    passes_everywhere("gadtools");
}

#[test]
fn extreme_sizes_and_numbers_do_no_harm() {
    let run = headless(built("c/gadtools"), 1500).args(["--", "extremes"]).run().succeeds();
    assert_eq!(run.stdout, "123 of 123 checks passed\n");
}
