//! Descriptions of input, such as `rawkey ctrl alt -repeat f1`: a class, qualifiers, `upstroke` and a key. Each
//! is optional. A minus before a word means that it may be either way.

use super::expression::*;
use crate::devices::input_events::*;

#[derive(Clone, Copy)]
pub struct Key {
    pub code: u16,
    pub qualifier: u16,
}

/// Every qualifier but `INTERRUPT`, `MULTIBROADCAST` and `RELATIVEMOUSE`.
const USUAL_QUALIFIERS: u16 = 0x73FF;

const CLASSES: &[(&str, u8)] = &[
    ("rawkey", IECLASS_RAWKEY),
    ("rawmouse", IECLASS_RAWMOUSE),
    ("event", 0x03),
    ("pointerpos", 0x04),
    ("timer", IECLASS_TIMER),
    ("newprefs", 0x0E),
    ("diskremoved", 0x0F),
    ("diskinserted", 0x10),
    ("newpointerpos", 0x13),
];

/// The names of each, its bits, and the synonyms that it brings.
const QUALIFIERS: &[(&str, (u16, u16))] = &[
    ("lshift left_shift", (IEQUALIFIER_LSHIFT, 0)),
    ("rshift right_shift", (IEQUALIFIER_RSHIFT, 0)),
    ("capslock caps_lock", (IEQUALIFIER_CAPSLOCK, 0)),
    ("control ctrl", (IEQUALIFIER_CONTROL, 0)),
    ("lalt left_alt", (IEQUALIFIER_LALT, 0)),
    ("ralt right_alt", (IEQUALIFIER_RALT, 0)),
    ("lcommand lamiga left_amiga left_command", (IEQUALIFIER_LCOMMAND, 0)),
    ("rcommand ramiga right_amiga right_command", (IEQUALIFIER_RCOMMAND, 0)),
    ("numericpad numpad num_pad numeric_pad", (IEQUALIFIER_NUMERICPAD, 0)),
    ("repeat", (IEQUALIFIER_REPEAT, 0)),
    ("midbutton mbutton middlebutton middle_button", (IEQUALIFIER_MIDBUTTON, 0)),
    ("rbutton rightbutton right_button", (IEQUALIFIER_RBUTTON, 0)),
    ("leftbutton lbutton left_button", (IEQUALIFIER_LEFTBUTTON, 0)),
    ("relativemouse", (IEQUALIFIER_RELATIVEMOUSE, 0)),
    ("shift", (IXSYM_SHIFTMASK, IXSYM_SHIFT)),
    ("caps", (IXSYM_CAPSMASK, IXSYM_CAPS)),
    ("alt", (IXSYM_ALTMASK, IXSYM_ALT)),
];

const KEYS: &[(&str, u16)] = &[
    ("comma", 0x38),
    ("space spacebar", 0x40),
    ("backspace", 0x41),
    ("tab", 0x42),
    ("enter", 0x43),
    ("return", 0x44),
    ("esc escape", 0x45),
    ("del delete", 0x46),
    ("insert", 0x47),
    ("page_up", 0x48),
    ("page_down", 0x49),
    ("f11", 0x4B),
    ("up cursor_up", 0x4C),
    ("down cursor_down", 0x4D),
    ("right cursor_right", 0x4E),
    ("left cursor_left", 0x4F),
    ("f1", 0x50),
    ("f2", 0x51),
    ("f3", 0x52),
    ("f4", 0x53),
    ("f5", 0x54),
    ("f6", 0x55),
    ("f7", 0x56),
    ("f8", 0x57),
    ("f9", 0x58),
    ("f10", 0x59),
    ("help", 0x5F),
    ("mouse_leftpress", IECODE_LBUTTON),
    ("mouse_rightpress", IECODE_RBUTTON),
    ("mouse_middlepress", IECODE_MBUTTON),
    ("pause break", 0x6E),
    ("f12", 0x6F),
    ("home", 0x70),
    ("end", 0x71),
];

