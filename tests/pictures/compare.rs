//! What `compare` works out, what it forgives when told to, and what it never does.

use serde_json::json;

use super::{compared, drawn, save, text};
use crate::support::{Image, Scratch, headless, spellbound};

const BORDER: u32 = 0x22_6644;

/// 128x96 pixels of seeded blocks and speckles, in a border.
fn scene(seed: u64) -> Image {
    let colour = |key: usize| {
        let mut rng = fastrand::Rng::with_seed(seed << 32 | key as u64);
        (rng.u32(..) & 0x0f_0f0f) * 17
    };
    drawn(160, 120, |x, y| match (16..144).contains(&x) && (12..108).contains(&y) {
        false => BORDER,
        true if colour(y * 160 + x) % 5 == 0 => colour(1),
        true => colour((y + x / 9) / 11 * 50 + x / 13),
    })
}

fn differing(a: &Image, b: &Image, flags: &[&str]) -> u64 {
    let scratch = Scratch::new();
    let (a, b) = (save(&scratch, "a.ppm", a), save(&scratch, "b.ppm", b));
    compared(a, b, flags)["differing"].as_u64().unwrap()
}

#[test]
fn any_whole_scale_offset_and_expansion_is_found_and_so_is_any_altered_pixel() {
    let scratch = Scratch::new();
    for seed in 0..24 {
        let (mut rng, original) = (fastrand::Rng::with_seed(seed), scene(seed));
        let (across, down, left, top) = (rng.usize(1..=4), rng.usize(1..=3), rng.usize(1..20), rng.usize(1..20));
        let guns = if rng.bool() { 0xf0_f0f0 } else { 0xff_ffff };
        let mut copy = drawn(160 * across + 20, 120 * down + 20, |x, y| {
            let (x, y) = (x.wrapping_sub(left) / across, y.wrapping_sub(top) / down);
            if x < 160 && y < 120 { original.pixel(x, y) & guns } else { 0 }
        });
        let first = save(&scratch, "a.ppm", &original);
        let found = compared(&first, save(&scratch, "b.ppm", &copy), &[]);
        let expected = json!([0, 160 * 120, [across as f64, down as f64], [left as f64, top as f64]]);
        assert_eq!(json!([found["differing"], found["compared"], found["scale"], found["offset"]]), expected);
        let place = rng.usize(..copy.pixels.len());
        copy.pixels[place] ^= 1 << rng.u32(..24);
        assert_eq!(compared(save(&scratch, "b.ppm", &copy), &first, &[])["differing"], 1, "seed {seed}");
    }
}

#[test]
fn black_blanking_may_lie_over_chequered_blanking() {
    let original = scene(7);
    let chequer = |x: usize, y: usize| if (x / 4 + y / 4).is_multiple_of(2) { 0x22_2222 } else { 0x44_4444 };
    let padded = drawn(176, 132, |x, y| match (x.wrapping_sub(8), y.wrapping_sub(6)) {
        (x @ ..160, y @ ..120) => original.pixel(x, y),
        _ => 0,
    });
    let mut chequered = drawn(200, 140, |x, y| match (x.wrapping_sub(20), y.checked_sub(16)) {
        (_, None) => chequer(x, y),
        (x @ ..160, Some(y @ ..120)) => original.pixel(x, y),
        _ => BORDER,
    });
    assert_eq!(differing(&padded, &chequered, &[]), 0);
    chequered.pixels[13 * 200 + 90] = 0x33_3333;
    assert!(differing(&padded, &chequered, &[]) > 0);
}

#[test]
fn scanlines_are_undone_and_still_checked() {
    let original = scene(1);
    for shade in [|_| 0, |colour| colour >> 1 & 0x7f_7f7f] as [fn(u32) -> u32; 2] {
        let doubled = |x: usize, y: usize| original.pixel(x / 2, y / 2);
        let mut copy = drawn(320, 240, |x, y| if y % 2 == 1 { shade(doubled(x, y)) } else { doubled(x, y) });
        assert_eq!(differing(&original, &copy, &[]), 0);
        copy.pixels[101 * 320 + 150] ^= 1;
        assert_eq!(differing(&original, &copy, &[]), 1);
    }
}

#[test]
fn nothing_is_hidden_by_sliding_cropping_or_blanking() {
    let original = scene(2);
    let dot = |width, height, at| drawn(width, height, |x, y| if (x, y) == at { 0xff_ffff } else { 0 });
    let banded = drawn(170, 120, |x, y| if x >= 160 || y < 20 { 0 } else { original.pixel(x, y) });
    let others = [scene(3), banded, drawn(1, 1, |_, _| BORDER), drawn(170, 130, |_, _| 0), dot(160, 120, (5, 5))];
    for other in others.iter().chain([&drawn(60, 50, |x, y| original.pixel(x + 40, y + 30))]) {
        assert!(differing(&original, other, &[]) > 0 && differing(other, &original, &[]) > 0);
    }
    for (width, at) in [(160, (21, 20)), (170, (140, 100))] {
        assert!(differing(&dot(160, 120, (20, 20)), &dot(width, 120, at), &[]) > 0);
    }
    assert!(differing(&drawn(160, 120, |_, _| 0), &drawn(20, 15, |_, _| 0), &[]) > 0);
}

