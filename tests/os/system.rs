//! exec, the resources, the small libraries, and the ways past a missing function.

use super::FRAMES;
use super::programs::passes_everywhere;
use crate::support::guest::{HANG, RTS, exit, program};
use crate::support::{Run, Scratch, headless};

/// `move.l 4.w,a6`
const EXEC_BASE: &[u16] = &[0x2C78, 4];
/// A private function of exec.library.
const MISSING: i16 = -738;

/// `jsr offset(a6)`
fn call(offset: i16) -> [u16; 2] {
    [0x4EAE, offset as u16]
}

fn run(pieces: &[&[u16]], arguments: &[&str]) -> Run {
    let scratch = Scratch::new();
    headless(scratch.write("Game", program(pieces)), FRAMES).arg("--guest-status").args(arguments).run()
}

#[test]
fn devices_timers_and_resources() {
    passes_everywhere("timer");
}

#[test]
fn task_exceptions_bids_residents_and_patches() {
    passes_everywhere("kernel");
}

#[test]
fn utility_expansion_and_condition_codes() {
    passes_everywhere("support");
}

#[test]
fn debugging_output_goes_to_the_serial_port() {
    // moveq #character,d0
    let put = |character: u8| [&[0x7000 | u16::from(character)], &call(-516)[..]].concat();
    let text: Vec<_> = b"o\0k\n".iter().flat_map(|&character| put(character)).collect();
    assert_eq!(run(&[EXEC_BASE, &call(-504), &text, &exit(0)], &["--serial", "-"]).succeeds().stdout, "ok\r\n");
}

#[test]
fn a_program_that_always_resets_boots_only_every_few_frames() {
    let scratch = Scratch::new();
    let game = scratch.write("Game", program(&[EXEC_BASE, &call(-726)]));
    let run = headless(game, 20).option("--trace", "os").run();
    let boots = run.exits(0, &["Game reset the machine"]).stderr.matches("RunCommand(").count();
    assert!((3..=5).contains(&boots), "{boots} boots");
}

#[test]
fn every_way_of_resetting_boots_the_media_again() {
    // addq.w #1,$40000; cmp.w #3,$40000; bne.s over the exit. Memory outlives a reset.
    let third_time: &[u16] = &[0x5279, 4, 0, 0x0C79, 3, 4, 0, 0x6608];
    // lea 6(pc),a5; jsr Supervisor(a6)
    let supervisor: &[u16] = &[0x4BFA, 6, 0x4EAE, 0xFFE2];
    // lea $1000000,a0; sub.l -20(a0),a0; move.l 4(a0),a0; subq.l #2,a0; reset; jmp (a0)
    let as_documented: &[u16] = &[0x41F9, 0x100, 0, 0x91E8, 0xFFEC, 0x2068, 4, 0x5588, 0x4E70, 0x4ED0];
    // lea 2.w,a0; reset; jmp (a0). The last two share a long, so that the CPU has fetched both.
    let through_the_overlay: &[u16] = &[0x41F8, 2, 0x4E70, 0x4ED0];
    let ways: [&[&[u16]]; 5] = [
        &[&call(-726)],
        &[supervisor, as_documented],
        &[supervisor, through_the_overlay],
        &[supervisor, &[0x4EF9, 0xFC, 2]],
        &[supervisor, &[0x4EF9, 0xF8, 0xD2]],
    ];
    for way in ways {
        for machine in ["a500", "cd32"] {
            let pieces = [third_time, &exit(7), EXEC_BASE, &way.concat(), HANG];
            run(&pieces, &["--machine", machine]).exits(7, &["Game reset the machine"]);
        }
    }
}

#[test]
fn a_missing_function_suggests_the_flags_that_answer_it() {
    let twice = [EXEC_BASE, &call(MISSING), &call(MISSING), RTS];
    run(&twice, &[]).exits(3, &["--stub exec.library:-738=0", "--keep-going"]);
    run(&twice, &["--stub", "exec.library:-744=5"]).exits(3, &["(-738)"]);
    run(&twice, &["--keep-going"]).exits(0, &["(-738), called from Game+0x4; answering 0"]);
    let stubbed = run(&twice, &["--keep-going", "--stub", "Exec.library:-738=5"]).exits(5, &[]);
    assert_eq!(stubbed.stderr.matches("answering 5").count(), 1, "{}", stubbed.stderr);
}

#[test]
fn a_class_that_is_not_in_the_rom_gives_null_and_a_notice() {
    // lea name(pc),a1; OldOpenLibrary; move.l d0,a6; sub.l a0,a0; sub.l a1,a1; sub.l a2,a2; NewObjectA
    let code = [EXEC_BASE, &[0x43FA, 20], &call(-408), &[0x2C40, 0x91C8, 0x93C9, 0x95CA], &call(-636), RTS].concat();
    let name: Vec<_> = b"intuition.library\0".chunks(2).map(|pair| u16::from_be_bytes([pair[0], pair[1]])).collect();
    run(&[&code, &name], &[]).exits(0, &[r#"the BOOPSI class "" is not in the ROM"#]);
}

#[test]
fn a_stub_that_could_never_be_used_is_refused() {
    for (stub, why) in [
        ("exce.library:-738=0", "has no exce.library"),
        ("exec.library:-199=0", "no such function"),
        ("exec.library:-6000=0", "down to -822"),
    ] {
        run(&[RTS], &["--stub", stub]).exits(2, &[why]);
    }
    run(&[&[0x7000], RTS], &["--stub", "exec.library:-198=0"]).exits(0, &["AllocMem is not missing"]);
}

#[test]
fn dividing_by_zero_in_a_library_names_the_caller() {
    // lea name(pc),a1; OldOpenLibrary; move.l d0,a6; moveq #0,d1; UDivMod32
    let code = [EXEC_BASE, &[0x43FA, 16], &call(-408), &[0x2C40, 0x7200], &call(-156), RTS].concat();
    let name: Vec<_> = b"utility.library\0".chunks(2).map(|pair| u16::from_be_bytes([pair[0], pair[1]])).collect();
    run(&[&code, &name], &[]).exits(3, &["division by zero", "Game+0x14"]);
}
