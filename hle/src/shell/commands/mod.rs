//! The commands that the shell runs itself: those of Kickstart's ROM, and stand-ins for some that live in `C:`.

mod assign;
mod control;
mod files;
mod listing;
mod machine;
mod mount;
mod settings;

pub use settings::change_directory;
use spellbound_amiga::dos::RETURN_OK;

use crate::config::Options;
use crate::dos::errors::DosResult;
use crate::dos::template::Arguments;
use crate::dos::{buffered_io, file_part};
use crate::fault::BadOption;
use crate::names::same_name;
use crate::prelude::*;

/// When the built-in command is used in place of a file. [`Options::builtin`] can force it too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It is always used, because the disc's version depends on the private parts of Kickstart's shell or ROM.
    Always,
    /// It is in Kickstart's ROM, so it is used unless the command is given with a path that leads to a file.
    Rom,
    /// It is in Workbench's `C:`, so it is used only when the disc has no such file.
    StandIn,
}

type Action = fn(&mut Context, &Arguments) -> DosResult<i32>;

pub struct Command {
    name: &'static str,
    pub origin: Origin,
    pub template: &'static str,
    action: Action,
}

const fn always(name: &'static str, template: &'static str, action: Action) -> Command {
    Command { name, origin: Origin::Always, template, action }
}

const fn rom(name: &'static str, template: &'static str, action: Action) -> Command {
    Command { name, origin: Origin::Rom, template, action }
}

const fn stand_in(name: &'static str, template: &'static str, action: Action) -> Command {
    Command { name, origin: Origin::StandIn, template, action }
}

