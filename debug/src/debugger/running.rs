//! Running forwards.

use spellbound_emu::{Fault, Machine, Step, StepKind};
use spellbound_media::text::counted;

use super::commands::Command;
use super::{Debugger, Outcome, no_arguments};
use crate::disasm::Operation;
use crate::known_registers::KnownRegisters;
use crate::peek::{ADDRESS_MASK, Peek, SUPERVISOR};
use crate::trace::{Before, flags, listing};
use spellbound_amiga::system::Exec;

pub const COMMANDS: &[Command] = &[
    Command::new(
        &["continue", "c", "run", "r"],
        "[N]",
        "Run until something stops it\n\
         That is a breakpoint, a watchpoint or a catchpoint (the Nth, if N is given), Ctrl-C, a fault, the guest's\n\
         end, or the limit set by --frames.",
        continue_running,
    )
    .repeating(),
    Command::new(
        &["step", "s", "stepi", "si"],
        "[N]",
        "Run N steps, and show what each changes\n\
         A step is an instruction, the entry to an interrupt, a function of the built-in OS, or a wait. Breakpoints do\n\
         not stop it, so \"back N\" undoes it exactly. Of many steps only the last are shown.",
        step,
    )
    .repeating(),
    Command::new(&["next", "n", "nexti", "ni"], "[N]", "Run N instructions, passing over calls and interrupts", next)
        .repeating(),
    Command::new(&["finish", "fin"], "", "Run until the present function has returned", finish).repeating(),
    Command::new(
        &["until", "u", "advance"],
        "LOCATION",
        "Run to a location\nIt is \"tbreak\" and \"continue\", and the breakpoint goes whatever ends the run.",
        until,
    ),
    Command::new(&["frame", "frames"], "[N]", "Run to the end of this frame, or of the Nth", frames).repeating(),
    Command::new(&["trace"], "on|off", "Log every instruction that is run, as --trace cpu does", |debugger, text| {
        debugger.tracing = ["off", "on"].iter().position(|&it| it == text).ok_or("say \"trace on\" or \"trace off\"")? == 1;
        Ok(())
    }),
];

/// How many steps of a long `step` or `next` are shown.
const SHOWN: u32 = 100;

