//! What a drive's read line carries in the time of sixteen usual bit cells.

use spellbound_amiga::RawTrack;

/// One bit in each cell.
const EVEN: u32 = 0x5555_5555;

/// A long track, or a dense part of one, passes the head faster than usual. The data separator follows it, so in the
/// time of one usual cell anything from none to three bits may arrive.
#[derive(Clone, Copy)]
pub(super) struct Signal {
    /// The first is the highest.
    bits: u64,
    /// How many arrive in each cell, in two bits each. The first cell's are the lowest.
    counts: u32,
}

impl Signal {
    /// Bits at the usual rate.
    pub fn even(bits: u16) -> Self {
        Self { bits: u64::from(bits) << 48, counts: EVEN }
    }

    /// That of a track from this cell on. One turn takes `turn` cells, and `seed` chooses the noise of weak bits.
    pub fn of_track(track: &RawTrack, cell: u64, turn: u64, seed: u64) -> Self {
        let positions: [u64; 17] = std::array::from_fn(|offset| track.position(cell + offset as u64, turn));
        let counts = positions.windows(2).rfold(0, |counts, pair| counts << 2 | (pair[1] - pair[0]).min(3) as u32);
        let bit = |(position, place): (u64, u32)| u64::from(track.bit(position, seed)) << place;
        Self { bits: (positions[0]..positions[16]).zip((0..64).rev()).map(bit).sum(), counts }
    }

    /// Drives that are selected together share the line. The separator follows whichever is not at the usual rate.
    pub fn merged(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, counts: if self.counts == EVEN { other.counts } else { self.counts } }
    }

    /// The next sixteen bits. Any that do not arrive within the sixteen cells are 0.
    pub fn word(self) -> u16 {
        (self.bits >> 48) as u16
    }

    /// Moves on by a cell, and gives the bits that arrive in it.
    pub fn next_cell(&mut self) -> impl Iterator<Item = u16> + use<> {
        let (bits, count) = (self.bits, self.counts & 3);
        (self.bits, self.counts) = (bits << count, self.counts >> 2);
        (0..count).map(move |index| (bits << index >> 63) as u16)
    }

    /// How many cells it takes for this many bits to arrive, up to 16.
    pub fn cells_for(self, bits: u64) -> u64 {
        if self.counts == EVEN {
            return bits;
        }
        let arrived = (0..16).scan(0, |sum, cell| {
            *sum += u64::from(self.counts >> (2 * cell) & 3);
            Some(*sum)
        });
        (arrived.take_while(|&sum| sum < bits).count() as u64 + 1).min(16)
    }
}
