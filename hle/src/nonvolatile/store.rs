//! The items of a 1 KB NVRAM, and their form in a save file.
//!
//! The file's `items` section lists them, oldest first:
//!
//! ```text
//! locked: u8   length: u8  application   length: u8  item   tens of bytes: u8  data
//! ```
//!
//! Kickstart's own arrangement of the EEPROM is unpublished, so these are not the bytes that a ROM would write.

use serde::{Deserialize, Serialize};

/// The EEPROM's size.
pub const CAPACITY: usize = 1024;
/// What the autodoc gives as an item's cost, over its names and data.
pub const OVERHEAD: usize = 5;
pub const MAX_NAME_LEN: usize = 31;

/// An application's name and an item's.
pub type Key = (Vec<u8>, Vec<u8>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub key: Key,
    pub data: Vec<u8>,
    /// Protected from deletion.
    pub locked: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Store {
    pub items: Vec<Item>,
}

pub fn is_name(name: &[u8]) -> bool {
    (1..=MAX_NAME_LEN).contains(&name.len()) && !name.iter().any(|byte| b"/:".contains(byte))
}

/// The room that items take. Those of one application share its name.
fn room<'a>(items: impl Iterator<Item = &'a Item> + Clone) -> usize {
    let applications: std::collections::BTreeSet<_> = items.clone().map(|item| &item.key.0).collect();
    let names: usize = applications.into_iter().map(Vec::len).sum();
    names + items.map(|item| OVERHEAD + item.key.1.len() + item.data.len()).sum::<usize>()
}

impl Store {
    pub fn position(&self, key: &Key) -> Option<usize> {
        self.items
            .iter()
            .position(|item| item.key.0.eq_ignore_ascii_case(&key.0) && item.key.1.eq_ignore_ascii_case(&key.1))
    }

    /// The room that is not locked.
    pub fn available(&self) -> usize {
        CAPACITY.saturating_sub(room(self.items.iter().filter(|item| item.locked)))
    }

    /// Adds or replaces an item. As on a CD32, the oldest unlocked items are evicted to make room, and are returned. If
    /// that is not enough, nothing changes.
    pub fn put(&mut self, key: Key, data: Vec<u8>) -> Option<Vec<Item>> {
        let mut items = self.items.clone();
        let locked = self.position(&key).is_some_and(|old| items.remove(old).locked);
        items.push(Item { key, data, locked });
        let mut displaced = Vec::new();
        while room(items.iter()) > CAPACITY {
            let oldest = items[..items.len() - 1].iter().position(|item| !item.locked)?;
            displaced.push(items.remove(oldest));
        }
        self.items = items;
        Some(displaced)
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for Item { key, data, locked } in &self.items {
            bytes.push((*locked).into());
            for (field, unit) in [(&key.0, 1), (&key.1, 1), (data, 10)] {
                bytes.push((field.len() / unit) as u8);
                bytes.extend(field);
            }
        }
        bytes
    }

    pub fn decode(mut bytes: &[u8]) -> Option<Self> {
        let mut items = Vec::new();
        while let Some(&locked) = bytes.split_off_first() {
            let mut field = |unit: usize| {
                let length = usize::from(*bytes.split_off_first()?) * unit;
                bytes.split_off(..length).map(<[u8]>::to_vec)
            };
            items.push(Item { key: (field(1)?, field(1)?), data: field(10)?, locked: locked != 0 });
        }
        let is_sound = items.iter().all(|item| is_name(&item.key.0) && is_name(&item.key.1));
        (is_sound && room(items.iter()) <= CAPACITY).then_some(Self { items })
    }
}
