//! asl.library: the file, font and screen mode requesters.
//!
//! Each kind describes itself as a [`form::Form`] and reacts to [`form::FormEvent`]s. The rest is shared: `dialog` runs
//! a requester from its opening to its closing, and `view` shows the form with gadtools.library's gadgets.

mod arguments;
mod dialog;
pub mod files;
pub mod fonts;
mod form;
mod gadget_tags;
pub mod hooks;
mod input;
mod layout;
mod listing;
pub mod modes;
pub mod prompt;
mod sample;
pub mod sleep;
pub mod types;
mod view;
mod window;

use std::collections::BTreeMap;

use self::dialog::Dialog;
use self::form::{Form, FormEvent, ListEntry};
use self::types::*;
use crate::dos::errors::{DosError, set_io_err};
use crate::exec::memory;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::types::IBox;
use crate::modules::{Module, Parts, Start, library};
use crate::prelude::*;
use crate::rom::RomStub;
use crate::utility::tags::Tags;

const PARTS: Parts = &[
    crate::exec::rom_library::ENTRIES,
    ENTRIES,
    dialog::ENTRIES,
    hooks::ENTRIES,
    input::ENTRIES,
    sample::ENTRIES,
    view::ENTRIES,
];

pub static ASL: Module = Module { parts: &[PARTS], start: Start::Disk, ..library(41, "asl.library", 6, "") };

