//! The ways past a fault or a notice.

use serde::{Deserialize, Serialize};

/// Something that the user could change to get past a [`Fault`](crate::Fault) or a notice.
///
/// It has no words of its own, because each front end has its own names for the options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Advice {
    /// Answer the missing function with a [`Stub`](crate::Stub), or all of them with `keep_going`.
    AddStub {
        /// The library, device or resource.
        module: String,
        /// The function's library vector offset.
        lvo: i16,
    },
    /// Leave out a stub that is not needed.
    OmitStub {
        /// The library, device or resource.
        module: String,
        /// The function's library vector offset.
        lvo: i16,
    },
    /// Get the boot script past a command: use the built-in one, skip it, or replace the script.
    BypassCommand {
        /// The command without its directory.
        name: String,
        /// Whether the built-in OS has such a command, which was not the one used.
        has_builtin: bool,
        /// The command as the script has it, if the message is about something else that happened while it ran.
        running: Option<String>,
    },
    /// Skip a command of the boot script.
    SkipCommand,
    /// Replace the boot script.
    ReplaceScript,
    /// Assign this volume to the boot volume, or to `RAM:` if it is to be written.
    AssignVolume(String),
    /// Assign this device to `RAM:`.
    AssignToRam(String),
    /// Name an icon to start.
    StartIcon,
    /// Name another icon to start, such as one of these.
    StartOtherIcon(Vec<String>),
    /// Name a program to start, since there is no icon.
    StartProgram,
    /// Boot another floppy disk with this one as a further disk, or give a boot script.
    BootOtherDisk,
    /// Add fast RAM: this many megabytes, if it is known what will do.
    AddFastRam(Option<u8>),
    /// Add fast RAM, or use a model with more chip RAM.
    AddMemory,
    /// Use another model or add memory, for a program that does not say why it gave up.
    TryOtherModel,
    /// Use a model with a 68020: the CD32 or else the A1200.
    Use68020 {
        /// Whether it must be the CD32.
        cd32: bool,
    },
    /// Use the CD32, for which the ROM of this description was made.
    UseCd32For(String),
    /// Use the A500, for which the ROM of this description was made.
    UseA500For(String),
    /// Use the CD32 for its CD drive, or the built-in OS, which needs none.
    UseCdDrive,
    /// Give the ROM image without an extended ROM, since it holds one.
    GiveRomAlone,
    /// Give the main ROM, and this image as its extended ROM.
    GiveMainRom,
    /// Give the extended ROM too.
    GiveExtendedRom,
    /// Give no extended ROM.
    OmitExtendedRom,
    /// Restore or remove the damaged save, or keep saves in another folder.
    RestoreSave,
    /// Use the later release that wrote the save, or keep saves in another folder.
    UseNewerRelease,
    /// Let files be read although they differ from the disc's manifest.
    AllowModified,
}
