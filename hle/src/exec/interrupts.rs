//! Interrupt handlers, server chains and software interrupts.

use spellbound_amiga::custom;
use spellbound_amiga::custom::int::INTEN;
use spellbound_amiga::custom::ptr::{INTENA, INTENAR, INTREQ, INTREQR};
use spellbound_amiga::custom::{SETCLR, int};
use spellbound_amiga::exec::*;

use super::{cpu, lists, memory, scheduler, task_exceptions};
use crate::context::SUPERVISOR;
use crate::modules::EXEC;
use crate::prelude::*;
use crate::rom::Code;

declare! {
    functions {
        -36 ExitIntr() -> () = exit_intr;
        -120 Disable() -> () = disable;
        -126 Enable() -> () = enable;
        -162 SetIntVector(number: u32 = D0, interrupt: Ptr<Interrupt> = A1) -> Ptr<Interrupt> = set_int_vector;
        -168 AddIntServer(number: u32 = D0, interrupt: Ptr<Interrupt> = A1) -> () = add_int_server;
        -174 RemIntServer(number: u32 = D0, interrupt: Ptr<Interrupt> = A1) -> () = rem_int_server;
        -180 Cause(interrupt: Ptr<Interrupt> = A1) -> () = cause;
    }
    routines of EXEC {
        10 Level1() -> () = |os| serve(os, &[0, 1, INTB_SOFTINT]);
        11 Level2() -> () = |os| serve(os, &[INTB_PORTS]);
        12 Level3() -> () = |os| serve(os, &[6, INTB_VERTB, INTB_COPER]);
        13 Level4() -> () = |os| serve(os, &[8, 10, 7, 9]);
        14 Level5() -> () = |os| serve(os, &[12, 11]);
        15 Level6() -> () = |os| serve(os, &[INTEN.ilog2(), INTB_EXTER]);
        16 Acknowledge(request: u16 = A1) -> () = acknowledge;
        17 RunServers(chain: Ptr<InterruptList> = A1) -> () = run_servers;
        18 RunSoftInterrupts() -> () = run_soft_interrupts;
    }
    steps {
        InterruptServed() -> () = leave_interrupt;
        ServerReturned(chain: Ptr<InterruptList>, server: Ptr<Node>) -> () = server_returned;
        SoftInterruptReturned() -> () = run_soft_interrupts;
    }
}

const INTB_SOFTINT: u32 = int::SOFT.ilog2();
pub const INTB_PORTS: u32 = int::PORTS.ilog2();
const INTB_COPER: u32 = int::COPER.ilog2();
pub const INTB_VERTB: u32 = int::VERTB.ilog2();
pub const INTB_EXTER: u32 = int::EXTER.ilog2();
const INTB_NMI: u32 = 15;
const CHAINED: [u32; 5] = [INTB_PORTS, INTB_COPER, INTB_VERTB, INTB_EXTER, INTB_NMI];
const SOFT_PRIORITIES: u32 = 5;

/// The handler that belongs in a CPU vector, if it is one of the six interrupt levels.
pub fn autovector(vector: u8) -> Option<Ptr> {
    let levels = [&Level1, &Level2, &Level3, &Level4, &Level5, &Level6];
    Some(levels.get(usize::from(vector.checked_sub(25)?))?.address())
}

pub fn init(os: &mut Context) -> Result<()> {
    os.state.exec.server_chains = memory::require(os, CHAINED.len() as u32 * InterruptList::SIZE)?;
    for number in 0..16 {
        if let Some(chain) = chain(os, number) {
            lists::new_list(os, chain.list());
            os.set(chain.request(), (1 << number) & !SETCLR);
        }
        set_int_vector(os, number, Ptr::NULL)?;
    }
    for priority in 0..SOFT_PRIORITIES {
        lists::new_typed_list(os, os.sys().soft_ints().index(priority).list(), NT_SOFTINT);
    }
    os.set(INTENA, SETCLR | 1 << INTB_SOFTINT);
    Ok(())
}

/// Puts one of the ROM's routines on a server chain.
pub fn add_own_server(os: &mut Context, number: u32, pri: i8, code: Ptr, data: Ptr) -> Result<()> {
    let server = memory::require::<Interrupt>(os, Interrupt::SIZE)?;
    os.set(server.node().kind(), NT_INTERRUPT);
    os.set(server.node().pri(), pri);
    os.set(server.code(), code);
    os.set(server.data(), data);
    add_int_server(os, number, server)
}

fn chain(os: &Context, number: u32) -> Option<Ptr<InterruptList>> {
    Some(os.state.exec.server_chains.index(CHAINED.iter().position(|&chained| chained == number)? as u32))
}

fn disable(os: &mut Context) {
    os.set(INTENA, INTEN);
    os.add(os.sys().id_nest_count(), 1);
}

fn enable(os: &mut Context) {
    if os.add(os.sys().id_nest_count(), -1) < 0 {
        os.set(INTENA, SETCLR | INTEN);
    }
}

/// Passing NULL restores the ROM's own handler, since NULL is what the first caller is given as the old one.
pub fn set_int_vector(os: &mut Context, number: u32, interrupt: Ptr<Interrupt>) -> Result<Ptr<Interrupt>> {
    let number = number & 0xFFFF;
    if number > INTB_NMI {
        return Err(Fault::misuse(format!("there is no interrupt {number}")));
    }
    let (code, data) = match (interrupt.non_null(), chain(os, number)) {
        (Some(interrupt), _) => (os.get(interrupt.code()), os.get(interrupt.data())),
        (None, Some(chain)) => (RunServers.address(), chain.cast()),
        (None, None) if number == INTB_SOFTINT => (RunSoftInterrupts.address(), Ptr::NULL),
        (None, None) => (Acknowledge.address(), Ptr::at(1 << number)),
    };
    let vector = os.sys().int_vects().index(number);
    os.set(vector.code(), code);
    os.set(vector.data(), data);
    Ok(os.replace(vector.node(), interrupt))
}

