//! `blits`: the log, and test cases.

use serde_json::{Value, json};
use spellbound_debug::blits::BlitLog;
use spellbound_emu::{Config, Machine, Media, Model};

use super::scene::{PAGE, Scene};
use super::{json_of, list, number};
use crate::support::{Scratch, guest, repository, spellbound};

#[test]
fn the_log_decodes_each_blit_and_counts_its_slots() {
    let scratch = Scratch::new();
    let program = Scene::default().write(&scratch, "scene");
    let log = json_of("blits", &program, &["--frames", "0..19"], 0);
    let brief = |it: &Value| json!([it["id"], it["mode"], it["formula"], it["width"], it["height"], it["slots_used"]]);
    let expected = json!([
        [0, "copy", "0", 20, 96, 1920],
        [1, "copy", "1", 2, 10, 20],
        [2, "copy", "A | C", 3, 10, 60],
        [3, "line", "A&B | ~A&C", 2, 31, 62],
        [4, "copy", "A", 20, 32, 1280],
    ]);
    assert_eq!(list(&log).iter().map(brief).collect::<Value>(), expected);
    let line = &log[3];
    assert_eq!(json!([line["dx"], line["dy"], line["line_to"]]), json!([30, 10, [PAGE + 12 * 40 + 16, 13]]));
    assert_eq!((&line["bltcon0"], &line["instruction"]), (&json!(0x4bca), &json!("move.w #$7c2,$dff058")));
    for blit in list(&log) {
        let time = |frame: &Value, beam: &Value| (313 * number(frame) + number(&beam[0])) * 227 + number(&beam[1]);
        assert_eq!(time(&blit["end_frame"], &blit["end"]) - time(&blit["frame"], &blit["start"]), blit["slots"]);
    }
    // Refresh alone takes four slots of every line.
    assert!(number(&log[0]["slots_lost"]) >= 4 * (number(&log[0]["slots"]) / 227));

    assert_eq!(json_of("blits", &program, &["--frames", "18..19"], 0), json!([]));
    let text = spellbound().arg("blits").arg(&program).args(["--frames", "0..19"]).run().succeeds().stdout;
    assert_eq!(text.lines().filter(|line| line.contains("scene+0x")).count(), 5, "{text}");
}

#[test]
fn a_blit_of_the_built_in_os_names_its_function_and_its_caller() {
    // movea.l 4.w,a6; lea name(pc),a1; moveq #0,d0; jsr OpenLibrary(a6); movea.l d0,a6
    let open = [0x2C78, 4, 0x43FA, 26, 0x7000, 0x4EAE, 0xFDD8, 0x2C40];
    // lea $60000,a1; moveq #120,d0; moveq #1,d1; jsr BltClear(a6)
    let clear = [0x43F9, 6, 0, 0x7078, 0x7201, 0x4EAE, 0xFED4];
    let name: Vec<u16> = b"graphics.library\0\0".as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect();
    let scratch = Scratch::new();
    let program = scratch.write("clears", guest::program(&[&open, &clear, guest::HANG, &name]));
    let blit = &json_of("blits", program, &["--frames", "0..9"], 0)[0];
    let found = json!([blit["started_by"], blit["call"], blit["caller"]]);
    assert_eq!(found, json!(["os", "graphics.library:BltClear", "clears+0x1e"]));
    assert!(blit["location"].as_str().unwrap().starts_with("graphics.library+0x"), "{blit}");
}

#[test]
fn a_blit_is_exported_and_replayed_and_a_changed_case_fails() {
    let scratch = Scratch::new();
    let (program, path) = (Scene::default().write(&scratch, "scene"), scratch.path("case.json"));
    let export = |id| spellbound().arg("blits").arg(&program).args(["--frames", "0..19", "--blit", id]);
    export("2").option("--export", &path).run().succeeds();
    export("5").option("--export", &path).run().exits(2, &["blit 5 does not start in frames 0..19"]);
    export("2").option("--export", &program).run().exits(2, &["cannot be written"]);
    let case: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(case["before"][0], json!({"address": PAGE + 406, "bytes": "ffff00000000"}));
    assert_eq!(case["after"][0], json!({"address": PAGE + 406, "bytes": "ffffffffff00"}));

    let replay = |path| spellbound().arg("blits").option("--replay", path).run();
    assert!(replay(path).succeeds().stdout.contains("all 30 words"));
    replay(repository("tests/samples/blit-1.json")).succeeds();
    let changed = |key: &str, value| {
        let mut case = case.clone();
        case[key] = value;
        replay(scratch.write("changed.json", case.to_string()))
    };
    assert!(changed("masks", json!([0xff, 0xf000])).exits(1, &[]).stdout.contains("is f000, not ff00"));
    changed("version", json!(2)).exits(2, &["changed.json", "version 2"]);
    changed("width", json!(0)).exits(2, &["not 0x10"]);
    changed("before", json!([{"address": 4, "bytes": "12é"}])).exits(2, &["four hex digits"]);
    changed("after", json!([{"address": u32::MAX - 1, "bytes": "00000000"}])).exits(2, &["chip RAM"]);
    replay(program.clone()).exits(2, &["not text", "a blit's test case was expected"]);
}

#[test]
fn the_probes_random_blits_give_the_same_words_by_themselves() {
    for probe in ["blit-area", "blit-line"] {
        let mut config = Config::default();
        config.model = Model::A500;
        let media = Media::open(repository(&format!("guest/probes/bin/{probe}.exe"))).unwrap();
        let (mut machine, mut log, mut blits) =
            (Machine::new(&config, media).unwrap(), BlitLog::with_memory(), Vec::new());
        machine.observe(log.watch());
        while blits.len() < 60 {
            assert!(machine.frames() < 300);
            let (frame, step) = (machine.frames(), machine.advance().unwrap());
            log.note(&mut machine, &step, frame, |blit| blits.push(blit));
        }
        for blit in &blits {
            let memory = blit.memory.as_ref().unwrap();
            assert_eq!(Model::A500.run_blit(&blit.started.blit, &memory.before.0), memory.after.0, "{blit:?}");
            assert!(blit.ended.unwrap().slots >= blit.started.blit.slots().0, "{blit:?}");
        }
        let least_lost = blits.iter().map(|blit| blit.ended.unwrap().lost).min();
        assert_eq!(least_lost, Some(0), "{probe}");
    }
}
