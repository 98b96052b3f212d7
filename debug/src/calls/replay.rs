//! Making recorded calls again, without their caller.
//!
//! The first call finds the whole machine as it was, by running on from a state. For each later one the caller's code
//! is left out, and the call is given the registers and the memory that it was recorded to have read. Bytes that the
//! user or an earlier replayed call has changed stay changed, unless the caller is seen to have replaced them.

use std::collections::HashMap;

use spellbound_amiga::Ptr;
use spellbound_amiga::exec::{MemChunk, Task};
use spellbound_amiga::system::Exec;
use spellbound_emu::call::{Halt, MAX_BLIT_FRAMES};
use spellbound_emu::{Fault, Machine, StateError, StepKind, Watch, exception_name};

use super::difference::bytes;
use super::file::STATE_INTERVAL;
use super::pointers::is_pointer;
use super::tracker::{Observation, Tracker, this_task};
use super::{Call, Recording, Registers, Run, Stepper};
use crate::peek::{ADDRESS_MASK, Peek};
use crate::symbols::Symbols;

/// How much later than recorded a call may come, once a release has corrected some timing.
const SLACK_FRAMES: u64 = 50;
const CHIP_RAM_END: u32 = 0x20_0000;
const ROM_START: u32 = 0xE0_0000;

/// A machine that is making recorded calls.
#[derive(Default)]
pub struct Replay {
    symbols: Symbols,
    /// The bytes that differ from the recorded run's, with what that run had there.
    changed: HashMap<u32, u8>,
    /// Changes that are for the present call only, with what was there before.
    temporary: HashMap<u32, u8>,
    /// What a call returned in D0 when it was recorded, and now.
    results: HashMap<u32, u32>,
}

