//! How far apart two colours are, and how 4-bit guns were made into 8-bit ones.

use crate::Image;

/// Marks a pixel that its picture's treatment cannot have made. It equals no true colour.
pub(super) const IMPOSSIBLE: u32 = 1 << 24;
pub(super) const RGB: u32 = 0xff_ffff;
const LOW_NIBBLES: u32 = 0x0f_0f0f;

pub(super) fn at(image: &Image, x: usize, y: usize) -> u32 {
    image.pixels[y * image.width + x] & !Image::CLEAR
}

pub(super) fn guns(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

/// The most that any gun differs by.
pub(super) fn distance(a: u32, b: u32) -> u32 {
    if a == b {
        return 0;
    }
    let gun = |shift: u32| (a >> shift & 0xff).abs_diff(b >> shift & 0xff);
    gun(16).max(gun(8)).max(gun(0)).max(1)
}

/// The greys that emulators paint blanking in.
pub(super) fn is_dark_grey(colour: u32) -> bool {
    colour == (colour & 0xff) * 0x01_0101 && colour & 0xff < 0x60
}

/// $RGB, from the top of each gun.
pub(super) fn twelve_bits(colour: u32) -> usize {
    (colour >> 12 & 0xf00 | colour >> 8 & 0xf0 | colour >> 4 & 0xf) as usize
}

/// Turns guns times 16 into guns times 17. No two colours become one, so no difference is lost.
pub(super) fn times_17(colour: u32) -> u32 {
    let wide = guns(colour).map(|gun| u32::from(gun) + u32::from(gun >> 4));
    let flag = if wide.iter().any(|&gun| gun > 255) { IMPOSSIBLE } else { colour & IMPOSSIBLE };
    flag | wide.iter().fold(0, |colour, &gun| colour << 8 | gun.min(255))
}

/// Which 12-bit colours a picture holds times 16, and which times 17.
fn expansions(image: &Image) -> [Vec<bool>; 2] {
    let mut seen = [vec![false; 4096], vec![false; 4096]];
    for run in image.pixels.chunk_by(u32::eq) {
        let low = run[0] & LOW_NIBBLES;
        seen[0][twelve_bits(run[0])] |= low == 0;
        seen[1][twelve_bits(run[0])] |= low == run[0] >> 4 & LOW_NIBBLES;
    }
    seen
}

/// The ways worth trying, likeliest first, as whether each picture has guns times 16 where the other has 17.
pub(super) fn likely_expansions(a: &Image, b: &Image) -> Vec<[bool; 2]> {
    let ([a16, a17], [b16, b17]) = (expansions(a), expansions(b));
    let shared = |a: &[bool], b: &[bool]| (1..4096).filter(|&rgb| a[rgb] && b[rgb]).count();
    let same = shared(&a16, &b16) + shared(&a17, &b17);
    let mut ways =
        vec![([false, false], same), ([false, true], shared(&a17, &b16)), ([true, false], shared(&a16, &b17))];
    ways.sort_by_key(|&(_, colours)| std::cmp::Reverse(colours));
    let most = ways[0].1;
    ways.retain(|&(way, colours)| 2 * colours >= most && (colours > 0 || way == [false, false]));
    ways.into_iter().map(|(way, _)| way).collect()
}

/// Roughly how many colours a picture has. Filtering multiplies them.
pub(super) fn variety(image: &Image) -> usize {
    let mut seen = vec![false; 1 << 18];
    image.pixels.iter().for_each(|pixel| seen[(pixel.wrapping_mul(0x9e37_79b1) >> 14) as usize] = true);
    seen.into_iter().filter(|&seen| seen).count()
}
