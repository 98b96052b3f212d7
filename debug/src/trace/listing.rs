//! An instruction in a machine, with a comment that says what its operands lead to.

use spellbound_amiga::custom;
use spellbound_amiga::exec::ABS_EXEC_BASE;
use spellbound_amiga::registers;
use spellbound_emu::Machine;
use spellbound_media::text::hex;

use crate::disasm::{Base, Instruction, Operand};
use crate::known_registers::KnownRegisters;
use crate::peek::{ADDRESS_MASK, Peek};
use crate::symbols::{OS_TRAP, Symbols};
use spellbound_amiga::system::Library;

/// With `sr` it is the next instruction, and the comment also gives values in memory and the outcome of a branch.
pub fn text(machine: &Machine, symbols: &Symbols, address: u32, forecast: &KnownRegisters, sr: Option<u16>) -> String {
    let Some(instruction) = machine.instruction(address) else {
        return match machine.word(address) {
            OS_TRAP if !machine.is_ram(address) => match symbols.exact_label(machine, address) {
                Some(function) => format!("(the built-in OS: {function})"),
                None => "(the built-in OS)".into(),
            },
            word => format!("dc.w ${word:04x}"),
        };
    };
    let name = |target| symbols.exact_label(machine, target).or_else(|| Some(symbols.place(machine, target)));
    let text = instruction.text(name);
    let registers = forecast.registers.map(Option::unwrap_or_default);
    let addresses = instruction.addresses(&registers, |address| machine.long(address)).into_iter();
    let operands = Operands { machine, symbols, instruction: &instruction, registers, is_next: sr.is_some() };
    let known = addresses.filter(|&(operand, _)| is_known(operand, forecast));
    let mut notes: Vec<_> = known.filter_map(|(operand, target)| operands.note(operand, target)).collect();
    if let Some(taken) = sr.and_then(|sr| instruction.is_taken(&registers, sr)) {
        notes.push(if taken { "branch taken" } else { "branch not taken" }.into());
    }
    let parts = [Some(notes.join(", ")).filter(|it| !it.is_empty()), symbols.comment(machine, address)];
    parts.into_iter().flatten().fold(text, |text, part| format!("{text:<27} ; {part}"))
}

fn is_known(operand: Operand, forecast: &KnownRegisters) -> bool {
    let known = |register: usize| forecast.registers[register].is_some();
    match operand {
        Operand::Indirect(n) | Operand::PostIncrement(n) | Operand::PreDecrement(n) | Operand::Displacement(n, _) => {
            known(n)
        }
        Operand::Indexed(indexed) => {
            !matches!(indexed.base, Base::Register(n) if !known(n)) && indexed.index.is_none_or(|it| known(it.register))
        }
        _ => true,
    }
}

struct Operands<'a> {
    machine: &'a Machine,
    symbols: &'a Symbols,
    instruction: &'a Instruction,
    registers: [u32; 16],
    is_next: bool,
}

impl Operands<'_> {
    fn note(&self, operand: Operand, target: u32) -> Option<String> {
        let (machine, span) = (self.machine, self.instruction.span());
        if let Operand::Displacement(base, _) = operand
            && let Some((library, offset)) = Library::with_vector(machine, self.registers[base], target)
        {
            return Some(self.symbols.vector_name(machine, library, offset));
        }
        if let Some(register) = registers::name(target).filter(|_| span != 0) {
            return Some(register);
        }
        let data = self.symbols.data_name(machine, target, span);
        let name = match operand {
            _ if data.is_some() => data,
            _ if target == ABS_EXEC_BASE.address() && span == 4 => Some("ExecBase".into()),
            _ if target & ADDRESS_MASK == custom::BASE => Some("the custom chips".into()),
            Operand::AbsoluteLong(_) if machine.locate(target).is_some() => {
                self.symbols.label(machine, target).or_else(|| Some(self.symbols.place(machine, target)))
            }
            Operand::PcRelative(_) => None,
            _ => self.symbols.exact_label(machine, target),
        };
        let is_absolute = matches!(operand, Operand::AbsoluteLong(_) | Operand::AbsoluteShort(_));
        let address = format!("${:06x}", target & ADDRESS_MASK);
        match span {
            _ if !self.is_next => name,
            1..=4 => Some(format!("[{}]=${}", name.unwrap_or(address), hex(&machine.bytes(target, span)))),
            _ if is_absolute => name,
            _ => name.or(Some(address)),
        }
    }
}
