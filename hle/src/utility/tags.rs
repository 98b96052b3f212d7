//! Walking a tag list.

use crate::prelude::*;

pub const TAG_DONE: u32 = 0;
pub const TAG_IGNORE: u32 = 1;
pub const TAG_MORE: u32 = 2;
pub const TAG_SKIP: u32 = 3;
pub const TAG_USER: u32 = 1 << 31;

const MAX_LIST_LEN: usize = 1 << 14;

layout! {
    TagItem[8] {
        0 tag: u32,
        4 data: u32,
    }
}

fn endless(list: Ptr<TagItem>) -> Fault {
    Fault::misuse(format!("the tag list at {list:?} does not end"))
}

/// The first item at or after this one that is not a control tag.
pub fn next(os: &Context, start: Ptr<TagItem>) -> Result<Option<Ptr<TagItem>>> {
    let mut item = start;
    for _ in 0..MAX_LIST_LEN {
        if item.is_null() {
            return Ok(None);
        }
        os.charge_transfer(2 * TagItem::SIZE);
        item = match os.get(item.tag()) {
            TAG_DONE => return Ok(None),
            TAG_IGNORE => item.index(1),
            TAG_MORE => Ptr::at(os.get(item.data())),
            TAG_SKIP => item.index(os.get(item.data()).wrapping_add(1)),
            _ => return Ok(Some(item)),
        };
    }
    Err(endless(start))
}

/// Every item of a list but the control tags. NULL is an empty list.
pub fn items(os: &Context, list: Ptr<TagItem>) -> Result<Vec<Ptr<TagItem>>> {
    let (mut items, mut rest) = (Vec::new(), list);
    while let Some(item) = next(os, rest)? {
        if items.len() == MAX_LIST_LEN {
            return Err(endless(list));
        }
        items.push(item);
        rest = item.index(1);
    }
    Ok(items)
}

/// The tags and data of a list, in order.
#[derive(Clone, Debug, Default)]
pub struct Tags(pub Vec<(u32, u32)>);

impl Tags {
    pub fn read<T>(os: &Context, list: Ptr<T>) -> Result<Self> {
        Ok(Self(items(os, list.cast())?.into_iter().map(|item| (os.get(item.tag()), os.get(item.data()))).collect()))
    }

    /// The data of the first item with this tag, as `GetTagData` finds it.
    pub fn get<T: Value>(&self, tag: u32) -> Option<T> {
        self.0.iter().find(|item| item.0 == tag).map(|item| T::from_raw(item.1))
    }
}
