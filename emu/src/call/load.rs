//! Having the guest load files and open libraries.

use spellbound_amiga::dos::{ERROR_NO_FREE_STORE, SHARED_LOCK};
use spellbound_amiga::exec::{ExecBase, LIB_OPEN, NT_LIBRARY, Node, Resident};
use spellbound_amiga::system::{self, Exec, Library};
use spellbound_amiga::{Bptr, GuestMemory, Ptr, Value};
use spellbound_hle::lvo;
use spellbound_media::hunk::{self, HunkFile};
use spellbound_media::{Entry, Media, latin1};

use super::{Arguments, CallError, Caller, files};
use crate::Machine;

/// The longest path that dos.library takes, with its NUL.
const MAX_PATH_LEN: usize = 256;

/// A file that we have had loaded.
#[derive(Clone, Debug)]
pub(super) struct Loaded {
    entry: Entry,
    /// The address of each hunk.
    pub hunks: Vec<u32>,
    /// The base that its resident tag led to.
    pub base: Option<u32>,
}

pub(super) fn parse(media: &Media, entry: &Entry) -> Result<HunkFile, CallError> {
    let name = format!("{}: {}", media.name(), latin1::decode(&entry.path()));
    Ok(hunk::parse(&name, &media.volume().read(entry)?)?)
}

impl Caller {
    /// The base of the library that we have had loaded from a file.
    pub(super) fn base_of(&self, entry: &Entry) -> Option<u32> {
        self.loaded.iter().find(|loaded| loaded.entry == *entry)?.base
    }

    /// The base of a library, device or resource that is in memory. A library is opened, so that it stays.
    pub(super) fn resident_base(&mut self, machine: &mut Machine, name: &str) -> Result<Option<u32>, CallError> {
        let Some(exec) = Exec::ready(machine) else { return Ok(None) };
        match exec.find::<Node>(ExecBase::lib_list, name).map(|library| library.get(Node::name).raw()) {
            Some(name) => self.open_library(machine, name),
            None => Ok(exec.library(name).map(Library::address)),
        }
    }

    /// Calls `OpenLibrary`, which searches for the library as it would for a program.
    pub(super) fn open_by_name(&mut self, machine: &mut Machine, name: &str) -> Result<Option<u32>, CallError> {
        let name = self.text(machine, name)?;
        self.open_library(machine, name)
    }

    fn open_library(&self, machine: &mut Machine, name: u32) -> Result<Option<u32>, CallError> {
        Ok(Some(self.exec(machine, lvo::OpenLibrary, Arguments::new().a(1, name).d(0, 0))?).filter(|&base| base != 0))
    }

    /// Loads a file of the media once. If it holds a library, that is initialised and opened under its own name,
    /// whatever the file is called.
    pub(super) fn load(&mut self, machine: &mut Machine, entry: &Entry) -> Result<Loaded, CallError> {
        if let Some(loaded) = self.loaded.iter().find(|loaded| loaded.entry == *entry) {
            return Ok(loaded.clone());
        }
        let path = self.guest_path(machine, entry)?;
        let name = self.text(machine, &path)?;
        let seg_list = self.dos(machine, lvo::LoadSeg, Arguments::new().d(1, name))?;
        if seg_list == 0 {
            return Err(match self.dos(machine, lvo::IoErr, Arguments::new())?.cast_signed() {
                ERROR_NO_FREE_STORE => CallError::OutOfMemory { path },
                error => CallError::Input(format!("the guest cannot load {path}: AmigaDOS error {error}")),
            });
        }
        let hunks: Vec<_> = system::hunks(machine, Bptr::from_raw(seg_list)).collect();
        let tag = hunks.iter().find_map(|&(start, size)| system::residents(machine, start, size).next());
        let base = match tag.filter(|&tag| machine.get(tag.kind()) == NT_LIBRARY) {
            Some(tag) => self.initialise(machine, entry, tag, seg_list)?,
            None => None,
        };
        let loaded = Loaded { entry: entry.clone(), hunks: hunks.iter().map(|hunk| hunk.0).collect(), base };
        self.loaded.push(loaded.clone());
        Ok(loaded)
    }

    fn initialise(
        &mut self,
        machine: &mut Machine,
        entry: &Entry,
        tag: Ptr<Resident>,
        seg_list: u32,
    ) -> Result<Option<u32>, CallError> {
        if let Some(directory) = entry.parent() {
            self.add_to_libs(machine, directory)?;
        }
        let known: Vec<_> = libraries(machine).map(Library::address).collect();
        let result = self.exec(machine, lvo::InitResident, Arguments::new().a(1, tag.address()).d(1, seg_list))?;
        let name = machine.get(tag.name());
        let text = |name| machine.c_string(name, MAX_PATH_LEN as u32);
        let is_ours =
            |library: &Library| library.address() == result || text(library.cast().get(Node::name)) == text(name);
        let Some(library) = libraries(machine).filter(|library| !known.contains(&library.address())).find(is_ours)
        else {
            return Ok(None);
        };
        // `OpenLibrary` would find another of the same name first.
        let open = super::Function::from_jump_table(machine, library.address(), LIB_OPEN);
        Ok(Some(self.call(machine, open, &Arguments::new().d(0, 0))?.d[0]).filter(|&base| base != 0))
    }

    /// Adds a library's directory to `LIBS:`, since it may open others that lie beside it.
    fn add_to_libs(&mut self, machine: &mut Machine, directory: &Entry) -> Result<(), CallError> {
        let has_assign_add = Exec::ready(machine).and_then(Exec::dos).is_some_and(|dos| !dos.is_bcpl());
        if !has_assign_add || directory.path().eq_ignore_ascii_case(b"libs") {
            return Ok(());
        }
        let path = self.guest_path(machine, directory)?;
        let (lock, libs) = (self.lock(machine, &path)?, self.text(machine, "LIBS")?);
        self.dos(machine, lvo::AssignAdd, Arguments::new().d(1, libs).d(2, lock)).map(drop)
    }

    /// The path by which the guest reaches something on the media. A boot script may have moved `SYS:`.
    fn guest_path(&mut self, machine: &mut Machine, entry: &Entry) -> Result<String, CallError> {
        let path = latin1::decode(&entry.path());
        let volume = latin1::decode(super::target::media(machine)?.volume().name());
        for root in ["SYS", &volume] {
            let path = format!("{root}:{path}");
            let lock = self.lock(machine, &path)?;
            if lock != 0 {
                return self.dos(machine, lvo::UnLock, Arguments::new().d(1, lock)).map(|_| path);
            }
        }
        Err(CallError::Input(format!("the guest cannot find {} as SYS:{path}", files::file_part(&path))))
    }

    fn lock(&mut self, machine: &mut Machine, path: &str) -> Result<u32, CallError> {
        let path = self.text(machine, path)?;
        self.dos(machine, lvo::Lock, Arguments::new().d(1, path).d(2, SHARED_LOCK.raw()))
    }

    /// Puts a string for the next guest call at the lowest address of our stack, and gives that address.
    fn text(&mut self, machine: &mut Machine, text: &str) -> Result<u32, CallError> {
        let mut bytes = latin1::encode(text);
        bytes.push(0);
        if bytes.len() > MAX_PATH_LEN {
            return Err(CallError::Input(format!("{text}: the name is too long for AmigaDOS")));
        }
        machine.write_memory(self.stack.start, &bytes);
        Ok(self.stack.start)
    }
}

fn libraries(machine: &Machine) -> impl Iterator<Item = Library<'_>> {
    Exec::ready(machine).into_iter().flat_map(|exec| exec.list(ExecBase::lib_list))
}
