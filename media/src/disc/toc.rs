//! Gives addresses to tracks and their gaps, in the same way for every container.

use super::{Disc, Layout, Lba, MAX_SECTORS, Span, Track, TrackKind};
use crate::blob::Blob;
use crate::error::{MediaError, Result};

/// What a container says about a track, apart from where it is stored.
#[derive(Clone, Copy)]
pub(crate) struct TrackPlan {
    pub number: u8,
    pub layout: Layout,
    /// Sectors before and after the track that are not stored.
    pub pregap: u32,
    pub postgap: u32,
}

/// Sectors that follow each other in a blob, from its first byte.
pub(crate) struct SectorRun {
    pub blob: Blob,
    pub sectors: u64,
    /// They are the gap before their track.
    pub is_gap: bool,
    pub big_endian: bool,
}

/// The table of contents, as it grows.
#[derive(Default)]
pub(crate) struct TocBuilder {
    tracks: Vec<Track>,
    spans: Vec<Span>,
    /// The first address that is not yet taken.
    next: u32,
    /// Where the coming track's gap began, once it has.
    gap_start: Option<u32>,
}

impl TrackPlan {
    pub fn new(number: u8, layout: Layout) -> Self {
        Self { number, layout, pregap: 0, postgap: 0 }
    }
}

impl SectorRun {
    /// All of a blob as a track. The last sector of sound may be incomplete.
    pub fn whole(blob: Blob, layout: Layout) -> Self {
        let stride = layout.stride as u64;
        let sectors = if layout.kind == TrackKind::Audio { blob.len.div_ceil(stride) } else { blob.len / stride };
        Self { blob, sectors, is_gap: false, big_endian: false }
    }
}

impl TocBuilder {
    /// A table whose track 1 is all of a file.
    pub fn of_image(blob: &Blob, layout: Layout) -> Result<Self> {
        let mut table = Self::default();
        let added = table.add(TrackPlan::new(1, layout), SectorRun::whole(blob.clone(), layout));
        added.map_err(|_| blob.error(format!("too large for a CD, at {} bytes", blob.len)))?;
        Ok(table)
    }

    /// Adds a track or its stored gap. Track 1's gap comes before LBA 0, and is left out.
    pub fn add(&mut self, plan: TrackPlan, run: SectorRun) -> std::result::Result<(), String> {
        let is_first = self.tracks.is_empty();
        if is_first && run.is_gap {
            return Ok(());
        }
        let unstored = if is_first || self.gap_start.is_some() { 0 } else { plan.pregap };
        let gap_start = *self.gap_start.get_or_insert(self.next);
        let start = u64::from(self.next) + u64::from(unstored);
        let end = start + run.sectors + u64::from(if run.is_gap { 0 } else { plan.postgap });
        if end > u64::from(MAX_SECTORS) {
            return Err("the tracks are longer than a CD's 100 minutes".to_owned());
        }
        let (start, end, TrackPlan { number, layout, .. }) = (start as u32, end as u32, plan);
        self.next = end;
        if !run.is_gap {
            if run.sectors == 0 {
                return Err(format!("track {number} is empty"));
            }
            let (kind, pregap) = (layout.kind, start - gap_start);
            self.tracks.push(Track { number, kind, start: Lba(start), pregap, sectors: end - start });
            self.gap_start = None;
        }
        let SectorRun { blob, sectors, big_endian, .. } = run;
        self.spans.push(Span { start, sectors: sectors as u32, blob, layout, big_endian });
        Ok(())
    }

    pub fn finish(self, name: &str) -> Result<Disc> {
        if self.tracks.iter().all(|track| track.kind == TrackKind::Audio) {
            return Err(MediaError::new(name, "the disc has no data track, so there is nothing to run"));
        }
        Ok(Disc::new(name.to_owned(), self.tracks, self.spans))
    }
}
