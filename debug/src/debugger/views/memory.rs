//! Showing and searching memory.

use crate::debugger::{Debugger, Outcome};
use crate::peek::{ADDRESS_MASK, Peek, Width};
use spellbound_amiga::custom;

const ROW: u32 = 16;
const USUAL_BYTES: u32 = 64;
const MOST_UNITS: u32 = 1 << 20;
const LONGEST_STRING: u32 = 256;
const MOST_LISTED: usize = 100;
/// RAM comes and goes in blocks of this size.
const BANK: u32 = 1 << 16;

fn size_of(letter: char) -> Option<u32> {
    [('b', 1), ('w', 2), ('h', 2), ('l', 4)].into_iter().find(|&(known, _)| known == letter).map(|(_, size)| size)
}

pub fn examine(debugger: &mut Debugger, text: &str) -> Outcome {
    let (format, text) = super::split_format(text);
    let (digits, letters) = format.split_at(format.find(|c: char| !c.is_ascii_digit()).unwrap_or(format.len()));
    if let Some(letter) = letters.chars().find(|&letter| size_of(letter).is_none() && !"xdusi".contains(letter)) {
        return Err(format!("{letter:?} is no size (b, w, l) or format (x, d, u, s, i)").into());
    }
    let [Some(address), count] = debugger.values(text)? else { return Err("say which address to show".into()) };
    let count = count.or((!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX)));
    if count > Some(MOST_UNITS) {
        return Err(format!("x shows at most {MOST_UNITS} values; \"dump\" writes more to a file").into());
    }
    let (address, size) = (address & ADDRESS_MASK, letters.chars().find_map(size_of).unwrap_or(2));
    match letters.chars().find(|letter| "xdusi".contains(*letter)).unwrap_or('x') {
        'i' => super::cpu::list(debugger, address, count.unwrap_or(1)),
        's' => strings(debugger, address, count.unwrap_or(1)),
        style => numbers(debugger, address, count.unwrap_or(USUAL_BYTES / size) * size, size, style),
    }
}

fn strings(debugger: &mut Debugger, mut address: u32, count: u32) -> Outcome {
    for _ in 0..count {
        let (text, bytes) =
            (debugger.machine().text(address, LONGEST_STRING), debugger.machine().bytes(address, LONGEST_STRING));
        debugger.say(format!("${address:06x}  \"{text}\""));
        address = (address + bytes.iter().position(|&byte| byte == 0).map_or(LONGEST_STRING, |end| end as u32 + 1))
            & ADDRESS_MASK;
    }
    Ok(())
}

fn numbers(debugger: &mut Debugger, start: u32, length: u32, size: u32, style: char) -> Outcome {
    for address in (start..start + length).step_by(ROW as usize) {
        let mut bytes = debugger.machine().bytes(address, ROW.min(start + length - address));
        for (byte, at) in
            bytes.iter_mut().zip(address..).filter(|(_, at)| (custom::BASE..custom::BASE + 0x200).contains(at))
        {
            *byte = debugger.history.observer().chip_register(at as u16 & 0x1FE).to_be_bytes()[at as usize & 1];
        }
        let (digits, decimal) = (2 * size as usize, [4, 6, 11][size.ilog2() as usize]);
        let values = bytes.chunks(size as usize).map(|unit| {
            let value = unit.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
            match style {
                'd' => format!(" {:decimal$}", Width { bytes: size, signed: true }.extend(value).cast_signed()),
                'u' => format!(" {value:decimal$}"),
                _ => format!(" {value:0digits$x}"),
            }
        });
        let (values, width) = (values.collect::<String>(), (digits + 1) * (ROW / size) as usize);
        let shown = bytes.iter().filter(|_| style == 'x');
        let text: String = shown.map(|&byte| if (32..127).contains(&byte) { byte.into() } else { '.' }).collect();
        debugger.say(format!("${:06x} {values:width$}  {text}", address & ADDRESS_MASK));
    }
    Ok(())
}

pub fn find(debugger: &mut Debugger, text: &str) -> Outcome {
    let (format, text) = super::split_format(text);
    let size = format.chars().next().map(|letter| size_of(letter).ok_or("the size is /b, /w or /l")).transpose()?;
    let (mut parser, mut range) = (debugger.parser(text)?, None);
    if !text.trim_start().starts_with(['"', '\'']) {
        let mut ahead = parser.clone();
        let (start, is_length, end) =
            (ahead.argument()?, ahead.take(&["+"]).is_some(), ahead.optional().ok().flatten());
        if let Some(end) = end.filter(|_| !ahead.rest().is_empty()) {
            let (start, end) = (debugger.evaluate(&start)? & ADDRESS_MASK, debugger.evaluate(&end)?);
            let end = if is_length { start.saturating_add(end) } else { end.saturating_add(1) }.min(ADDRESS_MASK + 1);
            (range, parser) = (Some(Some(start..end).filter(|_| start < end).ok_or("the range is empty")?), ahead);
        }
    }
    let sizes = size.map_or(vec![1, 2], |_| Vec::new());
    let narrow = sizes.into_iter().find_map(|size| debugger.bytes_of(&mut parser.clone(), size).ok());
    let pattern = narrow.map_or_else(|| debugger.bytes_of(&mut parser, size.unwrap_or(4)), Ok)?;

    let banks: Vec<u32> =
        (0..=ADDRESS_MASK).step_by(BANK as usize).filter(|&it| debugger.machine().is_ram(it)).collect();
    let ram = banks.chunk_by(|a, b| a + BANK == *b).map(|run| run[0]..run[run.len() - 1] + BANK);
    let mut found = Vec::new();
    for range in range.map_or_else(|| ram.collect(), |range| vec![range]) {
        let bytes = debugger.machine().bytes(range.start, range.end - range.start);
        found
            .extend(bytes.windows(pattern.len()).zip(range).filter(|&(window, _)| window == pattern).map(|(_, at)| at));
    }
    let line = |&address: &u32| match debugger.machine().locate(address) {
        Some(_) => format!("${address:06x}  {}", debugger.describe(address)),
        None => format!("${address:06x}"),
    };
    let mut lines: Vec<_> = found.iter().take(MOST_LISTED).map(line).collect();
    lines.push(match found.len() {
        0 => "Not found.".into(),
        1 => "Found once.".into(),
        count @ ..=MOST_LISTED => format!("Found {count} times."),
        count => format!("Found {count} times, of which these are the first {MOST_LISTED}."),
    });
    debugger.say_all(lines)
}
