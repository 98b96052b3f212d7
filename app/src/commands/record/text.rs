//! A recorded call for people to read.

use spellbound_debug::calls::{Agent, Bytes, Call, Run};
use spellbound_media::text::{counted, hex};

use crate::commands::call::shared::section;

/// How much of a run of bytes is shown. `--json` has the rest.
const MAX_BYTES: usize = 16;

pub fn line(call: &Call) -> String {
    let parent = call.parent.map_or(String::new(), |parent| format!(" in call {parent}"));
    let arguments: String = call.arguments().map(|(used, value)| format!(" {used}=${value:x}")).collect();
    format!("{:>5}  frame {}  {}{arguments}, from {}{parent}", call.id, call.frame, call.title(), call.caller)
}

pub fn report(call: &Call) -> Vec<String> {
    let verb = if call.exit.is_some() { "returned" } else { "had not returned" };
    let (instructions, cycles) = (counted(call.instructions, "instruction"), call.cpu_cycles);
    let mut lines =
        vec![format!("call {}", line(call).trim_start()), format!("{verb} after {instructions} and {cycles} cycles")];
    let results: Vec<_> = call.results().map(|(name, value)| format!("{name}=${value:x}")).collect();
    lines.extend((!results.is_empty()).then(|| format!("leaves {}", results.join(" "))));
    for (title, runs) in [("reads", &call.reads), ("writes", &call.writes)] {
        let mut runs: Vec<_> = runs.iter().collect();
        runs.sort_by_key(|run| (run.by, run.relevance(), run.offset));
        section(&mut lines, title, &runs, |run| format!("{:<24} ${:06x}  {}", run.place(), run.address, values(run)));
    }
    section(&mut lines, "blits", &call.blits, |blit| {
        let (size, to) = (format!("{}x{}", blit.width, blit.height), blit.pointers[3]);
        format!(
            "{} {size} to ${to:06x}, bltcon {:04x} {:04x}, from {}",
            blit.mode, blit.bltcon0, blit.bltcon1, blit.location
        )
    });
    lines
}

fn values(run: &Run) -> String {
    let Bytes(bytes) = &run.bytes;
    let shown: Vec<_> = bytes[..bytes.len().min(MAX_BYTES)].chunks(run.size.into()).map(hex).collect();
    let more = if bytes.len() > MAX_BYTES { format!(" ... ({} bytes)", bytes.len()) } else { String::new() };
    format!("{}{more}{}", shown.join(" "), if run.by == Agent::Blitter { ", by the Blitter" } else { "" })
}
