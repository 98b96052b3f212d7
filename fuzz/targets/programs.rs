//! Hunk files with their resident tags, the scan of their code, and RNC streams.

#![no_main]

#[macro_use]
#[path = "shared/target.rs"]
mod target;
#[allow(dead_code, unused_imports)]
#[path = "../../media/tests/media/hunk.rs"]
mod hunk_tests;
#[allow(dead_code, unused_imports)]
#[path = "../../media/tests/media/mutation.rs"]
mod mutation;
#[allow(dead_code, unused_imports)]
#[path = "../../media/tests/media/rnc.rs"]
mod rnc_tests;
#[allow(dead_code, unused_imports)]
#[path = "../../media/tests/media/support.rs"]
mod support;
#[allow(dead_code, unused_imports)]
#[path = "../../media/tests/media/tools.rs"]
mod tools;

use spellbound_driver::inspect::scan::scan;
use spellbound_libs_shim::demo;
use spellbound_media::{IsoBuilder, Media, MediaError, hunk, rnc};

target!(run, seeds);

fn run(bytes: &[u8]) -> Result<(), MediaError> {
    if rnc::method(bytes).is_some() {
        return packed(bytes.into());
    }
    drop(hunk::parse_node("input", bytes));
    let file = hunk::parse("input", bytes)?;
    let addresses: Vec<_> = (0..file.hunks.len() as u32).map(|number| !number.wrapping_mul(0x1234_5678)).collect();
    for (index, hunk) in file.hunks.iter().enumerate().filter(|(_, hunk)| hunk.size < 1 << 16) {
        assert_eq!(file.image(index, &addresses).len(), hunk.size as usize);
    }
    drop(file.residents());
    let media = Media::from_iso_bytes("input.iso", IsoBuilder::new("Input").file("a.library", bytes).build()?)?;
    scan(media.volume(), &media.volume().root()).map(drop)
}

fn packed(mut bytes: Vec<u8>) -> Result<(), MediaError> {
    drop(rnc::streams("input", &[&b" "[..], &bytes].concat()));
    // A right length and checksum let the damage reach the forwards decoders.
    if let Some((header, stream)) = bytes.split_first_chunk_mut::<18>() {
        header[8..12].copy_from_slice(&(stream.len() as u32).to_be_bytes());
        header[14..16].copy_from_slice(&crc::Crc::<u16>::new(&crc::CRC_16_ARC).checksum(stream).to_be_bytes());
    }
    let stream = rnc::unpack("input", &bytes)?;
    assert_eq!((stream.contents.len() as u32).to_be_bytes(), bytes[4..8]);
    Ok(())
}

fn seeds() -> Vec<Vec<u8>> {
    let programs = demo::files().map(|(_, bytes)| bytes).filter(|it| it.len() < 4096 && hunk::parse("", it).is_ok());
    let streams = rnc_tests::forms(2, 12).map(|(packed, _)| packed);
    programs.map(Vec::from).chain(streams).chain([hunk_tests::everything()]).collect()
}
