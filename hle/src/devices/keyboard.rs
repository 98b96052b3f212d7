//! keyboard.device, which takes key codes from CIA-A's serial port.

use spellbound_amiga::cia::{CIAA_CRA, CIAA_SDR};
use spellbound_amiga::exec::*;

use super::input_events::*;
use super::request_queue::{EventStream, Queue};
use super::{input, new_interrupt, request_queue};
use crate::exec::{interrupts, io, rom_device};
use crate::lowlevel;
use crate::modules::{Module, device};
use crate::prelude::*;
use crate::resources::cia::{self, CIAA, CIACRAF_SPMODE};

declare! {
    functions {
        -6 Open(request: Ptr<IOStdReq> = A1) -> () = open;
        -12 Close(request: Ptr<IOStdReq> = A1) -> Bptr = io::closed;
        -30 BeginIO(request: Ptr<IOStdReq> = A1) -> () = begin_io;
        -36 AbortIO(request: Ptr<IOStdReq> = A1) -> i32 = abort_io;
    }
    routines of KEYBOARD {
        0 KeyArrived() -> () = key_arrived;
    }
    steps {
        KeyHookReturned() -> () = |_| ();
    }
}

pub static KEYBOARD: Module = Module { init, ..device(28, "keyboard.device", 1, &[&[rom_device::ENTRIES, ENTRIES]]) };

const KBD_READEVENT: u16 = CMD_NONSTD;
const KBD_READMATRIX: u16 = CMD_NONSTD + 1;
const KBD_ADDRESETHANDLER: u16 = CMD_NONSTD + 2;
const KBD_REMRESETHANDLER: u16 = CMD_NONSTD + 3;
const KBD_RESETHANDLERDONE: u16 = CMD_NONSTD + 4;

const CIAICRB_SP: u16 = 3;
/// The 85 microseconds that the Hardware Reference Manual asks for, in 7 MHz clocks.
const HANDSHAKE: u32 = 610;

/// The eight qualifier keys start here, in the order of their bits.
const FIRST_QUALIFIER: u8 = 0x60;
const RESET_WARNING: u8 = 0x78;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// A bit for each key that is down.
    matrix: u128,
    /// The last key to go down that is not a qualifier, while it stays down.
    pub held: Option<u8>,
    stream: EventStream,
    reset_handlers: Queue<Ptr<Interrupt>>,
}

impl State {
    pub fn is_down(&self, key: u16) -> bool {
        key < 128 && self.matrix >> key & 1 != 0
    }

    pub fn qualifiers(&self) -> u16 {
        ((self.matrix >> FIRST_QUALIFIER) as u8).into()
    }
}

fn stream(state: &mut super::State) -> &mut EventStream {
    &mut state.keyboard.stream
}

fn init(os: &mut Context, base: Ptr<Library>) -> Result<()> {
    let interrupt = new_interrupt(os, &KEYBOARD, KeyArrived.address(), base.cast())?;
    cia::add_icr_vector(os, os.base(&CIAA).cast(), CIAICRB_SP, interrupt).map(drop)
}

pub fn is_qualifier(key: u8) -> bool {
    key & !7 == FIRST_QUALIFIER
}

fn is_on_numeric_pad(key: u8) -> bool {
    matches!(key, 0x0F | 0x1D..=0x1F | 0x2D..=0x2F | 0x3C..=0x3F | 0x43 | 0x4A | 0x5A..=0x5E)
}

fn key_arrived(os: &mut Context) -> Result<Flow<()>> {
    // The keyboard sends its code inverted, with the up bit last, and then waits for the data line to be pulled low.
    let code = (!os.get(CIAA_SDR)).rotate_right(1);
    os.set_bits(CIAA_CRA, CIACRAF_SPMODE);
    os.board().spend(HANDSHAKE);
    os.clear_bits(CIAA_CRA, CIACRAF_SPMODE);

    let (key, is_down) = (code & 0x7F, code & 0x80 == 0);
    if code == RESET_WARNING {
        let mut handlers = os.state.devices.keyboard.reset_handlers.all();
        handlers.sort_by_key(|handler| std::cmp::Reverse(os.get(handler.node().pri())));
        handlers.into_iter().for_each(|handler| interrupts::cause(os, handler));
    }
    if key >= RESET_WARNING {
        return Ok(Flow::Done(()));
    }
    let state = &mut os.state.devices.keyboard;
    state.matrix = state.matrix & !(1 << key) | u128::from(is_down) << key;
    if !is_qualifier(key) && (is_down || state.held == Some(key)) {
        state.held = is_down.then_some(key);
    }
    let qualifier = state.qualifiers() | if is_on_numeric_pad(key) { IEQUALIFIER_NUMERICPAD } else { 0 };
    let report = Report { class: IECLASS_RAWKEY, code: code.into(), qualifier, ..Report::default() };
    input::post(os, report)?;
    if os.get(os.base(&KEYBOARD).open_count()) > 0 {
        request_queue::post(os, stream, report)?;
    }
    Ok(lowlevel::keyboard_hook(os)
        .map_or(Flow::Done(()), |call| Flow::call(call.with(Reg::D0, code), KeyHookReturned())))
}

fn open(os: &mut Context, request: Ptr<IOStdReq>) {
    if os.get(os.base(&KEYBOARD).open_count()) == 0 {
        stream(&mut os.state.devices).reports.clear();
    }
    io::opened(os, request, Ptr::<Unit>::NULL);
}

fn begin_io(os: &mut Context, request: Ptr<IOStdReq>) -> Result<()> {
    let (data, mut error) = (os.get(request.data()), 0);
    match io::accept(os, request) {
        KBD_READEVENT => return request_queue::read(os, stream, request),
        KBD_READMATRIX => {
            let matrix = os.state.devices.keyboard.matrix.to_le_bytes();
            let length = matrix.len().min(os.get(request.length()) as usize);
            os.write_block(data, &matrix[..length]);
            os.set(request.actual(), length as u32);
        }
        KBD_ADDRESETHANDLER => os.state.devices.keyboard.reset_handlers.push(data.cast()),
        KBD_REMRESETHANDLER => _ = os.state.devices.keyboard.reset_handlers.remove(data.cast()),
        // The keyboard resets the machine by itself, so nothing waits for the handlers.
        KBD_RESETHANDLERDONE => {}
        command => error = request_queue::standard_command(os, stream, command)?,
    }
    io::complete(os, request, error)
}

fn abort_io(os: &mut Context, request: Ptr<IOStdReq>) -> Result<i32> {
    let was_held = stream(&mut os.state.devices).readers.remove(request);
    request_queue::aborted(os, request, was_held)
}