static COMMANDS: &[Command] = &[
    always("Else", "", control::otherwise),
    always("EndCLI", "", control::end_shell),
    always("EndIf", "", nothing),
    always("EndShell", "", control::end_shell),
    always("EndSkip", "", nothing),
    always("If", "NOT/S,WARN/S,ERROR/S,FAIL/S,,EQ/K,GT/K,GE/K,VAL/S,EXISTS/K,NOREQ/S", control::condition),
    // The real IPrefs passes preferences to Intuition through functions that are private to one Kickstart.
    always("IPrefs", "/F", nothing),
    always("Lab", "/F", nothing),
    always("LoadWB", "/F", |os, _| super::workbench::load_workbench(os)),
    always("NewCLI", "WINDOW,FROM", control::new_shell),
    always("NewShell", "WINDOW,FROM", control::new_shell),
    always("Quit", "RC/N", control::quit),
    always("Run", "COMMAND/F", control::run),
    // There is no ROM to patch, and AGA is on from the start.
    always("SetPatch", "/F", nothing),
    always("Skip", "LABEL,BACK/S", control::skip),
    rom("Alias", "NAME,STRING/F", settings::alias),
    rom("Ask", "PROMPT/A", control::ask),
    rom("CD", "DIR", settings::cd),
    rom("Echo", "/M,NOLINE/S,FIRST/K/N,LEN/K/N,TO/K", files::echo),
    rom("Execute", "FILE/A,/F", control::execute),
    rom("FailAt", "RCLIM/N", settings::fail_at),
    rom("Fault", "/N/M", settings::fault),
    rom("Get", "NAME/A", settings::get),
    rom("GetEnv", "NAME/A", settings::get_env),
    rom("Path", "PATH/M,ADD/S,SHOW/S,RESET/S,REMOVE/S,QUIET/S", settings::path),
    rom("Prompt", "PROMPT", settings::prompt),
    rom("Resident", "NAME,FILE,REMOVE/S,ADD/S,REPLACE/S,PURE=FORCE/S,SYSTEM/S", settings::resident),
    rom("Set", "NAME,STRING/F", settings::set),
    rom("SetEnv", "NAME,STRING/F", settings::set_env),
    rom("Stack", "SIZE/N", settings::stack),
    rom("Unalias", "NAME", settings::unalias),
    rom("Unset", "NAME", settings::unset),
    rom("UnsetEnv", "NAME", settings::unset_env),
    rom("Why", "", settings::why),
    stand_in(
        "Assign",
        "NAME,TARGET/M,LIST/S,EXISTS/S,DISMOUNT/S,DEFER/S,PATH/S,ADD/S,REMOVE/S,VOLS/S,DIRS/S,DEVICES/S",
        assign::assign,
    ),
    stand_in("Copy", "FROM/M,TO/A,ALL/S,QUIET/S,BUF=BUFFER/K/N,CLONE/S,DATES/S,NOPRO/S,COM/S,NOREQ/S", files::copy),
    stand_in("Delete", "FILE/M/A,ALL/S,QUIET/S,FORCE/S", files::delete),
    stand_in("MakeDir", "NAME/M/A", files::make_dir),
    stand_in("Mount", "DEVICE/M/A,FROM/K", mount::mount),
    stand_in("Relabel", "DRIVE/A,NAME/A", files::relabel),
    stand_in("Wait", "/N,SEC=SECS/S,MIN=MINS/S,UNTIL/K", control::wait),
    stand_in("Which", "FILE/A,NORES/S,RES/S,ALL/S", settings::which),
    stand_in("Avail", "CHIP/S,FAST/S,TOTAL/S,FLUSH/S", machine::avail),
    stand_in("ChangeTaskPri", "PRI=PRIORITY/A/N,PROCESS/K/N", machine::change_task_pri),
    stand_in("CPU", "WORDS/M,CHECK/K", machine::cpu),
    stand_in("Date", "WHEN/M", machine::date),
    stand_in("Dir", "DIR,OPT/K,ALL/S,DIRS/S,FILES/S", listing::dir),
    stand_in("FileNote", "FILE/A,COMMENT,QUIET/S", listing::file_note),
    stand_in("Join", "FROM/M/A,AS=TO/K/A", listing::concatenate),
    stand_in("List", "DIR/M,QUICK/S,NOHEAD/S,FILES/S,DIRS/S", listing::list),
    stand_in("NoFastMem", "", machine::no_fast_mem),
    stand_in("Protect", "FILE/A,FLAGS,ADD/S,SUB/S,QUIET/S", listing::protect),
    stand_in("Rename", "FROM/A/M,TO=AS/A,QUIET/S", listing::rename),
    stand_in("SetCPU", "WORDS/M,CHECK/K", machine::cpu),
    stand_in("SetKeyboard", "KEYMAP/A", machine::set_map),
    stand_in("SetMap", "KEYMAP/A", machine::set_map),
    stand_in("Type", "FROM/A/M,TO/K", listing::concatenate),
    stand_in("Version", "NAME/M,VERSION/K/N,REVISION/K/N,FILE/S,FULL/S,RES/S,INTERNAL/S", machine::version),
    stand_in("AddDataTypes", "/F", |os, _| machine::left_out(os, "Datatypes")),
    stand_in("RexxMast", "/F", |os, _| machine::left_out(os, "ARexx")),
    // These tune what has nothing to tune here: the handlers' buffers are fixed, disk changes are always noticed, no
    // board needs a driver, fast RAM is already used first, and the time starts afresh in every run.
    stand_in("AddBuffers", "/F", nothing),
    stand_in("BindDrivers", "/F", nothing),
    stand_in("ConClip", "/F", nothing),
    stand_in("DiskChange", "/F", nothing),
    stand_in("FastMemFirst", "/F", nothing),
    stand_in("FF", "/F", nothing),
    stand_in("MergeMem", "/F", nothing),
    stand_in("NoClick", "/F", nothing),
    stand_in("SetClock", "/F", nothing),
];

pub fn find(name: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| same_name(command.name, name))
}

pub fn check_options(options: &Options) -> Result<()> {
    let Some(name) = options.builtin.iter().find(|name| find(file_part::file_part(name)).is_none()) else {
        return Ok(());
    };
    let known: Vec<_> = COMMANDS.iter().filter(|it| it.origin == Origin::StandIn).map(|it| it.name).collect();
    let cause = format!("there is none besides the shell's own commands and {}", known.join(", "));
    Err(Fault::bad_option(BadOption::Builtin(name.clone()), cause).with_advice([Advice::SkipCommand]))
}

impl Command {
    /// Gives the return code.
    pub fn run(&self, os: &mut Context, arguments: &str) -> DosResult<i32> {
        (self.action)(os, &Arguments::parse(self.template, arguments)?)
    }
}

fn nothing(_: &mut Context, _: &Arguments) -> DosResult<i32> {
    Ok(RETURN_OK)
}

fn say(os: &mut Context, line: &str) -> DosResult<i32> {
    buffered_io::print(os, &format!("{line}\n")).map(|()| RETURN_OK)
}
