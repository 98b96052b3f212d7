//! Tool types, and the names of copies.

use spellbound_media::icon::tool_type_value;

use super::disk_objects;
use crate::prelude::*;

declare! {
    functions {
        -96 FindToolType(tool_types: Ptr<Text> = A0, name: Text = A1) -> Text = find_tool_type;
        -102 MatchToolValue(values: Text = A0, wanted: Text = A1) -> bool = match_tool_value;
        -108 BumpRevision(buffer: Ptr = A0, name: Text = A1) -> Text = bump_revision;
    }
}

const MAX_NAME_LEN: u32 = 30;

fn find_tool_type(os: &mut Context, tool_types: Ptr<Text>, name: Text) -> Text {
    let name = os.text_bytes(name);
    let value = disk_objects::tool_types(os, tool_types).find_map(|(entry, bytes)| {
        tool_type_value(&bytes, &name).map(|value| entry.0.index((bytes.len() - value.len()) as u32))
    });
    Text(value.unwrap_or_default())
}

fn match_tool_value(os: &mut Context, values: Text, wanted: Text) -> bool {
    let wanted = os.text_bytes(wanted);
    os.text_bytes(values).split(|&byte| byte == b'|').any(|value| latin1::same_name(value, &wanted))
}

fn bump_revision(os: &mut Context, buffer: Ptr, name: Text) -> Text {
    let name = os.text(name);
    let bumped = match copy_number(&name) {
        Some((number, original)) => format!("copy_{}_of_{original}", u64::from(number) + 1),
        None => format!("copy_of_{name}"),
    };
    os.write_text(buffer, MAX_NAME_LEN + 1, &bumped);
    Text(buffer)
}

/// Takes apart `copy_of_NAME` and `copy_N_of_NAME`. Workbench 1.x wrote spaces in place of the underscores.
fn copy_number(name: &str) -> Option<(u32, &str)> {
    let (first, rest) = first_word(name)?;
    let (second, rest) = first_word(rest).filter(|_| first.eq_ignore_ascii_case("copy"))?;
    if second.eq_ignore_ascii_case("of") {
        return Some((1, rest));
    }
    let (third, rest) = first_word(rest)?;
    Some((second.parse().ok()?, rest)).filter(|_| third.eq_ignore_ascii_case("of"))
}

fn first_word(text: &str) -> Option<(&str, &str)> {
    text.split_once(['_', ' '])
}
