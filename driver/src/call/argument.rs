//! The three kinds of argument. Each is read from the text that a user writes, and displays as that text.
//!
//! Their values stay text until the call is made, because they may refer to blocks and to the guest's memory.

use std::fmt::{self, Display};
use std::str::FromStr;

use spellbound_debug::calls::{Bytes, Registers};
use spellbound_media::text::is_identifier;

use super::spec;
use super::values::Values;
use crate::error::{Error, Result};

/// X, N, Z, V and C in the status register.
const CONDITION_CODES: u32 = 0x1F;

/// A register that a call may be given: D0 to D7, A0 to A6, or the condition codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(
    /// Its place in [`Registers::NAMES`].
    pub(super) usize,
);

/// A value for a register, such as `d0=30`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisterValue {
    /// The register.
    pub register: Register,
    /// An expression.
    pub value: String,
}

/// Words or longs to push, such as `w:1,2` or `l:@p`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Push {
    /// 2 or 4.
    pub(super) size: usize,
    pub(super) values: String,
}

/// A block to put in chip RAM, such as `p=w:1,2,3/zero:8`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockSpec {
    pub(super) name: String,
    pub(super) spec: String,
}

impl Register {
    pub(super) const CCR: Self = Self(16);

    /// Puts a value in it. The condition codes leave the rest of the status register as it is.
    pub(crate) fn set(self, registers: &mut Registers, value: u32) {
        let slot = &mut registers.0[self.0];
        *slot = if self == Self::CCR { *slot & !CONDITION_CODES | value } else { value };
    }
}

impl RegisterValue {
    /// A value for the register of this name. The value is a number, or the text of an expression.
    pub fn new(register: &str, value: impl ToString) -> Result<Self> {
        Ok(Self { register: register.parse()?, value: value.to_string() })
    }

    pub(crate) fn evaluate(&self, values: Values) -> Result<u32> {
        match values.sized(&self.value, 4)? {
            value if self.register == Register::CCR && value > CONDITION_CODES => {
                Err(Error::input(format!("{} is more than the condition codes, which are 0 to 31", self.value)))
            }
            value => Ok(value),
        }
    }
}

impl BlockSpec {
    /// A block whose content is written as a `SPEC`, such as `w:1,2,3/zero:8`.
    pub fn new(name: &str, spec: impl Into<String>) -> Result<Self> {
        validate_name(name).map(|()| Self { name: name.into(), spec: spec.into() })
    }

    /// A block that holds these bytes.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::new(name, format!("hex:{}", Bytes(bytes.into())))
    }
}

/// Makes sure that a block or a variable may have this name.
pub(super) fn validate_name(name: &str) -> Result<()> {
    if is_identifier(name) {
        return Ok(());
    }
    Err(Error::input(format!("{name:?} is not a name: use letters, digits and _, and start with a letter")))
}

impl FromStr for Register {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match Registers::NAMES.iter().position(|it| it.eq_ignore_ascii_case(name)) {
            Some(15) => {
                Err(Error::input("the stack pointer cannot be set; give d0 to d7, a0 to a6, or ccr, or fill the stack"))
            }
            Some(number) => Ok(Self(number)),
            None if name.eq_ignore_ascii_case("ccr") => Ok(Self::CCR),
            None => Err(Error::input(format!("there is no register {name:?}: give d0 to d7, a0 to a6, or ccr"))),
        }
    }
}

impl FromStr for RegisterValue {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let pair = text.split_once('=').ok_or_else(|| Error::input("write a register and a value, such as d0=30"))?;
        Self::new(pair.0, pair.1)
    }
}

impl FromStr for Push {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once(':').and_then(|(kind, values)| Some((spec::size_of(kind)?, values))) {
            Some((size @ 2.., values)) => Ok(Self { size, values: values.into() }),
            _ => Err(Error::input("write w:VALUE for a word, or l:VALUE for a long")),
        }
    }
}

impl FromStr for BlockSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let advice = || Error::input("write a name and its content, such as p=w:1,2,3");
        let (name, spec) = text.split_once('=').ok_or_else(advice)?;
        Self::new(name, spec)
    }
}

impl Display for RegisterValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = if self.register == Register::CCR { "ccr" } else { Registers::NAMES[self.register.0] };
        write!(out, "{name}={}", self.value)
    }
}

impl Display for Push {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", if self.size == 2 { 'w' } else { 'l' }, self.values)
    }
}

impl Display for BlockSpec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={}", self.name, self.spec)
    }
}
