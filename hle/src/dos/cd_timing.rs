//! How long reads from `CD0:` take.
//!
//! A handler gets its data from the media at once, and has the emulated drive read the sectors that are not buffered.
//! Its caller then sleeps until they have arrived.

use std::collections::VecDeque;
use std::ops::Range;

use spellbound_amiga::exec::Task;

use super::errors::DosResult;
use super::paths::Object;
use super::{con, date_stamp};
use crate::board::DriveCommand;
use crate::call::Step;
use crate::devices::cd::read::SECTOR_SIZE;
use crate::prelude::*;

declare! {
    steps {
        SectorsArrived(result: Bits) -> Bits = |_, result: Bits| result;
    }
}

/// The number of sectors buffered for files. Directories have as many of their own, so that a long read does not evict
/// them.
pub const BUFFERS: usize = 32;
/// The fewest sectors of a file that the drive is asked for at once.
const MIN_READ_SECTORS: u32 = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Drive {
    /// Whether reads take time. They do not while the OS is mounting the disc.
    pub timed: bool,
    data: Buffers,
    directories: Buffers,
    /// The task that has read sectors which have yet to arrive, and the colour clock at which they will.
    pub due: Option<(Ptr<Task>, u64)>,
}

/// Sectors and when each arrives, the least recently used first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Buffers(VecDeque<(u32, u64)>);

impl Buffers {
    fn take(&mut self, sector: u32) -> Option<u64> {
        let index = self.0.iter().rposition(|&(held, _)| held == sector)?;
        Some(self.0.remove(index)?.1)
    }

    fn keep(&mut self, sector: u32, arrival: u64) {
        self.take(sector);
        if self.0.len() == BUFFERS {
            self.0.pop_front();
        }
        self.0.push_back((sector, arrival));
    }
}

/// Accounts for reading `length` bytes of a file.
pub fn read_file(os: &mut Context, file: &Object, offset: u32, length: usize) -> DosResult<()> {
    // Without a drive, data arrives at about a megabyte a frame.
    os.charge((length / 8) as u32);
    if let Some(extent) = extent(os, file)?.filter(|_| length > 0) {
        let start = extent.start + u64::from(offset);
        fetch(os, |drive| &mut drive.data, sectors(start..start + length as u64), sectors(extent).end);
    }
    Ok(())
}

/// Accounts for searching a directory.
pub fn read_directory(os: &mut Context, directory: &Object) -> DosResult<()> {
    if let Some(all) = extent(os, directory)?.map(sectors) {
        let wanted = all.start..all.end.min(all.start + BUFFERS as u32 / 2);
        fetch(os, |drive| &mut drive.directories, wanted.clone(), wanted.end);
    }
    Ok(())
}

fn extent(os: &mut Context, object: &Object) -> DosResult<Option<Range<u64>>> {
    let is_timed = object.port == os.state.dos.boot_handler && !os.options.instant_loads;
    if is_timed && os.media.disc().is_some() { os.disc.extent(&object.path) } else { Ok(None) }
}

fn sectors(bytes: Range<u64>) -> Range<u32> {
    (bytes.start / u64::from(SECTOR_SIZE)) as u32..bytes.end.div_ceil(SECTOR_SIZE.into()) as u32
}

/// Reads on from the first sector that is not buffered, and a little ahead, up to `limit`.
fn fetch(os: &mut Context, buffers: fn(&mut Drive) -> &mut Buffers, wanted: Range<u32>, limit: u32) {
    let mut due = take_due(os);
    for start in wanted.clone() {
        if let Some(arrival) = buffers(&mut os.state.dos.drive).take(start) {
            buffers(&mut os.state.dos.drive).keep(start, arrival);
            due = due.max(arrival);
            continue;
        }
        let end = wanted.end.max(limit.min(start + MIN_READ_SECTORS));
        let command = DriveCommand::Read { start, sectors: end - start, double_speed: true };
        let arrival = if os.state.dos.drive.timed { os.board().drive(command) } else { 0 };
        for sector in start.max(end.saturating_sub(BUFFERS as u32))..end {
            buffers(&mut os.state.dos.drive).keep(sector, arrival);
        }
        due = due.max(arrival);
        break;
    }
    os.state.dos.drive.due = Some((os.this_task(), due));
}

fn take_due(os: &mut Context) -> u64 {
    let task = os.this_task();
    os.state.dos.drive.due.take_if(|(reader, _)| *reader == task).map_or(0, |(_, due)| due)
}

/// A call that returns once the sectors that the running task has read have arrived, or its console's window has
/// opened.
pub fn wait(os: &mut Context) -> Call {
    con::waiting::wait(os).unwrap_or_else(|| date_stamp::sleep_until(take_due(os)))
}

/// Returns a result to the guest, after waiting as [`wait`] does.
pub fn answer<R: Value>(os: &mut Context, result: R) -> Flow<R> {
    if let Some(flow) = con::waiting::answer(os, result) {
        return flow;
    }
    match take_due(os) {
        due if due <= os.now() => Flow::Done(result),
        due => Flow::Call(date_stamp::sleep_until(due), SectorsArrived(Bits(result.raw())).resume()),
    }
}
