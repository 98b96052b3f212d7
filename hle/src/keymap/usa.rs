//! The default key map: a US keyboard, with Latin-1 and five accents on the Alt keys.

use super::*;
use crate::exec::memory;

/// The first raw key of a run, and its characters: plain, with Shift, with Alt, and with both.
const ROWS: [(u8, [&str; 4]); 4] = [
    (0x00, ["`1234567890-=\\", "~!@#$%^&*()_+|", "`¹²³¢¼½¾·«»-=\\", "~!@#$%^&*()_+|"]),
    (0x10, ["qwertyuiop[]", "QWERTYUIOP{}", "å°©®þ¤µ¡ø¶[]", "Å°©®Þ¥µ¦Ø¶{}"]),
    (0x20, ["asdfghjkl;'", "ASDFGHJKL:\"", "æßð     £;'", "Æ§Ð     £:\""]),
    (0x30, ["<zxcvbnm,./", ">ZXCVBNM<>?", "«±×çªº\u{AD}¸,./", "»¬÷Çªº¯¿<>?"]),
];

/// The keys that are accents with Alt: acute, grave, circumflex, tilde and diaeresis.
const ACCENTS: &str = "fghjk";
/// Each character that takes an accent, then its form under each.
const ACCENTED: [&str; 15] = [
    "aáàâãä",
    "AÁÀÂÃÄ",
    "eéèêeë",
    "EÉÈÊEË",
    "iíìîiï",
    "IÍÌÎIÏ",
    "nnnnñn",
    "NNNNÑN",
    "oóòôõö",
    "OÓÒÔÕÖ",
    "uúùûuü",
    "UÚÙÛUÜ",
    "yýyyyÿ",
    "YÝYYYY",
    " ´`^~¨",
];

/// Keys that ignore qualifiers: the numeric pad, Backspace, Enter, Esc and Del.
const FIXED: [(u8, &[u8]); 9] = [
    (0x0F, b"0"),
    (0x1D, b"123"),
    (0x2D, b"456"),
    (0x3C, b".789"),
    (0x41, b"\x08"),
    (0x43, b"\r"),
    (0x45, b"\x1B\x7F"),
    (0x4A, b"-"),
    (0x5A, b"()/*+"),
];

const SPACE: u8 = 0x40;
const TAB: u8 = 0x42;
const RETURN: u8 = 0x44;
const CURSOR_UP: u8 = 0x4C;
const F1: u8 = 0x50;
const HELP: u8 = 0x5F;

#[derive(Clone, Default)]
enum Key {
    #[default]
    Absent,
    /// A type, and the character of each combination of its qualifiers.
    Plain(u8, [u8; 4]),
    /// A type, and a descriptor of strings or accents.
    Described(u8, Vec<u8>),
}

/// A descriptor: two bytes for each combination, then the tables that they lead to.
fn describe(kind: u8, meanings: Vec<(u8, Vec<u8>)>) -> Key {
    let (mut pairs, mut tables) = (Vec::new(), Vec::new());
    for (first, bytes) in &meanings {
        if kind & KCF_STRING != 0 || *first == DPF_MOD {
            pairs.extend([*first, (meanings.len() * 2 + tables.len()) as u8]);
            tables.extend(bytes);
        } else {
            pairs.extend([*first, bytes[0]]);
        }
    }
    Key::Described(kind, [pairs, tables].concat())
}

fn strings(kind: u8, strings: &[&str]) -> Key {
    let bytes = strings.iter().map(|string| latin1::encode(string));
    describe(KCF_STRING | kind, bytes.map(|bytes| (bytes.len() as u8, bytes)).collect())
}

fn accentable(character: u8) -> (u8, Vec<u8>) {
    let forms = ACCENTED.into_iter().map(latin1::encode).find(|forms| forms[0] == character);
    forms.map_or((0, vec![character]), |forms| (DPF_MOD, forms))
}

