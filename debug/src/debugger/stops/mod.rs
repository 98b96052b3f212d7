//! Breakpoints, watchpoints and catchpoints, and finding which of them a step has met.

mod commands;
mod point;
mod report;

use spellbound_amiga::custom;
use std::ops::Range;

use spellbound_emu::{Access, Activity, Agent, BeamPosition, Happening, LoadedModule, Machine, Step, StepKind, Watch};

use crate::symbols::Symbols;
pub use commands::{COMMANDS, EVENTS};
use point::{Kind, Point, Scene};
pub use report::Hit;
use spellbound_amiga::system::Library;

#[derive(Default)]
pub struct Stops {
    points: Vec<Point>,
    pub last_number: u32,
    /// The numbers of the points that ended the last run.
    pub met: Vec<u32>,
    /// The machine at the last check.
    seen: Seen,
    /// The PC and stack pointer, if the last check found the CPU at a breakpoint.
    at_breakpoint: Option<(u32, u32)>,
    /// The same, if an interrupt then came first. Its return is no new arrival.
    interrupted: Option<(u32, u32)>,
}

#[derive(Default)]
struct Seen {
    moment: u64,
    beam: BeamPosition,
    module_changes: u64,
    modules: Vec<LoadedModule>,
}

/// A write to memory, or one by the Copper to a register. The CPU's writes to registers are writes to memory too.
pub fn written(what: &Happening) -> Option<Access> {
    match *what {
        Happening::Write(write) => Some(write),
        Happening::RegisterWrite(Access { by: by @ Agent::Copper(_), address, size, value, old, .. }) => {
            Some(Access::new(by, custom::BASE + address, size, value, old))
        }
        _ => None,
    }
}

pub fn overlaps(access: &Access, range: &Range<u32>) -> bool {
    access.address < range.end && range.start < access.address.saturating_add(access.size.into())
}

fn position(machine: &Machine) -> (u32, u32) {
    (machine.pc(), machine.registers().a[7])
}

impl Stops {
    fn enabled(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().filter(|point| point.enabled)
    }

    pub fn is_any_enabled(&self) -> bool {
        self.enabled().next().is_some()
    }

    pub fn remove(&mut self, number: u32) {
        self.points.retain(|point| point.number != number);
    }

    /// Where the breakpoints are now.
    pub fn addresses(&self) -> impl Iterator<Item = u32> {
        self.enabled().filter(|point| matches!(point.kind, Kind::Break)).flat_map(Point::addresses)
    }

    /// Whether it is enough to look at the breakpoints' addresses, at OS calls and at what is observed.
    pub fn may_hurry(&self) -> bool {
        self.at_breakpoint.is_none() && self.enabled().all(Point::may_hurry)
    }

    /// The CPU has been taken from here by an interrupt.
    pub fn pass_once(&mut self, pc: u32, sp: u32) {
        self.interrupted = Some((pc, sp));
    }

    /// Prepares for a run in either direction, and has the machine observe what the points need.
    pub fn begin(&mut self, machine: &mut Machine, symbols: &Symbols) {
        self.start_afresh(machine, symbols);
        let is_at_one = self.addresses().any(|address| address == machine.pc());
        self.at_breakpoint = is_at_one.then(|| position(machine));
        let mut watch = Watch::default();
        self.enabled().for_each(|point| point.observe(&mut watch));
        machine.observe(watch);
    }

    fn start_afresh(&mut self, machine: &Machine, symbols: &Symbols) {
        let (moment, beam, module_changes) = (machine.moment(), machine.beam(), machine.module_changes());
        self.seen = Seen { moment, beam, module_changes, modules: machine.modules() };
        symbols.recheck();
        self.points.iter_mut().for_each(|point| point.resolve(machine, symbols));
    }

    /// The points that the last step has met, and whose conditions hold.
    pub fn check(&mut self, machine: &mut Machine, symbols: &Symbols, step: &Step) -> Vec<Hit> {
        if self.points.is_empty() {
            return Vec::new();
        }
        let activity: Vec<Activity> = machine.take_activity().collect();
        let machine = &*machine;
        // A search of the past has gone on to an earlier stretch.
        if machine.moment() < self.seen.moment {
            self.start_afresh(machine, symbols);
            (self.at_breakpoint, self.interrupted) = (None, None);
        }
        let vector = Library::with_vector(machine, machine.registers().a[6], machine.pc());
        let loaded = self.follow_modules(machine, symbols, step, vector.is_some());
        let beam = std::mem::replace(&mut self.seen.beam, machine.beam());
        self.seen.moment = machine.moment();
        let arrived = self.has_arrived(machine, step);
        let scene = Scene { machine, symbols, step, activity: &activity, loaded: &loaded, beam, vector, arrived };
        self.enabled().filter_map(|point| point.check(&scene)).collect()
    }

    /// Finds the points' addresses again if they may have moved, and gives the modules that are new.
    fn follow_modules(
        &mut self,
        machine: &Machine,
        symbols: &Symbols,
        step: &Step,
        at_vector: bool,
    ) -> Vec<LoadedModule> {
        let changed =
            std::mem::replace(&mut self.seen.module_changes, machine.module_changes()) != machine.module_changes();
        let libraries_may_differ = step.kind == StepKind::OsHandler || step.frame_ended || at_vector;
        if changed || libraries_may_differ {
            let stale = self.points.iter_mut().filter(|point| changed || point.follows_libraries());
            stale.for_each(|point| point.resolve(machine, symbols));
        }
        if !changed {
            return Vec::new();
        }
        let before = std::mem::replace(&mut self.seen.modules, machine.modules());
        let is_new = |module: &&LoadedModule| {
            !before.iter().any(|old| old.name == module.name && old.hunks.iter().any(|it| module.hunks.contains(it)))
        };
        self.seen.modules.iter().filter(is_new).cloned().collect()
    }

    /// Whether the CPU has newly come to its next instruction.
    fn has_arrived(&mut self, machine: &Machine, step: &Step) -> bool {
        if step.kind == StepKind::Slept {
            return false;
        }
        if let Some(place) = self.at_breakpoint.take().filter(|_| step.kind == StepKind::Interrupt) {
            self.interrupted = Some(place);
        }
        let pc = machine.pc();
        let is_at_one = self.addresses().any(|address| address == pc);
        self.at_breakpoint = is_at_one.then(|| position(machine));
        self.interrupted.take_if(|&mut place| place.0 == pc && place == position(machine)).is_none()
    }

    /// Counts the hits of a run forwards, and gives those that are not to be ignored.
    pub fn count(&mut self, mut hits: Vec<Hit>) -> Vec<Hit> {
        hits.retain(|hit| {
            self.points.iter_mut().find(|point| point.number == hit.number).is_some_and(|point| {
                point.hits += 1;
                let ignored = point.ignore;
                point.ignore = ignored.saturating_sub(1);
                ignored == 0
            })
        });
        hits
    }
}
