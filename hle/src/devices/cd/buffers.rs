//! The memory that a CD32's ROM keeps for its drive. Our sectors come straight from the media and never pass through
//! it, but games choose what to load by how much is free.

use spellbound_amiga::exec::{MEMF_CHIP, MEMF_REVERSE};
use spellbound_media::Start;

use super::read::SECTOR_SIZE;
use crate::dos::cd_timing::BUFFERS;
use crate::exec::memory;
use crate::prelude::*;

/// Akiko's sixteen sector buffers of 4 KB. It takes only the high word of their address.
const SECTOR_RING_SIZE: u32 = 0x1_0000;
/// The size of Akiko's ring buffers for commands, replies and subcodes.
const COMMAND_RINGS_SIZE: u32 = 0x400;

/// What cd.device takes when it starts.
pub fn reserve_for_device(os: &mut Context) -> Result<()> {
    for size in [SECTOR_RING_SIZE, COMMAND_RINGS_SIZE] {
        memory::allocate_aligned(os, size, MEMF_CHIP)?;
    }
    Ok(())
}

/// What the file system takes when `CD0:` is mounted: its buffers for files, and as many for directories. A program
/// that is given alone has not come on a CD.
pub fn reserve_for_file_system(os: &mut Context) -> Result<()> {
    if os.hardware.akiko && !matches!(os.media.start(), Start::Program(_)) {
        memory::allocate(os, 2 * BUFFERS as u32 * SECTOR_SIZE, MEMF_REVERSE)?;
    }
    Ok(())
}
