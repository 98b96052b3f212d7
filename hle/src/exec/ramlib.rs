//! Finding a library or a device by name, and loading it from disc, which is the job of ramlib in Kickstart.

use spellbound_amiga::dos::Segment;
use spellbound_amiga::exec::*;

use super::residents::InitResident;
use super::{lists, memory, residents, rom_modules, scheduler};
use crate::diagnosis;
use crate::diagnosis::Shortfall;
use crate::dos::load_seg::LoadSeg;
use crate::dos::{file_part, load_seg, paths};
use crate::modules::{DOS, EXEC, Start};
use crate::prelude::*;

declare! {
    routines of EXEC {
        50 LoadModule(kind: u8 = D0, name: Text = A1) -> Ptr<Library> = load;
    }
    steps {
        ModuleLoaded(kind: u8, name: Text, path: Text) -> Ptr<Library> = loaded;
        ModuleInitialised(kind: u8, name: Text, seg_list: Bptr<Segment>) -> Ptr<Library> = initialised;
    }
}

/// How libraries and devices differ.
struct Family {
    noun: &'static str,
    opener: &'static str,
    /// The directories that are searched for a name without a volume.
    search_path: [&'static str; 5],
}

fn family(kind: u8) -> Family {
    let (noun, opener, search_path) = match kind {
        NT_DEVICE => ("device", "OpenDevice", ["DEVS:", "", "devs/", "PROGDIR:", "PROGDIR:devs/"]),
        _ => ("library", "OpenLibrary", ["LIBS:", "", "libs/", "PROGDIR:", "PROGDIR:libs/"]),
    };
    Family { noun, opener, search_path }
}

/// The library or device of this name that is already in memory.
pub fn find(os: &Context, kind: u8, path: &str) -> Result<Option<Ptr<Library>>> {
    let list = if kind == NT_DEVICE { os.sys().device_list() } else { os.sys().lib_list() };
    Ok(lists::find_in_any_case(os, list, file_part::file_part(path))?.map(Ptr::cast))
}

/// A call that answers with the base of the newly loaded library or device, or NULL.
pub fn load_call(kind: u8, name: Text) -> Call {
    Call::to(LoadModule.address()).with(Reg::D0, kind).with(Reg::A1, name)
}

fn load(os: &mut Context, kind: u8, name: Text) -> Result<Flow<Ptr<Library>>> {
    let (wanted, Family { search_path, .. }) = (os.text(name), family(kind));
    let built_in = rom_modules::find_waiting(os, kind, file_part::file_part(&wanted));
    if let Some(resident) = built_in.filter(|module| module.start != Start::Disk) {
        return rom_modules::start(os, resident).map(Flow::Done);
    }
    // A boot block runs before there is any volume to load from.
    if os.state.dos.boot_handler.is_null() {
        return Ok(Flow::Done(Ptr::NULL));
    }
    let places = if wanted.contains(':') { &[""] } else { search_path.as_slice() };
    for path in places.iter().map(|place| format!("{place}{wanted}")) {
        if paths::is_file(os, &path)? {
            return load_file(os, kind, name, &path);
        }
    }
    if let Some(module) = built_in {
        return rom_modules::start(os, module).map(Flow::Done);
    }
    if load_seg::is_load_seg_patched(os) {
        return load_file(os, kind, name, &format!("{}{wanted}", places[0]));
    }
    report_absent(os, kind, wanted);
    Ok(Flow::Done(Ptr::NULL))
}

fn load_file(os: &mut Context, kind: u8, name: Text, path: &str) -> Result<Flow<Ptr<Library>>> {
    let path = memory::require_text(os, path)?;
    // Multitasking stays off until the library is on the list, so that no other task loads it too.
    scheduler::forbid(os);
    Ok(Flow::call(Call::vector(os.base(&DOS), LoadSeg).with(Reg::D1, path), ModuleLoaded(kind, name, path)))
}

fn report_absent(os: &mut Context, kind: u8, name: String) {
    let part =
        diagnosis::left_out(&name).map(|part| format!(": the built-in OS leaves out {part}")).unwrap_or_default();
    os.notice(format!("{}: {name:?} is neither built in nor on the disc{part}", family(kind).opener));
    os.state.dos.missing_volume = None;
    diagnosis::note(os, if kind == NT_DEVICE { Shortfall::Device(name) } else { Shortfall::Library(name) });
}

fn loaded(os: &mut Context, kind: u8, name: Text, path: Text) -> Result<Flow<Ptr<Library>>> {
    let (seg_list, file) = (os.returned.d0::<Bptr<Segment>>(), os.text(path));
    memory::free_text(os, path)?;
    // Reading the disc lets other tasks run, and one of them may have loaded it meanwhile.
    let rival = find(os, kind, &os.text(name))?;
    let tag = load_seg::hunks(os, seg_list)?.into_iter().find_map(|(code, size)| residents::scan(os, code, size));
    if let (Some(tag), None) = (tag, rival) {
        let call = Call::vector(os.sys(), InitResident).with(Reg::A1, tag).with(Reg::D1, seg_list);
        return Ok(Flow::call(call, ModuleInitialised(kind, name, seg_list)));
    }
    if !seg_list.is_null() && tag.is_none() {
        let Family { noun, opener, .. } = family(kind);
        os.notice(format!("{opener}: {file} is not a {noun}: it has no resident tag"));
    }
    if seg_list.is_null() && rival.is_none() && !paths::is_file(os, &file)? {
        report_absent(os, kind, os.text(name));
    }
    load_seg::unload(os, seg_list)?;
    scheduler::permit(os);
    Ok(Flow::Done(rival.unwrap_or_default()))
}

fn initialised(os: &mut Context, kind: u8, name: Text, seg_list: Bptr<Segment>) -> Result<Ptr<Library>> {
    scheduler::permit(os);
    let (name, Family { noun, opener, .. }) = (os.text(name), family(kind));
    if let Some(base) = find(os, kind, &name)? {
        return Ok(base);
    }
    if os.returned.d0::<Ptr>().is_null() {
        os.notice(format!("{opener}: {name:?} failed to initialise"));
        load_seg::unload(os, seg_list)?;
    } else {
        os.notice(format!("{opener}: the file {name:?} holds a {noun} of another name"));
    }
    Ok(Ptr::NULL)
}

/// Whether a library is new enough to be opened. Kickstart compares words, and programs that set only the low word of
/// D0 rely on it.
pub fn has_version(os: &mut Context, library: Ptr<Library>, version: u32) -> bool {
    let (wanted, found) = (version as u16, os.get(library.version()));
    let (name, is_new_enough) = (os.text(os.get(library.node().name())), found as i16 >= wanted as i16);
    if is_new_enough {
        diagnosis::found(os, &name);
    } else {
        let is_built_in = os.state.bases.values().any(|&base| base == library);
        diagnosis::note(os, Shortfall::Version { name, wanted, found, is_built_in });
    }
    is_new_enough
}
