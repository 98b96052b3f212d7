//! OFS and FFS through dos.library, and against amitools.

use std::path::Path;
use std::process::Command;

use super::*;
use crate::amitools::package;
use crate::support::guest::{exit, program};

#[test]
fn writes_go_to_a_copy_that_the_next_run_finds() {
    let scratch = Scratch::new();
    let disk = boot_disk(&scratch, "If EXISTS Score\nEcho again\nElse\nEcho >DF0:Score 1\nEcho new\nEndIf");
    let original = fs::read(&disk).unwrap();
    assert_eq!([(); 2].map(|()| run(&scratch, &disk, 200).run().succeeds().stdout), ["new\n", "again\n"]);
    assert!(fs::read(&disk).unwrap() == original);
    assert!(spellbound().arg("inspect").arg(&disk).run().succeeds().stdout.contains("trackdisk.device"));

    let copy = &copies(&scratch)[0];
    fs::write(copy, &original[..5000]).unwrap();
    run(&scratch, &disk, 200).run().exits(2, &["is damaged", "5000 bytes"]);
    assert_eq!(fs::read(copy).unwrap().len(), 5000);
}

#[test]
fn a_floppy_is_there_beside_a_folder() {
    let scratch = Scratch::new();
    scratch.write("cd/S/Startup-Sequence", "Execute DF0:Script\nExecute Other:Script");
    let disks = ["One", "Other"].map(|name| scratch.write(name, volume(1, name, &[("Script", b"CD\nEcho read")])));
    let both = run(&scratch, &scratch.path("cd"), 200).option("--disk", &disks[0]).option("--disk", &disks[1]).run();
    assert_eq!(both.exits(0, &["disk 2 is now in DF0:"]).stdout.matches("read").count(), 2);
}

#[test]
fn a_zip_of_disks_is_a_set_whose_first_the_other_commands_read() {
    let scratch = Scratch::new();
    let answer = program(&[&exit(42)]);
    let files = [("s/startup-sequence", &b"Execute Data:Script"[..]), ("Answer", &answer)];
    scratch.write("set/Disk 2.adf", volume(1, "Data", &[("Script", b"Echo second")]));
    scratch.write("set/Disk 1.adf", install(volume(0, "Game", &files), START_DOS));
    let zip = scratch.path("set.zip");
    assert!(
        Command::new("python3")
            .args(["-m", "zipfile", "-c"])
            .arg(&zip)
            .arg(scratch.path("set"))
            .status()
            .unwrap()
            .success()
    );
    let played = run(&scratch, &zip, 50).arg("--instant-loads").run().exits(0, &["2 floppy disks", "disk 2 is now in"]);
    assert_eq!(played.stdout, "second\n");

    for media in [zip, scratch.path("set/Disk 1.adf")] {
        let ask = |command| spellbound().arg(command).arg(&media);
        assert!(ask("ls").run().succeeds().stdout.contains("s/startup-sequence"));
        assert!(ask("inspect").run().succeeds().stdout.contains("880 KB; its boot block is valid"));
        assert!(ask("call").arg("Answer+0").run().succeeds().stdout.contains("d0 0000002a"));
        ask("extract").arg("answer").arg(scratch.path("out")).run().succeeds();
        assert_eq!(fs::read(scratch.path("out")).unwrap(), answer);
        fs::remove_file(scratch.path("out")).unwrap();
    }
}

pub fn amitools(package: &Path, tool: &str, image: &Path, words: &[&str]) -> String {
    let mut python = Command::new("python3");
    python.args(["-B", "-m", &format!("amitools.tools.{tool}")]).arg(image).args(words);
    let output = python.current_dir(package.join("..")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).into()
}

/// xdftool makes each volume, the guest changes it, and xdftool and xdfscan read the result.
#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn every_kind_of_volume_agrees_with_amitools() {
    let package = package();
    let big: Vec<_> = (0..20_000_u32).flat_map(|index| (index * 40_503).to_be_bytes()).collect();
    for kind in 0..6 {
        let scratch = Scratch::new();
        let (disk, source, out) = (scratch.path("disk.adf"), scratch.write("Big", &big), scratch.path("out"));
        let format = ["format", "Work", &format!("DOS{kind}"), "+", "write", source.to_str().unwrap()];
        amitools(&package, "xdftool", &disk, &format);
        let names: String = (0..30).map(|number| format!("Echo >Dir/file-{number} {number}\n")).collect();
        let script = format!("MakeDir Dir\n{names}Copy Big Dir/Copy\nDelete Big Dir/file-7 QUIET\nRelabel DF0: Done");
        let startup = scratch.write("startup", script);
        run(&scratch, &disk, 200)
            .option("--startup", startup)
            .args(["--instant-loads", "--guest-status"])
            .run()
            .succeeds();

        let copy = &copies(&scratch)[0];
        // xdfscan takes the blocks of a directory cache to be free, even on a volume that xdftool has just made.
        if kind < 4 {
            let verdict = amitools(&package, "xdfscan", copy, &["-v"]);
            assert!(verdict.contains(" ok ") && !verdict.contains("ERROR"), "DOS{kind}: {verdict}");
        }
        fs::create_dir(&out).unwrap();
        amitools(&package, "xdftool", copy, &["unpack", out.to_str().unwrap()]);
        assert!(fs::read(out.join("Done/Dir/Copy")).unwrap() == big && !out.join("Done/Big").exists());
        assert_eq!(fs::read(out.join("Done/Dir/file-29")).unwrap(), b"29\n");
        assert_eq!(fs::read_dir(out.join("Done/Dir")).unwrap().count(), 30);
    }
}
