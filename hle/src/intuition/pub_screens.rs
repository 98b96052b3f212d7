//! Public screens.

use spellbound_amiga::exec::{List, Node, Task};

use super::call_queue::CallQueue;
use super::types::*;
use super::{base, switch, workbench};
use crate::exec::{lists, semaphores, signals};
use crate::modules::EXEC;
use crate::names::same_name;
use crate::prelude::*;

declare! {
    functions {
        -414 LockIBase(number: u32 = D0) -> u32 = |os, _| lock(os, semaphores::ObtainSemaphore, 0);
        -420 UnlockIBase(lock: u32 = A0) -> () = |os, _| self::lock(os, semaphores::ReleaseSemaphore, ());
        -510 LockPubScreen(name: Text = A0) -> Ptr<Screen> = lock_pub_screen;
        -516 UnlockPubScreen(name: Text = A0, screen: Ptr<Screen> = A1) -> () = unlock_pub_screen;
        -522 LockPubScreenList() -> Ptr<List>
            = |os: &mut Context| lock(os, semaphores::ObtainSemaphore, base(os).pub_screens());
        -528 UnlockPubScreenList() -> () = |os| lock(os, semaphores::ReleaseSemaphore, ());
        -534 NextPubScreen(screen: Ptr<Screen> = A0, buffer: Ptr = A1) -> Ptr = next_pub_screen;
        -540 SetDefaultPubScreen(name: Text = A0) -> () = set_default_pub_screen;
        -546 SetPubScreenModes(modes: u16 = D0) -> u16
            = |os: &mut Context, modes| std::mem::replace(&mut os.state.intuition.public_modes, modes);
        -552 PubScreenStatus(screen: Ptr<Screen> = A0, flags: u16 = D0) -> bool = pub_screen_status;
        -582 GetDefaultPubScreen(buffer: Ptr = A0) -> Ptr<Screen> = get_default_pub_screen;
    }
    steps {
        WorkbenchAskedForLock(name: Text) -> Ptr<Screen> = lock_named;
    }
}

fn lock<R: Value>(os: &mut Context, action: i16, result: R) -> Result<Flow<R>> {
    let mut calls = CallQueue::default();
    calls.call(os, &EXEC, action).with(Reg::A0, base(os).lock());
    calls.run(os, result)
}

fn is_listed(os: &Context, screen: Ptr<Screen>) -> bool {
    !screen.is_null() && os.get(screen.pub_node().screen()) == screen
}

fn is_public(os: &Context, screen: Ptr<Screen>) -> bool {
    is_listed(os, screen) && os.get(screen.pub_node().flags()) & PSNF_PRIVATE == 0
}

pub fn find(os: &Context, name: &str) -> Result<Option<Ptr<Screen>>> {
    let node = lists::find_in_any_case(os, base(os).pub_screens(), name)?;
    Ok(node.map(|node| os.get(node.cast::<PubScreenNode>().screen())))
}

/// It starts out private. The task is signalled whenever the last visitor leaves.
pub fn add(os: &mut Context, screen: Ptr<Screen>, name: &str, signal: Option<(Ptr<Task>, u8)>) {
    let (node, (task, bit)) = (screen.pub_node(), signal.unwrap_or_default());
    os.write_text(screen.pub_name(), MAXPUBSCREENNAME + 1, name);
    os.set(node.node().name(), Text(screen.pub_name()));
    os.set(node.screen(), screen);
    os.set(node.flags(), PSNF_PRIVATE);
    os.set(node.sig_task(), task);
    os.set(node.sig_bit(), bit);
    lists::add_tail(os, base(os).pub_screens(), node.node());
}

pub fn remove(os: &mut Context, screen: Ptr<Screen>) {
    if is_listed(os, screen) {
        lists::remove(os, screen.pub_node().node());
    }
    let state = &mut os.state.intuition;
    for role in [&mut state.workbench, &mut state.default_public].into_iter().filter(|role| **role == screen) {
        *role = Ptr::NULL;
    }
}

