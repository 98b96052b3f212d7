//! The handlers that serve devices, and starting them.

use std::ops::{Deref, DerefMut};

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::MsgPort;

use super::errors::{DosError, DosResult};
use super::file_system::FileSystem;
use super::floppy_file_system::FloppyFiles;
use super::floppy_volumes::FloppyVolume;
use super::hardfile::{Hardfile, HardfileFiles};
use super::ram_handler::RamDisk;
use super::{date_stamp, dos_list, file_part, floppy_volumes, packets, ram_drive};
use crate::names::same_name;
use crate::prelude::*;

/// What serves a device.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Handler {
    Disc,
    Ram(RamDisk),
    RamDrive {
        unit: u32,
        disk: RamDisk,
    },
    Nil,
    Console,
    Floppy(FloppyVolume),
    /// The floppy drive of this number.
    FloppyDrive(#[serde(deserialize_with = "within::<_, _, 0, 3>")] u8),
    Hardfile(Hardfile),
}

/// A handler's files, for the length of one request.
pub enum Files<'a> {
    Kept(&'a mut dyn FileSystem),
    Floppy(FloppyFiles<'a>),
    Hardfile(HardfileFiles<'a>),
}

impl<'a> Deref for Files<'a> {
    type Target = dyn FileSystem + 'a;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Kept(files) => *files,
            Self::Floppy(files) => files,
            Self::Hardfile(files) => files,
        }
    }
}

impl DerefMut for Files<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Kept(files) => *files,
            Self::Floppy(files) => files,
            Self::Hardfile(files) => files,
        }
    }
}

pub fn file_system<'a>(os: &'a mut Context, port: Ptr<MsgPort>) -> DosResult<Files<'a>> {
    if floppy_volumes::volume(os, port).is_some() {
        return floppy_volumes::files(os, port).map(Files::Floppy);
    }
    match os.state.dos.handlers.get_mut(&port).ok_or(DosError::DeviceNotMounted)? {
        Handler::Disc => Ok(Files::Kept(os.disc)),
        Handler::Ram(disk) | Handler::RamDrive { disk, .. } => Ok(Files::Kept(disk)),
        Handler::Hardfile(disk) => Ok(Files::Hardfile(disk.files(os.media)?)),
        Handler::Floppy(_) | Handler::FloppyDrive(_) => Err(DosError::NoDisk.into()),
        Handler::Nil | Handler::Console => Err(DosError::ActionNotKnown.into()),
    }
}

/// Whether a handler has files, or will once there is a disk in its drive.
pub fn has_files(os: &Context, port: Ptr<MsgPort>) -> bool {
    !matches!(os.state.dos.handlers.get(&port), None | Some(Handler::Nil | Handler::Console))
}

/// Starts a handler, and lists its volume if it has one.
pub fn start(os: &mut Context, handler: Handler, name: &str) -> DosResult<Ptr<MsgPort>> {
    let port = packets::start_task(os, name)?;
    os.state.dos.handlers.insert(port, handler);
    if let Ok(root) = file_system(os, port).and_then(|mut files| files.info("")) {
        let volume = dos_list::add_new(os, DLT_VOLUME, &root.name, port)?;
        date_stamp::write_date(os, volume.volume_date(), root.notes.date);
        os.set(volume.disk_type(), ID_DOS_DISK);
    }
    Ok(port)
}

/// The handler of a device or a volume. That of a mounted device starts when it is first wanted.
pub fn port_of(os: &mut Context, entry: Ptr<DosList>) -> DosResult<Ptr<MsgPort>> {
    if let Some(port) = os.get(entry.task()).non_null() {
        return Ok(if os.get(entry.kind()) == DLT_DEVICE { floppy_volumes::addressed(os, port)? } else { port });
    } else if os.get(entry.kind()) != DLT_DEVICE {
        return Err(DosError::DeviceNotMounted.into());
    }
    let (name, handler) = (dos_list::name_of(os, entry), os.bstr(os.get(entry.handler())));
    let startup = os.get(entry.startup()).ptr().non_null();
    let device = startup.map(|startup| os.bstr(os.get(startup.device()))).unwrap_or_default();
    let is = |name| same_name(file_part::file_part(device.trim_end_matches('\0')), name);
    let port = match startup {
        Some(startup) if is("ramdrive.device") => ram_drive_port(os, &name, startup)?,
        _ if is("cd.device") || is("cdtv.device") => os.state.dos.boot_handler,
        _ => {
            let needs = if handler.is_empty() { &device } else { &handler }.trim_end_matches('\0');
            let notice = format!("{name}: needs {needs:?}, which the built-in OS cannot run");
            os.advise(notice, [Advice::AssignToRam(name.clone())]);
            return Err(DosError::DeviceNotMounted.into());
        }
    };
    os.set(entry.task(), port);
    Ok(port)
}

fn ram_drive_port(os: &mut Context, name: &str, startup: Ptr<FileSysStartupMsg>) -> DosResult<Ptr<MsgPort>> {
    let unit = os.get(startup.unit());
    if let Some((port, _)) = ram_drive::volume(os, unit) {
        return Ok(port);
    }
    let disk = ram_drive::open(os, unit, os.get(startup.environ()).ptr())?;
    start(os, Handler::RamDrive { unit, disk }, name)
}
