//! One blit as a line of text or of JSON.
//!
//! A frame may have thousands of small blits, and building a `serde_json::Value` for each would take several times as
//! long as emulating it. So the text is written straight out.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use spellbound_debug::blits::{LineEnds, Logged, Started, channels, formula};
use spellbound_emu::{Agent, Blit};

pub const HEADING: &str = "   blit  frame start   end     mode size      con0 con1 D =                used  lost\n";

/// A value of one of JSON's plain kinds.
trait Plain {
    fn write(self, to: &mut String);
}

impl Plain for i64 {
    fn write(self, to: &mut String) {
        to.push_str(itoa::Buffer::new().format(self));
    }
}

impl Plain for bool {
    fn write(self, to: &mut String) {
        to.push_str(if self { "true" } else { "false" });
    }
}

impl Plain for &str {
    fn write(self, to: &mut String) {
        match self.bytes().fold(false, |any, byte| any | (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
            true => to.push_str(&serde_json::Value::from(self).to_string()),
            false => to.extend(["\"", self, "\""]),
        }
    }
}

impl<T: Plain> Plain for Option<T> {
    fn write(self, to: &mut String) {
        match self {
            Some(value) => value.write(to),
            None => to.push_str("null"),
        }
    }
}

impl<T: Into<i64>, const N: usize> Plain for [T; N] {
    fn write(self, to: &mut String) {
        for (index, value) in self.into_iter().enumerate() {
            to.push(if index == 0 { '[' } else { ',' });
            value.into().write(to);
        }
        to.push(']');
    }
}

/// Adds members to an object, each after a comma.
macro_rules! members {
    ($to:expr; $($key:literal: $value:expr),* $(,)?) => {{
        $($to.push_str(concat!(",\"", $key, "\":")); Plain::write($value, $to);)*
    }};
}

/// The registers, as members of an object. Arrays are in the order A, B, C, D.
pub fn write_registers(to: &mut String, blit: &Blit) {
    members!(to; "bltcon0": i64::from(blit.bltcon0), "bltcon1": i64::from(blit.bltcon1),
        "width": i64::from(blit.width), "height": i64::from(blit.height), "masks": blit.masks,
        "pointers": blit.pointers, "modulos": blit.modulos, "data": blit.data, "b_shifted": i64::from(blit.b_shifted));
}

pub fn agent_name(by: Agent) -> &'static str {
    match by {
        Agent::Cpu => "cpu",
        Agent::Os => "os",
        Agent::Blitter(_) => "blitter",
        Agent::Copper(_) => "copper",
        Agent::Disk => "disk",
        _ => "akiko",
    }
}

pub fn write_json(to: &mut String, Logged { started, ended, before, after, .. }: &Logged, data: bool) -> fmt::Result {
    let Started { blit, frame, beam, place, call, .. } = started;
    let has = |bit: u16| blit.bltcon1 & bit != 0;
    to.push_str("{\"id\":");
    (blit.id as i64).write(to);
    members!(to; "frame": *frame as i64, "mode": blit.mode(), "location": place.location.as_str());
    write_registers(to, blit);
    members!(to; "channels": channels(blit), "minterm": i64::from(blit.bltcon0 & 0xff),
        "formula": formula(blit.bltcon0 as u8), "shifts": [blit.bltcon0 >> 12, blit.bltcon1 >> 12]);
    if let Some(LineEnds { dots: [from, to_dot], dx, dy, .. }) = LineEnds::of(blit) {
        members!(to; "line_from": [from.0, from.1.into()], "line_to": [to_dot.0, to_dot.1.into()],
            "dx": i64::from(dx), "dy": i64::from(dy), "one_dot": has(2));
    } else {
        members!(to; "descending": has(2));
    }
    if blit.mode() == "fill" {
        members!(to; "fill": if has(8) { "inclusive" } else { "exclusive" }, "carry_in": has(4));
    }
    members!(to; "start": [beam.line, beam.clock], "end": ended.map(|it| [it.beam.line, it.beam.clock]),
        "end_frame": ended.map(|it| it.frame as i64), "slots": ended.map(|it| it.slots as i64),
        "slots_used": ended.map(|_| blit.slots().1 as i64), "slots_lost": ended.map(|it| it.lost as i64),
        "started_by": agent_name(blit.by), "pc": i64::from(place.address), "symbol": place.symbol.as_deref(),
        "instruction": place.instruction.as_deref(), "call": call.as_ref().map(|call| call.name.as_str()),
        "caller": call.as_ref().and_then(|call| call.caller.as_deref()));
    if data {
        write_memory(to, before, after, "")?;
    }
    to.write_char('}')
}

/// The members `before` and `after`, with `gap` before each run of words.
pub fn write_memory(
    to: &mut String,
    before: &BTreeMap<u32, u16>,
    after: &BTreeMap<u32, u16>,
    gap: &str,
) -> fmt::Result {
    for (key, words) in [("before", before), ("after", after)] {
        write!(to, ",{gap}\"{key}\":[")?;
        for (index, (address, hex)) in runs(words).into_iter().enumerate() {
            write!(to, "{}{gap}{{\"address\":{address},\"bytes\":\"{hex}\"}}", if index == 0 { "" } else { "," })?;
        }
        to.push(']');
    }
    Ok(())
}

/// Each stretch of neighbouring words, in hex.
fn runs(words: &BTreeMap<u32, u16>) -> Vec<(u32, String)> {
    let words: Vec<_> = words.iter().collect();
    let digits =
        |word: u16| [12, 8, 4, 0].map(|shift| char::from(b"0123456789abcdef"[usize::from(word >> shift & 15)]));
    let run = |run: &[(&u32, &u16)]| (*run[0].0, run.iter().flat_map(|&(_, &word)| digits(word)).collect());
    words.chunk_by(|a, b| a.0 + 2 == *b.0).map(run).collect()
}

/// Adds text, and then spaces up to this many bytes from the start of the line.
fn column(to: &mut String, line: usize, end: usize, pieces: &[&str]) {
    to.extend(pieces.iter().copied());
    to.extend(std::iter::repeat_n(' ', (line + end).saturating_sub(to.len()).max(1)));
}

pub fn write_line(to: &mut String, Logged { started, ended, before, after, .. }: &Logged, data: bool) -> fmt::Result {
    let Started { blit, frame, beam, place, call, .. } = started;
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
    for (name, words) in [("before", before), ("after ", after)].into_iter().filter(|_| data) {
        runs(words).into_iter().try_for_each(|(address, hex)| writeln!(to, "        {name} ${address:06x} {hex}"))?;
    }
    Ok(())
}
