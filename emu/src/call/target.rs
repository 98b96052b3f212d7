//! Finds a function's address from its LVO, symbol or location.

use spellbound_amiga::exec::{self, ExecBase, LIB_VECTSIZE};
use spellbound_amiga::system::{Exec, Library};
use spellbound_hle::catalogue;
use spellbound_media::hunk::HunkFile;
use spellbound_media::text::{printable, signed_number};
use spellbound_media::{Entry, Media, latin1};

use super::files::{self, file_part};
use super::{CallError, Caller, Function, load};
use crate::Machine;

const VECTOR_SIZE: i64 = LIB_VECTSIZE as i64;
const MAX_SUGGESTIONS: usize = 24;

impl Function {
    /// The function at an LVO (library vector offset) of the library at `base`. `library` names it in the error.
    pub fn from_lvo(machine: &Machine, library: &str, base: u32, lvo: i64) -> Result<Self, CallError> {
        let last = -i64::from(Library::at(machine, base).get(exec::Library::neg_size)) / VECTOR_SIZE * VECTOR_SIZE;
        match i16::try_from(lvo) {
            Ok(vector) if (last..0).contains(&lvo) && lvo % VECTOR_SIZE == 0 => {
                Ok(Self::from_jump_table(machine, base, vector))
            }
            _ => Err(input(format!("{library} has no vector {lvo}: its offsets go from -6 to {last} in steps of 6"))),
        }
    }

    /// Where a library's jump table leads, or the entry itself if that is no plain jump.
    pub(super) fn from_jump_table(machine: &Machine, base: u32, lvo: i16) -> Self {
        Self { address: Library::at(machine, base).function(lvo.into()), base: Some(base) }
    }
}

impl Caller {
    /// Finds a function, and has the guest load its file if it has not done so.
    ///
    /// | Target | Meaning |
    /// |---|---|
    /// | `math.library:-36` | An LVO of a library, device or resource |
    /// | `dos.library:Open` | The same by name: a ROM module's, or a symbol in the file |
    /// | `CityGen+2` | So many bytes from the start of a file's first hunk, or a symbol in place of the number |
    /// | `$21f3a` | An address |
    ///
    /// A file is given by its path from the root of the media, or by its name alone wherever it is.
    pub fn find(&mut self, machine: &mut Machine, target: &str) -> Result<Function, CallError> {
        let function = match target.rfind([':', '+']).map(|at| (&target[..at], &target[at..=at], &target[at + 1..])) {
            Some((library, ":", vector)) if !library.is_empty() && !vector.is_empty() => {
                self.find_vector(machine, library, vector)?
            }
            Some((file, "+", offset)) if !file.is_empty() && !offset.is_empty() => {
                self.find_in_file(machine, file, offset)?
            }
            _ => Function::at(signed_number(target).and_then(|address| address.try_into().ok()).ok_or_else(|| {
                input(format!(
                    "{target:?} is not a target: write LIBRARY:OFFSET, LIBRARY:NAME or FILE+OFFSET, \
                     such as math.library:-36 or CityGen+2"
                ))
            })?),
        };
        if function.address % 2 != 0 {
            return Err(input(format!("{target} is at an odd address, where no instruction can start")));
        }
        Ok(function)
    }

    fn find_vector(&mut self, machine: &mut Machine, library: &str, vector: &str) -> Result<Function, CallError> {
        let library = &if library.contains(['.', '/']) { library.into() } else { full_name(machine, library) };
        let base = self.library_base(machine, library)?;
        let Some(lvo) = signed_number(vector).or_else(|| rom_lvo(library, vector)) else {
            if library_file(machine, library)?.is_none() {
                return Err(input(format!("{library} has no function {vector}; give its offset, such as -30")));
            }
            return Ok(Function { base: Some(base), ..self.find_in_file(machine, library, vector)? });
        };
        Function::from_lvo(machine, library, base, lvo)
    }

    fn library_base(&mut self, machine: &mut Machine, name: &str) -> Result<u32, CallError> {
        if let Some(base) = self.resident_base(machine, name)? {
            return Ok(base);
        }
        let Some(entry) = library_file(machine, name)? else {
            let base = self.open_by_name(machine, name)?;
            return base.ok_or(()).or_else(|()| Err(files::missing(media(machine)?, name)));
        };
        load::parse(media(machine)?, &entry)?;
        self.load(machine, &entry)?.base.ok_or_else(|| {
            input(format!(
                "{name} cannot be opened: it has no resident tag of a library, or it refused to start; \
                 {name}+OFFSET calls its code all the same"
            ))
        })
    }

