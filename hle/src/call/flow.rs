//! What a handler returns: plain data that says where the CPU goes next.

use spellbound_amiga::{Ptr, Value};

use crate::board::Reg;
use crate::context::Context;
use crate::fault::Result;
use crate::rom::Code;

/// How a handler ends. `R` is the type of the function's result.
pub enum Flow<R> {
    /// Return to the caller with this in D0.
    Done(R),
    /// Call guest code, then go on at a step.
    Call(Call, Resume),
    /// Wait for any of these signals, then go on at a step.
    Wait(u32, Resume),
    /// Go to this address with the registers and the stack as they are. The function is over.
    Jump(Ptr),
}

impl<R> Flow<R> {
    pub fn call(call: Call, then: impl Step<Output = R>) -> Self {
        Self::Call(call, then.resume())
    }

    pub fn wait(signals: u32, then: impl Step<Output = R>) -> Self {
        Self::Wait(signals, then.resume())
    }

    /// Lets the machine run for a moment, interrupts included.
    pub fn pause(then: impl Step<Output = R>) -> Self {
        Self::call(Call::to(Code::Return.address()), then)
    }

    pub(super) fn map<T>(self, convert: impl FnOnce(R) -> T) -> Flow<T> {
        match self {
            Self::Done(result) => Flow::Done(convert(result)),
            Self::Call(call, resume) => Flow::Call(call, resume),
            Self::Wait(signals, resume) => Flow::Wait(signals, resume),
            Self::Jump(address) => Flow::Jump(address),
        }
    }
}

/// A subroutine call. The callee may change any register: the step that follows gets them all back.
pub struct Call {
    pub(super) address: Ptr,
    pub(super) registers: Vec<(Reg, u32)>,
}

impl Call {
    pub fn to(address: Ptr) -> Self {
        Self { address, registers: Vec::new() }
    }

    /// A call through a library's jump table, so that patches see it, with the base in A6.
    pub fn vector<T>(base: Ptr<T>, lvo: i16) -> Self {
        Self::to(base.before(lvo.unsigned_abs().into())).with(Reg::A6, base)
    }

    pub fn with(mut self, reg: Reg, value: impl Value) -> Self {
        self.registers.push((reg, value.raw()));
        self
    }
}

/// A named resume point with its local variables. `declare!` implements it.
pub trait Step {
    /// The result of the function that the step continues.
    type Output;
    fn resume(self) -> Resume;
}

/// A step as it is stored on the guest's stack.
pub struct Resume {
    pub id: u32,
    pub locals: Vec<u32>,
}

/// The registers as called guest code left them. After a wait, D0 holds the signals that ended it.
#[derive(Clone, Copy, Default)]
pub struct Returned {
    pub(super) registers: [u32; 15],
    /// The Z flag, by which interrupt servers answer.
    pub zero: bool,
}

impl Returned {
    pub fn reg<T: Value>(&self, reg: Reg) -> T {
        T::from_raw(self.registers[reg as usize])
    }

    pub fn d0<T: Value>(&self) -> T {
        self.reg(Reg::D0)
    }
}

/// What a handler may return: `R` or `Flow<R>`, bare or in a `Result`.
pub trait Outcome<R> {
    fn into_flow(self, os: &mut Context) -> Result<Flow<R>>;
}

impl<R> Outcome<R> for R {
    fn into_flow(self, _os: &mut Context) -> Result<Flow<R>> {
        Ok(Flow::Done(self))
    }
}

impl<R> Outcome<R> for Result<R> {
    fn into_flow(self, _os: &mut Context) -> Result<Flow<R>> {
        self.map(Flow::Done)
    }
}

impl<R> Outcome<R> for Flow<R> {
    fn into_flow(self, _os: &mut Context) -> Result<Flow<R>> {
        Ok(self)
    }
}

impl<R> Outcome<R> for Result<Flow<R>> {
    fn into_flow(self, _os: &mut Context) -> Result<Flow<R>> {
        self
    }
}
