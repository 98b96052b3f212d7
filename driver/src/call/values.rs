//! Expressions, with their errors worded for the front end.

use spellbound_debug::expression::{Block, Environment, Scope, ValueError};
use spellbound_emu::{ADDRESS_SPACE, Machine};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::Setting;

/// All that a value or a `SPEC` may refer to.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub context: &'a Context,
    pub scope: Scope<'a>,
}

impl<'a> Values<'a> {
    pub fn new(context: &'a Context, environment: &'a Environment, machine: &'a Machine) -> Self {
        Self { context, scope: environment.scope(machine) }
    }

    pub fn value(self, text: &str) -> Result<i64> {
        self.scope.value(text).map_err(|error| self.explain(error))
    }

    /// A value that fits in so many bytes, with or without a sign.
    pub fn sized(self, text: &str, bytes: usize) -> Result<u32> {
        self.scope.sized(text, bytes).map_err(|error| self.explain(error))
    }

    pub fn address(self, text: &str) -> Result<u32> {
        self.scope.address(text).map_err(|error| self.explain(error))
    }

    /// The block that is written as `@NAME`.
    pub fn block(self, text: &str) -> Result<&'a Block> {
        let block = text.strip_prefix('@').and_then(|name| self.scope.environment.block(name));
        block.ok_or_else(|| Error::input(format!("{text} is not the @NAME of a block")))
    }

    /// The bytes at an address that is written as an expression.
    pub fn memory(self, address: &str, length: usize) -> Result<Vec<u8>> {
        if length > ADDRESS_SPACE {
            return Err(Error::input(format!("{length} bytes are more than the guest can address")));
        }
        Ok(self.read(self.address(address)?, length))
    }

    pub fn read(self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.scope.machine.read_memory(address, &mut bytes);
        bytes
    }

    fn explain(self, error: ValueError) -> Error {
        match &error {
            ValueError::NoBlock(name) => {
                let setting = self.context.setting_as(Setting::Block, format_args!("{name}=SPEC"));
                Error::input(format!("{error}; make one with {setting}"))
            }
            _ => Error::input(error),
        }
    }
}