    fn find_in_file(&mut self, machine: &mut Machine, name: &str, place: &str) -> Result<Function, CallError> {
        let base = Exec::ready(machine).and_then(|exec| exec.find(ExecBase::lib_list, name)).map(Library::address);
        let Some(entry) = library_file(machine, name)? else {
            // A ROM module, or a file that the guest loaded from somewhere else.
            let offset = signed_number(place).and_then(|offset| offset.try_into().ok());
            return match offset.and_then(|offset| machine.resolve(name, offset)) {
                Some(address) => Ok(Function { address, base }),
                None => Err(files::missing(media(machine)?, name)),
            };
        };
        let file = load::parse(media(machine)?, &entry)?;
        let offset = signed_number(place).map_or_else(|| symbol(&file, name, place), Ok)?;
        let (hunk, within) = hunk_at(&file, name, offset)?;
        if let Some(address) = machine.resolve(name, offset as u32).filter(|_| file_part(name) == name) {
            return Ok(Function { address, base: base.or(self.base_of(&entry)) });
        }
        let loaded = self.load(machine, &entry)?;
        let start = loaded.hunks.get(hunk).ok_or_else(|| input(format!("the guest did not load all of {name}")))?;
        Ok(Function { address: start.wrapping_add(within), base: loaded.base })
    }
}

pub(super) fn media(machine: &Machine) -> Result<&Media, CallError> {
    machine.media().ok_or_else(|| input("the machine has no media to load a file from".into()))
}

fn input(message: String) -> CallError {
    CallError::Input(message)
}

/// `math` is short for `math.library`, unless a file has just that name.
fn full_name(machine: &Machine, name: &str) -> String {
    let is_file = machine.media().is_some_and(|media| files::find(media, name).is_ok_and(|file| file.is_some()));
    if is_file { name.into() } else { format!("{name}.library") }
}

/// Looks in the libs directory first, as the guest would.
fn library_file(machine: &Machine, name: &str) -> Result<Option<Entry>, CallError> {
    let Some(media) = machine.media() else { return Ok(None) };
    match files::find(media, &format!("libs/{name}"))? {
        Some(entry) if name.contains('.') => Ok(Some(entry)),
        _ => files::find(media, name),
    }
}

/// The LVO of one of the OS's functions.
fn rom_lvo(library: &str, name: &str) -> Option<i64> {
    let module = catalogue().into_iter().find(|module| module.name.eq_ignore_ascii_case(library))?;
    // Every library has an Open and a Close, and dos.library's functions of those names come after them.
    module.functions.iter().filter(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.offset.into()).min()
}

/// The offset of a symbol. An exact match wins; then letter case and underscores do not matter.
fn symbol(file: &HunkFile, file_name: &str, name: &str) -> Result<i64, CallError> {
    let (mut symbols, mut start) = (Vec::new(), 0);
    for hunk in &file.hunks {
        symbols.extend(hunk.symbols.iter().map(|it| (latin1::decode(&it.name), start + i64::from(it.offset))));
        start += i64::from(hunk.size);
    }
    let loose = |name: &str| name.replace('_', "").to_lowercase();
    let exact = symbols.iter().find(|symbol| symbol.0 == name);
    let found = exact.or_else(|| symbols.iter().find(|symbol| loose(&symbol.0) == loose(name)));
    found.map(|symbol| symbol.1).ok_or_else(|| {
        let names: Vec<_> = symbols.iter().take(MAX_SUGGESTIONS).map(|it| printable(&it.0)).collect();
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        input(format!("{file_name} has no symbol {name}, so give an offset; it has {known}"))
    })
}

/// The hunk that an offset lies in, and how far in.
fn hunk_at(file: &HunkFile, name: &str, offset: i64) -> Result<(usize, u32), CallError> {
    let mut start = 0;
    for (index, hunk) in file.hunks.iter().enumerate() {
        let end = start + i64::from(hunk.size);
        if (start..end).contains(&offset) {
            return Ok((index, (offset - start) as u32));
        }
        start = end;
    }
    Err(input(format!("{name} has no offset {offset}: its hunks come to {start} ({start:#x}) bytes")))
}
