//! The longs that the 68020 has fetched ahead, or is still fetching.
//!
//! The instruction pipe is three words deep. Taking a word out asks for the third after it, and a long that is not in
//! the cache is fetched while the sequencer goes on.

use serde::{Deserialize, Serialize};

/// More longs than the pipe and the cache holding register reach over.
const LONGS: usize = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pipe {
    /// The address of the next long to ask for.
    next: u32,
    /// How many bytes before `next` are here.
    held: u32,
    longs: [u32; LONGS],
    /// The clock at which each long is there.
    arrivals: [u64; LONGS],
    /// Every word goes through it, even where it could come straight from the cache.
    #[cfg(test)]
    #[serde(skip)]
    pub is_forced: bool,
}

fn index(address: u32) -> usize {
    (address >> 2) as usize % LONGS
}

/// The half of a long that is at this even address.
#[inline(always)]
pub fn word_of(long: u32, address: u32) -> u16 {
    long.rotate_left(address.wrapping_mul(8) ^ 16) as u16
}

impl Pipe {
    /// Empties the pipe, as a change of flow does.
    #[inline(always)]
    pub fn flush(&mut self) {
        (self.held, self.arrivals) = (0, [0; LONGS]);
    }

    /// Whether nothing has been fetched since it was emptied.
    #[inline(always)]
    pub fn is_flushed(&self) -> bool {
        self.arrivals == [0; LONGS]
    }

    #[inline(always)]
    pub fn may_be_bypassed(&self) -> bool {
        #[cfg(test)]
        if self.is_forced {
            return false;
        }
        self.held == 0
    }

    /// Starts anew at `address`, unless that has been asked for.
    #[inline(always)]
    pub fn follow(&mut self, address: u32) {
        if self.next.wrapping_sub(address).wrapping_sub(1) >= self.held {
            (self.next, self.held) = (address & !3, 0);
        }
    }

    /// The next long to ask for, if the word at `address` is still to come.
    #[inline(always)]
    pub fn wanted_for(&self, address: u32) -> Option<u32> {
        (address.wrapping_sub(self.next) as i32 >= 0).then_some(self.next)
    }

    #[inline(always)]
    pub fn push(&mut self, long: u32, arrival: u64) {
        (self.longs[index(self.next)], self.arrivals[index(self.next)]) = (long, arrival);
        self.next = self.next.wrapping_add(4);
        self.held = (self.held + 4).min(4 * LONGS as u32);
    }

    /// Notes the arrival of a long that is kept elsewhere.
    #[inline(always)]
    pub fn expect(&mut self, address: u32, arrival: u64) {
        self.arrivals[index(address)] = arrival;
    }

    #[inline(always)]
    pub fn arrival(&self, address: u32) -> u64 {
        self.arrivals[index(address)]
    }

    #[inline(always)]
    pub fn word(&self, address: u32) -> u16 {
        word_of(self.longs[index(address)], address)
    }

    /// The address after the longs that are here, and those longs.
    pub fn fingerprint(&self) -> Option<(u32, u32, [u32; LONGS])> {
        (self.held != 0).then_some((self.next, self.held, self.longs))
    }

    pub fn is_valid(&self, latest: u64) -> bool {
        self.held <= 4 * LONGS as u32 && self.arrivals.iter().all(|&arrival| arrival <= latest)
    }
}
