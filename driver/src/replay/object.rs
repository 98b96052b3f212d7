//! Puts another object of an `.x3g` file in place of the one that a call reads.
//!
//! No signature is assumed. The old object is the `FORM VCDO` in memory that the call was recorded to read, and
//! whatever led the call to it is made to lead to the same part of the new one.

use std::ops::Range;
use std::path::Path;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::Setting;
use spellbound_debug::calls::{Call, Registers, Replay, Run};
use spellbound_emu::call::read_file;
use spellbound_emu::{ADDRESS_SPACE, Machine};
use spellbound_libs_shim::x3g::Group;

const BANK: usize = 1 << 16;
/// `FORM`, a size and a type.
const FORM_HEADER: usize = 12;

/// The bytes of `FILE:N`. The file is the media's, or else the host's.
pub fn load(context: &Context, machine: &Machine, text: &str) -> Result<Vec<u8>> {
    let numbered = text.rsplit_once(':').and_then(|(name, number)| Some((name, number.parse().ok()?)));
    let (name, number) = numbered.unwrap_or((text, 0));
    let file = match machine.media().map(|media| read_file(media, name)) {
        Some(Ok(file)) if !name.starts_with(['.', '/']) => file,
        Some(Err(error)) if !Path::new(name).exists() => return Err(Error::input(error)),
        _ => context.read_file(Path::new(name), ADDRESS_SPACE as u64)?,
    };
    let count = Group::parse(&file).map_err(|error| Error::input(error).within(name))?.objects.len();
    let object = forms(&file, b"VCDO").nth(number).filter(|_| number < count);
    let object = object.ok_or_else(|| Error::input(format!("{name} has {count} objects, which count from 0")))?;
    Ok(file[object].to_vec())
}

/// The CPU is at the call's first instruction. `within` is an address in the old object.
pub fn replace(
    context: &Context,
    machine: &mut Machine,
    replay: &mut Replay,
    call: &Call,
    within: Option<u32>,
    new: &[u8],
) -> Result<()> {
    let memory = ram(machine);
    let old = object_read(context, &memory, call, within)?;
    let group = forms(&memory, b"O3DG").find(|group| group.contains(&old.start));
    let parts: Vec<_> = pointer_targets(&memory[old.clone()]).zip(pointer_targets(new)).collect();
    // What a pointer, or an offset from `base`, leads to in the new object.
    let part = |value: u32, base: usize| {
        let place = value.wrapping_add(base as u32) as usize;
        parts.iter().find(|(from, _)| old.start + from == place).map(|&(_, to)| to.wrapping_sub(base) as u32)
    };
    let mut registers = Registers::of(machine);
    let in_registers: Vec<_> = (0..15).filter_map(|number| Some((number, part(registers.0[number], 0)?))).collect();
    let longs = call.reads.iter().flat_map(Run::longs).filter(|&(address, _)| !old.contains(&(address as usize)));
    let leads_there = |(address, value)| {
        let table = group.as_ref().filter(|group| group.contains(&(address as usize)));
        Some((address, part(value, 0).or_else(|| part(value, table?.start))?))
    };
    let in_memory: Vec<_> = longs.filter_map(leads_there).collect();

    if in_registers.is_empty() && in_memory.is_empty() {
        if new.len() > old.len() {
            let (start, room, advice) = (old.start, old.len(), alternative(context));
            return Err(Error::Input(format!(
                "no pointer to the object at ${start:06x} is found, and its {room} bytes are too few to hold the new \
                 one; {advice}"
            )));
        }
        replay.poke(machine, old.start as u32, new);
        return Ok(());
    }
    let start = Replay::allocate(machine, new).map_err(Error::input)?;
    in_registers.into_iter().for_each(|(number, part)| registers.0[number] = start.wrapping_add(part));
    registers.load(machine, call.address);
    for (address, part) in in_memory {
        replay.poke_temporarily(machine, address, &start.wrapping_add(part).to_be_bytes());
    }
    Ok(())
}

/// The object that holds an address, or else the only one that the call read.
fn object_read(context: &Context, memory: &[u8], call: &Call, within: Option<u32>) -> Result<Range<usize>> {
    let is_it = |object: &Range<usize>| match within {
        Some(address) => object.contains(&(address as usize)),
        None => call.reads.iter().any(|run| object.contains(&(run.address as usize))),
    };
    Err(Error::Input(match &forms(memory, b"VCDO").filter(is_it).collect::<Vec<_>>()[..] {
        [object] => return Ok(object.clone()),
        [] if within.is_some() => "there is no FORM VCDO at that address".into(),
        [] => {
            let at = context.setting(Setting::At);
            format!("call {} reads no FORM VCDO; choose another with {at}, or {}", call.id, alternative(context))
        }
        several => {
            let places: Vec<_> = several.iter().map(|object| format!("{:#x}", object.start)).collect();
            format!("call {} reads the objects at {}; say which, as ADDRESS=FILE:N", call.id, places.join(", "))
        }
    }))
}

/// The advice for when an object cannot be exchanged.
fn alternative(context: &Context) -> String {
    format!("use {} and {}", context.setting(Setting::Block), context.setting(Setting::Poke))
}

/// The address space, with zeros where there is no RAM.
fn ram(machine: &Machine) -> Vec<u8> {
    let banks = (0..ADDRESS_SPACE).step_by(BANK).filter(|&bank| machine.is_ram(bank as u32));
    let mut memory = Vec::new();
    for bank in banks {
        memory.resize(bank + BANK, 0);
        machine.read_memory(bank as u32, &mut memory[bank..]);
    }
    memory
}

/// Where each complete IFF `FORM` of a type lies.
fn forms(bytes: &[u8], kind: &[u8; 4]) -> impl Iterator<Item = Range<usize>> {
    let starts = (0..bytes.len().saturating_sub(FORM_HEADER)).step_by(2).filter(|&at| bytes[at] == b'F');
    starts
        .filter(move |&at| bytes[at..].starts_with(b"FORM") && bytes[at + 8..].starts_with(kind))
        .filter_map(|at| Some(at..chunk_end(bytes, at).filter(|&end| (at + FORM_HEADER..=bytes.len()).contains(&end))?))
}

fn chunk_end(bytes: &[u8], start: usize) -> Option<usize> {
    (start + 8).checked_add(u32::from_be_bytes(*bytes.get(start + 4..)?.first_chunk()?) as usize)
}

/// The places in an object that a pointer may stand for: its header, its vertices and its faces.
fn pointer_targets(object: &[u8]) -> impl Iterator<Item = usize> {
    let chunks = || std::iter::successors(Some(FORM_HEADER), |&at| chunk_end(object, at)?.checked_next_multiple_of(2));
    let find = |id| chunks().find(|&at| object.get(at..).is_some_and(|rest| rest.starts_with(id))).unwrap_or(0);
    let (vertices, faces) = (find(b"EXVL"), find(b"PLST"));
    [0, 8, vertices, vertices + 8, vertices + 10, faces, faces + 8].into_iter()
}
