//! The Workbench process, which opens one icon as a double click would, and ends when its program does.

use spellbound_amiga::dos::{FileLock, SHARED_LOCK, Segment};
use spellbound_amiga::exec::{Message, MsgPort, Task};

use super::WORKBENCH_NAME;
use super::targets::{self, Launch, Target};
use crate::context::ADDRESS_SPACE;
use crate::diagnosis::verdict;
use crate::dos::create_proc::*;
use crate::dos::errors::{DosResult, split, store};
use crate::dos::load_seg::LoadSeg;
use crate::dos::paths::Object;
use crate::dos::run_command::MIN_STACK_SIZE;
use crate::dos::{create_proc, file_part, load_seg, locks, template};
use crate::exec::alloc_vec::free_vec;
use crate::exec::{memory, ports, scheduler, signals};
use crate::fault::BadOption;
use crate::modules::DOS;
use crate::prelude::*;
use crate::shell;
use crate::utility::tags::Tags;

declare! {
    routines of DOS {
        30 WorkbenchStart() -> () = workbench_start;
        31 ToolExited(return_code: i32 = D0) -> () = tool_exited;
    }
    steps {
        WorkbenchShown() -> () = load_tool;
        ToolLoaded(path: Text) -> () = tool_loaded;
        ToolAwaited(startup: Ptr<WBStartup>) -> () = await_tool;
    }
}

layout! {
    /// With room for its two arguments behind it.
    WBStartup[56] {
        0 message: Message,
        20 process: Ptr<MsgPort>,
        24 segment: Bptr<Segment>,
        28 num_args: u32,
        32 tool_window: Text,
        36 arg_list: Ptr<WBArg>,
        40 args: WBArg,
    }

    WBArg[8] {
        0 lock: Bptr<FileLock>,
        4 name: Text,
    }
}

const WBSTARTUP_SIZE: u16 = 40;
const WORKBENCH_PRIORITY: u32 = 1;
const SIGBREAKF_CTRL_F: u32 = 1 << 15;
const ICONS_SHOWN: usize = 6;

/// The program that is being started.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    /// The program, and then its project if it has one.
    files: Vec<Object>,
    stack_size: u32,
    priority: i8,
    window: Option<Vec<u8>>,
    /// The Workbench process.
    parent: Ptr<Task>,
    has_exited: bool,
}

/// It has a CLI, from which programs copy the command path.
pub fn start(os: &mut Context) -> DosResult<()> {
    (os.state.workbench.is_loaded, os.state.workbench.has_started) = (true, true);
    let tags = [(NP_ENTRY, WorkbenchStart.address().raw()), (NP_CLI, 1), (NP_PRIORITY, WORKBENCH_PRIORITY)];
    create_proc::spawn(os, &Tags(tags.into()), WORKBENCH_NAME).map(drop)
}

fn listed(targets: &[Target]) -> String {
    let paths: Vec<_> = targets.iter().take(ICONS_SHOWN).map(|target| shell::quote(&target.file.path)).collect();
    paths.join(", ") + if targets.len() > ICONS_SHOWN { " and more" } else { "" }
}

/// The search is ours and not the guest's, so it takes no time.
fn choose(os: &mut Context) -> Result<Option<Target>> {
    let (was_timed, debt) = (std::mem::take(&mut os.state.dos.drive.timed), os.debt.get());
    let chosen = match &os.options.start {
        Some(path) => choose_named(os, path).map(Some),
        None => choose_likeliest(os),
    };
    (os.state.dos.drive.timed, os.state.dos.missing_volume) = (was_timed, None);
    os.debt.set(debt);
    chosen
}

fn choose_named(os: &mut Context, path: &str) -> Result<Target> {
    targets::named(os, path)?.or_else(|cause| {
        let others = Some(listed(&targets::all(os)?)).filter(|list| !list.is_empty());
        let others = others.map(|list| format!("; these icons can be started: {list}")).unwrap_or_default();
        Err(Fault::bad_option(BadOption::Start(path.into()), format!("{cause}{others}")))
    })
}

