//! The fast path against the core, for every opcode.

use m68k::core::execute::STOP_LEVEL_HALT;

use super::{Cpu, CpuModel, Cycle, Recorder, place};

const ROUNDS: u64 = 3;

fn register_value(rng: &mut fastrand::Rng) -> u32 {
    const EDGES: [u32; 10] = [0, 1, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0xFFFF, 0x8000_0000, u32::MAX];
    if rng.u8(..3) == 0 { EDGES[rng.usize(..EDGES.len())] } else { rng.u32(..) }
}

fn run_one(cpu: &mut Cpu, opcode: u16, seed: u64, brief: bool) -> Recorder {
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
    let mask = (!1 | odd as u16) & if brief { !0x100 } else { !0 };
    bus.load(start + 2, &[(); 7].map(|()| rng.u16(..) & mask));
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

/// `CHK` or a divide.
fn may_trap(opcode: u16) -> bool {
    opcode & 0xF140 == 0x4100 || opcode & 0xF0C0 == 0x80C0 || opcode & 0xFFC0 == 0x4C40
}

/// The flags that the core gets wrong, which have tests of their own.
fn corrected_flags(opcode: u16, sr: u16) -> u16 {
    let (n, z, v, c) = (8, 4, 2, 1);
    match opcode {
        // M, in user mode.
        _ if sr & 0x2000 == 0 && matches!(opcode, 0x007C | 0x027C | 0x0A7C | 0x46C0..=0x46FF) => 0x1000,
        // CAS and CAS2; CHK; a word divide that overflows.
        0x0A00..=0x0EFF if opcode & 0x1C0 == 0xC0 => n | v | c,
        _ if opcode & 0xF140 == 0x4100 => z,
        _ if opcode & 0xF0C0 == 0x80C0 && sr & v != 0 => n | z | c,
        _ => 0,
    }
}

fn compare(model: CpuModel) {
    let (mut short, mut long) = (Cpu::new(model), Cpu::new(model));
    long.fast_path.disable(long.core.cpu_type);
    let mut failures = Vec::new();
    for (round, opcode) in (0..ROUNDS).flat_map(|round| (0..=u16::MAX).map(move |opcode| (round, opcode))) {
        // The core has no time for a full-format extension word, so one round allows those and compares no clocks.
        let has_index = |mode: u16, register: u16| mode & 7 == 6 || mode & 7 == 7 && register & 7 == 3;
        let may_be_full = model == CpuModel::M68EC020
            && (has_index(opcode >> 3, opcode) || matches!(opcode >> 12, 1..=3) && has_index(opcode >> 6, opcode >> 9));
        let (brief, untimed) = (may_be_full && round != 0, may_be_full && round == 0);
        let [ours, cores] = [&mut short, &mut long].map(|cpu| {
            cpu.core.last_exception_vector = None;
            let mut bus = run_one(cpu, opcode, round << 16 | u64::from(opcode), brief);
            let pc = (cpu.core.stopped & STOP_LEVEL_HALT == 0).then_some((cpu.pc(), cpu.core.prefetch_queue));
            // The core has no poll point in ADDI and SUBI. The fast path uses that of ANDI, whose bus cycles they
            // share.
            let sample = (opcode & 0xFD00 != 0x0400).then_some(cpu.boundary.sample_age);
            // On the 68020, the fetch that the core wastes when a DBcc runs out may have to wait for the bus.
            let ran_out = opcode & 0xF0F8 == 0x50C8 && cpu.reg(usize::from(opcode & 7)) as u16 == u16::MAX;
            // The flags that a trap stacks are corrected, and so is its time on the 68020 or when its handler is odd.
            let trapped = may_trap(opcode) && (cpu.took_exception() || pc.is_none());
            let odd_handler = bus.cycles.iter().any(|cycle| matches!(cycle, Cycle::Read(0x14 | 0x18, _)))
                && (cpu.core.last_exception_vector == Some(3) || pc.is_none());
            let untimed = untimed || trapped && (model == CpuModel::M68EC020 || odd_handler);
            let clock = (!untimed && (model == CpuModel::M68000 || !ran_out)).then_some(bus.clock);
            bus.cycles.retain(|cycle| !(untimed && matches!(cycle, Cycle::Idle(_))));
            if trapped {
                for cycle in &mut bus.cycles {
                    if let Cycle::Write(_, _, value) = cycle {
                        *value &= !0x0F0F;
                    }
                }
                return (cpu.core.dar, cpu.sr() & !0xF, pc, sample, clock, bus.cycles);
            }
            let sr = cpu.sr() & !corrected_flags(opcode, cpu.sr());
            (cpu.core.dar, sr, pc, sample, clock, comparable(model, opcode, bus.cycles))
        });
        // The core cannot say how far a MOVE, JSR or DBcc had got when it met an odd address.
        let corrected = matches!(opcode, 0x2000..=0x3FFF | 0x4E80..=0x4EBF) || opcode & 0xF0F8 == 0x50C8;
        let faulted = short.core.last_exception_vector == Some(3) || ours.2.is_none();
        // The core's 68020 finds that $80000000 divided by -1 is 0.
        let overflowed = opcode & 0xF1C0 == 0x81C0 && short.reg(usize::from(opcode >> 9 & 7)) == 0x8000_0000;
        // On a stack of noise, the 68020's RTE seldom finds a frame. It has tests of its own.
        let excused = if model == CpuModel::M68000 { corrected && faulted } else { overflowed || opcode == 0x4E73 };
        if ours != cores && !excused && failures.last().is_none_or(|&(last, _): &(u16, _)| last >> 8 != opcode >> 8) {
            failures.push((opcode, format!("opcode {opcode:04x}, round {round}:\n{ours:x?}\n{cores:x?}\n")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.into_iter().map(|(_, text)| text).take(8).collect::<String>());
}

#[test]
fn the_68000_fast_path_agrees_with_the_core() {
    compare(CpuModel::M68000);
}

#[test]
fn the_68020_fast_path_agrees_with_the_core() {
    compare(CpuModel::M68EC020);
}
