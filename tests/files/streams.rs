//! Writes that fail, and names that hold control characters.

use std::process::Command;

use super::run_in;
use crate::support::guest::{exit, program};
use crate::support::{Scratch, spellbound};

const NAME: &str = "a\x1b[31m\u{9b}2J\x07b";

/// The exit status and the output of a shell's line, in which `$S` is the program.
fn shell(scratch: &Scratch, line: &str) -> (i32, String) {
    let mut shell = Command::new("bash");
    shell.args(["-o", "pipefail", "-c", line]).current_dir(scratch.root()).env("S", env!("CARGO_BIN_EXE_spellbound"));
    let output = shell.env("XDG_DATA_HOME", scratch.root()).env("XDG_CONFIG_HOME", scratch.root()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_full_disk_is_a_failure_on_every_stream_and_a_closed_pipe_is_not() {
    let scratch = Scratch::new();
    scratch.write("game", program(&[&exit(0)]));
    let run = "$S run game --headless --frames 20";
    for line in [
        &format!("{run} --trace cpu 2> /dev/full"),
        &format!("{run} --tasks 2> /dev/full"),
        &format!("{run} --screenshot /dev/full"),
        &format!("{run} --wav /dev/full"),
        "$S --help > /dev/full",
        "$S ls demo > /dev/full",
    ] {
        assert_eq!(shell(&scratch, line).0, 2, "{line}");
    }
    for line in ["$S run demo --headless --trace cpu 2>&1", "$S run demo --headless --wav /dev/stdout"] {
        assert_eq!(shell(&scratch, &format!("{line} | head -c 1 > /dev/null")).0, 0, "{line}");
    }
}

#[test]
fn no_command_prints_a_control_character_of_a_name() {
    let scratch = Scratch::new();
    scratch.write(&format!("{NAME}/{NAME}"), program(&[&exit(0)]));
    scratch.write(&format!("{NAME}/S/Startup-Sequence"), format!("{NAME}\n"));
    for line in [
        "run @ --headless --trace os,cpu --tasks --frames 9 --instant-loads",
        "run @/@ --headless --frames 1 --input @/@",
        "run demo @",
        "ls @ --json",
        "inspect @",
        "inspect @/@ --json",
        "verify @ --frames 9",
        "extract @ / @.out",
        "call @/@ @+0",
        "debug @/@ --batch -c @",
    ] {
        let run = spellbound().in_folder(scratch.root()).args(line.replace('@', NAME).split(' ')).run();
        let stdout = String::from_utf8(run.stdout.chars().map(|it| it as u8).collect()).unwrap();
        let printed = stdout + &run.stderr;
        assert!(
            !printed.is_empty() && !printed.contains(|it: char| it.is_control() && it != '\n'),
            "{line}: {printed:?}"
        );
    }
    let listing = run_in(&scratch, &format!("ls {NAME} --json")).stdout;
    assert!(listing.contains(r"a\u001b[31m\u009b2J\u0007b"), "{listing}");
}

#[test]
fn a_terminal_gets_the_guests_text_without_its_escapes() {
    let scratch = Scratch::new();
    scratch.write("game/S/Startup-Sequence", b"Echo \"\x1b[31mcaf\xe9\x9b0m\x07\"\n");
    let in_a_terminal = "python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' $S run game --headless < /dev/null";
    let (_, printed) = shell(&scratch, in_a_terminal);
    assert!(printed.contains("café\r\n") && !printed.contains("[31m"), "{printed:?}");
}
