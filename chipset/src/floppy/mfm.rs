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
const SECTOR_WORDS: usize = 544;
pub(super) const LABEL: usize = 16;
pub(super) const DATA: usize = 512;
/// A sector's label and then its data.
pub(super) const SECTOR: usize = LABEL + DATA;

/// The words in one turn: a fifth of a second, or two fifths for a high-density disk, which turns at half speed.
pub(super) fn track_words(sectors: usize) -> usize {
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
pub(super) fn encode(track: u8, sectors: &[u8]) -> Vec<u16> {
    let count = sectors.len() / SECTOR;
    let mut words = vec![0; track_words(count) - count * SECTOR_WORDS];
    for (number, sector) in sectors.chunks_exact(SECTOR).enumerate() {
        let header = [split(&[0xff, track, number as u8, (count - number) as u8]), split(&sector[..LABEL])].concat();
        let data = split(&sector[LABEL..]);
        let sums = [split(&checksum(&header)), split(&checksum(&data))].concat();
        words.extend([&[0, 0, SYNC, SYNC], &header[..], &sums, &data].concat());
    }
    // A clock bit is set between two zeros. The sync word lacks one, which is why no data colour_registers like it.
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
pub(super) fn word_at(words: &[u16], bit: usize) -> u16 {
    let word = |index: usize| u32::from(words[index % words.len()]);
    ((word(bit / 16) << 16 | word(bit / 16 + 1)) << (bit % 16) >> 16) as u16
}

/// The sectors of this track whose checksums hold, with their numbers, wherever they start.
pub(super) fn decode(track: u8, words: &[u16]) -> impl Iterator<Item = (usize, Vec<u8>)> {
    let follows_sync = |&bit: &usize| word_at(words, bit) == SYNC && word_at(words, bit + 16) != SYNC;
    (0..16 * words.len()).filter(follows_sync).filter_map(move |sync| {
        let field = |start: usize, length: usize| -> Vec<u16> {
            (start..start + length).map(|index| word_at(words, sync + 16 * (index + 1))).collect()
        };
        let header = field(0, 20);
        let info = merge(&header[..4]);
        if info[..2] != [0xff, track] || merge(&field(20, 4)) != checksum(&header) {
            return None;
        }
        let data = field(28, DATA);
        (merge(&field(24, 4)) == checksum(&data))
            .then(|| (info[2].into(), [merge(&header[4..]), merge(&data)].concat()))
    })
}
