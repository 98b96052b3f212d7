//! What the binary itself parses: input scripts, call scripts, batches, expected results and blits' test cases. The
//! first byte says which.
//!
//! These modules are the binary's own, but for stand-ins that keep them from the terminal and from writing files.

#![no_main]
#![allow(dead_code)]

#[macro_use]
#[path = "shared/target.rs"]
mod target;
#[path = "shared/bench.rs"]
mod bench;
#[path = "../../app/src/failure.rs"]
mod failure;
#[path = "../../app/src/input/mod.rs"]
mod input;
#[path = "shared/media.rs"]
mod media;
#[path = "shared/output.rs"]
mod output;
#[path = "../../app/src/saves/names.rs"]
mod saves;
#[path = "../../app/src/text_file.rs"]
mod text_file;
#[path = "../../app/src/text_lines.rs"]
mod text_lines;
#[path = "../../tests/fuzzed/texts.rs"]
mod texts;

#[path = "../../app/src/blits"]
mod blits {
    pub mod case;
    mod entry;
}

#[path = "../../app/src/call"]
mod call {
    pub(crate) use crate::bench;
    pub mod batch;
    pub mod expect;
    pub mod expression;
    mod files;
    mod json;
    pub mod request;
    pub mod script;
    mod spec;
    mod text;
}

use call::batch::{self, Lines};
use call::expect::Expected;
use failure::Failure;
use output::{progress, streams};

target!(run, seeds);

const RESULT: &str = r#"{"registers": {"d0": 12, "a0": 0}, "stack": "0001", "blocks": {"p": "0093001e"}, "blits": []}"#;

fn run(bytes: &[u8]) -> Result<(), Failure> {
    let Some((kind, bytes)) = bytes.split_first() else { return Ok(()) };
    // A block could be read from any file of the host.
    if bytes.windows(5).any(|word| word == b"file:") {
        return Ok(());
    }
    let path = media::put("input", bytes);
    match kind % 5 {
        0 => input::Script::load(&path).map(|script| _ = script.end()),
        1 => call::script::Script::load(&path, &[]).and_then(|script| bench::with(|it| script.run(it, kind & 8 != 0))),
        2 => bench::with(|it| {
            batch::run(it, "math.library:-36", &Default::default(), Lines::open(&path)?, None).map(drop)
        }),
        3 => Expected::open(&path)?.check(RESULT.as_bytes()).map(drop),
        _ => {
            // The largest blit takes 19 seconds on an Amiga, and is no hang.
            let case: serde_json::Value = serde_json::from_slice(bytes).unwrap_or_default();
            let is_long = case["height"].as_u64().is_some_and(|height| (65..=32768).contains(&height));
            if is_long { Ok(()) } else { blits::case::replay(&path, kind & 8 != 0).map(drop) }
        }
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let events = "spellbound-input 3\n1 pad red press 3 # a\n2 key $45 down\n3 mouse move +3 -4\n4 port 1 joystick\n\
                  with machine a500\n5 df0 insert 2\n6 machine reset\nsaves recorded\nsave a eJwDAAAAAAE=\n";
    let files = "block p=zero:64\nsave a @p\nsave b @p+2 4\npicture c @p 16x2x2:st words:@p\npicture d 0 8x1x1 000,fff";
    let ports = r#"{"registers": {"d0": "$c"}, "stack": "b:0,1", "blocks": {"p": "w:147/b:0,0x1e"}, "error": null}"#;
    let case = include_str!("../../tests/samples/blit-1.json");
    let all = [(0, events), (1, texts::SCRIPT), (1, files), (3, ports), (3, RESULT), (4, case)];
    let all = all.into_iter().chain(texts::BATCH.map(|line| (2, line)));
    all.map(|(kind, text)| [&[kind], text.as_bytes()].concat()).collect()
}
