//! Builds the parts of a data sector that a cooked image leaves out, as ECMA-130 section 14 and annex A define them,
//! and checks those that a raw one has.

use crc::{CRC_32_CD_ROM_EDC, Crc, Table};

use super::layout::{FORM_2, SYNC};
use super::{DATA_BYTES, Lba, RAW_BYTES, TrackKind};

/// Sectors from 00:00:00 to LBA 0.
const LEAD_IN: u32 = 150;
const HEADER: usize = 12;
const BODY: usize = 16;
const P_PARITY: usize = 2076;
const Q_PARITY: usize = 2248;
/// File 0, channel 0, "data", twice.
const FORM_1_SUBHEADER: [u8; 8] = [0, 0, 8, 0, 0, 0, 8, 0];

/// (x^16 + x^15 + x^2 + 1)(x^16 + x^2 + x + 1), low bit first.
static EDC: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_CD_ROM_EDC);

/// Division by α + 1.
static OVER_THREE: [u8; 256] = {
    let (mut table, mut value) = ([0; 256], 0);
    while value < 256 {
        table[(times_alpha(value as u8) ^ value as u8) as usize] = value as u8;
        value += 1;
    }
    table
};

/// A whole sector from its 2048 bytes of user data, or from the 2336 that follow a Mode 2 header.
pub(super) fn build(lba: Lba, kind: TrackKind, stored: &[u8]) -> [u8; RAW_BYTES] {
    let mut sector = [0; RAW_BYTES];
    sector[..HEADER].copy_from_slice(&SYNC);
    if stored.len() > DATA_BYTES {
        sector[BODY..].copy_from_slice(stored);
    } else if kind == TrackKind::Mode2 {
        sector[BODY..][..8].copy_from_slice(&FORM_1_SUBHEADER);
        sector[BODY + 8..][..DATA_BYTES].copy_from_slice(stored);
        // Mode 2's codes leave the header out: it counts as zeros.
        protect(&mut sector, BODY, BODY + 8 + DATA_BYTES);
    }
    let (time, bcd) = (lba.0 + LEAD_IN, |value: u32| (value / 10 * 16 + value % 10) as u8);
    let mode = if kind == TrackKind::Mode2 { 2 } else { 1 };
    sector[HEADER..BODY].copy_from_slice(&[bcd(time / 4500), bcd(time / 75 % 60), bcd(time % 75), mode]);
    if mode == 1 {
        sector[BODY..][..DATA_BYTES].copy_from_slice(stored);
        protect(&mut sector, 0, BODY + DATA_BYTES);
    }
    sector
}

/// Puts back the sync pattern and the parities of a sector that has everything else.
pub(super) fn restore(sector: &mut [u8; RAW_BYTES]) {
    let header = [0, 1, 2, 3].map(|at| sector[HEADER + at]);
    if header[3] == 2 {
        sector[HEADER..BODY].fill(0);
    }
    add_parities(sector);
    sector[..HEADER].copy_from_slice(&SYNC);
    sector[HEADER..BODY].copy_from_slice(&header);
}

/// Whether a data sector, as it is stored, has an EDC that is not that of its contents. Zero stands for none.
pub(super) fn has_wrong_edc(stored: &[u8]) -> bool {
    const SUBHEADER: usize = FORM_1_SUBHEADER.len();
    const FORM_2_BYTES: usize = 2324;
    let (covered, length) = match stored.len() {
        DATA_BYTES => return false,
        RAW_BYTES if !stored.starts_with(&SYNC) => return false,
        RAW_BYTES if stored[BODY - 1] != 2 => (stored, BODY + DATA_BYTES),
        size => {
            let body = &stored[size + BODY - RAW_BYTES..];
            (body, SUBHEADER + if body[2] & FORM_2 == 0 { DATA_BYTES } else { FORM_2_BYTES })
        }
    };
    let found = &covered[length..][..4];
    found != [0; 4] && found != EDC.checksum(&covered[..length]).to_le_bytes()
}

/// Puts the EDC of `start..end` at `end`, then adds both parities.
fn protect(sector: &mut [u8; RAW_BYTES], start: usize, end: usize) {
    let edc = EDC.checksum(&sector[start..end]);
    sector[end..][..4].copy_from_slice(&edc.to_le_bytes());
    add_parities(sector);
}

fn add_parities(sector: &mut [u8; RAW_BYTES]) {
    parity(sector, P_PARITY, 86, 2, 86);
    parity(sector, Q_PARITY, 52, 86, 88);
}

/// Two Reed-Solomon bytes for each of `vectors`, over everything from the header to `at`. Odd and even bytes are
/// separate planes. A plane's vectors start `spacing` apart, and a vector's bytes lie `step` apart.
fn parity(sector: &mut [u8; RAW_BYTES], at: usize, vectors: usize, spacing: usize, step: usize) {
    let covered = at - HEADER;
    for vector in 0..vectors {
        let (mut position, mut sum, mut weighted) = (vector / 2 * spacing + vector % 2, 0, 0);
        for _ in 0..covered / vectors {
            let byte = sector[HEADER + position];
            (sum, weighted) = (sum ^ byte, times_alpha(weighted ^ byte));
            position += step;
            position -= if position >= covered { covered } else { 0 };
        }
        let first = OVER_THREE[usize::from(times_alpha(weighted) ^ sum)];
        (sector[at + vector], sector[at + vectors + vector]) = (first, first ^ sum);
    }
}

/// In GF(2^8), modulo x^8 + x^4 + x^3 + x^2 + 1.
const fn times_alpha(value: u8) -> u8 {
    (value << 1) ^ ((value >> 7) * 0x1D)
}
