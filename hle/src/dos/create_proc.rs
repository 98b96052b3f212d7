//! The beginning and the end of a process.
//!
//! ```text
//! SP ->  the entry point, to which ProcessStart returns
//!        return address: ProcessExit
//!        the stack's size                 <- pr_ReturnAddr
//! ```

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::{MemList, MsgPort, NT_PROCESS, PA_SIGNAL, SIGB_DOS};

use super::error_report::default_window;
use super::errors::{DosError, DosResult, store};
use super::run_command::MIN_STACK_SIZE;
use super::{bcpl, buffered_io, cli, files, load_seg, locks, process, ram_drive, variables};
use crate::exec::alloc_vec::{free_vec, mem_list_size};
use crate::exec::{lists, memory, ports, tasks};
use crate::modules::DOS;
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

declare! {
    functions {
        -138 CreateProc(name: Text = D1, pri: i8 = D2, seg_list: Bptr<Segment> = D3, stack_size: u32 = D4)
            -> Ptr<MsgPort> = create_proc;
        -498 CreateNewProc(tags: Ptr = D1) -> Ptr<Process> = create_new_proc;
    }
    routines of DOS {
        5 ProcessStart() -> u32 = process_start;
        6 ProcessExit() -> () = process_exit;
    }
    steps {
        ExitCodeReturned() -> () = tidy_up;
    }
}

const NP_DUMMY: u32 = TAG_USER + 1000;
pub const NP_SEGLIST: u32 = NP_DUMMY + 1;
pub const NP_FREE_SEGLIST: u32 = NP_DUMMY + 2;
pub const NP_ENTRY: u32 = NP_DUMMY + 3;
pub const NP_INPUT: u32 = NP_DUMMY + 4;
pub const NP_OUTPUT: u32 = NP_DUMMY + 5;
pub const NP_CLOSE_INPUT: u32 = NP_DUMMY + 6;
pub const NP_CLOSE_OUTPUT: u32 = NP_DUMMY + 7;
pub const NP_CURRENT_DIR: u32 = NP_DUMMY + 10;
pub const NP_STACK_SIZE: u32 = NP_DUMMY + 11;
pub const NP_NAME: u32 = NP_DUMMY + 12;
pub const NP_PRIORITY: u32 = NP_DUMMY + 13;
pub const NP_CONSOLE_TASK: u32 = NP_DUMMY + 14;
pub const NP_WINDOW_PTR: u32 = NP_DUMMY + 15;
pub const NP_HOME_DIR: u32 = NP_DUMMY + 16;
pub const NP_COPY_VARS: u32 = NP_DUMMY + 17;
pub const NP_CLI: u32 = NP_DUMMY + 18;
pub const NP_PATH: u32 = NP_DUMMY + 19;
pub const NP_COMMAND_NAME: u32 = NP_DUMMY + 20;
pub const NP_ARGUMENTS: u32 = NP_DUMMY + 21;
pub const NP_EXIT_CODE: u32 = NP_DUMMY + 24;
pub const NP_EXIT_DATA: u32 = NP_DUMMY + 25;

const SEGMENT_ARRAY_LONGS: u32 = 5;
/// The place of the program itself in `pr_SegList`.
const PROGRAM_SEGMENT: u32 = 3;

/// A process that has yet to be launched. It has no streams, directory or CLI until the caller gives it some.
pub fn create(os: &mut Context, name: &str, pri: i8, stack_size: u32) -> DosResult<Ptr<Process>> {
    let globals = bcpl::global_vector(os)?;
    // One block, which the task's memory list frees: the process, its segment array, its name and its stack.
    let name_size = (name.chars().count() as u32 + 1).next_multiple_of(4);
    let stack_offset = Process::SIZE + 4 * SEGMENT_ARRAY_LONGS + name_size;
    let size = stack_offset.saturating_add(stack_size & !3);
    let owned = memory::allocate_own::<MemList>(os, mem_list_size(1))?.ok_or(DosError::NoFreeStore)?;
    let Some(process) = memory::allocate_own::<Process>(os, size)? else {
        memory::free(os, owned, mem_list_size(1))?;
        return Err(DosError::NoFreeStore.into());
    };
    let task = process.task();
    os.set(owned.count(), 1);
    os.set(owned.entries().memory(), process.cast());
    os.set(owned.entries().length(), size);
    lists::new_list(os, task.mem_entry());
    lists::add_head(os, task.mem_entry(), owned.node());

    let segments = process.index(1).cast::<u32>();
    let stored_name = segments.index(SEGMENT_ARRAY_LONGS).cast();
    os.set(segments, SEGMENT_ARRAY_LONGS - 1);
    os.set(process.seg_list(), segments.bptr());
    os.write_text(stored_name, name_size, name);
    os.set(task.node().name(), Text(stored_name));
    os.set(task.node().kind(), NT_PROCESS);
    os.set(task.node().pri(), pri);

    // The stack's size lies above the return address. `pr_ReturnAddr` points at it, so that `Exit` can unwind the
    // stack.
    let (lower, upper) = (process.after::<u8>(stack_offset), process.after::<u8>(size));
    let top = upper.before(4);
    os.set(top, stack_size);
    os.set(task.sp_lower(), lower);
    os.set(task.sp_upper(), upper);
    os.set(task.sp_reg(), top.cast());
    os.set(process.return_addr(), top.cast());
    os.set(process.stack_size(), stack_size);
    os.set(process.stack_base(), upper.bptr());
    os.set(process.glob_vec(), globals);

    ports::init_port(os, process.port(), PA_SIGNAL, SIGB_DOS, task);
    lists::new_list(os, process.local_vars());
    os.set(process.file_system_task(), os.state.dos.boot_handler);
    os.set(process.window_ptr(), default_window(os));
    Ok(process)
}

