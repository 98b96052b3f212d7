//! reqtools.library, Nico François's requesters. Ours are those of asl.library and Intuition behind its interface.

mod choosers;
mod options;
mod questions;
mod types;
mod windows;

use spellbound_amiga::exec::{Library, SignalSemaphore};

use self::types::*;
use crate::asl::types::TEXT_SIZE;
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::exec::{rom_modules, semaphores};
use crate::gadtools::GADTOOLS;
use crate::graphics::modes::Mode;
use crate::intuition::INTUITION;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::types::Screen;
use crate::modules::{DOS, EXEC, GRAPHICS, Module, Parts, Start, library};
use crate::prelude::*;
use crate::utility::UTILITY;
use crate::utility::tags::Tags;

const PARTS: Parts =
    &[crate::exec::rom_library::ENTRIES, ENTRIES, choosers::ENTRIES, questions::ENTRIES, windows::ENTRIES];

pub static REQTOOLS: Module = Module {
    version: 38,
    base_size: ReqToolsBase::SIZE,
    parts: &[PARTS],
    start: Start::Disk,
    init,
    ..library(53, "reqtools.library", 0, include_str!("../missing/reqtools.txt"))
};

declare! {
    functions {
        -30 rtAllocRequestA(kind: u32 = D0) -> Ptr<Request> = alloc_request;
        -36 rtFreeRequest(request: Ptr<Request> = A1) -> () = free_vec;
        // A drawer is read each time that it is shown, so there is never a buffer to free.
        -42 rtFreeReqBuffer(request: Ptr<Request> = A1) -> () = |_, _| ();
        -48 rtChangeReqAttrA(request: Ptr<Request> = A1, tags: Ptr = A0) -> u32 = change_attributes;
        -168 rtLockPrefs() -> Ptr<ReqToolsPrefs> = lock_prefs;
        -174 rtUnlockPrefs() -> () = |os: &mut Context| semaphores::release(os, prefs(os).semaphore());
    }
}

fn init(os: &mut Context, base: Ptr<Library>) -> Result<()> {
    for (index, module) in (0..).zip([&INTUITION, &GRAPHICS, &DOS, &GADTOOLS, &UTILITY]) {
        let library = rom_modules::start(os, module)?;
        os.add(library.open_count(), 1);
        os.set(base.cast::<ReqToolsBase>().libraries().index(index), library);
    }
    os.set(prefs(os).size(), ReqToolsPrefs::SIZE - SignalSemaphore::SIZE - 4);
    semaphores::init_semaphore(os, prefs(os).semaphore());
    Ok(())
}

fn prefs(os: &Context) -> Ptr<ReqToolsPrefs> {
    os.base(&REQTOOLS).cast::<ReqToolsBase>().prefs()
}

fn lock_prefs(os: &mut Context) -> Result<Flow<Ptr<ReqToolsPrefs>>> {
    let (mut calls, prefs) = (CallQueue::default(), prefs(os));
    calls.call(os, &EXEC, semaphores::ObtainSemaphore).with(Reg::A0, prefs.semaphore());
    calls.run(os, prefs)
}

/// An `rtReqInfo` gets a block of the same size as the others.
fn alloc_request(os: &mut Context, kind: u32) -> Result<Ptr<Request>> {
    if kind > RT_SCREENMODEREQ {
        return Ok(Ptr::NULL);
    }
    let Some(request) = allocate_own_vec::<Request>(os, Request::SIZE)? else { return Ok(Ptr::NULL) };
    os.set(request.kind(), kind);
    match kind {
        RT_FILEREQ => {
            os.set(request.dir(), Text(request.name()));
            os.set(request.match_pat(), Text(request.pattern()));
        }
        RT_FONTREQ => os.set(request.attr().name(), Text(request.name())),
        RT_SCREENMODEREQ => os.set(request.auto_scroll(), 1),
        _ => {}
    }
    Ok(request)
}

fn change_attributes(os: &mut Context, request: Ptr<Request>, tags: Ptr) -> Result<u32> {
    for (tag, data) in Tags::read(os, tags)?.0 {
        match (os.get(request.kind()), tag) {
            (RT_FILEREQ, RTFI_DIR) | (RT_FONTREQ, RTFO_FONT_NAME) => {
                copy_text(os, request.name(), Text::from_raw(data))
            }
            (RT_FILEREQ, RTFI_MATCH_PAT) => copy_text(os, request.pattern(), Text::from_raw(data)),
            (RT_FONTREQ, RTFO_FONT_HEIGHT) => os.set(request.attr().y_size(), data as u16),
            (RT_FONTREQ, RTFO_FONT_STYLE) => os.set(request.attr().style(), data as u8),
            (RT_FONTREQ, RTFO_FONT_FLAGS) => os.set(request.attr().flags(), data as u8),
            (RT_SCREENMODEREQ, RTSC_MODE_FROM_SCREEN) => take_mode(os, request, Ptr::at(data)),
            (RT_SCREENMODEREQ, RTSC_DISPLAY_ID) => os.set(request.display_id(), data),
            (RT_SCREENMODEREQ, RTSC_DISPLAY_WIDTH) => os.set(request.display_width(), data as u16),
            (RT_SCREENMODEREQ, RTSC_DISPLAY_HEIGHT) => os.set(request.display_height(), data as u16),
            (RT_SCREENMODEREQ, RTSC_DISPLAY_DEPTH) => os.set(request.display_depth(), data as u16),
            (RT_SCREENMODEREQ, RTSC_OVERSCAN_TYPE) => os.set(request.overscan_type(), data as u16),
            (RT_SCREENMODEREQ, RTSC_AUTO_SCROLL) => os.set(request.auto_scroll(), data),
            _ => {}
        }
    }
    Ok(0)
}

/// Fills one of a request's buffers. NULL is an empty string.
fn copy_text(os: &mut Context, buffer: Ptr, text: Text) {
    os.write_text(buffer, TEXT_SIZE, &if text.0.is_null() { String::new() } else { os.text(text) });
}

fn take_mode(os: &mut Context, request: Ptr<Request>, screen: Ptr<Screen>) {
    os.set(request.display_id(), Mode::of_view_port(os, screen.view_port()).id());
    os.set(request.display_width(), os.get(screen.width()) as u16);
    os.set(request.display_height(), os.get(screen.height()) as u16);
    os.set(request.display_depth(), os.get(screen.draw_info().depth()));
}
