//! keymap.library: from raw keys to characters, and back.

mod usa;

use spellbound_amiga::exec::Library;

use crate::devices::input_events::*;
use crate::exec::rom_library;
use crate::modules::{Module, library};
use crate::prelude::*;

declare! {
    functions {
        -30 SetKeyMapDefault(map: Ptr<KeyMap> = A0) -> () = set_default;
        -36 AskKeyMapDefault() -> Ptr<KeyMap> = |os: &mut Context| or_default(os, Ptr::NULL);
        -42 MapRawKey(event: Ptr<InputEvent> = A0, buffer: Ptr = A1, length: i16 = D1, map: Ptr<KeyMap> = A2) -> i32
            = map_raw_key;
        -48 MapANSI(string: Ptr = A0, count: i32 = D0, buffer: Ptr = A1, pairs: i32 = D1, map: Ptr<KeyMap> = A2) -> i32
            = map_ansi;
    }
}

pub static KEYMAP: Module =
    Module { parts: &[&[rom_library::ENTRIES, ENTRIES]], init, ..library(7, "keymap.library", 4, "") };

const KCF_SHIFT: u8 = 1;
const KCF_ALT: u8 = 2;
const KCF_CONTROL: u8 = 4;
const KC_VANILLA: u8 = 7;
const KCF_DOWNUP: u8 = 8;
const KCF_DEAD: u8 = 0x20;
const KCF_STRING: u8 = 0x40;
const KCF_NOP: u8 = 0x80;
const DPF_MOD: u8 = 1;
const DPF_DEAD: u8 = 8;

/// The keys in the low half of a map.
const LOW_KEYS: u8 = 0x40;
const KEYS: u8 = 0x78;
const OVERFLOW: i32 = -1;

