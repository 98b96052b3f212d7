//! Splitting a line of text into expressions.

use spellbound_emu::Machine;

use super::Result;
use crate::expression::{Expression, Parser, registers};

/// Takes expressions from a line, from left to right, for a front end that reads commands. A comma between two is
/// optional. Each is checked for syntax and returned as its text, to be evaluated later.
#[derive(Clone)]
pub struct Arguments<'a>(Parser<'a>);

impl<'a> Arguments<'a> {
    /// The machine tells whether a hyphen is a minus sign or a part of a loaded module's name.
    pub fn new(text: &'a str, machine: &Machine) -> Result<Self> {
        Ok(Self(Parser::new(text, machine)?))
    }

    /// Takes the next expression.
    pub fn expression(&mut self) -> Result<&'a str> {
        let before = self.rest();
        self.0.argument()?;
        Ok(before[..before.len() - self.rest().len()].trim_end().trim_end_matches(',').trim_end())
    }

    /// Takes the next expression, if the line has not ended.
    pub fn optional(&mut self) -> Result<Option<&'a str>> {
        (!self.rest().is_empty()).then(|| self.expression()).transpose()
    }

    /// Takes the next expression if it is a register or a part of one, such as `d1.w`.
    pub fn register(&mut self) -> Option<&'a str> {
        let expression = self.0.clone().argument().ok()?;
        let whole = if let Expression::Part(whole, _) = &expression { whole } else { &expression };
        matches!(whole, Expression::Name(name) if registers::is_known(name)).then(|| self.expression().ok())?
    }

    /// Takes the next argument if it is text in quotes, and returns it without them.
    pub fn quoted(&mut self) -> Option<String> {
        self.0.quoted()
    }

    /// Takes the next word or sign if it is one of these.
    pub fn take(&mut self, choices: &[&'static str]) -> bool {
        self.0.take(choices).is_some()
    }

    /// The text that has not been taken.
    pub fn rest(&self) -> &'a str {
        self.0.rest()
    }

    /// Fails unless the whole line has been taken.
    pub fn finish(&self) -> Result<()> {
        Ok(self.0.finish()?)
    }
}
