//! Queues of calls to other libraries. Intuition draws and arranges layers through their jump tables, as Kickstart's
//! does, and any of those calls may wait for a lock or the Blitter.

use std::collections::{BTreeMap, VecDeque};

use super::INTUITION;
use crate::call::{Routine, Step};
use crate::exec::memory;
use crate::graphics::raster_types::RastPort;
use crate::layers::LAYERS;
use crate::modules::{GRAPHICS, Module};
use crate::prelude::*;
use crate::utility::Hook;

declare! {
    routines of INTUITION {
        200 RunCallQueue(run: u32 = D0) -> Bits = run_queue;
    }
    steps {
        QueuedCallReturned as "OrderObeyed" (run: u32) -> Bits = queued_call_returned;
    }
}

const MAX_CALLS: usize = 1 << 14;

/// The LVOs of the functions that Intuition calls in graphics.library and layers.library.
pub mod lvo {
    pub use crate::graphics::blt_bitmap::{BltBitMap, BltBitMapRastPort, ScrollRasterBF};
    pub use crate::graphics::layer_rom::{LockLayerRom, UnlockLayerRom};
    pub use crate::graphics::lines::Draw;
    pub use crate::graphics::load_view::WaitTOF;
    pub use crate::graphics::rastport::{Move, SetABPenDrMd};
    pub use crate::graphics::rect_fill::{BltPattern, EraseRect, RectFill};
    pub use crate::graphics::text::Text;
    pub use crate::graphics::text_extent::TextLength;
    pub use crate::layers::layer_info::{InitLayers, InstallLayerInfoHook};
    pub use crate::layers::stack::{
        BehindLayer, CreateUpfrontHookLayer, DeleteLayer, MoveLayerInFrontOf, MoveSizeLayer, UpfrontLayer,
    };
    pub use crate::layers::update::{BeginUpdate, EndUpdate, InstallClipRegion};
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QueuedCall {
    address: Ptr,
    registers: Vec<(Reg, u32)>,
    /// Where its result goes, or NULL.
    result: Ptr<u32>,
}

impl QueuedCall {
    pub fn with(&mut self, reg: Reg, value: impl Value) -> &mut Self {
        self.registers.push((reg, value.raw()));
        self
    }

    /// Gives D0, D1 and so on these values.
    pub fn data<const N: usize>(&mut self, values: [i32; N]) -> &mut Self {
        use Reg::*;
        self.registers.extend([D0, D1, D2, D3, D4, D5, D6, D7].into_iter().zip(values.map(Value::raw)));
        self
    }

