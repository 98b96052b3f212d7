//! Messages, and their way through the objects. Each input event becomes a message, and those that come out at the end
//! of the list of brokers go on down input.device's chain.

use std::collections::VecDeque;

use spellbound_amiga::exec::{Message, MsgPort, NT_FREEMSG};

use super::COMMODITIES;
use super::objects::{self, *};
use crate::devices::input;
use crate::devices::input_events::*;
use crate::exec::{memory, ports, signals};
use crate::graphics::chain;
use crate::graphics::draw_job::c_call;
use crate::prelude::*;

declare! {
    functions {
        -138 CxMsgType(message: Ptr<CxMsg> = A0) -> u32 = |os: &mut Context, it: Ptr<CxMsg>| os.get(it.kind());
        -144 CxMsgData(message: Ptr<CxMsg> = A0) -> Ptr<InputEvent>
            = |_, it: Ptr<CxMsg>| it.non_null().map_or(Ptr::NULL, |it| it.event());
        -150 CxMsgID(message: Ptr<CxMsg> = A0) -> u32 = |os: &mut Context, it: Ptr<CxMsg>| os.get(it.id());
        -156 DivertCxMsg(message: Ptr<CxMsg> = A0, head: CxObj = A1, back: CxObj = A2) -> () = divert;
        -162 RouteCxMsg(message: Ptr<CxMsg> = A0, object: CxObj = A1) -> () = route;
        -168 DisposeCxMsg(message: Ptr<CxMsg> = A0) -> () = dispose;
        -180 AddIEvents(events: Ptr<InputEvent> = A0) -> () = add_i_events;
    }
    routines of COMMODITIES {
        0 HandleCxInput(events: Ptr<InputEvent> = A0) -> Ptr<InputEvent> = handle_input;
    }
    steps {
        CxCustomReturned() -> Ptr<InputEvent> = carry;
    }
}

const CXM_IEVENT: u32 = 1 << 5;
const CXM_COMMAND: u32 = 1 << 6;
/// The most messages that may be in transit, or unreplied by programs. Further ones are dropped.
const MAX_MESSAGES: usize = 1024;
const MAX_DIVERSIONS: usize = 32;
/// Translators can multiply messages without end, so one pass visits no more objects than this.
const MAX_VISITS: usize = 1 << 14;

layout! {
    /// `pointer_data` is a copy of what a `NEWPOINTERPOS` event points to.
    CxMsg[88] {
        0 message: Message,
        20 kind: u32,
        24 id: u32,
        28 event: InputEvent,
        52 pointer_data: u8,
    }
}
const POINTER_DATA_SIZE: u32 = 36;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Route {
    message: Ptr<CxMsg>,
    /// NULL at the end of a list.
    next: CxObj,
    /// The objects that have diverted the message, to which it returns in turn.
    returns: Vec<CxObj>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    routes: VecDeque<Route>,
    /// The messages that came out of this pass. Later handlers use their events, so they last until the next.
    passed: Vec<Ptr<CxMsg>>,
    /// The messages that programs have been sent. They have no reply port, so a reply only marks them as free.
    sent: Vec<Ptr<CxMsg>>,
}

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut os.state.commodities.network
}

fn new_message(os: &mut Context, event: Option<Ptr<InputEvent>>, id: u32) -> Result<Option<Ptr<CxMsg>>> {
    let Some(message) = memory::allocate_own::<CxMsg>(os, CxMsg::SIZE)? else { return Ok(None) };
    os.set(message.message().length(), CxMsg::SIZE as u16);
    os.set(message.kind(), if event.is_some() { CXM_IEVENT } else { CXM_COMMAND });
    os.set(message.id(), id);
    if let Some(event) = event {
        os.write_block(message.event().cast(), &os.read_block(event.cast(), InputEvent::SIZE)?);
        os.set(message.event().next(), Ptr::NULL);
        if os.get(event.class()) == IECLASS_NEWPOINTERPOS && os.get(event.sub_class()) != 0 {
            os.write_block(message.pointer_data(), &os.read_block(os.get(event.event_address()), POINTER_DATA_SIZE)?);
            os.set(message.event().event_address(), message.pointer_data());
        }
    }
    Ok(Some(message))
}

fn send(os: &mut Context, port: Ptr<MsgPort>, event: Option<Ptr<InputEvent>>, id: u32) -> Result<()> {
    let may_send = !port.is_null() && state(os).sent.len() < MAX_MESSAGES;
    let Some(message) = (if may_send { new_message(os, event, id)? } else { None }) else { return Ok(()) };
    state(os).sent.push(message);
    ports::send(os, port, message.message())
}

pub fn send_command(os: &mut Context, port: Ptr<MsgPort>, command: u32) -> Result<()> {
    send(os, port, None, command)
}

/// Puts a copy of an event on a route, at this place in the queue.
fn launch(os: &mut Context, event: Ptr<InputEvent>, route: &Route, place: usize) -> Result<()> {
    if let Some(message) = if state(os).routes.len() < MAX_MESSAGES { new_message(os, Some(event), 0)? } else { None } {
        let routes = &mut state(os).routes;
        routes.insert(place.min(routes.len()), Route { message, ..route.clone() });
    }
    Ok(())
}

