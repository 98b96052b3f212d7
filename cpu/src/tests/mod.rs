//! Tests of the adapter on a bus with no wait states.

mod blocks;
mod cache;
mod compare;
mod divide;
mod exceptions;
mod fast_path;
mod overlap;
mod running;
mod stack;
mod stream;
mod vectors;

use std::collections::BTreeMap;

use crate::{Bus, Cpu, CpuModel, Exit};

const MODELS: [CpuModel; 2] = [CpuModel::M68000, CpuModel::M68EC020];
const START: u32 = 0x1000;
const STACK: u32 = 0x8000;
const NOP: u16 = 0x4E71;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cycle {
    /// Clocks with the bus unused, never two in a row.
    Idle(u32),
    /// Address and size in bytes.
    Read(u32, u32),
    /// Address, size in bytes and value.
    Write(u32, u32, u32),
    Acknowledge(u8),
}

/// Flat memory that records its cycles, and as a rule ends a run after every instruction.
#[derive(Clone, Default)]
struct Recorder {
    model_is_68020: bool,
    memory: BTreeMap<u32, u8>,
    /// Memory that was never written is zero, or noise from this seed.
    noise: Option<u64>,
    clock: u64,
    wait_states: u64,
    /// Whether the memory is 32 bits wide even for operands that are not aligned.
    wide: bool,
    /// Whether a 68020 goes on during a write, as it always does during a prefetch.
    posts_writes: bool,
    /// When the last cycle ends, and the last write.
    busy_until: u64,
    written_at: u64,
    cycles: Vec<Cycle>,
    /// The level on the IPL pins, and the clock from which it is there.
    interrupt: (u8, u64),
    loops: Vec<u32>,
    exit_on_loop: bool,
    /// A run goes on until this clock.
    slice_end: u64,
    /// Whether the CPU is told that it need not look at the IPL pins until then, or until they change.
    runs_on: bool,
}

impl Recorder {
    fn new(model: CpuModel) -> Self {
        Self { model_is_68020: model == CpuModel::M68EC020, ..Self::default() }
    }

    fn peek(&self, address: u32, bytes: u32) -> u32 {
        let blank =
            |address: u32| self.noise.map_or(0, |seed| fastrand::Rng::with_seed(seed ^ u64::from(address)).u8(..));
        (address..address + bytes)
            .fold(0, |value, at| value << 8 | u32::from(self.memory.get(&at).copied().unwrap_or_else(|| blank(at))))
    }

    fn poke(&mut self, address: u32, bytes: u32, value: u32) {
        self.memory.extend((address..).zip(value.to_be_bytes().into_iter().skip(4 - bytes as usize)));
    }

    fn load(&mut self, address: u32, words: &[u16]) {
        for (at, &word) in (address..).step_by(2).zip(words) {
            self.poke(at, 2, word.into());
        }
    }

    fn cycle(&mut self, cycle: Cycle) {
        if let Cycle::Read(address, bytes) | Cycle::Write(address, bytes, _) = cycle {
            assert!(address < 1 << 24 && address.is_multiple_of(bytes), "{cycle:x?} cannot be on the pins");
            assert!(bytes < 4 || self.model_is_68020, "{cycle:x?} on a 16-bit bus");
        }
        let start = self.clock.max(self.busy_until);
        self.busy_until = start + self.wait_states + if self.model_is_68020 { 3 } else { 4 };
        self.clock = self.busy_until;
        if self.posts_writes && matches!(cycle, Cycle::Write(..)) {
            (self.written_at, self.clock) = (self.clock, start + 1);
        }
        self.cycles.push(cycle);
    }

    fn read(&mut self, address: u32, bytes: u32) -> u32 {
        self.cycle(Cycle::Read(address, bytes));
        self.peek(address, bytes)
    }

    fn write(&mut self, address: u32, bytes: u32, value: u32) {
        self.cycle(Cycle::Write(address, bytes, value));
        self.poke(address, bytes, value);
    }
}

fn push_idle(cycles: &mut Vec<Cycle>, clocks: u32) {
    match cycles.last_mut() {
        Some(Cycle::Idle(earlier)) => *earlier += clocks,
        _ if clocks > 0 => cycles.push(Cycle::Idle(clocks)),
        _ => {}
    }
}

