//! The part of a process that makes it a command line interface, and the table of their numbers.

use spellbound_amiga::dos::*;

use super::boot::root;
use super::dos_list::chain;
use super::errors::{DOSTRUE, DosError, DosResult, allocate};
use super::{locks, process};
use crate::exec::alloc_vec::free_vec;
use crate::prelude::*;

declare! {
    functions {
        -546 FindCliProc(number: u32 = D1) -> Ptr<Process> = find_cli_proc;
        -552 MaxCli() -> u32 = |os: &mut Context| os.get(table(os));
        -558 SetCurrentDirName(name: Text = D1) -> DosBool = |os, name| set(os, Cli::set_name, name);
        -564 GetCurrentDirName(buffer: Ptr = D1, size: u32 = D2) -> DosBool = |os, to, n| get(os, Cli::set_name, to, n);
        -570 SetProgramName(name: Text = D1) -> DosBool = |os, name| set(os, Cli::command_name, name);
        -576 GetProgramName(buffer: Ptr = D1, size: u32 = D2) -> DosBool
            = |os, to, n| get(os, Cli::command_name, to, n);
        -582 SetPrompt(prompt: Text = D1) -> DosBool = |os, prompt| set(os, Cli::prompt, prompt);
        -588 GetPrompt(buffer: Ptr = D1, size: u32 = D2) -> DosBool = |os, to, n| get(os, Cli::prompt, to, n);
    }
}

/// The size of each of a CLI's string buffers.
pub const TEXT_CAPACITY: u8 = 104;
/// This is four times Kickstart's default, so that a program which only just fits there still has room for the frames
/// of our OS functions.
const COMMAND_STACK: u32 = 16384;
const MAX_CLIS: u32 = 64;

type StringField = Field<Cli, Bptr>;

pub fn init(os: &mut Context) -> DosResult<()> {
    let table = allocate(os, 4 * (MAX_CLIS + 1))?;
    os.set(table, MAX_CLIS);
    os.set(root(os).task_array(), table.bptr());
    let node = allocate::<CliProcList>(os, CliProcList::SIZE)?;
    os.set(node.first(), 1);
    os.set(node.array(), table);
    crate::exec::lists::add_tail(os, root(os).cli_list(), node.cast());
    Ok(())
}

/// `rn_TaskArray`: the number of entries, and then each CLI's port.
fn table(os: &Context) -> Ptr<u32> {
    os.get(root(os).task_array()).ptr()
}

pub fn find_cli_proc(os: &mut Context, number: u32) -> Ptr<Process> {
    let port = (1..=MAX_CLIS).contains(&number).then(|| os.get(table(os).index(number))).filter(|&port| port != 0);
    port.map_or(Ptr::NULL, |port| Ptr::<u8>::at(port).before(Ptr::<Process>::NULL.port().address()))
}

/// Allocates a `CommandLineInterface`, with its four string buffers behind it in the same block.
pub fn allocate_cli(os: &mut Context) -> DosResult<Ptr<Cli>> {
    let cli = allocate::<Cli>(os, Cli::SIZE + 4 * u32::from(TEXT_CAPACITY))?;
    for (field, index) in [cli.set_name(), cli.command_name(), cli.prompt(), cli.command_file()].into_iter().zip(0..) {
        os.set(field, cli.after::<u8>(Cli::SIZE + index * u32::from(TEXT_CAPACITY)).bptr());
    }
    os.write_bstr(os.get(cli.set_name()), TEXT_CAPACITY, "SYS:");
    os.write_bstr(os.get(cli.prompt()), TEXT_CAPACITY, "%N> ");
    os.set(cli.fail_level(), RETURN_ERROR);
    os.set(cli.default_stack(), COMMAND_STACK / 4);
    Ok(cli)
}

