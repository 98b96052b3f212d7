//! A call for each line of JSON, each from the same state.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use spellbound_emu::Checkpoint;
use spellbound_emu::call::Function;

use super::blocks;
use super::expect::{Comparison, Expected};
use super::json_lines::JsonLines;
use super::request::Request;
use super::result::{CallEnd, CallResult, Failed, FailureKind};
use super::session::CallSession;
use crate::error::Result;

/// Calls of one function, which are made one by one as their results are asked for.
pub struct Batch<'a, 'session> {
    calls: &'a mut CallSession<'session>,
    function: Function,
    start: Checkpoint,
    defaults: Request,
    lines: JsonLines,
    expected: Option<Expected>,
    summary: BatchSummary,
}

/// How a batch went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BatchSummary {
    /// How many lines it had.
    pub calls: u64,
    /// How many calls did not return.
    pub failed: u64,
    /// How many lines made no sense.
    pub refused: u64,
    /// How the results compare with a port's, if there are any.
    pub comparison: Option<Comparison>,
}

impl<'a, 'session> Batch<'a, 'session> {
    /// Each line is a [`Request`], which adds its registers and blocks to those of `defaults` and replaces its pushes.
    /// With a port's results, the batch ends at the first that differs.
    pub fn start(
        calls: &'a mut CallSession<'session>,
        function: Function,
        defaults: Request,
        lines: JsonLines,
        expected: Option<Expected>,
    ) -> Result<Self> {
        blocks::validate_names(&defaults.blocks)?;
        calls.settle()?;
        let start = calls.checkpoint();
        Ok(Self { calls, function, start, defaults, lines, expected, summary: BatchSummary::default() })
    }

    /// Makes the next line's call. A line that makes no sense has a result too, which is [`FailureKind::Refused`].
    pub fn next_result(&mut self) -> Result<Option<CallResult>> {
        if self.expected.as_ref().is_some_and(Expected::is_decided) {
            return Ok(None);
        }
        let Some(mut line) = self.lines.next_value()? else { return Ok(None) };
        let id = line.as_mut().ok().and_then(Value::as_object_mut).and_then(|fields| fields.remove("id"));
        let request = line.and_then(|line| self.defaults.clone().with_line(line));
        let result = match request.and_then(|request| self.calls.call_at_once(self.function, &request)) {
            Ok(result) => {
                self.summary.failed += u64::from(matches!(result.end, CallEnd::Failed(_)));
                CallResult { id, ..result }
            }
            Err(cause) => {
                self.summary.refused += 1;
                let error = format!("{}: {cause}", self.lines.0.place());
                let end =
                    CallEnd::Failed(Failed { error, exception: None, location: None, kind: FailureKind::Refused });
                CallResult { id, end, output: String::new(), stubs: Vec::new() }
            }
        };
        self.summary.calls += 1;
        if let Some(expected) = &mut self.expected {
            expected.compare(self.calls, &result);
        }
        self.calls.rewind(&self.start);
        Ok(Some(result))
    }

    /// How many results there have been.
    pub fn count(&self) -> u64 {
        self.summary.calls
    }

    /// Whether the next line has yet to arrive. A port that talks through pipes must be sent its results before then.
    pub fn may_wait(&self) -> bool {
        self.lines.0.is_drained()
    }

    /// Ends the batch.
    pub fn finish(self) -> Result<BatchSummary> {
        Ok(BatchSummary { comparison: self.expected.map(Expected::finish).transpose()?, ..self.summary })
    }
}
