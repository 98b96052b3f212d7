//! LhA and DMS archives, which are written here without compression.

use std::fs;

use spellbound_media::Media;

use crate::support::guest::{exit, program};
use crate::support::{Scratch, headless};

const CYLINDER: usize = 2 * 11 * 512;

/// CRC-16/ARC, which both formats use.
fn crc(bytes: &[u8]) -> u16 {
    let shift = |crc: u16, _| if crc & 1 == 0 { crc >> 1 } else { crc >> 1 ^ 0xA001 };
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u16::from(byte), shift))
}

/// With headers of level 0.
fn lha(files: &[(&[u8], &[u8])]) -> Vec<u8> {
    let member = |&(name, bytes): &(&[u8], &[u8])| {
        let size = (bytes.len() as u32).to_le_bytes();
        let header = [b"-lh0-", &size[..], &size, &[0, 0, 0x21, 0x1C, 0, 0, name.len() as u8], name].concat();
        let header = [header, crc(bytes).to_le_bytes().into()].concat();
        [&[header.len() as u8, header.iter().copied().fold(0, u8::wrapping_add)], &header[..], bytes].concat()
    };
    files.iter().flat_map(member).chain([0]).collect()
}

fn dms(disk: &[u8]) -> Vec<u8> {
    let with_crc = |bytes: &[u8]| [bytes, &crc(bytes).to_be_bytes()].concat();
    let track = |(bytes, number): (&[u8], u16)| {
        let (size, sum) = (CYLINDER as u16, bytes.iter().fold(0, |sum: u16, &byte| sum.wrapping_add(byte.into())));
        let header = [u16::from_be_bytes(*b"TR"), number, 0, size, size, size, 0, sum, crc(bytes)];
        [with_crc(header.map(u16::to_be_bytes).as_flattened()), bytes.into()].concat()
    };
    let mut header = [0; 50];
    header[15] = 79;
    [b"DMS!".into(), with_crc(&header), disk.chunks(CYLINDER).zip(0..).flat_map(track).collect()].concat()
}

fn noise() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..80 * CYLINDER).map(|_| random.u8(..)).collect()
}

#[test]
fn an_lha_archive_is_a_folder_whose_one_program_starts() {
    let scratch = Scratch::new();
    let archive = lha(&[(b"Spiel\\Gr\xF6\xDFe\0a comment", b"40"), (b"Spiel/Start", &program(&[&exit(7)]))]);
    let path = scratch.write("game.lha", archive);
    headless(&path, 20).arg("--guest-status").run().exits(7, &[]);
    let media = Media::open(path).unwrap();
    assert_eq!(media.volume().read(&media.volume().find(b"Gr\xF6\xDFe").unwrap().unwrap()).unwrap(), b"40");
}

#[test]
fn a_dms_archive_is_its_disk() {
    let (scratch, disk) = (Scratch::new(), noise());
    assert!(Media::open(scratch.write("game.dms", dms(&disk))).unwrap().floppy().unwrap().bytes() == disk);
}

#[test]
fn damage_is_named_and_causes_no_panic() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(2));
    let disk = [b"DOS\0", &noise()[4..2 * CYLINDER]].concat();
    for (name, good) in [("a.lha", lha(&[(b"a", &disk[4..99]), (b"b/c", &disk[99..200])])), ("a.dms", dms(&disk))] {
        let mut bytes = good.clone();
        bytes[good.len() - 20] ^= 1;
        let path = scratch.write(name, bytes);
        headless(&path, 1).run().exits(2, &[name, "archive"]);
        for _ in 0..200 {
            let mut bytes = good[..random.usize(100..=good.len())].to_vec();
            bytes[random.usize(..100)] = random.u8(..);
            fs::write(&path, bytes).unwrap();
            assert!(Media::open(&path).err().is_none_or(|error| error.to_string().contains(name)));
        }
    }
}
