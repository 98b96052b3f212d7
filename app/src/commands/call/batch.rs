//! Prints a batch's results, and how they compare with a port's.

use spellbound_driver::call::{Batch, CallEnd, Comparison, FailureKind};
use spellbound_driver::{Progress, Result};
use spellbound_media::text::counted;

use crate::{progress, status, streams};

/// Results are printed in pieces of about this size, unless a port is waiting for them.
const BUFFER_SIZE: usize = 1 << 16;

/// Returns the exit status.
pub fn print(mut batch: Batch, has_port: bool) -> Result<u8> {
    let mut out = Vec::with_capacity(2 * BUFFER_SIZE);
    let ended = print_results(&mut batch, &mut out, has_port);
    streams::print(&out)?;
    ended?;
    let summary = batch.finish()?;
    if summary.failed > 0 && !has_port {
        let calls = counted(summary.calls, "call");
        streams::say(format_args!("{} of {calls} did not return; their lines say why", summary.failed));
    }
    let status = summary.comparison.map_or(0, print_comparison);
    Ok(if summary.refused > 0 { status::BAD_INPUT } else { status })
}

/// Leaves the last results in `out`.
fn print_results(batch: &mut Batch, out: &mut Vec<u8>, has_port: bool) -> Result<()> {
    while let Some(result) = batch.next_result()? {
        if let CallEnd::Failed(failed) = &result.end
            && failed.kind == FailureKind::Refused
        {
            streams::say(&failed.error);
        }
        serde_json::to_writer(&mut *out, &result).expect("numbers and strings can be written to memory");
        out.push(b'\n');
        if out.len() >= BUFFER_SIZE || batch.may_wait() {
            // When nobody reads the results, a comparison still goes on to its verdict.
            if !streams::print(out)? && !has_port {
                break;
            }
            // A port that talks to us line by line has the terminal to itself.
            if out.len() >= BUFFER_SIZE {
                progress::draw(Progress { what: "call", done: batch.count(), total: None });
            }
            out.clear();
        }
    }
    Ok(())
}

/// Returns the exit status.
pub fn print_comparison(Comparison { compared, difference }: Comparison) -> u8 {
    let status = if difference.is_some() { status::DIFFERS } else { 0 };
    streams::say(difference.unwrap_or_else(|| format!("{} as expected", counted(compared, "result"))));
    status
}
