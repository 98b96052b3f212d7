//! The debugger's commands, notes files, title manifests and recordings of calls. The first byte says which.

use std::io::{Read, Write};
use std::sync::LazyLock;

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use spellbound_debug::Notes;
use spellbound_debug::calls::{Recorder, Recording, Replay, Target};
use spellbound_debug::debugger::{Debugger, Host};
use spellbound_driver::Context;
use spellbound_driver::debug::{Command, Interpreter, Text};
use spellbound_emu::{Config, Machine};
use spellbound_libs_shim::demo;
use spellbound_libs_shim::titles::{Catalogue, Manifest};

use super::rig;

pub const COMMANDS: u8 = 0;
pub const NOTES: u8 = 1;
const MANIFEST: u8 = 2;
const RECORDING: u8 = 3;
/// A recording's magic and version.
const HEAD: &[u8] = b"SPELCALL\0\x01";

const GOOD_NOTES: &str = r#"spellbound-notes = 1
[[record]]
name = "Point"
fields = [{ name = "x", type = "s16" }, { at = 4, name = "y", type = "u8[2][3]" }]
[[record]]
name = "Line"
fields = [{ name = "ends", type = "Point[2]", comment = "a" }, { name = "next", type = "Line*" }]
[[record]]
name = "Model"
fields = [{ name = "n", type = "u8" }, { name = "all", type = "Point[n]" }]
"#;

/// A user who presses Ctrl-C at once.
struct Impatient;

impl Host for Impatient {
    fn take_interrupt(&mut self) -> bool {
        true
    }
}

/// Says whether it was accepted.
pub fn run(bytes: &[u8]) -> bool {
    let Some((kind, bytes)) = bytes.split_first() else { return false };
    let text = String::from_utf8_lossy(bytes);
    match kind % 4 {
        COMMANDS => {
            let mut notes = Notes::default();
            notes.add("good.toml", GOOD_NOTES.as_bytes()).unwrap();
            debug(notes, &text)
        }
        NOTES => {
            let mut notes = Notes::default();
            notes.add("input.toml", bytes).is_ok_and(|()| {
                lend(|machine| {
                    drop((notes.warnings(machine.media()), notes.call_target(machine.media().unwrap(), "Project")))
                });
                debug(
                    notes,
                    "notes\ndisasm math.library:-36\nprint (Line *)a7\nprint *(Line *)4\nprint *(Model *)4\nbt",
                );
                true
            })
        }
        MANIFEST => Manifest::parse(&text).is_ok_and(|manifest| {
            assert_eq!(Manifest::parse(&manifest.to_toml()).unwrap().to_toml(), manifest.to_toml());
            static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(Catalogue::built_in);
            let mut catalogue = BUILT_IN.clone();
            catalogue.add(manifest);
            lend(|machine| drop(catalogue.identify(machine.media().unwrap()).map(|identity| identity.name())));
            true
        }),
        _ => {
            let mut file = GzEncoder::new(HEAD.to_vec(), Compression::none());
            let file = file.write_all(bytes).and_then(|()| file.finish()).unwrap();
            Recording::read(&file[..]).is_ok_and(|recording| {
                lend(|machine| recording.calls.iter().for_each(|call| drop(Replay::default().enter(machine, call))));
                true
            })
        }
    }
}

/// The demo, once it has loaded its libraries.
fn lend<T>(work: impl FnOnce(&mut Machine) -> T) -> T {
    let make = || {
        let mut config = Config::default();
        config.os.instant_loads = true;
        let mut machine = Machine::new(&config, demo::disc()).unwrap();
        while machine.resolve("math.library", 0).is_none() {
            machine.run_frame().unwrap();
        }
        machine
    };
    rig::borrow(("study", 0), make, work)
}

fn debug(notes: Notes, lines: &str) -> bool {
    let (mut debugger, context) = (Debugger::with_host(lend(|machine| machine.clone()), Impatient), Context::default());
    debugger.set_notes(notes);
    let is_refused = |line: &&str| {
        // A name that the fuzzer has made up must not become a file.
        Command::parse(line, debugger.machine()).is_ok_and(|command| command.path().is_some())
            || Interpreter::new(&context).execute(&mut debugger, line, &mut Text::new(&context, |_| ())).is_err()
    };
    lines.lines().take(8).filter(is_refused).count() == 0
}

/// The first two calls into a library, without the state that leads to them.
fn recording(machine: &mut Machine) -> Vec<u8> {
    let mut recorder = Recorder::new(vec!["math.library".parse::<Target>().unwrap()], Notes::default(), 64 << 20);
    (0..20).for_each(|_| recorder.run_frame(machine, None).unwrap());
    let (mut recording, mut packed) = (recorder.finish(machine), Vec::new());
    assert!(recording.calls.len() >= 2);
    recording.calls.truncate(2);
    GzDecoder::new(&recording.to_bytes()[HEAD.len()..]).read_to_end(&mut packed).unwrap();
    let mut tree = rmpv::decode::read_value(&mut &packed[..]).unwrap();
    empty_large_fields(&mut tree);
    packed.clear();
    rmpv::encode::write_value(&mut packed, &tree).unwrap();
    packed
}

fn empty_large_fields(value: &mut rmpv::Value) {
    match value {
        rmpv::Value::Binary(bytes) if bytes.len() > 4096 => bytes.clear(),
        rmpv::Value::Array(items) => items.iter_mut().for_each(empty_large_fields),
        rmpv::Value::Map(pairs) => pairs.iter_mut().for_each(|(_, value)| empty_large_fields(value)),
        _ => {}
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let commands = [
        "print (d0.sw << 3 | ~[a7+2].w) / -2 % 7 >= $1e && !zf || 0b11 != frame\nprint *(4) ^ BLTSIZE",
        "print math.library:-36 + \"math.library\"+0x182\nsymbol AllocMem\nprint dos.library:Open",
        "print ((Line *)a7)[1].next\nprint *(Point *)4",
        "x/4w a7\nx/2s 0xf80000\nx/3i pc\ndisasm pc 4\nfind/w 0, +0x100, 0x4e75\nfind 0, 99, \"a\"\nowner a7",
        "break math.library:-36 if d0 == 1\nwatch a7 4\ncatch blit\nignore 1 2\ncondition 1 d1\ndisable 2\ndelete 3",
        "step 3\nnext\nback 2\nwho a7\nhistory\nset d0 = 5\nset [a7].w = 1",
        "regs\nbt\ncopper\nchips\ntasks\nlibraries\nmodules math.library\nallocations",
        "help step\necho a\ntrace on\nstep\ninfo breakpoints\nuntil pc+2\nfinish",
    ];
    let marked = |kind: u8, bytes: &[u8]| [&[kind], bytes].concat();
    let mut seeds: Vec<_> = commands.map(|text| marked(COMMANDS, text.as_bytes())).into();
    seeds.extend([marked(NOTES, GOOD_NOTES.as_bytes()), marked(NOTES, &rig::read("libs-shim/notes/demo.toml"))]);
    seeds.push(marked(MANIFEST, &rig::read("libs-shim/manifests/liberation-rev-3.toml")));
    seeds.push(marked(RECORDING, &lend(recording)));
    seeds
}
