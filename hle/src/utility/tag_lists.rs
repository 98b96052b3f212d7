//! Searching, copying and filtering tag lists.

use std::collections::HashMap;

use super::tags;
use super::tags::{TAG_DONE, TAG_IGNORE, TagItem, Tags};
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::prelude::*;

type List = Ptr<TagItem>;

declare! {
    functions {
        -30 FindTagItem(tag: Bits = D0, list: List = A0) -> List = find_tag_item;
        -36 GetTagData(tag: Bits = D0, default: Bits = D1, list: List = A0) -> Bits = get_tag_data;
        -42 PackBoolTags(flags: Bits = D0, list: List = A0, map: List = A1) -> Bits = pack_bool_tags;
        -48 NextTagItem(cursor: Ptr<List> = A0) -> List = next_tag_item;
        -54 FilterTagChanges(changes: List = A0, original: List = A1, apply: bool = D0) -> () = filter_tag_changes;
        -60 MapTags(list: List = A0, map: List = A1, keep_unmapped: bool = D0) -> () = map_tags;
        -66 AllocateTagItems(count: u32 = D0) -> List = allocate_tag_items;
        -72 CloneTagItems(list: List = A0) -> List = clone_tag_items;
        -78 FreeTagItems(list: List = A0) -> () = free_vec;
        -84 RefreshTagItemClones(clone: List = A0, original: List = A1) -> () = refresh_clone;
        -90 TagInArray(tag: Bits = D0, array: Ptr<u32> = A0) -> bool = tag_in_array;
        -96 FilterTagItems(list: List = A0, array: Ptr<u32> = A1, exclude: bool = D0) -> u32 = filter_tag_items;
        -186 ApplyTagChanges(list: List = A0, changes: List = A1) -> () = apply_tag_changes;
    }
}

const MAX_ARRAY_LEN: u32 = 1 << 14;

/// The first item with each tag.
pub fn index(os: &Context, list: List) -> Result<HashMap<u32, List>> {
    Ok(tags::items(os, list)?.into_iter().rev().map(|item| (os.get(item.tag()), item)).collect())
}

/// Each item of a list, beside the item of another list that has its tag.
fn pairs(os: &Context, list: List, other: List) -> Result<Vec<(List, Option<List>)>> {
    let other = index(os, other)?;
    Ok(tags::items(os, list)?.into_iter().map(|item| (item, other.get(&os.get(item.tag())).copied())).collect())
}

fn find_tag_item(os: &mut Context, Bits(tag): Bits, list: List) -> Result<List> {
    Ok(tags::items(os, list)?.into_iter().find(|item| os.get(item.tag()) == tag).unwrap_or_default())
}

fn get_tag_data(os: &mut Context, Bits(tag): Bits, default: Bits, list: List) -> Result<Bits> {
    Ok(Tags::read(os, list)?.get(tag).unwrap_or(default))
}

fn pack_bool_tags(os: &mut Context, Bits(mut flags): Bits, list: List, map: List) -> Result<Bits> {
    for (item, meaning) in pairs(os, list, map)? {
        let bits = meaning.map_or(0, |meaning| os.get(meaning.data()));
        flags = if os.get(item.data()) != 0 { flags | bits } else { flags & !bits };
    }
    Ok(Bits(flags))
}

fn next_tag_item(os: &mut Context, cursor: Ptr<List>) -> Result<List> {
    let item = tags::next(os, os.get(cursor))?;
    os.set(cursor, item.map_or(Ptr::NULL, |item| item.index(1)));
    Ok(item.unwrap_or_default())
}

fn filter_tag_changes(os: &mut Context, changes: List, original: List, apply: bool) -> Result<()> {
    for (change, old) in pairs(os, changes, original)? {
        match (old, os.get(change.data())) {
            (Some(old), new) if os.get(old.data()) == new => os.set(change.tag(), TAG_IGNORE),
            (Some(old), new) if apply => os.set(old.data(), new),
            _ => {}
        }
    }
    Ok(())
}

fn apply_tag_changes(os: &mut Context, list: List, changes: List) -> Result<()> {
    for (item, change) in pairs(os, list, changes)? {
        os.set(item.data(), os.get(change.unwrap_or(item).data()));
    }
    Ok(())
}

fn map_tags(os: &mut Context, list: List, map: List, keep_unmapped: bool) -> Result<()> {
    for (item, mapping) in pairs(os, list, map)? {
        match mapping.map(|mapping| os.get(mapping.data())) {
            None if keep_unmapped => {}
            None | Some(TAG_DONE) => os.set(item.tag(), TAG_IGNORE),
            Some(tag) => os.set(item.tag(), tag),
        }
    }
    Ok(())
}

fn allocate_tag_items(os: &mut Context, count: u32) -> Result<List> {
    let Some(size @ 1..) = count.checked_mul(TagItem::SIZE) else { return Ok(Ptr::NULL) };
    Ok(allocate_own_vec(os, size)?.unwrap_or_default())
}

fn clone_tag_items(os: &mut Context, list: List) -> Result<List> {
    let clone = allocate_tag_items(os, tags::items(os, list)?.len() as u32 + 1)?;
    refresh_clone(os, clone, list).map(|()| clone)
}

fn refresh_clone(os: &mut Context, clone: List, original: List) -> Result<()> {
    if !clone.is_null() {
        for ((tag, data), index) in Tags::read(os, original)?.0.into_iter().chain([(TAG_DONE, 0)]).zip(0..) {
            os.set(clone.index(index).tag(), tag);
            os.set(clone.index(index).data(), data);
        }
    }
    Ok(())
}

fn read_array(os: &Context, array: Ptr<u32>) -> Vec<u32> {
    (0..MAX_ARRAY_LEN).map(|index| os.get(array.index(index))).take_while(|&tag| tag != TAG_DONE).collect()
}

fn tag_in_array(os: &mut Context, Bits(tag): Bits, array: Ptr<u32>) -> bool {
    read_array(os, array).contains(&tag)
}

fn filter_tag_items(os: &mut Context, list: List, array: Ptr<u32>, exclude: bool) -> Result<u32> {
    let (array, mut kept) = (read_array(os, array), 0);
    for item in tags::items(os, list)? {
        if array.contains(&os.get(item.tag())) == exclude {
            os.set(item.tag(), TAG_IGNORE);
        } else {
            kept += 1;
        }
    }
    Ok(kept)
}
