//! input.device, whose task passes key, mouse and timer events down a chain of handlers.

use spellbound_amiga::exec::*;

use super::controller_ports::Port;
use super::gameport::{self, GPCT_MOUSE, GPCT_NOCONTROLLER, Trigger};
use super::input_events::*;
use super::request_queue::Queue;
use super::timer::clock;
use super::timer::clock::MICROS;
use super::{input_events, keyboard, new_interrupt, request_queue};
use crate::exec::interrupts::{self, INTB_VERTB};
use crate::exec::{io, lists, memory, rom_device, signals, tasks};
use crate::keymap;
use crate::modules::{Module, device};
use crate::prelude::*;

declare! {
    functions {
        -6 Open(request: Ptr<IOStdReq> = A1) -> () = |os, request| io::opened(os, request, Ptr::<Unit>::NULL);
        -12 Close(request: Ptr<IOStdReq> = A1) -> Bptr = io::closed;
        -30 BeginIO(request: Ptr<IOStdReq> = A1) -> () = begin_io;
        -36 AbortIO(request: Ptr<IOStdReq> = A1) -> i32 = abort_io;
        -42 PeekQualifier() -> u16 = |os: &mut Context| qualifiers(os);
    }
    routines of INPUT {
        0 InputTask() -> () = work;
        1 InputVerticalBlank() -> bool = vertical_blank;
    }
    steps {
        InputSignalled() -> () = work;
        InputHandlerReturned(handler: Ptr<Node>, request: Ptr<IOStdReq>) -> () = handler_returned;
    }
}

pub static INPUT: Module =
    Module { base_size: InputBase::SIZE, init, ..device(30, "input.device", 1, &[&[rom_device::ENTRIES, ENTRIES]]) };

const IND_ADDHANDLER: u16 = CMD_NONSTD;
const IND_REMHANDLER: u16 = CMD_NONSTD + 1;
const IND_WRITEEVENT: u16 = CMD_NONSTD + 2;
const IND_SETTHRESH: u16 = CMD_NONSTD + 3;
const IND_SETPERIOD: u16 = CMD_NONSTD + 4;
const IND_SETMPORT: u16 = CMD_NONSTD + 5;
const IND_SETMTYPE: u16 = CMD_NONSTD + 6;
const IND_SETMTRIG: u16 = CMD_NONSTD + 7;

const PRIORITY: i8 = 20;
const STACK: u32 = 4096;
const WORK_TO_DO: u32 = 1 << 31;
/// The most events in one pass down the chain. Later ones are lost while the task cannot run.
const BATCH: usize = 32;
const TIMER_EVENTS_PER_SECOND: u8 = 10;

layout! {
    InputBase[844] {
        34 handlers: List,
        48 task: Task,
        140 events: InputEvent,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub mouse_port: u32,
    /// No event is passed on, after `CMD_STOP` or lowlevel.library's `SCON_StopInput`.
    pub stopped: bool,
    reports: Vec<Report>,
    /// The requests that must be served on the device's task.
    requests: Queue,
    chain_is_running: bool,
    #[serde(deserialize_with = "within::<_, _, 0, 60>")]
    frames: u8,
    /// The code and qualifier of the last two keys to go down, for dead keys.
    previous_keys: [i16; 2],
    /// The key that is held, and the colour clock of its next repeat.
    repeat: Option<(Report, u64)>,
    /// In microseconds.
    threshold: u64,
    period: u64,
}

fn base(os: &Context) -> Ptr<InputBase> {
    os.base(&INPUT).cast()
}

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut os.state.devices.input
}

fn init(os: &mut Context, library: Ptr<Library>) -> Result<()> {
    *state(os) = State { threshold: 600_000, period: 50_000, ..State::default() };
    os.state.devices.gameport[0].trigger = Trigger::ANY_CHANGE;
    gameport::set_kind(os, Port(0), GPCT_MOUSE);
    lists::new_list(os, base(os).handlers());

    let (task, stack) = (base(os).task(), memory::require::<u8>(os, STACK)?);
    os.set(task.node().name(), os.get(library.node().name()));
    os.set(task.node().pri(), PRIORITY);
    os.set(task.sig_alloc(), WORK_TO_DO);
    os.set(task.sp_lower(), stack);
    os.set(task.sp_upper(), stack.index(STACK));
    os.set(task.sp_reg(), stack.index(STACK));
    lists::new_list(os, task.mem_entry());
    tasks::add_task(os, task, InputTask.address(), Ptr::NULL)?;
    interrupts::add_own_server(os, INTB_VERTB, 0, InputVerticalBlank.address(), Ptr::NULL)
}

