//! Limits on the fields of a saved state, for `#[serde(deserialize_with)]`. A field needs one if it is an index, a
//! divisor or a size.

use serde::de::{Deserialize, Deserializer, Error};

/// A colour clock that no run reaches, and on which arithmetic is still safe.
pub const MAX_TIME: i64 = 1 << 48;

/// A number from `MIN` to `MAX`.
pub fn within<'de, D, T, const MIN: i64, const MAX: i64>(from: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: TryFrom<i64>,
{
    let number = i64::deserialize(from)?;
    let fitting = T::try_from(number).ok().filter(|_| (MIN..=MAX).contains(&number));
    fitting.ok_or_else(|| Error::custom(format!("it has {number} where {MIN} to {MAX} belongs")))
}

/// Something whose fields depend on each other, and so can be checked only together.
pub trait Validate {
    fn is_valid(&self) -> bool;
}

impl<T: Validate> Validate for Vec<T> {
    fn is_valid(&self) -> bool {
        self.iter().all(T::is_valid)
    }
}

/// Refuses a value that is not valid.
pub fn validate<'de, D: Deserializer<'de>, T: Deserialize<'de> + Validate>(from: D) -> Result<T, D::Error> {
    Some(T::deserialize(from)?).filter(T::is_valid).ok_or_else(|| Error::custom("the OS's parts do not fit together"))
}