impl Bus for Recorder {
    fn clock(&self) -> u64 {
        self.clock
    }

    fn idle(&mut self, clocks: u32) {
        self.clock += u64::from(clocks);
        push_idle(&mut self.cycles, clocks);
    }

    fn read_byte(&mut self, address: u32) -> u8 {
        self.read(address, 1) as u8
    }

    fn read_word(&mut self, address: u32) -> u16 {
        self.read(address, 2) as u16
    }

    fn read_long(&mut self, address: u32) -> u32 {
        self.read(address, 4)
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        self.write(address, 1, value.into());
    }

    fn write_word(&mut self, address: u32, value: u16) {
        self.write(address, 2, value.into());
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.write(address, 4, value);
    }

    fn prefetch(&mut self, address: u32) -> (u32, u64) {
        let (asked, long) = (self.clock, self.read(address, 4));
        self.clock = asked;
        (long, self.busy_until)
    }

    fn is_32_bit_port(&self, _: u32) -> bool {
        self.wide
    }

    fn read_joined(&mut self, address: u32) -> u8 {
        self.peek(address, 1) as u8
    }

    fn write_joined(&mut self, address: u32, value: u8) {
        self.poke(address, 1, value.into());
    }

    fn write_clocks_left(&self) -> u32 {
        self.written_at.saturating_sub(self.clock) as u32
    }

    fn interrupt_level(&mut self, sampled_at: u64) -> u8 {
        assert!(sampled_at <= self.clock);
        if sampled_at >= self.interrupt.1 { self.interrupt.0 } else { 0 }
    }

    fn acknowledge_interrupt(&mut self, level: u8) {
        self.cycle(Cycle::Acknowledge(level));
    }

    fn reset_devices(&mut self) {}

    fn slice_over(&self) -> bool {
        self.clock >= self.slice_end
    }

    fn run_on_limit(&self, since: u64) -> u64 {
        let change = if since < self.interrupt.1 { self.interrupt.1 } else { u64::MAX };
        if self.runs_on { self.slice_end.min(change) } else { 0 }
    }

    fn looped(&mut self, target: u32) -> bool {
        self.loops.push(target);
        self.exit_on_loop
    }
}

/// Puts the CPU at `address`, with a 68000's prefetch queue already filled.
fn place(cpu: &mut Cpu, bus: &Recorder, address: u32) {
    cpu.jump(address);
    if cpu.model == CpuModel::M68000 {
        cpu.core.prefetch_queue = [0, 2].map(|offset| bus.peek(address.wrapping_add(offset) & 0xFF_FFFF, 2) as u16);
        cpu.core.prefetch_count = 2;
    }
}

/// Where an exception vector of a [`Rig`] leads.
fn handler(vector: u32) -> u32 {
    0x4000 + vector * 16
}

/// A CPU in supervisor mode with no interrupt masked, about to run a program at `START`.
struct Rig {
    cpu: Cpu,
    bus: Recorder,
}

impl Rig {
    fn new(model: CpuModel, program: &[u16]) -> Self {
        let (mut cpu, mut bus) = (Cpu::new(model), Recorder::new(model));
        for vector in 2..64 {
            bus.poke(vector * 4, 4, handler(vector));
            bus.load(handler(vector), &[NOP; 8]);
        }
        bus.load(START, program);
        cpu.set_sr(0x2000);
        cpu.set_reg(15, STACK);
        place(&mut cpu, &bus, START);
        Self { cpu, bus }
    }

    fn run(&mut self) -> Exit {
        self.bus.cycles.clear();
        self.cpu.run(&mut self.bus)
    }

    /// Runs one instruction or interrupt entry, and returns its clocks.
    fn step(&mut self) -> u64 {
        let before = self.bus.clock;
        assert_eq!(self.run(), Exit::SliceOver);
        self.bus.clock - before
    }

    fn stacked(&self, offset: u32, bytes: u32) -> u32 {
        self.bus.peek(self.cpu.reg(15) + offset, bytes)
    }
}
