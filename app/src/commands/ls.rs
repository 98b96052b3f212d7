//! `spellbound ls`: every file of some media, with its size, hash and kind.

use std::path::PathBuf;

use clap::Args;
use spellbound_driver::ls::{self, ListedFile, Request};
use spellbound_driver::{Error, Result};
use spellbound_media::text::printable;

use crate::host::context;
use crate::streams;

#[derive(Args)]
pub struct LsArgs {
    /// A disc image, a zip, a folder, an AmigaDOS program, or the word "demo"
    media: PathBuf,
    /// List only this file or directory of the media, such as libs
    path: Option<String>,
    /// Print JSON: an array of path, size, sha256 and kind
    #[arg(long)]
    json: bool,
}

pub fn run(LsArgs { media, path, json }: LsArgs) -> Result<()> {
    let files = ls::list(context(), &Request { media, path })?;
    if json {
        let text = serde_json::to_string_pretty(&files.collect::<Result<Vec<_>>>()?).map_err(Error::input)?;
        return streams::print(format!("{text}\n").as_bytes()).map(drop);
    }
    for file in files {
        let ListedFile { sha256, size, kind, path, .. } = file?;
        if !streams::print(format!("{sha256}  {size:>9}  {kind:<11}  {}\n", printable(&path)).as_bytes())? {
            break;
        }
    }
    Ok(())
}
