//! A floppy track as the bits that a drive reads from it, for disks whose tracks are not just sectors.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::mfm::{self, SECTOR_WORDS};

/// One bit cell of a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// It has no flux change.
    Zero,
    /// It has one.
    One,
    /// It reads differently on every turn.
    Weak,
}

/// Bit cells that were written at one density.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Zone {
    /// How many cells it has.
    pub cells: u32,
    /// The length of each, in thousandths of the track's usual cell.
    pub cell_time: u16,
}

/// One turn of a track, from the index pulse. A turn takes the same time however many cells it has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RawTrack {
    /// Weak cells are 0 here.
    words: Vec<u16>,
    cells: u32,
    /// A mask of the weak cells, or nothing if there are none.
    weak: Vec<u16>,
    /// They cover the track, unless its density is uniform and there are none.
    zones: Vec<Zone>,
}

impl RawTrack {
    /// A track of these cells. `zones` is empty if their density is uniform.
    pub fn new(cells: &[Cell], zones: Vec<Zone>) -> Self {
        let pack = |wanted: Cell| -> Vec<u16> {
            let word = |cells: &[Cell]| cells.iter().fold(0, |word, &cell| word << 1 | u16::from(cell == wanted));
            cells.chunks(16).map(|cells| word(cells) << (16 - cells.len())).collect()
        };
        let weak = if cells.contains(&Cell::Weak) { pack(Cell::Weak) } else { Vec::new() };
        Self { words: pack(Cell::One), cells: cells.len() as u32, weak, zones }
    }

    /// A track of uniform density, from its bits with the first in the top of the first byte.
    pub fn from_bytes(bytes: &[u8], cells: u32) -> Self {
        let byte = |at: u32| bytes.get(at as usize).copied().unwrap_or(0);
        let words = (0..cells.div_ceil(16)).map(|at| u16::from_be_bytes([byte(2 * at), byte(2 * at + 1)])).collect();
        Self { words, cells, weak: Vec::new(), zones: Vec::new() }
    }

    /// A track that was never written, which reads as noise.
    pub fn unformatted(cells: u32) -> Self {
        let words = cells.div_ceil(16) as usize;
        Self { words: vec![0; words], cells, weak: vec![u16::MAX; words], zones: Vec::new() }
    }

    /// Its cells, sixteen to a word. A weak cell is 0.
    pub fn words(&self) -> &[u16] {
        &self.words
    }

    /// How many cells it has.
    pub fn cells(&self) -> u32 {
        self.cells
    }

    /// Whether its parts agree, and a drive that usually reads `turn` cells in a turn could read it. If so, no more
    /// than three cells pass in the time of a usual one.
    pub fn is_valid(&self, turn: u64) -> bool {
        const MAX_ZONES: usize = 1024;
        let covered: u64 = self.zones.iter().map(|zone| u64::from(zone.cells)).sum();
        (1..=2 * turn).contains(&self.cells.into())
            && self.words.len() == self.cells.div_ceil(16) as usize
            && [0, self.words.len()].contains(&self.weak.len())
            && (self.zones.is_empty() || covered == self.cells.into())
            && self.zones.len() <= MAX_ZONES
            && self.zones.iter().all(|zone| (800..=1150).contains(&zone.cell_time))
    }

    /// How many of its cells have passed the head by `time`, where one turn takes `turn` units of time.
    pub fn position(&self, time: u64, turn: u64) -> u64 {
        let (cells, phase) = (u64::from(self.cells), time % turn);
        let length = |zone: &Zone| u64::from(zone.cells) * u64::from(zone.cell_time);
        let mut rest = self.zones.iter().map(length).sum::<u64>() * phase / turn;
        let passed = |zone: &Zone| {
            let within = rest.min(length(zone));
            rest -= within;
            within / u64::from(zone.cell_time)
        };
        time / turn * cells
            + if self.zones.is_empty() { cells * phase / turn } else { self.zones.iter().map(passed).sum() }
    }

