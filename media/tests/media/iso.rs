//! ISO 9660, read and mastered, with genisoimage and isoinfo as the other party.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use spellbound_media::{DateStamp, IsoBuilder, Media};
use tempfile::tempdir;

use crate::support::*;

const PRIMARY: usize = 16 * 2048;

fn tool(command: &mut Command) -> Vec<u8> {
    let output = command.env("TZ", "UTC").output().expect("genisoimage is needed; scripts/test installs it");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn genisoimage(files: &Files, flags: &str) -> Media {
    let folder = tempdir().unwrap();
    write_all(folder.path(), files);
    // 1996-02-29 09:39:39.
    let date = UNIX_EPOCH + Duration::from_secs(825_586_779);
    File::open(folder.path().join("captiveII")).unwrap().set_modified(date).unwrap();
    let image =
        tool(Command::new("genisoimage").args(["-quiet", "-V", "Peer 1"]).args(flags.split(' ')).arg(folder.path()));
    Media::from_iso_bytes("peer.iso", image).unwrap()
}

/// Where the record with this identifier starts. Records come after the path tables, which also hold names.
fn record(image: &[u8], id: &str) -> usize {
    let wanted = [&[id.len() as u8], id.as_bytes()].concat();
    image.windows(wanted.len()).rposition(|window| window == wanted).unwrap() - 32
}

fn set(image: &mut [u8], at: usize, value: u32) {
    image[at..at + 8].copy_from_slice([value.to_le_bytes(), value.to_be_bytes()].as_flattened());
}

fn get(image: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(*image[at..].first_chunk().unwrap())
}

fn open(image: &[u8]) -> Result<Media, spellbound_media::MediaError> {
    Media::from_iso_bytes("game.iso", image.to_vec())
}

#[test]
fn genisoimage_discs_give_back_their_files_under_every_naming_scheme() {
    for flags in ["-iso-level 4", "-U -relaxed-filenames", "-R", "-J", "-R -J -no-pad", "-R -XA"] {
        let media = genisoimage(&sample(), flags);
        assert!(read_all(media.volume()).unwrap() == sample(), "{flags}");
        assert_eq!((media.volume().name(), media.warnings()), (&b"Peer 1"[..], &[][..]));
    }
}

#[test]
fn directories_that_rock_ridge_moved_for_their_depth_are_put_back() {
    let mut files = sample();
    files.insert("1/2/3/4/5/6/7/8/9/10/11/12/13/14/15/16/deep".to_owned(), b"abc".to_vec());
    let without_directories = |files: Files| files.into_iter().filter(|file| !file.0.ends_with('/'));
    let found = read_all(genisoimage(&files, "-R").volume()).unwrap();
    assert!(without_directories(found).eq(without_directories(files)));
}

#[test]
fn upper_case_names_lose_their_version_and_empty_extension() {
    let media = genisoimage(&sample(), "-iso-level 2 -relaxed-filenames");
    let expected: Files = sample().into_iter().map(|(path, bytes)| (path.to_uppercase(), bytes)).collect();
    assert!(read_all(media.volume()).unwrap() == expected);
    assert_eq!(media.boot_script().unwrap().path(), b"S/STARTUP-SEQUENCE");
}

#[test]
fn dates_count_from_1978() {
    let media = genisoimage(&sample(), "-R");
    let date = media.volume().find("captiveII").unwrap().unwrap().date();
    // 18 years with 4 leap days, then January and 28 days.
    assert_eq!(date, DateStamp { days: 18 * 365 + 4 + 31 + 28, minute: 9 * 60 + 39, tick: 39 * 50 });
}

#[test]
fn isoinfo_reads_what_we_master() {
    let folder = tempdir().unwrap();
    let image = write(folder.path(), "ours.iso", master(&sample()));
    let isoinfo = |flags: &[&str]| tool(Command::new("isoinfo").arg("-i").arg(&image).args(flags));
    let text = |flags: &[&str]| String::from_utf8(isoinfo(flags)).unwrap();

    assert!(text(&["-d"]).contains("System id: CDTV\nVolume id: Sample_1\n"));
    let mut listed: Vec<_> = text(&["-f"]).lines().map(str::to_owned).collect();
    let name = |path: &String| path.strip_suffix('/').map_or(format!("/{path};1"), |path| format!("/{path}"));
    let mut expected: Vec<_> = sample().keys().map(name).collect();
    listed.sort();
    expected.sort();
    assert_eq!(listed, expected);
    for path in ["captiveII", "libs/vector.library", "Gfx/Wall49.VGM"] {
        assert_eq!(isoinfo(&["-x", &format!("/{path};1")]), sample()[path]);
    }
    // Each row is a number, the parent's number, a sector and a name.
    let table = text(&["-p"]);
    let rows = table.lines().skip(2).map(|row| row.split_whitespace().collect::<Vec<_>>());
    let parents: Vec<_> = rows.map(|row| format!("{} {}", row[1], row[3])).collect();
    assert_eq!(parents, ["1 Empty", "1 Gfx", "1 libs", "1 s", "3 Deep"]);
}

#[test]
fn the_two_path_tables_agree_and_point_at_their_directories() {
    let image = master(&sample());
    let little = get(&image, PRIMARY + 140) as usize * 2048;
    let big = get(&image, PRIMARY + 148).swap_bytes() as usize * 2048;
    let (mut at, mut rows) = (0, 0);
    while at < get(&image, PRIMARY + 132) as usize {
        let len = 8 + usize::from(image[little + at]).next_multiple_of(2);
        let mut row = image[big + at..][..len].to_vec();
        row[2..6].reverse();
        row[6..8].reverse();
        assert_eq!(row, image[little + at..][..len]);
        assert_eq!(get(&image, get(&row, 2) as usize * 2048 + 2), get(&row, 2));
        (at, rows) = (at + len, rows + 1);
    }
    assert_eq!(rows, 6);
}

#[test]
fn the_order_in_which_files_are_added_does_not_change_the_image() {
    let forwards = IsoBuilder::new("V").file("a/x", "1").file("B", "2").file("a/Y", "3").build().unwrap();
    assert!(forwards == IsoBuilder::new("V").file("a/Y", "3").file("B", "2").file("a/x", "1").build().unwrap());
}

#[test]
fn the_masterer_refuses_names_that_could_not_be_read_back() {
    for path in ["", "a//b", "c:x", "x;1", "dot.", "\u{20AC}", "0123456789012345678901234567890"] {
        assert_refused(IsoBuilder::new("V").file(path, "").build(), &["a name needs"]);
    }
    assert_refused(IsoBuilder::new("V").file("a", "").file("A", "").build(), &["already on the disc"]);
    assert_refused(IsoBuilder::new("V").file("a", "").file("a/b", "").build(), &["already on the disc"]);
}

#[test]
fn reads_start_anywhere_and_stop_at_the_end_of_the_file() {
    let media = open(&master(&sample())).unwrap();
    let (volume, contents) = (media.volume(), &sample()["captiveII"]);
    let file = volume.find("CAPTIVEii").unwrap().unwrap();
    for (offset, len, count) in [(0, 1, 1), (2047, 2, 2), (100, 4500, 4500), (4990, 64, 10), (u32::MAX, 8, 0)] {
        let mut buffer = vec![0; len];
        assert_eq!(volume.read_at(&file, offset, &mut buffer).unwrap(), count);
        assert_eq!(buffer[..count], contents[(offset as usize).min(5000)..][..count]);
    }
    assert_refused(volume.read(&volume.find("libs").unwrap().unwrap()), &["game.iso", "\"libs\" is a directory"]);
    assert_eq!(volume.find("captiveII/x").unwrap(), None);
}

#[test]
fn a_disc_shaped_as_isocd_makes_them_is_read() {
    // Two primary descriptors, a name padded with NULs, and a root far into the disc.
    let mut image = master(&sample());
    let root = get(&image, PRIMARY + 158) as usize * 2048;
    image.resize(3000 * 2048, 0);
    image.extend_from_within(root..root + 2048);
    image[root..root + 2048].fill(0);
    set(&mut image, PRIMARY + 158, 3000);
    set(&mut image, PRIMARY + 80, 3001);
    image[PRIMARY + 48..PRIMARY + 72].fill(0);
    image.copy_within(PRIMARY..PRIMARY + 4096, PRIMARY + 2048);
    let media = open(&image).unwrap();
    assert_eq!(media.volume().name(), b"Sample_1");
    assert!(read_all(media.volume()).unwrap() == sample());
}

#[test]
fn extents_count_logical_blocks_and_skip_extended_attributes() {
    let mut image = IsoBuilder::new("V").file("File", noise(1, 2000)).build().unwrap();
    let file = record(&image, "File;1");
    for at in [PRIMARY + 80, PRIMARY + 158, file + 2] {
        let blocks = get(&image, at) * 4;
        set(&mut image, at, blocks);
    }
    image[PRIMARY + 128..][..4].copy_from_slice(&[0, 2, 2, 0]);
    image[file + 1] = 1;
    set(&mut image, file + 10, 100);
    assert_eq!(read_all(open(&image).unwrap().volume()).unwrap()["File"], noise(1, 2000)[512..612]);
}

#[test]
fn an_image_cut_anywhere_is_refused_unless_only_whole_empty_sectors_are_lost() {
    let image = master(&sample());
    let needed = (image.iter().rposition(|&byte| byte != 0).unwrap() + 1).next_multiple_of(2048);
    for len in (512..image.len()).step_by(512) {
        if len >= needed && len % 2048 == 0 {
            assert!(open(&image[..len]).unwrap().warnings()[0].contains("cut short"));
        } else {
            assert_refused(open(&image[..len]), &["game.iso", "cut short"]);
        }
    }
}

#[test]
fn damage_is_named() {
    let image = master(&sample());
    let (root, deep, file) = (get(&image, PRIMARY + 158), record(&image, "Deep"), record(&image, "captiveII;1"));
    let damaged = |change: &dyn Fn(&mut [u8]), cause: &str| {
        let mut image = image.clone();
        change(&mut image);
        assert_refused(open(&image), &["game.iso", cause]);
    };
    damaged(&|image| set(image, deep + 2, root), "\"Gfx/Deep\" loops");
    damaged(&|image| set(image, deep + 2, 3), "\"Gfx/Deep\" has a broken record");
    damaged(&|image| set(image, deep + 10, u32::MAX), "\"Gfx/Deep\" lies past the end");
    damaged(&|image| set(image, file + 10, u32::MAX), "\"captiveII\" lies past the end");
    damaged(&|image| set(image, PRIMARY + 158, u32::MAX), "the root directory lies past the end");
    damaged(&|image| set(image, PRIMARY + 166, 0), "the root directory has no size");
    damaged(&|image| image[file + 32] = 200, "broken record");
    damaged(&|image| image[file + 26] = 1, "interleaved");
    damaged(&|image| image[file + 25] = 0x80, "in pieces");
    damaged(&|image| image[PRIMARY + 128..][..4].fill(0), "block size is 0");
    damaged(&|image| image[PRIMARY] = 255, "no ISO 9660 primary");
    damaged(&|image| image[PRIMARY + 1] = b'X', "no ISO 9660 volume descriptor");
}

#[test]
fn a_file_in_two_extents_is_joined() {
    let (first, second) = (noise(1, 2048), noise(2, 100));
    let mut builder = IsoBuilder::new("V");
    let mut image = builder.file("PartA", first.clone()).file("PartB", second.clone()).build().unwrap();
    let [a, b] = [b"PartA", b"PartB"].map(|name| image.windows(5).position(|it| it == name).unwrap() - 33);
    // The second extent is made to lie before the first.
    let place: [u8; 16] = image[a + 2..a + 18].try_into().unwrap();
    image.copy_within(b + 2..b + 18, a + 2);
    image[b + 2..b + 18].copy_from_slice(&place);
    image[a + 25] = 0x80;
    assert_refused(open(&image), &["extents of \"PartB\""]);
    image[b + 37] = b'A';
    assert!(
        read_all(open(&image).unwrap().volume()).unwrap() == Files::from([("PartA".into(), [second, first].concat())])
    );
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| IsoBuilder::new("V").directory(&vec!["d"; depth].join("/")).build().unwrap();
    assert_eq!(read_all(open(&nested(63)).unwrap().volume()).unwrap().len(), 63);
    assert_refused(open(&nested(64)), &["64 deep"]);
}

#[test]
fn a_missing_boot_script_is_reported_with_what_is_there() {
    let script = |path| open(&IsoBuilder::new("V").file(path, "").build().unwrap()).unwrap().boot_script();
    assert_refused(script("s/startup_sequence"), &["game.iso", "S/Startup-Sequence", "S holds startup_sequence"]);
    assert_refused(script("S/STARTUP_"), &["S holds STARTUP_", "changed in mastering"]);
    assert_refused(script("Game"), &["no S directory", "holds Game"]);
}

#[test]
fn file_data_is_read_from_the_image_on_demand() {
    let folder = tempdir().unwrap();
    let path = write(folder.path(), "game.iso", master(&sample()));
    let media = Media::open(&path).unwrap();
    fs::write(&path, "").unwrap();
    assert_refused(
        media.volume().read(&media.boot_script().unwrap()),
        &["game.iso", "s/Startup-Sequence", "cut short"],
    );
}
