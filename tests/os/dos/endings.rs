//! The last line of a run that goes wrong for want of something. `guest/os-tests/wants.c` explains the letters.

use crate::os::{boot, built};
use crate::support::guest::{RTS, program};
use crate::support::{Scratch, headless};

fn last_line(acts: &str, options: &[&str]) -> String {
    let run = headless(built("c/wants"), 80).args(options).args(["--", acts]).run();
    run.stderr.lines().last().unwrap_or_default().to_owned()
}

#[track_caller]
fn assert_says(acts: &str, options: &[&str], phrases: &[&str]) {
    let line = last_line(acts, options);
    assert!(phrases.iter().all(|phrase| line.contains(phrase)), "{acts}: {line}");
}

#[test]
fn an_early_end_names_the_cause_and_the_option() {
    assert_says("l", &[], &["ended with return code 0", "open absent.library", "--overlay"]);
    assert_says("Mn", &[], &["return code 0", "--fast-ram"]);
    assert_says("lk", &[], &["open absent.library"]);
    assert_says("lct", &[], &["open absent.library"]);
    assert_says("Vf", &[], &["return code 20", "version 45 of graphics.library (it is 40)", "--rom"]);
    assert_says("sptf", &[], &["Runtime.code", "--overlay"]);
    assert_says("Sf", &[], &["Game:Runtime.code", "--assign Game=SYS:"]);
    assert_says("Mf", &[], &["3000000 bytes of memory", "--fast-ram"]);
    assert_says("C", &["--machine", "a500"], &["900000 bytes of chip memory", "--machine"]);
    assert_says("rdf", &[], &["leaves out ARexx", "leaves out speech"]);
}

#[test]
fn so_does_a_crash_or_a_stall() {
    assert_says("lx", &[], &["guest crash", "open absent.library", "--overlay"]);
    assert_says("L", &[], &["stalled", "open absent.library"]);
    assert_says("Mw", &[], &["stalled", "--fast-ram"]);
    assert_says("lcw", &["--guest-status"], &["still running", "open absent.library"]);
}

#[test]
fn a_program_that_can_do_without_gets_no_such_line() {
    for acts in ["lp", "lt", "m", "mf", "Vvf", "Mpw", "low", "mx"] {
        let line = last_line(acts, &[]);
        assert!(!line.contains("could not"), "{acts}: {line}");
    }
    assert!(!boot("wants l\nsay on", &[]).succeeds().stderr.contains("could not"));
}

#[test]
fn an_absent_load_seg_file_gets_a_notice() {
    assert_eq!(last_line("sp", &[]), "spellbound: LoadSeg: \"Runtime.code\" is not on the disc");
}

#[test]
fn a_screen_that_no_machine_can_hold_is_blamed_on_all_its_planes() {
    // lea name(pc),a1; move.l 4.w,a6; OldOpenLibrary; move.l d0,a6; lea screen(pc),a0; OpenScreen; moveq #20,d0
    let code = [0x43FA, 56, 0x2C78, 4, 0x4EAE, -408_i16 as u16, 0x2C40, 0x41FA, 10, 0x4EAE, -198_i16 as u16, 0x7014];
    // A custom screen of 2048 by 2048 pixels in 8 planes, each of 512 KB.
    let screen = [0, 0, 2048, 2048, 8, 0, 0, 15, 0, 0, 0, 0, 0, 0, 0, 0];
    let name: Vec<_> = b"intuition.library\0".as_chunks().0.iter().map(|&word| u16::from_be_bytes(word)).collect();
    let scratch = Scratch::new();
    let run = headless(scratch.write("Game", program(&[&code, RTS, &screen, &name])), 80).run();
    let line = run.stderr.lines().last().unwrap();
    assert!(line.ends_with("allocate 4194304 bytes of chip memory; no --machine has that much"), "{line}");
}
