//! Drawing that takes more than one trap: blits to be started in turn, and hooks to be called.
//!
//! A function works out all its operations first, with its layers locked. The last blit is still running when it
//! returns, as with Kickstart.

use std::collections::VecDeque;

use spellbound_amiga::custom::dma::BBUSY;
use spellbound_amiga::custom::ptr::DMACONR;
use spellbound_amiga::exec::SignalSemaphore;

use super::blit::Blit;
use super::blit_registers;
use super::blit_registers::Registers;
use super::blitter::{DisownBlitter, OwnBlitter};
use super::raster_types::{BitMap, RastPort};
use super::rectangles::Rect;
use crate::call::{Resume, Step};
use crate::exec::semaphores;
use crate::layers::types::{BackFillMessage, Layer};
use crate::modules::GRAPHICS;
use crate::prelude::*;
use crate::rom::Code;
use crate::utility::Hook;

declare! {
    routines of GRAPHICS {
        40 CallC(routine: Ptr = A0, first: u32 = D0, second: u32 = D1) -> () = call_c;
        41 CalledC() -> () = |os: &mut Context| os.release(8);
    }
    steps {
        DrawingGoesOn() -> () = |os| resume(os, ());
        DrawingGoesOnTo(result: i32) -> i32 = resume;
    }
}

