//! `FormatString`, and handing text to a hook one character at a time.

use std::collections::BTreeMap;

use super::locales::or_default;
use super::types::Locale;
use crate::exec::memory;
use crate::exec::raw_do_fmt::{FormatSpec, MAX_OUTPUT_LEN};
use crate::prelude::*;
use crate::utility::Hook;

type Loc = Ptr<Locale>;

declare! {
    functions {
        -66 FormatString(locale: Loc = A0, template: Text = A1, data: Ptr = A2, hook: Ptr<Hook> = A3) -> Ptr
            = format_string;
    }
    steps {
        LocaleCharacterPut(locale: Loc, hook: Ptr<Hook>, text: Ptr, size: u32, index: u32, result: Ptr) -> Ptr = put;
    }
}

/// In a table of groupings: the digits that are left stay together.
const NO_MORE_GROUPS: u8 = 255;

/// Calls the hook with each character and a NUL, and then gives the result.
pub fn send(os: &mut Context, locale: Loc, hook: Ptr<Hook>, text: &[u8], result: Ptr) -> Result<Flow<Ptr>> {
    if hook.is_null() {
        return Ok(Flow::Done(result));
    }
    let size = text.len() as u32 + 1;
    let copy = memory::require(os, size)?;
    os.write_block(copy, text);
    os.charge_transfer(8 * size);
    put(os, locale, hook, copy, size, 0, result)
}

fn put(
    os: &mut Context,
    locale: Loc,
    hook: Ptr<Hook>,
    text: Ptr,
    size: u32,
    index: u32,
    end: Ptr,
) -> Result<Flow<Ptr>> {
    if index >= size {
        return memory::free(os, text, size).map(|()| Flow::Done(end));
    }
    let call = Call::to(os.get(hook.entry())).with(Reg::A0, hook).with(Reg::A1, os.get(text.index(index)));
    Ok(Flow::call(call.with(Reg::A2, locale), LocaleCharacterPut(locale, hook, text, size, index + 1, end)))
}

enum Piece {
    Character(u8),
    /// With the position of its argument, from 1.
    Field(u32, FormatSpec),
}

/// Takes `arg_pos$`, if that is what comes next.
fn take_position(rest: &mut &[u8]) -> Option<u32> {
    let (digits, after) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let position = latin1::decode(digits).parse::<u16>().ok().filter(|&position| position != 0)?;
    *rest = after.strip_prefix(b"$")?;
    Some(position.into())
}

fn parse(mut rest: &[u8]) -> Vec<Piece> {
    let (mut pieces, mut unnumbered) = (Vec::new(), 0);
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'%' {
            pieces.push(Piece::Character(byte));
            continue;
        }
        let (position, field) = (take_position(&mut rest), FormatSpec::parse(&mut rest));
        match field.kind {
            Some(kind) if !b"bcdDsuUxX".contains(&kind) => pieces.push(Piece::Character(kind)),
            Some(_) => {
                unnumbered += u32::from(position.is_none());
                pieces.push(Piece::Field(position.unwrap_or(unnumbered), field));
            }
            None => {}
        }
    }
    pieces
}

/// Puts the separator between the groups of a number's digits, which are counted from the right.
fn grouped(number: &[u8], sizes: &[u8], separator: &[u8]) -> Vec<u8> {
    let (sign, mut digits) = number.split_at(usize::from(number.starts_with(b"-")));
    let mut groups = Vec::new();
    for &size in sizes.iter().chain(sizes.last().into_iter().cycle()) {
        if size == NO_MORE_GROUPS || digits.len() <= size.into() {
            break;
        }
        let (rest, group) = digits.split_at(digits.len() - usize::from(size));
        groups.extend([group, separator]);
        digits = rest;
    }
    groups.extend([digits, sign]);
    groups.into_iter().rev().flatten().copied().collect()
}

fn convert(os: &Context, [sizes, separator]: &[Vec<u8>; 2], field: &FormatSpec, mut argument: Ptr) -> Vec<u8> {
    let text = match field.kind {
        Some(b'u' | b'U') if !field.long => os.get::<u16>(argument.cast()).to_string().into_bytes(),
        Some(b's' | b'b') => field.convert(os, &mut argument).unwrap_or_default(),
        _ => FormatSpec { limit: None, ..*field }.convert(os, &mut argument).unwrap_or_default(),
    };
    match field.kind {
        Some(b'D' | b'U') => grouped(&text, sizes, separator),
        Some(b'X') => text.to_ascii_lowercase(),
        _ => text,
    }
}

fn format_string(os: &mut Context, locale: Loc, template: Text, data: Ptr, hook: Ptr<Hook>) -> Result<Flow<Ptr>> {
    if template.0.is_null() {
        return Ok(Flow::Done(data));
    }
    let (pieces, mut sizes) = (parse(&os.text_bytes(template)), BTreeMap::new());
    for piece in &pieces {
        if let Piece::Field(position, field) = piece {
            sizes.insert(*position, if field.long || matches!(field.kind, Some(b's' | b'b')) { 4 } else { 2 });
        }
    }
    // An argument that no field uses is taken to be a word, the default size.
    let (mut places, mut end, mut last) = (BTreeMap::new(), data, 0);
    for (position, size) in sizes {
        let place = end.index(2 * (position - last - 1));
        places.insert(position, place);
        (end, last) = (place.index(size), position);
    }
    let conventions = or_default(os, locale);
    let grouping = [conventions.grouping(), conventions.group_separator()].map(|field| os.text_bytes(os.get(field)));
    let mut text = Vec::new();
    for piece in pieces {
        match piece {
            _ if text.len() >= MAX_OUTPUT_LEN => break,
            Piece::Character(byte) => text.push(byte),
            Piece::Field(position, field) => {
                field.pad(&convert(os, &grouping, &field, places[&position]), &mut text);
            }
        }
    }
    text.truncate(MAX_OUTPUT_LEN);
    send(os, locale, hook, &text, end)
}
