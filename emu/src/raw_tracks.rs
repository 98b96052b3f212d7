//! The tracks of a floppy's copy that are in a game's own format, which an ADF cannot hold. They follow its sectors:
//!
//! ```text
//! the ADF    for each track: its number, its length in words, its MFM    the ADF's size: u32    SPELTRK1
//! ```
//!
//! Numbers are big-endian, and 16 bits wide unless marked. A disk with no such track is stored as a plain ADF.
//! A track of no words is one that is still as the original image has it, weak bits and density included.

use spellbound_chipset::Floppy;

const MAGIC: &[u8] = b"SPELTRK1";
const MAX_TRACKS: u16 = 168;

pub(crate) struct StoredTrack {
    pub number: usize,
    pub words: Vec<u16>,
}

/// Adds the disk's raw tracks to the image of its sectors.
pub(crate) fn append(mut image: Vec<u8>, disk: &Floppy) -> Vec<u8> {
    let (size, sectors) = (image.len(), disk.sectors_per_track() as u32);
    for number in 0..MAX_TRACKS {
        let first = u32::from(number) * sectors;
        if disk.is_mastered(number.into()) {
            image.extend([number, 0].map(u16::to_be_bytes).as_flattened());
        } else if (first..first + sectors).any(|block| disk.read_sector(block).is_none())
            && let words @ [_, ..] = disk.read_track(number.into())
        {
            image.extend([number, words.len() as u16].iter().chain(words).flat_map(|word| word.to_be_bytes()));
        }
    }
    if image.len() > size {
        image.extend((size as u32).to_be_bytes().iter().chain(MAGIC));
    }
    image
}

/// The ADF and the raw tracks of a copy, unless it is damaged.
pub(crate) fn split(copy: &[u8]) -> Option<(&[u8], Vec<StoredTrack>)> {
    let Some(copy) = copy.strip_suffix(MAGIC) else { return Some((copy, Vec::new())) };
    let (copy, size) = copy.split_last_chunk()?;
    let (image, rest) = copy.split_at_checked(u32::from_be_bytes(*size) as usize)?;
    let (mut words, mut tracks) = (rest.as_chunks().0.iter().map(|&word| u16::from_be_bytes(word)), Vec::new());
    while let Some(number) = words.next() {
        let length = usize::from(words.next()?);
        let track = StoredTrack { number: number.into(), words: words.by_ref().take(length).collect() };
        if number >= MAX_TRACKS || track.words.len() < length || tracks.len() == usize::from(MAX_TRACKS) {
            return None;
        }
        tracks.push(track);
    }
    Some((image, tracks))
}

#[cfg(test)]
mod tests {
    use spellbound_media::Adf;

    use super::*;
    use crate::{Config, floppies};

    #[test]
    fn a_copy_lists_the_mastered_tracks_that_have_not_been_written() {
        let mut disk = Floppy::new(&vec![7; 901_120], false, false);
        [3, 4]
            .into_iter()
            .for_each(|number| disk.master_track(number, &spellbound_amiga::RawTrack::unformatted(100_000)));
        disk.write_sector(44, &[1; 528]);
        let copy = append(disk.image(), &disk);
        let listed = split(&copy).unwrap().1.into_iter().map(|track| (track.number, track.words.len()));
        assert_eq!(Vec::from_iter(listed), [(3, 0)]);
    }

    #[test]
    fn a_track_in_a_games_own_format_comes_back_in_the_next_run() {
        let (image, words) = (vec![7; 901_120], [0x8914, 0x2AAA, 0x5555].repeat(1000));
        let mut disk = Floppy::new(&image, false, false);
        assert!(append(disk.image(), &disk) == image);
        disk.write_track(9, &words);
        let copy = append(disk.image(), &disk);

        let mut config = Config { floppies: vec![Adf::from_bytes("a.adf", image).unwrap()], ..Config::default() };
        let name = floppies::load(&config, None).unwrap().1.names().remove(0);
        config.os.saves.insert(name.clone(), copy.clone());
        let (drives, _) = floppies::load(&config, None).unwrap();
        assert!(drives.disks()[0].read_track(9) == disk.read_track(9) && disk.read_track(9).starts_with(&words));

        let without_a_word = [&copy[..copy.len() - 14], &copy[copy.len() - 12..]].concat();
        config.os.saves.insert(name, without_a_word);
        assert!(floppies::load(&config, None).is_err_and(|error| error.to_string().contains("raw tracks")));
    }
}
