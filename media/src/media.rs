//! What the user gave us to run.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::adf::{self, Adf};
use crate::disc::{Disc, Layout, SynthesisedTrack, beside, ccd, chd, cue};
use crate::error::{MediaError, Result};
use crate::find::{Holding, Item, Notes, search};
use crate::recognise::{Format, no_volume, recognise};
use crate::source::Source;
use crate::text::printable;
use crate::volume::{Entry, FileCheck, Volume};
use crate::zip::Archive;
use crate::{hunk, iso, latin1};

/// A zip may hold a zip, but no more.
const MAX_ZIPS: usize = 2;
/// Far more than any game has.
const MAX_FLOPPIES: usize = 32;

/// A disc, a folder or a program, opened read-only. Clones share the open files.
#[derive(Clone, Debug)]
pub struct Media {
    volume: Volume,
    start: Start,
    disc: Option<Disc>,
    /// The floppy disks that came in the same zip.
    later_floppies: Vec<Adf>,
    warnings: Vec<String>,
    host_files: Vec<PathBuf>,
}

/// What to run first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Start {
    /// The volume's boot script: see [`Media::boot_script`].
    BootScript,
    /// This program, which is in the volume's root.
    Program(Entry),
    /// The boot block of a floppy disk.
    BootBlock,
}

