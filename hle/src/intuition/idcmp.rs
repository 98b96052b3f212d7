//! A window's message ports, and the messages sent to it.

use spellbound_amiga::exec::{MsgPort, Node, PA_IGNORE};

use super::call_queue::CallQueue;
use super::types::*;
use super::{INTUITION, check_window};
use crate::devices::input;
use crate::devices::input_events::IEQUALIFIER_REPEAT;
use crate::devices::timer::clock;
use crate::devices::timer::clock::MICROS;
use crate::exec::{lists, memory, ports};
use crate::prelude::*;
use crate::utility::tags::TagItem;

declare! {
    functions {
        -150 ModifyIDCMP(window: Ptr<Window> = A0, flags: Bits = D0) -> bool = modify_idcmp;
        -498 SetMouseQueue(window: Ptr<Window> = A0, length: u16 = D0) -> i32 = set_mouse_queue;
    }
    routines of INTUITION {
        212 SendMessage(
            window: Ptr<Window> = A0, address: Ptr = A1, class: u32 = D0, code: u16 = D1, qualifier: u16 = D2
        ) -> bool = |os, window, address, class, code, qualifier| {
                send(os, window, Notification { address, code, qualifier: Some(qualifier), ..Notification::of(class) })
            };
    }
}

pub const IDCMP_IDCMPUPDATE: u32 = 0x80_0000;
pub const IDCMP_GADGETHELP: u32 = 0x400_0000;

/// A program that never replies loses messages after this many, and not all of its memory.
const MAX_UNANSWERED: usize = 500;

/// A message to be sent.
#[derive(Clone, Copy, Default)]
pub struct Notification {
    pub class: u32,
    pub code: u16,
    /// Otherwise, those of this moment.
    pub qualifier: Option<u16>,
    pub address: Ptr,
    /// How far the mouse moved.
    pub delta: [i16; 2],
    /// The codes and qualifiers of the two keys before, for dead keys.
    pub previous_keys: u32,
}

impl Notification {
    pub fn of(class: u32) -> Self {
        Self { class, ..Self::default() }
    }
}

fn set_mouse_queue(os: &mut Context, window: Ptr<Window>, length: u16) -> i32 {
    if check_window(os, window).is_ok() { os.replace(window.mouse_queue(), length).into() } else { -1 }
}

/// A `UserPort` that the program has put in the window is used as it is, and never freed.
pub fn modify_idcmp(os: &mut Context, window: Ptr<Window>, Bits(flags): Bits) -> Result<bool> {
    check_window(os, window)?;
    if flags == 0 {
        close_ports(os, window)?;
    } else {
        if os.get(window.window_port()).is_null() {
            let Some(port) = memory::allocate_own(os, MsgPort::SIZE)? else { return Ok(false) };
            ports::init_port(os, port, PA_IGNORE, 0, Ptr::NULL);
            os.set(window.window_port(), port);
        }
        if os.get(window.user_port()).is_null() {
            let Some(port) = ports::create_msg_port(os)?.non_null() else { return Ok(false) };
            os.set(window.user_port(), port);
            os.set(window.own_port(), port);
        }
    }
    os.set(window.idcmp_flags(), flags);
    Ok(true)
}

fn free_message(os: &mut Context, message: Ptr<IntuiMessage>) -> Result<()> {
    let size = os.state.intuition.message_sizes.remove(&message).unwrap_or(IntuiMessage::SIZE);
    memory::free(os, message, size)
}

fn close_ports(os: &mut Context, window: Ptr<Window>) -> Result<()> {
    let (user_port, own_port) = (os.replace(window.user_port(), Ptr::NULL), os.replace(window.own_port(), Ptr::NULL));
    let unread = user_port.non_null().map(|port| lists::nodes(os, port.messages())).transpose()?.unwrap_or_default();
    for message in os.state.intuition.windows.get_mut(&window).map(std::mem::take).unwrap_or_default() {
        if unread.contains(&message) {
            lists::remove(os, message.cast::<Node>());
        }
        free_message(os, message)?;
    }
    if own_port == user_port {
        ports::delete_msg_port(os, own_port)?;
    }
    let window_port = os.replace(window.window_port(), Ptr::NULL);
    memory::free(os, window_port, MsgPort::SIZE)
}

/// Frees the messages that have been replied to, and gives the rest.
fn unanswered(os: &mut Context, window: Ptr<Window>) -> Result<Vec<Ptr<IntuiMessage>>> {
    let (mut sent, replies) = (os.state.intuition.windows[&window].clone(), os.get(window.window_port()).messages());
    let answered: Vec<_> = (0..sent.len()).map_while(|_| lists::rem_head(os, replies).non_null()).collect();
    for message in sent.extract_if(.., |message| answered.contains(&message.cast())) {
        free_message(os, message)?;
    }
    os.state.intuition.windows.insert(window, sent.clone());
    Ok(sent)
}

