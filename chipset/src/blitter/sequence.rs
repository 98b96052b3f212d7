//! The order of the Blitter's cycles for one word or one pixel.
//!
//! An area word always has a first cycle, which is A's. B and C have one each if they are in use. D has the last,
//! which is left out only when C is in use and D is not. A fill without C needs one more.

use serde::{Deserialize, Serialize};

use super::control::{Bltcon0, Bltcon1};

/// A state stores each under its name, so one that is renamed needs `#[serde(rename)]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Cycle {
    Idle = 1,
    A,
    B,
    C,
    D,
    LineB,
    LineC,
    /// Takes the bus and moves nothing.
    LineBlank,
    LineD,
    /// Steps to the next pixel without touching the bus.
    LineNoD,
    /// The last cycle of the start-up.
    Begin,
}

const IDLE_CODES: usize = 1 << Cycle::Idle as usize | 1 << Cycle::LineNoD as usize | 1 << Cycle::Begin as usize;
/// In a word or a pixel.
const MAX_CYCLES: usize = 6;

/// A queue of cycles, four bits each, the next one lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "NamedCycles", try_from = "NamedCycles")]
pub(super) struct Sequence(u32);

/// A queue as a state holds it, free of the packing.
#[derive(Serialize, Deserialize)]
struct NamedCycles {
    queue: Vec<Cycle>,
    ends_word: bool,
}

impl From<Sequence> for NamedCycles {
    fn from(mut sequence: Sequence) -> Self {
        let queue = std::iter::from_fn(|| (!sequence.is_empty() && !sequence.at_word_end()).then(|| sequence.pop()));
        Self { queue: queue.collect(), ends_word: sequence.at_word_end() }
    }
}

impl TryFrom<NamedCycles> for Sequence {
    type Error = &'static str;

    fn try_from(NamedCycles { queue, ends_word }: NamedCycles) -> Result<Self, Self::Error> {
        if !(usize::from(ends_word)..=MAX_CYCLES).contains(&queue.len()) {
            return Err("no word of a blit has that many cycles");
        }
        let end = if ends_word { Self::WORD_END << (4 * queue.len()) } else { 0 };
        Ok(Self(Self::of(&queue).0 | end))
    }
}

impl Sequence {
    /// Closes the cycles of a word. It takes no slot.
    const WORD_END: u32 = 15;
    /// Its first cycle is idle, unless the blit before has yet to write its last word.
    pub const START: Self = Self::of(&[Cycle::D, Cycle::Begin]);
    pub const FLUSH: Self = Self::of(&[Cycle::D]);
    /// The cycles of those two.
    pub const OVERHEAD: u64 = 3;

    const fn of(cycles: &[Cycle]) -> Self {
        match cycles {
            [] => Self(0),
            [first, rest @ ..] => Self(Self::of(rest).0 << 4 | *first as u32),
        }
    }

    pub fn for_word(bltcon0: Bltcon0, bltcon1: Bltcon1) -> Self {
        let (b, c, d) = (bltcon0.use_b(), bltcon0.use_c(), bltcon0.use_d());
        let either = |used: bool, cycle: Cycle| Some(if used { cycle } else { Cycle::Idle });
        let cycles = if bltcon1.line() {
            // It is C's enable bit, not D's, that lets a line be drawn.
            let last = if c { Cycle::LineD } else { Cycle::LineNoD };
            let idle = Some(Cycle::Idle);
            [idle, b.then_some(Cycle::LineB), either(c, Cycle::LineC), idle, b.then_some(Cycle::LineBlank), Some(last)]
        } else {
            [
                either(bltcon0.use_a(), Cycle::A),
                b.then_some(Cycle::B),
                c.then_some(Cycle::C),
                either(d, Cycle::D).filter(|_| d || !c),
                Self::has_fill_cycle(bltcon0, bltcon1).then_some(Cycle::Idle),
                None,
            ]
        };
        Self(cycles.into_iter().flatten().rev().fold(Self::WORD_END, |queue, cycle| queue << 4 | cycle as u32))
    }

    pub fn has_fill_cycle(bltcon0: Bltcon0, bltcon1: Bltcon1) -> bool {
        !bltcon1.line() && bltcon1.fills() && bltcon0.use_d() && !bltcon0.use_c()
    }

    /// Whether these are cycles of the start-up.
    pub fn is_starting(self) -> bool {
        self == Self::START || self == Self::of(&[Cycle::Begin])
    }

    /// Whether the next cycle reads a source of an area blit.
    #[inline(always)]
    pub fn fetches_next(mut self) -> bool {
        matches!(self.pop(), Cycle::A | Cycle::B | Cycle::C)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many cycles a whole word has.
    #[inline(always)]
    pub fn len(self) -> usize {
        (self.0 | 1).ilog2() as usize / 4
    }

    /// A bit for each cycle that leaves the bus to the CPU, the next cycle's lowest.
    #[inline(always)]
    pub fn idle_cycles(self) -> usize {
        let is_idle = |cycle: usize| IDLE_CODES >> (self.0 >> (4 * cycle) & 15) & 1;
        (0..MAX_CYCLES).map(|cycle| is_idle(cycle) << cycle).sum()
    }

    #[inline(always)]
    pub fn at_word_end(self) -> bool {
        self.0 == Self::WORD_END
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Cycle {
        let code = self.0 & 15;
        self.0 >>= 4;
        match code {
            2 => Cycle::A,
            3 => Cycle::B,
            4 => Cycle::C,
            5 => Cycle::D,
            6 => Cycle::LineB,
            7 => Cycle::LineC,
            8 => Cycle::LineBlank,
            9 => Cycle::LineD,
            10 => Cycle::LineNoD,
            11 => Cycle::Begin,
            _ => Cycle::Idle,
        }
    }

    /// Whether no more than the write of the last word is left.
    pub fn is_flushing(self) -> bool {
        let NamedCycles { queue, ends_word } = self.into();
        !ends_word && queue.iter().all(|cycle| matches!(cycle, Cycle::Idle | Cycle::D))
    }
}
