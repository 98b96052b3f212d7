//! The console handler: `CON:` and `RAW:` windows, and the boot shell's.
//!
//! Each console is known by the port of its handler, which is in `fh_Type` and `pr_ConsoleTask`. Text goes straight to
//! its unit of console.device. Windows are opened and closed by one [`task`], while the caller waits.

mod editor;
pub mod keys;
pub mod packets;
pub mod reading;
mod spec;
mod takeover;
pub mod task;
pub mod waiting;

use std::collections::{BTreeMap, VecDeque};

use editor::Editor;
use spec::Spec;
use spellbound_amiga::dos::Process;
use spellbound_amiga::exec::{MsgPort, Task};
use spellbound_media::Start;
use takeover::may_sleep;

use super::errors::{DosError, DosResult};
use super::files::{FileId, Stream};
use super::handlers::Handler;
use super::{handlers, process};
use crate::devices::console::types::ConUnit;
use crate::devices::console::{self, ConsoleUnit};
use crate::event::Event;
use crate::exec::scheduler;
use crate::intuition::INTUITION;
use crate::intuition::types::{IntuitionBase, Window};
use crate::names::same_name;
use crate::prelude::*;

pub type Port = Ptr<MsgPort>;

const BOOT_WINDOW: &str = "0/0/-1/-1/AmigaDOS/AUTO";
const MAX_CONSOLES: usize = 32;
/// How much of what was written before the window opened is shown in it.
const MAX_BACKLOG: usize = 8192;
/// During continuous output, the window is scrolled at most this often.
const SCROLLS_PER_SECOND: u64 = 25;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    consoles: BTreeMap<Port, Console>,
    task: Ptr<Task>,
    /// The task whose call must not return until this console's window has opened or closed.
    awaited: Option<(Ptr<Task>, Port)>,
    /// The colour clock of the last write to a window.
    written_at: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    Closed,
    Opening,
    Open,
    Closing,
    /// It has no window, and will not get one.
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Console {
    spec: Spec,
    phase: Phase,
    block: Ptr<task::WindowBlock>,
    window: Ptr<Window>,
    unit: Ptr<ConUnit>,
    backlog: Vec<u8>,
    is_raw: bool,
    editor: Editor,
    /// What is ready to be read. `None` is an end of file.
    typed: VecDeque<Option<u8>>,
    /// The task that opened the console. It gets the break signals, and so does `reader`, the last task to read.
    owner: Ptr<Task>,
    reader: Ptr<Task>,
    has_waiting_reader: bool,
    packets: Vec<packets::HeldPacket>,
}

impl Console {
    fn new(spec: Spec, is_raw: bool, owner: Ptr<Task>) -> Self {
        Self {
            spec,
            phase: Phase::Closed,
            block: Ptr::NULL,
            window: Ptr::NULL,
            unit: Ptr::NULL,
            backlog: Vec::new(),
            is_raw,
            editor: Editor::default(),
            typed: VecDeque::new(),
            owner,
            reader: Ptr::NULL,
            has_waiting_reader: false,
            packets: Vec::new(),
        }
    }
}

/// A console by its port. The boot shell's is made on first use. One that has been removed is replaced by a console
/// without a window.
fn console<'a>(os: &'a mut Context, port: Port) -> &'a mut Console {
    let is_cd32_disc = os.hardware.akiko && os.media.disc().is_some();
    let phase = if is_boot(os, port) && !is_cd32_disc { Phase::Closed } else { Phase::Failed };
    let new = || Console { phase, ..Console::new(Spec::parse(BOOT_WINDOW), false, Ptr::NULL) };
    os.state.dos.con.consoles.entry(port).or_insert_with(new)
}

fn is_boot(os: &Context, port: Port) -> bool {
    port == os.state.dos.console
}

fn intuition(os: &Context) -> Ptr<IntuitionBase> {
    os.base(&INTUITION).cast()
}

fn with_unit<R>(
    os: &mut Context,
    port: Port,
    action: impl FnOnce(&mut Context, &mut ConsoleUnit) -> Result<R>,
) -> Result<Option<R>> {
    let unit = console(os, port).unit;
    console::with_unit(os, unit, action)
}

pub fn port_of_stream(os: &Context, stream: &Stream) -> Option<Port> {
    match *stream {
        Stream::Console => Some(os.state.dos.console),
        Stream::Window(port) => Some(port),
        _ => None,
    }
}

/// The console that a file is open on, if it is one.
pub fn port_of(os: &Context, file: FileId) -> Option<Port> {
    port_of_stream(os, &os.state.dos.files.get(&file)?.stream)
}

fn has_handles(os: &Context, port: Port) -> bool {
    os.state.dos.files.values().any(|file| port_of_stream(os, &file.stream) == Some(port))
}

