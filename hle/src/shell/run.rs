//! The shell's loop: take a line, expand it, redirect, run the command, tidy up, and check the fail level.

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::SIGF_SINGLE;

use super::script::{self, MAX_SCRIPT_SIZE, Script};
use super::{
    Role, blame_damaged_file, command_line, commands, expand, interactive, load, search, system, this_shell, workbench,
};
use crate::diagnosis;
use crate::dos::errors::{DosResult, io_err, set_io_err, split, store};
use crate::dos::files::{self, File, Stream};
use crate::dos::load_seg::LoadSeg;
use crate::dos::run_command::RunCommand;
use crate::dos::variables::{self, LV_VAR};
use crate::dos::{
    cd_timing, cli, con, date_stamp, file_part, load_seg, locks, paths, print_fault, process, read_write,
    resident_segments,
};
use crate::exec::alloc_vec::free_vec;
use crate::exec::{memory, scheduler, signals};
use crate::modules::DOS;
use crate::names::same_name;
use crate::prelude::*;

declare! {
    routines of DOS {
        10 ShellStart() -> () = shell_start;
    }
    steps {
        NextLine() -> () = next_line;
        BackticksAwaited(output: File) -> () = backticks_awaited;
        CommandLoaded(path: Text) -> () = command_loaded;
        ResidentLoaded(path: Text) -> () = resident_loaded;
        CommandEnded(arguments: Ptr) -> () = command_ended;
    }
}

/// What reading and taking apart a line costs.
const LINE_CLOCKS: u32 = 2000;

pub(super) fn this_cli(os: &Context) -> Result<(Ptr<Process>, Ptr<Cli>)> {
    let process = process::require(os)?;
    Ok((process, os.get(process.cli()).ptr()))
}

fn set_number(os: &mut Context, name: &str, value: i32) -> Result<()> {
    split(variables::set(os, name, value.to_string().as_bytes(), LV_VAR)).map(drop)
}

fn shell_start(os: &mut Context) -> Result<Flow<()>> {
    let number = process::field(os, Process::task_num);
    set_number(os, "process", number as i32)?;
    let shell = this_shell(os);
    if let (Role::Boot, Some(script)) = (shell.role, shell.scripts.first_mut())
        && let Err(error) = script.substitute("", number)
    {
        return Err(Fault::bad_input(shell.here(format!(".KEY: {error}"))).with_advice([Advice::ReplaceScript]));
    }
    next_line(os)
}

fn next_line(os: &mut Context) -> Result<Flow<()>> {
    let now = os.now();
    let shell = this_shell(os);
    if shell.wake > now {
        return Ok(Flow::call(date_stamp::sleep_until(shell.wake), NextLine()));
    }
    while shell.scripts.pop_if(|script| script.position >= script.lines.len()).is_some() {}
    let Some(script) = shell.scripts.last_mut() else { return interactive::go_on(os)?.map_or_else(|| end(os), Ok) };
    let text = command_line::uncommented(&script.lines[script.position]).to_owned();
    script.position += 1;
    if shell.role == Role::Program {
        return run_line(os, &text);
    }
    os.charge(LINE_CLOCKS);
    let text = expand::variables(os, &text)?;
    let shell = this_shell(os);
    (shell.expanded, shell.unexpanded) = (String::new(), text);
    next_backticks(os)
}

fn end(os: &mut Context) -> Result<Flow<()>> {
    let (task, (_, cli)) = (os.this_task(), this_cli(os)?);
    let shell = os.state.shell.shells.remove(&task).unwrap_or_default();
    workbench::shell_ended(os, &shell)?;
    if let Role::Serving(parent) = shell.role {
        // Multitasking is turned off, so that the process has ended before its parent goes on.
        scheduler::forbid(os);
        os.state.shell.results.insert(parent, os.get(cli.return_code()));
        signals::signal(os, parent, Bits(SIGF_SINGLE))?;
    }
    Ok(Flow::Done(()))
}

