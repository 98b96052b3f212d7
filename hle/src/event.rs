//! What the OS tells the host as it runs.

use std::fmt;

use crate::advice::Advice;
use crate::board::Reg;
use crate::locate::Place;

/// Something for the user to see.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// What a program wrote to its console, in Latin-1.
    Console(Vec<u8>),
    /// An [`OsCall`] as one line of text, if [`Options::trace`](crate::Options::trace) is set.
    Trace(String),
    /// A call of the OS, if [`Options::report_calls`](crate::Options::report_calls) is set.
    Call(Box<OsCall>),
    /// Something that went wrong without stopping the run.
    Notice(String),
    /// The ways past the [`Event::Notice`] that comes just before it.
    Advice(Vec<Advice>),
    /// Something that the guest stored, which should outlive the run and come back in the next one's saves.
    Save {
        /// A plain file name, which is the same for every version of the same thing.
        name: String,
        /// The whole of it, starting with a magic and a format version.
        bytes: Vec<u8>,
    },
    /// The guest has looked, by way of the OS, at one of the saves that the run started with.
    SaveRead {
        /// As in [`Event::Save`].
        name: String,
    },
}

impl Event {
    /// A notice, followed by its advice if there is any.
    pub fn advised_notice(message: String, advice: impl IntoIterator<Item = Advice>) -> impl Iterator<Item = Self> {
        let advice: Vec<_> = advice.into_iter().collect();
        [Some(Self::Notice(message)), (!advice.is_empty()).then_some(Self::Advice(advice))].into_iter().flatten()
    }
}

/// A call of a function of the built-in OS. It is shown as `Game+0x1a: exec.library AllocSignal(number=-1) = 31`.
///
/// A call that waits, or that calls guest code, is reported twice: when it is suspended, and when it returns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OsCall {
    /// The library, device or resource.
    pub module: &'static str,
    /// The function's library vector offset, which is negative.
    pub lvo: i16,
    /// The function's name.
    pub name: &'static str,
    /// The calling instruction.
    pub caller: Place,
    /// The address of the calling `Task`.
    pub task: u32,
    /// `None` in the second report of a call, and for a stubbed function, whose arguments are not known.
    pub arguments: Option<Vec<OsArgument>>,
    /// How far it has got.
    pub outcome: OsOutcome,
}

/// One argument of an [`OsCall`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OsArgument {
    /// Its name in the built-in OS.
    pub name: &'static str,
    /// The register that carries it.
    pub register: Reg,
    /// What that held at the call.
    pub value: OsValue,
}

/// An argument or a result of an [`OsCall`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OsValue {
    /// The whole register.
    pub raw: u32,
    /// As its type shows it: a decimal number, a hex address, or the string that it points to.
    pub text: String,
}

/// How far an [`OsCall`] has got.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OsOutcome {
    /// It has returned, with its result if it has one.
    Returned(Option<OsValue>),
    /// It waits for a signal, or for guest code that it has called.
    Suspended,
    /// It has jumped to other code or stopped the run, and will not be reported again.
    Left,
    /// The function is missing, and a stub has answered with this value.
    Stubbed(u32),
}

impl fmt::Display for OsCall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} {}", self.caller, self.module, self.name)?;
        if let Some(arguments) = &self.arguments {
            let arguments: Vec<_> = arguments.iter().map(|it| format!("{}={}", it.name, it.value.text)).collect();
            write!(f, "({})", arguments.join(", "))?;
        }
        match (&self.outcome, self.arguments.is_none()) {
            (OsOutcome::Stubbed(value), _) => write!(f, " is stubbed = ${value:x}"),
            (OsOutcome::Returned(Some(result)), false) => write!(f, " = {}", result.text),
            (OsOutcome::Returned(Some(result)), true) => write!(f, " ... = {}", result.text),
            (OsOutcome::Returned(None), true) => f.write_str(" ... done"),
            (OsOutcome::Suspended, _) => f.write_str(" ..."),
            (OsOutcome::Returned(None) | OsOutcome::Left, _) => Ok(()),
        }
    }
}
