//! Telling programs that a file or a directory has changed.

use spellbound_amiga::exec::{Message, MsgPort, Task};

use super::errors::{DOSTRUE, DosResult, allocate, split};
use super::paths::{self, Object};
use crate::exec::alloc_vec::free_vec;
use crate::exec::{lists, ports, signals};
use crate::names::same_name;
use crate::prelude::*;

declare! {
    functions {
        -888 StartNotify(request: Ptr<NotifyRequest> = D1) -> DosBool = start_notify;
        -894 EndNotify(request: Ptr<NotifyRequest> = D1) -> () = end_notify;
    }
}

layout! {
    NotifyRequest[48] {
        0 name: Text,
        12 flags: u32,
        16 port: Ptr<MsgPort>,
        16 task: Ptr<Task>,
        20 signal: u8,
        40 msg_count: u32,
        44 handler: Ptr<MsgPort>,
    }

    NotifyMessage[38] {
        0 message: Message,
        20 class: u32,
        24 code: u16,
        26 request: Ptr<NotifyRequest>,
    }
}

const NRF_SEND_MESSAGE: u32 = 1 << 0;
const NRF_SEND_SIGNAL: u32 = 1 << 1;
const NRF_WAIT_REPLY: u32 = 1 << 3;
const NRF_NOTIFY_INITIAL: u32 = 1 << 4;
/// A change is waiting for the last message's reply.
const NRF_MAGIC: u32 = 1 << 31;
const NOTIFY_CLASS: u32 = 0x4000_0000;
const NOTIFY_CODE: u16 = 0x1234;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watch {
    request: Ptr<NotifyRequest>,
    object: Object,
}

fn start_notify(os: &mut Context, request: Ptr<NotifyRequest>) -> DosResult<DosBool> {
    let found = paths::resolve_text(os, os.get(request.name()))?;
    os.set(request.handler(), found.object.port);
    os.set(request.msg_count(), 0);
    os.state.dos.watches.retain(|watch| watch.request != request);
    os.state.dos.watches.push(Watch { request, object: found.object });
    if found.info.is_some() && os.get(request.flags()) & NRF_NOTIFY_INITIAL != 0 {
        tell(os, request)?;
    }
    Ok(DOSTRUE)
}

/// Messages that the program has not taken yet are withdrawn.
fn end_notify(os: &mut Context, request: Ptr<NotifyRequest>) -> Result<()> {
    let was_watching = os.state.dos.watches.extract_if(.., |watch| watch.request == request).count() > 0;
    if was_watching && os.get(request.flags()) & NRF_SEND_MESSAGE != 0 {
        for message in lists::nodes::<NotifyMessage>(os, os.get(request.port()).messages())? {
            if os.get(message.class()) == NOTIFY_CLASS && os.get(message.request()) == request {
                lists::remove(os, message.cast());
                free_vec(os, message)?;
            }
        }
    }
    Ok(())
}

pub fn changed(os: &mut Context, object: &Object) -> Result<()> {
    let affected: Vec<_> = [object.clone()].into_iter().chain(object.parent()).collect();
    for Watch { request, object } in os.state.dos.watches.clone() {
        if affected.iter().any(|it| it.port == object.port && same_name(&it.path, &object.path)) {
            tell(os, request)?;
        }
    }
    Ok(())
}

fn tell(os: &mut Context, request: Ptr<NotifyRequest>) -> Result<()> {
    let flags = os.get(request.flags());
    if flags & NRF_SEND_SIGNAL != 0 {
        signals::signal(os, os.get(request.task()), Bits(1 << (os.get(request.signal()) & 31)))?;
    } else if flags & NRF_WAIT_REPLY != 0 && os.get(request.msg_count()) > 0 {
        os.set_bits(request.flags(), NRF_MAGIC);
    } else if flags & NRF_SEND_MESSAGE != 0
        && let Ok(message) = split(allocate::<NotifyMessage>(os, NotifyMessage::SIZE))?
    {
        os.set(message.message().reply_port(), os.get(request.handler()));
        os.set(message.message().length(), NotifyMessage::SIZE as u16);
        os.set(message.class(), NOTIFY_CLASS);
        os.set(message.code(), NOTIFY_CODE);
        os.set(message.request(), request);
        os.add(request.msg_count(), 1);
        ports::send(os, os.get(request.port()), message.message())?;
    }
    Ok(())
}

/// Handles a notification message that the program has replied to.
pub fn replied(os: &mut Context, message: Ptr<NotifyMessage>) -> Result<()> {
    let request = os.get(message.request());
    free_vec(os, message)?;
    if os.state.dos.watches.iter().any(|watch| watch.request == request) {
        os.add(request.msg_count(), -1);
        if os.get(request.flags()) & NRF_MAGIC != 0 {
            os.clear_bits(request.flags(), NRF_MAGIC);
            tell(os, request)?;
        }
    }
    Ok(())
}
