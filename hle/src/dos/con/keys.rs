//! From a console's keys to what can be read: line editing, the break signals and the end of the file.

use spellbound_amiga::exec::Task;

use super::editor::control;
use super::{Phase, Port, console, has_handles, is_boot, show, waiting, with_unit};
use crate::exec::{lists, signals};
use crate::prelude::*;

const SIGBREAKF_CTRL_C: u32 = 1 << 12;
/// The signals of Ctrl-C to Ctrl-F.
pub const BREAK_SIGNALS: u32 = 0xF * SIGBREAKF_CTRL_C;
const CTRL_C: u8 = control(b'C');
const CTRL_F: u8 = control(b'F');
const END_OF_FILE: u8 = control(b'\\');
/// Input beyond this many unread bytes is dropped.
const MAX_TYPED: usize = 1 << 16;

/// Takes all that the console's unit has received.
pub(super) fn collect(os: &mut Context, port: Port) -> Result<()> {
    let received =
        with_unit(os, port, |_, unit| Ok((std::mem::take(&mut unit.input), std::mem::take(&mut unit.wants_close))))?;
    let Some((bytes, wants_close)) = received else { return Ok(()) };
    let mut echo = Vec::new();
    for byte in bytes {
        let is_break = (CTRL_C..=CTRL_F).contains(&byte);
        if is_break {
            signal_break(os, port, SIGBREAKF_CTRL_C << (byte - CTRL_C))?;
        }
        if byte == END_OF_FILE && (!console(os, port).is_raw || !has_handles(os, port)) {
            end_file(os, port, false)?;
            continue;
        }
        let console = console(os, port);
        match byte {
            _ if console.typed.len() >= MAX_TYPED => {}
            _ if console.is_raw => console.typed.push_back(Some(byte)),
            _ if is_break => {}
            _ => console.typed.extend(console.editor.feed(byte, &mut echo).into_iter().flatten().map(Some)),
        }
    }
    if wants_close {
        end_file(os, port, true)?;
    }
    if echo.is_empty() { Ok(()) } else { show(os, port, &echo) }
}

/// Signals the end of the file. A `WAIT` window with no handles left closes. So does an `AUTO` window that nobody is
/// reading, until it is next used.
fn end_file(os: &mut Context, port: Port, by_gadget: bool) -> Result<()> {
    let (is_in_use, console) = (has_handles(os, port), console(os, port));
    let is_read = console.has_waiting_reader || !console.packets.is_empty();
    if console.phase == Phase::Open && (!is_in_use || by_gadget && console.spec.is_auto && !is_read) {
        console.phase = Phase::Closing;
    } else if console.typed.len() < MAX_TYPED {
        console.typed.extend(console.editor.take().into_iter().map(Some).chain([None]));
    }
    waiting::announce(os)
}

fn signal_break(os: &mut Context, port: Port, signal: u32) -> Result<()> {
    let mut tasks: Vec<Ptr<Task>> = lists::nodes(os, os.sys().task_ready())?;
    tasks.extend(lists::nodes(os, os.sys().task_wait())?.into_iter().chain([os.this_task()]));
    let console = console(os, port);
    tasks.retain(|task| [console.owner, console.reader].contains(task));
    tasks.into_iter().try_for_each(|task| signals::signal(os, task, Bits(signal)))
}

/// Whether more input can still come. A run without a keyboard or a script must not wait for it for ever.
pub fn may_come(os: &Context, port: Port) -> bool {
    let is_open = os.state.dos.con.consoles.get(&port).is_some_and(|console| {
        console.phase == Phase::Open && crate::intuition::check_window(os, console.window).is_ok()
    });
    is_open && (has_typist(os) || os.options.windows_wait && !is_boot(os, port))
}

pub fn has_typist(os: &Context) -> bool {
    os.board().frames() < os.options.typing_ends
}

/// What has been typed of a line can be read as soon as the mode is raw.
pub fn set_mode(os: &mut Context, port: Port, is_raw: bool) -> Result<()> {
    collect(os, port)?;
    let console = console(os, port);
    console.is_raw = is_raw;
    if is_raw {
        console.typed.extend(console.editor.take().into_iter().map(Some));
    }
    waiting::announce(os)
}
