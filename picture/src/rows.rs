//! Loops over a row of pixels. A window runs them for every frame, and this crate is optimised in every profile.

use std::ops::Range;

/// Fills a row with the pixels of another that are in these columns.
pub fn gather(target: &mut [u32], source: &[u32], columns: &[u16]) {
    // One check for the row spares one for each pixel.
    let Some(last) = source.len().checked_sub(1) else { return };
    target.iter_mut().zip(columns).for_each(|(pixel, &column)| *pixel = source[usize::from(column).min(last)]);
}

/// Fills a row with the red, green, blue and alpha bytes of `0x00RRGGBB` pixels.
pub fn to_rgba(target: &mut [[u8; 4]], source: &[u32]) {
    target.iter_mut().zip(source).for_each(|(rgba, pixel)| *rgba = (pixel << 8 | 0xFF).to_be_bytes());
}

/// The columns between the colours with which a row begins and ends.
pub fn detail(row: &[u32]) -> Option<Range<usize>> {
    let (&first, &last) = row.first().zip(row.last())?;
    // It is quicker to see that a row is plain than to search it.
    if row[1..] == row[..row.len() - 1] {
        return None;
    }
    let (left, right) = (row.iter().position(|&pixel| pixel != first)?, row.iter().rposition(|&pixel| pixel != last)?);
    (left <= right).then_some(left..right + 1)
}
