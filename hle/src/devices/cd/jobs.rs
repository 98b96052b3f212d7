//! The queue of commands that move the head, and the interrupt that advances it.

use serde::{Deserialize, Serialize};

use super::play::{self, Play};
use super::read::{self, Read};
use super::*;
use crate::board::DriveCommand;
use crate::exec::interrupts::{INTB_PORTS, INTB_VERTB};

declare! {
    routines of CD {
        0 DriveServer() -> bool = serve;
        1 DriveWatchdog() -> bool = watch;
    }
    steps {
        TransferNodeServed() -> bool = serve;
    }
}

/// The shortest delay before an interrupt, in colour clocks. An interrupt that came while the servers were still
/// running would be cleared along with the one that they were serving.
const MIN_INTERRUPT_DELAY: u64 = 2000;
/// How long a stopped disc takes to come up to speed, in sectors' time. It is not measured.
const SPIN_UP: u64 = 75;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum DriveJob {
    Play(Play),
    Read(Read),
    /// A seek, or the motor starting.
    Wait,
}

/// What a job does next.
pub enum Progress {
    /// Goes on at this colour clock.
    At(u64, DriveJob),
    /// Calls guest code, and goes on straight after.
    Calls(Call, DriveJob),
    /// Ends with this `io_Error`.
    Ends(i8),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Current {
    request: Request,
    job: DriveJob,
    due: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    current: Option<Current>,
    waiting: Queue,
    stopped: bool,
    has_servers: bool,
}

fn jobs<'a>(os: &'a mut Context) -> &'a mut State {
    &mut state(os).jobs
}

pub fn current(os: &Context) -> Option<DriveJob> {
    os.state.devices.cd.jobs.current.map(|current| current.job)
}

/// Adds the interrupt servers. This is put off until the device is first opened, so that they cost nothing before.
pub fn install_servers(os: &mut Context) -> Result<()> {
    if !std::mem::replace(&mut jobs(os).has_servers, true) {
        interrupts::add_own_server(os, INTB_PORTS, 20, DriveServer.address(), Ptr::NULL)?;
        interrupts::add_own_server(os, INTB_VERTB, 20, DriveWatchdog.address(), Ptr::NULL)?;
    }
    Ok(())
}

/// Queues a request. One that is sent again before it has ended starts afresh.
pub fn submit(os: &mut Context, request: Request) -> Result<()> {
    withdraw(os, request)?;
    if jobs(os).current.is_some() || jobs(os).stopped {
        io::defer(os, request);
    }
    jobs(os).waiting.push(request);
    start_next(os)
}

/// Removes a request without replying to it, and says whether it was found.
pub fn withdraw(os: &mut Context, request: Request) -> Result<bool> {
    let Some(current) = jobs(os).current.take_if(|current| current.request == request) else {
        return Ok(jobs(os).waiting.remove(request));
    };
    if let DriveJob::Play(_) = current.job {
        play::stop(os)?;
    }
    Ok(true)
}

pub fn end_current(os: &mut Context, error: i8) -> Result<()> {
    let Some(Current { request, .. }) = jobs(os).current else { return Ok(()) };
    withdraw(os, request)?;
    io::complete(os, request, error)
}

/// `CMD_RESET`, `CMD_FLUSH`, `CMD_STOP` and `CMD_START`.
pub fn control(os: &mut Context, command: u16) -> Result<()> {
    if command != CMD_FLUSH {
        jobs(os).stopped = command == CMD_STOP;
    }
    if command == CMD_RESET {
        end_current(os, IOERR_ABORTED)?;
        play::reset(os);
        state(os).config = status::Config::default();
    }
    if matches!(command, CMD_RESET | CMD_FLUSH) {
        let flushed = jobs(os).waiting.take();
        request_queue::complete_all(os, flushed, IOERR_ABORTED)?;
    }
    start_next(os)
}

pub fn start_next(os: &mut Context) -> Result<()> {
    while jobs(os).current.is_none() && !jobs(os).stopped {
        let Some(request) = jobs(os).waiting.pop() else { break };
        match start(os, request)? {
            Progress::At(due, job) => {
                io::defer(os, request);
                jobs(os).current = Some(Current { request, job, due });
                ask_for_interrupt(os);
            }
            Progress::Calls(..) => unreachable!("only the interrupt fills a transfer list"),
            Progress::Ends(error) => io::complete(os, request, error)?,
        }
    }
    Ok(())
}

fn start(os: &mut Context, request: Request) -> Result<Progress> {
    let disc = match disc(os) {
        Ok(disc) => disc,
        Err(error) => return Ok(Progress::Ends(error)),
    };
    let (command, length) = (os.get(request.command()), os.get(request.length()));
    let was_off = std::mem::replace(&mut state(os).motor_is_off, command == CD_MOTOR && length == 0);
    Ok(match command {
        CMD_READ | CD_READXL => read::start(os, disc, request, command == CD_READXL)?,
        CD_SEEK => read::seek(os, disc, os.get(request.offset())),
        CD_MOTOR => {
            os.set(request.actual(), (!was_off).into());
            let ready = os.now() + SPIN_UP * sector_time(os);
            if was_off && length != 0 { Progress::At(ready, DriveJob::Wait) } else { Progress::Ends(0) }
        }
        _ => play::start(os, disc, request).unwrap_or_else(Progress::Ends),
    })
}

/// Colour clocks in a sector at single speed.
pub fn sector_time(os: &Context) -> u64 {
    os.hardware.colour_clock() / u64::from(FRAME_RATE)
}

fn ask_for_interrupt(os: &mut Context) {
    if let Some(Current { due, .. }) = jobs(os).current {
        let time = due.max(os.now() + MIN_INTERRUPT_DELAY);
        os.board().drive(DriveCommand::InterruptAt(time));
    }
}

/// Requests the drive's interrupt again, in case a program's own handler acknowledged it before our server ran.
fn watch(os: &mut Context) -> bool {
    let overdue = os.now().saturating_sub(sector_time(os));
    if jobs(os).current.is_some_and(|current| current.due < overdue) {
        ask_for_interrupt(os);
    }
    false
}

/// The level 2 server. It never ends the chain, because CIA-A shares the interrupt line.
fn serve(os: &mut Context) -> Result<Flow<bool>> {
    let now = os.now();
    while let Some(Current { request, job, .. }) = jobs(os).current.filter(|current| current.due <= now) {
        let progress = match job {
            DriveJob::Play(play) => play::tick(os, play)?,
            DriveJob::Read(read) => read::transfer(os, request, read)?,
            DriveJob::Wait => Progress::Ends(0),
        };
        match progress {
            Progress::At(due, job) => jobs(os).current = Some(Current { request, job, due }),
            Progress::Calls(call, job) => {
                jobs(os).current = Some(Current { request, job, due: now });
                return Ok(Flow::call(call, TransferNodeServed()));
            }
            Progress::Ends(error) => {
                end_current(os, error)?;
                start_next(os)?;
                break;
            }
        }
    }
    ask_for_interrupt(os);
    Ok(Flow::Done(false))
}
