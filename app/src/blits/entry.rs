//! One blit as a line of text.

use std::fmt::{self, Write};

use spellbound_debug::blits::{BlitRecord, BlitStart, LineEnds, WordRun, formula};
use spellbound_emu::Agent;

pub const HEADING: &str = "   blit  frame start   end     mode size      con0 con1 D =                used  lost\n";

/// Adds text, and then spaces up to this many bytes from the start of the line.
fn column(to: &mut String, line: usize, end: usize, pieces: &[&str]) {
    to.extend(pieces.iter().copied());
    to.extend(std::iter::repeat_n(' ', (line + end).saturating_sub(to.len()).max(1)));
}

pub fn write_line(to: &mut String, BlitRecord { started, ended, memory, .. }: &BlitRecord) -> fmt::Result {
    let BlitStart { blit, frame, beam, place, call, .. } = started;
    let (line, mut a, mut b) = (to.len(), itoa::Buffer::new(), itoa::Buffer::new());
    write!(to, "{:7}{frame:7} ", blit.id)?;
    column(to, line, 23, &[a.format(beam.line), ",", b.format(beam.clock)]);
    match ended {
        Some(end) => column(to, line, 31, &[a.format(end.beam.line), ",", b.format(end.beam.clock)]),
        None => column(to, line, 31, &["never"]),
    }
    column(to, line, 36, &[blit.mode()]);
    match LineEnds::of(blit) {
        Some(ends) => column(to, line, 46, &[a.format(ends.dx), ",", b.format(ends.dy)]),
        None => column(to, line, 46, &[a.format(blit.width), "x", b.format(blit.height)]),
    }
    write!(to, "{:04x} {:04x} ", blit.bltcon0, blit.bltcon1)?;
    column(to, line, 73, &[formula(blit.bltcon0 as u8)]);
    let (used, lost) = ended.map_or((0, 0), |end| (blit.slots().1, end.lost));
    let by = if let Agent::Copper(_) = blit.by { "the Copper at " } else { "" };
    write!(to, "{used:6}{lost:6}  {by}{place}")?;
    to.extend(call.iter().flat_map(|call| [" in ", &call.name]));
    to.push('\n');
    for (name, words) in memory.iter().flat_map(|it| [("before", &it.before), ("after ", &it.after)]) {
        for WordRun { address, bytes } in words.runs() {
            writeln!(to, "        {name} ${address:06x} {bytes}")?;
        }
    }
    Ok(())
}
