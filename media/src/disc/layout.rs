//! How a track's sectors are stored in a file.
//!
//! ```text
//! MODE1/2048   | data 2048 |
//! MODE1/2352   | sync 12 | address 3 | 01 | data 2048 | EDC, ECC 288 |
//! MODE2/2352   | sync 12 | address 3 | 02 | subheader 8 | data 2048 | EDC, ECC 280 |     (form 1)
//! MODE2/2336                              | subheader 8 | data 2048 | EDC, ECC 280 |
//! ```

use super::{DATA_BYTES, RAW_BYTES, TrackKind};
use crate::blob::Blob;
use crate::error::Result;

pub(super) const SYNC: [u8; 12] = [0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0];
/// Bit 5 of the subheader's submode byte.
pub(super) const FORM_2: u8 = 0x20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub kind: TrackKind,
    /// Stored bytes of a sector, and from one sector to the next.
    pub size: usize,
    pub stride: usize,
}

impl Layout {
    pub const AUDIO: Self = Self::new(TrackKind::Audio, RAW_BYTES);
    pub const MODE1_2048: Self = Self::new(TrackKind::Mode1, DATA_BYTES);
    pub const MODE1_2352: Self = Self::new(TrackKind::Mode1, RAW_BYTES);
    pub const MODE2_2048: Self = Self::new(TrackKind::Mode2, DATA_BYTES);
    pub const MODE2_2336: Self = Self::new(TrackKind::Mode2, 2336);
    pub const MODE2_2352: Self = Self::new(TrackKind::Mode2, RAW_BYTES);

    const fn new(kind: TrackKind, size: usize) -> Self {
        Self { kind, size, stride: size }
    }

    /// Each sector has the room of a whole one, and 96 bytes more.
    pub fn with_subchannels(self) -> Self {
        Self { stride: RAW_BYTES + 96, ..self }
    }

    /// The layout of a track whose sectors are this many bytes apart, if there is one.
    pub fn with_stride(kind: TrackKind, stride: u64) -> Option<Self> {
        match (kind, stride as usize) {
            (_, 2448) => Some(Self::new(kind, RAW_BYTES).with_subchannels()),
            (_, size @ RAW_BYTES)
            | (TrackKind::Mode1 | TrackKind::Mode2, size @ DATA_BYTES)
            | (TrackKind::Mode2, size @ 2336) => Some(Self::new(kind, size)),
            _ => None,
        }
    }

    /// By its name in a cue sheet, in upper case.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "AUDIO" => Self::AUDIO,
            "CDG" => Self::AUDIO.with_subchannels(),
            "MODE1/2048" => Self::MODE1_2048,
            "MODE1/2352" => Self::MODE1_2352,
            "MODE1/2448" => Self::MODE1_2352.with_subchannels(),
            "MODE2/2048" => Self::MODE2_2048,
            "MODE2/2336" | "CDI/2336" => Self::MODE2_2336,
            "MODE2/2352" | "CDI/2352" => Self::MODE2_2352,
            "MODE2/2448" => Self::MODE2_2352.with_subchannels(),
            _ => return None,
        })
    }

    /// The layout under which sector 16, counted from byte `start`, is an ISO 9660 volume descriptor.
    pub fn detect(blob: &Blob, start: u64) -> Result<Option<Self>> {
        let candidates = [
            (Self::MODE1_2048, 0),
            (Self::MODE1_2352, 16),
            (Self::MODE2_2352, 24),
            (Self::MODE2_2336, 8),
            (Self::MODE1_2352.with_subchannels(), 16),
            (Self::MODE2_2352.with_subchannels(), 24),
        ];
        for (layout, header) in candidates {
            if blob.read_up_to(start + 16 * layout.stride as u64 + header + 1, 5)? == b"CD001" {
                return Ok(Some(layout));
            }
        }
        Ok(None)
    }

    /// The layout of a file that must start with a data track.
    pub fn of_image(blob: &Blob) -> Result<Self> {
        Self::detect(blob, 0)?.ok_or_else(|| blob.error(no_volume(blob.len)))
    }

    /// The 2048 bytes of user data in one stored sector, or why it has none. A raw sector's own header gives its mode.
    pub fn user_data(self, sector: &[u8]) -> std::result::Result<&[u8], &'static str> {
        let subheader = match self.size {
            _ if self.kind == TrackKind::Audio => return Err("is in an audio track"),
            DATA_BYTES => return Ok(sector),
            RAW_BYTES if sector[..12] != SYNC => return Err("is damaged: it has no sync pattern"),
            RAW_BYTES => match sector[15] {
                0 | 1 => return Ok(&sector[16..][..DATA_BYTES]),
                2 => &sector[16..],
                _ => return Err("is damaged: its mode is neither 1 nor 2"),
            },
            _ => sector,
        };
        if subheader[2] & FORM_2 != 0 {
            return Err("is Mode 2 Form 2, which holds no file data");
        }
        Ok(&subheader[8..][..DATA_BYTES])
    }
}

/// Why an image of this length shows no file system.
pub(crate) fn no_volume(len: u64) -> String {
    if len < 17 * 2048 {
        format!("cut short, or not a disc image: its {len} bytes end before the ISO 9660 descriptor in sector 16")
    } else {
        "no ISO 9660 volume descriptor in sector 16; if this is one track of a disc, give its cue sheet".to_owned()
    }
}
