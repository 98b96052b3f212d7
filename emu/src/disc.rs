//! A disc image as the drive's disc.

use std::sync::mpsc::Sender;

use spellbound_chipset::{AUDIO_SECTOR, Toc};
use spellbound_hle::Event;
use spellbound_media::{Disc, Lba, TrackKind};

pub(crate) struct DiscInDrive {
    pub disc: Disc,
    /// Receives one notice, for the first sector that cannot be read.
    pub notices: Option<Sender<Event>>,
}

impl DiscInDrive {
    /// A whole sector, if it is on a track of the kind wanted and can be read.
    fn sector(&mut self, sector: u32, audio: bool) -> Option<[u8; AUDIO_SECTOR]> {
        let track = self.disc.tracks().iter().rfind(|track| track.start.0 - track.pregap <= sector)?;
        if (track.kind == TrackKind::Audio) != audio || Lba(sector) >= self.disc.lead_out() {
            return None;
        }
        let effect = if audio { "it plays as silence" } else { "the drive gives a bad sector" };
        let report = |error| drop(self.notices.take().map(|to| to.send(Event::Notice(format!("{error}; {effect}")))));
        self.disc.read_raw(Lba(sector)).map_err(report).ok()
    }
}

impl spellbound_chipset::Disc for DiscInDrive {
    fn audio(&mut self, sector: u32) -> [u8; AUDIO_SECTOR] {
        self.sector(sector, true).unwrap_or([0; AUDIO_SECTOR])
    }

    fn data(&mut self, sector: u32) -> Option<[u8; AUDIO_SECTOR]> {
        self.sector(sector, false)
    }

    fn toc(&self) -> Toc {
        self.disc.tracks().iter().fold(Toc::new(self.disc.lead_out().0), |toc, track| {
            toc.with_track(track.number, track.kind != TrackKind::Audio, track.start.0, track.pregap)
        })
    }
}
