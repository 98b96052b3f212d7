//! Sample discs, and ways to compare what is read from them.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use spellbound_media::ffs::{Blocks, FileSystem};
use spellbound_media::{DateStamp, IsoBuilder, MediaError, Volume, latin1};

/// Paths and contents. A directory's path ends with `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| rng.u8(..)).collect()
}

/// Sizes on each side of a sector's, and a directory that needs two sectors.
pub fn sample() -> Files {
    let sizes = [
        ("Empty/", 0),
        ("Gfx/", 0),
        ("Gfx/Deep/", 0),
        ("Gfx/Deep/One byte", 1),
        ("Gfx/Deep/nothing", 0),
        ("captiveII", 5000),
        ("libs/", 0),
        ("libs/math.library", 2048),
        ("libs/vector.library", 2049),
        ("s/", 0),
        ("s/Startup-Sequence", 2047),
    ];
    let many = (0..50).map(|number| (format!("Gfx/Wall{number:02}.VGM"), number % 2 * 7));
    let all = sizes.into_iter().map(|(path, len)| (path.to_owned(), len)).chain(many);
    all.zip(0..).map(|((path, len), seed)| (path, noise(seed, len))).collect()
}

pub fn master(files: &Files) -> Vec<u8> {
    let mut builder = IsoBuilder::new("Sample_1");
    for (path, contents) in files {
        match path.strip_suffix('/') {
            Some(directory) => builder.directory(directory),
            None => builder.file(path, contents.clone()),
        };
    }
    builder.build().unwrap()
}

pub fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    path
}

pub fn write_all(folder: &Path, files: &Files) {
    for (path, contents) in files {
        match path.ends_with('/') {
            true => fs::create_dir_all(folder.join(path)).unwrap(),
            false => drop(write(folder, path, contents)),
        }
    }
}

pub fn read_all(volume: &Volume) -> Result<Files, MediaError> {
    let (mut files, mut pending) = (Files::new(), volume.list(&volume.root())?);
    while let Some(entry) = pending.pop() {
        let path = latin1::decode(&entry.path());
        if entry.is_directory() {
            pending.extend(volume.list(&entry)?);
            files.insert(path + "/", Vec::new());
        } else {
            files.insert(path, volume.read(&entry)?);
        }
    }
    Ok(files)
}

/// An image as 2352-byte sectors, as ECMA-130 lays them out, with no checksum and filler for the error correction.
pub fn raw(image: &[u8], mode: u8) -> Vec<u8> {
    let bcd = |value: usize| (value / 10 * 16 + value % 10) as u8;
    let sector = |(time, data): (usize, &[u8])| {
        let header = [bcd(time / 4500), bcd(time / 75 % 60), bcd(time % 75), mode];
        let subheader: &[u8] = if mode == 2 { &[0, 0, 8, 0, 0, 0, 8, 0] } else { &[] };
        let mut sector = [&[0][..], &[0xFF; 10], &[0], &header, subheader, data, &[0; 4]].concat();
        sector.resize(2352, 0xEC);
        sector
    };
    (150..).zip(image.chunks(2048)).flat_map(sector).collect()
}

pub fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

#[track_caller]
pub fn assert_refused<T: Debug>(outcome: Result<T, MediaError>, phrases: &[&str]) {
    let message = outcome.expect_err(&format!("expected an error with {phrases:?}")).to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "no {phrase:?} in {message:?}");
    }
}

/// An image whose volume has all its blocks, as a hardfile's does.
pub struct HardDisk(pub Vec<u8>);

impl Blocks for HardDisk {
    fn count(&self) -> u32 {
        self.0.count()
    }

    fn volume_size(&self) -> u32 {
        self.count()
    }

    fn read(&mut self, block: u32) -> Option<[u8; 512]> {
        self.0.read(block)
    }

    fn write(&mut self, block: u32, bytes: &[u8; 512]) -> bool {
        self.0.write(block, bytes)
    }
}

/// An FFS volume of so many blocks.
pub fn ffs_image(blocks: u32, name: &str, files: &Files) -> Vec<u8> {
    let (mut image, now) = (HardDisk(vec![0; 512 * blocks as usize]), DateStamp::default());
    let mut volume = FileSystem::format(&mut image, 1, name.as_bytes(), now).unwrap();
    let mut directories = BTreeMap::from([("", volume.root())]);
    for (path, contents) in files {
        let whole = path.trim_end_matches('/');
        let (directory, name) = whole.rsplit_once('/').unwrap_or(("", whole));
        let key = volume.create(directories[directory], name.as_bytes(), path.ends_with('/'), now).unwrap();
        match path.ends_with('/') {
            true => drop(directories.insert(whole, key)),
            false => volume.write(key, 0, contents, now).unwrap(),
        }
    }
    image.0
}