fn first_of(os: &Context, head: CxObj) -> CxObj {
    objects::list(os, head).first().copied().unwrap_or_default()
}

fn admit(os: &mut Context, events: Ptr<InputEvent>) -> Result<()> {
    let route = Route { next: first_of(os, Ptr::NULL), ..Route::default() };
    chain(os, events, InputEvent::next)?.into_iter().try_for_each(|event| launch(os, event, &route, usize::MAX))
}

/// An event of the null class makes input.device run its chain.
fn add_i_events(os: &mut Context, events: Ptr<InputEvent>) -> Result<()> {
    admit(os, events)?;
    input::post(os, Report::default())
}

fn handle_input(os: &mut Context, events: Ptr<InputEvent>) -> Result<Flow<Ptr<InputEvent>>> {
    let sent = std::mem::take(&mut state(os).sent);
    let (replied, sent): (Vec<_>, _) =
        sent.into_iter().partition(|it| os.get(it.message().node().kind()) == NT_FREEMSG);
    state(os).sent = sent;
    for message in std::mem::take(&mut state(os).passed).into_iter().chain(replied) {
        memory::free(os, message, CxMsg::SIZE)?;
    }
    if state(os).routes.is_empty() && objects::list(os, Ptr::NULL).is_empty() {
        return Ok(Flow::Done(events));
    }
    admit(os, events)?;
    carry(os)
}

/// Routes each message to its end. What is left after `MAX_VISITS` waits for the next pass.
fn carry(os: &mut Context) -> Result<Flow<Ptr<InputEvent>>> {
    for _ in 0..MAX_VISITS {
        let Some(mut route) = state(os).routes.pop_front() else { break };
        let object = route.next;
        if object.is_null() && route.returns.is_empty() {
            state(os).passed.push(route.message);
            continue;
        }
        let (message, left) = (route.message, object.non_null().or_else(|| route.returns.pop()));
        route.next = objects::successor(os, left.unwrap_or_default());
        state(os).routes.push_front(route);
        os.charge(60);
        if let Some(call) = visit(os, message, object)? {
            return Ok(Flow::call(call, CxCustomReturned()));
        }
    }
    let passed = state(os).passed.clone();
    Ok(Flow::Done(passed.into_iter().rfold(Ptr::NULL, |next, message| {
        os.set(message.event().next(), next);
        message.event()
    })))
}

/// Lets an object act on the first message of the queue, and gives the call of a custom object's function.
fn visit(os: &mut Context, message: Ptr<CxMsg>, object: CxObj) -> Result<Option<Call>> {
    let Some(&CxObject { kind, arguments: [first, second], expression, .. }) =
        objects::get(os, object).filter(|it| it.is_active)
    else {
        return Ok(None);
    };
    match kind {
        CX_BROKER => divert(os, message, object, object),
        CX_FILTER if expression.matches(os, message.event()) => divert(os, message, object, object),
        CX_TYPEFILTER if first & CXM_IEVENT != 0 => divert(os, message, object, object),
        CX_SEND => send(os, Ptr::at(first), Some(message.event()), second)?,
        CX_SIGNAL => signals::signal(os, Ptr::at(first), Bits(1 << (second & 31)))?,
        CX_TRANSLATE => {
            // Each goes in front of those before it, so they come out in reverse order.
            let route = state(os).routes.front().cloned().unwrap_or_default();
            dispose(os, message)?;
            for event in chain(os, Ptr::at(first), InputEvent::next)?.into_iter().take(MAX_MESSAGES) {
                launch(os, event, &route, 0)?;
            }
        }
        CX_DEBUG => {
            let (class, code) = (os.get(message.event().class()), os.get(message.event().code()));
            os.notice(format!("the commodity debug object {first} saw an event of class {class} with code ${code:x}"));
        }
        CX_CUSTOM if first != 0 => {
            os.set(message.id(), second);
            return Ok(Some(c_call(Ptr::at(first), [message.address(), object.address()])));
        }
        CX_ZERO => dispose(os, message)?,
        _ => {}
    }
    Ok(None)
}

fn route_of<'a>(os: &'a mut Context, message: Ptr<CxMsg>) -> Option<&'a mut Route> {
    state(os).routes.iter_mut().find(|route| route.message == message)
}

fn route(os: &mut Context, message: Ptr<CxMsg>, object: CxObj) {
    if let Some(route) = route_of(os, message) {
        route.next = object;
    }
}

fn divert(os: &mut Context, message: Ptr<CxMsg>, head: CxObj, back: CxObj) {
    let first = first_of(os, head);
    if let Some(route) = route_of(os, message).filter(|route| route.returns.len() < MAX_DIVERSIONS) {
        route.returns.push(back);
        route.next = first;
    }
}

fn dispose(os: &mut Context, message: Ptr<CxMsg>) -> Result<()> {
    let routes = &mut state(os).routes;
    let route = routes.iter().position(|route| route.message == message).and_then(|index| routes.remove(index));
    route.map_or(Ok(()), |_| memory::free(os, message, CxMsg::SIZE))
}
