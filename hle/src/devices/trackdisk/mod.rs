//! trackdisk.device: its units, their queues, and disk changes.
//!
//! A request that needs the drive ends in the first vertical blank after the drive would have finished it.
//!
//! Data comes from the disk at once, and the caller waits for as long as the drive would have taken. The motor and the
//! head are moved through CIA-B, so a loader that takes the hardware over finds them where they should be.

pub mod drive;
mod transfer;

use std::collections::BTreeMap;

use spellbound_amiga::exec::*;

use self::drive::{SETTLE_TIME, STEP_TIME};
use self::transfer::{IoResult, TrackBuffer};
use super::request_queue::Queue;
use super::{input, input_events, request_queue};
use crate::dos::{date_stamp, floppy_volumes};
use crate::exec::interrupts::INTB_VERTB;
use crate::exec::{interrupts, io, lists, rom_device, scheduler};
use crate::modules::{Module, device};
use crate::prelude::*;
use crate::resources::disk;

declare! {
    functions {
        -6 Open(request: Request = A1, unit: u32 = D0) -> () = open;
        -12 Close(request: Request = A1) -> Bptr = io::closed;
        -30 BeginIO(request: Request = A1) -> () = begin_io;
        -36 AbortIO(request: Request = A1) -> i32 = abort_io;
    }
    routines of TRACKDISK {
        0 FloppyServer() -> bool = serve;
    }
    steps {
        FloppyAwaited(unit: u8) -> () = await_unit;
    }
}

pub static TRACKDISK: Module = Module {
    base_size: UNITS_AT + UNITS as u32 * PublicUnit::SIZE,
    is_fitted: |hardware| hardware.floppy_drives > 0,
    init,
    ..device(34, "trackdisk.device", 1, &[&[rom_device::ENTRIES, ENTRIES]])
};

pub const UNITS: usize = 4;
pub const LABEL_SIZE: usize = 16;
pub const SECTOR_SIZE: usize = 512;

/// What is kept of the drives outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub mechanisms: [drive::Mechanism; UNITS],
    units: [UnitState; UNITS],
    /// The `DiscResourceUnit` that last gave the hardware back.
    pub last_driver: u32,
}

pub type Request = Ptr<IOStdReq>;

const UNITS_AT: u32 = Library::SIZE + 2;

layout! {
    PublicUnit[64] {
        0 unit: Unit,
        44 step_delay: u32,
        48 settle_delay: u32,
        52 retry_count: u8,
        54 current_track: u16,
        60 counter: u32,
    }
}

pub const TD_MOTOR: u16 = 9;
pub const TD_SEEK: u16 = 10;
pub const TD_FORMAT: u16 = 11;
const TD_REMOVE: u16 = 12;
pub const TD_CHANGENUM: u16 = 13;
pub const TD_CHANGESTATE: u16 = 14;
pub const TD_PROTSTATUS: u16 = 15;
pub const TD_RAWREAD: u16 = 16;
pub const TD_RAWWRITE: u16 = 17;
const TD_GETDRIVETYPE: u16 = 18;
const TD_GETNUMTRACKS: u16 = 19;
const TD_ADDCHANGEINT: u16 = 20;
const TD_REMCHANGEINT: u16 = 21;
pub const TD_GETGEOMETRY: u16 = 22;
pub const TDF_EXTCOM: u16 = 0x8000;

const TDERR_BAD_UNIT_NUM: i8 = 32;
const DRIVE3_5: u32 = 1;
const DRIVE3_5_150RPM: u32 = 3;
pub const TRACKS: u32 = 160;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct UnitState {
    /// The request that has the drive, and when it ends.
    current: Option<(Request, u64)>,
    waiting: Queue,
    stopped: bool,
    pub buffer: TrackBuffer,
    /// The drive's count of disk changes when the change interrupts were last called.
    changes: u32,
    /// The disk change interrupts, each by the request that added it. The one from `TD_REMOVE` has no request.
    handlers: BTreeMap<Request, Ptr<Interrupt>>,
}

