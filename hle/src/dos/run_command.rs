//! Running a loaded program on the caller's process, with a stack of its own.
//!
//! ```text
//! SP ->  return address: CommandReturned
//!        the stack's size                 <- pr_ReturnAddr
//!        the caller's stack pointer
//! ```

use spellbound_amiga::dos::{FileHandle, Segment};

use super::errors::{DosError, set_io_err};
use super::{buffered_io, process, ram_drive};
use crate::exec::alloc_vec::free_vec;
use crate::exec::memory;
use crate::modules::DOS;
use crate::prelude::*;

declare! {
    functions {
        -144 Exit(return_code: i32 = D1) -> i32 = exit;
        -504 RunCommand(seg_list: Bptr<Segment> = D1, stack_size: u32 = D2, arguments: Text = D3, length: u32 = D4)
            -> i32 = run_with_input;
    }
    routines of DOS {
        1 EnterCommand(entry: Ptr = A4, top: Ptr = A1, stack_size: u32 = D2) -> () = enter_command;
        2 CommandReturned() -> () = command_returned;
        3 RunOnOwnStack(seg_list: Bptr<Segment> = D1, stack_size: u32 = D2, arguments: Text = D3, length: u32 = D4)
            -> i32 = run_command;
    }
    steps {
        InputRestored(input: Bptr<FileHandle>, buffer: Bptr, pos: i32, end: i32, copy: Ptr) -> i32 = input_restored;
        CommandFinished(stack: Ptr, size: u32, lower: Ptr, upper: Ptr, return_addr: Ptr, arguments: Text) -> i32
            = command_finished;
    }
}

pub const MIN_STACK_SIZE: u32 = 4096;
const TWO_ILLEGALS: u32 = 0x4AFC_4AFC;
const MAX_ARGUMENTS_LEN: u32 = 1 << 16;

/// Runs a command with its arguments in its input's buffer too, which is where `ReadArgs` reads them.
fn run_with_input(os: &mut Context, _: Bptr<Segment>, _: u32, arguments: Text, length: u32) -> Result<Flow<i32>> {
    let (input, bytes) = (process::input(os), os.read_block(arguments.0, length.min(MAX_ARGUMENTS_LEN))?);
    let handle = input.ptr();
    let (buffer, pos, end) = (os.get(handle.buffer()), os.get(handle.pos()), os.get(handle.end()));
    let copy = buffered_io::fill_buffer(os, input, &bytes)?;
    Ok(Flow::call(Call::to(RunOnOwnStack.address()), InputRestored(input, buffer, pos, end, copy)))
}

fn input_restored(
    os: &mut Context,
    input: Bptr<FileHandle>,
    buffer: Bptr,
    pos: i32,
    end: i32,
    copy: Ptr,
) -> Result<i32> {
    // The old buffer is put back only if the command has not closed the handle.
    let handle = input.ptr();
    if !copy.is_null() && os.get(handle.buffer()) == copy.bptr() {
        buffered_io::discard_input(os, input);
        os.set(handle.buffer(), buffer);
        os.set(handle.pos(), pos);
        os.set(handle.end(), end);
    }
    free_vec(os, copy)?;
    ram_drive::save_changed(os);
    Ok(os.returned.d0())
}

fn run_command(
    os: &mut Context,
    seg_list: Bptr<Segment>,
    size: u32,
    arguments: Text,
    length: u32,
) -> Result<Flow<i32>> {
    let (process, size) = (process::require(os)?, size.max(MIN_STACK_SIZE) & !3);
    let Some(stack) = memory::allocate_own::<u8>(os, size)? else {
        set_io_err(os, DosError::NoFreeStore as i32);
        return Ok(Flow::Done(-1));
    };
    // A program that runs wild through empty memory stops here, before it reaches the OS's data.
    os.set(stack.cast(), TWO_ILLEGALS);
    let (task, top) = (process.task(), stack.index(size));
    let (lower, upper) = (os.replace(task.sp_lower(), stack), os.replace(task.sp_upper(), top));
    let return_addr = os.replace(process.return_addr(), top.before(8));
    let then = CommandFinished(stack, size, lower, upper, return_addr, os.replace(process.arguments(), arguments));
    let call = Call::to(EnterCommand.address()).with(Reg::A4, seg_list.ptr().code()).with(Reg::A1, top);
    Ok(Flow::call(call.with(Reg::D2, size).with(Reg::A0, arguments).with(Reg::D0, length), then))
}

fn enter_command(os: &mut Context, entry: Ptr, top: Ptr, stack_size: u32) -> Flow<()> {
    let callers_stack: Ptr = os.sp();
    os.set_reg(Reg::A7, top);
    os.push(callers_stack);
    os.push(stack_size);
    os.push(CommandReturned.address());
    super::bcpl::set_entry_registers(os, entry);
    Flow::Jump(entry)
}

fn command_returned(os: &mut Context) {
    os.set_reg(Reg::A7, os.get::<Ptr>(os.sp::<u8>().after(4)));
}

fn command_finished(
    os: &mut Context,
    stack: Ptr,
    size: u32,
    lower: Ptr,
    upper: Ptr,
    return_addr: Ptr,
    arguments: Text,
) -> Result<i32> {
    let process = process::require(os)?;
    os.set(process.task().sp_lower(), lower);
    os.set(process.task().sp_upper(), upper);
    os.set(process.return_addr(), return_addr);
    os.set(process.arguments(), arguments);
    memory::free(os, stack, size)?;
    Ok(os.returned.d0())
}

fn exit(os: &mut Context, return_code: i32) -> Result<i32> {
    os.set_reg(Reg::A7, os.get(process::require(os)?.return_addr()).before::<u8>(4));
    Ok(return_code)
}