/// Puts a routine of one of the ROM's modules on the chain. It gets a list of [`InputEvent`]s in A0, and returns in D0
/// the list that the next handler is to see.
pub fn add_own_handler(os: &mut Context, module: &Module, pri: i8, code: Ptr) -> Result<()> {
    let handler = new_interrupt(os, module, code, os.base(module).cast())?;
    os.set(handler.node().pri(), pri);
    lists::enqueue(os, base(os).handlers(), handler.node())
}

/// The qualifier keys and mouse buttons that are down.
pub fn qualifiers(os: &Context) -> u16 {
    let devices = &os.state.devices;
    devices.keyboard.qualifiers() | devices.gameport[devices.input.mouse_port as usize].qualifiers()
}

fn later(os: &Context, micros: u64) -> u64 {
    os.now() + micros.min(MICROS << 16) * os.hardware.colour_clock() / MICROS
}

/// Takes an event from the keyboard or a controller.
pub fn post(os: &mut Context, mut report: Report) -> Result<()> {
    if let (IECLASS_RAWKEY, Ok(code)) = (report.class, u8::try_from(report.code)) {
        let (key, repeats) = (code & 0x7F, keymap::repeats(os, code));
        let (stroke, first_repeat) =
            (i16::from_be_bytes([key, report.qualifier as u8]), later(os, os.state.devices.input.threshold));
        let state = state(os);
        [report.x, report.y] = state.previous_keys;
        if code == key && !keyboard::is_qualifier(key) {
            state.previous_keys = [stroke, report.x];
            state.repeat = repeats.then_some((report, first_repeat));
        } else {
            state.repeat.take_if(|(held, _)| held.code == key.into());
        }
    }
    enqueue(os, report)
}

fn enqueue(os: &mut Context, report: Report) -> Result<()> {
    if state(os).stopped || lists::first(os, base(os).handlers()).is_none() {
        return Ok(());
    }
    let (time, held) = (clock::system_time(os), qualifiers(os));
    // A controller's report has the buttons as they were at its own moment.
    let qualifier = report.qualifier | if report.class == IECLASS_RAWMOUSE { held & 0xFF } else { held };
    let report = Report { qualifier, seconds: (time / MICROS) as u32, micros: (time % MICROS) as u32, ..report };
    // While the task cannot run, mouse movements are summed and extra timer and repeat events are dropped, which leaves
    // room for the other events.
    let reports = &mut state(os).reports;
    let is_periodic = |report: &Report| report.class == IECLASS_TIMER || report.qualifier & IEQUALIFIER_REPEAT != 0;
    let is_step = |report: &Report| report.code == IECODE_NOBUTTON && report.qualifier & IEQUALIFIER_RELATIVEMOUSE != 0;
    let is_full = reports.len() == BATCH;
    let is_redundant = is_periodic(&report) && reports.iter().any(|old| is_periodic(old) && old.class == report.class);
    match reports.last_mut() {
        Some(last) if is_step(last) && is_step(&report) => {
            *last = Report { x: last.x.saturating_add(report.x), y: last.y.saturating_add(report.y), ..report };
        }
        _ if is_full || is_redundant => {}
        _ => reports.push(report),
    }
    wake(os)
}

fn wake(os: &mut Context) -> Result<()> {
    signals::signal(os, base(os).task(), Bits(WORK_TO_DO))
}

fn vertical_blank(os: &mut Context) -> Result<bool> {
    gameport::poll(os)?;
    let (now, next_repeat) = (os.now(), later(os, os.state.devices.input.period));
    if let Some((held, due)) = state(os).repeat.as_mut().filter(|(_, due)| *due <= now) {
        *due = next_repeat;
        let report = Report { qualifier: held.qualifier & IEQUALIFIER_NUMERICPAD | IEQUALIFIER_REPEAT, ..*held };
        enqueue(os, report)?;
    }
    let frames_per_tick = if os.hardware.ntsc { 60 } else { 50 } / TIMER_EVENTS_PER_SECOND;
    state(os).frames = (state(os).frames + 1) % frames_per_tick;
    if state(os).frames == 0 {
        enqueue(os, Report { class: IECLASS_TIMER, ..Report::default() })?;
    }
    Ok(false)
}