    /// The bit at a [position](RawTrack::position). A weak cell gives noise that depends only on the position and the
    /// seed, so a run repeats.
    pub fn bit(&self, position: u64, seed: u64) -> bool {
        let cell = (position % u64::from(self.cells)) as usize;
        if self.weak.is_empty() || !is_set(&self.weak, cell) {
            return is_set(&self.words, cell);
        }
        // A drive's data separator turns noise into well-formed MFM, so these are random data bits with their clocks.
        let data = |index: u64| split_mix(index ^ seed << 56) & 1 == 1;
        if position % 2 == 1 { data(position / 2 + 1) } else { !data(position / 2) && !data(position / 2 + 1) }
    }

    /// The label and data of each AmigaDOS sector whose checksums hold, by its number. `track` is this track's number.
    pub fn sectors(&self, track: u8) -> BTreeMap<usize, Vec<u8>> {
        self.decode(track).into_iter().map(|sector| (sector.number, sector.contents)).collect()
    }

    /// Whether it has nothing but `count` AmigaDOS sectors and a blank gap, at a length that an Amiga could have
    /// written. Its sectors' data then says all that there is to say about it.
    pub fn is_standard(&self, track: u8, count: usize) -> bool {
        /// The cells that may break the gap's pattern, where its writing began and ended.
        const MAX_SPLICE: usize = 16;
        let (usual, cells) = (16 * mfm::track_words(count), self.cells as usize);
        if !self.weak.is_empty() || !self.zones.is_empty() || !(usual * 97 / 100..=usual * 101 / 100).contains(&cells) {
            return false;
        }
        let sectors = self.decode(track);
        let is_plain = |sector: &mfm::Sector| sector.number < count && sector.contents[..mfm::LABEL] == [0; mfm::LABEL];
        let numbers =
            sectors.iter().filter(|sector| is_plain(sector)).fold(0_u32, |all, sector| all | 1 << sector.number);
        // Each gap runs from the end of a sector's data to the sync words of the next.
        let syncs: Vec<_> = sectors.iter().map(|sector| sector.sync + cells).collect();
        let next_syncs = syncs.iter().skip(1).copied().chain(syncs.first().map(|first| first + cells));
        let gaps = syncs.iter().zip(next_syncs).flat_map(|(sync, next)| sync + 16 * (SECTOR_WORDS - 3) + 1..next - 17);
        let breaks = gaps.filter(|cell| is_set(&self.words, cell % cells) == is_set(&self.words, (cell + 1) % cells));
        sectors.len() == count && numbers.count_ones() as usize == count && breaks.count() <= MAX_SPLICE
    }

    /// The track is repeated for a sector's length, since one may lie across the index pulse.
    fn decode(&self, track: u8) -> Vec<mfm::Sector> {
        let (cells, mut words) = (self.cells as usize, self.words[..self.cells as usize / 16].to_vec());
        let word = |index: usize| {
            (16 * index..16 * (index + 1))
                .fold(0, |word, cell| word << 1 | u16::from(is_set(&self.words, cell % cells)))
        };
        words.extend((cells / 16..=cells / 16 + SECTOR_WORDS).map(word));
        mfm::decode(track, &words).filter(|sector| sector.sync < cells).collect()
    }
}

fn is_set(words: &[u16], cell: usize) -> bool {
    words[cell / 16] << (cell % 16) & 0x8000 != 0
}

/// The SplitMix64 generator's number for this index.
fn split_mix(index: u64) -> u64 {
    let mix = |value: u64, shift: u32, factor: u64| (value ^ value >> shift).wrapping_mul(factor);
    let value = mix(index.wrapping_mul(0x9E37_79B9_7F4A_7C15), 30, 0xBF58_476D_1CE4_E5B9);
    mix(mix(value, 27, 0x94D0_49BB_1331_11EB), 31, 1)
}
