//! `debug --gdb`: the socket through which GDB drives the debugger.

use std::io::{self, BufReader, Read};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use spellbound_debug::debugger::{Debugger, Host};
use spellbound_driver::Error;
use spellbound_driver::debug::{Interpreter, gdb};

use crate::signals::EndAtOnce;
use crate::streams;

const CTRL_C: u8 = 3;
/// How many bytes may wait for a debugger that is busy.
const BACKLOG: usize = 1 << 16;

pub struct Server {
    listener: TcpListener,
    /// It is set when GDB wants the run to stop, or has gone.
    pub interrupt: Arc<AtomicBool>,
}

fn broken(error: io::Error) -> Error {
    Error::input(format!("--gdb: {error}"))
}

impl Server {
    /// Listens only on loopback, since `monitor` reads and writes the user's files.
    pub fn listen(port: u16) -> Result<Self, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Error::input(format!("--gdb: cannot listen on port {port}: {error}; 0 picks a free one"))
        })?;
        Ok(Self { listener, interrupt: Arc::default() })
    }

    /// Waits for one GDB, and serves it until it leaves.
    pub fn serve(self, debugger: &mut Debugger<impl Host>, interpreter: &mut Interpreter) -> Result<(), Error> {
        // Nothing polls for signals while `accept` blocks, so until GDB connects they end the program at once.
        let is_waiting = EndAtOnce::on_any()?;
        let address = self.listener.local_addr().map_err(broken)?;
        streams::say(format_args!("waiting for GDB: target remote {address}"));
        let (socket, _) = self.listener.accept().map_err(broken)?;
        drop(self.listener);
        socket.set_nodelay(true).map_err(broken)?;

        let (sender, receiver) = mpsc::sync_channel(BACKLOG);
        let served = thread::scope(|scope| {
            scope.spawn(|| read(&socket, sender, &self.interrupt));
            let mut input = std::iter::from_fn(move || {
                is_waiting.set(true);
                let byte = receiver.recv().ok();
                is_waiting.set(false);
                byte
            });
            let served = gdb::serve(debugger, interpreter, &mut input, &mut &socket);
            socket.shutdown(Shutdown::Both).ok();
            served
        });
        served.map_err(|error| Error::input(format!("--gdb: {error}")))
    }
}

/// Passes GDB's packets on. A Ctrl-C between two of them sets `interrupt`, since nothing is read during a run.
fn read(socket: &TcpStream, packets: mpsc::SyncSender<u8>, interrupt: &AtomicBool) {
    let mut is_in_packet = false;
    for byte in BufReader::new(socket).bytes().map_while(Result::ok) {
        is_in_packet = byte == b'$' || is_in_packet && byte != b'#';
        if byte == CTRL_C && !is_in_packet {
            interrupt.store(true, Ordering::Relaxed);
        } else if packets.send(byte).is_err() {
            break;
        }
    }
    interrupt.store(true, Ordering::Relaxed);
}
