//! Archives, as a tree of names. A zip's files are unpacked as they are read.

mod lha;
mod member;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use member::Member;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord};

use crate::date::DateStamp;
use crate::error::{MediaError, Result};
use crate::find::names;
use crate::latin1;
use crate::source::{Source, little_endian, lock};
use crate::volume::{MAX_DEPTH, MAX_ENTRIES};

/// Enough for the longest disc with its subchannels, twice over.
const MAX_UNPACKED: u64 = 2 << 30;
const MAX_PATH: usize = 1024;
/// A file is checked as it is opened if it is this small, or if the whole archive is eight times that.
const CHECKED_AT_ONCE: u64 = 2 << 20;
const KEPT_OPEN: usize = 8;
/// A record of the central directory has three fields of up to 64 KB.
const LARGEST_RECORD: usize = 4 << 16;
const LOCAL_HEADER: u64 = 30;

pub(crate) struct Archive {
    source: Source,
    /// The root comes first.
    nodes: Vec<Node>,
    unpacked: u64,
    recent: Mutex<VecDeque<(usize, Source)>>,
}

#[derive(Default)]
pub(crate) struct Node {
    pub name: String,
    pub parent: usize,
    pub date: DateStamp,
    /// `None` for a folder.
    pub file: Option<File>,
    children: BTreeMap<String, usize>,
}

pub(crate) struct File {
    pub size: u64,
    contents: Contents,
}

enum Contents {
    Zipped(Zipped),
    Unpacked(Source),
}

struct Zipped {
    packed_size: u64,
    header: u64,
    crc: u32,
    method: CompressionMethod,
    is_encrypted: bool,
}

