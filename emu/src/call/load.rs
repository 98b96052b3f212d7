//! Having the guest load files and open libraries.

use spellbound_media::hunk::{self, HunkFile};
use spellbound_media::{Entry, Media, latin1};

use super::{Arguments, CallError, Caller, files};
use crate::Machine;
use crate::system::offsets::*;

/// Every library's own `Open`.
const LVO_LIB_OPEN: i16 = -6;
const LVO_INIT_RESIDENT: i16 = -102;
const LVO_OPEN_LIBRARY: i16 = -552;
const LVO_LOCK: i16 = -84;
const LVO_UN_LOCK: i16 = -90;
const LVO_IO_ERR: i16 = -132;
const LVO_LOAD_SEG: i16 = -150;
const LVO_ASSIGN_ADD: i16 = -630;
const SHARED_LOCK: u32 = -2_i32 as u32;
const ERROR_NO_FREE_STORE: u32 = 103;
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
        let system = machine.system();
        match system.find(LIB_LIST, name).map(|library| system.long(library, LN_NAME)) {
            Some(name) => self.open_library(machine, name),
            None => Ok(system.find(DEVICE_LIST, name).or_else(|| system.find(RESOURCE_LIST, name))),
        }
    }

    /// Calls `OpenLibrary`, which searches for the library as it would for a program.
    pub(super) fn open_by_name(&mut self, machine: &mut Machine, name: &str) -> Result<Option<u32>, CallError> {
        let name = self.text(machine, name)?;
        self.open_library(machine, name)
    }

    fn open_library(&self, machine: &mut Machine, name: u32) -> Result<Option<u32>, CallError> {
        Ok(Some(self.exec(machine, LVO_OPEN_LIBRARY, Arguments::new().a(1, name).d(0, 0))?).filter(|&base| base != 0))
    }

    /// Loads a file of the media once. If it holds a library, that is initialised and opened under its own name,
    /// whatever the file is called.
    pub(super) fn load(&mut self, machine: &mut Machine, entry: &Entry) -> Result<Loaded, CallError> {
        if let Some(loaded) = self.loaded.iter().find(|loaded| loaded.entry == *entry) {
            return Ok(loaded.clone());
        }
        let path = self.guest_path(machine, entry)?;
        let name = self.text(machine, &path)?;
        let seg_list = self.dos(machine, LVO_LOAD_SEG, Arguments::new().d(1, name))?;
        if seg_list == 0 {
            return Err(match self.dos(machine, LVO_IO_ERR, Arguments::new())? {
                ERROR_NO_FREE_STORE => CallError::OutOfMemory { path },
                error => CallError::Input(format!("the guest cannot load {path}: AmigaDOS error {error}")),
            });
        }
        let system = machine.system();
        let hunks: Vec<_> = system.hunks(seg_list).collect();
        let tag = hunks.iter().find_map(|&(start, size)| system.residents(start, size).next());
        let base = match tag.filter(|&tag| system.byte(tag, RT_TYPE) == NT_LIBRARY) {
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
        tag: u32,
        seg_list: u32,
    ) -> Result<Option<u32>, CallError> {
        if let Some(directory) = entry.parent() {
            self.add_to_libs(machine, directory)?;
        }
        let known: Vec<_> = machine.system().nodes(LIB_LIST).collect();
        let result = self.exec(machine, LVO_INIT_RESIDENT, Arguments::new().a(1, tag).d(1, seg_list))?;
        let system = machine.system();
        let name = system.long(tag, RT_NAME);
        let is_ours = |&node: &u32| node == result || system.text(system.long(node, LN_NAME)) == system.text(name);
        let Some(library) = system.nodes(LIB_LIST).filter(|node| !known.contains(node)).find(is_ours) else {
            return Ok(None);
        };
        // `OpenLibrary` would find another of the same name first.
        let open = super::Function::from_jump_table(machine, library, LVO_LIB_OPEN);
        Ok(Some(self.call(machine, open, &Arguments::new().d(0, 0))?.d[0]).filter(|&base| base != 0))
    }

    /// Adds a library's directory to `LIBS:`, since it may open others that lie beside it.
    fn add_to_libs(&mut self, machine: &mut Machine, directory: &Entry) -> Result<(), CallError> {
        let has_assign_add = machine.system().dos().is_some_and(|dos| machine.system().word(dos, LIB_VERSION) >= 36);
        if !has_assign_add || directory.path().eq_ignore_ascii_case(b"libs") {
            return Ok(());
        }
        let path = self.guest_path(machine, directory)?;
        let (lock, libs) = (self.lock(machine, &path)?, self.text(machine, "LIBS")?);
        self.dos(machine, LVO_ASSIGN_ADD, Arguments::new().d(1, libs).d(2, lock)).map(drop)
    }

    /// The path by which the guest reaches something on the media. A boot script may have moved `SYS:`.
    fn guest_path(&mut self, machine: &mut Machine, entry: &Entry) -> Result<String, CallError> {
        let path = latin1::decode(&entry.path());
        let volume = latin1::decode(super::target::media(machine)?.volume().name());
        for root in ["SYS", &volume] {
            let path = format!("{root}:{path}");
            let lock = self.lock(machine, &path)?;
            if lock != 0 {
                return self.dos(machine, LVO_UN_LOCK, Arguments::new().d(1, lock)).map(|_| path);
            }
        }
        Err(CallError::Input(format!("the guest cannot find {} as SYS:{path}", files::file_part(&path))))
    }

    fn lock(&mut self, machine: &mut Machine, path: &str) -> Result<u32, CallError> {
        let path = self.text(machine, path)?;
        self.dos(machine, LVO_LOCK, Arguments::new().d(1, path).d(2, SHARED_LOCK))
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
