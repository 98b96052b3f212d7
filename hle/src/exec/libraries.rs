//! Opening, closing and patching libraries.

use spellbound_amiga::dos::Segment;
use spellbound_amiga::exec::{Vector, *};

use super::rom_library::{Close, Expunge, Open};
use super::{cpu, lists, ramlib, rom_modules, scheduler};
use crate::dos::load_seg;
use crate::prelude::*;
use crate::rom;

declare! {
    functions {
        -396 AddLibrary(library: Ptr<Library> = A1) -> () = |os, library| publish(os, library, NT_LIBRARY);
        -402 RemLibrary(library: Ptr<Library> = A1) -> () = |os, library| close_or_expunge(os, library, Expunge);
        -408 OldOpenLibrary(name: Text = A1) -> Ptr<Library> = old_open_library;
        -414 CloseLibrary(library: Ptr<Library> = A1) -> () = |os, library| close_or_expunge(os, library, Close);
        -420 SetFunction(library: Ptr<Library> = A1, offset: i16 = A0, function: Ptr = D0) -> Ptr = set_function;
        -426 SumLibrary(library: Ptr<Library> = A1) -> () = sum_library;
        -486 AddResource(resource: Ptr<Library> = A1) -> () = |os, resource| publish(os, resource, NT_RESOURCE);
        -492 RemResource(resource: Ptr<Node> = A1) -> () = lists::remove;
        -498 OpenResource(name: Text = A1) -> Ptr<Node> = open_resource;
        -552 OpenLibrary(name: Text = A1, version: u32 = D0) -> Ptr<Library> = open_library;
    }
    steps {
        LibraryLoaded(version: u32) -> Ptr<Library> = library_loaded;
        LibraryOpened() -> Ptr<Library> = library_opened;
        LibraryLetGo() -> () = library_let_go;
    }
}

/// Adds a base to exec's list of libraries, devices or resources.
pub fn publish(os: &mut Context, base: Ptr<Library>, kind: u8) -> Result<()> {
    let list = match kind {
        NT_LIBRARY => os.sys().lib_list(),
        NT_DEVICE => os.sys().device_list(),
        NT_RESOURCE => return lists::enqueue(os, os.sys().resource_list(), base.node()),
        _ => return Ok(()),
    };
    sum_library(os, base);
    lists::enqueue(os, list, base.node())
}

fn sum_library(os: &mut Context, library: Ptr<Library>) {
    if os.get(library.flags()) & LIBF_SUMUSED != 0 {
        let words = (1..=u32::from(os.get(library.neg_size())) / 2).map(|word| os.get::<u16>(library.before(2 * word)));
        let sum = words.fold(0, u16::wrapping_add);
        os.set(library.sum(), u32::from(sum) << 16);
        os.clear_bits(library.flags(), LIBF_CHANGED);
    }
}

fn set_function(os: &mut Context, library: Ptr<Library>, offset: i16, function: Ptr) -> Ptr {
    let vector = library.after::<u8>(offset as u32);
    let old = os.get(vector.cast::<Vector>().target());
    os.write_block(vector, &rom::jump_to(function));
    cpu::clear_cache(os);
    sum_library(os, library);
    old
}

fn open_resource(os: &mut Context, name: Text) -> Result<Ptr<Node>> {
    if let Some(module) = rom_modules::find_waiting(os, NT_RESOURCE, &os.text(name)) {
        rom_modules::start(os, module)?;
    }
    lists::find_name(os, os.sys().resource_list(), name)
}

/// Calls `OpenLibrary` through its vector, so that a patch on that sees both functions.
fn old_open_library(os: &mut Context, _name: Text) -> Flow<Ptr<Library>> {
    os.set_reg(Reg::D0, 0);
    Flow::Jump(os.sys().after(OpenLibrary as u32))
}

fn open_library(os: &mut Context, name: Text, version: u32) -> Result<Flow<Ptr<Library>>> {
    Ok(match ramlib::find(os, NT_LIBRARY, &os.text(name))? {
        Some(library) => open(os, library, version),
        None => Flow::call(ramlib::load_call(NT_LIBRARY, name), LibraryLoaded(version)),
    })
}

fn library_loaded(os: &mut Context, version: u32) -> Flow<Ptr<Library>> {
    os.returned.d0::<Ptr<Library>>().non_null().map_or(Flow::Done(Ptr::NULL), |library| open(os, library, version))
}

fn open(os: &mut Context, library: Ptr<Library>, version: u32) -> Flow<Ptr<Library>> {
    if !ramlib::has_version(os, library, version) {
        return Flow::Done(Ptr::NULL);
    }
    scheduler::forbid(os);
    Flow::call(Call::vector(library, Open).with(Reg::D0, version), LibraryOpened())
}

fn library_opened(os: &mut Context) -> Ptr<Library> {
    scheduler::permit(os);
    os.returned.d0()
}

/// Calls a library's Close or Expunge vector. A library that has removed itself returns its segment list.
pub fn close_or_expunge(os: &mut Context, library: Ptr<Library>, vector: i16) -> Flow<()> {
    // The autodocs promise no result, but a program that ends with `CloseLibrary` and sets no return code returns this
    // D0.
    os.set_reg(Reg::D0, 0);
    if library.is_null() {
        return Flow::Done(());
    }
    scheduler::forbid(os);
    Flow::call(Call::vector(library, vector), LibraryLetGo())
}

fn library_let_go(os: &mut Context) -> Result<()> {
    scheduler::permit(os);
    let seg_list: Bptr<Segment> = os.returned.d0();
    if os.state.segments.starts_at(seg_list.ptr().code().address()) {
        load_seg::unload(os, seg_list)?;
    }
    Ok(())
}
