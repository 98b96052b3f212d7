//! Finding a name's handler, and what is asked of a whole volume.

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::MsgPort;

use super::errors::{DOSTRUE, DosError, DosResult, allocate, done, set_io_err};
use super::handlers::{Handler, file_system};
use super::paths::{self, Object};
use super::{assigns, cd_timing, dos_list, floppy_volumes, handlers, locks, process, ram_drive, ram_memory};
use crate::exec::alloc_vec::free_vec;
use crate::names::same_name;
use crate::prelude::*;

type Port = Ptr<MsgPort>;

declare! {
    functions {
        -114 Info(lock: Bptr<FileLock> = D1, data: Ptr<InfoData> = D2) -> DosBool = info;
        -174 DeviceProc(name: Text = D1) -> Port = device_proc;
        -642 GetDeviceProc(name: Text = D1, last: Ptr<DevProc> = D2) -> Ptr<DevProc> = get_device_proc;
        -648 FreeDeviceProc(found: Ptr<DevProc> = D1) -> () = free_device_proc;
        -708 IsFileSystem(name: Text = D1) -> DosBool = is_file_system;
        -714 Format(drive: Text = D1, name: Text = D2, dos_type: Bits = D3) -> DosBool = format_drive;
        -720 Relabel(drive: Text = D1, name: Text = D2) -> DosBool = relabel_drive;
        -726 Inhibit(drive: Text = D1, on: bool = D2) -> DosBool = inhibit;
        -732 AddBuffers(drive: Text = D1, number: i32 = D2) -> DosBool = add_buffers;
        -984 SameDevice(first: Bptr<FileLock> = D1, second: Bptr<FileLock> = D2) -> DosBool = same_device;
    }
}

const ID_WRITE_PROTECTED: u32 = 80;
const ID_VALIDATED: u32 = 82;
const ID_NO_DISK_PRESENT: u32 = u32::MAX;
const DVPF_UNLOCK: u32 = 1 << 0;
const DVPF_ASSIGN: u32 = 1 << 1;

fn port_named(os: &mut Context, name: Text) -> DosResult<Port> {
    Ok(paths::start(os, &os.text(name))?.port)
}

fn info(os: &mut Context, lock: Bptr<FileLock>, data: Ptr<InfoData>) -> DosResult<DosBool> {
    done(describe(os, locks::object(os, lock)?.port, data))
}

pub fn describe(os: &mut Context, port: Port, data: Ptr<InfoData>) -> DosResult<()> {
    if let Some(&Handler::FloppyDrive(unit)) = os.state.dos.handlers.get(&port) {
        os.clear(data, InfoData::SIZE);
        os.set(data.unit_number(), unit.into());
        os.set(data.disk_type(), ID_NO_DISK_PRESENT);
        return Ok(());
    }
    let (usage, is_writable) = file_system(os, port).map(|mut files| (files.usage(), files.is_writable()))?;
    let in_use = locks::all_held(os).any(|held| held.object.port == port);
    os.clear(data, InfoData::SIZE);
    if let Some(&Handler::RamDrive { unit, .. }) = os.state.dos.handlers.get(&port) {
        os.set(data.unit_number(), unit);
    } else if let Some(unit) = floppy_volumes::volume(os, port).map(|volume| volume.unit) {
        os.set(data.unit_number(), unit.into());
    }
    os.set(data.disk_state(), if is_writable { ID_VALIDATED } else { ID_WRITE_PROTECTED });
    os.set(data.num_blocks(), usage.blocks);
    os.set(data.num_blocks_used(), usage.used);
    os.set(data.bytes_per_block(), usage.block_size);
    os.set(data.disk_type(), usage.dos_type);
    os.set(data.volume_node(), dos_list::volume_of(os, port)?.bptr());
    os.set(data.in_use(), DosBool(in_use));
    Ok(())
}

/// The DOS list entry that a path starts with, if any, and the locks that the rest of the path is relative to.
fn bases(os: &mut Context, name: &str) -> DosResult<(Ptr<DosList>, Vec<Bptr<FileLock>>)> {
    Ok(match name.split_once(':') {
        None => (Ptr::NULL, vec![process::field(os, Process::current_dir)]),
        Some((device, _)) if same_name(device, "PROGDIR") => (Ptr::NULL, vec![process::field(os, Process::home_dir)]),
        Some((device, _)) => match dos_list::find(os, device)? {
            Some(entry) if os.get(entry.kind()) == DLT_DIRECTORY => (entry, assigns::locks_of(os, entry)?),
            entry => (entry.unwrap_or_default(), vec![Bptr::NULL]),
        },
    })
}

