//! The Amiga's track format. Each field is stored as its odd bits and then its even bits, with clock bits between.
//!
//! ```text
//! words     2      2      4      16       4            4        512
//!         zeros  $4489   info  label  header sum    data sum    data
//! ```
//!
//! The info field is $FF, the track, the sector, and how many sectors are left before the gap.

const SYNC: u16 = 0x4489;
const DATA_BITS: u16 = 0x5555;
pub(crate) const SECTOR_WORDS: usize = 544;
/// The bytes of a sector's label, which AmigaDOS leaves zero.
pub const LABEL: usize = 16;
/// The bytes of a sector's data.
pub const DATA: usize = 512;
/// A sector's label and then its data.
pub const SECTOR: usize = LABEL + DATA;

/// A sector that has been found on a track.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sector {
    /// Its number on the track.
    pub number: usize,
    /// Its label and then its data.
    pub contents: Vec<u8>,
    /// The bit of the track at which its last sync word starts.
    pub sync: usize,
}

/// The words in one turn: a fifth of a second, or two fifths for a high-density disk, which turns at half speed.
pub const fn track_words(sectors: usize) -> usize {
    6334 * sectors / 11
}

fn split(bytes: &[u8]) -> Vec<u16> {
    let words = || bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair));
    words().map(|word| word >> 1).chain(words()).map(|word| word & DATA_BITS).collect()
}

fn merge(words: &[u16]) -> Vec<u8> {
    let (odd, even) = words.split_at(words.len() / 2);
    odd.iter().zip(even).flat_map(|(odd, even)| ((odd & DATA_BITS) << 1 | even & DATA_BITS).to_be_bytes()).collect()
}

fn checksum(words: &[u16]) -> Vec<u8> {
    let half = |start| words[start..].iter().step_by(2).fold(0, |sum, word| sum ^ word) & DATA_BITS;
    [half(0).to_be_bytes(), half(1).to_be_bytes()].concat()
}

/// A whole track, from the index pulse. The gap comes first.
pub fn encode(track: u8, sectors: &[u8]) -> Vec<u16> {
    let count = sectors.len() / SECTOR;
    let mut words = vec![0; track_words(count) - count * SECTOR_WORDS];
    for (number, sector) in sectors.chunks_exact(SECTOR).enumerate() {
        let header = [split(&[0xff, track, number as u8, (count - number) as u8]), split(&sector[..LABEL])].concat();
        let data = split(&sector[LABEL..]);
        let sums = [split(&checksum(&header)), split(&checksum(&data))].concat();
        words.extend([&[0, 0, SYNC, SYNC], &header[..], &sums, &data].concat());
    }
    // A clock bit is set between two zeros. The sync word lacks one, which is why no data looks like it.
    let mut before = words.last().copied().unwrap_or(0);
    for word in &mut words {
        if *word != SYNC {
            *word |= !(*word << 1 | *word >> 1 | before << 15) & !DATA_BITS;
        }
        before = *word;
    }
    words
}

/// The sixteen bits that start at a bit of a track, which is a circle.
pub fn word_at(words: &[u16], bit: usize) -> u16 {
    let word = |index: usize| u32::from(words[index % words.len()]);
    ((word(bit / 16) << 16 | word(bit / 16 + 1)) << (bit % 16) >> 16) as u16
}

/// The sectors of this track whose checksums hold, wherever they start.
pub fn decode(track: u8, words: &[u16]) -> impl Iterator<Item = Sector> {
    let syncs = words.iter().zip(words.iter().cycle().skip(1)).enumerate().flat_map(|(index, (&word, &next))| {
        let pair = u32::from(word) << 16 | u32::from(next);
        (0..16).filter(move |shift| (pair << shift >> 16) as u16 == SYNC).map(move |shift| 16 * index + shift)
    });
    syncs.filter(|bit| word_at(words, bit + 16) != SYNC).filter_map(move |sync| {
        let field = |start: usize, length: usize| -> Vec<u16> {
            (start..start + length).map(|index| word_at(words, sync + 16 * (index + 1))).collect()
        };
        let header = field(0, 20);
        let info = merge(&header[..4]);
        if info[..2] != [0xff, track] || merge(&field(20, 4)) != checksum(&header) {
            return None;
        }
        let data = field(28, DATA);
        (merge(&field(24, 4)) == checksum(&data)).then(|| Sector {
            number: info[2].into(),
            contents: [merge(&header[4..]), merge(&data)].concat(),
            sync,
        })
    })
}
