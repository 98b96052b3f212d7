//! From each version of a state to the next.
//!
//! A migration describes two versions that are fixed for ever, so it names nothing of the present structures. A new field
//! with a `#[serde(default)]` needs no line here.

use rmpv::Value;

use crate::file_format::{Migration, decode};

pub const ALL: &[Migration] = &[to_version_2, to_version_3, to_version_4];

fn to_version_2(state: &mut Value) -> Option<()> {
    let Value::Map(cache) = at(state, "computer.cpu.cache")? else { return None };
    let kept = ["entries", "disabled", "frozen", "generation"];
    cache.retain(|(name, _)| name.as_str().is_some_and(|name| kept.contains(&name)));
    Some(())
}

/// Drops the derived fields, names the events and the Blitter's cycles, and unpacks the OS's section.
fn to_version_3(state: &mut Value) -> Option<()> {
    let board = at(state, "computer.board")?;
    remove(board, &["wide"])?;
    remove(at(board, "clock")?, &["shift", "cycle", "lead", "tail", "posts_writes"])?;

    let chipset = at(board, "chipset")?;
    for part in ["bitplanes", "sprite_channels", "copper", "blitter", "denise.control"] {
        remove(at(chipset, part)?, &["aga"])?;
    }
    remove(at(chipset, "blitter")?, &["minterm", "word_cycles"])?;
    remove(at(chipset, "beam")?, &["agnus_id"])?;
    remove(at(chipset, "drive")?, &["rate"])?;
    remove(at(chipset, "events")?, &["next"])?;
    let Value::Array(fields) = at(chipset, "denise.screen.fields")? else { return None };
    fields.iter_mut().try_for_each(|field| remove(field, &["glass"]))?;
    name_events(at(chipset, "events.due")?)?;
    name_blitter_cycles(at(chipset, "blitter.cycles")?)?;

    let os = at(state, "os")?;
    if !os.is_nil() {
        let [hardware, mut state] = Vec::<Value>::try_from(decode(os.as_slice()?).ok()?).ok()?.try_into().ok()?;
        remove(&mut state, &["tracing"])?;
        *os = map([("hardware", hardware), ("state", state)]);
    }
    Some(())
}

fn to_version_4(state: &mut Value) -> Option<()> {
    move_quirks_out_of_akiko(at(state, "computer.board.chipset")?)?;
    empty_timer_pipelines(at(state, "computer.board.chipset.cias")?)?;
    give_fault_a_kind(at(state, "fault")?)?;
    take_address_out_of_blitter_pipeline(at(state, "computer.board.chipset")?)
}

/// Version 3 moves D's pointer on before the write, and requests the interrupt at the end of the flush's cycles.
fn take_address_out_of_blitter_pipeline(chipset: &mut Value) -> Option<()> {
    let now = at(chipset, "now")?.as_u64()?;
    let blitter = at(chipset, "blitter")?;
    if let Value::Array(output) = at(blitter, "output")?.clone() {
        let [address, word] = output.try_into().ok()?;
        (*at(blitter, "d.pointer")?, *at(blitter, "output")?) = (address, word);
    }
    if at(blitter, "rows_left")?.as_u64()? == 0 && !at(blitter, "cycles.queue")?.as_array()?.is_empty() {
        *at(blitter, "cycles.queue")? = Value::Array(Vec::new());
        let Value::Map(due) = at(chipset, "events.due")? else { return None };
        due.push(("BlitterFlush".into(), now.into()));
    }
    Some(())
}

/// Version 3 has one flag in place of a CIA timer's pipeline. An empty pipeline delays a running timer by one E clock.
fn empty_timer_pipelines(cias: &mut Value) -> Option<()> {
    let Value::Array(cias) = cias else { return None };
    cias.iter_mut().try_for_each(|cia| {
        ["timer_a", "timer_b"].iter().try_for_each(|timer| remove(at(cia, timer)?, &["warming_up"]))
    })
}

/// Version 3 stores only a fault's message, and whether the input is to blame.
fn give_fault_a_kind(fault: &mut Value) -> Option<()> {
    if !fault.is_nil() {
        let kind = if at(fault, "bad_input")?.as_bool()? { "BadInput" } else { "Unknown" };
        *fault = map([("kind", kind.into()), ("message", at(fault, "message")?.clone())]);
    }
    Some(())
}

/// Version 3 keeps what the quirks remember in Akiko, with a count of the mute line's changes.
fn move_quirks_out_of_akiko(chipset: &mut Value) -> Option<()> {
    let akiko = at(chipset, "akiko")?;
    let mute_line = ["NeverLow", "FirstLow", "HasRisen"][at(akiko, "mute_edges")?.as_u64()?.min(2) as usize];
    let quirks = map([("mute_line", mute_line.into()), ("hides_reply", at(akiko, "reply_dismissed")?.clone())]);
    remove(akiko, &["mute_edges", "reply_dismissed"])?;
    let Value::Map(fields) = chipset else { return None };
    fields.push(("quirks".into(), quirks));
    Some(())
}

fn name_events(due: &mut Value) -> Option<()> {
    // The first and the third have no name, because their times are derived.
    let names = ["", "DeniseLine", "", "Serial", "Audio", "CiaA", "CiaB", "Keyboard", "Drive", "Akiko", "Disk"];
    let times = due.as_array().filter(|times| times.len() == names.len())?.clone();
    *due = map(names.into_iter().zip(times).filter(|(name, time)| !name.is_empty() && time.as_u64() != Some(u64::MAX)));
    Some(())
}

/// Version 2 packs them four bits each, from 1 up and the next one lowest, with 15 for the end of a word.
fn name_blitter_cycles(cycles: &mut Value) -> Option<()> {
    let names = ["Idle", "A", "B", "C", "D", "LineB", "LineC", "LineBlank", "LineD", "LineNoD", "Begin"];
    let (mut codes, mut queue) = (cycles.as_u64()?, Vec::<Value>::new());
    while codes != 0 && codes != 15 {
        queue.push((*names.get((codes as usize & 15).checked_sub(1)?)?).into());
        codes >>= 4;
    }
    *cycles = map([("queue", queue.into()), ("ends_word", (codes == 15).into())]);
    Some(())
}

/// The field at the end of a path such as `computer.cpu`.
fn at<'a>(value: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    path.split('.').try_fold(value, |value, name| {
        let Value::Map(fields) = value else { return None };
        fields.iter_mut().find(|(key, _)| key.as_str() == Some(name)).map(|(_, field)| field)
    })
}

fn remove(value: &mut Value, names: &[&str]) -> Option<()> {
    let Value::Map(fields) = value else { return None };
    fields.retain(|(name, _)| !name.as_str().is_some_and(|name| names.contains(&name)));
    Some(())
}

fn map<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fault, FaultKind};

    #[test]
    fn a_fault_of_version_3_keeps_its_words_and_whose_fault_it_is() {
        for (bad_input, kind) in [(false, FaultKind::Unknown), (true, FaultKind::BadInput)] {
            let mut stored = map([("message", "guest crash: alert".into()), ("bad_input", bad_input.into())]);
            give_fault_a_kind(&mut stored).unwrap();
            let mut bytes = Vec::new();
            rmpv::encode::write_value(&mut bytes, &stored).unwrap();
            let fault: Fault = rmp_serde::from_slice(&bytes).unwrap();
            assert_eq!((fault.kind(), fault.is_bad_input()), (&kind, bad_input));
            assert_eq!(fault.to_string(), "guest crash: alert");
        }
    }
}
