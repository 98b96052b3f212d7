//! Stands in for `app/src/output.rs`, `streams.rs` and `progress.rs`. Nothing is written where an input says.

use std::fmt::Display;
use std::fs::File;
use std::path::Path;

use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Picture,
    Manifest,
    Memory,
}

#[derive(Clone, Copy)]
pub enum Role {
    Input,
    Earlier(Kind),
}

pub fn note_input(_: &Path, _: Role) {}

pub struct OutputFile;

impl OutputFile {
    pub fn check(_: &Path, _: Kind, _: &'static str) -> Result<Self, Failure> {
        Ok(Self)
    }

    pub fn write(&self, _: &[u8]) -> Result<File, Failure> {
        tempfile::tempfile().map_err(Failure::input)
    }

    pub fn failure(&self, cause: impl Display) -> Failure {
        Failure::input(cause)
    }
}

pub mod streams {
    use super::{Display, Failure};

    pub fn say(message: impl Display) {
        drop(message.to_string());
    }

    pub fn print(_: &[u8]) -> Result<bool, Failure> {
        Ok(true)
    }

    pub fn still_read(written: std::io::Result<()>) -> std::io::Result<bool> {
        written.map(|()| true)
    }
}

pub mod progress {
    pub struct Bar;

    impl Bar {
        pub fn new() -> Self {
            Self
        }

        pub fn count(&self, _: &str, _: u64) {}
    }
}
