//! The floppy disks of a run, and the copies of them in which the guest's writes are kept.

use sha2::{Digest, Sha256};
use spellbound_chipset::{Chipset, Floppy, FloppyDrives};
use spellbound_hle::{Advice, Event, Fault, Os};
use spellbound_media::text::hex;
use spellbound_media::{Adf, Media};

use crate::config::{Config, Model};
use crate::raw_tracks;
use crate::saves::Unsaved;

const MAX_DRIVES: u8 = 4;
const MAX_DISKS: usize = 32;
/// A guest's save takes many writes of the disk. It is over when there has been none for this many frames.
const QUIET_FRAMES: u64 = 100;
/// A disk that says for longer than this that it is being changed is saved as it is.
const MAX_BUSY_FRAMES: u64 = 1500;

/// What has been saved of each disk.
#[derive(Clone, Default)]
pub(crate) struct Copies {
    disks: Vec<SavedDisk>,
    /// How often a disk had gone in or out at the last look.
    swaps: Option<u32>,
}

#[derive(Clone, Default)]
struct SavedDisk {
    name: String,
    unsaved: Unsaved,
    /// The disk as it last was with its volume in order, and the frame since which it has not been.
    valid: Option<Floppy>,
    busy_since: Option<u64>,
    /// The files that were half written at the last save, which shows them as they were before.
    unfinished: Vec<u32>,
    was_inserted: bool,
}

pub(crate) fn images<'a>(config: &'a Config, media: Option<&'a Media>) -> Vec<&'a Adf> {
    media.into_iter().flat_map(Media::floppies).chain(&config.floppies).collect()
}

pub(crate) fn copy_names(images: &[&Adf]) -> Vec<String> {
    let twins =
        |index: usize| images[..index].iter().filter(|other| other.identity() == images[index].identity()).count();
    (0..images.len()).map(|index| copy_name(images[index], twins(index))).collect()
}

/// AmigaDOS clears the root block's `bm_flag` while it changes a volume, and sets it when all is in order again.
fn is_busy(disk: &Floppy) -> bool {
    const T_HEADER: u32 = 2;
    const BM_FLAG: usize = 78;
    let root = disk.read_sector(80 * disk.sectors_per_track() as u32).and_then(<[u8]>::last_chunk::<512>);
    root.map(|root| root.as_chunks::<4>().0)
        .is_some_and(|longs| longs[0] == T_HEADER.to_be_bytes() && longs[BM_FLAG] == [0; 4])
}

/// The drives with their disks, each as the saves have it.
pub(crate) fn load(config: &Config, media: Option<&Media>) -> Result<(FloppyDrives, Copies), Fault> {
    let images = images(config, media);
    let drives = config.floppy_drives.unwrap_or((config.model != Model::Cd32 || !images.is_empty()).into());
    if !(u8::from(!images.is_empty())..=MAX_DRIVES).contains(&drives) || images.len() > MAX_DISKS {
        let limits = format!("give 1 to {MAX_DRIVES} drives and up to {MAX_DISKS} disks");
        return Err(Fault::bad_input(format!(
            "cannot fit {drives} floppy drives for {} disks: {limits}",
            images.len()
        )));
    }
    let damaged = |cause| Fault::bad_input(cause).with_advice([Advice::RestoreSave]);
    let (mut disks, mut copies) = (Vec::new(), Copies::default());
    for (image, name) in images.iter().zip(copy_names(&images)) {
        let (bytes, tracks) = match config.os.saves.get(&name) {
            Some(copy) => raw_tracks::split(copy)
                .ok_or_else(|| damaged(format!("the raw tracks of the save file {name} are damaged")))?,
            None => (image.bytes(), Vec::new()),
        };
        let is_complete = |copy: Adf| copy.bytes() == bytes && copy.is_high_density() == image.is_high_density();
        if !Adf::from_bytes(&name, bytes.into()).is_ok_and(is_complete) {
            return Err(damaged(format!(
                "the save file {name} is damaged: it has {} bytes, and is a copy of {}, which has {}",
                bytes.len(),
                image.name(),
                image.bytes().len()
            )));
        }
        let mut disk = Floppy::new(bytes, image.is_high_density(), config.protect_floppies);
        let is_untouched = |number| tracks.iter().any(|track| track.number == number && track.words.is_empty());
        for (number, raw) in image.raw_tracks() {
            if !config.os.saves.contains_key(&name) || is_untouched(number.into()) {
                disk.master_track(number.into(), raw);
            }
        }
        tracks.iter().for_each(|track| disk.write_track(track.number, &track.words));
        copies.disks.push(SavedDisk::new(name, &disk));
        disks.push(disk);
    }
    Ok((FloppyDrives::new(drives, disks), copies))
}

