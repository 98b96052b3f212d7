//! What programs have asked for in vain, kept so that a run which then goes wrong can say why.
//!
//! Programs also probe for memory and for libraries that they can do without. So a shortfall is forgotten when the same
//! task gets the thing another way, and [`verdict`] blames one only if nothing shows that the program went on well.

mod cause;
pub mod verdict;

use spellbound_amiga::exec::{MEMF_CHIP, Task};

pub use self::cause::{Shortfall, left_out};
use crate::devices::console::parser::{CSI, ESC};
use crate::dos::file_part;
use crate::names::same_name;
use crate::prelude::*;

const MAX_RECORDS: usize = 16;
const MAX_NAME_LEN: usize = 255;
/// A program that prints more than this has not just given up.
const MAX_COMPLAINT_LEN: usize = 400;
/// Programs ask for more than this only to have unused libraries flushed.
const MAX_PLAUSIBLE_SIZE: u32 = 64 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The oldest first.
    records: Vec<Record>,
    /// The colour clock at which a program last ended.
    last_end: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Record {
    shortfall: Shortfall,
    task: Ptr<Task>,
    /// The colour clock at which it happened.
    time: u64,
    /// When it first happened, if it has happened since with no progress between.
    first_time: Option<u64>,
    /// The start of what the task has written since.
    written: Vec<u8>,
    /// The task has read from a file since.
    has_read: bool,
    /// The program has given up because of it.
    was_fatal: bool,
}

impl State {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// For when the run stops with a cause of its own.
    pub fn clear(&mut self) {
        self.records.clear();
    }
}

fn forget(os: &mut Context, is_met: impl Fn(&Record) -> bool) {
    if !os.state.shortfalls.is_empty() {
        let task = os.this_task();
        os.state.shortfalls.records.retain(|record| record.task != task || !is_met(record));
    }
}

/// It replaces one of the same name. Of a task's failed allocations only the last is kept, since probes count down.
pub fn note(os: &mut Context, shortfall: Shortfall) {
    if shortfall.name().is_some_and(|name| name.is_empty() || name.len() > MAX_NAME_LEN) {
        return;
    }
    // A program that asks again and again has been stuck since it first did.
    let task = os.this_task();
    let is_repeat =
        |it: &&Record| it.task == task && it.shortfall == shortfall && !it.has_read && it.written.is_empty();
    let first_time = os.state.shortfalls.records.iter().find(is_repeat).map(|it| it.first_time.unwrap_or(it.time));
    forget(os, |record| record.shortfall.name() == shortfall.name());
    let record =
        Record { shortfall, task, time: os.now(), first_time, written: Vec::new(), has_read: false, was_fatal: false };
    let records = &mut os.state.shortfalls.records;
    records.push(record);
    records.drain(..records.len().saturating_sub(MAX_RECORDS));
}

pub fn allocation_failed(os: &mut Context, size: u32, requirements: u32) {
    if (1..=MAX_PLAUSIBLE_SIZE).contains(&size) {
        note(os, Shortfall::Memory { size, is_chip: requirements & MEMF_CHIP != 0 });
    }
}

pub fn note_allocation(os: &mut Context, size: u32, requirements: u32, has_succeeded: bool) {
    if has_succeeded { allocated(os, size) } else { allocation_failed(os, size, requirements) }
}

/// A program that gets half of what it wanted has settled for less, or for another kind.
fn allocated(os: &mut Context, size: u32) {
    forget(os, |record| {
        !record.was_fatal && matches!(record.shortfall, Shortfall::Memory { size: wanted, .. } if size >= wanted / 2)
    });
}

/// A library, device or file has been had after all: from another directory, or in an earlier version.
pub fn found(os: &mut Context, path: &str) {
    forget(os, |record| record.shortfall.name().is_some_and(|name| same_name(name, file_part::file_part(path))));
}

/// A program that switches the cursor back on as it gives up has said nothing.
fn without_control_sequences(bytes: &[u8]) -> impl Iterator<Item = &u8> {
    let mut is_in_sequence = false;
    bytes.iter().filter(move |&&byte| {
        let is_text = !is_in_sequence && !matches!(byte, ESC | CSI);
        is_in_sequence = !is_text && (byte == b'[' || !(b'@'..=b'~').contains(&byte));
        is_text
    })
}

pub fn wrote(os: &mut Context, bytes: &[u8]) {
    let task = os.this_task();
    for record in os.state.shortfalls.records.iter_mut().filter(|record| record.task == task && !record.was_fatal) {
        record
            .written
            .extend(without_control_sequences(bytes).take(MAX_COMPLAINT_LEN.saturating_sub(record.written.len())));
    }
}

/// A program that goes on loading can do without a library. One that lacks memory may be loading to address 0.
pub fn read(os: &mut Context) {
    if !os.state.shortfalls.is_empty() {
        let task = os.this_task();
        for record in os.state.shortfalls.records.iter_mut().filter(|record| record.task == task) {
            record.has_read = !matches!(record.shortfall, Shortfall::Memory { .. });
        }
    }
}

/// A script has gone on to its next program, so it could do without whatever the last one lacked.
pub fn program_started(os: &mut Context) {
    forget(os, |_| true);
}
