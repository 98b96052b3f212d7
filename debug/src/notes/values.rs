//! Values that have a type: their fields and elements, their contents, and which of them an address is in.

use std::collections::VecDeque;

use spellbound_emu::Machine;

use super::data::Data;
use super::types::{Count, Field, MAX_SIZE, Record, Type};
use crate::peek::{ADDRESS_MASK, Peek};

const MAX_ELEMENTS: u32 = 16;
const MAX_TEXT_LEN: u32 = 80;
/// How many records and pointers are looked at to find a name for an address.
const MAX_SEARCHED: usize = 400;

#[derive(Clone, Debug)]
pub struct Value {
    /// For a record or an array, its address.
    pub number: u32,
    pub ty: Option<Type>,
    /// Where it is in memory.
    pub address: Option<u32>,
    /// Whether its address, or else its number, depends on registers or memory and not only on where files are loaded.
    pub is_volatile: bool,
}

impl Value {
    pub fn plain(number: u32, is_volatile: bool) -> Self {
        Self { number, ty: None, address: None, is_volatile }
    }

    pub fn at(machine: &Machine, address: u32, ty: Type, is_volatile: bool) -> Self {
        let address = address & ADDRESS_MASK;
        let number = ty.width().map_or(address, |width| width.extend(machine.number(address, width.bytes)));
        Self { number, ty: Some(ty), address: Some(address), is_volatile }
    }

    /// Its number, as a number or a pointer of this type.
    pub fn cast(&self, ty: Type) -> Self {
        let number = ty.width().map_or(self.number, |width| width.extend(self.number));
        Self { ty: Some(ty), ..Self::plain(number, self.has_volatile_number()) }
    }

    /// Its number, as the count of an array.
    pub fn count(&self) -> u32 {
        self.number.cast_signed().max(0).cast_unsigned().min(MAX_SIZE)
    }

    pub fn has_volatile_number(&self) -> bool {
        self.is_volatile || self.address.is_some() && self.ty.as_ref().is_some_and(|ty| ty.width().is_some())
    }

    /// What a pointer leads to.
    pub fn target(&self, machine: &Machine) -> Option<Self> {
        let Some(Type::Pointer(target)) = &self.ty else { return None };
        Some(Self::at(machine, self.number, (**target).clone(), self.has_volatile_number()))
    }

    /// The record or array that it is or leads to.
    fn aggregate(&self, machine: &Machine) -> Option<(Self, Type)> {
        let value = self.target(machine).unwrap_or_else(|| self.clone());
        value.ty.clone().filter(|ty| ty.width().is_none()).map(|ty| (value, ty))
    }