pub fn launch(os: &mut Context, process: Ptr<Process>, entry: Ptr) -> Result<()> {
    let task = process.task();
    let top = os.get(task.sp_reg()).before(4);
    os.set(top, ProcessExit.address());
    os.set(task.sp_reg(), top.cast());
    tasks::add_task(os, task, ProcessStart.address(), entry).map(drop)
}

fn program(os: &Context, process: Ptr<Process>) -> Ptr<Bptr<Segment>> {
    os.get(process.seg_list()).ptr().index(PROGRAM_SEGMENT).cast()
}

/// Gives the arguments in A0 and their length in D0.
fn process_start(os: &mut Context) -> u32 {
    let arguments = process::field(os, Process::arguments);
    os.set_reg(Reg::A0, arguments);
    os.set_reg(Reg::D2, process::field(os, Process::stack_size));
    bcpl::set_entry_registers(os, os.get(os.sp()));
    os.text_bytes(arguments).len() as u32
}

fn create_proc(
    os: &mut Context,
    name: Text,
    pri: i8,
    seg_list: Bptr<Segment>,
    stack_size: u32,
) -> DosResult<Ptr<MsgPort>> {
    let given =
        [(NP_NAME, name.raw()), (NP_PRIORITY, pri.raw()), (NP_SEGLIST, seg_list.raw()), (NP_STACK_SIZE, stack_size)];
    let none = [NP_FREE_SEGLIST, NP_INPUT, NP_OUTPUT, NP_CLOSE_INPUT, NP_CLOSE_OUTPUT, NP_CURRENT_DIR, NP_COPY_VARS];
    spawn(os, &Tags(given.into_iter().chain(none.map(|tag| (tag, 0))).collect()), "").map(|process| process.port())
}

fn create_new_proc(os: &mut Context, tags: Ptr) -> DosResult<Ptr<Process>> {
    spawn(os, &Tags::read(os, tags)?, "New Process")
}

pub fn spawn(os: &mut Context, tags: &Tags, default_name: &str) -> DosResult<Ptr<Process>> {
    let seg_list: Bptr<Segment> = tags.get(NP_SEGLIST).unwrap_or_default();
    let entry =
        tags.get::<Ptr>(NP_ENTRY).and_then(Ptr::non_null).or(seg_list.ptr().non_null().map(|first| first.code()));
    let entry = entry.ok_or(DosError::RequiredArgMissing)?;
    let name = tags.get(NP_NAME).map_or(default_name.into(), |name| os.text(name));
    let pri = tags.get(NP_PRIORITY).unwrap_or(os.get(os.this_task().node().pri()));
    let process = create(os, &name, pri, tags.get(NP_STACK_SIZE).unwrap_or(0).max(MIN_STACK_SIZE))?;
    if let Err(failure) = inherit(os, process, tags) {
        let_go(os, process)?;
        for owned in lists::nodes(os, process.task().mem_entry())? {
            crate::exec::alloc_vec::free_entry(os, owned)?;
        }
        return Err(failure);
    }
    // The process owns its segment list and handles only from here on. After an earlier failure they are still the
    // caller's.
    os.set(program(os, process), seg_list);
    let owned =
        [(NP_FREE_SEGLIST, PRF_FREESEGLIST), (NP_CLOSE_INPUT, PRF_CLOSEINPUT), (NP_CLOSE_OUTPUT, PRF_CLOSEOUTPUT)];
    for (_, flag) in owned.into_iter().filter(|&(tag, _)| tags.get(tag).unwrap_or(true)) {
        os.set_bits(process.flags(), flag);
    }
    for (tag, field) in [(NP_CURRENT_DIR, process.current_dir()), (NP_HOME_DIR, process.home_dir())] {
        tags.get(tag).into_iter().for_each(|lock| os.set(field, lock));
    }
    if let (Some(path), Some(cli)) = (tags.get(NP_PATH), os.get(process.cli()).ptr().non_null()) {
        os.set(cli.command_dir(), path);
    }
    os.set(process.exit_code(), tags.get(NP_EXIT_CODE).unwrap_or_default());
    os.set(process.exit_data(), tags.get(NP_EXIT_DATA).unwrap_or_default());
    launch(os, process, entry)?;
    Ok(process)
}

