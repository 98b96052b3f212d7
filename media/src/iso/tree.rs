//! Reads and checks every directory of a volume, so that a damaged image is refused before it boots.

use std::collections::{HashSet, VecDeque};
use std::fmt::Display;
use std::ops::Range;

use super::record::DirectoryRecord;
use super::{FIRST_DESCRIPTOR, STANDARD_ID, both_endian_u32, descriptor};
use crate::disc::{DATA_BYTES, Disc, Lba, TrackKind};
use crate::error::{MediaError, Result};
use crate::latin1;
use crate::volume::{Entry, MAX_DEPTH, MAX_ENTRIES, Place, Record};

const SECTOR: u64 = DATA_BYTES as u64;
const MAX_DESCRIPTORS: u32 = 32;

type Descriptor = [u8; DATA_BYTES];

pub(crate) struct Tree {
    disc: Disc,
    root: Record,
    directories: Vec<Directory>,
}

struct Directory {
    extent: Range<u64>,
    records: Vec<Record>,
}

impl Tree {
    /// Reads the volume in the first data track.
    pub fn read(disc: Disc, warnings: &mut Vec<String>) -> Result<Self> {
        let track = disc.tracks().iter().find(|track| track.kind != TrackKind::Audio);
        let (start, sectors) = track.map_or((0, 0), |track| (track.start.0, track.sectors));
        let (file, ends_inside_a_sector) = disc.file_at(Lba(start));
        let mut reader = Reader {
            disc: &disc,
            file,
            held: u64::from(start + sectors) * SECTOR,
            declared: 0,
            block_size: SECTOR,
            names: Names::Plain,
            visited: HashSet::new(),
            entries: 0,
        };
        let (primary, joliet) = reader.descriptors(start)?;
        reader.measure(&primary)?;
        let top = reader.choose_names(&primary, joliet.as_ref())?;
        let directories = reader.directories(top)?;
        if reader.declared > reader.held {
            if ends_inside_a_sector {
                return Err(reader.cut_short("its last sector is incomplete"));
            }
            warnings.push(reader.cut_short("every file is there").to_string());
        }
        let (name, metadata) = (volume_name(&primary), top.date().into());
        let root = Record { name, is_directory: true, size: 0, metadata, place: Place::Directory(0) };
        Ok(Self { disc, root, directories })
    }

    pub fn disc(&self) -> &Disc {
        &self.disc
    }

    pub fn root(&self) -> &Record {
        &self.root
    }

    pub fn children(&self, directory: &Entry) -> &[Record] {
        match directory.place() {
            Place::Directory(number) => self.directories.get(*number).map_or(&[], |directory| &directory.records),
            _ => &[],
        }
    }

    /// Reads from a file that is in several extents.
    pub fn read_extents(&self, pieces: &[Range<u64>], mut offset: u64, mut into: &mut [u8]) -> Result<()> {
        for piece in pieces {
            let skipped = offset.min(piece.end - piece.start);
            let (now, later) = into.split_at_mut(into.len().min((piece.end - piece.start - skipped) as usize));
            self.disc.read_bytes(piece.start + skipped, now)?;
            (offset, into) = (offset - skipped, later);
        }
        Ok(())
    }

    pub fn extent(&self, entry: &Entry) -> Option<Range<u64>> {
        match *entry.place() {
            Place::Extent(start) => Some(start..start + u64::from(entry.size())),
            Place::Extents(ref pieces) => {
                pieces.first().map(|first| first.start..first.start + u64::from(entry.size()))
            }
            Place::Directory(number) => Some(self.directories.get(number)?.extent.clone()),
            _ => None,
        }
    }
}

/// Lengthens a file by the extent of its next record, which must have the same name (ECMA-119, 6.5.1).
fn add_extent(file: &mut Record, name: &[u8], extent: Range<u64>) -> Option<()> {
    if let Place::Extent(start) = file.place {
        file.place = Place::Extents(Vec::from_iter(Some(start..start + u64::from(file.size))));
    }
    file.size = file.size.checked_add((extent.end - extent.start) as u32).filter(|_| file.name == name)?;
    let Place::Extents(pieces) = &mut file.place else { return None };
    pieces.push(extent);
    Some(())
}

