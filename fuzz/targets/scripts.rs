//! The texts that the driver parses: input scripts, call scripts, batches, expected results and blits' test cases. The
//! first byte says which.

#![no_main]
#![allow(dead_code)]

#[macro_use]
#[path = "shared/target.rs"]
mod target;
#[path = "shared/media.rs"]
mod media;
#[path = "../../tests/fuzzed/texts.rs"]
mod texts;

use std::cell::RefCell;
use std::path::{Component, Path};

use spellbound_driver::blits::Case;
use spellbound_driver::call::{Batch, CallOptions, CallSession, Expected, JsonLines, Request, Script};
use spellbound_driver::{Context, Options, Result, Session, input};
use spellbound_emu::{Checkpoint, Machine};

target!(run, seeds);

const PROJECT: &str = "math.library:-36";
const RESULT: &str = r#"{"registers": {"d0": 12, "a0": 0}, "stack": "0001", "blocks": {"p": "0093001e"}, "blits": []}"#;

fn run(bytes: &[u8]) -> Result<()> {
    let Some((kind, bytes)) = bytes.split_first() else { return Ok(()) };
    // A block could be read from any file of the host.
    if bytes.windows(5).any(|word| word == b"file:") {
        return Ok(());
    }
    let (context, path) = (&Context::default(), &media::put("input", bytes));
    match kind % 5 {
        0 => input::Script::load(context, path).map(|script| _ = script.end()),
        1 => call_script(&Script::load(context, path, &[])?),
        2 => with_calls(|calls| batch(calls, JsonLines::open(context, path)?)),
        3 => with_calls(|calls| compare(calls, Expected::new(context, JsonLines::open(context, path)?))),
        // The largest blit takes 19 seconds on an Amiga, and is no hang.
        _ => Case::load(context, path).map(|case| _ = (case.blit.height <= 64).then(|| case.replay())),
    }
}

/// A script may write files, but only into the target's own folder.
fn call_script(script: &Script) -> Result<()> {
    let is_plain_name = |path: &Path| matches!(path.components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
    if !script.outputs().all(is_plain_name) {
        return Ok(());
    }
    let previous = std::env::current_dir().unwrap();
    std::env::set_current_dir(media::folder()).unwrap();
    let ran = with_calls(|calls| script.run(calls, |output| Ok(_ = serde_json::to_vec(output).unwrap())));
    script.outputs().for_each(|path| drop(std::fs::remove_file(path)));
    std::env::set_current_dir(previous).unwrap();
    ran
}

fn batch(calls: &mut CallSession, lines: JsonLines) -> Result<()> {
    let function = calls.find(PROJECT)?;
    let mut batch = Batch::start(calls, function, Request::default(), lines, None)?;
    while let Some(result) = batch.next_result()? {
        serde_json::to_vec(&result).unwrap();
    }
    batch.finish().map(drop)
}

fn compare(calls: &mut CallSession, mut expected: Expected) -> Result<()> {
    let (blocks, pushes) = (vec!["p=w:100,-40,499,1,256,96,50".parse()?], vec!["l:@p".parse()?]);
    let function = calls.find(PROJECT)?;
    let result = calls.call(function, &Request { blocks, pushes, ..Request::default() })?;
    expected.compare(calls, &result);
    expected.finish().map(drop)
}

/// Does some work on the booted demo disc, where a call may take one frame.
fn with_calls(work: impl FnOnce(&mut CallSession) -> Result<()>) -> Result<()> {
    thread_local!(static BOOTED: RefCell<(Checkpoint, Machine, Session)> = RefCell::new(boot().unwrap()));
    BOOTED.with_borrow_mut(|(start, machine, session)| {
        machine.rewind(start);
        work(&mut CallSession::start(machine, session, CallOptions { frames: Some(0), limit: 1, interrupts: false })?)
    })
}

fn boot() -> Result<(Checkpoint, Machine, Session)> {
    let (options, calls) =
        (Options { saves: Some(media::folder().join("saves")), ..Options::new("demo") }, CallOptions::default());
    let (mut machine, mut session) =
        Session::start_with(&Context::default(), &options, |config| calls.configure(&options, config))?;
    CallSession::start(&mut machine, &mut session, calls)?.find(PROJECT)?;
    session.run_frame(&mut machine)?;
    Ok((machine.checkpoint(), machine, session))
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
