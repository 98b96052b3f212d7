//! Commands that read or write a file.

use super::commands::Command;
use super::{Debugger, Error, Outcome, TextFile};
use crate::peek::{ADDRESS_MASK, Peek};
use crate::{History, write_png};

pub const COMMANDS: &[Command] = &[
    Command::new(&["save", "save-state"], "FILE", "Save the machine's state, as --save-state does", save),
    Command::new(&["load", "load-state"], "FILE", "Load a saved state\nHistory begins again. Breakpoints stay.", load),
    Command::new(&["screenshot"], "FILE", "Write the last whole frame as a PNG", screenshot),
    Command::new(&["dump"], "FILE ADDRESS BYTES", "Write some memory to a file", dump),
    Command::new(
        &["notes"],
        "[FILE]",
        "Read a notes file, or list the notes and say which fit the media\nReading a file again replaces what it gave before.",
        notes,
    ),
    Command::new(&["source"], "FILE", "Run the commands in a file\nIt stops at the first that fails.", source),
];

const MOST_NESTED: usize = 16;

fn path(text: &str) -> Result<&str, Error> {
    Some(text.trim_matches('"')).filter(|path| !path.is_empty()).ok_or_else(|| "a file name is missing".into())
}

fn write(debugger: &mut Debugger, path: &str, bytes: &[u8]) -> Outcome {
    debugger.host.write(path, bytes)?;
    debugger.say_all(vec![format!("Wrote {path}.")])
}

fn save(debugger: &mut Debugger, text: &str) -> Outcome {
    write(debugger, path(text)?, &debugger.machine().save_state())
}

fn load(debugger: &mut Debugger, text: &str) -> Outcome {
    if debugger.return_address.is_some() {
        return Err("no state can be loaded in the middle of a call; give it --load-state".into());
    }
    let (path, mut machine) = (path(text)?, debugger.machine().clone());
    machine.load_state(&debugger.host.read(path)?).map_err(|error| format!("{path}: {error}"))?;
    (debugger.first_frame, debugger.edits) = (machine.frames(), Vec::new());
    debugger.history = History::new(machine);
    debugger.symbols.recheck();
    debugger.say(format!("Loaded {path}, at frame {}.", debugger.first_frame));
    debugger.show_position();
    Ok(())
}

fn notes(debugger: &mut Debugger, text: &str) -> Outcome {
    if text.is_empty() {
        return debugger.say_all(debugger.symbols.notes().summary(debugger.machine().media()));
    }
    let (path, mut notes) = (path(text)?, debugger.symbols.notes().clone());
    notes.add(path, debugger.host.read_text(path, TextFile::Notes)?.as_bytes()).map_err(|error| error.to_string())?;
    let misfits = notes.misfits(debugger.machine().media());
    debugger.set_notes(notes);
    debugger.say(format!("Read {path}."));
    debugger.say_all(misfits)
}

fn screenshot(debugger: &mut Debugger, text: &str) -> Outcome {
    let mut png = Vec::new();
    write_png(&debugger.machine().picture(), &mut png).map_err(|error| error.to_string())?;
    write(debugger, path(text)?, &png)
}

fn dump(debugger: &mut Debugger, text: &str) -> Outcome {
    let quoted = text.strip_prefix('"').and_then(|text| text.split_once('"'));
    let (file, range) = quoted.or(text.split_once(' ')).unwrap_or_default();
    let [Some(address), Some(length @ ..=ADDRESS_MASK)] = debugger.values(range)? else {
        return Err("give a file, an address, and a length below 16 MB".into());
    };
    write(debugger, path(file)?, &debugger.machine().bytes(address, length))
}

fn source(debugger: &mut Debugger, text: &str) -> Outcome {
    let path = path(text)?;
    if debugger.scripts.iter().any(|script| script == path) {
        return Err(format!("{path} would run itself").into());
    }
    if debugger.scripts.len() == MOST_NESTED {
        return Err(format!("scripts cannot run one another more than {MOST_NESTED} deep").into());
    }
    let script = debugger.host.read_text(path, TextFile::Script)?;
    debugger.scripts.push(path.into());
    let outcome = script.lines().zip(1..).try_for_each(|(line, number)| match debugger.has_quit() {
        true => Ok(()),
        false => debugger.execute(line).map_err(|error| format!("{path} line {number}: {error}").into()),
    });
    debugger.scripts.pop();
    outcome
}
