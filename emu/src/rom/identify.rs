//! What a ROM image is, from its header and its resident modules.

use std::fmt;

use spellbound_amiga::Ptr;
use spellbound_amiga::exec::{RTC_MATCHWORD, Resident};

use super::MAX_ROM_SIZE;
use crate::motherboard::{EXTENDED_ROM, ROM};

const RESET_VECTOR: usize = 4;
const VERSION: usize = 12;
/// Where Commodore's and AROS's ROMs say what they are.
const TITLE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Aros,
    /// Kickstart 1.x, which knows only the first machines.
    Early,
    Cd32,
    /// A Kickstart made only for machines with a 68020 or later.
    Kickstart020,
    Kickstart,
    /// Something that is not an OS, such as a diagnostic ROM.
    Other,
}

#[derive(Clone)]
pub(super) struct Contents {
    pub family: Family,
    /// It can be the ROM that the CPU starts in.
    pub boots: bool,
    pub is_extended: bool,
    version: (u16, u16),
    /// The years in AROS's copyright line.
    years: String,
    modules: Vec<String>,
}

impl Contents {
    pub fn of(image: &[u8]) -> Self {
        let modules = resident_modules(image);
        // An extended ROM is at address 0 after a CD32's reset, so its own vector leads to the main ROM's JMP.
        let is_extended = long(image, RESET_VECTOR) == Some(ROM + 2)
            || (!modules.is_empty() && modules.iter().all(|&(address, _)| address < ROM));
        let modules: Vec<_> = modules.into_iter().map(|(_, name)| name).collect();
        let version = long(image, VERSION).map_or((0, 0), |both| ((both >> 16) as u16, both as u16));
        let title = text(image, TITLE);
        let family = match version {
            _ if title.starts_with("AROS ") => Family::Aros,
            (40, 60) => Family::Cd32,
            _ if !modules.iter().any(|name| name == "exec.library") => Family::Other,
            (39, 106) | (40, 68 | 70) => Family::Kickstart020,
            // Before 1.2 the header has no version.
            (..=34 | 0xffff, _) => Family::Early,
            _ => Family::Kickstart,
        };
        let copyright = if family == Family::Aros { text(image, TITLE + title.chars().count() + 1) } else { "".into() };
        let years = copyright.chars().filter(|&c| c.is_ascii_digit() || c == '-').collect();
        Self { family, boots: starts_in_itself(image) && !is_extended, is_extended, version, years, modules }
    }

    pub fn has(&self, module: &str) -> bool {
        self.modules.iter().any(|name| name == module)
    }

    pub fn needs_extended_rom(&self) -> bool {
        self.family == Family::Cd32 || (self.family == Family::Aros && !self.has("intuition.library"))
    }

    /// The halves of AROS call into each other, and must come from one build.
    pub fn belongs_with(&self, main: &Self) -> bool {
        main.family != Family::Aros || self.years == main.years
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (version, revision) = self.version;
        let release = match version {
            33 => "1.2",
            34 => "1.3",
            36 | 37 => "2.0",
            39 => "3.0",
            40 => "3.1",
            46 => "3.1.4",
            47 => "3.2",
            _ => "",
        };
        match self.family {
            Family::Aros => write!(f, "AROS ({})", self.years),
            Family::Other => write!(f, "a ROM with no AmigaOS"),
            Family::Cd32 => write!(f, "the CD32's Kickstart 3.1 (40.60)"),
            _ if version == 0xffff => write!(f, "Kickstart 1.0 or 1.1"),
            _ if release.is_empty() => write!(f, "Kickstart {version}.{revision}"),
            _ => write!(f, "Kickstart {release} ({version}.{revision})"),
        }
    }
}

/// Whether the reset vector leads into the image, where it lies or where the overlay shows it.
pub(super) fn starts_in_itself(image: &[u8]) -> bool {
    let space = MAX_ROM_SIZE as u32;
    long(image, RESET_VECTOR)
        .is_some_and(|pc| pc & 1 == 0 && ((8..space).contains(&pc) || pc.wrapping_sub(ROM) < space))
}

/// The address and name of each `Resident` structure. One holds its own address.
fn resident_modules(image: &[u8]) -> Vec<(u32, String)> {
    let index = |address: u32| (EXTENDED_ROM..1 << 24).contains(&address).then_some(address as usize % image.len());
    let module = |at: usize| {
        let tag = Ptr::<Resident>::at(at as u32);
        let address = long(image, tag.match_tag().address() as usize).filter(|&address| index(address) == Some(at))?;
        Some((address, text(image, index(long(image, tag.name().address() as usize)?)?)))
    };
    let words = image.as_chunks().0.iter().enumerate();
    words.filter(|&(_, &word)| word == RTC_MATCHWORD.to_be_bytes()).filter_map(|(word, _)| module(2 * word)).collect()
}

fn long(image: &[u8], at: usize) -> Option<u32> {
    image.get(at..)?.first_chunk().copied().map(u32::from_be_bytes)
}

fn text(image: &[u8], at: usize) -> String {
    image.iter().skip(at).take(80).take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect()
}
