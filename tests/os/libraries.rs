//! diskfont, iffparse and locale, which Workbench keeps on disk.

use super::programs::passes_everywhere_with;
use super::{FRAMES, disc};
use crate::fuzzed::libraries::{catalog, contents, font, locale_prefs};
use crate::support::{Scratch, headless};

#[test]
fn fonts_are_chosen_loaded_scaled_listed_and_unloaded() {
    let own = contents(&[("own/10", 10), ("own/4", 4)], None);
    let files: [(&str, &[u8]); _] = [
        ("Fonts/own.font", &own),
        ("Fonts/own/4", &font(4, false)),
        ("Fonts/own/10", &font(10, false)),
        ("Fonts/own/notes", b"This is no font."),
        ("Fonts/paint.font", &contents(&[("paint/4", 4)], Some(72))),
        ("Fonts/paint/4", &font(4, true)),
        ("Fonts/cut.font", &own[..300]),
        ("Fonts/half.font", &contents(&[("half/4", 4), ("own/10", 10)], None)),
        ("Fonts/half/4", &font(400, false)),
        ("Data/far.font", &contents(&[("far/4", 4)], None)),
        ("Data/far/4", &font(4, false)),
    ];
    let notices = passes_everywhere_with("fonts", &files);
    for named in ["\"absent.font\"", "cut.font is damaged", "half/4 is damaged", "\"helvetica.font\""] {
        assert!(notices.contains(named), "{notices}");
    }
}

#[test]
fn keep_going_stands_in_for_any_absent_font() {
    let scratch = Scratch::new();
    let disc = disc(&scratch, "parsers", &[("input", b"")]);
    let run = |flags: &[&str]| headless(&disc, FRAMES).args(["--guest-status", "--instant-loads"]).args(flags).run();
    run(&[]).exits(20, &["\"file.font\"", "--keep-going"]);
    run(&["--keep-going"]).exits(0, &["\"file.font\"", "stand in"]);
}

#[test]
fn iff_files_are_written_and_parsed_on_every_kind_of_stream() {
    assert!(passes_everywhere_with("iff", &[]).contains("clipboard.device"));
}

#[test]
fn locales_format_compare_and_find_catalogs() {
    let files: [(&str, &[u8]); _] = [
        ("c/Catalogs/deutsch/cut.catalog", &catalog()[..60]),
        ("Locale/Catalogs/deutsch/game.catalog", &catalog()),
        ("Data/locale.prefs", &locale_prefs()),
    ];
    assert!(passes_everywhere_with("locale", &files).contains("cut.catalog is damaged"));
}
