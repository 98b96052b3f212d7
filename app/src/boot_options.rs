//! The options that change how the built-in OS boots, and that get an owner past a gap in it.

use std::path::{Path, PathBuf};

use clap::Args;
use spellbound_emu::{OsOptions, Stub};
use spellbound_media::text::signed_number;

use crate::failure::Failure;
use crate::text_file::{TextKind, read_text};

#[derive(Args, Clone)]
#[command(next_help_heading = "Getting past a gap")]
pub struct BootOptions {
    /// Use this boot script in place of the disc's
    #[arg(long, value_name = "FILE")]
    pub startup: Option<PathBuf>,
    /// Start this program or project as from its icon, such as Games/Chess
    #[arg(id = "start_icon", long = "start", value_name = "PATH")]
    pub start: Option<String>,
    /// Leave a script command out
    #[arg(long, value_name = "CMD")]
    skip: Vec<String>,
    /// Use our version of a script command in place of the disc's
    #[arg(long, value_name = "CMD")]
    builtin: Vec<String>,
    /// Add an AmigaDOS assign, such as Game=CD0:Data
    #[arg(long, value_name = "NAME=PATH", value_parser = assign)]
    assign: Vec<(String, String)>,
    /// Answer a missing OS function with this value, such as intuition.library:-678=0
    #[arg(long, value_name = "LIBRARY:OFFSET=V", value_parser = stub)]
    stub: Vec<Stub>,
    /// Answer every missing OS function with 0, and list them at the end; stand in for absent fonts
    #[arg(long)]
    keep_going: bool,
    /// At the end of the run, say what every task is doing or waiting for
    #[arg(long)]
    pub tasks: bool,
}

impl BootOptions {
    pub fn first_given(&self) -> Option<&'static str> {
        let flags = [
            ("--startup", self.startup.is_some()),
            ("--start", self.start.is_some()),
            ("--skip", !self.skip.is_empty()),
            ("--builtin", !self.builtin.is_empty()),
            ("--assign", !self.assign.is_empty()),
            ("--stub", !self.stub.is_empty()),
            ("--keep-going", self.keep_going),
            ("--tasks", self.tasks),
        ];
        flags.into_iter().find_map(|(flag, given)| given.then_some(flag))
    }

    pub fn apply(&self, os: &mut OsOptions) -> Result<(), Failure> {
        os.startup = self.startup.as_deref().map(boot_script).transpose()?;
        os.start.clone_from(&self.start);
        os.skip.clone_from(&self.skip);
        os.builtin.clone_from(&self.builtin);
        os.assigns.clone_from(&self.assign);
        os.stubs.clone_from(&self.stub);
        os.keep_going = self.keep_going;
        Ok(())
    }
}

fn assign(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, path)| (name.strip_suffix(':').unwrap_or(name), path))
        .filter(|(name, _)| !name.is_empty() && !name.contains([':', '/']))
        .map(|(name, path)| (name.to_owned(), path.to_owned()))
        .ok_or("write a name and an AmigaDOS path, such as Game=CD0:Data")
}

fn stub(text: &str) -> Result<Stub, &'static str> {
    let parse = || {
        let (module, rest) = text.split_once(':')?;
        let (offset, value) = rest.split_once('=')?;
        let value = signed_number(value).filter(|value| (i32::MIN.into()..=u32::MAX.into()).contains(value))?;
        // Documents give offsets with and without their sign.
        Some(Stub {
            module: module.to_owned(),
            offset: (-signed_number(offset)?.abs()).try_into().ok()?,
            value: value as u32,
        })
    };
    parse().ok_or("write a library, an offset and a 32-bit value, such as intuition.library:-678=0")
}

/// The Amiga's control sequence introducer, `$9B`, is a quotation mark in Windows Latin text.
fn boot_script(path: &Path) -> Result<Vec<u8>, Failure> {
    Ok(read_text(path, TextKind::BOOT_SCRIPT)?.replace('\u{203A}', "\u{9B}").into_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stub_takes_any_base_and_either_sign() {
        for text in ["x.library:-198=-1", "x.library:198=$ffffffff", "x.library:-0xc6=4294967295"] {
            assert_eq!(stub(text), Ok(Stub { module: "x.library".into(), offset: -198, value: u32::MAX }));
        }
        for bad in ["x.library", "x.library:-198", "x.library:-99999=0", "x.library:-6=0x100000000"] {
            assert!(stub(bad).is_err(), "{bad}");
        }
    }
}
