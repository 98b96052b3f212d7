//! A few frames run an instruction at a time, with the registers before each and what it read.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use spellbound_emu::{Access, Agent, Happening, Machine, StepKind, Watch};

use crate::disasm::Instruction;
use crate::disasm::effect::{Effect, Operand, effect};
use crate::peek::Peek;
use crate::{Past, PastError};

pub struct TracedStep {
    /// The moment at which the step ended.
    pub moment: u64,
    /// D0 to A7, as they were before the step.
    pub registers: [u32; 16],
    /// An interrupt or a function of the built-in OS has none.
    pub instruction: Option<Rc<Instruction>>,
    /// Indices into [`CpuTrace::reads`].
    pub reads: Range<usize>,
}

/// A block that a function of the built-in OS read, and then wrote elsewhere, or changed where it was.
pub struct BlockCopy {
    pub step: usize,
    pub to: Range<u32>,
    pub from: u32,
    pub time: u64,
}

#[derive(Default)]
pub struct CpuTrace {
    pub steps: Vec<TracedStep>,
    /// Every read, with its colour clock.
    pub reads: Vec<(Access, u64)>,
    /// For each register, the steps that wrote it.
    pub writers: [Vec<usize>; 16],
    pub copies: Vec<BlockCopy>,
}

impl CpuTrace {
    pub fn of(past: &mut Past, frames: Range<u64>) -> Result<Self, PastError> {
        let mut machine = past.start_of(frames.start)?;
        let mut watch = Watch::default();
        (watch.cpu_reads, watch.cpu_writes) = (true, true);
        machine.observe(watch);
        let (mut all, mut decoded, mut writes) = (Self::default(), BTreeMap::new(), Vec::new());
        let mut registers = machine.general_registers();
        for _ in machine.frames()..frames.end {
            past.run_frame(&mut machine, Machine::step, |machine, step| {
                let (index, first_read) = (all.steps.len(), all.reads.len());
                for activity in machine.take_activity() {
                    match activity.what {
                        Happening::Read(read) => all.reads.push((read, activity.time)),
                        Happening::Write(write) if write.by == Agent::Os => writes.push((write, activity.time)),
                        _ => {}
                    }
                }
                if step.kind == StepKind::OsHandler {
                    all.copies.extend(copies(index, &all.reads[first_read..], &writes));
                    all.reads.truncate(first_read);
                    writes.clear();
                }
                let is_plain = step.kind == StepKind::Instruction && step.exception.is_none();
                let decode = || machine.instruction(step.pc).map(|it| (destinations(&it), Rc::new(it)));
                let key = (step.pc, machine.long(step.pc), machine.long(step.pc + 4));
                let known = if is_plain { decoded.entry(key).or_insert_with(decode).clone() } else { None };
                let (named, after) = (known.as_ref().map_or(0, |(named, _)| *named), machine.general_registers());
                for n in (0..16).filter(|&n| named >> n & 1 != 0 || after[n] != registers[n]) {
                    all.writers[n].push(index);
                }
                all.steps.push(TracedStep {
                    moment: machine.moment(),
                    registers: std::mem::replace(&mut registers, after),
                    instruction: known.map(|(_, instruction)| instruction),
                    reads: first_read..all.reads.len(),
                });
            })?;
        }
        Ok(all)
    }
}

/// The registers that an instruction writes, even if with the values that they had.
fn destinations(instruction: &Instruction) -> u16 {
    match effect(instruction) {
        Effect::Move { to: Operand::Register(n), .. }
        | Effect::LoadAddress { to: Operand::Register(n), .. }
        | Effect::Change(_, Operand::Register(n)) => 1 << n,
        Effect::MoveMultiple { mask, load: true, .. } => mask,
        Effect::Exchange(a, b) => 1 << a | 1 << b,
        _ => 0,
    }
}

fn copies(step: usize, reads: &[(Access, u64)], writes: &[(Access, u64)]) -> Vec<BlockCopy> {
    type Block<'a> = &'a [(Access, u64)];
    fn blocks(accesses: Block<'_>) -> impl Iterator<Item = Block<'_>> {
        accesses
            .chunk_by(|(a, _), (b, _)| (a.size, b.size, a.address + 1) == (1, 1, b.address))
            .filter(|it| it.len() > 1)
    }
    let sources: Vec<_> = blocks(reads).collect();
    let copy = |to: Block| {
        let same = |from: &Block| from.iter().map(|(it, _)| it.value).eq(to.iter().map(|(it, _)| it.value));
        let start = to[0].0.address;
        let in_place = sources.iter().find(|from| (from[0].0.address, from.len()) == (start, to.len()));
        let (from, time) = in_place.or_else(|| sources.iter().find(|from| from.len() == to.len() && same(from)))?[0];
        Some(BlockCopy { step, to: start..start + to.len() as u32, from: from.address, time })
    };
    blocks(writes).filter_map(copy).collect()
}
