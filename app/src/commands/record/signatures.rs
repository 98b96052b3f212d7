//! A signature for people to read.

use spellbound_debug::calls::{Accesses, Fields, Signature};
use spellbound_media::text::counted;

const MAX_CALLERS: usize = 4;
const MAX_BASES: usize = 10;
const MAX_FIELDS: usize = 10;

pub fn lines(signature: &Signature) -> Vec<String> {
    let Signature { title, calls, unfinished, pops, .. } = signature;
    let callers = abridged(signature.callers.iter().cloned().collect(), MAX_CALLERS).join(", ");
    let mut lines = vec![format!("{title}: {}, from {callers}", counted(*calls, "call"))];
    let mut add = |label: &str, items: Vec<String>| {
        let labels = [label].into_iter().chain(std::iter::repeat(""));
        let items = items.iter().filter(|item| !item.is_empty());
        lines.extend(labels.zip(items).map(|(label, item)| format!("  {label:<8}{item}")));
    };
    if *unfinished > 0 {
        add("partial", vec![format!("{} had not returned", counted(*unfinished, "call"))]);
    }
    add("uses", vec![signature.uses.join(" ")]);
    add("changes", vec![signature.changes.join(" ")]);
    if *pops > 0 {
        add("pops", vec![format!("{pops} bytes")]);
    }
    add("reads", abridged(signature.reads.iter().map(accesses).collect(), MAX_BASES));
    add("writes", abridged(signature.writes.iter().map(accesses).collect(), MAX_BASES));
    let blits: Vec<_> = signature.blits.iter().map(|(mode, count)| format!("{count} {mode}")).collect();
    add("blits", vec![blits.join(", ")]);
    lines
}

fn accesses(Accesses { base, by_blitter, fields, .. }: &Accesses) -> String {
    let base = base.as_deref().unwrap_or("elsewhere");
    let last = signed(fields.iter().map(|it| it.end - 1).max().unwrap_or_default());
    match fields.get(MAX_FIELDS) {
        _ if *by_blitter => format!("{base}: {} to {last}, by the Blitter", signed(fields[0].start)),
        None => format!("{base}: {}", listed(fields)),
        Some(_) => format!("{base}: {} and more, to {last}", listed(&fields[..MAX_FIELDS])),
    }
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

fn abridged(mut items: Vec<String>, max: usize) -> Vec<String> {
    if items.len() > max + 1 {
        let rest = items.drain(max..).count();
        items.push(format!("and {rest} more"));
    }
    items
}
