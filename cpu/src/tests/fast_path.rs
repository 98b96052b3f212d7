//! The fast path against the core, for every opcode.

use m68k::core::execute::STOP_LEVEL_HALT;

use super::{Cpu, CpuModel, Cycle, Recorder, place};

const ROUNDS: u64 = 3;

fn register_value(rng: &mut fastrand::Rng) -> u32 {
    const EDGES: [u32; 10] = [0, 1, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0xFFFF, 0x8000_0000, u32::MAX];
    if rng.u8(..3) == 0 { EDGES[rng.usize(..EDGES.len())] } else { rng.u32(..) }
}

fn run_one(cpu: &mut Cpu, opcode: u16, seed: u64) -> Recorder {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut bus = Recorder {
        noise: Some(rng.u64(..)),
        posts_writes: cpu.model == CpuModel::M68EC020,
        ..Recorder::new(cpu.model)
    };
    // Mostly even, so that the 68000 gets to the end of the instruction.
    let odd = u32::from(rng.u8(..4) == 0);
    cpu.core.pulse_reset();
    cpu.core.sp = [0x8000; 8];
    cpu.set_sr(rng.u16(..) & 0x271F);
    for number in 0..16 {
        cpu.set_reg(number, register_value(&mut rng) & (!1 | odd));
    }
    let start = rng.u32(0x1000..0x10_0000) & !1;
    bus.load(start, &[opcode]);
    bus.load(start + 2, &[(); 4].map(|()| rng.u16(..) & (!1 | odd as u16)));
    cpu.set_cacr(8 | rng.u32(..2));
    if rng.bool() && cpu.cache.fills_on_miss() {
        let key = cpu.cache.key(cpu.core.is_supervisor());
        for address in (start..start + 16).step_by(4) {
            cpu.cache.fill(address, key, bus.peek(address, 4));
        }
    }
    place(cpu, &bus, start);
    cpu.run(&mut bus);
    bus
}

/// Removes what the fast path corrects, for which the vectors are the reference.
fn comparable(model: CpuModel, opcode: u16, mut cycles: Vec<Cycle>) -> Vec<Cycle> {
    let is_dbcc = opcode & 0xF0F8 == 0x50C8;
    match model {
        CpuModel::M68000 if opcode & 0xFFC0 == 0x4E80 => cycles.sort_by_key(|cycle| matches!(cycle, Cycle::Write(..))),
        CpuModel::M68000 if is_dbcc && cycles.len() == 4 && cycles[0] == Cycle::Idle(2) => drop(cycles.remove(1)),
        // The core gives the 68020 the 68000's wasted fetch when the count runs out.
        CpuModel::M68EC020 if is_dbcc => cycles.retain(|cycle| matches!(cycle, Cycle::Read(_, 4))),
        _ => {}
    }
    cycles
}

fn compare(model: CpuModel) {
    let (mut short, mut long) = (Cpu::new(model), Cpu::new(model));
    long.fast_path.disable(long.core.cpu_type);
    for (round, opcode) in (0..ROUNDS).flat_map(|round| (0..=u16::MAX).map(move |opcode| (round, opcode))) {
        let [ours, cores] = [&mut short, &mut long].map(|cpu| {
            cpu.core.last_exception_vector = None;
            let bus = run_one(cpu, opcode, round << 16 | u64::from(opcode));
            let pc = (cpu.core.stopped & STOP_LEVEL_HALT == 0).then_some((cpu.pc(), cpu.core.prefetch_queue));
            // The core has no poll point in ADDI and SUBI. The fast path uses that of ANDI, whose bus cycles they
            // share.
            let sample = (opcode & 0xFD00 != 0x0400).then_some(cpu.boundary.sample_age);
            // On the 68020, the fetch that the core wastes when a DBcc runs out may have to wait for the bus.
            let ran_out = opcode & 0xF0F8 == 0x50C8 && cpu.reg(usize::from(opcode & 7)) as u16 == u16::MAX;
            let clock = (model == CpuModel::M68000 || !ran_out).then_some(bus.clock);
            (cpu.core.dar, cpu.sr(), pc, sample, clock, comparable(model, opcode, bus.cycles))
        });
        // The core cannot say how far a MOVE, JSR or DBcc had got when it met an odd address.
        let corrected = matches!(opcode, 0x2000..=0x3FFF | 0x4E80..=0x4EBF) || opcode & 0xF0F8 == 0x50C8;
        let faulted = short.core.last_exception_vector == Some(3) || ours.2.is_none();
        if !(model == CpuModel::M68000 && corrected && faulted) {
            assert!(ours == cores, "opcode {opcode:04x}, round {round}:\n{ours:x?}\n{cores:x?}");
        }
    }
}

#[test]
fn the_68000_fast_path_agrees_with_the_core() {
    compare(CpuModel::M68000);
}

#[test]
fn the_68020_fast_path_agrees_with_the_core() {
    compare(CpuModel::M68EC020);
}
