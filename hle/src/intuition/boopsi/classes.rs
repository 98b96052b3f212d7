//! Making, publishing, finding and freeing classes.

use spellbound_amiga::exec::List;

use super::ROM_CLASSES;
use super::types::*;
use crate::exec::{lists, memory};
use crate::prelude::*;

declare! {
    functions {
        -672 FindClass(id: Text = A0) -> Ptr<Class> = |os: &mut Context, id| find(os, &os.text(id));
        -678 MakeClass(id: Text = A0, super_id: Text = A1, superclass: Ptr<Class> = A2, size: u16 = D0) -> Ptr<Class>
            = make_class;
        -684 AddClass(class: Ptr<Class> = A0) -> () = add_class;
        -708 RemoveClass(class: Ptr<Class> = A0) -> () = remove_class;
        -714 FreeClass(class: Ptr<Class> = A0) -> bool = free_class;
    }
}

/// The list of public classes. The ROM's take no memory until a program asks for a class.
fn public_list(os: &mut Context) -> Result<Ptr<List>> {
    if let Some(list) = os.state.intuition.boopsi.classes.non_null() {
        return Ok(list);
    }
    let list = memory::require(os, List::SIZE)?;
    lists::new_list(os, list);
    os.state.intuition.boopsi.classes = list;
    for &(name, super_name, size, dispatcher) in ROM_CLASSES {
        let (class, superclass) = (memory::require::<Class>(os, Class::SIZE)?, find(os, super_name)?);
        let id = memory::require_text(os, name)?;
        if !superclass.is_null() {
            derive(os, class, superclass);
        }
        os.set(class.id(), id);
        os.set(class.entry(), dispatcher.address());
        os.set(class.inst_size(), size as u16 - os.get(class.inst_offset()));
        add_class(os, class)?;
    }
    Ok(list)
}

pub fn find(os: &mut Context, name: &str) -> Result<Ptr<Class>> {
    let list = public_list(os)?;
    let classes = lists::nodes::<Class>(os, list)?;
    Ok(classes.into_iter().find(|class| os.text(os.get(class.id())) == name).unwrap_or_default())
}

/// Finds a class that a program cannot do without. The user is told if there is none.
pub fn require(os: &mut Context, id: Text) -> Result<Ptr<Class>> {
    let name = os.text(id);
    let class = find(os, &name)?;
    if class.is_null() {
        os.notice(format!("the BOOPSI class {name:?} is not in the ROM, and no program has added it"));
    }
    Ok(class)
}

/// The size of a class's objects, without their header.
pub fn instance_size(os: &Context, class: Ptr<Class>) -> u32 {
    u32::from(os.get(class.inst_offset())) + u32::from(os.get(class.inst_size()))
}

fn derive(os: &mut Context, class: Ptr<Class>, superclass: Ptr<Class>) {
    os.set(class.superclass(), superclass);
    // A 68000 needs each class's data at an even address.
    os.set(class.inst_offset(), instance_size(os, superclass).next_multiple_of(2) as u16);
    os.add(superclass.subclass_count(), 1);
}

fn make_class(os: &mut Context, id: Text, super_id: Text, superclass: Ptr<Class>, size: u16) -> Result<Ptr<Class>> {
    let superclass = if super_id.0.is_null() { superclass } else { require(os, super_id)? };
    if superclass.is_null() || !id.0.is_null() && !find(os, &os.text(id))?.is_null() {
        return Ok(Ptr::NULL);
    }
    let Some(class) = memory::allocate_own::<Class>(os, Class::SIZE)? else { return Ok(Ptr::NULL) };
    derive(os, class, superclass);
    os.set(class.id(), id);
    os.set(class.inst_size(), size);
    Ok(class)
}

fn is_public(os: &Context, class: Ptr<Class>) -> bool {
    os.get(class.flags()) & CLF_INLIST != 0
}

fn add_class(os: &mut Context, class: Ptr<Class>) -> Result<()> {
    let list = public_list(os)?;
    if !class.is_null() && !is_public(os, class) && !os.get(class.id()).0.is_null() {
        lists::add_head(os, list, class.cast());
        os.set_bits(class.flags(), CLF_INLIST);
    }
    Ok(())
}

fn remove_class(os: &mut Context, class: Ptr<Class>) {
    if !class.is_null() && is_public(os, class) {
        lists::remove(os, class.cast());
        os.clear_bits(class.flags(), CLF_INLIST);
    }
}

fn free_class(os: &mut Context, class: Ptr<Class>) -> Result<bool> {
    if class.is_null() {
        return Ok(true);
    }
    remove_class(os, class);
    if os.get(class.object_count()) != 0 || os.get(class.subclass_count()) != 0 {
        return Ok(false);
    }
    if let Some(superclass) = os.get(class.superclass()).non_null() {
        os.add(superclass.subclass_count(), -1);
    }
    memory::free(os, class, Class::SIZE).map(|()| true)
}
