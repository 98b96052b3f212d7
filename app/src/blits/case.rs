//! One blit as a test case: its registers, and the memory that it touches, before and after.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use spellbound_debug::blits::{BlitMemory, BlitRecord, BlitRegisters};
use spellbound_emu::{Blit, Model};

use crate::host::context;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::output::OutputFile;
use spellbound_driver::text_file::{TextKind, read_text};

const FORMAT: &str = "spellbound-blit";
const VERSION: u64 = 1;
const MOST_LISTED: usize = 16;

type Words = BTreeMap<u32, u16>;

#[derive(Deserialize)]
struct Case {
    chips: Chips,
    bltcon0: u16,
    bltcon1: u16,
    width: u16,
    height: u16,
    masks: [u16; 2],
    pointers: [u32; 4],
    modulos: [i16; 4],
    data: [u16; 3],
    b_shifted: u16,
    before: Vec<Run>,
    after: Vec<Run>,
}

#[derive(Serialize)]
struct Exported<'a> {
    format: &'static str,
    version: u64,
    chips: Chips,
    id: u64,
    frame: u64,
    location: &'a str,
    #[serde(flatten)]
    registers: BlitRegisters,
    #[serde(flatten)]
    memory: &'a BlitMemory,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Chips {
    Ocs,
    Aga,
}

#[derive(Deserialize)]
struct Run {
    address: u32,
    bytes: String,
}

pub fn export(file: &OutputFile, model: Model, record: &BlitRecord) -> Result<(), Error> {
    let (started, id) = (&record.started, record.started.blit.id);
    let Some(memory) = record.ended.and(record.memory.as_ref()) else {
        return Err(Error::input(format!("blit {id} never ended, so it has no result to export")));
    };
    let chips = if model == Model::A500 { Chips::Ocs } else { Chips::Aga };
    let (frame, location, registers) = (started.frame, &started.place.location, (&started.blit).into());
    let case = Exported { format: FORMAT, version: VERSION, chips, id, frame, location, registers, memory };
    let mut text = serde_json::to_string(&case).map_err(|error| file.failure(error))?;
    for line_start in [r#""id":"#, r#""before":"#, r#""after":"#, r#"{"address":"#] {
        text = text.replace(line_start, &format!("\n{line_start}"));
    }
    file.write((text + "\n").as_bytes())?;
    if model.run_blit(&started.blit, &memory.before.0) != memory.after.0 {
        streams::say(format_args!(
            "warning: blit {id}'s registers or memory were changed while it ran, so by itself it gives another result"
        ));
    }
    Ok(())
}

/// Returns the exit status.
pub fn replay(path: &Path, as_json: bool) -> Result<u8, Error> {
    let (model, blit, before, after) =
        parse(&read_text(context(), path, TextKind::BLIT_CASE)?).map_err(|cause| Error::about(path, cause))?;
    let written = model.run_blit(&blit, &before);
    let addresses: BTreeSet<u32> = written.keys().chain(after.keys()).copied().collect();
    let left_by = |words: &Words, address| words.get(&address).or(before.get(&address)).copied().unwrap_or(0);
    let results = addresses.iter().map(|&address| (address, left_by(&after, address), left_by(&written, address)));
    let wrong: Vec<_> = results.filter(|(_, expected, found)| expected != found).collect();
    let (compared, differing) = (addresses.len(), wrong.len());
    let text = if as_json {
        let word = |&(address, expected, found)| json!({"address": address, "expected": expected, "found": found});
        let words: Vec<Value> = wrong.iter().map(word).collect();
        format!(
            "{:#}\n",
            json!({"equal": differing == 0, "compared": compared, "differing": differing, "words": words})
        )
    } else if differing == 0 {
        format!("equal: all {compared} words are as the case expects\n")
    } else {
        let line = |(address, expected, found): &(u32, u16, u16)| {
            format!("${address:06x} is {found:04x}, not {expected:04x}\n")
        };
        format!("different: {differing} of {compared} words\n")
            + &wrong.iter().take(MOST_LISTED).map(line).collect::<String>()
    };
    streams::print(text.as_bytes())?;
    Ok((differing != 0).into())
}

fn parse(file: &str) -> Result<(Model, Blit, Words, Words), String> {
    let json: Value = serde_json::from_str(file).map_err(|error| format!("it is not a blit's test case: {error}"))?;
    match (json["format"].as_str(), json["version"].as_u64()) {
        (Some(FORMAT), Some(VERSION)) => {}
        (Some(FORMAT), Some(newer @ 2..)) => {
            return Err(format!("it has format version {newer}; use a newer Spellbound"));
        }
        _ => return Err("it is not a blit's test case; blits --export writes one".into()),
    }
    let case = Case::deserialize(json).map_err(|error| format!("the test case is damaged: {error}"))?;
    let (model, ram, widest, tallest) = match case.chips {
        Chips::Ocs => (Model::A500, 512 << 10, 64, 1024),
        Chips::Aga => (Model::A1200, 2 << 20, 2048, 32768),
    };
    if !(1..=widest).contains(&case.width) || !(1..=tallest).contains(&case.height) {
        return Err(format!("these chips blit from 1x1 to {widest}x{tallest}, not {}x{}", case.width, case.height));
    }
    let mut blit = Blit::default();
    Case { bltcon0: blit.bltcon0, bltcon1: blit.bltcon1, width: blit.width, height: blit.height, .. } = case;
    Case { masks: blit.masks, pointers: blit.pointers, modulos: blit.modulos, data: blit.data, .. } = case;
    blit.b_shifted = case.b_shifted;
    Ok((model, blit, words(&case.before, ram)?, words(&case.after, ram)?))
}

fn words(runs: &[Run], ram: usize) -> Result<Words, String> {
    let mut words = Words::new();
    for Run { address, bytes } in runs {
        if address % 2 != 0 || *address as usize + bytes.len() / 2 > ram {
            return Err(format!("the bytes at {address} must start at an even address, and lie in chip RAM"));
        }
        for (address, digits) in (*address..).step_by(2).zip(bytes.as_bytes().chunks(4)) {
            let word =
                digits.iter().try_fold(0, |word, &digit| Some(word << 4 | char::from(digit).to_digit(16)? as u16));
            let word = word
                .filter(|_| digits.len() == 4)
                .ok_or_else(|| format!("the word at {address} is not four hex digits"))?;
            words.insert(address, word);
        }
    }
    Ok(words)
}
