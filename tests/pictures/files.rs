//! Picture files, raw bitplanes and guest memory.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{capture, compared, drawn, save, text, words};
use crate::support::{Image, Scratch, guest, spellbound};

fn as_png(scratch: &Scratch, file: &Path, flags: &[&str]) -> Image {
    spellbound().arg("picture").arg(file).args(flags).option("--out", scratch.path("out.png")).run().succeeds();
    Image::open(scratch.path("out.png"))
}

fn magick(arguments: &[&str]) {
    assert!(Command::new("convert").args(arguments).status().expect("ImageMagick is needed").success());
}

#[test]
fn files_that_imagemagick_writes_are_read_and_refused_when_cut_short() {
    let scratch = Scratch::new();
    let colour = drawn(37, 21, |x, y| [0, 0xff_0000, 0x00_ff00, 0x00_00ff, 0xff_ffff][(x / 3 + y * y) % 5]);
    let grey = drawn(37, 21, |x, y| [0, 0xff_ffff][(x / 3 + y * y) % 2]);
    let forms = [
        (&colour, "PNG8", ""),
        (&colour, "PNG32", "-interlace PNG"),
        (&colour, "PNG48", ""),
        (&grey, "PNG", ""),
        (&grey, "PNG", "-define png:color-type=4"),
        (&colour, "BMP", "-type truecoloralpha"),
        (&colour, "BMP", "-type truecolor -define bmp:subtype=RGB565"),
        (&colour, "BMP3", "-type palette -compress RLE"),
        (&colour, "BMP2", "-type truecolor"),
        (&grey, "BMP3", "-monochrome"),
        (&colour, "PPM", "-compress none -depth 16"),
        (&grey, "PGM", ""),
        (&grey, "PBM", ""),
        (&colour, "JPEG", "-quality 100"),
        (&grey, "JPEG", "-quality 100 -interlace JPEG"),
    ];
    for (image, format, flags) in forms {
        let (source, file) = (save(&scratch, "source.ppm", image), scratch.path("file"));
        let target = format!("{format}:{}", text(&file));
        magick(&[text(&source)].into_iter().chain(flags.split_whitespace()).chain([&*target]).collect::<Vec<_>>());
        let tolerance: &[&str] = if format == "JPEG" { &["--tolerance", "6"] } else { &[] };
        assert_eq!(compared(&source, &file, tolerance)["differing"], 0, "{format} {flags}");
        let whole = fs::read(&file).unwrap();
        let cut = scratch.write("cut", &whole[..whole.len() * 3 / 4]);
        spellbound().arg("compare").arg(&source).arg(cut).run().exits(2, &["cut", "cannot be read"]);
    }
}

/// A picture of 16x1, with a word for each plane.
fn ilbm(depth: u16, masking: u16, mode: u16, colours: &[u8], packed: bool, body: &[u8]) -> Vec<u8> {
    let chunk =
        |id: &[u8], data: &[u8]| [id, &(data.len() as u32).to_be_bytes(), data, &[0][..data.len() % 2]].concat();
    let header = words(&[16, 1, 0, 0, depth << 8 | masking, u16::from(packed) << 8, 0, 0x0101, 16, 1]);
    let chunks =
        [chunk(b"BMHD", &header), chunk(b"CMAP", colours), chunk(b"CAMG", &words(&[0, mode])), chunk(b"BODY", body)];
    chunk(b"FORM", &[b"ILBM".to_vec(), chunks.concat()].concat())
}

#[test]
fn an_ilbm_may_be_packed_masked_half_bright_or_ham() {
    let scratch = Scratch::new();
    let read = |file: Vec<u8>| as_png(&scratch, &scratch.write("picture.iff", file), &[]);
    let colours = [0, 0, 0, 0xf0, 0x80, 0x40];
    let masked = read(ilbm(1, 1, 0, &colours, true, &[0xff, 0xa0, 0x80, 1, 0xc0, 0]));
    assert_eq!((&masked.pixels[..2], &masked.opaque[..3]), (&[0xff_8844, 0][..], &[true, true, false][..]));
    let half = read(ilbm(6, 0, 0x80, &colours, false, &words(&[0xc000, 0, 0, 0, 0, 0x4000])));
    assert_eq!(half.pixels[..2], [0xff_8844, 0x77_4422]);
    // Colour 1, and then blue, red and green are each set to 1.
    let ham = read(ilbm(6, 0, 0x800, &colours, false, &words(&[0xf000, 0, 0, 0, 0x5000, 0x3000])));
    assert_eq!(ham.pixels[..4], [0xff_8844, 0xff_8811, 0x11_8811, 0x11_1111]);
}

/// The colours of the two lines of a picture of colour 1, which its `CMAP` makes blue.
fn line_colours(mode: u16, id: &[u8], data: &[u8]) -> [u32; 2] {
    let scratch = Scratch::new();
    let mut file = ilbm(6, 0, mode, &[0, 0, 0, 0, 0, 0xff], false, &words(&[0xffff, 0, 0, 0, 0, 0].repeat(2)));
    file[23] = 2;
    file.splice(40..40, [id, &(data.len() as u32).to_be_bytes(), data].concat());
    let image = as_png(&scratch, &scratch.write("picture.iff", file), &[]);
    [image.pixel(8, 0), image.pixel(8, 1)]
}

