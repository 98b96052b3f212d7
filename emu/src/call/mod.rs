//! Calling guest code from the host, on the full machine.
//!
//! A [`Caller`] borrows one of the guest's processes and parks it in a loop. Each call sets the registers and the
//! stack, and runs until the function returns to that loop. Memory, files and libraries come from ordinary calls of
//! exec and dos, so the same code serves the built-in OS and a ROM.
//!
//! | File | Job |
//! |---|---|
//! | `attach.rs` | Runs the guest to a moment at which a process can be borrowed |
//! | `target.rs`, `load.rs` | Find a function by LVO, symbol or offset, and have the guest load its file |
//! | `run.rs`, `changes.rs` | Run one call and collect its [`Outcome`], where a new kind of result goes |
//! | `halt.rs` | Keeps the CPU waiting for a call's last blit |
//! | `interrupt_hold.rs` | Decides when a call needs interrupts |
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

mod attach;
mod changes;
mod error;
mod files;
mod halt;
mod interrupt_hold;
mod lent_blitter;
mod load;
mod own_task;
mod run;
mod target;
mod values;

use std::ops::Range;

pub use error::CallError;
pub(crate) use files::file_part;
pub use files::read_file;
pub use halt::{Halt, MAX_BLIT_FRAMES};
pub use interrupt_hold::InterruptHold;
pub use run::RunningCall;
pub use values::{Arguments, Change, Function, Outcome, StartedBlit};

use spellbound_amiga::custom::{INTREQ, int};

use self::lent_blitter::LentBlitter;
use crate::{Config, Machine, Registers};
use spellbound_amiga::Ptr;
use spellbound_amiga::dos::Process;
use spellbound_amiga::exec::{MEMF_CHIP, MEMF_PUBLIC};
use spellbound_amiga::system::{Exec, Task};
use spellbound_hle::lvo;

/// A `BRA.S` to itself, to which calls return, and an `RTS`. Functions are entered through the `RTS`, which fills the
/// prefetch queue as a `JSR` would.
const TRAMPOLINE: [u8; 8] = [0x60, 0xFE, 0x4E, 0x75, 0, 0, 0, 0];
/// Where the trampoline's `RTS` is.
const LAUNCH_OFFSET: u32 = 2;
/// The stack gets the first of these sizes that the guest can allocate.
const STACK_SIZES: [u32; 3] = [0x1_0000, 0x4000, 0x1000];
/// Small blocks come from an arena of this size, so that they cost no call of `AllocMem`.
const ARENA_SIZE: u32 = 0x1000;
/// AGA fetches up to this many bytes at once.
const ALIGNMENT: u32 = 8;
/// By this line the vertical blank's interrupt and Copper list are usually over, and no bitplane has begun.
const QUIET_LINE: u16 = 8;

const SUPERVISOR: u16 = 0x2000;

/// A borrowed process of a [`Machine`], which calls its code. Use it only with that machine, or a clone of it.
#[derive(Clone, Debug)]
pub struct Caller {
    /// What the borrowed process was doing.
    interrupted: Registers,
    /// The address and the old value of each long of its `Task` structure that has been changed.
    replaced: Vec<(u32, u32)>,
    /// The values of D0 to A6 that a call gets unless its arguments set them.
    defaults: [u32; 15],
    /// The stack, which the trampoline follows.
    stack: Range<u32>,
    /// The free part of the arena.
    arena: Range<u32>,
    /// Where the whole arena starts.
    arena_start: u32,
    /// The address and size of the stack and the arena, as they were allocated.
    own_memory: Vec<(u32, u32)>,
    /// The same for each block that did not fit in the arena.
    large_blocks: Vec<(u32, u32)>,
    limit: u64,
    holds_interrupts: bool,
    loaded: Vec<load::Loaded>,
    /// Only a running program has one.
    blitter: Option<LentBlitter>,
}

impl Caller {
    /// How many frames a call may take, until [`Caller::set_limit`] says otherwise.
    pub const DEFAULT_LIMIT: u64 = 1000;

    /// Changes a configuration so that the built-in OS runs no boot script but one that was given to it, and reads its
    /// media in no time.
    pub fn configure(config: &mut Config) {
        config.os.startup.get_or_insert_default();
        config.os.instant_loads = true;
    }