const ENTER: u16 = 0x43;
const PAD_CHARACTERS: &[u8] = b"0123456789.-()/*+";
const PAD_CODES: [u16; 17] =
    [0x0F, 0x1D, 0x1E, 0x1F, 0x2D, 0x2E, 0x2F, 0x3D, 0x3E, 0x3F, 0x3C, 0x4A, 0x5A, 0x5B, 0x5C, 0x5D, 0x5E];

fn look_up<T: Copy>(table: &[(&str, T)], word: &[u8]) -> Option<T> {
    let has_word = |names: &str| names.split(' ').any(|name| name.as_bytes().eq_ignore_ascii_case(word));
    table.iter().find(|(names, _)| has_word(names)).map(|&(_, value)| value)
}

/// `key_of` gives the key that types a character.
pub fn parse(text: &[u8], key_of: impl FnOnce(u8) -> Option<Key>) -> Option<Expression> {
    let mut words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).peekable();
    let class = look_up(CLASSES, words.peek()?).inspect(|_| _ = words.next()).unwrap_or(IECLASS_RAWKEY);
    let mut ix = Expression { class, qualifier_mask: USUAL_QUALIFIERS, ..Expression::default() };
    let mut stroke_mask = IECODE_UP_PREFIX;
    let last = loop {
        let Some(word) = words.next() else { return Some(ix) };
        let (is_ignored, name) = word.strip_prefix(b"-").map_or((false, word), |name| (true, name));
        if let Some((bits, synonyms)) = look_up(QUALIFIERS, name) {
            if is_ignored {
                ix.qualifier_mask &= !bits;
            } else {
                ix.qualifier |= bits;
                ix.qualifier_mask |= bits;
                ix.synonyms |= synonyms;
            }
        } else if name.eq_ignore_ascii_case(b"upstroke") {
            stroke_mask = if is_ignored { 0 } else { IECODE_UP_PREFIX };
            (ix.code, ix.code_mask) = (stroke_mask, stroke_mask);
        } else {
            break word;
        }
    };
    let pad_key = |character| PAD_CHARACTERS.iter().position(|&other| other == character).map(|i| PAD_CODES[i]);
    let key = match (look_up(KEYS, last), last) {
        (Some(code), _) => Key { code, qualifier: if code == ENTER { IEQUALIFIER_NUMERICPAD } else { 0 } },
        (None, &[character]) if ix.qualifier & IEQUALIFIER_NUMERICPAD != 0 => {
            Key { code: pad_key(character)?, qualifier: 0 }
        }
        (None, &[character]) => key_of(character.to_ascii_lowercase())?,
        _ => return None,
    };
    // A character that needs shift or alt may be typed with either of the two keys.
    for (keys, synonym) in [(IXSYM_SHIFTMASK, IXSYM_SHIFT), (IXSYM_ALTMASK, IXSYM_ALT)] {
        ix.synonyms |= if key.qualifier & keys != 0 { synonym } else { 0 };
    }
    ix.qualifier |= key.qualifier;
    ix.code |= key.code;
    ix.code_mask = !IECODE_UP_PREFIX | stroke_mask;
    words.next().is_none().then_some(ix)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Option<Expression> {
        parse(text.as_bytes(), |character| (character == b'a').then_some(Key { code: 0x20, qualifier: 0 }))
    }

    #[test]
    fn a_minus_takes_a_word_out_of_the_comparison() {
        let ix = parsed("Ctrl -shift -upstroke A").unwrap();
        assert_eq!((ix.class, ix.code, ix.code_mask), (IECLASS_RAWKEY, 0x20, 0xFF7F));
        assert_eq!((ix.qualifier, ix.qualifier_mask & 0xFF), (IEQUALIFIER_CONTROL, 0xFC));
    }

    #[test]
    fn a_description_without_a_key_matches_any_code() {
        let ix = parsed("rawmouse leftbutton").unwrap();
        assert_eq!((ix.class, ix.code_mask, ix.qualifier), (IECLASS_RAWMOUSE, 0, IEQUALIFIER_LEFTBUTTON));
    }

    #[test]
    fn unknown_words_and_words_after_the_key_are_refused() {
        for text in ["", "alt nonsense", "f1 alt", "numpad a", "b"] {
            assert_eq!(parsed(text), None, "{text}");
        }
    }
}
