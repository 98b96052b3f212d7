//! From a trap to its handler, and from the handler's answer back to the CPU.

use super::declaration::{Entry, Kind};
use super::frame::{self, NEGATIVE_FLAG, ZERO_FLAG};
use super::stubs;
use crate::exec::{self, scheduler};
use crate::modules::{self, DOS};
use crate::os::Event;
use crate::prelude::*;
use crate::rom::{Code, Stub};

/// What every handler costs: about a dozen instructions.
const BASE_CLOCKS: u32 = 60;
/// The longest that a handler's work holds off interrupts.
const LONGEST_SPELL: u32 = 400;
const JSR_D16_A6: u16 = 0x4EAE;

/// Runs the trap at `address`, and gives the address at which the CPU goes on.
pub fn trap(os: &mut Context, address: Ptr) -> Result<Ptr> {
    match Stub::at(address) {
        Some(Stub::Code(Code::Reset)) => exec::boot::reset(os),
        Some(Stub::Code(Code::Work)) => Ok(work(os)),
        Some(Stub::Code(code)) => {
            let frame = frame::pop(os, frame::saved_by(code).ok_or_else(|| stray(os, address))?)?;
            run(os, frame.origin, frame.step, &frame.locals, None)
        }
        Some(Stub::Exception { vector }) => exec::exceptions::enter(os, vector),
        Some(stub) => match modules::entry(stub) {
            Some(entry) => {
                let arguments = is_traced(os, address).then(|| describe_arguments(os, entry));
                run(os, address, entry, &[], arguments)
            }
            None => missing(os, stub),
        },
        None => Err(stray(os, address)),
    }
}

/// Runs one handler of the function whose stub is `origin`. A traced function has `arguments` when it starts.
fn run(os: &mut Context, origin: Ptr, entry: &Entry, locals: &[u32], arguments: Option<String>) -> Result<Ptr> {
    let sp = os.sp();
    let traced = is_traced(os, origin).then(|| format!("{}: {}", caller(os, sp), name_of(origin)));
    let first_event = os.events.len();
    os.function = origin;
    let flow = (entry.handler)(os, locals);
    if let Some(line) = traced.and_then(|call| trace_line(os, call, entry, arguments, &flow)) {
        os.events.insert(first_event, Event::Trace(line));
    }
    let flow = flow.map_err(|fault| fault.within(|| format!("{} called from {}", name_of(origin), caller(os, sp))))?;

    let next = match flow {
        Flow::Done(result) => {
            if let Some(result) = result {
                set_result(os, origin, result);
            }
            Stub::return_of(origin)
        }
        Flow::Call(call, resume) => {
            frame::push(os, frame::trap_after(os, &call), origin, resume);
            call.registers.into_iter().for_each(|(reg, value)| os.set_reg(reg, value));
            call.address
        }
        Flow::Wait(signals, resume) => {
            frame::push(os, Code::ResumeAfterWait, origin, resume);
            os.set_reg(Reg::D0, signals);
            scheduler::Sleep.address()
        }
        Flow::Jump(address) => address,
    };
    go_on(os, next)
}

/// Everything that may come between a handler and the code at `next`.
fn go_on(os: &mut Context, next: Ptr) -> Result<Ptr> {
    let next = exec::ports::call_ports_if_due(os, next);
    let next = pay(os, next);
    let next = scheduler::preempt_if_due(os, next)?;
    Ok(exec::task_exceptions::take_if_due(os, next))
}

fn set_result(os: &mut Context, origin: Ptr, result: u32) {
    os.set_reg(Reg::D0, result);
    // Neither of these is promised, but programs rely on both: dos.library's BCPL heritage leaves the result in D1 too,
    // and the last instruction of most functions sets the flags from D0.
    if matches!(Stub::at(origin), Some(Stub::Function { slot, .. }) if slot == DOS.slot) {
        os.set_reg(Reg::D1, result);
    }
    let flags = match result as i32 {
        0 => ZERO_FLAG,
        ..0 => NEGATIVE_FLAG,
        _ => 0,
    };
    os.set_sr(os.sr() & !0xF | os.condition_codes.unwrap_or(flags));
}

