//! Picture files, shapes and palettes, and a game's objects, sprites and fonts. Each is told by its contents.

use spellbound_libs_shim::art::Art;
use spellbound_libs_shim::demo;
use spellbound_libs_shim::x3g::Group;
use spellbound_picture::{Bitplanes, Palette, PictureFile};

/// Says whether it was accepted as anything.
pub fn run(bytes: &[u8]) -> bool {
    if let Ok(file) = PictureFile::read(bytes) {
        let count = file.image.width() * file.image.height();
        assert_eq!(file.image.pixels().len(), count);
        assert!(file.indexed.is_none_or(|indexed| indexed.indices().len() == count));
    } else if let Ok(group) = Group::parse(bytes) {
        assert_eq!(Group::parse(&group.to_bytes().unwrap()).unwrap(), group);
    } else if let Ok(art) = Art::parse(bytes) {
        for sprite in art.banks.iter().flat_map(|bank| &bank.sprites) {
            assert_eq!(sprite.indices.len(), sprite.width * sprite.height);
            assert!(sprite.mask.as_ref().is_none_or(|mask| mask.len() == sprite.indices.len()));
        }
    } else {
        return raw(&String::from_utf8_lossy(bytes)).is_some();
    }
    true
}

/// A shape, a space and a palette.
fn raw(text: &str) -> Option<()> {
    let (shape, palette) = text.split_once(' ')?;
    let (shape, palette) = (shape.parse::<Bitplanes>().ok()?, palette.parse::<Palette>().ok());
    let indexed = shape.decode(&vec![0xa5; shape.size().min(1 << 12)]).ok()?;
    assert_eq!(indexed.to_image(palette.as_ref()).pixels().len(), shape.dimensions().0 * shape.dimensions().1);
    Some(())
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn ilbm(depth: u16, masking: u16, mode: u16, body: &[u8]) -> Vec<u8> {
    let chunk = |id: &[u8], data: &[u8]| [id, &(data.len() as u32).to_be_bytes(), data].concat();
    let header = words(&[16, 1, 0, 0, depth << 8 | masking, u16::from(body.len() == 2) << 8, 0, 0x0101, 16, 1]);
    let chunks = [(b"BMHD", &header[..]), (b"CMAP", &[0xf0; 6]), (b"CAMG", &words(&[0, mode])), (b"BODY", body)];
    chunk(b"FORM", &[b"ILBM".to_vec(), chunks.map(|(id, data)| chunk(id, data)).concat()].concat())
}

/// Of 2x2 pixels. `table` is its colours or its masks.
fn bmp(bits: u32, compression: u32, table: &[u32], data: &[u8]) -> Vec<u8> {
    let header = [0, 0, 54 + 4 * table.len() as u32, 40, 2, 2, bits << 16 | 1, compression, 0, 0, 0, 0, 0];
    let longs = header.iter().chain(table).flat_map(|long| long.to_le_bytes());
    b"BM".iter().copied().chain(longs).chain(data.iter().copied()).collect()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![
        ilbm(2, 1, 0, &[0xa5; 6]),
        ilbm(6, 2, 0x80, &[0xf5, 0x33]),
        ilbm(8, 0, 0x800, &[0xf1, 0x5a]),
        ilbm(24, 0, 0, &[0xd1, 0x0f]),
        bmp(1, 0, &[0, 0xff], &[0x40; 8]),
        bmp(8, 1, &[0, 0xff], &[2, 1, 0, 0, 0, 3, 1, 0, 1, 0, 0, 2, 0, 0, 0, 1]),
        bmp(16, 3, &[0xf800, 0x7e0, 0x1f], &[0x5a; 8]),
        bmp(24, 0, &[], &[0x5a; 16]),
        [b"AmSp".to_vec(), words(&[1, 1, 2, 1, 0x8000, 0, 1, 2, 3, 4]), words(&[0xf80; 32])].concat(),
        [b"ImgA".to_vec(), words(&[1, 0, 10, 0, 2, 1, 0x600, 16, 14, 0, 14, 0, 0, 0, 0x8000, 0x4000])].concat(),
        [b"CHAR".to_vec(), words(&[1, 1, 8, 2]), vec![5; 16]].concat(),
    ];
    let texts = ["P1 2 1 01", "P2 # a\n1 1 9 3", "P3 1 1 999 1 2 3", "P4 9 1 ab", "P5 1 1 65535 ab", "P6 1 1 255 abc"];
    let shapes =
        ["16x2x6:interleaved 000,f00", "20x2x2:row=4:plane=$10 #102030", "32x1x4:st 0x0f80", "3x3x8:chunky 123"];
    seeds.extend(texts.into_iter().chain(shapes).map(Vec::from));
    seeds.extend(demo::files().filter(|(path, _)| path == "Vehicles.x3g" || path == "Sun.ilbm").map(|it| it.1.into()));
    seeds
}
