//! Stands in for `app/src/call/bench.rs`, with no session.

use std::cell::RefCell;

use spellbound_emu::call::{CallError, Caller, Function, Outcome};
use spellbound_emu::{Checkpoint, Config, Machine};
use spellbound_libs_shim::demo;

use crate::call::expression::Names;
use crate::call::request::Request;
use crate::failure::Failure;

pub struct Bench<'a> {
    pub machine: &'a mut Machine,
    pub caller: Caller,
    pub names: Names,
    pub printed: Vec<u8>,
}

/// Lends a bench with the demo disc, on which a call may take a frame.
pub fn with(work: impl FnOnce(&mut Bench) -> Result<(), Failure>) -> Result<(), Failure> {
    thread_local!(static BOOTED: RefCell<(Checkpoint, Machine, Caller)> = RefCell::new(boot()));
    BOOTED.with_borrow_mut(|(start, machine, caller)| {
        machine.rewind(start);
        work(&mut Bench { machine, caller: caller.clone(), names: Names::default(), printed: Vec::new() })
    })
}

fn boot() -> (Checkpoint, Machine, Caller) {
    let mut config = Config::default();
    Caller::configure(&mut config);
    let mut machine = Machine::new(&config, demo::disc()).unwrap();
    let mut caller = Caller::boot(&mut machine).unwrap();
    caller.find(&mut machine, "math.library:-36").unwrap();
    caller.set_limit(1);
    (machine.checkpoint(), machine, caller)
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        Self::input(error)
    }
}

impl Bench<'_> {
    pub fn find(&mut self, target: &str) -> Result<Function, Failure> {
        Ok(self.caller.find(self.machine, target)?)
    }

    pub fn poke(&mut self, address: u32, bytes: Vec<u8>) {
        self.machine.write_memory(address, &bytes);
    }

    pub fn settle(&mut self) -> Result<(), Failure> {
        Ok(())
    }

    pub fn call(&mut self, function: Function, request: &Request) -> Result<Result<Outcome, CallError>, Failure> {
        let arguments = request.place(self).map_err(Failure::Input)?;
        Ok(self.caller.call(self.machine, function, &arguments))
    }

    pub fn read(&self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.machine.read_memory(address, &mut bytes);
        bytes
    }

    pub fn location(&self, address: u32) -> String {
        address.to_string()
    }

    pub fn place(&self, address: u32) -> String {
        address.to_string()
    }
}