/// A call of a backfill hook.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HookCall {
    pub hook: Ptr,
    pub rp: Ptr<RastPort>,
    /// What the rastport's bitmap is for the length of the call.
    pub bitmap: Ptr<BitMap>,
    pub layer: Ptr<Layer>,
    pub bounds: Rect,
    pub offset: (i32, i32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum DrawOp {
    Start(Registers),
    /// Blits that the host carries out. All of their sources are read before any is drawn.
    Host(#[serde(deserialize_with = "crate::stored::validate")] Vec<Blit>),
    Hook(HookCall),
    HookDone(Ptr<RastPort>, Ptr<BitMap>),
    Routine(Ptr, [u32; 2]),
    Wait,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DrawJob {
    ops: VecDeque<DrawOp>,
    locks: Vec<Ptr<SignalSemaphore>>,
    owns_blitter: bool,
}

/// A function's result, which is carried to the end of its job.
pub trait JobResult: Sized {
    fn step(&self) -> Resume;
}

impl JobResult for () {
    fn step(&self) -> Resume {
        DrawingGoesOn().resume()
    }
}

impl JobResult for i32 {
    fn step(&self) -> Resume {
        DrawingGoesOnTo(*self).resume()
    }
}

pub fn blitter_is_busy(os: &Context) -> bool {
    os.get(DMACONR) & BBUSY != 0
}

/// Waits for the Blitter without leaving the handler, and so with interrupts held off.
pub fn finish_blit(os: &mut Context) {
    // The loop lasts longer than the largest blit. It is bounded because a blit whose DMA is off never ends.
    for _ in 0..50_000 {
        if !blitter_is_busy(os) {
            break;
        }
        os.board().spend(64);
    }
}

impl DrawJob {
    /// Adds a blit, which runs on the Blitter if that can reach the memory, and otherwise on the host.
    pub fn blit(&mut self, os: &Context, blit: Blit) {
        if blit.width <= 0 || blit.height <= 0 {
            return;
        }
        match blit_registers::plan(&blit, os.hardware.chip_ram) {
            Some(plan) => self.ops.extend(plan.into_iter().map(DrawOp::Start)),
            None => self.ops.push_back(DrawOp::Host(vec![blit])),
        }
    }

    /// Blits that may overlap each other's sources.
    pub fn blit_together(&mut self, blits: Vec<Blit>) {
        self.ops.push_back(DrawOp::Host(blits));
    }

    pub fn call_hook(&mut self, call: HookCall) {
        self.ops.push_back(DrawOp::Hook(call));
    }

    pub fn call_routine(&mut self, routine: Ptr, arguments: [u32; 2]) {
        self.ops.push_back(DrawOp::Routine(routine, arguments));
    }

    pub fn wait(&mut self) {
        self.ops.push_back(DrawOp::Wait);
    }

    /// A job that will hold these semaphores, which are free, for as long as it runs.
    pub fn holding(locks: Vec<Ptr<SignalSemaphore>>) -> Self {
        Self { locks, ..Self::default() }
    }

    /// Drops a semaphore whose memory has been freed, so that the job does not release it.
    pub fn forget(&mut self, lock: Ptr<SignalSemaphore>) {
        self.locks.retain(|&other| other != lock);
    }

    pub fn run<R: JobResult>(mut self, os: &mut Context, result: R) -> Result<Flow<R>> {
        let needed = !self.ops.is_empty() && !os.in_supervisor_mode();
        self.locks.retain(|&lock| needed && semaphores::attempt(os, lock, false));
        self.go_on(os, result)
    }

    fn go_on<R: JobResult>(mut self, os: &mut Context, result: R) -> Result<Flow<R>> {
        let Some(call) = self.advance(os) else {
            self.locks.into_iter().try_for_each(|lock| semaphores::release(os, lock))?;
            return Ok(Flow::Done(result));
        };
        // The stack pointer identifies the job, since no other suspended function has the same one.
        let key = os.sp();
        os.state.drawing.jobs.insert(key, self);
        Ok(Flow::Call(call, result.step()))
    }

    /// Works until guest code has to run.
    fn advance(&mut self, os: &mut Context) -> Option<Call> {
        let gfx = crate::graphics::gfx(os);
        loop {
            let wants_blitter = match self.ops.front() {
                Some(DrawOp::Start(_)) if !self.owns_blitter => {
                    !os.in_supervisor_mode() && os.get(gfx.blit_owner()) != os.this_task()
                }
                Some(DrawOp::Start(_) | DrawOp::Host(_) | DrawOp::Wait) => self.owns_blitter,
                _ => false,
            };
            if wants_blitter != self.owns_blitter {
                self.owns_blitter = wants_blitter;
                return Some(Call::vector(os.base(&GRAPHICS), if wants_blitter { OwnBlitter } else { DisownBlitter }));
            }
            if matches!(self.ops.front()?, DrawOp::Start(_) | DrawOp::Host(_) | DrawOp::Wait) && blitter_is_busy(os) {
                return Some(Call::to(Code::WaitBlit.address()));
            }
            match self.ops.pop_front()? {
                DrawOp::Start(registers) => registers.start(os),
                DrawOp::Host(mut blits) => {
                    blits.iter_mut().for_each(|blit| blit.fetch(os));
                    blits.into_iter().for_each(|blit| blit.run_on_host(os));
                }
                DrawOp::Hook(call) => return Some(self.enter_hook(os, call)),
                DrawOp::HookDone(rp, bitmap) => {
                    os.set(rp.bit_map(), bitmap);
                    os.release(BackFillMessage::SIZE);
                }
                DrawOp::Routine(routine, arguments) => return Some(c_call(routine, arguments)),
                DrawOp::Wait => {}
            }
        }
    }

    fn enter_hook(&mut self, os: &mut Context, call: HookCall) -> Call {
        self.ops.push_front(DrawOp::HookDone(call.rp, os.replace(call.rp.bit_map(), call.bitmap)));
        let message = os.reserve::<BackFillMessage>(BackFillMessage::SIZE);
        os.set(message.layer(), call.layer);
        call.bounds.write(os, message.bounds());
        os.set(message.offset_x(), call.offset.0);
        os.set(message.offset_y(), call.offset.1);
        let entry = Call::to(os.get(call.hook.cast::<Hook>().entry()));
        entry.with(Reg::A0, call.hook).with(Reg::A1, message).with(Reg::A2, call.rp)
    }
}

fn resume<R: JobResult>(os: &mut Context, result: R) -> Result<Flow<R>> {
    let key = os.sp();
    let lost = || Fault::misuse("the stack has moved under a drawing function");
    os.state.drawing.jobs.remove(&key).ok_or_else(lost)?.go_on(os, result)
}

/// A call of a routine that takes its arguments on the stack.
pub fn c_call(routine: Ptr, [first, second]: [u32; 2]) -> Call {
    Call::to(CallC.address()).with(Reg::A0, routine).with(Reg::D0, first).with(Reg::D1, second)
}

fn call_c(os: &mut Context, routine: Ptr, first: u32, second: u32) -> Flow<()> {
    [second, first, CalledC.address().address()].into_iter().for_each(|long| os.push(long));
    Flow::Jump(routine)
}
