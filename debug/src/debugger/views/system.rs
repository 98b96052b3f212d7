//! Tasks, libraries and loaded files.

use spellbound_emu::{LoadedModule, Machine};

use crate::debugger::{Debugger, Error, Outcome, no_arguments};
use crate::peek::escaped;
use spellbound_amiga::system::Exec;

pub fn exec(machine: &Machine) -> Result<Exec<'_>, Error> {
    Exec::of(machine).ok_or_else(|| "there is no ExecBase: the OS has not started, or has been overwritten".into())
}

pub fn tasks(debugger: &mut Debugger, text: &str) -> Outcome {
    no_arguments(text)?;
    let mut lines = vec![format!(
        "{:<8} {:<8} {:>4}  {:<9} {:<9} {:<16} name",
        "address", "kind", "pri", "state", "awaits", "stack"
    )];
    lines.extend(exec(debugger.machine())?.tasks().into_iter().map(|task| {
        let stack = task.stack();
        let awaits = if task.state() == "waiting" { format!("${:08x}", task.awaited_signals()) } else { String::new() };
        let start = format!("${:06x}  {:<8} {:>4}  {:<9}", task.address(), task.kind(), task.priority(), task.state());
        format!("{start} {awaits:<9} ${:06x}-${:06x}  {}", stack.start, stack.end, task.name())
    }));
    let report = debugger.history.observer().task_report();
    lines.extend((!report.is_empty()).then(String::new).into_iter().chain(report));
    debugger.say_all(lines)
}

pub fn libraries(debugger: &mut Debugger, name: &str) -> Outcome {
    let (machine, exec) = (debugger.machine(), exec(debugger.machine())?);
    if !name.is_empty() {
        let library = exec.library(name).ok_or_else(|| format!("there is no {name} in memory"))?;
        let lines = library.vectors().map(|offset| {
            let (name, function) =
                (debugger.symbols.vector_name(machine, library, offset), library.function(offset.into()));
            format!("{offset:>5}  {name:<40} {}", debugger.symbols.place(machine, function))
        });
        return debugger.say_all(lines.collect());
    }
    let mut lines = vec![format!("{:<8} {:<8} {:>5} {:>7}  name", "base", "version", "opens", "vectors")];
    lines.extend(exec.libraries().map(|library| {
        let (version, vectors) =
            (format!("{}.{}", library.version().0, library.version().1), library.vectors().count());
        format!("${:06x}  {version:<8} {:>5} {vectors:>7}  {}", library.address(), library.open_count(), library.name())
    }));
    debugger.say_all(lines)
}

pub fn modules(debugger: &mut Debugger, name: &str) -> Outcome {
    let (machine, mut lines) = (debugger.machine(), Vec::new());
    let is_file = |it: &LoadedModule| it.hunks.iter().all(|hunk| machine.is_ram(hunk.address));
    let is_wanted = |it: &LoadedModule| if name.is_empty() { is_file(it) } else { it.name.eq_ignore_ascii_case(name) };
    for module in machine.modules().into_iter().filter(is_wanted) {
        let title = escaped(&module.name);
        lines.extend(module.hunks.iter().map(|hunk| {
            let start = format!("{title}+{:#x}", hunk.offset);
            format!("{start:<28} ${:06x}-${:06x} {:>8} bytes", hunk.address, hunk.address + hunk.size, hunk.size)
        }));
        if !name.is_empty() {
            let symbols = debugger.symbols.of_module(machine, &module.name);
            lines.extend(
                symbols.iter().map(|(offset, symbol)| format!("  {:<26} {symbol}", format!("{title}+{offset:#x}"))),
            );
        }
    }
    match (lines.is_empty(), name) {
        (true, "") => debugger.say_all(vec!["No file is loaded.".into()]),
        (true, _) => Err(format!("{name} is not loaded").into()),
        (false, _) => debugger.say_all(lines),
    }
}
