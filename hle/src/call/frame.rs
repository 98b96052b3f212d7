//! A suspended function, kept on the stack of whoever called it.
//!
//! ```text
//! SP ->  return address: one of the ROM's resume traps
//!        the step: a hash of its name
//!        the stub of the function that is suspended
//!        the step's locals
//!        the registers that this trap restores, as the handler left them
//!        (the function's own return address)
//! ```
//!
//! So each task and interrupt carries its own continuations, a program may unwind past them, and a snapshot of guest
//! memory holds them all. A task may have as little as 100 bytes of stack, so a frame leaves out the registers that
//! are known to come back unchanged.

use spellbound_amiga::exec::JMP_ABSOLUTE;
use spellbound_amiga::{GuestMemory, Ptr};

use super::declaration::{Entry, Kind};
use super::flow::{Call, Resume, Returned};
use crate::board::Reg::{self, *};
use crate::context::Context;
use crate::fault::{Fault, Result};
use crate::modules;
use crate::rom::{Code, RomStub};

pub const SAVED_REGISTERS: [Reg; 15] = [D0, D1, D2, D3, D4, D5, D6, D7, A0, A1, A2, A3, A4, A5, A6];
/// What any function may change, and the base that it is called with.
const SCRATCH_REGISTERS: [Reg; 5] = [D0, D1, A0, A1, A6];
pub const OVERFLOW_FLAG: u16 = 2;
pub const ZERO_FLAG: u16 = 4;
pub const NEGATIVE_FLAG: u16 = 8;

/// FNV-1a.
pub const fn step_id(name: &str) -> u32 {
    let (mut hash, mut i) = (0x811C_9DC5_u32, 0);
    while i < name.len() {
        hash = (hash ^ name.as_bytes()[i] as u32).wrapping_mul(0x0100_0193);
        i += 1;
    }
    hash
}

pub struct Frame {
    pub step: &'static Entry,
    pub origin: Ptr,
    pub locals: Vec<u32>,
}

/// The registers in a frame that returns to this piece of the ROM, if it is a resume trap.
pub fn saved_by(trap: Code) -> Option<&'static [Reg]> {
    match trap {
        Code::Resume => Some(&SAVED_REGISTERS),
        Code::ResumeAfterRom => Some(&SCRATCH_REGISTERS),
        Code::ResumeAfterWait => Some(&[D0]),
        _ => None,
    }
}

pub fn saved_by_trap_at(address: Ptr) -> Option<&'static [Reg]> {
    if let Some(RomStub::Code(code)) = RomStub::at(address) { saved_by(code) } else { None }
}

/// Our own functions keep to the convention for registers. Guest code, a patch included, is not trusted to.
pub fn trap_after(os: &Context, call: &Call) -> Code {
    let is_vector = os.get::<u16>(call.address.cast()) == JMP_ABSOLUTE;
    let target = if is_vector { os.get(call.address.after(2)) } else { call.address };
    let is_ours = matches!(RomStub::at(target), Some(RomStub::Function { .. } | RomStub::Code(Code::Return)));
    let sets_only_scratch = call.registers.iter().all(|(reg, _)| SCRATCH_REGISTERS.contains(reg));
    if is_ours && sets_only_scratch { Code::ResumeAfterRom } else { Code::Resume }
}

pub fn push(os: &mut Context, trap: Code, origin: Ptr, resume: Resume) {
    let header = [trap.address().address(), resume.id, origin.address()];
    let registers = saved_by(trap).unwrap_or_default().iter().map(|&reg| os.reg::<u32>(reg));
    let bytes: Vec<u8> = header.into_iter().chain(resume.locals).chain(registers).flat_map(u32::to_be_bytes).collect();
    let top = os.reserve(bytes.len() as u32);
    os.write_block(top, &bytes);
}

/// Takes down a frame whose return address the guest has just used.
pub fn pop(os: &mut Context, saved: &[Reg]) -> Result<Frame> {
    let (id, origin) = (os.pop(), os.pop());
    let Some(step @ &Entry { kind: Kind::Step { locals }, .. }) = modules::step(id) else {
        return Err(Fault::misuse("code that the OS called has overwritten the stack above its own frame"));
    };
    let locals = (0..locals).map(|_| os.pop()).collect();
    os.returned = Returned { registers: SAVED_REGISTERS.map(|reg| os.reg(reg)), zero: os.sr() & ZERO_FLAG != 0 };
    for &reg in saved {
        let value: u32 = os.pop();
        os.set_reg(reg, value);
    }
    Ok(Frame { step, origin, locals })
}

/// The stub of the function that is suspended in the frame at `top`, if there is a frame there.
pub fn origin_at(os: &Context, top: Ptr<Ptr>) -> Option<Ptr> {
    saved_by_trap_at(os.get(top)).map(|_| os.get(top.index(2)))
}

/// The same, with the frame's size in bytes.
pub fn suspended_at(os: &Context, top: Ptr<Ptr>) -> Option<(Ptr, u32)> {
    let saved = saved_by_trap_at(os.get(top))?;
    let Kind::Step { locals } = modules::step(os.get(top.index(1)).address())?.kind else { return None };
    Some((os.get(top.index(2)), 4 * (3 + locals + saved.len()) as u32))
}
