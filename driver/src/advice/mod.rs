//! The words for faults, notices and state errors, with the settings that get past them.
//!
//! The crates below name no setting, since each front end spells them in its own way. They give an [`Advice`], and this
//! module words it through the [`Context`]. A new piece of advice is a variant of that enum and an arm in `words.rs`.

mod ending;
mod words;

use spellbound_emu::{Advice, BadOption, Event, Fault, FaultKind, StateError};
use spellbound_media::text::printable;

pub use self::ending::ending;
use crate::context::Context;
use crate::error::Error;
use crate::setting::Setting;

/// A message, followed by the ways past what it tells of.
pub fn advised(context: &Context, message: &str, advice: &[Advice]) -> String {
    printable(&advice.iter().fold(message.into(), |text: String, advice| text + &words::of(context, advice)))
}

/// A fault and the ways past it.
pub fn fault(context: &Context, fault: &Fault) -> String {
    let setting = match fault.kind() {
        FaultKind::BadOption(option) => bad_setting(context, option),
        _ => None,
    };
    let message = setting.map_or_else(|| fault.to_string(), |setting| format!("{setting}: {}", fault.cause()));
    advised(context, &message, fault.advice())
}

/// The error of a job that a fault has ended.
pub fn error(context: &Context, fault: &Fault) -> Error {
    let message = self::fault(context, fault);
    match fault.kind() {
        FaultKind::Refused => Error::Modified(message),
        _ if fault.is_bad_input() => Error::Input(message),
        _ => Error::Guest { message, fault: Some(Box::new(fault.clone())) },
    }
}

/// The events with each [`Event::Advice`] worded, and joined to its notice.
pub fn events(context: &Context, events: Vec<Event>) -> Vec<Event> {
    let mut joined = Vec::with_capacity(events.len());
    for event in events {
        match (event, joined.last_mut()) {
            (Event::Advice(advice), Some(Event::Notice(notice))) => *notice = advised(context, notice, &advice),
            (event, _) => joined.push(event),
        }
    }
    joined
}

/// Why a state cannot be loaded, and what to do about it.
pub fn state_error(context: &Context, error: &StateError) -> String {
    let name = |setting| context.setting(setting);
    match error {
        StateError::NotAState => format!("{error}; make one with {}", name(Setting::SaveState)),
        StateError::OtherRom => format!("{error}; give the same {} and {}", name(Setting::Rom), name(Setting::ExtRom)),
        StateError::NeedsNoRom => format!("{error}; leave {} out", name(Setting::Rom)),
        _ => error.to_string(),
    }
}

/// The setting as the user gave it.
fn bad_setting(context: &Context, option: &BadOption) -> Option<String> {
    Some(match option {
        BadOption::Stub(module, lvo) => context.setting_as(Setting::Stub, format_args!("{module}:{lvo}")),
        BadOption::Assign(name, path) => context.setting_as(Setting::Assign, format_args!("{name}={path}")),
        BadOption::Start(path) => context.setting_as(Setting::Start, path),
        BadOption::Builtin(name) => context.setting_as(Setting::Builtin, name),
        _ => return None,
    })
}
