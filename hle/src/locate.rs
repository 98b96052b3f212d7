//! Which module an address belongs to.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use spellbound_amiga::Ptr;

use crate::context::Context;
use crate::{modules, rom};

/// A place in a loaded file or a ROM module. It is shown as `math.library+0x182`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The file's name without its directory, or the ROM module's name.
    pub module: String,
    /// Bytes from the start of the first hunk, as if the hunks lay end to end.
    pub offset: u32,
}

impl Location {
    /// A place in a module.
    pub fn new(module: String, offset: u32) -> Self {
        Self { module, offset }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}+{:#x}", self.module, self.offset)
    }
}

/// An address with its [`Location`], if it lies in a module. It is shown as that, or else as `$00f000`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The address.
    pub address: u32,
    /// Where it lies in a loaded file or a ROM module.
    pub location: Option<Location>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.location {
            Some(location) => location.fmt(f),
            None => write!(f, "${:06x}", self.address),
        }
    }
}

/// A file in memory, or a ROM module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadedModule {
    /// As in [`Location::module`].
    pub name: String,
    /// In the file's order.
    pub hunks: Vec<LoadedHunk>,
}

/// One hunk of a [`LoadedModule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadedHunk {
    /// Where its first byte is.
    pub address: u32,
    /// In bytes.
    pub size: u32,
    /// The [`Location::offset`] of its first byte.
    pub offset: u32,
}

impl LoadedModule {
    /// A module with these hunks.
    pub fn new(name: String, hunks: Vec<LoadedHunk>) -> Self {
        Self { name, hunks }
    }

    /// Where the byte at this offset is.
    pub fn address_of(&self, offset: u32) -> Option<u32> {
        let hunk = self.hunks.iter().find(|hunk| offset.wrapping_sub(hunk.offset) < hunk.size)?;
        Some(hunk.address.wrapping_add(offset.wrapping_sub(hunk.offset)))
    }
}

/// The hunks that are loaded, by the address of their first byte.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Segments {
    hunks: BTreeMap<u32, Hunk>,
    pub changes: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Hunk {
    size: u32,
    start: Location,
}

impl Segments {
    pub fn insert(&mut self, address: u32, size: u32, module: &str, offset: u32) {
        self.changes = self.changes.wrapping_add(1);
        // A program may have freed hunks without telling dos.library.
        while let Some((&stale, hunk)) = self.hunks.range(..address.saturating_add(size)).next_back()
            && stale.saturating_add(hunk.size) > address
        {
            self.hunks.remove(&stale);
        }
        self.hunks.insert(address, Hunk { size, start: Location { module: module.into(), offset } });
    }

    pub fn remove(&mut self, address: u32) {
        self.changes = self.changes.wrapping_add(1);
        self.hunks.remove(&address);
    }

    pub fn starts_at(&self, address: u32) -> bool {
        self.hunks.contains_key(&address)
    }

    /// The end of a hunk counts as inside it: a return address may point there.
    pub fn locate(&self, address: u32) -> Option<Location> {
        let (start, hunk) = self.hunks.range(..=address).next_back()?;
        let within = address - start;
        (within <= hunk.size)
            .then(|| Location { module: hunk.start.module.clone(), offset: hunk.start.offset.wrapping_add(within) })
    }

    /// A file that is loaded twice is listed twice.
    pub fn modules(&self) -> Vec<LoadedModule> {
        let mut found: Vec<LoadedModule> = Vec::new();
        for (&address, Hunk { size, start }) in &self.hunks {
            let hunk = LoadedHunk { address, size: *size, offset: start.offset };
            let lacks_it = |module: &&mut LoadedModule| {
                module.name == start.module && module.hunks.iter().all(|other| other.offset != hunk.offset)
            };
            match found.iter_mut().find(lacks_it) {
                Some(module) => module.hunks.push(hunk),
                None => found.push(LoadedModule::new(start.module.clone(), vec![hunk])),
            }
        }
        found.iter_mut().for_each(|module| module.hunks.sort_by_key(|hunk| hunk.offset));
        found
            .extend(modules::MODULES.iter().map(|module| LoadedModule::new(module.name.into(), vec![module.extent()])));
        found
    }

    pub fn locate_with_rom(&self, address: u32) -> Option<Location> {
        match rom::module_at(address) {
            Some((slot, offset)) => Some(Location { module: modules::in_slot(slot)?.name.into(), offset }),
            None => self.locate(address),
        }
    }
}

impl Context<'_> {
    pub fn place(&self, address: Ptr) -> Place {
        Place { address: address.address(), location: self.state.segments.locate_with_rom(address.address()) }
    }
}
