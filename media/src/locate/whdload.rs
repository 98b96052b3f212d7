//! WHDLoad installs. A slave is a small program that patches a game to run from a hard disk. Beside it are the game's
//! files, usually in a folder called `data`, or else images of its disks, called `Disk.1` and so on.

use super::item::Item;
use super::names;
use crate::blob::big_endian;
use crate::{hunk, latin1};

const MAX_DISKS: usize = 32;
const MAX_SLAVE_LEN: u64 = 1 << 20;
/// In a slave's header, `ws_ID` and `ws_CurrentDir`. The latter is the offset of a name, or 0.
const ID: usize = 4;
const CURRENT_DIR: usize = 26;

pub(crate) struct Install {
    pub slave: Item,
    /// The folder of the game's files, unless they are beside the slave.
    pub data: Option<Item>,
    pub disks: Vec<Item>,
}

impl Install {
    pub fn of(slave: &Item) -> Self {
        let folder = slave.parent();
        let named = current_dir(slave).into_iter().chain(["data".into()]);
        let data = named.filter_map(|path| folder.follow(&path)).find(|data| data.is_directory && *data != folder);
        let disks_in = |folder: &Item| {
            let disk = |number| folder.follow(&format!("Disk.{number}")).filter(|disk| !disk.is_directory);
            (1..=MAX_DISKS).map_while(disk).collect()
        };
        let disks = data.iter().chain([&folder]).map(disks_in).find(|disks: &Vec<_>| !disks.is_empty());
        Self { slave: slave.clone(), data, disks: disks.unwrap_or_default() }
    }

    /// The game's name, which is its slave's.
    pub fn title(&self) -> &str {
        names::without_extension(&self.slave.name)
    }
}

fn current_dir(slave: &Item) -> Option<String> {
    let file = hunk::parse("", &slave.open().ok()?.read_up_to(0, MAX_SLAVE_LEN).ok()?).ok()?;
    let header = Some(&file.hunks.first()?.data).filter(|header| header.get(ID..ID + 8) == Some(b"WHDLOADS"))?;
    let offset = Some(big_endian(header.get(CURRENT_DIR..CURRENT_DIR + 2)?) as usize).filter(|&offset| offset > 0)?;
    Some(latin1::decode(header.get(offset..)?.split(|&byte| byte == 0).next()?))
}
