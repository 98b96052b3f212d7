//! `nvram.sav`, as the EEPROM and the built-in OS share it, and when things go wrong.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::*;
use crate::support::{Background, headless, repository, wait_for};

/// A file of version 1, with one item and a section that no release knows.
const RELEASED: &[u8] = include_bytes!("../samples/nvram-1.sav");

/// Drives the I²C lines through these levels of the clock and the data. High data is left to the pull-up.
fn lines(levels: &[(u8, u8)]) -> Vec<u16> {
    levels.iter().flat_map(|&(scl, sda)| [put(0xB8_0032, 0xC0 ^ sda << 6), put(0xB8_0030, scl << 7)].concat()).collect()
}

/// A START, and bytes that each leave a pulse for the acknowledgement.
fn transmit(bytes: &[u8]) -> Vec<u16> {
    let bits = bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1).chain([1]));
    let pulses = bits.flat_map(|bit| [(0, bit), (1, bit), (0, bit)]);
    lines(&[(0, 1), (1, 1), (1, 0), (0, 0)].into_iter().chain(pulses).collect::<Vec<_>>())
}

fn write(address: u8, value: u8) -> Vec<u16> {
    [transmit(&[0xA0, address, value]), lines(&[(0, 0), (1, 0), (1, 1)])].concat()
}

fn show_stored(address: u8) -> Vec<u16> {
    // move.b $b80030,d1; lsl.b #2,d1; addx.b d0,d0
    let bit = [lines(&[(1, 1)]), vec![0x1239, 0x00B8, 0x0030, 0xE509, 0xD100], lines(&[(0, 1)])].concat();
    let end = lines(&[(1, 1), (0, 1), (0, 0), (1, 0), (1, 1)]);
    [transmit(&[0xA0, address]), transmit(&[0xA1]), bit.repeat(8), end, send_d0()].concat()
}

/// For each frame: clear VERTB; `btst #5,INTREQR+1; beq.s` back.
fn wait(frames: usize) -> Vec<u16> {
    [&guest::poke(0x09C, 0x20)[..], &[0x0839, 5, 0x00DF, 0xF01F, 0x67F6]].concat().repeat(frames)
}

fn section<'a>(file: &'a [u8], name: &str) -> &'a [u8] {
    let at = file.windows(name.len()).position(|bytes| bytes == name.as_bytes()).unwrap() + name.len();
    &file[at + 4..][..u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) as usize]
}

/// A ROM that shows a byte of the EEPROM and then changes it, and where it saves with no disc.
fn writer(scratch: &Scratch, value: u8) -> (PathBuf, PathBuf) {
    let rom = scratch.write("writer.rom", image(HALF_MB, &[&show_stored(5), &write(5, value)]));
    (rom, scratch.path("saves/no-disc/nvram.sav"))
}

#[test]
fn the_eeprom_joins_a_released_file_and_outlives_the_run() {
    let scratch = Scratch::new();
    let (rom, file) = writer(&scratch, 0xC5);
    scratch.write("saves/no-disc/nvram.sav", RELEASED);
    let run = || boot(&rom, 2).option("--saves", scratch.path("saves")).run();
    assert_eq!(sent(run().exits(0, &["they are kept, but a ROM does not see them"])), [0]);
    assert_eq!(sent(run()), [0xC5]);
    let mut bytes = fs::read(&file).unwrap();
    assert_eq!(bytes[..10], RELEASED[..10]);
    assert_eq!(["items", "later"].map(|name| section(&bytes, name)), [section(RELEASED, "items"), b"xyz"]);
    assert_eq!(section(&bytes, "eeprom"), [&[0, 0, 0, 0, 0, 0xC5][..], &[0; 1018]].concat());

    bytes[40] ^= 1;
    fs::write(&file, &bytes).unwrap();
    run().exits(2, &[file.to_str().unwrap(), "is damaged"]);
    assert_eq!(fs::read(&file).unwrap(), bytes);
}

#[test]
fn both_boot_paths_use_one_file_and_neither_loses_the_others_part() {
    let (scratch, work) = (Scratch::new(), Scratch::new());
    work.write("nvram", fs::read(repository("tests/os/disc/c/nvram")).unwrap());
    work.write("direct", guest::program(&[&show_stored(5), &write(5, b'D'), &wait(30), &guest::exit(0)]));
    work.write("S/Startup-Sequence", "direct\nnvram\n");
    let (rom, saves) = (writer(&scratch, b'R').0, scratch.path("saves"));
    let with_os = || headless(work.root(), 100).args(["--serial", "-"]).option("--saves", &saves).run();
    let with_rom = || boot(&rom, 2).arg(work.root()).option("--saves", &saves).run();
    assert_eq!(sent(with_os()), b"\0run 1, error 0\n");
    assert_eq!(sent(with_rom()), b"D");
    assert_eq!(sent(with_os()), b"Rrun 2, error 0\n");
}