impl Archive {
    fn empty(source: &Source) -> Self {
        let file_name = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let name = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem).to_owned();
        let nodes = vec![Node { name, ..Node::default() }];
        Self { source: source.clone(), nodes, unpacked: 0, recent: Mutex::default() }
    }

    pub fn read(source: &Source) -> Result<Self> {
        let mut buffer = vec![0; LARGEST_RECORD];
        let zip = ZipArchive::from_seekable(source.reader(), &mut buffer)
            .map_err(|_| source.error("this zip is cut short or damaged: the list of files at its end is missing"))?;
        let too_many = || source.error(format!("it has more than {MAX_ENTRIES} files and folders"));
        if zip.entries_hint() > MAX_ENTRIES as u64 {
            return Err(too_many());
        }
        let mut archive = Self::empty(source);
        let damaged = |cause: &dyn std::fmt::Display| source.error(format!("this zip is damaged: {cause}"));
        let (mut records, mut count, mut packed) = (zip.entries(&mut buffer), 0, 0_u64);
        while let Some(record) = records.next_entry().map_err(|error| damaged(&error))? {
            count += 1;
            packed = packed.saturating_add(record.compressed_size_hint());
            archive.unpacked = archive.unpacked.saturating_add(record.uncompressed_size_hint());
            if archive.unpacked > MAX_UNPACKED {
                return Err(source.error("too large: it unpacks to more than 2 GB"));
            } else if packed > source.len {
                return Err(damaged(&"its files overlap, or reach past its end"));
            } else if count.max(archive.nodes.len() - 1) > MAX_ENTRIES {
                return Err(too_many());
            }
            archive.add_record(&record).map_err(|cause| source.error(cause))?;
        }
        // A count of 16 bits wraps round in an archive without the 64-bit extensions.
        if count as u16 != zip.entries_hint() as u16 {
            return Err(damaged(&format!("it lists {count} of its {} files", zip.entries_hint())));
        } else if archive.nodes.iter().all(|node| node.file.is_none()) {
            return Err(source.error("this zip is empty"));
        }
        Ok(archive)
    }

    /// Links are left out.
    fn add_record(&mut self, record: &ZipFileHeaderRecord) -> std::result::Result<(), String> {
        if record.mode().is_symlink() {
            return Ok(());
        }
        let time = record.last_modified_dos();
        let year = (time.year() - 1900) as u8;
        let date = DateStamp::from_iso([year, time.month(), time.day(), time.hour(), time.minute(), time.second()]);
        let contents = Contents::Zipped(Zipped {
            packed_size: record.compressed_size_hint(),
            header: record.local_header_offset(),
            crc: record.crc32(),
            method: record.compression_method(),
            is_encrypted: record.flags().is_encrypted(),
        });
        self.add(record.file_path().as_ref(), date, File { size: record.uncompressed_size_hint(), contents })
    }

    /// A path that ends in a slash is a folder's. Litter is left out, and a path cannot climb out of the root.
    fn add(&mut self, path: &[u8], date: DateStamp, file: File) -> std::result::Result<(), String> {
        if path.len() > MAX_PATH {
            return Err(format!("a path in it is longer than {MAX_PATH} bytes"));
        }
        let path = latin1::decode_either(path);
        let steps: Vec<_> = path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | "..")).collect();
        if steps.len() > MAX_DEPTH {
            return Err(format!("its folders nest more than {MAX_DEPTH} deep"));
        } else if steps.is_empty() || steps.iter().any(|step| names::is_litter(step)) {
            return Ok(());
        }
        let (mut at, twice) = (0, || format!("this archive is damaged: \"{path}\" is both a file and a folder"));
        for step in steps {
            if self.nodes[at].file.is_some() {
                return Err(twice());
            }
            let (parent, fresh) = (at, self.nodes.len());
            at = *self.nodes[parent].children.entry(step.to_owned()).or_insert(fresh);
            if at == fresh {
                self.nodes.push(Node { name: step.to_owned(), parent, ..Node::default() });
            }
        }
        let node = &mut self.nodes[at];
        node.date = date;
        if path.ends_with(['/', '\\']) {
            return Ok(());
        } else if !node.children.is_empty() {
            return Err(twice());
        }
        node.file = Some(file);
        Ok(())
    }

    pub fn node(&self, number: usize) -> &Node {
        &self.nodes[number]
    }

    pub fn children(&self, number: usize) -> impl Iterator<Item = usize> {
        self.nodes.get(number).into_iter().flat_map(|node| node.children.values().copied())
    }

    /// The archive's own path, then the path in it.
    pub fn label(&self, number: usize) -> String {
        match number {
            0 => self.source.name.clone(),
            _ => format!("{}/{}", self.label(self.nodes[number].parent), self.nodes[number].name),
        }
    }

    pub fn open(&self, number: usize) -> Result<Source> {
        let mut recent = lock(&self.recent);
        if let Some((_, source)) = recent.iter().find(|(open, _)| *open == number) {
            return Ok(source.clone());
        }
        let source = self.unpack(number)?;
        if source.len <= CHECKED_AT_ONCE || self.unpacked <= 8 * CHECKED_AT_ONCE {
            source.check()?;
        }
        recent.truncate(KEPT_OPEN - 1);
        recent.push_front((number, source.clone()));
        Ok(source)
    }

    fn unpack(&self, number: usize) -> Result<Source> {
        let file = self.nodes.get(number).and_then(|node| node.file.as_ref());
        let (file, name) = (file.ok_or_else(|| self.source.error("it has no such file"))?, self.label(number));
        let (size, file) = match &file.contents {
            Contents::Zipped(zipped) => (file.size, zipped),
            Contents::Unpacked(source) => {
                let mut source = source.clone();
                source.name = name;
                return Ok(source);
            }
        };
        let refuse = |cause: &str| Err(MediaError::new(&name, cause));
        if file.is_encrypted {
            return refuse("it is encrypted; unpack the zip first");
        } else if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&file.method) {
            return refuse(&format!("its compression method, {}, is not supported; unpack the zip first", file.method));
        }
        let header = self.source.read_up_to(file.header, LOCAL_HEADER)?;
        if header.len() < LOCAL_HEADER as usize || !header.starts_with(b"PK\x03\x04") {
            return refuse("the zip is damaged: this file is not where its list says");
        }
        let start = file.header + LOCAL_HEADER + little_endian(&header[26..28]) + little_endian(&header[28..30]);
        let mut packed = self.source.slice(start..start + file.packed_size);
        packed.name.clone_from(&name);
        let is_deflated = file.method == CompressionMethod::DEFLATE;
        if packed.len < file.packed_size || (!is_deflated && packed.len != size) {
            return refuse("the zip is damaged: this file is cut short");
        }
        Ok(Source::new(&name, size, Member::new(packed, size, file.crc, is_deflated)))
    }
}
