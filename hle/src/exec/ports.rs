//! Message ports.

use spellbound_amiga::exec::*;

use super::{interrupts, lists, memory, signals};
use crate::modules::EXEC;
use crate::prelude::*;

declare! {
    functions {
        -354 AddPort(port: Ptr<MsgPort> = A1) -> () = add_port;
        -360 RemPort(port: Ptr<Node> = A1) -> () = lists::remove;
        -366 PutMsg(port: Ptr<MsgPort> = A0, message: Ptr<Message> = A1) -> () = put_msg;
        -372 GetMsg(port: Ptr<MsgPort> = A0) -> Ptr<Message> = get_msg;
        -378 ReplyMsg(message: Ptr<Message> = A1) -> () = reply_msg;
        -384 WaitPort(port: Ptr<MsgPort> = A0) -> Ptr<Message> = wait_port;
        -390 FindPort(name: Text = A1) -> Ptr<Node> = find_port;
        -654 CreateIORequest(port: Ptr<MsgPort> = A0, size: u32 = D0) -> Ptr<Message> = create_io_request;
        -660 DeleteIORequest(request: Ptr<Message> = A0) -> () = delete_io_request;
        -666 CreateMsgPort() -> Ptr<MsgPort> = create_msg_port;
        -672 DeleteMsgPort(port: Ptr<MsgPort> = A0) -> () = delete_msg_port;
    }
    routines of EXEC {
        51 CallPorts() -> () = |os: &mut Context| call_ports(os, os.sr());
    }
    steps {
        PortCalled(sr: u16) -> () = call_ports;
        PortSignalled(port: Ptr<MsgPort>) -> Ptr<Message> = wait_port;
    }
}

const PF_ACTION: u8 = 3;

pub fn init_port(os: &mut Context, port: Ptr<MsgPort>, action: u8, sig_bit: u8, sig_task: Ptr<Task>) {
    os.set(port.node().kind(), NT_MSGPORT);
    os.set(port.flags(), action);
    os.set(port.sig_bit(), sig_bit);
    os.set(port.sig_task(), sig_task);
    lists::new_list(os, port.messages());
}

pub fn signal_of(os: &Context, port: Ptr<MsgPort>) -> u32 {
    1 << (os.get(port.sig_bit()) & 31)
}

fn add_port(os: &mut Context, port: Ptr<MsgPort>) -> Result<()> {
    os.set(port.node().kind(), NT_MSGPORT);
    lists::new_list(os, port.messages());
    lists::enqueue(os, os.sys().port_list(), port.node())
}

fn find_port(os: &mut Context, name: Text) -> Result<Ptr<Node>> {
    lists::find_name(os, os.sys().port_list(), name)
}

fn deliver(os: &mut Context, port: Ptr<MsgPort>, message: Ptr<Message>, kind: u8) -> Result<Flow<()>> {
    os.set(message.node().kind(), kind);
    lists::add_tail(os, port.messages(), message.node());
    let Some(target) = os.get(port.sig_task()).non_null() else { return Ok(Flow::Done(())) };
    match os.get(port.flags()) & PF_ACTION {
        PA_SIGNAL => signals::signal(os, target, Bits(signal_of(os, port)))?,
        PA_SOFTINT => interrupts::cause(os, target.cast()),
        PA_IGNORE => {}
        // With the undocumented action 3, `mp_SigTask` is code, which is called with the port in A1.
        _ => {
            os.set_reg(Reg::A1, port);
            return Ok(Flow::Jump(target.cast()));
        }
    }
    Ok(Flow::Done(()))
}

pub fn put_msg(os: &mut Context, port: Ptr<MsgPort>, message: Ptr<Message>) -> Result<Flow<()>> {
    deliver(os, port, message, NT_MESSAGE)
}

pub fn reply_msg(os: &mut Context, message: Ptr<Message>) -> Result<Flow<()>> {
    let Some(port) = os.get(message.reply_port()).non_null() else {
        os.set(message.node().kind(), NT_FREEMSG);
        return Ok(Flow::Done(()));
    };
    deliver(os, port, message, NT_REPLYMSG)
}

