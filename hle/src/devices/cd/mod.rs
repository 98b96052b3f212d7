//! cd.device: the CD32's drive.
//!
//! Commands that move the head take turns, and end in the drive's level 2 interrupt. The rest are served at once, even
//! from an interrupt and during a play.

pub mod buffers;
mod jobs;
mod play;
pub mod read;
mod status;
mod toc;

use spellbound_amiga::exec::*;
use spellbound_media::Disc;

use super::request_queue;
use super::request_queue::Queue;
use crate::exec::{interrupts, io, rom_device};
use crate::modules::{Module, device};
use crate::prelude::*;

declare! {
    functions {
        -6 Open(request: Request = A1, unit: u32 = D0) -> () = open;
        -12 Close(request: Request = A1) -> Bptr = io::closed;
        -30 BeginIO(request: Request = A1) -> () = begin_io;
        -36 AbortIO(request: Request = A1) -> i32 = abort_io;
    }
}

pub static CD: Module = Module {
    base_size: Library::SIZE + Unit::SIZE,
    is_fitted: |hardware| hardware.akiko,
    // The drive may have been left paused or quiet before a reset.
    init: |os, _| jobs::control(os, CMD_RESET).and_then(|()| buffers::reserve_for_device(os)),
    ..device(32, "cd.device", 24, &[&[rom_device::ENTRIES, ENTRIES, jobs::ENTRIES]])
};

type Request = Ptr<IOStdReq>;

const CD_MOTOR: u16 = 9;
const CD_SEEK: u16 = 10;
const CD_FORMAT: u16 = 11;
const CD_CHANGENUM: u16 = 13;
const CD_CHANGESTATE: u16 = 14;
const CD_PROTSTATUS: u16 = 15;
const CD_GETNUMTRACKS: u16 = 19;
const CD_ADDCHANGEINT: u16 = 20;
const CD_REMCHANGEINT: u16 = 21;
const CD_GETGEOMETRY: u16 = 22;
const CD_EJECT: u16 = 23;
const CD_INFO: u16 = 32;
const CD_CONFIG: u16 = 33;
const CD_TOCMSF: u16 = 34;
const CD_TOCLSN: u16 = 35;
const CD_READXL: u16 = 36;
const CD_PLAYTRACK: u16 = 37;
const CD_PLAYMSF: u16 = 38;
const CD_PLAYLSN: u16 = 39;
const CD_PAUSE: u16 = 40;
const CD_SEARCH: u16 = 41;
const CD_QCODEMSF: u16 = 42;
const CD_QCODELSN: u16 = 43;
const CD_ATTENUATE: u16 = 44;
const CD_ADDFRAMEINT: u16 = 45;
const CD_REMFRAMEINT: u16 = 46;

const CDERR_WRITE_PROT: i8 = 28;
const CDERR_NO_DISK: i8 = 29;
const CDERR_SEEK_ERROR: i8 = 30;
const CDERR_BAD_UNIT_NUM: i8 = 32;
const CDERR_BAD_DATA_TYPE: i8 = 36;
const CDERR_INVALID_STATE: i8 = 37;

/// Sectors in a second, at single speed.
const FRAME_RATE: u32 = 75;

/// A request's `io_Error`, if it has one.
type IoResult<T = ()> = std::result::Result<T, i8>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub config: status::Config,
    jobs: jobs::State,
    play: play::State,
    /// The last sector read, which is still in the buffer.
    buffered: Option<u32>,
    door_is_open: bool,
    motor_is_off: bool,
    changes: u32,
    change_handlers: Handlers,
    frame_handlers: Handlers,
}

/// Software interrupts, each with the request that added it.
type Handlers = std::collections::BTreeMap<Request, Ptr<Interrupt>>;

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut os.state.devices.cd
}

/// The disc in the drive. A folder or a single program is not one.
fn disc<'a>(os: &Context<'a>) -> IoResult<&'a Disc> {
    os.media.disc().filter(|_| !os.state.devices.cd.door_is_open).ok_or(CDERR_NO_DISK)
}

fn cause_all(os: &mut Context, handlers: Handlers) {
    handlers.into_values().for_each(|handler| interrupts::cause(os, handler));
}

fn open(os: &mut Context, request: Request, unit: u32) -> Result<()> {
    if unit != 0 {
        io::refuse(os, request, CDERR_BAD_UNIT_NUM);
        return Ok(());
    }
    io::opened(os, request, os.base(&CD).after::<Unit>(Library::SIZE));
    jobs::install_servers(os)
}

