//! The Copper's list.

use spellbound_amiga::custom;
use std::collections::HashSet;

use spellbound_amiga::custom::{COP1LCH, COP2LCL, COPJMP1, COPJMP2};

use crate::debugger::{Debugger, Outcome};
use crate::peek::{ADDRESS_MASK, Peek};

/// A `WAIT` for a position that the beam never reaches.
const END: (u16, u16) = (0xFFFF, 0xFFFE);
/// A frame has time for no more.
const MOST_INSTRUCTIONS: u32 = 18_000;

pub fn copper(debugger: &mut Debugger, text: &str) -> Outcome {
    let [start, count] = debugger.values(text)?;
    let mut halves = [0, 2, 4, 6].map(|offset| u32::from(debugger.history.observer().chip_register(COP1LCH + offset)));
    let location = |halves: [u32; 4], list: usize| (halves[2 * list] << 16 | halves[2 * list + 1]) & ADDRESS_MASK & !1;
    let (machine, mut seen) = (debugger.machine(), HashSet::new());
    let (first, second, pc) = (location(halves, 0), location(halves, 1), machine.copper_pc());
    let mut lines = vec![format!("COP1LC ${first:06x}, COP2LC ${second:06x}; the Copper fetches next from ${pc:06x}")];
    let (mut address, mut may_be_skipped) = (start.map_or(first, |start| start & ADDRESS_MASK & !1), false);
    for _ in 0..count.unwrap_or(u32::MAX).min(MOST_INSTRUCTIONS) {
        let words = (machine.word(address), machine.word(address + 2));
        let mark = if pc & !3 == address & !3 { "=>" } else { "  " };
        lines.push(format!("{mark} ${address:06x}  {:04x} {:04x}  {}", words.0, words.1, instruction(words)));
        let register = Some(words.0 & 0x1FE).filter(|_| words.0 & 1 == 0 && !may_be_skipped);
        seen.insert(address);
        address = (address + 4) & ADDRESS_MASK;
        match register {
            Some(register @ COP1LCH..=COP2LCL) => halves[usize::from(register - COP1LCH) / 2] = words.1.into(),
            Some(strobe @ (COPJMP1 | COPJMP2)) => address = location(halves, usize::from(strobe == COPJMP2)),
            _ => {}
        }
        may_be_skipped = words.0 & words.1 & 1 != 0;
        // The Copper stops at a write to the first registers, and so at empty memory.
        if count.is_none() && (words == END || register == Some(0) || seen.contains(&address)) {
            break;
        }
    }
    debugger.say_all(lines)
}

fn instruction((first, second): (u16, u16)) -> String {
    if first & 1 == 0 {
        let offset = first & 0x1FE;
        let name = custom::name(offset).map_or_else(|| format!("${offset:03x}"), String::from);
        return format!("MOVE ${second:04x},{name}");
    }
    let mut text =
        format!("{} line {}, clock {}", if second & 1 == 0 { "WAIT" } else { "SKIP" }, first >> 8, first & 0xFE);
    if second & 0x7FFE != 0x7FFE {
        text += &format!(", masks ${:02x} and ${:02x}", second >> 8 & 0x7F, second & 0xFE);
    }
    if second & 0x8000 == 0 {
        text += ", and the Blitter done";
    }
    if (first, second) == END { text + " (the end)" } else { text }
}
