//! The registers at a call's start or end.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use spellbound_emu::Machine;

use crate::peek::Peek;

/// D0 to A7, and then the status register. They are an array in a recording, and have their names in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers(pub [u32; 17]);

impl Registers {
    /// The registers' names, in the order of the array.
    pub const NAMES: [&str; 17] =
        ["d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "sr"];

    /// The machine's present registers.
    pub fn of(machine: &Machine) -> Self {
        let (general, sr) = (machine.general_registers(), machine.registers().sr.into());
        Self(std::array::from_fn(|number| general.get(number).copied().unwrap_or(sr)))
    }

    /// Gives them to the CPU, and has it go on at `pc`.
    pub fn load(&self, machine: &mut Machine, pc: u32) {
        let mut registers = machine.registers();
        // The mode decides which stack pointer A7 is.
        registers.sr = self.0[16] as u16;
        machine.set_registers(&registers);
        registers = machine.registers();
        registers.d.copy_from_slice(&self.0[..8]);
        registers.a.copy_from_slice(&self.0[8..16]);
        registers.pc = if pc == machine.pc() { registers.pc } else { pc };
        machine.set_registers(&registers);
    }
}

impl Serialize for Registers {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if !out.is_human_readable() {
            return self.0.serialize(out);
        }
        let mut fields = out.serialize_struct("Registers", Self::NAMES.len())?;
        Self::NAMES.into_iter().zip(&self.0).try_for_each(|(name, value)| fields.serialize_field(name, value))?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Registers {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(RegistersVisitor)
    }
}

struct RegistersVisitor;

impl<'de> Visitor<'de> for RegistersVisitor {
    type Value = Registers;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("the registers d0 to a7, and sr")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, values: A) -> Result<Registers, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(values)).map(Registers)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Registers, A::Error> {
        let mut registers = Registers::default();
        while let Some((name, value)) = fields.next_entry::<String, u32>()? {
            let number = Registers::NAMES.iter().position(|known| *known == name);
            registers.0[number.ok_or_else(|| Error::unknown_field(&name, &Registers::NAMES))?] = value;
        }
        Ok(registers)
    }
}
