//! `--step`: a call under the debugger.
//!
//! The debugger works on a copy of the machine. The call is then made from its start again, with the user's edits at
//! their moments, so that its result counts each instruction once however the user went back and forth.

use spellbound_emu::call::{CallError, Outcome, RunningCall};

use super::bench::Bench;
use crate::debug::{self, Call, Command, Visit};
use crate::signals::EndAtOnce;
use spellbound_driver::Error;

pub struct Stepping {
    pub commands: Vec<Command>,
    pub limit: u64,
    /// Whether Ctrl-C ends the program. In the debugger it only stops a command.
    pub ends_at_once: EndAtOnce,
}

impl Stepping {
    pub fn finish(self, bench: &mut Bench, mut running: RunningCall) -> Result<Result<Outcome, CallError>, Error> {
        running.prepare_for_debugger(bench.machine);
        let blocks = bench.names.blocks.clone();
        let call = Some(Call { return_address: bench.caller.return_address(), limit: self.limit, blocks });
        self.ends_at_once.set(false);
        let visited =
            debug::visit(bench.machine, bench.session, Visit { commands: self.commands, call, ..Visit::default() });
        self.ends_at_once.set(true);
        let mut rerun = visited?.history.into_rerun();
        rerun.catch_up(bench.machine);
        Ok(running.finish(bench.machine, |machine| rerun.step(machine).unwrap_or_else(|| bench.session.step(machine))))
    }
}
