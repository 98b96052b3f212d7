//! Times a stretch of a program on the whole machine, and the same instructions on the `m68k` crate alone with flat
//! memory. `scripts/bench limit` uses it.
//!
//! `cargo run --release -p spellbound-emu --example cpu_limit PROGRAM a500|cd32`
//!
//! The crate is given the machine's memory, and the answers that the chips gave to each read. So the program must
//! take no interrupt, and must not read what DMA writes.

use std::collections::VecDeque;
use std::error::Error;
use std::time::Instant;

use m68k::{AddressBus, CpuCore, CpuType};
use spellbound_emu::{Config, Happening, Machine, Media, Model, Watch};

/// The loads have set their pictures up by this frame.
const FIRST_FRAME: u64 = 150;
const FRAMES: u64 = 300;
const SPACE: usize = 1 << 24;

struct Flat {
    memory: Vec<u8>,
    answers: VecDeque<u8>,
}

impl Flat {
    fn read<const N: usize>(&mut self, address: u32) -> [u8; N] {
        if address & !0xfff == spellbound_amiga::custom::BASE {
            return [0; N].map(|_| self.answers.pop_front().unwrap_or_default());
        }
        self.memory[address as usize % SPACE..].first_chunk().copied().unwrap_or([0; N])
    }

    fn write<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        if let Some(place) = self.memory[address as usize % SPACE..].first_chunk_mut() {
            *place = bytes;
        }
    }
}

impl AddressBus for Flat {
    fn read_byte(&mut self, address: u32) -> u8 {
        u8::from_be_bytes(self.read(address))
    }

    fn read_word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes(self.read(address))
    }

    fn read_long(&mut self, address: u32) -> u32 {
        u32::from_be_bytes(self.read(address))
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        self.write(address, [value]);
    }

    fn write_word(&mut self, address: u32, value: u16) {
        self.write(address, value.to_be_bytes());
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.write(address, value.to_be_bytes());
    }
}

/// The bytes that the CPU reads from the chips in the timed stretch.
fn answers(mut machine: Machine) -> Result<VecDeque<u8>, Box<dyn Error>> {
    let (mut watch, mut bytes) = (Watch::default(), VecDeque::new());
    watch.cpu_reads = true;
    machine.observe(watch);
    while machine.frames() < FIRST_FRAME + FRAMES {
        machine.advance()?;
        for activity in machine.take_activity() {
            if let Happening::Read(read) = activity.what
                && read.address & !0xfff == spellbound_amiga::custom::BASE
            {
                bytes.extend(&read.value.to_be_bytes()[4 - usize::from(read.size)..]);
            }
        }
    }
    Ok(bytes)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut config = Config::default();
    let (program, cpu) = match &std::env::args().collect::<Vec<_>>()[1..] {
        [program, model] if model == "a500" => {
            config.model = Model::A500;
            (program.clone(), CpuType::M68000)
        }
        [program, model] if model == "cd32" => (program.clone(), CpuType::M68EC020),
        _ => return Err("usage: cpu_limit PROGRAM a500|cd32".into()),
    };
    let mut machine = Machine::new(&config, Media::open(program)?)?;
    (0..FIRST_FRAME).try_for_each(|_| machine.run_frame())?;

    let mut flat = Flat { memory: vec![0; SPACE], answers: answers(machine.clone())? };
    machine.read_memory(0, &mut flat.memory[..2 << 20]);
    let (start, before, mut core) = (machine.registers(), machine.instructions(), CpuCore::new());
    core.set_cpu_type(cpu);
    core.set_sr(start.sr);
    core.dar.copy_from_slice(&[start.d, start.a].concat());
    core.jump(start.pc);

    let timer = Instant::now();
    (0..FRAMES).try_for_each(|_| machine.run_frame())?;
    let (whole, instructions) = (timer.elapsed(), machine.instructions() - before);
    let timer = Instant::now();
    for _ in 0..instructions {
        core.step(&mut flat);
    }
    let alone = timer.elapsed();

    let end = machine.registers();
    if (core.pc, &core.dar[..]) != (end.pc, &[end.d, end.a].concat()[..]) || !flat.answers.is_empty() {
        return Err("the crate did not run the same instructions".into());
    }
    println!("{instructions} {} {}", whole.as_secs_f64(), alone.as_secs_f64());
    Ok(())
}
