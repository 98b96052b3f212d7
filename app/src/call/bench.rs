//! A machine that is ready for calls, with the blocks that have been put in it.

use spellbound_emu::Machine;
use spellbound_emu::call::{CallError, Caller, Function, Outcome};
use spellbound_libs_shim::engine;

use super::CallOptions;
use super::expression::Names;
use super::request::Request;
use super::step::Stepping;
use crate::host::context;
use spellbound_driver::Error;
use spellbound_driver::Session;

pub struct Bench<'a> {
    pub machine: &'a mut Machine,
    pub session: &'a mut Session,
    pub caller: Caller,
    pub names: Names,
    /// What the guest printed during the last call, if that belongs in JSON.
    pub printed: Vec<u8>,
    /// The next call is made under the debugger.
    pub stepping: Option<Stepping>,
    /// What has been poked since the last call. From the first poke on, no interrupt is served between calls.
    pokes: Option<Vec<(u32, Vec<u8>)>>,
}

impl<'a> Bench<'a> {
    pub fn new(machine: &'a mut Machine, session: &'a mut Session, options: &CallOptions) -> Result<Self, Error> {
        let mut caller = if options.suspends_a_program() {
            let end = options.frames.map_or(session.input_end(), |frames| machine.frames().saturating_add(frames));
            while machine.frames() < end {
                session.run_frame(machine)?;
                context().show_progress("running", machine.frames(), end);
            }
            context().end_progress();
            if machine.frames() == 0 {
                return Err(Error::input("nothing is running yet at frame 0; say when to call with --frames N"));
            }
            Caller::interrupt(machine)?
        } else {
            Caller::boot(machine)?
        };
        caller.set_limit(options.limit);
        caller.set_interrupts(options.interrupts);
        Ok(Self { machine, session, caller, names: Names::default(), printed: Vec::new(), stepping: None, pokes: None })
    }

    /// Names from notes work too, as do the published names in a library that has no symbols.
    pub fn find(&mut self, target: &str) -> Result<Function, Error> {
        let is_name =
            target.rsplit([':', '+']).next().is_some_and(|it| it.starts_with(|c: char| c.is_alphabetic() || c == '_'));
        let media = self.machine.media().filter(|_| is_name);
        let noted = media.and_then(|media| self.session.notes().call_target(media, target));
        let target = noted.as_deref().unwrap_or(target);
        let found =
            self.caller.find(self.machine, target).or_else(|error| match (&error, engine::published_target(target)) {
                (CallError::Input(_), Some(target)) => self.caller.find(self.machine, &target),
                _ => Err(error),
            });
        self.session.pass_output_on(self.machine)?;
        Ok(found?)
    }

    pub fn poke(&mut self, address: u32, bytes: Vec<u8>) {
        self.machine.write_memory(address, &bytes);
        self.pokes.get_or_insert_default().push((address, bytes));
    }

    pub fn settle(&mut self) -> Result<(), Error> {
        if let Some(pokes) = &mut self.pokes {
            self.caller.settle_undisturbed(self.machine)?;
            // Finding the function may have loaded a file, which cannot be done without interrupts.
            pokes.drain(..).for_each(|(address, bytes)| self.machine.write_memory(address, &bytes));
        } else {
            self.caller.settle(self.machine)?;
        }
        self.session.pass_output_on(self.machine)?;
        self.session.take_console();
        Ok(())
    }

    /// The outer error is that the call could not be made, and the inner is how it went wrong.
    pub fn call(&mut self, function: Function, request: &Request) -> Result<Result<Outcome, CallError>, Error> {
        let arguments = request.place(self).map_err(Error::Input)?;
        let running = self.caller.begin(self.machine, function, &arguments)?;
        let result = match self.stepping.take() {
            Some(stepping) => stepping.finish(self, running)?,
            None => running.finish(self.machine, |machine| self.session.step(machine)),
        };
        self.session.pass_output_on(self.machine)?;
        self.printed = self.session.take_console();
        Ok(result)
    }

    /// Leaves the machine fit for a screenshot or a save state.
    pub fn close(self, options: &CallOptions) -> Result<(), Error> {
        if options.guest.screenshot.is_some() {
            // The second frame is the first to be drawn wholly after the call.
            (0..2).try_for_each(|_| self.caller.settle(self.machine))?;
        }
        if options.suspends_a_program() {
            self.caller.resume(self.machine);
        }
        Ok(())
    }

    pub fn read(&self, address: u32, length: usize) -> Vec<u8> {
        self.scope().read(address, length)
    }

    /// An address as `module+offset`, or bare if it lies outside every module.
    pub fn location(&self, address: u32) -> String {
        self.machine.describe(address)
    }

    /// The same for data, which may lie in a block.
    pub fn place(&self, address: u32) -> String {
        let blocks = self.names.blocks.iter();
        match blocks.rev().find(|block| (address.wrapping_sub(block.address) as usize) < block.length) {
            Some(block) if block.address == address => format!("@{}", block.name),
            Some(block) => format!("@{}+{}", block.name, address - block.address),
            None => self.location(address),
        }
    }
}
