//! Registers, instructions and the stack in words.

use spellbound_debug::debugger::{CpuState, Found, ListingLine, Position, StackFrame, StepReport};
use spellbound_media::text::{counted, hex};

const SUPERVISOR: u16 = 0x2000;

/// The condition codes, such as `-N-V-`.
fn flags(sr: u16) -> String {
    "XNZVC".chars().zip([16, 8, 4, 2, 1]).map(|(flag, bit)| if sr & bit != 0 { flag } else { '-' }).collect()
}

pub fn position(position: &Position) -> Vec<String> {
    if position.call_has_returned {
        return Vec::new();
    }
    let mut lines = vec![format!("=> {:<23} {}", position.at, position.instruction)];
    lines.extend(position.call.iter().map(|call| {
        let arguments: Vec<_> = call.arguments.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
        format!("   {}({})", call.name.as_deref().unwrap_or_default(), arguments.join(", "))
    }));
    lines
}

pub fn step(step: &StepReport) -> Vec<String> {
    let changes: Vec<_> = step.changes.iter().map(ToString::to_string).collect();
    let changes = if changes.is_empty() { String::new() } else { changes.join(", ") + "; " };
    let (flags, cycles, beam) = (flags(step.sr), counted(step.cycles, "cycle"), step.beam);
    vec![
        format!("   {:<23} {}", step.location, step.action),
        format!("      {changes}flags {flags}; {cycles}; beam {},{}", beam.line, beam.clock),
    ]
}

pub fn registers(cpu: &CpuState) -> Vec<String> {
    let CpuState { registers: r, frame, beam, instructions, cycles, .. } = cpu;
    let row = |letter: char, values: &[u32; 8], first: usize| {
        (first..first + 4).map(|n| format!("{letter}{n} {:08x}  ", values[n])).collect::<String>()
    };
    let (mode, mask) = (if r.sr & SUPERVISOR != 0 { "supervisor" } else { "user" }, r.sr >> 8 & 7);
    let mut stacks = format!("usp {:08x}  ssp {:08x}", r.usp, r.ssp);
    if cpu.has_control_registers {
        stacks += &format!("  vbr {:08x}  cacr {:08x}", r.vbr, r.cacr);
    }
    vec![
        row('d', &r.d, 0),
        row('d', &r.d, 4),
        row('a', &r.a, 0),
        row('a', &r.a, 4),
        format!("pc {:08x}  sr {:04x}  flags {}  {mode} mode, interrupt mask {mask}", r.pc, r.sr, flags(r.sr)),
        stacks,
        format!("frame {frame}, beam {},{}; {instructions} instructions, {cycles} cycles", beam.line, beam.clock),
    ]
}

pub fn listing_line(line: &ListingLine) -> impl Iterator<Item = String> {
    let label = line.label.iter().map(|label| format!("{label}:"));
    let comment = line.function_comment.iter().map(|comment| format!("   ; {comment}"));
    let mark = if line.is_next { "=>" } else { "  " };
    label.chain(comment).chain([format!("{mark} {:<23} {:<17} {}", line.location, hex(&line.bytes), line.instruction)])
}

pub fn stack_frame((number, frame): (usize, &StackFrame)) -> String {
    let note = match frame.found {
        Found::Certain => "",
        Found::StackScan => " ?",
        Found::Interrupted => ", where the exception or interrupt came",
    };
    format!("#{number:<2} {}{note}", frame.at)
}
