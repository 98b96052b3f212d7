//! What is left of BCPL: the registers that a program starts with, and the global vector.
//!
//! Small assembler programs call dos.library through these without opening it:
//!
//! ```text
//! move.l  OFFSET(a2),a4     ; a routine from the global vector
//! moveq   #FRAME,d0         ; the bytes of BCPL stack above A1 that are in use, and 12 more
//! jsr     (a5)              ; arguments in D1 to D4, and the result in D1
//! ```

use spellbound_amiga::dos::{DosLibrary, MODE_NEWFILE, MODE_OLDFILE, Process, SHARED_LOCK};

use super::{
    buffered_io, con, create_proc, date_stamp, errors, file_ops, files, load_seg, locks, process, read_write,
    run_command, volumes,
};
use crate::call::caller;
use crate::exec::memory;
use crate::modules::DOS;
use crate::prelude::*;
use crate::rom::RomStub;
use crate::shell::system;

declare! {
    routines of DOS {
        100 BcplCall(frame_size: u32 = D0, routine: Ptr = A4) -> () = call;
        101 BcplReturn(frame: Ptr<Ptr> = A1) -> () = leave;
    }
    steps {
        GlobalReturned() -> () = |os: &mut Context| os.set_reg(Reg::D1, os.returned.d0::<u32>());
    }
}

/// The offsets of the global vector's first entry and of its last.
const FIRST_GLOBAL: i32 = -0x84;
const LAST_GLOBAL: i32 = 0x254;
const GLOBALS: u32 = (LAST_GLOBAL - FIRST_GLOBAL) as u32 / 4 + 1;
/// Each entry of the global vector points at an otherwise unused routine number, from this one up, by which [`call`]
/// tells the entries apart.
const FIRST_ROUTINE: u16 = 256;
/// Below a BCPL frame lie three longs: the caller's A1, the return address and the routine's address. The frame itself
/// starts with four arguments.
const LINKAGE_SIZE: u32 = 12;
const ARGUMENTS_SIZE: u32 = 16;

/// How a global's arguments become those of the function that does its work.
#[derive(Clone, Copy)]
enum Arguments {
    Same,
    /// D1 is a BCPL string, which is converted, and D2 gets this value.
    Name(i32),
    /// D2 gets this character, or else D1. D1 then gets the current output.
    Character(Option<u8>),
    /// D1 gets the current input.
    Input,
}

fn equivalent(offset: i32) -> Option<(i16, Arguments)> {
    use Arguments::*;
    Some(match offset {
        -0x6C => (system::Execute, Same),
        -0x68 => (files::IsInteractive, Same),
        -0x64 => (date_stamp::DateStamp, Same),
        -0x60 => (file_ops::SetProtection, Same),
        -0x5C => (file_ops::SetComment, Same),
        -0x58 => (volumes::DeviceProc, Same),
        -0x4C => (load_seg::LoadSeg, Same),
        -0x48 => (create_proc::CreateProc, Same),
        -0x44 => (errors::IoErr, Same),
        -0x40 => (locks::CurrentDir, Same),
        -0x3C => (file_ops::CreateDir, Same),
        -0x2C => (locks::Lock, Same),
        -0x28 => (file_ops::Rename, Same),
        -0x24 => (file_ops::DeleteFile, Same),
        -0x20 => (read_write::Seek, Same),
        -0x18 => (read_write::Write, Same),
        -0x0C => (read_write::Read, Same),
        -0x04 => (files::Open, Same),
        0x08 => (run_command::Exit, Same), // stop
        0x8C => (locks::ParentDir, Same),
        0xBC => (date_stamp::Delay, Same),
        0xD8 => (buffered_io::FGetC, Input),           // rdch
        0xE0 => (buffered_io::FPutC, Character(None)), // wrch
        0xEC => (files::Open, Name(MODE_OLDFILE)),     // findinput
        0xF0 => (files::Open, Name(MODE_NEWFILE)),     // findoutput
        0xF4 => (process::SelectInput, Same),
        0xF8 => (process::SelectOutput, Same),
        0x104 => (process::Input, Same),
        0x108 => (process::Output, Same),
        0x110 => (buffered_io::FPutC, Character(Some(b'\n'))), // newline
        0x124 => (buffered_io::PutStr, Name(0)),               // writes
        0x144 => (load_seg::LoadSeg, Name(0)),
        0x148 => (load_seg::UnLoadSeg, Same),
        0x15C => (con::reading::WaitForChar, Same),
        0x168 => (file_ops::DeleteFile, Name(0)), // deleteobj
        0x174 => (files::Close, Same),
        0x1B0 => (locks::Lock, Name(SHARED_LOCK)), // locateobj
        0x1B4 => (locks::UnLock, Same),
        0x1C4 => (locks::DupLock, Same),
        _ => return None,
    })
}

