//! An open requester, from finding its screen to giving its answer.

use std::collections::VecDeque;

use super::form::{Form, FormEvent, Id, ListEntry};
use super::types::*;
use super::view::{self, FormView};
use super::window::{self, Resources};
use super::{Requester, RequesterKind, hooks, input, sample};
use crate::dos::cd_timing;
use crate::dos::errors::{DosError, set_io_err};
use crate::exec::{memory, ports, rom_modules};
use crate::gadtools::GADTOOLS;
use crate::gadtools::messages::GT_GetIMsg;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::pub_screens::LockPubScreen;
use crate::intuition::types::{IntuiMessage, Screen, Window};
use crate::intuition::{INTUITION, check_window};
use crate::prelude::*;

declare! {
    steps {
        AslScreenLocked(requester: Ptr, name: Ptr) -> bool
            = |os, requester, name| resume(os, requester, |os, dialog| screen_locked(os, dialog, name));
        AslGoOn(requester: Ptr) -> bool = |os, requester| resume(os, requester, go_on);
        AslEntryFiltered(requester: Ptr) -> bool = |os, requester| resume(os, requester, entry_filtered);
        AslMessageTaken(requester: Ptr) -> bool = |os, requester| resume(os, requester, message_taken);
        AslClosed(requester: Ptr) -> bool = closed;
    }
}

