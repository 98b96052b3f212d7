//! `--batch`: a call for each line of JSON, each from the same state.

use std::path::Path;

use serde_json::Value;
use spellbound_media::text::counted;

use super::bench::Bench;
use super::expect::Expected;
use super::json;
use super::request::Request;
use crate::host::context;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::text_file::TextLines;
use spellbound_driver::text_file::{TextKind, read_lines};

const BUFFER: usize = 1 << 16;

/// The lines of a file or of standard input, but for blank ones.
pub struct Lines(TextLines);

impl Lines {
    pub fn open(path: &Path) -> Result<Self, Error> {
        read_lines(context(), path, TextKind::BATCH).map(Self)
    }

    /// The file and the line that was read last.
    pub fn place(&self) -> String {
        self.0.place()
    }

    /// The next line's value, or why it has none.
    pub fn next(&mut self) -> Result<Option<Result<Value, String>>, Error> {
        let blame = |error: serde_json::Error| format!("not JSON: {}", error.to_string().replace("line 1 ", ""));
        loop {
            match self.0.next_line()? {
                None => return Ok(None),
                Some(Err(cause)) => return Ok(Some(Err(cause.into()))),
                Some(Ok(line)) if line.trim().is_empty() => {}
                Some(Ok(line)) => return Ok(Some(serde_json::from_str(line.trim()).map_err(blame))),
            }
        }
    }
}

/// Returns the exit status.
pub fn run(
    bench: &mut Bench,
    target: &str,
    defaults: &Request,
    mut lines: Lines,
    mut expected: Option<Expected>,
) -> Result<u8, Error> {
    let function = bench.find(target)?;
    bench.settle()?;
    let start = bench.machine.checkpoint();
    let (mut out, mut difference) = (Vec::with_capacity(2 * BUFFER), None);
    let (mut calls, mut failed, mut refused) = (0_u64, 0, 0);
    let mut each_line = || {
        while difference.is_none()
            && let Some(line) = lines.next()?
        {
            let (written, mut id) = (out.len(), None);
            let request = line.and_then(|line| parse(line, defaults, &mut id)).map_err(Error::Input);
            match request.and_then(|request| bench.call(function, &request)) {
                Ok(result) => {
                    failed += u64::from(result.is_err());
                    json::write_result(&mut out, bench, id.as_ref(), &result);
                }
                Err(cause) => {
                    let cause = format!("{}: {cause}", lines.place());
                    refused += 1;
                    json::write_refusal(&mut out, id.as_ref(), &cause);
                    streams::say(cause);
                }
            }
            calls += 1;
            bench.machine.rewind(&start);
            bench.caller.forget_blocks();
            bench.names.blocks.clear();
            if let Some(expected) = &mut expected {
                difference = expected.check(&out[written..])?;
            }
            if out.len() >= BUFFER || lines.0.is_drained() {
                // A comparison goes on for its verdict when nobody reads the results.
                if !streams::print(&out)? && expected.is_none() {
                    break;
                }
                // A port that talks to us line by line has the terminal to itself.
                if out.len() >= BUFFER {
                    crate::progress::draw(spellbound_driver::Progress { what: "call", done: calls, total: None });
                }
                out.clear();
            }
        }
        Ok::<_, Error>(())
    };
    let ended = each_line();
    streams::print(&out)?;
    ended?;
    if failed > 0 && expected.is_none() {
        streams::say(format_args!("{failed} of {} did not return; their lines say why", counted(calls, "call")));
    }
    let status = expected.map_or(Ok(0), |expected| expected.conclude(difference))?;
    Ok(if refused > 0 { 2 } else { status })
}

/// A line's registers and blocks are added to the command line's. Its pushes replace the command line's.
fn parse(line: Value, defaults: &Request, id: &mut Option<Value>) -> Result<Request, String> {
    const EXAMPLE: &str = r#"{"reg": {"d0": 1}, "push": ["l:@p"], "block": {"p": "w:1,2"}}"#;
    let Value::Object(mut fields) = line else { return Err(format!("a line must be an object, such as {EXAMPLE}")) };
    *id = fields.remove("id");
    let mut request = defaults.clone();
    for (key, value) in fields {
        match key.as_str() {
            "reg" | "regs" | "registers" => pairs(value, |name, value| request.set_register(&name, value)),
            "block" | "blocks" => pairs(value, |name, spec| request.set_block(name, spec)),
            "push" => {
                request.forget_pushes();
                items(value).into_iter().try_for_each(|item| request.push(&scalar(item)?))
            }
            _ => Err(format!("a line has only the keys id, reg, push and block, as in {EXAMPLE}")),
        }
        .map_err(|cause| format!("{key:?}: {cause}"))?;
    }
    Ok(request)
}

/// The members of an object, or `NAME=VALUE` strings as on the command line.
fn pairs(value: Value, mut take: impl FnMut(String, String) -> Result<(), String>) -> Result<(), String> {
    match value {
        Value::Object(members) => members.into_iter().try_for_each(|(name, value)| take(name, scalar(value)?)),
        other => items(other).into_iter().try_for_each(|item| {
            let text = scalar(item)?;
            let (name, value) = text.split_once('=').ok_or_else(|| format!("{text:?} is not NAME=VALUE"))?;
            take(name.into(), value.into())
        }),
    }
}

fn items(value: Value) -> Vec<Value> {
    if let Value::Array(items) = value { items } else { vec![value] }
}

fn scalar(value: Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.to_string()),
        other => Err(format!("{other} is neither a number nor a string")),
    }
}