/// Has another shell run the next command in backticks, or runs the line if none is left.
fn next_backticks(os: &mut Context) -> Result<Flow<()>> {
    let shell = this_shell(os);
    let rest = std::mem::take(&mut shell.unexpanded);
    let [before, command, after] = rest.splitn(3, '`').collect::<Vec<_>>()[..] else {
        let text = std::mem::take(&mut shell.expanded) + &rest;
        let text = expand::aliases(os, text)?;
        return run_line(os, &text);
    };
    if let Some(before) = before.strip_suffix('*') {
        shell.expanded += &format!("{before}`");
        shell.unexpanded = format!("{command}`{after}");
        return Ok(Flow::pause(BackticksAwaited(Bptr::NULL)));
    }
    shell.expanded += before;
    shell.unexpanded = after.into();
    let started = files::new_handle(os, Stream::Capture(Vec::new())).and_then(|output| {
        system::start(os, Script::of_line(command.into()), [Bptr::NULL, output], true, Default::default())
            .map(|_| output)
    });
    match split(started)? {
        Ok(output) => backticks_awaited(os, output),
        Err(error) => refuse(os, format!("`{command}`: {error}"), RETURN_FAIL),
    }
}

fn backticks_awaited(os: &mut Context, output: File) -> Result<Flow<()>> {
    if !output.is_null() {
        if system::result(os).is_none() {
            return Ok(Flow::wait(SIGF_SINGLE, BackticksAwaited(output)));
        }
        if let Ok(Stream::Capture(bytes)) = files::open_file(os, files::id(os, output)).map(|file| file.stream.clone())
        {
            this_shell(os).expanded += &latin1::decode(&bytes).trim_end_matches('\n').replace('\n', " ");
        }
        files::release(os, output)?;
    }
    next_backticks(os)
}

pub(super) fn is_listed(list: &[String], command: &str) -> bool {
    list.iter().any(|name| same_name(file_part::file_part(name), file_part::file_part(command)))
}

fn run_line(os: &mut Context, text: &str) -> Result<Flow<()>> {
    let Some(line) = command_line::parse(text) else { return Ok(Flow::pause(NextLine())) };
    let (_, cli) = this_cli(os)?;
    let shell = this_shell(os);
    let is_literal = shell.role == Role::Program;
    shell.line = line.clone();
    os.state.shell.command.clone_from(&line.command);
    os.state.dos.missing_volume = None;
    os.write_bstr(os.get(cli.command_name()), cli::TEXT_CAPACITY, &line.command);
    if !is_literal && is_listed(&os.options.skip, &line.command) {
        return finish_line(os, RETURN_OK);
    } else if let Err(error) = split(redirect(os, &line))? {
        return refuse(os, format!("{}: cannot open its redirection: {error}", line.command), RETURN_ERROR);
    }
    let done = match load::choose(os, &line.command, is_literal)? {
        load::Choice::Ours(command) => return interactive::run_command(os, command),
        load::Choice::Script(path) => {
            Script::read(os, &path).and_then(|it| script::enter(os, it, &line.arguments)).map(|()| RETURN_OK)
        }
        load::Choice::Directory(directory) => commands::change_directory(os, directory),
        load::Choice::Resident(resident) => {
            this_shell(os).resident = resident;
            os.add(resident.use_count(), 1);
            return start_command(os, os.get(resident.seg_list()));
        }
        load::Choice::File(path) => {
            let (call, stored) = load_seg_call(os, &path)?;
            this_shell(os).path = path;
            diagnosis::program_started(os);
            return Ok(Flow::call(call, CommandLoaded(stored)));
        }
        load::Choice::Unusable(fault) => return fail_command(os, fault),
    };
    conclude(os, done)
}

/// Ends a line that the shell has carried out itself.
pub(super) fn conclude(os: &mut Context, done: DosResult<i32>) -> Result<Flow<()>> {
    if let Some(resident) = this_shell(os).new_resident.clone() {
        let (call, stored) = load_seg_call(os, &resident.path)?;
        return Ok(Flow::call(call, ResidentLoaded(stored)));
    }
    finish_own_command(os, done)
}

