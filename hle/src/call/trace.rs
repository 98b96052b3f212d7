//! Reporting each call of an OS function, as an [`OsCall`].

use super::declaration::Entry;
use super::dispatch::caller;
use crate::event::{Event, OsArgument, OsCall, OsOutcome, OsValue};
use crate::modules;
use crate::prelude::*;
use crate::rom::RomStub;

/// The call of the function whose stub is `origin`, before its handler runs, if the host wants calls reported.
pub fn begin(os: &Context, origin: Ptr) -> Option<OsCall> {
    if !os.options.trace && !os.options.report_calls {
        return None;
    }
    let stub = RomStub::at(origin)?;
    let (module, RomStub::Function { lvo, .. }) = (modules::owner(stub)?, stub) else { return None };
    let missing = || module.missing().find(|&(other, _)| other == lvo).map(|(_, name)| name);
    let name = modules::entry(stub).map(|entry| entry.name).or_else(missing)?;
    let (caller, task) = (caller(os, os.sp()), os.this_task().address());
    Some(OsCall { module: module.name, lvo, name, caller, task, arguments: None, outcome: OsOutcome::Left })
}

pub fn arguments(os: &Context, entry: &Entry) -> Vec<OsArgument> {
    let arguments = entry.arguments.iter().map(|argument| {
        let raw = os.reg(argument.reg);
        let value = OsValue { raw, text: (argument.describe)(os, raw) };
        OsArgument { name: argument.name, register: argument.reg, value }
    });
    arguments.collect()
}

pub fn outcome(os: &Context, entry: &Entry, flow: &Result<Flow<Option<u32>>>) -> OsOutcome {
    match flow {
        Ok(Flow::Done(raw)) => {
            OsOutcome::Returned(raw.map(|raw| OsValue { raw, text: (entry.describe_result)(os, raw) }))
        }
        Ok(Flow::Call(..) | Flow::Wait(..)) => OsOutcome::Suspended,
        Ok(Flow::Jump(_)) | Err(_) => OsOutcome::Left,
    }
}

/// Puts the report at `position` among the events, so that it comes before those that the call has caused.
///
/// The steps between a call's start and its return are not reported.
pub fn report(os: &mut Context, position: usize, call: OsCall) {
    if call.arguments.is_none() && matches!(call.outcome, OsOutcome::Suspended | OsOutcome::Left) {
        return;
    }
    let line = os.options.trace.then(|| Event::Trace(call.to_string()));
    let call = os.options.report_calls.then(|| Event::Call(call.into()));
    os.events.splice(position..position, line.into_iter().chain(call));
}
