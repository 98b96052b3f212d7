//! Counting the OS calls of a boot, and finding the first that failed.

use std::collections::HashMap;

use spellbound_emu::{OsArgument, OsCall, OsOutcome};

use super::report::{BootReport, FailedCall, Function};

#[derive(Default)]
pub struct CallCounter {
    /// The arguments of each call that has yet to return, by its task, its caller and its function.
    suspended: HashMap<(u32, u32, Function), Option<Vec<OsArgument>>>,
}

impl CallCounter {
    pub fn add(&mut self, mut call: OsCall, report: &mut BootReport) {
        let function = Function { module: call.module, name: call.name };
        let is_stubbed = matches!(call.outcome, OsOutcome::Stubbed(_));
        if call.arguments.is_some() || is_stubbed {
            *report.calls.entry(function).or_default() += 1;
        }
        if report.first_failed.is_some() {
            return;
        }
        let key = (call.task, call.caller.address, function);
        let has_failed = match &call.outcome {
            OsOutcome::Suspended => return drop(self.suspended.insert(key, call.arguments)),
            OsOutcome::Returned(Some(result)) => is_failure(function, result.raw as i32),
            _ => is_stubbed,
        };
        let earlier_arguments = self.suspended.remove(&key).flatten();
        if has_failed {
            call.arguments = call.arguments.or(earlier_arguments);
            report.first_failed = Some(FailedCall::Returned(call));
        }
    }
}

/// Whether a result is how the function's autodoc says that it fails.
fn is_failure(Function { module, name }: Function, result: i32) -> bool {
    match (module, name) {
        ("exec.library", "OpenDevice" | "DoIO" | "WaitIO") => result != 0,
        ("exec.library", "AllocSignal" | "AllocTrap") | ("dos.library", "Read" | "Write" | "Seek") => result == -1,
        ("dos.library", "Lock" | "LoadSeg" | "NewLoadSeg" | "CreateDir" | "CreateProc" | "CreateNewProc") => {
            result == 0
        }
        ("exec.library" | "dos.library" | "graphics.library" | "intuition.library" | "diskfont.library", _) => {
            result == 0 && ["Open", "OldOpen", "Alloc"].iter().any(|start| name.starts_with(start))
        }
        _ => false,
    }
}