/// Whether a message of this class is still waiting for its reply.
pub fn is_unanswered(os: &mut Context, window: Ptr<Window>, class: u32) -> Result<bool> {
    let has_port = check_window(os, window).is_ok() && !os.get(window.window_port()).is_null();
    Ok(has_port && unanswered(os, window)?.iter().any(|message| os.get(message.class()) == class))
}

/// Sends a message once the calls that are already queued have been made.
pub fn queue(os: &Context, calls: &mut CallQueue, window: Ptr<Window>, note: Notification) {
    let call = calls.add(SendMessage.address()).with(Reg::A0, window).with(Reg::A1, note.address);
    call.with(Reg::D0, note.class)
        .with(Reg::D1, note.code)
        .with(Reg::D2, note.qualifier.unwrap_or(input::qualifiers(os)));
}

/// Sends `IDCMP_IDCMPUPDATE` with a copy of these tags, which lasts until the reply.
pub fn send_update(os: &mut Context, window: Ptr<Window>, code: u16, tags: &[(u32, u32)]) -> Result<bool> {
    deliver(os, window, Notification { code, ..Notification::of(IDCMP_IDCMPUPDATE) }, Some(tags))
}

/// Says whether the window wants such messages, even if too many are waiting for this one to be sent.
pub fn send(os: &mut Context, window: Ptr<Window>, note: Notification) -> Result<bool> {
    crate::devices::console::window_event(os, window, note.class, note.code, note.address)?;
    deliver(os, window, note, None)
}

fn deliver(os: &mut Context, window: Ptr<Window>, note: Notification, tags: Option<&[(u32, u32)]>) -> Result<bool> {
    let (flags, port, reply_port) =
        (os.get(window.idcmp_flags()), os.get(window.user_port()), os.get(window.window_port()));
    if check_window(os, window).is_err() || flags & note.class == 0 || port.is_null() || reply_port.is_null() {
        return Ok(false);
    }
    let (waiting, qualifier) = (unanswered(os, window)?, note.qualifier.unwrap_or(input::qualifiers(os)));
    let repeat = qualifier & IEQUALIFIER_REPEAT;
    let is_alike =
        |it: &&Ptr<IntuiMessage>| os.get(it.class()) == note.class && os.get(it.qualifier()) & repeat == repeat;
    let most = match note.class {
        IDCMP_INTUITICKS | IDCMP_REFRESHWINDOW => 1,
        IDCMP_MOUSEMOVE => os.get(window.mouse_queue()).into(),
        _ if repeat != 0 => os.get(window.repeat_queue()).into(),
        _ => MAX_UNANSWERED,
    };
    if waiting.iter().filter(is_alike).count() >= most || waiting.len() >= MAX_UNANSWERED {
        return Ok(true);
    }
    let size = IntuiMessage::SIZE + tags.map_or(0, |tags| TagItem::SIZE * (tags.len() as u32 + 1));
    let Some(message) = memory::allocate_own::<IntuiMessage>(os, size)? else { return Ok(true) };
    let list = message.index(1).cast::<TagItem>();
    if let Some(tags) = tags {
        os.state.intuition.message_sizes.insert(message, size);
        for (i, &(tag, data)) in (0..).zip(tags) {
            os.set(list.index(i).tag(), tag);
            os.set(list.index(i).data(), data);
        }
    }
    os.state.intuition.windows.entry(window).or_default().push(message);
    let is_delta = flags & IDCMP_DELTAMOVE != 0 && note.class & (IDCMP_MOUSEMOVE | IDCMP_MOUSEBUTTONS) != 0;
    let [x, y] = if is_delta { note.delta } else { [os.get(window.mouse_x()), os.get(window.mouse_y())] };
    let address = match note.class {
        IDCMP_RAWKEY => message.previous_keys().cast(),
        IDCMP_IDCMPUPDATE => list.cast(),
        IDCMP_GADGETHELP => note.address,
        _ => note.address.non_null().unwrap_or(window.cast()),
    };
    let time = clock::system_time(os);
    os.set(message.message().reply_port(), reply_port);
    os.set(message.message().length(), IntuiMessage::SIZE as u16);
    os.set(message.class(), note.class);
    os.set(message.code(), note.code);
    os.set(message.qualifier(), qualifier);
    os.set(message.i_address(), address);
    os.set(message.previous_keys(), note.previous_keys);
    os.set(message.mouse_x(), x);
    os.set(message.mouse_y(), y);
    os.set(message.seconds(), (time / MICROS) as u32);
    os.set(message.micros(), (time % MICROS) as u32);
    os.set(message.window(), window);
    os.charge(600);
    ports::send(os, port, message.message()).map(|()| true)
}
