//! Finding a command's file.

use crate::dos::errors::{DosError, split};
use crate::dos::{cli, file_part, locks, paths, process};
use crate::prelude::*;

const NAMES_SHOWN: usize = 12;

/// The directories of the running shell's path, by name.
pub fn path(os: &mut Context) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for node in process::cli(os).map_or(Ok(Vec::new()), |cli| cli::path(os, cli))? {
        names.extend(split(locks::object(os, os.get(node.lock())).and_then(|it| it.full_name(os)))?);
    }
    Ok(names)
}

/// The directories that are searched, each as the start of a path.
fn places(os: &mut Context, command: &str) -> Result<Vec<String>> {
    Ok(match &command[..command.len() - file_part::file_part(command).len()] {
        "" => {
            [vec![String::new()], path(os)?.iter().map(|name| file_part::joined(name, "")).collect(), vec!["C:".into()]]
                .concat()
        }
        directory => vec![directory.into()],
    })
}

pub fn find(os: &mut Context, command: &str) -> Result<Option<String>> {
    for path in places(os, command)?.into_iter().map(|place| format!("{place}{}", file_part::file_part(command))) {
        if paths::is_file(os, &path)? {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

/// Whether a command names a volume that is not there.
pub fn lacks_volume(os: &mut Context, command: &str) -> Result<bool> {
    Ok(split(paths::start(os, command))? == Err(DosError::DeviceNotMounted))
}

/// Advice for the volume that was last looked for in vain, if there is one.
pub fn volume_advice(os: &mut Context) -> Option<Advice> {
    os.state.dos.missing_volume.take().map(Advice::AssignVolume)
}

/// Says where a command was looked for, and what is there instead.
pub fn explain(os: &mut Context, command: &str) -> Result<String> {
    let mut findings = Vec::new();
    for place in &places(os, command)? {
        let label = if place.is_empty() { "the current directory" } else { place };
        findings.push(match split(paths::find_directory(os, place).and_then(|directory| directory.list(os)))? {
            Ok(entries) => {
                format!("{label} holds {}", summary(&entries.into_iter().map(|entry| entry.name).collect::<Vec<_>>()))
            }
            Err(error) => format!("{label} cannot be searched: {error}"),
        });
    }
    Ok(format!("unknown command {command:?}: {}", findings.join("; ")))
}

fn summary(names: &[String]) -> String {
    match names.len() {
        0 => "nothing".into(),
        1..=NAMES_SHOWN => names.join(", "),
        count => format!("{} and {} more", names[..NAMES_SHOWN].join(", "), count - NAMES_SHOWN),
    }
}
