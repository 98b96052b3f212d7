//! The versioned, compressed container of a state or a recording of calls. A tool can use it for files of its own.
//!
//! ```text
//! magic: 8 bytes  version: u16, big-endian  gzip stream of a MessagePack map of named sections
//! ```

use std::io::{self, ErrorKind, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rmpv::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;
use spellbound_media::text::printable;

/// Turns the sections of one version into those of the next. It gives `None` if they are not of that version.
pub type Migration = fn(&mut Value) -> Option<()>;

/// A MessagePack value can take one byte in a file and forty in memory, so the reads that decode an old file are
/// limited. The largest real state, with every floppy disk written, takes a fraction of this many.
const MAX_READS: usize = 1 << 25;
const MAX_DEPTH: usize = 256;

/// One kind of file.
pub struct Format {
    /// The first bytes of each such file.
    pub magic: [u8; 8],
    /// From version 1 to 2, from 2 to 3, and so on. The present version is the one that the last leads to.
    pub migrations: &'static [Migration],
    /// The most bytes that one may unpack to.
    pub max_size: usize,
    /// What it holds, for messages.
    pub contents: &'static str,
}

/// Why a file cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    /// It does not start with the format's magic.
    #[error("it is another kind of file")]
    OtherKind,
    /// It has this version, from a later release.
    #[error("it has format {0}, which this Spellbound does not read")]
    Newer(u16),
    /// It has been cut or changed, as the text says.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

/// A reader that fails after a number of reads.
struct Limited<'a> {
    bytes: &'a [u8],
    reads_left: usize,
}

impl Read for Limited<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reads_left = self.reads_left.checked_sub(1).ok_or_else(|| io::Error::other("it has too many fields"))?;
        self.bytes.read(buffer)
    }
}

/// MessagePack as a tree that a migration can change.
pub(crate) fn decode(bytes: &[u8]) -> Result<Value, rmpv::decode::Error> {
    rmpv::decode::read_value_with_max_depth(&mut Limited { bytes, reads_left: MAX_READS }, MAX_DEPTH)
}

pub(crate) fn damaged(cause: impl ToString) -> FormatError {
    FormatError::Damaged(printable(&cause.to_string()))
}

impl Format {
    /// The version that [`Format::pack`] writes.
    pub const fn version(&self) -> u16 {
        self.migrations.len() as u16 + 1
    }

    /// The contents of a file that holds these sections.
    pub fn pack(&self, sections: &impl Serialize) -> Vec<u8> {
        let packed = rmp_serde::to_vec_named(sections).expect("plain data can be written to memory");
        let mut file = GzEncoder::new([&self.magic[..], &self.version().to_be_bytes()].concat(), Compression::fast());
        file.write_all(&packed).and_then(|()| file.finish()).expect("memory can be written to")
    }

    /// Reads a file of this version or an earlier one.
    pub fn unpack<T: DeserializeOwned>(&self, file: impl Read) -> Result<T, FormatError> {
        rmp_serde::from_slice(&self.sections(file)?).map_err(damaged)
    }

    /// The file's sections, as the present version would have packed them.
    pub(crate) fn sections(&self, mut file: impl Read) -> Result<Vec<u8>, FormatError> {
        let (mut magic, mut version, mut packed) = ([0; 8], [0; 2], Vec::new());
        file.read_exact(&mut magic).ok().filter(|()| magic == self.magic).ok_or(FormatError::OtherKind)?;
        file.read_exact(&mut version).map_err(|_| damaged("it is cut short"))?;
        let version = u16::from_be_bytes(version);
        let first = version.checked_sub(1).ok_or_else(|| damaged("it has no format version"))?;
        let migrations = self.migrations.get(first.into()..).ok_or(FormatError::Newer(version))?;
        match GzDecoder::new(file).take(self.max_size as u64 + 1).read_to_end(&mut packed) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(damaged("it is cut short")),
            Err(_) => Err(damaged("its checksum is wrong")),
            Ok(length) if length > self.max_size => Err(damaged(format!("it is larger than any {}", self.contents))),
            Ok(_) if migrations.is_empty() => Ok(packed),
            Ok(_) => {
                let mut sections = decode(&packed).map_err(damaged)?;
                let migrated = migrations.iter().try_for_each(|migrate| migrate(&mut sections));
                migrated.ok_or_else(|| damaged(format!("it lacks parts that format {version} has")))?;
                packed.clear();
                rmpv::encode::write_value(&mut packed, &sections).expect("memory can be written to");
                Ok(packed)
            }
        }
    }
}
