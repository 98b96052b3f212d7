//! The drive's settings and status: `CD_CONFIG`, `CD_INFO` and `CD_GETGEOMETRY`.

use serde::{Deserialize, Serialize};
use spellbound_media::TrackKind;

use super::play::{self, CDMODE_FREV, FULL_VOLUME};
use super::read::SECTOR_SIZE;
use super::*;
use crate::utility::tags::TagItem;

const TAGCD_PLAYSPEED: u32 = 1;
const TAGCD_READSPEED: u32 = 2;
const TAGCD_READXLSPEED: u32 = 3;
const TAGCD_SECTORSIZE: u32 = 4;
const TAGCD_XLECC: u32 = 5;
const TAGCD_EJECTRESET: u32 = 6;
const MAX_TAGS: u32 = 256;

const MAX_SPEED: u32 = 2 * FRAME_RATE;
const FORM_2_SECTOR_SIZE: u32 = 2328;
const DG_CDROM: u8 = 5;
const DGF_REMOVABLE: u8 = 1;

/// Speeds are in sectors a second.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Config {
    pub play_speed: u32,
    pub read_speed: u32,
    pub read_xl_speed: u32,
    #[serde(deserialize_with = "within::<_, _, { SECTOR_SIZE as i64 }, { FORM_2_SECTOR_SIZE as i64 }>")]
    pub sector_size: u32,
    xl_ecc: bool,
    pub eject_reset: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            play_speed: FRAME_RATE,
            read_speed: MAX_SPEED,
            read_xl_speed: FRAME_RATE,
            sector_size: SECTOR_SIZE,
            xl_ecc: true,
            eject_reset: true,
        }
    }
}

/// `CD_CONFIG`'s tags have the same numbers as `TAG_IGNORE` and the other system tags, so the list is read as a plain
/// array. If any value is bad, nothing is changed.
pub fn configure(os: &mut Context, request: Request) -> IoResult<u32> {
    let (mut config, tags) = (state(os).config, os.get(request.data()).cast::<TagItem>());
    for item in (0..if tags.is_null() { 0 } else { MAX_TAGS }).map(|index| tags.index(index)) {
        match (os.get(item.tag()), os.get(item.data())) {
            (0, _) => break,
            (TAGCD_PLAYSPEED, speed @ (FRAME_RATE | MAX_SPEED)) => config.play_speed = speed,
            (TAGCD_READSPEED, speed @ (FRAME_RATE | MAX_SPEED)) => config.read_speed = speed,
            (TAGCD_READXLSPEED, speed @ (FRAME_RATE | MAX_SPEED)) => config.read_xl_speed = speed,
            (TAGCD_SECTORSIZE, size @ (SECTOR_SIZE | FORM_2_SECTOR_SIZE)) => config.sector_size = size,
            (TAGCD_PLAYSPEED..=TAGCD_SECTORSIZE, _) => return Err(CDERR_INVALID_STATE),
            (TAGCD_XLECC, on) => config.xl_ecc = on != 0,
            (TAGCD_EJECTRESET, on) => config.eject_reset = on != 0,
            _ => {}
        }
    }
    state(os).config = config;
    Ok(0)
}

/// Copies as much as the request has room for, and says how much that was.
fn copy_out(os: &mut Context, request: Request, bytes: &[u8]) -> u32 {
    let length = os.get(request.length()).min(bytes.len() as u32);
    os.write_block(os.get(request.data()), &bytes[..length as usize]);
    length
}

/// A `CDInfo`.
pub fn info(os: &mut Context, request: Request) -> u32 {
    let (State { config, door_is_open, motor_is_off, play, .. }, disc) = (&os.state.devices.cd, disc(os).ok());
    // CLOSED, DISK, SPIN, TOC, CDROM, PLAYING, PAUSED, SEARCH and DIRECTION, from bit 0 up.
    let flags = [
        !door_is_open,
        disc.is_some(),
        disc.is_some() && !motor_is_off,
        disc.is_some(),
        disc.is_some_and(|disc| disc.tracks()[0].kind != TrackKind::Audio),
        play::current(os).is_some() && os.board().drive_status().playing,
        play.paused,
        play.search_mode != 0,
        play.search_mode == CDMODE_FREV,
    ];
    let status = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag));
    let Config { play_speed, read_speed, read_xl_speed, sector_size, xl_ecc, eject_reset } = *config;
    let settings = [play_speed, read_speed, read_xl_speed, sector_size, xl_ecc.into(), eject_reset.into()];
    let words = [&settings[..], &[0; 4], &[MAX_SPEED, FULL_VOLUME.into(), status], &[0; 4]].concat();
    copy_out(os, request, &words.into_iter().flat_map(|word| (word as u16).to_be_bytes()).collect::<Vec<_>>())
}

/// A `DriveGeometry`, with a sector to each cylinder.
pub fn geometry(os: &mut Context, request: Request) -> IoResult<u32> {
    let sectors = disc(os)?.lead_out().0;
    let kind = u32::from_be_bytes([DG_CDROM, DGF_REMOVABLE, 0, 0]);
    let longs = [state(os).config.sector_size, sectors, sectors, 1, 1, 1, MEMF_PUBLIC, kind];
    Ok(copy_out(os, request, longs.map(u32::to_be_bytes).as_flattened()))
}
