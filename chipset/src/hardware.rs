//! Which chips are fitted, and the facts that follow from that.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A point on the one timeline: colour clocks (280 ns, one DMA slot) since power-on.
pub type ColourClock = u64;

/// The time of something that is not going to happen.
pub(crate) const NEVER: ColourClock = ColourClock::MAX;

/// No time or count in a saved state is as large as this, which is over a year of colour clocks. Arithmetic below it
/// cannot overflow.
pub const MAX_TIME: u64 = 1 << 47;

/// The family of custom chips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Generation {
    /// Agnus and Denise with 512 KB of chip RAM, as in the A500.
    Ocs,
    /// Alice and Lisa with 2 MB of chip RAM, as in the A1200 and CD32.
    Aga,
}

impl Generation {
    /// Bytes of chip RAM.
    pub fn chip_ram(self) -> u32 {
        match self {
            Generation::Ocs => 512 << 10,
            Generation::Aga => 2 << 20,
        }
    }
}

/// The television standard, which sets the crystal and the shape of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum VideoStandard {
    /// 313 lines of 227 colour clocks.
    #[default]
    Pal,
    /// 263 lines of 227 and 228 colour clocks in turn.
    Ntsc,
}

impl VideoStandard {
    /// Colour clocks in a second.
    pub fn colour_clock_rate(self) -> u32 {
        match self {
            VideoStandard::Pal => 3_546_895,
            VideoStandard::Ntsc => 3_579_545,
        }
    }
}

/// How the chipset is advanced. The guest cannot tell the two apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stepping {
    /// From event to event, with fetches and drawing deferred until something could observe them.
    #[default]
    Fast,
    /// One DMA slot and one pixel at a time. This defines what is correct.
    Exact,
}

/// The chips on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hardware {
    /// OCS or AGA.
    pub generation: Generation,
    /// The standard at power-on.
    pub video: VideoStandard,
}

/// Hardware that the guest has tried to use and that is not emulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Unemulated {
    /// Only in states from before disk DMA was emulated.
    FloppyDma,
    /// Only in states from before Akiko's CD and EEPROM registers were emulated.
    AkikoDrive,
    /// A scan rate, programmed through `BEAMCON0`, that no monitor could show.
    ProgrammableBeam,
}

impl fmt::Display for Unemulated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Unemulated::FloppyDma => "floppy disk DMA",
            Unemulated::AkikoDrive => "Akiko's CD controller",
            Unemulated::ProgrammableBeam => "a programmed scan rate (BEAMCON0) that no monitor could show",
        })
    }
}
