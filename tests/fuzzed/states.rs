//! States that unpack, but whose fields have been changed.
//!
//! The input chooses a good state, and then gives the number of a field and what to do to it, again and again.

use std::io::{Read, Write};
use std::sync::OnceLock;

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use rmpv::Value;
use spellbound_emu::{Input, Machine};

use super::rig::{self, Bytes};
use super::{hardware, system};

/// A state's magic and version.
const HEAD: usize = 10;
pub const STATES: u8 = 6;
pub const CHANGES: u8 = 18;

/// A good state, as a tree.
pub struct State {
    head: Vec<u8>,
    tree: Value,
    /// The name of each field, and the way to it. Of a long list, only the ends count.
    pub fields: Vec<(String, Vec<usize>)>,
}

/// Says whether the state was accepted.
pub fn run(bytes: &[u8]) -> bool {
    let mut bytes = Bytes(bytes);
    let number = bytes.byte() % STATES;
    let good = State::numbered(number);
    let mut tree = good.tree.clone();
    while !bytes.0.is_empty() {
        let (_, way) = &good.fields[usize::from(bytes.word()) % good.fields.len()];
        let how = bytes.byte() % CHANGES;
        if let Some(field) = way.iter().try_fold(&mut tree, |value, &step| child(value, step)) {
            change(field, how);
        }
    }
    lend(number, |machine| {
        let is_loaded = machine.load_state(&good.pack(&tree)).is_ok();
        if is_loaded {
            machine.input(Input::Key(0x40, true));
            rig::run_frames(machine, 2);
            machine.flush_saves();
            drop((machine.take_events(), machine.task_report(), machine.modules(), machine.moment()));
        }
        is_loaded
    })
}

/// Two machines with all their hardware at work, and four in the middle of a test of the OS.
fn lend<T>(number: u8, work: impl FnOnce(&mut Machine) -> T) -> T {
    let make = || {
        let mut machine = match [7, 1, 4, 21, 19, 15][usize::from(number)] {
            _ if number < 2 => {
                let (mut machine, scenes) = (rig::idle(number), hardware::scenes());
                let disc = &scenes[usize::from(7 - number)];
                hardware::start(
                    &mut machine,
                    Bytes(&[disc, &scenes[usize::from(4 + number)], &scenes[..4].concat(), &[15][..]].concat()),
                );
                machine
            }
            program => system::patched(1, Bytes(&[program])),
        };
        match number {
            ..2 => _ = rig::run_frames(&mut machine, 2),
            _ => rig::run_to_start(&mut machine),
        }
        (0..3000).for_each(|_| _ = machine.step().unwrap());
        machine
    };
    rig::borrow(("states", number), make, work)
}

impl State {
    pub fn numbered(number: u8) -> &'static Self {
        static ALL: [OnceLock<State>; STATES as usize] = [const { OnceLock::new() }; STATES as usize];
        ALL[usize::from(number)].get_or_init(|| {
            let (file, mut packed) = (lend(number, |machine| machine.save_state()), Vec::new());
            GzDecoder::new(&file[HEAD..]).read_to_end(&mut packed).unwrap();
            let (tree, mut fields) = (rmpv::decode::read_value(&mut &packed[..]).unwrap(), Vec::new());
            list(&tree, "", &[], &mut fields);
            // The hardware is at its busiest in the first two.
            fields.retain(|(name, _)| number < 2 || name.starts_with("os."));
            Self { head: file[..HEAD].into(), tree, fields }
        })
    }

    fn pack(&self, tree: &Value) -> Vec<u8> {
        let (mut file, mut packed) = (GzEncoder::new(self.head.clone(), Compression::none()), Vec::new());
        rmpv::encode::write_value(&mut packed, tree).unwrap();
        file.write_all(&packed).and_then(|()| file.finish()).unwrap()
    }
}

fn list(value: &Value, name: &str, way: &[usize], fields: &mut Vec<(String, Vec<usize>)>) {
    let children: Vec<_> = match value {
        Value::Map(pairs) => pairs.iter().map(|(key, value)| (key.as_str(), value)).collect(),
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        _ => return,
    };
    for (step, &(key, child)) in children.iter().enumerate() {
        if key.is_some() || children.len() <= 16 || step == 0 || step == children.len() - 1 {
            let (name, way) =
                (format!("{name}{}", key.map_or(step.to_string(), String::from)), [way, &[step]].concat());
            fields.push((name.clone(), way.clone()));
            list(child, &(name + "."), &way, fields);
        }
    }
}

fn child(value: &mut Value, step: usize) -> Option<&mut Value> {
    match value {
        Value::Map(pairs) => pairs.get_mut(step).map(|(_, value)| value),
        Value::Array(items) => items.get_mut(step),
        _ => None,
    }
}

fn change(value: &mut Value, how: u8) {
    const UNSIGNED: [u64; 10] = [0, 0x7f, 0xff, 0x7fff, 0xffff, 0x7fff_ffff, 0xffff_ffff, 1 << 44, !0 >> 1, !0];
    const WORDS: [&str; 8] = ["", "\u{20ac}/:", "Pal", "Ntsc", "A500", "Cd32", "M68000", "M68EC020"];
    fn resize<T: Clone>(items: &mut Vec<T>, how: u8) {
        match (how % 3, items.last().cloned()) {
            (1, _) => items.truncate(items.len() / 2),
            (2, Some(last)) => items.resize(items.len() + 20, last),
            _ => items.clear(),
        }
    }
    let old = value.as_u64().unwrap_or(0);
    match (&mut *value, usize::from(how)) {
        (Value::Boolean(flag), _) => *flag ^= true,
        (Value::String(_), how) => *value = WORDS[how % WORDS.len()].into(),
        (Value::Binary(bytes), _) => resize(bytes, how),
        (Value::Array(items), ..3) => resize(items, how),
        (Value::Map(pairs), ..3) => resize(pairs, how),
        (Value::Array(_) | Value::Map(_), _) | (_, 17) => *value = Value::Nil,
        (_, how @ ..10) => *value = UNSIGNED[how].into(),
        (_, how @ ..13) => *value = [-0x8000, -0x8000_0000, i64::MIN][how - 10].into(),
        (_, how) => *value = old.wrapping_add_signed([1, -1, 300, -300][how - 13]).into(),
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    (0..STATES).map(|number| vec![number]).collect()
}
