//! `spellbound debug`, and the prompt that other commands open.

mod console;
mod gdb;
mod lines;
mod orders;

use std::cell::RefCell;
use std::path::PathBuf;

use clap::Args;
use spellbound_debug::History;
use spellbound_debug::debugger::Debugger;
use spellbound_driver::call::PendingCall;
use spellbound_emu::Machine;

use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::streams;
use console::Console;
use lines::Lines;
pub use orders::{Command, Orders};
use spellbound_driver::Error;
use spellbound_driver::Session;

pub const AFTER_HELP: &str = "\
Examples:
  spellbound debug demo
  spellbound debug demo --batch -c 'break math.library:-36' -c continue -c 'step 5' -c regs

At the prompt, \"help\" lists the commands.

Exit status: 0 done, 2 bad usage, or a command of a --batch failed, 3 the guest was left at a fault.";

#[derive(Args)]
#[command(args_override_self = true)]
pub struct DebugOptions {
    /// A disc, a folder, an AmigaDOS program, or the word "demo" [default: demo, or nothing with --rom]
    media: Option<PathBuf>,
    #[command(flatten)]
    orders: Orders,
    /// Exit after the commands, or at the first that fails, with no prompt
    #[arg(long)]
    batch: bool,
    /// After the commands, wait for GDB on this port of 127.0.0.1; 0 picks one
    #[arg(long, value_name = "PORT")]
    gdb: Option<u16>,
    /// Make "continue" stop once N frames have run
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    #[command(flatten)]
    guest: GuestArgs,
}

/// How to open the debugger on a machine.
#[derive(Default)]
pub struct Visit<'a> {
    /// To run first.
    pub commands: Vec<Command>,
    /// There is no prompt after them.
    pub batch: bool,
    /// GDB takes the prompt's place, on this port.
    pub gdb: Option<u16>,
    pub call: Option<PendingCall>,
    pub window: Option<&'a RefCell<dyn Window + 'a>>,
}

/// A window that goes on showing the machine while the debugger has it.
pub trait Window {
    /// Called after each frame of a run, to show it and to give input.
    fn frame_ended(&mut self, history: &mut History) -> Wish;

    /// Called before and after each command.
    fn rest(&mut self, machine: &Machine);
}

/// What the window's user wants of a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    GoOn,
    Interrupt,
    Close,
}

/// Returns the exit status.
pub fn debug(options: &DebugOptions) -> Result<u8, Error> {
    let commands = options.orders.commands()?;
    let (mut machine, mut session) =
        Session::start_with(context(), &options.guest.options(options.media.as_deref()), |config| {
            config.os.windows_wait = options.frames.is_some()
        })?;
    session.stop_after(&machine, options.frames);
    let (mut status, batch, gdb) = (0, options.batch, options.gdb);
    let outcome =
        visit(&mut machine, &mut session, Visit { commands, batch, gdb, ..Visit::default() }).and_then(|visited| {
            (machine, status) = (visited.history.into_machine(), if visited.has_failed { 2 } else { 0 });
            machine.fault().map_or(Ok(()), |fault| Err(session.failure(fault)))
        });
    Ok(session.finish(&mut machine, outcome).map(|()| crate::signals::status())?.max(status))
}

/// How the user left the debugger.
pub struct Visited {
    pub history: History,
    /// A command of a batch failed, and the rest were not run.
    has_failed: bool,
}

/// Gives the user the debugger, on a copy of the machine, until they quit or their input ends.
pub fn visit(machine: &mut Machine, session: &mut Session, visit: Visit) -> Result<Visited, Error> {
    session.store_saves(machine)?;
    let (frame_limit, tracing, notes) = (session.end(), session.traces_cpu(), session.notes());
    let mut console = Console::new(session, visit.window);
    let server = visit.gdb.map(gdb::Server::listen).transpose()?;
    console.gdb_interrupt = server.as_ref().map(|server| server.interrupt.clone());
    console.is_batch = visit.batch && server.is_none();
    let mut debugger = Debugger::new(machine.clone(), &mut console);
    debugger.set_frame_limit(frame_limit);
    debugger.set_tracing(tracing);
    debugger.set_notes(notes);
    if let Some(PendingCall { return_address, limit, blocks }) = visit.call {
        debugger.set_return_address(return_address);
        debugger.set_frame_limit(Some(machine.frames().saturating_add(limit).saturating_add(1)));
        blocks.iter().for_each(|it| debugger.name_block(&format!("@{}", it.name), it.address, it.length as u32));
        debugger.show_position();
    } else if visit.commands.is_empty() && !visit.batch {
        debugger.show_position();
    }
    let execute = |debugger: &mut Debugger, line: &str, origin: &str| {
        visit.window.inspect(|window| window.borrow_mut().rest(debugger.machine()));
        let outcome = debugger.execute(line).inspect_err(|error| streams::say(format_args!("{origin}{error}")));
        visit.window.inspect(|window| window.borrow_mut().rest(debugger.machine()));
        outcome.is_ok()
    };
    let mut has_failed = false;
    for (line, origin) in &visit.commands {
        if !debugger.has_quit() && !has_failed {
            has_failed = !execute(&mut debugger, line, origin) && visit.batch;
        }
    }
    if let Some(server) = server.filter(|_| !debugger.has_quit() && !has_failed) {
        server.serve(&mut debugger)?;
    } else if !visit.batch && !debugger.has_quit() {
        let mut lines = Lines::open()?;
        while !debugger.has_quit()
            && let Some(line) = lines.next(&debugger)?
        {
            execute(&mut debugger, &line, "");
        }
    }
    let history = debugger.into_history();
    console.finish().map(|()| Visited { history, has_failed })
}
