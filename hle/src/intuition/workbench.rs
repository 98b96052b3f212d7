//! The Workbench screen. It is empty, and opens through `OpenWorkBench`'s vector when something first needs it.

use spellbound_amiga::exec::{MsgPort, NT_MESSAGE};

use super::call_queue::CallQueue;
use super::new_screen::*;
use super::remake_display::SDEPTH_TOBACK;
use super::types::*;
use super::{INTUITION, remake_display, screens};
use crate::exec::{memory, ports};
use crate::modules::EXEC;
use crate::prelude::*;

declare! {
    functions {
        -78 CloseWorkBench() -> bool = close_work_bench;
        -210 OpenWorkBench() -> Ptr<Screen> = open_work_bench;
        -336 WBenchToBack() -> bool = |os| restack(os, SDEPTH_TOBACK);
        -342 WBenchToFront() -> bool = |os| restack(os, 0);
        -402 AlohaWorkbench(port: Ptr<MsgPort> = A0) -> ()
            = |os: &mut Context, port| os.state.intuition.desktop.port = port;
        -426 GetScreenData(buffer: Ptr = A0, size: u16 = D0, kind: u16 = D1, screen: Ptr<Screen> = A1) -> bool
            = get_screen_data;
    }
    steps {
        WorkbenchAskedForData(buffer: Ptr, size: u16) -> bool
            = |os: &mut Context, buffer, size| copy_screen(os, buffer, size, os.state.intuition.workbench);
    }
}

pub const NAME: &str = "Workbench";
const TITLE: &str = "Workbench Screen";
const IDCMP_WBENCHMESSAGE: u32 = 0x2_0000;
const WBENCHOPEN: u16 = 1;
const WBENCHCLOSE: u16 = 2;

/// A program that stands in for the desktop, and is told when to open and close its windows.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Desktop {
    port: Ptr<MsgPort>,
    message: Ptr<IntuiMessage>,
}

layout! {
    /// What `OpenWorkBench` hands to `OpenScreenTagList`.
    WorkbenchRequest[64] {
        0 tags: u32,
        48 name: u8,
    }
}

/// The call that opens the screen, if it is closed. A patch may refuse, so the caller looks again afterwards.
///
/// A booted Amiga would have had it open already. So it opens behind other screens, unless it is wanted in front.
pub fn ask(os: &mut Context, in_front: bool) -> Option<Call> {
    let is_closed = os.state.intuition.workbench.is_null();
    os.state.intuition.workbench_behind = is_closed && !in_front;
    is_closed.then(|| Call::vector(os.base(&INTUITION), OpenWorkBench))
}

/// There is one message, so nothing is sent until the last has been replied to.
fn tell_desktop(os: &mut Context, code: u16) -> Result<()> {
    let Desktop { port, message } = os.state.intuition.desktop;
    if port.is_null() || !message.is_null() && os.get(message.message().node().kind()) == NT_MESSAGE {
        return Ok(());
    }
    let message = message.non_null().map_or_else(|| memory::require(os, IntuiMessage::SIZE), Ok)?;
    os.state.intuition.desktop.message = message;
    os.set(message.class(), IDCMP_WBENCHMESSAGE);
    os.set(message.code(), code);
    ports::send(os, port, message.message())
}

fn open_work_bench(os: &mut Context) -> Result<Flow<Ptr<Screen>>> {
    let behind = std::mem::take(&mut os.state.intuition.workbench_behind);
    tell_desktop(os, WBENCHOPEN)?;
    if let Some(screen) = os.state.intuition.workbench.non_null() {
        return Ok(Flow::Done(screen));
    }
    let mut calls = CallQueue::default();
    let request = calls.scratch::<WorkbenchRequest>(os)?;
    os.write_text(request.name(), NAME.len() as u32 + 1, NAME);
    let tags = [
        [SA_LIKE_WORKBENCH, 1],
        [SA_TYPE, WBENCHSCREEN.into()],
        [SA_PUB_NAME, request.name().address()],
        [SA_SHARE_PENS, 1],
        [SA_BEHIND, behind.into()],
        [0, 0],
    ];
    (0..).zip(tags.as_flattened()).for_each(|(i, &long)| os.set(request.tags().index(i), long));
    calls.call(os, &INTUITION, screens::OpenScreenTagList).with(Reg::A0, 0).with(Reg::A1, request.tags());
    calls.run_for_result(os)
}

/// Makes the Workbench of a screen that has just opened under its name. The title is kept behind the name.
pub fn adopt(os: &mut Context, screen: Ptr<Screen>) {
    let title = screen.pub_name().index(NAME.len() as u32 + 1);
    os.write_text(title, TITLE.len() as u32 + 1, TITLE);
    os.set(screen.title(), Text(title));
    os.set(screen.default_title(), Text(title));
    os.set(screen.pub_node().flags(), 0);
    os.state.intuition.workbench = screen;
}

fn close_work_bench(os: &mut Context) -> Result<Flow<bool>> {
    let (screen, mut calls) = (os.state.intuition.workbench, CallQueue::default());
    if !screen.is_null() {
        tell_desktop(os, WBENCHCLOSE)?;
        calls.call(os, &INTUITION, screens::CloseScreen).with(Reg::A0, screen);
    }
    calls.run_for_result(os)
}

fn restack(os: &mut Context, flags: u32) -> Result<Flow<bool>> {
    let (screen, mut calls) = (os.state.intuition.workbench, CallQueue::default());
    remake_display::restack(os, screen, flags, &mut calls)?;
    calls.run(os, !screen.is_null())
}

fn get_screen_data(os: &mut Context, buffer: Ptr, size: u16, kind: u16, screen: Ptr<Screen>) -> Result<Flow<bool>> {
    if kind == CUSTOMSCREEN {
        return copy_screen(os, buffer, size, screen);
    }
    match ask(os, false) {
        Some(open) => Ok(Flow::call(open, WorkbenchAskedForData(buffer, size))),
        None => copy_screen(os, buffer, size, os.state.intuition.workbench),
    }
}

fn copy_screen(os: &mut Context, buffer: Ptr, size: u16, screen: Ptr<Screen>) -> Result<Flow<bool>> {
    let mut calls = CallQueue::default();
    if !screen.is_null() {
        let copy = calls.call(os, &EXEC, crate::exec::memory::CopyMem);
        copy.with(Reg::A0, screen).with(Reg::A1, buffer).with(Reg::D0, u32::from(size).min(PUBLIC_SCREEN_SIZE));
    }
    calls.run(os, !screen.is_null())
}
