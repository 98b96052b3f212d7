//! What the debugger needs from the program around it.

use spellbound_emu::Machine;
use spellbound_media::text::decode;

use crate::History;

const NO_FILES: &str = "this debugger has no access to files";

/// What a text file is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFile {
    /// By `notes`.
    Notes,
    /// By `source`.
    Script,
}

/// The debugger's way to the user and to files. An error is a whole message, which names the file.
pub trait Host {
    /// Shows a line of a command's result.
    fn print(&mut self, line: &str);

    /// Takes a line of the CPU trace.
    fn trace(&mut self, line: &str) {
        self.print(line);
    }

    /// Takes what the guest has put out. It is called after each frame and OS call, and when a run stops.
    fn take_output(&mut self, machine: &mut Machine) {
        drop((machine.take_events(), machine.take_serial(), machine.take_sound()));
    }

    /// Called between two frames of a run forwards, to show the picture or to give input through [`History::edit`].
    fn frame_ended(&mut self, _history: &mut History) {}

    /// Whether the user has asked for the running command to stop since the last call.
    fn take_interrupt(&mut self) -> bool {
        false
    }

    /// Whether the program must end.
    fn is_closing(&self) -> bool {
        false
    }

    /// The whole of a file that the user named.
    fn read(&mut self, _path: &str) -> Result<Vec<u8>, String> {
        Err(NO_FILES.into())
    }

    /// The text of a file that the user named, with every line ending as `\n`.
    fn read_text(&mut self, path: &str, _kind: TextFile) -> Result<String, String> {
        decode(&self.read(path)?).map_err(|cause| format!("{path}: {cause}"))
    }

    /// Makes or replaces a file that the user named.
    fn write(&mut self, _path: &str, _bytes: &[u8]) -> Result<(), String> {
        Err(NO_FILES.into())
    }
}