    /// Boots a machine that was just made with [`Caller::configure`], until it can open libraries and load files.
    pub fn boot(machine: &mut Machine) -> Result<Self, CallError> {
        match machine.process_exit() {
            Some(exit) => attach::end_of_boot_script(machine, exit)?,
            None => attach::start_of_boot_script(machine)?,
        }
        Self { defaults: [0; 15], ..Self::on_this_stack(machine) }.allocate_stack_and_arena(machine)
    }

    /// Suspends the program that a machine is running. Calls then see its libraries and its memory.
    pub fn interrupt(machine: &mut Machine) -> Result<Self, CallError> {
        attach::pause_in_program(machine)?;
        let caller = Self::on_this_stack(machine);
        let blitter = Some(LentBlitter::wait(&caller, machine)?);
        Ok(Self { blitter, ..caller.allocate_stack_and_arena(machine)? })
    }

    /// Lets the borrowed process go on from where it was, with the Blitter's registers as it left them. What the calls
    /// allocated stays allocated.
    pub fn resume(self, machine: &mut Machine) {
        self.blitter.iter().for_each(|blitter| blitter.give_back(machine));
        for (address, value) in self.replaced {
            machine.write_memory(address, &value.to_be_bytes());
        }
        go_to(machine, self.interrupted, self.interrupted.pc, self.interrupted.a[7]);
    }

    /// As [`Caller::resume`], but first frees its stack and every block of [`Caller::allocate`], so that a program can
    /// be suspended any number of times. Files that were loaded stay loaded.
    pub fn release(self, machine: &mut Machine) -> Result<(), CallError> {
        let memory = [&self.own_memory[..], &self.large_blocks].concat();
        // The stack that is being freed cannot serve the calls of `FreeMem`.
        self.resume(machine);
        let caller = Self::on_this_stack(machine);
        for (address, size) in memory.into_iter().rev() {
            caller.exec(machine, lvo::FreeMem, Arguments::new().a(1, address).d(0, size))?;
        }
        caller.resume(machine);
        Ok(())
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
    pub fn return_address(&self) -> u32 {
        self.stack.end
    }

    /// The values of D0 to A6 that a call gets unless its arguments set them: zeros, or a suspended program's.
    pub fn default_registers(&self) -> [u32; 15] {
        self.defaults
    }

    /// Copies bytes into newly allocated chip RAM, and gives their address, which is a multiple of 8.
    pub fn allocate(&mut self, machine: &mut Machine, bytes: &[u8]) -> Result<u32, CallError> {
        // Blocks do not touch, so that each change to memory lies in one of them.
        let size = u32::try_from((bytes.len() + 1).next_multiple_of(ALIGNMENT as usize)).unwrap_or(u32::MAX);
        let address = if size as usize <= self.arena.len() {
            self.arena.start += size;
            self.arena.start - size
        } else {
            let address = self.alloc_mem(machine, size, MEMF_PUBLIC | MEMF_CHIP)?;
            self.large_blocks.extend((address != 0).then_some((address, size)));
            address
        };
        if address == 0 {
            return Err(CallError::Input(format!("the guest has no {} bytes of chip RAM free", bytes.len())));
        }
        machine.write_memory(address, bytes);
        Ok(address)
    }

    /// Lets [`Caller::allocate`] use its earlier addresses again. Call it after rewinding the machine to a moment
    /// before the first block.
    pub fn forget_blocks(&mut self) {
        self.arena.start = self.arena_start;
        self.large_blocks.clear();
    }

    /// Idles until just after the next vertical blank, so that a short call meets no interrupt and no display DMA.
    pub fn settle(&self, machine: &mut Machine) -> Result<(), CallError> {
        self.park(machine);
        machine.run_frame()?;
        let is_quiet =
            |machine: &Machine| machine.computer.cpu.pc() == self.return_address() && machine.beam().line >= QUIET_LINE;
        attach::step_until(machine, 2, is_quiet).map(drop)
    }

    /// As [`Caller::settle`], but no handler runs, so memory that has been prepared for a call stays as it is.
    pub fn settle_undisturbed(&self, machine: &mut Machine) -> Result<(), CallError> {
        let pending = machine.chip_register(INTREQ);
        machine.computer.board.holds_interrupts = true;
        let settled = self.settle(machine);
        // If the idle frame's interrupts stayed pending, a wait for the next vertical blank would end at once.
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

    /// Puts the trampoline on the borrowed process's own stack, which has enough room for a few calls of exec.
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
            own_memory: Vec::new(),
            large_blocks: Vec::new(),
            limit: Self::DEFAULT_LIMIT,
            holds_interrupts: true,
            loaded: Vec::new(),
            blitter: None,
        };
        machine.write_memory(top, &TRAMPOLINE);
        caller
    }

