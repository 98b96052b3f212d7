//! gameport.device, which looks at the controller ports once a frame.

use spellbound_amiga::exec::*;

use super::controller_ports::{Buttons, Port};
use super::input_events::*;
use super::request_queue::{EventStream, Locate};
use super::{input, request_queue};
use crate::exec::{io, rom_device};
use crate::modules::{Module, device};
use crate::prelude::*;

declare! {
    functions {
        -6 Open(request: Ptr<IOStdReq> = A1, unit: u32 = D0) -> () = open;
        -12 Close(request: Ptr<IOStdReq> = A1) -> Bptr = io::closed;
        -30 BeginIO(request: Ptr<IOStdReq> = A1) -> () = begin_io;
        -36 AbortIO(request: Ptr<IOStdReq> = A1) -> i32 = abort_io;
    }
}

pub static GAMEPORT: Module =
    Module { base_size: GameportBase::SIZE, ..device(29, "gameport.device", 1, &[&[rom_device::ENTRIES, ENTRIES]]) };

const GPD_READEVENT: u16 = CMD_NONSTD;
const GPD_ASKCTYPE: u16 = CMD_NONSTD + 1;
const GPD_SETCTYPE: u16 = CMD_NONSTD + 2;
const GPD_ASKTRIGGER: u16 = CMD_NONSTD + 3;
const GPD_SETTRIGGER: u16 = CMD_NONSTD + 4;
const GPDERR_SETCTYPE: i8 = 1;

const GPCT_ALLOCATED: i8 = -1;
pub const GPCT_NOCONTROLLER: i8 = 0;
pub const GPCT_MOUSE: i8 = 1;
const GPCT_RELJOYSTICK: i8 = 2;
const GPCT_ABSJOYSTICK: i8 = 3;

const GPTF_DOWNKEYS: u16 = 1;
const GPTF_UPKEYS: u16 = 2;
const TRIGGER_SIZE: u32 = 8;

layout! {
    GameportBase[110] {
        34 units: Unit,
    }
}

/// A `GamePortTrigger`, which says what causes an event. A timeout or distance of zero never does.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Trigger {
    keys: u16,
    timeout: u16,
    distance: [u16; 2],
}

impl Trigger {
    pub const ANY_CHANGE: Self = Self { keys: GPTF_DOWNKEYS | GPTF_UPKEYS, timeout: 0, distance: [1, 1] };

    pub fn read(os: &Context, at: Ptr) -> Self {
        let [keys, timeout, x, y] = [0, 1, 2, 3].map(|index| os.get(at.cast::<u16>().index(index)));
        Self { keys, timeout, distance: [x, y] }
    }

    fn write(self, os: &mut Context, at: Ptr) {
        let words = [self.keys, self.timeout, self.distance[0], self.distance[1]];
        os.write_block(at, words.map(u16::to_be_bytes).as_flattened());
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Controller {
    pub kind: i8,
    pub trigger: Trigger,
    buttons: Buttons,
    /// A mouse's counters, or a joystick's direction, as last seen.
    position: [i8; 2],
    /// Movement since the last report.
    moved: [i16; 2],
    frames: u32,
    stream: EventStream,
}

pub type State = [Controller; 2];

fn controller<'a>(os: &'a mut Context, port: Port) -> &'a mut Controller {
    &mut os.state.devices.gameport[port.0 as usize]
}

fn stream(port: Port) -> impl Locate {
    move |state: &mut super::State| &mut state.gameport[port.0 as usize].stream
}

fn unit(os: &Context, port: Port) -> Ptr<Unit> {
    os.base(&GAMEPORT).cast::<GameportBase>().units().index(port.0)
}

fn port_of(os: &Context, request: Ptr<IOStdReq>) -> Port {
    Port((os.get(request.unit()) == unit(os, Port(1))).into())
}

fn position(os: &Context, port: Port, kind: i8) -> [i8; 2] {
    if kind == GPCT_MOUSE {
        return port.counters(os).to_le_bytes().map(|counter| counter as i8);
    }
    let directions = port.directions(os) as i8;
    [(directions & 1) - (directions >> 1 & 1), (directions >> 2 & 1) - (directions >> 3)]
}

/// Gives the error of `GPD_SETCTYPE`.
pub fn set_kind(os: &mut Context, port: Port, kind: i8) -> i8 {
    if !(GPCT_ALLOCATED..=GPCT_ABSJOYSTICK).contains(&kind) {
        return GPDERR_SETCTYPE;
    }
    if kind > GPCT_NOCONTROLLER {
        port.pull_up(os);
    }
    let position = if kind == GPCT_MOUSE { position(os, port, kind) } else { [0; 2] };
    let controller = controller(os, port);
    let (trigger, stream) = (controller.trigger, std::mem::take(&mut controller.stream));
    *controller = Controller { kind, trigger, position, stream, ..Controller::default() };
    0
}

