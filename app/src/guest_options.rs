//! The options of every command that runs a guest. The doc comments here are the text of `--help`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use spellbound_emu::{Config, CpuModel, Media, Model, Rom, VideoStandard};

use crate::boot_options::BootOptions;
use crate::failure::Failure;
use crate::floppy_options::FloppyOptions;
use crate::identity::IdentityOptions;

#[derive(Args, Clone)]
#[command(args_override_self = true)]
pub struct GuestOptions {
    /// The machine to be [default: cd32, or a500 for a floppy disk]
    #[arg(long, value_enum, ignore_case = true)]
    machine: Option<MachineName>,
    /// Use this CPU in place of the machine's own
    #[arg(long, value_enum, ignore_case = true)]
    cpu: Option<CpuName>,
    /// Be a 60 Hz NTSC machine, not a 50 Hz PAL one
    #[arg(long)]
    ntsc: bool,
    /// Add fast RAM, such as 512K or 8M
    #[arg(long, value_name = "SIZE", value_parser = size)]
    fast_ram: Option<u32>,
    /// Boot this Kickstart or other ROM in place of the built-in OS; MEDIA is then optional
    #[arg(long, value_name = "FILE")]
    pub rom: Option<PathBuf>,
    /// The extended ROM that goes with it, such as the CD32's or AROS's
    #[arg(long, value_name = "FILE", requires = "rom")]
    pub ext_rom: Option<PathBuf>,
    /// Use this folder's files in place of the media's, or add them to it
    #[arg(long, value_name = "DIR")]
    pub overlay: Option<PathBuf>,
    /// Run with no window and no throttle, and stop once no guest process is left
    #[arg(long)]
    pub headless: bool,
    /// Write the last frame as a PNG
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Write every frame into this folder, as frame-000000.png and so on
    #[arg(long, value_name = "DIR")]
    pub dump_frames: Option<PathBuf>,
    /// Write what the guest sends to the serial port; - is standard output
    #[arg(long, value_name = "FILE|-")]
    pub serial: Option<PathBuf>,
    /// Write what the guest plays, as 44.1 kHz stereo
    #[arg(long, value_name = "FILE")]
    pub wav: Option<PathBuf>,
    /// Play timed pad, key and mouse events from a text file, with lines such as "250 pad red press"
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write the run's input, and the saves that the guest reads, as a file for --input
    #[arg(long, value_name = "FILE")]
    pub record_input: Option<PathBuf>,
    /// At the end, write the machine's whole state
    #[arg(long, value_name = "FILE")]
    pub save_state: Option<PathBuf>,
    /// Go on from a state that was saved with the same media
    #[arg(long, value_name = "FILE")]
    pub load_state: Option<PathBuf>,
    /// Keep saves under this folder [default: the platform's data folder, which only run writes]
    #[arg(long, value_name = "DIR")]
    pub saves: Option<PathBuf>,
    /// Read the disc in no time, not at the drive's speed [the demo disc always does]
    #[arg(long)]
    instant_loads: bool,
    /// Log to standard error
    #[arg(long, value_enum, value_name = "WHAT", value_delimiter = ',')]
    trace: Vec<Trace>,
    /// Take labels, comments, signatures and record layouts from this TOML file
    #[arg(long, value_name = "FILE")]
    pub notes: Vec<PathBuf>,
    /// Step the chipset one DMA slot at a time: the same result, more slowly
    #[arg(long)]
    exact: bool,
    /// Arguments for the guest program
    #[arg(last = true, value_name = "GUEST ARGUMENTS")]
    arguments: Vec<String>,
    #[command(flatten)]
    pub boot: BootOptions,
    #[command(flatten)]
    pub floppy: FloppyOptions,
    #[command(flatten)]
    pub identity: IdentityOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum MachineName {
    Cd32,
    A1200,
    A500,
}

#[derive(Clone, Copy, ValueEnum)]
enum CpuName {
    #[value(name = "68000")]
    M68000,
    #[value(name = "68ec020", alias = "68020")]
    M68EC020,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Trace {
    /// Each call into the built-in OS
    Os,
    /// Each instruction, and what it changed
    Cpu,
}

impl GuestOptions {
    pub fn traces_cpu(&self) -> bool {
        self.trace.contains(&Trace::Cpu)
    }

