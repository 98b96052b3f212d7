//! Booting from `DF0:`. The boot block is called in a task, with an open trackdisk request in A1 and ExecBase in A6. It
//! either keeps the machine, or returns 0 in D0 and what to run next in A0: usually the start of dos.library.

use spellbound_amiga::custom::ptr::{ADKCON, DSKSYNC};
use spellbound_amiga::exec::*;
use spellbound_media::Adf;

use crate::devices::trackdisk::{Request, TD_MOTOR, TRACKDISK};
use crate::dos::errors::{DosResult, split};
use crate::dos::{boot, create_proc, date_stamp};
use crate::exec::io::{DoIO, OpenDevice};
use crate::exec::{libraries, lists, memory, ports, tasks};
use crate::modules::DOS;
use crate::prelude::*;

declare! {
    routines of DOS {
        20 Strap() -> () = await_display;
        21 StartDos() -> () = start_dos;
    }
    steps {
        DisplayStarted() -> () = open_drive;
        BootDriveOpened(request: Request, block: Ptr) -> () = read_boot_block;
        BootBlockRead(request: Request, block: Ptr) -> () = run_boot_block;
        BootBlockReturned(request: Request, block: Ptr) -> () = boot_block_returned;
        BootDriveStopped(next: Ptr) -> () = |_, next| Flow::Jump(next);
    }
}

const BOOT_BLOCK_SIZE: u32 = 1024;
const BOOT_CODE: u32 = 12;
const STACK_SIZE: u32 = 4096;
/// An `IOExtTD`.
const REQUEST_SIZE: u32 = 56;

/// Until dos.library is started it cannot be opened, which is how a program tells that it came from a boot block.
pub fn start(os: &mut Context) -> DosResult<()> {
    lists::remove(os, os.base(&DOS).node());
    let task = create_proc::create(os, "strap", 0, STACK_SIZE)?;
    os.set(task.task().node().kind(), NT_TASK);
    Ok(create_proc::launch(os, task, Strap.address())?)
}

/// Loaders rely on the registers that the Copper's list sets, so it must have run.
fn await_display(os: &mut Context) -> Flow<()> {
    Flow::call(date_stamp::sleep_until(date_stamp::after_ticks(os, 2)), DisplayStarted())
}

fn open_drive(os: &mut Context) -> Result<Flow<()>> {
    let request: Request = memory::require(os, REQUEST_SIZE)?;
    let port = ports::create_msg_port(os)?;
    os.set(request.message().reply_port(), port);
    let block = memory::allocate(os, BOOT_BLOCK_SIZE, MEMF_CHIP)?
        .ok_or_else(|| Fault::new(FaultKind::BootFailed, "no memory to boot in"))?;
    let call = Call::vector(os.sys(), OpenDevice).with(Reg::A0, TRACKDISK.name_in_rom()).with(Reg::A1, request);
    Ok(Flow::call(call.with(Reg::D0, 0).with(Reg::D1, 0), BootDriveOpened(request, block)))
}

fn do_io(os: &mut Context, request: Request, command: u16, length: u32) -> Call {
    os.set(request.command(), command);
    os.set(request.length(), length);
    Call::vector(os.sys(), DoIO).with(Reg::A1, request)
}

fn read_boot_block(os: &mut Context, request: Request, block: Ptr) -> Flow<()> {
    if os.board().floppy_drive(0).disk.is_none() {
        os.notice("waiting for a disk in DF0:".into());
        return Flow::call(date_stamp::sleep_until(date_stamp::after_ticks(os, 10)), BootDriveOpened(request, block));
    }
    os.set(request.data(), block);
    Flow::call(do_io(os, request, CMD_READ, BOOT_BLOCK_SIZE), BootBlockRead(request, block))
}

fn run_boot_block(os: &mut Context, request: Request, block: Ptr) -> Result<Flow<()>> {
    let Some(disk) = os.board().floppy_drive(0).disk else { return Ok(read_boot_block(os, request, block)) };
    let mut bytes = [0; BOOT_BLOCK_SIZE as usize];
    os.board().read_bytes(block.address(), &mut bytes);
    let was_read = os.get(request.error()) == 0;
    let Some(reason) = Adf::boot_flaw(if was_read { &bytes } else { &[] }) else {
        // As trackdisk.device leaves them: MFM at two microseconds a bit.
        os.set(ADKCON, 0x9100);
        os.set(DSKSYNC, 0x4489);
        let call = Call::to(block.index(BOOT_CODE)).with(Reg::A1, request).with(Reg::A4, block).with(Reg::A6, os.sys());
        return Ok(Flow::call(call, BootBlockReturned(request, block)));
    };
    if disk != 0 {
        os.notice(format!("disk {} does not boot: {reason}; waiting for another in DF0:", disk + 1));
        return Ok(Flow::call(
            date_stamp::sleep_until(date_stamp::after_ticks(os, 50)),
            BootDriveOpened(request, block),
        ));
    }
    let name = os.media.name();
    if os.media.boot_script().is_err() {
        if crate::workbench::targets::may_have_any(os.media) {
            return leave(os, request, block, StartDos.address());
        }
        let cause = format!("{name}: the disk does not boot: {reason}, and it has no S/Startup-Sequence or icon");
        return Err(Fault::bad_input(cause).with_advice([Advice::BootOtherDisk]));
    }
    os.notice(format!("warning: a ROM would not boot {name}, because {reason}; its boot script is run all the same"));
    leave(os, request, block, StartDos.address())
}

fn boot_block_returned(os: &mut Context, request: Request, block: Ptr) -> Result<Flow<()>> {
    match os.returned.d0::<i32>() {
        0 => leave(os, request, block, os.returned.reg(Reg::A0)),
        code => {
            let fault = Fault::new(FaultKind::BootFailed, format!("the boot block gave up, with {code} in D0"));
            Err(fault.with_advice([Advice::TryOtherModel]))
        }
    }
}

fn leave(os: &mut Context, request: Request, block: Ptr, next: Ptr) -> Result<Flow<()>> {
    memory::free(os, block, BOOT_BLOCK_SIZE)?;
    Ok(Flow::call(do_io(os, request, TD_MOTOR, 0), BootDriveStopped(next)))
}

/// dos.library's `rt_Init`. The task that calls it ends, and the first shell takes its place.
fn start_dos(os: &mut Context) -> Result<Flow<()>> {
    if !os.state.dos.boot_handler.is_null() {
        return Ok(Flow::Done(()));
    }
    libraries::publish(os, os.base(&DOS), NT_LIBRARY)?;
    split(boot::mount_and_start(os))?.map_err(boot::cannot_start)?;
    tasks::rem_task(os, Ptr::NULL)
}