/// `PutMsg` for use in the middle of a handler. A port's callback is deferred until the handler has returned.
pub fn send(os: &mut Context, port: Ptr<MsgPort>, message: Ptr<Message>) -> Result<()> {
    deferring(os, port, |os| put_msg(os, port, message))
}

/// `ReplyMsg` for use in the middle of a handler, as [`send`] is.
pub fn reply(os: &mut Context, message: Ptr<Message>) -> Result<()> {
    deferring(os, os.get(message.reply_port()), |os| reply_msg(os, message))
}

fn deferring(os: &mut Context, port: Ptr<MsgPort>, post: impl FnOnce(&mut Context) -> Result<Flow<()>>) -> Result<()> {
    let a1: u32 = os.reg(Reg::A1);
    if let Flow::Jump(_) = post(os)? {
        os.set_reg(Reg::A1, a1);
        os.state.exec.port_calls.push(port);
    }
    Ok(())
}

/// Gives the address to go on at. That is `pc`, unless [`send`] or [`reply`] has deferred a port's callback: then it is
/// a routine that makes the calls and returns to `pc`.
pub fn call_ports_if_due(os: &mut Context, pc: Ptr) -> Ptr {
    if os.state.exec.port_calls.is_empty() {
        return pc;
    }
    os.push(pc);
    os.push(Ptr::<MsgPort>::NULL);
    std::mem::take(&mut os.state.exec.port_calls).into_iter().rev().for_each(|port| os.push(port));
    CallPorts.address()
}

/// The ports lie on the stack, ending with NULL.
fn call_ports(os: &mut Context, sr: u16) -> Flow<()> {
    let Some(port) = os.pop::<Ptr<MsgPort>>().non_null() else {
        os.set_sr(sr);
        return Flow::Done(());
    };
    let call = Call::to(os.get(port.sig_task()).cast()).with(Reg::A1, port).with(Reg::A6, os.sys());
    Flow::call(call, PortCalled(sr))
}

pub fn get_msg(os: &mut Context, port: Ptr<MsgPort>) -> Ptr<Message> {
    lists::rem_head(os, port.messages()).cast()
}

fn wait_port(os: &mut Context, port: Ptr<MsgPort>) -> Flow<Ptr<Message>> {
    match lists::first(os, port.messages()) {
        Some(message) => Flow::Done(message.cast()),
        None => Flow::wait(signal_of(os, port), PortSignalled(port)),
    }
}

pub fn create_msg_port(os: &mut Context) -> Result<Ptr<MsgPort>> {
    let Ok(sig_bit) = u8::try_from(signals::alloc_signal(os, -1)) else { return Ok(Ptr::NULL) };
    let port = memory::allocate_own(os, MsgPort::SIZE)?;
    match port {
        Some(port) => init_port(os, port, PA_SIGNAL, sig_bit, os.this_task()),
        None => signals::free_signal(os, sig_bit as i8),
    }
    Ok(port.unwrap_or_default())
}

pub fn delete_msg_port(os: &mut Context, port: Ptr<MsgPort>) -> Result<()> {
    if !port.is_null() {
        signals::free_signal(os, os.get(port.sig_bit()) as i8);
    }
    memory::free(os, port, MsgPort::SIZE)
}

fn create_io_request(os: &mut Context, port: Ptr<MsgPort>, size: u32) -> Result<Ptr<Message>> {
    if port.is_null() || !(Message::SIZE..=0xFFFF).contains(&size) {
        return Ok(Ptr::NULL);
    }
    let Some(request) = memory::allocate_own::<Message>(os, size)? else { return Ok(Ptr::NULL) };
    os.set(request.node().kind(), NT_REPLYMSG);
    os.set(request.reply_port(), port);
    os.set(request.length(), size as u16);
    Ok(request)
}

fn delete_io_request(os: &mut Context, request: Ptr<Message>) -> Result<()> {
    memory::free(os, request, os.get(request.length()).into())
}
