//! `DF0:` to `DF3:`, and the volumes that come and go in them.
//!
//! Each disk has a handler of its own, so a lock stays with its disk. A drive has a handler too, which answers while it
//! is empty.
//!
//! No requester asks for a volume. A disk that a path names is put in `DF0:`, and a disk that a lock is on is read even
//! though it is in no drive. A process that has turned requesters off gets the error instead.

use std::collections::VecDeque;

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::MsgPort;

use super::errors::{DosError, DosResult, split, store};
use super::file_system::{FileInfo, FileSystem};
use super::floppy_file_system::{FloppyFiles, Pace};
use super::handlers::Handler;
use super::{date_stamp, dos_list, error_report, locks, packets};
use crate::exec::alloc_vec::free_vec;
use crate::names::same_name;
use crate::prelude::*;

type Port = Ptr<MsgPort>;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct FloppyVolume {
    pub disk: u8,
    /// The drive that it is in, or was last in.
    #[serde(deserialize_with = "within::<_, _, 0, 3>")]
    pub unit: u8,
    is_in_drive: bool,
    /// Its entry in the DOS list. The entry stays after the disk is ejected, for as long as there are locks on it.
    pub node: Ptr<DosList>,
    buffers: VecDeque<u32>,
}

/// Mounts the drives, if the user has any disk.
pub fn mount(os: &mut Context) -> DosResult<()> {
    start_handlers(os, 0)?;
    for unit in (0..os.hardware.floppy_drives).filter(|_| os.hardware.floppy_disks > 0).collect::<Vec<_>>() {
        let name = format!("DF{unit}");
        let port = packets::start_task(os, &name)?;
        os.state.dos.handlers.insert(port, Handler::FloppyDrive(unit));
        let device = dos_list::add_new(os, DLT_DEVICE, &name, port)?;
        // A `DosEnvec`, then the `FileSysStartupMsg`, by which disk tools find the device behind a name.
        let environment = [16, 128, 0, 2, 1, 11, 2, 0, 0, 0, 79, 5, 1, 0x20_0000, 0x7FFF_FFFE, 5, ID_DOS_DISK];
        let environment = store(os, environment.map(u32::to_be_bytes).as_flattened())?.bptr().raw();
        let startup = [unit.into(), dos_list::store_bstr(os, "trackdisk.device")?.raw(), environment, 0];
        let startup = store(os, startup.map(u32::to_be_bytes).as_flattened())?;
        os.set(device.startup(), startup.cast::<FileSysStartupMsg>().bptr());
    }
    Ok(follow_drives(os)?)
}

/// Starts those of the disks from `first` on.
fn start_handlers(os: &mut Context, first: u8) -> DosResult<()> {
    for disk in first..os.hardware.floppy_disks {
        let port = packets::start_task(os, "File System")?;
        os.state.dos.handlers.insert(port, Handler::Floppy(FloppyVolume { disk, ..FloppyVolume::default() }));
    }
    Ok(())
}

fn volumes(os: &Context) -> Vec<(Port, u8)> {
    let disk = |(&port, handler): (&Port, &Handler)| match handler {
        Handler::Floppy(volume) => Some((port, volume.disk)),
        _ => None,
    };
    os.state.dos.handlers.iter().filter_map(disk).collect()
}

pub fn volume<'a>(os: &'a mut Context, port: Port) -> Option<&'a mut FloppyVolume> {
    let Handler::Floppy(volume) = os.state.dos.handlers.get_mut(&port)? else { return None };
    Some(volume)
}

fn drive_with(os: &Context, disk: u8) -> Option<u8> {
    (0..os.hardware.floppy_drives).find(|&unit| os.board().floppy_drive(unit).disk == Some(disk))
}

fn root(os: &mut Context, disk: u8) -> Option<FileInfo> {
    FloppyFiles { board: *os.board.get_mut(), disk, pace: None }.info("").ok()
}

/// Brings the list of volumes up to date with the disks that have gone in or out.
pub fn follow_drives(os: &mut Context) -> Result<()> {
    // The user may have brought more disks since the drives were mounted. With no memory for a handler, they wait.
    if let Ok(known @ 1..) = u8::try_from(volumes(os).len()) {
        split(start_handlers(os, known))?.ok();
    }
    for (port, disk) in volumes(os) {
        let unit = drive_with(os, disk);
        if volume(os, port).is_some_and(|volume| volume.is_in_drive.then_some(volume.unit) != unit) {
            relist(os, port)?;
        }
    }
    Ok(())
}

