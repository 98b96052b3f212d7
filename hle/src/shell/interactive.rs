//! Where a shell waits for the user: its prompt, `Ask`, and a `?` after one of its own commands.

use spellbound_amiga::dos::{RETURN_OK, RETURN_WARN};

use super::commands::{self, Command};
use super::run::{self, NextLine, this_cli};
use super::script::Script;
use super::{Role, this_shell};
use crate::dos::con::reading::{self, Want};
use crate::dos::con::{self, keys, waiting};
use crate::dos::errors::{DosResult, split};
use crate::dos::read_args::{self, Prompted};
use crate::dos::{buffered_io, file_part, files, process};
use crate::prelude::*;

declare! {
    steps {
        CommandTyped() -> () = command_typed;
        ArgumentsTyped() -> () = arguments_typed;
        AnswerTyped() -> () = answer_typed;
    }
}

fn typed_line(os: &mut Context) -> Result<String> {
    Ok(latin1::decode(
        &split(buffered_io::read_line(os, process::input(os), buffered_io::MAX_LINE_LEN))?.unwrap_or_default(),
    ))
}

/// Decides what a shell does after its last script: it prompts for a line, or waits for its output to be shown. It
/// gives `None` if the shell should end.
pub(super) fn go_on(os: &mut Context) -> Result<Option<Flow<()>>> {
    if matches!(this_shell(os).role, Role::Boot | Role::Program) {
        return Ok(waiting::until_shown(os)?.map(|call| Flow::call(call, NextLine())));
    }
    let input = process::input(os);
    if !this_shell(os).is_interactive || !keys::has_typist(os) || con::port_of(os, files::id(os, input)).is_none() {
        return Ok(None);
    }
    let (process, cli) = this_cli(os)?;
    let mut prompt = os.bstr(os.get(cli.prompt()));
    let (number, return_code) = (os.get(process.task_num()), os.get(cli.return_code()));
    for (code, value) in
        [("%N", number.to_string()), ("%R", return_code.to_string()), ("%S", os.bstr(os.get(cli.set_name())))]
    {
        prompt = prompt.replace(code, &value).replace(&code.to_lowercase(), &value);
    }
    split(buffered_io::print(os, &prompt))?.ok();
    match reading::wait(os, input, Want::LINE)? {
        Some(call) => Ok(Some(Flow::call(call, CommandTyped()))),
        None => command_typed(os).map(Some),
    }
}

fn command_typed(os: &mut Context) -> Result<Flow<()>> {
    let line = typed_line(os)?;
    let shell = this_shell(os);
    shell.is_interactive = !line.is_empty();
    shell.scripts.push(Script::of_line(line.trim_end_matches('\n').into()));
    Ok(Flow::pause(NextLine()))
}

/// Runs one of the shell's own commands, with the arguments of its present line.
pub(super) fn run_command(os: &mut Context, command: &Command) -> Result<Flow<()>> {
    let arguments = this_shell(os).line.arguments.clone();
    let done = match read_args::answer_prompts(os, [command.template; 2], arguments, true) {
        Ok(Prompted::Pending(call, so_far)) => {
            this_shell(os).line.arguments = so_far;
            return Ok(Flow::call(call, ArgumentsTyped()));
        }
        Ok(Prompted::Complete(arguments)) => command.run(os, &arguments),
        Err(failure) => Err(failure),
    };
    if !std::mem::take(&mut this_shell(os).is_asking) {
        return run::conclude(os, done);
    }
    match reading::wait(os, process::input(os), Want::LINE)? {
        Some(call) => Ok(Flow::call(call, AnswerTyped())),
        None => answer_typed(os),
    }
}

fn arguments_typed(os: &mut Context) -> Result<Flow<()>> {
    let (more, line) = (typed_line(os)?, &mut this_shell(os).line);
    line.arguments += more.trim_end_matches('\n');
    match commands::find(file_part::file_part(&line.command)) {
        Some(command) => run_command(os, command),
        None => Ok(Flow::pause(NextLine())),
    }
}

/// `Ask` gives its return code when the answer has come.
pub(super) fn ask(os: &mut Context, question: &str) -> DosResult<i32> {
    buffered_io::print(os, &format!("{question} "))?;
    this_shell(os).is_asking = true;
    Ok(RETURN_OK)
}

fn answer_typed(os: &mut Context) -> Result<Flow<()>> {
    let is_yes = typed_line(os)?.trim_start().starts_with(['y', 'Y']);
    run::conclude(os, Ok(if is_yes { RETURN_WARN } else { RETURN_OK }))
}
