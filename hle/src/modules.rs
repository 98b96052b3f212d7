//! The list of the ROM's libraries, devices and resources.

use std::collections::HashMap;
use std::sync::LazyLock;

use spellbound_amiga::exec::{Library, NT_DEVICE, NT_LIBRARY, NT_RESOURCE};

use crate::call::{Entry, Kind, step_id};
use crate::config::Hardware;
use crate::prelude::*;
use crate::rom::RomStub;
use crate::{devices, dos, exec, graphics, math, resources};

/// The `ENTRIES` of each file of a folder.
pub type Parts = &'static [&'static [Entry]];

/// When a module's base is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Boot,
    /// It is resident, and takes no memory until it is opened.
    FirstOpen,
    /// An Amiga loads it from the Workbench disk. So it is not resident, and a copy on the media is used in its place.
    Disk,
}

/// A library, device or resource in the ROM.
pub struct Module {
    /// Fixes the addresses of its stubs, so it never changes.
    pub slot: u8,
    pub name: &'static str,
    /// The node type of its base.
    pub kind: u8,
    pub version: u8,
    pub revision: u8,
    pub base_size: u32,
    /// What each folder that implements it declares.
    pub parts: &'static [Parts],
    /// A line of `LVO Name` for each function of version 40 that is not declared.
    pub missing: &'static str,
    /// Whether a machine's ROM has it.
    pub is_fitted: fn(&Hardware) -> bool,
    pub start: Start,
    /// Fills in the base.
    pub init: fn(&mut Context, Ptr<Library>) -> Result<()>,
}

/// A library that opens and closes, and stops the run at any other call.
pub const fn library(slot: u8, name: &'static str, revision: u8, missing: &'static str) -> Module {
    let parts: &[Parts] = &[&[exec::rom_library::ENTRIES]];
    let base_size = Library::SIZE;
    let is_fitted = |_: &Hardware| true;
    Module {
        slot,
        name,
        kind: NT_LIBRARY,
        version: 40,
        revision,
        base_size,
        parts,
        missing,
        is_fitted,
        start: Start::Boot,
        init: |_, _| Ok(()),
    }
}

/// A device. Its parts start with `&[exec::rom_device::ENTRIES]`; [`exec::io`] says what else they declare.
pub const fn device(slot: u8, name: &'static str, revision: u8, parts: &'static [Parts]) -> Module {
    Module { kind: NT_DEVICE, parts, ..library(slot, name, revision, "") }
}

pub const fn resource(slot: u8, name: &'static str, missing: &'static str) -> Module {
    Module { kind: NT_RESOURCE, parts: &[], ..library(slot, name, 0, missing) }
}

pub static EXEC: Module = Module {
    base_size: spellbound_amiga::exec::ExecBase::SIZE,
    parts: &[exec::PARTS],
    init: exec::boot::init,
    ..library(0, "exec.library", 10, include_str!("missing/exec.txt"))
};

pub static DOS: Module = Module {
    base_size: spellbound_amiga::dos::DosLibrary::SIZE,
    parts: &[dos::PARTS],
    init: dos::boot::init,
    ..library(1, "dos.library", 3, include_str!("missing/dos.txt"))
};

pub static GRAPHICS: Module = Module {
    base_size: graphics::types::GfxBase::SIZE,
    parts: &[graphics::PARTS],
    init: |os, base| graphics::boot::init(os, base).and_then(|()| graphics::font::init(os, base.cast())),
    ..library(2, "graphics.library", 24, include_str!("missing/graphics.txt"))
};

/// Opening it ends a CD32's boot animation, and there is none. It has no functions.
static FREEANIM: Module = library(12, "freeanim.library", 1, "");

/// Every module, in the order in which they start.
pub static MODULES: &[&Module] = &[
    &EXEC,
    &crate::utility::UTILITY,
    &crate::expansion::EXPANSION,
    &math::FFP,
    &math::IEEE_SING_BAS,
    &math::TRANS,
    &math::IEEE_SING_TRANS,
    &math::IEEE_DOUB_BAS,
    &math::IEEE_DOUB_TRANS,
    &resources::cia::CIAA,
    &resources::cia::CIAB,
    &resources::potgo::POTGO_RESOURCE,
    &resources::misc::MISC,
    &devices::timer::TIMER,
    &resources::file_system::FILE_SYSTEM,
    &resources::battclock::BATTCLOCK,
    &resources::battclock::BATTMEM,
    &resources::card::CARD,
    &devices::ramdrive::RAMDRIVE,
    &GRAPHICS,
    &crate::layers::LAYERS,
    &crate::keymap::KEYMAP,
    &devices::keyboard::KEYBOARD,
    &devices::gameport::GAMEPORT,
    &devices::input::INPUT,
    &devices::console::CONSOLE,
    &devices::audio::AUDIO,
    &devices::cd::CD,
    &devices::serial::SERIAL,
    &crate::lowlevel::LOWLEVEL,
    &crate::nonvolatile::NONVOLATILE,
    &FREEANIM,
    &resources::disk::DISK_RESOURCE,
    &devices::trackdisk::TRACKDISK,
    &crate::commodities::COMMODITIES,
    &crate::intuition::INTUITION,
    &DOS,
    &crate::asl::ASL,
    &crate::reqtools::REQTOOLS,
    &crate::diskfont::DISKFONT,
    &crate::iffparse::IFFPARSE,
    &crate::locale::LOCALE,
    &crate::gadtools::GADTOOLS,
    &crate::icon::ICON,
    &crate::workbench::WORKBENCH,
];

