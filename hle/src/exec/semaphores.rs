//! Signal semaphores. A shared semaphore has no owner, and a waiter's request lies on its own stack.

use spellbound_amiga::exec::*;

use super::{lists, ports, signals};
use crate::prelude::*;

declare! {
    functions {
        -540 Procure(semaphore: Ptr<SignalSemaphore> = A0, bid: Ptr<SemaphoreMessage> = A1) -> () = procure;
        -546 Vacate(semaphore: Ptr<SignalSemaphore> = A0, bid: Ptr<SemaphoreMessage> = A1) -> () = vacate;
        -558 InitSemaphore(semaphore: Ptr<SignalSemaphore> = A0) -> () = init_semaphore;
        -564 ObtainSemaphore(semaphore: Ptr<SignalSemaphore> = A0) -> () = |os, it| obtain(os, it, false);
        -570 ReleaseSemaphore(semaphore: Ptr<SignalSemaphore> = A0) -> () = release;
        -576 AttemptSemaphore(semaphore: Ptr<SignalSemaphore> = A0) -> bool = |os, it| attempt(os, it, false);
        -582 ObtainSemaphoreList(list: Ptr<Node> = A0) -> () = obtain_those_after;
        -588 ReleaseSemaphoreList(list: Ptr<List> = A0) -> () = release_list;
        -594 FindSemaphore(name: Text = A1) -> Ptr<Node> = find_semaphore;
        -600 AddSemaphore(semaphore: Ptr<SignalSemaphore> = A1) -> () = add_semaphore;
        -606 RemSemaphore(semaphore: Ptr<Node> = A1) -> () = lists::remove;
        -678 ObtainSemaphoreShared(semaphore: Ptr<SignalSemaphore> = A0) -> () = |os, it| obtain(os, it, true);
        -720 AttemptSemaphoreShared(semaphore: Ptr<SignalSemaphore> = A0) -> bool = |os, it| attempt(os, it, true);
    }
    steps {
        SemaphoreSignalled() -> () = semaphore_signalled;
        ListedSemaphoreObtained(semaphore: Ptr<Node>) -> () = obtain_those_after;
    }
}

/// This bit is set in `sr_Waiter`, beside the task's address, when the task asks for shared access.
const SHARED: u32 = 1;
/// This bit is set in `sr_Waiter` when the request is a `SemaphoreMessage`. It is free, since addresses have 24 bits.
const BID: u32 = 1 << 31;

pub fn init_semaphore(os: &mut Context, semaphore: Ptr<SignalSemaphore>) {
    os.set(semaphore.node().kind(), NT_SIGNALSEM);
    lists::new_list(os, semaphore.wait_queue());
    os.set(semaphore.nest_count(), 0);
    os.set(semaphore.owner(), Ptr::NULL);
    os.set(semaphore.queue_count(), -1);
}

fn add_semaphore(os: &mut Context, semaphore: Ptr<SignalSemaphore>) -> Result<()> {
    init_semaphore(os, semaphore);
    lists::enqueue(os, os.sys().semaphore_list(), semaphore.node())
}

fn find_semaphore(os: &mut Context, name: Text) -> Result<Ptr<Node>> {
    lists::find_name(os, os.sys().semaphore_list(), name)
}

pub fn attempt(os: &mut Context, semaphore: Ptr<SignalSemaphore>, shared: bool) -> bool {
    let (task, owner) = (os.this_task(), os.get(semaphore.owner()));
    if os.get(semaphore.queue_count()) == -1 {
        os.set(semaphore.owner(), if shared { Ptr::NULL } else { task });
    } else if owner != task && !(shared && owner.is_null()) {
        return false;
    }
    os.add(semaphore.queue_count(), 1);
    os.add(semaphore.nest_count(), 1);
    true
}

fn obtain(os: &mut Context, semaphore: Ptr<SignalSemaphore>, shared: bool) -> Flow<()> {
    if attempt(os, semaphore, shared) {
        return Flow::Done(());
    }
    let (task, request) = (os.this_task(), os.reserve::<SemaphoreRequest>(SemaphoreRequest::SIZE));
    os.set(request.waiter(), task.address() | if shared { SHARED } else { 0 });
    os.add(semaphore.queue_count(), 1);
    lists::add_tail(os, semaphore.wait_queue(), request.cast());
    os.clear_bits(task.sig_recvd(), SIGF_SINGLE);
    Flow::wait(SIGF_SINGLE, SemaphoreSignalled())
}

