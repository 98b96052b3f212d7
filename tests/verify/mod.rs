//! `verify`, title manifests and verified loading.

mod loading;
mod pressings;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use spellbound_libs_shim::demo;
use spellbound_media::IsoBuilder;

use crate::support::guest::{exit, program};
use crate::support::{Run, Scratch, repository, spellbound};

fn demo_file(path: &str) -> &'static [u8] {
    demo::files().find(|file| file.0 == path).unwrap().1
}

/// The demo's data track, with one bit changed in the id string of `libs/math.library`.
fn modified_image() -> Vec<u8> {
    let mut image = demo::image();
    let at = image.windows(8).position(|bytes| bytes == b"MATH 1.0").unwrap();
    image[at] ^= 1;
    image
}

fn verify(media: &Path, flags: &[&str]) -> (Run, Value) {
    let run = spellbound().arg("verify").arg(media).arg("--json").args(flags).run();
    let json = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    (run, json)
}

/// The names of the checks with this result.
fn checks<'a>(report: &'a Value, result: &str) -> Vec<&'a str> {
    let all = report["checks"].as_array().unwrap().iter();
    all.filter(|check| check["result"] == result).map(|check| check["name"].as_str().unwrap()).collect()
}

fn disc(scratch: &Scratch, volume: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let mut builder = IsoBuilder::new(volume);
    files.iter().for_each(|&(path, contents)| _ = builder.file(path, contents));
    scratch.write("disc.iso", builder.build().unwrap())
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn the_demo_passes_every_check() {
    let (run, report) = verify(Path::new("demo"), &["--frames", "60"]);
    assert_eq!((run.succeeds().stderr.as_str(), &report["identified_by"]), ("", &"hash".into()));
    let passed = checks(&report, "passed");
    assert_eq!(passed.len(), report["checks"].as_array().unwrap().len());
    for name in ["track 2", "Flight hunks", "libs/math.library project", "objects", "boot"] {
        assert!(passed.contains(&name), "{name}");
    }
    assert_eq!(report["boot"]["calls"]["intuition.library OpenScreenTagList"], 1);
    assert_eq!(report["boot"]["first_failed"], Value::Null);
}

#[test]
fn one_changed_byte_fails_its_file_in_an_image_and_in_a_folder() {
    let scratch = Scratch::new();
    let image = scratch.write("a.iso", modified_image());
    let (run, report) = verify(&image, &["--frames", "0"]);
    run.exits(1, &["libs/math.library", "the flight is silent"]);
    assert_eq!(checks(&report, "failed"), ["track 1", "libs/math.library", "libs/math.library tag"]);
    assert_eq!(checks(&report, "not applicable"), ["tracks", "track 2", "boot"]);
    spellbound().arg("extract").arg(&image).arg("/").arg(scratch.path("files")).run().exits(1, &["libs/math.library"]);
    let (_, report) = verify(&scratch.path("files"), &["--frames", "0"]);
    assert_eq!(checks(&report, "failed"), ["libs/math.library", "libs/math.library tag"]);
}

/// With no track hash to vouch for the disc, every figure that is changed in the manifest must fail its own check.
#[test]
fn each_kind_of_fact_can_fail() {
    let scratch = Scratch::new();
    let mut image = demo::image();
    image[0] = 1;
    let (image, truth) = (scratch.write("a.iso", image), repository("libs-shim/manifests/demo.toml"));
    let wrong = ["bytes", "exact_sines", "objects", "exports", "relocations", "picture_sha256"];
    let line = |line: &str| match line.split_once(" = ") {
        Some((key, value)) if wrong.contains(&key) && value.starts_with('"') => format!("{key} = '00000000'\n"),
        Some((key, _)) if wrong.contains(&key) => format!("{key} = 9999\n"),
        _ => format!("{line}\n"),
    };
    let manifest = scratch.write("m.toml", fs::read_to_string(truth).unwrap().lines().map(line).collect::<String>());
    let (_, report) = verify(&image, &["--frames", "0", "--manifest", text(&manifest)]);
    let failed = checks(&report, "failed").join("\n");
    for name in ["contents", "library sines", "objects", "vector.library tag", "Flight hunks", "animation"] {
        assert!(failed.contains(name), "{name} is not among:\n{failed}");
    }
}

#[test]
fn a_library_that_computes_otherwise_fails_its_models() {
    let (scratch, mut image) = (Scratch::new(), demo::image());
    let library = demo_file("libs/math.library");
    let start = image.windows(library.len()).position(|bytes| bytes == library).unwrap();
    // moveq #14,d4 in rotate, and asr.w #1,d0 with add.w d16(a1),d0 in project.
    for (code, changed) in [(&[0x78, 0x0E, 0xE8, 0xA2], [0x78, 0x0D]), (&[0xE2, 0x40, 0xD0, 0x69], [0xE4, 0x40])] {
        let at = start + library.windows(4).position(|bytes| bytes == code).unwrap();
        image[at..at + 2].copy_from_slice(&changed);
    }
    let (_, report) = verify(&scratch.write("a.iso", image), &["--frames", "0"]);
    assert_eq!(checks(&report, "failed")[2..], ["libs/math.library rotate", "libs/math.library project"]);
}

#[test]
fn the_bug_report_has_the_first_failed_call_and_nothing_of_the_game_or_the_host() {
    let scratch = Scratch::new();
    // lea name(pc),a1; moveq #0,d0; movea.l 4.w,a6; jsr OpenLibrary(a6); illegal; name: "no.lib"
    let game = [0x43FA, 14, 0x7000, 0x2C78, 4, 0x4EAE, 0xFDD8, 0x4AFC, 0x6E6F, 0x2E6C, 0x6962, 0];
    let files: [(&str, &[u8]); 3] =
        [("s/Startup-Sequence", b"Execute Plot\nGame\n"), ("Plot", b"Echo butler\n"), ("Game", &program(&[&game]))];
    let (media, file) = (disc(&scratch, "Work", &files), scratch.path("report.txt"));
    let (run, report) = verify(&media, &["--report", text(&file)]);
    run.exits(1, &["pressing, boot"]);
    let first = report["boot"]["first_failed"].as_str().unwrap();
    assert!(first.starts_with("Game+0xa: exec.library OpenLibrary(name=\"no.lib\""), "{first}");
    let written = fs::read_to_string(file).unwrap();
    assert!(written.contains(first) && written.contains("illegal instruction"), "{written}");
    assert!(!written.contains("butler") && !written.contains(text(scratch.root())), "{written}");
}

#[test]
fn a_written_manifest_makes_an_unknown_disc_known() {
    let scratch = Scratch::new();
    let media = disc(&scratch, "Work", &[("s/Startup-Sequence", b"Game\n"), ("Game", &program(&[&exit(0)]))]);
    let home = scratch.path("home");
    let command =
        |words: &[&str]| spellbound().env("HOME", &home).env("XDG_CONFIG_HOME", &home).args(words).arg(&media);
    command(&["verify"]).run().exits(1, &["pressing"]);
    command(&["run", "--headless"]).run().exits(0, &["an unknown disc", "unverified"]);
    command(&["verify", "--write-manifest"]).run().exits(0, &["wrote", "manifests"]);
    command(&["run", "--headless"]).run().exits(0, &["Work (Work-", "checked as they load"]);
    command(&["verify", "--write-manifest", text(&media)]).run().exits(2, &["part of the media"]);
    disc(&scratch, "Work", &[("s/Startup-Sequence", b"Game\n"), ("Game", &program(&[&exit(1)]))]);
    command(&["run", "--headless"]).run().exits(1, &["\"Game\" does not match"]);
}

#[test]
fn a_manifest_that_cannot_be_used_is_named_with_its_cause() {
    let scratch = Scratch::new();
    for (contents, cause) in [(vec![], "not a manifest"), (b"\n=".to_vec(), "line 2"), (vec![10; 5 << 20], "too large")]
    {
        let manifest = scratch.write("m.toml", contents);
        spellbound().args(["verify", "demo", "--manifest", text(&manifest)]).run().exits(2, &["m.toml", cause]);
    }
}

#[test]
fn a_manifest_of_format_1_opens_as_windows_saves_it_too() {
    let scratch = Scratch::new();
    let (media, sample) =
        (disc(&scratch, "Work", &[("Text/abc", b"abc")]), repository("tests/samples/manifest-1.toml"));
    let marked = format!("\u{FEFF}{}", fs::read_to_string(&sample).unwrap().replace('\n', "\r\n"));
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for manifest in [sample, scratch.write("marked.toml", marked), scratch.write("wide.toml", wide)] {
        let (run, report) = verify(&media, &["--manifest", text(&manifest)]);
        run.succeeds();
        assert_eq!(checks(&report, "passed"), ["pressing", "tracks", "contents", "Text/abc", "ABC"]);
    }
}

#[test]
fn a_boot_that_runs_no_program_fails() {
    let scratch = Scratch::new();
    for (script, cause) in [("Echo hello\n", "having run no program"), ("Wait 60\nGame\n", "no program has run")] {
        let media =
            disc(&scratch, "Work", &[("s/Startup-Sequence", script.as_bytes()), ("Game", &program(&[&exit(0)]))]);
        let (_, report) = verify(&media, &["--instant-loads", "--frames", "30"]);
        assert_eq!(checks(&report, "failed"), ["pressing", "boot"]);
        assert!(report.to_string().contains(cause), "{report:#}");
    }
}

#[test]
fn extract_names_a_damaged_file_of_a_known_disc() {
    let scratch = Scratch::new();
    let (media, out) = (scratch.write("demo.iso", modified_image()), scratch.path("out"));
    let extract = |what: &str| spellbound().arg("extract").arg(&media).arg(what).arg(&out);
    assert!(!extract("s").run().succeeds().stderr.contains("warning"));
    extract("/").run().exits(1, &["\"libs/math.library\" does not match the manifest", "damaged or modified"]);
    assert_eq!(fs::read(out.join("libs/math.library")).unwrap().len(), demo_file("libs/math.library").len());
    extract("libs").arg("--allow-modified").run().exits(0, &["does not match"]);
}
