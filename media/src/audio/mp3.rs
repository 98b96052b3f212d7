//! Where an MP3 file's frames start. They have no magic number, and raw samples often look like one frame's header.

use crate::blob::{Blob, big_endian};
use crate::error::Result;

const MAX_TAGS: usize = 8;
/// How far past its tags the first frame is looked for.
const MAX_PADDING: u64 = 16 << 10;
const MAX_FRAME_LEN: u64 = 1441;
const FRAMES_IN_A_ROW: usize = 4;

/// What follows any ID3v2 tags, whose lengths have seven bits in each byte.
pub(super) fn without_id3(blob: &Blob) -> Result<Blob> {
    let mut rest = blob.clone();
    for _ in 0..MAX_TAGS {
        let head = rest.read_up_to(0, 10)?;
        let [b'I', b'D', b'3', 2..=4, 0, flags, _, _, _, _] = head[..] else { break };
        let len = head[6..].iter().fold(0, |len, byte| len << 7 | u64::from(byte & 0x7F));
        rest = rest.slice(len + if flags & 0x10 == 0 { 10 } else { 20 }..rest.len);
    }
    Ok(rest)
}

/// The file from its first run of Layer III frames. Only in one that is `expected` to have them may that come late.
pub(super) fn frames(blob: &Blob, expected: bool) -> Result<Option<Blob>> {
    let latest = if expected { MAX_PADDING } else { 0 };
    let head = blob.read_up_to(0, latest + MAX_FRAME_LEN * FRAMES_IN_A_ROW as u64)?;
    let is_run = |start: &usize| {
        let mut starts = std::iter::successors(Some(*start), |&at| Some(at + frame_length(head.get(at..)?)?));
        starts.clone().nth(FRAMES_IN_A_ROW).is_some() || starts.any(|at| at > *start && at as u64 == blob.len)
    };
    Ok((0..=latest as usize).find(is_run).map(|start| blob.slice(start as u64..blob.len)))
}

/// The length in bytes that the encoder's Xing or Info frame gives the file.
pub(super) fn declared_length(frames: &Blob) -> Result<Option<u64>> {
    const HAS_COUNT_AND_LENGTH: u8 = 3;
    let head = frames.read_up_to(0, 56)?;
    let tag = head.windows(16).find(|tag| tag.starts_with(b"Xing") || tag.starts_with(b"Info"));
    Ok(tag.filter(|tag| tag[7] & HAS_COUNT_AND_LENGTH == HAS_COUNT_AND_LENGTH).map(|tag| big_endian(&tag[12..])))
}

fn frame_length(header: &[u8]) -> Option<usize> {
    const MPEG_1_KBPS: [usize; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
    const MPEG_2_KBPS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
    let &[0xFF, version, rates, ..] = header else { return None };
    let (kbps, samples, divisor) = match version & !1 {
        0xFA => (MPEG_1_KBPS, 1152, 1),
        0xF2 => (MPEG_2_KBPS, 576, 2),
        0xE2 => (MPEG_2_KBPS, 576, 4),
        _ => return None,
    };
    let kbps = kbps.get(usize::from(rates >> 4).checked_sub(1)?)?;
    let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? / divisor;
    Some(samples * kbps * 125 / rate + usize::from(rates >> 1 & 1))
}
