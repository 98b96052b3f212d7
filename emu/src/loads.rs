//! What a ROM's own OS has loaded, learnt by watching the calls of its public vectors.
//!
//! The CPU stops when it jumps to `LoadSeg`, which gives a name, and again when that returns, which gives the hunks. So
//! a file is known before any of its code runs.

use serde::{Deserialize, Serialize};
use spellbound_cpu::ADDRESS_MASK;
use spellbound_hle::{LoadedHunk, LoadedModule};

use crate::call::file_part;
use crate::computer::Computer;
use crate::motherboard::{EXTENDED_ROM, Motherboard, ROM};
use crate::system::System;
use crate::system::offsets::*;

const INIT_RESIDENT: u32 = 102;
const LOAD_SEG: u32 = 150;
const UN_LOAD_SEG: u32 = 156;
const NEW_LOAD_SEG: u32 = 768;
const ROM_SPACE: u32 = 0x8_0000;
/// A task may be removed in the middle of a load.
const MOST_PENDING: usize = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Loads {
    /// The bases of exec and dos, while they are up.
    bases: Option<(u32, u32)>,
    pending: Vec<Pending>,
    files: Vec<File>,
    pub changes: u64,
}

/// A call of `LoadSeg` that has not returned.
#[derive(Clone, Serialize, Deserialize)]
struct Pending {
    name: String,
    /// The PC and the stack pointer after the return.
    resume: (u32, u32),
}

#[derive(Clone, Serialize, Deserialize)]
struct File {
    name: String,
    seg_list: u32,
    /// The address and size of each.
    hunks: Vec<(u32, u32)>,
}

impl Loads {
    /// Looks for dos.library, which comes up during a boot and goes with a reset.
    pub fn at_end_of_frame(&mut self, computer: &mut Computer) {
        let system = System(&computer.board);
        // A program that takes the machine over is still loaded, so only a new OS makes us forget.
        let Some((exec, dos)) = system.exec().zip(system.dos()) else { return };
        if self.bases != Some((exec, dos)) {
            *self = Self { bases: Some((exec, dos)), changes: self.changes.wrapping_add(1), ..Self::default() };
        }
        // Before version 36 the CLI is BCPL, and loads its commands through no vector.
        if system.word(dos, LIB_VERSION) < 36
            && let Some(cli) = system.cli(system.this_task())
        {
            self.add_unless_known(
                system,
                system.long(cli, CLI_MODULE),
                system.bcpl_text(system.bptr(cli, CLI_COMMAND_NAME)),
            );
        }
        self.set_breakpoints(computer);
    }

    /// The CPU has jumped or returned to one of our jump breakpoints.
    pub fn at_breakpoint(&mut self, computer: &mut Computer) {
        let (system, cpu, Some((exec, dos))) = (System(&computer.board), &computer.cpu, self.bases) else { return };
        let (pc, d0, d1, a1, sp) = (cpu.pc(), cpu.reg(0), cpu.reg(1), cpu.reg(9), cpu.reg(15));
        match dos.wrapping_sub(pc) {
            // With no name, an overlay manager is asking for a node.
            LOAD_SEG | NEW_LOAD_SEG if d1 != 0 => {
                self.pending.drain(..self.pending.len().saturating_sub(MOST_PENDING));
                self.pending.push(Pending { name: system.text(d1), resume: (system.long(sp, 0), sp.wrapping_add(4)) });
            }
            UN_LOAD_SEG => self.remove(|file| file.seg_list == d1),
            _ if exec.wrapping_sub(pc) == INIT_RESIDENT => {
                self.add_unless_known(system, d1, system.text(system.long(a1, RT_NAME)));
            }
            _ => {
                while let Some(index) = self.pending.iter().position(|load| load.resume == (pc, sp)) {
                    let name = self.pending.remove(index).name;
                    self.add(system, d0, &name);
                }
            }
        }
        self.set_breakpoints(computer);
    }

    fn set_breakpoints(&self, computer: &mut Computer) {
        let Some((exec, dos)) = self.bases else { return };
        let vectors = [(exec, INIT_RESIDENT), (dos, LOAD_SEG), (dos, UN_LOAD_SEG), (dos, NEW_LOAD_SEG)];
        let entries = vectors.map(|(base, offset)| base.wrapping_sub(offset));
        computer
            .cpu
            .set_jump_breakpoints(entries.into_iter().chain(self.pending.iter().map(|load| load.resume.0)).collect());
    }

    fn add_unless_known(&mut self, system: System, seg_list: u32, name: String) {
        if self.files.iter().all(|file| file.seg_list != seg_list) {
            self.add(system, seg_list, &name);
        }
    }

    fn add(&mut self, system: System, seg_list: u32, path: &str) {
        let hunks: Vec<_> = system.hunks(seg_list).collect();
        if hunks.is_empty() || !hunks.iter().all(|&(start, _)| system.0.is_ram(start)) {
            return;
        }
        // A program may have freed hunks without telling dos.library.
        let overlaps =
            |a: &(u32, u32)| hunks.iter().any(|b| a.0 < b.0.saturating_add(b.1) && b.0 < a.0.saturating_add(a.1));
        self.remove(|file| file.hunks.iter().any(overlaps));
        self.files.push(File { name: file_part(path).into(), seg_list, hunks });
    }

    fn remove(&mut self, is_gone: impl Fn(&File) -> bool) {
        self.files.retain(|file| !is_gone(file));
        self.changes = self.changes.wrapping_add(1);
    }

    pub fn modules(&self) -> impl Iterator<Item = LoadedModule> {
        self.files.iter().map(|file| LoadedModule::new(file.name.clone(), file.placed().collect()))
    }

    /// The file's name and the offset in it. The end of a hunk counts as inside it: a return address may point there.
    pub fn locate(&self, address: u32) -> Option<(&str, u32)> {
        self.files.iter().find_map(|file| {
            let hunk = file.placed().find(|hunk| address.wrapping_sub(hunk.address) <= hunk.size)?;
            Some((file.name.as_str(), hunk.offset.wrapping_add(address.wrapping_sub(hunk.address))))
        })
    }
}

impl File {
    fn placed(&self) -> impl Iterator<Item = LoadedHunk> {
        self.hunks.iter().scan(0_u32, |offset, &(address, size)| {
            let hunk = LoadedHunk { address: address & ADDRESS_MASK, size, offset: *offset };
            *offset = offset.wrapping_add(size);
            Some(hunk)
        })
    }
}

/// The modules of the ROMs. Each is taken to reach from its resident tag to the next.
pub(crate) fn rom_modules(board: &Motherboard) -> Vec<LoadedModule> {
    let (system, mut modules) = (System(board), Vec::new());
    for start in [ROM, EXTENDED_ROM] {
        let tags: Vec<_> = system.residents(start, ROM_SPACE).chain([start + ROM_SPACE]).collect();
        modules.extend(tags.windows(2).map(|pair| {
            let hunk = LoadedHunk { address: pair[0], size: pair[1] - pair[0], offset: 0 };
            LoadedModule::new(system.text(system.long(pair[0], RT_NAME)).trim().into(), vec![hunk])
        }));
    }
    modules
}