    /// Gets a stack and an arena of our own, if there is an OS to give them.
    fn allocate_stack_and_arena(mut self, machine: &mut Machine) -> Result<Self, CallError> {
        let Some(task) = Exec::ready(machine).map(Exec::this_task) else { return Ok(self) };
        let (task, is_process) = (task.ptr(), task.is_process());
        for size in STACK_SIZES {
            let total = size + TRAMPOLINE.len() as u32;
            let lower = self.alloc_mem(machine, total, MEMF_PUBLIC)?;
            if lower != 0 {
                self.own_memory.push((lower, total));
                self.stack = lower..lower.wrapping_add(size);
                machine.write_memory(self.stack.end, &TRAMPOLINE);
                self.replace(machine, task.sp_lower(), lower);
                self.replace(machine, task.sp_upper(), self.stack.end);
                break;
            }
        }
        if is_process {
            // A `pr_WindowPtr` of -1 turns requesters off, since nobody is there to answer them.
            self.replace(machine, task.cast::<Process>().window_ptr(), u32::MAX);
        }
        self.arena_start = self.alloc_mem(machine, ARENA_SIZE, MEMF_PUBLIC | MEMF_CHIP)?;
        if self.arena_start != 0 {
            self.own_memory.push((self.arena_start, ARENA_SIZE));
            self.arena = self.arena_start..self.arena_start.wrapping_add(ARENA_SIZE);
        }
        Ok(self)
    }

    fn replace<T>(&mut self, machine: &mut Machine, field: Ptr<T>, value: u32) {
        let address = field.address();
        self.replaced.push((address, machine.read_long(address)));
        machine.write_memory(address, &value.to_be_bytes());
    }

    /// Puts the CPU in the loop, with an empty stack.
    fn park(&self, machine: &mut Machine) {
        go_to(machine, self.interrupted, self.return_address(), self.stack.end);
    }

    /// Gives 0 if there is no such memory.
    fn alloc_mem(&self, machine: &mut Machine, size: u32, requirements: u32) -> Result<u32, CallError> {
        self.exec(machine, lvo::AllocMem, Arguments::new().d(0, size).d(1, requirements))
    }

    /// Calls exec.library, and gives D0.
    fn exec(&self, machine: &mut Machine, lvo: i16, arguments: Arguments) -> Result<u32, CallError> {
        let exec = Exec::ready(machine).ok_or_else(|| no_os("exec"))?.address();
        Ok(self.call(machine, jump_table_entry(exec, lvo), &arguments)?.d[0])
    }

    /// Calls dos.library, and gives D0.
    fn dos(&self, machine: &mut Machine, lvo: i16, arguments: Arguments) -> Result<u32, CallError> {
        let dos = Exec::ready(machine).and_then(Exec::dos).ok_or_else(|| no_os("dos"))?.address();
        if !this_task(machine).is_process() {
            return Err(CallError::Stopped("no guest process is left to load a file; call at an earlier frame".into()));
        }
        Ok(self.call(machine, jump_table_entry(dos, lvo), &arguments)?.d[0])
    }
}

/// The `JMP` in the jump table, and not its target. Under a ROM, loaded files are found by watching `LoadSeg`'s entry
/// there, so our calls must pass through it too.
fn jump_table_entry(base: u32, lvo: i16) -> Function {
    Function { address: base.wrapping_add_signed(lvo.into()), base: Some(base) }
}

/// Loads these registers, but leaves the vector base and the cache as the guest has set them.
fn go_to(machine: &mut Machine, mut registers: Registers, pc: u32, sp: u32) {
    let now = machine.registers();
    (registers.pc, registers.a[7], registers.vbr, registers.cacr) = (pc, sp, now.vbr, now.cacr);
    *(if registers.sr & SUPERVISOR == 0 { &mut registers.usp } else { &mut registers.ssp }) = sp;
    machine.set_registers(&registers);
}

fn this_task(machine: &Machine) -> Task<'_> {
    Exec::unchecked(machine).this_task()
}

fn no_os(library: &str) -> CallError {
    CallError::Stopped(format!("the guest has no {library}.library: it has not booted yet, or has overwritten the OS"))
}
