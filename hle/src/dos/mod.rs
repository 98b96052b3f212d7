//! dos.library.

pub mod actions;
pub mod assigns;
pub mod bcpl;
pub mod boot;
pub mod buffered_io;
pub mod cd_file_system;
pub mod cd_timing;
pub mod cli;
pub mod con;
pub mod create_proc;
pub mod date_stamp;
pub mod date_to_str;
pub mod dos_list;
pub mod dos_objects;
pub mod error_report;
pub mod errors;
pub mod ex_all;
pub mod examine;
mod ffs_handler;
pub mod file_ops;
pub mod file_part;
pub mod file_system;
pub mod files;
mod floppy_file_system;
pub mod floppy_volumes;
pub mod handlers;
pub mod hardfile;
pub mod internal_load_seg;
pub mod load_seg;
pub mod locks;
pub mod match_first;
pub mod notify;
pub mod overlays;
pub mod packets;
pub mod partial_writes;
pub mod paths;
pub mod patterns;
pub mod print_fault;
pub mod process;
mod quirks;
pub mod ram_drive;
pub mod ram_handler;
pub mod ram_memory;
pub mod read_args;
pub mod read_write;
pub mod record_locks;
pub mod resident_segments;
pub mod run_command;
pub mod template;
pub mod variables;
pub mod vfwritef;
pub mod volumes;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use spellbound_amiga::dos::{FileLock, Segment};
use spellbound_amiga::exec::MsgPort;
use spellbound_amiga::{Bptr, Ptr};

use crate::call::Entry;

pub const PARTS: &[&[Entry]] = &[
    crate::exec::rom_library::ENTRIES,
    crate::strap::ENTRIES,
    crate::shell::interactive::ENTRIES,
    crate::shell::run::ENTRIES,
    crate::shell::system::ENTRIES,
    crate::workbench::launch::ENTRIES,
    assigns::ENTRIES,
    bcpl::ENTRIES,
    file_ops::ENTRIES,
    cli::ENTRIES,
    run_command::ENTRIES,
    con::reading::ENTRIES,
    con::task::ENTRIES,
    con::waiting::ENTRIES,
    date_to_str::ENTRIES,
    examine::ENTRIES,
    dos_list::ENTRIES,
    cd_timing::ENTRIES,
    errors::ENTRIES,
    ex_all::ENTRIES,
    files::ENTRIES,
    internal_load_seg::ENTRIES,
    locks::ENTRIES,
    match_first::ENTRIES,
    print_fault::ENTRIES,
    file_part::ENTRIES,
    notify::ENTRIES,
    dos_objects::ENTRIES,
    packets::ENTRIES,
    patterns::ENTRIES,
    process::ENTRIES,
    read_args::ENTRIES,
    record_locks::ENTRIES,
    error_report::ENTRIES,
    resident_segments::ENTRIES,
    load_seg::ENTRIES,
    create_proc::ENTRIES,
    buffered_io::ENTRIES,
    date_stamp::ENTRIES,
    read_write::ENTRIES,
    variables::ENTRIES,
    volumes::ENTRIES,
    vfwritef::ENTRIES,
];

/// What dos.library and its handlers keep outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The first hunk of each loaded program that has the quirk `ArosExecVersion`.
    pub aros_programs: std::collections::BTreeSet<u32>,
    /// By the port that programs know each handler by.
    pub handlers: BTreeMap<Ptr<MsgPort>, handlers::Handler>,
    pub boot_handler: Ptr<MsgPort>,
    /// The port of the boot shell's console.
    pub console: Ptr<MsgPort>,
    #[serde(default)]
    pub con: con::State,
    pub drive: cd_timing::Drive,
    /// Why `LoadSeg` last refused a damaged file, in case the command fails for want of it.
    pub damaged_file: Option<String>,
    /// The name of the last volume that was looked for and not found.
    pub missing_volume: Option<String>,
    pub reported_volumes: BTreeSet<String>,
    /// The volume for which each task is in a requester.
    #[serde(default)]
    pub awaited_volumes: BTreeMap<Ptr<spellbound_amiga::exec::Task>, String>,
    pub locks: BTreeMap<Bptr<FileLock>, locks::Held>,
    pub files: BTreeMap<files::FileId, files::OpenFile>,
    pub files_opened: u32,
    pub records: Vec<record_locks::Record>,
    pub watches: Vec<notify::Watch>,
    pub searches: BTreeMap<Ptr<match_first::AnchorPath>, match_first::Search>,
    pub overlays: BTreeMap<Bptr<Segment>, overlays::Overlaid>,
    /// The state of each running `InternalLoadSeg`, by its caller's stack pointer.
    pub loads: BTreeMap<Ptr, internal_load_seg::Load>,
}
