//! The first frame of the game's private `FORM ANIM`.
//!
//! ```text
//! PALL   32 colours as $0RGB
//! PACK   | room 4 | size 4 | bytes a row 2 | rows 2 | planes 1 | 9 more | runs, up to size |   then later frames
//! ```
//!
//! A run starts with a byte n. Below $80, n + 1 bytes follow. Otherwise one byte follows, to be repeated n - $7D times.

use std::iter::repeat_n;

const DESCRIPTOR_BYTES: usize = 14;
/// No frame can be larger than the CD32's memory.
const MAX_BYTES: usize = 2 << 20;

/// An animation's first frame.
pub struct Frame {
    /// The descriptor and the planes, as the game's player unpacks them.
    pub work_area: Vec<u8>,
    /// The picture as a binary PPM file. A sixth plane is ignored, as it is in the published hashes.
    pub ppm: Vec<u8>,
}

/// Whether a file starts as an animation does.
pub fn is_animation(bytes: &[u8]) -> bool {
    bytes.starts_with(b"FORM") && bytes.get(8..12) == Some(b"ANIM")
}

/// Decodes the first frame, or says why it cannot.
pub fn first_frame(form: &[u8]) -> Result<Frame, &'static str> {
    let palette = chunk(form, b"PALL").and_then(<[u8]>::first_chunk::<64>).ok_or("it has no PALL of 32 colours")?;
    let pack = chunk(form, b"PACK").ok_or("it has no PACK chunk")?;
    let work_area = unpack(pack).ok_or("its first frame is cut short, or too large")?;
    let word = |bytes: &[u8], at: usize| usize::from(u16::from_be_bytes([bytes[at], bytes[at + 1]]));
    let (row_bytes, rows, depth) = (word(&work_area, 0), word(&work_area, 2), usize::from(work_area[4]));
    let (planes, plane_bytes) = (&work_area[DESCRIPTOR_BYTES..], row_bytes * rows);
    if depth == 0 || plane_bytes.saturating_mul(depth) > planes.len() {
        return Err("its first frame does not hold the planes that it declares");
    }
    let mut ppm = format!("P6\n{} {rows}\n255\n", 8 * row_bytes).into_bytes();
    for pixel in 0..8 * plane_bytes {
        let bit = |plane: usize| usize::from(planes[plane * plane_bytes + pixel / 8] >> (7 - pixel % 8) & 1) << plane;
        let colour = word(palette, 2 * (0..depth.min(5)).map(bit).sum::<usize>());
        ppm.extend([8, 4, 0].map(|shift| (colour >> shift & 15) as u8 * 17));
    }
    Ok(Frame { work_area, ppm })
}

fn long(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn chunk<'a>(form: &'a [u8], id: &[u8; 4]) -> Option<&'a [u8]> {
    let mut rest = form.get(12..)?;
    loop {
        let size = long(rest, 4)?;
        let data = rest[8..].get(..size)?;
        if rest.starts_with(id) {
            return Some(data);
        }
        rest = rest.get(8 + size + size % 2..)?;
    }
}

fn unpack(pack: &[u8]) -> Option<Vec<u8>> {
    let size = long(pack, 4).filter(|size| (DESCRIPTOR_BYTES..=MAX_BYTES).contains(size))?;
    let (descriptor, mut runs) = pack[8..].split_at_checked(DESCRIPTOR_BYTES)?;
    let mut bytes = descriptor.to_vec();
    while bytes.len() < size {
        let (&control, rest) = runs.split_first()?;
        let (given, rest) = rest.split_at_checked(if control < 0x80 { usize::from(control) + 1 } else { 1 })?;
        match control {
            ..0x80 => bytes.extend(given),
            _ => bytes.extend(repeat_n(given[0], usize::from(control) - 0x7D)),
        }
        runs = rest;
    }
    // The last run may be longer than is needed.
    bytes.truncate(size);
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DESCRIPTOR: [u8; 14] = [0, 1, 0, 1, 6, 0, 0, 0, 0, 6, 0, 0, 0, 0];

    /// Eight pixels in six planes: two given bytes, a run of three, and a run of three that is cut to one.
    fn sample() -> Vec<u8> {
        let palette = [&[0x01, 0x23, 0x0F, 0x00, 0x00, 0xF0, 0x00, 0x0F][..], &[0; 56]].concat();
        let runs = [1, 0b1010_0000, 0b0110_0000, 0x80, 0, 0x80, 0xFF];
        let head = b"FORM\0\0\0\0ANIMNAME\0\0\0\x01x\0PALL\0\0\0\x40";
        [&head[..], &palette, b"PACK\0\0\0\x1d\0\0\0\x14\0\0\0\x14", &DESCRIPTOR, &runs].concat()
    }

    #[test]
    fn runs_become_planes_and_planes_become_colours() {
        let frame = first_frame(&sample()).unwrap();
        assert_eq!(frame.work_area, [&DESCRIPTOR[..], &[0xA0, 0x60, 0, 0, 0, 0xFF]].concat());
        let pixels = [&b"P6\n8 1\n255\n"[..], &[255, 0, 0, 0, 255, 0, 0, 0, 255], &[17, 34, 51].repeat(5)];
        assert_eq!(frame.ppm, pixels.concat());
    }

    #[test]
    fn damage_gives_an_error_or_a_frame_in_proportion() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let mut form = sample();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..form.len());
                form[at] = random.u8(..);
            }
            form.truncate(random.usize(..4 * form.len()));
            assert!(first_frame(&form).map_or(0, |frame| frame.work_area.len()) <= 65 * form.len());
        }
    }
}
