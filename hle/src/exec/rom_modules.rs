//! Starting the ROM's own libraries, devices and resources, at boot or when they are first opened.

use spellbound_amiga::exec::*;

use super::{libraries, memory, residents};
use crate::modules::{self, Module, Start};
use crate::names::same_name;
use crate::prelude::*;
use crate::rom::RomStub;

/// The targets of a module's jump table.
pub fn stubs(module: &Module) -> Vec<Ptr> {
    module.lvos().map(|lvo| RomStub::Function { slot: module.slot, lvo }.address()).collect()
}

/// The module's base, which is made if this is its first use.
pub fn start(os: &mut Context, module: &Module) -> Result<Ptr<Library>> {
    if let Some(base) = os.base(module).non_null() {
        return Ok(base);
    }
    let functions = stubs(module);
    let block = memory::require(os, residents::negative_size(&functions) + module.base_size)?;
    let base = residents::lay_out(os, block, &functions, module.base_size);
    install(os, module, base).map(|()| base)
}

/// Fills in and publishes a base whose jump table has been built.
pub fn install(os: &mut Context, module: &Module, base: Ptr<Library>) -> Result<()> {
    residents::describe_base(os, base, module.resident());
    os.set(base.revision(), module.revision.into());
    libraries::publish(os, base, module.kind)?;
    os.state.bases.insert(module.slot, base);
    (module.init)(os, base)
}

/// The modules that have not been started. In a state from an older release, they include those that it lacked.
pub fn waiting(os: &Context) -> impl Iterator<Item = &'static Module> {
    modules::fitted(os.hardware).filter(|module| os.base(module).is_null())
}

pub fn find_waiting(os: &Context, kind: u8, name: &str) -> Option<&'static Module> {
    waiting(os).find(|module| module.kind == kind && same_name(module.name, name))
}

/// Points `ResModules` at the ROM's tags.
pub fn list_residents(os: &mut Context) -> Result<()> {
    let mut residents: Vec<_> = modules::fitted(os.hardware).filter(|module| module.start != Start::Disk).collect();
    residents.sort_by_key(|module| std::cmp::Reverse(module.start_order().0));
    let table = memory::require::<Ptr<Resident>>(os, 4 * (residents.len() as u32 + 1))?;
    residents.iter().zip(0..).for_each(|(module, index)| os.set(table.index(index), module.resident()));
    os.set(os.sys().res_modules(), table);
    Ok(())
}
