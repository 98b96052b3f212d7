//! What opening an icon would start, and which icon of a volume to open.

use std::cmp::Reverse;

use spellbound_amiga::dos::FIBF_SCRIPT;
use spellbound_media::icon::{Icon, WBPROJECT, WBTOOL};
use spellbound_media::{Media, hunk};

use crate::dos::errors::{DosError, DosResult, split};
use crate::dos::file_part;
use crate::dos::handlers::file_system;
use crate::dos::paths::{self, Object};
use crate::icon::files::{self, SUFFIX};
use crate::names::same_name;
use crate::prelude::*;

/// How far the search goes, so that a huge folder costs bounded time.
const MAX_DIRECTORIES: usize = 500;
const MAX_ICONS: usize = 500;
/// The default tools that only run a script, which a shell does in their place.
const SCRIPT_TOOLS: [&str; 3] = ["IconX", "XIcon", "Execute"];
/// Where a default tool that has no directory in its name is looked for, after the project's own drawer.
const TOOL_PATH: [&str; 5] = ["C:", "SYS:", "SYS:Utilities/", "SYS:System/", "SYS:Tools/"];
/// Words in the names of icons that come with a program, and are not it.
const SIDE_WORDS: [&str; 6] = ["install", "readme", "setup", "manual", "format", "debug"];
/// Shorter names are too likely to be part of another by chance.
const MIN_LIKENESS: usize = 3;

/// How a target is started.
pub enum Launch {
    /// It is a program, and gets a `WBStartup` message.
    Tool,
    /// This program gets the message, with the target as its second argument.
    Project(Object),
    /// A shell runs it as a script.
    Script,
    /// A shell runs it as a command, because its icon has the tool type `CLI`.
    Command,
}

/// Something that can be started.
pub struct Target {
    pub file: Object,
    pub launch: Launch,
    pub icon: Option<Icon>,
}

impl Target {
    /// Whether its name is that of something which comes with a program, such as its installer.
    pub fn is_side_matter(&self) -> bool {
        let name = simplified(file_part::file_part(&self.file.path));
        SIDE_WORDS.iter().any(|word| name.contains(word))
    }
}

fn without_suffix(name: &str) -> Option<&str> {
    let (stem, suffix) = name.split_at_checked(name.len().checked_sub(SUFFIX.len())?)?;
    (!stem.is_empty() && same_name(suffix, SUFFIX)).then_some(stem)
}

/// A quick look for icons, for before there is a machine. It may turn out that none of them can be started.
pub fn may_have_any(media: &Media) -> bool {
    let is_icon = |name: &str| without_suffix(name).is_some_and(|stem| !same_name(stem, "Disk"));
    media.volume().search().any(|file| is_icon(&latin1::decode(file.name())))
}

fn is_program(os: &mut Context, file: &Object) -> DosResult<bool> {
    Ok(file_system(os, file.port)?.read(&file.path, 0, 4)? == hunk::MAGIC)
}

fn file_at(os: &mut Context, drawer: &Object, path: &str) -> DosResult<Object> {
    let found = match path.split_once(':') {
        None => paths::walk(os, drawer.clone(), path),
        Some(("", _)) => paths::walk(os, Object::root(drawer.port), path),
        Some(_) => paths::resolve(os, path),
    };
    let (file, info) = found?.existing()?;
    if info.is_directory { Err(DosError::ObjectWrongType.into()) } else { Ok(file) }
}

