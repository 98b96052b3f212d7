//! Requests that a device holds, and the events that wait for them.

use std::collections::VecDeque;

use spellbound_amiga::exec::*;

use super::input_events;
use super::input_events::{InputEvent, Report};
use crate::exec::io;
use crate::prelude::*;

/// Requests in the order of their arrival.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Queue<P = Ptr<IOStdReq>>(VecDeque<P>);

impl<P: Copy + Eq> Queue<P> {
    /// Adds a request at the end. One that is already queued moves there.
    pub fn push(&mut self, request: P) {
        self.remove(request);
        self.0.push_back(request);
    }

    pub fn first(&self) -> Option<P> {
        self.0.front().copied()
    }

    pub fn pop(&mut self) -> Option<P> {
        self.0.pop_front()
    }

    /// Says whether it was there.
    pub fn remove(&mut self, request: P) -> bool {
        self.0.iter().position(|&held| held == request).and_then(|index| self.0.remove(index)).is_some()
    }

    pub fn take(&mut self) -> Vec<P> {
        self.0.drain(..).collect()
    }

    pub fn all(&self) -> Vec<P> {
        self.0.iter().copied().collect()
    }
}

pub fn complete_all<T>(os: &mut Context, requests: Vec<Ptr<T>>, error: i8) -> Result<()> {
    requests.into_iter().try_for_each(|request| io::complete(os, request, error))
}

/// Ends an `AbortIO`. `was_held` says whether the device has just removed the request from its queue.
pub fn aborted<T>(os: &mut Context, request: Ptr<T>, was_held: bool) -> Result<i32> {
    if was_held {
        io::complete(os, request, IOERR_ABORTED)?;
    }
    Ok(if was_held { 0 } else { -1 })
}

/// The events of the keyboard or of a game port, and the requests to read them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EventStream {
    pub reports: VecDeque<Report>,
    pub readers: Queue,
    pub stopped: bool,
}

/// Finds an [`EventStream`] in the OS's state.
pub trait Locate: for<'a> Fn(&'a mut super::State) -> &'a mut EventStream {}
impl<F: for<'a> Fn(&'a mut super::State) -> &'a mut EventStream> Locate for F {}

/// The most unread events. Later ones are lost, as with a full type-ahead buffer.
const BUFFERED: usize = 32;

pub fn post(os: &mut Context, stream: impl Locate, report: Report) -> Result<()> {
    let reports = &mut stream(&mut os.state.devices).reports;
    if reports.len() < BUFFERED {
        reports.push_back(report);
    }
    serve_readers(os, &stream)
}

pub fn read(os: &mut Context, stream: impl Locate, request: Ptr<IOStdReq>) -> Result<()> {
    if os.get(request.length()) < InputEvent::SIZE {
        return io::complete(os, request, IOERR_BADLENGTH);
    }
    let EventStream { reports, readers, stopped } = stream(&mut os.state.devices);
    readers.push(request);
    if reports.is_empty() || *stopped {
        io::defer(os, request);
    }
    serve_readers(os, &stream)
}

fn serve_readers(os: &mut Context, stream: &impl Locate) -> Result<()> {
    loop {
        let EventStream { reports, readers, stopped } = stream(&mut os.state.devices);
        let Some(request) = (!reports.is_empty() && !*stopped).then(|| readers.pop()).flatten() else { return Ok(()) };
        let waiting = reports.len();
        let count = waiting.min((os.get(request.length()) / InputEvent::SIZE) as usize);
        let reports: Vec<_> = stream(&mut os.state.devices).reports.drain(..count).collect();
        input_events::write_chain(os, os.get(request.data()).cast(), &reports);
        os.set(request.actual(), count as u32 * InputEvent::SIZE);
        io::complete(os, request, 0)?;
    }
}

/// Serves one of exec's standard commands on a stream, and gives its error.
pub fn standard_command(os: &mut Context, stream: impl Locate, command: u16) -> Result<i8> {
    let held = stream(&mut os.state.devices);
    let mut flushed = Vec::new();
    match command {
        CMD_RESET => flushed = std::mem::take(held).readers.take(),
        CMD_CLEAR => held.reports.clear(),
        CMD_STOP | CMD_START => held.stopped = command == CMD_STOP,
        CMD_FLUSH => flushed = held.readers.take(),
        _ => return Ok(IOERR_NOCMD),
    }
    complete_all(os, flushed, IOERR_ABORTED)?;
    serve_readers(os, &stream).map(|()| 0)
}