/// Lets the handler's time pass. A long job leaves its remainder on the stack for [`work`].
fn pay(os: &mut Context, next: Ptr) -> Ptr {
    let debt = os.debt.take();
    if debt <= LONGEST_SPELL {
        os.board().spend(BASE_CLOCKS + debt);
        return next;
    }
    os.push(next);
    os.push(debt);
    work(os)
}

fn work(os: &mut Context) -> Ptr {
    let debt: u32 = os.pop();
    os.board().spend(debt.min(LONGEST_SPELL));
    if debt <= LONGEST_SPELL {
        return os.pop();
    }
    os.push(debt - LONGEST_SPELL);
    Code::Work.address()
}

fn is_traced(os: &Context, origin: Ptr) -> bool {
    os.state.tracing && matches!(Stub::at(origin), Some(Stub::Function { .. }))
}

fn describe_arguments(os: &Context, entry: &Entry) -> String {
    let arguments = entry.arguments.iter().map(|arg| format!("{}={}", arg.name, (arg.describe)(os, os.reg(arg.reg))));
    arguments.collect::<Vec<_>>().join(", ")
}

/// One line for a call that finishes at once; otherwise one when it starts and one when it ends.
fn trace_line(
    os: &Context,
    call: String,
    entry: &Entry,
    arguments: Option<String>,
    flow: &Result<Flow<Option<u32>>>,
) -> Option<String> {
    let result = |raw| (entry.describe_result)(os, raw);
    Some(match (arguments, flow) {
        (Some(arguments), Ok(Flow::Done(Some(raw)))) => format!("{call}({arguments}) = {}", result(*raw)),
        (Some(arguments), Ok(Flow::Call(..) | Flow::Wait(..))) => format!("{call}({arguments}) ..."),
        (Some(arguments), _) => format!("{call}({arguments})"),
        (None, Ok(Flow::Done(Some(raw)))) => format!("{call} ... = {}", result(*raw)),
        (None, Ok(Flow::Done(None))) => format!("{call} ... done"),
        (None, _) => return None,
    })
}

/// As in `exec.library AllocMem`.
pub fn name_of(origin: Ptr) -> String {
    let named = Stub::at(origin).and_then(|stub| Some((modules::owner(stub)?, modules::entry(stub)?)));
    match named {
        Some((module, Entry { name, kind: Kind::Function { .. }, .. })) => format!("{} {name}", module.name),
        Some((module, Entry { name, .. })) => format!("{}'s routine {name}", module.name),
        None => format!("{origin:?}"),
    }
}

/// Who made the call whose return address is at `sp`.
pub fn caller(os: &Context, sp: Ptr<Ptr>) -> String {
    if let Some(origin) = frame::origin_at(os, sp) {
        return os.place(origin);
    }
    let return_address = os.get(sp);
    let jsr = return_address.before(4);
    let in_module = os.state.segments.locate(return_address.address()).is_some();
    os.place(if in_module && os.get::<u16>(jsr) == JSR_D16_A6 { jsr.cast() } else { return_address })
}

fn missing(os: &mut Context, stub: Stub) -> Result<Ptr> {
    let origin = stub.address();
    let (Some(module), Stub::Function { offset, .. }) = (modules::owner(stub), stub) else {
        return Err(stray(os, origin));
    };
    let function = module.missing().find(|&(missing, _)| missing == offset).ok_or_else(|| stray(os, origin))?;
    let caller = caller(os, os.sp());
    let value = stubs::answer(os, module, function, &caller)?;
    if os.state.tracing {
        os.events.push(Event::Trace(format!("{caller}: {} {} is stubbed = ${value:x}", module.name, function.1)));
    }
    set_result(os, origin, value);
    go_on(os, Stub::return_of(origin))
}

fn stray(os: &Context, address: Ptr) -> Fault {
    exec::exceptions::crash(os, "a jump into the ROM", address, os.sp())
}
