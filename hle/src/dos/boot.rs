//! The devices and assigns that a boot starts with.

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::{Library, MsgPort};
use spellbound_media::Start;

use super::errors::{DosError, DosResult, split};
use super::handlers::Handler;
use super::hardfile::Hardfile;
use super::paths::{self, Object};
use super::ram_handler::RamDisk;
use super::{assigns, cli, dos_list, floppy_volumes, handlers};
use crate::exec::{lists, memory, semaphores};
use crate::fault::BadOption;
use crate::modules::DOS;
use crate::prelude::*;
use crate::{shell, strap};

/// Each of these assigns leads to the directory of its name on the boot volume, or to the root if there is none.
const STANDARD_ASSIGNS: [&str; 6] = ["C", "S", "L", "LIBS", "DEVS", "FONTS"];
/// The directories of these assigns are made on first use, because many scripts make them and would fail if they
/// existed.
const RAM_ASSIGNS: [(&str, &str); 2] = [("T", "RAM:T"), ("ENV", "RAM:ENV")];
const RAM_BLOCK_SIZE: u32 = 1024;

pub fn root(os: &Context) -> Ptr<RootNode> {
    os.get(os.base(&DOS).cast::<DosLibrary>().root())
}

pub fn dos_info(os: &Context) -> Ptr<DosInfo> {
    os.get(root(os).info()).ptr()
}

pub fn is_made_on_demand(path: &str) -> bool {
    RAM_ASSIGNS.iter().any(|&(_, directory)| directory == path)
}

pub fn init(os: &mut Context, base: Ptr<Library>) -> Result<()> {
    split(start(os, base.cast()))?.map_err(cannot_start)
}

pub fn cannot_start(error: DosError) -> Fault {
    Fault::new(FaultKind::BootFailed, format!("dos.library cannot start: {error}"))
}

fn start(os: &mut Context, base: Ptr<DosLibrary>) -> DosResult<()> {
    let root = memory::require::<RootNode>(os, RootNode::SIZE)?;
    let info = memory::require::<DosInfo>(os, DosInfo::SIZE)?;
    os.set(base.root(), root);
    os.set(root.info(), info.bptr());
    lists::new_list(os, root.cli_list());
    cli::init(os)?;
    link_bases(os, base)?;
    for semaphore in [info.dev_lock(), info.entry_lock(), info.delete_lock()] {
        semaphores::init_semaphore(os, semaphore);
    }
    let is_replaced = os.options.startup.is_some() || os.options.start.is_some();
    let has_boot_block = matches!(os.media.start(), Start::BootBlock) && !is_replaced;
    if has_boot_block { strap::start(os) } else { mount_and_start(os) }
}

/// Fills in the pointers to other libraries in `DosLibrary`, which programs read in place of opening those.
fn link_bases(os: &mut Context, base: Ptr<DosLibrary>) -> Result<()> {
    let request = crate::devices::timer::own_request(os)?;
    os.set(base.time_req(), request);
    os.set(base.utility_base(), os.base(&crate::utility::UTILITY));
    os.set(base.intuition_base(), os.base(&crate::intuition::INTUITION));
    super::bcpl::global_vector(os).map(drop)
}

/// Gives the boot volume's handler: that of `DF0:` for a floppy disk, of a hardfile's first partition, or of `CD0:`.
fn mount_boot_volume(os: &mut Context) -> DosResult<Ptr<MsgPort>> {
    floppy_volumes::mount(os)?;
    let mut partitions = Vec::new();
    for (number, partition) in (0..).zip(os.media.partitions()) {
        let handler = Handler::Hardfile(Hardfile::open(os, number, partition)?);
        partitions.push(mount(os, handler, &[partition.device()])?);
    }
    if let Some(&first) = partitions.first() {
        // A game that was copied from a CD still looks for it, and finds it here as it would in a folder.
        if dos_list::find(os, "CD0")?.is_none() {
            dos_list::add_new(os, DLT_DEVICE, "CD0", first)?;
        }
        return Ok(first);
    } else if os.media.floppy().is_none() {
        crate::devices::cd::buffers::reserve_for_file_system(os)?;
        return mount(os, Handler::Disc, &["CD0"]);
    }
    let port = floppy_volumes::in_drive(os, 0).unwrap_or_default();
    match split(Object::root(port).info(os))? {
        Ok(_) => Ok(port),
        Err(error) => {
            let name = os.media.name();
            Err(Fault::bad_input(format!("{name}: AmigaDOS cannot start from DF0: ({error}); it reads OFS and FFS"))
                .into())
        }
    }
}

/// Mounts the devices, makes the assigns and starts the first shell.
pub fn mount_and_start(os: &mut Context) -> DosResult<()> {
    let disc = mount_boot_volume(os)?;
    os.state.dos.boot_handler = disc;
    os.set(root(os).boot_proc(), disc);
    let blocks = (os.hardware.chip_ram + os.hardware.slow_ram + os.hardware.fast_ram) / RAM_BLOCK_SIZE;
    mount(os, Handler::Ram(RamDisk::new("Ram Disk", ID_DOS_DISK, RAM_BLOCK_SIZE, blocks)), &["RAM"])?;
    mount(os, Handler::Nil, &["NIL"])?;
    os.state.dos.console = mount(os, Handler::Console, &["CON", "RAW", "CONSOLE"])?;

    assigns::assign_to(os, "SYS", Object::root(disc))?;
    for name in STANDARD_ASSIGNS {
        let directory = split(paths::find_directory(os, &format!("SYS:{name}")))?.unwrap_or(Object::root(disc));
        assigns::assign_to(os, name, directory)?;
    }
    for (name, path) in RAM_ASSIGNS.into_iter().chain([("ENVARC", "SYS:Prefs/Env-Archive")]) {
        assigns::defer(os, name, path, DLT_LATE)?;
    }
    for (name, path) in &os.options.assigns {
        if let Err(error) = split(add_users_assign(os, name.trim_end_matches(':'), path))? {
            return Err(Fault::bad_option(BadOption::Assign(name.clone(), path.clone()), error).into());
        }
    }
    shell::start(os)?;
    os.state.dos.drive.timed = true;
    Ok(())
}

fn mount(os: &mut Context, handler: Handler, names: &[&str]) -> DosResult<Ptr<MsgPort>> {
    let port = handlers::start(os, handler, names[0])?;
    names.iter().try_for_each(|name| dos_list::add_new(os, DLT_DEVICE, name, port).map(drop))?;
    Ok(port)
}

/// Makes an assign from the options. If its path is not on the boot volume and does not exist, it becomes a late
/// assign, since the boot script may yet mount or make it.
fn add_users_assign(os: &mut Context, name: &str, path: &str) -> DosResult<()> {
    let path = &if path.contains(':') { path.into() } else { format!("SYS:{path}") };
    let is_on_disc = paths::start(os, path).is_ok_and(|start| start.port == os.state.dos.boot_handler);
    match split(paths::find(os, path))? {
        Ok((object, _)) => assigns::assign_to(os, name, object),
        Err(DosError::ObjectNotFound | DosError::DeviceNotMounted) if !is_on_disc => {
            assigns::defer(os, name, path, DLT_LATE)
        }
        Err(error) => Err(error.into()),
    }
}
