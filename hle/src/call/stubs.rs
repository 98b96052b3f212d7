//! Functions that are missing: they stop the run, unless the user has given an answer for them.

use std::fmt;

use super::caller;
use crate::config::{self, Options};
use crate::event::Event;
use crate::fault::BadOption;
use crate::modules::{MODULES, Module};
use crate::prelude::*;

/// A missing function that was answered in place of stopping the run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StubbedCall {
    /// The library, device or resource.
    pub module: &'static str,
    /// The function's name, or `(private)`.
    pub function: &'static str,
    /// Its LVO (library vector offset).
    #[doc(alias = "lvo")]
    pub offset: i16,
    /// What it returned.
    pub value: u32,
    /// How often it was called.
    pub calls: u64,
}

/// Stored as its module's name, its offset, its value and its count. The function's name follows from those.
impl Serialize for StubbedCall {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        (self.module, self.offset, self.value, self.calls).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for StubbedCall {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let (name, offset, value, calls): (String, _, _, _) = Deserialize::deserialize(deserializer)?;
        let module = MODULES.iter().find(|module| module.name == name);
        let module = module.ok_or_else(|| serde::de::Error::custom(format!("there is no {name}")))?;
        let known = module.missing().chain(module.functions()).find(|&(other, _)| other == offset);
        Ok(Self { module: module.name, function: known.map_or("(private)", |(_, name)| name), offset, value, calls })
    }
}

impl fmt::Display for StubbedCall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { module, function, offset, value, calls } = self;
        let times = if *calls == 1 { "once".into() } else { format!("{calls} times") };
        write!(f, "{module} {function} ({offset}) answered {} {times}", *value as i32)
    }
}

fn is_for(stub: &config::Stub, module: &Module) -> bool {
    stub.module.eq_ignore_ascii_case(module.name)
}

/// Refuses a stub that names no function. One for a function that is there gets only a notice, so that the same
/// options go on working once the gap is filled.
pub fn check(options: &Options) -> Result<Vec<Event>> {
    let mut notices = Vec::new();
    for stub in &options.stubs {
        let (name, offset) = (&stub.module, stub.offset);
        let refuse = |why: String| Err(Fault::bad_option(BadOption::Stub(name.clone(), offset), why));
        let Some(module) = MODULES.iter().find(|module| is_for(stub, module)) else {
            let gaps = MODULES.iter().filter(|module| module.missing().next().is_some()).map(|module| module.name);
            let gaps = gaps.collect::<Vec<_>>().join(", ");
            return refuse(format!("the built-in OS has no {name}; those with missing functions are {gaps}"));
        };
        if let Some((_, function)) = module.functions().find(|&(other, _)| other == offset) {
            let notice = format!("the stub for {name}:{offset} is not used: {function} is not missing");
            notices.extend(Event::advised_notice(notice, [Advice::OmitStub { module: name.clone(), lvo: offset }]));
        }
        if !module.lvos().any(|other| other == offset) {
            let last = module.lvos().last().unwrap_or(0);
            return refuse(format!("{name} has no such function; its offsets are the multiples of -6 down to {last}"));
        }
    }
    Ok(notices)
}

/// What a missing function returns. The last stub given for it counts.
pub fn answer(os: &mut Context, module: &Module, (offset, function): (i16, &'static str)) -> Result<u32> {
    let caller = caller(os, os.sp());
    let stub = os.options.stubs.iter().rfind(|stub| is_for(stub, module) && stub.offset == offset);
    let (module, value) = (module.name, stub.map(|stub| stub.value).or(os.options.keep_going.then_some(0)));
    let call = format!("missing OS function: {module} {function} ({offset}), called from {caller}");
    let Some(value) = value else {
        os.state.shortfalls.clear();
        let kind = FaultKind::MissingFunction { module: module.into(), lvo: offset, name: function.into(), caller };
        return Err(Fault::new(kind, call).with_advice([Advice::AddStub { module: module.into(), lvo: offset }]));
    };
    match os.state.stubbed.iter_mut().find(|used| (used.module, used.offset) == (module, offset)) {
        Some(used) => used.calls = used.calls.saturating_add(1),
        None => {
            os.state.stubbed.push(StubbedCall { module, function, offset, value, calls: 1 });
            os.notice(format!("{call}; answering {}", value as i32));
        }
    }
    Ok(value)
}
