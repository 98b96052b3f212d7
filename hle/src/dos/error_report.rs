//! `ErrorReport`: the requesters with which dos.library asks for a volume, or reports a disk error.
//!
//! Nobody is there to answer one, so none is shown unless a program has patched one of the functions that would show
//! it. A floppy disk that is asked for is put in its drive, and any other request is cancelled.

use spellbound_amiga::dos::{DosList, FileHandle, FileLock, Process};
use spellbound_amiga::exec::MsgPort;

use super::errors::{DosError, set_io_err, split, store};
use super::{cd_timing, dos_list, floppy_volumes, print_fault, process};
use crate::call::Step;
use crate::exec::alloc_vec::free_vec;
use crate::intuition::INTUITION;
use crate::intuition::easy_request::{BuildEasyRequestArgs, EasyRequestArgs, SysReqHandler};
use crate::intuition::patches::is_patched;
use crate::intuition::types::{EasyStruct, IDCMP_DISKINSERTED};
use crate::modules::DOS;
use crate::prelude::*;
use crate::rom::RomStub;

declare! {
    functions {
        -480 ErrorReport(code: i32 = D1, kind: i32 = D2, argument: Bits = D3, handler: Ptr<MsgPort> = D4) -> DosBool
            = error_report;
    }
    steps {
        ErrorReported(code: i32, request: Ptr<Request>) -> DosBool = error_reported;
        VolumeAskedFor(name: Text, failed: Bits) -> Bits = volume_asked_for;
    }
}

layout! {
    /// What `EasyRequestArgs` is given. Its strings follow it.
    Request[28] {
        0 easy: EasyStruct,
        20 classes: u32,
        24 volume: Text,
    }
}

const REPORT_STREAM: i32 = 0;
const REPORT_LOCK: i32 = 2;
const REPORT_VOLUME: i32 = 3;
const REPORT_INSERT: i32 = 4;
const ERROR_DISK_NOT_VALIDATED: i32 = 213;
const ABORT_BUSY: i32 = 288;
const ABORT_DISK_ERROR: i32 = 296;
const NO_REQUESTERS: i32 = -1;
const CANCELLED: DosBool = DosBool(true);
const RETRY: DosBool = DosBool(false);

/// The `pr_WindowPtr` of a new process, which inherits its parent's wish for no requesters.
pub fn default_window(os: &Context) -> i32 {
    let is_cd32_disc = os.hardware.akiko && os.media.disc().is_some() && os.hardware.floppy_disks == 0;
    let is_off = process::this_process(os).map_or(is_cd32_disc, |_| !are_on(os));
    if is_off { NO_REQUESTERS } else { 0 }
}

pub fn are_on(os: &Context) -> bool {
    process::this_process(os).is_some_and(|process| os.get(process.window_ptr()) != NO_REQUESTERS)
}

fn is_intuition_patched(os: &Context) -> bool {
    [EasyRequestArgs, BuildEasyRequestArgs, SysReqHandler].into_iter().any(|lvo| is_patched(os, &INTUITION, lvo))
}

/// Whether a missing volume must be reported through the vectors, because a program has patched `ErrorReport` or
/// Intuition's requesters. Lookups that such a patch makes itself are not reported.
pub fn would_reach_patch(os: &Context) -> bool {
    let is_dos_function = matches!(RomStub::at(os.function), Some(RomStub::Function { slot, .. }) if slot == DOS.slot);
    is_dos_function
        && are_on(os)
        && (is_patched(os, &DOS, ErrorReport) || is_intuition_patched(os))
        && !os.state.dos.awaited_volumes.contains_key(&os.this_task())
}

/// Asks, through the patched vectors, for the volume that a function has just failed to find. `failed` is that
/// function's result if the volume does not appear.
pub fn ask_for_volume<R: Value>(os: &mut Context, failed: R) -> Result<Option<Flow<R>>> {
    let Some(volume) = os.state.dos.missing_volume.clone().filter(|_| would_reach_patch(os)) else { return Ok(None) };
    let Ok(name) = split(store(os, &latin1::encode(&volume)))? else { return Ok(None) };
    let task = os.this_task();
    os.state.dos.awaited_volumes.insert(task, volume);
    let call = Call::vector(os.base(&DOS), ErrorReport).with(Reg::D1, DosError::DeviceNotMounted as i32);
    let call = call.with(Reg::D2, REPORT_INSERT).with(Reg::D3, name).with(Reg::D4, 0);
    Ok(Some(Flow::Call(call, VolumeAskedFor(Text(name), Bits(failed.raw())).resume())))
}

/// Runs when the patch returns. Whatever it answered, the disk is put in, as a user would do. After Retry the function
/// is restarted.
fn volume_asked_for(os: &mut Context, name: Text, failed: Bits) -> Result<Flow<Bits>> {
    let (task, volume) = (os.this_task(), os.text(name));
    free_vec(os, name.0)?;
    os.state.dos.awaited_volumes.remove(&task);
    os.state.dos.missing_volume = None;
    let has_arrived = floppy_volumes::insert_volume(os, &volume)?;
    // The result is declared as a 16-bit `BOOL`.
    if os.returned.d0::<u16>() == 0 {
        return Ok(Flow::Jump(os.function));
    }
    os.state.dos.missing_volume = Some(volume).filter(|_| !has_arrived);
    super::assigns::report_missing_volume(os, DosError::DeviceNotMounted);
    set_io_err(os, DosError::DeviceNotMounted as i32);
    Ok(cd_timing::answer(os, failed))
}

