//! Commands that show or set up the machine.

use spellbound_amiga::dos::{RETURN_OK, RETURN_WARN};
use spellbound_amiga::exec::*;

use super::say;
use crate::dos::errors::{DosError, DosResult, split};
use crate::dos::template::Arguments;
use crate::dos::variables::{self, LV_VAR};
use crate::dos::{date_stamp, date_to_str, file_part, load_seg, paths, template};
use crate::exec::{cpu, memory, ramlib, rom_modules, tasks};
use crate::keymap;
use crate::prelude::*;
use crate::shell::this_shell;

/// The release that our modules' versions are those of.
const KICKSTART: (u16, u16) = (40, 60);
const WORKBENCH: (u16, u16) = (40, 42);
const VERSION_TAG: &[u8] = b"$VER:";
const MAX_VERSION_SEARCH: u32 = 4 << 20;
const MAX_VERSION_LEN: usize = 100;
/// This is more free blocks than a boot script splits fast RAM into.
const MAX_FAST_BLOCKS: usize = 1000;

pub fn avail(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let kinds = [("chip", MEMF_CHIP), ("fast", MEMF_FAST), ("total", 0)];
    if let Some((_, kind)) = kinds.into_iter().find(|(name, _)| given.has(name)) {
        let free = memory::avail_mem(os, Bits(kind))?;
        return say(os, &free.to_string());
    }
    say(os, "Type  Available    In-Use   Maximum   Largest")?;
    for (name, kind) in kinds {
        let [free, total, largest] = [0, MEMF_TOTAL, MEMF_LARGEST].map(|it| memory::avail_mem(os, Bits(kind | it)));
        let (free, total) = (free?, total?);
        say(os, &format!("{name:5} {free:9} {:9} {total:9} {:9}", total.saturating_sub(free), largest?))?;
    }
    Ok(RETURN_OK)
}

/// Takes all the free fast RAM, or gives it back if it has already been taken.
pub fn no_fast_mem(os: &mut Context, _: &Arguments) -> DosResult<i32> {
    let taken = std::mem::take(&mut os.state.shell.hidden_fast_ram);
    for _ in (0..MAX_FAST_BLOCKS).take_while(|_| taken.is_empty()) {
        let size = memory::avail_mem(os, Bits(MEMF_FAST | MEMF_LARGEST))?;
        let Some(block) = memory::allocate(os, size, MEMF_FAST)?.filter(|_| size != 0) else { break };
        os.state.shell.hidden_fast_ram.push((block, size));
    }
    taken.into_iter().try_for_each(|(block, size)| memory::free(os, block, size))?;
    Ok(RETURN_OK)
}

/// No machine has a data cache, an FPU or an MMU, so the words for those change nothing.
pub fn cpu(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let has = |wanted: &[&str]| given.all("WORDS").iter().any(|word| wanted.contains(&word.to_uppercase().as_str()));
    let (on, off) = (has(&["CACHE", "INSTCACHE"]), has(&["NOCACHE", "NOINSTCACHE"]));
    let bits = |is_set| Bits(if is_set { cpu::CACRF_ENABLE_I } else { 0 });
    cpu::cache_control(os, bits(on), bits(on || off));
    let is_cached = cpu::cache_control(os, Bits(0), Bits(0)).0 & cpu::CACRF_ENABLE_I != 0;
    let model = match (os.hardware.m68020, is_cached) {
        (false, _) => "68000",
        (true, true) => "68020 (INST: Cache)",
        (true, false) => "68020 (INST: NoCache)",
    };
    say(os, &format!("System: {model}"))?;
    let is_met = |part: &str| part == "68000" || os.hardware.m68020 && matches!(part, "68010" | "68020");
    Ok(if given.text("CHECK").is_none_or(is_met) { RETURN_OK } else { RETURN_WARN })
}

pub fn change_task_pri(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let priority = given.number("PRI").and_then(|it| i8::try_from(it).ok()).ok_or(DosError::BadNumber)?;
    let process = given.number("PROCESS").map(|number| crate::dos::cli::find_cli_proc(os, number as u32));
    let task = process.map_or(os.this_task(), |process| process.task()).non_null().ok_or(DosError::ObjectNotFound)?;
    tasks::set_task_pri(os, task, priority)?;
    Ok(RETURN_OK)
}

