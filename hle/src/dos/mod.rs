//! dos.library.

pub mod actions;
pub mod arguments;
mod aros;
pub mod assigns;
pub mod bcpl;
pub mod boot;
pub mod changes;
pub mod cli;
pub mod command;
pub mod con;
pub mod dates;
pub mod devices;
pub mod directories;
pub mod disc;
pub mod dos_list;
pub mod drive;
pub mod errors;
pub mod ex_all;
pub mod file_system;
pub mod files;
pub mod floppies;
mod floppy_files;
pub mod internal_load;
pub mod locks;
pub mod matching;
pub mod messages;
pub mod names;
pub mod notify;
pub mod objects;
pub mod overlays;
pub mod packets;
pub mod paths;
pub mod patterns;
pub mod process;
pub mod ram;
pub mod ram_drive;
pub mod ram_memory;
pub mod read_args;
pub mod records;
pub mod requesters;
pub mod residents;
pub mod segments;
pub mod spawn;
pub mod text;
pub mod time;
pub mod transfer;
pub mod types;
pub mod unfinished;
pub mod variables;
pub mod volumes;
pub mod writef;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::call::Entry;
use crate::exec::types::MsgPort;
use crate::guest::{Bptr, Ptr};

pub const PARTS: &[&[Entry]] = &[
    crate::exec::rom_library::ENTRIES,
    crate::floppy::strap::ENTRIES,
    crate::shell::interactive::ENTRIES,
    crate::shell::run::ENTRIES,
    crate::shell::system::ENTRIES,
    crate::workbench::launch::ENTRIES,
    assigns::ENTRIES,
    bcpl::ENTRIES,
    changes::ENTRIES,
    cli::ENTRIES,
    command::ENTRIES,
    con::reading::ENTRIES,
    con::task::ENTRIES,
    con::waiting::ENTRIES,
    dates::ENTRIES,
    directories::ENTRIES,
    dos_list::ENTRIES,
    drive::ENTRIES,
    errors::ENTRIES,
    ex_all::ENTRIES,
    files::ENTRIES,
    internal_load::ENTRIES,
    locks::ENTRIES,
    matching::ENTRIES,
    messages::ENTRIES,
    names::ENTRIES,
    notify::ENTRIES,
    objects::ENTRIES,
    packets::ENTRIES,
    patterns::ENTRIES,
    process::ENTRIES,
    read_args::ENTRIES,
    records::ENTRIES,
    requesters::ENTRIES,
    residents::ENTRIES,
    segments::ENTRIES,
    spawn::ENTRIES,
    text::ENTRIES,
    time::ENTRIES,
    transfer::ENTRIES,
    variables::ENTRIES,
    volumes::ENTRIES,
    writef::ENTRIES,
];

/// What dos.library and its handlers keep outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The first hunk of each loaded program that was built for AROS.
    pub aros_programs: std::collections::BTreeSet<u32>,
    /// By the port that programs know each handler by.
    pub handlers: BTreeMap<Ptr<MsgPort>, devices::Handler>,
    pub boot_handler: Ptr<MsgPort>,
    /// That of the boot shell.
    pub console: Ptr<MsgPort>,
    #[serde(default)]
    pub con: con::State,
    pub drive: drive::Drive,
    /// Why `LoadSeg` last refused a damaged file, in case the command fails for want of it.
    pub damaged_file: Option<String>,
    /// The name that was last looked for in vain, and those that the user has been told of.
    pub missing_volume: Option<String>,
    pub reported_volumes: BTreeSet<String>,
    /// The volume for which each task is in a requester.
    #[serde(default)]
    pub awaited_volumes: BTreeMap<Ptr<crate::exec::types::Task>, String>,
    pub locks: BTreeMap<Bptr<types::FileLock>, locks::Held>,
    pub files: BTreeMap<files::FileId, files::OpenFile>,
    pub files_opened: u32,
    pub records: Vec<records::Record>,
    pub watches: Vec<notify::Watch>,
    pub searches: BTreeMap<Ptr<matching::AnchorPath>, matching::Search>,
    pub overlays: BTreeMap<Bptr<types::Segment>, overlays::Overlaid>,
    /// What each running `InternalLoadSeg` has, by its caller's stack pointer.
    pub loads: BTreeMap<Ptr, internal_load::Load>,
}
