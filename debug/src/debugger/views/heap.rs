//! Who owns each piece of memory.
//!
//! Exec's free lists say what is allocated. The built-in OS also knows who asked for each block. Under a ROM a block is
//! known only by the structures that lie in it.

use std::ops::Range;

use spellbound_emu::Allocation;

use super::system::exec;
use crate::debugger::{Debugger, Error, Outcome, no_arguments};
use crate::expression::Parser;
use crate::peek::{ADDRESS_MASK, escaped};
use spellbound_amiga::system::{Exec, Region};

/// How many of the things in one block are named.
const MOST_CONTENTS: usize = 6;

struct Survey<'a, 'host> {
    debugger: &'a Debugger<'host>,
    exec: Exec<'a>,
    /// In order of address.
    recorded: Vec<Allocation>,
    /// Hunks, library bases, tasks and stacks.
    contents: Vec<(Range<u32>, String)>,
}

impl<'a, 'host> Survey<'a, 'host> {
    fn new(debugger: &'a Debugger<'host>) -> Result<Self, Error> {
        let (machine, mut contents) = (debugger.machine(), Vec::new());
        let exec = exec(machine)?;
        for module in machine.modules() {
            let name = escaped(&module.name);
            let hunks = module.hunks.iter().enumerate();
            contents.extend(hunks.map(|(n, it)| (it.address..it.address + it.size, format!("hunk {n} of {name}"))));
        }
        contents.extend(exec.libraries().map(|it| (it.extent(), format!("the base of {}", it.name()))));
        for task in exec.tasks() {
            let title = format!("{} \"{}\"", task.kind(), task.name());
            contents.extend([(task.stack(), format!("the stack of {title}")), (task.extent(), title)]);
        }
        Ok(Self { debugger, exec, recorded: machine.allocations(), contents })
    }

    /// What is not free, cut wherever a recorded block starts or ends.
    fn blocks(&self, region: Region) -> Vec<Range<u32>> {
        let (extent, free) = (region.extent(), region.free_chunks());
        let recorded = self.recorded.iter().flat_map(|it| [it.address, it.address.saturating_add(it.size)]);
        let mut edges: Vec<u32> = free.iter().flat_map(|chunk| [chunk.start, chunk.end]).collect();
        edges.extend(recorded.filter(|edge| extent.contains(edge)).chain([extent.start, extent.end]));
        edges.sort_unstable();
        edges.dedup();
        let is_free =
            |start: u32| free.get(free.partition_point(|it| it.end <= start)).is_some_and(|it| it.start <= start);
        edges.windows(2).filter(|pair| !is_free(pair[0])).map(|pair| pair[0]..pair[1]).collect()
    }

    /// Who asked for the block, and what lies in `part` of it.
    fn notes(&self, block: &Range<u32>, part: &Range<u32>) -> String {
        let inside = self.contents.iter().filter(|(it, _)| it.start < part.end && part.start < it.end);
        let mut contents: Vec<&str> = inside.map(|(_, name)| name.as_str()).collect();
        if contents.len() > MOST_CONTENTS {
            contents.splice(MOST_CONTENTS.., ["more"]);
        }
        let record = self.recorded[..self.recorded.partition_point(|it| it.address <= block.start)].last();
        let owner = record.filter(|it| block.start - it.address < it.size).map(|it| self.owner(it));
        let notes: Vec<_> = owner.into_iter().chain((!contents.is_empty()).then(|| contents.join(", "))).collect();
        if notes.is_empty() { "owner unknown".into() } else { notes.join(": ") }
    }

    fn owner(&self, allocation: &Allocation) -> String {
        let task = match self.exec.tasks().into_iter().find(|task| task.address() == allocation.task) {
            Some(task) => format!("\"{}\"", task.name()),
            None if allocation.task == 0 => "the OS".into(),
            None => format!("a task that has ended (${:06x})", allocation.task),
        };
        let Some(caller) = &allocation.caller else { return task };
        let address = self.debugger.machine().resolve(&caller.module, caller.offset);
        format!("{task}, at {}", address.map_or_else(|| escaped(&caller.to_string()), |it| self.debugger.describe(it)))
    }
}

fn line(block: &Range<u32>, notes: &str) -> String {
    format!("${:06x}-${:06x} {:>8} bytes  {notes}", block.start, block.end, block.len())
}

pub fn allocations(debugger: &mut Debugger, text: &str) -> Outcome {
    no_arguments(text)?;
    let (survey, mut lines) = (Survey::new(debugger)?, Vec::new());
    // A damaged list may go round and round.
    for region in survey.exec.regions().take(16) {
        let (extent, free) = (region.extent(), region.free_chunks().iter().map(Range::len).sum::<usize>());
        lines.push(format!("{}, ${:06x}-${:06x}: {free} bytes free", region.name(), extent.start, extent.end));
        let blocks: Vec<_> =
            survey.blocks(region).into_iter().map(|block| (survey.notes(&block, &block), block)).collect();
        lines.extend(blocks.chunk_by(|a, b| a.0 == b.0 && a.1.end == b.1.start).map(|run| {
            let count = if run.len() > 1 { format!(" ({} blocks)", run.len()) } else { String::new() };
            format!("  {}{count}", line(&(run[0].1.start..run[run.len() - 1].1.end), &run[0].0))
        }));
    }
    debugger.say_all(lines)
}

pub fn owner(debugger: &mut Debugger, text: &str) -> Outcome {
    let address = debugger.evaluate(&Parser::whole(text, debugger.machine())?)? & ADDRESS_MASK;
    let survey = Survey::new(debugger)?;
    let line = match survey.exec.regions().find(|region| region.extent().contains(&address)) {
        None => format!("${address:06x} is not in memory that the OS hands out."),
        Some(region) => match survey.blocks(region).iter().find(|block| block.contains(&address)) {
            Some(block) => line(block, &survey.notes(block, &(address..address + 1))),
            None => format!("${address:06x} is free."),
        },
    };
    debugger.say_all(vec![line])
}
