//! Filtering a window's messages. A message is altered in place, so either way of replying to it works.

use spellbound_amiga::exec::MsgPort;

use super::gadget::GtGadget;
use super::{kinds, refresh};
use crate::exec::ports;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::gadget_info::GadgetPlace;
use crate::intuition::types::{IDCMP_GADGETDOWN, IDCMP_GADGETUP, IDCMP_MOUSEMOVE, IntuiMessage};
use crate::prelude::*;

type Message = Ptr<IntuiMessage>;

declare! {
    functions {
        -72 GT_GetIMsg(port: Ptr<MsgPort> = A0) -> Message = get_message;
        -78 GT_ReplyIMsg(message: Message = A1) -> () = reply;
        -102 GT_FilterIMsg(message: Message = A1) -> Message
            = |os, message| filter(os, message).map(|kept| kept.unwrap_or(Flow::Done(Ptr::NULL)));
        -108 GT_PostFilterIMsg(message: Message = A1) -> Message = |_, message: Message| message;
    }
}

/// This is more messages than Intuition lets wait. The limit is needed because a message whose reply port is the
/// window's own port would come back for ever.
const MAX_SKIPPED: usize = 1000;

fn get_message(os: &mut Context, port: Ptr<MsgPort>) -> Result<Flow<Message>> {
    for _ in 0..MAX_SKIPPED {
        let message = if port.is_null() { Ptr::NULL } else { ports::get_msg(os, port) };
        match filter(os, message.cast())? {
            Some(kept) => return Ok(kept),
            None => ports::reply(os, message)?,
        }
    }
    Ok(Flow::Done(Ptr::NULL))
}

fn reply(os: &mut Context, message: Message) -> Result<()> {
    message.non_null().map_or(Ok(()), |message| ports::reply(os, message.message()))
}

/// Filters a message. It gives `None` if the message would tell the program nothing new.
fn filter(os: &mut Context, message: Message) -> Result<Option<Flow<Message>>> {
    let class = message.non_null().map_or(0, |message| os.get(message.class()));
    let is_of_gadget = matches!(class, IDCMP_GADGETDOWN | IDCMP_GADGETUP | IDCMP_MOUSEMOVE);
    let Some(gadget) = is_of_gadget.then(|| GtGadget::recognise(os, os.get(message.i_address()))).flatten() else {
        return Ok(Some(Flow::Done(message)));
    };
    let (control, mut calls) = (kinds::of(os, gadget), CallQueue::default());
    if control.reports_latest() {
        os.set(message.code(), control.code(os));
    }
    if control.is_continuous() {
        let code = control.code(os);
        if os.replace(gadget.last_reported(), code) == code && os.get(gadget.wanted_classes()) & class == 0 {
            return Ok(None);
        }
        control.recompute(os, &mut calls);
        if !calls.is_empty() {
            refresh::queue(&mut calls, gadget, GadgetPlace::window(os.get(message.window())), false);
        }
    }
    calls.run(os, message).map(Some)
}
