//! Volumes on ramdrive.device, which outlive the run.
//!
//! A unit's save file has a section `name`, a section `type`, and one for each file and directory: `/` and its path.
//!
//! ```text
//! is a directory, days, minute, tick, protection, owner, comment's length: u32 each  comment  contents
//! ```

use spellbound_media::DateStamp;

use super::devices::Handler;
use super::errors::{DosError, DosResult};
use super::file_system::Notes;
use super::ram::{Node, RamDisk};
use super::types::{DosEnvec, ID_DOS_DISK};
use crate::context::ADDRESS_SPACE;
use crate::exec::types::MsgPort;
use crate::prelude::*;
use crate::saves::{self, Sections};

/// The index of `de_DosType`, which a shorter table lacks.
pub const DE_DOSTYPE: u32 = 16;

fn save_name(unit: u32) -> String {
    format!("{}{unit}.sav", saves::RAM_DRIVE)
}

/// A formatted volume of this geometry, with what the unit held when it was last saved.
pub fn open(os: &mut Context, unit: u32, geometry: Ptr<DosEnvec>) -> DosResult<RamDisk> {
    let Some((block_size, blocks)) = measure(os, geometry) else {
        os.notice(format!("ramdrive.device unit {unit} has an impossible geometry: check its mountlist"));
        return Err(DosError::DeviceNotMounted.into());
    };
    let usable = blocks - os.get(geometry.reserved());
    let dos_type =
        Some(os.get(geometry.dos_type())).filter(|&it| it != 0 && os.get(geometry.table_size()) >= DE_DOSTYPE);
    let mut disk = RamDisk::new(&format!("RAM_{unit}"), dos_type.unwrap_or(ID_DOS_DISK), block_size, usable);
    if let Some(sections) = saves::load(os, &save_name(unit))? {
        restore(&mut disk, &sections).ok_or_else(|| {
            saves::damaged(&saves::path_of(os.options, &save_name(unit)), "it does not hold a volume")
        })?;
    }
    crate::resources::ramdrive::reserve(os, unit, geometry)?;
    Ok(disk)
}

/// A unit's volume, if it has been started, with its handler's port.
pub fn volume<'a>(os: &'a mut Context, unit: u32) -> Option<(Ptr<MsgPort>, &'a mut RamDisk)> {
    os.state.dos.handlers.iter_mut().find_map(|(&port, handler)| match handler {
        Handler::RamDrive { unit: its, disk } if *its == unit => Some((port, disk)),
        _ => None,
    })
}

/// The size of a block and the number of blocks, if they leave room for files.
pub fn measure(os: &Context, geometry: Ptr<DosEnvec>) -> Option<(u32, u32)> {
    let block_size = os.get(geometry.size_block()).checked_mul(4).filter(|size| (256..=32768).contains(size))?;
    let cylinders = os.get(geometry.high_cyl()).checked_sub(os.get(geometry.low_cyl()))?.checked_add(1)?;
    let blocks =
        cylinders.checked_mul(os.get(geometry.surfaces()))?.checked_mul(os.get(geometry.blocks_per_track()))?;
    let usable = blocks.checked_sub(os.get(geometry.reserved()))?;
    (usable > 2 && blocks <= ADDRESS_SPACE / block_size).then_some((block_size, blocks))
}

/// Saves each volume that has changed. One with a file half written waits, so that the last whole save is not lost.
pub fn save_settled(os: &mut Context) {
    save(os, false);
}

/// Saves each volume that has changed, as it is.
pub fn save_changed(os: &mut Context) {
    save(os, true);
}

fn save(os: &mut Context, even_if_busy: bool) {
    let (dos, mut due) = (&mut os.state.dos, Vec::new());
    for (&port, handler) in &mut dos.handlers {
        if let Handler::RamDrive { unit, disk } = handler
            && disk.changed
            && (even_if_busy || !dos.files.values().any(|file| file.is_replacing_on(port)))
        {
            (disk.changed, disk.matches_blocks) = (false, false);
            due.push((save_name(*unit), sections(disk)));
        }
    }
    due.iter().for_each(|(name, sections)| saves::store(os, name, sections));
}

fn sections(disk: &RamDisk) -> Sections {
    let nodes = disk.nodes.iter().map(|(path, node)| {
        let Notes { date, protection, owner, ref comment } = node.notes;
        let comment = latin1::encode(comment);
        let header =
            [node.is_directory.into(), date.days, date.minute, date.tick, protection, owner, comment.len() as u32];
        (format!("/{path}"), [header.map(u32::to_be_bytes).as_flattened(), &comment, &node.data].concat())
    });
    nodes
        .chain([("name".into(), latin1::encode(&disk.name)), ("type".into(), disk.dos_type.to_be_bytes().into())])
        .collect()
}

/// A directory sorts before all that it holds.
fn restore(disk: &mut RamDisk, sections: &Sections) -> Option<()> {
    disk.name = latin1::decode(sections.get("name")?);
    disk.dos_type = u32::from_be_bytes(*sections.get("type")?.first_chunk()?);
    for (path, bytes) in sections.iter().filter_map(|(name, bytes)| Some((name.strip_prefix('/')?, bytes))) {
        let (header, rest) = bytes.split_first_chunk::<28>()?;
        let [kind, days, minute, tick, protection, owner, length] =
            std::array::from_fn(|index| u32::from_be_bytes(header.as_chunks().0[index]));
        let (comment, data) = rest.split_at_checked(length as usize)?;
        let notes =
            Notes { date: DateStamp { days, minute, tick }, protection, owner, comment: latin1::decode(comment) };
        match path {
            "" => disk.nodes.get_mut(path)?.notes = notes,
            _ => disk.insert(path, Node { key: 0, is_directory: kind != 0, data: data.into(), notes }).ok()?,
        }
    }
    Some(())
}
