//! The schema of a type: a line for each thing that it can store, found by asking its `Deserialize` what it wants.
//!
//! No whole value is ever made, because a state's types refuse made-up ones. Each probe leads the type down one path of
//! fields, variants and items, notes what it asks for at the end, and gives up. The names of Rust types are left out,
//! since they are not stored.

use std::any::type_name;
use std::cell::RefCell;

use serde::de::value::{Error, StrDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};

/// A longer tuple is an array, and its first item stands for all.
const MAX_TUPLE_LEN: usize = 6;

pub fn of<T: DeserializeOwned>() -> Vec<String> {
    let mut lines = Vec::new();
    explore::<T>("", &[], &[], &mut lines);
    lines.sort();
    lines
}

fn explore<T: DeserializeOwned>(name: &str, path: &[usize], outer: &[&str], lines: &mut Vec<String>) {
    let found = RefCell::default();
    let error = T::deserialize(Probe { path: Some(path), found: &found }).err();
    match found.into_inner().unwrap_or_else(|| panic!("{name} cannot be reached: {error:?}")) {
        Shape::Leaf(kind) => lines.push(format!("field {name} {kind}")),
        Shape::Parts(of, _) if outer.contains(&of) => lines.push(format!("field {name} recursive")),
        Shape::Parts(of, parts) => {
            for (index, part) in parts.iter().enumerate() {
                explore::<T>(&format!("{name}{part}"), &[path, &[index]].concat(), &[outer, &[of]].concat(), lines);
            }
        }
    }
}

enum Shape {
    Leaf(&'static str),
    /// The visitor's type, by which recursion is seen, and what each part adds to the name.
    Parts(&'static str, Vec<String>),
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    /// Off the path, there is none. An item of a tuple or a key that comes before the path is then answered with zeros.
    path: Option<&'a [usize]>,
    found: &'a RefCell<Option<Shape>>,
}

impl Probe<'_> {
    /// Ends the probe if it has arrived. Otherwise it gives the part to go into, and the probe for that.
    fn visit(self, shape: impl FnOnce() -> Shape) -> Result<(usize, Self), Error> {
        match self.path {
            None => Ok((0, self)),
            Some([index, rest @ ..]) => Ok((*index, Self { path: Some(rest), ..self })),
            Some([]) => {
                self.found.replace(Some(shape()));
                Err(Error::custom("arrived"))
            }
        }
    }

    fn enter<V>(self, parts: impl IntoIterator<Item = impl ToString>) -> Result<(usize, Self), Error> {
        self.visit(|| Shape::Parts(type_name::<V>(), parts.into_iter().map(|part| part.to_string()).collect()))
    }

    fn zeros(self) -> Self {
        Self { path: None, ..self }
    }
}

macro_rules! leaves {
    ($($method:ident $kind:literal $visit:ident($($zero:expr)?),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.visit(|| Shape::Leaf($kind)).and_then(|_| visitor.$visit($($zero)?))
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    leaves! {
        deserialize_bool "bool" visit_bool(false),
        deserialize_u8 "u8" visit_u8(0),
        deserialize_u16 "u16" visit_u8(0),
        deserialize_u32 "u32" visit_u8(0),
        deserialize_u64 "u64" visit_u8(0),
        deserialize_u128 "u128" visit_u8(0),
        deserialize_i8 "i8" visit_u8(0),
        deserialize_i16 "i16" visit_u8(0),
        deserialize_i32 "i32" visit_u8(0),
        deserialize_i64 "i64" visit_u8(0),
        deserialize_f32 "f32" visit_u8(0),
        deserialize_f64 "f64" visit_u8(0),
        deserialize_char "char" visit_char(' '),
        deserialize_str "text" visit_str(""),
        deserialize_string "text" visit_str(""),
        deserialize_bytes "bytes" visit_bytes(&[]),
        deserialize_byte_buf "bytes" visit_bytes(&[]),
        deserialize_unit "nothing" visit_unit(),
        deserialize_any "anything" visit_unit(),
        deserialize_identifier "anything" visit_unit(),
        deserialize_ignored_any "anything" visit_unit(),
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.path.is_none() { visitor.visit_none() } else { visitor.visit_some(self.enter::<V>(["?"])?.1) }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let probe = self.enter::<V>(["[]"])?.1;
        visitor.visit_seq(Items { left: probe.path.iter().len(), before: 0, probe })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        let is_array = length > MAX_TUPLE_LEN || type_name::<V::Value>().starts_with('[');
        let items = (0..length).map(|item| format!(".{item}"));
        let (before, probe) =
            if is_array { self.enter::<V>([format!("[{length}]")])? } else { self.enter::<V>(items)? };
        visitor.visit_seq(Items { left: length, before, probe })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let (part, probe) = self.enter::<V>(["{key}", "{value}"])?;
        visitor.visit_map(Pair { name: None, key: if part == 0 { probe } else { probe.zeros() }, value: probe })
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: &[&str], visitor: V) -> Result<V::Value, Error> {
        if self.path.is_none() {
            return visitor.visit_seq(Items { left: fields.len(), before: 0, probe: self });
        }
        let (index, probe) = self.enter::<V>(fields.iter().map(|field| format!(".{field}")))?;
        visitor.visit_map(Pair { name: Some(fields[index]), key: probe, value: probe })
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: &[&str], visitor: V) -> Result<V::Value, Error> {
        let (index, probe) = self.enter::<V>(variants.iter().map(|variant| format!("::{variant}")))?;
        visitor.visit_enum(Variant(variants[index], probe))
    }
}

struct Items<'a> {
    left: usize,
    /// How many come before the one on the path.
    before: usize,
    probe: Probe<'a>,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        let probe = if self.before > 0 { self.probe.zeros() } else { self.probe };
        (self.left, self.before) = (left, self.before.saturating_sub(1));
        seed.deserialize(probe).map(Some)
    }
}

/// A field, which has a name, or an entry of a map. Off the path a map is empty.
struct Pair<'a> {
    name: Option<&'a str>,
    key: Probe<'a>,
    value: Probe<'a>,
}

impl<'de> MapAccess<'de> for Pair<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        match self.name {
            Some(name) => seed.deserialize(StrDeserializer::new(name)).map(Some),
            None => self.value.path.map(|_| seed.deserialize(self.key)).transpose(),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.value)
    }
}

struct Variant<'a>(&'a str, Probe<'a>);

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(StrDeserializer::new(self.0))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.1.visit(|| Shape::Leaf("nothing")).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.1)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.1.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Error> {
        self.1.deserialize_struct("", fields, visitor)
    }
}
