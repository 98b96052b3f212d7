//! Carries out a script's statements.

use serde::{Deserialize, Serialize};
use spellbound_debug::calls::Registers;

use super::parse::{Script, Statement};
use crate::call::result::CallResult;
use crate::call::session::CallSession;
use crate::call::values::Values;
use crate::error::{Error, Result};

/// Something that a script has to show.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ScriptOutput {
    /// One value of a `print` statement.
    Print {
        /// The expression, as it was written.
        #[serde(rename = "print")]
        text: String,
        /// Its value.
        value: i64,
    },
    /// The result of a `call` statement, whose `id` is its target. If it did not return, the script ends with an error.
    Call(Box<CallResult>),
}

impl Script {
    /// Runs it to its end, or to the first statement that fails. `show` is given each output as it arises.
    pub fn run(&self, calls: &mut CallSession, mut show: impl FnMut(&ScriptOutput) -> Result<()>) -> Result<()> {
        self.statements.iter().try_for_each(|(number, statement)| {
            run(calls, statement, &mut show).map_err(|cause| cause.within(format_args!("{} line {number}", self.name)))
        })
    }
}

fn run(
    calls: &mut CallSession,
    statement: &Statement,
    show: &mut dyn FnMut(&ScriptOutput) -> Result<()>,
) -> Result<()> {
    let values = calls.values();
    match statement {
        Statement::Block(block) => calls.place_blocks(std::slice::from_ref(block))?,
        Statement::Let { name, value } => {
            let value = values.value(value)?;
            calls.environment.set_variable(name, value);
        }
        Statement::Chunk { name, block, id } => {
            let address = chunk(values, block, id)?;
            calls.environment.set_variable(name, address.into());
        }
        Statement::Poke { address, spec } => {
            let (address, bytes) = (values.address(address)?, values.spec(spec)?);
            calls.poke(address, bytes);
        }
        Statement::Call { target, request } => {
            let function = calls.find(target)?;
            let result = CallResult { id: Some(target.as_str().into()), ..calls.call(function, request)? };
            show(&ScriptOutput::Call(result.clone().into()))?;
            let registers = result.into_returned(calls.values().context)?.registers;
            for (name, value) in Registers::NAMES.into_iter().zip(registers.0).take(16) {
                calls.environment.set_variable(name, value.cast_signed().into());
            }
        }
        Statement::Check { left, relation, right, message } => {
            check(values, [left, relation, right], message.as_ref())?
        }
        Statement::Print(texts) => {
            for text in texts {
                show(&ScriptOutput::Print { text: text.clone(), value: values.value(text)? })?;
            }
        }
        Statement::Dump(dump) => dump.write(values)?,
    }
    Ok(())
}

/// Values are compared as signed longs.
fn check(values: Values, [left, relation, right]: [&str; 3], message: Option<&String>) -> Result<()> {
    let (a, b) = (values.sized(left, 4)?.cast_signed(), values.sized(right, 4)?.cast_signed());
    let holds = match relation {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        ">=" => a >= b,
        _ => return Err(Error::input(format!("{relation} is not ==, !=, <, <=, > or >="))),
    };
    match message {
        _ if holds => Ok(()),
        Some(message) => Err(Error::input(format!("{message} (wanted {a} {relation} {b})"))),
        None => Err(Error::input(format!("the check {left} {relation} {right} fails: the values are {a} and {b}"))),
    }
}

/// The address of the data of a chunk in a block that holds an IFF `FORM`.
fn chunk(values: Values, text: &str, id: &str) -> Result<u32> {
    const FORM_HEADER: usize = 12;
    const CHUNK_HEADER: usize = 8;
    let block = values.block(text)?;
    let (form, mut at) = (values.read(block.address, block.length), FORM_HEADER);
    while let Some(&[a, b, c, d, size @ ..]) = form.get(at..).and_then(<[u8]>::first_chunk::<CHUNK_HEADER>) {
        at += CHUNK_HEADER;
        if [a, b, c, d] == id.as_bytes() {
            return Ok(block.address + at as u32);
        }
        at = at.saturating_add(u32::from_be_bytes(size).saturating_add(1) as usize & !1);
    }
    Err(Error::input(format!("{text} has no chunk {id}")))
}
