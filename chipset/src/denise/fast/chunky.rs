//! Planar to chunky for the fast path, with AVX2 where the host has it.

/// The words of one plane, in fours.
pub(super) type Row<'a> = &'a [[u16; 4]];

/// Some words of every plane, on their way into a line of plane bits.
#[derive(Clone, Copy)]
pub(super) struct Planar<'a> {
    pub rows: &'a [Row<'a>],
    pub words: usize,
    /// Positions in a pixel: 1, 2 or 4.
    pub width: usize,
    /// The planes whose bits are replaced.
    pub mask: u8,
}

/// A byte of one plane as eight bytes, first pixel lowest.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, pixel) = (index / 8, index % 8);
        table[byte] |= ((byte as u64 >> (7 - pixel)) & 1) << (8 * pixel);
        index += 1;
    }
    table
};

impl Planar<'_> {
    #[inline(always)]
    pub fn convert(self, line: &mut [u8]) {
        #[cfg(target_arch = "x86_64")]
        if self.width > 1 && is_x86_feature_detected!("avx2") {
            // SAFETY: the host has AVX2, which is all that the function needs.
            // docs/internals/profiling.md has its gain.
            #[expect(unsafe_code)]
            return unsafe { self.convert_with_avx2(line) };
        }
        self.convert_by_table(line);
    }

    fn convert_by_table(self, line: &mut [u8]) {
        for word in 0..self.words {
            let (mut left, mut right) = (0, 0);
            for row in self.rows.iter().rev() {
                let [high, low] = row.as_flattened()[word].to_be_bytes();
                left = 2 * left + SPREAD[usize::from(high)];
                right = 2 * right + SPREAD[usize::from(low)];
            }
            let pixels = (u128::from(right) << 64 | u128::from(left)).to_le_bytes();
            let line = &mut line[16 * word * self.width..];
            match self.width {
                4 => merge(line, &doubled::<32, 64>(&doubled(&pixels)), self.mask),
                2 => merge(line, &doubled::<16, 32>(&pixels), self.mask),
                _ => merge(line, &pixels, self.mask),
            }
        }
    }

    /// Makes 64 pixels at a time, a byte each. Lores and hires only.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn convert_with_avx2(self, line: &mut [u8]) {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        let bytes =
            |byte: fn(usize) -> usize| -> __m256i { cast(std::array::from_fn::<u8, 32, _>(|at| byte(at) as u8)) };
        let bits = bytes(|pixel| 0x80 >> (pixel % 8));
        // The host keeps a word's low byte first.
        let spreads = [bytes(|pixel| (pixel / 8) ^ 1), bytes(|pixel| (4 + pixel / 8) ^ 1)];
        let (twice, four_times) = (bytes(|at| at / 2), [bytes(|at| at / 4), bytes(|at| 8 + at / 4)]);
        let mask = _mm256_set1_epi8(self.mask.cast_signed());
        let merge = |place: &mut [u8; 32], new: __m256i| {
            *place = cast(_mm256_or_si256(_mm256_andnot_si256(mask, cast(*place)), _mm256_and_si256(mask, new)));
        };
        let line = &mut line[..16 * self.words * self.width];
        for (four, line) in line.chunks_mut(64 * self.width).enumerate() {
            let mut halves = [_mm256_setzero_si256(); 2];
            for row in self.rows.iter().rev() {
                let data = _mm256_set1_epi64x(cast(row[four]));
                for (pixels, spread) in halves.iter_mut().zip(spreads) {
                    let set = _mm256_cmpeq_epi8(_mm256_and_si256(_mm256_shuffle_epi8(data, spread), bits), bits);
                    *pixels = _mm256_sub_epi8(_mm256_add_epi8(*pixels, *pixels), set);
                }
            }
            let words = cast::<_, [__m128i; 4]>(halves).map(|word| _mm256_broadcastsi128_si256(word));
            let places = line.as_chunks_mut::<32>().0;
            if self.width == 2 {
                places.iter_mut().zip(words).for_each(|(place, word)| merge(place, _mm256_shuffle_epi8(word, twice)));
            } else {
                for ([left, right], word) in places.as_chunks_mut().0.iter_mut().zip(words) {
                    merge(left, _mm256_shuffle_epi8(word, four_times[0]));
                    merge(right, _mm256_shuffle_epi8(word, four_times[1]));
                }
            }
        }
    }
}

#[inline(always)]
fn doubled<const N: usize, const TWICE: usize>(pixels: &[u8; N]) -> [u8; TWICE] {
    std::array::from_fn(|index| pixels[index / 2])
}

#[inline(always)]
fn merge<const N: usize>(line: &mut [u8], pixels: &[u8; N], mask: u8) {
    for (bits, new) in line[..N].iter_mut().zip(pixels) {
        *bits = *bits & !mask | new & mask;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The differential tests reach only the way that this host takes.
    #[test]
    fn the_hosts_way_and_the_portable_way_agree() {
        let mut rng = fastrand::Rng::with_seed(8);
        for _ in 0..2000 {
            let planes: [[[u16; 4]; 3]; 8] = std::array::from_fn(|_| [(); 3].map(|()| [(); 4].map(|()| rng.u16(..))));
            let rows = planes.each_ref().map(|row| &row[..]);
            let (words, width) = (rng.usize(1..=12), 1 << rng.usize(..3));
            let planar = Planar { rows: &rows[..rng.usize(..=8)], words, width, mask: rng.u8(..) };
            let mut host: [u8; 800] = std::array::from_fn(|_| rng.u8(..));
            let mut portable = host;
            planar.convert(&mut host);
            planar.convert_by_table(&mut portable);
            assert_eq!(host, portable);
        }
    }
}
