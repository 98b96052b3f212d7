//! The options for floppy disks. The doc comments here are the text of `--help`.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use spellbound_emu::Config;

use crate::failure::Failure;
use crate::media;

#[derive(Args, Clone)]
#[command(next_help_heading = "Floppy disks")]
pub struct FloppyOptions {
    /// Another floppy disk, to swap in or for another drive; disks count from 1, starting with MEDIA if that is one
    #[arg(long = "disk", value_name = "FILE.adf")]
    pub disks: Vec<PathBuf>,
    /// Fit this many floppy drives, with the first disks in DF0:, DF1: and so on [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=4))]
    drives: Option<u8>,
    /// Write-protect the floppy disks; otherwise writes go to copies among the saves
    #[arg(long)]
    write_protect: bool,
}

impl FloppyOptions {
    /// Returns the path of each disk that it adds. A zip may hold several.
    pub fn apply(&self, config: &mut Config) -> Result<Vec<&Path>, Failure> {
        let mut places = Vec::new();
        (config.floppy_drives, config.protect_floppies) = (self.drives, self.write_protect);
        for path in &self.disks {
            let media = media::open(path)?;
            if media.floppy().is_none() {
                return Err(Failure::input(format!("{}: --disk needs an ADF floppy image", path.display())));
            }
            config.floppies.extend(media.floppies().cloned());
            places.extend(media.floppies().map(|_| path.as_path()));
        }
        Ok(places)
    }
}
