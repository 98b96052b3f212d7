//! Where the guest's text, saves, frames, sound and serial bytes go.

use spellbound_emu::{Event, Machine, SAMPLE_RATE};

use super::Session;
use super::outputs::Serial;
use crate::advice;
use crate::error::Result;

impl Session {
    /// Keeps what the guest prints for [`Session::take_console`].
    pub fn hold_console(&mut self) {
        self.held_console = Some(Vec::new());
    }

    /// What the guest has printed since the last call, after [`Session::hold_console`].
    pub fn take_console(&mut self) -> Vec<u8> {
        self.held_console.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Prints, stores or writes what the guest has put out since the last call.
    pub fn pass_output_on(&mut self, machine: &mut Machine) -> Result<()> {
        self.deliver(machine, true)
    }

    /// Unless `at_once`, a save may wait for some frames.
    pub(super) fn deliver(&mut self, machine: &mut Machine, at_once: bool) -> Result<()> {
        let mut events = advice::events(&self.context, machine.take_events());
        self.take_saves(machine, &mut events);
        let stored = self.saves.store(at_once);
        self.record_saves(machine, &events)?;
        for event in events {
            match event {
                Event::Console(text) => match &mut self.held_console {
                    Some(held) => held.extend(text),
                    None => self.is_unread |= !self.context.host().console(&text)?,
                },
                Event::Trace(line) => self.is_unread |= !self.context.host().log(&line),
                Event::Notice(message) => self.context.notice(message),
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
        if let Some(held) = &mut self.held_sound {
            held.extend(&self.sound);
            held.drain(..held.len().saturating_sub(SAMPLE_RATE as usize));
        }
        if let Some(wav) = &mut self.wav {
            self.is_unread |= !wav.append(&self.sound)?;
        }
        let sent = machine.take_serial();
        self.is_unread |= !match (&self.outputs.serial, &mut self.serial_file) {
            _ if sent.is_empty() => true,
            (Serial::Stdout, _) => self.context.host().standard_output(&sent)?,
            (Serial::File(name), Some(file)) => name.append(file, &sent)?,
            _ => true,
        };
        Ok(())
    }
}
