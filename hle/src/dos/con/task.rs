//! The task that opens and closes every console's window, and handles its keys while no program is reading.
//!
//! It calls Intuition and exec through their vectors, so that patches see the calls, and it uses no program's stack.

use spellbound_amiga::exec::{IOStdReq, NT_TASK, TS_WAIT};

use super::spec::Spec;
use super::{Console, Phase, Port, console, has_handles, intuition, is_boot, keys, packets, show, waiting};
use crate::devices::console::CONSOLE;
use crate::devices::console::types::{CONU_SNIPMAP, CONU_STANDARD};
use crate::dos::create_proc;
use crate::dos::errors::DosResult;
use crate::exec::alarms::{self, Until};
use crate::exec::io::{CloseDevice, OpenDevice};
use crate::exec::{lists, memory, ports, tasks};
use crate::intuition::check_window;
use crate::intuition::new_window::*;
use crate::intuition::pub_screens::{LockPubScreen, UnlockPubScreen};
use crate::intuition::types::*;
use crate::intuition::window_box::WindowToBack;
use crate::intuition::windows::{CloseWindow, OpenWindowTagList};
use crate::modules::DOS;
use crate::prelude::*;

declare! {
    routines of DOS {
        62 ServeConsoles() -> () = work;
    }
    steps {
        ConsolesAnnounced() -> () = work;
        ConsoleScreenLocked(port: Port) -> () = screen_locked;
        ConsoleWindowOpened(port: Port, locked: Ptr<Screen>) -> () = window_opened;
        ConsoleWindowPutBack(port: Port, locked: Ptr<Screen>) -> () = unlock_screen;
        ConsoleScreenUnlocked(port: Port) -> () = open_unit;
        ConsoleUnitOpened(port: Port) -> () = unit_opened;
        ConsoleUnitClosed(port: Port) -> () = |os, port| close_window(os, port, false);
        ConsoleWindowClosed(port: Port, has_failed: bool) -> () = window_closed;
    }
}

const PRIORITY: i8 = 5;
const STACK: u32 = 4096;

const LIMITS: [u16; 4] = [80, 40, u16::MAX, u16::MAX];
const TEXT_CAPACITY: u32 = 140;

layout! {
    /// What a console keeps in guest memory while its window is open.
    WindowBlock[464] {
        0 request: IOStdReq,
        48 zoom: i16,
        56 tags: u32,
        184 title: u8,
        324 screen_name: u8,
    }
}

/// Starts the task. Like a handler, it does not count as a process that keeps the run going.
pub(super) fn start(os: &mut Context) -> DosResult<()> {
    if os.state.dos.con.task.is_null() {
        let process = create_proc::create(os, "console windows", PRIORITY, STACK)?;
        os.set(process.task().node().kind(), NT_TASK);
        create_proc::launch(os, process, ServeConsoles.address())?;
        os.state.dos.con.task = process.task();
    }
    Ok(())
}

fn work(os: &mut Context) -> Result<Flow<()>> {
    let mut deadline = None;
    for port in os.state.dos.con.consoles.keys().copied().collect::<Vec<_>>() {
        keys::collect(os, port)?;
        deadline = deadline.into_iter().chain(packets::serve(os, port)?).min();
        let phase = console(os, port).phase;
        match phase {
            Phase::Opening => return open(os, port),
            Phase::Closing => {
                let close = Call::vector(os.sys(), CloseDevice).with(Reg::A1, console(os, port).block.request());
                return Ok(Flow::call(close, ConsoleUnitClosed(port)));
            }
            Phase::Closed | Phase::Failed if !is_boot(os, port) && !has_handles(os, port) && !retire(os, port)? => {
                deadline = deadline.or(Some(u64::MAX));
            }
            _ => {}
        }
    }
    Ok(match deadline {
        Some(deadline) => waiting::sleep(os, deadline, ConsolesAnnounced()),
        None => alarms::sleep(os, Until::Console(u64::MAX), ConsolesAnnounced()),
    })
}

/// Removes a console that has neither a window nor handles, unless its handler is still busy with a packet.
fn retire(os: &mut Context, port: Port) -> Result<bool> {
    if os.state.dos.handlers.contains_key(&port) {
        let task = os.get(port.sig_task());
        let is_idle = os.get(task.state()) == TS_WAIT && os.get(task.sig_wait()) == ports::signal_of(os, port);
        if !is_idle || lists::first(os, port.messages()).is_some() || !console(os, port).packets.is_empty() {
            return Ok(false);
        }
        tasks::rem_task(os, task)?;
    }
    os.state.dos.handlers.remove(&port);
    os.state.dos.con.consoles.remove(&port);
    Ok(true)
}

fn intuition_call(os: &Context, lvo: i16) -> Call {
    Call::vector(intuition(os), lvo)
}

/// Opens a console's window. On an Amiga the boot shell's window is open before any program's, so it must open behind
/// them.
fn open(os: &mut Context, port: Port) -> Result<Flow<()>> {
    let Some(block) = memory::allocate_own::<WindowBlock>(os, WindowBlock::SIZE)? else {
        return window_closed(os, port, true);
    };
    let console = console(os, port);
    (console.block, console.window) = (block, console.spec.window);
    if !console.window.is_null() {
        open_unit(os, port)
    } else if is_boot(os, port) && !os.get(intuition(os).first_screen()).is_null() {
        Ok(Flow::call(intuition_call(os, LockPubScreen).with(Reg::A0, 0), ConsoleScreenLocked(port)))
    } else {
        let spec = self::console(os, port).spec.clone();
        Ok(open_window(os, port, &spec, Ptr::NULL))
    }
}