/// `IoErr` gets the lock that the name is relative to.
fn device_proc(os: &mut Context, name: Text) -> DosResult<Port> {
    let port = port_named(os, name)?;
    let (_, locks) = bases(os, &os.text(name))?;
    set_io_err(os, locks[0].raw() as i32);
    Ok(port)
}

fn get_device_proc(os: &mut Context, name: Text, last: Ptr<DevProc>) -> DosResult<Ptr<DevProc>> {
    let place = last.non_null().map_or(0, |last| os.get(last.place()).saturating_add(1));
    let name = os.text(name);
    let start = paths::starts(os, &name, 0)?.into_iter().nth(place as usize);
    let (entry, locks) = bases(os, &name)?;
    let (Some(start), Some(mut lock)) = (start, locks.get(place as usize).copied()) else {
        free_device_proc(os, last)?;
        return Err(DosError::NoMoreEntries.into());
    };
    let (port, mut flags) = (start.port, if locks.len() > 1 { DVPF_ASSIGN } else { 0 });
    if !entry.is_null() && os.get(entry.kind()) == DLT_NONBINDING {
        (lock, flags) = (locks::lock(os, start, SHARED_LOCK)?, DVPF_UNLOCK);
    }
    let found = last.non_null().map_or_else(|| allocate(os, DevProc::SIZE), Ok)?;
    os.set(found.port(), port);
    os.set(found.lock(), lock);
    os.set(found.flags(), flags);
    os.set(found.dev_node(), entry);
    os.set(found.place(), place);
    Ok(found)
}

fn free_device_proc(os: &mut Context, found: Ptr<DevProc>) -> Result<()> {
    if !found.is_null() && os.get(found.flags()) & DVPF_UNLOCK != 0 {
        locks::unlock(os, os.get(found.lock()))?;
    }
    free_vec(os, found)
}

fn is_file_system(os: &mut Context, name: Text) -> DosResult<DosBool> {
    let port = port_named(os, name)?;
    Ok(DosBool(handlers::has_files(os, port)))
}

fn is_volume(os: &mut Context, drive: Text) -> DosResult<DosBool> {
    let port = port_named(os, drive)?;
    done(file_system(os, port))
}

/// No handler buffers writes, so there is nothing to stop. A floppy's name is read again, since it may have been
/// formatted meanwhile.
fn inhibit(os: &mut Context, drive: Text, _on: bool) -> DosResult<DosBool> {
    let port = port_named(os, drive)?;
    floppy_volumes::relist(os, port)?;
    done(file_system(os, port))
}

/// The number of buffers is fixed.
fn add_buffers(os: &mut Context, name: Text, _number: i32) -> DosResult<DosBool> {
    is_volume(os, name)?;
    set_io_err(os, cd_timing::BUFFERS as i32);
    Ok(DOSTRUE)
}

fn format_drive(os: &mut Context, drive: Text, name: Text, dos_type: Bits) -> DosResult<DosBool> {
    let port = port_named(os, drive)?;
    done(format(os, port, &os.text(name), dos_type.0))
}

pub fn format(os: &mut Context, port: Port, name: &str, dos_type: u32) -> DosResult<()> {
    assigns::check_name(name)?;
    let in_use = locks::all_held(os).any(|held| held.object.port == port && held.object != Object::root(port));
    if in_use && file_system(os, port)?.is_writable() {
        return Err(DosError::ObjectInUse.into());
    }
    ram_memory::change(os, port, |files| files.format(dos_type))?;
    relabel(os, port, name)
}

fn relabel_drive(os: &mut Context, drive: Text, name: Text) -> DosResult<DosBool> {
    let port = port_named(os, drive)?;
    done(relabel(os, port, &os.text(name)))
}

pub fn relabel(os: &mut Context, port: Port, name: &str) -> DosResult<()> {
    assigns::check_name(name)?;
    file_system(os, port)?.relabel(name)?;
    ram_drive::save_changed(os);
    floppy_volumes::relist(os, port)?;
    if let Some(volume) = dos_list::volume_of(os, port)?.non_null() {
        let new = dos_list::store_bstr(os, name)?;
        let old = os.replace(volume.name(), new);
        free_vec(os, old.ptr())?;
    }
    Ok(())
}

fn same_device(os: &mut Context, first: Bptr<FileLock>, second: Bptr<FileLock>) -> DosResult<DosBool> {
    Ok(DosBool(locks::object(os, first)?.port == locks::object(os, second)?.port))
}
