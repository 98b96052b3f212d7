//! What many calls of a function show of its signature.

use std::collections::{BTreeMap, BTreeSet};

use spellbound_debug::calls::{Agent, Call, Registers, Run};
use spellbound_media::text::counted;

use super::text::{nearness, results, title};

const MOST_CALLERS: usize = 4;
const MOST_BASES: usize = 10;
const MOST_FIELDS: usize = 10;

/// Neighbouring accesses of one size.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fields {
    size: u8,
    start: i64,
    end: i64,
}

pub fn describe(calls: &[&Call]) -> Vec<String> {
    let mut functions = BTreeMap::<_, Vec<_>>::new();
    for &call in calls {
        let (module, place) = call.function.split_once([':', '+']).unwrap_or_default();
        functions.entry((module, place.len(), &call.function)).or_default().push(call);
    }
    functions.values().flat_map(|calls| function(calls)).collect()
}

fn function(calls: &[&Call]) -> Vec<String> {
    let callers: BTreeSet<_> = calls.iter().map(|call| call.caller.clone()).collect();
    let callers = abridged(callers.into_iter().collect(), MOST_CALLERS).join(", ");
    let mut lines = vec![format!("{}: {}, from {callers}", title(calls[0]), counted(calls.len(), "call"))];
    let mut add = |label: &str, items: Vec<String>| {
        let labels = [label].into_iter().chain(std::iter::repeat(""));
        lines.extend(
            labels.zip(items.iter().filter(|it| !it.is_empty())).map(|(label, it)| format!("  {label:<8}{it}")),
        );
    };
    let unfinished = calls.iter().filter(|call| call.exit.is_none()).count();
    if unfinished > 0 {
        add("partial", vec![format!("{} had not returned", counted(unfinished, "call"))]);
    }
    add("uses", vec![used(calls)]);
    let changed: BTreeSet<_> = calls.iter().flat_map(|call| results(call)).map(|(name, _)| name).collect();
    add("changes", vec![Registers::NAMES.into_iter().filter(|it| changed.contains(it)).collect::<Vec<_>>().join(" ")]);
    let popped =
        |call: &&Call| call.exit.as_ref()?.registers.0[15].checked_sub(call.entry.registers.0[15])?.checked_sub(4);
    add(
        "pops",
        calls.iter().filter_map(popped).max().filter(|&it| it > 0).iter().map(|it| format!("{it} bytes")).collect(),
    );
    add("reads", memory(calls.iter().flat_map(|call| &call.reads)));
    add("writes", memory(calls.iter().flat_map(|call| &call.writes)));
    let mut modes = BTreeMap::new();
    calls.iter().flat_map(|call| &call.blits).for_each(|blit| *modes.entry(&blit.mode).or_insert(0) += 1);
    add("blits", vec![modes.iter().map(|(mode, count)| format!("{count} {mode}")).collect::<Vec<_>>().join(", ")]);
    lines
}

/// The widest use of each register.
fn used(calls: &[&Call]) -> String {
    let all: BTreeSet<_> = calls.iter().flat_map(|call| &call.used).collect();
    let widest = |name| ["", ".w", ".b"].map(|size| format!("{name}{size}")).into_iter().find(|it| all.contains(it));
    Registers::NAMES.into_iter().filter_map(widest).collect::<Vec<_>>().join(" ")
}

/// A line for each base.
fn memory<'a>(runs: impl Iterator<Item = &'a Run>) -> Vec<String> {
    let mut bases = BTreeMap::<_, BTreeSet<_>>::new();
    for run in runs {
        let (start, base) = (i64::from(run.offset), run.base.as_deref());
        let fields = Fields { size: run.size, start, end: start + run.bytes.0.len() as i64 };
        bases.entry((nearness(base), run.by == Agent::Blitter, base)).or_default().insert(fields);
    }
    let line = |((_, by_blitter, base), fields): ((_, bool, Option<&str>), BTreeSet<Fields>)| {
        let (base, fields) = (base.unwrap_or("elsewhere"), merged(fields));
        let (first, last) = (fields[0].start, fields.iter().map(|it| it.end - 1).max().unwrap_or_default());
        let extent = format!("{} to {}", signed(first), signed(last));
        match fields.get(MOST_FIELDS) {
            _ if by_blitter => format!("{base}: {extent}, by the Blitter"),
            None => format!("{base}: {}", listed(&fields)),
            Some(_) => format!("{base}: {} and more, to {}", listed(&fields[..MOST_FIELDS]), signed(last)),
        }
    };
    abridged(bases.into_iter().map(line).collect(), MOST_BASES)
}

/// In order of offset, with those of one size joined where they touch.
fn merged(fields: BTreeSet<Fields>) -> Vec<Fields> {
    let mut merged = Vec::<Fields>::new();
    for next in fields {
        match merged.last_mut().filter(|last| last.size == next.size && next.start <= last.end) {
            Some(last) => last.end = last.end.max(next.end),
            None => merged.push(next),
        }
    }
    merged.sort_by_key(|fields| fields.start);
    merged
}

/// Such as `0x0.l 0x4.w*3`.
fn listed(fields: &[Fields]) -> String {
    let text = |&Fields { size, start, end }: &Fields| {
        let times = (end - start).unsigned_abs().div_ceil(size.into());
        let times = if times > 1 { format!("*{times}") } else { String::new() };
        format!("{}.{}{times}", signed(start), ["b", "w", "l", "l"][usize::from(size) - 1])
    };
    fields.iter().map(text).collect::<Vec<_>>().join(" ")
}

fn signed(offset: i64) -> String {
    format!("{}{:#x}", if offset < 0 { "-" } else { "" }, offset.unsigned_abs())
}

fn abridged(mut items: Vec<String>, most: usize) -> Vec<String> {
    if items.len() > most + 1 {
        let rest = items.drain(most..).count();
        items.push(format!("and {rest} more"));
    }
    items
}
