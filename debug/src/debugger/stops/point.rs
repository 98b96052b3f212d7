//! One reason to stop.

use spellbound_amiga::custom;
use spellbound_emu::{Activity, BeamPosition, Happening, LoadedModule, Machine, Step, Watch};

use super::report::{Cause, Hit};
use super::{overlaps, written};
use crate::debugger::Error;
use crate::expression::{Expression, Parser};
use crate::notes::Value;
use crate::peek::{ADDRESS_MASK, Peek, escaped};
use crate::symbols::Symbols;
use crate::trace::{exception_name, is_interrupt};
use spellbound_amiga::system::Library;

const PRIVILEGE: u8 = 8;

pub struct Point {
    pub number: u32,
    pub kind: Kind,
    /// What follows the command's name in `info breakpoints`.
    pub text: String,
    /// Of a breakpoint or watchpoint.
    pub place: Option<Place>,
    pub condition: Option<(String, Expression)>,
    pub enabled: bool,
    pub temporary: bool,
    pub hits: u64,
    /// How many more hits to pass over.
    pub ignore: u32,
}

pub enum Kind {
    Break,
    Watch {
        length: u32,
        reads: bool,
        writes: bool,
    },
    Load(Option<String>),
    /// A library, and a function's name or offset.
    Call(Option<String>, Option<String>),
    Exception(Option<u8>),
    Interrupt(Option<u8>),
    Beam(BeamPosition),
    Frame(Option<u64>),
    Blit(Option<u64>),
}

/// An address that may come, go and move with a module.
pub struct Place {
    /// As typed, unless it was worked out once and for all.
    pub text: Option<String>,
    /// `[a0]` then means the address in A0, and not the one that is stored there.
    pub is_data: bool,
    pub follows_libraries: bool,
    /// One for each copy of the module that is loaded.
    pub addresses: Vec<u32>,
}

/// A machine just after a step.
pub struct Scene<'a> {
    pub machine: &'a Machine,
    pub symbols: &'a Symbols,
    pub step: &'a Step,
    pub activity: &'a [Activity],
    pub loaded: &'a [LoadedModule],
    /// Before the step.
    pub beam: BeamPosition,
    /// The jump table entry that the CPU is at.
    pub vector: Option<(Library<'a>, i16)>,
    pub arrived: bool,
}

impl Place {
    /// The address that a value stands for, and whether that came from registers or memory.
    pub fn address_of(&self, value: &Value) -> (u32, bool) {
        match value.address.filter(|_| self.is_data) {
            Some(address) => (address, value.is_volatile),
            None => (value.number & ADDRESS_MASK, value.has_volatile_number()),
        }
    }

    pub fn resolve(&mut self, machine: &Machine, symbols: &Symbols) -> Result<(), Error> {
        let Some(text) = &self.text else { return Ok(()) };
        self.addresses.clear();
        let (address, _) = self.address_of(&Parser::new(text, machine)?.argument()?.value(machine, symbols)?);
        self.addresses.push(address);
        if let Some(location) = machine.locate(address) {
            let copies = machine.modules().into_iter().filter(|module| module.name == location.module);
            self.addresses
                .extend(copies.filter_map(|copy| copy.address_of(location.offset)).filter(|&it| it != address));
        }
        Ok(())
    }
}

impl Point {
    pub fn title(&self) -> String {
        let kind = match self.kind {
            Kind::Break => "Breakpoint",
            Kind::Watch { .. } => "Watchpoint",
            _ => "Catchpoint",
        };
        format!("{kind} {}", self.number)
    }

    pub fn addresses(&self) -> impl Iterator<Item = u32> {
        self.place.iter().flat_map(|place| &place.addresses).copied()
    }