/// The global vector, which is built on first use and kept in `dl_GV`.
pub fn global_vector(os: &mut Context) -> Result<Ptr> {
    let dos = os.base(&DOS).cast::<DosLibrary>();
    if let Some(globals) = os.get(dos.gv()).non_null() {
        return Ok(globals);
    }
    let Some(table) = memory::allocate_own::<Ptr>(os, 4 * GLOBALS)? else { return Ok(Ptr::NULL) };
    for index in 0..GLOBALS {
        os.set(table.index(index), RomStub::Routine { slot: DOS.slot, number: FIRST_ROUTINE + index as u16 }.address());
    }
    let globals: Ptr = table.after(FIRST_GLOBAL.unsigned_abs());
    // Entry 0 holds the number of the last entry.
    os.set(globals.cast(), LAST_GLOBAL / 4);
    for (field, value) in [(dos.gv(), globals), (dos.a2(), globals)] {
        os.set(field, value);
    }
    os.set(dos.a5(), BcplCall.address());
    os.set(dos.a6(), BcplReturn.address());
    Ok(globals)
}

/// Sets A1 to A6 for a command or a process that is about to start at `entry`. Programs that unpack or detach
/// themselves find their segment list through A3.
pub fn set_entry_registers(os: &mut Context, entry: Ptr) {
    let process = os.this_task().cast::<Process>();
    os.set_reg(Reg::A1, os.get(process.task().sp_lower()));
    os.set_reg(Reg::A2, os.get(process.glob_vec()));
    os.set_reg(Reg::A3, entry.before::<u8>(4));
    os.set_reg(Reg::A4, entry);
    os.set_reg(Reg::A5, BcplCall.address());
    os.set_reg(Reg::A6, BcplReturn.address());
}

fn call(os: &mut Context, frame_size: u32, routine: Ptr) -> Result<Flow<()>> {
    let frame = os.reg::<Ptr>(Reg::A1).after::<u32>(frame_size);
    if let Some(RomStub::Routine { slot, number: number @ FIRST_ROUTINE.. }) = RomStub::at(routine)
        && slot == DOS.slot
    {
        return call_global(os, FIRST_GLOBAL + 4 * i32::from(number - FIRST_ROUTINE), frame.after(ARGUMENTS_SIZE));
    }
    let return_address: Ptr = os.pop();
    os.set_reg(Reg::A3, return_address);
    for (reg, index) in [Reg::A1, Reg::A3, Reg::A4, Reg::D1, Reg::D2, Reg::D3, Reg::D4].into_iter().zip(0..) {
        os.set(frame.before::<u32>(LINKAGE_SIZE).index(index), os.reg(reg));
    }
    os.set_reg(Reg::A1, frame);
    Ok(Flow::Jump(routine))
}

fn leave(os: &mut Context, frame: Ptr<Ptr>) -> Flow<()> {
    let linkage = frame.before::<Ptr>(LINKAGE_SIZE);
    let (callers_frame, return_address) = (os.get(linkage), os.get(linkage.index(1)));
    os.set_reg(Reg::A1, callers_frame);
    os.set_reg(Reg::A3, return_address);
    os.set_reg(Reg::A4, os.get::<Ptr>(callers_frame.before(4)));
    Flow::Jump(return_address)
}

/// Calls the function behind an entry of the global vector. `scratch` is the unused part of the BCPL stack.
fn call_global(os: &mut Context, offset: i32, scratch: Ptr) -> Result<Flow<()>> {
    let Some((lvo, arguments)) = equivalent(offset) else {
        let (number, caller) = (offset / 4, caller(os, os.sp()));
        let cause = format!("missing OS function: BCPL global {number}, called from {caller}");
        return Err(Fault::new(FaultKind::MissingBcplGlobal, cause));
    };
    let (call, first) = (Call::vector(os.base(&DOS), lvo), os.reg::<u32>(Reg::D1));
    let call = match arguments {
        Arguments::Same => call,
        Arguments::Name(second) => {
            os.write_text(scratch, 256, &os.bstr(Bptr::from_raw(first)));
            call.with(Reg::D1, scratch).with(Reg::D2, second)
        }
        Arguments::Character(fixed) => {
            call.with(Reg::D1, process::output(os)).with(Reg::D2, fixed.map_or(first, u32::from))
        }
        Arguments::Input => call.with(Reg::D1, process::input(os)),
    };
    Ok(Flow::call(call, GlobalReturned()))
}
