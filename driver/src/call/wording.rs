//! Words for the ways in which a call goes wrong, with advice in the front end's own terms.

use spellbound_emu::call::CallError;
use spellbound_emu::{FaultKind, Machine};

use super::result::{CallEnd, CallResult, Failed, FailureKind, Returned};
use crate::advice;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::{Command, Setting};

impl Failed {
    /// The machine is where the call went wrong.
    pub(super) fn new(error: &CallError, machine: &Machine, context: &Context) -> Self {
        let is_refused = machine.fault().is_some_and(|fault| *fault.kind() == FaultKind::Refused);
        let (kind, exception, address) = match *error {
            _ if is_refused => (FailureKind::Modified, None, None),
            CallError::Exception { vector, address, .. } => (FailureKind::Stopped, Some(vector), Some(address)),
            CallError::NeverReturned { address, .. } => (FailureKind::NeverReturned, None, Some(address)),
            CallError::Input(_) | CallError::OutOfMemory { .. } => (FailureKind::BadInput, None, None),
            _ => (FailureKind::Stopped, None, None),
        };
        let error = match (error, machine.fault()) {
            // A `CallError` has only the text of a fault. The fault itself also has the advice.
            (_, Some(fault)) => advice::fault(context, fault),
            (CallError::EndlessBootScript, _) => {
                format!("{error}; {} makes the call while it runs", context.setting_as(Setting::Frames, "N"))
            }
            (CallError::NoShell { .. }, _) => {
                format!("{error}; see with {} whether it boots this media", context.command(Command::Run))
            }
            (CallError::OutOfMemory { .. }, _) => {
                format!("{error}; {} adds some", context.setting_as(Setting::FastRam, "8M"))
            }
            _ => error.to_string(),
        };
        Self { error, exception, location: address.map(|address| machine.describe(address)), kind }
    }

    /// The same as an error, for a job that cannot go on without the call.
    pub fn into_error(self, context: &Context) -> Error {
        match self.kind {
            FailureKind::Stopped => Error::guest(self.error),
            FailureKind::NeverReturned => {
                Error::guest(format!("{}; {} waits longer", self.error, context.setting_as(Setting::Limit, "FRAMES")))
            }
            FailureKind::Modified => Error::Modified(self.error),
            FailureKind::BadInput | FailureKind::Refused => Error::Input(self.error),
        }
    }
}

impl CallResult {
    /// What the call did, or an error if it did not return.
    pub fn into_returned(self, context: &Context) -> Result<Returned> {
        match self.end {
            CallEnd::Returned(returned) => Ok(returned),
            CallEnd::Failed(failed) => Err(failed.into_error(context)),
        }
    }
}

/// The error for something that went wrong before or after a call, such as loading its file.
pub fn explain(error: &CallError, machine: &Machine, context: &Context) -> Error {
    Failed::new(error, machine, context).into_error(context)
}
