//! Device I/O: exec's side, which always goes through a device's vectors, and what the ROM's devices share.
//!
//! A device in the ROM is a [`device`](crate::modules::device) module whose parts are [`rom_device::ENTRIES`] and its
//! own:
//!
//! ```text
//! // ends with `opened` or `refuse`
//! -6 Open(request: Ptr<IORequest> = A1, unit: u32 = D0, flags: Bits = D1) -> () = ...;
//! // ends with `closed`
//! -12 Close(request: Ptr<IORequest> = A1) -> Bptr = ...;
//! // `accept`, then `complete`, or `defer` and later `complete`
//! -30 BeginIO(request: Ptr<IOStdReq> = A1) -> () = ...;
//! -36 AbortIO(request: Ptr<IOStdReq> = A1) -> i32 = ...;
//! ```
//!
//! [`rom_device::ENTRIES`]: super::rom_device::ENTRIES

use spellbound_amiga::exec::*;

use super::rom_library::{Close, Expunge, Open};
use super::{libraries, lists, ports, ramlib, scheduler};
use crate::prelude::*;

declare! {
    functions {
        -432 AddDevice(device: Ptr<Library> = A1) -> () = |os, device| libraries::publish(os, device, NT_DEVICE);
        -438 RemDevice(device: Ptr<Library> = A1) -> () = |os, device| libraries::close_or_expunge(os, device, Expunge);
        -444 OpenDevice(name: Text = A0, unit: u32 = D0, request: Ptr<IORequest> = A1, flags: Bits = D1) -> i32
            = open_device;
        -450 CloseDevice(request: Ptr<IORequest> = A1) -> () = close_device;
        -456 DoIO(request: Ptr<IORequest> = A1) -> i32 = do_io;
        -462 SendIO(request: Ptr<IORequest> = A1) -> () = send_io;
        -468 CheckIO(request: Ptr<IORequest> = A1) -> Ptr<IORequest> = check_io;
        -474 WaitIO(request: Ptr<IORequest> = A1) -> i32 = wait_io;
        -480 AbortIO(request: Ptr<IORequest> = A1) -> i32 = abort_io;
    }
    steps {
        DeviceLoaded(unit: u32, request: Ptr<IORequest>, flags: Bits) -> i32 = device_loaded;
        DeviceOpened(request: Ptr<IORequest>) -> i32 = device_opened;
        RequestSent() -> () = |_| ();
        RequestAwaited(request: Ptr<IORequest>) -> i32 = wait_io;
        RequestAborted() -> i32 = |os: &mut Context| os.returned.d0::<i32>();
    }
}

pub const DEV_BEGINIO: i16 = -30;
pub const DEV_ABORTIO: i16 = -36;

fn open_device(os: &mut Context, name: Text, unit: u32, request: Ptr<IORequest>, flags: Bits) -> Result<Flow<i32>> {
    Ok(match ramlib::find(os, NT_DEVICE, &os.text(name))? {
        Some(device) => open(os, device, unit, request, flags),
        None => Flow::call(ramlib::load_call(NT_DEVICE, name), DeviceLoaded(unit, request, flags)),
    })
}

fn device_loaded(os: &mut Context, unit: u32, request: Ptr<IORequest>, flags: Bits) -> Flow<i32> {
    let Some(device) = os.returned.d0::<Ptr<Library>>().non_null() else {
        refuse(os, request, IOERR_OPENFAIL);
        return Flow::Done(IOERR_OPENFAIL.into());
    };
    open(os, device, unit, request, flags)
}

fn open(os: &mut Context, device: Ptr<Library>, unit: u32, request: Ptr<IORequest>, flags: Bits) -> Flow<i32> {
    os.set(request.device(), device);
    os.set(request.error(), 0);
    scheduler::forbid(os);
    let call = Call::vector(device, Open).with(Reg::A1, request).with(Reg::D0, unit).with(Reg::D1, flags);
    Flow::call(call, DeviceOpened(request))
}

fn device_opened(os: &mut Context, request: Ptr<IORequest>) -> i32 {
    scheduler::permit(os);
    let error = os.get(request.error());
    if error != 0 {
        refuse(os, request, error);
    }
    error.into()
}

/// Devices mark a closed request with NULL or with −1.
fn device_of(os: &Context, request: Ptr<IORequest>) -> Option<Ptr<Library>> {
    os.get(request.device()).non_null().filter(|device| device.address() != u32::MAX)
}

fn close_device(os: &mut Context, request: Ptr<IORequest>) -> Flow<()> {
    libraries::close_or_expunge(os, device_of(os, request).unwrap_or_default(), Close)
}