fn choose_likeliest(os: &mut Context) -> Result<Option<Target>> {
    let mut others = targets::all(os)?;
    if others.iter().all(Target::is_side_matter)
        && let Some(program) = targets::likely_program(os, &others)?
    {
        let advice = Advice::StartOtherIcon(others.into_iter().map(|other| other.file.path).collect());
        os.advise(format!("starting {}, which has no icon", shell::quote(&program.file.path)), [advice]);
        return Ok(Some(program));
    } else if others.is_empty() {
        if let Some(error) = os.media.boot_script().err().filter(|_| os.options.startup.is_none()) {
            return Err(
                Fault::bad_input(format!("{error}; no icon can be started")).with_advice([Advice::StartProgram])
            );
        }
        os.advise("the boot script ends in LoadWB, and no icon can be started".into(), [Advice::StartProgram]);
        return Ok(None);
    }
    let target = others.remove(0);
    // A script may run the program itself, and load Workbench only for when the user has left it.
    if os.state.workbench.programs_run.contains(&target.file) {
        return Ok(None);
    }
    let others = others.into_iter().map(|other| other.file.path).collect();
    os.advise(format!("starting {} from its icon", shell::quote(&target.file.path)), [Advice::StartOtherIcon(others)]);
    Ok(Some(target))
}

fn workbench_start(os: &mut Context) -> Result<Flow<()>> {
    let Some(Target { file, launch, icon }) = choose(os)? else { return Ok(Flow::Done(())) };
    let number = |name| template::number(&latin1::decode(icon.as_ref()?.tool_type(name)?));
    // Old icon editors leave anything in this field.
    let stack_size = icon.as_ref().map(|icon| icon.stack_size).filter(|&size| size < ADDRESS_SPACE).unwrap_or(0);
    let files = match launch {
        Launch::Tool => vec![file],
        Launch::Project(tool) => vec![tool, file],
        Launch::Script | Launch::Command => {
            let stack_size = stack_size.max(number("STACK").map_or(0, |size| size.max(0) as u32));
            let started = shell::workbench::start_shell(os, &file, matches!(launch, Launch::Script), stack_size);
            return split(started)?.map(Flow::Done).map_err(|error| cannot_start(&file.path, error));
        }
    };
    let stack_size = if stack_size == 0 { own_stack_size(os, &files[0])? } else { stack_size };
    os.state.shell.command = file_part::file_part(&files[0].path).into();
    os.state.workbench.tool = Some(Tool {
        files,
        stack_size: stack_size.max(MIN_STACK_SIZE).next_multiple_of(4),
        priority: number("TOOLPRI").map_or(0, |priority| priority.clamp(-128, 127) as i8),
        window: icon.and_then(|icon| icon.tool_window),
        parent: os.this_task(),
        has_exited: false,
    });
    match crate::intuition::workbench::ask(os, true) {
        Some(call) => Ok(Flow::call(call, WorkbenchShown())),
        None => load_tool(os),
    }
}

/// What a tool's own icon asks for, which counts if its project's asks for nothing.
fn own_stack_size(os: &mut Context, tool: &Object) -> Result<u32> {
    let icon = split(tool.full_name(os).and_then(|name| crate::icon::files::load(os, &name)))?;
    Ok(icon.ok().map(|icon| icon.stack_size).filter(|&size| size < ADDRESS_SPACE).unwrap_or(0))
}

fn cannot_start(path: &str, cause: impl std::fmt::Display) -> Fault {
    Fault::bad_input(format!("{path} cannot be started: {cause}"))
}

fn tool(os: &Context) -> Result<Tool> {
    let tool = os.state.workbench.tool.clone().filter(|tool| matches!(tool.files.len(), 1 | 2));
    tool.ok_or_else(|| Fault::misuse("Workbench is starting no program"))
}

fn load_tool(os: &mut Context) -> Result<Flow<()>> {
    let program = tool(os)?.files.swap_remove(0);
    // Another volume may have the same name, and a folder's name may be no valid one.
    let is_on_boot_volume =
        program.port == os.state.dos.boot_handler && os.hardware.floppy_disks == 0 && os.media.partitions().is_empty();
    let name = if is_on_boot_volume { Ok(format!("CD0:{}", program.path)) } else { split(program.full_name(os))? };
    let path = memory::require_text(os, &name.map_err(|error| cannot_start(&program.path, error))?)?;
    Ok(Flow::call(Call::vector(os.base(&DOS), LoadSeg).with(Reg::D1, path), ToolLoaded(path)))
}

