//! misc.resource, which records who has the serial and parallel ports and their control lines.

use crate::modules::{Module, resource};
use crate::prelude::*;

declare! {
    functions {
        -6 AllocMiscResource(unit: u32 = D0, name: Text = A1) -> Text = alloc_misc_resource;
        -12 FreeMiscResource(unit: u32 = D0) -> () = free_misc_resource;
    }
}

pub static MISC: Module =
    Module { version: 37, base_size: MiscBase::SIZE, parts: &[&[ENTRIES]], ..resource(16, "misc.resource", "") };

const UNITS: u32 = 4;

layout! {
    MiscBase[50] {
        34 owners: Text,
    }
}

fn owner(os: &Context, unit: u32) -> Result<Ptr<Text>> {
    match unit {
        ..UNITS => Ok(os.base(&MISC).cast::<MiscBase>().owners().index(unit)),
        _ => Err(Fault::misuse(format!("misc.resource has no unit {unit}"))),
    }
}

pub fn alloc_misc_resource(os: &mut Context, unit: u32, name: Text) -> Result<Text> {
    let owner = owner(os, unit)?;
    Ok(if os.get(owner).0.is_null() { os.replace(owner, name) } else { os.get(owner) })
}

pub fn free_misc_resource(os: &mut Context, unit: u32) -> Result<()> {
    os.set(owner(os, unit)?, Text::default());
    Ok(())
}