layout! {
    KeyMap[32] {
        0 halves: KeyMapHalf,
    }

    /// The tables of the low keys or of the high ones.
    KeyMapHalf[16] {
        0 types: Ptr,
        4 map: Ptr<u32>,
        8 capsable: Ptr,
        12 repeatable: Ptr,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    default: Ptr<KeyMap>,
}

/// A raw key and the low byte of its qualifier.
#[derive(Clone, Copy, Default)]
struct Stroke {
    code: u8,
    qualifier: u8,
}

/// What a stroke selects in a map.
enum Meaning {
    Bytes(Vec<u8>),
    /// An accent for the next key: an index into its table, and in the high nibble a factor for a second accent.
    Dead(u8),
    /// A table of characters, by the accent that went before.
    Deadable(Ptr),
}

pub fn init(os: &mut Context, _base: Ptr<Library>) -> Result<()> {
    os.state.devices.keymap.default = usa::build(os)?;
    Ok(())
}

pub fn set_default(os: &mut Context, map: Ptr<KeyMap>) {
    os.state.devices.keymap.default = map;
}

pub fn or_default(os: &Context, map: Ptr<KeyMap>) -> Ptr<KeyMap> {
    map.non_null().unwrap_or(os.state.devices.keymap.default)
}

/// The half of a map that holds a key, and the key's place in it.
fn locate(map: Ptr<KeyMap>, key: u8) -> Option<(Ptr<KeyMapHalf>, u32)> {
    (key < KEYS).then(|| (map.halves().index((key / LOW_KEYS).into()), (key % LOW_KEYS).into()))
}

fn has_bit(os: &Context, table: Ptr<Ptr>, index: u32) -> bool {
    os.get(os.get(table).index(index / 8)) & 1 << (index % 8) != 0
}

/// Whether the default map lets a key repeat.
pub fn repeats(os: &Context, key: u8) -> bool {
    locate(or_default(os, Ptr::NULL), key).is_some_and(|(half, index)| has_bit(os, half.repeatable(), index))
}

/// Numbers the combinations of the qualifiers that a key heeds.
fn combination(heeded: u8, held: u8) -> u32 {
    let bits = [KCF_CONTROL, KCF_ALT, KCF_SHIFT].into_iter().filter(|bit| heeded & bit != 0);
    bits.fold(0, |number, bit| number * 2 + u32::from(held & bit != 0))
}

fn meaning(os: &Context, map: Ptr<KeyMap>, stroke: Stroke) -> Option<Meaning> {
    let (half, index) = locate(map, stroke.code & 0x7F)?;
    let kind = os.get(os.get(half.types()).index(index));
    if kind & KCF_NOP != 0 || stroke.code & 0x80 != 0 && kind & KCF_DOWNUP == 0 {
        return None;
    }
    let caps = if has_bit(os, half.capsable(), index) { IEQUALIFIER_CAPSLOCK } else { 0 };
    let flag = |qualifiers: u16, flag| if u16::from(stroke.qualifier) & qualifiers != 0 { flag } else { 0 };
    let held = flag(IEQUALIFIER_LSHIFT | IEQUALIFIER_RSHIFT | caps, KCF_SHIFT)
        | flag(IEQUALIFIER_LALT | IEQUALIFIER_RALT, KCF_ALT)
        | flag(IEQUALIFIER_CONTROL, KCF_CONTROL);
    let entry = os.get(os.get(half.map()).index(index));
    if kind & (KCF_STRING | KCF_DEAD) == 0 {
        // A key's four bytes cannot hold eight combinations, so the control characters of a `KC_VANILLA` key are
        // computed.
        let is_vanilla = kind & KC_VANILLA == KC_VANILLA;
        let byte = (entry >> (8 * combination(if is_vanilla { KCF_SHIFT | KCF_ALT } else { kind }, held))) as u8;
        let is_control = is_vanilla && held & KCF_CONTROL != 0;
        return Some(Meaning::Bytes(match byte {
            0 => vec![],
            _ if is_control && byte & 0x40 != 0 => vec![byte & 0x9F],
            _ => vec![byte],
        }));
    }
    let descriptor = Ptr::<u8>::at(entry);
    let [first, second] = os.get(descriptor.cast::<u16>().index(combination(kind, held))).to_be_bytes();
    let target = descriptor.index(second.into());
    Some(match first {
        _ if kind & KCF_STRING != 0 => Meaning::Bytes((0..first).map(|i| os.get(target.index(i.into()))).collect()),
        DPF_DEAD => Meaning::Dead(second),
        DPF_MOD => Meaning::Deadable(target),
        _ => Meaning::Bytes(vec![second]),
    })
}

/// The characters of a stroke, given the two before it, the later one first.
fn translate(os: &Context, map: Ptr<KeyMap>, stroke: Stroke, before: [Stroke; 2]) -> Vec<u8> {
    let accent = |stroke| match meaning(os, map, stroke) {
        Some(Meaning::Dead(accent)) => u32::from(accent),
        _ => 0,
    };
    match meaning(os, map, stroke) {
        Some(Meaning::Bytes(bytes)) => bytes,
        Some(Meaning::Deadable(table)) => {
            let last = accent(before[0]);
            let index = match last >> 4 {
                0 => last,
                factor => (last & 15) * factor + (accent(before[1]) & 15),
            };
            vec![os.get(table.index(index))]
        }
        Some(Meaning::Dead(_)) | None => vec![],
    }
}

/// The characters that an event stands for.
pub fn characters(os: &Context, event: Ptr<InputEvent>, map: Ptr<KeyMap>) -> Vec<u8> {
    let (IECLASS_RAWKEY, Ok(code)) = (os.get(event.class()), u8::try_from(os.get(event.code()))) else { return vec![] };
    let before = [event.x(), event.y()].map(|word| {
        let [code, qualifier] = os.get(word).to_be_bytes();
        Stroke { code, qualifier }
    });
    translate(os, or_default(os, map), Stroke { code, qualifier: os.get(event.qualifier()) as u8 }, before)
}

pub fn map_raw_key(os: &mut Context, event: Ptr<InputEvent>, buffer: Ptr, length: i16, map: Ptr<KeyMap>) -> i32 {
    let bytes = characters(os, event, map);
    let room = bytes.len().min(length.max(0) as usize);
    os.write_block(buffer, &bytes[..room]);
    os.charge(400);
    if room < bytes.len() { OVERFLOW } else { room as i32 }
}

/// For each character, the fewest strokes that type it.
fn spellings(os: &Context, map: Ptr<KeyMap>) -> [Option<Vec<Stroke>>; 256] {
    let (shift, alt, control) = (IEQUALIFIER_LSHIFT as u8, IEQUALIFIER_LALT as u8, IEQUALIFIER_CONTROL as u8);
    let qualifiers = [0, shift, control, alt, shift | alt, shift | control, alt | control, shift | alt | control];
    let strokes = qualifiers.into_iter().flat_map(|qualifier| (0..KEYS).map(move |code| Stroke { code, qualifier }));
    let mut accents = std::collections::BTreeMap::new();
    for stroke in strokes.clone() {
        if let Some(Meaning::Dead(accent)) = meaning(os, map, stroke) {
            accents.entry(accent).or_insert(stroke);
        }
    }
    let deadable = strokes.clone().filter(|&stroke| matches!(meaning(os, map, stroke), Some(Meaning::Deadable(_))));
    let deadable: Vec<_> = deadable.collect();
    // An index has four bits, so a sound map has no more accents than this.
    let accents = || accents.values().copied().take(15);
    let pairs = accents().flat_map(|accent| deadable.iter().map(move |&key| vec![accent, key]));
    let triples = accents().flat_map(|first| pairs.clone().map(move |pair| [vec![first], pair].concat()));

    let mut spellings = [const { None }; 256];
    for typed in strokes.map(|stroke| vec![stroke]).chain(pairs.clone()).chain(triples) {
        let back = |places| typed.iter().rev().nth(places).copied().unwrap_or(Stroke { code: KEYS, qualifier: 0 });
        if let [byte] = translate(os, map, back(0), [back(1), back(2)])[..] {
            spellings[usize::from(byte)].get_or_insert(typed);
        }
    }
    spellings
}

pub fn map_ansi(os: &mut Context, string: Ptr, count: i32, buffer: Ptr, pairs: i32, map: Ptr<KeyMap>) -> Result<i32> {
    let spellings = spellings(os, or_default(os, map));
    let mut bytes = Vec::new();
    for character in os.read_block(string, count.max(0) as u32)? {
        os.charge(10_000);
        let Some(strokes) = &spellings[usize::from(character)] else { return Ok(0) };
        bytes.extend(strokes.iter().flat_map(|stroke| [stroke.code, stroke.qualifier]));
        if bytes.len() / 2 > pairs.max(0) as usize {
            return Ok(OVERFLOW);
        }
    }
    os.write_block(buffer, &bytes);
    Ok(bytes.len() as i32 / 2)
}
