//! What is known of the registers and the stack at one point of a program.

use std::collections::BTreeMap;

use spellbound_amiga::exec::ABS_EXEC_BASE;
use spellbound_cpu::disasm::effect::Operand;
use spellbound_cpu::disasm::{A6, SP};

const STACK: std::ops::Range<u32> = 0x7000_0000..0x7020_0000;

/// A long in memory. It is known by its address, by its displacement from a register, or by both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable {
    pub address: Option<u32>,
    /// Variables are told apart by this alone where the register's value is not known.
    pub displacement: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    #[default]
    Unknown,
    /// Whatever the program has stored there.
    Loaded(Variable),
    Number(u32),
    /// The base of a module, by its number in the findings.
    Base(usize),
}

pub const EXEC: Value = Value::Base(0);

impl Value {
    pub fn number(self) -> Option<u32> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn plus(self, amount: i32) -> Self {
        self.number().map_or(Self::Unknown, |number| Self::Number(number.wrapping_add_signed(amount)))
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct State {
    pub registers: [Value; 16],
    stack: BTreeMap<u32, Value>,
}

impl State {
    pub fn new() -> Self {
        let mut state = Self { registers: Default::default(), stack: BTreeMap::new() };
        state.registers[SP] = Value::Number(STACK.start.midpoint(STACK.end));
        state
    }

    /// The value that a displacement is added to, and the displacement with any index.
    pub fn split(&self, operand: Operand) -> Option<(Value, i32)> {
        let Operand::Offset(register, displacement, index) = operand else { return None };
        let index = index.map_or(Some(0), |index| Some(index.amount(self.registers[index.register].number()?)));
        Some((self.registers[register], displacement.wrapping_add(index?)))
    }

    /// The variable that an operand names. A predecrement or postincrement changes its register.
    pub fn variable(&mut self, operand: Operand, size: u32) -> Variable {
        let step = |register: usize| if register == SP { size.max(2) } else { size } as i32;
        let (address, displacement) = match operand {
            Operand::Absolute(address) => (Value::Number(address), None),
            Operand::PreDecrement(register) => {
                self.registers[register] = self.registers[register].plus(-step(register));
                (self.registers[register], None)
            }
            Operand::PostIncrement(register) => {
                let next = self.registers[register].plus(step(register));
                (std::mem::replace(&mut self.registers[register], next), None)
            }
            Operand::Offset(register, ..) => match self.split(operand) {
                Some((base, displacement)) => (base.plus(displacement), Some(displacement).filter(|_| register != SP)),
                None => (Value::Unknown, None),
            },
            _ => (Value::Unknown, None),
        };
        Variable { address: address.number(), displacement }
    }

    pub fn load(&self, variable: Variable) -> Value {
        match variable.address {
            Some(address) if address == ABS_EXEC_BASE.address() => EXEC,
            Some(address) if STACK.contains(&address) => match self.stack.get(&address) {
                Some(&value) => value,
                None => Value::Loaded(Variable { address: None, ..variable }),
            },
            _ => Value::Loaded(variable),
        }
    }

    /// Returns the variable as other code could know it, which is without its address if it is on the stack.
    pub fn store(&mut self, variable: Variable, value: Value) -> Variable {
        let Some(address) = variable.address.filter(|address| STACK.contains(address)) else { return variable };
        match value {
            Value::Unknown => self.stack.remove(&address),
            _ => self.stack.insert(address, value),
        };
        // Only code that pushes without end gets this far.
        if self.stack.len() > 256 {
            self.stack.pop_last();
        }
        Variable { address: None, ..variable }
    }

    /// Forgets what has been popped.
    pub fn set_stack_pointer(&mut self, value: Value) {
        self.registers[SP] = value;
        self.stack.retain(|&address, _| value.number().is_none_or(|top| address >= top));
    }

    /// An instruction is walked again only if this differs: the base in A6, and any that has just been opened in D0.
    pub fn bases(&self) -> [Option<Value>; 2] {
        let [d0, a6] = [0, A6].map(|register| Some(self.registers[register]));
        [d0.filter(|value| matches!(value, Value::Base(_))), a6.filter(|value| value.number().is_none())]
    }

    /// Any function may change D0, D1, A0 and A1.
    pub fn forget_scratch(&mut self) {
        [0, 1, 8, 9].into_iter().for_each(|register| self.registers[register] = Value::Unknown);
    }

    /// Of two ways out of a function, one may fail and give nothing where the other gives a base. If they
    /// differ in A6, the one that keeps the caller's is the normal one.
    pub fn merge(&mut self, other: &Self, callers_a6: Value) {
        for (register, (own, &other)) in self.registers.iter_mut().zip(&other.registers).enumerate() {
            match (*own, other) {
                _ if register == A6 && [*own, other].contains(&callers_a6) => *own = callers_a6,
                _ if register == A6 && *own != other => *own = Value::Unknown,
                (Value::Base(_), _) => {}
                (Value::Unknown | Value::Number(0), _) | (_, Value::Base(_)) => *own = other,
                _ => {}
            }
        }
    }
}