#[test]
fn a_region_a_mask_and_a_tolerance_forgive_only_what_they_name() {
    let (scratch, original) = (Scratch::new(), scene(4));
    let cutting = drawn(60, 50, |x, y| original.pixel(x + 40, y + 30));
    assert_eq!(differing(&original, &cutting, &["--region", "40,30,60,50"]), 0);
    assert_eq!(differing(&original, &cutting, &["--region", "40,30,61,50"]), 50);
    let is_moving = |x, y| (50..60).contains(&x) && (40..45).contains(&y);
    let moving = drawn(160, 120, |x, y| original.pixel(x, y) ^ if is_moving(x, y) { 3 } else { 0 });
    let mask = save(&scratch, "mask.ppm", &drawn(160, 120, |x, y| u32::from(!is_moving(x, y))));
    assert_eq!(differing(&original, &moving, &[]), 50);
    assert_eq!(differing(&original, &moving, &["--mask", text(&mask)]), 0);
    assert_eq!(differing(&original, &moving, &["--ignore", "50,40,9,5"]), 5);
    assert_eq!(differing(&original, &moving, &["--tolerance", "3"]), 0);
    assert_eq!(differing(&original, &moving, &["--tolerance", "0"]), 50);
    let stretched = drawn(217, 149, |x, y| original.pixel((2 * x + 1) * 80 / 217, (2 * y + 1) * 60 / 149));
    assert!(differing(&original, &stretched, &[]) > 0);
    assert_eq!(differing(&original, &stretched, &["--tolerance", "0"]), 0);
    assert!(differing(&scene(5), &stretched, &["--tolerance", "16"]) > 0);
    let all_left_out = ["compare", text(&mask), text(&mask), "--ignore", "0,0,160,120"];
    spellbound().args(all_left_out).run().exits(2, &["no pixel to compare"]);
}

#[test]
fn the_diff_marks_the_pixel_and_never_replaces_an_input() {
    let (scratch, mut image) = (Scratch::new(), scene(6));
    let a = save(&scratch, "a.ppm", &image);
    image.pixels[50 * 160 + 70] ^= 0x100;
    let (b, diff) = (save(&scratch, "b.ppm", &image), scratch.path("diff.png"));
    compared(&a, &b, &["--diff", text(&diff)]);
    let red: Vec<_> = (0..).zip(Image::open(diff).pixels).filter(|&(_, pixel)| pixel == 0xff_0000).collect();
    assert_eq!(red, [(50 * 160 + 70, 0xff_0000)]);
    spellbound().args(["compare", text(&a), text(&b), "--diff", text(&b)]).run().exits(2, &["being read"]);
}

#[test]
fn folders_are_paired_and_a_missing_frame_is_a_difference() {
    let scratch = Scratch::new();
    for n in 8..11 {
        save(&scratch, &format!("a/frame-{n:06}.ppm"), &scene(n));
        save(&scratch, &format!("b/shot{n}.ppm"), &scene(n));
    }
    assert_eq!(compared(scratch.path("a"), scratch.path("b"), &[])["compared"], 3 * 160 * 120);
    save(&scratch, "b/shot11.ppm", &scene(11));
    let found = compared(scratch.path("a"), scratch.path("b"), &[]);
    assert_eq!((&found["equal"], found["unpaired"].as_array().unwrap().len()), (&json!(false), 1));
}

#[test]
fn a_dumped_frame_is_the_screenshot_and_is_found_again_by_its_number() {
    let scratch = Scratch::new();
    let (state, frames, shot) = (scratch.path("state"), scratch.path("frames"), scratch.path("shot.png"));
    headless("demo", 200).option("--save-state", &state).run().succeeds();
    let resumed = headless("demo", 10).option("--load-state", &state);
    resumed.option("--dump-frames", &frames).option("--screenshot", &shot).run().succeeds();
    assert_eq!(std::fs::read_dir(&frames).unwrap().count(), 10);
    assert!(Image::open(frames.join("frame-000209.png")) == Image::open(&shot));
    let found = compared("demo", &shot, &["--load-state", text(&state), "--frames", "200..220"]);
    assert!((found["frame"].as_u64()..=found["last_frame"].as_u64()).contains(&Some(209)), "{found}");
    assert!(found["differing"] == 0 && found["frame"].as_u64() > Some(200), "{found}");
    spellbound().args(["compare", "demo", text(&shot)]).run().exits(2, &["--frames"]);
}

#[test]
fn a_search_stops_at_an_equal_frame_whatever_the_margins() {
    let scratch = Scratch::new();
    let (shot, state) = (scratch.path("shot.png"), scratch.path("end.state"));
    headless("demo", 41).option("--screenshot", &shot).run().succeeds();
    let whole = Image::open(&shot);
    let cropped = save(&scratch, "capture.ppm", &drawn(752, 572, |x, y| whole.pixel(x, y)));
    assert_eq!(compared("demo", cropped, &["--frames", "38..80", "--save-state", text(&state)])["differing"], 0);
    // The search ended in the forties.
    headless("demo", 1).option("--load-state", &state).run().exits(0, &["at frame 4"]);
}
