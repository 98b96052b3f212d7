//! What a 68000 has done, and what it stacks, when it finds an odd address in the middle of an instruction.
//!
//! The stacked PC is wherever the prefetch had got to, and `(An)+`, `-(An)` and `MOVE`'s flags may be half done. The
//! core undoes the whole instruction, so that state is worked out here from the opcode. The rules are those that the
//! SingleStepTests vectors show.

use m68k::core::ea::AddressingMode::{self, *};
use m68k::{CpuCore, Size};

/// An access that the 68000 refused.
#[derive(Clone, Copy)]
pub struct AddressError {
    address: u32,
    write: bool,
    /// The access was to program space.
    program: bool,
    pc: u32,
    opcode: u16,
}

impl AddressError {
    /// A fetch from an odd `address`, with `pc` to be stacked.
    pub fn fetch(core: &CpuCore, address: u32, pc: u32) -> Self {
        Self { address, write: false, program: true, pc, opcode: core.ir as u16 }
    }

    /// A fetch from the odd address that has been loaded into PC.
    pub fn odd_pc(core: &CpuCore) -> Self {
        let is_bsr = core.ir >> 8 == 0x61;
        Self::fetch(core, core.pc, if is_bsr { core.pc } else { core.ppc.wrapping_add(2) })
    }

    /// An access to any operand but `MOVE`'s destination. The registers are as they were before the instruction, and
    /// are brought up to the moment of the fault.
    #[cold]
    pub fn operand(core: &mut CpuCore, address: u32, write: bool) -> Self {
        let opcode = core.ir as u16;
        let (x, y) = (usize::from(opcode >> 9), usize::from(opcode));
        let mode = AddressingMode::decode(opcode as u8 >> 3 & 7, opcode as u8 & 7).unwrap_or(Immediate);
        let size = operand_size(opcode);
        let long = size == Size::Long;
        let mut program = false;
        let first_was_even = core.a(y) & 1 == 0;
        let bytes = size.bytes() as i32;
        let mut add = |register, bytes| core.set_a(register, core.a(register).wrapping_add_signed(bytes));

        let advance = if opcode & 0xB138 == 0x9108 && opcode & 0xC0 != 0xC0 {
            // ADDX and SUBX. A long starts with its low word, and its register is written afterwards.
            if first_was_even {
                add(y, -bytes);
            }
            if !long {
                add(if first_was_even { x } else { y }, -2);
            }
            4
        } else if opcode & 0xF138 == 0xB108 && opcode & 0xC0 != 0xC0 {
            // CMPM.
            add(y, if first_was_even { bytes } else { 2 });
            4
        } else if opcode & 0xFFF8 == 0x4E58 {
            // UNLK.
            4
        } else if matches!(opcode, 0x4E00..=0x4EFF | 0x4840..=0x487F | 0x6100..=0x61FF) {
            // An odd stack pointer.
            2
        } else if opcode & 0xFB80 == 0x4880 {
            // MOVEM.
            program = matches!(mode, PcDisplacement | PcIndex);
            match mode {
                AddressIndirect(_) | PostIncrement(_) | PreDecrement(_) => 6,
                AbsoluteLong => 10,
                _ => 8,
            }
        } else {
            program = matches!(mode, PcDisplacement | PcIndex);
            let immediate = if opcode >> 12 == 0 { size.bytes() } else { 0 };
            match mode {
                PostIncrement(_) if !long => add(y, 2),
                PreDecrement(_) => add(y, -bytes),
                _ => {}
            }
            match mode {
                PreDecrement(_) if !long => immediate + 4,
                AbsoluteShort => immediate + 4,
                AbsoluteLong => immediate + 6,
                _ => immediate + 2,
            }
        };
        Self { address, write, program, pc: core.ppc.wrapping_add(advance), opcode }
    }

    /// `MOVE`'s write of `value`, after a source whose last word lies just before `source_end`.
    #[cold]
    pub fn move_destination(core: &mut CpuCore, address: u32, value: u32, source_end: u32, from_memory: bool) -> Self {
        let opcode = core.ir as u16;
        let mode = AddressingMode::decode((opcode >> 6 & 7) as u8, (opcode >> 9 & 7) as u8).unwrap_or(Immediate);
        let long = operand_size(opcode) == Size::Long;
        // A long passes through the ALU a word at a time, and the write may come before either or between them.
        match mode {
            _ if !long => core.set_logic_flags(value, Size::Word),
            AddressIndirect(_) | PostIncrement(_) | AbsoluteLong if from_memory => {
                core.set_logic_flags(value, Size::Word);
            }
            AddressIndirect(_) | PostIncrement(_) => {}
            Displacement(_) | Index(_) if !from_memory => {
                let (v, c) = (core.v_flag, core.c_flag);
                core.set_logic_flags(value, Size::Long);
                (core.v_flag, core.c_flag) = (v, c);
            }
            _ => core.set_logic_flags(value, Size::Long),
        }
        let mut fault = Self { address, write: true, program: false, pc: source_end.wrapping_add(2), opcode };
        match mode {
            PreDecrement(_) if long => fault.address = address.wrapping_add(2),
            PreDecrement(register) => {
                core.set_a(register.into(), address);
                // The instruction register already holds the next opcode.
                fault.opcode = core.prefetch_queue[0];
            }
            AbsoluteLong if !from_memory => fault.pc = source_end.wrapping_add(4),
            _ => {}
        }
        fault
    }

    /// The frame's seven words, each with its offset, in the order of writing.
    pub fn frame(&self, sr: u16) -> [(u32, u16); 7] {
        let function_code = sr >> 11 & 4 | if self.program { 2 } else { 1 };
        let status = self.opcode & 0xFFE0 | u16::from(!self.write) << 4 | function_code;
        [
            (12, self.pc as u16),
            (8, sr),
            (10, (self.pc >> 16) as u16),
            (6, self.opcode),
            (4, self.address as u16),
            (0, status),
            (2, (self.address >> 16) as u16),
        ]
    }
}

/// The size of an operand that is known to be more than a byte.
fn operand_size(opcode: u16) -> Size {
    let long = match (opcode >> 12, opcode >> 6 & 7) {
        (line @ (2 | 3), _) => line == 2,
        // CHK.
        (4, 6) => false,
        // ADDA, CMPA and SUBA.
        (0x9 | 0xB | 0xD, 7) => true,
        (_, opmode) => opmode & 3 == 2,
    };
    if long { Size::Long } else { Size::Word }
}
