//! Reading from a console. A function that would find too little input waits before it does anything, and is then
//! restarted.

use super::{Phase, Port, console, demand_window, keys, may_sleep, port_of, waiting};
use crate::call::Step;
use crate::devices::console::catch_up;
use crate::devices::timer::clock::MICROS;
use crate::dos::errors::{DOSTRUE, DosError, DosResult};
use crate::dos::files::{self, File};
use crate::dos::{buffered_io, date_stamp};
use crate::modules::DOS;
use crate::prelude::*;
use crate::rom::RomStub;

declare! {
    functions {
        -204 WaitForChar(file: File = D1, microseconds: u32 = D2) -> DosBool = wait_for_char;
        -426 SetMode(file: File = D1, mode: i32 = D2) -> DosBool = set_mode;
    }
    routines of DOS {
        60 AwaitTyping(file: File = D0, kind: u8 = D1, count: u32 = A0) -> () = await_typing;
    }
    steps {
        NothingTyped() -> DosBool = |_| DosBool(false);
        TypingPolled(file: File, kind: u8, count: u32) -> () = await_typing;
        EnoughTyped(function: Ptr) -> () = |_, function| Flow::Jump(function);
        CharacterPolled(file: File, high: u32, low: u32) -> DosBool = poll_character;
    }
}

/// What a reader waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    /// Anything at all. `Read` does not look at the handle's buffer.
    Any,
    Bytes(u32),
    /// A line, or this many bytes of it.
    Line(u32),
}

impl Want {
    pub const LINE: Self = Self::Line(buffered_io::MAX_LINE_LEN as u32);

    fn is_met_by(self, input: impl Iterator<Item = Option<u8>>) -> bool {
        let (count, ends_at_line_feed) = match self {
            Self::Any => (1, false),
            Self::Bytes(count) => (count, false),
            Self::Line(count) => (count, true),
        };
        let is_last = |(byte, number): (Option<u8>, u32)| {
            number >= count || byte.is_none_or(|it| ends_at_line_feed && it == b'\n')
        };
        count == 0 || input.zip(1..).any(is_last)
    }
}

/// Has the window opened and brought up to date, and says whether to wait for it or for more input.
pub(super) fn is_pending(os: &mut Context, port: Port, buffered: &[u8], want: Want) -> Result<bool> {
    if want.is_met_by(buffered.iter().copied().map(Some)) || !may_sleep(os) {
        return Ok(false);
    }
    demand_window(os, port, true)?;
    keys::collect(os, port)?;
    catch_up(os)?;
    let (may_come, console) = (keys::may_come(os, port), console(os, port));
    let is_met = want.is_met_by(buffered.iter().copied().map(Some).chain(console.typed.iter().copied()));
    Ok(matches!(console.phase, Phase::Opening | Phase::Closing) || may_come && !is_met)
}

fn must_wait(os: &mut Context, file: File, want: Want) -> Result<bool> {
    let Some(port) = port_of(os, files::id(os, file)) else { return Ok(false) };
    let buffered = if want == Want::Any { Vec::new() } else { buffered_io::buffered(os, file)? };
    let (waits, task) = (is_pending(os, port, &buffered, want)?, os.this_task());
    let console = console(os, port);
    (console.reader, console.has_waiting_reader) = (task, waits);
    Ok(waits)
}

/// A call that returns once the file can be read, unless it can be now.
pub fn wait(os: &mut Context, file: File, want: Want) -> Result<Option<Call>> {
    let (kind, count): (u8, u32) = match want {
        Want::Any => (0, 0),
        Want::Bytes(count) => (1, count),
        Want::Line(count) => (2, count),
    };
    let call = || Call::to(AwaitTyping.address()).with(Reg::D0, file).with(Reg::D1, kind).with(Reg::A0, count);
    Ok(must_wait(os, file, want)?.then(call))
}

fn await_typing(os: &mut Context, file: File, kind: u8, count: u32) -> Result<Flow<()>> {
    let want = [Want::Any, Want::Bytes(count), Want::Line(count)][usize::from(kind) % 3];
    let waits = must_wait(os, file, want)?;
    Ok(if waits { waiting::sleep(os, u64::MAX, TypingPolled(file, kind, count)) } else { Flow::Done(()) })
}

/// Makes the call, and then starts the function of dos.library at this LVO again.
pub fn restart<R>(call: Call, lvo: i16) -> Flow<R> {
    Flow::Call(call, EnoughTyped(RomStub::Function { slot: DOS.slot, lvo }.address()).resume())
}

/// Runs the body of the function at this LVO, once its file has the input that `want` asks for.
pub fn when_ready<R>(
    os: &mut Context,
    lvo: i16,
    file: File,
    want: Want,
    body: impl FnOnce(&mut Context) -> DosResult<R>,
) -> DosResult<Flow<R>> {
    match wait(os, file, want)? {
        Some(call) => Ok(restart(call, lvo)),
        None => body(os).map(Flow::Done),
    }
}

/// Takes what has been typed, up to an end-of-file mark. The mark is consumed by the first read that finds no text
/// before it.
pub fn take(os: &mut Context, port: Port, length: u32) -> Vec<u8> {
    let (may_come, console) = (keys::may_come(os, port), console(os, port));
    if !may_come {
        console.typed.extend(console.editor.take().into_iter().map(Some));
    }
    let bytes: Vec<_> = console.typed.iter().take(length as usize).map_while(|&byte| byte).collect();
    let used = if length == 0 { 0 } else { bytes.len().max(1) };
    console.typed.drain(..used.min(console.typed.len()));
    bytes
}

/// In cooked mode one `Read` gives one line at most.
pub fn line_length(os: &mut Context, port: Port, length: u32) -> u32 {
    let console = console(os, port);
    let end = console.typed.iter().position(|&byte| byte == Some(b'\n')).filter(|_| !console.is_raw);
    end.map_or(length, |end| length.min(end as u32 + 1))
}

fn set_mode(os: &mut Context, file: File, mode: i32) -> DosResult<DosBool> {
    let port = port_of(os, files::id(os, file)).ok_or(DosError::ActionNotKnown)?;
    keys::set_mode(os, port, mode != 0)?;
    Ok(DOSTRUE)
}

/// The colour clock at which a timeout ends.
pub(super) fn deadline(os: &Context, microseconds: u32) -> u64 {
    os.now() + u64::from(microseconds) * os.hardware.colour_clock() / MICROS
}

fn wait_for_char(os: &mut Context, file: File, microseconds: u32) -> DosResult<Flow<DosBool>> {
    port_of(os, files::id(os, file)).ok_or(DosError::ActionNotKnown)?;
    let end = deadline(os, microseconds);
    Ok(poll_character(os, file, (end >> 32) as u32, end as u32)?)
}

fn poll_character(os: &mut Context, file: File, high: u32, low: u32) -> Result<Flow<DosBool>> {
    let Some(port) = port_of(os, files::id(os, file)) else { return Ok(Flow::Done(DosBool(false))) };
    let (end, waits) = (u64::from(high) << 32 | u64::from(low), is_pending(os, port, &[], Want::Any)?);
    let (now, task, console) = (os.now(), os.this_task(), console(os, port));
    console.reader = task;
    Ok(if !console.typed.is_empty() {
        Flow::Done(DOSTRUE)
    } else if waits && (now < end || console.phase != Phase::Open) {
        waiting::sleep(os, end, CharacterPolled(file, high, low))
    } else {
        Flow::call(date_stamp::sleep_until(end), NothingTyped())
    })
}
