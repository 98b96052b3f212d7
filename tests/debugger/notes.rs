//! Notes files.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use sha2::{Digest, Sha256};
use spellbound_debug::Notes;
use spellbound_libs_shim::{NOTES, demo};

use super::*;
use crate::support::guest::{HANG, RTS};
use crate::support::repository;

/// The notes of docs/reference/notes.md, on a program with a model at $30 and a table of pointers at $20.
fn shapes(scratch: &Scratch) -> (PathBuf, PathBuf) {
    let page = fs::read_to_string(repository("docs/reference/notes.md")).unwrap();
    let notes = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    // lea cube(pc),a0; lea models(pc),a5; move.l a0,4(a5); pea (a0); bsr.s flatten; bra.s itself
    let main: &[u16] = &[0x41FA, 0x2E, 0x4BFA, 0x1A, 0x2B48, 4, 0x4850, 0x6102, 0x60FE];
    // At $12: movea.l 4(sp),a1; clr.w 30(a1); moveq #9,d0; rts
    let flatten: &[u16] = &[0x226F, 4, 0x4269, 30, 0x7009, 0x4E75, 0];
    let vertices: Vec<u16> =
        (0..4_u16).flat_map(|n| [10 * n + 1, 10 * n + 2, (10 * n + 3).wrapping_neg(), 0]).collect();
    let go = scratch.write("Shapes", program(&[main, flatten, &[0; 8], &[4], &vertices]));
    (go, scratch.write("shapes.toml", notes))
}

#[test]
fn records_arrays_and_pointer_tables_are_printed_and_named() {
    let scratch = Scratch::new();
    let (go, notes) = shapes(&scratch);
    let commands = "until flatten; print cube.vertex[3].z; print models[1]->vertex[2].y; print model.count; print second - cube; \
                    print &cube.vertex[1] - cube; let vertex = cube.vertex; print vertex[3].z; watch vertex[3].z; c; \
                    set vertex[1].x = -5; print ((Vertex *)(Shapes+0x3a))->x; print cube.vertex[1]; disasm flatten 3; whatis cube";
    let seen = Transcript::of(debug(go, commands).option("--notes", notes)).has(&[
        "flatten(model = {count = 4, vertex = {{x = 1, y = 2, z = -3}, ",
        "vertex[3].z = -33 = 0xffffffdf",
        "vertex[3].z [$",
        "] $ffdf -> $0000",
        "cube.vertex[1] = {x = -5, y = 12, z = -13} at 0x",
        "flatten:",
        "; only the last vertex",
        "record Model, 2 bytes\n0 count: u16\n2 vertex: Vertex[count]",
    ]);
    assert_eq!(seen.values()[..7], [-33, 22, 4, 0, 10, -33, -5].map(i32::cast_unsigned));
}

#[test]
fn notes_are_read_at_the_prompt_and_name_what_a_trace_and_a_call_touch() {
    let scratch = Scratch::new();
    let (go, notes) = shapes(&scratch);
    let commands = format!("break flatten; notes {0}; notes {0}; notes; c; step 2", notes.display());
    Transcript::of(debug(&go, &commands)).has(&[
        "Shapes: 5 notes used",
        "at Shapes+0x12 <flatten>",
        "[cube.vertex[3].z]=$0000",
    ]);
    for target in ["flatten", "Shapes:flatten", "shapes+FLATTEN"] {
        let call = spellbound().arg("call").arg(&go).args([
            target,
            "--block",
            "m=w:4/zero:32",
            "--push",
            "l:@m",
            "--trace",
            "cpu",
        ]);
        let run = call.option("--notes", &notes).run().exits(0, &["clr.w 30(a1)", "[model.vertex[3].z]"]);
        Transcript::new(&run.stdout).has(&["(Shapes+0x12) returned", "d0 00000009"]);
    }
}

#[test]
fn notes_apply_only_to_the_file_that_they_identify() {
    let (scratch, go) = (Scratch::new(), program(&[&[0x4E71], HANG, &[0x4944, 0x2031]]));
    let (path, hash) =
        (scratch.write("Go", &go), Sha256::digest(&go).iter().map(|it| format!("{it:02X}")).collect::<String>());
    for (identity, complaint) in [
        (format!("size = {}\nsha256 = '{}'\nid = 'ID 1'", go.len(), &hash[..9]), None),
        ("size = 4".into(), Some("it has 44 bytes, not 4")),
        ("sha1 = '00000000'".into(), Some("its SHA-1 is")),
        ("sha256 = '00000000'".into(), Some("its SHA-256 is")),
        ("id = 'ID 2'".into(), Some("it does not hold the text \"ID 2\"")),
    ] {
        let text =
            format!("spellbound-notes = 1\n[[file]]\nname = 'GO'\n{identity}\nlabels = [{{ at = 2, name = 'idle' }}]");
        let run = debug(&path, "until Go+2").option("--notes", scratch.write("n.toml", text)).run();
        assert_eq!(run.exits(0, complaint.as_slice()).stdout.contains("<idle>"), complaint.is_none());
    }
}

