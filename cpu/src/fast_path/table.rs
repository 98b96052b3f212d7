//! The opcode table, which is filled as each opcode is first run. It depends only on the CPU model, so it is not saved.

use std::sync::Arc;

use m68k::{CpuCore, CpuType};

use super::decode::decode;
use super::measure::measure;
use super::{Kind, Op};
use crate::mc68020::timing::Schedule;

const OPCODES: usize = 1 << 16;
const CACHE_ENTRIES: usize = 1 << 14;

pub(super) struct OpcodeTable {
    /// Indexed by opcode. Copies of a CPU share it until one of them decodes another.
    ops: Arc<[Op]>,
    /// A cache of `ops`, indexed by the instruction's address. The host can start to load an entry before it has the
    /// opcode, and reads the entries of a loop in order. A copy of a CPU starts with it empty.
    recent: Vec<Op>,
    /// The CPU for which they were decoded, once one has been.
    cpu_type: Option<CpuType>,
}

impl Default for OpcodeTable {
    fn default() -> Self {
        let ops = std::iter::repeat_n(Op::of(Kind::Undecoded), OPCODES).collect();
        Self { ops, recent: Vec::new(), cpu_type: None }
    }
}

impl Clone for OpcodeTable {
    fn clone(&self) -> Self {
        Self { ops: Arc::clone(&self.ops), recent: Vec::new(), cpu_type: self.cpu_type }
    }

    /// What has been decoded is kept, so that code which is run again after a rewind is not decoded again.
    fn clone_from(&mut self, source: &Self) {
        if source.cpu_type.is_none() || self.cpu_type != source.cpu_type {
            *self = source.clone();
        }
    }
}

impl OpcodeTable {
    /// The opcode that is at PC.
    #[inline(always)]
    pub fn op(&mut self, core: &CpuCore, opcode: u16) -> &Op {
        let place = (core.pc / 2) as usize % CACHE_ENTRIES;
        if self.recent.get(place).is_some_and(|op| op.opcode == opcode) {
            return &self.recent[place];
        }
        self.look_up(place, opcode, core.cpu_type)
    }

    pub fn decoded(&mut self, opcode: u16, cpu_type: CpuType) -> Op {
        if self.ops[usize::from(opcode)].kind == Kind::Undecoded {
            self.insert(opcode, cpu_type);
        }
        self.ops[usize::from(opcode)]
    }

    #[cold]
    #[inline(never)]
    fn look_up(&mut self, place: usize, opcode: u16, cpu_type: CpuType) -> &Op {
        let op = self.decoded(opcode, cpu_type);
        self.recent.resize(CACHE_ENTRIES, op);
        self.recent[place] = op;
        &self.recent[place]
    }

    fn insert(&mut self, opcode: u16, cpu_type: CpuType) {
        let mut op = decode(opcode).unwrap_or(Op::of(Kind::Core));
        (op.opcode, op.schedule) = (opcode, Schedule::open(opcode));
        if op.kind != Kind::Core {
            match measure(cpu_type, &op) {
                Some(schedule) => op.schedule = schedule,
                None => op.kind = Kind::Core,
            }
        }
        self.cpu_type = Some(cpu_type);
        Arc::make_mut(&mut self.ops)[usize::from(opcode)] = op;
    }

    #[cfg(test)]
    pub fn disable(&mut self, cpu_type: CpuType) {
        for opcode in 0..=u16::MAX {
            self.insert(opcode, cpu_type);
            Arc::make_mut(&mut self.ops)[usize::from(opcode)].kind = Kind::Core;
        }
    }
}
