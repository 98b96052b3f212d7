//! Bitplanes in a guest's memory.

use std::fmt::Display;
use std::str::FromStr;

use spellbound_emu::{ADDRESS_SPACE, Machine};
use spellbound_media::text::number;
use spellbound_picture::{Bitplanes, Indexed};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::Setting;

/// Where some bitplanes start: a number, or a location such as `Game+0x1200`, whose module may load later.
#[derive(Clone, Debug)]
pub struct Address {
    module: Option<String>,
    offset: u32,
}

impl From<u32> for Address {
    fn from(offset: u32) -> Self {
        Self { module: None, offset }
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (module, offset) = text.rsplit_once('+').map_or((None, text), |(name, offset)| (Some(name.into()), offset));
        Ok(Self { module, offset: number(offset).ok_or("write an address such as 0x21000 or Game+0x1200")? })
    }
}

impl Address {
    pub(crate) fn resolve(&self, context: &Context, machine: &Machine) -> Result<u32> {
        let Self { module: Some(module), offset } = self else { return Ok(self.offset) };
        let frame = machine.frames().saturating_sub(1);
        let absent = || error(context, format_args!("{module}+{offset:#x} is not loaded in frame {frame}"));
        machine.resolve(module, *offset).ok_or_else(absent)
    }

    /// Reads the bitplanes that are there now.
    pub fn read(&self, context: &Context, machine: &Machine, shape: Bitplanes) -> Result<Indexed> {
        let (start, size) = (self.resolve(context, machine)?, shape.size());
        if start as usize + size > ADDRESS_SPACE {
            return Err(error(context, format_args!("the {size} bytes from {start:#x} run past the end of memory")));
        }
        let mut bytes = vec![0; size];
        machine.read_memory(start, &mut bytes);
        if !machine.is_ram(start) && bytes.iter().all(|&byte| byte == 0) {
            return Err(error(context, format_args!("this machine has no memory at {start:#x}")));
        }
        shape.decode(&bytes).map_err(Error::input)
    }
}

fn error(context: &Context, cause: impl Display) -> Error {
    Error::input(format!("{}: {cause}", context.setting(Setting::Address)))
}