#[test]
fn liberations_notes_want_the_published_hash_as_well_as_the_size_and_id() {
    let (scratch, mut code) = (Scratch::new(), [RTS, &[0; 1843]].concat());
    code.splice(1..13, b"MATH 1.2 (C) Wyvern 1992".as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)));
    let lookalike = scratch.write("math.library", program(&[&code]));
    let commands = "until math.library+0; symbol math.library+0x17c; symbol math.library+0x9e8; notes";
    Transcript::of(debug(&lookalike, commands))
        .has(&["math.library: not used, since its SHA-1 is"])
        .lacks("halve_scale");
    let without_hash = scratch.write("trusting.toml", NOTES[0].1.replace("sha1 = \"ef75858b\"", ""));
    let run = debug(&lookalike, commands).option("--notes", without_hash).run().succeeds();
    Transcript::new(&run.stdout).has(&["<halve_scale>", "<sine_table[2]>"]);
}

#[test]
fn every_note_on_the_demo_has_its_place() {
    let mut notes = Notes::default();
    notes.add("demo", NOTES[1].1.as_bytes()).unwrap();
    assert_eq!(notes.warnings(Some(&demo::disc())), [""; 0]);
    // What Flight passes, from guest/demo/flight: its view is 320 by 184, in five planes of 40 bytes a row.
    let commands = "until ResetScene; p camera.width; p camera.height; until transform_upright; p vertex[3].z; \
                    p [vertex + 3 * 16 + 4].sw; until DrawList; p context.depth; p context.plane_bytes";
    let values = Transcript::of(debug("demo", commands)).values();
    assert_eq!(values, [320, 184, values[3], values[3], 5, 40 * 184]);
}

#[test]
fn a_damaged_notes_file_is_refused_with_its_line() {
    let scratch = Scratch::new();
    let record = |fields: &str| format!("spellbound-notes = 1\n[[record]]\nname = 'R'\nfields = [\n{fields}\n]");
    let file = |lines: &str| format!("spellbound-notes = 1\n[[file]]\nname = 'Go'\n{lines}");
    for (text, phrase) in [
        (String::new(), "line 1: a notes file starts with the line spellbound-notes = 1"),
        ("\nspellbound-notes = 2".into(), "line 2: it has format 2"),
        (file("size = "), "line 4: this is not TOML"),
        (file("\nlables = []"), "line 5: \"lables\" is not known here"),
        (file("sha1 = 'ef75'"), "line 4: give the first 8 to 40"),
        (file("labels = [\n{ at = -2 }]"), "line 5: at must be a number"),
        (file("[[file.function]]\nvector = -35"), "line 5: a vector is a multiple of 6"),
        (file("globals = [{ name = 'g', type = 'u8', in = 'd0+2' }]"), "line 4: write a register"),
        (record("{ name = 'x', type = 'word' }"), "line 5: there is no type \"word\""),
        (record("{ name = 'x', type = 'R' }"), "line 5: R needs a record that is not defined above"),
        (record("{ name = 'x', type = 'u8[n]' }"), "line 5: nothing beside it called n"),
        (record("{ name = 'x', type = 'u8' },\n{ name = 'x', type = 'u8' }"), "line 6: there is a field called x"),
    ] {
        debug("demo", "regs")
            .option("--notes", scratch.write("bad.toml", text))
            .run()
            .exits(2, &["bad.toml line", phrase]);
    }
    debug("demo", "regs").args(["--notes", "absent.toml"]).run().exits(2, &["absent.toml: cannot be read"]);
    let lost = scratch.write("lost.toml", file("labels = [{ at = 'nowhere+2' }]").replace("Go", "Flight"));
    debug("demo", "regs").option("--notes", lost).run().exits(0, &["lost.toml line 4: Flight has no symbol nowhere"]);
}

#[test]
fn no_damage_to_notes_causes_a_panic() {
    let (mut rng, mut refused) = (Rng::with_seed(5), 0);
    for _ in 0..100 {
        let mut text = rng.choice(NOTES).unwrap().1.as_bytes().to_vec();
        let at = rng.usize(..text.len() - 20);
        match rng.u8(..3) {
            0 => text.truncate(at),
            1 => text[at] = rng.u8(..),
            _ => drop(text.drain(at..at + rng.usize(1..20))),
        }
        if let Err(error) = Notes::default().add("damaged", &text) {
            let line: usize = error.to_string().split([' ', ':']).nth(2).unwrap().parse().unwrap();
            assert!((1..=text.split(|&byte| byte == b'\n').count()).contains(&line), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 50);
}

#[test]
fn the_sample_of_version_1_opens() {
    let mut notes = Notes::default();
    notes.add("sample", &fs::read(repository("tests/samples/notes-1.toml")).unwrap()).unwrap();
    assert_eq!(notes.call_target(&demo::disc(), "math:Root").as_deref(), Some("math.library:-78"));
}
