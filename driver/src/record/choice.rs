//! Chooses among a recording's calls.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use spellbound_debug::calls::{Call, Recording};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::frames::Frames;
use crate::setting::Command;

/// The calls that meet every condition that is given. By default that is all of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    /// Their numbers.
    pub calls: Option<RangeInclusive<usize>>,
    /// The frames in which they began.
    pub frames: Option<Frames>,
    /// Their function or library, as [`Call::is_named`] takes it.
    pub function: Option<String>,
}

impl Choice {
    /// The chosen calls, in order. It is an error if there is none.
    pub fn of<'a>(&self, context: &Context, recording: &'a Recording) -> Result<Vec<&'a Call>> {
        let is_chosen = |call: &&Call| {
            self.calls.as_ref().is_none_or(|numbers| numbers.contains(&call.id))
                && self.frames.is_none_or(|frames| (frames.first..=frames.last).contains(&call.frame))
                && self.function.as_ref().is_none_or(|name| call.is_named(name))
        };
        let chosen: Vec<_> = recording.calls.iter().filter(is_chosen).collect();
        match (recording.calls.first(), recording.calls.last()) {
            _ if !chosen.is_empty() => Ok(chosen),
            (Some(first), Some(last)) => Err(Error::input(format!(
                "no such call is recorded: calls 0..{} began in frames {}..{}, and {} lists them",
                last.id,
                first.frame,
                last.frame,
                context.command(Command::ListCalls)
            ))),
            _ => Err(Error::input("the recording has no calls")),
        }
    }
}