/// With no keymap of that name on the media, the keyboard stays American.
pub fn set_map(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let name = given.text("KEYMAP").unwrap_or_default();
    let path = if name.contains(':') { name.into() } else { format!("DEVS:Keymaps/{name}") };
    if paths::is_file(os, &path)? {
        let node = load_seg::load(os, &path)?.ptr().code();
        keymap::set_default(os, node.after(Node::SIZE));
    } else if !name.to_lowercase().starts_with("usa") {
        let message = this_shell(os).here(format!("there is no keymap {path}, so the keyboard stays American"));
        os.notice(message);
    }
    Ok(RETURN_OK)
}

/// The time counts from power-on in every run, so that runs repeat. It is shown, and never set.
pub fn date(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    if given.has("WHEN") { Ok(RETURN_OK) } else { say(os, &date_to_str::describe(date_stamp::now(os))) }
}

/// Runs in place of a command that would start a part of the OS which we lack.
pub fn left_out(os: &mut Context, part: &str) -> DosResult<i32> {
    let shell = this_shell(os);
    let message = shell.here(format!("{} does nothing: the built-in OS leaves out {part}", shell.line.command));
    os.notice(message);
    Ok(RETURN_OK)
}

/// Returns a warning if the version is lower than the one that is given.
pub fn version(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    // A first word that is a number is a version of Kickstart.
    let mut words = given.all("NAME").iter().peekable();
    let name = words.next_if(|word| template::number(word).is_none());
    let mut numbers = words.filter_map(|word| template::number(word));
    let wanted = ["VERSION", "REVISION"].map(|key| given.number(key).or_else(|| numbers.next()).unwrap_or(0));
    let (version, revision) = match name {
        Some(name) => {
            let (title, (version, revision)) = version_of(os, name)?;
            say(os, &format!("{title} {version}.{revision}"))?;
            (version, revision)
        }
        None => {
            let [kickstart, workbench] = [KICKSTART, WORKBENCH].map(|(major, minor)| format!("{major}.{minor}"));
            variables::set(os, "Kickstart", kickstart.as_bytes(), LV_VAR)?;
            variables::set(os, "Workbench", workbench.as_bytes(), LV_VAR)?;
            say(os, &format!("Kickstart {kickstart}, Workbench {workbench}"))?;
            KICKSTART
        }
    };
    Ok(if [version, revision].map(i32::from) < wanted { RETURN_WARN } else { RETURN_OK })
}

fn version_of(os: &mut Context, path: &str) -> DosResult<(String, (u16, u16))> {
    let name = file_part::file_part(path);
    for kind in [NT_LIBRARY, NT_DEVICE] {
        if let Some(base) = ramlib::find(os, kind, name)? {
            return Ok((name.into(), (os.get(base.version()), os.get(base.revision()))));
        }
    }
    for place in ["", "LIBS:", "DEVS:", "C:"] {
        if let Ok(file) = split(paths::find_file(os, &format!("{place}{path}")))? {
            let found = version_in(&file.read(os, 0, MAX_VERSION_SEARCH)?, name);
            return Ok(found.ok_or(DosError::ObjectWrongType)?);
        }
    }
    let module = [NT_LIBRARY, NT_DEVICE].into_iter().find_map(|kind| rom_modules::find_waiting(os, kind, name));
    let module = module.ok_or(DosError::ObjectNotFound)?;
    Ok((name.into(), (module.version.into(), module.revision.into())))
}

/// From a file's version string. A library that has none usually has its name and version in its ID string.
fn version_in(bytes: &[u8], name: &str) -> Option<(String, (u16, u16))> {
    let stem = name.split('.').next().unwrap_or(name);
    let tagged = memchr::memmem::find_iter(bytes, VERSION_TAG).map(|at| at + VERSION_TAG.len());
    tagged.chain(memchr::memmem::find_iter(bytes, stem.as_bytes())).find_map(|at| {
        let line = bytes[at..].iter().take(MAX_VERSION_LEN).take_while(|&&byte| byte >= b' ');
        let line = latin1::decode(&line.copied().collect::<Vec<_>>());
        let mut words = line.split_whitespace();
        let title = words.next()?;
        let numbers = words.find_map(|word| {
            let (version, revision) = word.trim_start_matches(['v', 'V']).split_once('.')?;
            Some((version.parse().ok()?, template::leading_number(revision)?.0 as u16))
        });
        Some((title.into(), numbers?))
    })
}
