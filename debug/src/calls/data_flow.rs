//! Taint tracking of a call's arguments, through its registers and its stack.
//!
//! Each byte of a register's first value is tainted, and the taint goes wherever it is copied. Only an instruction that
//! computes with a tainted byte, or stores it beyond the stack, uses it. So a register that is merely saved and
//! restored is no argument. A value also carries the pointer that it was worked out from.

use std::collections::HashMap;

use spellbound_emu::Machine;

use super::pointers::{Base, Pointers, is_pointer};
use crate::disasm::{self, A0, FieldPart, Instruction, Operand, Operation, REGISTER_NAMES, SP};
use crate::peek::{ADDRESS_MASK, Peek};

/// For each byte of a value, lowest first, where it came from: 1 + 4 × register + byte, or 0 if from no argument.
type Taint = [u8; 4];

#[derive(Clone, Copy, Default)]
struct Value {
    taint: Taint,
    base: Option<Base>,
}

/// An operand in memory.
#[derive(Clone, Copy)]
pub(super) struct MemoryOperand {
    pub address: u32,
    pub base: Option<Base>,
    /// Tells the instruction, or the part of a `MOVEM`, from all others.
    site: u32,
}

/// An instruction that has just been run.
pub(super) struct Executed<'a> {
    pub machine: &'a Machine,
    pub instruction: &'a Instruction,
    pub before: &'a [u32; 16],
    pub after: &'a [u32; 16],
    /// Whether an address is in the call's own part of the stack.
    pub is_local: &'a dyn Fn(u32) -> bool,
}

pub(super) struct DataFlow {
    pub pointers: Pointers,
    registers: [Value; 16],
    /// What the condition codes were set from, if by a `MOVE`.
    flags: Taint,
    /// The tainted bytes on the stack.
    stacked: HashMap<u32, u8>,
    /// Each long that the call has stored, chip registers included.
    stored: HashMap<u32, Option<Base>>,
    /// A bit for each byte of each register, set once its first value has been used.
    used: u64,
}

impl DataFlow {
    pub fn new(machine: &Machine) -> Self {
        let values = machine.general_registers();
        let registers = std::array::from_fn(|number| Value {
            taint: [1, 2, 3, 4].map(|byte| if number == SP { 0 } else { 4 * number as u8 + byte }),
            base: is_pointer(machine, values[number]).then_some(Base::register(number, values[number])),
        });
        let (stacked, stored) = Default::default();
        Self { pointers: Pointers::default(), registers, flags: [0; 4], stacked, stored, used: 0 }
    }

    /// The registers that were used, such as `d0.w`. Handing an argument back in D0 is a use of it.
    pub fn used(&mut self) -> Vec<String> {
        self.consume(&self.registers[0].taint.map(|mark| if mark > 4 { mark } else { 0 }));
        let name = |number: usize| {
            let suffix = match self.used >> (4 * number) & 15 {
                0 => return None,
                1 => ".b",
                2 | 3 => ".w",
                _ => "",
            };
            Some(format!("{}{suffix}", REGISTER_NAMES[number]))
        };
        (0..SP).filter_map(name).collect()
    }

    /// Where the long that the call last stored at an address came from.
    pub fn stored(&self, address: u32) -> Option<Base> {
        self.stored.get(&address).copied().flatten()
    }

    /// The built-in OS has made an access, presumably through whichever of these registers points nearest below it.
    pub fn base_for_os(&mut self, pointers: &[(usize, u32)], address: u32) -> Option<Base> {
        const MAX_STRUCT_SIZE: u32 = 0x1000;
        let gaps = pointers.iter().map(|&(number, value)| (address.wrapping_sub(value), number));
        let (_, number) = gaps.min().filter(|&(gap, _)| gap < MAX_STRUCT_SIZE)?;
        let Value { taint, base } = self.registers[number];
        if base.and_then(Base::as_register).is_some() {
            self.consume(&taint);
        }
        base
    }

    /// The built-in OS has put its results in some registers.
    pub fn forget_changed(&mut self, before: &[u32; 16], after: &[u32; 16]) {
        (0..SP).filter(|&n| before[n] != after[n]).for_each(|n| self.registers[n] = Value::default());
    }

