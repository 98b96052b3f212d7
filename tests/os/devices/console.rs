//! console.device, `CON:` windows, the boot shell's window and serial.device.

use std::fs;

use super::assert_passes;
use crate::os::programs::passes_everywhere;
use crate::os::{FRAMES, disc};
use crate::support::{Run, Scratch, headless, spellbound};

/// Boots an A1200 and presses these keys, one every few frames.
fn typing(script: &str, keys: &str) -> Run {
    let scratch = Scratch::new();
    let events =
        keys.split_whitespace().zip((100..).step_by(3)).map(|(key, frame)| format!("{frame} key {key} press 1\n"));
    let input = scratch.write("keys.txt", events.collect::<String>());
    let run = headless(disc(&scratch, script, &[]), FRAMES).args(["--machine", "a1200", "--instant-loads"]);
    run.option("--input", input).run().succeeds()
}

#[test]
fn a_unit_draws_and_reads_as_the_autodoc_says() {
    passes_everywhere("console");
}

#[test]
fn con_and_raw_windows_edit_lines_and_take_packets() {
    passes_everywhere("con");
}

#[test]
fn the_boot_shell_has_its_window_when_a_print_returns() {
    assert_eq!(typing("prompts", "").stdout, "text\nAmigaDOS\n");
}

#[test]
fn a_lone_program_that_opens_its_console_has_a_screen() {
    let run = headless(crate::os::built("c/wants"), FRAMES).args(["--", "*"]).run();
    assert_passes(run);
}

#[test]
fn a_cd32_disc_boots_with_no_window() {
    let scratch = Scratch::new();
    assert_eq!(headless(disc(&scratch, "prompts", &[]), FRAMES).run().succeeds().stdout, "text\nno window\n");
}

#[test]
fn printing_leaves_a_program_its_display() {
    assert_eq!(typing("prompts screen", "").stdout, "text\nAmigaDOS, behind\n");
    assert_eq!(typing("prompts view", "").stdout, "text\nno window, behind\n");
    assert_eq!(typing("prompts hardware", "").stdout, "text\nno window\n");
}

#[test]
fn end_cli_closes_the_window() {
    for (last_line, expected) in [("EndCLI", "closed\n"), ("Quit", "still open\n")] {
        let run = typing(&format!("Echo Hello\nRun >NIL: <NIL: prompts >CON://///AUTO quiet\n{last_line}"), "");
        assert!(run.stdout.ends_with(expected), "{}", run.stdout);
    }
}

#[test]
fn reading_waits_for_a_scripts_keys_and_then_finds_the_end_of_the_file() {
    assert_eq!(typing("prompts lines", "h x backspace i return o k return").stdout, "got hi\ngot ok\nend of file\n");
    assert_eq!(typing("prompts lines", "").stdout, "end of file\n");
}

#[test]
fn prompts_are_answered_from_the_keyboard() {
    let run = typing("prompts args ?\nEcho ?\nAsk Sure?\nEcho $RC", "a return b return y return");
    assert_eq!(run.stdout, "MODE,WORD: got a\n/M,NOLINE/S,FIRST/K/N,LEN/K/N,TO/K: b\nSure? 5\n");
}

#[test]
fn a_new_shell_takes_commands_while_somebody_types() {
    let run = typing("NewShell", "s a y space 1 return e n d c l i return");
    assert_eq!(run.stdout, "2> [1]\n2> ");
}

#[test]
fn a_programs_own_window_waits_only_in_a_run_that_has_an_end() {
    assert_eq!(typing("prompts con", "a return").stdout, "got a\n");
    let scratch = Scratch::new();
    let run = spellbound().arg("run").arg(disc(&scratch, "prompts con", &[])).arg("--headless").run();
    assert_eq!(run.succeeds().stdout, "end of file\n");
}

#[test]
fn serial_device_sends_through_the_uart() {
    for machine in ["cd32", "a500"] {
        let scratch = Scratch::new();
        let log = scratch.path("serial");
        let run = headless(disc(&scratch, "serial", &[]), FRAMES).args(["--machine", machine]);
        assert_passes(run.option("--serial", &log).run());
        assert_eq!(fs::read_to_string(log).unwrap(), format!("Hello, world\n{}", ".".repeat(96)));
    }
}
