//! The shell: the process that runs the boot script or a single program, and those that `Run` and `System` start.

mod command_line;
mod commands;
mod expand;
pub mod interactive;
mod load;
pub mod run;
mod script;
mod search;
pub mod system;
pub mod workbench;

use std::collections::BTreeMap;

use script::Script;
use spellbound_amiga::dos::{Process, RETURN_ERROR, ResidentSegment, SHARED_LOCK};
use spellbound_amiga::exec::Task;
use spellbound_media::{Media, Start};

pub use self::command_line::quote;
use crate::config::Options;
use crate::dos::errors::{DosResult, split};
use crate::dos::files::{self, File, Stream};
use crate::dos::paths::{self, Object};
use crate::dos::{cli, con, create_proc, file_part, locks};
use crate::prelude::*;

const SHELL_STACK: u32 = 4096;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    shells: BTreeMap<Ptr<Task>, Shell>,
    /// The first shell, until it has a process.
    first: Shell,
    /// The return codes of shells that have ended, by the task that waits for each.
    results: BTreeMap<Ptr<Task>, i32>,
    /// The command that was started last, as it was typed.
    pub command: String,
    /// The return code of the first shell's last command.
    pub return_code: i32,
    /// The blocks that `NoFastMem` has taken, and their sizes.
    #[serde(default)]
    hidden_fast_ram: Vec<(Ptr, u32)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Role {
    Boot,
    /// It runs the one program that the user gave, and does not expand its command line.
    Program,
    /// It was started by `System` or `Execute` for this task, which waits for it.
    Serving(Ptr<Task>),
    #[default]
    Background,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Shell {
    role: Role,
    /// The scripts that are running. Each was started by the one before it.
    scripts: Vec<Script>,
    /// The part of the present line that has been expanded so far.
    expanded: String,
    unexpanded: String,
    line: command_line::CommandLine,
    /// The files that were opened for the command.
    redirections: Vec<File>,
    /// The command's file, or its place on the resident list.
    path: String,
    resident: Ptr<ResidentSegment>,
    /// The colour clock before which the next line does not start.
    wake: u64,
    /// When its scripts are over, it takes commands from its console.
    #[serde(default)]
    is_interactive: bool,
    /// `Ask` has put its question.
    #[serde(default)]
    is_asking: bool,
    #[serde(default)]
    has_loaded_workbench: bool,
    /// A `Resident` command that the shell's loop must finish, since a built-in command cannot call `LoadSeg`'s vector.
    #[serde(default)]
    new_resident: Option<NewResident>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct NewResident {
    name: String,
    path: String,
    use_count: i32,
}

impl State {
    pub fn new(media: &Media, options: &Options) -> Result<Self> {
        commands::check_options(options)?;
        let (role, script) = match (&options.startup, media.start()) {
            (Some(bytes), _) => {
                let name = options.startup_name.as_deref().unwrap_or("the given boot script");
                (Role::Boot, Script::new(Some(name.into()), bytes))
            }
            (None, Start::Program(program)) if options.start.is_none() && !workbench::prefers_icon(media, options) => {
                let words = [latin1::decode(program.name())].into_iter().chain(options.arguments.iter().cloned());
                (
                    Role::Program,
                    Script::of_line(words.map(|word| command_line::quote(&word)).collect::<Vec<_>>().join(" ")),
                )
            }
            // The script is read when dos.library starts, from the disk as it is by then.
            (None, Start::BootBlock) => return Ok(Self::default()),
            (None, _) if !media.partitions().is_empty() => return Ok(Self::default()),
            (None, _) => {
                let script = match media.boot_script() {
                    Ok(file) => {
                        let name = format!("{}: {}", media.name(), latin1::decode(&file.path()));
                        Ok(Script::new(Some(name), &media.volume().read(&file)?))
                    }
                    Err(absent) => Err(absent.into()),
                };
                (Role::Boot, workbench::boot_script(media, options, script)?)
            }
        };
        Ok(Self { first: Shell { role, scripts: vec![script], ..Shell::default() }, ..Self::default() })
    }
}

impl Shell {
    /// Prefixes a message with the line of the script that is running.
    fn here(&self, message: impl std::fmt::Display) -> String {
        match self.scripts.last() {
            Some(Script { name: Some(name), position, .. }) => format!("{name} line {position}: {message}"),
            _ => message.to_string(),
        }
    }

    fn has_more_to_run(&self) -> bool {
        self.scripts.iter().any(Script::has_more_to_run)
    }

    /// Advice on how to get a script past its present command. `running` is as in [`Advice::BypassCommand`].
    fn bypass(&self, is_ours: bool, running: Option<String>) -> Advice {
        let name = file_part::file_part(&self.line.command);
        Advice::BypassCommand { name: name.into(), has_builtin: !is_ours && commands::find(name).is_some(), running }
    }
}

fn this_shell<'a>(os: &'a mut Context) -> &'a mut Shell {
    let task = os.this_task();
    os.state.shell.shells.entry(task).or_default()
}

