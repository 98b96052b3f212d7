//! `.m3u` lists of disks, as RetroArch's emulators read them: one path to a line, which a `|` and a label may follow.
//! A line that starts with `#` is a comment, except that `#SAVEDISK:Name` stands for a blank disk of that name.

use super::item::Item;
use crate::blob::Blob;
use crate::error::{MediaError, Result};
use crate::text;

const MAX_LEN: u64 = 64 << 10;

pub(crate) enum Line {
    Image(Item),
    /// A formatted disk with this volume name.
    SaveDisk(String),
}

/// The disks of the list `item`, which `blob` holds. Each is looked for when the iterator comes to it.
pub(crate) fn read(item: &Item, blob: &Blob) -> Result<impl Iterator<Item = Result<Line>> + use<>> {
    if blob.len > MAX_LEN {
        return Err(blob.error(format!("too large for a list of disks, at {} bytes", blob.len)));
    }
    let text = text::decode(&blob.read_up_to(0, MAX_LEN)?)
        .map_err(|cause| blob.error(format!("not a list of disks: {cause}")))?;
    let (lines, folder, name) = (text.lines().map(String::from).collect::<Vec<_>>(), item.parent(), blob.name.clone());
    Ok((1..).zip(lines).filter_map(move |(number, line)| {
        if let Some(label) = line.trim().strip_prefix("#SAVEDISK:") {
            return Some(Ok(Line::SaveDisk(if label.trim().is_empty() { "Empty" } else { label.trim() }.into())));
        }
        let path = line.split('|').next().unwrap_or_default().trim().trim_matches('"');
        let absent = || MediaError::new(format!("{name} line {number}"), format!("there is no file \"{path}\""));
        (!path.is_empty() && !path.starts_with('#')).then(|| find(&folder, path).map(Line::Image).ok_or_else(absent))
    }))
}

/// A path that leads nowhere may be another machine's, so its last name is tried beside the list too.
fn find(folder: &Item, path: &str) -> Option<Item> {
    let on_host = folder.host_path().map(|folder| folder.join(path)).filter(|path| path.is_file());
    let found = on_host.map(|path| Item::host(&path)).or_else(|| folder.follow(path));
    found.or_else(|| folder.follow(path.rsplit(['/', '\\']).next()?)).filter(|item| !item.is_directory)
}
