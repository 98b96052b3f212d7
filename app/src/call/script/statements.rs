//! What each line of a script does.

use std::ops::RangeInclusive;

use serde_json::json;

use super::assignment;
use crate::call::bench::Bench;
use crate::call::request::{REGISTERS, Request};
use crate::call::{files, json, spec, text};
use crate::streams;
use spellbound_driver::Error;

/// Each verb, how many words follow it, and what they are.
pub const STATEMENTS: [(&str, RangeInclusive<usize>, &str); 10] = [
    ("param", 1..=1, "NAME=DEFAULT"),
    ("block", 1..=1, "NAME=SPEC"),
    ("let", 1..=1, "NAME=VALUE"),
    ("chunk", 3..=3, "NAME @BLOCK ID"),
    ("poke", 2..=2, "ADDRESS SPEC"),
    ("call", 1..=usize::MAX, "TARGET [--reg d0=V] [--push l:V] [--block NAME=SPEC]"),
    ("check", 3..=4, "VALUE ==|!=|<|<=|>|>= VALUE [\"MESSAGE\"]"),
    ("print", 1..=usize::MAX, "VALUE..."),
    ("save", 2..=3, "FILE @BLOCK, or FILE ADDRESS BYTES"),
    ("picture", 3..=4, "FILE.png ADDRESS WIDTHxHEIGHTxDEPTH [PALETTE]"),
];

pub fn run(bench: &mut Bench, words: &[&str], json: bool) -> Result<(), Error> {
    match *words {
        ["call", target, ref arguments @ ..] => call(bench, target, arguments, json),
        ["print", ref values @ ..] => values.iter().try_for_each(|value| print(bench, value, json)),
        ["save", file, address, ref length @ ..] => files::save(bench.scope(), file, address, length.first().copied()),
        ["picture", file, address, shape, ref palette @ ..] => {
            files::picture(bench.scope(), file, address, shape, palette.first().copied())
        }
        _ => prepare(bench, words).map_err(Error::Input),
    }
}

/// The statements that neither run the guest nor write anything.
fn prepare(bench: &mut Bench, words: &[&str]) -> Result<(), String> {
    match *words {
        ["block", definition] => {
            let ((name, spec), mut request) = (assignment(definition)?, Request::default());
            request.set_block(name.into(), spec.into())?;
            request.place(bench)?;
        }
        ["let", definition] => {
            let (name, value) = assignment(definition)?;
            bench.names.set(name, bench.scope().value(value)?);
        }
        ["chunk", name, block, id] => bench.names.set(name, chunk(bench, block, id)?.into()),
        ["poke", address, spec] => {
            let (address, bytes) = (bench.scope().sized(address, 4)?, spec::bytes(spec, bench.scope())?);
            bench.poke(address, bytes);
        }
        ["check", left, relation, right, ref message @ ..] => check(bench, [left, relation, right], message.first())?,
        _ => return Err(format!("{} is not a statement", words.join(" "))),
    }
    Ok(())
}

/// Leaves the registers in the variables `d0` to `a7`.
fn call(bench: &mut Bench, target: &str, arguments: &[&str], json: bool) -> Result<(), Error> {
    let mut request = Request::default();
    for pair in arguments.chunks(2) {
        request.add(pair[0], pair.get(1).unwrap_or(&"")).map_err(Error::Input)?;
    }
    let function = bench.find(target)?;
    bench.settle()?;
    let result = bench.call(function, &request)?;
    if json {
        let mut line = Vec::new();
        json::write_result(&mut line, bench, Some(&target.into()), &result);
        streams::print(&line)?;
    }
    let outcome = result?;
    for (name, &value) in REGISTERS.iter().zip(outcome.d.iter().chain(&outcome.a)) {
        bench.names.set(name, (value as i32).into());
    }
    if !json {
        streams::print(format!("{}; d0 {:08x}\n", text::summary(target, &outcome), outcome.d[0]).as_bytes())?;
    }
    Ok(())
}

fn print(bench: &Bench, text: &str, json: bool) -> Result<(), Error> {
    let value = bench.scope().value(text).map_err(Error::Input)?;
    let line = match json {
        true => format!("{}\n", json!({"print": text, "value": value})),
        false => format!("{text} = {value} ({:#x})\n", value as u32),
    };
    streams::print(line.as_bytes()).map(drop)
}

/// Values are compared as signed longs.
fn check(bench: &Bench, [left, relation, right]: [&str; 3], message: Option<&&str>) -> Result<(), String> {
    let (a, b) = (bench.scope().sized(left, 4)? as i32, bench.scope().sized(right, 4)? as i32);
    let holds = match relation {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        ">=" => a >= b,
        _ => return Err(format!("{relation} is not ==, !=, <, <=, > or >=")),
    };
    match message {
        _ if holds => Ok(()),
        Some(message) => Err(format!("{message} (wanted {a} {relation} {b})")),
        None => Err(format!("the check {left} {relation} {right} fails: the values are {a} and {b}")),
    }
}

/// The address of the data of a chunk in a block that holds an IFF `FORM`.
fn chunk(bench: &Bench, block: &str, id: &str) -> Result<u32, String> {
    const FORM_HEADER: usize = 12;
    const CHUNK_HEADER: usize = 8;
    let (address, length) = files::whole_block(bench.scope(), block)?;
    let (form, mut at) = (bench.read(address, length), FORM_HEADER);
    while let Some(&[a, b, c, d, size @ ..]) = form.get(at..).and_then(<[u8]>::first_chunk::<CHUNK_HEADER>) {
        at += CHUNK_HEADER;
        if [a, b, c, d] == id.as_bytes() {
            return Ok(address + at as u32);
        }
        at = at.saturating_add(u32::from_be_bytes(size).saturating_add(1) as usize & !1);
    }
    Err(format!("{block} has no chunk {id}"))
}