/// Reads a floppy disk's volume name again. It does nothing for a handler of any other kind.
pub fn relist(os: &mut Context, port: Port) -> Result<()> {
    let Some(&mut FloppyVolume { disk, unit: last_unit, mut node, .. }) = volume(os, port) else { return Ok(()) };
    let unit = drive_with(os, disk);
    let root = unit.and_then(|_| root(os, disk));
    if let Some(root) = &root {
        if node.is_null() {
            node = split(dos_list::add_new(os, DLT_VOLUME, &root.name, port))?.unwrap_or_default();
        } else if let Ok(name) = split(dos_list::store_bstr(os, &root.name))? {
            let old = os.replace(node.name(), name);
            free_vec(os, old.ptr())?;
        }
    } else if !locks::all_held(os).any(|held| held.object.port == port) && dos_list::unlink(os, node)? {
        dos_list::free(os, std::mem::take(&mut node))?;
    }
    if !node.is_null() {
        os.set(node.task(), if root.is_some() { port } else { Ptr::NULL });
        os.set(node.disk_type(), ID_DOS_DISK);
        root.inspect(|root| date_stamp::write_date(os, node.volume_date(), root.notes.date));
    }
    let (is_in_drive, unit) = (unit.is_some(), unit.unwrap_or(last_unit));
    os.state
        .dos
        .handlers
        .insert(port, Handler::Floppy(FloppyVolume { disk, unit, is_in_drive, node, buffers: [].into() }));
    Ok(())
}

/// The handler of the disk that is in a drive, or the drive's own if it is empty.
pub fn in_drive(os: &Context, unit: u8) -> Option<Port> {
    let disk = os.board().floppy_drive(unit).disk;
    let is_it = |handler: &Handler| match handler {
        Handler::Floppy(volume) => disk == Some(volume.disk),
        &Handler::FloppyDrive(its) => disk.is_none() && its == unit,
        _ => false,
    };
    os.state.dos.handlers.iter().find(|(_, handler)| is_it(handler)).map(|(&port, _)| port)
}

/// Programs take a handler's port to stand for its drive. This gives the handler of what is in that drive now.
pub fn addressed(os: &mut Context, port: Port) -> Result<Port> {
    follow_drives(os)?;
    Ok(match os.state.dos.handlers.get(&port) {
        Some(&(Handler::FloppyDrive(unit) | Handler::Floppy(FloppyVolume { unit, .. }))) => {
            in_drive(os, unit).unwrap_or(port)
        }
        _ => port,
    })
}

/// Whether an entry can be used. Only a volume whose disk is in no drive cannot.
pub fn is_available(os: &Context, entry: Ptr<DosList>) -> bool {
    os.get(entry.kind()) != DLT_VOLUME || !os.get(entry.task()).is_null()
}

/// Puts in the floppy disk with this volume name, as a user would when the requester came up, unless requesters are off
/// or patched. Call it before a path's device is looked up.
pub fn supply(os: &mut Context, name: &str) -> Result<()> {
    if os.hardware.floppy_disks == 0 {
        return Ok(());
    }
    follow_drives(os)?;
    if error_report::are_on(os) && !error_report::would_reach_patch(os) {
        insert_volume(os, name)?;
    }
    Ok(())
}

/// The disk with this volume, and the volume's own spelling, if it is in no drive.
pub fn disk_named(os: &mut Context, name: &str) -> Option<(u8, String)> {
    let loose: Vec<_> = (0..os.hardware.floppy_disks).filter(|&disk| drive_with(os, disk).is_none()).collect();
    loose.into_iter().find_map(|disk| Some((disk, root(os, disk)?.name)).filter(|(_, its)| same_name(its, name)))
}

/// If the name is that of a volume in no drive, this puts it in `DF0:`, and says so.
pub fn insert_volume(os: &mut Context, name: &str) -> Result<bool> {
    follow_drives(os)?;
    if dos_list::find(os, name)?.is_some_and(|entry| is_available(os, entry)) {
        return Ok(false);
    }
    let Some((disk, name)) = disk_named(os, name) else { return Ok(false) };
    os.notice(format!("the guest wants {name}:, so disk {} is now in DF0:", disk + 1));
    os.board().insert_floppy(0, disk);
    follow_drives(os).map(|()| true)
}

pub fn files<'a>(os: &'a mut Context, port: Port) -> DosResult<FloppyFiles<'a>> {
    let disk = volume(os, port).ok_or(DosError::DeviceNotMounted)?.disk;
    let (unit, task) = (drive_with(os, disk), os.this_task());
    if unit.is_none() && !error_report::are_on(os) {
        return Err(DosError::DeviceNotMounted.into());
    }
    let (dos, mechanisms) = (&mut os.state.dos, &mut os.state.floppy.mechanisms);
    let pace = match (unit.filter(|_| dos.drive.timed && !os.options.instant_loads), dos.handlers.get_mut(&port)) {
        (Some(unit), Some(Handler::Floppy(FloppyVolume { buffers, .. }))) => {
            Some(Pace { unit, mechanism: &mut mechanisms[usize::from(unit)], buffers, task, due: &mut dos.drive.due })
        }
        _ => None,
    };
    Ok(FloppyFiles { board: *os.board.get_mut(), disk, pace })
}
