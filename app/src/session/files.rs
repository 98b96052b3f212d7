//! The files that a run writes.

use std::fs;
use std::path::Path;

use spellbound_emu::Media;

use crate::failure::Failure;
use crate::guest_options::GuestOptions;
use crate::output::OutputFile;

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
pub fn check(options: &GuestOptions, media: Option<&Media>) -> Result<Files, Failure> {
    let scripts = [
        ("--input", &options.input),
        ("--startup", &options.boot.startup),
        ("--rom", &options.rom),
        ("--ext-rom", &options.ext_rom),
    ];
    let mut named: Vec<_> =
        scripts.into_iter().filter_map(|(flag, path)| Some((flag, fs::canonicalize(path.as_ref()?).ok()?))).collect();
    named.extend(options.floppy.disks.iter().filter_map(|path| Some(("--disk", fs::canonicalize(path).ok()?))));
    let mut check = |flag: &'static str, path: &Path| {
        if path.as_os_str() == "-" {
            return Err(Failure::input(format!("{flag} needs a file name, not -")));
        }
        let file = OutputFile::check(path)?;
        let Some(target) = file.target() else { return Ok(file) };
        media.map_or(Ok(()), |media| file.spare(media))?;
        if let Some((other, _)) = named.iter().find(|(_, path)| path == target) {
            return Err(file.failure(format!("{other} and {flag} both name it")));
        }
        named.push((flag, target.to_owned()));
        Ok(file)
    };
    let screenshot = options.screenshot.as_deref().map(|path| check("--screenshot", path)).transpose()?;
    let state = options.save_state.as_deref().map(|path| check("--save-state", path)).transpose()?;
    let wav = options.wav.as_deref().map(|path| check("--wav", path)).transpose()?;
    let recording = options.record_input.as_deref().map(|path| check("--record-input", path)).transpose()?;
    let serial = match options.serial.as_deref() {
        None => Serial::Discard,
        Some(path) if path.as_os_str() == "-" => Serial::Stdout,
        Some(path) => Serial::File(check("--serial", path)?),
    };
    Ok(Files { screenshot, state, serial, wav, recording })
}
