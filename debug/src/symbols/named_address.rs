//! An address as the user knows it.

use std::fmt;

use serde::Serialize;

/// An address, with its location and the name of what is there. It is displayed as `math.library+0x182 <Project+0x8>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NamedAddress {
    /// The address.
    pub address: u32,
    /// The module that it lies in.
    pub module: Option<String>,
    /// The address as `module+offset`, or bare outside every module.
    pub location: String,
    /// The variable, nearest symbol, chip register or jump table entry that is there.
    pub name: Option<String>,
}

impl fmt::Display for NamedAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.name {
            Some(name) => f.pad(&format!("{} <{name}>", self.location)),
            None => f.pad(&self.location),
        }
    }
}
