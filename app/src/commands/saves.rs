//! `spellbound saves`. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::Args;
use indicatif::HumanDuration;
use spellbound_driver::Result;
use spellbound_driver::saves::{FileFacts, GameFolder, Listing, Replaced, SaveLibrary, VersionName};
use spellbound_media::text::printable;

use crate::host::context;
use crate::streams;

#[derive(Args)]
pub struct SavesArgs {
    /// The game, as it is given to run, or the name of its folder of saves [default: list the folders]
    media: Option<PathBuf>,
    /// Make an earlier version the save, such as nvram.sav@3; what it replaces is kept
    #[arg(long, value_name = "NAME@N", requires = "media")]
    restore: Option<VersionName>,
    /// Take the saves in this folder, as after a game has moved, or the EEPROM in this .nvr file; what they replace is
    /// kept
    #[arg(long, value_name = "DIR|FILE", requires = "media", conflicts_with = "restore")]
    import: Option<PathBuf>,
    /// Write the CD32's EEPROM as a raw .nvr file, which other emulators read
    #[arg(long, value_name = "FILE", requires = "media", conflicts_with_all = ["restore", "import"])]
    export: Option<PathBuf>,
    /// The folder that saves are kept under [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,
}

pub fn run(options: &SavesArgs) -> Result<()> {
    let library = SaveLibrary::open(context(), options.saves.as_deref())?;
    let Some(path) = &options.media else {
        let games = library.games()?;
        print(library.root().display())?;
        return games.iter().try_for_each(print_game);
    };
    let game = library.game(path)?;
    if let Some(file) = &options.export {
        return game.export_eeprom(file).map(|()| context().notice(format_args!("wrote {}", file.display())));
    }
    match (&options.restore, &options.import) {
        (Some(version), _) => tell_of(&game.restore(version)?),
        (None, Some(folder)) => game.import(folder)?.iter().for_each(tell_of),
        (None, None) => print_listing(&game.list()?)?,
    }
    Ok(())
}

fn print(line: impl ToString) -> Result<()> {
    streams::print((printable(&line.to_string()) + "\n").as_bytes()).map(drop)
}

fn print_game(GameFolder { name, place }: &GameFolder) -> Result<()> {
    print(format!("  {name}{}", place.as_ref().map_or(String::new(), |place| format!("  {place}"))))
}

fn print_listing(listing: &Listing) -> Result<()> {
    print(listing.folder.display())?;
    if listing.saves.is_empty() {
        print("no saves")?;
    }
    for save in &listing.saves {
        let original = save.copy_of.as_ref().map_or(String::new(), |place| format!(", a copy of {place}"));
        print(format!("{}  {}{original}", save.name, describe(save.file.as_ref())))?;
        for version in &save.versions {
            print(format!("  {}  {}  {}", version.name, version.kind.word(), describe(version.file.as_ref())))?;
        }
    }
    Ok(())
}

fn describe(file: Option<&FileFacts>) -> String {
    let Some(file) = file else { return "missing".into() };
    let age = file.written.and_then(|time| time.elapsed().ok()).unwrap_or_default();
    format!("{} bytes, written {} ago", file.size, HumanDuration(age))
}

fn tell_of(Replaced { path, kept }: &Replaced) {
    let kept = kept.as_ref().map_or(String::new(), |version| format!("; what it held is now {version}"));
    context().notice(format_args!("wrote {}{kept}", path.display()));
}
