//! Telling files apart.

use std::fs::File;

use spellbound_media::Media;
use tempfile::tempdir;

use crate::support::*;

#[test]
fn content_decides_whatever_the_name() {
    let (folder, image) = (tempdir().unwrap(), master(&sample()));
    let sheet = b"FILE raw.iso BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n".to_vec();
    for (name, contents) in
        [("raw.iso", raw(&image, 1)), ("xa", raw(&image, 2)), ("a.cue", image), ("a.cue.txt", sheet)]
    {
        let media = Media::open(write(folder.path(), name, contents)).unwrap();
        assert!(read_all(media.volume()).unwrap() == sample(), "{name}");
    }
}

#[test]
fn what_cannot_be_used_is_named_with_the_cause() {
    let folder = tempdir().unwrap();
    for (name, contents, cause) in [
        ("a.iso", &b"MComprHD...."[..], "CHD is cut short"),
        ("b.iso", b"PK\x03\x04....", "zip is cut short"),
        ("c", b"DOS\0....", "cut short, or not a floppy image"),
        ("d.ADF", b"no boot block", "901120"),
        ("noise.adf", &[0xA5; 100 << 10], "does not start with DOS, it has 102400 bytes"),
        ("e.iso", b"", "empty"),
        ("f.iso", &[0; 100_000], "no ISO 9660 volume descriptor"),
        ("g.exe", b"MZ", "no HUNK_HEADER"),
        ("h.exe", b"\0\0\x03\xF3\0\0", "cut short"),
        ("i.o", b"\0\0\x03\xE7\0\0\0\0", "object file"),
    ] {
        assert_refused(Media::open(write(folder.path(), name, contents)), &[&format!("{name}: "), cause]);
    }
    assert_refused(Media::open(folder.path().join("gone.cue")), &["gone.cue: no such file"]);
}

#[test]
fn oversized_files_are_refused_unread() {
    let folder = tempdir().unwrap();
    let program = longs(&[0x3F3, 0, 1, 0, 0, 0, 0x3EB, 0, 0x3F2]);
    for (name, contents) in [("a.iso", master(&sample())), ("a.cue", b"FILE".to_vec()), ("a.exe", program)] {
        let path = write(folder.path(), name, contents);
        File::options().write(true).open(&path).unwrap().set_len(2 << 30).unwrap();
        assert_refused(Media::open(path), &[name, "too large"]);
    }
}
