//! The commands that show and search memory.

use std::ops::Range;

use spellbound_debug::debugger::{Debugger, Host, Literal};
use spellbound_emu::ADDRESS_MASK;

use super::values::optional;
use crate::debug::command::{Expression, MemoryFormat, SearchEnd};
use crate::debug::reply::Reply;
use crate::error::{Error, Result};

const DEFAULT_BYTES: u32 = 64;
const MAX_VALUES: u32 = 1 << 20;
const MAX_LISTED_MATCHES: usize = 100;

fn count_or(debugger: &Debugger<impl Host>, count: Option<Expression>, default: u32) -> Result<u32> {
    match optional(debugger, count)?.unwrap_or(default) {
        count @ ..=MAX_VALUES => Ok(count),
        _ => Err(Error::input(format!("x shows at most {MAX_VALUES} values; \"dump\" writes more to a file"))),
    }
}

pub fn examine(
    debugger: &mut Debugger<impl Host>,
    address: &str,
    count: Option<Expression>,
    size: u32,
    format: MemoryFormat,
) -> Result<Reply> {
    if ![1, 2, 4].contains(&size) {
        return Err(Error::input("a number has 1, 2 or 4 bytes"));
    }
    let address = debugger.evaluate(address)? & ADDRESS_MASK;
    let bytes = debugger.read_memory(address, count_or(debugger, count, DEFAULT_BYTES / size)? * size);
    let number = |bytes: &[u8]| {
        let sign = -i64::from(format == MemoryFormat::Signed && bytes[0] >= 0x80);
        bytes.iter().fold(sign, |number, &byte| number << 8 | i64::from(byte))
    };
    Ok(Reply::Memory { address, size, format, values: bytes.chunks(size as usize).map(number).collect() })
}

pub fn strings(debugger: &Debugger<impl Host>, address: &str, count: Option<Expression>) -> Result<Reply> {
    let first = debugger.read_string(debugger.evaluate(address)?);
    let strings = std::iter::successors(Some(first), |last| Some(debugger.read_string(last.end)));
    Ok(Reply::Strings { strings: strings.take(count_or(debugger, count, 1)? as usize).collect() })
}

pub fn find(
    debugger: &Debugger<impl Host>,
    range: Option<(Expression, SearchEnd)>,
    size: Option<u32>,
    values: &[Literal],
) -> Result<Reply> {
    let range = range.map(|(start, end)| search_range(debugger, &start, &end)).transpose()?;
    let encode = |size| debugger.encode(values, size);
    let pattern = size.map_or_else(|| encode(1).or_else(|_| encode(2)).or_else(|_| encode(4)), encode)?;
    let found = debugger.search(&pattern, range);
    let matches = found.iter().take(MAX_LISTED_MATCHES).map(|&address| debugger.name_address(address)).collect();
    Ok(Reply::Found { count: found.len(), matches })
}

fn search_range(debugger: &Debugger<impl Host>, start: &str, end: &SearchEnd) -> Result<Range<u32>> {
    let start = debugger.evaluate(start)? & ADDRESS_MASK;
    let end = match end {
        SearchEnd::Last(last) => debugger.evaluate(last)?.saturating_add(1),
        SearchEnd::Length(length) => start.saturating_add(debugger.evaluate(length)?),
    };
    if start < end { Ok(start..end) } else { Err(Error::input("the range is empty")) }
}