pub fn stream(os: &Context, port: Port) -> Stream {
    if is_boot(os, port) { Stream::Console } else { Stream::Window(port) }
}

/// What `*` opens: the running process's console, or that of the handler whose task is running.
pub fn own_stream(os: &Context) -> Stream {
    let ports = [os.this_task().cast::<Process>().port(), process::field(os, Process::console_task)];
    let is_window = |port: &Port| !is_boot(os, *port) && os.state.dos.con.consoles.contains_key(port);
    ports.into_iter().find(is_window).map_or(Stream::Console, Stream::Window)
}

pub fn open(os: &mut Context, name: &str) -> DosResult<Stream> {
    let Some((device, spec)) = name.split_once(':').filter(|(device, _)| !same_name(device, "CONSOLE")) else {
        // A program that is run alone is treated as typed into a shell, so the shell's window is opened: the program
        // may use its screen.
        if matches!(os.media.start(), Start::Program(_)) && matches!(own_stream(os), Stream::Console) {
            demand_window(os, os.state.dos.console, false)?;
        }
        return Ok(own_stream(os));
    };
    if os.state.dos.con.consoles.len() >= MAX_CONSOLES {
        return Err(DosError::NoFreeStore.into());
    }
    task::start(os)?;
    let (spec, port) = (Spec::parse(spec), handlers::start(os, Handler::Console, "CON")?);
    let (is_auto, new) = (spec.is_auto, Console::new(spec, same_name(device, "RAW"), os.this_task()));
    os.state.dos.con.consoles.insert(port, new);
    if !is_auto {
        demand_window(os, port, true)?;
    }
    Ok(Stream::Window(port))
}

/// Notes that a handle has been closed. The window closes with the last one.
pub fn closed(os: &mut Context, stream: &Stream) -> Result<()> {
    let Some(port) = port_of_stream(os, stream).filter(|&port| !has_handles(os, port)) else { return Ok(()) };
    let console = console(os, port);
    if console.phase == Phase::Open && !console.spec.waits {
        console.phase = Phase::Closing;
        waiting::await_window(os, port);
    }
    waiting::announce(os)
}

pub fn set_owner(os: &mut Context, port: Port, task: Ptr<Task>) {
    console(os, port).owner = task;
}

/// Asks for the window to be opened, unless that would disturb a program that has taken over the machine.
///
/// On an Amiga such a program is started from a shell whose window is open already, so its printing changes nothing.
fn demand_window(os: &mut Context, port: Port, may_break_forbid: bool) -> Result<()> {
    if console(os, port).phase == Phase::Closed && may_sleep(os) && takeover::blitter_runs(os) {
        if is_boot(os, port) && (takeover::has_taken_display(os) || !may_break_forbid && !scheduler::may_switch(os)) {
            return Ok(());
        }
        let has_task = super::errors::split(task::start(os))?.is_ok();
        console(os, port).phase = if has_task { Phase::Opening } else { Phase::Failed };
        waiting::announce(os)?;
    }
    if console(os, port).phase == Phase::Opening {
        waiting::await_window(os, port);
    }
    Ok(())
}

/// Everything that is written to any console goes to the user's standard output too.
pub fn write(os: &mut Context, port: Port, bytes: &[u8]) -> Result<()> {
    match os.events.last_mut() {
        Some(Event::Console(earlier)) => earlier.extend(bytes),
        _ => os.events.push(Event::Console(bytes.into())),
    }
    if bytes.is_empty() {
        return Ok(());
    }
    demand_window(os, port, false)?;
    let Console { phase, backlog, .. } = console(os, port);
    match phase {
        Phase::Open => return show(os, port, bytes),
        Phase::Failed => {}
        _ => {
            backlog.extend(bytes);
            if backlog.len() > 2 * MAX_BACKLOG {
                backlog.drain(..backlog.len() - MAX_BACKLOG);
            }
        }
    }
    Ok(())
}

/// A program that has killed the OS may have written over the window, so then nothing is drawn.
fn show(os: &mut Context, port: Port, bytes: &[u8]) -> Result<()> {
    let is_alive = may_sleep(os) && takeover::blitter_runs(os);
    if is_alive {
        os.state.dos.con.written_at = os.now();
    }
    with_unit(os, port, |os, unit| {
        let may_paint = is_alive && unit.may_paint(os);
        unit.write(os, bytes, may_paint)?;
        let is_recent = os.now().saturating_sub(unit.shifted_at) < os.hardware.colour_clock() / SCROLLS_PER_SECOND;
        if may_paint && !(is_recent && unit.is_scrolling()) { unit.paint(os) } else { Ok(()) }
    })
    .map(drop)
}
