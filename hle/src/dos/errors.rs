//! `IoErr`, and how a handler fails with one.

use spellbound_amiga::dos::ERROR_NO_FREE_STORE;

use super::process::this_process;
use super::{assigns, cd_timing, error_report, print_fault};
use crate::call::Outcome;
use crate::exec::alloc_vec::allocate_own_vec;
use crate::prelude::*;

declare! {
    functions {
        -132 IoErr() -> i32 = io_err;
        -462 SetIoErr(code: i32 = D1) -> i32 = set_io_err;
    }
}

/// The `ERROR_` codes of `dos/dos.h`: `NoFreeStore` is `ERROR_NO_FREE_STORE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DosError {
    NoFreeStore = ERROR_NO_FREE_STORE as isize,
    BadTemplate = 114,
    BadNumber = 115,
    RequiredArgMissing = 116,
    KeyNeedsArg = 117,
    TooManyArgs = 118,
    UnmatchedQuotes = 119,
    LineTooLong = 120,
    NotExecutable = 121,
    ObjectInUse = 202,
    ObjectExists = 203,
    ObjectNotFound = 205,
    ActionNotKnown = 209,
    InvalidComponentName = 210,
    InvalidLock = 211,
    ObjectWrongType = 212,
    DiskWriteProtected = 214,
    RenameAcrossDevices = 215,
    DirectoryNotEmpty = 216,
    TooManyLevels = 217,
    DeviceNotMounted = 218,
    SeekError = 219,
    CommentTooBig = 220,
    DiskFull = 221,
    DeleteProtected = 222,
    WriteProtected = 223,
    ReadProtected = 224,
    NotADosDisk = 225,
    NoDisk = 226,
    NoMoreEntries = 232,
    BadHunk = 235,
    RecordNotLocked = 240,
    LockCollision = 241,
    LockTimeout = 242,
    BufferOverflow = 303,
    Break = 304,
}

impl std::fmt::Display for DosError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&print_fault::describe(*self as i32))
    }
}

/// An error for the program to handle, or one that stops the run.
#[derive(Debug)]
pub enum Failure {
    Dos(DosError),
    Fault(Fault),
}

impl From<DosError> for Failure {
    fn from(error: DosError) -> Self {
        Self::Dos(error)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// What a handler of dos.library may return. On a [`DosError`], `IoErr` is set and the result is [`Fallible::FAILED`].
pub type DosResult<T> = std::result::Result<T, Failure>;

/// Separates the errors that a program could handle from the faults that stop the run.
pub fn split<T>(result: DosResult<T>) -> Result<std::result::Result<T, DosError>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Dos(error)) => Ok(Err(error)),
        Err(Failure::Fault(fault)) => Err(fault),
    }
}

/// A result with a value that means failure.
pub trait Fallible {
    const FAILED: Self;
}

impl Fallible for i32 {
    const FAILED: Self = -1;
}

impl Fallible for u32 {
    const FAILED: Self = 0;
}

impl Fallible for DosBool {
    const FAILED: Self = Self(false);
}

impl<T> Fallible for Ptr<T> {
    const FAILED: Self = Self::NULL;
}

impl<T> Fallible for Bptr<T> {
    const FAILED: Self = Self::NULL;
}

/// The caller gets its answer once the drive has delivered what the handler read.
impl<R: Fallible + Value> Outcome<R> for DosResult<R> {
    fn into_flow(self, os: &mut Context) -> Result<Flow<R>> {
        Outcome::<R>::into_flow(self.map(Flow::Done), os)
    }
}

impl<R: Fallible + Value> Outcome<R> for DosResult<Flow<R>> {
    fn into_flow(self, os: &mut Context) -> Result<Flow<R>> {
        Ok(match split(self)? {
            Ok(Flow::Done(result)) => cd_timing::answer(os, result),
            Ok(flow) => flow,
            Err(error) => {
                set_io_err(os, error as i32);
                if error == DosError::DeviceNotMounted
                    && let Some(flow) = error_report::ask_for_volume(os, R::FAILED)?
                {
                    return Ok(flow);
                }
                assigns::report_missing_volume(os, error);
                cd_timing::answer(os, R::FAILED)
            }
        })
    }
}

pub const DOSTRUE: DosBool = DosBool(true);

/// The answer of a function that can only succeed or fail.
pub fn done<T>(result: DosResult<T>) -> DosResult<DosBool> {
    result.map(|_| DOSTRUE)
}

/// Allocates cleared memory for the OS's own use, which `FreeVec` can free.
pub fn allocate<T>(os: &mut Context, size: u32) -> DosResult<Ptr<T>> {
    Ok(allocate_own_vec(os, size)?.ok_or(DosError::NoFreeStore)?)
}

/// As [`allocate`], for a copy of these bytes with a NUL after them.
pub fn store(os: &mut Context, bytes: &[u8]) -> DosResult<Ptr> {
    let block = allocate(os, bytes.len() as u32 + 1)?;
    os.write_block(block, bytes);
    Ok(block)
}

pub fn io_err(os: &mut Context) -> i32 {
    this_process(os).map_or(0, |process| os.get(process.result2()))
}

pub fn set_io_err(os: &mut Context, code: i32) -> i32 {
    this_process(os).map_or(0, |process| os.replace(process.result2(), code))
}