/// The name of a disk's save. It is a hash of the contents, so it is the same wherever the image is kept. `twins` is the
/// number of earlier disks with the same contents, such as blank ones.
fn copy_name(image: &Adf, twins: usize) -> String {
    let mark = hex(&Sha256::digest(image.identity())[..4]);
    if twins == 0 { format!("disk-{mark}.adf") } else { format!("disk-{mark}-{}.adf", twins + 1) }
}

impl Copies {
    /// Their names, which tell the disks from all others.
    pub fn names(&self) -> Vec<String> {
        self.disks.iter().map(|copy| copy.name.clone()).collect()
    }

    pub fn add(&mut self, name: String, disk: &Floppy) {
        self.disks.push(SavedDisk::new(name, disk));
    }

    /// The disks that have these names, in their order. They must be our first ones, and only the first `movable` may
    /// have moved. No names stand only for no disks, since an OS that starts with none mounts no drive.
    pub fn reordered(&self, names: &[String], movable: usize) -> Option<Self> {
        let mut disks = self.disks.clone();
        disks.get_mut(..movable)?.sort_by_key(|disk| names.iter().position(|name| *name == disk.name));
        disks.truncate(names.len().max(movable).max(1));
        Some(Self { disks, swaps: self.swaps }).filter(|copies| copies.names() == names)
    }

    /// The names of those that have been in a drive.
    pub fn inserted(&self) -> impl Iterator<Item = &str> {
        self.disks.iter().filter(|copy| copy.was_inserted).map(|copy| &*copy.name)
    }

    /// The disks are now those of a saved state. The copies stay as they are until the guest writes again.
    pub fn resume(&mut self, chipset: &Chipset) {
        for (copy, disk) in self.disks.iter_mut().zip(chipset.floppies().disks()) {
            *copy = SavedDisk::new(copy.name.clone(), disk);
        }
    }

    fn follow_drives(&mut self, drives: &FloppyDrives) {
        let contents = || (0..drives.count()).map(|unit| drives.contents(unit, u64::MAX));
        let swaps = contents().fold(0, |sum: u32, (_, changes)| sum.wrapping_add(changes));
        // One disk out and one in make two. After any more between two looks, a disk may have come and gone.
        let has_missed_one = self.swaps.replace(swaps).is_some_and(|last| swaps.abs_diff(last) > 2);
        for (number, copy) in (0..).zip(&mut self.disks) {
            copy.was_inserted |= has_missed_one || contents().any(|(disk, _)| disk == Some(number));
        }
    }

    pub fn add_saves(
        &mut self,
        events: &mut Vec<Event>,
        chipset: &Chipset,
        os: Option<&Os>,
        (frame, now): (u64, u64),
        at_once: bool,
    ) {
        self.follow_drives(chipset.floppies());
        for (number, (copy, disk)) in (0..).zip(self.disks.iter_mut().zip(chipset.floppies().disks())) {
            let unfinished = || os.map(|os| os.unfinished_files(number, now)).unwrap_or_default();
            copy.follow(disk, frame);
            // Closing a file need not write to the disk.
            if !copy.unfinished.is_empty() && copy.unfinished != unfinished() {
                copy.unfinished.clear();
                copy.unsaved.note_change(frame);
            }
            if !copy.unsaved.take_due(frame, QUIET_FRAMES, at_once) {
                continue;
            }
            let whole = copy.whole(disk, frame).clone();
            let image = whole.image();
            copy.unfinished = unfinished();
            let mended = os.filter(|_| !copy.unfinished.is_empty());
            let bytes = mended.and_then(|os| os.without_unfinished_files(number, now, &image)).unwrap_or(image);
            events.push(Event::Save { name: copy.name.clone(), bytes: raw_tracks::append(bytes, &whole) });
        }
    }
}

impl SavedDisk {
    fn new(name: String, disk: &Floppy) -> Self {
        let valid = (!is_busy(disk)).then(|| disk.clone());
        Self { name, unsaved: Unsaved::none(disk.writes()), valid, ..Self::default() }
    }

    fn follow(&mut self, disk: &Floppy, frame: u64) {
        if !self.unsaved.follow(disk.writes(), frame) {
            return;
        }
        if is_busy(disk) {
            self.busy_since.get_or_insert(frame);
        } else {
            (self.valid, self.busy_since) = (Some(disk.clone()), None);
        }
    }

    /// The disk, or its last valid self while a file system of the guest's own is in the middle of changing it.
    fn whole<'a>(&'a mut self, disk: &'a Floppy, frame: u64) -> &'a Floppy {
        let is_changing = self.busy_since.is_some_and(|since| frame.saturating_sub(since) < MAX_BUSY_FRAMES);
        let Some(valid) = self.valid.as_ref().filter(|_| is_changing) else { return disk };
        self.unsaved.note_change(frame);
        valid
    }
}
