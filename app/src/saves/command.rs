//! `spellbound saves`. The doc comments here are the text of `--help`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::HumanDuration;
use spellbound_media::text::printable;

use super::folder::{self, Folder};
use super::home::{self, Home};
use super::names::{LARGEST, is_save};
use super::origin::Origin;
use super::versions::{Kind, Versions};
use super::{Game, no_folder};
use crate::failure::{Failure, read_start};
use crate::signals::Delay;
use crate::{media, streams};

#[derive(Args)]
pub struct SavesOptions {
    /// The game, as it is given to run, or the name of its folder of saves [default: list the folders]
    media: Option<PathBuf>,
    /// Make an earlier version the save, such as nvram.sav@3; what it replaces is kept
    #[arg(long, value_name = "NAME@N", requires = "media", value_parser = version)]
    restore: Option<(String, u32)>,
    /// Take the saves in this folder, as after a game has moved; what they replace is kept
    #[arg(long, value_name = "DIR", requires = "media", conflicts_with = "restore")]
    import: Option<PathBuf>,
    /// The folder that saves are kept under [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,
}

fn version(text: &str) -> Result<(String, u32), &'static str> {
    let parts = text.split_once('@').filter(|(name, _)| is_save(name));
    let version = parts.and_then(|(name, number)| Some((name.to_owned(), number.parse().ok()?)));
    version.ok_or("write a version as it is listed, such as nvram.sav@3")
}

pub fn saves(options: &SavesOptions) -> Result<(), Failure> {
    let root = home::root(options.saves.as_deref()).ok_or_else(no_folder)?;
    let Some(path) = &options.media else { return print(&folders(&root)?) };
    let is_folder = |name: &&str| super::file_name(name) == *name && !path.exists() && root.join(name).is_dir();
    let game = match path.to_str().filter(is_folder) {
        Some(name) => Game::named(name),
        None => Game::of(Some((path.as_path(), &media::open(path)?))),
    };
    let home = Home::new(root, game);
    match (&options.restore, &options.import) {
        (Some((name, number)), _) => restore(&home, name, *number),
        (None, Some(folder)) => import(&home, &Folder(folder.clone())),
        (None, None) => {
            home.hints().iter().for_each(|hint| streams::say(printable(hint)));
            print(&listing(&home.source())?)
        }
    }
}

fn print(lines: &[String]) -> Result<(), Failure> {
    lines.iter().try_for_each(|line| streams::print((printable(line) + "\n").as_bytes()).map(drop))
}

fn folders(root: &Path) -> Result<Vec<String>, Failure> {
    let mut lines = vec![root.display().to_string()];
    for name in folder::list(root).map_err(|error| Failure::unreadable(root, &error))? {
        let folder = Folder(root.join(&name));
        if folder.0.is_dir() && !name.starts_with('.') {
            lines
                .push(format!("  {name}{}", Origin::read(&folder).place.map_or(String::new(), |it| format!("  {it}"))));
        }
    }
    Ok(lines)
}

/// Each save, and under it its versions, the newest first.
fn listing(folder: &Folder) -> Result<Vec<String>, Failure> {
    let describe = |path: &Path| {
        let Ok(metadata) = path.metadata() else { return "missing".to_owned() };
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
        format!("{} bytes, written {} ago", metadata.len(), HumanDuration(age))
    };
    let names: BTreeSet<_> = folder.names()?.into_iter().chain(Versions::names(folder)).collect();
    let (mut lines, origin) = (vec![folder.0.display().to_string()], Origin::read(folder));
    lines.extend(names.is_empty().then(|| "no saves".to_owned()));
    for name in names {
        let versions = Versions::of(folder, &name);
        let place = origin.disks.get(&name).map_or(String::new(), |place| format!(", a copy of {place}"));
        lines.push(format!("{name}  {}{place}", describe(versions.current())));
        for version in versions.list().iter().rev() {
            lines.push(format!("  {name}@{}  {}  {}", version.number, version.kind.word(), describe(&version.path)));
        }
    }
    Ok(lines)
}

fn restore(home: &Home, name: &str, number: u32) -> Result<(), Failure> {
    let source = home.source();
    let Some(version) = Versions::of(&source, name).list().into_iter().find(|version| version.number == number) else {
        let cause = format!("there is no {name}@{number}; without --restore, the versions are listed");
        return Err(Failure::about(&source.0, cause));
    };
    put(home, name, &read_start(&version.path, LARGEST)?)
}

fn import(home: &Home, from: &Folder) -> Result<(), Failure> {
    let names = from.names()?;
    if names.is_empty() {
        return Err(Failure::about(&from.0, "it holds no saves"));
    }
    for name in names {
        from.read(&name)?.map_or(Ok(()), |bytes| put(home, &name, &bytes))?;
    }
    Ok(())
}

fn put(home: &Home, name: &str, bytes: &[u8]) -> Result<(), Failure> {
    let (_delay, _lock, versions) = (Delay::new(), home.open()?, Versions::of(&home.folder, name));
    let kept = versions.replace(bytes, Kind::Kept)?;
    let kept = kept.map_or(String::new(), |version| format!("; what it held is now {name}@{}", version.number));
    streams::say(printable(&format!("wrote {}{kept}", versions.current().display())));
    Ok(())
}