/// The volume identifier, which masterers pad with spaces or NULs.
fn volume_name(primary: &Descriptor) -> Vec<u8> {
    let id = primary[descriptor::VOLUME_ID..][..32].split(|&byte| byte == 0).next().unwrap_or_default();
    match id.trim_ascii_end() {
        [] => b"Unnamed".to_vec(),
        id => latin1::file_name(&latin1::decode(id)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Names {
    Plain,
    RockRidge,
    Joliet,
}

/// A directory that is still to be read.
struct Pending {
    /// The way to it, for messages and for its depth.
    entry: Entry,
    start: u64,
    size: u64,
}

struct Reader<'a> {
    disc: &'a Disc,
    /// The file that holds the data track.
    file: &'a str,
    /// Where the data track ends, and where the volume says that it does, in bytes.
    held: u64,
    declared: u64,
    block_size: u64,
    names: Names,
    /// The blocks of the directories read so far. None is read twice, so the work is bounded by the image.
    visited: HashSet<u64>,
    entries: usize,
}

impl Reader<'_> {
    /// The first primary descriptor, and the Joliet one if there is one.
    fn descriptors(&self, track_start: u32) -> Result<(Descriptor, Option<Descriptor>)> {
        let (mut primary, mut joliet) = (None, None);
        for lba in (track_start + FIRST_DESCRIPTOR..).take(MAX_DESCRIPTORS as usize) {
            if u64::from(lba) * SECTOR >= self.held {
                return Err(self.error(format!("cut short: it ends before the volume descriptor in sector {lba}")));
            }
            let sector = self.sector(lba)?;
            match sector[0] {
                _ if !sector[1..].starts_with(STANDARD_ID) => break,
                descriptor::TERMINATOR => break,
                descriptor::PRIMARY => primary = primary.or(Some(sector)),
                descriptor::SUPPLEMENTARY if sector[descriptor::ESCAPE_SEQUENCES..].starts_with(b"%/") => {
                    joliet = Some(sector);
                }
                _ => {}
            }
        }
        Ok((primary.ok_or_else(|| self.error("no ISO 9660 primary volume descriptor from sector 16 on"))?, joliet))
    }

    fn measure(&mut self, primary: &Descriptor) -> Result<()> {
        let at = descriptor::LOGICAL_BLOCK_SIZE + 2;
        self.block_size = u16::from_be_bytes([primary[at], primary[at + 1]]).into();
        if !matches!(self.block_size, 512 | 1024 | 2048) {
            return Err(self.damaged(format!("its block size is {}, not 512, 1024 or 2048", self.block_size)));
        }
        self.declared = u64::from(both_endian_u32(primary, descriptor::VOLUME_SPACE_SIZE)) * self.block_size;
        Ok(())
    }

    /// Picks the fullest names that the volume has, and returns the root of the tree that holds them.
    fn choose_names<'d>(
        &mut self,
        primary: &'d Descriptor,
        joliet: Option<&'d Descriptor>,
    ) -> Result<DirectoryRecord<'d>> {
        let root = DirectoryRecord::root(&primary[descriptor::ROOT_RECORD..]);
        let first = self.first_record(root.first_block(), "the root directory")?;
        if DirectoryRecord::new(&first).is_some_and(DirectoryRecord::announces_rock_ridge) {
            self.names = Names::RockRidge;
        } else if let Some(joliet) = joliet {
            self.names = Names::Joliet;
            return Ok(DirectoryRecord::root(&joliet[descriptor::ROOT_RECORD..]));
        }
        Ok(root)
    }

    /// Enough bytes to hold the record with which a directory describes itself.
    fn first_record(&self, block: u64, what: &str) -> Result<[u8; 255]> {
        let (start, mut first) = (block * self.block_size, [0; 255]);
        self.check_extent(start + first.len() as u64, || what.to_owned())?;
        self.disc.read_bytes(start, &mut first).map_err(|error| self.error(error.cause()))?;
        Ok(first)
    }

    /// Every directory's records, breadth first, so that a directory's number is its place in the queue.
    fn directories(&mut self, root: DirectoryRecord) -> Result<Vec<Directory>> {
        let mut directories = Vec::new();
        let entry = Entry::new(self.record(root, Vec::new(), Place::Directory(0)), None);
        let mut queue = VecDeque::from([Pending { entry, start: self.start(root), size: root.size().into() }]);
        while let Some(directory) = queue.pop_front() {
            let (mut records, mut is_continued) = (Vec::new(), false);
            for bytes in self.records(&directory)? {
                let Some(found) = DirectoryRecord::new(&bytes) else { continue };
                let has_rock_ridge = self.names == Names::RockRidge;
                if has_rock_ridge && found.is_moved_here() {
                    continue;
                }
                let (name, moved) = (self.name(found), found.moved_directory().filter(|_| has_rock_ridge));
                let own = moved.map(|block| self.first_record(block, "a moved directory")).transpose()?;
                let found = own.as_ref().and_then(|own| DirectoryRecord::new(own)).unwrap_or(found);
                let (start, size) = (self.start(found), u64::from(found.size()));
                let number = directories.len() + 1 + queue.len();
                let place = if found.is_directory() { Place::Directory(number) } else { Place::Extent(start) };
                let record = self.record(found, name, place);
                let entry = Entry::new(record.clone(), Some(&directory.entry));
                if found.is_interleaved() || (found.is_directory() && (is_continued || found.is_continued())) {
                    return Err(
                        self.error(format!("{} is interleaved or in pieces, which is not supported", label(&entry)))
                    );
                } else if found.is_directory() {
                    queue.push_back(Pending { entry: entry.clone(), start, size });
                } else if size > 0 {
                    self.check_extent(start + size, || label(&entry))?;
                }
                let follows_a_piece = std::mem::replace(&mut is_continued, found.is_continued());
                match records.last_mut().filter(|_| follows_a_piece) {
                    Some(file) => add_extent(file, &record.name, start..start + size)
                        .ok_or_else(|| self.damaged(format!("the extents of {} do not make a file", label(&entry))))?,
                    None => records.push(record),
                }
            }
            if is_continued {
                return Err(self.damaged(format!("a file in {} lacks its last extent", label(&directory.entry))));
            }
            directories.push(Directory { extent: directory.start..directory.start + directory.size, records });
        }
        Ok(directories)
    }

    /// The records that a directory lists. None crosses a sector's end, and a zero length skips to the next sector.
    fn records(&mut self, directory: &Pending) -> Result<Vec<Vec<u8>>> {
        let Pending { entry, start, size } = directory;
        let (mut position, end) = (*start, start + size);
        self.check_extent(end, || label(entry))?;
        if entry.lineage().count() > MAX_DEPTH {
            return Err(self.error(format!("its directories nest more than {MAX_DEPTH} deep")));
        }
        if *size == 0 && entry.parent().is_none() {
            return Err(self.damaged("the root directory has no size"));
        }
        let mut records = Vec::new();
        while position < end {
            if !self.visited.insert(position) {
                return Err(self.damaged(format!("{} loops back into another directory", label(entry))));
            }
            let (lba, skip) = ((position / SECTOR) as u32, position % SECTOR);
            let sector = self.sector(lba)?;
            let mut rest = &sector[skip as usize..];
            let broken = || self.damaged(format!("{} has a broken record in sector {lba}", label(entry)));
            if position == *start && DirectoryRecord::new(rest).is_none_or(|first| !first.is_directory()) {
                return Err(broken());
            }
            let mut at = position;
            while at < end && rest.first().is_some_and(|&length| length > 0) {
                let record = DirectoryRecord::new(rest).ok_or_else(broken)?;
                let (bytes, after) = rest.split_at(record.length());
                if record.is_listed() {
                    records.push(bytes.to_vec());
                }
                (rest, at) = (after, at + bytes.len() as u64);
            }
            if self.entries + records.len() > MAX_ENTRIES {
                return Err(self.error(format!("it has more than {MAX_ENTRIES} files and directories")));
            }
            position += SECTOR - skip;
        }
        self.entries += records.len();
        Ok(records)
    }

    fn sector(&self, lba: u32) -> Result<[u8; DATA_BYTES]> {
        self.disc.read_data(Lba(lba)).map_err(|error| self.error(error.cause()))
    }

    fn start(&self, record: DirectoryRecord) -> u64 {
        record.first_block() * self.block_size
    }

    fn name(&self, record: DirectoryRecord) -> Vec<u8> {
        let long = if self.names == Names::RockRidge { record.rock_ridge_name() } else { None };
        long.unwrap_or_else(|| record.name(self.names == Names::Joliet))
    }

    fn record(&self, found: DirectoryRecord, name: Vec<u8>, place: Place) -> Record {
        let is_directory = matches!(place, Place::Directory(_));
        let size = if is_directory { 0 } else { found.size() };
        Record { name, is_directory, size, metadata: found.date().into(), place }
    }

    fn check_extent(&self, end: u64, what: impl Fn() -> String) -> Result<()> {
        if end <= self.held {
            Ok(())
        } else if end <= self.declared {
            Err(self.cut_short(format!("{} is missing or incomplete", what())))
        } else {
            Err(self.damaged(format!("{} lies past the end of the volume", what())))
        }
    }

    fn cut_short(&self, effect: impl Display) -> MediaError {
        let (held, declared) = (self.held / SECTOR, self.declared.div_ceil(SECTOR));
        self.error(format!("cut short: it holds {held} of the volume's {declared} sectors, and {effect}"))
    }

    fn damaged(&self, cause: impl Display) -> MediaError {
        self.error(format!("the ISO 9660 volume is damaged: {cause}"))
    }

    /// Names the track's file too, where a cue sheet led to it.
    fn error(&self, cause: impl Display) -> MediaError {
        match self.disc.name() {
            name if name == self.file => MediaError::new(name, cause),
            name => MediaError::new(format!("{name}: {}", self.file), cause),
        }
    }
}

fn label(entry: &Entry) -> String {
    match entry.parent() {
        Some(_) => format!("\"{}\"", latin1::decode(&entry.path())),
        None => "the root directory".to_owned(),
    }
}
