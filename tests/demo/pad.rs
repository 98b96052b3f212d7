//! The pad, and the setting that it saves.

use super::screenshot;
use crate::support::{Image, Scratch, headless};

/// Keeps its saves in the scratch folder.
fn fly(scratch: &Scratch, frames: u64, input: &str) -> Image {
    let command = headless("demo", frames).option("--saves", scratch.path("saves"));
    screenshot(command.option("--input", scratch.write("input.txt", input)))
}

/// From the colour at the top of the sky, in `guest/demo/art/palette.py`.
fn time_of_day(screen: &Image) -> &'static str {
    let skies = [("dusk", 0x10_123E), ("night", 0x02_030E), ("morning", 0x28_60C0)];
    let top = screen.pixels.chunks(screen.width).find(|row| row.iter().any(|&pixel| pixel != 0)).unwrap();
    skies.into_iter().find(|(_, sky)| top.contains(sky)).expect("the sky is in view").0
}

fn has_nvram(scratch: &Scratch) -> bool {
    let files = std::fs::read_dir(scratch.path("saves/demo")).into_iter().flatten();
    files
        .filter_map(|file| std::fs::read(file.unwrap().path()).ok())
        .any(|bytes| bytes.windows(11).any(|it| it == b"Time of day"))
}

#[test]
fn red_changes_the_time_of_day_and_the_next_run_remembers_it() {
    let scratch = Scratch::new();
    assert_eq!(time_of_day(&fly(&scratch, 150, "")), "dusk");
    assert!(!has_nvram(&scratch));
    assert_eq!(time_of_day(&fly(&scratch, 150, "100 pad red press 2")), "night");
    assert!(has_nvram(&scratch));
    assert_eq!(time_of_day(&fly(&scratch, 150, "")), "night");
    assert_eq!(time_of_day(&fly(&scratch, 150, "80 pad red press 60")), "morning");
    assert_eq!(time_of_day(&fly(&scratch, 200, "100 pad red press 2\n104 pad red press 2")), "night");
}

#[test]
fn left_and_right_turn_the_view_away_from_the_sun() {
    // The sun starts a little right of the middle.
    let sun = |input| {
        let screen = fly(&Scratch::new(), 125, input);
        let is_sun =
            |pixel: u32| pixel >> 16 == 0xFF && (0xF1..=0xFC).contains(&(pixel >> 8 & 0xFF)) && pixel != 0xFF_F4C8;
        let columns: Vec<_> =
            (0..screen.width * 300).filter(|&at| is_sun(screen.pixels[at])).map(|at| at % screen.width).collect();
        columns.iter().sum::<usize>() / columns.len()
    };
    let [left, ahead, right] = ["112 pad left down", "", "112 pad right down"].map(sun);
    assert!(left > ahead + 20 && ahead > right + 20, "{left} {ahead} {right}");
}
