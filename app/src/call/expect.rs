//! `--expect`: a port's results, held against the guest's. Only the fields that the port gives are compared.

use std::path::Path;

use serde_json::{Map, Value};
use spellbound_media::text::{counted, hex};

use super::batch::Lines;
use super::json::KEYS;
use super::request::REGISTERS;
use super::{expression, spec};
use crate::streams;
use spellbound_driver::Error;

pub struct Expected {
    lines: Lines,
    compared: u64,
}

/// The first difference if there is one, or why the port's result makes no sense.
type Verdict = Result<Option<String>, String>;

impl Expected {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self { lines: Lines::open(path)?, compared: 0 })
    }

    /// Compares a line of our output with the port's next, and describes the first difference.
    pub fn check(&mut self, ours: &[u8]) -> Result<Option<String>, Error> {
        self.compared += 1;
        let Some(ports) = self.lines.next()? else {
            if self.compared == 1 {
                return Err(Error::input("--expect has nothing to compare: its file holds no result"));
            }
            return Ok(Some(format!("{} is the last, so call {} has no result", self.lines.place(), self.compared)));
        };
        let guests: Value = serde_json::from_slice(ours).map_err(Error::input)?;
        let verdict = ports.and_then(|ports| compare_results(&guests, &ports));
        let placed = |text| format!("{}: {text}", self.lines.place());
        verdict.map(|difference| difference.map(placed)).map_err(|cause| Error::Input(placed(cause)))
    }

    /// Says how it went, and returns the exit status.
    pub fn conclude(mut self, mut difference: Option<String>) -> Result<u8, Error> {
        if self.compared == 0 {
            return Err(Error::input("--expect has nothing to compare: the batch holds no call"));
        } else if difference.is_none() && self.lines.next()?.is_some() {
            difference = Some(format!("{} is a result for which there was no call", self.lines.place()));
        }
        let status = difference.is_some().into();
        streams::say(difference.unwrap_or_else(|| format!("{} as expected", counted(self.compared, "result"))));
        Ok(status)
    }
}

fn compare_results(guests: &Value, ports: &Value) -> Verdict {
    let fields = ports.as_object().ok_or("a result must be an object, such as {\"registers\": {\"d0\": 12}}")?;
    if let Some(key) = fields.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(format!("a result has no key {key:?}; it has {}", KEYS.join(", ")));
    }
    let has = |key: &str| fields.get(key).is_some_and(states_something);
    if KEYS[1..].iter().all(|key| !has(key)) {
        return Err("the result has nothing to compare".into());
    }
    match (guests["error"].as_str(), has("error") || has("exception")) {
        (Some(error), false) => return Ok(Some(format!("error differs: the port returns, but {error}"))),
        (None, true) => return Ok(Some("error differs: the port fails, but the guest returns".into())),
        _ => {}
    }
    // Each fails in its own words.
    let keys = KEYS.into_iter().filter(|&key| key != "error" && has(key));
    first(keys.map(|key| compare(key, &guests[key], &fields[key])))
}

/// An empty list says that there are none, but an empty object says nothing.
fn states_something(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::Object(fields) => !fields.is_empty(),
        _ => true,
    }
}

fn first(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    verdicts.filter_map(Result::transpose).next().transpose()
}

fn compare(path: &str, guests: &Value, ports: &Value) -> Verdict {
    let is_bytes =
        path == "stack" || path.starts_with("blocks.") || path.ends_with(".before") || path.ends_with(".after");
    let differs = |guests: &dyn std::fmt::Display, ports: &dyn std::fmt::Display| {
        Ok(Some(format!("{path} differs: the guest has {guests}, and the port {ports}")))
    };
    match (guests, ports) {
        (Value::Object(_), Value::Object(fields)) => {
            first(in_order(fields).map(|(key, ports)| compare(&format!("{path}.{key}"), &guests[key], ports)))
        }
        (Value::Array(guests), Value::Array(ports)) if guests.len() != ports.len() => {
            differs(&counted(guests.len(), "item"), &ports.len())
        }
        (Value::Array(guests), Value::Array(ports)) => {
            first(guests.iter().zip(ports).enumerate().map(|(n, it)| compare(&format!("{path}[{n}]"), it.0, it.1)))
        }
        (Value::String(guests), _) if is_bytes => {
            let ports =
                ports.as_str().and_then(bytes).ok_or_else(|| format!("{path} must be hexadecimal or a list"))?;
            Ok(compare_bytes(path, &bytes(guests).unwrap_or_default(), &ports))
        }
        (Value::Number(number), _) if path.starts_with("registers.") => {
            let value = integer(ports).ok_or_else(|| format!("{path} must be a whole number"))?;
            let (guests, ports) = (number.as_u64().unwrap_or_default(), u64::from(expression::fit(value, 4)?));
            let both = |value: u64| format!("{} ({value:#x})", value as i32);
            if guests == ports { Ok(None) } else { differs(&both(guests), &both(ports)) }
        }
        (Value::Null, _) if path == "id" => Ok(None),
        (Value::Null, _) => differs(&"none", ports),
        _ if guests == ports => Ok(None),
        _ => differs(guests, ports),
    }
}

/// Data registers come before address registers.
fn in_order(fields: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|(key, _)| REGISTERS.iter().position(|name| name == key).unwrap_or(REGISTERS.len()));
    fields.into_iter()
}

fn compare_bytes(path: &str, guests: &[u8], ports: &[u8]) -> Option<String> {
    match guests.iter().zip(ports).position(|(guest, port)| guest != port) {
        Some(at) => {
            let word = |bytes: &[u8]| match bytes[at & !1..].first_chunk() {
                Some(&word) => format!("{} ({})", hex(&word), i16::from_be_bytes(word)),
                None => hex(&bytes[at..=at]),
            };
            let (guests, ports, index) = (word(guests), word(ports), at / 2);
            Some(format!("{path} differs at byte {at}, in word {index}: the guest has {guests}, and the port {ports}"))
        }
        None => (guests.len() != ports.len())
            .then(|| format!("{path} differs: the guest has {} bytes, and the port {}", guests.len(), ports.len())),
    }
}

/// Hexadecimal, or lists of numbers such as `w:147,30/l:0`.
fn bytes(text: &str) -> Option<Vec<u8>> {
    if !text.contains(':') {
        return spec::from_hex(text);
    }
    let mut bytes = Vec::new();
    for piece in text.split('/') {
        let (kind, list) = piece.split_once(':')?;
        let size = spec::size_of(kind)?;
        for number in list.split(',') {
            bytes.extend(&expression::fit(parse_integer(number)?, size).ok()?.to_be_bytes()[4 - size..]);
        }
    }
    Some(bytes)
}

fn integer(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| parse_integer(value.as_str()?))
}

fn parse_integer(text: &str) -> Option<i64> {
    let hex = ["0x", "$"].iter().find_map(|prefix| text.trim().strip_prefix(prefix));
    hex.map_or_else(|| text.trim().parse(), |digits| i64::from_str_radix(digits, 16)).ok()
}
