//! Making, changing and listing the reasons to stop.

use spellbound_amiga::registers;
use spellbound_emu::BeamPosition;
use spellbound_media::text::counted;

use super::point::{Kind, Place, Point};
use crate::debugger::commands::{Command, split};
use crate::debugger::{Debugger, Error, Outcome, no_arguments};
use crate::expression::{Expression, Parser};
use crate::peek::ADDRESS_MASK;
use crate::symbols::Symbols;

pub const COMMANDS: &[Command] = &[
    Command::new(
        &["break", "b", "br"],
        "[LOCATION] [if CONDITION]",
        "Stop before an instruction\n\
         \x20 break math.library+0x182     break math.library:-36 if d0 > 5     break halve_scale     break AllocMem\n\
         A location in a module waits for it to load, and follows it when it is unloaded and loaded again.",
        |debugger, text| debugger.add_breakpoint(text, false).map(drop),
    ),
    Command::new(&["tbreak", "tb"], "[LOCATION] [if CONDITION]", "Stop there once", |debugger, text| {
        debugger.add_breakpoint(text, true).map(drop)
    }),
    Command::new(
        &["watch", "w"],
        "ADDRESS [BYTES] [if CONDITION]",
        "Stop after a write, and name the writer\n\
         That is the CPU, the built-in OS, the Blitter, the Copper or a drive's DMA. BYTES is 4 unless given, or 2 for a\n\
         chip register. \"watch [a1+2].w\" watches that word, and \"watch vertex[3].z\" that field.",
        |debugger, text| watch(debugger, text, false, true),
    ),
    Command::new(
        &["rwatch"],
        "ADDRESS [BYTES] [if CONDITION]",
        "Stop after a read by the CPU, the OS or the Blitter",
        |debugger, text| watch(debugger, text, true, false),
    ),
    Command::new(&["awatch"], "ADDRESS [BYTES] [if CONDITION]", "Stop after a read or a write", |debugger, text| {
        watch(debugger, text, true, true)
    }),
    Command::new(
        &["catch"],
        "EVENT [WHICH] [if CONDITION]",
        "Stop at a load, an OS call, an exception, a beam position, a frame or a blit\n\
         \x20 catch load [MODULE]         a file has been loaded, and none of it has run\n\
         \x20 catch call [NAME]           any OS function, or LIBRARY, LIBRARY:FUNCTION, LIBRARY:OFFSET or FUNCTION\n\
         \x20 catch exception [VECTOR]    any exception but an interrupt, or this one\n\
         \x20 catch interrupt [LEVEL]\n\
         \x20 catch beam LINE [CLOCK]     the first step that ends at or after it, in every frame\n\
         \x20 catch frame [N]             the start of every frame, or of this one\n\
         \x20 catch blit [N]              the start of every blit, or of this one",
        catch,
    ),
    Command::new(&["breakpoints"], "", "List the breakpoints, watchpoints and catchpoints", list),
    Command::new(&["delete", "d", "del"], "[NUMBER]...", "Remove some of them, or all", |debugger, text| {
        chosen(debugger, text).map(|numbers| numbers.into_iter().for_each(|number| debugger.stops.remove(number)))
    }),
    Command::new(&["disable"], "[NUMBER]...", "Turn some of them off, or all", |debugger, text| {
        enable(debugger, text, false)
    }),
    Command::new(&["enable"], "[NUMBER]...", "Turn them on again", |debugger, text| enable(debugger, text, true)),
    Command::new(&["condition"], "NUMBER [CONDITION]", "Change or remove a condition", condition),
    Command::new(&["ignore"], "NUMBER COUNT", "Pass over the next COUNT hits", ignore),
];

pub const EVENTS: [&str; 7] = ["load", "call", "exception", "interrupt", "beam", "frame", "blit"];

/// The text before `if`, and after it.
fn split_condition(text: &str) -> (&str, Option<&str>) {
    let is_word = |&(at, _): &(usize, &str)| {
        (at == 0 || text[..at].ends_with(char::is_whitespace)) && !text[at + 2..].starts_with(|c| c != ' ' && c != '(')
    };
    text.match_indices("if")
        .find(is_word)
        .map_or((text, None), |(at, _)| (text[..at].trim(), Some(text[at + 2..].trim())))
}

fn parse_condition(debugger: &Debugger, text: Option<&str>) -> Result<Option<(String, Expression)>, Error> {
    text.map(|text| Ok((text.into(), Parser::whole(text, debugger.machine())?))).transpose()
}

