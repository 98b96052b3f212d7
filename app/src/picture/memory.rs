//! Bitplanes in a guest's memory.

use spellbound_emu::{ADDRESS_SPACE, Machine};
use spellbound_picture::{Bitplanes, Indexed};

use spellbound_driver::Error;

/// A number, or a place in a module, such as `Game+0x1200`.
#[derive(Clone)]
pub struct Address {
    module: Option<String>,
    offset: u32,
}

/// Decimal, or hex after `0x` or `$`.
pub fn number(text: &str) -> Result<u32, &'static str> {
    spellbound_media::text::number(text).ok_or("write a number: decimal, 0x or $")
}

pub fn address(text: &str) -> Result<Address, &'static str> {
    let (module, offset) = text.rsplit_once('+').map_or((None, text), |(module, offset)| (Some(module.into()), offset));
    Ok(Address { module, offset: number(offset).map_err(|_| "write an address such as 0x21000 or Game+0x1200")? })
}

impl Address {
    pub fn resolve(&self, machine: &Machine) -> Result<u32, Error> {
        match &self.module {
            None => Ok(self.offset),
            Some(module) => machine.resolve(module, self.offset).ok_or_else(|| {
                let frame = machine.frames().saturating_sub(1);
                Error::input(format!("--address: {module}+{:#x} is not loaded in frame {frame}", self.offset))
            }),
        }
    }

    pub fn read(&self, machine: &Machine, shape: Bitplanes) -> Result<Indexed, Error> {
        let start = self.resolve(machine)?;
        if start as usize + shape.size() > ADDRESS_SPACE {
            return Err(Error::input(format!(
                "--address: the {} bytes from {start:#x} run past the end of memory",
                shape.size()
            )));
        }
        let mut bytes = vec![0; shape.size()];
        machine.read_memory(start, &mut bytes);
        if !machine.is_ram(start) && bytes.iter().all(|&byte| byte == 0) {
            return Err(Error::input(format!("--address: this machine has no memory at {start:#x}")));
        }
        shape.decode(&bytes).map_err(Error::input)
    }
}