    /// Gives the place of each of its operands that is in memory.
    pub fn follow(&mut self, executed: &Executed) -> Vec<Option<MemoryOperand>> {
        use Operation::*;
        let Executed { machine, instruction, before, after, .. } = *executed;
        let mut addresses = instruction.addresses(before, |address| machine.long(address)).into_iter().peekable();
        let place = |operand: &Operand| {
            let address = addresses.next_if(|(it, _)| it == operand)?.1 & ADDRESS_MASK;
            // `PEA (A1)` is a way to save A1.
            let is_copy = matches!((instruction.operation, operand), (Lea | Pea, Operand::Indirect(_)));
            (!is_copy).then(|| MemoryOperand {
                address,
                base: self.base_of(*operand, address),
                site: instruction.address,
            })
        };
        let places: Vec<_> = instruction.operands.iter().map(place).collect();
        let size = instruction.size.map_or(4, |size| size as usize);
        let on_stack = MemoryOperand {
            address: after[SP] & ADDRESS_MASK,
            base: self.registers[SP].base,
            site: instruction.address,
        };
        let flags = std::mem::take(&mut self.flags);
        match (instruction.operation, &instruction.operands[..]) {
            (Move | Movea | Moveq, &[from, to]) => {
                let value = self.fetch(executed, from, places[0], size);
                self.flags = if instruction.operation == Movea { flags } else { value.taint };
                self.put(executed, to, places[1], size, value);
            }
            (Clr, &[to]) => self.put(executed, to, places[0], size, Value::default()),
            (Eor | Sub | Suba, &[from @ Operand::Register(_), to]) if from == to => {
                self.put(executed, to, None, size, Value::default());
            }
            (Lea | Pea, &[from, ..]) => {
                let value = match from {
                    Operand::Indirect(n) => self.registers[n],
                    _ => Value { taint: [0; 4], base: places[0].and_then(|place| place.base) },
                };
                match instruction.operands.get(1) {
                    Some(&to) => self.put(executed, to, None, 4, value),
                    None => self.store(executed, on_stack, 4, value),
                }
            }
            (Movem, _) => self.move_multiple(executed, places.iter().find_map(|place| *place), size),
            (Exg, &[Operand::Register(a), Operand::Register(b)]) => self.registers.swap(a, b),
            (Swap, &[Operand::Register(n)]) => self.registers[n].taint.rotate_left(2),
            (Link, &[Operand::Register(n), _]) => {
                let frame = MemoryOperand { address: after[n] & ADDRESS_MASK, ..on_stack };
                self.store(executed, frame, 4, self.registers[n]);
                self.registers[n] = Value { taint: [0; 4], base: frame.base };
            }
            (Unlk, &[Operand::Register(n)]) => {
                self.registers[n] =
                    self.load(executed, MemoryOperand { address: before[n] & ADDRESS_MASK, ..on_stack }, 4);
            }
            (operation, _) => {
                if operation.is_call() {
                    self.store(executed, on_stack, 4, Value::default());
                } else if matches!(operation, Bcc(_) | Scc(_) | Dbcc(_)) {
                    self.consume(&flags);
                }
                self.compute(executed, &places, size);
            }
        }
        places
    }

    /// Uses the registers of an addressing mode, and picks the pointer among them.
    fn base_of(&mut self, operand: Operand, address: u32) -> Option<Base> {
        use Operand::*;
        let (register, index) = match operand {
            Indirect(n) | PostIncrement(n) | PreDecrement(n) | Displacement(n, _) => (Some(n), None),
            Indexed(disasm::Indexed { base: disasm::Base::Register(n), index, .. }) => (Some(n), index),
            Indexed(indexed) => (None, indexed.index),
            _ => (None, None),
        };
        let index = index.map(|index| (self.registers[index.register], index.long));
        index.iter().for_each(|(value, long)| self.consume(&value.taint[..if *long { 4 } else { 2 }]));
        let Some(Value { taint, base }) = register.map(|n| self.registers[n]) else {
            return Some(Base::fixed(address));
        };
        self.consume(&taint);
        Base::nearest([base, index.filter(|index| index.1).and_then(|index| index.0.base)], address)
    }

    /// Any instruction that is not a copy.
    fn compute(&mut self, executed: &Executed, places: &[Option<MemoryOperand>], size: usize) {
        use Operation::*;
        let Instruction { operation, ref operands, .. } = *executed.instruction;
        let is_sum = matches!(operation, Add | Adda | Addi | Addq | Sub | Suba | Subi | Subq | And | Andi);
        let mut bases = [None; 2];
        for (position, (&operand, &place)) in operands.iter().zip(places).enumerate() {
            let is_last = position + 1 == operands.len();
            let width = match (operation, operand) {
                (Jmp | Jsr | Scc(_), _) => 0,
                (Bfextu | Bfexts | Bfffo | Movep, _) if is_last => 0,
                (_, Operand::Register(A0..)) if is_last => 4,
                (Divs | Divu, _) if is_last => 4,
                (Btst | Bchg | Bclr | Bset, Operand::Register(_)) if is_last => 4,
                (Btst | Bchg | Bclr | Bset | Abcd | Sbcd | Nbcd | Tas | Extb, _) => 1,
                (Asl | Asr | Lsl | Lsr | Rol | Ror | Roxl | Roxr, _) if !is_last => 1,
                (Ext, _) => size / 2,
                (Dbcc(_), _) => 2,
                _ => size,
            };
            let value = self.fetch(executed, operand, place, width);
            let mask = if let (And | Andi, Operand::Immediate(mask)) = (operation, operands[0]) { mask } else { !0 };
            self.consume_masked(&value.taint, mask);
            bases[usize::from(is_last)] = value.base;
        }
        let written = match operation {
            Btst | Bftst | Chk | Chk2 | Cmp | Cmp2 | Cmpa | Cmpi | Cmpm | Tst => return,
            Muls | Mulu => 4,
            Scc(_) | Abcd | Sbcd | Nbcd | Tas => 1,
            _ => size,
        };
        if let Some(&Operand::Register(n)) = operands.last() {
            let base = Base::nearest([self.registers[n].base, bases[0]], executed.after[n]).filter(|_| is_sum);
            self.put(executed, Operand::Register(n), None, written, Value::default());
            if n != SP {
                self.registers[n].base = base;
            }
        }
    }

