//! Playing sound, and what can be asked and changed meanwhile.

use serde::{Deserialize, Serialize};
use spellbound_media::TrackKind;

use super::jobs::{self, DriveJob, Progress};
use super::*;
use crate::board::DriveCommand;

pub const FULL_VOLUME: u16 = 0x7FFF;
pub const CDMODE_FFWD: u32 = 1;
pub const CDMODE_FREV: u32 = 2;
/// A search moves this many times faster than play. The figure is not measured.
const SEARCH_PACE: i8 = 10;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Play {
    /// The colour clock at which the sound starts.
    #[serde(deserialize_with = "within::<_, _, 0, { crate::stored::MAX_TIME }>")]
    begins: u64,
    /// The speed of play outside a search, as a multiple of normal speed.
    pace: i8,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub paused: bool,
    pub search_mode: u32,
    fade: Fade,
    /// Requests for the next Q-code.
    pub askers: Queue,
}

/// A linear fade from one volume to another, which advances only while sound is played.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Fade {
    from: u16,
    to: u16,
    frames: u32,
    done: u32,
}

impl Default for Fade {
    fn default() -> Self {
        Self { from: FULL_VOLUME, to: FULL_VOLUME, frames: 0, done: 0 }
    }
}

impl Fade {
    fn volume(self) -> u16 {
        let (from, to) = (i64::from(self.from), i64::from(self.to));
        ((to - from) * i64::from(self.done))
            .checked_div(self.frames.into())
            .map_or(self.to, |step| (from + step) as u16)
    }
}

fn controls<'a>(os: &'a mut Context) -> &'a mut State {
    &mut state(os).play
}

pub fn current(os: &Context) -> Option<Play> {
    if let Some(DriveJob::Play(play)) = jobs::current(os) { Some(play) } else { None }
}

/// The first sector that a request asks for, and the one after its last.
fn extent(os: &Context, disc: &Disc, request: Request) -> Option<(u32, u32)> {
    let (offset, length) = (os.get(request.offset()), os.get(request.length()));
    Some(match os.get(request.command()) {
        CD_PLAYTRACK => {
            let numbers = offset..offset.saturating_add(length);
            let mut tracks = disc.tracks().iter().filter(|track| numbers.contains(&track.number.into()));
            let first = tracks.next().filter(|track| u32::from(track.number) == offset)?;
            let last = tracks.next_back().unwrap_or(first);
            // A driver knows only the table of contents, so it plays on through the gap before the next track.
            let next = disc.tracks().iter().find(|track| track.number > last.number);
            let next = next.filter(|track| track.kind == spellbound_media::TrackKind::Audio);
            (first.start.0, next.map_or(last.start.0 + last.sectors, |next| next.start.0))
        }
        CD_PLAYMSF => {
            let start = toc::from_msf(offset).checked_sub(toc::LEAD_IN)?;
            (start, start + toc::from_msf(length))
        }
        _ => (offset, offset.saturating_add(length)),
    })
}

pub fn start(os: &mut Context, disc: &Disc, request: Request) -> IoResult<Progress> {
    let (start, end) = extent(os, disc, request).filter(|(start, end)| start < end).ok_or(IOERR_BADLENGTH)?;
    if toc::track_at(disc, start).ok_or(IOERR_BADLENGTH)?.kind != TrackKind::Audio {
        return Err(CDERR_BAD_DATA_TYPE);
    }
    let pace = (state(os).config.play_speed / FRAME_RATE) as i8;
    set_pace(os, pace);
    let begins = os.board().drive(DriveCommand::Play { start, end: end.min(disc.lead_out().0) });
    let play = Play { begins, pace };
    Ok(Progress::At(play.next_frame(os), DriveJob::Play(play)))
}

impl Play {
    /// The time of the middle of the next sector, so that each poll finds the drive exactly one sector further on.
    fn next_frame(self, os: &Context) -> u64 {
        let (first, second) = (self.begins + jobs::sector_time(os) / 2, os.hardware.colour_clock());
        let rate = u64::from(FRAME_RATE);
        let frame = os.now().checked_sub(first).map_or(0, |elapsed| elapsed * rate / second + 1);
        first + (frame * second).div_ceil(rate)
    }
}

/// Advances a play by one sector.
pub fn tick(os: &mut Context, play: Play) -> Result<Progress> {
    if !os.board().drive_status().playing {
        return Ok(Progress::Ends(0));
    }
    if !controls(os).paused {
        let fade = &mut controls(os).fade;
        if fade.done < fade.frames {
            fade.done += 1;
            set_volume(os);
        }
        let handlers = state(os).frame_handlers.clone();
        cause_all(os, handlers);
    }
    for request in controls(os).askers.take() {
        report_position(os, request)?;
    }
    Ok(Progress::At(play.next_frame(os), DriveJob::Play(play)))
}

pub fn stop(os: &mut Context) -> Result<()> {
    os.board().drive(DriveCommand::Stop);
    let askers = controls(os).askers.take();
    request_queue::complete_all(os, askers, CDERR_INVALID_STATE)
}

pub fn reset(os: &mut Context) {
    *controls(os) = State::default();
    pause(os, false);
    set_volume(os);
}

/// A quick request gets the present Q-code at once, and any other waits for the next.
pub fn ask_position(os: &mut Context, request: Request) -> Result<()> {
    let Some(play) = current(os) else {
        return io::complete(os, request, disc(os).err().unwrap_or(CDERR_INVALID_STATE));
    };
    if os.get(request.flags()) & IOF_QUICK != 0 && os.now() >= play.begins {
        return report_position(os, request);
    }
    io::defer(os, request);
    controls(os).askers.push(request);
    Ok(())
}

fn report_position(os: &mut Context, request: Request) -> Result<()> {
    let sector = os.board().drive_status().position;
    let answer = toc::write_q_code(os, request, sector);
    io::complete(os, request, answer.err().unwrap_or(0))
}

/// Gives the former state.
pub fn pause(os: &mut Context, paused: bool) -> bool {
    os.board().drive(DriveCommand::Pause(paused));
    std::mem::replace(&mut controls(os).paused, paused)
}

/// Gives the former mode.
pub fn search(os: &mut Context, mode: u32) -> IoResult<u32> {
    if mode > CDMODE_FREV {
        return Err(IOERR_BADLENGTH);
    }
    let former = std::mem::replace(&mut controls(os).search_mode, mode);
    if let Some(play) = current(os) {
        set_pace(os, play.pace);
    }
    Ok(former)
}

fn set_pace(os: &mut Context, normal: i8) {
    let pace = match controls(os).search_mode {
        CDMODE_FFWD => SEARCH_PACE,
        CDMODE_FREV => -SEARCH_PACE,
        _ => normal,
    };
    os.board().drive(DriveCommand::Search(pace));
}

/// Starts a fade, unless the target is −1, and gives the volume.
pub fn attenuate(os: &mut Context, target: u32, frames: u32) -> u16 {
    if target as i16 != -1 {
        let fade = &mut controls(os).fade;
        *fade = Fade { from: fade.volume(), to: target.min(FULL_VOLUME.into()) as u16, frames, done: 0 };
        set_volume(os);
    }
    controls(os).fade.volume()
}

fn set_volume(os: &mut Context) {
    let volume = controls(os).fade.volume();
    os.board().drive(DriveCommand::Volume(volume));
}
