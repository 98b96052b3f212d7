//! Bitplanes in a guest's memory.

use std::fmt::Display;

use spellbound_debug::expression::{self, Scope, ValueError};
use spellbound_emu::ADDRESS_SPACE;
use spellbound_media::text::number;
use spellbound_picture::{Bitplanes, Indexed};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::Setting;

/// Where some bitplanes start: an expression such as `0x21000` or `l[Game+0x1200]`, whose module may load later.
#[derive(Clone, Debug)]
pub struct Address(String);

impl From<u32> for Address {
    fn from(address: u32) -> Self {
        Self(address.to_string())
    }
}

impl From<&str> for Address {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl Address {
    pub(crate) fn resolve(&self, context: &Context, scope: Scope) -> Result<u32> {
        // A plain location needs no quotes, whatever its file is called.
        let location = self.0.rsplit_once('+').and_then(|(module, offset)| Some((module, number(offset)?)));
        let address = location.and_then(|(module, offset)| scope.machine.resolve(module, offset));
        let frame = scope.machine.frames().saturating_sub(1);
        address.map_or_else(|| scope.address(&self.0), Ok).map_err(|cause| match (location, &cause) {
            (Some(_), ValueError::Invalid { cause: expression::Error::Unknown(_), .. }) => {
                error(context, format_args!("{} is not loaded in frame {frame}", self.0))
            }
            _ => error(context, format_args!("in frame {frame}, {cause}")),
        })
    }

    /// Reads the bitplanes that are there now.
    pub fn read(&self, context: &Context, scope: Scope, shape: Bitplanes) -> Result<Indexed> {
        let (machine, start, size) = (scope.machine, self.resolve(context, scope)?, shape.size());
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
