//! Floppy images in every form, and sets of them.

use std::path::Path;

use spellbound_amiga::RawTrack;
use spellbound_media::{Media, MediaError};
use tempfile::tempdir;

use crate::mutation::{mutate, survives};
use crate::support::*;
use crate::tools::run;
use crate::writers::*;

fn open(folder: &Path, name: &str, bytes: &[u8]) -> Result<Media, MediaError> {
    Media::open(write(folder, name, bytes))
}

fn only_track(track: IpfTrack) -> RawTrack {
    let media = open(tempdir().unwrap().path(), "a.ipf", &ipf(&[track], true)).unwrap();
    media.floppy().unwrap().raw_tracks().next().unwrap().1.clone()
}

fn names(media: &Media) -> Vec<&str> {
    media.floppies().map(|disk| disk.name().rsplit('/').next().unwrap()).collect()
}

#[test]
fn a_standard_disk_is_the_same_in_every_form() {
    let folder = tempdir().unwrap();
    let (folder, mut disk) = (folder.path(), [b"DOS\0", &noise(1, 4 * TRACK_BYTES - 4)[..]].concat());
    let tracks: Vec<_> = (0..).zip(disk.chunks(TRACK_BYTES)).map(|(at, data)| IpfTrack::amigados(at, data)).collect();
    let sectors: Vec<_> = disk.chunks(TRACK_BYTES).map(|data| (data, None)).collect();
    write(folder, "extended.adf", extended_adf(&sectors));
    write(folder, "caps.ipf", ipf(&tracks, false));
    write(folder, "sps.ipf", ipf(&tracks, true));
    disk.resize(901_120, 0);
    write(folder, "a.dms", dms(&disk));
    write(folder, "a.adf", &disk);
    for line in
        ["gzip -k a.adf", "cp a.adf.gz a.adz", "xz -k a.adf", "bzip2 -k a.adf", "zstd -q a.adf", "zip -q a.zip a.adz"]
    {
        run(folder, line);
    }
    for name in "extended.adf caps.ipf sps.ipf a.dms a.adz a.adf.gz a.adf.xz a.adf.bz2 a.adf.zst a.zip".split(' ') {
        let media = Media::open(folder.join(name)).unwrap();
        assert!(media.floppy().unwrap().identity() == disk, "{name}");
    }
}

#[test]
fn a_cut_xz_or_bzip2_file_is_refused() {
    let folder = tempdir().unwrap();
    write(folder.path(), "a.adf", [b"DOS\0", &noise(3, 901_116)[..]].concat());
    for (line, name) in [("xz -0 -k a.adf", "a.adf.xz"), ("bzip2 -1 -k a.adf", "a.adf.bz2")] {
        run(folder.path(), line);
        let whole = std::fs::read(folder.path().join(name)).unwrap();
        let error = open(folder.path(), name, &whole[..whole.len() - 40]).err().unwrap().to_string();
        assert!(error.contains(name) && error.contains("cut short"), "{error}");
    }
}

#[test]
fn one_unusual_track_keeps_every_track_raw() {
    let (folder, data) = (tempdir().unwrap(), noise(2, TRACK_BYTES));
    let changes: [fn(&mut IpfTrack); 3] = [
        |track| track.blocks[10].gap_cells += 5000,
        |track| track.blocks[10].elements.push(Element::Data(b"a key in the gap".into())),
        |track| track.density = 3,
    ];
    for change in changes {
        let mut tracks = [0, 1].map(|number| IpfTrack::amigados(number, &data));
        change(&mut tracks[1]);
        let media = open(folder.path(), "a.ipf", &ipf(&tracks, false)).unwrap();
        let disk = media.floppy().unwrap();
        assert!(disk.raw_tracks().count() == 2 && disk.bytes().starts_with(&data.repeat(2)));
    }
}

/// These are the two examples in `ipfinfo/ipf.txt` of Keir Fraser's Disk-Utilities. In MFM, $4E is $9254.
#[test]
fn gap_streams_fill_a_gap_from_both_ends() {
    let gap = |cells, forward: &[u8], backward: &[u8]| {
        let mut track = IpfTrack::of(vec![Element::Sync(vec![0x55, 0x54])], cells);
        track.blocks[0].gap_streams = [forward.into(), backward.into()];
        only_track(track).words()[1..].to_vec()
    };
    let exact = gap(832, &[0x41, 1, 0x40, 0x22, 8, 0x4E, 0], &[0x21, 0x60, 0x22, 8, 0, 0]);
    assert_eq!(exact, [vec![0x9254; 40], vec![0xAAAA; 12]].concat());
    let looped = gap(2528, &[0x22, 8, 0x4E, 0], &[0x22, 8, 0x4E, 0x21, 0x60, 0x22, 8, 0, 0]);
    assert_eq!(looped, [vec![0x9254; 146], vec![0xAAAA; 12]].concat());
    assert_eq!(gap(40, &[], &[0x22, 8, 0x4E, 0]), [0x5492, 0x5492, 0x5400]);
}