impl Module {
    pub fn entries(&self) -> impl Iterator<Item = &'static Entry> {
        self.parts.iter().copied().flatten().copied().flatten()
    }

    /// The LVO and name of each function that works.
    pub fn functions(&self) -> impl Iterator<Item = (i16, &'static str)> {
        self.entries().filter_map(|entry| match entry.kind {
            Kind::Function { lvo } => Some((lvo, entry.name)),
            _ => None,
        })
    }

    /// The LVO and name of each function that stops the run.
    pub fn missing(&self) -> impl Iterator<Item = (i16, &'static str)> {
        self.missing.lines().filter_map(|line| {
            let (lvo, name) = line.split_once(' ')?;
            Some((lvo.parse().ok()?, name))
        })
    }

    /// The LVOs (library vector offsets) of the jump table, from −6 down.
    pub fn lvos(&self) -> impl Iterator<Item = i16> + use<> {
        let last = self.functions().chain(self.missing()).map(|(lvo, _)| lvo).min().unwrap_or(0);
        (1..=last / -6).map(|index| index * -6)
    }
}

struct Index {
    stubs: HashMap<u32, &'static Entry>,
    steps: HashMap<u32, &'static Entry>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index { stubs: HashMap::new(), steps: HashMap::new() };
    for (slot, entry) in MODULES.iter().flat_map(|module| module.entries().map(|entry| (module.slot, entry))) {
        match entry.kind {
            Kind::Function { lvo } => index.stubs.insert(RomStub::Function { slot, lvo }.address().raw(), entry),
            Kind::Routine { number } => index.stubs.insert(RomStub::Routine { slot, number }.address().raw(), entry),
            Kind::Step { .. } => index.steps.insert(step_id(entry.name), entry),
        };
    }
    index
});

/// Those that this machine has.
pub fn fitted(hardware: &Hardware) -> impl Iterator<Item = &'static Module> {
    MODULES.iter().copied().filter(|module| (module.is_fitted)(hardware))
}

pub fn entry(stub: RomStub) -> Option<&'static Entry> {
    INDEX.stubs.get(&stub.address().raw()).copied()
}

pub fn step(id: u32) -> Option<&'static Entry> {
    INDEX.steps.get(&id).copied()
}

pub fn in_slot(slot: u8) -> Option<&'static Module> {
    MODULES.iter().copied().find(|module| module.slot == slot)
}

pub fn owner(stub: RomStub) -> Option<&'static Module> {
    match stub {
        RomStub::Function { slot, .. } | RomStub::Routine { slot, .. } => in_slot(slot),
        RomStub::Code(_) | RomStub::Exception { .. } => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vector_is_either_declared_or_listed_as_missing() {
        for module in MODULES.iter() {
            let mut named: Vec<_> = module.functions().chain(module.missing()).collect();
            named.sort_by_key(|&(lvo, _)| -lvo);
            for pair in named.windows(2) {
                assert_eq!(pair[0].0 - 6, pair[1].0, "{}: {pair:?}", module.name);
            }
            assert_eq!(named.len(), module.lvos().count(), "{}", module.name);
            assert_eq!(module.missing().count(), module.missing.lines().count(), "{}", module.name);
        }
    }

    #[test]
    fn no_slot_routine_number_or_step_name_is_used_twice() {
        let (mut slots, mut routines, mut steps) = (HashMap::new(), HashMap::new(), HashMap::new());
        for module in MODULES.iter() {
            assert!(u32::from(module.slot) < crate::rom::MODULE_SLOTS && module.slot != crate::rom::RESET_SLOT);
            assert_eq!(slots.insert(module.slot, module.name), None);
            for entry in module.entries() {
                match entry.kind {
                    Kind::Routine { number } => assert_eq!(routines.insert((module.slot, number), entry.name), None),
                    Kind::Step { .. } => assert_eq!(steps.insert(step_id(entry.name), entry.name), None),
                    Kind::Function { .. } => {}
                }
            }
        }
    }
}
