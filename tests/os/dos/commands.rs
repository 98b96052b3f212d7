//! The commands that stand in for those of a Workbench disk.

use crate::os::{FRAMES, boot, disc};
use crate::support::{Scratch, headless};

#[test]
fn the_set_up_lines_of_a_workbench_script_are_harmless() {
    let script = "AddBuffers df0: 10\nFF >NIL: -0\nBindDrivers\nSetClock load\nSYS:System/SetMap usa1\nIPrefs\n\
        ConClip\nSYS:System/FastMemFirst\nAvail >NIL: FLUSH\nChangeTaskPri 1\nSetMap d\nRexxMast\nEcho through";
    assert_eq!(boot(script, &[]).exits(0, &["no keymap DEVS:Keymaps/d", "leaves out ARexx"]).stdout, "through\n");
}

#[test]
fn files_are_shown_joined_renamed_and_protected() {
    let script = "Join Data/Hello.txt Data/Hello.txt AS RAM:a\nMakeDir RAM:d\nRename RAM:a RAM:b\n\
        Rename RAM:b TO RAM:d\nType RAM:d/b\nProtect RAM:d/b -w\nProtect RAM:d/b s ADD\nDir RAM: ALL\nList RAM:d";
    let expected =
        "Hello, world\nHello, world\n     d (dir)\n       b\nb                             26 -s--r-ed 01-Jan-78 ";
    let output = boot(script, &[]).succeeds().stdout;
    assert!(output.starts_with(expected), "{output}");
}

#[test]
fn version_and_cpu_warn_of_what_is_too_old() {
    let tests =
        ["Version 39", "Version 41", "Version dos.library 40 3", "Version icon.library VERSION 44", "Version Old 2 4"];
    let tests = tests.into_iter().chain(["CPU CHECK 68020", "CPU NOCACHE CHECK FPU"]);
    let script: String = tests.map(|test| format!("{test} >NIL:\nEcho $RC NOLINE\n")).collect();
    let run = boot(&(script + "Version Old\nCPU"), &[("Old", b"..$VER: Old Tool 2.3 (1.1.92)\0")]);
    assert_eq!(run.succeeds().stdout, "0505505Old 2.3\nSystem: 68020 (INST: NoCache)\n");
}

#[test]
fn no_fast_mem_hides_fast_ram_until_it_is_run_again() {
    let scratch = Scratch::new();
    let disc = disc(&scratch, "NoFastMem\nAvail FAST\nNoFastMem\nAvail FAST", &[]);
    let output = headless(disc, FRAMES).args(["--fast-ram", "1M"]).run().succeeds().stdout;
    let free: Vec<u32> = output.lines().map(|line| line.parse().unwrap()).collect();
    assert!(matches!(free[..], [..1000, 800_000..=u32::MAX]), "{output}");
}
