//! The built-in OS, as guest programs and users meet it.

mod amitools_disk;
mod boot;
mod devices;
mod dos;
mod drawing;
mod entry;
mod fault_types;
mod faults;
mod gadtools;
mod libraries;
mod programs;
mod recursion;
mod screens;
mod system;

use std::fs;
use std::path::PathBuf;

use spellbound_media::IsoBuilder;

use crate::support::{Run, Scratch, headless, repository};

const FRAMES: u64 = 300;

fn built(path: &str) -> PathBuf {
    repository("tests/os/disc").join(path)
}

/// A disc named Tests with this boot script, the programs and libraries of `guest/os-tests`, and any other files.
pub fn disc(scratch: &Scratch, script: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let mut disc = IsoBuilder::new("Tests");
    disc.file("S/startup-Sequence", script).file("Data/Hello.txt", "Hello, world\n").file("Data/Deep/Down", "");
    for directory in ["c", "Libs", "Devs", "Extras"] {
        for entry in fs::read_dir(built(directory)).unwrap() {
            let path = format!("{directory}/{}", entry.unwrap().file_name().display());
            disc.file(&path, fs::read(built(&path)).unwrap());
        }
    }
    for &(path, contents) in files {
        disc.file(path, contents);
    }
    scratch.write("tests.iso", disc.build().unwrap())
}

fn boot(script: &str, files: &[(&str, &[u8])]) -> Run {
    headless(disc(&Scratch::new(), script, files), FRAMES).run()
}
