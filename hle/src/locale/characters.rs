//! The classes, cases and order of the characters of Latin-1.

use super::types::Locale;
use crate::prelude::*;
use crate::utility::strings::to_lower;

type Loc = Ptr<Locale>;

declare! {
    functions {
        -48 ConvToLower(locale: Loc = A0, code: u32 = D0) -> u32 = |_, _, code| convert(code, to_lower);
        -54 ConvToUpper(locale: Loc = A0, code: u32 = D0) -> u32 = |_, _, code| convert(code, latin1::to_upper);
        -84 IsAlNum(locale: Loc = A0, code: u32 = D0) -> bool = |_, _, code| is(code, is_alphanumeric);
        -90 IsAlpha(locale: Loc = A0, code: u32 = D0) -> bool = |_, _, code| is(code, is_letter);
        -96 IsCntrl(locale: Loc = A0, code: u32 = D0) -> bool = |_, _, code| is(code, is_control);
        -102 IsDigit(locale: Loc = A0, code: u32 = D0) -> bool = |_, _, code| is(code, |it| it.is_ascii_digit());
        -108 IsGraph(locale: Loc = A0, code: u32 = D0) -> bool = |_, _, code| is(code, is_visible);
        -114 IsLower(locale: Loc = A0, code: u32 = D0) -> bool
            = |_, _, code| is(code, |it| is_letter(it) && !is_upper(it));
        -120 IsPrint(locale: Loc = A0, code: u32 = D0) -> bool = |_, _, code| is(code, |it| !is_control(it));
        -126 IsPunct(locale: Loc = A0, code: u32 = D0) -> bool
            = |_, _, code| is(code, |it| is_visible(it) && !is_alphanumeric(it));
        -132 IsSpace(locale: Loc = A0, code: u32 = D0) -> bool = |_, _, code| is(code, is_space);
        -138 IsUpper(locale: Loc = A0, code: u32 = D0) -> bool = |_, _, code| is(code, is_upper);
        -144 IsXDigit(locale: Loc = A0, code: u32 = D0) -> bool = |_, _, code| is(code, |it| it.is_ascii_hexdigit());
        -174 StrConvert(locale: Loc = A0, text: Text = A1, buffer: Ptr = A2, size: u32 = D0, kind: u32 = D1) -> u32
            = str_convert;
        -180 StrnCmp(locale: Loc = A0, a: Text = A1, b: Text = A2, length: i32 = D0, kind: u32 = D1) -> i32 = strn_cmp;
    }
}

const SC_COLLATE1: u32 = 1;
const SC_COLLATE2: u32 = 2;
const NO_BREAK_SPACE: u8 = 0xA0;
/// What each character from $C0 up sorts as.
const UNACCENTED: &[u8; 64] = b"AAAAAAACEEEEIIIIDNOOOOO\xD7OUUUUY\xDESAAAAAAACEEEEIIIIDNOOOOO\xF7OUUUUY\xDEY";
/// Ends the first pass of a key of two passes, and sorts below every character of it.
const END_OF_PASS: u8 = 1;

fn is(code: u32, test: fn(u8) -> bool) -> bool {
    u8::try_from(code).is_ok_and(test)
}

fn convert(code: u32, change: fn(u8) -> u8) -> u32 {
    u8::try_from(code).map_or(code, |character| change(character).into())
}

fn is_letter(character: u8) -> bool {
    character.is_ascii_alphabetic() || character >= 0xC0 && char::from(character).is_alphabetic()
}

fn is_alphanumeric(character: u8) -> bool {
    is_letter(character) || character.is_ascii_digit()
}

fn is_upper(character: u8) -> bool {
    to_lower(character) != character
}

fn is_control(character: u8) -> bool {
    char::from(character).is_control()
}

pub fn is_space(character: u8) -> bool {
    matches!(character, b'\t'..=b'\r' | b' ' | NO_BREAK_SPACE)
}

fn is_visible(character: u8) -> bool {
    !is_control(character) && !is_space(character)
}

/// Bytes that sort as the text does. No comparison tells the cases apart.
fn sort_key(text: &[u8], kind: u32) -> Vec<u8> {
    let unaccented = |&character: &u8| match character.checked_sub(0xC0) {
        Some(index) => UNACCENTED[usize::from(index)],
        None => character.to_ascii_uppercase().max(END_OF_PASS + 1),
    };
    match kind {
        SC_COLLATE1 => text.iter().map(unaccented).collect(),
        SC_COLLATE2 => text.iter().map(unaccented).chain([END_OF_PASS]).chain(latin1::folded(text)).collect(),
        _ => latin1::folded(text),
    }
}

fn key_of(os: &Context, text: Text, length: usize, kind: u32) -> Vec<u8> {
    let text = os.text_bytes(text);
    os.charge_transfer(16 * text.len() as u32);
    sort_key(&text[..text.len().min(length)], kind)
}

fn strn_cmp(os: &mut Context, _: Loc, a: Text, b: Text, length: i32, kind: u32) -> i32 {
    let key = |text| key_of(os, text, length as u32 as usize, kind);
    key(a).cmp(&key(b)) as i32
}

fn str_convert(os: &mut Context, _: Loc, text: Text, buffer: Ptr, size: u32, kind: u32) -> u32 {
    let key = key_of(os, text, usize::MAX, kind);
    os.write_text(buffer, size, &latin1::decode(&key));
    (key.len() as u32).min(size.saturating_sub(1))
}
