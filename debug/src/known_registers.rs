//! Constant propagation through code that has yet to run, for listings and backtraces.

use std::collections::BTreeMap;

use spellbound_emu::Machine;

use crate::disasm::effect::{Effect, Operand};
use crate::disasm::{A0, A1, SP};
use crate::peek::Peek;

/// What the registers will hold, where that can be told.
#[derive(Clone)]
pub struct KnownRegisters<'a> {
    machine: &'a Machine,
    pub registers: [Option<u32>; 16],
    /// What will have been stored, by address.
    stored: BTreeMap<u32, Option<u32>>,
}

impl<'a> KnownRegisters<'a> {
    pub fn new(machine: &'a Machine, registers: [Option<u32>; 16]) -> Self {
        Self { machine, registers, stored: BTreeMap::new() }
    }

    /// Starts with the machine's registers, at its next instruction.
    pub fn present(machine: &'a Machine) -> Self {
        Self::new(machine, machine.general_registers().map(Some))
    }

    /// An operand's effective address. Postincrement and predecrement change their register.
    pub fn address(&mut self, operand: Operand, size: u32) -> Option<u32> {
        let step = |register| if register == SP { size.next_multiple_of(2) } else { size };
        match operand {
            Operand::Absolute(address) => Some(address),
            Operand::PreDecrement(n) => {
                self.registers[n] = Some(self.registers[n]?.wrapping_sub(step(n)));
                self.registers[n]
            }
            Operand::PostIncrement(n) => {
                let next = self.registers[n]?.wrapping_add(step(n));
                self.registers[n].replace(next)
            }
            Operand::Offset(n, displacement, index) => {
                let index = index.map_or(Some(0), |index| Some(index.amount(self.registers[index.register]?)))?;
                Some(self.registers[n]?.wrapping_add_signed(displacement).wrapping_add_signed(index))
            }
            _ => None,
        }
    }

    pub fn read(&mut self, operand: Operand, size: u32) -> Option<u32> {
        let value = match operand {
            Operand::Immediate(value) => Some(value),
            Operand::Register(n) => self.registers[n],
            _ => {
                let address = self.address(operand, size)?;
                self.stored.get(&address).copied().unwrap_or_else(|| Some(self.machine.long(address)))
            }
        };
        value.filter(|_| size == 4)
    }

    fn write(&mut self, operand: Operand, size: u32, value: Option<u32>) {
        if let Operand::Register(n) = operand {
            self.registers[n] = value;
        } else if let Some(address) = self.address(operand, size) {
            self.stored.insert(address, value);
        }
    }

    /// A call is taken to return, having changed only the scratch registers.
    pub fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::Move { size, from, to } => {
                let value = self.read(from, size);
                self.write(to, size, value);
            }
            Effect::LoadAddress { from, to } => {
                let address = self.address(from, 0);
                self.write(to, 4, address);
            }
            Effect::Add { amount, to } => {
                self.registers[to] = self.registers[to].map(|it| it.wrapping_add_signed(amount))
            }
            Effect::MoveMultiple { .. } => effect.moves().into_iter().for_each(|single| self.apply(single)),
            Effect::Exchange(a, b) => self.registers.swap(a, b),
            Effect::Link(n, amount) => {
                self.write(Operand::PreDecrement(SP), 4, self.registers[n]);
                self.registers[n] = self.registers[SP];
                self.apply(Effect::Add { amount, to: SP });
            }
            Effect::Unlink(n) => {
                self.registers[SP] = self.registers[n];
                self.registers[n] = self.read(Operand::PostIncrement(SP), 4);
            }
            Effect::Change(size, operand) => self.write(operand, size, None),
            Effect::Call(_) => [0, 1, A0, A1].into_iter().for_each(|n| self.registers[n] = None),
            Effect::Branch(_) | Effect::Jump(_) | Effect::Return | Effect::Nothing => {}
        }
    }
}
