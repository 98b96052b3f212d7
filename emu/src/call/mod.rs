//! Calling guest code from the host, on the full machine.
//!
//! A [`Caller`] borrows one of the guest's processes and parks it in a loop. Each call sets the registers and the stack,
//! and runs until the function returns to that loop. Memory, files and libraries come from ordinary calls of exec and
//! dos, so the same code serves the built-in OS and a ROM.
//!
//! ```no_run
//! use spellbound_emu::call::{Arguments, Caller};
//! use spellbound_emu::{Config, Machine, Media};
//!
//! let mut config = Config::default();
//! Caller::configure(&mut config);
//! let mut machine = Machine::new(&config, Media::open("game.cue")?)?;
//! let mut caller = Caller::boot(&mut machine)?;
//! let root = caller.find(&mut machine, "math.library:-78")?;
//! assert_eq!(caller.call(&mut machine, root, &Arguments::new().d(0, 144))?.d[0], 12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod error;
mod files;
mod hold;
mod load;
mod run;
mod takeover;
mod target;
mod values;

use std::ops::Range;

pub use error::CallError;
pub(crate) use files::file_part;
#[doc(hidden)]
pub use files::read_file;
#[doc(hidden)]
pub use hold::InterruptHold;
#[doc(hidden)]
pub use run::Running;
pub use values::{Arguments, Change, Function, Outcome, StartedBlit};

use spellbound_chipset::registers::{INTREQ, int};

use crate::system::offsets::*;
use crate::{Config, Machine, Registers};

/// `BRA.S` to itself, where calls return; then the `RTS` that enters a function as a `JSR` would leave the prefetch.
const SCAFFOLD: [u8; 8] = [0x60, 0xFE, 0x4E, 0x75, 0, 0, 0, 0];
const LAUNCH: u32 = 2;
/// The first that there is room for is used.
const STACK_SIZES: [u32; 3] = [0x1_0000, 0x4000, 0x1000];
/// Room for small blocks, which then cost no guest call.
const ARENA_SIZE: u32 = 0x1000;
/// AGA fetches up to this many bytes at once.
const ALIGNMENT: u32 = 8;
/// By this line the vertical blank's interrupt and Copper list are usually over, and no bitplane has begun.
const QUIET_LINE: u16 = 8;
const DEFAULT_LIMIT: u64 = 1000;

const SUPERVISOR: u16 = 0x2000;
const ALLOC_MEM: i16 = -198;
const MEMF_PUBLIC: u32 = 1;
const MEMF_CHIP: u32 = 2;

/// A foothold in a [`Machine`], from which its code can be called. Use it only with that machine, or a clone of it.
#[derive(Clone, Debug)]
pub struct Caller {
    /// What the borrowed process was doing.
    interrupted: Registers,
    /// The longs of its task structure that have been changed, by address.
    replaced: Vec<(u32, u32)>,
    /// D0 to A6, where the arguments do not give them.
    defaults: [u32; 15],
    /// The stack, which the scaffold follows.
    stack: Range<u32>,
    /// What is left of the room for small blocks, and where that starts.
    arena: Range<u32>,
    arena_start: u32,
    limit: u64,
    holds_interrupts: bool,
    loaded: Vec<load::Loaded>,
}

impl Caller {
    /// Changes a configuration so that the built-in OS runs no boot script but one that was given to it, and reads its
    /// media in no time.
    pub fn configure(config: &mut Config) {
        config.os.startup.get_or_insert_default();
        config.os.instant_loads = true;
    }

    /// Boots a machine that was just made with [`Caller::configure`], until it can open libraries and load files.
    pub fn boot(machine: &mut Machine) -> Result<Self, CallError> {
        match machine.process_exit() {
            Some(exit) => takeover::end_of_boot_script(machine, exit)?,
            None => takeover::start_of_boot_script(machine)?,
        }
        Self { defaults: [0; 15], ..Self::on_this_stack(machine) }.move_in(machine)
    }

