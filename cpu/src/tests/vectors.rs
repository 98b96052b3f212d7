//! The SingleStepTests vectors for the 68000: final state, clocks, and the order of bus cycles.
//!
//! `scripts/sample_cpu_vectors.py` makes the file that this reads.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::{Cpu, CpuModel, Cycle, Recorder, place, push_idle};

const DEFAULT_SAMPLE: &str = "../shared/cpu-vectors/m68000.jsonl.gz";

const REGISTERS: [&str; 15] =
    ["d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6"];

#[derive(Deserialize)]
struct Vector {
    group: String,
    name: String,
    initial: State,
    #[serde(rename = "final")]
    expected: State,
    cycles: u64,
    bus: Vec<Vec<Value>>,
}

#[derive(Deserialize)]
struct State {
    usp: u32,
    ssp: u32,
    sr: u16,
    /// Four past the instruction.
    pc: u32,
    prefetch: [u16; 2],
    ram: Vec<(u32, u16)>,
    #[serde(flatten)]
    registers: HashMap<String, u32>,
}

fn expected_cycles(vector: &Vector) -> Vec<Cycle> {
    let mut cycles = Vec::new();
    for entry in &vector.bus {
        let field = |index: usize| entry[index].as_u64().unwrap() as u32;
        let kind = entry[0].as_str().unwrap();
        // An access that raises an address error never gets its strobes.
        if matches!(kind, "n" | "re" | "we") {
            push_idle(&mut cycles, field(1));
            continue;
        }
        let (address, bytes, value) = match (field(5), field(6)) {
            (1, 1) => (field(3), 2, field(4)),
            (1, _) => (field(3), 1, field(4) >> 8),
            _ => (field(3) + 1, 1, field(4) & 0xFF),
        };
        cycles.push(if kind == "r" { Cycle::Read(address, bytes) } else { Cycle::Write(address, bytes, value) });
    }
    cycles
}

/// What differs between the adapter and a vector, each with the detail.
fn differences(cpu: &mut Cpu, vector: &Vector) -> Vec<(&'static str, String)> {
    let Vector { initial, expected, .. } = vector;
    let mut bus = Recorder::new(CpuModel::M68000);
    for &(address, word) in &initial.ram {
        bus.load(address, &[word]);
    }
    cpu.set_sr(0x2000);
    cpu.set_reg(15, initial.ssp);
    cpu.set_usp(initial.usp);
    cpu.set_sr(initial.sr);
    for (number, name) in REGISTERS.into_iter().enumerate() {
        cpu.set_reg(number, initial.registers[name]);
    }
    place(cpu, &bus, initial.pc.wrapping_sub(4));
    cpu.core.prefetch_queue = initial.prefetch;

    cpu.run(&mut bus);
    let stopped = cpu.core.stopped != 0;

    let ours = (
        (0..15).map(|number| cpu.reg(number)).collect::<Vec<_>>(),
        (cpu.usp(), cpu.core.read_control_register(0x804), cpu.sr()),
        // The vectors show a stopped CPU before it has moved past the STOP.
        (!stopped).then(|| (cpu.pc().wrapping_add(4), cpu.core.prefetch_queue)),
        expected.ram.iter().map(|&(address, _)| (address, bus.peek(address, 2) as u16)).collect::<Vec<_>>(),
    );
    let theirs = (
        REGISTERS.map(|name| expected.registers[name]).to_vec(),
        (expected.usp, expected.ssp, expected.sr),
        (!stopped).then_some((expected.pc, expected.prefetch)),
        expected.ram.clone(),
    );
    let cycles = expected_cycles(vector);
    let mut found = Vec::new();
    if ours != theirs {
        found.push(("state", format!("{ours:x?} should be {theirs:x?}")));
    }
    if bus.clock != vector.cycles {
        found.push(("clocks", format!("{} should be {}", bus.clock, vector.cycles)));
    }
    if bus.cycles != cycles {
        found.push(("bus", format!("{:x?} should be {cycles:x?}", bus.cycles)));
    }
    found
}

/// `SPELLBOUND_CPU_VECTORS` names the sample, from the root of the repository.
#[test]
#[ignore = "it needs the public vectors: see docs/internals/cpu-adapter.md"]
fn the_68000_matches_the_public_vectors() {
    let sample = std::env::var_os("SPELLBOUND_CPU_VECTORS").unwrap_or_else(|| DEFAULT_SAMPLE.into());
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(sample);
    let file = File::open(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut cpu = Cpu::new(CpuModel::M68000);
    let mut counts = BTreeMap::new();
    let mut cases = 0;
    for line in BufReader::new(flate2::read::GzDecoder::new(file)).lines() {
        let vector: Vector = serde_json::from_str(&line.unwrap()).unwrap();
        cases += 1;
        for (what, detail) in differences(&mut cpu, &vector) {
            let count = counts.entry((vector.group.clone(), what)).or_insert(0);
            *count += 1;
            if *count == 1 {
                println!("{}: {what}: {detail}", vector.name);
            }
        }
    }
    assert!(cases > 0, "{} is empty", path.display());
    assert!(counts.is_empty(), "cases that differ, by instruction and by what differs: {counts:?}");
}
