//! CPU exceptions and alerts. Where an Amiga shows a Guru Meditation, the run stops and says what happened and where.

use spellbound_amiga::exec::LIB_VECTSIZE;

use super::interrupts;
use crate::context::{ADDRESS_SPACE, SUPERVISOR};
use crate::modules::EXEC;
use crate::prelude::*;
use crate::rom::{EXCEPTION_VECTORS, RomStub};

declare! {
    functions {
        -108 Alert(number: Bits = D7) -> () = alert;
    }
    routines of EXEC {
        1 DefaultTrap() -> () = default_trap;
    }
}

const AT_DEAD_END: u32 = 1 << 31;
const BUS_ERROR: u32 = 2;
const ADDRESS_ERROR: u32 = 3;
const ZERO_DIVIDE: u32 = 5;
const CHK: u32 = 6;
const TRAPV: u32 = 7;
/// How far up the stack a crash report looks for return addresses.
const SEARCHED_WORDS: u32 = 256;
const MAX_JUMP_TABLE_SIZE: u32 = 1200;

pub fn install_vectors(os: &mut Context) {
    for vector in 2..EXCEPTION_VECTORS {
        let handler = interrupts::autovector(vector).unwrap_or(RomStub::Exception { vector }.address());
        os.set(Ptr::at(u32::from(vector) * 4), handler);
    }
}

/// Hands an exception to the running task's `tc_TrapCode`, with its number on top of the CPU's frame.
pub fn enter(os: &mut Context, vector: u8) -> Result<Ptr> {
    if !os.in_supervisor_mode() {
        return Err(jump_into_rom(os, RomStub::Exception { vector }.address()));
    }
    // A program that has taken over the machine may have overwritten its task.
    let handler = os.get(os.this_task().trap_code());
    if super::tasks::is_intact(os, os.this_task()) && !handler.is_null() && handler != DefaultTrap.address() {
        os.push(u32::from(vector));
        return Ok(handler);
    }
    Err(unhandled(os, vector.into()))
}

fn default_trap(os: &mut Context) -> Result<()> {
    let vector = os.pop();
    Err(unhandled(os, vector))
}

/// A recoverable alert is answered at once, as if it had timed out.
fn alert(os: &mut Context, Bits(number): Bits) -> Result<()> {
    if number & AT_DEAD_END != 0 {
        return Err(Fault::new(FaultKind::Alert { number }, format!("alert ${number:08x}")));
    }
    os.notice(format!("recoverable alert ${number:08x} from {}; the guest goes on", crate::call::caller(os, os.sp())));
    Ok(())
}

/// An exception vector in words, such as "division by zero".
pub fn name(vector: u32) -> String {
    match vector {
        BUS_ERROR => "bus error",
        ADDRESS_ERROR => "address error",
        4 => "illegal instruction",
        ZERO_DIVIDE => "division by zero",
        CHK => "CHK out of bounds",
        TRAPV => "TRAPV overflow",
        8 => "privilege violation",
        9 => "trace",
        10 => "line A instruction",
        11 => "line F instruction",
        14 => "format error",
        24 => "spurious interrupt",
        31 => "level 7 interrupt",
        32..48 => return format!("TRAP #{}", vector - 32),
        _ => "unexpected exception",
    }
    .into()
}

fn unhandled(os: &mut Context, vector: u32) -> Fault {
    let mut what = format!("{} (exception {vector})", name(vector));
    let mut frame = os.sp::<u16>();
    if !os.hardware.m68020 && matches!(vector, BUS_ERROR | ADDRESS_ERROR) {
        what += &format!(" on address {:?}", os.get::<Ptr>(frame.after(2)));
        frame = frame.after(8);
    }
    let (sr, pc) = (os.get(frame), os.get::<Ptr>(frame.after(2)));
    let stack = if sr & SUPERVISOR == 0 { Ptr::at(os.board().usp()) } else { frame.after(6) };
    let pc = Ptr::at(faulting_instruction(os, vector, pc).address() % ADDRESS_SPACE);
    let kind = FaultKind::Exception { vector, place: os.place(pc) };
    let fault = Fault::new(kind, describe_crash(os, &what, pc, stack));
    // A program that does not check whether its library or segment loaded crashes on first using it.
    match &os.state.dos.damaged_file {
        Some(cause) => Fault::bad_input(format!("{cause}; then a {fault}")),
        None => fault,
    }
}

