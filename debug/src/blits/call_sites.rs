//! Naming the code that made a write, and the library call that it was made in.
//!
//! Both take far longer than a small blit does to emulate, so the answers are cached.

use std::collections::BTreeMap;
use std::sync::Arc;

use spellbound_emu::{Activity, Agent, Blit, Machine, Step};

use super::record::{BlitStart, CodeLocation, LibraryCall};
use crate::peek::{ADDRESS_MASK, Peek};
use crate::symbols::{OS_TRAP, Symbols};
use crate::unwind::{self, Found};
use spellbound_amiga::system::{Exec, Library};

const MAX_CACHE_ENTRIES: usize = 1 << 14;
/// The most call paths that are cached for one instruction and stack pointer.
const MAX_PATHS: usize = 16;
const SEARCHED_BYTES: u32 = 8192;
/// The built-in OS keeps little on the stack.
const OS_SEARCHED_BYTES: u32 = 256;
/// `JSR d(An)`, less the register.
const JSR_DISPLACED: u16 = 0x4ea8;

/// A library call. It stays valid for as long as each stack slot in `returns` holds its return address.
struct CallPath {
    returns: Vec<(u32, u32)>,
    call: Arc<LibraryCall>,
}

#[derive(Default)]
pub struct CallSites {
    symbols: Symbols,
    module_changes: u64,
    /// The key is an address and the long that is there, since code outside every module may be replaced.
    places: BTreeMap<(u32, u32), Arc<CodeLocation>>,
    paths: BTreeMap<(u32, u32), Vec<CallPath>>,
}

impl CallSites {
    /// The machine must be just after the step in which the blit started.
    pub fn started(&mut self, machine: &Machine, step: &Step, frame: u64, at: &Activity, blit: Blit) -> BlitStart {
        let place = self.place(machine, step, blit.by);
        let is_called = place.in_library && matches!(blit.by, Agent::Cpu | Agent::Os);
        let call = is_called.then(|| self.call(machine, &place, blit.by));
        BlitStart { blit, frame, beam: at.beam, time: at.time, place, call }
    }

    /// Where the CPU, the OS or the Copper was when it made a write in this step.
    pub fn place(&mut self, machine: &Machine, step: &Step, by: Agent) -> Arc<CodeLocation> {
        let changes = machine.module_changes();
        if changes != self.module_changes || self.places.len() + self.paths.len() > MAX_CACHE_ENTRIES {
            (self.module_changes, self.places, self.paths) = (changes, BTreeMap::new(), BTreeMap::new());
        }
        let address = match by {
            Agent::Copper(address) => address,
            Agent::Os => step.os_function.unwrap_or(step.pc),
            _ => step.pc,
        };
        let describe = || CodeLocation {
            address,
            location: self.symbols.place(machine, address),
            symbol: self.symbols.label(machine, address),
            instruction: machine.instruction(address).filter(|_| by == Agent::Cpu).map(|it| it.to_string()),
            in_library: library_at(machine, address).is_some(),
        };
        self.places.entry((address, machine.long(address))).or_insert_with(|| Arc::new(describe())).clone()
    }

    fn call(&mut self, machine: &Machine, place: &CodeLocation, by: Agent) -> Arc<LibraryCall> {
        let sp = machine.registers().a[7];
        let paths = self.paths.entry((place.address, sp)).or_default();
        let holds = |path: &&CallPath| path.returns.iter().all(|&(slot, address)| machine.long(slot) == address);
        if let Some(path) = paths.iter().find(holds) {
            return path.call.clone();
        }
        let find = if by == Agent::Os { call_by_searching } else { call_by_unwinding };
        let path = find(&self.symbols, machine, place, sp);
        paths.truncate(MAX_PATHS);
        paths.insert(0, path);
        paths[0].call.clone()
    }
}