fn device_call(os: &Context, request: Ptr<IORequest>, vector: i16) -> Result<Call> {
    let device = device_of(os, request)
        .ok_or_else(|| Fault::misuse(format!("the I/O request at {request:?} has no open device")))?;
    Ok(Call::vector(device, vector).with(Reg::A1, request))
}

fn begin(os: &mut Context, request: Ptr<IORequest>, flags: u8) -> Result<Call> {
    os.set(request.flags(), flags);
    os.set(request.message().node().kind(), NT_MESSAGE);
    device_call(os, request, DEV_BEGINIO)
}

fn do_io(os: &mut Context, request: Ptr<IORequest>) -> Result<Flow<i32>> {
    Ok(Flow::call(begin(os, request, IOF_QUICK)?, RequestAwaited(request)))
}

fn send_io(os: &mut Context, request: Ptr<IORequest>) -> Result<Flow<()>> {
    Ok(Flow::call(begin(os, request, 0)?, RequestSent()))
}

fn abort_io(os: &mut Context, request: Ptr<IORequest>) -> Result<Flow<i32>> {
    Ok(Flow::call(device_call(os, request, DEV_ABORTIO)?, RequestAborted()))
}

fn is_quick(os: &Context, request: Ptr<IORequest>) -> bool {
    os.get(request.flags()) & IOF_QUICK != 0
}

fn check_io(os: &mut Context, request: Ptr<IORequest>) -> Ptr<IORequest> {
    let is_done = is_quick(os, request) || os.get(request.message().node().kind()) != NT_MESSAGE;
    if is_done { request } else { Ptr::NULL }
}

fn wait_io(os: &mut Context, request: Ptr<IORequest>) -> Result<Flow<i32>> {
    let (node, port) = (request.message().node(), os.get(request.message().reply_port()));
    if check_io(os, request).is_null() {
        return Ok(Flow::wait(ports::signal_of(os, port), RequestAwaited(request)));
    }
    // Programs wait for requests that they never sent, or whose reply they have already taken.
    if !is_quick(os, request) && !port.is_null() && lists::nodes(os, port.messages())?.contains(&node) {
        lists::remove(os, node);
    }
    Ok(Flow::Done(os.get(request.error()).into()))
}

/// Ends a ROM device's Open: the request now belongs to this unit of the device in A6.
pub fn opened<T, U>(os: &mut Context, request: Ptr<T>, unit: Ptr<U>) {
    let (request, device) = (request.cast::<IORequest>(), os.reg::<Ptr<Library>>(Reg::A6));
    os.add(device.open_count(), 1);
    os.set(request.device(), device);
    os.set(request.unit(), unit.cast());
    os.set(request.error(), 0);
    os.set(request.message().node().kind(), NT_REPLYMSG);
}

/// Ends a ROM device's Open with an error.
pub fn refuse<T>(os: &mut Context, request: Ptr<T>, error: i8) {
    let request = request.cast::<IORequest>();
    os.set(request.error(), error);
    os.set(request.device(), Ptr::NULL);
}

/// Ends a ROM device's Close, and gives its result.
pub fn closed<T>(os: &mut Context, request: Ptr<T>) -> Bptr {
    let (request, device) = (request.cast::<IORequest>(), os.reg::<Ptr<Library>>(Reg::A6));
    os.set(device.open_count(), os.get(device.open_count()).saturating_sub(1));
    os.set(request.device(), Ptr::at(u32::MAX));
    os.set(request.unit(), Ptr::at(u32::MAX));
    Bptr::NULL
}

/// Starts a BeginIO, and gives the command.
pub fn accept<T>(os: &mut Context, request: Ptr<T>) -> u16 {
    let request = request.cast::<IORequest>();
    os.set(request.message().node().kind(), NT_MESSAGE);
    os.set(request.error(), 0);
    os.get(request.command())
}

/// Marks a request that BeginIO cannot finish, so that [`complete`] replies to it.
pub fn defer<T>(os: &mut Context, request: Ptr<T>) {
    os.clear_bits(request.cast::<IORequest>().flags(), IOF_QUICK);
}

/// Finishes a request, from a task or an interrupt. It must be on no list.
pub fn complete<T>(os: &mut Context, request: Ptr<T>, error: i8) -> Result<()> {
    let request = request.cast::<IORequest>();
    os.set(request.error(), error);
    if is_quick(os, request) { Ok(()) } else { ports::reply(os, request.message()) }
}
