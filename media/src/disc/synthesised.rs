//! Audio tracks whose samples are computed as they are read.

use super::{Disc, Layout, RAW_BYTES, SectorRun, TocBuilder, TrackPlan};
use crate::blob::{Blob, ReadAt};
use crate::error::Result;

/// Two 16-bit samples.
const FRAME_BYTES: usize = 4;

/// An audio track that is a function of time, and so costs nothing until it plays.
#[derive(Clone, Copy, Debug)]
pub struct SynthesisedTrack {
    /// Its length, at 75 sectors a second.
    pub sectors: u32,
    /// The left and right samples with this number, at 44,100 a second.
    pub samples: fn(u32) -> [i16; 2],
}

impl SynthesisedTrack {
    /// Sectors of silence between a data track and the audio after it.
    pub const PREGAP: u32 = 150;

    /// The whole track, as a cue sheet's `BINARY` file holds it.
    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = vec![0; self.len() as usize];
        self.fill(0, &mut bytes);
        bytes
    }

    fn len(self) -> u64 {
        u64::from(self.sectors) * RAW_BYTES as u64
    }

    fn fill(self, offset: u64, into: &mut [u8]) {
        let frames = (offset / FRAME_BYTES as u64..).map(|number| (self.samples)(number as u32));
        let bytes = frames.flat_map(|frame| frame.into_iter().flat_map(i16::to_le_bytes));
        into.iter_mut().zip(bytes.skip(offset as usize % FRAME_BYTES)).for_each(|(to, byte)| *to = byte);
    }
}

impl ReadAt for SynthesisedTrack {
    fn read(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        self.fill(offset, into);
        Ok(())
    }
}

impl Disc {
    /// A disc of a data track and an audio track.
    pub(crate) fn with_audio(data: Blob, layout: Layout, audio: SynthesisedTrack) -> Result<Self> {
        let mut toc = TocBuilder::of_image(&data, layout)?;
        let plan = TrackPlan { pregap: SynthesisedTrack::PREGAP, ..TrackPlan::new(2, Layout::AUDIO) };
        let added = toc.add(plan, SectorRun::whole(Blob::new(&data.name, audio.len(), audio), Layout::AUDIO));
        added.map_err(|_| data.error(format!("a CD cannot hold an audio track of {} sectors", audio.sectors)))?;
        toc.finish(&data.name)
    }
}
