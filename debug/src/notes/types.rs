//! The types of data: numbers, pointers, arrays and records.

use spellbound_media::text::is_identifier;

use crate::peek::{ADDRESS_MASK, Width};

/// No data can be larger than the address space.
pub const MAX_SIZE: u32 = ADDRESS_MASK + 1;
/// This bounds every recursion over a type.
const MAX_SUFFIXES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Integer(Width),
    /// A byte of text.
    Char,
    /// A byte of which nothing is known.
    Void,
    Pointer(Box<Self>),
    Array(Box<Self>, Count),
    /// An index into the records of all the notes.
    Record(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    Fixed(u32),
    /// A field of the same record holds it, or an argument of the same function.
    Field(String),
    Unknown,
}

#[derive(Clone)]
pub struct Record {
    pub name: String,
    pub size: u32,
    pub comment: Option<String>,
    pub fields: Vec<Field>,
    pub has_pointers: bool,
    /// How deeply records are nested in this one.
    pub depth: u32,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub offset: u32,
    pub ty: Type,
    pub comment: Option<String>,
}

/// An offset or a count: decimal, or hexadecimal after `0x` or `$`.
pub fn number(text: &str) -> Option<u32> {
    spellbound_media::text::number(text.trim()).filter(|&it| it <= MAX_SIZE)
}

impl Type {
    pub fn basic(name: &str) -> Option<Self> {
        let bytes = match name {
            "char" => return Some(Self::Char),
            "void" => return Some(Self::Void),
            "u8" | "s8" => 1,
            "u16" | "s16" => 2,
            "u32" | "s32" => 4,
            _ => return None,
        };
        Some(Self::Integer(Width { bytes, signed: name.starts_with('s') }))
    }

    /// A name, and then any of `*` and `[COUNT]`. As in C, `u8[3][64]` is three rows of 64.
    pub fn parse(text: &str, record: impl FnOnce(&str) -> Option<Self>) -> Result<Self, String> {
        let (name, mut rest) = text.split_at(text.find(['*', '[']).unwrap_or(text.len()));
        let name = name.trim();
        let mut ty = Self::basic(name).or_else(|| record(name)).ok_or_else(|| {
            format!("there is no type {name:?}; write u8, s8, u16, s16, u32, s32, char, void or a record's name")
        })?;
        let bad = || format!("{:?} is not a type such as s16, Vertex*, Vertex[8] or Model*[4]", text.trim());
        if rest.matches(['*', '[']).count() > MAX_SUFFIXES {
            return Err(bad());
        }
        loop {
            let mut counts = Vec::new();
            while let Some((count, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                counts.push(Count::parse(count.trim()).ok_or_else(bad)?);
                rest = after.trim_start();
            }
            if counts.iter().skip(1).any(|count| !matches!(count, Count::Fixed(_))) {
                return Err(format!("only the first count of {} may be left open", text.trim()));
            }
            ty = counts.into_iter().rev().fold(ty, |element, count| Self::Array(element.into(), count));
            match rest.strip_prefix('*') {
                Some(after) => (ty, rest) = (Self::Pointer(ty.into()), after.trim_start()),
                None if rest.is_empty() => return Ok(ty),
                None => return Err(bad()),
            }
        }
    }

    /// The type as [`Type::parse`] reads it.
    pub fn text(&self, records: &[Record]) -> String {
        match self {
            Self::Integer(width) => format!("{}{}", if width.signed { 's' } else { 'u' }, 8 * width.bytes),
            Self::Char => "char".into(),
            Self::Void => "void".into(),
            Self::Pointer(target) => target.text(records) + "*",
            Self::Record(id) => records[*id].name.clone(),
            Self::Array(..) => {
                let (mut element, mut counts) = (self, String::new());
                while let Self::Array(inner, count) = element {
                    (element, counts) = (inner, format!("{counts}[{}]", count.text()));
                }
                element.text(records) + &counts
            }
        }
    }

    /// The width of a type that fits in a register.
    pub fn width(&self) -> Option<Width> {
        match self {
            Self::Integer(width) => Some(*width),
            Self::Char | Self::Void => Some(Width { bytes: 1, signed: false }),
            Self::Pointer(_) => Some(Width::LONG),
            Self::Array(..) | Self::Record(_) => None,
        }
    }

    /// An array whose count is open takes no room.
    pub fn size(&self, records: &[Record]) -> u32 {
        match self {
            Self::Array(element, Count::Fixed(count)) => element.size(records).saturating_mul(*count),
            Self::Record(id) => records[*id].size,
            _ => self.width().map_or(0, |width| width.bytes),
        }
    }

    /// The 68000 needs everything but bytes to be at an even address.
    pub fn alignment(&self) -> u32 {
        match self {
            Self::Array(element, _) => element.alignment(),
            _ => self.width().map_or(2, |width| width.bytes.min(2)),
        }
    }

    /// The record that it is, or that it is an array of.
    pub fn held_record(&self) -> Option<usize> {
        match self {
            Self::Array(element, _) => element.held_record(),
            Self::Record(id) => Some(*id),
            _ => None,
        }
    }

    pub fn has_pointers(&self, records: &[Record]) -> bool {
        match self {
            Self::Pointer(target) => **target != Self::Void,
            Self::Array(element, _) => element.has_pointers(records),
            Self::Record(id) => records[*id].has_pointers,
            _ => false,
        }
    }

    /// The type itself, then what it points to or is an array of, and so on.
    pub fn levels(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |ty| match ty {
            Self::Pointer(inner) | Self::Array(inner, _) => Some(&**inner),
            _ => None,
        })
    }

    /// The fields by which its arrays are counted.
    pub fn counters(&self) -> impl Iterator<Item = &str> {
        self.levels().filter_map(|ty| if let Self::Array(_, Count::Field(name)) = ty { Some(&name[..]) } else { None })
    }

    /// The type with the present values of those fields in place of their names.
    pub fn counted(&self, count_of: &dyn Fn(&str) -> u32) -> Self {
        match self {
            Self::Pointer(target) => Self::Pointer(target.counted(count_of).into()),
            Self::Array(element, count) => {
                let count = if let Count::Field(name) = count { Count::Fixed(count_of(name)) } else { count.clone() };
                Self::Array(element.counted(count_of).into(), count)
            }
            other => other.clone(),
        }
    }
}

impl Count {
    fn parse(text: &str) -> Option<Self> {
        match text {
            "" => Some(Self::Unknown),
            _ if is_identifier(text) => Some(Self::Field(text.into())),
            _ => number(text).map(Self::Fixed),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Fixed(count) => count.to_string(),
            Self::Field(name) => name.clone(),
            Self::Unknown => String::new(),
        }
    }
}
