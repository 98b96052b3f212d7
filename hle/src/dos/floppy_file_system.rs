//! A floppy disk as the blocks of its volume, and how long it takes to reach them.

use std::collections::VecDeque;

use spellbound_amiga::exec::Task;
use spellbound_media::ffs::{BLOCK_SIZE, Blocks};

use super::errors::DosError;
use super::ffs_handler::FfsDisk;
use crate::board::Board;
use crate::devices::trackdisk::LABEL_SIZE;
use crate::devices::trackdisk::drive::Mechanism;
use crate::prelude::*;

/// Blocks that are used again without going to the disk.
const BUFFERS: usize = 128;

/// A disk as its handler sees it, for the length of one request.
pub struct FloppyFiles<'a> {
    pub board: &'a mut dyn Board,
    pub disk: u8,
    /// The drive's timing, which is absent when reads take no time.
    pub pace: Option<Pace<'a>>,
}

pub struct Pace<'a> {
    pub unit: u8,
    pub mechanism: &'a mut Mechanism,
    /// The numbers of the buffered blocks, the least recently used first.
    pub buffers: &'a mut VecDeque<u32>,
    pub task: Ptr<Task>,
    /// Who must wait for the drive, and until when.
    pub due: &'a mut Option<(Ptr<Task>, u64)>,
}

impl FloppyFiles<'_> {
    fn touch(&mut self, block: u32, to_change: bool) {
        let Some(Pace { unit, mechanism, buffers, task, due }) = &mut self.pace else { return };
        if buffers.iter().rposition(|&held| held == block).and_then(|index| buffers.remove(index)).is_none() {
            let sectors = self.board.floppy(self.disk).sectors_per_track;
            mechanism.visit(self.board, *unit, block / sectors, sectors, to_change);
            **due = Some((*task, mechanism.free_at));
        }
        buffers.drain(..buffers.len().saturating_sub(BUFFERS));
        buffers.push_back(block);
    }
}

impl Blocks for FloppyFiles<'_> {
    fn count(&self) -> u32 {
        160 * self.board.floppy(self.disk).sectors_per_track
    }

    fn read(&mut self, block: u32) -> Option<[u8; BLOCK_SIZE]> {
        // Block 0 costs nothing, because the handler read its DOS type when the disk went in.
        if block != 0 {
            self.touch(block, false);
        }
        self.board.read_sector(self.disk, block)?.last_chunk().copied()
    }

    fn write(&mut self, block: u32, bytes: &[u8; BLOCK_SIZE]) -> bool {
        let is_allowed = !self.board.floppy(self.disk).protected;
        if is_allowed {
            self.touch(block, true);
            self.board.write_sector(self.disk, block, &[&[0; LABEL_SIZE], &bytes[..]].concat());
        }
        is_allowed
    }
}

impl FfsDisk for FloppyFiles<'_> {
    fn name(&self) -> String {
        format!("floppy disk {}", self.disk + 1)
    }

    fn refusal(&self) -> Option<DosError> {
        self.board.floppy(self.disk).protected.then_some(DosError::DiskWriteProtected)
    }
}
