//! Runs of calls to other libraries. Intuition draws and arranges layers through their jump tables, as Kickstart's does,
//! and any of those calls may wait for a lock or the Blitter.

use std::collections::{BTreeMap, VecDeque};

use super::INTUITION;
use crate::call::{Routine, Step};
use crate::exec::memory;
use crate::graphics::raster_types::RastPort;
use crate::layers::LAYERS;
use crate::modules::{GRAPHICS, Module};
use crate::prelude::*;

declare! {
    routines of INTUITION {
        200 ObeyOrders(run: u32 = D0) -> Bits = obey_orders;
    }
    steps {
        OrderObeyed(run: u32) -> Bits = order_obeyed;
    }
}

const LONGEST_RUN: usize = 1 << 14;
pub const H_ENTRY: u32 = 8;

/// The offsets of what Intuition calls.
#[allow(non_upper_case_globals)]
pub mod vectors {
    pub const BltBitMap: i16 = -30;
    pub const TextLength: i16 = -54;
    pub const Text: i16 = -60;
    pub const Move: i16 = -240;
    pub const Draw: i16 = -246;
    pub const WaitTOF: i16 = -270;
    pub const RectFill: i16 = -306;
    pub const BltPattern: i16 = -312;
    pub const LockLayerRom: i16 = -432;
    pub const UnlockLayerRom: i16 = -438;
    pub const BltBitMapRastPort: i16 = -606;
    pub const EraseRect: i16 = -810;
    pub const SetABPenDrMd: i16 = -894;
    pub const ScrollRasterBF: i16 = -1002;

    pub const InitLayers: i16 = -30;
    pub const UpfrontLayer: i16 = -48;
    pub const BehindLayer: i16 = -54;
    pub const BeginUpdate: i16 = -78;
    pub const EndUpdate: i16 = -84;
    pub const DeleteLayer: i16 = -90;
    pub const MoveLayerInFrontOf: i16 = -168;
    pub const InstallClipRegion: i16 = -174;
    pub const MoveSizeLayer: i16 = -180;
    pub const CreateUpfrontHookLayer: i16 = -186;
    pub const InstallLayerInfoHook: i16 = -204;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    address: Ptr,
    registers: Vec<(Reg, u32)>,
    /// Where its result goes, or NULL.
    result: Ptr<u32>,
}

impl Order {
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
pub struct Orders {
    calls: VecDeque<Order>,
    /// Blocks to free at the end.
    scratch: Vec<(Ptr, u32)>,
    /// The function's result, if it is not that of the last call.
    result: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    runs: BTreeMap<u32, Orders>,
    started: u32,
}

impl Orders {
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.scratch.is_empty()
    }

    /// A call of any code. D0 holds the result of the call before, unless it is given another value.
    pub fn add(&mut self, address: Ptr) -> &mut Order {
        let last = self.calls.len();
        self.calls.push_back(Order { address, registers: Vec::new(), result: Ptr::NULL });
        &mut self.calls[last]
    }

    pub fn call(&mut self, os: &Context, module: &Module, offset: i16) -> &mut Order {
        let base = os.base(module);
        self.add(base.before(offset.unsigned_abs().into())).with(Reg::A6, base)
    }

    /// A call of a `struct Hook`, as `CallHookPkt` makes it.
    pub fn hook(&mut self, os: &Context, hook: Ptr, object: impl Value, message: impl Value) -> &mut Order {
        self.add(os.get(hook.after(H_ENTRY))).with(Reg::A0, hook).with(Reg::A2, object).with(Reg::A1, message)
    }

    pub fn graphics(&mut self, os: &Context, offset: i16) -> &mut Order {
        self.call(os, &GRAPHICS, offset)
    }

    /// A call to graphics.library with a rastport in A1.
    pub fn draw(&mut self, os: &Context, offset: i16, rast_port: Ptr<RastPort>) -> &mut Order {
        self.graphics(os, offset).with(Reg::A1, rast_port)
    }

    pub fn layers(&mut self, os: &Context, offset: i16) -> &mut Order {
        self.call(os, &LAYERS, offset)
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
        if self.calls.len() > LONGEST_RUN {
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
        os.state.intuition.orders.runs.insert(run, self);
        Call::to(ObeyOrders.address()).with(Reg::D0, run)
    }
}

fn new_run(os: &mut Context) -> u32 {
    let state = &mut os.state.intuition.orders;
    state.started = state.started.wrapping_add(1);
    state.started
}

fn obey_orders(os: &mut Context, run: u32) -> Result<Flow<Bits>> {
    let orders = os.state.intuition.orders.runs.remove(&run).unwrap_or_default();
    next(os, run, orders, 0)
}

fn next<R: Value>(os: &mut Context, run: u32, orders: Orders, last_result: u32) -> Result<Flow<R>> {
    let Some(order) = orders.calls.front() else {
        orders.scratch.into_iter().try_for_each(|(memory, size)| memory::free(os, memory, size))?;
        return Ok(Flow::Done(R::from_raw(orders.result.unwrap_or(last_result))));
    };
    let call = Call::to(order.address).with(Reg::D0, last_result);
    let call = order.registers.iter().fold(call, |call, &(reg, value)| call.with(reg, value));
    os.state.intuition.orders.runs.insert(run, orders);
    Ok(Flow::Call(call, OrderObeyed(run).resume()))
}

fn order_obeyed(os: &mut Context, run: u32) -> Result<Flow<Bits>> {
    let mut orders = os.state.intuition.orders.runs.remove(&run).unwrap_or_default();
    let result = os.returned.d0();
    if let Some(place) = orders.calls.pop_front().and_then(|order| order.result.non_null()) {
        os.set(place, result);
    }
    next(os, run, orders, result)
}
