//! Verified loading, on the demo disc.

use super::{demo_file, modified_image, text};
use crate::support::{Scratch, debian_aros, headless, spellbound};

const REFUSAL: [&str; 2] = ["\"libs/math.library\" does not match", "--allow-modified"];

#[test]
fn a_changed_library_stops_a_run_or_a_call_unless_that_is_allowed() {
    let scratch = Scratch::new();
    let image = scratch.write("a.iso", modified_image());
    let call = || spellbound().arg("call").arg(&image).args(["math.library:-78", "--reg", "d0=144"]);
    for command in [headless(&image, 20).arg("--instant-loads"), call()] {
        let run = command.run().exits(1, &["a.iso: Spellbound demo disc", REFUSAL[0]]);
        assert_eq!(run.stderr.matches(REFUSAL[1]).count(), 1, "{}", run.stderr);
    }
    for command in [headless(&image, 20).arg("--instant-loads"), call()] {
        let run = command.arg("--allow-modified").run().succeeds();
        assert_eq!(run.stderr.matches(REFUSAL[0]).count(), 1, "{}", run.stderr);
    }
    // It is not checked until it is loaded.
    spellbound().arg("call").arg(&image).arg("exec.library:Forbid").run().succeeds();
}

#[test]
fn an_overlaid_file_is_not_checked_and_the_others_still_are() {
    let scratch = Scratch::new();
    let image = scratch.write("a.iso", modified_image());
    let run = || headless(&image, 20).arg("--instant-loads").option("--overlay", scratch.path("patch")).run();
    scratch.write("patch/libs/vector.library", [demo_file("libs/vector.library"), &[0; 4]].concat());
    run().exits(1, &REFUSAL);
    scratch.write("patch/libs/math.library", [demo_file("libs/math.library"), &[0; 4]].concat());
    assert!(!run().succeeds().stderr.contains("does not match"));
}

#[test]
fn a_patched_copy_with_its_own_manifest_is_told_from_the_original() {
    let scratch = Scratch::new();
    let (image, manifest) = (scratch.write("a.iso", modified_image()), scratch.path("patched.toml"));
    spellbound()
        .arg("verify")
        .arg(&image)
        .args(["--frames", "0", "--write-manifest", text(&manifest)])
        .run()
        .succeeds();
    let run = |media| headless(media, 20).arg("--instant-loads").option("--manifest", &manifest).run();
    run(text(&image)).exits(0, &["(patched.toml)"]);
    assert!(!run("demo").succeeds().stderr.contains("patched"));
}

#[test]
#[ignore = "it needs the AROS ROM in fs-uae, which scripts/test installs"]
fn under_the_aros_rom_the_files_are_checked_before_it_starts() {
    let scratch = Scratch::new();
    let [rom, extended] = debian_aros(&scratch);
    let image = scratch.write("a.iso", modified_image());
    let boot = || headless(&image, 1).option("--rom", &rom).option("--ext-rom", &extended);
    boot().run().exits(1, &REFUSAL);
    boot().arg("--allow-modified").run().exits(0, &REFUSAL);
}
