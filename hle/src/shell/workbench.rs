//! Where the shell and Workbench meet: a boot that goes on from an icon, and an icon that stands for a script.

use spellbound_amiga::dos::{RETURN_OK, SHARED_LOCK};
use spellbound_amiga::exec::NT_PROCESS;
use spellbound_media::Media;

use super::script::Script;
use super::{Role, Shell, command_line, load, system, this_shell};
use crate::config::Options;
use crate::dos::create_proc::NP_CURRENT_DIR;
use crate::dos::errors::{DosResult, split};
use crate::dos::paths::Object;
use crate::dos::{boot, cli, file_part, locks};
use crate::exec::tasks;
use crate::prelude::*;
use crate::utility::tags::Tags;
use crate::workbench::{launch, targets};

/// Chooses what the first shell runs, given the media's boot script or the reason that there is none.
///
/// A script that never loads Workbench starts a program of its own, so it is skipped when [`Options::start`] is set.
pub(super) fn boot_script(media: &Media, options: &Options, script: Result<Script>) -> Result<Script> {
    let loads_workbench = |script: &Script| script.lines.iter().any(|line| line.to_lowercase().contains("loadwb"));
    match script {
        Ok(script) if options.start.is_none() || loads_workbench(&script) => Ok(script),
        Err(fault) if options.start.is_none() && media.likely_program().is_none() && !targets::may_have_any(media) => {
            Err(fault)
        }
        _ => Ok(Script::of_line("LoadWB".into())),
    }
}

/// Whether the one program of an archive gives way to any icon. Only a shell can pass it arguments.
pub(super) fn prefers_icon(media: &Media, options: &Options) -> bool {
    media.likely_program().is_some() && options.arguments.is_empty() && targets::may_have_any(media)
}

pub(super) fn load_workbench(os: &mut Context) -> DosResult<i32> {
    os.state.workbench.is_loaded = true;
    this_shell(os).has_loaded_workbench = true;
    Ok(RETURN_OK)
}

/// Opens an icon if the boot has come to the point at which the user would have to.
pub(super) fn shell_ended(os: &mut Context, shell: &Shell) -> Result<()> {
    let is_wanted = match os.options.start {
        Some(_) => shell.role == Role::Boot,
        None => os.state.workbench.is_loaded && (shell.role == Role::Boot || shell.has_loaded_workbench),
    };
    if !is_wanted || os.state.workbench.has_started {
        return Ok(());
    }
    let is_alone = tasks::not_running(os)?.into_iter().all(|task| os.get(task.node().kind()) != NT_PROCESS);
    if is_alone || os.options.start.is_some() {
        split(launch::start(os))?.map_err(boot::cannot_start)?;
    } else if shell.role == Role::Boot {
        os.advise("the boot script has left a program running, so no icon is started".into(), [Advice::StartIcon]);
    }
    Ok(())
}

/// Runs a script or a program in its own drawer, as the boot's last act.
pub fn start_shell(os: &mut Context, file: &Object, is_script: bool, stack_size: u32) -> DosResult<()> {
    let (role, script) = match is_script {
        true => (Role::Boot, Script::of_file(os, file)?),
        false => (Role::Program, Script::of_line(command_line::quote(file_part::file_part(&file.path)))),
    };
    let drawer = file.parent().unwrap_or(file.clone());
    let (name, lock) = (drawer.full_name(os)?, locks::lock(os, drawer, SHARED_LOCK)?);
    let process = system::start(os, script, [Bptr::NULL; 2], false, Tags(vec![(NP_CURRENT_DIR, lock.raw())]))?;
    let cli = os.get(process.cli()).ptr();
    os.write_bstr(os.get(cli.set_name()), cli::TEXT_CAPACITY, &name);
    os.set(cli.default_stack(), os.get(cli.default_stack()).max(stack_size / 4));
    os.state.shell.shells.entry(process.task()).or_default().role = role;
    Ok(())
}

/// Says whether a program that `LoadSeg` refused is damaged, too large, or was turned down by a patch.
pub fn why_not_loaded(os: &mut Context, path: &str) -> Fault {
    load::too_large(os, path).unwrap_or_else(|fault| fault)
}
