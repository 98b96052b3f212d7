//! The 68000 as GDB numbers its registers.

use gdbstub::arch::{self, Arch};
use spellbound_emu::Machine;

pub enum M68k {}

/// D0 to A7, the status register and the PC.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Registers([u32; 18]);

impl Arch for M68k {
    type Usize = u32;
    type Registers = Registers;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some(include_str!("target.xml"))
    }
}

impl Registers {
    pub fn of(machine: &Machine) -> Self {
        let (registers, mut all) = (machine.registers(), [0; 18]);
        all[..8].copy_from_slice(&registers.d);
        all[8..16].copy_from_slice(&registers.a);
        (all[16], all[17]) = (registers.sr.into(), machine.pc());
        Self(all)
    }

    /// The machine's registers with these in their places. A PC that GDB has not changed keeps its top byte.
    pub fn over(&self, machine: &Machine) -> spellbound_emu::Registers {
        let mut registers = machine.registers();
        registers.d.copy_from_slice(&self.0[..8]);
        registers.a.copy_from_slice(&self.0[8..16]);
        registers.sr = self.0[16] as u16;
        registers.pc = if self.0[17] == machine.pc() { registers.pc } else { self.0[17] };
        registers
    }
}

impl arch::Registers for Registers {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.0[17]
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.0.iter().flat_map(|register| register.to_be_bytes()).map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        let longs: [[u8; 4]; 18] = bytes.as_chunks().0.try_into().map_err(drop)?;
        self.0 = longs.map(u32::from_be_bytes);
        Ok(())
    }
}
