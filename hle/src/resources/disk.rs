//! disk.resource, through which a driver borrows the disk controller and its interrupts.

use spellbound_amiga::custom::int;
use spellbound_amiga::exec::*;

use super::cia;
use super::cia::CIAB;
use crate::exec::{interrupts, lists, ports};
use crate::modules::{Module, resource};
use crate::prelude::*;

declare! {
    functions {
        -6 AllocUnit(unit: u32 = D0) -> bool = alloc_unit;
        -12 FreeUnit(unit: u32 = D0) -> () = |os: &mut Context, unit| os.clear_bits(base(os).flags(), bit(unit));
        -18 GetUnit(driver: Ptr<Driver> = A1) -> Ptr<Driver> = get_unit;
        -24 GiveUnit() -> () = give_unit;
        -30 GetUnitID(unit: u32 = D0) -> Bits = |os: &mut Context, unit| os.get(base(os).unit_ids().index(unit % 4));
        -36 ReadUnitID(unit: u32 = D0) -> Bits = read_unit_id;
    }
}

pub static DISK_RESOURCE: Module = Module {
    base_size: DiscResource::SIZE,
    parts: &[&[ENTRIES]],
    is_fitted: |hardware| hardware.floppy_drives > 0,
    init,
    ..resource(19, "disk.resource", "")
};

layout! {
    DiscResource[148] {
        34 current: Ptr<Driver>,
        38 flags: u8,
        40 sys_lib: Ptr<ExecBase>,
        44 cia_resource: Ptr<Library>,
        48 unit_ids: Bits,
        64 waiting: List,
        144 current_task: Ptr<Task>,
    }

    Driver[86] {
        0 message: Message,
        20 disc_block: Interrupt,
        42 disc_sync: Interrupt,
        64 index_pulse: Interrupt,
    }
}

const DRF_ACTIVE: u8 = 0x80;
const DRT_AMIGA: u32 = 0;
const DRT_150RPM: u32 = 0xAAAA_AAAA;
const DRT_EMPTY: u32 = u32::MAX;
const INTB_DSKBLK: u32 = int::DSKBLK.ilog2();
const INTB_DSKSYNC: u32 = int::DSKSYN.ilog2();
const CIAICRB_FLG: u16 = 4;

fn base(os: &Context) -> Ptr<DiscResource> {
    os.base(&DISK_RESOURCE).cast()
}

fn bit(unit: u32) -> u8 {
    1 << (unit % 4)
}

/// trackdisk.device has allocated every drive that there is.
fn init(os: &mut Context, _: Ptr<Library>) -> Result<()> {
    os.set(base(os).sys_lib(), os.sys());
    os.set(base(os).cia_resource(), os.base(&CIAB));
    os.set(base(os).flags(), (1 << os.hardware.floppy_drives) - 1);
    lists::new_list(os, base(os).waiting());
    for unit in 0..4 {
        read_unit_id(os, unit);
    }
    Ok(())
}

/// Whether a program's driver has the hardware.
pub fn is_taken(os: &Context) -> bool {
    os.get(base(os).flags()) & DRF_ACTIVE != 0
}

fn alloc_unit(os: &mut Context, unit: u32) -> bool {
    let was_free = os.get(base(os).flags()) & bit(unit) == 0;
    os.set_bits(base(os).flags(), bit(unit));
    was_free
}

fn read_unit_id(os: &mut Context, unit: u32) -> Bits {
    let disk = os.board().floppy_drive(unit as u8 % 4).disk;
    let id = Bits(match disk {
        _ if unit % 4 >= os.hardware.floppy_drives.into() => DRT_EMPTY,
        Some(disk) if os.board().floppy(disk).sectors_per_track > 11 => DRT_150RPM,
        _ => DRT_AMIGA,
    });
    os.set(base(os).unit_ids().index(unit % 4), id);
    id
}

/// Gives the driver that had the hardware last. If there was none, it gives the resource's own base.
fn get_unit(os: &mut Context, driver: Ptr<Driver>) -> Result<Ptr<Driver>> {
    let (base, cia) = (base(os), os.base(&CIAB).cast());
    if is_taken(os) {
        lists::add_tail(os, base.waiting(), driver.message().node());
        return Ok(Ptr::NULL);
    }
    os.set_bits(base.flags(), DRF_ACTIVE);
    os.set(base.current(), driver);
    os.set(base.current_task(), os.this_task());
    interrupts::set_int_vector(os, INTB_DSKBLK, driver.disc_block())?;
    interrupts::set_int_vector(os, INTB_DSKSYNC, driver.disc_sync())?;
    cia::add_icr_vector(os, cia, CIAICRB_FLG, driver.index_pulse())?;
    cia::able_icr(os, cia, 1 << CIAICRB_FLG);
    Ok(Ptr::<Driver>::at(os.state.floppy.last_driver).non_null().unwrap_or(base.cast()))
}

fn give_unit(os: &mut Context) -> Result<()> {
    let base = base(os);
    if !is_taken(os) || os.get(base.current_task()) != os.this_task() {
        return Ok(());
    }
    os.clear_bits(base.flags(), DRF_ACTIVE);
    os.state.floppy.last_driver = os.get(base.current()).address();
    cia::rem_icr_vector(os, os.base(&CIAB).cast(), CIAICRB_FLG)?;
    lists::rem_head(os, base.waiting()).non_null().map_or(Ok(()), |next| ports::reply(os, next.cast()))
}
