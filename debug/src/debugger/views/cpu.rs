//! Registers, values, code and the stack.

use spellbound_emu::CpuModel;
use spellbound_media::text::hex;

use crate::debugger::{Debugger, Outcome, no_arguments};
use crate::disasm::effect::{Effect, effect};
use crate::expression::Parser;
use crate::known_registers::KnownRegisters;
use crate::peek::{ADDRESS_MASK, Peek, SUPERVISOR};
use crate::trace::{flags, listing};
use crate::unwind::{self, Found};

const USUAL_INSTRUCTIONS: u32 = 16;
const MOST_INSTRUCTIONS: u32 = 100_000;

pub fn registers(debugger: &mut Debugger, text: &str) -> Outcome {
    no_arguments(text)?;
    let machine = debugger.machine();
    let (r, beam) = (machine.registers(), machine.beam());
    let row = |letter: char, values: &[u32; 8], first: usize| {
        (first..first + 4).map(|n| format!("{letter}{n} {:08x}  ", values[n])).collect::<String>()
    };
    let mode = if r.sr & SUPERVISOR != 0 { "supervisor" } else { "user" };
    let mut stacks = format!("usp {:08x}  ssp {:08x}", r.usp, r.ssp);
    if machine.cpu_model() != CpuModel::M68000 {
        stacks += &format!("  vbr {:08x}  cacr {:08x}", r.vbr, r.cacr);
    }
    let (frame, instructions, cycles) = (machine.frames(), machine.instructions(), machine.cpu_cycles());
    debugger.say_all(vec![
        row('d', &r.d, 0),
        row('d', &r.d, 4),
        row('a', &r.a, 0),
        row('a', &r.a, 4),
        format!(
            "pc {:08x}  sr {:04x}  flags {}  {mode} mode, interrupt mask {}",
            r.pc,
            r.sr,
            flags(r.sr),
            r.sr >> 8 & 7
        ),
        stacks,
        format!("frame {frame}, beam {},{}; {instructions} instructions, {cycles} cycles", beam.line, beam.clock),
    ])?;
    debugger.show_position();
    Ok(())
}

pub fn symbol(debugger: &mut Debugger, text: &str) -> Outcome {
    let address = debugger.evaluate(&Parser::whole(text, debugger.machine())?)?;
    debugger.say_all(vec![debugger.describe(address)])
}

pub fn disassemble(debugger: &mut Debugger, text: &str) -> Outcome {
    let [start, count] = debugger.values(text)?;
    list(debugger, start.unwrap_or(debugger.machine().pc()), count.unwrap_or(USUAL_INSTRUCTIONS))
}

pub fn list(debugger: &mut Debugger, start: u32, count: u32) -> Outcome {
    let (machine, symbols, mut address) = (debugger.machine(), &debugger.symbols, start & ADDRESS_MASK);
    if count > MOST_INSTRUCTIONS || address % 2 != 0 {
        return Err(format!("give an even address, and at most {MOST_INSTRUCTIONS} instructions").into());
    }
    let unknown = KnownRegisters::new(machine, [None; 16]);
    let (mut forecast, mut lines) = (unknown.clone(), Vec::new());
    for _ in 0..count {
        let (is_next, instruction) = (address == machine.pc(), machine.instruction(address));
        if is_next {
            forecast = KnownRegisters::present(machine);
        }
        lines.extend(symbols.exact_label(machine, address).map(|label| format!("{label}:")));
        lines.extend(
            symbols.function_at(machine, address).and_then(|it| Some(format!("   ; {}", it.comment.as_ref()?))),
        );
        let whole = instruction.as_ref().map_or(2, |instruction| instruction.length());
        // What would run over a symbol, or over the PC, is data. The listing starts again there.
        let starts_again = |at: u32| at == machine.pc() || symbols.exact_label(machine, at).is_some();
        let overrun = (2..whole).step_by(2).find(|&beyond| !is_next && starts_again((address + beyond) & ADDRESS_MASK));
        let (instruction, length) = overrun.map_or((instruction, whole), |length| (None, length));
        let text = if overrun.is_some() {
            let words = (0..length).step_by(2).map(|offset| format!("${:04x}", machine.word(address + offset)));
            format!("dc.w {}", words.collect::<Vec<_>>().join(","))
        } else {
            listing::text(machine, symbols, address, &forecast, is_next.then(|| machine.registers().sr))
        };
        let (mark, place) = (if is_next { "=>" } else { "  " }, symbols.place(machine, address));
        lines.push(format!("{mark} {place:<23} {:<17} {text}", hex(&machine.bytes(address, length))));
        match instruction.as_ref().map(effect) {
            Some(Effect::Return) | None => forecast = unknown.clone(),
            Some(effect) => forecast.apply(effect),
        }
        address = (address + length) & ADDRESS_MASK;
    }
    debugger.say_all(lines)
}

pub fn backtrace(debugger: &mut Debugger, text: &str) -> Outcome {
    no_arguments(text)?;
    let mut frames = unwind::frames(debugger.machine());
    // What lies beyond a call made from outside is not its business.
    if let Some(last) = frames.iter().position(|&(pc, _)| Some(pc) == debugger.return_address) {
        frames.truncate(last.max(1));
    }
    let lines = frames.into_iter().enumerate().map(|(number, (pc, found))| {
        let note = match found {
            Found::Surely => "",
            Found::BySearch => " ?",
            Found::Interrupted => ", where the exception or interrupt came",
        };
        format!("#{number:<2} {}{note}", debugger.describe(pc))
    });
    debugger.say_all(lines.collect())
}
