//! The boot script, the launcher and the order of the program's first steps.

use super::{file, screenshot};
use crate::support::{Scratch, headless};

#[test]
fn the_boot_takes_the_steps_of_the_games_in_order() {
    let run = headless("demo", 100).args(["--trace", "os"]).run().succeeds();
    let mut lines = run.stderr.lines();
    for (caller, call) in [
        ("Launcher", r#"OpenLibrary(name="freeanim.library""#),
        ("Launcher", "CloseWorkBench("),
        ("Launcher", r#"LoadSeg(name=":Flight")"#),
        ("Launcher", "RunCommand("),
        ("Flight", r#"OpenLibrary(name="vector.library""#),
        ("Flight", r#"LoadSeg(name=":PlotGen")"#),
        ("Flight", r#"LoadSeg(name=":CityGen")"#),
        ("Flight", "OpenScreenTagList("),
        ("Flight", "GetCopyNV("),
        ("Flight", "ReadJoyPort(port=1)"),
        ("Flight", "LoadRGB32("),
        ("Flight", r#"OpenDevice(name="cd.device""#),
        ("Flight", "SendIO("),
        ("Flight", "OwnBlitter("),
        ("Flight", "DisownBlitter("),
    ] {
        assert!(lines.any(|line| line.starts_with(caller) && line.contains(call)), "{call}");
    }
    assert!(!run.stderr.contains("StoreNV"));
}

#[test]
fn every_machine_boots_without_a_word_and_writes_nothing() {
    let home = Scratch::new();
    for machine in ["cd32", "a1200", "a500"] {
        let command = headless("demo", 100).args(["--machine", machine]);
        let run = command.env("HOME", home.root()).env("XDG_DATA_HOME", home.root()).run().succeeds();
        assert_eq!((run.messages() + &run.stdout).as_str(), "", "{machine}");
    }
    assert_eq!(home.names(), [""; 0]);
}

#[test]
fn the_script_fills_and_names_the_ram_drive_which_outlives_the_run() {
    let scratch = Scratch::new();
    let boot = || headless("demo", 100).option("--saves", scratch.path("saves"));
    boot().run().succeeds();
    let look = "Mount RRD: FROM CD0:devs/Mountlist\nIF EXISTS RRD:s\nExecute Ram_Reset:s/startup-sequence\nENDIF\n";
    let printed = boot().option("--startup", scratch.write("look", look)).run().succeeds().stdout;
    let script = String::from_utf8(file("s/startup-sequence2")).unwrap();
    assert_eq!(printed.trim_end(), script.split('"').nth(1).unwrap());

    // The second boot finds RRD:s, skips the commands that would fail on it, and flies.
    let said = boot().run().exits(0, &["starting from the saves in"]).messages();
    assert!(said.ends_with("demo: ramdrive-0.sav\n") && said.lines().count() == 1, "{said}");
    assert!(screenshot(boot()).pixels.iter().any(|&pixel| pixel != 0));
    assert!(!scratch.path("saves/demo/nvram.sav").exists());
}