    pub fn store<T>(&mut self, at: Ptr<Ptr<T>>) {
        self.result = at.cast();
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CallQueue {
    calls: VecDeque<QueuedCall>,
    /// Blocks to free at the end.
    scratch: Vec<(Ptr, u32)>,
    /// The function's result, if it is not that of the last call.
    result: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    runs: BTreeMap<u32, CallQueue>,
    started: u32,
}

impl CallQueue {
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.scratch.is_empty()
    }

    /// A call of any code. D0 holds the result of the call before, unless it is given another value.
    pub fn add(&mut self, address: Ptr) -> &mut QueuedCall {
        let last = self.calls.len();
        self.calls.push_back(QueuedCall { address, registers: Vec::new(), result: Ptr::NULL });
        &mut self.calls[last]
    }

    pub fn call(&mut self, os: &Context, module: &Module, lvo: i16) -> &mut QueuedCall {
        let base = os.base(module);
        self.add(base.before(lvo.unsigned_abs().into())).with(Reg::A6, base)
    }

    /// A call of a `struct Hook`, as `CallHookPkt` makes it.
    pub fn hook(&mut self, os: &Context, hook: Ptr, object: impl Value, message: impl Value) -> &mut QueuedCall {
        self.add(os.get(hook.cast::<Hook>().entry())).with(Reg::A0, hook).with(Reg::A2, object).with(Reg::A1, message)
    }

    pub fn graphics(&mut self, os: &Context, lvo: i16) -> &mut QueuedCall {
        self.call(os, &GRAPHICS, lvo)
    }

    /// A call to graphics.library with a rastport in A1.
    pub fn draw(&mut self, os: &Context, lvo: i16, rast_port: Ptr<RastPort>) -> &mut QueuedCall {
        self.graphics(os, lvo).with(Reg::A1, rast_port)
    }

    pub fn layers(&mut self, os: &Context, lvo: i16) -> &mut QueuedCall {
        self.call(os, &LAYERS, lvo)
    }

    /// One of Intuition's own routines, for work that depends on the calls before it.
    pub fn routine(&mut self, routine: &Routine, subject: impl Value) {
        self.add(routine.address()).with(Reg::A0, subject);
    }

    /// Memory that lasts until the last call is over.
    pub fn scratch<T: Layout>(&mut self, os: &mut Context) -> Result<Ptr<T>> {
        self.scratch_bytes(os, T::SIZE).map(Ptr::cast)
    }

    pub fn scratch_bytes(&mut self, os: &mut Context, size: u32) -> Result<Ptr> {
        if self.calls.len() > MAX_CALLS {
            return Err(Fault::misuse("the list of things to draw has no end"));
        }
        let memory = memory::require(os, size)?;
        self.scratch.push((memory, size));
        Ok(memory)
    }

    /// A copy of a rastport, whose pens and position can be changed without its owner seeing.
    pub fn borrow(&mut self, os: &mut Context, rast_port: Ptr<RastPort>) -> Result<Ptr<RastPort>> {
        let (copy, bytes) = (self.scratch::<RastPort>(os)?, os.read_block(rast_port.cast(), RastPort::SIZE)?);
        os.write_block(copy.cast(), &bytes);
        Ok(copy)
    }

    /// Makes the calls, and ends the function with this result.
    pub fn run<R: Value>(self, os: &mut Context, result: R) -> Result<Flow<R>> {
        Self { result: Some(result.raw()), ..self }.run_for_result(os)
    }

    /// Makes the calls, and ends the function with the result of the last.
    pub fn run_for_result<R: Value>(self, os: &mut Context) -> Result<Flow<R>> {
        let run = new_run(os);
        next(os, run, self, 0)
    }

    /// One call that makes them all, for a function that goes on at a step. Its result is that of the last.
    pub fn into_call(self, os: &mut Context) -> Call {
        let run = new_run(os);
        os.state.intuition.call_queues.runs.insert(run, self);
        Call::to(RunCallQueue.address()).with(Reg::D0, run)
    }
}

fn new_run(os: &mut Context) -> u32 {
    let state = &mut os.state.intuition.call_queues;
    state.started = state.started.wrapping_add(1);
    state.started
}

fn run_queue(os: &mut Context, run: u32) -> Result<Flow<Bits>> {
    let queue = os.state.intuition.call_queues.runs.remove(&run).unwrap_or_default();
    next(os, run, queue, 0)
}

fn next<R: Value>(os: &mut Context, run: u32, queue: CallQueue, last_result: u32) -> Result<Flow<R>> {
    let Some(queued) = queue.calls.front() else {
        queue.scratch.into_iter().try_for_each(|(memory, size)| memory::free(os, memory, size))?;
        return Ok(Flow::Done(R::from_raw(queue.result.unwrap_or(last_result))));
    };
    let call = Call::to(queued.address).with(Reg::D0, last_result);
    let call = queued.registers.iter().fold(call, |call, &(reg, value)| call.with(reg, value));
    os.state.intuition.call_queues.runs.insert(run, queue);
    Ok(Flow::Call(call, QueuedCallReturned(run).resume()))
}

fn queued_call_returned(os: &mut Context, run: u32) -> Result<Flow<Bits>> {
    let mut queue = os.state.intuition.call_queues.runs.remove(&run).unwrap_or_default();
    let result = os.returned.d0();
    if let Some(place) = queue.calls.pop_front().and_then(|queued| queued.result.non_null()) {
        os.set(place, result);
    }
    next(os, run, queue, result)
}
