//! Why a call was not made, or did not return.

use crate::Fault;

/// Why a call was not made, or did not return. The text says where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// There is no such function, its file is damaged, or the arguments do not fit.
    #[error("{0}")]
    Input(String),
    /// The guest took an exception that it has no handler for.
    #[error("{message}")]
    #[non_exhaustive]
    Exception {
        /// Its number: 5 for a zero divisor.
        vector: u8,
        /// The instruction that raised it.
        address: u32,
        /// Both, in words.
        message: String,
    },
    /// The call was still running at the [limit](super::Caller::set_limit).
    #[error("{message}")]
    #[non_exhaustive]
    NeverReturned {
        /// Where it had got to.
        address: u32,
        /// That, in words.
        message: String,
    },
    /// The guest cannot go on for another reason, such as a missing OS function.
    #[error("{0}")]
    Stopped(String),
    /// [`Caller::boot`](super::Caller::boot) waited for a boot script that goes on running.
    /// [`Caller::interrupt`](super::Caller::interrupt) makes calls while it runs.
    #[error("the boot script does not end")]
    EndlessBootScript,
    /// [`Caller::boot`](super::Caller::boot) waited for a ROM that does not boot the media.
    #[error("the ROM started no shell in {frames} frames")]
    #[non_exhaustive]
    NoShell {
        /// How long it waited.
        frames: u64,
    },
    /// The function's file does not fit in the guest's free memory. Fast RAM would give it more.
    #[error("{path} does not fit in the guest's memory")]
    #[non_exhaustive]
    OutOfMemory {
        /// The file, as the guest names it.
        path: String,
    },
}

impl From<Fault> for CallError {
    fn from(fault: Fault) -> Self {
        if fault.is_bad_input() { Self::Input(fault.to_string()) } else { Self::Stopped(fault.to_string()) }
    }
}
