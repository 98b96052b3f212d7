//! The settings and commands that a message may point the user to. Each front end spells them in its own way.

use strum::{EnumString, IntoStaticStr, VariantArray};

/// Something that the user can set. Most are fields of [`Options`](crate::Options).
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "each is documented by the field or argument of the same name")]
pub enum Setting {
    Address,
    AllowModified,
    Assign,
    Builtin,
    Cpu,
    Diff,
    Disk,
    Drives,
    DumpFrames,
    Export,
    ExtRom,
    FastRam,
    Frames,
    Input,
    InstantLoads,
    Item,
    KeepGoing,
    LoadState,
    Machine,
    Manifest,
    Ntsc,
    Obj,
    Offset,
    Out,
    Overlay,
    Palette,
    Planes,
    Png,
    RecordInput,
    Region,
    Report,
    Restore,
    Rom,
    SaveState,
    Saves,
    Screenshot,
    Serial,
    Skip,
    Start,
    Startup,
    Stub,
    Tasks,
    Tolerance,
    Trace,
    Wav,
    WriteManifest,
    WriteProtect,
}

impl Setting {
    /// Its name in lower case with hyphens, such as `fast-ram`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A job that the user can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// List the files of the media.
    ListFiles,
    /// List a game's saves and their versions.
    ListSaves,
    /// Take over the saves in a folder.
    ImportSaves,
    /// Write a blit as a test case.
    ExportBlit,
}