    fn move_multiple(&mut self, executed: &Executed, place: Option<MemoryOperand>, size: usize) {
        let (mask, loads) = match executed.instruction.operands[..] {
            [Operand::RegisterList(mask), _] => (mask, false),
            [_, Operand::RegisterList(mask)] => (mask, true),
            _ => return,
        };
        let Some(mut place) = place else { return };
        for number in (0..=SP).filter(|number| mask >> number & 1 != 0) {
            if !loads {
                self.store(executed, place, size, self.registers[number]);
            } else if number != SP {
                self.registers[number] = self.load(executed, place, size);
            }
            place.address += size as u32;
            place.site += ADDRESS_MASK + 1;
        }
    }

    fn fetch(&mut self, executed: &Executed, operand: Operand, place: Option<MemoryOperand>, size: usize) -> Value {
        let mut value = match (operand, place) {
            (_, Some(place)) => return self.load(executed, place, size),
            (Operand::Register(n), _) => self.registers[n],
            (Operand::Immediate(value), _) if is_pointer(executed.machine, value) => {
                Value { taint: [0; 4], base: Some(Base::fixed(value)) }
            }
            (Operand::Pair(a, b), _) => {
                use Operation::*;
                // The high register of a product, or of `DIVxL`, is only written.
                let inputs = if matches!(executed.instruction.operation, Muls | Mulu | Divsl | Divul) { 1 } else { 2 };
                [b, a][..inputs].iter().for_each(|&n| self.consume_register(n));
                self.registers[a] = Value::default();
                Value::default()
            }
            (Operand::Field(offset, width), _) => {
                for part in [offset, width] {
                    if let FieldPart::Register(n) = part {
                        self.consume_register(n);
                    }
                }
                Value::default()
            }
            _ => Value::default(),
        };
        value.taint[size..].fill(0);
        Value { base: value.base.filter(|_| size == 4), ..value }
    }

    fn put(&mut self, executed: &Executed, operand: Operand, place: Option<MemoryOperand>, size: usize, value: Value) {
        match (operand, place) {
            (_, Some(place)) => self.store(executed, place, size, value),
            (Operand::Register(SP), _) => self.consume(&value.taint),
            (Operand::Register(n @ A0..), _) => self.registers[n] = value,
            (Operand::Register(n), _) => {
                self.registers[n].taint[..size].copy_from_slice(&value.taint[..size]);
                self.registers[n].base = value.base;
            }
            _ => self.consume(&value.taint),
        }
    }

    fn load(
        &mut self,
        executed: &Executed,
        MemoryOperand { address, base, site }: MemoryOperand,
        size: usize,
    ) -> Value {
        let mut value = Value::default();
        if (executed.is_local)(address) {
            for (mark, byte) in value.taint.iter_mut().zip((address..address + size as u32).rev()) {
                *mark = self.stacked.get(&byte).copied().unwrap_or(0);
            }
        }
        if size == 4 {
            let long = executed.machine.long(address);
            value.base = match self.stored.get(&address) {
                Some(&stored) => Base::nearest([stored], long),
                None if is_pointer(executed.machine, long) => Some(self.pointers.found(site, base, address, long)),
                None => None,
            };
        }
        value
    }

    fn store(&mut self, executed: &Executed, MemoryOperand { address, .. }: MemoryOperand, size: usize, value: Value) {
        if size == 4 {
            self.stored.insert(address, value.base);
        }
        if !(executed.is_local)(address) {
            return self.consume(&value.taint[..size]);
        }
        for (&mark, byte) in value.taint.iter().zip((address..address + size as u32).rev()) {
            if mark == 0 {
                self.stacked.remove(&byte)
            } else {
                self.stacked.insert(byte, mark)
            };
        }
    }

    fn consume_register(&mut self, number: usize) {
        let taint = self.registers[number].taint;
        self.consume(&taint);
    }

    fn consume(&mut self, taint: &[u8]) {
        self.consume_masked(taint, !0);
    }

    fn consume_masked(&mut self, taint: &[u8], mask: u32) {
        for (byte, &mark) in (0_u8..).zip(taint).filter(|&(byte, &mark)| mark != 0 && mask >> (8 * byte) & 0xFF != 0) {
            // Compilers often put a word in a register and then compute with the whole long. The old upper bytes are
            // then junk, and no argument.
            let is_left_over = (mark - 1) % 4 == byte && taint[0] != mark - byte;
            self.used |= u64::from(!is_left_over) << (mark - 1);
        }
    }
}
