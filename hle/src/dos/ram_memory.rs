//! The memory that `RAM:` uses. Its files are kept outside guest memory, but it allocates as much as they would take
//! there.

use spellbound_amiga::exec::{MEMF_REVERSE, MsgPort};

use super::errors::{DosError, DosResult, Failure};
use super::file_system::FileSystem;
use super::handlers::{Handler, file_system};
use super::ram_handler::RamDisk;
use crate::exec::memory;
use crate::prelude::*;

const BLOCK_SIZE: u32 = 1024;
/// A full `RAM:` leaves this much, so that a command which deletes something can still start.
const SPARED_BLOCKS: u32 = 32;

fn ram_disk<'a>(os: &'a mut Context, port: Ptr<MsgPort>) -> Option<&'a mut RamDisk> {
    if let Some(Handler::Ram(disk)) = os.state.dos.handlers.get_mut(&port) { Some(disk) } else { None }
}

/// Makes a change that may alter how much a volume holds. `RAM:` is full when memory is.
pub fn change(
    os: &mut Context,
    port: Ptr<MsgPort>,
    change: impl FnOnce(&mut dyn FileSystem) -> DosResult<()>,
) -> DosResult<()> {
    if ram_disk(os, port).is_none() {
        return change(&mut *file_system(os, port)?);
    }
    let free = memory::blocks_available(os, BLOCK_SIZE)?.saturating_sub(SPARED_BLOCKS);
    let Some(disk) = ram_disk(os, port) else { return Ok(()) };
    let before = disk.footprint().div_ceil(BLOCK_SIZE);
    disk.max_footprint = Some(before.saturating_add(free).saturating_mul(BLOCK_SIZE));
    let result = change(disk);
    disk.max_footprint = None;

    // In a state from a release in which files cost nothing, there are fewer blocks than the files account for.
    let after = disk.footprint().div_ceil(BLOCK_SIZE);
    let surplus = disk.memory.split_off(disk.memory.len().min(after as usize));
    surplus.into_iter().try_for_each(|block| memory::free(os, block, BLOCK_SIZE))?;
    for _ in before..after {
        let block = memory::allocate(os, BLOCK_SIZE, MEMF_REVERSE)?;
        ram_disk(os, port).into_iter().for_each(|disk| disk.memory.extend(block));
    }
    if matches!(result, Err(Failure::Dos(DosError::DiskFull))) {
        os.advise("RAM: is full, since memory is".into(), [Advice::AddFastRam(Some(8))]);
    }
    result
}
