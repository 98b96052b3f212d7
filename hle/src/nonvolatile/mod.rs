//! nonvolatile.library: small named items that outlive the run.

pub mod store;

use spellbound_amiga::exec::{List, Node};

use self::store::{CAPACITY, Key, OVERHEAD, Store};
use crate::exec::{alloc_vec, lists, rom_library};
use crate::modules::{Module, library};
use crate::prelude::*;
use crate::saves;
use crate::saves::{NVRAM_FILE as FILE, NVRAM_ITEMS as SECTION, Sections};

declare! {
    functions {
        -30 GetCopyNV(application: Text = A0, item: Text = A1) -> Ptr = get_copy;
        -36 FreeNVData(data: Ptr = A0) -> () = alloc_vec::free_vec;
        -42 StoreNV(application: Text = A0, item: Text = A1, data: Ptr = A2, tens: u32 = D0) -> u16 = store;
        -48 DeleteNV(application: Text = A0, item: Text = A1) -> bool = delete;
        -54 GetNVInfo() -> Ptr<NVInfo> = get_info;
        -60 GetNVList(application: Text = A0) -> Ptr<List> = get_list;
        -66 SetNVProtection(application: Text = A0, item: Text = A1, mask: Bits = D2) -> bool = set_protection;
    }
}

pub static NONVOLATILE: Module =
    Module { parts: &[&[rom_library::ENTRIES, ENTRIES]], init, ..library(11, "nonvolatile.library", 32, "") };

const NVEF_DELETE: u32 = 1;
const NVEF_APPNAME: u32 = 1 << 31;
const NVERR_BADNAME: u16 = 1;
const NVERR_FAIL: u16 = 3;
/// Nine bits at the 100 kHz of the EEPROM's bus.
const CLOCKS_PER_BYTE: u32 = 640;

layout! {
    NVInfo[8] {
        0 max_storage: u32,
        4 free_storage: u32,
    }

    NVEntry[20] {
        8 name: Ptr,
        12 size: u32,
        16 protection: u32,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    store: Store,
    /// The whole file, so that sections which are not ours are written back.
    pub sections: Sections,
}

/// Reads the save file.
pub fn init<T>(os: &mut Context, _base: Ptr<T>) -> Result<()> {
    let sections = saves::load(os, FILE)?.unwrap_or_default();
    let store = Store::decode(sections.get(SECTION).map_or(&[], Vec::as_slice));
    let store = store.ok_or_else(|| saves::damaged(&saves::path_of(os.options, FILE), "its items make no sense"))?;
    os.state.devices.nonvolatile = State { store, sections };
    Ok(())
}

fn items<'a>(os: &'a mut Context) -> &'a mut Store {
    saves::note_read(os, FILE);
    &mut os.state.devices.nonvolatile.store
}

fn save(os: &mut Context) {
    let State { store, sections } = &mut os.state.devices.nonvolatile;
    let bytes = store.encode();
    if sections.insert(SECTION.into(), bytes.clone()) != Some(bytes) {
        let sections = sections.clone();
        saves::store(os, FILE, &sections);
    }
}

fn key(os: &Context, application: Text, item: Text) -> Key {
    (os.text_bytes(application), os.text_bytes(item))
}

fn find(os: &mut Context, application: Text, item: Text) -> Option<usize> {
    let key = key(os, application, item);
    items(os).position(&key)
}

fn get_copy(os: &mut Context, application: Text, item: Text) -> Result<Ptr> {
    let Some(index) = find(os, application, item) else { return Ok(Ptr::NULL) };
    let data = items(os).items[index].data.clone();
    let Some(copy) = alloc_vec::allocate_own_vec(os, data.len() as u32)? else { return Ok(Ptr::NULL) };
    os.write_block(copy, &data);
    os.charge(data.len() as u32 * CLOCKS_PER_BYTE);
    Ok(copy)
}

fn store(os: &mut Context, application: Text, item: Text, data: Ptr, tens: u32) -> Result<u16> {
    let key = key(os, application, item);
    if !store::is_name(&key.0) || !store::is_name(&key.1) {
        return Ok(NVERR_BADNAME);
    }
    let size = tens.saturating_mul(10);
    let data = (1..=CAPACITY as u32).contains(&size).then(|| os.read_block(data, size)).transpose()?;
    let name = |key: &Key| format!("{}/{}", latin1::decode(&key.0), latin1::decode(&key.1));
    let Some(displaced) = data.and_then(|data| items(os).put(key.clone(), data)) else {
        os.notice(format!("the 1 KB NVRAM cannot take the {size} bytes of {}", name(&key)));
        return Ok(NVERR_FAIL);
    };
    for item in displaced {
        os.notice(format!("the 1 KB NVRAM is full: the unlocked {} gave way to {}", name(&item.key), name(&key)));
    }
    os.charge(size * CLOCKS_PER_BYTE);
    save(os);
    Ok(0)
}

fn delete(os: &mut Context, application: Text, item: Text) -> bool {
    let Some(index) = find(os, application, item).filter(|&index| !items(os).items[index].locked) else { return false };
    items(os).items.remove(index);
    save(os);
    true
}

fn set_protection(os: &mut Context, application: Text, item: Text, Bits(mask): Bits) -> bool {
    let Some(index) = find(os, application, item).filter(|_| mask & !NVEF_DELETE == 0) else { return false };
    items(os).items[index].locked = mask != 0;
    save(os);
    true
}

fn get_info(os: &mut Context) -> Result<Ptr<NVInfo>> {
    let Some(info) = alloc_vec::allocate_own_vec::<NVInfo>(os, NVInfo::SIZE)? else { return Ok(Ptr::NULL) };
    for (field, bytes) in [(info.max_storage(), CAPACITY), (info.free_storage(), items(os).available())] {
        os.set(field, bytes.saturating_sub(OVERHEAD) as u32 / 10 * 10);
    }
    Ok(info)
}

/// With no name, the list has every application, each followed by its items.
fn get_list(os: &mut Context, application: Text) -> Result<Ptr<List>> {
    let wanted = os.text_bytes(application);
    let mut chosen = items(os).items.clone();
    chosen.retain(|item| application.0.is_null() || item.key.0.eq_ignore_ascii_case(&wanted));
    chosen.sort_by_key(|item| item.key.0.to_ascii_lowercase());
    let mut entries = Vec::new();
    for group in chosen.chunk_by(|a, b| a.key.0.eq_ignore_ascii_case(&b.key.0)) {
        entries.extend(application.0.is_null().then_some((&group[0].key.0, 0, NVEF_APPNAME)));
        entries.extend(group.iter().map(|item| (&item.key.1, item.data.len() as u32, item.locked.into())));
    }

    let stride = NVEntry::SIZE + store::MAX_NAME_LEN as u32 + 1;
    let size = List::SIZE + entries.len() as u32 * stride;
    let Some(list) = alloc_vec::allocate_own_vec::<List>(os, size)? else { return Ok(Ptr::NULL) };
    lists::new_list(os, list);
    for ((name, size, protection), index) in entries.into_iter().zip(0..) {
        let entry = list.after::<NVEntry>(List::SIZE + index * stride);
        os.write_block(entry.after(NVEntry::SIZE), name);
        os.set(entry.name(), entry.after(NVEntry::SIZE));
        os.set(entry.size(), size);
        os.set(entry.protection(), protection);
        lists::add_tail(os, list, entry.cast::<Node>());
    }
    Ok(list)
}
