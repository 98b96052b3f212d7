//! Why a run cannot go on.

use std::fmt;

use serde::{Deserialize, Serialize};
use spellbound_media::MediaError;
use spellbound_media::text::printable;

use crate::advice::Advice;
use crate::locate::Place;

pub(crate) type Result<T> = std::result::Result<T, Fault>;

/// Why the guest cannot start or go on: a crash, a missing OS function, or a broken file on the media.
///
/// `Display` says what happened and where. [`Fault::kind`] has the same facts for a program to act on, and
/// [`Fault::advice`] has the ways past it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fault(Box<Details>);

/// Boxed, because nearly every function of the OS returns a `Result` that could hold them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Details {
    kind: FaultKind,
    message: String,
    #[serde(default)]
    call: Option<CallSite>,
    #[serde(default)]
    advice: Vec<Advice>,
}

/// The kinds of [`Fault`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FaultKind {
    /// The guest called a function that the built-in OS lacks. A [`Stub`](crate::Stub) can answer it.
    #[non_exhaustive]
    MissingFunction {
        /// The library, device or resource.
        module: String,
        /// The function's library vector offset, which is negative.
        lvo: i16,
        /// The function's name, or `(private)`.
        name: String,
        /// The calling instruction.
        caller: Place,
    },
    /// A BCPL program needs a part of the global vector that the built-in OS lacks.
    MissingBcplGlobal,
    /// An OS function was asked for something that the built-in OS has not implemented.
    Unsupported,
    /// The CPU took an exception for which the guest has no handler.
    #[non_exhaustive]
    Exception {
        /// Its number, such as 5 for a division by zero.
        vector: u32,
        /// The instruction that raised it.
        place: Place,
    },
    /// The CPU jumped to an address in the ROM at which no function starts.
    #[non_exhaustive]
    JumpIntoRom {
        /// That address.
        place: Place,
    },
    /// The guest raised a dead-end alert, for which an Amiga shows a Guru Meditation.
    #[non_exhaustive]
    Alert {
        /// The alert's number.
        number: u32,
    },
    /// Runaway recursion has overflowed a stack.
    #[non_exhaustive]
    StackOverflow {
        /// The return address of the recursive call.
        place: Place,
        /// How many bytes of stack the recursion has filled.
        size: u32,
    },
    /// The CPU halted on a double fault.
    #[non_exhaustive]
    Halt {
        /// The instruction that raised the first exception.
        place: Place,
    },
    /// An OS function was given an invalid argument, or found that the guest has corrupted a structure.
    Misuse,
    /// A task waits for something that it holds itself.
    Deadlock,
    /// The OS has no memory for its own needs.
    OutOfMemory,
    /// The boot block gave up, or the OS could not start.
    BootFailed,
    /// The media, a ROM or a save is damaged, incomplete or too large for the machine.
    BadInput,
    /// One of the [`Options`](crate::Options) cannot be obeyed.
    BadOption(BadOption),
    /// The media's check, such as verified loading, refused a file.
    Refused,
    /// The fault comes from a state of a release that stored only its message.
    Unknown,
}

/// The entry of [`Options`](crate::Options) that a [`FaultKind::BadOption`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BadOption {
    /// The stub for this module and LVO.
    Stub(String, i16),
    /// The assign of this name to this path.
    Assign(String, String),
    /// The program or project to start.
    Start(String),
    /// The command for which the built-in one is to be used.
    Builtin(String),
}

/// The OS function that was running when a [`Fault`] arose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CallSite {
    /// The library, device or resource.
    pub module: String,
    /// The function's library vector offset. An interrupt server or other internal routine has none.
    pub lvo: Option<i16>,
    /// The function's name.
    pub name: String,
    /// The calling instruction.
    pub caller: Place,
}

impl FaultKind {
    /// Whether a gap in the built-in OS stopped the run, so that a ROM would go on.
    pub fn is_gap_in_os(&self) -> bool {
        matches!(self, Self::MissingFunction { .. } | Self::MissingBcplGlobal | Self::Unsupported)
    }

