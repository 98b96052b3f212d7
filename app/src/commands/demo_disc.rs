//! `spellbound demo-disc`.

use std::path::Path;

use spellbound_driver::Result;
use spellbound_driver::demo_disc::{self, DATA, MUSIC};

use crate::host::context;
use crate::streams;

pub fn run(folder: &Path) -> Result<()> {
    let sheet = demo_disc::write(context(), folder)?;
    streams::say(format_args!("wrote {}, {DATA} and {MUSIC}", sheet.display()));
    Ok(())
}
