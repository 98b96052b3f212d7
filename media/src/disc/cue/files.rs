//! Finds the files that a cue sheet names. Only listed names are followed, so none lies outside the sheet's folder.

use super::sheet::Sheet;
use crate::disc::TrackKind;
use crate::locate::{Item, names};

pub(super) struct Found {
    pub item: Item,
    /// Its name differs from the sheet's by more than letter case.
    pub is_renamed: bool,
}

type Outcome<T> = Result<T, String>;

/// The longest path that is followed. Of a longer one, only the last name is tried.
const MAX_STEPS: usize = 8;

/// One outcome for each FILE.
pub(super) fn locate(own: &Item, neighbours: &[Item], sheet: &Sheet) -> Vec<Outcome<Found>> {
    let named: Vec<_> = sheet.files.iter().map(|file| as_named(neighbours, &file.name)).collect();
    let mut taken: Vec<Item> = named.iter().flatten().flatten().cloned().collect();
    let all_renamed = taken.is_empty();
    let find = |(file, named): (&super::sheet::File, Outcome<Option<Item>>)| {
        if let Some(item) = named? {
            return Ok(Found { item, is_renamed: false });
        }
        let plan = sheet.tracks[file.indexes[0].track].plan;
        let is_audio = plan.layout.kind == TrackKind::Audio;
        let fits = |item: &&Item| names::may_hold_a_track(&item.name, is_audio) && !item.is_directory;
        let free: Vec<_> =
            neighbours.iter().filter(fits).filter(|item| *item != own && !taken.contains(item)).collect();
        let wanted = steps(&file.name).pop().unwrap_or_default();
        let (key, own_key) = (names::key(wanted), names::key(&own.name));
        let same_stem = |name: &str| !key.is_empty() && names::key(name) == key;
        let same_extension = |name: &str| names::extension(name) == names::extension(wanted);
        let track = |name: &str| names::numbered(name).filter(|it| all_renamed && it.number == plan.number);
        let guesses: [&dyn Fn(&str) -> bool; 5] = [
            &|name| same_stem(name) && same_extension(name),
            &same_stem,
            &|name| track(name).is_some_and(|it| it.title == own_key),
            &|name| all_renamed && plan.number == 1 && names::key(name) == own_key,
            &|name| sheet.files.len() > 1 && track(name).is_some_and(|it| it.says_track),
        ];
        for guess in guesses {
            if let Some(item) = only(wanted, free.iter().copied().filter(|item| guess(&item.name)))? {
                taken.push(item.clone());
                return Ok(Found { item, is_renamed: true });
            }
        }
        Err(format!("\"{}\" is not beside the cue sheet; put it there, or correct the name in the sheet", file.name))
    };
    sheet.files.iter().zip(named).map(find).collect()
}

fn steps(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect()
}

/// By its path from the sheet's folder or, since that may be another machine's, by its last name alone.
fn as_named(neighbours: &[Item], path: &str) -> Outcome<Option<Item>> {
    let steps = steps(path);
    let last = &steps[steps.len().saturating_sub(1)..];
    let without_drive: Vec<_> = last.iter().filter_map(|name| Some(name.rsplit_once(':')?.1)).collect();
    for steps in [&steps[..], last, &without_drive[..]] {
        let Some((first, rest)) = steps.split_first().filter(|_| steps.len() <= MAX_STEPS) else { continue };
        let mut found = child(neighbours, first)?;
        for step in rest {
            found = found.map_or(Ok(None), |folder| child(&folder.children(), step))?;
        }
        if let Some(file) = found.filter(|item| !item.is_directory) {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

/// An exact match, or else the only one in another letter case.
fn child(listing: &[Item], name: &str) -> Outcome<Option<Item>> {
    if let Some(exact) = listing.iter().find(|item| item.name == name) {
        return Ok(Some(exact.clone()));
    }
    let lower = name.to_lowercase();
    only(name, listing.iter().filter(|item| item.name.to_lowercase() == lower))
}

fn only<'a>(name: &str, mut matches: impl Iterator<Item = &'a Item>) -> Outcome<Option<Item>> {
    match (matches.next(), matches.next()) {
        (Some(one), Some(other)) => {
            Err(format!("\"{name}\" could be \"{}\" or \"{}\"; write it exactly", one.name, other.name))
        }
        (one, _) => Ok(one.cloned()),
    }
}
