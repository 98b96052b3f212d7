//! `LockRecord` and `UnLockRecord`: advisory locks on parts of a file.

use super::errors::{DOSTRUE, DosError, DosResult, done};
use super::files::{File, FileId};
use super::paths::Object;
use super::{date_stamp, files};
use crate::call::Step;
use crate::prelude::*;

declare! {
    functions {
        -270 LockRecord(file: File = D1, offset: u32 = D2, length: u32 = D3, mode: u32 = D4, ticks: u32 = D5) -> DosBool
            = lock_record;
        -276 LockRecords(array: Ptr<RecordLock> = D1, ticks: u32 = D2) -> DosBool = lock_records;
        -282 UnLockRecord(file: File = D1, offset: u32 = D2, length: u32 = D3) -> DosBool
            = |os: &mut Context, file, offset, length| done(unlock(os, files::id(os, file), offset, length));
        -288 UnLockRecords(array: Ptr<RecordLock> = D1) -> DosBool = un_lock_records;
    }
    steps {
        RecordAwaited(file: File, offset: u32, length: u32, mode: u32, ticks: u32) -> DosBool = lock_record;
        RecordsAwaited(array: Ptr<RecordLock>, ticks: u32) -> DosBool = lock_records;
    }
}

layout! {
    RecordLock[16] {
        0 file: File,
        4 offset: u32,
        8 length: u32,
        12 mode: u32,
    }
}

const IMMEDIATE: u32 = 1;
const SHARED: u32 = 2;
const MAX_RECORDS: usize = 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    file: FileId,
    object: Object,
    offset: u32,
    length: u32,
    mode: u32,
}

impl Record {
    fn new(os: &mut Context, file: File, offset: u32, length: u32, mode: u32) -> DosResult<Self> {
        let file = files::id(os, file);
        Ok(Self { file, object: files::object(os, file)?, offset, length, mode })
    }

    fn collides(&self, other: &Self) -> bool {
        let starts_before_end = |a: &Self, b: &Self| a.offset < b.offset.saturating_add(b.length);
        let is_rival = self.file != other.file && self.object == other.object && self.mode & other.mode & SHARED == 0;
        is_rival && starts_before_end(self, other) && starts_before_end(other, self)
    }
}

/// Locks all of the records or none. If they are not free it waits for a tick, and goes on at the step `again`.
fn lock(
    os: &mut Context,
    wanted: Vec<Record>,
    ticks: u32,
    again: impl Step<Output = DosBool>,
) -> DosResult<Flow<DosBool>> {
    let held = &mut os.state.dos.records;
    match wanted.iter().find(|record| held.iter().any(|other| record.collides(other))) {
        Some(record) if record.mode & IMMEDIATE != 0 => Err(DosError::LockCollision.into()),
        Some(_) if ticks == 0 => Err(DosError::LockTimeout.into()),
        Some(_) => Ok(Flow::call(date_stamp::sleep_until(date_stamp::after_ticks(os, 1)), again)),
        None if held.len() + wanted.len() > MAX_RECORDS => Err(DosError::NoFreeStore.into()),
        None => {
            held.extend(wanted);
            Ok(Flow::Done(DOSTRUE))
        }
    }
}

fn lock_record(
    os: &mut Context,
    file: File,
    offset: u32,
    length: u32,
    mode: u32,
    ticks: u32,
) -> DosResult<Flow<DosBool>> {
    let record = Record::new(os, file, offset, length, mode)?;
    lock(os, vec![record], ticks, RecordAwaited(file, offset, length, mode, ticks.saturating_sub(1)))
}

fn read_array(os: &mut Context, array: Ptr<RecordLock>) -> DosResult<Vec<Record>> {
    let all = (0..=MAX_RECORDS as u32).map(|index| array.index(index));
    let given: Vec<_> = all.take_while(|it| !os.get(it.file()).is_null()).collect();
    given
        .into_iter()
        .map(|it| Record::new(os, os.get(it.file()), os.get(it.offset()), os.get(it.length()), os.get(it.mode())))
        .collect()
}

fn lock_records(os: &mut Context, array: Ptr<RecordLock>, ticks: u32) -> DosResult<Flow<DosBool>> {
    let records = read_array(os, array)?;
    lock(os, records, ticks, RecordsAwaited(array, ticks.saturating_sub(1)))
}

fn unlock(os: &mut Context, file: FileId, offset: u32, length: u32) -> DosResult<Record> {
    let held = &mut os.state.dos.records;
    let index = held.iter().position(|it| (it.file, it.offset, it.length) == (file, offset, length));
    Ok(held.remove(index.ok_or(DosError::RecordNotLocked)?))
}

fn un_lock_records(os: &mut Context, array: Ptr<RecordLock>) -> DosResult<DosBool> {
    done(read_array(os, array)?.iter().try_for_each(|it| unlock(os, it.file, it.offset, it.length).map(drop)))
}

pub fn release_all(os: &mut Context, file: FileId) {
    os.state.dos.records.retain(|record| record.file != file);
}
