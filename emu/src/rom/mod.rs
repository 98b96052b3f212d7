//! A ROM that the user brings, to boot in place of the built-in OS.

mod dump;
mod identify;
mod master;
pub(crate) mod quirks;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use spellbound_chipset::Quirk;
use spellbound_cpu::CpuModel;

use crate::config::{Config, Model};
use crate::{Advice, BootError, Event, Fault};
use identify::{Contents, Family};
pub(crate) use master::master;

/// The most that one ROM socket holds.
const MAX_ROM_SIZE: usize = 512 << 10;

/// A Kickstart or other boot ROM, with its extended ROM if it has one. It is recognised by its content, which
/// `Display` describes. Clones share the images.
#[derive(Clone)]
pub struct Rom {
    main: Part,
    extended: Option<Part>,
}

#[derive(Clone)]
struct Part {
    /// The file, for messages.
    name: String,
    bytes: Arc<[u8]>,
    contents: Contents,
}

impl Part {
    fn new(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.to_owned(), bytes: bytes.into(), contents: Contents::of(bytes) }
    }
}

impl Rom {
    /// Reads an image of 256 KB or 512 KB and perhaps an extended ROM, or one of 1 MB that holds both in either order.
    ///
    /// Byte-swapped dumps are put right. An encrypted Amiga Forever image needs its `rom.key` beside it.
    pub fn open(path: &Path, extended: Option<&Path>) -> Result<Self, BootError> {
        Ok(Self::load(path, extended)?)
    }

    /// As [`Rom::open`], with an error that has its [advice](Fault::advice).
    pub fn load(path: &Path, extended: Option<&Path>) -> Result<Self, Fault> {
        let mut parts = Vec::new();
        for path in [Some(path), extended].into_iter().flatten() {
            parts.extend(split(&path.display().to_string(), dump::read(path)?)?);
        }
        Self::assemble(parts)
    }

    /// As [`Rom::open`], for one image that is in memory. `name` stands for it in messages.
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self, BootError> {
        Ok(Self::assemble(split(name, bytes)?)?)
    }

    fn assemble(mut parts: Vec<Part>) -> Result<Self, Fault> {
        if let [first, _, last, ..] = &parts[..] {
            let whole = if first.name == parts[1].name { first } else { last };
            return Err(
                bad_rom(&whole.name, "it holds both a ROM and an extended ROM").with_advice([Advice::GiveRomAlone])
            );
        }
        if !parts[0].contents.boots && parts.last().is_some_and(|last| last.contents.boots) {
            parts.reverse();
        }
        let (main, extended) = (parts.remove(0), parts.pop());
        let has_exec = |part: &Part| part.contents.has("exec.library");
        match &extended {
            _ if main.contents.is_extended => {
                Err(bad_rom(&main.name, "it is an extended ROM, and the main ROM is missing")
                    .with_advice([Advice::GiveMainRom]))
            }
            _ if !main.contents.boots => Err(bad_rom(
                &main.name,
                "it is not an Amiga ROM: its reset vector does not lead into it. \
                 The dumps of a pair of chips must be merged first",
            )),
            Some(other) if has_exec(other) && !other.contents.is_extended => {
                Err(bad_rom(&other.name, "it is a main ROM, not an extended one")
                    .with_advice([Advice::OmitExtendedRom]))
            }
            None if main.contents.needs_extended_rom() => {
                Err(bad_rom(&main.name, format!("it is half of {}, and the extended ROM is missing", main.contents))
                    .with_advice([Advice::GiveExtendedRom]))
            }
            Some(other) if main.contents.needs_extended_rom() && !other.contents.is_extended => {
                Err(bad_rom(&other.name, format!("it is not the extended ROM that {} needs", main.contents)))
            }
            _ => Ok(Self { main, extended }),
        }
    }

    pub(crate) fn main(&self) -> &[u8] {
        &self.main.bytes
    }

    pub(crate) fn extended(&self) -> Option<&[u8]> {
        self.extended.as_ref().map(|part| &*part.bytes)
    }

    pub(crate) fn quirks(&self) -> &'static [Quirk] {
        quirks::of(self.main.contents.family)
    }

    pub(crate) fn is_commodores_cd32(&self) -> bool {
        self.main.contents.family == Family::Cd32
    }

    /// Refuses a machine that the ROM cannot start on, and returns warnings about one that it may not work on.
    pub(crate) fn validate_for(&self, config: &Config, has_cd: bool) -> Result<Vec<Event>, Fault> {
        let Part { name, contents, .. } = &self.main;
        let (model, family) = (config.model, contents.family);
        if matches!(family, Family::Cd32 | Family::Kickstart020) && config.cpu_model() == CpuModel::M68000 {
            let advice = Advice::Use68020 { cd32: family == Family::Cd32 };
            return Err(bad_rom(name, format!("{contents} needs a 68020")).with_advice([advice]));
        }
        let lacks = |module| !contents.has(module) && !self.extended.iter().any(|part| part.contents.has(module));
        let other_build = self.extended.as_ref().filter(|part| !part.contents.belongs_with(contents));
        let other_model = match family {
            Family::Cd32 if model != Model::Cd32 => Some(Advice::UseCd32For(contents.to_string())),
            Family::Early if model != Model::A500 => Some(Advice::UseA500For(contents.to_string())),
            _ => None,
        };
        let mut notices = Vec::new();
        let mut warn = |what, advice| notices.extend(Event::advised_notice(format!("warning: {name}: {what}"), advice));
        if other_model.is_some() {
            warn("it was made for another model".into(), other_model);
        }
        if has_cd && !lacks("exec.library") && lacks("cd.device") {
            warn(format!("{contents} has no cd.device, so it will not boot a CD; use a CD32's ROM, or none"), None);
        }
        if let Some(part) = other_build {
            warn(format!("{} comes from another build than {contents}", part.name), None);
        }
        Ok(notices)
    }
}

impl fmt::Display for Rom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.main.contents, if self.extended.is_some() { ", with an extended ROM" } else { "" })
    }
}

impl fmt::Debug for Rom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rom({}: {self})", self.main.name)
    }
}

/// The parts of an image. In one of 1 MB, the upper half is the main ROM unless their contents say otherwise.
fn split(name: &str, image: Vec<u8>) -> Result<Vec<Part>, Fault> {
    let image = dump::normalise(name, image)?;
    let mut halves: Vec<_> = image.rchunks(MAX_ROM_SIZE).collect();
    halves.dedup();
    Ok(halves.into_iter().map(|half| Part::new(name, half)).collect())
}

fn bad_rom(name: &str, cause: impl fmt::Display) -> Fault {
    Fault::bad_input(format!("{name}: {cause}"))
}
