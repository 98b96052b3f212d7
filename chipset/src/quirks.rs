//! Quirks: deliberate departures from the hardware, each for an OS that does not work without it.
//!
//! The chips' own modules model the hardware and know of no guest. A quirk is off unless the ROM's identity selects it,
//! and the user is told when it first changes what happens. To add one:
//!
//! 1. Name it in [`Quirk`], and word its notice.
//! 2. Write its rule as a method of [`Quirks`], and call that from the chip's wiring in `bus/`.
//! 3. Select it in `emu/src/rom/quirks.rs`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::akiko::{self, Akiko, request};
use crate::chipset::Chipset;

/// A departure from the hardware that some ROM needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quirk {
    /// The CD32's mute line has no effect from its first fall after a reset until it rises again. This is for an OS
    /// that lowers the pin at boot, to end the ROM overlay as on other Amigas, and never raises it.
    IgnoreFirstCdMute,
    /// Akiko's `REPLY_DONE` request reads as clear if it was disabled while pending, until it is enabled or
    /// acknowledged. This is for an interrupt server that acts on requests without masking them by `INTENA`.
    HideDisabledCdReply,
}

impl fmt::Display for Quirk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let effect = match self {
            Self::IgnoreFirstCdMute => "CD audio is heard, though the OS has left the mute line low",
            Self::HideDisabledCdReply => "Akiko hides a request that the ROM's CD driver has disabled",
        };
        write!(f, "quirk {self:?}: {effect}")
    }
}

/// What the mute line has done since the last reset.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum MuteLine {
    #[default]
    NeverLow,
    FirstLow,
    HasRisen,
}

/// The quirks that are on, and what their rules remember. A state stores only the latter, since it is tied to its ROM.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Quirks {
    #[serde(skip)]
    enabled: Vec<Quirk>,
    /// Those that have had an effect, in order.
    #[serde(skip)]
    applied: Vec<Quirk>,
    /// How many of `applied` have been reported.
    #[serde(skip)]
    reported: usize,
    mute_line: MuteLine,
    hides_reply: bool,
}

impl Quirks {
    pub fn reset(&mut self) {
        (self.mute_line, self.hides_reply) = (MuteLine::NeverLow, false);
    }

    /// Takes over the selection and the notices of the machine that a loaded state replaces.
    pub fn resume(&mut self, old: &Self) {
        *self = Self { mute_line: self.mute_line, hides_reply: self.hides_reply, ..old.clone() };
    }

    /// Call where a quirk would change what happens. Returns whether it is on.
    fn apply(&mut self, quirk: Quirk) -> bool {
        let is_on = self.enabled.contains(&quirk);
        if is_on && !self.applied.contains(&quirk) {
            self.applied.push(quirk);
        }
        is_on
    }

    /// Whether the drive is muted, given whether the mute line is now low.
    pub fn filter_cd_mute(&mut self, is_low: bool) -> bool {
        self.mute_line = match (self.mute_line, is_low) {
            (MuteLine::NeverLow, true) => MuteLine::FirstLow,
            (MuteLine::FirstLow, false) => MuteLine::HasRisen,
            (unchanged, _) => unchanged,
        };
        is_low && !(self.mute_line == MuteLine::FirstLow && self.enabled.contains(&Quirk::IgnoreFirstCdMute))
    }

    /// Call while the drive plays sound for Akiko, which is the only time that ignoring the mute line has an effect.
    pub fn note_cd_play(&mut self) {
        if self.mute_line == MuteLine::FirstLow {
            self.apply(Quirk::IgnoreFirstCdMute);
        }
    }

    /// Call before a byte is written to Akiko.
    pub fn note_akiko_write(&mut self, akiko: &Akiko, address: u32, value: u8) {
        match akiko::offset(address) {
            akiko::INTENA => {
                let is_pending = self.hides_reply || akiko.enabled_requests() & request::REPLY_DONE != 0;
                self.hides_reply = is_pending && value & request::REPLY_DONE == 0;
            }
            akiko::REPLY_END => self.hides_reply = false,
            _ => {}
        }
    }

    /// What the CPU sees of a byte that Akiko has given.
    pub fn filter_akiko_read(&mut self, address: u32, value: u8) -> u8 {
        let hides = self.hides_reply && akiko::offset(address) == akiko::INTREQ;
        if hides && self.apply(Quirk::HideDisabledCdReply) { value & !request::REPLY_DONE } else { value }
    }
}

impl Chipset {
    /// Turns these quirks on, and all others off. At power-on there are none.
    pub fn set_quirks(&mut self, quirks: &[Quirk]) {
        self.quirks.enabled = quirks.into();
    }

    /// The quirks that have had their first effect since the last call.
    pub fn take_applied_quirks(&mut self) -> &[Quirk] {
        let Quirks { applied, reported, .. } = &mut self.quirks;
        &applied[std::mem::replace(reported, applied.len())..]
    }
}