#[test]
fn an_ilbm_may_have_a_palette_for_each_line() {
    const RED_AND_GREEN: [u32; 2] = [0xff_0000, 0x00_ff00];
    let table = |colour: u16| [&[0, colour][..], &[0; 14]].concat();
    let tables = words(&[table(0xf00), table(0x0f0)].concat());
    assert_eq!(line_colours(0x800, b"SHAM", &[&[0, 0], &tables[..]].concat()), RED_AND_GREEN);
    assert_eq!(line_colours(0x804, b"SHAM", &[&[0, 0], &tables[..32]].concat()), [0xff_0000; 2]);
    assert_eq!(line_colours(0, b"CTBL", &tables), RED_AND_GREEN);
    let pchg = |compression: u16, flags: u16, rest: &[u16]| {
        line_colours(0, b"PCHG", &words(&[&[compression, flags, 0, 2, 0, 0, 0, 0, 0, 0], rest].concat()))
    };
    assert_eq!(pchg(0, 1, &[0xc000, 0, 0x0100, 0x1f00, 0x0100, 0x10f0]), RED_AND_GREEN);
    assert_eq!(pchg(0, 2, &[0x4000, 0, 1, 1, 0x0012, 0x5634]), [0x00_00ff, 0x12_3456]);
    // 40 00 00 00 01 00 1f 00, with the codes 1 for 00, 01 for 40, 001 for 01 and 000 for 1f.
    assert_eq!(pchg(1, 1, &[0, 8, 0, 8, 0x011f, 0x0001, 0x0040, 0x0000, 0b0111_1001_1000_1000]), [0xff, 0xff_0000]);
}

#[test]
fn oversized_and_damaged_pictures_are_refused_by_name() {
    let (scratch, good) = (Scratch::new(), capture("scene-polygons.vamiga"));
    let mut flipped = fs::read(&good).unwrap();
    flipped[5000] ^= 0x10;
    let mut huge_png = Vec::new();
    png::Encoder::new(&mut huge_png, 60_000, 60_000).write_header().unwrap();
    let mut huge_ilbm = ilbm(1, 0, 0, &[], true, &[]);
    huge_ilbm[20..24].fill(0xff);
    let files: [(&[u8], &str); 7] = [
        (b"", "empty"),
        (b"hello", "not a PNG"),
        (b"P6 99999 99999 255 ", "too large"),
        (b"P6 0 5 255 ", "no pixels"),
        (&flipped, "damaged"),
        (&huge_png, "too large"),
        (&huge_ilbm, "too large"),
    ];
    for (bytes, phrase) in files {
        spellbound()
            .arg("compare")
            .arg(&good)
            .arg(scratch.write("bad.png", bytes))
            .run()
            .exits(2, &["bad.png", phrase]);
    }
}

/// 32x2 in two planes, as each layout orders its eight words.
const LAYOUTS: [(&str, [u16; 8]); 3] = [
    ("32x2x2", [0x8000, 0x0001, 0x4000, 0, 0x8000, 0, 0, 0x8000]),
    ("32x2x2:interleaved", [0x8000, 0x0001, 0x8000, 0, 0x4000, 0, 0, 0x8000]),
    ("32x2x2:st", [0x8000, 0x8000, 0x0001, 0, 0x4000, 0, 0, 0x8000]),
];

fn indices() -> Vec<u8> {
    let mut indices = vec![0; 64];
    (indices[0], indices[31], indices[33], indices[48]) = (3, 1, 1, 2);
    indices
}

#[test]
fn bitplanes_are_read_in_each_layout() {
    let scratch = Scratch::new();
    let expected: Vec<_> =
        indices().iter().map(|&index| [0, 0xff_0000, 0x00_ff00, 0x10_2030][usize::from(index)]).collect();
    for (shape, data) in LAYOUTS {
        let file = scratch.write("raw", [vec![0xee; 6], words(&data)].concat());
        let flags = ["--planes", shape, "--start", "6", "--palette", "000,f00,0f0,102030"];
        assert_eq!(as_png(&scratch, &file, &flags).pixels, expected, "{shape}");
        let raw = scratch.write("raw", words(&data));
        assert_eq!(compared(raw, scratch.path("out.png"), &["--planes", shape])["differing"], 0);
    }
    let short = spellbound().arg("picture").arg(scratch.path("raw")).args(["--planes", "32x3x2"]);
    short.option("--out", scratch.path("out.png")).run().exits(2, &["needs 24 bytes"]);
}

#[test]
fn a_buffer_in_guest_memory_is_drawn_and_compared_with_a_ports_indices() {
    let (scratch, (shape, data)) = (Scratch::new(), LAYOUTS[1]);
    // MOVE.W #word,$70000+n
    let stores: Vec<u16> = (0..).zip(data).flat_map(|(n, word)| [0x33fc, word, 7, 2 * n]).collect();
    let program = scratch.write("port/draw", guest::program(&[&stores, &guest::forever(&[0x4e71])]));
    let place = ["--address", "0x70000", "--planes", shape];
    let picture = as_png(&scratch, &program, &[&place[..], &["--frame", "20", "--grey"]].concat());
    assert_eq!(picture.pixels, indices().iter().map(|&index| u32::from(index) * 0x55_5555).collect::<Vec<_>>());
    let (flags, mut port) = ([&place[..], &["--frames", "0..20"]].concat(), indices());
    assert_eq!(compared(&program, scratch.write("port.bin", &port), &flags)["differing"], 0);
    port[40] = 2;
    assert_eq!(compared(&program, scratch.write("port.bin", &port), &flags)["differing"], 1);
}
