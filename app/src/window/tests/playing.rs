//! Opening, saving, and what goes wrong.

use egui::Key;

use super::user::{User, program};

const ILLEGAL: u16 = 0x4AFC;
/// `bra.s` to itself.
const HANG: u16 = 0x60FE;

#[test]
fn a_program_is_opened_from_the_dialog_and_again_from_the_recent_files() {
    let home = tempfile::tempdir().unwrap();
    let [first, _] = ["first", "second"].map(|name| program(home.path(), name, &[HANG]));
    let mut user = User::start(home.path(), first, Some(1));
    user.click("File");
    user.click("Open a disc or a program…");
    user.click("🗋 second");
    user.click("Open");
    user.wait_for("the second", |user| user.status().game.name == "second");
    user.quit();

    let mut user = User::start(home.path(), "demo", Some(1));
    user.click("File");
    user.click("Open recent");
    user.see("second");
    user.click("first");
    user.wait_for("the first", |user| user.status().game.name == "first");
    user.quit();
}

#[test]
fn the_open_dialog_takes_keys_and_stays_open_at_a_wrong_path() {
    let home = tempfile::tempdir().unwrap();
    let [first, _] = ["a", "b"].map(|name| program(home.path(), name, &[HANG]));
    let mut user = User::start(home.path(), first, Some(1));
    user.click("File");
    user.click("Open a disc or a program…");
    user.enter("A folder or a file", "absent");
    user.see("There is no absent");
    // The list is a, b and recent.json.
    for key in [Key::ArrowDown, Key::ArrowDown, Key::ArrowDown, Key::ArrowUp, Key::Enter] {
        user.harness.key_press(key);
        user.harness.run_steps(2);
    }
    user.wait_for("the second", |user| user.status().game.name == "b");
    user.quit();
}

#[test]
fn a_bad_file_is_explained_and_the_game_stays() {
    let home = tempfile::tempdir().unwrap();
    let mut user = User::start(home.path(), program(home.path(), "game", &[HANG]), Some(3));
    std::fs::write(home.path().join("bad.cue"), "FILE \"absent.bin\" BINARY\n TRACK 01 MODE1/2048\n").unwrap();
    user.drop_file(&home.path().join("bad.cue"));
    user.see("This file cannot be started");
    user.see("bad.cue line 2");
    assert_eq!((user.status().game.name.as_str(), user.status().timeline.present), ("game", 3));
    user.quit();
}

#[test]
fn a_floppy_disk_that_is_dropped_on_a_floppy_game_goes_into_its_drive() {
    let home = tempfile::tempdir().unwrap();
    let mut image = vec![0; 901_120];
    std::fs::write(home.path().join("two.adf"), &image).unwrap();
    image[..3].copy_from_slice(b"DOS");
    image[12..14].copy_from_slice(&HANG.to_be_bytes());
    let sum = spellbound_media::Adf::boot_checksum(image.first_chunk().unwrap());
    image[4..8].copy_from_slice(&sum.to_be_bytes());
    std::fs::write(home.path().join("one.adf"), image).unwrap();
    let mut user = User::start(home.path(), home.path().join("one.adf"), Some(3));
    user.drop_file(&home.path().join("two.adf"));
    user.click("Put it in DF0:");
    user.wait_for("the disk", |user| user.status().floppies[0].disk == Some(1));
    assert_eq!((user.status().game.number, user.status().timeline.present), (0, 3));
    user.click("Disks");
    user.click("one.adf");
    user.wait_for("the first disk", |user| user.status().floppies[0].disk == Some(0));
    user.quit();
}

#[test]
fn a_crash_is_explained_and_can_be_stepped_back_from() {
    let home = tempfile::tempdir().unwrap();
    // moveq #42,d3
    let mut user = User::start(home.path(), program(home.path(), "crash", &[0x762A, ILLEGAL]), None);
    user.see("The game has crashed");
    user.see("illegal instruction");
    user.click("What the report says");
    let report = user.see("problem report 1");
    assert!(report.contains("d3 0000002a") && !report.contains(home.path().to_str().unwrap()), "{report}");
    assert!(user.look(|play| play.save_slot(0).is_err() && play.slot(0).unwrap().is_none()));
    user.click("Study it");
    user.see("crash+0x2 ");
    user.wait_for("the crash to be undone", |user| {
        user.click("Step back");
        user.look(|play| play.machine().describe(play.machine().pc())) == "crash+0x0"
    });
    assert!(!user.look(|play| play.machine().fault().is_some()));
    user.quit();
}

#[test]
fn a_missing_function_is_passed_without_starting_again() {
    let home = tempfile::tempdir().unwrap();
    // Opens intuition.library, calls its private function at -762, and returns 7.
    let mut code = vec![0x2C78, 0x0004, 0x43FA, 0x0012, 0x7000, 0x4EAE, 0xFDD8, 0x2C40, 0x4EAE, 0xFD06, 0x7007, 0x4E75];
    code.extend(b"intuition.library\0".as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)));
    let mut user = User::start(home.path(), program(home.path(), "needy", &code), None);
    user.see("missing OS function: intuition.library");
    user.click("Go on without this function");
    user.see("The program has ended, with return code 7.");
    assert_eq!(user.status().game.number, 0);
    let again = user.look(|play| {
        play.rewind(u64::MAX).unwrap();
        (0..50).try_for_each(|_| play.run_frame()).map(|()| play.machine().return_code()).ok()
    });
    assert_eq!(again, Some(Some(7)));
    user.quit();
}

#[test]
fn a_slot_shows_its_state_and_loads_it() {
    let home = tempfile::tempdir().unwrap();
    let mut user = User::start(home.path(), program(home.path(), "game", &[HANG]), Some(60));
    user.click("Game");
    user.click("All saved places…");
    user.see("Empty");
    user.click("Save");
    user.see("Quick, at 0:01");
    user.look(|play| play.run_frame().unwrap());
    user.wait_for("a later frame", |user| user.status().timeline.present == 61);
    user.click("Load");
    user.wait_for("the saved frame", |user| user.status().timeline.present == 60);
    user.quit();
}

#[test]
fn the_help_is_in_words_and_follows_the_function_keys() {
    let home = tempfile::tempdir().unwrap();
    let mut user = User::start(home.path(), program(home.path(), "game", &[HANG]), Some(1));
    user.click("Controls");
    user.click("The game has F1 to F10");
    user.click("Help");
    user.see("Hold to rewind");
    let texts = user.texts();
    assert!(texts.windows(2).any(|pair| pair == ["Shift+F5", "Save your place"]), "{texts:?}");
    user.quit();
}
