//! Which of a call's pointers lies behind each access of a blit.

use std::ops::RangeInclusive;

use spellbound_amiga::custom;
use spellbound_emu::Blit;

use super::pointers::Base;

/// `BLTAPT` to `BLTDPT`.
const POINTERS: [u32; 4] = [0x50, 0x4C, 0x48, 0x54];
const DESCENDING: u16 = 2;
const C: usize = 2;
const D: usize = 3;

/// For A to D: what it sweeps, if it is on, and where its pointer came from.
pub(super) struct Channels([Option<(RangeInclusive<i64>, Option<Base>)>; 4]);

pub(super) fn is_on(bltcon0: u16, channel: usize) -> bool {
    bltcon0 & (0x800 >> channel) != 0
}

impl Channels {
    /// `stored` says where the long that was last written to a chip register came from.
    pub fn of(blit: &Blit, stored: impl Fn(u32) -> Option<Base>) -> Self {
        Self(std::array::from_fn(|channel| {
            let (start, row) = (i64::from(blit.pointers[channel]), 2 * i64::from(blit.width));
            let last_row = (row + i64::from(blit.modulos[channel])) * (i64::from(blit.height) - 1);
            let (least, most) = (last_row.min(0), last_row.max(0) + row - 2);
            let swept = match blit.mode() {
                "line" if channel < C => return None,
                "line" => 0..=i64::MAX,
                _ if blit.bltcon1 & DESCENDING != 0 => start - most..=start - least,
                _ => start + least..=start + most,
            };
            let base = Base::nearest([stored(custom::BASE + POINTERS[channel])], blit.pointers[channel]);
            is_on(blit.bltcon0, channel).then_some((swept, base))
        }))
    }

    pub fn base(&self, address: u32, is_write: bool) -> Option<Base> {
        let channels = if is_write { &self.0[D..] } else { &self.0[..D] };
        channels.iter().flatten().find(|(swept, _)| swept.contains(&address.into()))?.1
    }
}
