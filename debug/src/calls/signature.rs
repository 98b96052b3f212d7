//! What many calls of a function show of its signature.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::call::relevance;
use super::{Agent, Call, Registers, Run};

/// What a function was seen to take, touch and give back, over all its recorded calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signature {
    /// The function, as [`Call::title`] gives it.
    pub title: String,
    /// How many calls there were.
    pub calls: usize,
    /// How many of them had not returned.
    pub unfinished: usize,
    /// The locations that they returned to.
    pub callers: BTreeSet<String>,
    /// The widest use of each register, such as `d0.w`.
    pub uses: Vec<String>,
    /// The registers that came back different.
    pub changes: Vec<String>,
    /// How many bytes it takes off the stack for its caller.
    pub pops: u32,
    /// The memory that it read, with the arguments first.
    pub reads: Vec<Accesses>,
    /// The memory that it wrote, likewise.
    pub writes: Vec<Accesses>,
    /// How many blits of each mode it started.
    pub blits: BTreeMap<String, usize>,
}

/// The memory that was reached through one pointer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Accesses {
    /// The pointer, as in [`Run::base`].
    pub base: Option<String>,
    /// Whether the Blitter made them.
    pub by_blitter: bool,
    /// In order of offset. There is at least one.
    pub fields: Vec<Fields>,
}

/// Neighbouring accesses of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fields {
    /// The bytes in each access.
    pub size: u8,
    /// The offset of the first byte.
    pub start: i64,
    /// The offset after the last byte.
    pub end: i64,
}

impl Signature {
    /// One for each function that these calls are to, in order of module and then of LVO or offset.
    pub fn of_each<'a>(calls: impl IntoIterator<Item = &'a Call>) -> Vec<Self> {
        let mut functions = BTreeMap::<_, Vec<_>>::new();
        for call in calls {
            // Sorting by length first puts -102 after -36.
            let (module, place) = call.function.split_once([':', '+']).unwrap_or_default();
            functions.entry((module, place.len(), &call.function)).or_default().push(call);
        }
        functions.values().map(|calls| Self::of(calls)).collect()
    }

    fn of(calls: &[&Call]) -> Self {
        let used: BTreeSet<_> = calls.iter().flat_map(|call| &call.used).collect();
        let widest =
            |name| ["", ".w", ".b"].map(|size| format!("{name}{size}")).into_iter().find(|it| used.contains(it));
        let changed: BTreeSet<_> = calls.iter().flat_map(|call| call.results()).map(|(name, _)| name).collect();
        let popped =
            |call: &&Call| call.exit.as_ref()?.registers.0[15].checked_sub(call.entry.registers.0[15])?.checked_sub(4);
        let mut blits = BTreeMap::new();
        calls.iter().flat_map(|call| &call.blits).for_each(|blit| *blits.entry(blit.mode.clone()).or_insert(0) += 1);
        Self {
            title: calls[0].title(),
            calls: calls.len(),
            unfinished: calls.iter().filter(|call| call.exit.is_none()).count(),
            callers: calls.iter().map(|call| call.caller.clone()).collect(),
            uses: Registers::NAMES.into_iter().filter_map(widest).collect(),
            changes: Registers::NAMES.into_iter().filter(|name| changed.contains(name)).map(String::from).collect(),
            pops: calls.iter().filter_map(popped).max().unwrap_or(0),
            reads: by_base(calls.iter().flat_map(|call| &call.reads)),
            writes: by_base(calls.iter().flat_map(|call| &call.writes)),
            blits,
        }
    }
}

fn by_base<'a>(runs: impl Iterator<Item = &'a Run>) -> Vec<Accesses> {
    let mut bases = BTreeMap::<_, BTreeSet<_>>::new();
    for run in runs {
        let (start, base) = (i64::from(run.offset), run.base.as_deref());
        let fields = Fields { size: run.size, start, end: start + run.bytes.0.len() as i64 };
        bases.entry((relevance(base), run.by == Agent::Blitter, base)).or_default().insert(fields);
    }
    let accesses = |((_, by_blitter, base), fields): ((_, _, Option<&str>), _)| Accesses {
        base: base.map(String::from),
        by_blitter,
        fields: merged(fields),
    };
    bases.into_iter().map(accesses).collect()
}

/// The fields in order of offset, with those of one size joined where they touch.
fn merged(fields: BTreeSet<Fields>) -> Vec<Fields> {
    let mut merged = Vec::<Fields>::new();
    for next in fields {
        match merged.last_mut().filter(|last| last.size == next.size && next.start <= last.end) {
            Some(last) => last.end = last.end.max(next.end),
            None => merged.push(next),
        }
    }
    merged.sort_by_key(|fields| fields.start);
    merged
}