/// No name means the default public screen.
pub fn means_workbench(os: &Context, name: Text) -> bool {
    if name.0.is_null() {
        os.state.intuition.default_public.is_null()
    } else {
        same_name(&os.text(name), workbench::NAME)
    }
}

/// The open public screen of this name, or NULL.
pub fn named(os: &Context, name: Text) -> Result<Ptr<Screen>> {
    if name.0.is_null() {
        return Ok(default_screen(os));
    }
    Ok(find(os, &os.text(name))?.filter(|&screen| is_public(os, screen)).unwrap_or_default())
}

pub fn visit(os: &mut Context, screen: Ptr<Screen>, change: i32) -> Result<()> {
    let node = screen.pub_node();
    if !is_listed(os, screen) || i32::from(os.get(node.visitor_count())) + change < 0 {
        return Ok(());
    }
    let is_deserted = os.add(node.visitor_count(), change) == 0;
    signals::signal(os, os.get(node.sig_task()), Bits(u32::from(is_deserted) << (os.get(node.sig_bit()) & 31)))
}

fn lock_pub_screen(os: &mut Context, name: Text) -> Result<Flow<Ptr<Screen>>> {
    match if means_workbench(os, name) { workbench::ask(os, false) } else { None } {
        Some(open) => Ok(Flow::call(open, WorkbenchAskedForLock(name))),
        None => lock_named(os, name).map(Flow::Done),
    }
}

fn lock_named(os: &mut Context, name: Text) -> Result<Ptr<Screen>> {
    let screen = named(os, name)?;
    visit(os, screen, 1).map(|()| screen)
}

fn default_screen(os: &Context) -> Ptr<Screen> {
    os.state.intuition.default_public.non_null().unwrap_or(os.state.intuition.workbench)
}

fn unlock_pub_screen(os: &mut Context, name: Text, screen: Ptr<Screen>) -> Result<()> {
    let screen = if name.0.is_null() { screen } else { find(os, &os.text(name))?.unwrap_or_default() };
    visit(os, screen, -1)
}

fn next_pub_screen(os: &mut Context, screen: Ptr<Screen>, buffer: Ptr) -> Ptr {
    let after = if is_listed(os, screen) { screen.pub_node().node() } else { base(os).pub_screens().cast::<Node>() };
    let Some(next) = lists::next(os, after) else { return Ptr::NULL };
    os.write_text(buffer, MAXPUBSCREENNAME + 1, &os.text(os.get(next.name())));
    buffer
}

fn set_default_pub_screen(os: &mut Context, name: Text) -> Result<()> {
    let screen =
        if name.0.is_null() { Some(Ptr::NULL) } else { find(os, &os.text(name))?.filter(|&it| is_public(os, it)) };
    os.state.intuition.default_public = screen.unwrap_or(os.state.intuition.default_public);
    Ok(())
}

fn get_default_pub_screen(os: &mut Context, buffer: Ptr) -> Ptr<Screen> {
    let screen = default_screen(os);
    if !buffer.is_null() {
        let name = screen.non_null().map_or(workbench::NAME.into(), |screen| os.text(Text(screen.pub_name())));
        os.write_text(buffer, MAXPUBSCREENNAME + 1, &name);
    }
    screen
}

fn pub_screen_status(os: &mut Context, screen: Ptr<Screen>, flags: u16) -> bool {
    let (node, private) = (screen.pub_node(), flags & PSNF_PRIVATE != 0);
    let may_change = is_listed(os, screen) && !(private && os.get(node.visitor_count()) > 0);
    if may_change {
        switch(os, node.flags(), PSNF_PRIVATE, private);
        if private && os.state.intuition.default_public == screen {
            os.state.intuition.default_public = Ptr::NULL;
        }
    }
    may_change
}
