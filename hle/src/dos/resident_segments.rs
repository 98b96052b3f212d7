//! The resident list: `AddSegment`, `FindSegment` and `RemSegment`.

use spellbound_amiga::dos::{ResidentSegment, Segment};

use super::boot::dos_info;
use super::dos_list::chain;
use super::errors::{DosError, DosResult, allocate, done};
use super::load_seg;
use crate::exec::alloc_vec::free_vec;
use crate::names::same_name;
use crate::prelude::*;

type Resident = Ptr<ResidentSegment>;

declare! {
    functions {
        -774 AddSegment(name: Text = D1, seg_list: Bptr<Segment> = D2, use_count: i32 = D3) -> DosBool
            = |os: &mut Context, name, seg_list, use_count| done(add(os, &os.text(name), seg_list, use_count));
        -780 FindSegment(name: Text = D1, after: Resident = D2, system: bool = D3) -> Resident = find_segment;
        -786 RemSegment(resident: Resident = D1) -> DosBool = |os, resident| done(remove(os, resident));
    }
}

pub fn all(os: &Context) -> Result<Vec<Resident>> {
    chain(os.get(dos_info(os).residents()).ptr(), |it| os.get(it.next()).ptr())
}

pub fn name_of(os: &Context, resident: Resident) -> String {
    os.bstr(resident.name().bptr())
}

pub fn find(os: &Context, name: &str, after: Resident, system: bool) -> Result<Option<Resident>> {
    let all = all(os)?;
    let skipped = all.iter().position(|&it| it == after).map_or(0, |index| index + 1);
    Ok(all
        .into_iter()
        .skip(skipped)
        .find(|&it| (os.get(it.use_count()) < 0) == system && same_name(&name_of(os, it), name)))
}

fn find_segment(os: &mut Context, name: Text, after: Resident, system: bool) -> DosResult<Resident> {
    Ok(find(os, &os.text(name), after, system)?.ok_or(DosError::ObjectNotFound)?)
}

pub fn add(os: &mut Context, name: &str, seg_list: Bptr<Segment>, use_count: i32) -> DosResult<()> {
    let capacity = u8::try_from(name.chars().count() + 2).unwrap_or(u8::MAX);
    let resident = allocate::<ResidentSegment>(os, ResidentSegment::SIZE + u32::from(capacity))?;
    os.write_bstr(resident.name().bptr(), capacity, name);
    os.set(resident.seg_list(), seg_list);
    os.set(resident.use_count(), use_count);
    let next = os.replace(dos_info(os).residents(), resident.bptr());
    os.set(resident.next(), next);
    Ok(())
}

pub fn remove(os: &mut Context, resident: Resident) -> DosResult<()> {
    let mut links = [dos_info(os).residents()].into_iter().chain(all(os)?.into_iter().map(|it| it.next()));
    let link =
        links.find(|&link| !resident.is_null() && os.get(link) == resident.bptr()).ok_or(DosError::ObjectNotFound)?;
    if os.get(resident.use_count()) != 0 {
        return Err(DosError::ObjectInUse.into());
    }
    os.set(link, os.get(resident.next()));
    load_seg::unload(os, os.get(resident.seg_list()))?;
    Ok(free_vec(os, resident)?)
}
