//! IPF, extended ADF and DMS images, lists of disks, and hardfiles with their partition tables.

#![no_main]

#[macro_use]
#[path = "shared/target.rs"]
mod target;
#[path = "shared/media.rs"]
mod media;
#[allow(dead_code)]
#[path = "../../media/tests/media/support.rs"]
mod support;
#[allow(dead_code)]
#[path = "../../media/tests/media/writers.rs"]
mod writers;

use spellbound_media::ffs::FileSystem;
use spellbound_media::{DateStamp, Media, MediaError};
use support::{Files, HardDisk, ffs_image};
use writers::{Element, IpfTrack};

target!(run, seeds);

fn run(bytes: &[u8]) -> Result<(), MediaError> {
    let mut bytes = bytes.to_vec();
    if bytes.starts_with(b"CAPS") {
        writers::seal_ipf(&mut bytes);
    } else if bytes.starts_with(b"RDSK") || bytes.starts_with(b"DOS") {
        bytes.as_chunks_mut().0.iter_mut().for_each(seal_block);
        change(bytes.clone());
    }
    let name = if bytes.starts_with(b"#") { "input.m3u" } else { "input" };
    let media = Media::open(media::put(name, &bytes))?;
    for (_, track) in media.floppies().flat_map(|disk| disk.raw_tracks()) {
        for time in [0, 50_000, 101_343] {
            let position = track.position(time, 202_688);
            assert!(track.position(time + 1, 202_688) - position <= 3);
            track.bit(position, 0);
        }
    }
    media::explore(&media)
}

/// Right checksums let the damage in. A partition table has its own in longword 2, and a file system in longword 5.
fn seal_block(block: &mut [u8; 512]) {
    let longs = block.as_chunks_mut::<4>().0;
    let (field, count) = match &longs[0] {
        b"RDSK" | b"PART" => (2, 64),
        [0, 0, 0, 2 | 16] => (5, 128),
        _ => return,
    };
    longs[field] = [0; 4];
    longs[field] =
        longs[..count].iter().fold(0, |sum: u32, &it| sum.wrapping_sub(u32::from_be_bytes(it))).to_be_bytes();
}

fn change(image: Vec<u8>) {
    let Ok(mut files) = FileSystem::open(HardDisk(image)) else { return };
    let root = files.root();
    let file = files.create(root, b"New", false, DateStamp::default());
    let _ = (file.and_then(|file| files.resize(file, 2000)), files.delete(root, b"a"), files.usage());
}

fn seeds() -> Vec<Vec<u8>> {
    let elements = vec![Element::Sync(vec![0x44, 0x89]), Element::Data(vec![1, 2, 3]), Element::Weak(3)];
    let mut block = IpfTrack::of(elements, 200).blocks.remove(0);
    block.gap_streams = [vec![0x21, 9, 0x22, 8, 0x4E, 0], vec![0x22, 3, 0xA0, 0x21, 16, 0x22, 8, 0, 0]];
    let tracks = [4, 9].map(|density| IpfTrack { density, start: 5, blocks: vec![block.clone(); 3] });
    let volume = ffs_image(32, "Work", &Files::from([("a".into(), vec![1; 600]), ("s/".into(), vec![])]));
    vec![
        writers::ipf(&tracks, true),
        writers::ipf(&tracks, false),
        writers::ipf(&[IpfTrack::amigados(0, &[7; 1024])], false),
        writers::extended_adf(&[(&[0; 512], None), (&[0x44, 0x89, 0xAA], Some(21)), (&[], Some(0))]),
        [&b"UAE--ADF\x89\x14\0\x04"[..], &[0; 159 * 4], &[0x2A; 4]].concat(),
        writers::dms(&[b"DOS\0".as_slice(), &[1; 1020]].concat()),
        b"#EXTM3U\ninput|Label\n#SAVEDISK:Saves\n".into(),
        writers::rigid_disk(&[("DH0", Some(0), &volume)]),
        volume,
    ]
}