fn add(
    debugger: &mut Debugger,
    kind: Kind,
    text: String,
    place: Option<Place>,
    condition: Option<&str>,
) -> Result<u32, Error> {
    let (condition, number) = (parse_condition(debugger, condition)?, debugger.stops.last_number + 1);
    let point = Point { number, kind, text, place, condition, enabled: true, temporary: false, hits: 0, ignore: 0 };
    debugger.say(summary(debugger, &point));
    debugger.stops.points.push(point);
    debugger.stops.last_number = number;
    Ok(number)
}

fn summary(debugger: &Debugger, point: &Point) -> String {
    let place = match point.addresses().next() {
        Some(address) if debugger.describe(address) == point.text => String::new(),
        Some(address) => format!(", at {}", debugger.describe(address)),
        None if point.place.is_some() => ", pending until it is loaded".into(),
        None => String::new(),
    };
    let condition = point.condition.as_ref().map_or(String::new(), |(text, _)| format!(", if {text}"));
    format!("{}: {}{place}{condition}", point.title(), point.text)
}

impl Debugger<'_> {
    pub(in crate::debugger) fn add_breakpoint(&mut self, text: &str, temporary: bool) -> Result<u32, Error> {
        let (location, condition) = split_condition(text);
        // GDB's `break *ADDRESS`.
        let location = Some(location.trim_start_matches('*')).filter(|it| !it.is_empty()).unwrap_or("pc");
        let expression = Parser::whole(location, self.machine())?;
        let place = self.place(location, &expression, false)?;
        if let Some(&odd) = place.addresses.iter().find(|&address| address % 2 != 0) {
            return Err(format!("{} is odd, so no instruction is there", self.describe(odd)).into());
        }
        let number = add(self, Kind::Break, location.into(), Some(place), condition)?;
        self.stops.points.last_mut().into_iter().for_each(|point| point.temporary = temporary);
        Ok(number)
    }

    /// What depends on registers or memory is worked out now. `text` starts with the expression.
    fn place(&self, text: &str, expression: &Expression, is_data: bool) -> Result<Place, Error> {
        let follows_libraries = expression.needs_library();
        let mut place = Place { text: Some(text.into()), is_data, follows_libraries, addresses: Vec::new() };
        match expression.value(self.machine(), &self.symbols).map(|value| place.address_of(&value)) {
            Ok((address, is_volatile)) if is_volatile || matches!(expression, Expression::Number(_)) => {
                Ok(Place { text: None, follows_libraries: false, addresses: vec![address], ..place })
            }
            Ok(_) => place.resolve(self.machine(), &self.symbols).map(|()| place),
            Err(crate::expression::Error::Unknown(_)) => Ok(place),
            Err(error) => Err(error.into()),
        }
    }

    /// `ADDRESS [BYTES]`, where the address may be written as the memory or the variable that is there.
    pub(in crate::debugger) fn watched(&self, parser: &mut Parser, usual: u32) -> Result<(Expression, u32), Error> {
        let target = parser.argument()?;
        let length = match (parser.optional()?, target.value(self.machine(), &self.symbols), target.memory_width()) {
            (Some(length), ..) => self.evaluate(&length)?,
            (None, _, Some(width)) => width.bytes,
            (None, Ok(value), _) if value.address.is_some() => value.extent(self.machine(), self.symbols.records()),
            (None, Ok(value), _) if registers::name(value.number).is_some() => usual.min(2),
            _ => usual,
        };
        if !(1..=ADDRESS_MASK + 1).contains(&length) {
            return Err("the length must be from 1 byte to 16 MB".into());
        }
        parser.finish()?;
        Ok((target, length))
    }
}

fn watch(debugger: &mut Debugger, text: &str, reads: bool, writes: bool) -> Outcome {
    let (target, condition) = split_condition(text);
    let (address, length) = debugger.watched(&mut debugger.parser(target)?, 4)?;
    let place = debugger.place(target, &address, true)?;
    let what = ["reads of", "writes to", "reads of and writes to"][usize::from(writes) + usize::from(reads && writes)];
    let text = format!("{what} {target} ({})", counted(length, "byte"));
    add(debugger, Kind::Watch { length, reads, writes }, text, Some(place), condition).map(drop)
}

