//! Processes: tasks with a port, streams and a current directory.

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::{MsgPort, NT_PROCESS};

use crate::exec::signals;
use crate::prelude::*;

type File = Bptr<FileHandle>;

declare! {
    functions {
        -54 Input() -> File = |os: &mut Context| input(os);
        -60 Output() -> File = |os: &mut Context| output(os);
        -294 SelectInput(file: File = D1) -> File = |os, file| swap(os, Process::cis, file);
        -300 SelectOutput(file: File = D1) -> File = |os, file| swap(os, Process::cos, file);
        -492 Cli() -> Ptr<Cli> = |os: &mut Context| cli(os).unwrap_or_default();
        -510 GetConsoleTask() -> Ptr<MsgPort> = |os: &mut Context| field(os, Process::console_task);
        -516 SetConsoleTask(port: Ptr<MsgPort> = D1) -> Ptr<MsgPort> = |os, port| swap(os, Process::console_task, port);
        -522 GetFileSysTask() -> Ptr<MsgPort> = |os: &mut Context| field(os, Process::file_system_task);
        -528 SetFileSysTask(port: Ptr<MsgPort> = D1) -> Ptr<MsgPort>
            = |os, port| swap(os, Process::file_system_task, port);
        -534 GetArgStr() -> Text = |os: &mut Context| field(os, Process::arguments);
        -540 SetArgStr(arguments: Text = D1) -> Text = |os, arguments| swap(os, Process::arguments, arguments);
        -594 SetProgramDir(lock: Bptr<FileLock> = D1) -> Bptr<FileLock> = |os, lock| swap(os, Process::home_dir, lock);
        -600 GetProgramDir() -> Bptr<FileLock> = |os: &mut Context| field(os, Process::home_dir);
        -792 CheckSignal(mask: Bits = D1) -> Bits = check_signal;
    }
}

/// The running task, if it is a process.
pub fn this_process(os: &Context) -> Option<Ptr<Process>> {
    Some(os.this_task()).filter(|task| os.get(task.node().kind()) == NT_PROCESS).map(Ptr::cast)
}

pub fn require(os: &Context) -> Result<Ptr<Process>> {
    this_process(os).ok_or_else(|| Fault::misuse("the caller is a task, not a process"))
}

pub fn field<T: Value + Default>(os: &Context, field: Field<Process, T>) -> T {
    this_process(os).map(|process| os.get(field(*process))).unwrap_or_default()
}

fn swap<T: Value>(os: &mut Context, field: Field<Process, T>, value: T) -> Result<T> {
    Ok(os.replace(field(*require(os)?), value))
}

pub fn input(os: &Context) -> File {
    field(os, Process::cis)
}

pub fn output(os: &Context) -> File {
    field(os, Process::cos)
}

pub fn cli(os: &Context) -> Option<Ptr<Cli>> {
    field(os, Process::cli).ptr().non_null()
}

fn check_signal(os: &mut Context, mask: Bits) -> Bits {
    Bits(signals::set_signal(os, Bits(0), mask).0 & mask.0)
}
