//! Commands that decide what runs next, and when.

use spellbound_amiga::dos::*;

use super::say;
use crate::dos::date_stamp::TICKS_PER_MINUTE;
use crate::dos::errors::{DosError, DosResult, split};
use crate::dos::template::Arguments;
use crate::dos::{date_stamp, date_to_str, files, paths, process, template};
use crate::names::same_name;
use crate::prelude::*;
use crate::shell::run::this_cli;
use crate::shell::script::Script;
use crate::shell::{Role, command_line, interactive, script, system, this_shell};

const SHELL_WINDOW: &str = "CON:0/50//130/AmigaShell/CLOSE/AUTO";
const TICKS_PER_DAY: u32 = 24 * 60 * TICKS_PER_MINUTE;

pub fn condition(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let last = os.get(this_cli(os)?.1.return_code());
    let levels = [("WARN", RETURN_WARN), ("ERROR", RETURN_ERROR), ("FAIL", RETURN_FAIL)];
    let mut is_true = levels.into_iter().any(|(name, level)| given.has(name) && last >= level);
    if let Some(path) = given.text("EXISTS") {
        is_true |= split(paths::find(os, path))?.is_ok();
    }
    let left = given
        .options
        .iter()
        .find_map(|option| option.words.first().filter(|_| !option.is('S') && !option.is('K')))
        .map_or("", String::as_str);
    let value = |word| template::leading_number(word).map_or(0, |(value, _)| value);
    let compare = |right| {
        if given.has("VAL") {
            value(left).cmp(&value(right))
        } else {
            left.to_uppercase().cmp(&str::to_uppercase(right))
        }
    };
    is_true |= given.text("EQ").is_some_and(|right| compare(right).is_eq())
        || given.text("GT").is_some_and(|right| compare(right).is_gt())
        || given.text("GE").is_some_and(|right| compare(right).is_ge());
    if is_true == given.has("NOT") {
        pass_block(os, true);
    }
    Ok(RETURN_OK)
}

pub fn otherwise(os: &mut Context, _: &Arguments) -> DosResult<i32> {
    pass_block(os, false);
    Ok(RETURN_OK)
}

/// Moves past the matching `EndIf`, or `Else` if that comes first and is wanted.
fn pass_block(os: &mut Context, to_else: bool) {
    let Some(script) = this_shell(os).scripts.last_mut() else { return };
    let mut depth = 0;
    while script.position < script.lines.len() {
        script.position += 1;
        match script.command_at(script.position - 1).unwrap_or_default().0.as_str() {
            "if" => depth += 1,
            "endif" if depth > 0 => depth -= 1,
            "endif" => break,
            "else" if depth == 0 && to_else => break,
            _ => {}
        }
    }
}

pub fn skip(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let script = this_shell(os).scripts.last_mut().ok_or(DosError::ObjectNotFound)?;
    let is_wanted = |rest| {
        given.text("LABEL").is_none_or(|label| command_line::words(rest).first().is_some_and(|it| same_name(it, label)))
    };
    for index in (if given.has("BACK") { 0 } else { script.position })..script.lines.len() {
        let return_code = match script.command_at(index) {
            Some((command, rest)) if command == "lab" && is_wanted(rest) => RETURN_OK,
            Some((command, _)) if command == "endskip" && index >= script.position => RETURN_WARN,
            _ => continue,
        };
        script.position = index + 1;
        return Ok(return_code);
    }
    Err(DosError::ObjectNotFound.into())
}

/// The shell's window closes with it, unless a program still has a handle on it.
pub fn end_shell(os: &mut Context, _: &Arguments) -> DosResult<i32> {
    let shell = this_shell(os);
    shell.scripts.clear();
    shell.is_interactive = false;
    if shell.role == Role::Boot {
        os.set_bits(process::require(os)?.flags(), PRF_CLOSEINPUT | PRF_CLOSEOUTPUT);
    }
    Ok(RETURN_OK)
}

pub fn quit(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    this_shell(os).scripts.clear();
    Ok(given.number("RC").unwrap_or(RETURN_OK))
}

pub fn execute(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let script = Script::read(os, given.text("FILE").unwrap_or_default())?;
    // The script's own template must see the quotes.
    let typed = this_shell(os).line.arguments.clone();
    script::enter(os, script, command_line::split_command(&typed).unwrap_or_default().1).map(|()| RETURN_OK)
}

pub fn run(os: &mut Context, _: &Arguments) -> DosResult<i32> {
    let shell = this_shell(os);
    let mut script = Script::of_line(shell.line.arguments.clone());
    // A plus at the end of a line joins the next to the same shell.
    while let Some(last) = script.lines.last_mut().filter(|last| last.ends_with('+'))
        && let Some(outer) = shell.scripts.last_mut()
        && let Some(next) = outer.lines.get(outer.position)
    {
        last.pop();
        script.lines.push(next.trim_end().into());
        outer.position += 1;
    }
    let streams = [files::duplicate(os, process::input(os))?, files::duplicate(os, process::output(os))?];
    let process = system::start(os, script, streams, false, Default::default())?;
    say(os, &format!("[CLI {}]", os.get(process.task_num())))
}

/// Starts a shell in a new window. In a run without keyboard input, it ends when its script does.
pub fn new_shell(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let mut script = match given.text("FROM") {
        Some(path) => Script::read(os, path)?,
        None => split(Script::read(os, "S:Shell-Startup"))?.unwrap_or_default(),
    };
    script.substitute("", 0)?;
    let window = files::open(os, given.text("WINDOW").unwrap_or(SHELL_WINDOW), MODE_OLDFILE)?;
    let process = system::start(os, script, [window, Bptr::NULL], false, Default::default())?;
    system::make_interactive(os, process);
    Ok(RETURN_OK)
}

pub fn ask(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    interactive::ask(os, given.text("PROMPT").unwrap_or_default())
}

pub fn wait(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let ticks = match given.text("UNTIL") {
        Some(text) => {
            let ((minute, tick), now) = (date_to_str::read_time(text).ok_or(DosError::BadNumber)?, date_stamp::now(os));
            (TICKS_PER_DAY + minute * TICKS_PER_MINUTE + tick - now.minute * TICKS_PER_MINUTE - now.tick)
                % TICKS_PER_DAY
        }
        None => {
            let count =
                given.options[0].words.first().and_then(|word| template::number(word)).unwrap_or(1).max(0) as u32;
            count.saturating_mul(if given.has("MIN") { TICKS_PER_MINUTE } else { TICKS_PER_MINUTE / 60 })
        }
    };
    this_shell(os).wake = date_stamp::after_ticks(os, ticks);
    Ok(RETURN_OK)
}
