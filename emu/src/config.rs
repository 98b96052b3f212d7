//! What to build: the machine, and how to run it.

use serde::{Deserialize, Serialize};
use spellbound_chipset::{Generation, VideoStandard};
use spellbound_cpu::CpuModel;
use spellbound_media::Adf;

/// A computer as it was sold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Model {
    /// 68EC020, AGA, Akiko and 2 MB of chip RAM.
    #[default]
    Cd32,
    /// 68EC020, AGA and 2 MB of chip RAM.
    A1200,
    /// 68000, OCS, 512 KB of chip RAM and 512 KB of slow RAM.
    A500,
}

impl Model {
    pub(crate) fn generation(self) -> Generation {
        if self == Model::A500 { Generation::Ocs } else { Generation::Aga }
    }

    pub(crate) fn slow_ram(self) -> u32 {
        if self == Model::A500 { 512 << 10 } else { 0 }
    }
}

/// The options of a [`Machine`](crate::Machine). The default is a stock PAL CD32.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// The computer.
    pub model: Model,
    /// A CPU in place of the model's own.
    pub cpu: Option<CpuModel>,
    /// The television standard.
    pub video: VideoStandard,
    /// Bytes of fast RAM at $200000: a multiple of 64 KB, up to 8 MB.
    pub fast_ram: u32,
    /// Step the chipset slot by slot. The result is the same, and slower.
    pub exact: bool,
    /// Work out the audio output, for [`Machine::take_sound`](crate::Machine::take_sound).
    pub sound: bool,
    /// Floppy disks besides the media. Their writes come as [`Event::Save`](crate::Event::Save), and go back in among
    /// the saves of [`Config::os`].
    pub floppies: Vec<Adf>,
    /// From 1 to 4 floppy drives, with the first disks in them. By default there is one, but none on a CD32 with no disk.
    pub floppy_drives: Option<u8>,
    /// The floppy disks are write protected.
    pub protect_floppies: bool,
    /// How the built-in OS boots and what it reports.
    pub os: spellbound_hle::Options,
}

impl Config {
    pub(crate) fn cpu_model(&self) -> CpuModel {
        self.cpu.unwrap_or(if self.model == Model::A500 { CpuModel::M68000 } else { CpuModel::M68EC020 })
    }
}