/// The step that follows frees the path.
fn load_seg_call(os: &mut Context, path: &str) -> Result<(Call, Text)> {
    let stored = memory::require_text(os, path)?;
    Ok((Call::vector(os.base(&DOS), LoadSeg).with(Reg::D1, stored), stored))
}

fn resident_loaded(os: &mut Context, stored: Text) -> Result<Flow<()>> {
    memory::free_text(os, stored)?;
    let (resident, seg_list) =
        (this_shell(os).new_resident.take().unwrap_or_default(), os.returned.d0::<Bptr<Segment>>());
    if seg_list.is_null() {
        let message = format!("Resident {}: {}", resident.path, print_fault::describe(io_err(os)));
        return refuse(os, message, RETURN_FAIL);
    }
    let done = resident_segments::add(os, &resident.name, seg_list, resident.use_count).map(|()| RETURN_OK);
    finish_own_command(os, done)
}

fn finish_own_command(os: &mut Context, done: DosResult<i32>) -> Result<Flow<()>> {
    let line = this_shell(os).line.clone();
    match split(done)? {
        Ok(return_code) => {
            set_io_err(os, 0);
            finish_line(os, return_code)
        }
        Err(error) => {
            set_io_err(os, error as i32);
            refuse(os, format!("{} {}: {error}", line.command, line.arguments), RETURN_FAIL)
        }
    }
}

fn redirect(os: &mut Context, line: &command_line::CommandLine) -> DosResult<()> {
    let (process, _) = this_cli(os)?;
    let output_mode = if line.append { MODE_READWRITE } else { MODE_NEWFILE };
    for (path, mode, stream) in [(&line.input, MODE_OLDFILE, process.cis()), (&line.output, output_mode, process.cos())]
    {
        let Some(path) = path else { continue };
        let file = files::open(os, path, mode)?;
        this_shell(os).redirections.push(file);
        os.set(stream, file);
        if mode == MODE_READWRITE {
            // Appending to a console needs no seek, so an error is ignored.
            split(read_write::seek(os, files::id(os, file), 0, OFFSET_END))?.ok();
        }
    }
    Ok(())
}

/// Handles a command that cannot be run. That ends the boot, unless the fail level has been raised or another program
/// asked for the command.
fn fail_command(os: &mut Context, fault: Fault) -> Result<Flow<()>> {
    let fail_level = os.get(this_cli(os)?.1.fail_level());
    let volume = search::volume_advice(os);
    let shell = this_shell(os);
    let fault = match shell.role {
        Role::Program => fault,
        _ => fault.with_advice([shell.bypass(false, None)]).with_advice(volume),
    };
    if matches!(shell.role, Role::Boot | Role::Program) && fail_level <= RETURN_ERROR {
        return Err(fault);
    }
    let is_serving = matches!(shell.role, Role::Serving(_));
    os.advise(fault.to_string(), fault.advice().to_vec());
    let flow = finish_line(os, RETURN_ERROR)?;
    if is_serving {
        // What `System` answers when it could not run the command.
        os.set(this_cli(os)?.1.return_code(), -1);
    }
    Ok(flow)
}

fn refuse(os: &mut Context, message: String, return_code: i32) -> Result<Flow<()>> {
    let volume = search::volume_advice(os);
    let message = this_shell(os).here(message);
    os.advise(message, volume);
    finish_line(os, return_code)
}

fn command_loaded(os: &mut Context, stored: Text) -> Result<Flow<()>> {
    let (seg_list, path) = (os.returned.d0::<Bptr<Segment>>(), this_shell(os).path.clone());
    memory::free_text(os, stored)?;
    if seg_list.is_null() {
        let fault = workbench::why_not_loaded(os, &path);
        return fail_command(os, fault);
    }
    let file = paths::find_file(os, &path).inspect(|file| os.state.workbench.note_program(file));
    let home = split(file.and_then(|file| locks::lock_parent(os, file)))?;
    os.set(this_cli(os)?.0.home_dir(), home.unwrap_or_default());
    start_command(os, seg_list)
}

