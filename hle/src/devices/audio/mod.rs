//! audio.device, which shares out Paula's four channels and plays queues of samples on them.

mod allocation;
mod paula;
mod writes;

use spellbound_amiga::exec::*;

use super::request_queue;
use super::request_queue::Queue;
use crate::exec::{io, rom_device};
use crate::modules::{Module, device};
use crate::prelude::*;

declare! {
    functions {
        -6 Open(request: Request = A1) -> () = open;
        -12 Close(request: Request = A1) -> Bptr = close;
        -30 BeginIO(request: Request = A1) -> () = begin_io;
        -36 AbortIO(request: Request = A1) -> i32 = abort_io;
    }
}

pub static AUDIO: Module =
    Module { version: 37, ..device(33, "audio.device", 10, &[&[rom_device::ENTRIES, ENTRIES, writes::ENTRIES]]) };

type Request = Ptr<IOAudio>;

const ADCMD_FREE: u16 = CMD_NONSTD;
const ADCMD_SETPREC: u16 = CMD_NONSTD + 1;
const ADCMD_FINISH: u16 = CMD_NONSTD + 2;
const ADCMD_PERVOL: u16 = CMD_NONSTD + 3;
const ADCMD_LOCK: u16 = CMD_NONSTD + 4;
const ADCMD_WAITCYCLE: u16 = CMD_NONSTD + 5;
const ADCMD_ALLOCATE: u16 = 32;

const ADIOF_PERVOL: u8 = 1 << 4;
const ADIOF_SYNCCYCLE: u8 = 1 << 5;
const ADIOF_NOWAIT: u8 = 1 << 6;
const ADIOF_WRITEMESSAGE: u8 = 1 << 7;

const ADIOERR_NOALLOCATION: i8 = -10;
const ADIOERR_ALLOCFAILED: i8 = -11;
const ADIOERR_CHANNELSTOLEN: i8 = -12;

layout! {
    /// Its `io_Unit` is a set of channels, and its priority is their precedence.
    IOAudio[68] {
        9 precedence: i8,
        24 channels: u32,
        30 flags: u8,
        32 key: u16,
        34 data: Ptr,
        38 length: u32,
        42 period: u16,
        44 volume: u16,
        46 cycles: u16,
        48 write_message: Message,
    }
}

/// One of Paula's four audio channels, numbered from 0.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Channel(u32);

impl Channel {
    fn bit(self) -> u32 {
        1 << self.0
    }

    /// The channels in a mask, the lowest first.
    fn each(set: u32) -> impl Iterator<Item = Self> + Clone {
        (0..4).map(Self).filter(move |channel| set & channel.bit() != 0)
    }
}

const ALL_CHANNELS: u32 = 0xF;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    allocation: allocation::State,
    voices: [writes::Voice; 4],
}

fn has_flag(os: &Context, request: Request, flag: u8) -> bool {
    os.get(request.flags()) & flag != 0
}

fn open(os: &mut Context, request: Request) -> Result<()> {
    if !allocation::take_at_once(os, request)? {
        io::refuse(os, request, ADIOERR_ALLOCFAILED);
        return Ok(());
    }
    io::opened(os, request, Ptr::<Unit>::at(os.get(request.channels())));
    Ok(())
}

fn close(os: &mut Context, request: Request) -> Result<Bptr> {
    allocation::free(os, allocation::owned(os, request, os.get(request.channels())))?;
    let result = io::closed(os, request);
    os.set(request.channels(), 0);
    Ok(result)
}

fn begin_io(os: &mut Context, request: Request) -> Result<()> {
    os.charge(300);
    let (command, named) = (io::accept(os, request), os.get(request.channels()) & ALL_CHANNELS);
    let wanted = match command {
        ADCMD_ALLOCATE => return allocation::allocate(os, request),
        CMD_READ | CMD_WRITE | ADCMD_WAITCYCLE => Channel::each(named).next().map_or(0, Channel::bit),
        CMD_RESET..=ADCMD_WAITCYCLE => named,
        _ => return io::complete(os, request, IOERR_NOCMD),
    };
    let owned = allocation::owned(os, request, wanted);
    let is_single = matches!(command, CMD_READ | CMD_WRITE | ADCMD_WAITCYCLE);
    let error = if owned != wanted || is_single && owned == 0 { ADIOERR_NOALLOCATION } else { 0 };
    os.set(request.channels(), owned);
    match command {
        ADCMD_LOCK if error != 0 => os.set(request.channels(), 0),
        ADCMD_LOCK if owned != 0 => {
            allocation::lock(os, request, owned);
            return Ok(());
        }
        ADCMD_FREE => allocation::free(os, owned)?,
        ADCMD_SETPREC => allocation::set_precedence(os, owned, os.get(request.precedence()))?,
        _ if writes::command(os, request, command, owned)? => return Ok(()),
        _ => {}
    }
    io::complete(os, request, error)
}

fn abort_io(os: &mut Context, request: Request) -> Result<i32> {
    let was_held = allocation::withdraw(os, request) | writes::withdraw(os, request)?;
    request_queue::aborted(os, request, was_held)
}
