//! The 68EC020's instruction stream: from the bus, through the cache and the pipe, to the sequencer.
//!
//! While the cache takes in all that is fetched, the pipe would hold copies of its entries. So words then come straight
//! from the cache, and the pipe keeps only the times of arrival. Each word has one tag to check, that of the long which
//! it asks for, since the words before it asked for those between.

use super::Mc68020;
use super::timing::BUS_CYCLE;
use crate::bus::{ADDRESS_MASK, Bus};

/// From the first word of a full pipe to the last.
const FULL: u32 = 4;

impl<B: Bus> Mc68020<'_, B> {
    /// An instruction starts once the word after its opcode is there too.
    #[inline(always)]
    pub(super) fn opcode(&mut self, address: u32) -> u16 {
        if self.direct { self.next_cached(address, 2) } else { self.any_word(address, 2) }
    }

    /// Asks for what takes the place of the opcode at this address, once its schedule is known.
    #[inline(always)]
    pub(super) fn follow_opcode(&mut self, address: u32) {
        self.fetch_ahead(address.wrapping_add(u32::from(self.timing.schedule.ahead) | FULL));
    }

    /// The extension word that follows the last word taken.
    #[inline(always)]
    pub(super) fn next_extension(&mut self, address: u32) -> u16 {
        if !self.direct {
            return self.any_extension(address);
        }
        let word = self.next_cached(address, 0);
        self.fetch_ahead(address.wrapping_add(self.timing.schedule.ahead.into()));
        word
    }

    /// The core may ask for a word twice, or out of turn.
    #[inline(never)]
    pub(super) fn any_extension(&mut self, address: u32) -> u16 {
        let word = self.any_word(address, 0);
        self.request(address, self.timing.schedule.ahead.into());
        word
    }

    /// Fills the pipe from the target of a jump that takes `clocks`.
    #[inline(always)]
    pub(super) fn jump(&mut self, target: u32, clocks: u32) {
        self.pipe.flush();
        if self.direct && self.is_cached(target) && self.is_cached(target.wrapping_add(FULL)) {
            self.spend(clocks);
        } else {
            self.refill(target, clocks);
        }
    }

    /// The manual's worst case has room for the first of the two fetches within those clocks.
    #[inline(never)]
    fn refill(&mut self, target: u32, clocks: u32) {
        if target & 1 != 0 {
            return self.spend(clocks);
        }
        self.bus.idle(self.timing.reach(clocks.saturating_sub(BUS_CYCLE)));
        self.request(target, FULL);
        self.spend(clocks);
        self.await_words(target, FULL);
    }

    /// Puts in the pipe what it has of the stream from `address` on, before the cache is emptied or its key changes.
    #[cold]
    pub(super) fn fill_pipe(&mut self, address: u32) {
        self.pipe.follow(address);
        while let Some(next) = self.pipe.wanted_for(address.wrapping_add(FULL))
            && let Some(long) = self.cache.hit(next, self.key)
        {
            self.pipe.push(long, self.pipe.arrival(next));
        }
    }

    #[inline(always)]
    pub(super) fn is_cached(&self, address: u32) -> bool {
        self.cache.hit(address, self.key).is_some()
    }

    #[inline(always)]
    fn next_cached(&mut self, address: u32, beyond: u32) -> u16 {
        self.bus.idle_until(self.pipe.arrival(address.wrapping_add(beyond)));
        self.cache.word(address)
    }

    #[inline(always)]
    fn fetch_ahead(&mut self, last: u32) {
        if !self.is_cached(last) {
            self.miss_ahead(last);
        }
    }

    #[inline(never)]
    fn miss_ahead(&mut self, last: u32) {
        if self.direct { self.miss(last & !3) } else { self.request_for_pipe(last) }
    }

    /// The word at `address`, once the stream has come in as far as `beyond` bytes after it.
    #[inline(never)]
    fn any_word(&mut self, address: u32, beyond: u32) -> u16 {
        self.request(address, beyond);
        self.await_words(address, beyond);
        if self.direct { self.cache.word(address) } else { self.pipe.word(address) }
    }

    #[inline(always)]
    fn await_words(&mut self, address: u32, beyond: u32) {
        self.bus.idle_until(self.pipe.arrival(address).max(self.pipe.arrival(address.wrapping_add(beyond))));
    }

    /// Asks for the stream from `address` to at most 6 bytes `beyond` it.
    #[inline(always)]
    fn request(&mut self, address: u32, beyond: u32) {
        self.direct = self.pipe.may_be_bypassed() && self.cache.fills_on_miss();
        if self.direct {
            for offset in [0, beyond.min(FULL), beyond] {
                self.fetch_ahead(address.wrapping_add(offset));
            }
        } else {
            self.pipe.follow(address);
            self.request_for_pipe(address.wrapping_add(beyond));
        }
    }

    /// Asks for every long up to the one that holds `last`.
    #[inline(never)]
    fn request_for_pipe(&mut self, last: u32) {
        while let Some(address) = self.pipe.wanted_for(last) {
            let hit = self.cache.hit(address, self.key);
            let (long, arrival) = hit.map_or_else(|| self.bus.prefetch(address & ADDRESS_MASK), |long| (long, 0));
            if hit.is_none() && self.cache.fills_on_miss() {
                self.cache.fill(address, self.key, long);
            }
            self.pipe.push(long, arrival);
        }
    }

    #[inline(always)]
    fn miss(&mut self, address: u32) {
        let (long, arrival) = self.bus.prefetch(address & ADDRESS_MASK);
        self.cache.fill(address, self.key, long);
        self.pipe.expect(address, arrival);
    }
}