fn start_command(os: &mut Context, seg_list: Bptr<Segment>) -> Result<Flow<()>> {
    let (_, cli) = this_cli(os)?;
    let bytes = latin1::encode(&format!("{}\n", this_shell(os).line.arguments));
    let arguments = split(store(os, &bytes))?
        .map_err(|_| Fault::bad_input(this_shell(os).here("the arguments do not fit in memory")))?;
    os.set(cli.module(), seg_list);
    os.clear_bits(os.this_task().sig_recvd(), con::keys::BREAK_SIGNALS);
    set_io_err(os, 0);
    let call = Call::vector(os.base(&DOS), RunCommand)
        .with(Reg::D1, seg_list)
        .with(Reg::D2, os.get(cli.default_stack()).saturating_mul(4));
    Ok(Flow::call(call.with(Reg::D3, arguments).with(Reg::D4, bytes.len() as u32), CommandEnded(arguments)))
}

/// A program that wants to stay in memory clears `cli_Module`, or cuts hunks out of it.
fn command_ended(os: &mut Context, arguments: Ptr) -> Result<Flow<()>> {
    let (process, cli) = this_cli(os)?;
    let (seg_list, home) = (os.replace(cli.module(), Bptr::NULL), os.replace(process.home_dir(), Bptr::NULL));
    match std::mem::take(&mut this_shell(os).resident).non_null() {
        Some(resident) => os.set(resident.use_count(), os.get(resident.use_count()).wrapping_sub(1)),
        None => load_seg::unload(os, seg_list)?,
    }
    locks::unlock(os, home)?;
    free_vec(os, arguments)?;
    split(adopt_script(os, cli))?.ok();
    diagnosis::verdict::program_ended(os, os.returned.d0());
    finish_line(os, os.returned.d0())
}

/// A disc's own `Execute` hands over its script by changing `cli_CurrentInput`.
fn adopt_script(os: &mut Context, cli: Ptr<Cli>) -> DosResult<()> {
    let standard = os.get(cli.standard_input());
    let file = os.replace(cli.current_input(), standard);
    if file == standard {
        return Ok(());
    }
    let name = files::object(os, files::id(os, file))?.place(os)?;
    let bytes = read_write::read(os, files::id(os, file), MAX_SCRIPT_SIZE)?;
    files::close(os, file)?;
    script::enter(os, Script::new(Some(name), &bytes), "")
}

fn finish_line(os: &mut Context, return_code: i32) -> Result<Flow<()>> {
    let ((process, cli), result2) = (this_cli(os)?, io_err(os));
    let shell = this_shell(os);
    let (is_ours, is_first) =
        (std::mem::take(&mut shell.path).is_empty(), matches!(shell.role, Role::Boot | Role::Program));
    std::mem::take(&mut shell.redirections).into_iter().try_for_each(|file| files::release(os, file))?;
    os.set(process.cis(), os.get(cli.standard_input()));
    os.set(process.cos(), os.get(cli.standard_output()));
    os.set(cli.return_code(), return_code);
    os.set(cli.result2(), result2);
    set_number(os, "RC", return_code)?;
    set_number(os, "Result2", result2)?;
    if is_first {
        os.state.shell.return_code = return_code;
    }
    let ends_script = return_code >= os.get(cli.fail_level());
    blame_damaged_file(os, return_code, ends_script)?;
    if ends_script {
        let shell = this_shell(os);
        let cause = format!("{} failed with return code {return_code}, which ends the script", shell.line.command);
        let notice = shell.has_more_to_run().then(|| (shell.here(cause), shell.bypass(is_ours, None)));
        shell.scripts.clear();
        if let Some((notice, advice)) = notice {
            os.advise(notice, [advice]);
        }
    }
    Ok(Flow::call(cd_timing::wait(os), NextLine()))
}
