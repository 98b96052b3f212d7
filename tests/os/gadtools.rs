//! gadtools.library.

use super::programs::passes_everywhere;

#[test]
fn menus_are_made_and_laid_out_and_bevel_boxes_drawn() {
    passes_everywhere("newmenus");
}

#[test]
fn every_kind_of_gadget_draws_answers_and_is_freed() {
    passes_everywhere("gadtools");
}
