//! What to replay.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use spellbound_debug::calls::{Call, Recording};

use super::changes::Changes;
use crate::call::Dump;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::record::Choice;
use crate::setting::Setting;

/// What to replay, what to change, and what to save afterwards.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The file of the recording.
    pub recording: PathBuf,
    /// Which of its calls to make.
    pub choice: Choice,
    /// What to change.
    pub changes: Changes,
    /// Memory to save at the end. The values may use the registers that the last call was entered with.
    pub dumps: Vec<Dump>,
    /// After a single call, let the program go on for this many frames.
    pub run_on: Option<u64>,
    /// A call is given up when it has taken this many frames more than it did.
    pub limit: u64,
}

impl Request {
    /// The [`Request::limit`] of [`Request::new`].
    pub const DEFAULT_LIMIT: u64 = 100;

    /// Every call of a recording, unchanged.
    pub fn new(recording: impl Into<PathBuf>) -> Self {
        let (choice, changes, dumps) = Default::default();
        Self { recording: recording.into(), choice, changes, dumps, run_on: None, limit: Self::DEFAULT_LIMIT }
    }

    /// The chosen calls, less those that another of them makes. There is at least one.
    pub(super) fn calls<'a>(&self, context: &Context, recording: &'a Recording) -> Result<Vec<&'a Call>> {
        let chosen = self.choice.of(context, recording)?;
        let is_chosen = |id: usize| chosen.binary_search_by_key(&id, |call| call.id).is_ok();
        let parents = |call: &Call| std::iter::successors(call.parent, |&id| recording.calls[id].parent);
        let outermost: Vec<_> = chosen.iter().copied().filter(|call| !parents(call).any(is_chosen)).collect();
        if self.run_on.is_some() && outermost.len() > 1 {
            let [run_on, call] = [Setting::RunOn, Setting::Call].map(|setting| context.setting(setting));
            let advice = format!("{run_on} needs a single call, whose caller is then intact; choose it with {call}");
            return Err(Error::Input(advice));
        }
        Ok(outermost)
    }
}
