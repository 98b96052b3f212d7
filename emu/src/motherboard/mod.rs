//! Everything on the CPU's bus: the chipset, the memories and the address decoding between them.
//!
//! `map.rs` says what answers at each address, so a new device starts there. `cpu_bus.rs` makes the CPU's accesses,
//! `cycles.rs` times them, and `devices.rs` passes them to the devices that are not custom chips.

mod cpu_bus;
mod cycles;
mod devices;
mod expansion;
mod gayle;
mod journal;
mod loop_recording;
mod map;
mod open_bus;

use std::sync::Arc;

use educe::Educe;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use spellbound_chipset::{Chipset, Generation, Hardware, Memory, Stepping, VideoStandard};
use spellbound_cpu::CpuModel;

use crate::config::{Config, Model};
use cycles::Clock;
use expansion::Expansion;
use gayle::Gayle;
pub use journal::{DataRead, NotedReads};
use loop_recording::LoopRecording;
pub(crate) use map::{EXTENDED_ROM, MAX_FAST_RAM, ROM};
use open_bus::OpenBus;

/// They stand in until those of the state have been decoded, which another crate does.
fn chips_to_be_read() -> Chipset {
    Chipset::new(Hardware { generation: Generation::Ocs, video: VideoStandard::Pal }, Stepping::Exact)
}

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Motherboard {
    #[serde(skip_deserializing, default = "chips_to_be_read")]
    pub chipset: Chipset,
    clock: Clock,
    #[serde(default)]
    open_bus: OpenBus,
    /// Reads below this address need nothing but a slot and chip RAM.
    #[serde(skip)]
    chip_read_limit: u32,
    /// The ROM is read at address 0, as after a reset.
    overlay: bool,
    #[serde(skip)]
    recording: LoopRecording,
    /// The CPU stops when it branches back to this address, or when it has branched back `iterations_left` times.
    #[serde(skip)]
    watched_loop: Option<u32>,
    #[serde(skip)]
    iterations_left: u64,
    /// Whether the journal puts accesses down to a function of the built-in OS, and not to the CPU.
    #[serde(skip)]
    pub os_has_bus: bool,
    /// Which reads are noted for a monitor, and those that it has yet to be told of.
    #[serde(skip)]
    reads_to_note: NotedReads,
    #[serde(skip)]
    pub noted_reads: Vec<DataRead>,
    /// The journal or a monitor wants some reads.
    #[serde(skip)]
    notes_reads: bool,
    /// The CPU sees no interrupt, though the requests stand. Only a call from the host does this.
    #[serde(skip)]
    pub holds_interrupts: bool,
    model: Model,
    /// Chip RAM and ROM are 32 bits wide.
    #[serde(skip)]
    wide: bool,
    #[serde(skip)]
    rom: Arc<[u16]>,
    #[serde(skip)]
    extended_rom: Arc<[u16]>,
    expansion: Expansion,
    gayle: Gayle,
    slow_ram: Memory<u16>,
    fast_ram: Memory<u16>,
}

impl Motherboard {
    /// `rom` must be a power of two in length. It repeats through the ROM area.
    pub fn new(config: &Config, rom: &[u8]) -> Self {
        let hardware = Hardware { generation: config.model.generation(), video: config.video };
        Self {
            chipset: Chipset::new(hardware, if config.exact { Stepping::Exact } else { Stepping::Fast }),
            clock: Clock::new(config.cpu_model()),
            open_bus: OpenBus::default(),
            chip_read_limit: 0,
            overlay: true,
            recording: LoopRecording::default(),
            watched_loop: None,
            iterations_left: if config.exact { u64::MAX } else { 1 },
            os_has_bus: false,
            reads_to_note: NotedReads::None,
            noted_reads: Vec::new(),
            notes_reads: false,
            holds_interrupts: false,
            model: config.model,
            wide: hardware.generation == Generation::Aga,
            rom: words(rom),
            extended_rom: Arc::default(),
            expansion: Expansion::new(config.fast_ram, true),
            gayle: Gayle::default(),
            slow_ram: Memory::new(config.model.slow_ram() as usize / 2),
            fast_ram: Memory::new(config.fast_ram as usize / 2),
        }
    }

