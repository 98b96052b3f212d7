//! The files that a run writes.

use std::path::PathBuf;

use crate::failure::Failure;
use crate::guest_options::GuestOptions;
use crate::output::{Kind, OutputFile, Role, note_input};

pub struct Files {
    pub screenshot: Option<OutputFile>,
    pub state: Option<OutputFile>,
    pub serial: Serial,
    pub wav: Option<OutputFile>,
    pub recording: Option<OutputFile>,
}

pub enum Serial {
    Discard,
    Stdout,
    File(OutputFile),
}

/// Makes sure that every output can be written and spoils nothing.
pub fn check(options: &GuestOptions) -> Result<Files, Failure> {
    note_inputs(options);
    let check = |path: &Option<PathBuf>, kind, option| OutputFile::check_option(path.as_deref(), kind, option);
    let screenshot = check(&options.screenshot, Kind::Picture, "--screenshot")?;
    let state = check(&options.save_state, Kind::State, "--save-state")?;
    let wav = check(&options.wav, Kind::Sound, "--wav")?;
    let recording = check(&options.record_input, Kind::InputRecording, "--record-input")?;
    let serial = match options.serial.as_deref() {
        None => Serial::Discard,
        Some(path) if path.as_os_str() == "-" => Serial::Stdout,
        Some(path) => Serial::File(OutputFile::check(path, Kind::SerialLog, "--serial")?),
    };
    Ok(Files { screenshot, state, serial, wav, recording })
}

/// Some of these are read only after the outputs are checked, and the ROM by another crate.
fn note_inputs(options: &GuestOptions) {
    let key = options.rom.as_ref().map(|rom| rom.with_file_name("rom.key"));
    let named = [
        ("--input", &options.input),
        ("--startup", &options.boot.startup),
        ("--rom", &options.rom),
        ("--rom", &key),
        ("--ext-rom", &options.ext_rom),
    ];
    let named = named.into_iter().filter_map(|(option, path)| Some((option, path.as_ref()?)));
    for (option, path) in named.chain(options.floppy.disks.iter().map(|path| ("--disk", path))) {
        note_input(path, Role::Option(option));
    }
}