fn catch(debugger: &mut Debugger, text: &str) -> Outcome {
    let (what, condition) = split_condition(text);
    let (event, which) = split(what);
    let name = Some(which.trim_matches('"').to_owned()).filter(|name| !name.is_empty());
    let within = |value: Option<u32>, range: std::ops::RangeInclusive<u32>, what: &str| match value {
        Some(value) if !range.contains(&value) => Err(format!("{what} is from {} to {}", range.start(), range.end())),
        value => Ok(value),
    };
    let number = || debugger.values::<1>(which).map(|[value]| value);
    let kind = match event {
        "load" => Kind::Load(name),
        "call" | "os" | "syscall" => called(name)?,
        "exception" => Kind::Exception(within(number()?, 2..=255, "a vector")?.map(|vector| vector as u8)),
        "interrupt" => Kind::Interrupt(within(number()?, 1..=7, "a level")?.map(|level| level as u8)),
        "beam" => {
            let [line, clock] = debugger.values(which)?;
            let last_line = if debugger.machine().frame_rate() > 55.0 { 262 } else { 312 };
            let line = within(line, 0..=last_line, "a line")?.ok_or("say at which line to stop")? as u16;
            Kind::Beam(BeamPosition { line, clock: within(clock, 0..=226, "a colour clock")?.unwrap_or(0) as u16 })
        }
        "frame" => Kind::Frame(number()?.map(u64::from)),
        "blit" => Kind::Blit(number()?.map(u64::from)),
        _ => return Err(format!("catch takes one of {}", EVENTS.join(", ")).into()),
    };
    add(debugger, kind, what.into(), None, condition).map(drop)
}

fn called(name: Option<String>) -> Result<Kind, Error> {
    let Some(name) = name else { return Ok(Kind::Call(None, None)) };
    let (library, function) = match name.split_once([':', ' ']) {
        Some((library, function)) => (Some(library), Some(function.trim())),
        None if name.contains('.') => (Some(name.as_str()), None),
        None => (None, Some(name.as_str())),
    };
    let function = match function {
        Some(offset) if offset.parse::<i32>().is_ok() => Some(format!("-{}", offset.trim_start_matches('-'))),
        Some(function) => match Symbols::os_function(library, function) {
            Some((library, offset)) => return Ok(Kind::Call(Some(library.into()), Some(offset.to_string()))),
            None if library.is_none_or(Symbols::is_os_module) => {
                return Err(
                    format!("the OS has no function {name}; write another library's as LIBRARY:FUNCTION").into()
                );
            }
            None => Some(function.into()),
        },
        None => None,
    };
    Ok(Kind::Call(library.map(String::from), function))
}

fn list(debugger: &mut Debugger, text: &str) -> Outcome {
    no_arguments(text)?;
    debugger.stops.start_afresh(debugger.history.machine(), &debugger.symbols);
    let line = |point: &Point| {
        let notes = [
            (point.temporary, "; once".into()),
            (!point.enabled, "; disabled".into()),
            (point.ignore != 0, format!("; ignoring {}", point.ignore)),
        ];
        let notes: String =
            notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note): (_, String)| note).collect();
        format!("{}; {}{notes}", summary(debugger, point), counted(point.hits, "hit"))
    };
    let lines: Vec<_> = debugger.stops.points.iter().map(line).collect();
    debugger.say_all(if lines.is_empty() { vec!["There are no breakpoints.".into()] } else { lines })
}

fn point<'a>(debugger: &'a mut Debugger, number: &str) -> Result<&'a mut Point, Error> {
    let found = debugger.stops.points.iter_mut().find(|point| number.parse() == Ok(point.number));
    found.ok_or_else(|| format!("there is no breakpoint {number:?}; \"breakpoints\" lists their numbers").into())
}

fn chosen(debugger: &mut Debugger, text: &str) -> Result<Vec<u32>, Error> {
    if text.is_empty() {
        return Ok(debugger.stops.points.iter().map(|point| point.number).collect());
    }
    text.split_whitespace().map(|number| Ok(point(debugger, number)?.number)).collect()
}

fn enable(debugger: &mut Debugger, text: &str, enabled: bool) -> Outcome {
    let numbers = chosen(debugger, text)?;
    debugger.stops.points.iter_mut().filter(|it| numbers.contains(&it.number)).for_each(|it| it.enabled = enabled);
    Ok(())
}

fn condition(debugger: &mut Debugger, text: &str) -> Outcome {
    let (number, condition) = split(text);
    let condition = parse_condition(debugger, Some(condition).filter(|it| !it.is_empty()))?;
    point(debugger, number).map(|point| point.condition = condition)
}

fn ignore(debugger: &mut Debugger, text: &str) -> Outcome {
    let (number, count) = split(text);
    let count = debugger.count(count)?;
    point(debugger, number).map(|point| point.ignore = count)
}
