//! IPF images, read by a trackloader through the disk controller.

use super::*;
use crate::media_support::{Files, ffs_image, noise, read_all};
use crate::support::guest::{HANG, poke, send};
use crate::writers::{Element, IpfTrack, TRACK_BYTES, ipf};

/// 110,000 cells with the gap, where a usual track has about 100,000.
const LONG_TRACK_BYTES: usize = 6800;
const SYNC: u16 = 0x8914;

/// `move.b #pins,CIAB_PRB` for each.
fn set_pins(levels: &[u16]) -> Vec<u16> {
    levels.iter().flat_map(|&pins| [0x13FC, pins, 0xBF, 0xD100]).collect()
}

/// Reads so many words that follow a sync word, and sends them to the serial port.
fn read_and_send(words: u16) -> Vec<u16> {
    // ADKCON, DSKSYNC, DSKPT, INTREQ and DSKLEN.
    let dsklen = (0x24, 0x8000 | words);
    let writes = [(0x9E, 0x9500), (0x7E, SYNC), (0x20, 4), (0x22, 0), (0x9C, 2), (0x24, 0x4000), dsklen, dsklen];
    // btst #1,INTREQR+1; beq.s back; lea $40000,a0; move.w #bytes-1,d1
    let wait = [0x0839, 1, 0xDF, 0xF01F, 0x67F6, 0x41F9, 4, 0, 0x323C, 2 * words - 1];
    // move.w #$100,d0; move.b (a0)+,d0; move.w d0,SERDAT; btst #5,SERDATR; beq.s back; dbra d1
    let send = [0x303C, 0x100, 0x1018, 0x33C0, 0xDF, 0xF030, 0x0839, 5, 0xDF, 0xF018, 0x67F6, 0x51C9, 0xFFE8];
    writes.into_iter().flat_map(|(register, value)| poke(register, value)).chain(wait).chain(send).collect()
}

/// Its boot block reads the long track on the other side, then steps inwards and reads the weak sector twice.
fn protected_disk() -> Vec<u8> {
    let (upper_side, next_cylinder) = (set_pins(&[0x7F, 0x73]), set_pins(&[0x75, 0x74, 0x75]));
    let (long, weak) = (read_and_send(LONG_TRACK_BYTES as u16), read_and_send(48));
    let code =
        [&poke(0x9A, 0x7FFF)[..], &send("<"), &upper_side, &long, &next_cylinder, &weak, &weak, &send(">"), HANG];
    let sync = Element::Sync(SYNC.to_be_bytes().into());
    let known = Element::Data(b"sixteen as bytes".into());
    let tracks = [
        IpfTrack::amigados(0, &install(vec![0; TRACK_BYTES], &code.concat())),
        IpfTrack::of(vec![sync.clone(), Element::Data(noise(1, LONG_TRACK_BYTES))], 1184),
        IpfTrack::of(vec![sync, known.clone(), Element::Weak(16), known], 99_000),
    ];
    ipf(&tracks, false)
}

/// The data bits of MFM.
fn decode(mfm: &[u8]) -> Vec<u8> {
    let byte =
        |&pair: &[u8; 2]| (0..8).fold(0, |byte, bit| byte | ((u16::from_be_bytes(pair) >> (2 * bit) & 1) as u8) << bit);
    mfm.as_chunks().0.iter().map(byte).collect()
}

#[test]
fn a_trackloader_reads_a_long_track_and_a_weak_sector() {
    let scratch = Scratch::new();
    let (disk, state) = (scratch.write("game.ipf", protected_disk()), scratch.path("state"));
    let serial = |name: &str, command: Spellbound| {
        command.arg("--instant-loads").option("--serial", scratch.path(name)).run().succeeds();
        fs::read(scratch.path(name)).unwrap()
    };
    let sent = serial("fast.log", run(&scratch, &disk, 150));
    let data = decode(sent.strip_prefix(b"<").and_then(|it| it.strip_suffix(b">")).expect("the loader ran to its end"));
    let (long, weak) = data.split_at(LONG_TRACK_BYTES);
    assert!(long == noise(1, LONG_TRACK_BYTES));
    let [before, first, after, _, second, _] = Vec::from_iter(weak.chunks(16))[..] else { panic!("{weak:?}") };
    assert!(before == b"sixteen as bytes" && after == before && first != second, "{weak:?}");

    assert!(serial("exact.log", run(&scratch, &disk, 150).arg("--exact")) == sent);
    let start = serial("start.log", run(&scratch, &disk, 15).option("--save-state", &state));
    assert!([start, serial("rest.log", run(&scratch, &disk, 135).option("--load-state", &state))].concat() == sent);
}

/// The demo's files stand in for those of Liberation's floppy release.
#[test]
fn five_disks_and_a_save_disk_are_found_by_their_volume_names() {
    let scratch = Scratch::new();
    let mut game = read_all(spellbound_media::Media::open(repository("libs-shim/disc")).unwrap().volume()).unwrap();
    game.retain(|path, _| !path.starts_with("s/"));
    let script = "Type CaptiveII_Disk1:id CaptiveII_Disk2:id CaptiveII_Disk3:id CaptiveII_Disk4:id\n\
                  If EXISTS Lib-Saves:game\nType Lib-Saves:game\nEndIf\n\
                  Echo >Lib-Saves:game saved\nCD CaptiveII:\nFlight\n";
    game.extend([("s/".into(), vec![]), ("s/startup-sequence".into(), script.into())]);
    let boot = install(ffs_image(1760, "CaptiveII", &game), START_DOS);
    let tracks: Vec<_> = (0..).zip(boot.chunks(TRACK_BYTES)).map(|(at, data)| IpfTrack::amigados(at, data)).collect();
    scratch.write("0.ipf", ipf(&tracks, false));
    for number in 1..=4 {
        let files = Files::from([("id".into(), format!("{number}\n").into())]);
        scratch.write(&format!("{number}.adf"), ffs_image(1760, &format!("CaptiveII_Disk{number}"), &files));
    }
    let list = scratch.write("set.m3u", "0.ipf\n1.adf\n2.adf\n3.adf\n4.adf\n#SAVEDISK:Lib-Saves\n");
    for expected in ["1\n2\n3\n4\n", "1\n2\n3\n4\nsaved\n"] {
        let played = run(&scratch, &list, 300).args(["--instant-loads", "--machine", "a1200"]);
        assert_eq!(played.option("--screenshot", scratch.path("shot.png")).run().succeeds().stdout, expected);
        assert!(fs::metadata(scratch.path("shot.png")).unwrap().len() > 8000, "the picture is blank");
    }
}