declare! {
    functions {
        -30 AllocFileRequest() -> Ptr = |os| alloc_asl_request(os, 0, Ptr::NULL);
        -36 FreeFileRequest(requester: Ptr = A0) -> () = free_asl_request;
        -42 RequestFile(requester: Ptr = A0) -> bool = |os, requester| asl_request(os, requester, Ptr::NULL);
        -48 AllocAslRequest(kind: u32 = D0, tags: Ptr = A0) -> Ptr = alloc_asl_request;
        -54 FreeAslRequest(requester: Ptr = A0) -> () = free_asl_request;
        -60 AslRequest(requester: Ptr = A0, tags: Ptr = A1) -> bool = asl_request;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    requesters: BTreeMap<Ptr, Requester>,
    /// The requesters that are open.
    dialogs: BTreeMap<Ptr, Dialog>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RequesterKind {
    File,
    Font,
    ScreenMode,
    /// Only reqtools.library offers it.
    Prompt,
}

/// What makes one kind of requester differ from the others.
struct Behaviour {
    size: u32,
    bounds: fn(Ptr) -> Ptr<IBox>,
    user_data: fn(Ptr) -> Ptr<u32>,
    /// Gives the structure its defaults.
    init: fn(&mut Context, Ptr),
    /// Takes a tag that stands for a field of the structure or for several other tags.
    apply: fn(&mut Context, &mut Requester, u32, u32),
    form: fn(&Context, &Requester) -> Form,
    /// What there is to choose from, before the program's filter has seen it.
    scan: fn(&mut Context, &mut Dialog) -> Result<Vec<ListEntry>>,
    /// What the filter is given for an entry.
    describe: fn(&mut Context, &mut CallQueue, &Dialog, &ListEntry) -> Result<u32>,
    react: fn(&mut Context, &mut Dialog, FormEvent) -> Result<()>,
    /// Writes the user's choice into the structure, and says whether there was memory for it.
    accept: fn(&mut Context, &Dialog) -> Result<bool>,
}

impl RequesterKind {
    fn behaviour(self) -> &'static Behaviour {
        match self {
            Self::File => &files::BEHAVIOUR,
            Self::Font => &fonts::BEHAVIOUR,
            Self::ScreenMode => &modes::BEHAVIOUR,
            Self::Prompt => &prompt::BEHAVIOUR,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Requester {
    kind: RequesterKind,
    address: Ptr,
    /// A tag stays in effect until it is given again.
    settings: BTreeMap<u32, u32>,
    #[serde(default)]
    prompt: prompt::Prompt,
}

impl Requester {
    fn get<T: Value>(&self, tag: u32) -> Option<T> {
        self.settings.get(&tag).map(|&data| T::from_raw(data))
    }

    fn pointer<T>(&self, tag: u32) -> Option<Ptr<T>> {
        self.get(tag).and_then(Ptr::non_null)
    }

    fn is_on(&self, tag: u32) -> bool {
        self.get(tag) == Some(true)
    }

    fn bounds(&self) -> Ptr<IBox> {
        (self.kind.behaviour().bounds)(self.address)
    }

    /// Sets the tag that each of these flags stands for.
    fn spread(&mut self, flags: u32, tags: &[(u32, u32)]) {
        self.settings.extend(tags.iter().map(|&(flag, tag)| (tag, flags & flag)));
    }

    fn apply(&mut self, os: &mut Context, tags: &[(u32, u32)]) {
        let behaviour = self.kind.behaviour();
        for &(tag, data) in tags {
            self.settings.insert(tag, data);
            match tag {
                ASL_LEFT_EDGE..=ASL_HEIGHT => os.set(self.bounds().left().index(tag - ASL_LEFT_EDGE), data as i16),
                ASL_USER_DATA => os.set((behaviour.user_data)(self.address), data),
                _ => (behaviour.apply)(os, self, tag, data),
            }
        }
    }
}

/// Those of a program's tags that are asl.library's.
fn public_tags(os: &Context, tags: Ptr) -> Result<Vec<(u32, u32)>> {
    Ok(Tags::read(os, tags)?.0.into_iter().filter(|(tag, _)| (ASL_TB..ASL_TB + 256).contains(tag)).collect())
}

fn alloc_asl_request(os: &mut Context, kind: u32, tags: Ptr) -> Result<Ptr> {
    let Some(&kind) = [RequesterKind::File, RequesterKind::Font, RequesterKind::ScreenMode].get(kind as usize) else {
        return Ok(Ptr::NULL);
    };
    create(os, kind, &public_tags(os, tags)?, prompt::Prompt::default())
}

/// NULL if there is no memory for it.
pub fn create(os: &mut Context, kind: RequesterKind, tags: &[(u32, u32)], prompt: prompt::Prompt) -> Result<Ptr> {
    let Some(address) = memory::allocate_own(os, kind.behaviour().size)? else { return Ok(Ptr::NULL) };
    let mut requester = Requester { kind, address, settings: BTreeMap::new(), prompt };
    crate::intuition::write_box(os, requester.bounds(), window::DEFAULT_BOX);
    (kind.behaviour().init)(os, address);
    requester.apply(os, tags);
    os.state.asl.requesters.insert(address, requester);
    Ok(address)
}

/// A requester that is not open.
fn idle(os: &Context, address: Ptr) -> Result<Requester> {
    let requester = os.state.asl.requesters.get(&address).filter(|_| !os.state.asl.dialogs.contains_key(&address));
    requester.cloned().ok_or_else(|| Fault::misuse(format!("{address:?} is not an idle ASL requester")))
}

pub fn free_asl_request(os: &mut Context, address: Ptr) -> Result<()> {
    if address.is_null() {
        return Ok(());
    }
    let kind = idle(os, address)?.kind;
    if kind == RequesterKind::File {
        arguments::free(os, address.cast())?;
    }
    os.state.asl.requesters.remove(&address);
    memory::free(os, address, kind.behaviour().size)
}

/// `AslRequest` for another library. It avoids the vector, since a well-known patch sends that to reqtools.library.
pub fn request_call(requester: Ptr) -> Call {
    Call::to(RomStub::Function { slot: ASL.slot, lvo: AslRequest }.address()).with(Reg::A0, requester).with(Reg::A1, 0)
}

fn asl_request(os: &mut Context, address: Ptr, tags: Ptr) -> Result<Flow<bool>> {
    if address.is_null() {
        set_io_err(os, DosError::NoFreeStore as i32);
        return Ok(Flow::Done(false));
    }
    let mut requester = idle(os, address)?;
    requester.apply(os, &public_tags(os, tags)?);
    os.state.asl.requesters.insert(address, requester.clone());
    dialog::open(os, requester)
}

/// A program's string, or ours if it gave none.
fn text_or(os: &Context, requester: &Requester, tag: u32, default: &str) -> String {
    requester.pointer(tag).map_or(default.into(), |text| short_text(os, Text(text)))
}

/// As much of a string as a buffer holds.
fn short_text(os: &Context, text: Text) -> String {
    os.text(text).chars().take(TEXT_SIZE as usize - 1).collect()
}