fn begin_io(os: &mut Context, request: Request) -> Result<()> {
    let (command, length) = (io::accept(os, request), os.get(request.length()));
    os.set(request.actual(), 0);
    os.charge(200);
    // Each of these gives its `io_Actual`.
    let answer = match command {
        CMD_READ | CD_READXL | CD_SEEK | CD_MOTOR | CD_PLAYTRACK | CD_PLAYMSF | CD_PLAYLSN => {
            return jobs::submit(os, request);
        }
        CD_QCODEMSF | CD_QCODELSN => return play::ask_position(os, request),
        CD_ADDCHANGEINT | CD_ADDFRAMEINT => {
            let handler = os.get(request.data()).cast();
            handlers(os, command).insert(request, handler);
            io::defer(os, request);
            return Ok(());
        }
        CD_REMCHANGEINT | CD_REMFRAMEINT => remove_handler(os, request, command)?,
        CMD_RESET | CMD_FLUSH | CMD_STOP | CMD_START => jobs::control(os, command).map(|()| Ok(0))?,
        CMD_UPDATE => Ok(0),
        CMD_CLEAR => {
            state(os).buffered = None;
            Ok(0)
        }
        CMD_WRITE | CD_FORMAT => Err(CDERR_WRITE_PROT),
        CD_CHANGENUM => Ok(state(os).changes),
        CD_CHANGESTATE => Ok(disc(os).is_err().into()),
        CD_PROTSTATUS => disc(os).map(|_| 1),
        CD_GETNUMTRACKS => disc(os).map(|disc| disc.tracks().len() as u32),
        CD_GETGEOMETRY => status::geometry(os, request),
        CD_EJECT => Ok(move_door(os, length != 0)?.into()),
        CD_INFO => Ok(status::info(os, request)),
        CD_CONFIG => status::configure(os, request),
        CD_TOCMSF | CD_TOCLSN => toc::copy_table(os, request, command == CD_TOCMSF),
        CD_PAUSE => Ok(play::pause(os, length != 0).into()),
        CD_SEARCH => play::search(os, length),
        CD_ATTENUATE => Ok(play::attenuate(os, os.get(request.offset()), length).into()),
        _ => Err(IOERR_NOCMD),
    };
    os.set(request.actual(), answer.unwrap_or(0));
    io::complete(os, request, answer.err().unwrap_or(0))
}

fn handlers<'a>(os: &'a mut Context, command: u16) -> &'a mut Handlers {
    match command {
        CD_ADDCHANGEINT | CD_REMCHANGEINT => &mut state(os).change_handlers,
        _ => &mut state(os).frame_handlers,
    }
}

/// Removes a change or frame interrupt. The request should be the one that added it. If it is another request that
/// names the same interrupt, both are completed.
fn remove_handler(os: &mut Context, request: Request, command: u16) -> Result<IoResult<u32>> {
    let named = os.get(request.data()).cast();
    let handlers = handlers(os, command);
    if handlers.remove(&request).is_none() {
        let adders = handlers.extract_if(.., |_, handler| *handler == named).map(|(adder, _)| adder).collect();
        request_queue::complete_all(os, adders, 0)?;
    }
    Ok(Ok(0))
}

/// Says whether the door was open.
fn move_door(os: &mut Context, open: bool) -> Result<bool> {
    let was_open = std::mem::replace(&mut state(os).door_is_open, open);
    if was_open != open && os.media.disc().is_some() {
        (state(os).changes, state(os).buffered) = (state(os).changes.wrapping_add(1), None);
        let handlers = state(os).change_handlers.clone();
        cause_all(os, handlers);
        jobs::end_current(os, CDERR_NO_DISK)?;
        jobs::start_next(os)?;
    }
    Ok(was_open)
}

fn abort_io(os: &mut Context, request: Request) -> Result<i32> {
    let State { change_handlers, frame_handlers, play, .. } = state(os);
    let was_handler = change_handlers.remove(&request).or(frame_handlers.remove(&request)).is_some();
    let was_held = was_handler | play.askers.remove(request) | jobs::withdraw(os, request)?;
    let result = request_queue::aborted(os, request, was_held)?;
    jobs::start_next(os).map(|()| result)
}
