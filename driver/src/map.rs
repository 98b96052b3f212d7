//! Code maps: making one from a run, and their files. For a machine that is already running, use a [`Mapper`] itself.
//!
//! ```
//! use spellbound_driver::{Context, Frames, Options, Session, map};
//!
//! let (mut machine, mut session) = Session::start_analysis(&Context::default(), &Options::new("demo"))?;
//! let mapped = map::map(&mut session, &mut machine, Frames { first: 30, last: 39 })?;
//! assert!(mapped.map.module(Some("math.library")).unwrap().routines().contains_key(&0x180));
//! session.finish_analysis(&mut machine, mapped.outcome)?;
//! # Ok::<(), spellbound_driver::Error>(())
//! ```

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use spellbound_debug::map::{Map, MapError, Mapper};
use spellbound_emu::Machine;

use crate::claims::Purpose;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::frames::Frames;
use crate::media;
use crate::output::{Kind, OutputFile};
use crate::saves::folder::lock_file;
use crate::session::Session;
use crate::setting::{Command, Setting};

/// What a run has shown.
#[derive(Debug)]
pub struct Mapped {
    /// The map of this run alone.
    pub map: Map,
    /// How the run ended. A guest that stops part of the way has still run up to there.
    pub outcome: Result<()>,
}

/// Runs the guest to the end of these frames, and maps them. It is an error if the first frame is not reached.
pub fn map(session: &mut Session, machine: &mut Machine, frames: Frames) -> Result<Mapped> {
    frames.run_to_first(session, machine, Machine::run_frame)?;
    let mut mapper = Mapper::new(machine);
    let outcome = frames.run_to_last(session, machine, "mapping", |machine| mapper.run_frame(machine));
    Ok(Mapped { map: mapper.map(machine, session.notes()), outcome })
}

/// Reads a map. It needs no media.
pub fn open(context: &Context, path: &Path) -> Result<Map> {
    context.note_input(path, Purpose::Input);
    read(context, path)
}

/// As [`open`], and it refuses a map of other media than this machine's.
pub fn open_for(context: &Context, path: &Path, machine: &Machine) -> Result<Map> {
    let map = open(context, path)?;
    map.check_media(machine).map_err(|error| Error::about(path, error))?;
    Ok(map)
}

/// As [`open`], less what the `other` map knows.
pub fn open_minus(context: &Context, path: &Path, other: Option<&Path>) -> Result<Map> {
    let map = open(context, path)?;
    let Some(other) = other else { return Ok(map) };
    map.minus(&open(context, other)?).map_err(|error| Error::about(other, error))
}

/// Whether this could name a map, as a folder and the demo disc cannot.
pub fn may_be_map(path: &Path) -> bool {
    !media::is_demo(path) && !path.is_dir()
}

fn read(context: &Context, path: &Path) -> Result<Map> {
    let file = File::open(path).map_err(|error| Error::unreadable(path, &error))?;
    Map::read(BufReader::new(file)).map_err(|error| match error {
        MapError::NotAMap => {
            Error::about(path, format_args!("{error}; make one with {}", context.command(Command::Map)))
        }
        _ => Error::about(path, error),
    })
}

/// A file that maps are added to.
pub struct MapFile {
    context: Context,
    path: PathBuf,
    output: OutputFile,
}

/// A map's file after a run has been added to it.
#[derive(Debug)]
pub struct Added {
    /// All that it now knows.
    pub all: Map,
    /// What it did not know before, unless it is a new file.
    pub new: Option<Map>,
}

impl MapFile {
    /// Makes sure that the file is missing, empty or a sound map, and that it can be written. It changes nothing.
    pub fn check(context: &Context, path: &Path) -> Result<Self> {
        let output = OutputFile::check_option(context, Some(path), Kind::Map, Setting::Out)?;
        let file = Self { context: context.clone(), path: path.into(), output: output.expect("it was given a path") };
        file.old().map(|_| file)
    }

    /// Makes sure that a run of this machine can be added to it.
    pub fn check_machine(&self, machine: &Machine) -> Result<()> {
        self.old()?.map_or(Ok(()), |old| old.check_machine(machine)).map_err(|error| Error::about(&self.path, error))
    }

    /// Adds a map to what the file now holds. Several runs may do that at once.
    pub fn add(&self, map: &Map) -> Result<Added> {
        // The file itself is replaced, so the lock is on its folder. Windows locks only files, but has a temporary
        // folder for each user.
        let lock = match cfg!(windows) {
            true => lock_file(&std::env::temp_dir().join("spellbound-maps.lock")).ok(),
            false => self.output.target().and_then(Path::parent).and_then(|folder| File::open(folder).ok()),
        };
        let _lock = lock.filter(|lock| lock.lock().is_ok());
        let added = match self.old()? {
            None => Added { all: map.clone(), new: None },
            Some(old) => {
                let mut all = old.clone();
                let new = all.add(map).and_then(|()| all.minus(&old));
                Added { new: Some(new.map_err(|error| Error::about(&self.path, error))?), all }
            }
        };
        self.output.write(&added.all.to_bytes()).map(|_| added)
    }

    fn old(&self) -> Result<Option<Map>> {
        let has_content = self.output.target().is_some_and(|path| fs::metadata(path).is_ok_and(|it| it.len() != 0));
        has_content.then(|| read(&self.context, &self.path)).transpose()
    }
}