/// Gives a new process a CLI and a number, with the settings of the running process's.
pub fn attach(os: &mut Context, process: Ptr<Process>, copy_path: bool) -> DosResult<Ptr<Cli>> {
    let number = (1..=MAX_CLIS).find(|&number| os.get(table(os).index(number)) == 0).ok_or(DosError::NoFreeStore)?;
    let cli = allocate_cli(os)?;
    os.set(process.cli(), cli.bptr());
    os.set_bits(process.flags(), PRF_FREECLI);
    os.set(process.task_num(), number);
    os.set(table(os).index(number), process.port().address());
    for (field, stream) in [
        (cli.standard_input(), process.cis()),
        (cli.current_input(), process.cis()),
        (cli.standard_output(), process.cos()),
        (cli.current_output(), process.cos()),
    ] {
        os.set(field, os.get(stream));
    }
    let Some(parent) = process::cli(os) else { return Ok(cli) };
    os.set(cli.background(), DOSTRUE);
    os.set(cli.default_stack(), os.get(parent.default_stack()));
    for field in [Cli::set_name as StringField, Cli::prompt] {
        os.write_bstr(os.get(field(*cli)), TEXT_CAPACITY, &os.bstr(os.get(field(*parent))));
    }
    for node in path(os, parent)?.into_iter().filter(|_| copy_path) {
        let lock = locks::dup_lock(os, os.get(node.lock()))?;
        extend_path(os, cli, lock)?;
    }
    Ok(cli)
}

pub fn detach(os: &mut Context, process: Ptr<Process>) -> Result<()> {
    let (number, cli) = (os.get(process.task_num()), os.get(process.cli()).ptr());
    if find_cli_proc(os, number) == process {
        os.set(table(os).index(number), 0);
    }
    if cli.is_null() || os.get(process.flags()) & PRF_FREECLI == 0 {
        return Ok(());
    }
    trim_path(os, cli, |_, _| true)?;
    free_vec(os, cli)
}

pub fn path(os: &Context, cli: Ptr<Cli>) -> Result<Vec<Ptr<PathNode>>> {
    chain(os.get(cli.command_dir()).ptr(), |node| os.get(node.next()).ptr())
}

/// Adds a directory to a CLI's command path, which then owns the lock.
pub fn extend_path(os: &mut Context, cli: Ptr<Cli>, lock: Bptr<FileLock>) -> DosResult<()> {
    let link = path(os, cli)?.last().map_or(cli.command_dir(), |last| last.next());
    let node = allocate::<PathNode>(os, PathNode::SIZE)?;
    os.set(node.lock(), lock);
    os.set(link, node.bptr());
    Ok(())
}

pub fn trim_path(
    os: &mut Context,
    cli: Ptr<Cli>,
    is_unwanted: impl Fn(&Context, Bptr<FileLock>) -> bool,
) -> Result<()> {
    let mut link = cli.command_dir();
    for node in path(os, cli)? {
        if is_unwanted(os, os.get(node.lock())) {
            os.set(link, os.get(node.next()));
            locks::unlock(os, os.get(node.lock()))?;
            free_vec(os, node)?;
        } else {
            link = node.next();
        }
    }
    Ok(())
}

fn get(os: &mut Context, field: StringField, buffer: Ptr, size: u32) -> DosResult<DosBool> {
    let text = process::cli(os).map(|cli| os.bstr(os.get(field(*cli))));
    let written = locks::write_name(os, buffer, size, text.as_deref().unwrap_or_default());
    if text.is_some() { written } else { Err(DosError::ObjectWrongType.into()) }
}

fn set(os: &mut Context, field: StringField, text: Text) -> DosResult<DosBool> {
    let (cli, text) = (process::cli(os).ok_or(DosError::ObjectWrongType)?, os.text(text));
    if text.chars().count() + 2 > TEXT_CAPACITY.into() {
        return Err(DosError::LineTooLong.into());
    }
    os.write_bstr(os.get(field(*cli)), TEXT_CAPACITY, &text);
    Ok(DOSTRUE)
}