/// The task's loop.
fn work(os: &mut Context) -> Result<Flow<()>> {
    loop {
        let (events, request) = if let Some(request) = state(os).requests.pop() {
            if os.get(request.command()) != IND_WRITEEVENT {
                change_chain(os, request)?;
                continue;
            }
            let event = os.get(request.data()).cast::<InputEvent>();
            os.set(event.next(), Ptr::NULL);
            clock::get_sys_time(os, event.seconds().cast());
            (event, request)
        } else {
            let reports = std::mem::take(&mut state(os).reports);
            if reports.is_empty() {
                return Ok(Flow::wait(WORK_TO_DO, InputSignalled()));
            }
            input_events::write_chain(os, base(os).events(), &reports);
            (base(os).events(), Ptr::NULL)
        };
        if let Some(flow) = call_handler(os, base(os).handlers().cast(), events, request)? {
            return Ok(flow);
        }
    }
}

/// Calls the handler after this one, or ends the pass and the request that it was for.
fn call_handler(
    os: &mut Context,
    previous: Ptr<Node>,
    events: Ptr<InputEvent>,
    request: Ptr<IOStdReq>,
) -> Result<Option<Flow<()>>> {
    let next = lists::next(os, previous).filter(|_| !events.is_null());
    state(os).chain_is_running = next.is_some();
    let Some(handler) = next.map(Ptr::cast::<Interrupt>) else {
        return request.non_null().map_or(Ok(()), |request| io::complete(os, request, 0)).map(|()| None);
    };
    let call = Call::to(os.get(handler.code())).with(Reg::A0, events).with(Reg::A1, os.get(handler.data()));
    Ok(Some(Flow::call(
        call.with(Reg::D0, events).with(Reg::A6, os.sys()),
        InputHandlerReturned(handler.node(), request),
    )))
}

fn handler_returned(os: &mut Context, handler: Ptr<Node>, request: Ptr<IOStdReq>) -> Result<Flow<()>> {
    call_handler(os, handler, os.returned.d0(), request)?.map_or_else(|| work(os), Ok)
}

fn change_chain(os: &mut Context, request: Ptr<IOStdReq>) -> Result<()> {
    let (handlers, handler) = (base(os).handlers(), os.get(request.data()).cast::<Node>());
    if lists::nodes(os, handlers)?.contains(&handler) {
        lists::remove(os, handler);
    }
    if os.get(request.command()) == IND_ADDHANDLER {
        lists::enqueue(os, handlers, handler)?;
    }
    io::complete(os, request, 0)
}

fn move_mouse(os: &mut Context, port: u8) -> i8 {
    let (old, new) = (state(os).mouse_port, u32::from(port & 1));
    let controller = &os.state.devices.gameport[old as usize];
    let (kind, trigger) = (controller.kind, controller.trigger);
    gameport::set_kind(os, Port(old), GPCT_NOCONTROLLER);
    state(os).mouse_port = new;
    os.state.devices.gameport[new as usize].trigger = trigger;
    gameport::set_kind(os, Port(new), kind)
}

fn begin_io(os: &mut Context, request: Ptr<IOStdReq>) -> Result<()> {
    let (data, port, mut error) = (os.get(request.data()), state(os).mouse_port, 0);
    // A timerequest has its time where an IOStdReq has `io_Actual` and `io_Length`.
    let time = clock::read_micros(os, request.actual().cast());
    match io::accept(os, request) {
        IND_ADDHANDLER | IND_REMHANDLER if !state(os).chain_is_running => return change_chain(os, request),
        IND_ADDHANDLER | IND_REMHANDLER | IND_WRITEEVENT => {
            io::defer(os, request);
            state(os).requests.push(request);
            return wake(os);
        }
        IND_SETTHRESH => state(os).threshold = time,
        IND_SETPERIOD => state(os).period = time,
        IND_SETMPORT => error = move_mouse(os, os.get(data)),
        IND_SETMTYPE => error = gameport::set_kind(os, Port(port), os.get(data.cast())),
        IND_SETMTRIG => os.state.devices.gameport[port as usize].trigger = Trigger::read(os, data),
        CMD_STOP => state(os).stopped = true,
        CMD_START => state(os).stopped = false,
        command @ (CMD_RESET | CMD_FLUSH) => {
            state(os).stopped &= command == CMD_FLUSH;
            let flushed = state(os).requests.take();
            request_queue::complete_all(os, flushed, IOERR_ABORTED)?;
        }
        _ => error = IOERR_NOCMD,
    }
    io::complete(os, request, error)
}

fn abort_io(os: &mut Context, request: Ptr<IOStdReq>) -> Result<i32> {
    let was_held = state(os).requests.remove(request);
    request_queue::aborted(os, request, was_held)
}
