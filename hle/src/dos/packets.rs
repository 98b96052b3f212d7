//! Packets: sending them, and the task behind each handler's port that answers them.
//!
//! dos.library's own functions reach the file systems directly. Only packets that programs send come this way.

use spellbound_amiga::dos::{DosPacket, Process, StandardPacket};
use spellbound_amiga::exec::{Message, MsgPort, NT_REPLYMSG, NT_TASK, PA_SIGNAL, SIGF_SINGLE};

use super::errors::{DosError, DosResult, set_io_err, split};
use super::{actions, cd_timing, con, create_proc, notify, process};
use crate::exec::ports::{self, WaitPort};
use crate::modules::DOS;
use crate::prelude::*;
use crate::rom::Code;

type Port = Ptr<MsgPort>;
type Packet = Ptr<DosPacket>;

declare! {
    functions {
        -240 DoPkt(
            port: Port = D1, action: i32 = D2,
            arg1: Bits = D3, arg2: Bits = D4, arg3: Bits = D5, arg4: Bits = D6, arg5: Bits = D7
        ) -> i32 = |os, port, action, a, b, c, d, e| do_pkt(os, port, action, [a, b, c, d, e]);
        -246 SendPkt(packet: Packet = D1, port: Port = D2, reply_port: Port = D3) -> () = send_pkt;
        -252 WaitPkt() -> Packet = wait_pkt;
        -258 ReplyPkt(packet: Packet = D1, res1: Bits = D2, res2: i32 = D3) -> () = reply_pkt;
        // As in Kickstart, this does nothing: the packet is answered in its turn.
        -264 AbortPkt(port: Port = D1, packet: Packet = D2) -> () = |_, _, _| ();
    }
    routines of DOS {
        0 ServePackets() -> () = serve_next;
    }
    steps {
        HandlerSignalled() -> () = serve_next;
        PacketServed(packet: Packet) -> () = packet_served;
        PacketAnswered() -> i32 = packet_answered;
        PacketWaiting() -> Packet = packet_waiting;
        PacketTaken() -> Packet = |os: &mut Context| packet_of(os, os.returned.d0());
    }
}

const HANDLER_PRIORITY: i8 = 10;
const HANDLER_STACK: u32 = 1024;
/// What `DoPkt` keeps on the stack: the packet, and a port for the reply.
const WORKSPACE: u32 = StandardPacket::SIZE + MsgPort::SIZE.next_multiple_of(4);

/// Starts a handler's task. It has a `Process` structure, but the run still ends when only handlers are left.
pub fn start_task(os: &mut Context, name: &str) -> DosResult<Port> {
    let task = create_proc::create(os, name, HANDLER_PRIORITY, HANDLER_STACK)?;
    os.set(task.task().node().kind(), NT_TASK);
    create_proc::launch(os, task, ServePackets.address())?;
    Ok(task.port())
}

fn own_port(os: &Context) -> Port {
    os.this_task().cast::<Process>().port()
}

fn packet_of(os: &Context, message: Ptr<Message>) -> Packet {
    os.get(message.node().name()).0.cast()
}

fn serve_next(os: &mut Context) -> Result<Flow<()>> {
    let port = own_port(os);
    let Some(message) = ports::get_msg(os, port).non_null() else {
        return Ok(Flow::wait(ports::signal_of(os, port), HandlerSignalled()));
    };
    let Some(packet) = packet_of(os, message).non_null() else {
        if os.get(message.node().kind()) != NT_REPLYMSG {
            return Err(Fault::misuse("a message with no packet was sent to a handler"));
        }
        notify::replied(os, message.cast())?;
        return Ok(Flow::pause(HandlerSignalled()));
    };
    if con::packets::accept(os, port, packet)? {
        return Ok(Flow::pause(HandlerSignalled()));
    }
    let (res1, res2) = match split(actions::perform(os, port, packet))? {
        Ok(result) => (result, 0),
        Err(error) => (actions::failure(os.get(packet.action())), error as i32),
    };
    os.set(packet.res1(), res1);
    os.set(packet.res2(), res2);
    Ok(Flow::call(cd_timing::wait(os), PacketServed(packet)))
}

fn packet_served(os: &mut Context, packet: Packet) -> Result<Flow<()>> {
    send_pkt(os, packet, os.get(packet.port()), own_port(os))?;
    Ok(Flow::pause(HandlerSignalled()))
}

/// Ties a message and its packet together.
pub fn link(os: &mut Context, both: Ptr<StandardPacket>) -> Packet {
    os.set(both.message().node().name(), Text(both.packet().cast()));
    os.set(both.message().length(), StandardPacket::SIZE as u16);
    os.set(both.packet().link(), both.message());
    both.packet()
}

pub fn send_pkt(os: &mut Context, packet: Packet, port: Port, reply_port: Port) -> Result<()> {
    let message = os.get(packet.link());
    os.set(message.node().name(), Text(packet.cast()));
    os.set(packet.port(), reply_port);
    if port.is_null() { Ok(()) } else { ports::send(os, port, message) }
}

fn reply_pkt(os: &mut Context, packet: Packet, res1: Bits, res2: i32) -> Result<()> {
    if packet.is_null() {
        return Ok(());
    }
    os.set(packet.res1(), res1.0);
    os.set(packet.res2(), res2);
    send_pkt(os, packet, os.get(packet.port()), own_port(os))
}

/// The handles of `NIL:` have no port.
fn do_pkt(os: &mut Context, port: Port, action: i32, arguments: [Bits; 5]) -> Result<Flow<i32>> {
    if port.is_null() {
        set_io_err(os, DosError::ActionNotKnown as i32);
        return Ok(Flow::Done(0));
    }
    let both = os.reserve::<StandardPacket>(WORKSPACE);
    os.clear(both, WORKSPACE);
    let (packet, reply_port) = (link(os, both), both.index(1).cast());
    ports::init_port(os, reply_port, PA_SIGNAL, SIGF_SINGLE.ilog2() as u8, os.this_task());
    os.set(packet.action(), action);
    arguments.into_iter().zip(0..).for_each(|(argument, index)| os.set(packet.args().index(index), argument.0));
    send_pkt(os, packet, port, reply_port)?;
    Ok(Flow::call(Call::vector(os.sys(), WaitPort).with(Reg::A0, reply_port), PacketAnswered()))
}

/// The second result is in D1 as well.
fn packet_answered(os: &mut Context) -> Flow<i32> {
    let packet = os.sp::<StandardPacket>().packet();
    let (res1, res2) = (os.get(packet.res1()), os.get(packet.res2()));
    os.release(WORKSPACE);
    set_io_err(os, res2);
    os.set_reg(Reg::D0, res1);
    os.set_reg(Reg::D1, res2);
    Flow::Jump(Code::Return.address())
}

fn wait_pkt(os: &mut Context) -> Result<Flow<Packet>> {
    let process = process::require(os)?;
    Ok(match os.get(process.pkt_wait()).non_null() {
        Some(own_wait) => Flow::call(Call::to(own_wait), PacketTaken()),
        None => Flow::call(Call::vector(os.sys(), WaitPort).with(Reg::A0, process.port()), PacketWaiting()),
    })
}

fn packet_waiting(os: &mut Context) -> Packet {
    let message = ports::get_msg(os, own_port(os));
    packet_of(os, message)
}
