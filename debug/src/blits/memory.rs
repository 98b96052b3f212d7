//! The words of chip RAM that a blit reads and writes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

/// The memory that a blit touched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct BlitMemory {
    /// Every word that it read or wrote, as it was before.
    pub before: Words,
    /// Every word that it wrote, as it left it.
    pub after: Words,
}

/// Words by their addresses. They serialise as their [runs](Words::runs).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(pub BTreeMap<u32, u16>);

/// Words at consecutive addresses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WordRun {
    /// The address of the first.
    pub address: u32,
    /// Four hex digits for each word.
    pub bytes: String,
}

impl Words {
    /// The words in as few runs as possible, lowest address first.
    pub fn runs(&self) -> Vec<WordRun> {
        let words: Vec<_> = self.0.iter().collect();
        let digits =
            |word: u16| [12, 8, 4, 0].map(|shift| char::from(b"0123456789abcdef"[usize::from(word >> shift & 15)]));
        let run = |run: &[(&u32, &u16)]| WordRun {
            address: *run[0].0,
            bytes: run.iter().flat_map(|&(_, &word)| digits(word)).collect(),
        };
        words.chunk_by(|a, b| a.0 + 2 == *b.0).map(run).collect()
    }
}

impl Serialize for Words {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.runs().serialize(serializer)
    }
}