impl Media {
    /// Opens a disc image, a cue sheet, a CHD, a zip, a folder or an AmigaDOS program, recognised by its content. A zip
    /// or folder that holds one disc image, and no boot script, stands for that image. A zip may hold a set of floppy
    /// disks: see [`Media::floppies`].
    ///
    /// A disc's directories and a program's hunks are checked now. File data is read on demand.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut notes = Notes::default();
        let media = Self::from_item(&Item::host(path.as_ref()), &mut notes, 0)?;
        Ok(Self { warnings: [notes.warnings, media.warnings].concat(), host_files: notes.host_files, ..media })
    }

    /// The same media with a host folder's files in place of its own, or added to them. Paths match in any letter case.
    ///
    /// Only [`Media::volume`] changes: the sectors of [`Media::disc`] stay as they are.
    pub fn with_overlay(&self, folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let patches = Volume::from_folder(folder, folder)?;
        if !folder.is_dir() {
            return Err(MediaError::new(folder.display(), "an overlay must be a folder"));
        }
        if self.floppy().is_some() {
            return Err(MediaError::new(
                self.name(),
                "a floppy disk is read by its sectors, so it cannot have an overlay",
            ));
        }
        let volume = self.volume.under(patches);
        let start = match &self.start {
            Start::Program(program) => Self::program_in(&volume, program.name())?,
            start => start.clone(),
        };
        Ok(Self { volume, start, ..self.clone() })
    }

    /// The same media, whose files can be read only if `check` approves. Sectors are not checked, and nor is an overlay
    /// that is added afterwards.
    pub fn with_check(&self, check: Arc<dyn FileCheck>) -> Self {
        Self { volume: self.volume.checked_by(check), ..self.clone() }
    }

    /// `zips` counts those that the item is inside.
    fn from_item(item: &Item, notes: &mut Notes, zips: usize) -> Result<Self> {
        if item.is_directory {
            return match search(item)? {
                Holding::File(file) => Self::from_item(&file, notes, zips),
                Holding::Files(folder) => Ok(Self::without_disc(folder.volume()?, Start::BootScript)),
                Holding::Floppies(first, later) => Self::from_floppies(item, &first, &later, notes),
            };
        }
        let source = notes.open(item)?;
        match recognise(&source)? {
            Format::Program => Self::from_program(item, &source),
            Format::Image(layout) => Self::from_disc(beside::open(item, &source, layout, notes)?),
            Format::CueSheet => Self::from_disc(cue::open(item, &source, notes)?),
            Format::CloneCd => Self::from_image_of(item, notes),
            Format::Floppy => Self::from_floppy(&source),
            Format::Chd => Self::from_disc(chd::open(&source)?),
            Format::Dms => Self::from_floppy(&crate::dms::unpack(&source)?),
            Format::Zip | Format::Lha if zips == MAX_ZIPS => {
                Err(source.error(format!("zips nest more than {MAX_ZIPS} deep; unpack it")))
            }
            Format::Zip => Self::from_item(&Item::zipped(&Arc::new(Archive::read(&source)?), 0), notes, zips + 1),
            Format::Lha => Self::from_item(&Item::zipped(&Arc::new(Archive::read_lha(&source)?), 0), notes, zips + 1),
        }
    }

    /// The image that a CloneCD control file describes.
    fn from_image_of(control: &Item, notes: &mut Notes) -> Result<Self> {
        let image = ccd::image_of(control)?;
        let source = notes.open(&image)?;
        let layout = Layout::detect(&source, 0)?.ok_or_else(|| source.error(no_volume(source.len)))?;
        Self::from_disc(beside::open(&image, &source, layout, notes)?)
    }

    /// Opens a disc image that is in memory. `name` stands for it in messages.
    pub fn from_iso_bytes(name: &str, bytes: Vec<u8>) -> Result<Self> {
        let source = Source::from_bytes(name, bytes);
        let layout = Layout::detect(&source, 0)?.ok_or_else(|| source.error(no_volume(source.len)))?;
        Self::from_disc(Disc::from_image(source, layout)?)
    }

    /// As [`Media::from_iso_bytes`], with an audio track after the data.
    pub fn from_iso_bytes_and_audio(name: &str, bytes: Vec<u8>, audio: SynthesisedTrack) -> Result<Self> {
        let source = Source::from_bytes(name, bytes);
        let layout = Layout::detect(&source, 0)?.ok_or_else(|| source.error(no_volume(source.len)))?;
        Self::from_disc(Disc::with_audio(source, layout, audio)?)
    }

    fn from_disc(disc: Disc) -> Result<Self> {
        let mut warnings = Vec::new();
        let volume = Volume::from_iso(iso::Tree::read(disc.clone(), &mut warnings)?);
        warnings.extend(disc.damage_so_far());
        let warnings = warnings.iter().map(|warning| printable(warning)).collect();
        Ok(Self { disc: Some(disc), warnings, ..Self::without_disc(volume, Start::BootScript) })
    }

    fn from_floppy(source: &Source) -> Result<Self> {
        let mut warnings = Vec::new();
        let tree = adf::Tree::read(Adf::from_source(source, &mut warnings)?, source.len, &mut warnings);
        let warnings = warnings.iter().map(|warning| printable(warning)).collect();
        Ok(Self { warnings, ..Self::without_disc(Volume::from_adf(tree), Start::BootBlock) })
    }

    fn from_floppies(zip: &Item, first: &Item, later: &[Item], notes: &mut Notes) -> Result<Self> {
        if later.len() >= MAX_FLOPPIES {
            let cause =
                format!("it holds more than {MAX_FLOPPIES} floppy disks; unpack it, and name the one that you mean");
            return Err(MediaError::new(zip.label(), cause));
        }
        let mut media = Self::from_floppy(&notes.open(first)?)?;
        for item in later {
            let disk = Self::from_floppy(&notes.open(item)?)?;
            media.later_floppies.extend(disk.floppy().cloned());
            media.warnings.extend(disk.warnings);
        }
        Ok(media)
    }

    fn from_program(item: &Item, source: &Source) -> Result<Self> {
        if source.len > Volume::MAX_READ {
            return Err(source.error(format!("too large for a program, at {} bytes", source.len)));
        }
        hunk::parse(&source.name, &source.read_up_to(0, source.len)?)?;
        let Some(path) = item.host_path() else {
            let volume = item.parent().volume()?;
            let start = Self::program_in(&volume, &latin1::file_name(&item.name))?;
            return Ok(Self::without_disc(volume, start));
        };
        let real = fs::canonicalize(path).map_err(|error| MediaError::io(&source.name, &error))?;
        let volume = Volume::from_folder(real.parent().unwrap_or(&real), path)?;
        let program = volume.host_file(&real).ok_or_else(|| source.error("cannot be found in its own folder"))?;
        Ok(Self::without_disc(volume, Start::Program(program)))
    }

    fn program_in(volume: &Volume, name: &[u8]) -> Result<Start> {
        let program = volume.lookup(&volume.root(), name)?.filter(|entry| !entry.is_directory());
        let lost = || MediaError::new(volume.origin(), format!("\"{}\" is not a file", latin1::decode(name)));
        program.map(Start::Program).ok_or_else(lost)
    }

    fn without_disc(volume: Volume, start: Start) -> Self {
        Self { volume, start, disc: None, later_floppies: Vec::new(), warnings: Vec::new(), host_files: Vec::new() }
    }

    /// The path or name that it was opened by, for messages. It goes on to the image that a folder or zip holds.
    pub fn name(&self) -> &str {
        self.volume.origin()
    }

    /// Its files. A program's volume is the folder that it is in.
    pub fn volume(&self) -> &Volume {
        &self.volume
    }

    /// What to run first.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// Its tracks and sectors, if it is a disc.
    pub fn disc(&self) -> Option<&Disc> {
        self.disc.as_ref()
    }

    /// Its sectors, if it is a floppy disk. Its volume is empty unless it holds an OFS or FFS one.
    pub fn floppy(&self) -> Option<&Adf> {
        self.volume.floppy().map(|tree| &tree.adf)
    }

    /// Why a floppy disk's volume is empty, if it shows no file system. Many games' disks have none, so this is not
    /// among the [warnings](Media::warnings).
    pub fn why_unlisted(&self) -> Option<&str> {
        self.volume.floppy()?.unlisted.as_deref()
    }

    /// Whether it is a floppy disk whose volume has links or long names, or is a hardfile's.
    #[doc(hidden)]
    pub fn is_extended_floppy(&self) -> bool {
        self.volume.floppy().is_some_and(|tree| tree.is_extended)
    }

    /// That disk, and after it the others in its zip, in name order.
    pub fn floppies(&self) -> impl Iterator<Item = &Adf> {
        self.floppy().into_iter().chain(&self.later_floppies)
    }

    /// Flaws that do not stop it from being used, for the user to see.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The file that was opened, and the tracks that it names. A folder's contents are not listed.
    pub fn host_files(&self) -> &[PathBuf] {
        &self.host_files
    }

    /// Finds `S/Startup-Sequence`. The error says what is there instead.
    pub fn boot_script(&self) -> Result<Entry> {
        if let Some(script) = self.volume.find("S/Startup-Sequence")?.filter(|entry| !entry.is_directory()) {
            return Ok(script);
        }
        let (place, directory) = match self.volume.find("S")?.filter(Entry::is_directory) {
            Some(directory) => ("S", directory),
            None => ("there is no S directory, and the root", self.volume.root()),
        };
        let entries = self.volume.list(&directory)?;
        let mut holds = summary(&entries);
        if self.disc.is_some() && entries.iter().any(|entry| entry.name().starts_with(b"STARTUP_")) {
            holds += "; the names were changed in mastering, which genisoimage -l -d -relaxed-filenames avoids";
        }
        Err(MediaError::new(self.name(), format!("no boot script S/Startup-Sequence: {place} holds {holds}")))
    }
}

fn summary(entries: &[Entry]) -> String {
    const SHOWN: usize = 12;
    let names: Vec<_> = entries.iter().take(SHOWN).map(|entry| latin1::decode(entry.name())).collect();
    match entries.len() {
        0 => "nothing".to_owned(),
        1..=SHOWN => names.join(", "),
        count => format!("{} and {} more", names.join(", "), count - SHOWN),
    }
}
