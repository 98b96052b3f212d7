//! Input events, as keyboard.device, gameport.device and input.device hand them on.

use crate::prelude::*;

pub const IECLASS_RAWKEY: u8 = 1;
pub const IECLASS_RAWMOUSE: u8 = 2;
pub const IECLASS_TIMER: u8 = 6;
pub const IECLASS_DISKREMOVED: u8 = 0x0F;
pub const IECLASS_DISKINSERTED: u8 = 0x10;
pub const IECLASS_NEWPOINTERPOS: u8 = 0x13;

pub const IECODE_UP_PREFIX: u16 = 0x80;
pub const IECODE_LBUTTON: u16 = 0x68;
pub const IECODE_RBUTTON: u16 = 0x69;
pub const IECODE_MBUTTON: u16 = 0x6A;
pub const IECODE_NOBUTTON: u16 = 0xFF;

pub const IEQUALIFIER_LSHIFT: u16 = 1 << 0;
pub const IEQUALIFIER_RSHIFT: u16 = 1 << 1;
pub const IEQUALIFIER_CAPSLOCK: u16 = 1 << 2;
pub const IEQUALIFIER_CONTROL: u16 = 1 << 3;
pub const IEQUALIFIER_LALT: u16 = 1 << 4;
pub const IEQUALIFIER_RALT: u16 = 1 << 5;
pub const IEQUALIFIER_LCOMMAND: u16 = 1 << 6;
pub const IEQUALIFIER_RCOMMAND: u16 = 1 << 7;
pub const IEQUALIFIER_NUMERICPAD: u16 = 1 << 8;
pub const IEQUALIFIER_REPEAT: u16 = 1 << 9;
pub const IEQUALIFIER_MIDBUTTON: u16 = 1 << 12;
pub const IEQUALIFIER_RBUTTON: u16 = 1 << 13;
pub const IEQUALIFIER_LEFTBUTTON: u16 = 1 << 14;
pub const IEQUALIFIER_RELATIVEMOUSE: u16 = 1 << 15;

layout! {
    /// In a key event, `x` and `y` hold the code and the qualifier of the last two keys that went down.
    InputEvent[22] {
        0 next: Ptr<InputEvent>,
        4 class: u8,
        5 sub_class: u8,
        6 code: u16,
        8 qualifier: u16,
        10 x: i16,
        12 y: i16,
        10 event_address: Ptr,
        14 seconds: u32,
        18 micros: u32,
    }
}

/// An event that is not in guest memory yet.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub class: u8,
    pub sub_class: u8,
    pub code: u16,
    pub qualifier: u16,
    pub x: i16,
    pub y: i16,
    pub seconds: u32,
    pub micros: u32,
}

/// Writes reports as an array of events, each linked to the next.
pub fn write_chain(os: &mut Context, first: Ptr<InputEvent>, reports: &[Report]) {
    for (report, index) in reports.iter().zip(0..) {
        let event = first.index(index);
        os.set(event.next(), if index as usize + 1 == reports.len() { Ptr::NULL } else { event.index(1) });
        os.set(event.class(), report.class);
        os.set(event.sub_class(), report.sub_class);
        os.set(event.code(), report.code);
        os.set(event.qualifier(), report.qualifier);
        os.set(event.x(), report.x);
        os.set(event.y(), report.y);
        os.set(event.seconds(), report.seconds);
        os.set(event.micros(), report.micros);
    }
    os.charge(100 * reports.len() as u32);
}
