//! Holding a function back until its layers are unlocked and the Blitter is idle.
//!
//! A function that has to wait has done nothing yet, so it simply starts again afterwards.

use spellbound_amiga::exec::SignalSemaphore;

use super::canvas::Canvas;
use super::draw_job;
use super::draw_job::{DrawJob, JobResult};
use super::raster_types::RastPort;
use crate::call::Step;
use crate::exec::semaphores;
use crate::exec::semaphores::ObtainSemaphore;
use crate::modules::{GRAPHICS, Module};
use crate::prelude::*;
use crate::rom::{Code, RomStub};

declare! {
    steps {
        BlitterIdle(function: Ptr) -> () = |_, function| Flow::Jump(function);
        LayerLocked(function: Ptr, lock: Ptr<SignalSemaphore>) -> i32
            = |_, function, lock| Flow::call(Call::to(function), LockedCallDone(lock));
        LockedCallDone(lock: Ptr<SignalSemaphore>) -> i32 = locked_call_done;
    }
}

fn locked_call_done(os: &mut Context, lock: Ptr<SignalSemaphore>) -> Result<i32> {
    // The semaphore is checked first, because the function may have been `DeleteLayer`, which frees it.
    if os.get(lock.owner()) == os.this_task() {
        semaphores::release(os, lock)?;
    }
    Ok(os.returned.d0())
}

/// What a function waits for before it starts.
pub struct Guard {
    function: Ptr,
    /// In the order in which they must be obtained.
    locks: Vec<Ptr<SignalSemaphore>>,
    idle: bool,
}

impl Guard {
    pub fn new(module: &Module, lvo: i16, locks: Vec<Ptr<SignalSemaphore>>) -> Self {
        Self { function: RomStub::Function { slot: module.slot, lvo }.address(), locks, idle: false }
    }

    /// For a function of graphics.library that uses these rastports.
    pub fn of(os: &Context, lvo: i16, rastports: &[Ptr<RastPort>]) -> Self {
        let mut layers: Vec<_> = rastports.iter().filter_map(|rp| os.get(rp.layer()).non_null()).collect();
        layers.dedup();
        let info = layers.get(1).and_then(|layer| os.get(layer.layer_info()).non_null());
        let locks = info.map(|info| info.lock()).into_iter().chain(layers.iter().map(|layer| layer.lock()));
        Self::new(&GRAPHICS, lvo, locks.collect())
    }

    /// Waits for the Blitter too, for a function that reads or writes pixels itself.
    pub fn with_idle_blitter(self) -> Self {
        Self { idle: true, ..self }
    }

    pub fn run<R: JobResult>(
        self,
        os: &mut Context,
        body: impl FnOnce(&mut Context, &mut DrawJob) -> Result<R>,
    ) -> Result<Flow<R>> {
        let task = os.this_task();
        let wanted: Vec<_> = self.locks.iter().filter(|lock| os.get(lock.owner()) != task).collect();
        if !os.in_supervisor_mode() && wanted.iter().any(|lock| os.get(lock.queue_count()) != -1) {
            let obtain = Call::vector(os.sys(), ObtainSemaphore).with(Reg::A0, *wanted[0]);
            return Ok(Flow::Call(obtain, LayerLocked(self.function, *wanted[0]).resume()));
        }
        if self.idle && draw_job::blitter_is_busy(os) {
            return Ok(Flow::Call(Call::to(Code::WaitBlit.address()), BlitterIdle(self.function).resume()));
        }
        let mut job = DrawJob::holding(self.locks);
        let result = body(os, &mut job)?;
        job.run(os, result)
    }
}

/// Runs a function that draws by adding to a job.
pub fn draw<R: JobResult>(
    os: &mut Context,
    lvo: i16,
    rp: Ptr<RastPort>,
    body: impl FnOnce(&mut Context, &Canvas, &mut DrawJob) -> Result<R>,
) -> Result<Flow<R>> {
    Guard::of(os, lvo, &[rp]).run(os, |os, job| body(os, &Canvas::of(os, rp)?, job))
}

/// Runs a function that touches pixels itself.
pub fn touch<R: JobResult>(
    os: &mut Context,
    lvo: i16,
    rp: Ptr<RastPort>,
    body: impl FnOnce(&mut Context, &Canvas, &mut DrawJob) -> Result<R>,
) -> Result<Flow<R>> {
    Guard::of(os, lvo, &[rp]).with_idle_blitter().run(os, |os, job| body(os, &Canvas::of(os, rp)?, job))
}
