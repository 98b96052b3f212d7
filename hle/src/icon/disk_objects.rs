//! Icons in guest memory.

use spellbound_amiga::exec::{MEMF_CHIP, MEMF_CLEAR, MEMF_PUBLIC};
use spellbound_media::icon::{self, Icon};

use super::free_lists;
use super::types::*;
use crate::dos::errors::{DosError, DosResult};
use crate::intuition::types::{Gadget, Image};
use crate::prelude::*;

/// An empty one, with its free list behind it.
pub fn allocate(os: &mut Context) -> DosResult<Ptr<DiskObject>> {
    let object = free_lists::allocate_owner::<DiskObject>(os, DiskObject::SIZE + FreeList::SIZE, DiskObject::SIZE)?;
    os.set(object.magic(), icon::MAGIC);
    os.set(object.version(), icon::VERSION);
    Ok(object)
}

pub fn free(os: &mut Context, object: Ptr<DiskObject>) -> Result<()> {
    object.non_null().map_or(Ok(()), |object| free_lists::free(os, object.after(DiskObject::SIZE)))
}

pub fn create(os: &mut Context, icon: &Icon) -> DosResult<Ptr<DiskObject>> {
    let object = allocate(os)?;
    fill(os, object, object.after(DiskObject::SIZE), icon).inspect_err(|_| drop(free(os, object)))?;
    Ok(object)
}

/// What the object points to goes on `list`.
pub fn fill(os: &mut Context, object: Ptr<DiskObject>, list: Ptr<FreeList>, icon: &Icon) -> DosResult<()> {
    let gadget = object.gadget().cast::<Gadget>();
    os.clear(object, DiskObject::SIZE);
    os.set(object.magic(), icon::MAGIC);
    os.set(object.version(), icon::VERSION);
    os.write_block(object.gadget(), &icon.gadget);
    os.set(gadget.next(), Ptr::NULL);
    os.set(gadget.text(), Ptr::NULL);
    os.set(object.kind(), icon.kind);
    os.set(object.current_x(), icon.position[0]);
    os.set(object.current_y(), icon.position[1]);
    os.set(object.stack_size(), icon.stack_size);
    for (field, image) in [gadget.gadget_render(), gadget.select_render()].into_iter().zip(&icon.images) {
        let stored = image.as_ref().map(|image| store_image(os, list, image)).transpose()?;
        os.set(field, stored.unwrap_or_default().cast());
    }
    for (field, text) in [(object.default_tool(), &icon.default_tool), (object.tool_window(), &icon.tool_window)] {
        let stored = text.as_ref().map(|text| store(os, list, text, MEMF_PUBLIC)).transpose()?;
        os.set(field, Text(stored.unwrap_or_default()));
    }
    if let Some(drawer) = &icon.drawer {
        let stored = store(os, list, drawer, MEMF_PUBLIC)?;
        os.set(object.drawer_data(), stored);
    }
    if let Some(tool_types) = &icon.tool_types {
        // One block has the array and then the strings.
        let array_size = 4 * (tool_types.len() + 1);
        let block = [vec![0; array_size], tool_types.join(&0)].concat();
        let array = store(os, list, &block, MEMF_PUBLIC)?.cast::<Text>();
        let mut text = array.after::<u8>(array_size as u32);
        for (entry, index) in tool_types.iter().zip(0..) {
            os.set(array.index(index), Text(text));
            text = text.index(entry.len() as u32 + 1);
        }
        os.set(object.tool_types(), array);
    }
    Ok(())
}

/// With a NUL after them.
fn store(os: &mut Context, list: Ptr<FreeList>, bytes: &[u8], requirements: u32) -> DosResult<Ptr> {
    let block = free_lists::allocate(os, list, bytes.len() as u32 + 1, requirements | MEMF_CLEAR)?;
    os.write_block(block, bytes);
    Ok(block)
}

fn store_image(os: &mut Context, list: Ptr<FreeList>, image: &icon::Image) -> DosResult<Ptr<Image>> {
    let stored = store(os, list, &image.header, MEMF_PUBLIC)?.cast::<Image>();
    let planes = store(os, list, &image.planes, MEMF_CHIP)?;
    os.set(stored.image_data(), planes);
    os.set(stored.next(), Ptr::NULL);
    Ok(stored)
}

fn array<const N: usize>(os: &Context, at: Ptr) -> [u8; N] {
    std::array::from_fn(|index| os.get(at.index(index as u32)))
}

/// The entries of a tool type array. Wild ones are cut off where no icon could hold more.
pub fn tool_types(os: &Context, array: Ptr<Text>) -> impl Iterator<Item = (Text, Vec<u8>)> {
    let mut room = if array.is_null() { 0 } else { icon::MAX_SIZE };
    (0..).map_while(move |index| {
        let entry = Some(os.get(array.index(index))).filter(|entry| !entry.0.is_null())?;
        let bytes = os.text_bytes(entry);
        room = room.checked_sub(bytes.len() as u32 + 5)?;
        Some((entry, bytes))
    })
}

pub fn read(os: &Context, object: Ptr<DiskObject>) -> DosResult<Icon> {
    let gadget = object.gadget().cast::<Gadget>();
    let text = |field| Some(os.get::<Text>(field)).filter(|text| !text.0.is_null()).map(|text| os.text_bytes(text));
    let [normal, selected] = [gadget.gadget_render(), gadget.select_render()]
        .map(|field| os.get(field).non_null().map(|image| read_image(os, image.cast())).transpose());
    let entries = os.get(object.tool_types()).non_null();
    Ok(Icon {
        gadget: array::<{ GADGET_SIZE as usize }>(os, object.gadget()),
        kind: os.get(object.kind()),
        images: [normal?, selected?],
        default_tool: text(object.default_tool()),
        tool_types: entries.map(|entries| tool_types(os, entries).map(|(_, bytes)| bytes).collect()),
        position: [os.get(object.current_x()), os.get(object.current_y())],
        drawer: os.get(object.drawer_data()).non_null().map(|data| array::<{ DRAWER_DATA_SIZE as usize }>(os, data)),
        tool_window: text(object.tool_window()),
        stack_size: os.get(object.stack_size()),
    })
}

fn read_image(os: &Context, image: Ptr<Image>) -> DosResult<icon::Image> {
    let header = array::<{ IMAGE_SIZE as usize }>(os, image.cast());
    let size = icon::Image::planes_size(&header).ok_or(DosError::ObjectWrongType)?;
    let planes = match os.get(image.image_data()).non_null() {
        Some(planes) => os.read_block(planes, size)?,
        None => vec![0; size as usize],
    };
    Ok(icon::Image { header, planes })
}