/// A longer list is cut short.
const MAX_ENTRIES: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DialogEnd {
    Accepted,
    Cancelled,
    NoMemory,
    NoEntries,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Listing {
    /// The entries have to be read.
    Stale,
    Filtering,
    Current,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dialog {
    pub(super) requester: Requester,
    pub resources: Ptr<Resources>,
    pub form: Form,
    pub view: FormView,
    pub listing: Listing,
    unfiltered: VecDeque<ListEntry>,
    pub entries: Vec<ListEntry>,
    /// A file requester lists the volumes in place of its drawer.
    pub shows_volumes: bool,
    /// The field that is to get the cursor.
    pub focus: Option<Id>,
    /// The list, the line and the time in seconds and microseconds of the last click.
    pub last_click: Option<(Id, u16, [u32; 2])>,
    pub ending: Option<DialogEnd>,
}

type Next = Result<Flow<bool>>;

/// Works on an open requester.
pub fn resume<R>(
    os: &mut Context,
    address: Ptr,
    work: impl FnOnce(&mut Context, &mut Dialog) -> Result<R>,
) -> Result<R> {
    let mut dialog = take(os, address)?;
    let result = work(os, &mut dialog);
    os.state.asl.dialogs.insert(address, dialog);
    result
}

fn take(os: &mut Context, address: Ptr) -> Result<Dialog> {
    let dialog = os.state.asl.dialogs.remove(&address);
    dialog.ok_or_else(|| Fault::misuse(format!("{address:?} is not an open ASL requester")))
}

impl Dialog {
    pub fn window(&self, os: &Context) -> Ptr<Window> {
        os.get(self.resources.window())
    }

    /// The program's window, if it named one that is still open.
    pub fn parent(&self, os: &Context) -> Option<Ptr<Window>> {
        self.requester.pointer(ASL_WINDOW).filter(|&window| check_window(os, window).is_ok())
    }

    /// The entry of the main list's selected line.
    pub fn selected(&self) -> Option<&ListEntry> {
        self.entries.get(usize::try_from(self.form.value(Id::List)).ok()?)
    }

    pub fn react(&mut self, os: &mut Context, event: FormEvent) -> Result<()> {
        match event {
            FormEvent::Used(Id::Ok) => self.ending = Some(DialogEnd::Accepted),
            FormEvent::Used(Id::Cancel) => self.ending = Some(DialogEnd::Cancelled),
            _ => {}
        }
        (self.requester.kind.behaviour().react)(os, self, event)
    }

    fn after(&self, os: &mut Context, calls: CallQueue) -> Next {
        Ok(Flow::call(calls.into_call(os), AslGoOn(self.requester.address)))
    }
}

pub(super) fn open(os: &mut Context, requester: Requester) -> Next {
    rom_modules::start(os, &GADTOOLS)?;
    let Some(resources) = memory::allocate_own(os, Resources::SIZE)? else {
        set_io_err(os, DosError::NoFreeStore as i32);
        return Ok(Flow::Done(false));
    };
    let (address, form) = (requester.address, (requester.kind.behaviour().form)(os, &requester));
    let shows_volumes = requester.is_on(STARTS_WITH_VOLUMES);
    let dialog = Dialog {
        requester,
        resources,
        form,
        view: FormView::default(),
        listing: Listing::Stale,
        unfiltered: VecDeque::new(),
        entries: Vec::new(),
        shows_volumes,
        focus: None,
        last_click: None,
        ending: None,
    };
    os.state.asl.dialogs.insert(address, dialog);
    resume(os, address, |os, dialog| {
        match (dialog.requester.pointer(ASL_SCREEN), dialog.requester.pointer(ASL_PUB_SCREEN_NAME)) {
            (Some(screen), _) => open_on(os, dialog, screen),
            (None, Some(name)) => lock_screen(os, dialog, name),
            (None, None) => open_on_default(os, dialog),
        }
    })
}

fn open_on_default(os: &mut Context, dialog: &mut Dialog) -> Next {
    match dialog.parent(os) {
        Some(window) => open_on(os, dialog, os.get(window.screen())),
        None => lock_screen(os, dialog, Ptr::NULL),
    }
}

fn lock_screen(os: &Context, dialog: &Dialog, name: Ptr) -> Next {
    let lock = Call::vector(os.base(&INTUITION), LockPubScreen).with(Reg::A0, name);
    Ok(Flow::call(lock, AslScreenLocked(dialog.requester.address, name)))
}

fn screen_locked(os: &mut Context, dialog: &mut Dialog, name: Ptr) -> Next {
    match os.returned.d0::<Ptr<Screen>>().non_null() {
        Some(screen) => {
            os.set(dialog.resources.locked_screen(), screen);
            open_on(os, dialog, screen)
        }
        None if name.is_null() => go_on(os, dialog),
        None => open_on_default(os, dialog),
    }
}

fn open_on(os: &mut Context, dialog: &mut Dialog, screen: Ptr<Screen>) -> Next {
    let mut calls = CallQueue::default();
    window::queue_open(os, &mut calls, dialog, screen)?;
    dialog.after(os, calls)
}

/// Does the next thing that is due, or else looks for input.
fn go_on(os: &mut Context, dialog: &mut Dialog) -> Next {
    let (mut calls, address) = (CallQueue::default(), dialog.requester.address);
    dialog.view.free_unused(os)?;
    if dialog.window(os).is_null() || dialog.view.has_failed(os, dialog.resources) {
        dialog.ending = Some(DialogEnd::NoMemory);
    }
    if dialog.ending.is_some() {
        window::queue_close(os, &mut calls, dialog);
        return Ok(Flow::call(calls.into_call(os), AslClosed(address)));
    }
    check_window(os, dialog.window(os))?;
    match dialog.listing {
        Listing::Stale => {
            dialog.unfiltered = (dialog.requester.kind.behaviour().scan)(os, dialog)?.into();
            dialog.unfiltered.truncate(MAX_ENTRIES);
            (dialog.listing, dialog.entries, dialog.last_click) = (Listing::Filtering, Vec::new(), None);
            return Ok(Flow::call(cd_timing::wait(os), AslGoOn(address)));
        }
        Listing::Filtering => return filter(os, dialog),
        Listing::Current => {}
    }
    view::queue_update(os, &mut calls, dialog)?;
    sample::queue_update(os, &mut calls, dialog)?;
    if !calls.is_empty() {
        return dialog.after(os, calls);
    }
    let ports = input::ports(os, dialog);
    match ports.iter().find(|port| crate::exec::lists::first(os, port.messages()).is_some()) {
        Some(&port) => {
            let take = Call::vector(os.base(&GADTOOLS), GT_GetIMsg).with(Reg::A0, port);
            Ok(Flow::call(take, AslMessageTaken(address)))
        }
        None => Ok(Flow::wait(ports.iter().fold(0, |all, &port| all | ports::signal_of(os, port)), AslGoOn(address))),
    }
}

fn filter(os: &mut Context, dialog: &mut Dialog) -> Next {
    let mut calls = CallQueue::default();
    if let (Some(entry), Some(filter)) = (dialog.unfiltered.front(), hooks::filter(&dialog.requester))
        && !dialog.shows_volumes
    {
        let subject = (dialog.requester.kind.behaviour().describe)(os, &mut calls, dialog, entry)?;
        filter.queue(os, &mut calls, &dialog.requester, subject);
        return Ok(Flow::call(calls.into_call(os), AslEntryFiltered(dialog.requester.address)));
    }
    dialog.entries.extend(dialog.unfiltered.drain(..));
    dialog.listing = Listing::Current;
    dialog.react(os, FormEvent::Listed)?;
    dialog.after(os, calls)
}

fn entry_filtered(os: &mut Context, dialog: &mut Dialog) -> Next {
    // `ASL_HookFunc` returns true to reject a file, but true to accept a font.
    let is_veto = matches!(hooks::filter(&dialog.requester), Some(hooks::Callback::Function(..)))
        && dialog.requester.kind == RequesterKind::File;
    let is_wanted = os.returned.d0::<bool>() != is_veto;
    dialog.entries.extend(dialog.unfiltered.pop_front().filter(|_| is_wanted));
    filter(os, dialog)
}

fn message_taken(os: &mut Context, dialog: &mut Dialog) -> Next {
    let mut calls = CallQueue::default();
    if let Some(message) = os.returned.d0::<Ptr<IntuiMessage>>().non_null() {
        input::handle(os, &mut calls, dialog, message)?;
    }
    dialog.after(os, calls)
}

fn closed(os: &mut Context, address: Ptr) -> Result<Flow<bool>> {
    let mut dialog = take(os, address)?;
    dialog.view.forget_gadgets();
    dialog.view.free_unused(os)?;
    let ending = match dialog.ending {
        Some(DialogEnd::Accepted) if !(dialog.requester.kind.behaviour().accept)(os, &dialog)? => DialogEnd::NoMemory,
        ending => ending.unwrap_or(DialogEnd::Cancelled),
    };
    crate::dos::locks::unlock(os, os.get(dialog.resources.drawer_lock()))?;
    memory::free(os, dialog.resources, Resources::SIZE)?;
    let error = match ending {
        DialogEnd::Accepted | DialogEnd::Cancelled => 0,
        DialogEnd::NoMemory => DosError::NoFreeStore as i32,
        DialogEnd::NoEntries => DosError::NoMoreEntries as i32,
    };
    set_io_err(os, error);
    Ok(cd_timing::answer(os, ending == DialogEnd::Accepted))
}