/// Runs when a waiting task is signalled. Its request has been granted if `sr_Waiter` has been cleared.
fn semaphore_signalled(os: &mut Context) -> Flow<()> {
    if os.get(os.sp::<SemaphoreRequest>().waiter()) != 0 {
        return Flow::wait(SIGF_SINGLE, SemaphoreSignalled());
    }
    os.release(SemaphoreRequest::SIZE);
    Flow::Done(())
}

pub fn release(os: &mut Context, semaphore: Ptr<SignalSemaphore>) -> Result<()> {
    os.add(semaphore.queue_count(), -1);
    match os.add(semaphore.nest_count(), -1) {
        1.. => return Ok(()),
        0 => os.set(semaphore.owner(), Ptr::NULL),
        _ => {
            let what = format!("the semaphore at {semaphore:?} is released more often than it was obtained");
            return Err(Fault::misuse(format!("{what} (alert $01000008)")));
        }
    }
    // The first waiter gets the semaphore. If it asked for shared access, so does every other waiter that did.
    let mut requests = lists::nodes::<SemaphoreRequest>(os, semaphore.wait_queue())?;
    match requests.first().map(|request| os.get(request.waiter())) {
        Some(waiter) if waiter & SHARED == 0 => {
            os.set(semaphore.owner(), Ptr::at(waiter & !BID));
            requests.truncate(1);
        }
        _ => requests.retain(|request| os.get(request.waiter()) & SHARED != 0),
    }
    for request in requests {
        lists::remove(os, request.cast());
        os.add(semaphore.nest_count(), 1);
        match os.replace(request.waiter(), 0) {
            waiter @ BID.. => answer_bid(os, request.cast(), waiter & SHARED)?,
            waiter => signals::signal(os, Ptr::at(waiter & !SHARED), Bits(SIGF_SINGLE))?,
        }
    }
    Ok(())
}

fn procure(os: &mut Context, semaphore: Ptr<SignalSemaphore>, bid: Ptr<SemaphoreMessage>) -> Result<()> {
    let shared = os.get(bid.message().node().name()).raw() & SHARED;
    os.set(bid.semaphore(), semaphore);
    if attempt(os, semaphore, shared != 0) {
        return ports::reply(os, bid.message());
    }
    os.set(bid.cast::<SemaphoreRequest>().waiter(), BID | os.this_task().address() | shared);
    os.add(semaphore.queue_count(), 1);
    lists::add_tail(os, semaphore.wait_queue(), bid.cast());
    Ok(())
}

fn answer_bid(os: &mut Context, bid: Ptr<SemaphoreMessage>, shared: u32) -> Result<()> {
    os.set(bid.message().node().pri(), 0);
    os.set(bid.message().node().name(), Text::from_raw(shared));
    ports::reply(os, bid.message())
}

fn vacate(os: &mut Context, semaphore: Ptr<SignalSemaphore>, bid: Ptr<SemaphoreMessage>) -> Result<()> {
    os.set(bid.semaphore(), Ptr::NULL);
    if !lists::nodes(os, semaphore.wait_queue())?.contains(&bid) {
        return release(os, semaphore);
    }
    lists::remove(os, bid.cast());
    os.add(semaphore.queue_count(), -1);
    answer_bid(os, bid, os.get(bid.cast::<SemaphoreRequest>().waiter()) & SHARED)
}

fn obtain_those_after(os: &mut Context, node: Ptr<Node>) -> Flow<()> {
    let Some(next) = lists::next(os, node) else { return Flow::Done(()) };
    Flow::call(Call::vector(os.sys(), ObtainSemaphore).with(Reg::A0, next), ListedSemaphoreObtained(next))
}

fn release_list(os: &mut Context, list: Ptr<List>) -> Result<()> {
    lists::nodes(os, list)?.into_iter().try_for_each(|semaphore| release(os, semaphore))
}
