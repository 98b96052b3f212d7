//! Floppy disks, from images that are mastered here.

mod boot;
mod dma;
mod ipf;
mod listing;
mod more_disks;
mod volumes;

use std::fs;
use std::path::PathBuf;

use spellbound_media::ffs::FileSystem;
use spellbound_media::{Adf, DateStamp};

use crate::support::{Run, Scratch, Spellbound, headless, repository, spellbound};

const SIZE: usize = 901_120;
/// `lea name(pc),a1; jsr FindResident(a6); move.l d0,a0; move.l RT_INIT(a0),a0; moveq #0,d0; rts`, and "dos.library".
pub const START_DOS: &[u16] =
    &[0x43FA, 16, 0x4EAE, 0xFFA0, 0x2040, 0x2068, 22, 0x7000, 0x4E75, 0x646F, 0x732E, 0x6C69, 0x6272, 0x6172, 0x7900];

fn bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// Gives an image this boot code.
pub fn install(mut image: Vec<u8>, code: &[u16]) -> Vec<u8> {
    image[..3].copy_from_slice(b"DOS");
    image[12..][..2 * code.len()].copy_from_slice(&bytes(code));
    let sum = Adf::boot_checksum(image.first_chunk().unwrap());
    image[4..8].copy_from_slice(&sum.to_be_bytes());
    image
}

/// A disk whose boot block reads this code from cylinder 9 to $40000, with the request that it is given, and jumps there.
pub fn trackloaded(code: &[u16]) -> Vec<u8> {
    const OFFSET: usize = 200 * 512;
    let set = |field, value: usize| [0x237C, (value >> 16) as u16, value as u16, field];
    let loader = [&set(36, 512)[..], &set(40, 0x4_0000), &set(44, OFFSET), &[0x4EAE, 0xFE38, 0x4EF9, 4, 0]].concat();
    let payload = bytes(code);
    let mut image = install(vec![0; SIZE], &loader);
    image[OFFSET..][..payload.len()].copy_from_slice(&payload);
    image
}

/// A `DOS\kind` volume, whose files are at most one directory deep.
pub fn volume(kind: u8, name: &str, contents: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut image, date) = (vec![0; SIZE], DateStamp::default());
    let mut files = FileSystem::format(&mut image, kind, name.as_bytes(), date).unwrap();
    for (path, bytes) in contents {
        let (directory, name) = match path.split_once('/') {
            Some((directory, name)) => (files.create(files.root(), directory.as_bytes(), true, date).unwrap(), name),
            None => (files.root(), *path),
        };
        let file = files.create(directory, name.as_bytes(), false, date).unwrap();
        files.write(file, 0, bytes, date).unwrap();
    }
    image
}

/// A disk named Tests that boots into this script, with the program of `guest/os-tests/floppy.c`.
fn boot_disk(scratch: &Scratch, script: &str) -> PathBuf {
    let program = fs::read(repository("tests/os/disc/c/floppy")).unwrap();
    let files = [("s/startup-sequence", script.as_bytes()), ("c/floppy", &program)];
    scratch.write("boot.adf", install(volume(1, "Tests", &files), START_DOS))
}

fn run(scratch: &Scratch, disk: &PathBuf, frames: u64) -> Spellbound {
    headless(disk, frames).option("--saves", scratch.path("saves"))
}

fn debug(scratch: &Scratch, disk: &PathBuf, commands: &str) -> Spellbound {
    spellbound().arg("debug").arg(disk).arg("--batch").option("-x", scratch.write("commands", commands))
}

/// The copies in the save folder.
fn copies(scratch: &Scratch) -> Vec<PathBuf> {
    let within = |folder| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    within(scratch.path("saves"))
        .flat_map(within)
        .filter(|path| path.extension().is_some_and(|it| it == "adf"))
        .collect()
}

#[track_caller]
fn assert_passes(run: Run) {
    let run = run.succeeds();
    let words: Vec<_> = run.stdout.split_whitespace().collect();
    assert!(matches!(words[..], [passed, "of", all, "checks", "passed"] if passed == all), "{run:?}");
}

#[test]
fn trackdisk_and_the_disk_resource_follow_their_autodocs() {
    let scratch = Scratch::new();
    let ramp: Vec<_> = (0..SIZE as u32 / 4).flat_map(u32::to_be_bytes).collect();
    let (boot, data) = (boot_disk(&scratch, "floppy T"), scratch.write("data.adf", &ramp));
    assert_passes(run(&scratch, &boot, 700).option("--disk", &data).args(["--drives", "2"]).run());
    let [copy] = &copies(&scratch)[..] else { panic!("one disk was written to") };
    assert_eq!(fs::read(copy).unwrap()[508..520], [0, 0, 0, 127, 0, 0, 0x22, 0x22, 0, 0, 0, 129]);
    assert!(fs::read(data).unwrap() == ramp);
}

#[test]
fn a_protected_disk_refuses_writes_on_every_machine() {
    let scratch = Scratch::new();
    for machine in ["a500", "a1200", "cd32"] {
        let flags = ["--write-protect", "--instant-loads", "--machine", machine];
        assert_passes(run(&scratch, &boot_disk(&scratch, "floppy P"), 50).args(flags).run());
    }
    assert!(copies(&scratch).is_empty());
}

#[test]
fn disk_changes_reach_trackdisk_and_dos_and_are_kept_in_a_state() {
    let scratch = Scratch::new();
    let (boot, state) = (boot_disk(&scratch, "floppy C"), scratch.path("state"));
    let second = scratch.write("second.adf", volume(0, "Second", &[("Two", b"")]));
    let input = scratch.write("input", "20 df0 eject\n30 df0 insert 2");
    let start = |frames| run(&scratch, &boot, frames).option("--input", &input).arg("--instant-loads");
    start(25).option("--disk", &second).option("--save-state", &state).run().succeeds();
    let rest = start(50).option("--disk", &second).option("--load-state", &state).run();
    assert_passes(rest.exits(0, &["the guest wants Tests:, so disk 1 is now in DF0:"]));
    start(50).run().exits(2, &["frame 30: there is no disk 2"]);
    start(50).option("--disk", &boot).option("--load-state", &state).run().exits(2, &["other floppy disks"]);
}
