//! From a trap to its handler, and from the handler's answer back to the CPU.

use super::declaration::{Entry, Kind};
use super::frame::{self, NEGATIVE_FLAG, ZERO_FLAG};
use super::{stubs, trace};
use crate::event::{OsCall, OsOutcome};
use crate::exec::{self, scheduler};
use crate::fault::CallSite;
use crate::locate::Place;
use crate::modules::{self, DOS};
use crate::prelude::*;
use crate::rom::{Code, RomStub};

/// What every handler costs: about a dozen instructions.
const BASE_CLOCKS: u32 = 60;
/// The longest that a handler's work holds off interrupts.
const MAX_UNINTERRUPTED_CLOCKS: u32 = 400;
const JSR_D16_A6: u16 = 0x4EAE;

/// Runs the trap at `address`, and gives the address at which the CPU goes on.
pub fn trap(os: &mut Context, address: Ptr) -> Result<Ptr> {
    match RomStub::at(address) {
        Some(RomStub::Code(Code::Reset)) => exec::boot::reset(os),
        Some(RomStub::Code(Code::Work)) => Ok(work(os)),
        Some(RomStub::Code(code)) => {
            let frame = frame::pop(os, frame::saved_by(code).ok_or_else(|| stray(os, address))?)?;
            run(os, frame.origin, frame.step, &frame.locals)
        }
        Some(RomStub::Exception { vector }) => exec::exceptions::enter(os, vector),
        Some(stub) => match modules::entry(stub) {
            Some(entry) => run(os, address, entry, &[]),
            None => missing(os, stub),
        },
        None => Err(stray(os, address)),
    }
}

/// Runs one handler of the function whose stub is `origin`: its first, or a later step.
fn run(os: &mut Context, origin: Ptr, entry: &Entry, locals: &[u32]) -> Result<Ptr> {
    let (sp, first_event) = (os.sp(), os.events.len());
    let is_first = !matches!(entry.kind, Kind::Step { .. });
    let traced = trace::begin(os, origin)
        .map(|call| OsCall { arguments: is_first.then(|| trace::arguments(os, entry)), ..call });
    os.function = origin;
    let flow = (entry.handler)(os, locals);
    if let Some(call) = traced {
        let outcome = trace::outcome(os, entry, &flow);
        trace::report(os, first_event, OsCall { outcome, ..call });
    }
    let flow = flow.map_err(|fault| fault.within(call_site(origin, caller(os, sp))))?;

    let next = match flow {
        Flow::Done(result) => {
            if let Some(result) = result {
                set_result(os, origin, result);
            }
            RomStub::return_of(origin)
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
    if matches!(RomStub::at(origin), Some(RomStub::Function { slot, .. }) if slot == DOS.slot) {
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
    if debt <= MAX_UNINTERRUPTED_CLOCKS {
        os.board().spend(BASE_CLOCKS + debt);
        return next;
    }
    os.push(next);
    os.push(debt);
    work(os)
}

fn work(os: &mut Context) -> Ptr {
    let debt: u32 = os.pop();
    os.board().spend(debt.min(MAX_UNINTERRUPTED_CLOCKS));
    if debt <= MAX_UNINTERRUPTED_CLOCKS {
        return os.pop();
    }
    os.push(debt - MAX_UNINTERRUPTED_CLOCKS);
    Code::Work.address()
}

/// A step takes its `origin` from the guest's stack, so it may be no function's.
fn call_site(origin: Ptr, caller: Place) -> Option<CallSite> {
    let stub = RomStub::at(origin)?;
    let (module, entry) = (modules::owner(stub)?, modules::entry(stub)?);
    let lvo = if let RomStub::Function { lvo, .. } = stub { Some(lvo) } else { None };
    Some(CallSite { module: module.name.into(), lvo, name: entry.name.into(), caller })
}

/// As in `exec.library AllocMem`.
pub fn name_of(origin: Ptr) -> String {
    let named = RomStub::at(origin).and_then(|stub| Some((modules::owner(stub)?, modules::entry(stub)?)));
    match named {
        Some((module, Entry { name, kind: Kind::Function { .. }, .. })) => format!("{} {name}", module.name),
        Some((module, Entry { name, .. })) => format!("{}'s routine {name}", module.name),
        None => format!("{origin:?}"),
    }
}

/// Who made the call whose return address is at `sp`.
pub fn caller(os: &Context, sp: Ptr<Ptr>) -> Place {
    if let Some(origin) = frame::origin_at(os, sp) {
        return os.place(origin);
    }
    let return_address = os.get(sp);
    let jsr = return_address.before(4);
    let in_module = os.state.segments.locate(return_address.address()).is_some();
    os.place(if in_module && os.get::<u16>(jsr) == JSR_D16_A6 { jsr.cast() } else { return_address })
}

fn missing(os: &mut Context, stub: RomStub) -> Result<Ptr> {
    let origin = stub.address();
    let (Some(module), RomStub::Function { lvo, .. }) = (modules::owner(stub), stub) else {
        return Err(stray(os, origin));
    };
    let function = module.missing().find(|&(missing, _)| missing == lvo).ok_or_else(|| stray(os, origin))?;
    let value = stubs::answer(os, module, function)?;
    if let Some(call) = trace::begin(os, origin) {
        trace::report(os, os.events.len(), OsCall { outcome: OsOutcome::Stubbed(value), ..call });
    }
    set_result(os, origin, value);
    go_on(os, RomStub::return_of(origin))
}

fn stray(os: &Context, address: Ptr) -> Fault {
    exec::exceptions::jump_into_rom(os, address)
}