#[test]
fn a_run_that_is_killed_at_any_moment_leaves_a_whole_save() {
    let scratch = Scratch::new();
    // Each save is two writes, some frames apart.
    let save = |value| [write(0, value), wait(5), write(0xF0, value), wait(27)].concat();
    let rom = scratch.write("saver.rom", image(HALF_MB, &[&guest::forever(&[save(1), save(2)].concat())]));
    let (saves, file) = (scratch.path("saves"), scratch.path("saves/no-disc/nvram.sav"));
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        let before = fs::read(&file).ok();
        let running = boot(&rom, 1_000_000).option("--saves", &saves).spawn();
        wait_for("a save", || fs::read(&file).ok().filter(|bytes| Some(bytes) != before.as_ref()));
        std::thread::sleep(Duration::from_micros(rng.u64(..50_000)));
        drop(running);
        let bytes = fs::read(&file).unwrap();
        let eeprom = section(&bytes, "eeprom");
        assert!(matches!((eeprom[0], eeprom[0xF0]), (1, 1) | (2, 2)));
        boot(&rom, 0).option("--saves", &saves).run().succeeds();
    }
}

#[test]
#[cfg(unix)]
fn a_save_that_is_cut_off_or_finds_no_room_or_no_permission_leaves_the_old_one() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    let ((rom, file), saves) = (writer(&scratch, 1), scratch.path("saves"));
    scratch.write("saves/no-disc/nvram.sav", RELEASED);
    let folder = file.parent().unwrap();
    // A write that takes a file past 512 bytes kills the process, or fails if the signal is ignored.
    let limited = |prelude: &str| {
        let script = format!("{prelude} ulimit -c 0; ulimit -f 1; exec \"$@\" --headless --frames 2");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_spellbound")]).stderr(Stdio::piped());
        shell.env("TMPDIR", scratch.root());
        Background::start(shell.arg("--rom").arg(&rom).arg("--saves").arg(&saves))
    };
    assert_eq!(limited("").child().wait().unwrap().code(), None);
    limited("trap '' XFSZ;").wait().exits(2, &["nvram.sav: cannot be written"]);
    let run = || boot(&rom, 2).option("--saves", &saves).env("TMPDIR", scratch.root()).run();
    fs::set_permissions(folder, PermissionsExt::from_mode(0o555)).unwrap();
    let refused = run();
    fs::set_permissions(folder, PermissionsExt::from_mode(0o755)).unwrap();
    refused.exits(2, &["no-disc: the save folder is read-only"]);
    assert_eq!(fs::read(&file).unwrap(), RELEASED);
    assert_eq!([sent(run()), sent(run())], [[0], [1]]);

    if Path::new("/dev/full").exists() {
        fs::remove_file(&file).unwrap();
        std::os::unix::fs::symlink("/dev/full", &file).unwrap();
        run().exits(2, &["nvram.sav", "is no save"]);
    }
}

#[test]
fn an_eeprom_is_imported_and_exported_as_a_raw_file() {
    let scratch = Scratch::new();
    let eeprom = Vec::from_iter((0..1024).map(|at| (at % 251) as u8));
    let saves = |flag: &str, file: PathBuf| {
        crate::support::spellbound()
            .args(["saves", "demo"])
            .option("--saves", scratch.path("saves"))
            .option(flag, file)
            .run()
    };
    saves("--export", scratch.path("out.nvr")).exits(2, &["no EEPROM"]);
    saves("--import", scratch.write("short.nvr", &eeprom[1..])).exits(2, &["short.nvr", "1024 bytes"]);
    scratch.write("saves/demo/nvram.sav", RELEASED);
    saves("--import", scratch.write("in.nvr", &eeprom)).exits(0, &["nvram.sav@1"]);
    saves("--export", scratch.path("out.nvr")).succeeds();
    assert_eq!(std::fs::read(scratch.path("out.nvr")).unwrap(), eeprom);
    assert!(std::fs::read(scratch.path("saves/demo/nvram.sav")).unwrap().len() > RELEASED.len() + 1024);
}
