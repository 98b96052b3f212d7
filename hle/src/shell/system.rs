//! Starting another shell.

use spellbound_amiga::dos::Process;
use spellbound_amiga::exec::SIGF_SINGLE;

use super::script::{MAX_SCRIPT_SIZE, Script};
use super::{Role, SHELL_STACK, Shell, run};
use crate::dos::create_proc::*;
use crate::dos::errors::DosResult;
use crate::dos::files::{self, File, Stream};
use crate::dos::{con, create_proc, process, read_write};
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

declare! {
    functions {
        -222 Execute(command: Text = D1, input: File = D2, output: File = D3) -> DosBool = execute;
        -606 SystemTagList(command: Text = D1, tags: Ptr = D2) -> i32 = system_tag_list;
    }
    steps {
        SystemAwaited() -> i32 = |os| result(os).map_or(Flow::wait(SIGF_SINGLE, SystemAwaited()), Flow::Done);
        ExecuteAwaited() -> DosBool = execute_awaited;
    }
}

const SYS_INPUT: u32 = TAG_USER + 33;
const SYS_OUTPUT: u32 = TAG_USER + 34;
const SYS_ASYNCH: u32 = TAG_USER + 35;

/// The return code of the shell that the running task started, once that has ended.
pub(super) fn result(os: &mut Context) -> Option<i32> {
    let task = os.this_task();
    os.state.shell.results.remove(&task)
}

pub(super) fn make_interactive(os: &mut Context, process: Ptr<Process>) {
    os.state.shell.shells.entry(process.task()).or_default().is_interactive = true;
}

/// A shell that nobody waits for closes its streams. Without input it has `NIL:`. Without output it has a console: that
/// of its input, which becomes its own, or else the caller's.
pub(super) fn start(
    os: &mut Context,
    script: Script,
    [input, output]: [File; 2],
    waits: bool,
    given: Tags,
) -> DosResult<Ptr<Process>> {
    let mut tags = vec![
        (NP_ENTRY, run::ShellStart.address().raw()),
        (NP_SEGLIST, 0),
        (NP_HOME_DIR, 0),
        (NP_CLI, 1),
        (NP_STACK_SIZE, SHELL_STACK),
    ];
    let own = con::port_of(os, files::id(os, input)).filter(|_| output.is_null());
    tags.extend(own.map(|port| (NP_CONSOLE_TASK, port.raw())));
    let console = own.map_or_else(|| con::own_stream(os), |port| con::stream(os, port));
    for (file, tag, close, otherwise) in
        [(input, NP_INPUT, NP_CLOSE_INPUT, Stream::Nil), (output, NP_OUTPUT, NP_CLOSE_OUTPUT, console)]
    {
        let stream = if file.is_null() { files::new_handle(os, otherwise)? } else { file };
        tags.extend([(tag, stream.raw()), (close, (file.is_null() || !waits).into())]);
    }
    let stack_size = given.get::<u32>(NP_STACK_SIZE);
    tags.extend(given.0);
    let process = create_proc::spawn(os, &Tags(tags), "Background CLI")?;
    if let Some(size) = stack_size {
        os.set(os.get(process.cli()).ptr().default_stack(), size / 4);
    }
    let role = if waits { Role::Serving(os.this_task()) } else { Role::Background };
    os.state.shell.shells.insert(process.task(), Shell { role, scripts: vec![script], ..Shell::default() });
    Ok(process)
}

fn system_tag_list(os: &mut Context, command: Text, tags: Ptr) -> DosResult<Flow<i32>> {
    let (tags, script) = (Tags::read(os, tags)?, Script::new(None, &os.text_bytes(command)));
    let streams =
        [tags.get(SYS_INPUT).unwrap_or(process::input(os)), tags.get(SYS_OUTPUT).unwrap_or(process::output(os))];
    let waits = !tags.get(SYS_ASYNCH).unwrap_or(false);
    start(os, script, streams, waits, tags)?;
    Ok(if waits { Flow::wait(SIGF_SINGLE, SystemAwaited()) } else { Flow::Done(0) })
}

/// After the command itself, the shell reads further commands from `input`.
fn execute(os: &mut Context, command: Text, input: File, output: File) -> DosResult<Flow<DosBool>> {
    if con::port_of(os, files::id(os, input)).is_some() {
        let process = start(os, Script::new(None, &os.text_bytes(command)), [input, output], true, Tags::default())?;
        make_interactive(os, process);
        return Ok(execute_awaited(os));
    }
    let more = if input.is_null() { Vec::new() } else { read_write::read(os, files::id(os, input), MAX_SCRIPT_SIZE)? };
    let script = Script::new(None, &[os.text_bytes(command), more].join(&b'\n'));
    start(os, script, [Bptr::NULL, output], true, Tags::default())?;
    Ok(execute_awaited(os))
}

fn execute_awaited(os: &mut Context) -> Flow<DosBool> {
    result(os).map_or(Flow::wait(SIGF_SINGLE, ExecuteAwaited()), |_| Flow::Done(DosBool(true)))
}