pub fn jump_into_rom(os: &Context, address: Ptr) -> Fault {
    let kind = FaultKind::JumpIntoRom { place: os.place(address) };
    Fault::new(kind, describe_crash(os, "a jump into the ROM", address, os.sp()))
}

/// The address of the instruction that caused an exception. Some exceptions stack that of the next instruction.
fn faulting_instruction(os: &Context, vector: u32, pc: Ptr) -> Ptr {
    let (mask, pattern) = match vector {
        TRAPV | 32..48 => return pc.before(2),
        ZERO_DIVIDE | CHK if os.hardware.m68020 => return os.get(os.sp::<u8>().after(8)),
        BUS_ERROR | ADDRESS_ERROR if !os.hardware.m68020 => {
            // The frame holds the opcode, and a PC that is as far past it as the prefetch had got.
            let opcode = os.get::<u16>(os.sp::<u8>().after(6));
            let length = [2, 4, 6, 8, 10].into_iter().find(|&length| os.get::<u16>(pc.before(length)) == opcode);
            return pc.before(length.unwrap_or(0));
        }
        ZERO_DIVIDE => (0xF0C0, 0x80C0),
        CHK => (0xF1C0, 0x4180),
        _ => return pc,
    };
    let fits = |&length: &u32| {
        let opcode = os.get::<u16>(pc.before(length));
        let extension = match opcode & 0o77 {
            ..0o50 => 0,
            0o71 => 4,
            _ => 2,
        };
        opcode & mask == pattern && length == 2 + extension
    };
    [2, 4, 6].into_iter().find(fits).map_or(pc, |length| pc.before(length))
}

/// Outside every module the address says little, so the report adds the nearest return address on the stack.
fn describe_crash(os: &Context, what: &str, pc: Ptr, stack: Ptr<u16>) -> String {
    let is_loaded = |address: Ptr| os.state.segments.locate(address.address()).is_some();
    let mut message = format!("{what} at {}", os.place(pc));
    if is_loaded(pc) {
        return message;
    }
    let below_zero = ADDRESS_SPACE - pc.address();
    if below_zero <= MAX_JUMP_TABLE_SIZE && below_zero.is_multiple_of(LIB_VECTSIZE) {
        message += &format!(", which is vector -{below_zero} of a library whose base is NULL");
    }
    let jump = wild_jump(os).map(|address| format!(", after the jump or return at {}", os.place(address)));
    message += jump.as_deref().unwrap_or_default();
    // Data that was run as code may have popped a few words, so the search ends just below the stack pointer.
    let places =
        (0..SEARCHED_WORDS).map(|word| stack.index(word).cast()).chain([2, 4, 6, 8].map(|by| stack.before(by)));
    let mut stacked = places.map(|place| Ptr::at(os.get::<u32>(place) % ADDRESS_SPACE));
    match stacked.find(|&address| is_loaded(address) && follows_call(os, address)) {
        Some(address) => format!("{message}, in a call that would return to {}", os.place(address)),
        None if jump.is_some() || os.state.shell.command.is_empty() => message,
        None => format!("{message}, while running {}", os.state.shell.command),
    }
}

/// The address of the jump that left loaded code, unless the CPU has jumped back into a module since.
fn wild_jump(os: &Context) -> Option<Ptr> {
    let segments = &os.state.segments;
    let jumps = os.board().recent_jumps();
    let mut astray = jumps.into_iter().take_while(|&(_, to)| segments.locate_with_rom(to).is_none());
    astray.find(|&(from, _)| segments.locate(from).is_some()).map(|(from, _)| Ptr::at(from))
}

pub fn follows_call(os: &Context, address: Ptr) -> bool {
    let is_call = |opcode: u16| opcode & 0xFFC0 == 0x4E80 || opcode & 0xFF00 == 0x6100;
    address.address().is_multiple_of(2) && [2, 4, 6].into_iter().any(|length| is_call(os.get(address.before(length))))
}
