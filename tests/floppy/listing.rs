//! Links, long names, hardfiles, and file systems that cannot be read.

use serde_json::Value;

use super::volumes::amitools;
use super::*;
use crate::amitools::package;
use crate::support::guest::ILLEGAL;

const ST_SOFTLINK: u32 = 3;
const ST_LINKDIR: u32 = 4;
const ST_LINKFILE: u32 = -4_i32 as u32;

/// Each file's path and size, from an `ls` that says these phrases.
#[track_caller]
fn listed(disk: &PathBuf, phrases: &[&str]) -> Vec<String> {
    let run = spellbound().arg("ls").arg(disk).arg("--json").run().exits(0, phrases);
    let files: Vec<Value> = serde_json::from_str(&run.stdout).unwrap();
    files.iter().map(|file| format!("{} {}", file["path"].as_str().unwrap(), file["size"])).collect()
}

/// Turns the empty file at `path` into a link. A soft one holds `target`, and a hard one the key of that path.
fn link(image: &mut [u8], path: &str, kind: u32, target: &str) {
    let key = |path: &str| {
        let mut files = FileSystem::open(&image[..]).unwrap();
        path.split('/').fold(880, |key, name| files.lookup(key, name.as_bytes()).unwrap().unwrap().key)
    };
    let (own, real) = (key(path), if kind == ST_SOFTLINK { 0 } else { key(target) });
    let block = &mut image[own as usize * 512..][..512];
    if kind == ST_SOFTLINK {
        block[24..][..target.len()].copy_from_slice(target.as_bytes());
    }
    let longs = block.as_chunks_mut::<4>().0;
    (longs[5], longs[117], longs[127]) = ([0; 4], real.to_be_bytes(), kind.to_be_bytes());
    longs[5] = longs.iter().fold(0_u32, |sum, &long| sum.wrapping_sub(u32::from_be_bytes(long))).to_be_bytes();
}

#[test]
fn links_are_followed_and_those_that_lead_nowhere_are_named() {
    let scratch = Scratch::new();
    let links = [
        ("hard", ST_LINKFILE, "data/text"),
        ("also", ST_LINKDIR, "data"),
        ("soft", ST_SOFTLINK, "Work:data/text"),
        ("sub/up", ST_SOFTLINK, "/also/text"),
        ("loop/back", ST_LINKDIR, "loop"),
        ("lost", ST_SOFTLINK, "Other:text"),
        ("self", ST_SOFTLINK, "self"),
    ];
    let files: [(&str, &[u8]); 2] = [("data/text", b"Echo linked\n"), ("s/startup-sequence", b"Execute sub/up\n")];
    let files: Vec<_> = files.into_iter().chain(links.iter().map(|link| (link.0, &[][..]))).collect();
    let mut image = volume(1, "Work", &files);
    links.iter().for_each(|&(path, kind, target)| link(&mut image, path, kind, target));
    let disk = scratch.write("links.adf", install(image, START_DOS));
    let lacks = ["\"lost\" is a link to \"Other:text\"", "\"self\" is a link", "\"loop/back\" leads back"];
    let expected = ["also/text 12", "data/text 12", "hard 12", "s/startup-sequence 15", "soft 12", "sub/up 12"];
    assert_eq!(listed(&disk, &lacks), expected);
    assert_eq!(run(&scratch, &disk, 200).arg("--instant-loads").run().exits(0, &lacks).stdout, "linked\n");
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn long_names_and_hardfiles_that_amitools_made_are_read() {
    const LONG: &str = "a name that is far longer than thirty characters";
    let package = package();
    let scratch = Scratch::new();
    let text = scratch.write("text", "hello\n");
    let make = |image: &str, steps: &[&str], name: &str| {
        let steps = [steps, &["+", "write", text.to_str().unwrap(), name]].concat();
        amitools(&package, "xdftool", &scratch.path(image), &steps);
        let read = spellbound().arg("extract").arg(scratch.path(image)).args([name, "-"]).run().succeeds();
        assert_eq!(read.stdout, "hello\n");
        scratch.path(image)
    };
    let long = make("long.adf", &["format", "Work", "DOS7"], LONG);
    assert_eq!(listed(&long, &["long names"]), [format!("{LONG} 6")]);
    let small = make("small.hdf", &["create", "size=1Mi", "+", "format", "Work", "ffs"], "readme");
    assert_eq!(listed(&small, &[]), ["readme 6"]);
}

#[test]
fn a_volume_that_cannot_be_read_is_not_listed_as_empty_in_silence() {
    let scratch = Scratch::new();
    for (at, bytes, cause) in [
        (0, &b"PFS\x01"[..], "PFS\\1, is not one that we read"),
        (3, b"\x09", "DOS\\9, is not one"),
        (880 * 512 + 440, b"!", "the root block of its file system is damaged"),
        (880 * 512, &[0; 512], "no file system that we know"),
    ] {
        let mut image = volume(1, "Work", &[("readme", b"hello")]);
        image[at..][..bytes.len()].copy_from_slice(bytes);
        assert!(listed(&scratch.write("a.adf", image), &[cause]).is_empty());
    }
}

#[test]
fn a_crash_with_no_command_running_is_a_whole_sentence() {
    let scratch = Scratch::new();
    // move.w #ILLEGAL,$3f000; lea $50000,sp; jmp $3f000
    let code = [0x33FC, ILLEGAL[0], 3, 0xF000, 0x4FF9, 5, 0, 0x4EF9, 3, 0xF000];
    let disk = scratch.write("a.adf", install(vec![0; SIZE], &code));
    run(&scratch, &disk, 200).arg("--instant-loads").run().exits(3, &["at $03f000\n"]);
}
