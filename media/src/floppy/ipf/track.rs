//! One track: blocks of data, each followed by a gap. Its data starts with a descriptor for each block.

use spellbound_amiga::{Cell, RawTrack};

use super::density;
use super::gap::{self, Side};
use super::stream::{Reader, Result, cell, encode};
use crate::floppy::tracks::MAX_CELLS;

const DESCRIPTOR_LEN: usize = 32;
/// A descriptor's flags, which the first encoder does not use.
const FORWARD_GAP: u32 = 1;
const BACKWARD_GAP: u32 = 2;
const LENGTHS_IN_BITS: u32 = 4;
/// The types of a data stream's elements. Sync marks and raw data are stored as cells, and the others without clocks.
const SYNC: u8 = 1;
const DATA: u8 = 2;
const GAP: u8 = 3;
const RAW: u8 = 4;
const WEAK: u8 = 5;

/// What an `IMGE` record says.
pub(super) struct Description {
    pub cylinder: u32,
    pub head: u32,
    pub density: u32,
    /// The cell at which the first block starts, counted from the index pulse.
    pub start: u32,
    pub cells: u32,
    pub blocks: u32,
    pub key: u32,
}

impl Description {
    pub fn is_unformatted(&self) -> bool {
        self.density == density::UNFORMATTED || self.blocks == 0
    }

    pub fn decode(&self, data: &[u8], is_sps: bool) -> Result<RawTrack> {
        let descriptors = data.as_chunks::<DESCRIPTOR_LEN>().0.get(..self.blocks as usize).ok_or("lacks its blocks")?;
        if !(1..=MAX_CELLS).contains(&self.cells) {
            return Err(format!("has {} bits, which no drive could read", self.cells));
        }
        let (mut reader, mut track, mut ranges) = (Reader::new(data), Vec::new(), Vec::new());
        let mut starts_with_clock = false;
        for descriptor in descriptors {
            let [data_cells, gap_cells, gap_offset, _, _, flags, _, data_offset] =
                std::array::from_fn(|field| u32::from_be_bytes(descriptor.as_chunks().0[field]));
            let (flags, start) = (if is_sps { flags } else { 0 }, track.len());
            if start as u64 + u64::from(data_cells) + u64::from(gap_cells) > self.cells.into() {
                return Err("has blocks that are longer than it is".into());
            } else if data_cells > 0 {
                reader.seek(data_offset);
                let first = read_data(&mut reader, &mut track, start + data_cells as usize, flags)?;
                starts_with_clock |= start == 0 && matches!(first, DATA | GAP);
            }
            ranges.push(start..track.len());
            if gap_cells > 0 {
                reader.seek(gap_offset);
                let mut side =
                    |flag| (flags & flag != 0).then(|| Side::read(&mut reader, flag == BACKWARD_GAP)).transpose();
                let (forward, backward) = match (side(FORWARD_GAP)?, side(BACKWARD_GAP)?) {
                    // The low byte of the descriptor's gap value.
                    (None, None) => (Some(Side::of_byte(&descriptor[27])), Some(Side::of_byte(&descriptor[27]))),
                    sides => sides,
                };
                gap::fill(&mut track, gap_cells as usize, forward, backward);
            }
        }
        if track.len() != self.cells as usize {
            return Err("has blocks that are shorter than it is".into());
        }
        // The track is a circle, so its first clock bit depends on its last cell.
        if starts_with_clock && track.last() == Some(&Cell::One) {
            track[0] = Cell::Zero;
        }
        let (start, key) = ((self.start % self.cells) as usize, u32::from_be_bytes(descriptors[0].as_chunks().0[6]));
        let zones = density::zones(self.density, &ranges, track.len(), start, key)?;
        track.rotate_right(start);
        Ok(RawTrack::new(&track, zones))
    }
}

/// Adds a block's data, which must end at cell `end`. Gives the type of its first element.
fn read_data(reader: &mut Reader, track: &mut Vec<Cell>, end: usize, flags: u32) -> Result<u8> {
    let mut first = None;
    while let Some((kind, len)) = reader.element()? {
        let bits = if flags & LENGTHS_IN_BITS == 0 { 8 * len } else { len };
        if track.len() + if matches!(kind, SYNC | RAW) { bits } else { 2 * bits } > end {
            return Err("has a block whose data is too long".into());
        }
        match kind {
            SYNC | RAW => track.extend(reader.sample(bits)?.bits().map(cell)),
            DATA | GAP => encode(track, reader.sample(bits)?.bits()),
            WEAK => track.resize(track.len() + 2 * bits, Cell::Weak),
            _ => return Err(format!("has a data element of the unknown type {kind}")),
        }
        first.get_or_insert(kind);
    }
    first.filter(|_| track.len() == end).ok_or_else(|| "has a block whose data is too short".into())
}
