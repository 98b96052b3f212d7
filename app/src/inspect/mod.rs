//! `spellbound inspect`: describes media, or one file, by what it holds.

mod data_file;
mod disc;
mod drawings;
mod hunks;
mod objects;
mod programs;
mod sprites;

use std::path::PathBuf;

use clap::Args;
use serde_json::Value;
use spellbound_media::Start;

use crate::host::context;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::media;

#[derive(Args)]
pub struct InspectOptions {
    /// A .cue, .iso, .chd or .zip, a folder, an AmigaDOS program, or the word "demo"
    media: PathBuf,
    /// Look only at this file or directory of the media, such as c/Game
    path: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    drawings: drawings::Drawings,
}

/// What was found, in both forms.
struct Report {
    text: String,
    json: Value,
}

impl Report {
    /// Both, one after the other, with the keys of both.
    fn and(mut self, other: Self) -> Self {
        self.text += &other.text;
        if let (Value::Object(keys), Value::Object(more)) = (&mut self.json, other.json) {
            keys.extend(more);
        }
        self
    }
}

pub fn inspect(options: &InspectOptions) -> Result<(), Error> {
    let report = report(options)?;
    let printed = if options.json { format!("{:#}\n", report.json) } else { report.text };
    streams::print(printed.as_bytes()).map(drop)
}

fn report(options: &InspectOptions) -> Result<Report, Error> {
    if let Some(report) = data_file::on_host(options)? {
        return Ok(report);
    }
    let media = media::open(context(), &options.media)?;
    let top = match (&options.path, media.start()) {
        (Some(path), _) => media::find(context(), &media, path)?,
        (None, Start::Program(program)) => program.clone(),
        (None, _) => media.volume().root(),
    };
    if let Some(report) = data_file::on_media(options, &media, &top)? {
        return Ok(report);
    }
    let structure = if top.parent().is_none() { Some(disc::report(&media)) } else { hunks::report(&media, &top)? };
    Ok(structure.into_iter().fold(programs::report(media.volume(), &top)?, Report::and))
}