pub fn state<'a>(os: &'a mut Context, unit: u8) -> &'a mut UnitState {
    &mut os.state.floppy.units[usize::from(unit)]
}

fn public_unit(os: &Context, unit: u8) -> Ptr<PublicUnit> {
    os.base(&TRACKDISK).after::<PublicUnit>(UNITS_AT).index(unit.into())
}

fn init(os: &mut Context, _: Ptr<Library>) -> Result<()> {
    for unit in 0..os.hardware.floppy_drives {
        let public = public_unit(os, unit);
        lists::new_list(os, public.unit().port().messages());
        os.set(public.step_delay(), 1000 * STEP_TIME);
        os.set(public.settle_delay(), 1000 * SETTLE_TIME);
        os.set(public.retry_count(), 10);
        follow_changes(os, unit);
    }
    // With no disk to be had, every request ends at once.
    if os.hardware.floppy_disks > 0 {
        interrupts::add_own_server(os, INTB_VERTB, 20, FloppyServer.address(), Ptr::NULL)?;
    }
    Ok(())
}

fn open(os: &mut Context, request: Request, unit: u32) {
    match u8::try_from(unit).ok().filter(|&unit| unit < os.hardware.floppy_drives) {
        Some(unit) => io::opened(os, request, public_unit(os, unit)),
        None => io::refuse(os, request, TDERR_BAD_UNIT_NUM),
    }
}

fn unit_of(os: &Context, request: Request) -> Option<u8> {
    (0..os.hardware.floppy_drives).find(|&unit| public_unit(os, unit).unit() == os.get(request.unit()))
}

fn begin_io(os: &mut Context, request: Request) -> Result<Flow<()>> {
    let command = io::accept(os, request);
    os.charge(200);
    let Some(unit) = unit_of(os, request) else {
        return io::complete(os, request, TDERR_BAD_UNIT_NUM).map(Flow::Done);
    };
    let data = os.get(request.data());
    let drive = os.board().floppy_drive(unit);
    let disk = drive.disk.map(|disk| os.board().floppy(disk));
    let sectors = disk.map_or(11, |disk| disk.sectors_per_track);
    let answer = match command & !TDF_EXTCOM {
        CMD_READ..=CMD_CLEAR | TD_MOTOR..=TD_FORMAT | TD_RAWREAD | TD_RAWWRITE => {
            withdraw(os, unit, request);
            state(os, unit).waiting.push(request);
            if state(os, unit).current.is_some() || state(os, unit).stopped {
                io::defer(os, request);
            }
            return await_unit(os, unit);
        }
        CMD_RESET | CMD_FLUSH | CMD_STOP | CMD_START => control(os, unit, command & !TDF_EXTCOM)?,
        TD_CHANGENUM => Ok(drive.changes),
        TD_CHANGESTATE => Ok(if disk.is_some() { 0 } else { u32::MAX }),
        TD_PROTSTATUS => disk.map(|disk| if disk.protected { u32::MAX } else { 0 }).ok_or(transfer::TDERR_DISK_CHANGED),
        TD_GETDRIVETYPE => Ok(if sectors > 11 { DRIVE3_5_150RPM } else { DRIVE3_5 }),
        TD_GETNUMTRACKS => Ok(TRACKS),
        TD_GETGEOMETRY => {
            // The last longword says: direct access, removable.
            let geometry = [512, TRACKS * sectors, TRACKS / 2, 2 * sectors, 2, sectors, MEMF_PUBLIC, 0x0001_0000];
            os.write_block(data, geometry.map(u32::to_be_bytes).as_flattened());
            Ok(0)
        }
        TD_ADDCHANGEINT => {
            state(os, unit).handlers.insert(request, data.cast());
            io::defer(os, request);
            return Ok(Flow::Done(()));
        }
        TD_REMCHANGEINT => {
            state(os, unit).handlers.remove(&request);
            Ok(0)
        }
        TD_REMOVE => {
            state(os, unit).handlers.insert(Ptr::NULL, data.cast());
            Ok(0)
        }
        _ => Err(IOERR_NOCMD),
    };
    end(os, request, answer).map(Flow::Done)
}

