//! Letter case in Latin-1.

use crate::prelude::*;

declare! {
    functions {
        -162 Stricmp(a: Text = A0, b: Text = A1) -> i32 = |os, a, b| compare(os, a, b, u32::MAX);
        -168 Strnicmp(a: Text = A0, b: Text = A1, length: u32 = D0) -> i32 = compare;
        -174 ToUpper(character: u8 = D0) -> u8 = |_, character| latin1::to_upper(character);
        -180 ToLower(character: u8 = D0) -> u8 = |_, character| to_lower(character);
    }
}

pub fn to_lower(character: u8) -> u8 {
    let lower = character | 0x20;
    if latin1::to_upper(lower) == character { lower } else { character }
}

fn compare(os: &mut Context, a: Text, b: Text, length: u32) -> i32 {
    let folded = |Text(text): Text, index| i32::from(latin1::to_upper(os.get(text.index(index))));
    let pairs = (0..length.min(crate::context::ADDRESS_SPACE)).map(|index| (folded(a, index), folded(b, index)));
    pairs.inspect(|_| os.charge_transfer(16)).find(|&(a, b)| a != b || a == 0).map_or(0, |(a, b)| (a - b).signum())
}
