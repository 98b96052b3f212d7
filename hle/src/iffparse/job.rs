//! A function's work, as a list of operations on its caller's stack.

use super::types::*;
use super::{context, handle, handlers, parse_iff, stream, write};
use crate::call::Step;
use crate::prelude::*;
use crate::utility::Hook;

declare! {
    steps {
        IffHookReturned() -> i32 = hook_returned;
    }
}

pub type Job = Ptr<IffJob>;

/// The size of `to_do`, which the deepest nesting of operations does not reach.
const MAX_PENDING: u8 = 12;
/// After this many operations with no call, the rest of the machine gets a turn.
const MAX_IN_A_ROW: u32 = 256;
const CLOCKS_PER_OPERATION: u32 = 100;

layout! {
    /// `message` is what a hook is given, and `header` a chunk's identifier, size and type as they are in the stream.
    /// `item` belongs to the job until it is stored in `chunk`. `hook_error` is the result if the hook that is running
    /// fails, or 0. `mode`, `array` and `count` are the function's own. `to_do` is a stack of `pending` operations, and
    /// `rescue` is one more than the operation that follows a failure, or 0.
    IffJob[84] {
        0 iff: Iff,
        4 message: IFFStreamCmd,
        16 id: u32,
        20 size: u32,
        24 kind: u32,
        28 item: Item,
        32 chunk: Chunk,
        36 hook_error: i32,
        40 result: i32,
        44 mode: u32,
        48 array: Ptr<u32>,
        52 count: u32,
        56 handler: ChunkHandler,
        68 pending: u8,
        69 rescue: u8,
        72 to_do: u8,
    }
}

/// How an operation ends.
pub enum Next {
    Continue,
    /// The job fails with this error if the hook's answer is not 0. With no error, the answer is the next operation's.
    Call(Call, Option<i32>),
    /// The rest of the operations are dropped.
    Finish(i32),
}

macro_rules! operations {
    ($($name:ident = $function:path,)*) => {
        /// Their numbers end up in guest memory, so new ones go last.
        #[derive(Clone, Copy)]
        pub enum Op {
            $($name,)*
        }
        const OPERATIONS: &[fn(&mut Context, Job) -> Result<Next>] = &[$($function,)*];
    };
}

operations! {
    Open = handle::open,
    Opened = handle::opened,
    Close = handle::close,
    Abandon = handle::abandon,
    Free = handle::free,
    Store = context::store,
    Purge = context::purge,
    Drop = context::drop_chunk,
    Install = handlers::install,
    InstallEach = handlers::install_each,
    Entered = handlers::entered,
    Leaving = handlers::leaving,
    Answered = handlers::answered,
    Parse = parse_iff::parse,
    Stepped = parse_iff::stepped,
    ReadHeader = parse_iff::header,
    HeaderRead = parse_iff::header_read,
    TypeRead = parse_iff::type_read,
    Read = parse_iff::data,
    Leave = parse_iff::leave,
    Skip = stream::skip,
    Flush = stream::flush,
    Flushed = stream::flushed,
    WriteHeader = write::header,
    SendHeader = write::send_header,
    Write = write::data,
    End = write::end,
    WriteSize = write::size,
    SeekToEnd = write::seek_to_end,
    Pad = write::pad,
    Transferred = context::transferred,
}

/// A job on top of the stack, which [`run`] takes down.
pub fn new(os: &mut Context, iff: Iff) -> Job {
    let job = os.reserve::<IffJob>(IffJob::SIZE);
    os.clear(job, IffJob::SIZE);
    os.set(job.iff(), iff);
    job
}

/// Puts operations before those that are pending.
pub fn then(os: &mut Context, job: Job, operations: &[Op]) {
    for &operation in operations.iter().rev() {
        let pending = os.get(job.pending()).min(MAX_PENDING - 1);
        os.set(job.to_do().index(pending.into()), operation as u8);
        os.set(job.pending(), pending + 1);
    }
}

pub fn continue_with(os: &mut Context, job: Job, operations: &[Op]) -> Result<Next> {
    then(os, job, operations);
    Ok(Next::Continue)
}

pub fn on_failure(os: &mut Context, job: Job, operation: Op) {
    os.set(job.rescue(), operation as u8 + 1);
}

/// A call of a hook, whose message starts with this command.
pub fn hook_call(os: &mut Context, job: Job, hook: Ptr<Hook>, object: impl Value, command: u32) -> Call {
    os.set(job.message().command(), command);
    Call::to(os.get(hook.entry())).with(Reg::A0, hook).with(Reg::A2, object).with(Reg::A1, job.message())
}

pub fn run(os: &mut Context, job: Job, operations: &[Op]) -> Result<Flow<i32>> {
    then(os, job, operations);
    work(os, job)
}

/// Runs a job that needs nothing but its handle.
pub fn start(os: &mut Context, iff: Iff, operations: &[Op]) -> Result<Flow<i32>> {
    let job = new(os, iff);
    run(os, job, operations)
}

fn hook_returned(os: &mut Context) -> Result<Flow<i32>> {
    let job = os.sp::<IffJob>();
    let error = os.replace(job.hook_error(), 0);
    if error != 0 && os.returned.d0::<i32>() != 0 {
        finish(os, job, error);
    }
    work(os, job)
}

fn finish(os: &mut Context, job: Job, result: i32) {
    let rescue = os.replace(job.rescue(), 0);
    os.set(job.result(), result);
    os.set(job.to_do(), rescue.wrapping_sub(1));
    os.set(job.pending(), rescue.min(1));
}

fn work(os: &mut Context, job: Job) -> Result<Flow<i32>> {
    for _ in 0..MAX_IN_A_ROW {
        let Some(pending) = os.get(job.pending()).checked_sub(1) else {
            context::free_local_item(os, os.get(job.item()))?;
            os.release(IffJob::SIZE);
            return Ok(Flow::Done(os.get(job.result())));
        };
        os.set(job.pending(), pending);
        os.charge(CLOCKS_PER_OPERATION);
        let operation = OPERATIONS.get(usize::from(os.get(job.to_do().index(pending.into()))));
        let operation = operation.ok_or_else(|| Fault::misuse("a hook has overwritten the stack"))?;
        match operation(os, job)? {
            Next::Continue => {}
            Next::Finish(result) => finish(os, job, result),
            Next::Call(call, error) => {
                os.set(job.hook_error(), error.unwrap_or(0));
                return Ok(Flow::Call(call, IffHookReturned().resume()));
            }
        }
    }
    Ok(Flow::pause(IffHookReturned()))
}