    /// The record that it is or leads to.
    pub fn record<'a>(&self, machine: &Machine, records: &'a [Record]) -> Option<(Self, &'a Record)> {
        let (value, Type::Record(id)) = self.aggregate(machine)? else { return None };
        Some((value, &records[id]))
    }

    /// A field of the record that this value is.
    pub fn field(&self, machine: &Machine, record: &Record, field: &Field) -> Self {
        let at = |field: &Field, ty| Self::at(machine, self.number + field.offset, ty, self.is_volatile);
        let count_of = |name: &str| {
            let counter = record.fields.iter().find(|it| it.name == name);
            counter.map_or(0, |it| at(it, it.ty.clone()).count())
        };
        at(field, field.ty.counted(&count_of))
    }

    /// An element of an array, or of what a pointer points to. As in C, the index is not checked.
    pub fn element(&self, machine: &Machine, records: &[Record], index: u32) -> Option<Self> {
        let (first, ty) = match self.aggregate(machine) {
            Some((array, Type::Array(element, _))) => (array, *element),
            _ => self.target(machine).and_then(|first| first.ty.clone().map(|ty| (first, ty)))?,
        };
        let address = first.address?.wrapping_add(index.wrapping_mul(ty.size(records)));
        Some(Self::at(machine, address, ty, first.is_volatile))
    }

    /// The contents of the record, array or text that it is or points to, in at most `budget` parts.
    pub fn contents(&self, machine: &Machine, records: &[Record], mut budget: u32) -> Option<Data> {
        match &self.ty {
            _ if self.number == 0 && self.ty.as_ref()?.width().is_some() => None,
            Some(Type::Pointer(target)) if **target == Type::Char => {
                Some(Data::Text(machine.text(self.number, MAX_TEXT_LEN)))
            }
            _ => Some(self.aggregate(machine)?.0.data(machine, records, &mut budget)),
        }
    }

    /// Reads it without following pointers. It and each of its parts take one from the `budget`.
    pub fn data(&self, machine: &Machine, records: &[Record], budget: &mut u32) -> Data {
        *budget = budget.saturating_sub(1);
        let mut read = |part: Self| (*budget > 0).then(|| part.data(machine, records, budget));
        match &self.ty {
            Some(Type::Record(id)) => {
                let record = &records[*id];
                let field = |it: &Field| Some((it.name.clone(), read(self.field(machine, record, it))?));
                let fields: Vec<_> = record.fields.iter().map_while(field).collect();
                Data::Record { truncated: fields.len() < record.fields.len(), fields }
            }
            Some(Type::Array(element, count)) => {
                let count = if let Count::Fixed(count) = count { Some(*count) } else { None };
                match (&**element, count) {
                    (Type::Char, _) => {
                        Data::Text(machine.text(self.number, count.unwrap_or(u32::MAX).min(MAX_TEXT_LEN)))
                    }
                    (Type::Void, Some(count)) => Data::Bytes(count),
                    _ => {
                        let indices = 0..count.unwrap_or(1).min(MAX_ELEMENTS);
                        let elements: Vec<_> =
                            indices.map_while(|it| read(self.element(machine, records, it)?)).collect();
                        Data::Array { truncated: count != Some(elements.len() as u32), elements }
                    }
                }
            }
            Some(Type::Pointer(_)) => Data::Pointer(self.number),
            Some(Type::Integer(width)) if !width.signed => Data::Number(self.number.into()),
            _ => Data::Number(self.number.cast_signed().into()),
        }
    }

    /// An expression such as `vertex[3].z` for the `span` bytes at an address, which starts at one of these variables.
    /// The one that follows the fewest pointers is chosen.
    pub fn path_to(
        machine: &Machine,
        records: &[Record],
        variables: Vec<(String, Self)>,
        address: u32,
        span: u32,
    ) -> Option<String> {
        let (mut waiting, mut room) = (VecDeque::from(variables), MAX_SEARCHED);
        while let Some((path, value)) = waiting.pop_front() {
            let Some(ty) = &value.ty else { continue };
            if value.address.is_some_and(|start| address.wrapping_sub(start) < value.extent(machine, records)) {
                return Some(value.descend(machine, records, path, address, span));
            }
            let before = waiting.len();
            match ty {
                _ if room == 0 || value.number == 0 || !ty.has_pointers(records) => {}
                Type::Pointer(target) => {
                    let path = if target.width().is_some() { path + "[0]" } else { path };
                    waiting.extend(value.target(machine).map(|target| (path, target)));
                }
                Type::Record(id) => {
                    let fields = records[*id].fields.iter().filter(|field| field.ty.has_pointers(records)).take(room);
                    waiting.extend(
                        fields.map(|it| (format!("{path}.{}", it.name), value.field(machine, &records[*id], it))),
                    );
                }
                Type::Array(_, Count::Fixed(count)) => {
                    let element = |index| Some((format!("{path}[{index}]"), value.element(machine, records, index)?));
                    waiting.extend((0..*count).take(room / 2).filter_map(element));
                }
                _ => {}
            }
            room -= waiting.len() - before;
        }
        None
    }

    /// Its size, with the array that a record may end in.
    pub fn extent(&self, machine: &Machine, records: &[Record]) -> u32 {
        let Some(ty) = &self.ty else { return 0 };
        let Type::Record(id) = ty else { return ty.size(records) };
        let counted = records[*id].fields.iter().filter(|field| field.ty.counters().next().is_some());
        let end =
            |it: &Field| it.offset.saturating_add(self.field(machine, &records[*id], it).extent(machine, records));
        counted.map(end).fold(records[*id].size, u32::max)
    }

    fn descend(&self, machine: &Machine, records: &[Record], path: String, address: u32, span: u32) -> String {
        let within = address - self.address.unwrap_or(address);
        let part = match &self.ty {
            _ if within == 0 && (span == 0 || span == self.extent(machine, records)) => None,
            Some(Type::Array(element, _)) if **element != Type::Void => {
                let index = within / element.size(records).max(1);
                self.element(machine, records, index).map(|part| (format!("[{index}]"), part))
            }
            Some(Type::Record(id)) => records[*id].fields.iter().find_map(|field| {
                let (inside, part) = (within.checked_sub(field.offset)?, self.field(machine, &records[*id], field));
                (inside < part.extent(machine, records)).then(|| (format!(".{}", field.name), part))
            }),
            _ => None,
        };
        match part {
            Some((step, part)) => part.descend(machine, records, path + &step, address, span),
            None if within == 0 => path,
            None => format!("{path}+{within:#x}"),
        }
    }
}
