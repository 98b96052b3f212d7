//! Choosing among a recording's calls.

use std::ops::RangeInclusive;

use clap::Args;
use spellbound_debug::calls::{Call, Recording};

use spellbound_driver::Error;
use spellbound_driver::Frames;

#[derive(Args)]
pub struct Choice {
    /// Only the call with this number, or these calls
    #[arg(long, alias = "calls", value_name = "N|A..B", value_parser = numbers)]
    call: Option<RangeInclusive<usize>>,
    /// Only the calls that began in this frame, or in these
    #[arg(long, alias = "frames", value_name = "N|A..B")]
    frame: Option<Frames>,
    /// Only the calls of this function or library, such as tridee.library:-60
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
}

fn numbers(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let Frames { first, last } =
        text.parse().map_err(|_| "write a call's number, or the first and last, such as 3..9")?;
    let index = |number| usize::try_from(number).unwrap_or(usize::MAX);
    Ok(index(first)..=index(last))
}

/// By its vector, its location, its symbol or its library, with or without `.library`.
pub fn is_named(call: &Call, name: &str) -> bool {
    let plain = |text: &str| text.to_lowercase().replace(".library", "");
    let module = call.function.split([':', '+']).next().unwrap_or_default();
    let symbols = call.name.iter().flat_map(|symbol| [symbol.clone(), format!("{module}:{symbol}")]);
    let mut names = symbols.chain([&call.function, &call.location, module].map(String::from));
    names.any(|it| plain(&it) == plain(name))
}

impl Choice {
    /// There is at least one.
    pub fn of<'a>(&self, recording: &'a Recording) -> Result<Vec<&'a Call>, Error> {
        let is_chosen = |call: &&Call| {
            self.call.as_ref().is_none_or(|numbers| numbers.contains(&call.id))
                && self.frame.is_none_or(|frames| (frames.first..=frames.last).contains(&call.frame))
                && self.function.as_ref().is_none_or(|name| is_named(call, name))
        };
        let chosen: Vec<_> = recording.calls.iter().filter(is_chosen).collect();
        match (recording.calls.first(), recording.calls.last()) {
            _ if !chosen.is_empty() => Ok(chosen),
            (Some(first), Some(last)) => Err(Error::input(format!(
                "no such call is recorded: calls 0..{} began in frames {}..{}, and \"spellbound calls\" lists them",
                last.id, first.frame, last.frame
            ))),
            _ => Err(Error::input("the recording has no calls")),
        }
    }
}