/// Intuition calls this when a patch passes a requester on to it. If the requester asks for a floppy disk, the disk is
/// put in.
pub fn supply_awaited_disk(os: &mut Context) -> Result<bool> {
    let volume = os.state.dos.awaited_volumes.get(&os.this_task()).cloned();
    volume.map_or(Ok(false), |volume| floppy_volumes::insert_volume(os, &volume))
}

/// The text of the requester for an error. The volume's name goes in place of `%s`.
fn wording(code: i32, kind: i32) -> Option<&'static str> {
    const NOT_MOUNTED: i32 = DosError::DeviceNotMounted as i32;
    const WRITE_PROTECTED: i32 = DosError::DiskWriteProtected as i32;
    const FULL: i32 = DosError::DiskFull as i32;
    const NOT_DOS: i32 = DosError::NotADosDisk as i32;
    const NO_DISK: i32 = DosError::NoDisk as i32;
    Some(match code {
        NOT_MOUNTED if kind == REPORT_INSERT => "Please insert volume\n%s\nin any drive",
        NOT_MOUNTED => "Please replace volume\n%s\nin any drive",
        ERROR_DISK_NOT_VALIDATED => "Volume\n%s\nis not validated",
        WRITE_PROTECTED => "Volume\n%s\nis write protected",
        FULL => "Volume\n%s\nis full",
        NOT_DOS => "Not a DOS disk\nin device %s",
        NO_DISK => "No disk present\nin device %s",
        ABORT_BUSY => "You must replace volume\n%s",
        ABORT_DISK_ERROR => "Volume\n%s\nhas a read/write error",
        _ => return None,
    })
}

/// The name of the volume that a report is about, or failing that, of its device.
fn subject(os: &Context, kind: i32, Bits(argument): Bits, handler: Ptr<MsgPort>) -> Result<String> {
    let port = match kind {
        REPORT_INSERT => return Ok(os.text(Text::from_raw(argument)).split(':').next().unwrap_or_default().into()),
        _ if argument == 0 => handler,
        REPORT_VOLUME => return Ok(dos_list::name_of(os, Ptr::<DosList>::at(argument))),
        REPORT_LOCK => os.get(Bptr::<FileLock>::from_raw(argument).ptr().task()),
        REPORT_STREAM => os.get(Bptr::<FileHandle>::from_raw(argument).ptr().task()),
        _ => handler,
    };
    let device = dos_list::entries(os)?.into_iter().find(|entry| !port.is_null() && os.get(entry.task()) == port);
    let entry = dos_list::volume_of(os, port)?.non_null().or(device);
    Ok(entry.map(|entry| dos_list::name_of(os, entry)).unwrap_or_default())
}

fn error_report(
    os: &mut Context,
    code: i32,
    kind: i32,
    argument: Bits,
    handler: Ptr<MsgPort>,
) -> Result<Flow<DosBool>> {
    set_io_err(os, code);
    let Some(text) = wording(code, kind).filter(|_| are_on(os)) else { return Ok(Flow::Done(CANCELLED)) };
    let volume = subject(os, kind, argument, handler)?;
    if !is_intuition_patched(os) {
        if code == DosError::DeviceNotMounted as i32 && floppy_volumes::insert_volume(os, &volume)? {
            return Ok(Flow::Done(RETRY));
        }
        os.notice(format!("requester cancelled: {volume}: {}", print_fault::describe(code)));
        return Ok(Flow::Done(CANCELLED));
    }
    let strings = ["System Request", text, "Retry|Cancel", &volume].map(latin1::encode);
    let Ok(block) = split(store(os, &[vec![0; Request::SIZE as usize], strings.join(&0)].concat()))? else {
        return Ok(Flow::Done(CANCELLED));
    };
    let (request, mut next) = (block.cast::<Request>(), block.index(Request::SIZE));
    let easy = request.easy();
    for (field, string) in
        [easy.title(), easy.text_format(), easy.gadget_format(), request.volume()].iter().zip(strings)
    {
        os.set(*field, Text(next));
        next = next.index(string.len() as u32 + 1);
    }
    os.set(easy.cast(), EasyStruct::SIZE);
    os.set(request.classes(), IDCMP_DISKINSERTED);
    let call =
        Call::vector(os.base(&INTUITION), EasyRequestArgs).with(Reg::A0, process::field(os, Process::window_ptr));
    let call = call.with(Reg::A1, easy).with(Reg::A2, request.classes()).with(Reg::A3, request.volume());
    Ok(Flow::call(call, ErrorReported(code, request)))
}

/// Retry is gadget 1, and −1 says that a disk has been inserted.
fn error_reported(os: &mut Context, code: i32, request: Ptr<Request>) -> Result<DosBool> {
    free_vec(os, request)?;
    set_io_err(os, code);
    Ok(if os.returned.d0::<i32>() == 0 { CANCELLED } else { RETRY })
}
