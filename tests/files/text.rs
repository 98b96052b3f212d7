//! Every kind of text file gives the same result however it was saved.

use std::fs::{self, File};
use std::io::Write;

use spellbound_media::latin1;

use super::run_in;
use crate::support::guest::{exit, program};
use crate::support::{Scratch, repository, spellbound};

/// A command that reads the file `text`, that file, and a part of what must be printed.
const KINDS: [(&str, &str, &str); 10] = [
    ("call game --script text", "# £5\nblock t=text:£5\nprint b[@t]\ncheck 1 == 2\n", "163"),
    ("call game game+0 --batch text", "{\"id\": \"£5\"}\n\n{\"id\": 2}\n", "\"id\":\"Â£5\""),
    ("call game game+0 --expect text", "\n{\"registers\": {\"d0\": 8}}\n", "line 2"),
    ("debug game --batch -x text", "# café\necho £5\necho two\n", "Â£5\ntwo"),
    ("debug game --batch -x source", "# café\necho £5\necho two\n", "Â£5\ntwo"),
    ("run game --headless --startup text", "; café\nEcho £5\nEcho two\n", "£5\ntwo"),
    ("run game --headless --input text", "# café\n1 pad red press\n2 pad £5 press\n", "line 3"),
    ("run game --headless --notes text", "spellbound-notes = 1\n# café\n'£5' = 1\n", "line 3"),
    ("verify game --frames 0 --manifest text", "# café\nspellbound_manifest = 1\n= £5\n", "line 3"),
    ("picture game --planes 16x1x1 --out a.png --palette text", "000\nfff\n£5\n", "\"£5\" is not a colour"),
];

fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let wide = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    vec![
        text.replace('\n', "\r").into_bytes(),
        format!("\u{FEFF}{windows}").into_bytes(),
        latin1::encode(&(windows.clone() + "\u{1A}")),
        wide(&format!("\u{FEFF}{windows}"), u16::to_le_bytes),
        wide(&format!("\u{FEFF}{text}"), u16::to_be_bytes),
        wide(text, u16::to_le_bytes),
    ]
}

fn prepare() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("game", program(&[&exit(7)]));
    scratch.write("source", "source text\n");
    scratch
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    let scratch = prepare();
    for (line, text, expected) in KINDS {
        let result = |bytes: &[u8]| {
            scratch.write("text", bytes);
            let run = run_in(&scratch, line);
            (run.status, run.stdout + &run.stderr)
        };
        let plain = result(text.as_bytes());
        assert!(plain.1.contains(expected), "{line}: {plain:?}");
        saved_forms(text).iter().for_each(|form| assert_eq!(result(form), plain, "{line}: {form:x?}"));
    }
}

#[test]
fn a_pipe_and_a_folders_boot_script_are_read_alike() {
    let scratch = prepare();
    for form in saved_forms("echo £5\necho two\n") {
        let mut debugger = spellbound().in_folder(scratch.root()).args(["debug", "game"]).piped().spawn();
        debugger.child().stdin.take().unwrap().write_all(&form).unwrap();
        let run = debugger.wait().succeeds();
        assert!(run.stdout.ends_with("Â£5\ntwo\n") && run.messages().is_empty(), "{form:x?}: {run:?}");
        scratch.write("folder/S/Startup-Sequence", &form);
        assert_eq!(run_in(&scratch, "run folder --headless").succeeds().stdout, "£5\ntwo\n", "{form:x?}");
    }
}

#[test]
fn windows_latin_is_taken_for_neither_latin_1_nor_another_script() {
    let scratch = prepare();
    let short_runs: [(&[u8], _); 3] = [(b"\xA9\xAE", "©®"), (b"\xB0\xB0", "°°"), (b"\xE0\xE8\xEC\xF2\xF9", "àèìòù")];
    for (bytes, text) in [(&b"\x80 5, c\x9Cur"[..], "€ 5, cœur")].into_iter().chain(short_runs) {
        scratch.write("text", [b"echo ", bytes].concat());
        let stdout = run_in(&scratch, "debug game --batch -x text").succeeds().stdout;
        assert_eq!(String::from_utf8(latin1::encode(&stdout)).unwrap().trim_end(), text);
    }
}

#[test]
fn what_is_too_large_or_no_text_is_refused_with_that_cause() {
    let scratch = prepare();
    let state = fs::read(repository("tests/samples/a500-1.state")).unwrap();
    for line in KINDS.iter().map(|kind| kind.0).chain(["blits --replay text"]) {
        for bytes in [&state[..], &[0; 1000]] {
            scratch.write("text", bytes);
            run_in(&scratch, line).exits(2, &["text: it is not text"]);
        }
        File::create(scratch.path("text")).unwrap().set_len(600 << 20).unwrap();
        run_in(&scratch, line).exits(2, &["text: too large for", " MB"]);
    }
    scratch.write("disc.cue", &state);
    run_in(&scratch, "ls disc.cue").exits(2, &["it is not text"]);
}
