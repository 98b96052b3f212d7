//! Asks the core how long an opcode takes, by running it once with every register and operand zero, or 2 for a divide.

use m68k::{AddressBus, CpuCore, CpuType, StepResult};

use super::alu::Alu;
use super::{Kind, Op};
use crate::mc68020::timing::Schedule;

const START: u32 = 0x1000;

/// The opcode's time on this CPU, or `None` if it is illegal.
pub fn measure(cpu_type: CpuType, op: &Op) -> Option<Schedule> {
    let (opcode, value) = (op.opcode, if matches!(op.kind, Kind::Divide | Kind::DivideLong) { 2 } else { 0 });
    let mut core = Box::new(CpuCore::new());
    core.set_cpu_type(cpu_type);
    core.set_sr(0x2000);
    (core.dar, core.pc, core.last_exception_vector) = ([value.into(); 16], START, None);
    (core.prefetch_queue, core.prefetch_count, core.pending_sync_clocks) = ([opcode, value.into()], 2, 0);
    let mut bus = Uniform { opcode, value, clock: 0, last_cycle_end: 0 };
    let StepResult::Ok { cycles } = core.step(&mut bus) else { return None };
    core.last_exception_vector.is_none().then(|| match core.prefetch_enabled() {
        true => Schedule::fixed((cycles - bus.last_cycle_end) as u8),
        false => Schedule::of(opcode, cycles as u8, writes_last(op)),
    })
}

/// Whether the 68020's write ends the instruction. Otherwise it comes as early as a read would.
fn writes_last(op: &Op) -> bool {
    match op.kind {
        Kind::OnMemory => !matches!(op.alu, Alu::Negx | Alu::Scc | Alu::Bchg | Alu::Bclr | Alu::Bset),
        kind => matches!(kind, Kind::MoveToMemory | Kind::Bsr | Kind::Jsr),
    }
}

/// Memory that holds the opcode and one value everywhere else, and counts 68000 clocks.
struct Uniform {
    opcode: u16,
    value: u8,
    clock: i32,
    last_cycle_end: i32,
}

impl Uniform {
    fn cycles(&mut self, count: i32) -> u8 {
        self.clock += 4 * count;
        self.last_cycle_end = self.clock;
        self.value
    }
}

impl AddressBus for Uniform {
    fn read_byte(&mut self, _: u32) -> u8 {
        self.cycles(1)
    }

    fn read_word(&mut self, _: u32) -> u16 {
        self.cycles(1).into()
    }

    fn read_long(&mut self, _: u32) -> u32 {
        self.cycles(2).into()
    }

    fn write_byte(&mut self, _: u32, _: u8) {
        self.cycles(1);
    }

    fn write_word(&mut self, _: u32, _: u16) {
        self.cycles(1);
    }

    fn write_long(&mut self, _: u32, _: u32) {
        self.cycles(2);
    }

    fn read_immediate_word(&mut self, address: u32) -> u16 {
        if address == START { self.opcode } else { self.value.into() }
    }

    fn sync(&mut self, clocks: u32) {
        self.clock += clocks as i32;
    }

    fn last_fetch_was_cached(&self) -> bool {
        true
    }
}