fn chain_for_servers(os: &Context, number: u32) -> Result<Ptr<InterruptList>> {
    let number = number & 0xFFFF;
    chain(os, number).ok_or_else(|| Fault::misuse(format!("interrupt {number} has no chain of servers")))
}

pub fn add_int_server(os: &mut Context, number: u32, server: Ptr<Interrupt>) -> Result<()> {
    let chain = chain_for_servers(os, number)?;
    os.set(INTENA, SETCLR | os.get(chain.request()));
    lists::enqueue(os, chain.list(), server.node())
}

pub fn rem_int_server(os: &mut Context, number: u32, server: Ptr<Interrupt>) -> Result<()> {
    let chain = chain_for_servers(os, number)?;
    lists::remove(os, server.node());
    if lists::first(os, chain.list()).is_none() {
        os.set(INTENA, os.get(chain.request()));
    }
    Ok(())
}

/// A handler or server finds the chips in A0, its data in A1, its own address in A5 and ExecBase in A6.
pub fn interrupt_call(os: &Context, code: Ptr, data: Ptr) -> Call {
    Call::to(code).with(Reg::A0, custom::BASE).with(Reg::A1, data).with(Reg::A5, code).with(Reg::A6, os.sys())
}

/// Calls the handler of the first of a level's sources that is both enabled and requested.
fn serve(os: &mut Context, sources: &[u32]) -> Flow<()> {
    let enabled = os.get(INTENAR);
    let active = if enabled & INTEN == 0 { 0 } else { enabled & os.get(INTREQR) };
    let Some(&number) = sources.iter().find(|&&number| active & 1 << number != 0) else {
        return Flow::Jump(Code::ReturnFromException.address());
    };
    let vector = os.sys().int_vects().index(number);
    let call = interrupt_call(os, os.get(vector.code()), os.get(vector.data()));
    Flow::call(call.with(Reg::D1, active), InterruptServed())
}

/// Private, but a program's own autovector code may end by jumping here with exec's scratch registers on the stack.
pub fn exit_intr(os: &mut Context) -> Flow<()> {
    for reg in [Reg::D0, Reg::D1, Reg::A0, Reg::A1, Reg::A5, Reg::A6] {
        let value: u32 = os.pop();
        os.set_reg(reg, value);
    }
    leave_interrupt(os)
}

fn leave_interrupt(os: &mut Context) -> Flow<()> {
    let sr: u16 = os.get(os.sp());
    if sr & SUPERVISOR != 0 || !(scheduler::is_due(os) || task_exceptions::is_due(os)) {
        return Flow::Jump(Code::ReturnFromException.address());
    }
    // The exception is unwound here, so that the dispatcher sees a task in user mode, which it may pre-empt.
    Flow::Jump(return_from_exception(os))
}

/// Does the work of an `RTE`, and gives the PC to go on at.
pub fn return_from_exception(os: &mut Context) -> Ptr {
    let frame = os.sp::<u16>();
    let (sr, pc) = (os.get(frame), os.get(frame.after(2)));
    os.release(cpu::exception_frame_size(os));
    os.set_sr(sr);
    pc
}

fn acknowledge(os: &mut Context, request: u16) {
    os.set(INTREQ, request);
}

fn run_servers(os: &mut Context, chain: Ptr<InterruptList>) -> Flow<()> {
    call_server(os, chain, lists::first(os, chain.list()))
}

/// A server ends the chain by returning with Z clear.
fn server_returned(os: &mut Context, chain: Ptr<InterruptList>, server: Ptr<Node>) -> Flow<()> {
    call_server(os, chain, lists::next(os, server).filter(|_| os.returned.zero))
}

fn call_server(os: &mut Context, chain: Ptr<InterruptList>, server: Option<Ptr<Node>>) -> Flow<()> {
    let Some(server) = server.map(Ptr::cast::<Interrupt>) else {
        acknowledge(os, os.get(chain.request()));
        return Flow::Done(());
    };
    Flow::call(interrupt_call(os, os.get(server.code()), os.get(server.data())), ServerReturned(chain, server.node()))
}

pub fn cause(os: &mut Context, interrupt: Ptr<Interrupt>) {
    if os.replace(interrupt.node().kind(), NT_SOFTINT) == NT_SOFTINT {
        return;
    }
    let priority = (os.get(interrupt.node().pri()) >> 4).clamp(-2, 2) + 2;
    lists::add_tail(os, os.sys().soft_ints().index(priority as u32).list(), interrupt.node());
    os.set(INTREQ, SETCLR | 1 << INTB_SOFTINT);
}

fn run_soft_interrupts(os: &mut Context) -> Flow<()> {
    acknowledge(os, 1 << INTB_SOFTINT);
    for priority in (0..SOFT_PRIORITIES).rev() {
        if let Some(node) = lists::rem_head(os, os.sys().soft_ints().index(priority).list()).non_null() {
            os.set(node.kind(), NT_INTERRUPT);
            let interrupt = node.cast::<Interrupt>();
            let call = interrupt_call(os, os.get(interrupt.code()), os.get(interrupt.data()));
            return Flow::call(call, SoftInterruptReturned());
        }
    }
    Flow::Done(())
}
