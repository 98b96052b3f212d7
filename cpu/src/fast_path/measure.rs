//! Asks the core how long an opcode takes, by running it once with every register and extension word zero.

use m68k::{AddressBus, CpuCore, CpuType, StepResult};

use crate::mc68020::timing::Schedule;

const START: u32 = 0x1000;

/// The opcode's time on this CPU, or `None` if it is illegal.
pub fn measure(cpu_type: CpuType, opcode: u16) -> Option<Schedule> {
    let mut core = Box::new(CpuCore::new());
    core.set_cpu_type(cpu_type);
    (core.dar, core.pc, core.last_exception_vector) = ([0; 16], START, None);
    (core.prefetch_queue, core.prefetch_count, core.pending_sync_clocks) = ([opcode, 0], 2, 0);
    let mut bus = Zeros { opcode, clock: 0, last_cycle_end: 0 };
    let StepResult::Ok { cycles } = core.step(&mut bus) else { return None };
    core.last_exception_vector.is_none().then(|| match core.prefetch_enabled() {
        true => Schedule::fixed((cycles - bus.last_cycle_end) as u8),
        false => Schedule::of(opcode, cycles as u8),
    })
}

/// Memory that holds nothing but the opcode, and counts 68000 clocks.
struct Zeros {
    opcode: u16,
    clock: i32,
    last_cycle_end: i32,
}

impl Zeros {
    fn cycles<T: Default>(&mut self, count: i32) -> T {
        self.clock += 4 * count;
        self.last_cycle_end = self.clock;
        T::default()
    }
}

impl AddressBus for Zeros {
    fn read_byte(&mut self, _: u32) -> u8 {
        self.cycles(1)
    }

    fn read_word(&mut self, _: u32) -> u16 {
        self.cycles(1)
    }

    fn read_long(&mut self, _: u32) -> u32 {
        self.cycles(2)
    }

    fn write_byte(&mut self, _: u32, _: u8) {
        self.cycles(1)
    }

    fn write_word(&mut self, _: u32, _: u16) {
        self.cycles(1)
    }

    fn write_long(&mut self, _: u32, _: u32) {
        self.cycles(2)
    }

    fn read_immediate_word(&mut self, address: u32) -> u16 {
        if address == START { self.opcode } else { 0 }
    }

    fn sync(&mut self, clocks: u32) {
        self.clock += clocks as i32;
    }

    fn last_fetch_was_cached(&self) -> bool {
        true
    }
}
