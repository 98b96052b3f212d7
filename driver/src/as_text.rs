//! For `#[serde(with)]`: a list whose items are stored as the text that a user writes for them.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(items: &[impl Display], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(items.iter().map(ToString::to_string))
}

pub fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    Vec::<String>::deserialize(input)?.iter().map(|text| text.parse().map_err(Error::custom)).collect()
}
