//! Files that a guest is in the middle of writing. A save holds each as it was before the writing began. So half of a
//! new file never replaces a complete one, and other files can be saved without waiting for it.

use spellbound_amiga::exec::MsgPort;
use spellbound_media::ffs::{self, Blocks};

use super::State;
use super::ffs_handler::{find, place};
use super::file_system::{FileSystem, Notes};
use super::files::{FileId, Stream};
use super::floppy_file_system::FloppyFiles;
use super::handlers::Handler;
use super::paths::Object;
use crate::prelude::*;

/// About a second, in colour clocks. A file that is updated in place counts as complete after a pause of this length.
const PAUSE: u64 = 3_546_895;
/// If there is no pause for this long, it is saved as it is.
const MAX_UPDATE_TIME: u64 = 10 * PAUSE;
/// The limit on the copies kept of the originals, which is twice the largest volume. Without it, a guest could have a
/// volume's worth kept for each open file.
const MAX_KEPT_BYTES: usize = 32 << 20;

/// A file as it was before the writing began.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Original {
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
    pub notes: Notes,
    first_write: u64,
    last_write: u64,
}

/// Copies a file of a volume that is saved. This takes no emulated time.
pub fn capture(os: &mut Context, object: &Object) -> Option<Original> {
    let originals = os.state.dos.files.values().filter_map(|file| match &file.stream {
        Stream::File { original, .. } => original.as_ref(),
        _ => None,
    });
    let (room, now) = (MAX_KEPT_BYTES.saturating_sub(originals.map(|it| it.data.len()).sum()), os.now());
    let copy = |files: &mut dyn FileSystem| {
        let info = files.info(&object.path).ok().filter(|info| info.size as usize <= room)?;
        let data = files.read(&object.path, 0, info.size).ok()?;
        Some(Original { data, notes: info.notes, first_write: now, last_write: now })
    };
    match os.state.dos.handlers.get_mut(&object.port)? {
        Handler::RamDrive { disk, .. } => copy(disk),
        Handler::Hardfile(disk) => copy(&mut disk.files(os.media).ok()?),
        Handler::Floppy(volume) => copy(&mut FloppyFiles { board: *os.board.get_mut(), disk: volume.disk, pace: None }),
        _ => None,
    }
}

fn original_of<'a>(os: &'a mut Context, file: FileId) -> Option<&'a mut Option<Original>> {
    match &mut os.state.dos.files.get_mut(&file)?.stream {
        Stream::File { original, .. } => Some(original),
        _ => None,
    }
}

/// Call before an open file's contents change.
pub fn before_write(os: &mut Context, file: FileId) {
    let now = os.now();
    let Some(Stream::File { held, changed, original, .. }) = os.state.dos.files.get_mut(&file).map(|it| &mut it.stream)
    else {
        return;
    };
    let last_write = original.as_mut().map(|it| std::mem::replace(&mut it.last_write, now));
    let is_complete =
        if held.exclusive { !*changed } else { last_write.is_none_or(|last| now.saturating_sub(last) >= PAUSE) };
    if is_complete {
        let object = held.object.clone();
        let captured = capture(os, &object);
        if let Some(original) = original_of(os, file) {
            *original = captured;
        }
    }
}

/// Marks a handler's open files as complete, because the guest has asked it to flush them.
pub fn accept(os: &mut Context, port: Ptr<MsgPort>) {
    for file in os.state.dos.files.values_mut() {
        if let Stream::File { held, original, .. } = &mut file.stream
            && held.object.port == port
        {
            *original = None;
        }
    }
}

/// The files of a handler that are half written at this time, each with its path and its original.
pub fn on(dos: &State, port: Ptr<MsgPort>, now: u64) -> impl Iterator<Item = (FileId, &str, &Original)> {
    dos.files.iter().filter_map(move |(&id, file)| {
        let Stream::File { held, original: Some(original), .. } = &file.stream else { return None };
        let is_updating = now.saturating_sub(original.last_write) < PAUSE
            && now.saturating_sub(original.first_write) < MAX_UPDATE_TIME;
        (held.object.port == port && (held.exclusive || is_updating)).then_some((id, &*held.object.path, original))
    })
}

/// As [`on`], for a floppy disk.
pub fn on_floppy(dos: &State, disk: u8, now: u64) -> impl Iterator<Item = (FileId, &str, &Original)> {
    let is_it = move |handler: &Handler| matches!(handler, Handler::Floppy(volume) if volume.disk == disk);
    dos.handlers.iter().filter(move |(_, handler)| is_it(handler)).flat_map(move |(&port, _)| on(dos, port, now))
}

/// Puts these files of a volume back as they were. It fails if they no longer fit.
pub fn put_back<'a>(blocks: impl Blocks, files: impl Iterator<Item = (&'a str, &'a Original)>) -> Option<()> {
    let mut volume = ffs::FileSystem::open(blocks).ok()?;
    for (path, Original { data, notes, .. }) in files {
        let (directory, name) = place(&mut volume, path).ok()?;
        let key = volume.create(directory, &name, false, notes.date).ok()?;
        if !data.is_empty() {
            volume.write(key, 0, data, notes.date).ok()?;
        }
        let mut header = find(&mut volume, path).ok()?;
        (header.protection, header.owner) = (notes.protection, notes.owner);
        header.comment = latin1::encode(&notes.comment);
        volume.annotate(&header).ok()?;
    }
    Some(())
}
