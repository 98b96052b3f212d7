//! Keeping the CPU where a call has ended, while time goes on.

use spellbound_cpu::ADDRESS_MASK;

use crate::Machine;

/// How long to wait for a blit. The largest takes a few seconds, and one with its DMA off never ends.
pub const MAX_BLIT_FRAMES: u64 = 250;
/// `BRA.S` to itself.
const LOOP: [u8; 2] = [0x60, 0xFE];

/// A CPU that spins in the word that its stack pointer points to, which no interrupt overwrites.
pub struct Halt {
    pc: u32,
    place: u32,
    old: [u8; 2],
}

impl Halt {
    /// Keeps the CPU from its next instruction. Interrupts are still taken, unless its mask forbids them.
    pub fn begin(machine: &mut Machine) -> Self {
        let mut registers = machine.registers();
        let place = registers.a[7] & ADDRESS_MASK & !1;
        let halt = Self { pc: registers.pc, place, old: machine.read_word(place).to_be_bytes() };
        machine.write_memory(place, &LOOP);
        registers.pc = place;
        machine.set_registers(&registers);
        halt
    }

    /// Whether the CPU is in the loop, and not in an interrupt.
    pub fn holds(&self, machine: &Machine) -> bool {
        machine.pc() == self.place
    }

    /// Lets the CPU go on from where it was.
    pub fn end(self, machine: &mut Machine) {
        machine.write_memory(self.place, &self.old);
        let mut registers = machine.registers();
        registers.pc = self.pc;
        machine.set_registers(&registers);
    }
}
