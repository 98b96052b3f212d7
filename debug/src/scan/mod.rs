//! What the programs on some media appear to use of the OS, found without running them.

mod attribute;
mod image;
mod values;
mod walk;

use std::collections::{BTreeMap, VecDeque};

use spellbound_emu::{RomModule, catalogue};
use spellbound_media::text::printable;
use spellbound_media::{Entry, MediaError, Volume, hunk, latin1};

use image::{Image, module_name};

/// How the files of RNC, PowerPacker, CrunchMania, Imploder and XPK start.
const PACKED_DATA: [&[u8]; 7] = [b"RNC\x01", b"RNC\x02", b"PP20", b"CrM", b"Crm", b"IMP!", b"XPKF"];
/// Code has about 6 bits of entropy in a byte, and packed data nearly 8.
const PACKED_ENTROPY: f64 = 7.0;
/// More calls than a program needs to unpack itself.
const UNPACKER_CALLS: usize = 12;

/// The result of [`scan`].
#[derive(Debug, Default)]
pub struct Scan {
    /// Every load file, libraries included.
    pub programs: Vec<Program>,
    /// The libraries, devices and resources, by name.
    pub modules: BTreeMap<String, Module>,
    /// Files in a packer's data format. A program inside one is not seen.
    pub packed_files: Vec<String>,
}

/// One load file.
#[derive(Debug, Default)]
pub struct Program {
    /// From the volume's root.
    pub path: String,
    /// How many instructions call a library.
    pub calls: usize,
    /// The offset of each call whose library could not be told.
    pub unattributed: Vec<i16>,
    /// Why some or all of its code was not seen.
    pub limits: Vec<String>,
}

/// A library, device or resource that some program uses.
#[derive(Debug)]
pub struct Module {
    /// Where it would come from.
    pub source: Source,
    /// The paths of the programs.
    pub users: Vec<String>,
    /// Its name is in them, but none is seen to open or call it.
    pub only_named: bool,
    /// By offset.
    pub functions: BTreeMap<i16, Function>,
}

/// Who supplies a [`Module`].
#[derive(Debug, PartialEq, Eq)]
pub enum Source {
    /// The built-in OS.
    BuiltIn,
    /// This file of the media.
    Media(String),
    /// Nobody: opening it fails.
    Missing,
}

/// A vector that is called.
#[derive(Debug)]
pub struct Function {
    /// Known only in a built-in module.
    pub name: Option<&'static str>,
    /// The built-in module lacks it, so calling it stops the run.
    pub missing: bool,
    /// The base in A6 was inferred, and not traced to the call that opened it.
    pub guess: bool,
}

/// Scans a file or everything below a directory, and then the libraries and devices of the volume that these use.
pub fn scan(volume: &Volume, top: &Entry) -> Result<Scan, MediaError> {
    let (rom, mut scan, mut files) = (catalogue(), Scan::default(), files_below(volume, top)?);
    let mut supplied: BTreeMap<_, _> =
        files.iter().filter_map(|file| Some((module_name(file.name())?, path_of(file)))).collect();
    while let Some(file) = files.pop_front() {
        for name in scan.add_file(volume, &file, &rom, &mut supplied) {
            let places = ["libs/", "devs/", ""]
                .iter()
                .filter_map(|place| volume.find(latin1::encode(&format!("{place}{name}"))).ok()?);
            if let Some(found) =
                places.into_iter().find(|found| !found.is_directory()).filter(|_| !supplied.contains_key(&name))
            {
                supplied.insert(name, path_of(&found));
                files.push_back(found);
            }
        }
    }
    for (name, module) in scan.modules.iter_mut().filter(|(_, module)| module.source == Source::Missing) {
        module.source = supplied.remove(name).map_or(Source::Missing, Source::Media);
    }
    Ok(scan)
}

fn path_of(entry: &Entry) -> String {
    printable(&latin1::decode(&entry.path()))
}

fn files_below(volume: &Volume, top: &Entry) -> Result<VecDeque<Entry>, MediaError> {
    let mut entries = volume.files(top)?;
    entries.sort_by_cached_key(|entry| path_of(entry).to_lowercase());
    Ok(entries.into())
}

impl Scan {
    /// Gives the names of the modules that it uses and the ROM lacks.
    fn add_file(
        &mut self,
        volume: &Volume,
        file: &Entry,
        rom: &[RomModule],
        supplied: &mut BTreeMap<String, String>,
    ) -> Vec<String> {
        let (path, mut magic) = (path_of(file), [0; 4]);
        if volume.read_at(file, 0, &mut magic).is_ok() && magic != hunk::MAGIC {
            self.packed_files.extend(PACKED_DATA.iter().any(|packer| magic.starts_with(packer)).then_some(path));
            return Vec::new();
        }
        let hunks = match volume.read(file).and_then(|bytes| hunk::parse(&path, &bytes)) {
            Ok(hunks) => hunks,
            Err(error) => {
                self.programs.push(Program {
                    path,
                    limits: vec![format!("not scanned: {}", error.cause())],
                    ..Program::default()
                });
                return Vec::new();
            }
        };
        let image = Image::new(&hunks);
        let findings = walk::walk(&image);
        let usage = attribute::attribute(&image, &findings, rom);
        for name in &findings.residents {
            supplied.entry(name.clone()).or_insert_with(|| path.clone());
        }
        for (name, calls) in &usage.modules {
            let built_in = rom.iter().find(|module| module.name == name);
            let source = if built_in.is_some() { Source::BuiltIn } else { Source::Missing };
            let new = Module { source, users: Vec::new(), only_named: true, functions: BTreeMap::new() };
            let module = self.modules.entry(name.clone()).or_insert(new);
            module.users.push(path.clone());
            module.only_named &= usage.only_named.contains(name) && calls.is_empty();
            for (&offset, &guess) in calls {
                let known =
                    built_in.and_then(|module| module.functions.iter().find(|function| function.offset == offset));
                let new = Function { name: known.map(|it| it.name), missing: known.is_some_and(|it| !it.works), guess };
                module.functions.entry(offset).or_insert(new).guess &= guess;
            }
        }
        let calls = findings.calls.len();
        let is_packed = calls <= UNPACKER_CALLS && findings.residents.is_empty() && image.entropy() > PACKED_ENTROPY;
        let limits = [
            (is_packed, "probably packed, so only its unpacker is seen"),
            (hunks.overlay.is_some(), "its overlays are not scanned"),
            (findings.gave_up, "too tangled to follow to the end"),
        ];
        let limits = limits.into_iter().filter(|&(applies, _)| applies).map(|(_, limit)| limit.into()).collect();
        self.programs.push(Program { path, calls, unattributed: usage.unattributed, limits });
        usage.modules.into_keys().filter(|name| self.modules[name].source == Source::Missing).collect()
    }
}
