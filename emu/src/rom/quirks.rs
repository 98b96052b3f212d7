//! Which [`Quirk`]s each ROM is given. Any ROM that is not named here gets the hardware as it is.

use spellbound_chipset::Quirk;

use super::identify::Family;

/// The built-in OS lowers the CD32's mute line at boot. Its `cd.device` does not play through Akiko, so nothing raises
/// the line for a program that does.
pub(crate) const BUILT_IN_OS: &[Quirk] = &[Quirk::IgnoreFirstCdMute];

/// AROS's `cd.device` unmutes the drive only when it fails to start. In the build of 2026, its interrupt server takes
/// a stale reply request for the end of a read, and then cannot read a sector.
const AROS: &[Quirk] = &[Quirk::IgnoreFirstCdMute, Quirk::HideDisabledCdReply];

pub(super) fn of(family: Family) -> &'static [Quirk] {
    match family {
        Family::Aros => AROS,
        _ => &[],
    }
}
