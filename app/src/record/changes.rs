//! What the user changes before a call is made again.

use clap::Args;
use spellbound_debug::calls::{Call, Registers, Replay};
use spellbound_emu::Machine;

use super::choice::is_named;
use super::object;
use crate::call::expression::{Block, Names, Scope, check_name};
use crate::call::spec;
use spellbound_driver::Error;

const CONDITION_CODES: u32 = 0x1F;

#[derive(Args)]
#[command(next_help_heading = "Changes")]
pub struct Changes {
    /// Change this call, or every call of this function [default: the first that is replayed]
    #[arg(long, value_name = "N|NAME")]
    at: Option<String>,
    /// Set a register: d0 to d7, a0 to a6, or ccr
    #[arg(long, value_name = "d0=V")]
    reg: Vec<String>,
    /// Write to memory or the stack, such as sp+4=w:100 or a1=file:camera.bin
    #[arg(long, value_name = "ADDRESS=SPEC")]
    poke: Vec<String>,
    /// Put a new block in chip RAM, whose address is @NAME
    #[arg(long, value_name = "NAME=SPEC")]
    block: Vec<String>,
    /// Put this object of an .x3g file in place of the one that the call reads, such as Vehicles.x3g:2
    #[arg(long, value_name = "[ADDRESS=]FILE:N")]
    object: Vec<String>,
}

pub fn allocate(machine: &mut Machine, bytes: &[u8]) -> Result<u32, String> {
    let address = Replay::allocate(machine, bytes.len());
    let address = address.ok_or_else(|| format!("the guest has no {} bytes of chip RAM free", bytes.len()))?;
    machine.write_memory(address, bytes);
    Ok(address)
}

/// Makes `d0` to `a7` and `sp` stand for the present registers.
pub fn name_registers(names: &mut Names, machine: &Machine) {
    let Registers(values) = Registers::of(machine);
    let all = Registers::NAMES.into_iter().zip(values).chain([("sp", values[15])]);
    all.for_each(|(name, value)| names.set(name, value.into()));
}

fn each(flag: &str, values: &[String], mut act: impl FnMut(&str) -> Result<(), String>) -> Result<(), Error> {
    values.iter().try_for_each(|value| act(value).map_err(|cause| Error::input(format!("{flag} {value}: {cause}"))))
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.reg.is_empty() && self.poke.is_empty() && self.object.is_empty()
    }

    /// The numbers of the calls to change.
    pub fn targets(&self, calls: &[&Call]) -> Result<Vec<usize>, Error> {
        let Some(at) = &self.at else { return Ok(vec![calls[0].id]) };
        let chosen = calls.iter().filter(|call| at.parse() == Ok(call.id) || is_named(call, at));
        Some(chosen.map(|call| call.id).collect::<Vec<_>>()).filter(|ids| !ids.is_empty()).ok_or_else(|| {
            Error::input(format!(
                "--at {at}: no such call is replayed, unless as part of another; choose it with --call"
            ))
        })
    }

    /// Call it once, at the first call.
    pub fn place_blocks(&self, machine: &mut Machine, names: &mut Names) -> Result<(), Error> {
        name_registers(names, machine);
        each("--block", &self.block, |text| {
            let (name, spec) = text.split_once('=').ok_or("write a name and its content, such as p=w:1,2,3")?;
            check_name(name)?;
            let bytes = spec::bytes(spec, Scope { names, machine, is_measuring: true })?;
            names.blocks.retain(|block| block.name != name);
            names.blocks.push(Block { name: name.into(), address: allocate(machine, &bytes)?, length: bytes.len() });
            Ok(())
        })?;
        // A block may hold its own address, or a later block's.
        each("--block", &self.block, |text| {
            let (name, spec) = text.split_once('=').unwrap_or_default();
            let bytes = spec::bytes(spec, Scope::new(names, machine))?;
            let block = names.block(name).filter(|block| block.length == bytes.len());
            machine.write_memory(block.ok_or("it is given twice, or its size depends on an address")?.address, &bytes);
            Ok(())
        })
    }

    /// The CPU is at the call's first instruction, and `names` has the registers as they were recorded.
    pub fn apply(&self, machine: &mut Machine, replay: &mut Replay, names: &Names, call: &Call) -> Result<(), Error> {
        each("--object", &self.object, |text| {
            let (address, file) = text.split_once('=').map_or((None, text), |(address, file)| (Some(address), file));
            let within = address.map(|address| Scope::new(names, machine).sized(address, 4)).transpose()?;
            let new = object::load(machine, file)?;
            object::put_in(machine, replay, call, within, &new)
        })?;
        each("--poke", &self.poke, |text| {
            let (place, spec) = text.split_once('=').ok_or("write an address and its content, such as a0+2=w:100")?;
            let scope = Scope::new(names, machine);
            let (address, bytes) = (scope.sized(place, 4)?, spec::bytes(spec, scope)?);
            let mut addresses = (0..bytes.len() as u32).map(|index| address.wrapping_add(index));
            if let Some(outside) = addresses.find(|&address| !machine.is_ram(address)) {
                return Err(format!("there is no RAM at ${outside:06x}"));
            }
            let is_register = |word: &str| names.variables.iter().any(|(name, _)| name == word);
            match place.split(|c: char| !c.is_ascii_alphanumeric() && !"$@_".contains(c)).any(is_register) {
                true => replay.poke_temporarily(machine, address, &bytes),
                false => replay.poke(machine, address, &bytes),
            }
            Ok(())
        })?;
        each("--reg", &self.reg, |text| {
            let (name, value) = text.split_once('=').ok_or("write a register and a value, such as d0=30")?;
            let (value, mut registers) = (Scope::new(names, machine).sized(value, 4)?, Registers::of(machine));
            match Registers::NAMES[..15].iter().position(|it| it.eq_ignore_ascii_case(name)) {
                Some(number) => registers.0[number] = value,
                None if !name.eq_ignore_ascii_case("ccr") => return Err("give d0 to d7, a0 to a6, or ccr".into()),
                None if value > CONDITION_CODES => return Err("the condition codes are 0 to 31".into()),
                None => registers.0[16] = registers.0[16] & !CONDITION_CODES | value,
            }
            registers.load(machine, call.address);
            Ok(())
        })
    }
}