    /// Whether the guest has crashed.
    pub fn is_crash(&self) -> bool {
        use FaultKind::*;
        matches!(self, Exception { .. } | JumpIntoRom { .. } | Alert { .. } | StackOverflow { .. } | Misuse)
    }

    /// Whether a fault of this kind says nothing of its place until the dispatcher has added the running function.
    fn needs_call_site(&self) -> bool {
        matches!(self, Self::Misuse | Self::Alert { .. } | Self::Deadlock | Self::OutOfMemory | Self::Unsupported)
    }
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, message: printable(&cause.to_string()), call: None, advice: Vec::new() }))
    }

    /// A [`FaultKind::BadInput`]. `cause` names the file and says what is wrong with it.
    pub fn bad_input(cause: impl fmt::Display) -> Self {
        Self::new(FaultKind::BadInput, cause)
    }

    /// A [`FaultKind::Halt`].
    pub fn halt(place: Place) -> Self {
        let cause = format!("the CPU halted at {place}: an exception met an odd stack pointer or an odd handler");
        Self::new(FaultKind::Halt { place }, cause)
    }

    /// A [`FaultKind::Misuse`]. The dispatcher adds the function's name and its caller.
    pub(crate) fn misuse(cause: impl fmt::Display) -> Self {
        Self::new(FaultKind::Misuse, cause)
    }

    pub(crate) fn out_of_memory(need: impl fmt::Display) -> Self {
        Self::new(FaultKind::OutOfMemory, format_args!("out of memory: {need}"))
    }

    pub(crate) fn bad_option(option: BadOption, cause: impl fmt::Display) -> Self {
        Self::new(FaultKind::BadOption(option), cause)
    }

    /// Adds ways past it.
    #[must_use]
    pub fn with_advice(mut self, advice: impl IntoIterator<Item = Advice>) -> Self {
        self.0.advice.extend(advice);
        self
    }

    /// Adds the function that was running, unless the fault already says where it arose.
    pub(crate) fn within(mut self, call: Option<CallSite>) -> Self {
        if let Some(call) = call.filter(|_| self.0.kind.needs_call_site()) {
            self.0.message += &printable(&format!(", in {call}"));
            self.0.call = Some(call);
        }
        self
    }

    /// What happened.
    pub fn kind(&self) -> &FaultKind {
        &self.0.kind
    }

    /// Whether the media or an option is at fault, rather than the running guest or a gap in the OS.
    pub fn is_bad_input(&self) -> bool {
        matches!(self.0.kind, FaultKind::BadInput | FaultKind::BadOption(_) | FaultKind::Refused)
    }

    /// The OS function in which a misuse, an alert, a deadlock or a lack of memory arose.
    pub fn call_site(&self) -> Option<&CallSite> {
        self.0.call.as_ref()
    }

    /// The ways past it, the most direct first.
    pub fn advice(&self) -> &[Advice] {
        &self.0.advice
    }

    /// The message without its heading, which is `guest crash` or the name of a [`BadOption`].
    pub fn cause(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind() {
            FaultKind::BadOption(option) => write!(f, "{}: ", printable(&option.to_string()))?,
            kind if kind.is_crash() => f.write_str("guest crash: ")?,
            _ => {}
        }
        f.write_str(self.cause())
    }
}

impl std::error::Error for Fault {}

impl fmt::Display for CallSite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { module, lvo, name, caller } = self;
        write!(f, "{module}{} {name} called from {caller}", if lvo.is_some() { "" } else { "'s routine" })
    }
}

impl fmt::Display for BadOption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stub(module, lvo) => write!(f, "the stub for {module}:{lvo}"),
            Self::Assign(name, path) => write!(f, "the assign {name}={path}"),
            Self::Start(path) => write!(f, "cannot start {path}"),
            Self::Builtin(name) => write!(f, "the built-in command {name}"),
        }
    }
}

impl From<MediaError> for Fault {
    fn from(error: MediaError) -> Self {
        match error.is_refusal() {
            true => Self::new(FaultKind::Refused, error).with_advice([Advice::AllowModified]),
            false => Self::bad_input(error),
        }
    }
}
