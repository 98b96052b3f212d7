//! The files that a run writes.

use std::path::PathBuf;

use crate::claims::Purpose;
use crate::context::Context;
use crate::error::Result;
use crate::options::Options;
use crate::output::{Kind, OutputFile};
use crate::setting::Setting;

pub struct Outputs {
    pub screenshot: Option<OutputFile>,
    pub state: Option<OutputFile>,
    pub wav: Option<OutputFile>,
    pub recording: Option<OutputFile>,
    pub serial: Serial,
}

pub enum Serial {
    Discard,
    Stdout,
    File(OutputFile),
}

impl Outputs {
    /// Makes sure that every output can be written and spoils nothing.
    pub fn check(context: &Context, options: &Options) -> Result<Self> {
        note_inputs(context, options);
        let check =
            |path: &Option<PathBuf>, kind, setting| OutputFile::check_option(context, path.as_deref(), kind, setting);
        Ok(Self {
            screenshot: check(&options.screenshot, Kind::Picture, Setting::Screenshot)?,
            state: check(&options.save_state, Kind::State, Setting::SaveState)?,
            wav: check(&options.wav, Kind::Sound, Setting::Wav)?,
            recording: check(&options.record_input, Kind::InputRecording, Setting::RecordInput)?,
            serial: match options.serial.as_deref() {
                None => Serial::Discard,
                Some(path) if path.as_os_str() == "-" => Serial::Stdout,
                Some(path) => Serial::File(OutputFile::check(context, path, Kind::SerialLog, Setting::Serial)?),
            },
        })
    }
}

/// Some of these are read only after the outputs are checked, and the ROM by another crate.
fn note_inputs(context: &Context, options: &Options) {
    let key = options.rom.as_ref().map(|rom| rom.with_file_name("rom.key"));
    let named = [
        (Setting::Input, &options.input),
        (Setting::Startup, &options.startup),
        (Setting::Rom, &options.rom),
        (Setting::Rom, &key),
        (Setting::ExtRom, &options.ext_rom),
    ];
    let named = named.into_iter().filter_map(|(setting, path)| Some((setting, path.as_ref()?)));
    for (setting, path) in named.chain(options.disks.iter().map(|path| (Setting::Disk, path))) {
        context.note_input(path, Purpose::Setting(setting));
    }
}
