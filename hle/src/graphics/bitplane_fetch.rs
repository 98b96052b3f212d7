//! Choosing a line's bitplane fetches. Positions are in superhires pixels, eight to a colour clock.
//!
//! ```text
//! DDFSTRT          first group in       a playfield's first pixel      window's left edge
//!    |-- one group --|------ BPLCON1's delay ------|--- scrolled out ---|
//! ```
//!
//! Denise takes each group when the beam, modulo the group's length, equals the delay, and shows it a lores pixel
//! later.

use std::ops::Range;

const SHOW_DELAY: i32 = 4;
const FIRST_DDF: i32 = 0x18;
const LAST_DDF: i32 = 0xD8;
/// The first slot after those of sprite 0. Each further sprite takes four more.
const AFTER_SPRITE_0: i32 = 0x18;

/// What a viewport wants to show on each line.
pub struct FetchRequest {
    pub window: Range<i32>,
    pub pixel_width: i32,
    pub planes: u8,
    /// The column of each playfield that is at the window's left edge.
    pub columns: [i32; 2],
    /// The most words that one fetch may take, by FMODE: 1, 2 or 4.
    pub widest: i32,
    /// The highest sprite in use.
    pub last_sprite: i32,
    /// Whether BPLCON1 can delay by less than a lores pixel.
    pub fine_scroll: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Fetch {
    pub words: i32,
    /// The planes that are fetched. They are fewer than were asked for if there are not enough DMA slots.
    pub planes: u8,
    pub ddfstrt: u16,
    pub ddfstop: u16,
    pub bplcon1: u16,
    /// Where in its row each playfield's fetches start.
    pub first_byte: [i32; 2],
    /// What a line takes from each plane.
    pub bytes: i32,
    fills_window: bool,
}

impl FetchRequest {
    /// Chooses the widest fetch mode, which leaves the most slots to the CPU, unless a narrower one shows more of the
    /// line.
    pub fn fetch(&self) -> Fetch {
        let merit = |fetch: &Fetch| {
            let sprites = ((i32::from(fetch.ddfstrt) - AFTER_SPRITE_0) / 4).min(self.last_sprite);
            (fetch.planes, fetch.fills_window, sprites)
        };
        let wider = [2, 4].into_iter().filter(|&words| words <= self.widest).map(|words| self.fetch_by(words));
        wider.fold(self.fetch_by(1), |best, fetch| if merit(&fetch) >= merit(&best) { fetch } else { best })
    }

    fn fetch_by(&self, words: i32) -> Fetch {
        let (pixels, period) = (16 * words, 2 * words * self.pixel_width);
        let (length, group, unit) = (8 * period, period.min(8), period.max(8));
        let grain = if self.fine_scroll { !0 } else { !3 };
        // Where Denise must take the group that holds the first column.
        let due = self.columns.map(|column| {
            (self.window.start - SHOW_DELAY - column.rem_euclid(pixels) * self.pixel_width + !grain) & grain
        });
        let wanted = due[0].min(due[1]).div_euclid(8 * group) * group - group;
        let ddfstrt = wanted.clamp(FIRST_DDF, LAST_DDF - unit);
        let ready = 8 * (ddfstrt + group);
        let taken = due.map(|due| ready + (due - ready).rem_euclid(length));
        let needed = (self.window.end - SHOW_DELAY - taken[0].min(taken[1]) + 8 * unit - 1).div_euclid(8 * unit);
        // A DDFSTOP that equals DDFSTRT stops nothing.
        let units = needed.clamp(2, (LAST_DDF - ddfstrt) / unit + 1);
        let delay = |taken: i32| {
            let delay = (taken % length) as u16;
            delay >> 2 & 15 | (delay & 3) << 8 | delay >> 6 << 10
        };
        Fetch {
            words,
            planes: self.planes.min(group as u8),
            ddfstrt: ddfstrt as u16,
            ddfstop: (ddfstrt + (units - 1) * unit) as u16,
            bplcon1: delay(taken[0]) | delay(taken[1]) << 4,
            first_byte: [0, 1].map(|i| (self.columns[i].div_euclid(pixels) + (taken[i] - due[i]) / length) * 2 * words),
            bytes: units * unit / self.pixel_width,
            fills_window: ddfstrt <= wanted && units >= needed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standard(pixel_width: i32, column: i32, widest: i32) -> (u16, u16, u16, i32) {
        let (window, columns) = (4 * 0x81..4 * 0x1C1, [column; 2]);
        let line =
            FetchRequest { window, pixel_width, planes: 4, columns, widest, last_sprite: 0, fine_scroll: widest > 1 };
        let fetch = line.fetch();
        (fetch.ddfstrt, fetch.ddfstop, fetch.bplcon1, fetch.bytes)
    }

    #[test]
    fn standard_displays_get_the_values_of_the_hardware_manual() {
        assert_eq!(standard(4, 0, 1), (0x38, 0xD0, 0, 40));
        assert_eq!(standard(2, 0, 1), (0x3C, 0xD4, 0, 80));
        assert_eq!(standard(4, 9, 1), (0x30, 0xD0, 0x77, 42));
    }

    #[test]
    fn aligned_planes_are_fetched_64_bits_at_a_time() {
        assert_eq!(standard(4, 0, 4), (0x38, 0xB8, 0, 40));
        assert_eq!(standard(2, 0, 4), (0x38, 0xC8, 0, 80));
    }
}