/// Adds advice on bypassing the command to a fault, unless the command is the program that the script exists to start.
pub fn advise(os: &Context, fault: Fault) -> Fault {
    let is_in_the_way = |shell: &&Shell| shell.has_more_to_run() && !shell.path.is_empty();
    match os.state.shell.shells.get(&os.this_task()).filter(is_in_the_way) {
        Some(shell) if !fault.is_bad_input() => {
            fault.with_advice([shell.bypass(false, Some(shell.line.command.clone()))])
        }
        _ => fault,
    }
}

/// Stops the run if a command's failure leaves the boot nothing to do, and a file that it wanted was damaged.
fn blame_damaged_file(os: &mut Context, return_code: i32, ends_script: bool) -> Result<()> {
    let (cause, is_alone) = (os.state.dos.damaged_file.clone(), os.state.shell.shells.len() == 1);
    let shell = this_shell(os);
    let is_first = matches!(shell.role, Role::Boot | Role::Program);
    let failed = ends_script || (return_code >= RETURN_ERROR && !shell.has_more_to_run());
    if let Some(cause) = cause.filter(|_| failed && (is_first || is_alone)) {
        let command = &shell.line.command;
        return Err(Fault::bad_input(format!("{cause}; {command} then failed with return code {return_code}")));
    }
    // A launcher may yet fail because its child did.
    if !(failed && matches!(shell.role, Role::Serving(_))) {
        os.state.dos.damaged_file = None;
    }
    Ok(())
}

/// The boot script of a volume that the guest can write to.
fn stored_script(os: &mut Context) -> DosResult<Script> {
    let script = match split(paths::find_file(os, "SYS:S/Startup-Sequence"))? {
        Ok(file) => Ok(Script::of_file(os, &file)?),
        Err(_) => {
            let absent = || Fault::bad_input(format!("{}: no boot script S/Startup-Sequence in SYS:", os.media.name()));
            Err(os.media.boot_script().err().map_or_else(absent, Fault::from))
        }
    };
    Ok(workbench::boot_script(os.media, os.options, script)?)
}

/// Makes the first process, in the root of the boot volume and with the console for its streams.
pub fn start(os: &mut Context) -> DosResult<()> {
    let process: Ptr<Process> = create_proc::create(os, "Initial CLI", 0, SHELL_STACK)?;
    for stream in [process.cis(), process.cos()] {
        let console = files::new_handle(os, Stream::Console)?;
        os.set(stream, console);
    }
    let root = locks::lock(os, Object::root(os.state.dos.boot_handler), SHARED_LOCK)?;
    os.set(process.current_dir(), root);
    os.set(process.console_task(), os.state.dos.console);
    con::set_owner(os, os.state.dos.console, process.task());
    cli::attach(os, process, false)?;
    let first = match std::mem::take(&mut os.state.shell.first) {
        first if first.scripts.is_empty() => Shell { role: Role::Boot, scripts: vec![stored_script(os)?], ..first },
        first => first,
    };
    os.state.shell.shells.insert(process.task(), first);
    Ok(create_proc::launch(os, process, run::ShellStart.address())?)
}