    /// MEDIA, or what to boot without it: the demo disc, unless there is a ROM.
    pub fn media_or_default<'a>(&self, media: Option<&'a Path>) -> Option<&'a Path> {
        media.or(self.rom.is_none().then_some(Path::new("demo")))
    }

    /// The same machine, without the scripts, arguments, disks, states and logs of this run.
    #[cfg(feature = "desktop")]
    pub fn for_other_media(&self) -> Self {
        let mut other = Self { input: None, record_input: None, wav: None, arguments: Vec::new(), ..self.clone() };
        other.serial.take_if(|path| path.as_os_str() != "-");
        (other.boot.startup, other.load_state, other.save_state) = (None, None, None);
        other.boot.start = None;
        other.floppy.disks.clear();
        other
    }

    /// Reads the ROM, if there is one. The options that only the built-in OS heeds cannot go with it.
    pub fn rom(&self) -> Result<Option<Rom>, Failure> {
        let Some(path) = &self.rom else { return Ok(None) };
        let trace = self.trace.contains(&Trace::Os).then_some("--trace os");
        if let Some(flag) = self.boot.first_given().or(trace) {
            return Err(Failure::input(format!("{flag} is for the built-in OS, and cannot be used with --rom")));
        }
        Rom::open(path, self.ext_rom.as_deref()).map(Some).map_err(Failure::input)
    }

    /// All but the floppy disks and the saves.
    pub fn config(&self, media: Option<&Media>, is_demo: bool) -> Result<Config, Failure> {
        let mut config = Config::default();
        let is_floppy = media.and_then(Media::floppy).is_some();
        config.model = match self.machine.unwrap_or(if is_floppy { MachineName::A500 } else { MachineName::Cd32 }) {
            MachineName::Cd32 => Model::Cd32,
            MachineName::A1200 => Model::A1200,
            MachineName::A500 => Model::A500,
        };
        config.cpu = self.cpu.map(|cpu| match cpu {
            CpuName::M68000 => CpuModel::M68000,
            CpuName::M68EC020 => CpuModel::M68EC020,
        });
        config.video = if self.ntsc { VideoStandard::Ntsc } else { VideoStandard::Pal };
        config.fast_ram = self.fast_ram.unwrap_or(0);
        config.exact = self.exact;
        config.sound = self.wav.is_some();
        config.os.trace = self.trace.contains(&Trace::Os);
        config.os.arguments.clone_from(&self.arguments);
        config.os.instant_loads = self.instant_loads || is_demo;
        self.boot.apply(&mut config.os)?;
        Ok(config)
    }
}

/// Bytes, or a count with K or M after it.
fn size(text: &str) -> Result<u32, &'static str> {
    let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit: Option<u32> = match unit.trim().to_uppercase().as_str() {
        "" => Some(1),
        "K" | "KB" | "KIB" => Some(1 << 10),
        "M" | "MB" | "MIB" => Some(1 << 20),
        _ => None,
    };
    unit.zip(count.parse().ok())
        .and_then(|(unit, count)| unit.checked_mul(count))
        .ok_or("write a size such as 512K or 8M")
}

#[cfg(test)]
mod tests {
    use super::size;

    #[test]
    fn sizes_take_binary_units_in_any_case() {
        assert_eq!(["0", "512k", "8M", "2MB", "65536"].map(size), [0, 524_288, 8_388_608, 2_097_152, 65_536].map(Ok));
        for bad in ["", "M", "-1M", "1.5M", "8G", "4096M", "lots"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }
}
