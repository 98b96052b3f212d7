//! Asking programs before menus are shown or a window is sized. Input waits for their replies, but not for ever.

use spellbound_amiga::exec::NT_REPLYMSG;

use super::call_queue::CallQueue;
use super::idcmp::Notification;
use super::types::*;
use super::{INTUITION, idcmp};
use crate::graphics::load_view::WaitTOF;
use crate::modules::GRAPHICS;
use crate::prelude::*;

declare! {
    routines of INTUITION {
        103 AwaitVerification() -> u32 = |os| await_replies(os, 0);
    }
    steps {
        VerificationPolled(frames: u32) -> u32 = await_replies;
    }
}

/// What the queued wait leaves in D0 for the call after it.
pub const VERIFIED: u32 = 0;
pub const CANCELLED: u32 = 1;
const TIMED_OUT: u32 = 2;

/// Codes of `IDCMP_MENUVERIFY`: for the window whose menus they are, its refusal, and for the others.
pub const MENUHOT: u16 = 1;
const MENUCANCEL: u16 = 2;
pub const MENUWAITING: u16 = 3;
/// A second and a half on PAL.
const MAX_FRAMES: u32 = 75;

/// The messages that are waited for. Only the first can be cancelled.
pub type State = Vec<(Ptr<Window>, Ptr<IntuiMessage>)>;

/// Sends each window that wants it a message with its code, and adds the wait for the replies.
pub fn queue(os: &mut Context, class: u32, windows: &[(Ptr<Window>, u16)], calls: &mut CallQueue) -> Result<()> {
    let mut sent = Vec::new();
    for &(window, code) in windows {
        let is_wanted = idcmp::send(os, window, Notification { code, ..Notification::of(class) })?;
        let last = os.state.intuition.windows.get(&window).and_then(|messages| messages.last().copied());
        sent.push((window, last.filter(|last| is_wanted && os.get(last.class()) == class).unwrap_or_default()));
    }
    os.state.intuition.verifying = sent;
    calls.add(AwaitVerification.address());
    Ok(())
}

fn await_replies(os: &mut Context, frames: u32) -> Flow<u32> {
    let state = &os.state.intuition;
    // A message that has been taken back counts as a plain reply.
    let exists = |(window, message): &&_| state.windows.get(window).is_some_and(|all| all.contains(message));
    let is_awaited = |(_, message): &(_, Ptr<IntuiMessage>)| os.get(message.message().node().kind()) != NT_REPLYMSG;
    let first = state.verifying.first().filter(exists);
    Flow::Done(match state.verifying.iter().filter(exists).any(is_awaited) {
        true if frames < MAX_FRAMES => {
            return Flow::call(Call::vector(os.base(&GRAPHICS), WaitTOF), VerificationPolled(frames + 1));
        }
        true => TIMED_OUT,
        false if first.is_some_and(|(_, message)| os.get(message.code()) == MENUCANCEL) => CANCELLED,
        false => VERIFIED,
    })
}