    pub fn follows_libraries(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.follows_libraries)
    }

    /// A place that cannot be found is pending until it can.
    pub fn resolve(&mut self, machine: &Machine, symbols: &Symbols) {
        self.place.iter_mut().for_each(|place| drop(place.resolve(machine, symbols)));
    }

    pub fn may_hurry(&self) -> bool {
        match self.kind {
            // Under a ROM nothing but the call itself tells of a new library.
            Kind::Break => !self.follows_libraries() || self.addresses().next().is_some(),
            Kind::Load(_) | Kind::Frame(_) | Kind::Blit(_) => true,
            _ => false,
        }
    }

    pub fn observe(&self, watch: &mut Watch) {
        match self.kind {
            Kind::Watch { reads, writes, length } => {
                watch.cpu_reads |= reads;
                watch.blitter_reads |= reads;
                watch.cpu_writes |= writes;
                watch.dma_writes |= writes;
                watch.register_writes |= writes && self.addresses().any(|address| address + length > custom::BASE);
            }
            Kind::Blit(_) => watch.blits = true,
            _ => {}
        }
    }

    /// A condition that cannot be worked out stops the run, and says why.
    pub fn check(&self, scene: &Scene) -> Option<Hit> {
        let (cause, machine) = (self.cause(scene)?, scene.machine);
        let complaint = match self.condition.as_ref().map(|(_, condition)| condition.evaluate(machine, scene.symbols)) {
            Some(Ok(0)) => return None,
            Some(Err(error)) => Some(error.into()),
            _ => None,
        };
        let place = scene.symbols.describe(machine, scene.step.pc);
        Some(Hit { number: self.number, title: self.title(), cause, place, complaint })
    }

    fn cause(&self, scene: &Scene) -> Option<Cause> {
        let Scene { machine, symbols, step, .. } = *scene;
        let mut happenings = scene.activity.iter().map(|activity| &activity.what);
        let taken = || Some(format!("{}, at {}", exception_name(step.exception?), symbols.describe(machine, step.pc)));
        let text = match &self.kind {
            Kind::Break if scene.arrived && self.addresses().any(|address| address == machine.pc()) => {
                format!("at {}", symbols.describe(machine, machine.pc()))
            }
            Kind::Break => return None,
            &Kind::Watch { length, reads, writes } => {
                let accesses = happenings.filter_map(|what| match what {
                    Happening::Read(read) => reads.then_some((*read, false)),
                    _ => written(what).filter(|_| writes).map(|write| (write, true)),
                });
                let is_watched = |access: &_| self.addresses().any(|start| overlaps(access, &(start..start + length)));
                let accesses: Vec<_> = accesses.filter(|(access, _)| is_watched(access)).collect();
                return (!accesses.is_empty()).then_some(Cause::Accesses(accesses));
            }
            Kind::Load(name) => {
                let is_it =
                    |module: &&LoadedModule| name.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(&module.name));
                let module = scene.loaded.iter().find(is_it)?;
                format!("{} has been loaded at ${:06x}", escaped(&module.name), module.hunks.first()?.address)
            }
            Kind::Call(library, function) => call(scene, library.as_deref(), function.as_deref())?,
            Kind::Exception(wanted) => {
                // A ROM enters supervisor mode by a privilege violation.
                let is_routine = |vector| is_interrupt(vector) || vector == PRIVILEGE && !machine.is_ram(step.pc);
                step.exception.filter(|&vector| wanted.map_or(!is_routine(vector), |it| it == vector)).and(taken())?
            }
            Kind::Interrupt(level) => {
                let is_it = |&vector: &u8| is_interrupt(vector) && level.is_none_or(|level| vector == 24 + level);
                step.exception.filter(is_it).and(taken())?
            }
            &Kind::Beam(wanted) => {
                let now = machine.beam();
                let (was_before, is_past) = (scene.beam < wanted, wanted <= now);
                let has_wrapped = now < scene.beam;
                let has_crossed = if has_wrapped { was_before || is_past } else { was_before && is_past };
                has_crossed
                    .then(|| format!("the beam is at {},{} in frame {}", now.line, now.clock, machine.frames()))?
            }
            Kind::Frame(wanted) if step.frame_ended && wanted.is_none_or(|frame| frame == machine.frames()) => {
                format!("frame {} begins", machine.frames())
            }
            Kind::Frame(_) => return None,
            Kind::Blit(wanted) => {
                return happenings.find_map(|what| match what {
                    Happening::BlitStarted(blit) if wanted.is_none_or(|id| id == blit.id) => Some(Cause::Blit(*blit)),
                    _ => None,
                });
            }
        };
        Some(Cause::Text(text))
    }
}

fn call(scene: &Scene, wanted_library: Option<&str>, wanted_function: Option<&str>) -> Option<String> {
    let (Scene { machine, symbols, .. }, (library, offset)) = (scene, scene.vector.filter(|_| scene.arrived)?);
    let (library_name, name) = (library.name(), symbols.vector_name(machine, library, offset));
    let is_function = |it: &str| it == offset.to_string() || name[library_name.len() + 1..].eq_ignore_ascii_case(it);
    let is_library =
        wanted_library.map_or(Symbols::is_os_module(&library_name), |it| it.eq_ignore_ascii_case(&library_name));
    let is_it = (is_library || wanted_library.is_none() && wanted_function.is_some())
        && wanted_function.is_none_or(is_function);
    is_it.then(|| {
        format!("{name} is called, to return to {}", symbols.describe(machine, machine.long(machine.registers().a[7])))
    })
}