/// Gives a new process what it inherits, and copies of what it may not share.
fn inherit(os: &mut Context, process: Ptr<Process>, tags: &Tags) -> DosResult<()> {
    os.set(process.flags(), PRF_FREECURRDIR);
    for (tag, field, flag) in [(NP_INPUT, process.cis(), PRF_CLOSEINPUT), (NP_OUTPUT, process.cos(), PRF_CLOSEOUTPUT)] {
        let file = match tags.get(tag) {
            Some(file) => file,
            None => files::new_handle(os, files::Stream::Nil).inspect(|_| os.set_bits(process.flags(), flag))?,
        };
        os.set(field, file);
    }
    for (tag, field) in [(NP_CURRENT_DIR, Process::current_dir as fn(_) -> _), (NP_HOME_DIR, Process::home_dir)] {
        if tags.get::<u32>(tag).is_none() {
            let copy = super::errors::split(locks::dup_lock(os, process::field(os, field)))?;
            os.set(field(*process), copy.unwrap_or_default());
        }
    }
    os.set(process.console_task(), tags.get(NP_CONSOLE_TASK).unwrap_or(process::field(os, Process::console_task)));
    os.set(process.window_ptr(), tags.get(NP_WINDOW_PTR).unwrap_or(default_window(os)));
    if tags.get(NP_COPY_VARS).unwrap_or(true) {
        variables::inherit(os, process)?;
    }
    if tags.get(NP_CLI).unwrap_or(false) {
        let cli = cli::attach(os, process, tags.get::<u32>(NP_PATH).is_none())?;
        os.write_bstr(
            os.get(cli.command_name()),
            cli::TEXT_CAPACITY,
            &os.text(tags.get(NP_COMMAND_NAME).unwrap_or_default()),
        );
    }
    if let Some(arguments) = tags.get(NP_ARGUMENTS) {
        let bytes = os.text_bytes(arguments);
        let copy = store(os, &bytes)?;
        os.set(process.arguments(), Text(copy));
        os.set_bits(process.flags(), PRF_FREEARGS);
        let input = os.get(process.cis());
        if !input.is_null() {
            buffered_io::push_back(os, input, &bytes)?;
        }
    }
    Ok(())
}

fn process_exit(os: &mut Context) -> Result<Flow<()>> {
    let process = process::require(os)?;
    match os.get(process.exit_code()).non_null() {
        Some(code) => Ok(Flow::call(Call::to(code).with(Reg::D1, os.get(process.exit_data())), ExitCodeReturned())),
        None => tidy_up(os),
    }
}

fn tidy_up(os: &mut Context) -> Result<Flow<()>> {
    crate::diagnosis::verdict::program_ended(os, RETURN_OK);
    let_go(os, process::require(os)?)?;
    ram_drive::save_changed(os);
    tasks::rem_task(os, Ptr::NULL)
}

fn let_go(os: &mut Context, process: Ptr<Process>) -> Result<()> {
    let flags = os.get(process.flags());
    for (flag, stream) in [(PRF_CLOSEINPUT, process.cis()), (PRF_CLOSEOUTPUT, process.cos())] {
        if flags & flag != 0 {
            files::release(os, os.get(stream))?;
        }
    }
    if flags & PRF_FREESEGLIST != 0 {
        load_seg::unload(os, os.get(program(os, process)))?;
    }
    if flags & PRF_FREECURRDIR != 0 {
        locks::unlock(os, os.get(process.current_dir()))?;
    }
    if flags & PRF_FREEARGS != 0 {
        free_vec(os, os.get(process.arguments()).0)?;
    }
    locks::unlock(os, os.get(process.home_dir()))?;
    variables::free_all(os, process)?;
    cli::detach(os, process)
}