/// A key of the main block.
fn typing_key(characters: [u8; 4]) -> Key {
    let [plain, shifted, ..] = characters;
    let Some(control) = [plain, shifted].into_iter().find(|character| character & 0x40 != 0).map(|c| c & 0x1F) else {
        return Key::Plain(KCF_SHIFT | KCF_ALT, characters);
    };
    let mut meanings = characters.map(accentable).to_vec();
    if let Some(accent) = ACCENTS.find(char::from(plain)) {
        meanings[2..].fill((DPF_DEAD, vec![accent as u8 + 1]));
    }
    meanings.extend([control, control, control | 0x80, control | 0x80].map(|character| (0, vec![character])));
    describe(KCF_DEAD | KC_VANILLA, meanings)
}

fn keys() -> Vec<Key> {
    let mut keys = vec![Key::Absent; KEYS.into()];
    let mut put = |code: u8, key| keys[usize::from(code)] = key;
    for (first, rows) in ROWS {
        let rows = rows.map(latin1::encode);
        (0..rows[0].len()).for_each(|i| put(first + i as u8, typing_key(rows.each_ref().map(|row| row[i]))));
    }
    for (first, characters) in FIXED {
        (first..).zip(characters).for_each(|(code, &character)| put(code, Key::Plain(0, [character, 0, 0, 0])));
    }
    put(SPACE, describe(KCF_DEAD | KCF_ALT, vec![accentable(b' '), (0, vec![0xA0])]));
    put(TAB, strings(KCF_SHIFT, &["\t", "\u{9B}Z"]));
    put(RETURN, Key::Plain(KCF_CONTROL, [b'\r', b'\n', 0, 0]));
    for (code, (plain, shifted)) in (CURSOR_UP..).zip([("A", "T"), ("B", "S"), ("C", " @"), ("D", " A")]) {
        put(code, strings(KCF_SHIFT, &[&format!("\u{9B}{plain}"), &format!("\u{9B}{shifted}")]));
    }
    for number in 0..10 {
        put(F1 + number, strings(KCF_SHIFT, &[&format!("\u{9B}{number}~"), &format!("\u{9B}1{number}~")]));
    }
    put(HELP, strings(0, &["\u{9B}?~"]));
    keys
}

fn place(os: &mut Context, bytes: &[u8]) -> Result<Ptr> {
    let block = memory::require(os, bytes.len() as u32)?;
    os.write_block(block, bytes);
    Ok(block)
}

fn bit_table(bits: impl Iterator<Item = bool>) -> [u8; 8] {
    bits.zip(0..).fold(0_u64, |table, (bit, index)| table | u64::from(bit) << index).to_le_bytes()
}

fn is_letter(code: u8) -> bool {
    let plain = |(first, rows): (u8, [&'static str; 4])| rows[0].chars().nth(code.checked_sub(first)?.into());
    ROWS.into_iter().filter_map(plain).any(char::is_alphabetic)
}

pub fn build(os: &mut Context) -> Result<Ptr<KeyMap>> {
    let map = memory::require::<KeyMap>(os, KeyMap::SIZE)?;
    for (keys, index) in keys().chunks(LOW_KEYS.into()).zip(0..) {
        let (mut types, mut entries) = (Vec::new(), Vec::new());
        for key in keys {
            let (kind, entry) = match key {
                Key::Absent => (KCF_NOP, 0),
                Key::Plain(kind, characters) => (*kind, u32::from_le_bytes(*characters)),
                Key::Described(kind, descriptor) => (*kind, place(os, descriptor)?.address()),
            };
            types.push(kind);
            entries.extend(entry.to_be_bytes());
        }
        let codes = (index * LOW_KEYS..).zip(&types);
        let capsable = bit_table(codes.clone().map(|(code, _)| is_letter(code)));
        // Enter, Return, Esc and Help act once.
        let repeatable = bit_table(codes.map(|(code, &kind)| kind != KCF_NOP && !matches!(code, 0x43..=0x45 | HELP)));
        let half = map.halves().index(index.into());
        let fields = [half.types(), half.map().cast(), half.capsable(), half.repeatable()];
        for (field, table) in fields.into_iter().zip([&types[..], &entries, &capsable, &repeatable]) {
            let table = place(os, table)?;
            os.set(field, table);
        }
    }
    Ok(map)
}
