//! Streams on clipboard.device, which has to come from the media.

use spellbound_amiga::exec::*;

use super::IFFPARSE;
use super::handle::has;
use super::types::*;
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::exec::io::{CloseDevice, DoIO, OpenDevice};
use crate::exec::{ports, signals};
use crate::prelude::*;

type Clip = Ptr<ClipboardHandle>;

declare! {
    functions {
        -246 OpenClipboard(unit: u32 = D0) -> Clip = open_clipboard;
        -252 CloseClipboard(clip: Clip = A0) -> () = close_clipboard;
    }
    routines of IFFPARSE {
        1 ClipStream(iff: Iff = A2, message: Ptr<IFFStreamCmd> = A1) -> bool = clip_stream;
    }
    steps {
        ClipboardOpened(clip: Clip) -> Clip = opened;
        ClipboardClosed(clip: Clip) -> () = free;
        ClipMoved(clip: Clip, length: u32) -> bool = moved;
        ClipDrained(clip: Clip) -> bool = drained;
    }
}

/// It is kept after the handle.
const DEVICE_NAME: &[u8] = b"clipboard.device\0";
const NO_SIGNAL: u8 = u8::MAX;
/// How much of a clip each read passes over, on the way to its end.
const DRAIN_LENGTH: u32 = 1 << 24;

fn open_clipboard(os: &mut Context, unit: u32) -> Result<Flow<Clip>> {
    let size = ClipboardHandle::SIZE + DEVICE_NAME.len() as u32;
    let Some(clip) = allocate_own_vec::<ClipboardHandle>(os, size)? else { return Ok(Flow::Done(Ptr::NULL)) };
    let bits = [clip.port(), clip.satisfy_port()].map(|port| {
        let bit = signals::alloc_signal(os, -1) as u8;
        ports::init_port(os, port, PA_SIGNAL, bit, os.this_task());
        bit
    });
    if bits.contains(&NO_SIGNAL) {
        return free(os, clip).map(|()| Flow::Done(Ptr::NULL));
    }
    let name = clip.after(ClipboardHandle::SIZE);
    os.write_block(name, DEVICE_NAME);
    os.set(clip.request().message().reply_port(), clip.port());
    os.set(clip.request().message().length(), IOStdReq::SIZE as u16 + 4);
    let call = Call::vector(os.sys(), OpenDevice).with(Reg::A0, name).with(Reg::D0, unit).with(Reg::D1, 0);
    Ok(Flow::call(call.with(Reg::A1, clip), ClipboardOpened(clip)))
}

fn opened(os: &mut Context, clip: Clip) -> Result<Clip> {
    if os.returned.d0::<i8>() == 0 { Ok(clip) } else { free(os, clip).map(|()| Ptr::NULL) }
}

fn close_clipboard(os: &mut Context, clip: Clip) -> Flow<()> {
    match clip.non_null() {
        Some(clip) => Flow::call(Call::vector(os.sys(), CloseDevice).with(Reg::A1, clip), ClipboardClosed(clip)),
        None => Flow::Done(()),
    }
}

fn free(os: &mut Context, clip: Clip) -> Result<()> {
    for port in [clip.port(), clip.satisfy_port()] {
        signals::free_signal(os, os.get(port.sig_bit()) as i8);
    }
    free_vec(os, clip)
}

fn do_io(os: &mut Context, clip: Clip, command: u16, data: Ptr, length: u32) -> Call {
    os.set(clip.request().command(), command);
    os.set(clip.request().data(), data);
    os.set(clip.request().length(), length);
    Call::vector(os.sys(), DoIO).with(Reg::A1, clip)
}

/// Answers whether it failed.
fn clip_stream(os: &mut Context, iff: Iff, message: Ptr<IFFStreamCmd>) -> Flow<bool> {
    let (clip, buffer, length) = (Clip::at(os.get(iff.stream())), os.get(message.buffer()), os.get(message.length()));
    match os.get(message.command()) {
        _ if clip.is_null() => return Flow::Done(true),
        IFFCMD_READ => return Flow::call(do_io(os, clip, CMD_READ, buffer, length), ClipMoved(clip, length)),
        IFFCMD_WRITE => return Flow::call(do_io(os, clip, CMD_WRITE, buffer, length), ClipMoved(clip, length)),
        IFFCMD_CLEANUP if has(os, iff, IFFF_WRITE) => {
            return Flow::call(do_io(os, clip, CMD_UPDATE, Ptr::NULL, 0), ClipMoved(clip, 0));
        }
        IFFCMD_CLEANUP => return drain(os, clip),
        IFFCMD_SEEK => _ = os.add(clip.request().offset(), length as i32),
        _ => {
            os.set(clip.clip_id(), 0);
            os.set(clip.request().offset(), 0);
            os.set(clip.request().error(), 0);
        }
    }
    Flow::Done(false)
}

fn moved(os: &mut Context, clip: Clip, length: u32) -> bool {
    os.get(clip.request().error()) != 0 || os.get(clip.request().actual()) < length
}

/// Reads to the end of the clip, since the device keeps a clip for its reader until then.
fn drain(os: &mut Context, clip: Clip) -> Flow<bool> {
    Flow::call(do_io(os, clip, CMD_READ, Ptr::NULL, DRAIN_LENGTH), ClipDrained(clip))
}

fn drained(os: &mut Context, clip: Clip) -> Flow<bool> {
    if moved(os, clip, 1) { Flow::Done(false) } else { drain(os, clip) }
}
