//! The commands on the AROS boot disk that comes with amitools.

use std::process::Command;

use super::dos::MOUNTLIST;
use crate::amitools::package;
use crate::support::guest::program;
use crate::support::{Run, Scratch, headless};

const RAM_DRIVE: &str = "Mount RRD:\nMakeDir RRD:s\nCopy S:Startup-Sequence RRD:s QUIET\n\
    Relabel RRD: Ram_Reset\nList Ram_Reset:s LFORMAT %s%s";

/// Unpacks the disk into `disk`, with the package's own tool.
fn unpack() -> Scratch {
    let (package, scratch) = (package(), Scratch::new());
    let mut xdftool = Command::new("python3");
    xdftool.args(["-B", "-m", "amitools.tools.xdftool", "-r", "test/disks/aros-20130502-boot.adf", "unpack"]);
    assert!(xdftool.arg(scratch.path("disk")).current_dir(package.join("..")).status().unwrap().success());
    scratch.write("disk/Devs/MountList", MOUNTLIST);
    scratch
}

fn run(scratch: &Scratch, script: &str, flags: &[&str]) -> Run {
    scratch.write("disk/S/Startup-Sequence", script);
    headless(scratch.path("disk"), 600).arg("--guest-status").args(flags).run()
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn assign_copy_makedir_dir_list_and_type() {
    let scratch = unpack();
    let words = |script| run(&scratch, script, &[]).succeeds().stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(
        words("MakeDir RAM:a RAM:b\nAssign X: RAM:a\nAssign X: RAM:b ADD\nEcho >RAM:b/f text\nType X:f"),
        "text"
    );
    assert_eq!(words("Copy DEVS: RAM:d ALL QUIET\nDir RAM:d ALL"), "DOSDrivers (dir) PIPE MountList");
    assert_eq!(words("Copy C:Di#? RAM: QUIET\nList RAM: LFORMAT \"%n %l\""), "Dir 4504 DiskChange 2020");
    assert_eq!(words("Echo >RAM:s \"Echo script\"\nProtect >NIL: RAM:s +s\nRAM:s"), "script");
}

/// This Mount was linked to refuse any exec older than AROS's own 50.
#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn mount_and_relabel_set_up_a_ram_drive() {
    let scratch = unpack();
    let traced = run(&scratch, RAM_DRIVE, &["--trace", "os"]).succeeds();
    assert_eq!(traced.stdout, "Ram_Reset:s/Startup-Sequence\n");
    assert!(traced.stderr.contains("quirk ArosExecVersion"));
    assert!(traced.stderr.lines().any(|line| line.starts_with("Mount+0x")), "the disc's own Mount did not run");
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn exec_is_version_40_again_once_an_aros_program_has_gone() {
    let scratch = unpack();
    // movea.l 4.w,a0; moveq #0,d0; move.w lib_Version(a0),d0; rts
    scratch.write("disk/version", program(&[&[0x2078, 4, 0x7000, 0x3028, 20, 0x4E75]]));
    run(&scratch, "FailAt 99\nMount RRD:\n:version", &[]).exits(40, &[]);
}

/// `Shutdown` calls a function that only AROS's exec has.
#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn a_program_without_the_quirk_sees_version_40() {
    let scratch = unpack();
    let run = run(&scratch, "FailAt 99\nShutdown", &[]);
    assert!(run.stdout.contains("found v40") && !run.stderr.contains("quirk"), "{}{}", run.stdout, run.stderr);
}
