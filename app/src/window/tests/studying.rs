//! The panels, on the demo disc.

use spellbound_picture::Image;

use super::user::{User, program};

/// The demo is flying by then, and this pixel is on a building.
const FRAMES: u64 = 201;
/// It has just begun to fly.
const FEW_FRAMES: u64 = 61;
const WALL: (usize, usize) = (640, 400);

#[test]
fn a_click_on_a_polygon_leads_to_its_divide_which_is_stepped_both_ways_and_named() {
    let home = tempfile::tempdir().unwrap();
    let mut user = User::start(home.path(), "demo", Some(FRAMES));
    let frame = user.picture();
    user.click_pixel(WALL.0, WALL.1);
    user.see("of frame 200 is");
    user.click("Go to the divide");
    let next = user.see("► tridee.library+");
    assert!(next.contains("divs"), "{next}");
    assert!(user.picture() == frame && user.status().timeline.present < FRAMES);

    let before = user.look(|play| play.machine().registers());
    user.click("Step");
    let (ran, [divisor, dividend]) =
        (user.see("Ran divs"), [0, 1].map(|n| next.split("divs.w d").nth(1).unwrap().as_bytes()[3 * n]));
    let (dividend, divisor) =
        (before.d[usize::from(dividend - b'0')] as i32, before.d[usize::from(divisor - b'0')] as i16);
    let divisor = i32::from(divisor);
    assert!(ran.contains(&format!("{} remainder {}", dividend / divisor, dividend % divisor)), "{ran}");
    assert_ne!(user.look(|play| play.machine().registers().d), before.d);
    user.click("Step back");
    user.see(&next);
    assert_eq!(user.look(|play| play.machine().registers()), before);

    user.click(&next);
    user.enter("Label", "my_divide");
    user.see("my_divide:");
    // Leaving the panels goes back to the frame on show, and not to the code that drew it.
    user.click("Back to the game");
    user.wait_for("the frame", |user| user.status().timeline.present == FRAMES);
    user.quit();
    let mut user = User::start(home.path(), "demo", Some(FEW_FRAMES));
    assert_eq!(user.look(|play| play.debugger.evaluate("my_divide").unwrap()), before.pc);
    user.quit();
}

#[test]
fn the_timeline_goes_by_frame_and_by_blit_and_a_capture_finds_its_frame_and_its_blits() {
    let home = tempfile::tempdir().unwrap();
    let mut user = User::start(home.path(), "demo", Some(FEW_FRAMES));
    let (frame, capture) = (user.picture(), home.path().join("capture.png"));
    let mut spoilt = frame.clone();
    (0..8).for_each(|row| spoilt[(WALL.1 + row) * 752 + WALL.0..][..16].fill(0xFF_00FF));
    std::fs::write(&capture, Image::new(752, 574, spoilt).unwrap().to_png()).unwrap();

    user.click("Study");
    user.click_along("Blits of the frame", 0.3);
    user.see("After blit ");
    let half_built = user.picture();
    let hidden = (200 * 752..400 * 752).find(|&at| half_built[at] != frame[at] && at % 752 > 100).unwrap();
    user.click_pixel(hidden % 752, hidden / 752);
    user.see("as it stood after blit");
    user.see("In full: ");
    assert!(user.picture() == half_built);
    user.click_along("Frames", 0.9);
    user.wait_for("an earlier frame", |user| (52..58).contains(&user.status().timeline.present));
    user.drop_file(&capture);
    user.click("Find the closest frame");
    user.see("is different: 128 of");
    user.see("The blits to blame");
    user.click("Difference");
    user.wait_for("the difference", |user| user.picture().iter().filter(|&&pixel| pixel == 0xFF_0000).count() == 128);
    user.quit();
}

#[test]
fn every_tab_tells_of_the_frame_or_the_machine() {
    let home = tempfile::tempdir().unwrap();
    let mut user = User::start(home.path(), "demo", Some(FEW_FRAMES));
    user.click("Study");
    let tabs = [
        ("Blits", "vector.library+"),
        ("Copper", "COP1LC $"),
        ("DMA slots", "Bitplanes"),
        ("Profile", "Waiting for the Blitter"),
    ];
    for (tab, words) in tabs.into_iter().chain([
        ("OS", "graphics.library"),
        ("Tasks", "process"),
        ("Planes, colours, sprites", "Plane 1"),
    ]) {
        user.click(tab);
        user.see(words);
    }
    let frame = user.picture();
    user.click("Plane 1");
    user.wait_for("the plane to be hidden", |user| user.picture() != frame);
    user.click("Plane 1");
    user.wait_for("the plane to be back", |user| user.picture() == frame);
    user.click("Prompt");
    user.enter("A command", "who [$dff180].w");
    user.see("was last written by");
    user.quit();
}

#[test]
fn a_breakpoint_stops_the_game_and_a_search_finds_its_counter() {
    let home = tempfile::tempdir().unwrap();
    // addq.w #3,$200.w; bra.s back
    let mut user = User::start(home.path(), program(home.path(), "counter", &[0x5678, 0x0200, 0x60FA]), Some(20));
    user.click("Study");
    let gutter = user.place("counter+0x0 ").left_center() + egui::vec2(8.0, 0.0);
    user.click_at(gutter);
    user.click("Run");
    user.see("Breakpoint 1, at counter+0x0");
    user.click("Search");
    user.click("Word");
    user.click("Step");
    user.see("Ran addq");
    user.click("Changed");
    user.see("1 place");
    user.click("$000200");
    user.see("000200  ");
    user.quit();
}

#[test]
fn a_label_is_renamed_and_removed_for_good_and_a_name_is_not_given_twice() {
    let home = tempfile::tempdir().unwrap();
    // nop; nop; bra.s back
    let guest = program(home.path(), "loop", &[0x4E71, 0x4E71, 0x60FA]);
    let mut user = User::start(home.path(), &guest, Some(20));
    user.click("Study");
    for (line, names) in [("loop+0x0 ", &["first", "kept"][..]), ("loop+0x2 ", &["second"])] {
        user.click(line);
        for name in names {
            user.enter("Label", name);
            user.see(&format!("{name}:"));
        }
    }
    user.enter("Label", "kept");
    user.see("kept already names something else");
    user.enter("Label", " ");
    user.wait_for("the label to go", |user| !user.texts().iter().any(|text| text == "second:"));
    user.quit();
    let mut user = User::start(home.path(), guest, Some(20));
    let known = user.look(|play| ["first", "second", "kept"].map(|name| play.debugger.evaluate(name).is_ok()));
    assert_eq!(known, [false, false, true]);
    user.quit();
}

#[test]
fn a_run_that_has_no_end_is_stopped_by_the_next_click_and_the_past_is_not_left_unasked() {
    let home = tempfile::tempdir().unwrap();
    // bra.s to itself
    let mut user = User::start(home.path(), program(home.path(), "endless", &[0x60FE]), Some(20));
    user.click("Study");
    (0..3).for_each(|_| user.click("Out"));
    user.wait_for("the run", |user| user.status().timeline.present > 25);
    user.click("Pause");
    user.wait_for("the end of all three", |user| !user.harness.state().link.is_moving());
    user.click("Previous frame");
    user.click("Back to the game");
    user.click("To the latest");
    user.wait_for("the latest", |user| user.status().timeline.present == user.status().timeline.last);
    user.quit();
}
