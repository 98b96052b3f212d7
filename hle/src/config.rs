//! What the OS is told about the machine and the run.

use serde::{Deserialize, Serialize};

use crate::stored::within;

/// The machine that the OS boots on. The default is a bare PAL A500.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hardware {
    /// Bytes of chip RAM at address 0.
    #[serde(deserialize_with = "within::<_, _, 0, { 2 << 20 }>")]
    pub chip_ram: u32,
    /// Bytes of slow RAM at $C00000.
    #[serde(deserialize_with = "within::<_, _, 0, { 2 << 20 }>")]
    pub slow_ram: u32,
    /// Bytes of fast RAM at $200000.
    #[serde(deserialize_with = "within::<_, _, 0, { 8 << 20 }>")]
    pub fast_ram: u32,
    /// Whether the CPU is a 68020 rather than a 68000.
    pub m68020: bool,
    /// Whether the chipset is AGA rather than OCS.
    pub aga: bool,
    /// Whether the machine is NTSC rather than PAL.
    pub ntsc: bool,
    /// Whether Akiko is fitted, as in a CD32.
    pub akiko: bool,
    /// Floppy drives, up to 4.
    #[serde(deserialize_with = "within::<_, _, 0, 4>")]
    pub floppy_drives: u8,
    /// The floppy disks that the user has, in a drive or not.
    pub floppy_disks: u8,
}

impl Default for Hardware {
    fn default() -> Self {
        Self {
            chip_ram: 512 << 10,
            slow_ram: 0,
            fast_ram: 0,
            m68020: false,
            aga: false,
            ntsc: false,
            akiko: false,
            floppy_drives: 0,
            floppy_disks: 0,
        }
    }
}

impl Hardware {
    /// Colour clocks in a second.
    pub(crate) fn colour_clock(&self) -> u64 {
        if self.ntsc { 3_579_545 } else { 3_546_895 }
    }

    /// Of the machines that there are, only the A1200 has one.
    pub(crate) fn has_gayle(&self) -> bool {
        self.aga && !self.akiko
    }

    /// Lines in a long frame.
    pub(crate) fn lines(&self) -> u16 {
        if self.ntsc { 263 } else { 313 }
    }
}

/// Choices for one run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Reports every OS call as an [`Event::Trace`](crate::Event::Trace).
    pub trace: bool,
    /// Reports every OS call as an [`Event::Call`](crate::Event::Call).
    pub report_calls: bool,
    /// The command line of a single program. A boot script does not see it.
    pub arguments: Vec<String>,
    /// Reads from the disc take no time, in place of the drive's.
    pub instant_loads: bool,
    /// A boot script to run in place of the disc's.
    pub startup: Option<Vec<u8>>,
    /// What messages call that script.
    pub startup_name: Option<String>,
    /// The AmigaDOS path of a program or project to start as Workbench would, in place of the one that we would choose.
    pub start: Option<String>,
    /// Script commands to leave out.
    pub skip: Vec<String>,
    /// Script commands for which ours is used even if the disc has its own.
    pub builtin: Vec<String>,
    /// Assigns to add before the script runs, as name and AmigaDOS path.
    pub assigns: Vec<(String, String)>,
    /// Answers for functions that are missing.
    pub stubs: Vec<Stub>,
    /// Every other missing function answers 0.
    pub keep_going: bool,
    /// The frame from which on no key is pressed. A read of a console that would wait then finds the end of the file.
    pub typing_ends: u64,
    /// A program's own `CON:` and `RAW:` windows wait for keys all the same, since something else will end the run.
    pub windows_wait: bool,
    /// What earlier runs stored with [`Event::Save`](crate::Event::Save), by name.
    pub saves: std::collections::BTreeMap<String, Vec<u8>>,
    /// Where the saves came from, for messages about them.
    pub saves_folder: Option<std::path::PathBuf>,
}

/// The answer that a missing function gives, in place of stopping the run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stub {
    /// The library, device or resource, such as `intuition.library`.
    pub module: String,
    /// The function's LVO (library vector offset), which is negative.
    #[doc(alias = "lvo")]
    pub offset: i16,
    /// What it returns in D0.
    pub value: u32,
}