impl Controller {
    pub fn qualifiers(&self) -> u16 {
        let flag = |is_down, qualifier| if is_down { qualifier } else { 0 };
        flag(self.buttons.left, IEQUALIFIER_LEFTBUTTON)
            | flag(self.buttons.right, IEQUALIFIER_RBUTTON)
            | flag(self.buttons.middle, IEQUALIFIER_MIDBUTTON)
    }

    /// Compares a frame's reading of the pins with the last, and gives the events to report.
    fn observe(&mut self, position: [i8; 2], buttons: Buttons) -> Vec<Report> {
        let before = std::mem::replace(&mut self.position, position);
        self.frames = self.frames.saturating_add(1);
        let mut is_due = self.trigger.timeout != 0 && self.frames >= self.trigger.timeout.into();
        for axis in 0..2 {
            let change = position[axis].wrapping_sub(before[axis]);
            let step = if self.kind == GPCT_RELJOYSTICK { position[axis] } else { change };
            self.moved[axis] = self.moved[axis].saturating_add(step.into());
            is_due |= (1..=self.moved[axis].unsigned_abs()).contains(&self.trigger.distance[axis]);
        }
        let mut reports = Vec::new();
        let each = [
            (
                IECODE_LBUTTON,
                Buttons { right: self.buttons.right, middle: self.buttons.middle, ..buttons },
                buttons.left,
            ),
            (IECODE_RBUTTON, Buttons { middle: self.buttons.middle, ..buttons }, buttons.right),
            (IECODE_MBUTTON, buttons, buttons.middle),
        ];
        for (code, buttons, is_down) in each {
            let (wanted, code) = if is_down { (GPTF_DOWNKEYS, code) } else { (GPTF_UPKEYS, code | IECODE_UP_PREFIX) };
            if std::mem::replace(&mut self.buttons, buttons) != buttons && self.trigger.keys & wanted != 0 {
                reports.push(self.report(code));
            }
        }
        if is_due && reports.is_empty() {
            reports.push(self.report(IECODE_NOBUTTON));
        }
        reports
    }

    fn report(&mut self, code: u16) -> Report {
        let moved = std::mem::take(&mut self.moved);
        let is_absolute = self.kind == GPCT_ABSJOYSTICK;
        let [x, y] = if is_absolute { self.position.map(i16::from) } else { moved };
        let qualifier = self.qualifiers() | if is_absolute { 0 } else { IEQUALIFIER_RELATIVEMOUSE };
        let seconds = std::mem::take(&mut self.frames);
        Report { class: IECLASS_RAWMOUSE, code, qualifier, x, y, seconds, ..Report::default() }
    }
}

/// Reads the ports, at each vertical blank.
pub fn poll(os: &mut Context) -> Result<()> {
    for port in [Port(0), Port(1)] {
        let kind = controller(os, port).kind;
        if kind <= GPCT_NOCONTROLLER {
            continue;
        }
        let (position, buttons) = (position(os, port, kind), port.buttons(os));
        for report in controller(os, port).observe(position, buttons) {
            let report = Report { sub_class: port.0 as u8, ..report };
            let is_mouse_port = port.0 == os.state.devices.input.mouse_port;
            if is_mouse_port {
                input::post(os, report)?;
            }
            if !is_mouse_port || os.get(os.base(&GAMEPORT).open_count()) > 0 {
                request_queue::post(os, stream(port), report)?;
            }
        }
    }
    Ok(())
}

fn open(os: &mut Context, request: Ptr<IOStdReq>, number: u32) {
    match number {
        0 | 1 => io::opened(os, request, unit(os, Port(number))),
        _ => io::refuse(os, request, IOERR_OPENFAIL),
    }
}

fn begin_io(os: &mut Context, request: Ptr<IOStdReq>) -> Result<()> {
    let (port, data, mut error) = (port_of(os, request), os.get(request.data()), 0);
    let Controller { kind, trigger, .. } = *controller(os, port);
    match io::accept(os, request) {
        GPD_READEVENT => return request_queue::read(os, stream(port), request),
        GPD_ASKCTYPE => {
            os.set(data.cast(), kind);
            os.set(request.actual(), 1);
        }
        GPD_SETCTYPE => error = set_kind(os, port, os.get(data.cast())),
        GPD_ASKTRIGGER => {
            trigger.write(os, data);
            os.set(request.actual(), TRIGGER_SIZE);
        }
        GPD_SETTRIGGER => controller(os, port).trigger = Trigger::read(os, data),
        command => error = request_queue::standard_command(os, stream(port), command)?,
    }
    io::complete(os, request, error)
}

fn abort_io(os: &mut Context, request: Ptr<IOStdReq>) -> Result<i32> {
    let port = port_of(os, request);
    let was_held = controller(os, port).stream.readers.remove(request);
    request_queue::aborted(os, request, was_held)
}
