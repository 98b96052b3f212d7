//! Input expressions, which say what a filter lets through.

use super::parse::{self, Key};
use crate::devices::input_events::*;
use crate::keymap;
use crate::keymap::KeyMap;
use crate::prelude::*;

declare! {
    functions {
        -132 ParseIX(description: Text = A0, ix: Ptr<InputXpression> = A1) -> i32 = parse_ix;
        -174 InvertKeyMap(character: u8 = D0, event: Ptr<InputEvent> = A0, map: Ptr<KeyMap> = A1) -> bool
            = invert_key_map;
        -204 MatchIX(event: Ptr<InputEvent> = A0, ix: Ptr<InputXpression> = A1) -> bool
            = |os: &mut Context, event, ix| Expression::read(os, ix).is_some_and(|it| it.matches(os, event));
    }
}

const IX_VERSION: u8 = 2;
pub const IXSYM_SHIFT: u16 = 1;
pub const IXSYM_CAPS: u16 = 2;
pub const IXSYM_ALT: u16 = 4;
pub const IXSYM_SHIFTMASK: u16 = IEQUALIFIER_LSHIFT | IEQUALIFIER_RSHIFT;
pub const IXSYM_CAPSMASK: u16 = IXSYM_SHIFTMASK | IEQUALIFIER_CAPSLOCK;
pub const IXSYM_ALTMASK: u16 = IEQUALIFIER_LALT | IEQUALIFIER_RALT;
/// `ParseIX`'s failures.
const BAD_DESCRIPTION: i32 = -1;
const NO_DESCRIPTION: i32 = -2;

layout! {
    /// The words are those of [`Expression`], in its order.
    InputXpression[12] {
        0 version: u8,
        1 class: u8,
        2 words: u16,
    }
}

/// The bits that are set in a mask must match. The null class matches nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expression {
    pub class: u8,
    pub code: u16,
    pub code_mask: u16,
    pub qualifier: u16,
    pub qualifier_mask: u16,
    pub synonyms: u16,
}

impl Expression {
    pub fn read(os: &Context, ix: Ptr<InputXpression>) -> Option<Self> {
        let [code, code_mask, qualifier, qualifier_mask, synonyms] =
            std::array::from_fn(|i| os.get(ix.words().index(i as u32)));
        let expression = Self { class: os.get(ix.class()), code, code_mask, qualifier, qualifier_mask, synonyms };
        (!ix.is_null() && os.get(ix.version()) == IX_VERSION).then_some(expression)
    }

    fn write(self, os: &mut Context, ix: Ptr<InputXpression>) {
        os.set(ix.version(), IX_VERSION);
        os.set(ix.class(), self.class);
        let words = [self.code, self.code_mask, self.qualifier, self.qualifier_mask, self.synonyms];
        (0..).zip(words).for_each(|(i, word)| os.set(ix.words().index(i), word));
    }

    /// A character in the description is looked up in the default keymap.
    pub fn parse(os: &mut Context, description: Text) -> Option<Self> {
        let text = os.text_bytes(description);
        parse::parse(&text, |character| strokes(os, character, Ptr::NULL).last().copied())
    }

    pub fn matches(self, os: &Context, event: Ptr<InputEvent>) -> bool {
        // Any key of a group of synonyms stands for all of them.
        let widen = |qualifier: u16| {
            let groups = [(IXSYM_SHIFT, IXSYM_SHIFTMASK), (IXSYM_CAPS, IXSYM_CAPSMASK), (IXSYM_ALT, IXSYM_ALTMASK)];
            let held = groups.into_iter().filter(|&(flag, keys)| self.synonyms & flag != 0 && qualifier & keys != 0);
            held.fold(qualifier, |qualifier, (_, keys)| qualifier | keys)
        };
        self.class != 0
            && os.get(event.class()) == self.class
            && (os.get(event.code()) ^ self.code) & self.code_mask == 0
            && (widen(os.get(event.qualifier())) ^ widen(self.qualifier)) & self.qualifier_mask == 0
    }
}

fn parse_ix(os: &mut Context, description: Text, ix: Ptr<InputXpression>) -> i32 {
    let parsed = if description.0.is_null() { None } else { Expression::parse(os, description) };
    parsed.unwrap_or_default().write(os, ix);
    match parsed {
        Some(_) => 0,
        None if description.0.is_null() => NO_DESCRIPTION,
        None => BAD_DESCRIPTION,
    }
}

/// The keys that type a character: up to two dead ones, and then its own.
fn strokes(os: &mut Context, character: u8, map: Ptr<KeyMap>) -> Vec<Key> {
    const MAX_STROKES: u32 = 3;
    const SIZE: u32 = 2 + 2 * MAX_STROKES;
    let text = os.reserve::<u8>(SIZE);
    os.set(text, character);
    let count = keymap::map_ansi(os, text, 1, text.index(2), MAX_STROKES as i32, map).unwrap_or(0).max(0) as u32;
    let byte = |i| u16::from(os.get(text.index(i)));
    let keys = (1..=count).map(|i| Key { code: byte(2 * i), qualifier: byte(2 * i + 1) }).collect();
    os.release(SIZE);
    keys
}

fn invert_key_map(os: &mut Context, character: u8, event: Ptr<InputEvent>, map: Ptr<KeyMap>) -> bool {
    let mut keys = strokes(os, character, map);
    let Some(Key { code, qualifier }) = keys.pop() else { return false };
    let [x, y] = [(); 2].map(|()| keys.pop().map_or(0, |dead| (dead.code << 8 | dead.qualifier) as i16));
    let next = os.get(event.next());
    write_chain(os, event, &[Report { class: IECLASS_RAWKEY, code, qualifier, x, y, ..Report::default() }]);
    os.set(event.next(), next);
    true
}
