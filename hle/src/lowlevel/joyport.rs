//! Reading a controller, and telling what it is.

use spellbound_amiga::cia::{CIAA_PRB, CIAB_PRA};

use crate::devices::controller_ports::Port;
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

declare! {
    functions {
        -30 ReadJoyPort(port: u32 = D0) -> Bits = |os, port| Bits(read(os, port));
        -132 SetJoyPortAttrsA(port: u32 = D0, tags: Ptr = A1) -> bool = set_attributes;
    }
}

const SJA_TYPE: u32 = TAG_USER + 0xC0_0101;
const SJA_REINITIALIZE: u32 = TAG_USER + 0xC0_0102;

/// `JP_TYPE_NOTAVAIL`.
const NOT_AVAILABLE: u32 = 0;
const TYPE_SHIFT: u32 = 28;
const JPB_BUTTON_BLUE: u32 = 23;
const JPB_BUTTON_RED: u32 = 22;
const JPB_BUTTON_PLAY: u32 = 17;

/// Numbered as both `SJA_TYPE_` and `JP_TYPE_` number them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum ControllerKind {
    Pad = 1,
    Mouse = 2,
    Joystick = 3,
    #[default]
    Unknown = 4,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct State {
    forced: Option<ControllerKind>,
    sensed: ControllerKind,
    counters: Option<u16>,
}

impl State {
    /// A joystick changes only the low two bits of each counter.
    fn sense(&mut self, is_pad: bool, counters: u16) -> ControllerKind {
        let changed = self.counters.replace(counters).map_or(0, |before| before ^ counters);
        self.sensed = match self.sensed {
            _ if is_pad => ControllerKind::Pad,
            _ if changed & 0xFCFC != 0 => ControllerKind::Mouse,
            ControllerKind::Unknown if changed != 0 => ControllerKind::Joystick,
            ControllerKind::Pad => ControllerKind::Unknown,
            kind => kind,
        };
        self.forced.unwrap_or(self.sensed)
    }
}

pub fn read(os: &mut Context, number: u32) -> u32 {
    match number {
        0 | 1 => read_game_port(os, Port(number)),
        2 | 3 => read_parallel_port(os, number - 2),
        _ => NOT_AVAILABLE,
    }
}

fn read_game_port(os: &mut Context, port: Port) -> u32 {
    let State { forced, counters, .. } = os.state.devices.lowlevel.ports[port.0 as usize];
    if counters.is_none() {
        port.pull_up(os);
    }
    let pad = matches!(forced, None | Some(ControllerKind::Pad)).then(|| port.pad_buttons(os)).flatten();
    let (counters, directions, pins) = (port.counters(os), u32::from(port.directions(os)), port.buttons(os));
    let two_buttons = u32::from(pins.right) << JPB_BUTTON_BLUE | u32::from(pins.left) << JPB_BUTTON_RED;
    let kind = os.state.devices.lowlevel.ports[port.0 as usize].sense(pad.is_some(), counters);
    let state = match kind {
        ControllerKind::Pad => pad.map_or(two_buttons, |buttons| u32::from(buttons) << JPB_BUTTON_PLAY) | directions,
        ControllerKind::Mouse => two_buttons | u32::from(pins.middle) << JPB_BUTTON_PLAY | u32::from(counters),
        ControllerKind::Joystick => two_buttons | directions,
        ControllerKind::Unknown => two_buttons,
    };
    (kind as u32) << TYPE_SHIFT | state
}

/// The usual adapter has a joystick on each half of the data lines, and their buttons on SEL and BUSY.
fn read_parallel_port(os: &mut Context, half: u32) -> u32 {
    let directions = (!os.get(CIAA_PRB) >> (4 * half)).reverse_bits() >> 4;
    let fire = os.get(CIAB_PRA) & 4 >> (2 * half) == 0;
    (ControllerKind::Joystick as u32) << TYPE_SHIFT | u32::from(fire) << JPB_BUTTON_RED | u32::from(directions)
}

fn set_attributes(os: &mut Context, port: u32, tags: Ptr) -> Result<bool> {
    let Tags(tags) = Tags::read(os, tags)?;
    let Some(state) = os.state.devices.lowlevel.ports.get_mut(port as usize) else { return Ok(port < 4) };
    for (tag, data) in tags {
        match (tag, data) {
            (SJA_TYPE, 0..=3) => {
                state.forced = [ControllerKind::Pad, ControllerKind::Mouse, ControllerKind::Joystick]
                    .into_iter()
                    .find(|&kind| kind as u32 == data);
            }
            (SJA_TYPE, _) => return Ok(false),
            (SJA_REINITIALIZE, _) => *state = State::default(),
            _ => {}
        }
    }
    Ok(true)
}

/// The buttons and directions of a reading, without a mouse's counters.
pub fn switches(reading: u32) -> u32 {
    let directions = if reading >> TYPE_SHIFT == ControllerKind::Mouse as u32 { 0 } else { 0xF };
    reading & (0x7F << JPB_BUTTON_PLAY | directions)
}
