//! Switching a machine on, with the built-in OS or with a ROM.

use std::sync::{Arc, mpsc};

use spellbound_chipset::{FloppyDrives, Generation, VideoStandard};
use spellbound_cpu::CpuModel;
use spellbound_hle::{Hardware, Os, ROM_BASE, ROM_SIZE};
use spellbound_media::{Disc, Media};

use super::Machine;
use super::schedule::Schedule;
use crate::computer::Computer;
use crate::config::{Config, Model};
use crate::disc::DiscInDrive;
use crate::error::BootError;
use crate::floppies::{self, Copies};
use crate::motherboard::MAX_FAST_RAM;
use crate::nvram::Nvram;
use crate::rom::{self, Rom};
use crate::source::Source;

impl Machine {
    /// Switches the machine on. No instruction has run yet.
    pub fn new(config: &Config, media: Media) -> Result<Self, BootError> {
        check_fast_ram(config)?;
        let (disc, source) = (media.disc().cloned(), Source::new(Some(media.clone())));
        let floppies = floppies::load(config, Some(&media))?;
        let os = Os::new(&hardware(config, &floppies.0), media, config.os.clone()).map_err(bad_input)?;
        let mut computer = Computer::new(config, &os.rom());
        computer.cpu.set_trap_range(ROM_BASE..ROM_BASE + ROM_SIZE);
        Self::assemble(config, computer, Some(os), source, disc, floppies, Vec::new())
    }

    /// As [`Machine::new`], with a ROM in place of the built-in OS. A folder or a program is made into a CD.
    ///
    /// Of [`Config::os`], only the saves, the guest's arguments and `instant_loads` apply. Warnings come as the first
    /// [events](Machine::take_events).
    pub fn from_rom(config: &Config, rom: Rom, media: Option<Media>) -> Result<Self, BootError> {
        check_fast_ram(config)?;
        let mut notices = rom.check_fit(config, media.as_ref().is_some_and(|media| media.floppy().is_none()))?;
        let source = Source::new(media.clone());
        let floppies = floppies::load(config, media.as_ref())?;
        let media = media.filter(|media| media.floppy().is_none());
        let disc = media.map(|media| as_disc(config, &rom, media, &mut notices)).transpose()?.flatten();
        let mut computer = Computer::new(config, rom.main());
        computer.board.prepare_for_boot_rom(rom.extended());
        if config.os.instant_loads {
            computer.board.chipset.drive().skip_seeks();
        }
        Self::assemble(config, computer, None, source, disc, floppies, notices)
    }

    fn assemble(
        config: &Config,
        mut computer: Computer,
        os: Option<Os>,
        source: Source,
        disc: Option<Disc>,
        (drives, floppy_copies): (FloppyDrives, Copies),
        warnings: Vec<String>,
    ) -> Result<Self, BootError> {
        let chipset = &mut computer.board.chipset;
        chipset.connect_floppies(drives);
        let nvram = Nvram::load(&config.os, chipset).map_err(bad_input)?;
        let (complaints, notices) = mpsc::channel();
        for notice in warnings.into_iter().chain(nvram.unseen_saves(os.is_none())) {
            drop(complaints.send(notice));
        }
        if let Some(disc) = disc {
            chipset.drive().insert(Box::new(DiscInDrive { disc, complaints: Some(complaints) }));
        }
        if config.sound {
            chipset.enable_sound();
        }
        let (source, notices) = (Arc::new(source), Arc::new(notices.into()));
        Ok(Self {
            computer,
            os,
            loads: Default::default(),
            rom_modules: Arc::default(),
            source,
            schedule: Schedule::default(),
            fault: None,
            noticed: 0,
            nvram,
            floppy_copies,
            ram_drives: Default::default(),
            is_flushing: false,
            states_loaded: 0,
            notices,
        })
    }
}

/// The media as a ROM can reach it.
fn as_disc(config: &Config, rom: &Rom, media: Media, warnings: &mut Vec<String>) -> Result<Option<Disc>, BootError> {
    if config.model != Model::Cd32 {
        return Err(BootError::Input(format!(
            "{}: a ROM can boot it only as a CD, and this machine has no CD drive; use --machine cd32, or leave --rom out",
            media.name()
        )));
    }
    if let Some(disc) = media.disc() {
        return Ok(Some(disc.clone()));
    }
    if rom.is_commodores_cd32() {
        warnings.push(format!(
            "warning: the CD made from {} lacks Commodore's trademark file, without which this ROM may not boot it",
            media.name()
        ));
    }
    Ok(rom::master(&media, &config.os.arguments, warnings)?.disc().cloned())
}

fn check_fast_ram(config: &Config) -> Result<(), BootError> {
    let fits = config.fast_ram <= MAX_FAST_RAM && config.fast_ram.is_multiple_of(64 << 10);
    fits.then_some(()).ok_or(BootError::FastRam(config.fast_ram))
}

fn bad_input(fault: spellbound_hle::Fault) -> BootError {
    BootError::Input(fault.to_string())
}

fn hardware(config: &Config, floppies: &FloppyDrives) -> Hardware {
    let mut hardware = Hardware::default();
    hardware.chip_ram = config.model.generation().chip_ram();
    hardware.slow_ram = config.model.slow_ram();
    hardware.fast_ram = config.fast_ram;
    hardware.m68020 = config.cpu_model() == CpuModel::M68EC020;
    hardware.aga = config.model.generation() == Generation::Aga;
    hardware.ntsc = config.video == VideoStandard::Ntsc;
    hardware.akiko = config.model == Model::Cd32;
    hardware.floppy_drives = floppies.count();
    hardware.floppy_disks = floppies.disks().len() as u8;
    hardware
}
