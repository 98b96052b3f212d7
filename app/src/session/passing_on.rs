//! Where the guest's text, saves, frames, sound and serial bytes go.

use spellbound_emu::{Event, Machine};

use super::Session;
use super::files::Serial;
use crate::failure::Failure;
use crate::streams;

impl Session {
    /// Keeps what the guest prints for [`Session::take_console`].
    pub fn hold_console(&mut self) {
        self.held_console = Some(Vec::new());
    }

    /// If standard output is to hold JSON alone, what the guest prints goes to standard error.
    pub fn keep_stdout_clear(&mut self, for_json: bool) {
        self.console_to_stderr = for_json;
    }

    pub fn take_console(&mut self) -> Vec<u8> {
        self.held_console.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Prints, stores or writes what the guest has put out since the last call.
    pub fn pass_output_on(&mut self, machine: &mut Machine) -> Result<(), Failure> {
        self.pass_on(machine, true)
    }

    /// Unless `at_once`, a save may wait for some frames.
    pub(super) fn pass_on(&mut self, machine: &mut Machine, at_once: bool) -> Result<(), Failure> {
        let mut events = machine.take_events();
        self.take_saves(machine, &mut events);
        let stored = self.saves.store(at_once);
        self.record_saves(machine, &events)?;
        for event in events {
            match event {
                Event::Console(text) => match &mut self.held_console {
                    Some(held) => held.extend(text),
                    None if self.console_to_stderr => _ = streams::log_console(&text),
                    None => self.unread |= !streams::print_console(&text)?,
                },
                Event::Trace(line) => self.unread |= !streams::log(line),
                Event::Notice(message) => streams::say(message),
                _ => {}
            }
        }
        stored?;
        if let Some(recorder) = &mut self.recorder {
            recorder.catch_up(machine.frames())?;
        }
        if let Some(dump) = &mut self.dump {
            dump.write(machine)?;
        }
        self.sound = machine.take_sound();
        if let Some(wav) = &mut self.wav {
            self.unread |= !wav.append(&self.sound)?;
        }
        let sent = machine.take_serial();
        self.unread |= !match (&self.files.serial, &mut self.serial_file) {
            _ if sent.is_empty() => true,
            (Serial::Stdout, _) => streams::print_console(&sent)?,
            (Serial::File(name), Some(file)) => name.append(file, &sent)?,
            _ => true,
        };
        Ok(())
    }
}
