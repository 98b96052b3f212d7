//! Exit statuses.

use spellbound_driver::Error;

/// A comparison or a verification has failed.
pub const DIFFERS: u8 = 1;
/// Bad usage or bad input.
pub const BAD_INPUT: u8 = 2;
/// The guest cannot go on.
pub const GUEST_FAILED: u8 = 3;

pub fn of(error: &Error) -> u8 {
    match error {
        Error::Modified(_) => DIFFERS,
        Error::Input(_) => BAD_INPUT,
        Error::Guest { .. } => GUEST_FAILED,
    }
}