fn tool_loaded(os: &mut Context, stored: Text) -> Result<Flow<()>> {
    let (seg_list, path, tool) = (os.returned.d0::<Bptr<Segment>>(), os.text(stored), tool(os)?);
    memory::free_text(os, stored)?;
    if seg_list.is_null() {
        return Err(shell::workbench::why_not_loaded(os, &path));
    }
    let startup = split(run(os, &tool, seg_list))?.map_err(|error| {
        cannot_start(&path, format_args!("{error}, with a stack of {} bytes", tool.stack_size))
            .with_advice([Advice::AddFastRam(None)])
    })?;
    await_tool(os, startup)
}

fn run(os: &mut Context, tool: &Tool, seg_list: Bptr<Segment>) -> DosResult<Ptr<WBStartup>> {
    let startup = crate::dos::errors::allocate::<WBStartup>(os, WBStartup::SIZE)?;
    for (file, index) in tool.files.iter().zip(0..) {
        let drawer = locks::lock(os, file.parent().unwrap_or(file.clone()), SHARED_LOCK)?;
        let name = store(os, &latin1::encode(file_part::file_part(&file.path)))?;
        os.set(startup.args().index(index).lock(), drawer);
        os.set(startup.args().index(index).name(), Text(name));
    }
    let window = tool.window.as_ref().filter(|name| !name.is_empty()).map(|name| store(os, name)).transpose()?;
    let (port, drawer) = (ports::create_msg_port(os)?, os.get(startup.args().lock()));
    os.set(startup.message().reply_port(), port);
    os.set(startup.message().length(), WBSTARTUP_SIZE);
    os.set(startup.segment(), seg_list);
    os.set(startup.num_args(), tool.files.len() as u32);
    os.set(startup.tool_window(), Text(window.unwrap_or_default()));
    os.set(startup.arg_list(), startup.args());
    let given = [
        (NP_SEGLIST, seg_list.raw()),
        (NP_NAME, os.get(startup.args().name()).raw()),
        (NP_STACK_SIZE, tool.stack_size),
        (NP_PRIORITY, tool.priority.raw()),
        (NP_CURRENT_DIR, locks::dup_lock(os, drawer)?.raw()),
        (NP_HOME_DIR, locks::dup_lock(os, drawer)?.raw()),
        (NP_EXIT_CODE, ToolExited.address().raw()),
    ];
    let none = [NP_FREE_SEGLIST, NP_INPUT, NP_OUTPUT, NP_CLOSE_INPUT, NP_CLOSE_OUTPUT, NP_CONSOLE_TASK, NP_COPY_VARS];
    let process = create_proc::spawn(os, &Tags(given.into_iter().chain(none.map(|tag| (tag, 0))).collect()), "")?;
    // Start-up code makes the message's lock the current directory, and does not always put the first one back.
    os.clear_bits(process.flags(), spellbound_amiga::dos::PRF_FREECURRDIR);
    os.set(startup.process(), process.port());
    ports::send(os, process.port(), startup.message())?;
    Ok(startup)
}

/// Workbench ignores a return code, but the user may want it.
fn tool_exited(os: &mut Context, return_code: i32) -> Result<()> {
    verdict::program_ended(os, return_code);
    os.state.shell.return_code = return_code;
    let Some(tool) = &mut os.state.workbench.tool else { return Ok(()) };
    tool.has_exited = true;
    let parent = tool.parent;
    // So that the process is gone when Workbench goes on.
    scheduler::forbid(os);
    signals::signal(os, parent, Bits(SIGBREAKF_CTRL_F))
}

/// A program that wants to stay in memory clears `sm_Segment`. One that never replies keeps all that it was given.
fn await_tool(os: &mut Context, startup: Ptr<WBStartup>) -> Result<Flow<()>> {
    let (port, tool) = (os.get(startup.message().reply_port()), tool(os)?);
    if ports::get_msg(os, port) == startup.message() {
        load_seg::unload(os, os.get(startup.segment()))?;
        for argument in (0..tool.files.len() as u32).map(|index| startup.args().index(index)) {
            locks::unlock(os, os.get(argument.lock()))?;
        }
        free_vec(os, startup)?;
    } else if !tool.has_exited {
        return Ok(Flow::wait(ports::signal_of(os, port) | SIGBREAKF_CTRL_F, ToolAwaited(startup)));
    }
    os.state.workbench.tool = None;
    Ok(Flow::Done(()))
}
