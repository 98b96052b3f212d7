//! console.device: an ANSI terminal in a window.
//!
//! A write goes through the [`parser`] to the [`terminal`], which changes a [`grid`] of cells on the host. What has
//! changed is then drawn, once for the whole write. What cannot be drawn at once is drawn at the next input event.

mod con_unit;
mod grid;
mod input;
mod paint;
pub mod parser;
mod rendition;
mod sequences;
mod snip;
pub mod terminal;
#[cfg(test)]
mod tests;
pub mod types;

pub use input::{catch_up, window_event};
use spellbound_amiga::exec::*;
use types::*;

pub use self::con_unit::ConsoleUnit;
use super::input_events::InputEvent;
use super::request_queue;
use crate::exec::{io, memory, ports, rom_device};
use crate::graphics::draw_lock::Guard;
use crate::graphics::rastport;
use crate::intuition::types::Window;
use crate::keymap;
use crate::keymap::KeyMap;
use crate::modules::{Module, device};
use crate::prelude::*;

declare! {
    functions {
        -6 Open(request: Ptr<IOStdReq> = A1, unit: i32 = D0, flags: Bits = D1) -> () = open;
        -12 Close(request: Ptr<IOStdReq> = A1) -> Bptr = close;
        -30 BeginIO(request: Ptr<IOStdReq> = A1) -> () = begin_io;
        -36 AbortIO(request: Ptr<IOStdReq> = A1) -> i32 = abort_io;
        -48 RawKeyConvert(event: Ptr<InputEvent> = A0, buffer: Ptr = A1, length: i32 = D1, map: Ptr<KeyMap> = A2) -> i32
            = raw_key_convert;
    }
}

pub static CONSOLE: Module = Module {
    missing: include_str!("../../missing/console.txt"),
    ..device(31, "console.device", 2, &[&[rom_device::ENTRIES, ENTRIES, input::ENTRIES]])
};

const MAX_UNITS: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    #[serde(deserialize_with = "crate::stored::validate")]
    units: Vec<ConsoleUnit>,
    is_listening: bool,
    /// The text that was last copied with the right Amiga key and C.
    snip: Vec<u8>,
}

impl crate::stored::Validate for ConsoleUnit {
    fn is_valid(&self) -> bool {
        self.terminal.is_valid()
    }
}

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut os.state.devices.console
}

/// Runs a closure on a unit, if it is open.
pub fn with_unit<R>(
    os: &mut Context,
    base: Ptr<ConUnit>,
    action: impl FnOnce(&mut Context, &mut ConsoleUnit) -> Result<R>,
) -> Result<Option<R>> {
    let Some(index) = state(os).units.iter().position(|unit| unit.base == base) else { return Ok(None) };
    let mut unit = state(os).units.remove(index);
    let result = action(os, &mut unit);
    state(os).units.insert(index, unit);
    result.map(Some)
}

fn open(os: &mut Context, request: Ptr<IOStdReq>, number: i32, Bits(flags): Bits) -> Result<()> {
    let window = os.get(request.data()).cast::<Window>();
    let has_window = crate::intuition::check_window(os, window).is_ok();
    let unit = match number {
        CONU_LIBRARY => Some(Ptr::at(number as u32)),
        CONU_STANDARD | CONU_CHARMAP | CONU_SNIPMAP if has_window => open_unit(os, window, number, flags)?,
        _ => None,
    };
    match unit {
        Some(unit) => io::opened(os, request, unit),
        None => io::refuse(os, request, IOERR_OPENFAIL),
    }
    Ok(())
}

fn open_unit(os: &mut Context, window: Ptr<Window>, number: i32, flags: u32) -> Result<Option<Ptr<ConUnit>>> {
    if state(os).units.len() >= MAX_UNITS {
        return Ok(None);
    }
    let Some(base) = memory::allocate_own::<ConUnit>(os, ConUnit::SIZE)? else { return Ok(None) };
    input::listen(os)?;
    ports::init_port(os, base.port(), PA_IGNORE, 0, Ptr::NULL);
    rastport::init_rast_port(os, base.rast_port());
    copy_key_map(os, keymap::or_default(os, Ptr::NULL), base.key_map())?;
    let mut unit = ConsoleUnit::new(os, base, window, number, flags);
    let painted = if unit.may_paint(os) { unit.paint(os) } else { Ok(()) };
    state(os).units.push(unit);
    painted.map(|()| Some(base))
}

fn close(os: &mut Context, request: Ptr<IOStdReq>) -> Result<Bptr> {
    let base = os.get(request.unit()).cast();
    let erase_cursor = |os: &mut Context, unit: &mut ConsoleUnit| {
        unit.terminal.settings.shows_cursor = false;
        if unit.may_paint(os) { unit.paint(os) } else { Ok(()) }
    };
    // Requests that still wait are forgotten: programs free them without aborting them.
    if with_unit(os, base, erase_cursor)?.is_some() {
        state(os).units.retain(|unit| unit.base != base);
        memory::free(os, base, ConUnit::SIZE)?;
    }
    Ok(io::closed(os, request))
}