fn screen_locked(os: &mut Context, port: Port) -> Result<Flow<()>> {
    let Some(screen) = os.returned.d0::<Ptr<Screen>>().non_null() else { return window_closed(os, port, true) };
    let mut spec = console(os, port).spec.clone();
    if !os.get(intuition(os).active_window()).is_null() {
        spec.flags &= !WFLG_ACTIVATE;
    }
    if !os.get(screen.first_window()).is_null() {
        // Only a backdrop window can open behind the others without first drawing over them.
        spec.bounds[1] = i16::from(os.get(screen.bar_height())) + 1;
        spec.flags = spec.flags & WFLG_ACTIVATE | WFLG_SIMPLE_REFRESH | WFLG_BACKDROP;
    }
    Ok(open_window(os, port, &spec, screen))
}

fn open_window(os: &mut Context, port: Port, spec: &Spec, locked: Ptr<Screen>) -> Flow<()> {
    let block = console(os, port).block;
    os.write_text(block.title(), TEXT_CAPACITY, &spec.title);
    let mut tags = vec![(WA_FLAGS, spec.flags), (WA_AUTO_ADJUST, 1)];
    tags.extend((WA_LEFT..).zip(spec.bounds.map(i16::raw)).chain((WA_MIN_WIDTH..).zip(LIMITS.map(u32::from))));
    if !spec.title.is_empty() || spec.flags & WFLG_BORDERLESS == 0 {
        tags.push((WA_TITLE, block.title().raw()));
    }
    if let Some(name) = &spec.screen {
        os.write_text(block.screen_name(), TEXT_CAPACITY, name);
        tags.extend([(WA_PUB_SCREEN_NAME, block.screen_name().raw()), (WA_PUB_SCREEN_FALL_BACK, 1)]);
    }
    if let Some(bounds) = spec.other_bounds {
        os.write_block(block.zoom().cast(), bounds.map(i16::to_be_bytes).as_flattened());
        tags.push((WA_ZOOM, block.zoom().raw()));
    }
    let bytes: Vec<_> = tags.into_iter().flat_map(<[u32; 2]>::from).flat_map(u32::to_be_bytes).collect();
    os.write_block(block.tags().cast(), &bytes);
    let call = intuition_call(os, OpenWindowTagList).with(Reg::A0, 0).with(Reg::A1, block.tags());
    Flow::call(call, ConsoleWindowOpened(port, locked))
}

fn window_opened(os: &mut Context, port: Port, locked: Ptr<Screen>) -> Result<Flow<()>> {
    let window = os.returned.d0::<Ptr<Window>>();
    console(os, port).window = window;
    if locked.is_null() {
        open_unit(os, port)
    } else if check_window(os, window).is_ok() {
        Ok(Flow::call(intuition_call(os, WindowToBack).with(Reg::A0, window), ConsoleWindowPutBack(port, locked)))
    } else {
        Ok(unlock_screen(os, port, locked))
    }
}

fn unlock_screen(os: &mut Context, port: Port, locked: Ptr<Screen>) -> Flow<()> {
    let unlock = intuition_call(os, UnlockPubScreen).with(Reg::A0, 0).with(Reg::A1, locked);
    Flow::call(unlock, ConsoleScreenUnlocked(port))
}

fn open_unit(os: &mut Context, port: Port) -> Result<Flow<()>> {
    let &mut Console { block, window, .. } = console(os, port);
    if check_window(os, window).is_err() {
        return window_closed(os, port, true);
    }
    let number = if os.get(window.flags()) & WFLG_SIMPLE_REFRESH != 0 { CONU_SNIPMAP } else { CONU_STANDARD };
    os.set(block.request().data(), window.cast());
    os.set(block.request().length(), Window::SIZE);
    let open = Call::vector(os.sys(), OpenDevice).with(Reg::A0, os.get(os.base(&CONSOLE).node().name()));
    let open = open.with(Reg::D0, number).with(Reg::A1, block.request()).with(Reg::D1, 0);
    Ok(Flow::call(open, ConsoleUnitOpened(port)))
}

fn unit_opened(os: &mut Context, port: Port) -> Result<Flow<()>> {
    if os.returned.d0::<i8>() != 0 {
        return close_window(os, port, true);
    }
    let (request, is_in_use) = (console(os, port).block.request(), has_handles(os, port));
    let (unit, console) = (os.get(request.unit()).cast(), console(os, port));
    console.unit = unit;
    console.phase = if is_in_use || console.spec.waits { Phase::Open } else { Phase::Closing };
    let backlog = std::mem::take(&mut console.backlog);
    show(os, port, &backlog)?;
    waiting::announce(os)?;
    work(os)
}

/// A window that the program has supplied is closed too.
fn close_window(os: &mut Context, port: Port, has_failed: bool) -> Result<Flow<()>> {
    let window = console(os, port).window;
    if check_window(os, window).is_err() {
        return window_closed(os, port, has_failed);
    }
    Ok(Flow::call(intuition_call(os, CloseWindow).with(Reg::A0, window), ConsoleWindowClosed(port, has_failed)))
}

fn window_closed(os: &mut Context, port: Port, has_failed: bool) -> Result<Flow<()>> {
    let console = console(os, port);
    console.phase = if has_failed { Phase::Failed } else { Phase::Closed };
    (console.window, console.unit, console.spec.window) = (Ptr::NULL, Ptr::NULL, Ptr::NULL);
    let block = std::mem::take(&mut console.block);
    memory::free(os, block, WindowBlock::SIZE)?;
    waiting::announce(os)?;
    work(os)
}
