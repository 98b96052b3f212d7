//! Palette look-up for the fast path, with AVX2 where the host has it.
//!
//! Its cost is that of the stores to a picture too large for the host's cache, so the aim is few and wide ones. AVX2's
//! gather is no quicker than scalar code on Zen 3, and a broadcast for each colour is.

use crate::denise::LORES;
use crate::denise::shifters::Shifters;

/// Colours the screen's pixels, which are every second position from `first` on.
#[inline(always)]
pub(super) fn paint(pixels: &mut [u32], first: usize, shifters: &Shifters, colour: impl Fn(u8) -> u32) {
    let line = &shifters.line[first..][..2 * pixels.len()];
    if !shifters.all_lores || pixels.is_empty() {
        return paint_evenly::<1>(pixels, line, colour);
    }
    // Either end may have half of a lores pixel.
    (pixels[0], pixels[pixels.len() - 1]) = (colour(line[0]), colour(line[line.len() - 2]));
    let half = first % LORES;
    paint_evenly::<2>(&mut pixels[half / 2..], &line[half..], colour);
}

/// Gives each `ALIKE` pixels the colour of their first position.
#[inline(always)]
fn paint_evenly<const ALIKE: usize>(pixels: &mut [u32], line: &[u8], colour: impl Fn(u8) -> u32) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the host has AVX2, which is all that the function needs. docs/internals/profiling.md has its gain.
        #[expect(unsafe_code)]
        return unsafe { paint_with_avx2::<ALIKE>(pixels, line, colour) };
    }
    paint_portably::<ALIKE>(pixels, line, colour);
}

#[inline(always)]
fn paint_portably<const ALIKE: usize>(pixels: &mut [u32], line: &[u8], colour: impl Fn(u8) -> u32) {
    for (alike, bits) in pixels.as_chunks_mut::<ALIKE>().0.iter_mut().zip(line.chunks_exact(2 * ALIKE)) {
        *alike = [colour(bits[0]); ALIKE];
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn paint_with_avx2<const ALIKE: usize>(pixels: &mut [u32], line: &[u8], colour: impl Fn(u8) -> u32) {
    use std::arch::x86_64::{_mm256_blend_epi32, _mm256_set1_epi32};

    let ((eights, pixels), (sixteens, line)) = (pixels.as_chunks_mut::<8>(), line.as_chunks::<16>());
    for (eight, bits) in eights.iter_mut().zip(sixteens) {
        let spread = |pixel: usize| _mm256_set1_epi32(colour(bits[2 * pixel]).cast_signed());
        let two =
            |at: usize| if ALIKE == 2 { spread(at) } else { _mm256_blend_epi32::<0xaa>(spread(at), spread(at + 1)) };
        let four = |at: usize| _mm256_blend_epi32::<0xcc>(two(at), two(at + 2));
        *eight = bytemuck::cast(_mm256_blend_epi32::<0xf0>(four(0), four(4)));
    }
    paint_portably::<ALIKE>(pixels, line, colour);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The differential tests reach only the way that this host takes.
    #[test]
    fn the_hosts_way_and_the_portable_way_agree() {
        let mut rng = fastrand::Rng::with_seed(8);
        for count in 0..100 {
            let line: Vec<u8> = (0..2 * count).map(|_| rng.u8(..)).collect();
            let colour = |bits: u8| u32::from(bits) * 0x01_0203;
            let [mut host, mut portable] = [(); 2].map(|()| [vec![0; count], vec![0; count]]);
            paint_evenly::<1>(&mut host[0], &line, colour);
            paint_evenly::<2>(&mut host[1], &line, colour);
            paint_portably::<1>(&mut portable[0], &line, colour);
            paint_portably::<2>(&mut portable[1], &line, colour);
            assert_eq!(host, portable);
        }
    }
}