fn raw_key_convert(os: &mut Context, event: Ptr<InputEvent>, buffer: Ptr, length: i32, map: Ptr<KeyMap>) -> i32 {
    keymap::map_raw_key(os, event, buffer, length.clamp(0, i16::MAX.into()) as i16, map)
}

fn begin_io(os: &mut Context, request: Ptr<IOStdReq>) -> Result<Flow<()>> {
    let (base, command) = (os.get(request.unit()).cast::<ConUnit>(), io::accept(os, request));
    let window = with_unit(os, base, |os, unit| Ok(unit.has_window(os).then_some(unit.window)))?;
    let error = match command {
        CD_ASKKEYMAP..=CD_SETDEFAULTKEYMAP => key_map_command(os, request, command, window.map(|_| base.key_map()))?,
        _ if window.is_none() => IOERR_NOCMD,
        CMD_WRITE => {
            let locks = window.flatten().map(|window| os.get(window.layer()).lock());
            return Guard::new(&CONSOLE, BeginIO, locks.into_iter().collect())
                .run(os, |os, _| write(os, request, base));
        }
        CMD_READ if os.get(request.length()) == 0 => {
            os.set(request.actual(), 0);
            0
        }
        CMD_READ => return with_unit(os, base, |os, unit| read(os, request, unit)).map(|_| Flow::Done(())),
        CMD_CLEAR | CMD_FLUSH | CMD_RESET => with_unit(os, base, |os, unit| discard(os, unit, command)).map(|_| 0)?,
        _ => IOERR_NOCMD,
    };
    io::complete(os, request, error).map(Flow::Done)
}

fn write(os: &mut Context, request: Ptr<IOStdReq>, base: Ptr<ConUnit>) -> Result<()> {
    let data = os.get(request.data());
    let bytes = match os.get(request.length()) {
        u32::MAX => os.text_bytes(Text(data)),
        length => os.read_block(data, length)?,
    };
    with_unit(os, base, |os, unit| unit.write(os, &bytes, true).and_then(|()| unit.paint(os)))?;
    os.set(request.actual(), bytes.len() as u32);
    os.set(request.length(), 0);
    os.set(request.data(), data.index(bytes.len() as u32));
    io::complete(os, request, 0)
}

fn read(os: &mut Context, request: Ptr<IOStdReq>, unit: &mut ConsoleUnit) -> Result<()> {
    os.set(request.actual(), 0);
    if unit.input.is_empty() {
        io::defer(os, request);
    }
    unit.readers.push(request);
    unit.receive(os, &[])
}

fn discard(os: &mut Context, unit: &mut ConsoleUnit, command: u16) -> Result<()> {
    if command != CMD_FLUSH {
        unit.input.clear();
    }
    request_queue::complete_all(os, if command == CMD_CLEAR { Vec::new() } else { unit.readers.take() }, IOERR_ABORTED)
}

fn abort_io(os: &mut Context, request: Ptr<IOStdReq>) -> Result<i32> {
    let was_held = state(os).units.iter_mut().any(|unit| unit.readers.remove(request));
    request_queue::aborted(os, request, was_held)
}

fn copy_key_map(os: &mut Context, from: Ptr<KeyMap>, to: Ptr<KeyMap>) -> Result<()> {
    os.read_block(from.cast(), KeyMap::SIZE).map(|bytes| os.write_block(to.cast(), &bytes))
}

/// Gets or sets a key map, and gives `io_Error`. `own` is the unit's own map, which `CONU_LIBRARY` lacks.
fn key_map_command(os: &mut Context, request: Ptr<IOStdReq>, command: u16, own: Option<Ptr<KeyMap>>) -> Result<i8> {
    let (data, default) = (os.get(request.data()).cast(), keymap::or_default(os, Ptr::NULL));
    let (from, to) = match (command, own) {
        (CD_SETKEYMAP, None) => return Ok(IOERR_NOCMD),
        _ if os.get(request.length()) < KeyMap::SIZE => return Ok(IOERR_BADLENGTH),
        (CD_SETKEYMAP, Some(own)) => (data, own),
        (CD_ASKKEYMAP, _) => (own.unwrap_or(default), data),
        (CD_ASKDEFAULTKEYMAP, _) => (default, data),
        _ => {
            // The structure is copied, because the caller need keep only the tables that it points at.
            let copy = memory::require(os, KeyMap::SIZE)?;
            keymap::set_default(os, copy);
            (data, copy)
        }
    };
    os.set(request.actual(), KeyMap::SIZE);
    copy_key_map(os, from, to).map(|()| 0)
}
