//! GDB's remote protocol, over any pair of streams. docs/guide/gdb.md describes it.

mod arch;
mod elf;
mod running;
mod target;

use std::io::{self, BufWriter, Write};

use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine as State;
use gdbstub::stub::{DisconnectReason, GdbStub, GdbStubError, SingleThreadStopReason};

use super::{Debugger, Error, Outcome};
use target::Stub;

/// GDB sends memory in packets of up to this size.
const PACKET_SIZE: usize = 0x4000;

struct Link<'a>(BufWriter<&'a mut dyn Write>);

impl Connection for Link<'_> {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.0.write_all(&[byte])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Link<'_> {
    /// Has GDB show a line while the guest runs, for which the crate has no call.
    fn tell(&mut self, line: &str) -> io::Result<()> {
        self.send(&format!("O{}", crate::calls::Bytes(format!("{line}\n").into_bytes())))
    }

    fn send(&mut self, body: &str) -> io::Result<()> {
        write!(self.0, "${body}#{:02x}", body.bytes().fold(0, u8::wrapping_add))
    }
}

impl Debugger<'_> {
    /// Obeys GDB until it detaches, or `input` ends.
    ///
    /// Nothing is read while the guest runs, so GDB's Ctrl-C must come through [`Host::take_interrupt`](super::Host).
    pub fn serve_gdb(&mut self, input: &mut dyn Iterator<Item = u8>, output: &mut dyn Write) -> Outcome {
        let builder = GdbStub::builder(Link(BufWriter::new(output))).packet_buffer_size(PACKET_SIZE);
        let gdb = builder.build().map_err(|error| error.to_string())?;
        match converse(gdb, &mut Stub::new(self), input) {
            Err(error) if !error.is_connection_error() => {
                Err(Error::Refused(format!("what connected does not speak GDB's protocol: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// What `act` would have printed.
    fn overhear<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> (T, Vec<String>) {
        self.overheard = Some(Vec::new());
        (act(self), self.overheard.take().unwrap_or_default())
    }
}

fn converse<'d, 'h>(
    gdb: GdbStub<Stub<'d, 'h>, Link>,
    stub: &mut Stub<'d, 'h>,
    input: &mut dyn Iterator<Item = u8>,
) -> Result<(), GdbStubError<std::convert::Infallible, io::Error>> {
    let mut state = gdb.run_state_machine(stub)?;
    while !stub.debugger.has_quit() {
        state = match state {
            State::Idle(mut gdb) => match gdb.borrow_conn().flush().ok().and_then(|()| input.next()) {
                Some(byte) => gdb.incoming_data(stub, byte)?,
                None => break,
            },
            State::Running(mut gdb) => {
                // GDB may be waiting to hear that its order has arrived.
                gdb.borrow_conn().flush().ok();
                let (reason, lines) = stub.run();
                lines.iter().try_for_each(|line| gdb.borrow_conn().tell(line)).ok();
                gdb.report_stop(stub, reason)?
            }
            State::CtrlCInterrupt(gdb) => gdb.interrupt_handled(stub, None::<SingleThreadStopReason<u32>>)?,
            State::Disconnected(mut gdb) => {
                // GDB waits for an answer to `vKill`, which the crate does not give.
                if gdb.get_reason() == DisconnectReason::Kill {
                    gdb.borrow_conn().send("OK").ok();
                }
                break;
            }
        };
    }
    Ok(())
}
