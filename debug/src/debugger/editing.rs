//! Changing registers and memory. Each change becomes part of history.

use spellbound_media::text::counted;

use super::commands::Command;
use super::{Debugger, Outcome};
use crate::expression::{Expression, registers};
use crate::notes::Type;
use crate::peek::Width;

pub const COMMANDS: &[Command] = &[Command::new(
    &["set"],
    "TARGET = VALUE[, VALUE]...",
    "Change a register, a flag or memory\n\
     \x20 set d0 = 30     set d1.w = -1     set vf = 1     set pc = halve_scale\n\
     \x20 set [a1+8].w = 256     set [a0].b = \"text\", 0     set vertex[3].z = 5\n\
     More values fill the memory that follows. The change is made again whenever this moment is reached, and what lay\n\
     ahead in history is forgotten.",
    set,
)];

fn set(debugger: &mut Debugger, text: &str) -> Outcome {
    let mut parser = debugger.parser(text)?;
    parser.take(&["var", "variable"]);
    let target = parser.argument()?;
    parser.take(&["="]);
    let place = target.value(debugger.machine(), &debugger.symbols)?;
    if let (Some(address), Some(mut ty)) = (place.address, place.ty) {
        while let Type::Array(element, _) = ty {
            ty = *element;
        }
        let width = ty.width().ok_or("a record is set one field at a time")?;
        let bytes = debugger.bytes_of(&mut parser, width.bytes)?;
        return write(debugger, address, bytes);
    }
    let value = debugger.evaluate(&parser.argument()?)?;
    parser.finish()?;
    let (register, width) = match target {
        Expression::Part(whole, width) => (*whole, width),
        whole => (whole, Width::LONG),
    };
    let machine = debugger.machine();
    let edited = match &register {
        Expression::Name(name) => registers::read(machine, name)
            .and_then(|old| registers::with(machine.registers(), name, old & !width.mask() | value & width.mask())),
        _ => None,
    };
    let edited = edited.ok_or("set changes a register, such as d0, or memory, such as [a0+4].w")?;
    let moves = edited.pc != machine.registers().pc;
    debugger.edit(move |machine| machine.set_registers(&edited));
    if moves {
        debugger.show_position();
    }
    Ok(())
}

pub(super) fn write(debugger: &mut Debugger, address: u32, bytes: Vec<u8>) -> Outcome {
    let range = address..address + bytes.len() as u32;
    if let Some(outside) = range.clone().find(|&address| !debugger.machine().is_ram(address)) {
        return Err(format!("{} is not RAM, so it cannot be set", debugger.describe(outside)).into());
    }
    debugger.edit(move |machine| machine.write_memory(address, &bytes));
    debugger.edits.push((debugger.machine().moment(), range));
    Ok(())
}

impl Debugger<'_> {
    pub(super) fn edit(&mut self, edit: impl Fn(&mut spellbound_emu::Machine) + Send + 'static) {
        let now = self.machine().moment();
        self.edits.retain(|&(moment, _)| moment <= now);
        self.history.edit(edit);
    }

    /// The rest of the arguments: text in quotes, and values of `size` bytes each.
    pub(super) fn bytes_of(&self, parser: &mut super::Parser, size: u32) -> Result<Vec<u8>, super::Error> {
        let (mut bytes, [signed, unsigned]) = (Vec::new(), [true, false].map(|signed| Width { bytes: size, signed }));
        while bytes.is_empty() || !parser.rest().is_empty() {
            if let Some(text) = parser.quoted() {
                bytes.extend(spellbound_media::latin1::encode(&text));
                continue;
            }
            let value = self.evaluate(&parser.argument()?)?;
            if signed.extend(value) != value && unsigned.extend(value) != value {
                return Err(format!("{value:#x} does not fit in {}", counted(size, "byte")).into());
            }
            bytes.extend(&value.to_be_bytes()[4 - size as usize..]);
        }
        Ok(bytes)
    }
}
