//! Fonts, font contents, IFF files, catalogs and locale preferences, which a guest hands to their libraries.

use spellbound_emu::Machine;

use super::rig;

/// Says whether it was accepted as anything.
pub fn run(bytes: &[u8]) -> bool {
    let (program, sizes) = (rig::read("tests/os/disc/c/parsers"), contents(&[("file/4", 4)], None));
    let inputs = ["input", "Fonts/contents.font", "Fonts/file/4"].map(|path| (path, bytes));
    let others = [("go", &program[..]), ("Fonts/file.font", &sizes), ("Fonts/own/4", &font(4, false))];
    let mut machine = Machine::new(&rig::config(0), rig::disc(b"go", &[inputs, others].concat())).unwrap();
    rig::run_frames(&mut machine, 20);
    machine.return_code() == Some(0)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let picture = [chunk(b"CRNG", &[1; 8]), chunk(b"CRNG", &[2; 8]), chunk(b"BODY", b"12345")];
    let shared = chunk(b"PROP", &[&b"ILBM"[..], &chunk(b"CMAP", &[9; 3])].concat());
    let list = chunk(b"LIST", &[&b"ILBM"[..], &shared, &form(b"ILBM", &picture)].concat());
    let sizes = [None, Some(72)].map(|dpi| contents(&[("own/4", 4), ("own/9", 9)], dpi));
    [font(4, false), font(4, true), list, catalog(), locale_prefs()].into_iter().chain(sizes).collect()
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// Zeros, with these bytes at these offsets.
fn structure(size: usize, fields: &[(usize, &[u8])]) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fields.iter().for_each(|&(at, field)| bytes[at..][..field.len()].copy_from_slice(field));
    bytes
}

/// A proportional font of `A`, `B` and the glyph for the rest, up to 12 high. Each row of its strike is $A580 plus the
/// row's number. The second plane of a colour font starts at row 4.
pub fn font(height: u16, colour: bool) -> Vec<u8> {
    const FONT: usize = 58;
    let pointers = [(34, 200), (40, 160), (44, 172), (48, 178), (60, 184), (64, 200), (68, 208)];
    let pointers = pointers.map(|(field, target)| (FONT + field, target)).into_iter().chain([(188, 192)]);
    let mut hunk = structure(
        224,
        &[
            (0, &words(&[0x70ff, 0x4e75])),
            (18, &words(&[0x0f80])),
            (FONT + 20, &words(&[height, u16::from(colour) << 14 | 0x20, 5, 2, 1, 0, 0x4142, 0, 0, 2])),
            (FONT + 52, &[0, 0, 2, 0xff, 0, 3, 0xff]),
            (160, &words(&[0, 3, 3, 5, 8, 8, 4, 6, 9, 0, 0xffff, 0, 0, 4, 0, 0, 0, 0xf00, 0x0f0, 0x00f])),
            (200, &words(&Vec::from_iter(0xa580..0xa58c))),
        ],
    );
    let mut relocations = Vec::new();
    for (at, target) in pointers {
        hunk[at + 3] = target;
        relocations.push(at as u32);
    }
    let (size, count) = (hunk.len() as u32 / 4, relocations.len() as u32);
    let header = longs(&[0x3f3, 0, 1, 0, 0, size, 0x3e9, size]);
    [header, hunk, longs(&[0x3ec, count, 0]), longs(&relocations), longs(&[0, 0x3f2])].concat()
}

/// A contents file of these files and heights, which is tagged if they have a resolution.
pub fn contents(sizes: &[(&str, u16)], dpi: Option<u16>) -> Vec<u8> {
    let tags = dpi.map(|dpi| words(&[0x8000, 1, dpi, dpi, 0, 0, 0, 2])).unwrap_or_default();
    let entry = |&(file, height): &(&str, u16)| {
        structure(260, &[(0, file.as_bytes()), (240, &tags), (256, &words(&[height, 0x20]))])
    };
    let header = words(&[if dpi.is_some() { 0x0f02 } else { 0x0f00 }, sizes.len() as u16]);
    header.into_iter().chain(sizes.iter().flat_map(entry)).collect()
}

fn chunk(id: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [id, &longs(&[data.len() as u32])[..], data, &[0][..data.len() % 2]].concat()
}

fn form(kind: &[u8; 4], chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"FORM", &[kind.to_vec(), chunks.concat()].concat())
}

/// String 7 has no terminator, and string 1 a menu's shortcut before its label.
pub fn catalog() -> Vec<u8> {
    let strings = [&longs(&[7, 4])[..], b"Ende", &longs(&[1, 7]), b"L\0Laden\0"].concat();
    let version = chunk(b"FVER", b"$VER: game.catalog 2.13 (1.1.93)\0");
    form(b"CTLG", &[version, chunk(b"LANG", b"deutsch\0"), chunk(b"CSET", &[0; 32]), chunk(b"STRS", &strings)])
}

/// Two languages, an hour east of Greenwich, telephone code 49, and groups of one digit, of two and of the rest.
pub fn locale_prefs() -> Vec<u8> {
    let fields: [(usize, &[u8]); _] = [
        (48, b"dansk"),
        (78, b"deutsch"),
        (348, &(-60_i32).to_be_bytes()),
        (356 + 23, &[49]),
        (356 + 355, b"."),
        (356 + 375, &[1, 2, 255]),
    ];
    form(b"PREF", &[chunk(b"PRHD", &[0; 6]), chunk(b"LCLE", &structure(860, &fields))])
}