/// A function of the built-in OS is named by its stub. Its caller is searched for, since the frames that it keeps on
/// the stack are not code that the unwinder could follow.
fn call_by_searching(symbols: &Symbols, machine: &Machine, place: &CodeLocation, sp: u32) -> CallPath {
    let library = library_at(machine, place.address);
    let module = library.map(|it| it.name()).unwrap_or_default();
    let is_other_os_module =
        |address| machine.locate(address).is_some_and(|it| it.module != module && Symbols::is_os_module(&it.module));
    // A saved register can hold a stub's address too, as A5 does from a program's entry on. In a suspended function's
    // frame, the stub comes two longs after the address of the trap that resumes it.
    let is_trap = |address| machine.word(address) == OS_TRAP;
    let is_os_caller = |slot: u32, address| {
        is_other_os_module(address) && (!is_trap(address) || is_trap(machine.long(slot.wrapping_sub(8))))
    };
    let is_return = |&(slot, address): &(u32, u32)| {
        address <= ADDRESS_MASK && (lvo_before(machine, address).is_some() || is_os_caller(slot, address))
    };
    let slots = (0..OS_SEARCHED_BYTES).step_by(2).map(|offset| sp.wrapping_add(offset));
    let found = slots.map(|slot| (slot, machine.long(slot))).find(is_return);
    let name = library.and_then(|library| {
        let by_stub = library.vectors().find(|&lvo| library.function(lvo.into()) & ADDRESS_MASK == place.address);
        let lvo = by_stub.or_else(|| called(machine, library, found?.1))?;
        Some(symbols.lvo_name(machine, library, lvo))
    });
    let name = name.unwrap_or_else(|| module.clone());
    let caller = found.map(|(_, address)| symbols.place(machine, address));
    CallPath { returns: found.into_iter().collect(), call: Arc::new(LibraryCall { name, caller }) }
}

fn library_at(machine: &Machine, address: u32) -> Option<Library<'_>> {
    let module = machine.locate(address)?.module;
    Exec::of(machine)?.library(&module)
}

/// The offset in the `JSR` before a return address, if it could be an LVO.
fn lvo_before(machine: &Machine, address: u32) -> Option<i16> {
    let offset = machine.word(address.wrapping_sub(2)) as i16;
    let is_call = address.is_multiple_of(2) && machine.word(address.wrapping_sub(4)) & !7 == JSR_DISPLACED;
    (is_call && offset < 0 && offset % 6 == 0).then_some(offset)
}

fn called(machine: &Machine, library: Library, returns_to: u32) -> Option<i16> {
    lvo_before(machine, returns_to).filter(|&offset| library.has_vector(offset.into()))
}

/// Goes up the stack to the first call that entered a library, from outside it, through its jump table.
fn call_by_unwinding(symbols: &Symbols, machine: &Machine, place: &CodeLocation, sp: u32) -> CallPath {
    let pc = place.address;
    let name_at = |address| machine.locate(address).map(|it| it.module);
    let mut call = LibraryCall { name: library_at(machine, pc).map(|it| it.name()).unwrap_or_default(), caller: None };
    let (mut returns, mut inner) = (Vec::new(), pc);
    let mut slots = (0..SEARCHED_BYTES).step_by(2).map(|offset| sp.wrapping_add(offset));
    for (address, _) in unwind::frames(machine).into_iter().skip(1).take_while(|&(_, how)| how != Found::Interrupted) {
        let Some(library) = library_at(machine, inner) else { break };
        let Some(slot) = slots.find(|&slot| machine.long(slot) == address) else { break };
        returns.push((slot, address));
        if name_at(address) != name_at(inner) {
            let caller = Some(symbols.place(machine, address));
            if let Some(offset) = called(machine, library, address) {
                call = LibraryCall { name: symbols.lvo_name(machine, library, offset), caller };
                break;
            }
            call.caller = call.caller.or(caller);
        }
        inner = address;
    }
    CallPath { returns, call: Arc::new(call) }
}