    /// Suspends the program that a machine is running. Calls then see its libraries and its memory.
    pub fn interrupt(machine: &mut Machine) -> Result<Self, CallError> {
        takeover::pause_in_program(machine)?;
        Self::on_this_stack(machine).move_in(machine)
    }

    /// Lets the borrowed process go on from where it was. What the calls allocated stays allocated.
    pub fn resume(self, machine: &mut Machine) {
        for (address, value) in self.replaced {
            machine.write_memory(address, &value.to_be_bytes());
        }
        go_to(machine, self.interrupted, self.interrupted.pc, self.interrupted.a[7]);
    }

    /// Sets how many frames a call may take before it counts as never returning. The default is 1,000.
    pub fn set_limit(&mut self, frames: u64) {
        self.limit = frames;
    }

    /// Sets whether interrupts are served all through a call. By default they are held off until it waits for one, or
    /// has used half of its limit, so that no handler changes its inputs.
    pub fn set_interrupts(&mut self, are_served: bool) {
        self.holds_interrupts = !are_served;
    }

    /// The address that every call returns to.
    #[doc(hidden)]
    pub fn return_address(&self) -> u32 {
        self.stack.end
    }

    /// Copies bytes into newly allocated chip RAM, and gives their address, which is a multiple of 8.
    pub fn allocate(&mut self, machine: &mut Machine, bytes: &[u8]) -> Result<u32, CallError> {
        // Blocks do not touch, so that each change to memory lies in one of them.
        let size = u32::try_from((bytes.len() + 1).next_multiple_of(ALIGNMENT as usize)).unwrap_or(u32::MAX);
        let address = if size as usize <= self.arena.len() {
            self.arena.start += size;
            self.arena.start - size
        } else {
            self.exec(machine, ALLOC_MEM, Arguments::new().d(0, size).d(1, MEMF_PUBLIC | MEMF_CHIP))?
        };
        if address == 0 {
            return Err(CallError::Input(format!("the guest has no {} bytes of chip RAM free", bytes.len())));
        }
        machine.write_memory(address, bytes);
        Ok(address)
    }

    /// Lets the room of the blocks allocated so far be used again, as it should be after a rewind.
    #[doc(hidden)]
    pub fn forget_blocks(&mut self) {
        self.arena.start = self.arena_start;
    }

    /// Idles until just after the next vertical blank, so that a short call meets no interrupt and no display DMA.
    pub fn settle(&self, machine: &mut Machine) -> Result<(), CallError> {
        self.park(machine);
        machine.run_frame()?;
        let is_quiet =
            |machine: &Machine| machine.computer.cpu.pc() == self.return_address() && machine.beam().line >= QUIET_LINE;
        takeover::step_until(machine, 2, is_quiet).map(drop)
    }

    /// As [`Caller::settle`], but no handler runs, so memory that has been prepared for a call stays as it is.
    pub fn settle_undisturbed(&self, machine: &mut Machine) -> Result<(), CallError> {
        let pending = machine.chip_register(INTREQ);
        machine.computer.board.holds_interrupts = true;
        let settled = self.settle(machine);
        // Left standing, the idle frame's requests would end a wait for the next vertical blank at once.
        machine.computer.board.chipset.write_register(INTREQ, (int::VERTB | int::COPER) & !pending);
        InterruptHold::release(machine);
        settled
    }

    /// Calls a function, and waits for it to return and for its last blit to end.
    ///
    /// After an error the machine is where the call went wrong. Rewind it before making another.
    pub fn call(&self, machine: &mut Machine, function: Function, arguments: &Arguments) -> Result<Outcome, CallError> {
        self.begin(machine, function, arguments)?.finish(machine, Machine::step)
    }

