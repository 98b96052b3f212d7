//! Values, and the types and signatures that notes give them.

use spellbound_media::text::{counted, is_identifier};

use crate::debugger::{Debugger, Error, Outcome, no_arguments};
use crate::disasm::REGISTER_NAMES;
use crate::expression::{Parser, registers};
use crate::notes::{Annotation, Count, Record, Type, Value, Variable};
use crate::peek::ADDRESS_MASK;

/// How much of a value `print` shows, and how much a call's line shows of each argument.
const PRINTED_PARTS: u32 = 200;
const ARGUMENT_PARTS: u32 = 10;

impl Debugger<'_> {
    /// Names some bytes of memory, as `call` does its blocks.
    pub fn name_block(&mut self, name: &str, address: u32, length: u32) {
        let block = Value::at(self.machine(), address, Type::Array(Type::Void.into(), Count::Fixed(length)), true);
        self.symbols.define(name, Some(block));
    }

    fn value_of(&self, text: &str) -> Result<Value, Error> {
        Ok(Parser::whole(text, self.machine())?.value(self.machine(), &self.symbols)?)
    }

    /// It ends with the number, or the address, in hexadecimal.
    fn show_value(&self, text: &str, value: &Value) -> String {
        let (machine, number) = (self.machine(), value.number);
        if let Some(contents) = value.contents(machine, self.symbols.records(), PRINTED_PARTS) {
            return format!("{text} = {contents} at {number:#010x}");
        }
        let is_narrow = value.ty.as_ref().and_then(Type::width).is_some_and(|width| width.bytes < 4);
        let place = match machine.locate(number).filter(|_| !is_narrow && number <= ADDRESS_MASK) {
            Some(_) => format!(" ({})", self.describe(number)),
            None => String::new(),
        };
        format!("{text} = {}{place} = {number:#010x}", number.cast_signed())
    }

    /// The call that begins at the next instruction, if its function is noted.
    pub(in crate::debugger) fn call_here(&self) -> Option<String> {
        let (machine, records) = (self.machine(), self.symbols.records());
        let signature = self.symbols.function_at(machine, machine.pc())?;
        let argument = |(name, value): &(String, Value)| {
            format!(
                "{name} = {}",
                value
                    .contents(machine, records, ARGUMENT_PARTS)
                    .unwrap_or_else(|| value.show(machine, records, &mut 1))
            )
        };
        let arguments: Vec<_> = self.symbols.arguments(machine).iter().map(argument).collect();
        let name = signature.name.clone().or_else(|| self.symbols.exact_label(machine, machine.pc()));
        (!arguments.is_empty()).then(|| format!("{}({})", name.unwrap_or_default(), arguments.join(", ")))
    }
}

pub fn print(debugger: &mut Debugger, text: &str) -> Outcome {
    let text = super::split_format(text).1.trim();
    let line = debugger.show_value(text, &debugger.value_of(text)?);
    debugger.say_all(vec![line])
}

fn list(debugger: &mut Debugger, variables: Vec<(String, Value)>, if_none: &str) -> Outcome {
    let lines: Vec<_> = variables.iter().map(|(name, value)| debugger.show_value(name, value)).collect();
    debugger.say_all(if lines.is_empty() { vec![if_none.into()] } else { lines })
}

pub fn arguments(debugger: &mut Debugger, text: &str) -> Outcome {
    no_arguments(text)?;
    let if_none = "No argument is known here. Notes give them, and those in registers only at a function's entry.";
    list(debugger, debugger.symbols.arguments(debugger.machine()), if_none)
}

pub fn define(debugger: &mut Debugger, text: &str) -> Outcome {
    if text.is_empty() {
        return list(debugger, debugger.symbols.defined(debugger.machine()), "There are no variables.");
    }
    let (name, text) = text.split_once('=').ok_or("write let NAME = VALUE, or let NAME = ADDRESS as TYPE")?;
    let (name, text) = (name.trim(), text.trim());
    if !is_identifier(name) || registers::is_known(name) {
        return Err(format!("{name:?} cannot be a variable's name").into());
    }
    let value = match text.rsplit_once(" as ") {
        _ if text.is_empty() => None,
        Some((address, ty)) => {
            let ty = debugger.symbols.parse_type(debugger.machine(), ty)?;
            Some(Value::at(debugger.machine(), debugger.value_of(address)?.number, ty, true))
        }
        // A number or a pointer is kept as it is now. A record or an array is kept by its address.
        None => Some(debugger.value_of(text)?).map(|value| match value.ty.clone().filter(|ty| ty.width().is_some()) {
            Some(ty) => value.cast(ty),
            None => value,
        }),
    };
    debugger.symbols.define(name, value);
    Ok(())
}

pub fn what_is(debugger: &mut Debugger, text: &str) -> Outcome {
    let (machine, symbols, records) = (debugger.machine(), &debugger.symbols, debugger.symbols.records());
    let (ty, mut lines) = match symbols.parse_type(machine, text) {
        Ok(ty) => (Some(ty), Vec::new()),
        Err(_) => {
            let value = debugger.value_of(text)?;
            let function = symbols.function_at(machine, value.number).filter(|_| value.ty.is_none());
            let typed = value.ty.as_ref().map(|ty| vec![format!("{text}: {}", ty.text(records))]);
            let lines = function.map(|mark| signature(&debugger.describe(value.number), &mark, records)).or(typed);
            (value.ty, lines.unwrap_or_else(|| vec![format!("{text} is a plain number; no notes give it a type.")]))
        }
    };
    let innermost = std::iter::successors(ty.as_ref(), |ty| match ty {
        Type::Pointer(inner) | Type::Array(inner, _) => Some(&**inner),
        _ => None,
    });
    match innermost.last() {
        Some(Type::Record(id)) => lines.extend(layout(&records[*id], records)),
        _ if lines.is_empty() => lines.extend(ty.iter().map(|ty| counted(ty.size(records), "byte"))),
        _ => {}
    }
    debugger.say_all(lines)
}

fn commented(text: String, comment: Option<&String>) -> String {
    comment.map_or_else(|| text.clone(), |comment| format!("{text:<44} ; {comment}"))
}

fn layout(record: &Record, records: &[Record]) -> Vec<String> {
    let title = commented(format!("record {}, {}", record.name, counted(record.size, "byte")), record.comment.as_ref());
    let fields = record.fields.iter().map(|field| {
        commented(format!("  {:>5}  {}: {}", field.offset, field.name, field.ty.text(records)), field.comment.as_ref())
    });
    [title].into_iter().chain(fields).collect()
}

fn signature(place: &str, function: &Annotation, records: &[Record]) -> Vec<String> {
    let line = |verb: &str, it: &Variable| {
        let slot = REGISTER_NAMES[it.register].to_owned() + &it.offset.map_or(String::new(), |it| format!("{it:+}"));
        commented(format!("  {verb} {}: {} in {slot}", it.name, it.ty.text(records)), it.comment.as_ref())
    };
    let mut lines = vec![format!("function {place}")];
    lines.extend(function.comment.iter().map(|comment| format!("  {comment}")));
    if let Some(signature) = &function.signature {
        lines.extend(signature.arguments.iter().map(|it| line("takes", it)));
        lines.extend(signature.results.iter().map(|it| line("gives", it)));
    }
    lines
}
