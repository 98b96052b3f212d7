//! Measures a Vorbis stream's codebooks. A few bytes can describe gigabytes of them, which a decoder builds at once.

/// Several times what the reference encoder's largest setup needs.
const MAX_VALUES: u64 = 2 << 20;

/// `headers` are the identification and setup packets. The fields are those of the Vorbis I specification, 3.2.1.
pub(super) fn codebooks_fit(headers: &[u8]) -> bool {
    const IDENTIFICATION: usize = 30;
    let setup = headers.get(IDENTIFICATION..).and_then(|rest| rest.strip_prefix(b"\x05vorbis"));
    setup.and_then(|stream| measure(&mut Bits { stream, at: 0 })).is_some()
}

fn measure(bits: &mut Bits) -> Option<()> {
    let mut values = 0;
    for _ in 0..=bits.take(8)? {
        let (_sync, dimensions, entries) = (bits.take(24)?, bits.take(16)?.max(1), bits.take(24)?);
        values += entries * dimensions;
        if values > MAX_VALUES {
            return None;
        }
        if bits.take(1)? == 1 {
            let mut done = bits.take(5).map(|_first_length| 0)?;
            while done < entries {
                done += bits.take((entries - done).ilog2() + 1)?;
            }
        } else {
            let is_sparse = bits.take(1)? == 1;
            for _ in 0..entries {
                if !is_sparse || bits.take(1)? == 1 {
                    bits.take(5)?;
                }
            }
        }
        let fits = |root: &u64| root.checked_pow(dimensions as u32).is_some_and(|power| power <= entries);
        let multiplicands = match bits.take(4)? {
            0 => continue,
            1 => (1..=entries).take_while(fits).count() as u64,
            _ => entries * dimensions,
        };
        bits.at += 64;
        let width = bits.take(4)? + 1;
        bits.at += 1 + (multiplicands * width) as usize;
    }
    Some(())
}

/// Low bits first.
struct Bits<'a> {
    stream: &'a [u8],
    at: usize,
}

impl Bits<'_> {
    fn take(&mut self, count: u32) -> Option<u64> {
        let mut value = 0;
        for place in 0..count {
            value |= u64::from(self.stream.get(self.at / 8)? >> (self.at % 8) & 1) << place;
            self.at += 1;
        }
        Some(value)
    }
}
