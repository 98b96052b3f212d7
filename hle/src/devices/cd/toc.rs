//! Places on the disc: the table of contents and Q-codes, as sector numbers or as minutes, seconds and frames.

use spellbound_amiga::layout;
use spellbound_media::{Track, TrackKind};

use super::*;

/// Sector 0 lies two seconds into the disc's time.
pub const LEAD_IN: u32 = 2 * FRAME_RATE;
const CTL_DATA: u8 = 0x40;
const ADR_POSITION: u8 = 1;

layout! {
    /// In the summary, the two bytes are the first and last tracks, and the position is the lead-out's.
    TocEntry[6] {
        0 ctl_adr: u8,
        1 track: u8,
        2 position: u32,
    }

    QCode[12] {
        0 ctl_adr: u8,
        1 track: u8,
        2 track_index: u8,
        3 zero: u8,
        4 track_position: u32,
        8 disk_position: u32,
    }
}

pub fn from_msf(msf: u32) -> u32 {
    let [_, minute, second, frame] = msf.to_be_bytes().map(u32::from);
    (minute * 60 + second) * FRAME_RATE + frame
}

fn to_msf(frames: u32) -> u32 {
    let seconds = frames / FRAME_RATE;
    (seconds / 60) << 16 | (seconds % 60) << 8 | (frames % FRAME_RATE)
}

fn position(sector: u32, as_msf: bool) -> u32 {
    if as_msf { to_msf(sector + LEAD_IN) } else { sector }
}

/// The track that a sector is in, or whose gap it is in.
pub fn track_at(disc: &Disc, sector: u32) -> Option<&Track> {
    disc.tracks().iter().find(|track| sector < track.start.0 + track.sectors)
}

fn ctl_adr(track: &Track) -> u8 {
    ADR_POSITION | if track.kind == TrackKind::Audio { 0 } else { CTL_DATA }
}

/// Gives the number of entries copied.
pub fn copy_table(os: &mut Context, request: Request, as_msf: bool) -> IoResult<u32> {
    let disc = disc(os)?;
    let tracks = disc.tracks();
    let summary = (tracks[0].number, tracks[tracks.len() - 1].number, disc.lead_out());
    let entries = [summary].into_iter().chain(tracks.iter().map(|track| (ctl_adr(track), track.number, track.start)));
    let (first, most) = (os.get(request.offset()) as usize, os.get(request.length()) as usize);
    if first > tracks.len() {
        return Err(IOERR_BADLENGTH);
    }
    let (table, mut count) = (os.get(request.data()).cast::<TocEntry>(), 0);
    for (ctl_adr, track, sector) in entries.skip(first).take(most) {
        let entry = table.index(count);
        os.set(entry.ctl_adr(), ctl_adr);
        os.set(entry.track(), track);
        os.set(entry.position(), position(sector.0, as_msf));
        count += 1;
    }
    Ok(count)
}

/// In the gap before a track the index is 0, and the track's time counts down.
pub fn write_q_code(os: &mut Context, request: Request, sector: u32) -> IoResult {
    let track = track_at(disc(os)?, sector).ok_or(CDERR_INVALID_STATE)?;
    let (code, as_msf) = (os.get(request.data()).cast::<QCode>(), os.get(request.command()) == CD_QCODEMSF);
    let within = sector.abs_diff(track.start.0);
    os.set(code.ctl_adr(), ctl_adr(track));
    os.set(code.track(), track.number);
    os.set(code.track_index(), (sector >= track.start.0).into());
    os.set(code.zero(), 0);
    os.set(code.track_position(), if as_msf { to_msf(within) } else { within });
    os.set(code.disk_position(), position(sector, as_msf));
    Ok(())
}