/// A tool that is named by a drive or volume which is not here may still be beside the project, or on the path.
fn find_tool(os: &mut Context, drawer: &Object, tool: &str) -> Result<Option<Object>> {
    let name = file_part::file_part(tool);
    for path in [tool.into(), name.into()].into_iter().chain(TOOL_PATH.map(|place| format!("{place}{name}"))) {
        if let Ok(file) = split(file_at(os, drawer, &path))?
            && split(is_program(os, &file))? == Ok(true)
        {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

/// What the name stands for in a drawer. The error inside says why it cannot be started.
fn resolve(os: &mut Context, drawer: &Object, name: &str) -> DosResult<std::result::Result<Target, String>> {
    let icon = match split(file_at(os, drawer, &format!("{name}{SUFFIX}")))? {
        Ok(file) => match files::parse(os, &file)? {
            Ok(icon) => Some(icon),
            Err(cause) => return Ok(Err(format!("its icon is damaged: {cause}"))),
        },
        Err(_) => None,
    };
    let tool = icon.as_ref().and_then(|icon| icon.default_tool.as_deref()).map(latin1::decode).unwrap_or_default();
    let (file, launch) = match icon.as_ref().map_or(WBTOOL, |icon| icon.kind) {
        WBTOOL => {
            let file = file_at(os, drawer, name)?;
            let wants_shell = icon.as_ref().is_some_and(|icon| icon.tool_type("CLI").is_some());
            let launch = match is_program(os, &file)? {
                true if wants_shell => Launch::Command,
                true => Launch::Tool,
                false if wants_shell || file.info(os)?.notes.protection & FIBF_SCRIPT != 0 => Launch::Script,
                false => return Ok(Err("it is not a program".into())),
            };
            (file, launch)
        }
        WBPROJECT if SCRIPT_TOOLS.iter().any(|known| same_name(known, file_part::file_part(&tool))) => {
            (file_at(os, drawer, name)?, Launch::Script)
        }
        // A project may be nothing but its icon.
        WBPROJECT => match find_tool(os, drawer, &tool)? {
            Some(tool) => (split(file_at(os, drawer, name))?.unwrap_or(drawer.child(name)), Launch::Project(tool)),
            None => return Ok(Err(format!("its default tool {tool:?} is not there"))),
        },
        _ => return Ok(Err("its icon is neither a tool's nor a project's".into())),
    };
    Ok(Ok(Target { file, launch, icon }))
}

/// What the user has named, with or without `.info`.
pub fn named(os: &mut Context, path: &str) -> Result<std::result::Result<Target, String>> {
    let path = without_suffix(path).unwrap_or(path);
    let path = if path.contains(':') { path.into() } else { format!("SYS:{}", path.trim_start_matches("./")) };
    let name = file_part::file_part(&path);
    let target = paths::find_directory(os, &path[..path.len() - name.len()]).and_then(|it| resolve(os, &it, name));
    Ok(split(target)?.unwrap_or_else(|error| Err(error.to_string())))
}

/// The program that the media is likely to be for, as a command, unless one of these icons starts it.
pub fn likely_program(os: &mut Context, icons: &[Target]) -> Result<Option<Target>> {
    let Some(program) = os.media.likely_program().filter(|_| os.options.startup.is_none()) else { return Ok(None) };
    let root = Object::root(os.state.dos.boot_handler);
    let file = split(file_at(os, &root, &latin1::decode(&program.path())))?.ok();
    let file = file.filter(|file| icons.iter().all(|icon| icon.file != *file));
    Ok(file.map(|file| Target { file, launch: Launch::Command, icon: None }))
}

/// All the icons of the boot volume that can be started, the likeliest to be its main program first.
pub fn all(os: &mut Context) -> Result<Vec<Target>> {
    let root = Object::root(os.state.dos.boot_handler);
    let (mut drawers, mut targets, mut icons) = (vec![root.clone()], Vec::new(), 0);
    for index in 0..MAX_DIRECTORIES {
        let Some(drawer) = drawers.get(index).cloned() else { break };
        // A damaged directory gives up what comes before the damage.
        let mut key = 0;
        while let Ok(Some((next, entry))) = split(drawer.next_entry(os, key))? {
            key = next;
            if entry.is_directory {
                drawers.extend((!same_name(&entry.name, "Trashcan")).then(|| drawer.child(&entry.name)));
            } else if let Some(name) = without_suffix(&entry.name).filter(|_| icons < MAX_ICONS) {
                icons += 1;
                targets.extend(split(resolve(os, &drawer, name))?.ok().and_then(|target| target.ok()));
            }
        }
    }
    let file = std::path::Path::new(os.media.name()).file_stem().unwrap_or_default().to_string_lossy();
    let titles = [simplified(&file), simplified(&split(root.info(os))?.unwrap_or_default().name)];
    targets.sort_by_cached_key(|target| rank(target, &titles));
    Ok(targets)
}

fn simplified(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Lower is better. `titles` are the media's names.
fn rank(target: &Target, titles: &[String]) -> impl Ord + use<> {
    let name = simplified(file_part::file_part(&target.file.path));
    let is_namesake = titles.contains(&name);
    let is_alike = |title: &String| {
        name.len().min(title.len()) >= MIN_LIKENESS && (title.contains(&name) || name.starts_with(title))
    };
    let (depth, is_document) = (target.file.path.matches('/').count(), matches!(target.launch, Launch::Project(_)));
    let likeness = Reverse(titles.iter().any(is_alike));
    (Reverse(is_namesake), target.is_side_matter(), likeness, depth, is_document, target.file.path.to_lowercase())
}
