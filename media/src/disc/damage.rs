//! The sectors of a disc that have been read with a wrong checksum. Their data is used as it is, since a disc with a
//! few of them usually runs.

use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;
use std::sync::{Mutex, OnceLock};

use super::{Disc, Lba};
use crate::blob::lock;
use crate::text::printable;

/// After so many, one more message says that the rest are not named.
const MAX_NAMED: usize = 10;

type Listener = Box<dyn Fn(&str) + Send + Sync>;

#[derive(Default)]
pub(super) struct Damage {
    sectors: Mutex<BTreeSet<Lba>>,
    listener: OnceLock<AssertUnwindSafe<Listener>>,
}

impl Disc {
    /// Has `listener` told of each sector with a wrong checksum, when it is first read. Those that were read as the
    /// disc was opened are in [`Media::warnings`](crate::Media::warnings). A disc keeps its first listener.
    pub fn on_damage(&self, listener: impl Fn(&str) + Send + Sync + 'static) {
        self.0.damage.listener.get_or_init(|| AssertUnwindSafe(Box::new(listener)));
    }

    /// The sectors read so far whose checksum is wrong, in order.
    pub fn damaged_sectors(&self) -> Vec<Lba> {
        lock(&self.0.damage.sectors).iter().copied().collect()
    }

    pub(crate) fn damage_so_far(&self) -> impl Iterator<Item = String> {
        (1..).zip(self.damaged_sectors()).filter_map(|(count, lba)| self.describe_damage(lba, count))
    }

    pub(super) fn note_damage(&self, lba: Lba) {
        let count = {
            let mut sectors = lock(&self.0.damage.sectors);
            sectors.insert(lba).then_some(sectors.len())
        };
        if let Some(listener) = self.0.damage.listener.get()
            && let Some(message) = count.and_then(|count| self.describe_damage(lba, count))
        {
            (listener.0)(&message);
        }
    }

    fn describe_damage(&self, lba: Lba, count: usize) -> Option<String> {
        let file = printable(self.file_at(lba).0);
        match count {
            ..=MAX_NAMED => {
                Some(format!("{file}: sector {} is damaged: its checksum is wrong; it is read as it is", lba.0))
            }
            _ if count == MAX_NAMED + 1 => Some(format!("{file}: more sectors are damaged, and are not named")),
            _ => None,
        }
    }
}