#[test]
fn a_copylock_track_has_a_short_sector_and_a_long_one() {
    let block = IpfTrack::of(vec![Element::Data(vec![0; 500])], 1000).blocks.remove(0);
    let track = only_track(IpfTrack { density: 3, start: 0, blocks: vec![block; 11] });
    let time_at = |cell: u64| (0..100_000).find(|&time| track.position(time, 100_000) >= cell).unwrap() as f64;
    let [usual, short, long] = [1, 4, 6].map(|block| time_at(9000 * block + 8000) - time_at(9000 * block));
    assert!((short / usual - 0.945).abs() < 0.001 && (long / usual - 1.045).abs() < 0.001, "{usual} {short} {long}");
}

#[test]
fn a_file_in_a_sector_that_its_raw_track_lacks_is_not_read_as_zeros() {
    let (folder, files) = (tempdir().unwrap(), Files::from([("big".into(), noise(3, 9000))]));
    let disk = ffs_image(1760, "Work", &files);
    let mut tracks: Vec<_> = disk.chunks(TRACK_BYTES).map(|data| (data, None)).collect();
    tracks[81] = (&[0xAA; 12_500], Some(100_000));
    let media = open(folder.path(), "a.adf", &extended_adf(&tracks)).unwrap();
    assert_refused(read_all(media.volume()), &["a.adf", "\"big\" cannot be read", "damaged"]);
}

#[test]
fn the_older_extended_adf_puts_the_sync_word_before_a_raw_track() {
    let image = [&b"UAE--ADF\x89\x14\0\x04"[..], &[0; 159 * 4], &[0x2A, 0xA5, 0x55, 0x52]].concat();
    let media = open(tempdir().unwrap().path(), "a.adf", &image).unwrap();
    assert!(
        media.floppy().unwrap().raw_tracks().next().unwrap().1.words().starts_with(&[0x8914, 0x2AA5, 0x5552, 0xAAAA])
    );
}

#[test]
fn the_disks_of_an_archive_are_in_natural_order_and_those_of_a_list_in_its_own() {
    let folder = tempdir().unwrap();
    let (folder, disk) = (folder.path(), ffs_image(1760, "Work", &Files::new()));
    write(folder, "Disk10.adf", &disk);
    write(folder, "disk2.dms", dms(&disk));
    write(folder, "Disk1.adf", &disk);
    run(folder, "gzip Disk1.adf");
    run(folder, "zip -q set.zip Disk10.adf disk2.dms Disk1.adf.gz");
    assert_eq!(names(&Media::open(folder.join("set.zip")).unwrap()), ["Disk1.adf", "disk2.dms", "Disk10.adf"]);

    let list = "#EXTM3U\r\nDISK2.DMS|The second\r\n\r\nC:\\Games\\Disk10.adf\r\n#SAVEDISK:Saves\r\n";
    write(folder, "set.m3u", list);
    run(folder, "zip -q set.zip set.m3u");
    for name in ["set.m3u", "set.zip"] {
        let media = Media::open(folder.join(name)).unwrap();
        assert_eq!(names(&media), ["disk2.dms", "Disk10.adf", "a blank disk called Saves"]);
    }
    assert_refused(open(folder, "b.m3u", b"disk2.dms\ngone.adf"), &["b.m3u line 2", "gone.adf"]);
    assert_refused(open(folder, "c.m3u", b"c.m3u"), &["c.m3u", "another list"]);
    assert_refused(open(folder, "d.m3u", b"# nothing"), &["d.m3u", "no disk"]);
    assert_refused(open(folder, "e.m3u", "disk2.dms\n".repeat(33).as_bytes()), &["e.m3u", "more than 32"]);
}

#[test]
fn damaged_ipf_and_extended_images() {
    let folder = tempdir().unwrap();
    let mut track =
        IpfTrack::of(vec![Element::Sync(vec![0x44, 0x89]), Element::Data(vec![1, 2]), Element::Weak(3)], 99);
    track.blocks[0].gap_streams = [vec![0x21, 9, 0x22, 8, 0x4E, 0], vec![0x22, 3, 0xA0, 0]];
    let original = ipf(&[IpfTrack { density: 4, start: 5, blocks: vec![track.blocks[0].clone(); 3] }], true);
    let places: Vec<_> = (12..original.len()).collect();
    survives(1000, "mutant", |rng| {
        let mut bytes = mutate(rng, &original, &places);
        seal_ipf(&mut bytes);
        open(folder.path(), "mutant", &bytes).map(drop)
    });
    let original = extended_adf(&[(&[0; 512], None), (&[0x44, 0x89, 0xAA], Some(21)), (&[], Some(0))]);
    survives(500, "mutant", |rng| {
        open(folder.path(), "mutant", &mutate(rng, &original, &Vec::from_iter(8..48))).map(drop)
    });
}
