//! One blit as a test case: its registers, and the memory that it touches, before and after.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use spellbound_debug::blits::{BlitMemory, BlitRecord, BlitRegisters, WordRun, Words};
use spellbound_emu::{Blit, Model};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::OutputFile;
use crate::setting::Command;
use crate::text_file::{TextKind, read_text};

const FORMAT: &str = "spellbound-blit";
const VERSION: u64 = 1;

/// A test case, which needs no media to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// A machine that has the chips which the case is for.
    pub model: Model,
    /// The registers.
    pub blit: Blit,
    /// The memory that it starts with, and the memory that it should leave.
    pub memory: BlitMemory,
}

/// The result of [`Case::replay`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CaseResult {
    /// Whether every word is as the case expects.
    pub equal: bool,
    /// How many words the blit wrote, or was expected to.
    pub compared: usize,
    /// How many of those differ.
    pub differing: usize,
    /// The words that differ.
    pub words: Vec<WrongWord>,
}

/// A word that is not as a case expects.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WrongWord {
    /// Its address.
    pub address: u32,
    /// What the case says that the blit leaves there.
    pub expected: u16,
    /// What the blit left there.
    pub found: u16,
}

/// The keys of the file, in order. Those that only say where the blit came from are not read.
#[derive(Serialize, Deserialize)]
struct CaseFile {
    format: String,
    version: u64,
    chips: Chips,
    #[serde(skip_deserializing)]
    id: u64,
    #[serde(skip_deserializing)]
    frame: u64,
    #[serde(skip_deserializing)]
    location: String,
    #[serde(flatten)]
    registers: BlitRegisters,
    before: Vec<WordRun>,
    after: Vec<WordRun>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Chips {
    Ocs,
    Aga,
}

pub(super) fn export(context: &Context, file: &OutputFile, model: Model, record: &BlitRecord) -> Result<()> {
    let (started, id) = (&record.started, record.started.blit.id);
    let Some(BlitMemory { before, after }) = record.ended.and(record.memory.as_ref()) else {
        return Err(Error::input(format!("blit {id} never ended, so it has no result to export")));
    };
    let case = CaseFile {
        format: FORMAT.into(),
        version: VERSION,
        chips: if model == Model::A500 { Chips::Ocs } else { Chips::Aga },
        id,
        frame: started.frame,
        location: started.place.location.clone(),
        registers: (&started.blit).into(),
        before: before.runs(),
        after: after.runs(),
    };
    let mut text = serde_json::to_string(&case).map_err(|error| file.failure(error))?;
    // Each run of words gets a line of its own, so that two cases can be compared with diff.
    for line_start in [r#""id":"#, r#""before":"#, r#""after":"#, r#"{"address":"#] {
        text = text.replace(line_start, &format!("\n{line_start}"));
    }
    file.write((text + "\n").as_bytes())?;
    if model.run_blit(&started.blit, &before.0) != after.0 {
        context.warn(format_args!(
            "blit {id}'s registers or memory were changed while it ran, so by itself it gives another result"
        ));
    }
    Ok(())
}

impl Case {
    /// Reads a case's file.
    pub fn load(context: &Context, path: &Path) -> Result<Self> {
        let text = read_text(context, path, TextKind::BLIT_CASE)?;
        Self::parse(context, &text).map_err(|cause| Error::about(path, cause))
    }

    /// Runs the blit on bare chips whose other memory is zero.
    pub fn replay(&self) -> CaseResult {
        let BlitMemory { before, after } = &self.memory;
        let written = Words(self.model.run_blit(&self.blit, &before.0));
        let addresses: BTreeSet<u32> = written.0.keys().chain(after.0.keys()).copied().collect();
        let left_by = |words: &Words, address| words.0.get(&address).or(before.0.get(&address)).copied().unwrap_or(0);
        let word =
            |&address| WrongWord { address, expected: left_by(after, address), found: left_by(&written, address) };
        let words: Vec<_> = addresses.iter().map(word).filter(|word| word.expected != word.found).collect();
        CaseResult { equal: words.is_empty(), compared: addresses.len(), differing: words.len(), words }
    }

    fn parse(context: &Context, text: &str) -> Result<Self, String> {
        let json: Value =
            serde_json::from_str(text).map_err(|error| format!("it is not a blit's test case: {error}"))?;
        match (json["format"].as_str(), json["version"].as_u64()) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(newer @ 2..)) => {
                return Err(format!("it has format version {newer}; use a newer Spellbound"));
            }
            _ => {
                return Err(format!(
                    "it is not a blit's test case; {} writes one",
                    context.command(Command::ExportBlit)
                ));
            }
        }
        let file = CaseFile::deserialize(json).map_err(|error| format!("the test case is damaged: {error}"))?;
        let (model, chip_ram, max_width, max_height) = match file.chips {
            Chips::Ocs => (Model::A500, 512 << 10, 64, 1024),
            Chips::Aga => (Model::A1200, 2 << 20, 2048, 32768),
        };
        let blit @ Blit { width, height, .. } = Blit::from(file.registers);
        if !(1..=max_width).contains(&width) || !(1..=max_height).contains(&height) {
            return Err(format!("these chips blit from 1x1 to {max_width}x{max_height}, not {width}x{height}"));
        }
        let memory = BlitMemory { before: words(&file.before, chip_ram)?, after: words(&file.after, chip_ram)? };
        Ok(Self { model, blit, memory })
    }
}

fn words(runs: &[WordRun], chip_ram: usize) -> Result<Words, String> {
    let mut words = Words::default();
    for WordRun { address, bytes } in runs {
        if address % 2 != 0 || *address as usize + bytes.len() / 2 > chip_ram {
            return Err(format!("the bytes at {address} must start at an even address, and lie in chip RAM"));
        }
        for (address, digits) in (*address..).step_by(2).zip(bytes.as_bytes().chunks(4)) {
            let word =
                digits.iter().try_fold(0, |word, &digit| Some(word << 4 | char::from(digit).to_digit(16)? as u16));
            let word = word
                .filter(|_| digits.len() == 4)
                .ok_or_else(|| format!("the word at {address} is not four hex digits"))?;
            words.0.insert(address, word);
        }
    }
    Ok(words)
}
