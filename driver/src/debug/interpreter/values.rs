//! Evaluating a command's arguments, and wording its errors.

use spellbound_debug::debugger::{self, Debugger, Host};

use crate::debug::command::Expression;
use crate::debug::syntax::no_breakpoint;
use crate::error::{Error, Result};

/// The value of an argument that may have been left out.
pub fn optional(debugger: &Debugger<impl Host>, expression: Option<Expression>) -> Result<Option<u32>> {
    Ok(expression.map(|expression| debugger.evaluate(&expression)).transpose()?)
}

/// How many times to do something: once, unless the argument says otherwise.
pub fn repeats(debugger: &Debugger<impl Host>, count: Option<Expression>) -> Result<u32> {
    let count = optional(debugger, count)?.unwrap_or(1);
    if count.cast_signed() < 0 { Err(Error::input("a count cannot be negative")) } else { Ok(count) }
}

/// Words an error that a command of the prompt can help with.
pub fn with_prompt_advice(error: debugger::Error) -> Error {
    match error {
        debugger::Error::NoBreakpoint(id) => no_breakpoint(id),
        debugger::Error::NotAssignable => {
            Error::input("set changes a register, such as d0, or memory, such as [a0+4].w")
        }
        other => other.into(),
    }
}
