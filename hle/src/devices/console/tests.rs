//! The control functions, with the results that the autodoc of `CMD_WRITE` gives.

use super::grid::{Look, Shift};
use super::terminal::{Effect, Terminal};

/// Ten columns and four rows. `^` stands for CSI.
fn after(text: &str) -> (Terminal, Vec<Effect>) {
    let mut terminal = Terminal::new();
    terminal.resize(10, 4, false);
    let effects = text.replace('^', "\x1b[").bytes().filter_map(|byte| terminal.feed(byte)).collect();
    (terminal, effects)
}

/// The rows between bars, with `_` under the cursor.
fn picture(terminal: &Terminal) -> String {
    let row = |(y, row): (usize, &super::grid::Row)| {
        let show = |(x, cell): (usize, &super::grid::Cell)| match (x, y) == (terminal.x, terminal.y) {
            true => '_',
            false => cell.character.max(b' ').into(),
        };
        row.cells.iter().enumerate().map(show).collect::<String>().trim_end().to_owned()
    };
    terminal.grid.rows.iter().enumerate().map(row).collect::<Vec<_>>().join("|")
}

#[test]
fn control_functions_move_the_cursor_and_change_the_text() {
    for (text, expected) in [
        ("ab\ncd\r", "ab|_d||"),
        ("^20lab\ncd", "ab|  cd_||"),
        ("ab\x1bDc\x1bEd\x1bM\x0b", "a_|  c|d|"),
        ("0123456789ab", "0123456789|ab_||"),
        ("0123456789\x08", "012345678_|||"),
        ("^?7l0123456789ab\r", "_12345678b|||"),
        ("1\n2\n3\n4\n5", "2|3|4|5_"),
        ("^>1l1\n2\n3\n4\n5", "1|2|3|5_"),
        ("abc\ndef\x0c", "_|||"),
        ("^3;4Hx^;2fy^99;99H", " y||   x|         _"),
        ("^2B^3Cx^Ay^3Dz^2Ew^3F", "_|  z y|   x|w"),
        ("abcd^3D^2@", "a_ bcd|||"),
        ("abcde^4D^2P\r", "_de|||"),
        ("abc\ndef\nghi^2;2H^K", "abc|d_|ghi|"),
        ("abc\ndef\nghi^2;2H^J", "abc|d_||"),
        ("a\nb\nc^2;5H^L", "a|    _|b|c"),
        ("a\nb\nc^1;5H^2M", "c   _|||"),
        ("a\nb^S", "b| _||"),
        ("a\nb^2T", "| _|a|b"),
        ("\ta^2Z", "_       a|||"),
        ("^3g^3C\x1bH^2C^0W\r^2I", "     _|||"),
        ("^5W^3C^W^2W\r\t", "         _|||"),
        ("^?7la\x1bc0123456789", "0123456789|_||"),
        ("\x1b(Ba^5;5 zb", "ab_|||"),
    ] {
        assert_eq!(picture(&after(text).0), expected, "{text:?}");
    }
}

#[test]
fn sgr_selects_pens_and_styles() {
    for (text, [foreground, background, style]) in [
        ("^1;3;4;32;43m", [2, 3, 7]),
        ("^1;3;4m^22;24m", [1, 0, 4]),
        ("^33;7m", [0, 3, 0]),
        ("^42;8m", [2, 2, 0]),
        ("^2m", [2, 0, 0]),
        ("^1;33;42m^m", [1, 0, 0]),
        ("^33;42m^ s^31;40m^39;49m", [3, 2, 0]),
    ] {
        assert_eq!(after(&format!("{text}x")).0.grid.rows[0].cells[0].look, Look { foreground, background, style });
    }
    assert_eq!(after("^>3m\x0c").0.grid.rows[3].cells[9].look.background, 3);
    assert_eq!(after("\x0ea\x0fa").0.grid.rows[0].used().iter().map(|it| it.character).collect::<Vec<_>>(), b"\xe1a");
}

#[test]
fn the_position_and_the_bounds_are_reported() {
    let reports = ["2;3R", "1;1;4;10 r"].map(|text| Effect::Report(text.into()));
    assert_eq!(after("\nab^6n^0 q").1, reports);
}

#[test]
fn many_lines_are_scrolled_in_one_move() {
    assert_eq!(after(&"line\n".repeat(6)).0.grid.shifts, [Shift::Rows { top: 0, by: -3 }]);
}

#[test]
fn a_character_map_breaks_its_lines_again_at_a_new_width() {
    let (mut terminal, _) = after("0123456789abc\nde");
    terminal.resize(20, 4, true);
    assert_eq!(picture(&terminal), "0123456789abc|de_||");
    terminal.resize(5, 3, true);
    assert_eq!(picture(&terminal), "56789|abc|de_");
}

#[test]
fn no_stream_of_bytes_leaves_the_cursor_outside() {
    let alphabet = b"\x9b\x9b\x9b\x1b;; >?0199@ABCDEFHIJKLMPSTWZcfghlmn\x08\t\n\x0b\x0c\r";
    let (mut terminal, mut seed) = (Terminal::new(), 1_usize);
    for step in 0..100_000 {
        seed = (seed * 75 + 74) % 65_537;
        terminal.feed(alphabet[seed % alphabet.len()]);
        if step % 101 == 0 {
            terminal.resize(1 + seed % 13, 1 + seed % 7, seed % 2 == 0);
        }
        assert!(terminal.is_valid());
    }
}
