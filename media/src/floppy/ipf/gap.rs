//! The gap after a block. One stream may fill it forwards from its start, and another backwards from its end.
//!
//! A stream gives samples, most with a length to which they are repeated. Where the streams leave room, the sample
//! nearest to the middle of the gap is repeated further. A sample that has no length is meant for that.

use std::iter;

use spellbound_amiga::Cell;

use super::stream::{Reader, Result, Sample, encode};

const LENGTH: u8 = 1;
const SAMPLE: u8 = 2;

/// One side of a gap, with the sample nearest to the middle last.
pub(super) struct Side<'a> {
    samples: Vec<(Sample<'a>, Option<usize>)>,
}

impl<'a> Side<'a> {
    /// Nothing but this byte, repeated.
    pub fn of_byte(byte: &'a u8) -> Self {
        Self { samples: vec![(Sample::of_byte(byte), Some(0))] }
    }

    /// A backward stream is stored in the order in which it passes the head.
    pub fn read(reader: &mut Reader<'a>, is_backward: bool) -> Result<Self> {
        let (mut samples, mut length) = (Vec::new(), None);
        while let Some((kind, len)) = reader.element()? {
            match kind {
                LENGTH => length = Some(len),
                SAMPLE => samples.push((reader.sample(len)?, length.take())),
                _ => return Err(format!("has a gap element of the unknown type {kind}")),
            }
        }
        if is_backward {
            samples.reverse();
        }
        Ok(Self { samples })
    }

    fn fixed_cells(&self) -> u64 {
        self.samples.iter().map(|(sample, length)| 2 * length.unwrap_or(sample.len) as u64).sum()
    }

    /// How strong its claim is to the room that is left: a sample with no length comes first, and an empty one last.
    fn stretch(&self) -> u8 {
        match self.samples.last() {
            None | Some((Sample { len: 0, .. }, _)) => 0,
            Some((_, Some(_))) => 1,
            Some((_, None)) => 2,
        }
    }

    /// The data bits for this many cells, in the order in which they pass the head.
    fn bits(&self, cells: usize, is_backward: bool) -> Vec<bool> {
        let last = self.samples.last().map(|&(sample, _)| sample).unwrap_or_default();
        let fixed = self.samples.iter().map(|&(sample, length)| sample.repeated(length.unwrap_or(sample.len)));
        let parts = fixed.chain(iter::repeat_with(|| last.repeated(last.len.max(1))));
        if !is_backward {
            return parts.flatten().take(cells.div_ceil(2)).collect();
        }
        let mut bits: Vec<_> = parts.flat_map(Iterator::rev).take(cells.div_ceil(2)).collect();
        bits.reverse();
        bits
    }
}

/// Adds a gap of `cells` cells to a track.
pub(super) fn fill(track: &mut Vec<Cell>, cells: usize, forward: Option<Side>, backward: Option<Side>) {
    let forward_cells = match (&forward, &backward) {
        (Some(forward), Some(backward)) => {
            let (first, second) = (forward.fixed_cells() as i64, backward.fixed_cells() as i64);
            // Streams that are too long lose the same number of cells each.
            let room = cells as i64 - first - second;
            let share = match forward.stretch().cmp(&backward.stretch()) {
                order if room < 0 || order.is_eq() => room / 2,
                order => room * i64::from(order.is_gt()),
            };
            (first + share).clamp(0, cells as i64) as usize
        }
        (Some(_), None) => cells,
        (None, _) => 0,
    };
    let (middle, backward_cells) = (track.len() + forward_cells, cells - forward_cells);
    encode(track, forward.into_iter().flat_map(|side| side.bits(forward_cells, false)));
    track.truncate(middle);
    encode(track, backward.into_iter().flat_map(|side| side.bits(backward_cells, true)));
    if backward_cells % 2 == 1 {
        track.remove(middle);
    }
}
