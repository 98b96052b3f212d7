//! Random access into a file in a zip.
//!
//! Deflated data can only be read from its start. So the inflater's state, about 43 KB, is kept at every 2 MB that it
//! passes, and a read carries on from the nearest state before it.

use std::collections::VecDeque;
use std::sync::{Mutex, OnceLock};

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush};

use crate::blob::{Blob, ReadAt, lock};
use crate::error::{MediaError, Result};

const BLOCK: u64 = 64 << 10;
const BLOCKS_PER_CHECKPOINT: u64 = 32;
/// Enough for a program that loads while music plays.
const RECENT_BLOCKS: usize = 4;

pub(super) struct ZipData {
    packed: Blob,
    size: u64,
    crc: u32,
    /// `None` if the file is stored as it is.
    inflated: Option<Mutex<Inflated>>,
    checked: OnceLock<Result<()>>,
}

#[derive(Default)]
struct Inflated {
    checkpoints: Vec<Position>,
    /// Blocks, each with the position after it.
    recent: VecDeque<(Vec<u8>, Position)>,
}

#[derive(Clone)]
struct Position {
    /// The block that comes next.
    block: u64,
    consumed: u64,
    state: Box<InflateState>,
    crc: crc32fast::Hasher,
}

impl ZipData {
    pub fn new(packed: Blob, size: u64, crc: u32, is_deflated: bool) -> Self {
        Self { packed, size, crc, inflated: is_deflated.then(Mutex::default), checked: OnceLock::new() }
    }

    fn block<'a>(&self, inflated: &'a mut Inflated, block: u64) -> Result<&'a [u8]> {
        let Inflated { checkpoints, recent } = inflated;
        let found = match recent.iter().position(|(_, after)| after.block == block + 1).and_then(|at| recent.remove(at))
        {
            Some(found) => found,
            None => {
                let known = checkpoints.iter().chain(recent.iter().map(|(_, after)| after));
                let nearest = known.filter(|known| known.block <= block).max_by_key(|known| known.block);
                let mut position = nearest.cloned().unwrap_or_else(|| {
                    let (state, crc) = (InflateState::new_boxed(DataFormat::Raw), crc32fast::Hasher::new());
                    Position { block: 0, consumed: 0, state, crc }
                });
                let mut bytes = Vec::new();
                while position.block <= block {
                    bytes = self.inflate(&mut position)?;
                    if position.block == (checkpoints.len() as u64 + 1) * BLOCKS_PER_CHECKPOINT {
                        checkpoints.push(position.clone());
                    }
                }
                (bytes, position)
            }
        };
        recent.truncate(RECENT_BLOCKS - 1);
        recent.push_front(found);
        Ok(&recent[0].0)
    }

    fn inflate(&self, position: &mut Position) -> Result<Vec<u8>> {
        let (mut bytes, mut done) = (vec![0; BLOCK.min(self.size - position.block * BLOCK) as usize], 0);
        while done < bytes.len() {
            let input = self.packed.read_up_to(position.consumed, BLOCK / 2)?;
            let step = inflate(&mut position.state, &input, &mut bytes[done..], MZFlush::None);
            if step.bytes_consumed + step.bytes_written == 0 || step.status.is_err_and(|error| error != MZError::Buf) {
                return Err(self.damaged("cannot be unpacked"));
            }
            position.consumed += step.bytes_consumed as u64;
            done += step.bytes_written;
        }
        position.crc.update(&bytes);
        position.block += 1;
        if position.block * BLOCK >= self.size {
            self.compare(position.crc.clone())?;
        }
        Ok(bytes)
    }

    fn compare(&self, crc: crc32fast::Hasher) -> Result<()> {
        if crc.finalize() == self.crc { Ok(()) } else { Err(self.damaged("does not match its checksum")) }
    }

    fn damaged(&self, effect: &str) -> MediaError {
        self.packed.error(format!("the zip is damaged: this file {effect}"))
    }
}

impl ReadAt for ZipData {
    fn read(&self, mut offset: u64, mut into: &mut [u8]) -> Result<()> {
        let Some(inflated) = &self.inflated else { return self.packed.read_exact_at(offset, into) };
        let mut inflated = lock(inflated);
        while !into.is_empty() {
            let bytes = &self.block(&mut inflated, offset / BLOCK)?[(offset % BLOCK) as usize..];
            let (now, later) = into.split_at_mut(into.len().min(bytes.len()));
            now.copy_from_slice(&bytes[..now.len()]);
            (offset, into) = (offset + now.len() as u64, later);
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let check = || {
            if self.inflated.is_some() && self.size > 0 {
                return self.read(self.size - 1, &mut [0]);
            }
            let mut crc = crc32fast::Hasher::new();
            for offset in (0..self.size).step_by(BLOCK as usize) {
                crc.update(&self.packed.read_up_to(offset, BLOCK)?);
            }
            self.compare(crc)
        };
        self.checked.get_or_init(check).clone()
    }

    fn is_sequential(&self) -> bool {
        self.inflated.is_some() || self.packed.is_sequential()
    }
}
