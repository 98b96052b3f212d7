//! What a ROM's own OS has loaded, learnt by watching the calls of its public vectors.
//!
//! The CPU stops when it jumps to `LoadSeg`, which gives a name, and again when that returns, which gives the hunks. So
//! a file is known before any of its code runs.

use serde::{Deserialize, Serialize};
use spellbound_amiga::exec::Resident;
use spellbound_amiga::system::{self, Exec};
use spellbound_amiga::{Bptr, GuestMemory, Ptr, Text, Value};
use spellbound_cpu::ADDRESS_MASK;
use spellbound_hle::{LoadedHunk, LoadedModule, lvo};
use spellbound_media::latin1;
use spellbound_media::text::printable;

use crate::call::file_part;
use crate::computer::Computer;
use crate::motherboard::{EXTENDED_ROM, Motherboard, ROM};

const MAX_NAME_LEN: u32 = 255;
const ROM_SPACE: u32 = 0x8_0000;
/// A task that is removed in the middle of a load never returns, so only this many calls are remembered.
const MAX_PENDING: usize = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LoadTracker {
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

impl LoadTracker {
    /// Looks for dos.library, which comes up during a boot and goes with a reset.
    pub fn at_end_of_frame(&mut self, computer: &mut Computer) {
        let board = &computer.board;
        // A program that takes the machine over is still loaded, so only a new OS makes us forget.
        let Some((exec, dos)) = Exec::ready(board).and_then(|exec| Some((exec, exec.dos()?))) else { return };
        let bases = Some((exec.address(), dos.address()));
        if self.bases != bases {
            *self = Self { bases, changes: self.changes.wrapping_add(1), ..Self::default() };
        }
        // The BCPL shell loads its commands through no vector.
        if dos.is_bcpl()
            && let Some(cli) = exec.this_task().cli()
        {
            let name = printable(&board.bstr(board.get(cli.command_name())));
            self.add_unless_known(board, board.get(cli.module()).raw(), name);
        }
        self.set_breakpoints(computer);
    }

    /// The CPU has jumped or returned to one of our jump breakpoints.
    pub fn at_breakpoint(&mut self, computer: &mut Computer) {
        let (board, cpu, Some((exec, dos))) = (&computer.board, &computer.cpu, self.bases) else { return };
        let (pc, d0, d1, a1, sp) = (cpu.pc(), cpu.reg(0), cpu.reg(1), cpu.reg(9), cpu.reg(15));
        let lvo_in = |base: u32| i16::try_from(pc.wrapping_sub(base).cast_signed()).ok();
        match lvo_in(dos) {
            // With no name, an overlay manager is asking for a node.
            Some(lvo::LoadSeg | lvo::NewLoadSeg) if d1 != 0 => {
                self.pending.drain(..self.pending.len().saturating_sub(MAX_PENDING));
                self.pending.push(Pending {
                    name: name_at(board, Text::from_raw(d1)),
                    resume: (board.get(Ptr::at(sp)), sp.wrapping_add(4)),
                });
            }
            Some(lvo::UnLoadSeg) => self.remove(|file| file.seg_list == d1),
            _ if lvo_in(exec) == Some(lvo::InitResident) => {
                self.add_unless_known(board, d1, resident_name(board, Ptr::at(a1)));
            }
            _ => {
                while let Some(index) = self.pending.iter().position(|load| load.resume == (pc, sp)) {
                    let name = self.pending.remove(index).name;
                    self.add(board, d0, &name);
                }
            }
        }
        self.set_breakpoints(computer);
    }

    fn set_breakpoints(&self, computer: &mut Computer) {
        let Some((exec, dos)) = self.bases else { return };
        let vectors = [(exec, lvo::InitResident), (dos, lvo::LoadSeg), (dos, lvo::UnLoadSeg), (dos, lvo::NewLoadSeg)];
        let entries = vectors.map(|(base, lvo)| base.wrapping_add_signed(lvo.into()));
        computer
            .cpu
            .set_jump_breakpoints(entries.into_iter().chain(self.pending.iter().map(|load| load.resume.0)).collect());
    }

    fn add_unless_known(&mut self, board: &Motherboard, seg_list: u32, name: String) {
        if self.files.iter().all(|file| file.seg_list != seg_list) {
            self.add(board, seg_list, &name);
        }
    }

    fn add(&mut self, board: &Motherboard, seg_list: u32, path: &str) {
        let hunks: Vec<_> = system::hunks(board, Bptr::from_raw(seg_list)).collect();
        if hunks.is_empty() || !hunks.iter().all(|&(start, _)| board.is_ram(start)) {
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
    let mut modules = Vec::new();
    for start in [ROM, EXTENDED_ROM] {
        let tags: Vec<_> =
            system::residents(board, start, ROM_SPACE).map(Ptr::address).chain([start + ROM_SPACE]).collect();
        modules.extend(tags.windows(2).map(|pair| {
            let hunk = LoadedHunk { address: pair[0], size: pair[1] - pair[0], offset: 0 };
            LoadedModule::new(resident_name(board, Ptr::at(pair[0])).trim().into(), vec![hunk])
        }));
    }
    modules
}

fn resident_name(board: &Motherboard, tag: Ptr<Resident>) -> String {
    name_at(board, board.get(tag.name()))
}

fn name_at(board: &Motherboard, name: Text) -> String {
    printable(&latin1::decode(&board.c_string(name, MAX_NAME_LEN)))
}
