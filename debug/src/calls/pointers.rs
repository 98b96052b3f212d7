//! Names for the pointers that a call is given, and for those that it finds through them.

use std::collections::HashMap;

use spellbound_emu::Machine;

use super::call::displaced;
use crate::disasm::REGISTER_NAMES;
use crate::peek::{ADDRESS_MASK, escaped};

/// How far from a pointer an address may lie, and still be said to come from it.
const REACH: std::ops::Range<i32> = -0x8000..0x2_0000;
/// Below this lie the exception vectors, and small numbers are likelier than pointers to them.
const MIN_POINTER: u32 = 0x400;
/// A name has at most this many brackets, one for each pointer that was followed.
const MAX_DEPTH: u8 = 3;
/// This bounds the table of a call that never returns.
const MAX_LOAD_SITES: usize = 1 << 16;

/// A pointer that an address was worked out from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Base {
    /// See [`Pointers`]. An absolute address in the code has no name.
    name: Option<u32>,
    value: u32,
}

/// An instruction that loads pointers from memory, and where it finds them.
struct LoadSite {
    /// The name of the record that holds them.
    holder: Option<u32>,
    /// The first place at which one was found, and its offset in the holder.
    address: u32,
    field: i32,
    depth: u8,
    /// They lie at several offsets, of which `field` is the lowest.
    is_table: bool,
    /// They come from the same field that the holder came from, so they are the links of a list.
    is_list: bool,
}

/// The pointers of one call. Each has a number as its name: 0 to 15 for the first value of a register, and from 16 on
/// for those that were loaded at one of the `sites`.
#[derive(Default)]
pub(super) struct Pointers {
    sites: Vec<LoadSite>,
    /// The name of each site, by its instruction and its holder.
    names: HashMap<(u32, Option<u32>), u32>,
}

pub(super) fn is_pointer(machine: &Machine, value: u32) -> bool {
    (MIN_POINTER..=ADDRESS_MASK).contains(&value) && machine.is_ram(value)
}

impl Base {
    pub fn fixed(value: u32) -> Self {
        Self { name: None, value }
    }

    pub fn register(number: usize, value: u32) -> Self {
        Self { name: Some(number as u32), value }
    }

    /// The register, if it is one's first value.
    pub fn as_register(self) -> Option<usize> {
        self.name.map(|name| name as usize).filter(|&number| number < REGISTER_NAMES.len())
    }

    fn offset(self, address: u32) -> i32 {
        (address & ADDRESS_MASK).wrapping_sub(self.value).cast_signed()
    }

    /// Of the parts of a sum, the pointer is the one nearest to the result.
    pub fn nearest(candidates: impl IntoIterator<Item = Option<Self>>, address: u32) -> Option<Self> {
        let within_reach = candidates.into_iter().flatten().filter(|base| REACH.contains(&base.offset(address)));
        within_reach.min_by_key(|base| base.offset(address).unsigned_abs())
    }
}

impl Pointers {
    fn load(&self, name: Option<u32>) -> Option<&LoadSite> {
        self.sites.get((name? as usize).checked_sub(REGISTER_NAMES.len())?)
    }

    /// The pointer `value`, which the instruction at `site` has read at an address that came from `holder`.
    pub fn found(&mut self, site: u32, holder: Option<Base>, address: u32, value: u32) -> Base {
        let field = holder.filter(|it| it.name.is_some()).map_or(address.cast_signed(), |it| it.offset(address));
        let holder = holder.and_then(|holder| holder.name);
        let outer = self.load(holder);
        let is_list = outer.is_some_and(|outer| outer.field == field && !outer.is_table);
        if is_list && outer.is_some_and(|outer| outer.is_list) {
            return Base { name: holder, value };
        }
        let depth = outer.map_or(0, |outer| outer.depth) + u8::from(!is_list);
        if depth > MAX_DEPTH || self.sites.len() >= MAX_LOAD_SITES {
            return Base::fixed(value);
        }
        // A list's links have one name, whoever reads them.
        let key = (if is_list { u32::MAX } else { site }, holder);
        let name = *self.names.entry(key).or_insert((REGISTER_NAMES.len() + self.sites.len()) as u32);
        match self.sites.get_mut(name as usize - REGISTER_NAMES.len()) {
            None => self.sites.push(LoadSite { holder, address, field, depth, is_table: false, is_list }),
            Some(load) if load.field != field => {
                load.is_table = true;
                (load.field, load.address) = (load.field, load.address).min((field, address));
            }
            Some(_) => {}
        }
        Base { name: Some(name), value }
    }

    /// A [`Run`](super::Run)'s base and offset.
    pub fn describe(&self, machine: &Machine, base: Option<Base>, address: u32) -> (Option<String>, i32) {
        if let Some((name, base)) = base.and_then(|base| Some((base.name?, base))) {
            return (Some(self.text(machine, name)), base.offset(address));
        }
        match machine.locate(address) {
            Some(location) => (Some(escaped(&location.module)), location.offset.cast_signed()),
            None => (None, address.cast_signed()),
        }
    }

    fn text(&self, machine: &Machine, name: u32) -> String {
        let Some(load) = self.load(Some(name)) else { return REGISTER_NAMES[name as usize].into() };
        let place = match load.holder.map(|holder| self.text(machine, holder)) {
            Some(holder) if load.is_list => return holder + "*",
            Some(holder) => displaced(&holder, load.field),
            None => match self.describe(machine, None, load.address) {
                (Some(module), offset) => displaced(&module, offset),
                (None, _) => format!("${:06x}", load.address),
            },
        };
        format!("[{place}{}]", if load.is_table { "+i" } else { "" })
    }
}