/// Where a run is going, if nothing stops it sooner.
enum Goal<'a> {
    None,
    /// It is asked at the end of each frame, and now and then between.
    Coarse(&'a dyn Fn(&Machine) -> bool),
    /// It is asked after each step.
    Exact(&'a mut dyn FnMut(&Machine) -> bool),
}

/// Tells one activation of some code from another's: the task, the mode, and the stack pointer.
#[derive(Clone, Copy)]
struct Depth {
    context: (Option<u32>, u16),
    sp: u32,
}

impl Depth {
    fn of(machine: &Machine) -> Self {
        let (registers, task) = (machine.registers(), Exec::of(machine).map(|exec| exec.this_task().address()));
        Self {
            context: (task.filter(|_| registers.sr & SUPERVISOR == 0), registers.sr & SUPERVISOR),
            sp: registers.a[7],
        }
    }

    fn is_back(self, machine: &Machine) -> bool {
        machine.registers().a[7] >= self.sp && Self::of(machine).context == self.context
    }
}

fn continue_running(debugger: &mut Debugger, text: &str) -> Outcome {
    for _ in 0..debugger.count(text)? {
        if debugger.run(Goal::None) != Ended::AtStop {
            break;
        }
    }
    debugger.show_position();
    Ok(())
}

fn until(debugger: &mut Debugger, text: &str) -> Outcome {
    let number = debugger.add_breakpoint(text, true)?;
    debugger.run(Goal::None);
    debugger.stops.remove(number);
    debugger.show_position();
    Ok(())
}

fn frames(debugger: &mut Debugger, text: &str) -> Outcome {
    let end = debugger.machine().frames() + u64::from(debugger.count(text)?);
    if debugger.machine().frames() == end || debugger.run(Goal::Coarse(&|it| it.frames() >= end)) == Ended::AtGoal {
        debugger.say(format!("Frame {end} begins."));
    }
    debugger.show_position();
    Ok(())
}

fn step(debugger: &mut Debugger, text: &str) -> Outcome {
    let count = debugger.count(text)?;
    if count > SHOWN {
        debugger.say(format!("   (the first {} not shown)", counted(count - SHOWN, "step")));
    }
    for left in (0..count).rev() {
        if debugger.single_step(left < SHOWN).is_none() || debugger.is_interrupted() {
            break;
        }
    }
    debugger.show_position();
    Ok(())
}

fn next(debugger: &mut Debugger, text: &str) -> Outcome {
    for left in (0..debugger.count(text)?).rev() {
        if !debugger.step_over(left < SHOWN) || debugger.is_interrupted() {
            break;
        }
    }
    debugger.show_position();
    Ok(())
}

/// A function's own return is the first that is made with the stack no deeper than it has been since the start.
fn finish(debugger: &mut Debugger, text: &str) -> Outcome {
    no_arguments(text)?;
    let mut depth = Depth::of(debugger.machine());
    let mut is_at_return = |machine: &Machine| {
        let is_back = depth.is_back(machine);
        if is_back {
            depth.sp = machine.registers().a[7];
        }
        is_back && machine.instruction(machine.pc()).is_some_and(|it| it.operation.is_return())
    };
    if (is_at_return(debugger.machine()) || debugger.run(Goal::Exact(&mut is_at_return)) == Ended::AtGoal)
        && debugger.step_over(false)
    {
        debugger.say(format!("Returned with d0=${:08x}.", debugger.machine().registers().d[0]));
    }
    debugger.show_position();
    Ok(())
}

#[derive(PartialEq)]
enum Ended {
    AtGoal,
    AtStop,
    Otherwise,
}

impl Debugger<'_> {
    /// Shows the next instruction.
    pub fn show_position(&mut self) {
        let (machine, pc) = (self.machine(), self.machine().pc());
        if !self.has_returned() {
            let text = listing::text(
                machine,
                &self.symbols,
                pc,
                &KnownRegisters::present(machine),
                Some(machine.registers().sr),
            );
            self.say(format!("=> {:<23} {text}", self.describe(pc)));
            if let Some(call) = self.call_here() {
                self.say(format!("   {call}"));
            }
        }
    }

    fn has_returned(&self) -> bool {
        self.return_address.is_some_and(|address| address & ADDRESS_MASK == self.machine().pc())
    }

    pub(super) fn is_interrupted(&mut self) -> bool {
        let interrupted = self.host.take_interrupt();
        if interrupted {
            self.say("Interrupted.");
        }
        interrupted || self.host.is_closing()
    }

    /// Says why nothing more can be run, if that is so.
    fn is_stuck(&mut self) -> bool {
        let machine = self.machine();
        let reason = match machine.fault() {
            Some(fault) => format!("The guest cannot go on: {fault}\nYou can still look around, and go back."),
            None if self.has_returned() => format!("The call has returned, with d0=${:08x}.", machine.registers().d[0]),
            None => return false,
        };
        reason.lines().for_each(|line| self.say(line));
        true
    }

    /// Says why a run should go no further, if that is so. Single steps still may.
    fn is_over(&mut self) -> bool {
        let machine = self.machine();
        let reason = match machine.return_code().filter(|_| self.return_address.is_none()) {
            Some(code) => format!("The guest has ended, with return code {code}."),
            None if self.frame_limit.is_some_and(|limit| machine.frames() >= limit) => {
                let flag = if self.return_address.is_some() { "--limit" } else { "--frames" };
                format!("Stopped by {flag}, after {}.", counted(machine.frames(), "frame"))
            }
            None => return false,
        };
        self.say(reason);
        true
    }

    /// Makes one step, or with `hurry` as many as cannot reach a breakpoint.
    fn proceed(&mut self, hurry: bool) -> Result<Step, Fault> {
        let before = self.tracing.then(|| Before::new(self.machine(), &self.symbols));
        let outcome = if hurry && !self.tracing {
            let addresses: Vec<_> = self.stops.addresses().chain(self.return_address).collect();
            match addresses[..] {
                [] => self.history.advance(),
                _ => self.history.advance_to(|pc| addresses.contains(&(pc & ADDRESS_MASK))),
            }
        } else {
            self.history.step()
        };
        if let Some(line) = before.and_then(|before| before.line(self.machine(), &outcome)) {
            self.host.trace(&line);
        }
        if !outcome.as_ref().is_ok_and(|step| !step.frame_ended && step.kind != StepKind::OsHandler) {
            self.host.take_output(self.history.observer());
        }
        if outcome.as_ref().is_ok_and(|step| step.frame_ended) {
            self.host.frame_ended(&mut self.history);
        }
        outcome
    }

    fn run(&mut self, mut goal: Goal) -> Ended {
        if self.is_stuck() || self.is_over() {
            return Ended::Otherwise;
        }
        self.stops.begin(self.history.observer(), &self.symbols);
        let (ended, hits) = loop {
            let outcome = self.proceed(!matches!(goal, Goal::Exact(_)) && self.stops.may_hurry());
            let Ok(step) = outcome else { break (Ended::Otherwise, Vec::new()) };
            let hits = self.stops.check(self.history.observer(), &self.symbols, &step);
            let hits = self.stops.count(hits);
            let machine = self.history.machine();
            let is_there = match &mut goal {
                Goal::None => false,
                Goal::Coarse(is_there) => is_there(machine),
                Goal::Exact(is_there) => is_there(machine),
            };
            if !hits.is_empty() || is_there {
                break (if is_there { Ended::AtGoal } else { Ended::AtStop }, hits);
            }
            if self.has_returned() || self.is_over() || self.is_interrupted() {
                break (Ended::Otherwise, hits);
            }
        };
        self.host.take_output(self.history.observer());
        self.report(hits);
        if self.is_stuck() { Ended::Otherwise } else { ended }
    }

    /// Gives nothing if the machine cannot go on.
    fn single_step(&mut self, shown: bool) -> Option<Step> {
        if self.is_stuck() {
            return None;
        }
        let (before, cycles) = (shown.then(|| Before::new(self.machine(), &self.symbols)), self.machine().cpu_cycles());
        let outcome = self.proceed(false);
        self.host.take_output(self.history.observer());
        if let Some(before) = before {
            self.show_step(&before, cycles, &outcome);
        }
        outcome.ok().filter(|_| !self.has_returned()).or_else(|| self.is_stuck().then_some(None).flatten())
    }

    fn show_step(&mut self, before: &Before, cycles: u64, outcome: &Result<Step, Fault>) {
        let (machine, beam) = (self.machine(), self.machine().beam());
        let (changes, flags) = (before.changes(machine, outcome).join(", "), flags(machine.registers().sr));
        let cycles = counted(machine.cpu_cycles() - cycles, "cycle");
        let changes = if changes.is_empty() { changes } else { changes + "; " };
        self.say(format!("   {}", before.action(outcome)));
        self.say(format!("      {changes}flags {flags}; {cycles}; beam {},{}", beam.line, beam.clock));
    }

    /// Runs the next instruction, with any interrupt before it and all that it calls. Says whether it got that far.
    fn step_over(&mut self, shown: bool) -> bool {
        loop {
            let (pc, depth, cycles) = (self.machine().pc(), Depth::of(self.machine()), self.machine().cpu_cycles());
            let before = Before::new(self.machine(), &self.symbols);
            let call =
                self.machine().instruction(pc).filter(|it| it.operation.is_call() || it.operation == Operation::Trap);
            let Some(mut step) = self.single_step(false) else { return false };
            let resume = match step.kind {
                StepKind::Slept if self.is_over() || self.is_interrupted() => return false,
                StepKind::Slept => continue,
                StepKind::Interrupt => Some(pc),
                _ => call.map(|call| call.end() & ADDRESS_MASK),
            };
            if let Some(resume) = resume {
                let mut is_back = |machine: &Machine| machine.pc() == resume && depth.is_back(machine);
                if step.kind == StepKind::Interrupt {
                    self.stops.pass_once(pc, depth.sp);
                } else if self.stops_here(&step) {
                    return false;
                }
                if !is_back(self.machine()) && self.run(Goal::Exact(&mut is_back)) != Ended::AtGoal {
                    return false;
                }
                if step.kind == StepKind::Interrupt {
                    continue;
                }
                step.exception = None;
            }
            if shown {
                self.show_step(&before, cycles, &Ok(step));
            }
            return true;
        }
    }

    /// A call's first instruction may have a breakpoint.
    fn stops_here(&mut self, step: &Step) -> bool {
        self.stops.begin(self.history.observer(), &self.symbols);
        let hits = self.stops.check(self.history.observer(), &self.symbols, step);
        let hits = self.stops.count(hits);
        let stops = !hits.is_empty();
        self.report(hits);
        stops
    }
}