fn end(os: &mut Context, request: Request, answer: IoResult<u32>) -> Result<()> {
    os.set(request.actual(), answer.unwrap_or(0));
    io::complete(os, request, answer.err().unwrap_or(0))
}

/// Busy-waits for a unit. Loaders take the vertical blank for themselves and go on reading, so their requests must
/// complete before `BeginIO` returns.
fn await_unit(os: &mut Context, unit: u8) -> Result<Flow<()>> {
    let unit = unit % UNITS as u8;
    advance(os, unit)?;
    let current = state(os, unit).current;
    Ok(match current {
        Some((_, due)) if !date_stamp::can_be_woken(os) => {
            Flow::call(date_stamp::sleep_until(due), FloppyAwaited(unit))
        }
        _ => Flow::Done(()),
    })
}

/// Ends the request that is due, and starts those that wait.
fn advance(os: &mut Context, unit: u8) -> Result<()> {
    loop {
        let now = os.now();
        if let Some((request, _)) = state(os, unit).current.take_if(|&mut (_, due)| due <= now) {
            let answer = transfer::finish(os, unit, request)?;
            end(os, request, answer)?;
        }
        let UnitState { current, waiting, stopped, .. } = state(os, unit);
        let Some(request) = (current.is_none() && !*stopped).then(|| waiting.pop()).flatten() else { return Ok(()) };
        match transfer::start(os, unit, request) {
            Ok(due) => {
                if due > os.now() {
                    io::defer(os, request);
                }
                state(os, unit).current = Some((request, due));
                let cylinder = os.board().floppy_drive(unit).cylinder;
                os.set(public_unit(os, unit).current_track(), 2 * u16::from(cylinder));
            }
            Err(error) => end(os, request, Err(error))?,
        }
    }
}

fn control(os: &mut Context, unit: u8, command: u16) -> Result<IoResult<u32>> {
    if command != CMD_FLUSH {
        state(os, unit).stopped = command == CMD_STOP;
    }
    if matches!(command, CMD_RESET | CMD_FLUSH) {
        let flushed = state(os, unit).waiting.take();
        request_queue::complete_all(os, flushed, IOERR_ABORTED)?;
    }
    advance(os, unit).map(|()| Ok(0))
}

fn withdraw(os: &mut Context, unit: u8, request: Request) -> bool {
    let UnitState { current, waiting, handlers, .. } = state(os, unit);
    current.take_if(|&mut (held, _)| held == request).is_some()
        | waiting.remove(request)
        | handlers.remove(&request).is_some()
}

fn abort_io(os: &mut Context, request: Request) -> Result<i32> {
    let was_held = unit_of(os, request).is_some_and(|unit| withdraw(os, unit, request));
    request_queue::aborted(os, request, was_held)
}

/// Says whether a disk has gone in or out.
fn follow_changes(os: &mut Context, unit: u8) -> bool {
    let changes = os.board().floppy_drive(unit).changes;
    if std::mem::replace(&mut state(os, unit).changes, changes) == changes {
        return false;
    }
    os.set(public_unit(os, unit).counter(), changes);
    drive::acknowledge_disk(*os.board(), unit);
    for handler in state(os, unit).handlers.clone().into_values().filter_map(Ptr::non_null) {
        interrupts::cause(os, handler);
    }
    true
}

/// The vertical blank server. Kickstart handles disk changes on a task, so here they wait while multitasking is off or
/// another driver has the hardware.
fn serve(os: &mut Context) -> Result<bool> {
    for unit in 0..os.hardware.floppy_drives {
        advance(os, unit)?;
        if scheduler::may_switch(os) && !disk::is_taken(os) && follow_changes(os, unit) {
            floppy_volumes::follow_drives(os)?;
            let is_in = os.board().floppy_drive(unit).disk.is_some();
            let class = if is_in { input_events::IECLASS_DISKINSERTED } else { input_events::IECLASS_DISKREMOVED };
            input::post(os, input_events::Report { class, ..input_events::Report::default() })?;
        }
    }
    Ok(false)
}