    /// Fits the second ROM of a boot ROM that has one, and leaves the fast RAM for the ROM to configure.
    pub fn prepare_for_boot_rom(&mut self, extended: Option<&[u8]>) {
        self.extended_rom = words(extended.unwrap_or_default());
        self.expansion = Expansion::new(2 * self.fast_ram.len() as u32, false);
    }

    /// Readies a board that has been deserialised, with the ROM, the disc and the host's options of the one that it
    /// replaces.
    pub fn resume(&mut self, old: &Self) {
        (self.rom, self.extended_rom) = (Arc::clone(&old.rom), Arc::clone(&old.extended_rom));
        self.iterations_left = old.iterations_left;
        self.chipset.resume(&old.chipset);
        self.choose_read_path();
    }

    /// See [`Chipset::restore`].
    pub fn restore(&mut self, cpu: CpuModel) -> Result<(), &'static str> {
        self.chipset.restore()?;
        self.wide = self.model.generation() == Generation::Aga;
        let has_its_ram =
            2 * self.slow_ram.len() == self.model.slow_ram() as usize && self.expansion.is_valid(self.fast_ram.len());
        if self.wide != self.chipset.is_aga() || !has_its_ram {
            return Err("the memory map");
        }
        self.clock.restore(cpu, self.chipset.now())
    }

    /// Chip, slow and fast RAM, and the screen's fields.
    pub fn memories(&mut self) -> ([&mut Memory<u16>; 3], [&mut Memory<u32>; 3]) {
        let (chip_ram, fields) = self.chipset.memories();
        ([chip_ram, &mut self.slow_ram, &mut self.fast_ram], fields)
    }

    /// See [`Memory::mark_clean`].
    pub fn mark_clean(&mut self) {
        self.chipset.mark_clean();
        self.slow_ram.mark_clean();
        self.fast_ram.mark_clean();
    }

    /// Bytes of RAM of every kind.
    pub fn ram_size(&self) -> usize {
        self.model.generation().chip_ram() as usize + 2 * (self.slow_ram.len() + self.fast_ram.len())
    }

    pub fn model(&self) -> Model {
        self.model
    }

    pub fn rom_hash(&self) -> [u8; 32] {
        Sha256::digest(
            self.rom.iter().chain(&*self.extended_rom).flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>(),
        )
        .into()
    }

    /// CPU clocks since power-on.
    #[inline]
    pub fn cpu_clock(&self) -> u64 {
        self.clock.cpu
    }

    /// Brings the chipset up to the CPU's time.
    pub fn catch_up(&mut self) {
        self.chipset.run_until(self.now());
    }

    /// The CPU's time in colour clocks.
    pub fn now(&self) -> u64 {
        self.clock.colour_clocks(self.clock.cpu)
    }

    /// Lets clocks of a 7 MHz CPU pass.
    pub fn spend(&mut self, clocks: u32) {
        self.clock.cpu += self.clock.cpu_clocks(clocks.div_ceil(2).into());
    }

    /// Makes the CPU stop at the head of this loop, or of any loop after this many iterations.
    pub fn watch_loops(&mut self, head: Option<u32>, iterations: u32) {
        (self.watched_loop, self.iterations_left) = (head, iterations.into());
    }

    /// Whether the interrupt level has held from this CPU clock until now.
    pub fn ipl_was_stable_since(&self, clock: u64) -> bool {
        self.chipset.ipl_is_stable(self.clock.colour_clocks(clock), 0)
    }

    /// Lets time pass for a stopped CPU, until it has seen its interrupt level change or the frame ends.
    pub fn sleep(&mut self, cpu: CpuModel) {
        let lag = self.clock.colour_clocks(cpu.stop_clocks());
        let sampled = self.chipset.sleep(self.now().saturating_sub(lag));
        self.clock.cpu = self.clock.cpu_clocks(sampled + lag);
    }
}

fn words(rom: &[u8]) -> Arc<[u16]> {
    rom.as_chunks().0.iter().map(|&word| u16::from_be_bytes(word)).collect()
}
