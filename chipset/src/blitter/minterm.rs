//! The logic function that combines the three sources.

use crate::ram::repeated;

/// The LF byte of `BLTCON0`, with each bit spread over a word: the results for C clear, and for C set. Word `A*2 + B`
/// of each is the result for those inputs, so that C chooses among all four at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Minterm(pub [u64; 2]);

impl Minterm {
    pub fn new(bits: u8) -> Self {
        Self([0, 1].map(|c| (0..4).map(|ab| (u64::from(bits >> (2 * ab + c) & 1) * 0xffff) << (16 * ab)).sum()))
    }

    pub fn is_zero(&self) -> bool {
        self.0 == [0; 2]
    }

    #[inline(always)]
    pub fn apply(&self, a: u16, b: u16, c: u16) -> u16 {
        let pick = |by: u16, clear: u64, set: u64| clear ^ (repeated(by) & (clear ^ set));
        let by_c = pick(c, self.0[0], self.0[1]);
        let by_a = pick(a, by_c, by_c >> 32);
        pick(b, by_a, by_a >> 16) as u16
    }
}