    /// Puts the scaffold below the stack pointer, which is enough for a few calls of exec.
    fn on_this_stack(machine: &mut Machine) -> Self {
        let interrupted = machine.registers();
        let top = interrupted.a[7].saturating_sub(2 * ALIGNMENT) & !3;
        let caller = Self {
            defaults: std::array::from_fn(|number| machine.computer.cpu.reg(number)),
            interrupted,
            replaced: Vec::new(),
            stack: top.saturating_sub(STACK_SIZES[2])..top,
            arena: 0..0,
            arena_start: 0,
            limit: DEFAULT_LIMIT,
            holds_interrupts: true,
            loaded: Vec::new(),
        };
        machine.write_memory(top, &SCAFFOLD);
        caller
    }

    /// Gets a stack and an arena of our own, if there is an OS to give them.
    fn move_in(mut self, machine: &mut Machine) -> Result<Self, CallError> {
        if machine.system().exec().is_none() {
            return Ok(self);
        }
        let task = machine.system().this_task();
        for size in STACK_SIZES {
            let arguments = Arguments::new().d(0, size + SCAFFOLD.len() as u32).d(1, MEMF_PUBLIC);
            let lower = self.exec(machine, ALLOC_MEM, arguments)?;
            if lower != 0 {
                self.stack = lower..lower.wrapping_add(size);
                machine.write_memory(self.stack.end, &SCAFFOLD);
                self.replace(machine, task.wrapping_add(TC_SP_LOWER), lower);
                self.replace(machine, task.wrapping_add(TC_SP_UPPER), self.stack.end);
                break;
            }
        }
        if machine.system().is_process(task) {
            // No requesters: nobody is there to answer them.
            self.replace(machine, task.wrapping_add(PR_WINDOW_PTR), u32::MAX);
        }
        self.arena_start =
            self.exec(machine, ALLOC_MEM, Arguments::new().d(0, ARENA_SIZE).d(1, MEMF_PUBLIC | MEMF_CHIP))?;
        if self.arena_start != 0 {
            self.arena = self.arena_start..self.arena_start.wrapping_add(ARENA_SIZE);
        }
        Ok(self)
    }

    fn replace(&mut self, machine: &mut Machine, address: u32, value: u32) {
        self.replaced.push((address, machine.system().long(address, 0)));
        machine.write_memory(address, &value.to_be_bytes());
    }

    /// Puts the CPU in the loop, with an empty stack.
    fn park(&self, machine: &mut Machine) {
        go_to(machine, self.interrupted, self.return_address(), self.stack.end);
    }

    /// Calls exec.library, and gives D0.
    fn exec(&self, machine: &mut Machine, offset: i16, arguments: Arguments) -> Result<u32, CallError> {
        let exec = machine.system().exec().ok_or_else(|| no_os("exec"))?;
        Ok(self.call(machine, jump_table_entry(exec, offset), &arguments)?.d[0])
    }

    /// Calls dos.library, and gives D0.
    fn dos(&self, machine: &mut Machine, offset: i16, arguments: Arguments) -> Result<u32, CallError> {
        let dos = machine.system().dos().ok_or_else(|| no_os("dos"))?;
        if !machine.system().is_process(machine.system().this_task()) {
            return Err(CallError::Stopped("no guest process is left to load a file; call at an earlier frame".into()));
        }
        Ok(self.call(machine, jump_table_entry(dos, offset), &arguments)?.d[0])
    }
}

/// Under a ROM, files are known by the calls that pass through the jump table, so ours must too.
fn jump_table_entry(base: u32, offset: i16) -> Function {
    Function { address: base.wrapping_add_signed(offset.into()), base: Some(base) }
}

/// Loads these registers, but leaves the vector base and the cache as the guest has set them.
fn go_to(machine: &mut Machine, mut registers: Registers, pc: u32, sp: u32) {
    let now = machine.registers();
    (registers.pc, registers.a[7], registers.vbr, registers.cacr) = (pc, sp, now.vbr, now.cacr);
    *(if registers.sr & SUPERVISOR == 0 { &mut registers.usp } else { &mut registers.ssp }) = sp;
    machine.set_registers(&registers);
}

fn no_os(library: &str) -> CallError {
    CallError::Stopped(format!("the guest has no {library}.library: it has not booted yet, or has overwritten the OS"))
}