/// Why a call cannot be made again, or did not return.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The recording's state does not fit this media or ROM, or is damaged.
    #[error("{0}")]
    State(#[from] StateError),
    /// The run goes another way than it did, as it will if the machine has other options, such as other stubs.
    #[error("the run does not come to call {0} again")]
    NotReached(usize),
    /// The call's code is not in memory, because the code that loaded it has been left out.
    #[error("call {id} is to {location}, which was loaded after the first call; start at {id}")]
    NotLoaded {
        /// The call's number.
        id: usize,
        /// Its first instruction, as `module+offset`.
        location: String,
    },
    /// The call is still running at the limit.
    #[error("it has not returned after {frames} frames: it is at {location}")]
    NeverReturned {
        /// The limit.
        frames: u64,
        /// Its latest instruction outside the ROM.
        location: String,
    },
    /// The call has taken an exception that the program has no handler for.
    #[error("guest crash: {} (exception {vector}) at {location}", exception_name((*vector).into()))]
    Exception {
        /// The exception's number.
        vector: u8,
        /// The instruction that raised it.
        location: String,
    },
    /// There is no room for a block of this many bytes.
    #[error("the guest has no {0} bytes of chip RAM free")]
    NoChipRam(usize),
    /// The guest cannot go on.
    #[error("{0}")]
    Fault(#[from] Fault),
}

impl Replay {
    /// Brings the machine to a call's first instruction. It must have the recorded run's media, ROM and input.
    pub fn reach(machine: &mut Machine, recording: &Recording, call: &Call) -> Result<Self, ReplayError> {
        let (state, mut replay) =
            (recording.state_for(call.id).map_or(&[][..], |state| &state.file.0), Self::default());
        let is_exact = |machine: &Machine| machine.moment() == call.moment;
        let is_alike = |machine: &Machine| machine.registers().a[7] == call.entry.registers.0[15];
        for (is_it, slack) in [(&is_exact as &dyn Fn(&Machine) -> bool, 0), (&is_alike, SLACK_FRAMES)] {
            machine.load_state(state)?;
            let last = call.frame.min(machine.frames().saturating_add(STATE_INTERVAL)).saturating_add(slack);
            while machine.frames() <= last {
                if machine.pc() == call.address && is_it(machine) {
                    drop((machine.take_events(), machine.take_serial(), machine.take_sound()));
                    return replay.enter(machine, call).map(|()| replay);
                }
                if machine.advance_to(|pc| pc == call.address).is_err() {
                    break;
                }
            }
        }
        Err(ReplayError::NotReached(call.id))
    }

    /// Goes straight to a later call's first instruction.
    pub fn enter(&mut self, machine: &mut Machine, call: &Call) -> Result<(), ReplayError> {
        if self.symbols.place(machine, call.address) != call.location {
            return Err(ReplayError::NotLoaded { id: call.id, location: call.location.clone() });
        }
        for (address, old) in std::mem::take(&mut self.temporary) {
            machine.write_memory(address, &[old]);
            self.changed.remove(&address);
        }
        let stack = call.return_address.to_be_bytes().into_iter().chain(call.entry.stack.0.iter().copied());
        for (address, byte) in (call.sp()..).zip(stack).chain(call.reads.iter().flat_map(Run::each)) {
            if self.changed.get(&address) != Some(&byte) {
                self.changed.remove(&address);
                // A write empties the CPU's caches, which changes the timing, so only bytes that differ are written.
                if machine.byte(address) != byte {
                    machine.write_memory(address, &[byte]);
                }
            }
        }
        // Where an earlier call now returns another pointer, the caller would have passed that one on.
        for (address, old) in call.reads.iter().flat_map(Run::longs) {
            if let Some(new) = self.results.get(&old).copied().filter(|_| machine.long(address) == old) {
                self.poke_temporarily(machine, address, &new.to_be_bytes());
            }
        }
        let handed_on = |value| self.results.get(&value).copied().unwrap_or(value);
        Registers(call.entry.registers.0.map(handed_on)).load(machine, call.address);
        Ok(())
    }

    /// Changes memory, for this call and the later ones.
    pub fn poke(&mut self, machine: &mut Machine, address: u32, bytes: &[u8]) {
        for address in (address & ADDRESS_MASK..).take(bytes.len()) {
            self.changed.entry(address).or_insert(machine.byte(address));
        }
        machine.write_memory(address, bytes);
    }

    /// Changes memory for this call. The next finds it as it was, unless this one writes to it.
    pub fn poke_temporarily(&mut self, machine: &mut Machine, address: u32, bytes: &[u8]) {
        for address in (address & ADDRESS_MASK..).take(bytes.len()) {
            self.temporary.entry(address).or_insert(machine.byte(address));
        }
        self.poke(machine, address, bytes);
    }

    /// Copies bytes into newly allocated chip RAM, and gives their address. No guest code runs: calling `AllocMem`
    /// would let time pass, and the call would no longer find the machine as it was recorded.
    pub fn allocate(machine: &mut Machine, bytes: &[u8]) -> Result<u32, ReplayError> {
        let address = Self::take_chip_ram(machine, bytes.len()).ok_or(ReplayError::NoChipRam(bytes.len()))?;
        machine.write_memory(address, bytes);
        Ok(address)
    }

    /// Takes memory from the end of exec's largest free chunk.
    fn take_chip_ram(machine: &mut Machine, size: usize) -> Option<u32> {
        let size = u32::try_from(size.max(1).next_multiple_of(8)).ok()?;
        let regions = Exec::of(machine)?.regions().filter(|region| region.extent().end <= CHIP_RAM_END);
        let chunks = regions.flat_map(|region| region.free_chunks().into_iter().map(move |it| (region.ptr(), it)));
        let (header, chunk) = chunks.filter(|(_, it)| it.len() > size as usize + 8).max_by_key(|(_, it)| it.len())?;
        for count in [header.free(), Ptr::<MemChunk>::at(chunk.start).bytes()].map(Ptr::address) {
            machine.write_memory(count, &machine.long(count).wrapping_sub(size).to_be_bytes());
        }
        Some(chunk.end - size)
    }

    /// Runs the call that has been entered, until it has returned and its last blit has ended. It may take
    /// `extra_frames` more than it did. After an error the machine is where the call went wrong.
    pub fn run(
        &mut self,
        machine: &mut Machine,
        recorded: &Call,
        extra_frames: u64,
        stepper: Stepper,
    ) -> Result<Call, ReplayError> {
        let (id, parent, function) = (recorded.id, recorded.parent, recorded.function.clone());
        let mut tracker = Tracker::begin(machine, &self.symbols, id, parent, function);
        let frames = recorded.last_frame.saturating_sub(recorded.frame).saturating_add(extra_frames);
        let ended = self.follow(machine, &mut tracker, frames, stepper);
        machine.observe(Watch::default());
        ended?;

        let (before, then): (HashMap<_, _>, _) = (tracker.footprint.overwritten().collect(), bytes(&recorded.writes));
        for (&address, &old) in before.iter().filter(|(address, _)| !then.contains_key(address)) {
            self.changed.entry(address).or_insert(old);
        }
        for (address, byte) in then {
            if machine.byte(address) == byte {
                self.changed.remove(&address)
            } else {
                self.changed.insert(address, byte)
            };
        }
        self.temporary.retain(|address, _| !before.contains_key(address));
        let call = Call { name: recorded.name.clone(), ..tracker.finish(machine) };
        if let [Some(old), Some(new)] = [recorded, &call].map(|it| it.exit.as_ref().map(|exit| exit.registers.0[0])) {
            self.results.remove(&old);
            self.results.extend((old != new && is_pointer(machine, old)).then_some((old, new)));
        }
        Ok(call)
    }

    /// Lets frames pass with the caller kept waiting, so that the display shows what the calls have drawn.
    pub fn idle(machine: &mut Machine, frames: u64) -> Result<(), Fault> {
        let end = machine.frames().saturating_add(frames);
        hold_caller(machine, |machine| machine.step().map(|_| machine.frames() >= end))
    }

    fn follow(
        &self,
        machine: &mut Machine,
        tracker: &mut Tracker,
        frames: u64,
        stepper: Stepper,
    ) -> Result<(), ReplayError> {
        let (end, mut latest) = (machine.frames().saturating_add(frames), machine.pc());
        while tracker.is_running() {
            if machine.frames() > end {
                return Err(ReplayError::NeverReturned { frames, location: self.symbols.place(machine, latest) });
            }
            let has_cpu = tracker.has_cpu(machine);
            let seen = Observation::of_step(machine, stepper)?;
            tracker.follow(machine, &self.symbols, &seen);
            if has_cpu && seen.step.kind == StepKind::Instruction && seen.step.pc < ROM_START {
                latest = seen.step.pc;
                if let Some(vector) = seen.step.exception.filter(|&vector| is_crash(machine, vector)) {
                    return Err(ReplayError::Exception { vector, location: self.symbols.place(machine, latest) });
                }
            }
        }
        if !tracker.is_over() {
            hold_caller(machine, |machine| {
                let seen = Observation::of_step(machine, stepper)?;
                tracker.follow(machine, &self.symbols, &seen);
                Ok(tracker.is_over())
            })?;
        }
        Ok(())
    }
}

/// Whether the exception that has just been taken is a fault for which the program has no handler.
fn is_crash(machine: &Machine, vector: u8) -> bool {
    let trap_code = machine.long(Ptr::<Task>::at(this_task(machine)).trap_code().address()) & ADDRESS_MASK;
    matches!(vector, 2..=8 | 10 | 11) && machine.pc() >= ROM_START && !(1..ROM_START).contains(&trap_code)
}

/// Halts the CPU until `step` says that it may go on.
fn hold_caller(machine: &mut Machine, mut step: impl FnMut(&mut Machine) -> Result<bool, Fault>) -> Result<(), Fault> {
    let (halt, end) = (Halt::begin(machine), machine.frames().saturating_add(MAX_BLIT_FRAMES));
    loop {
        let is_time = step(machine)? || machine.frames() >= end;
        if is_time && halt.holds(machine) {
            halt.end(machine);
            return Ok(());
        } else if machine.frames() > end {
            return Ok(());
        }
    }
}
