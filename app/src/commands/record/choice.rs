//! The arguments by which `calls` and `replay` choose calls.

use std::ops::RangeInclusive;

use clap::Args;
use spellbound_driver::Frames;
use spellbound_driver::record::Choice;

#[derive(Args)]
pub struct ChoiceArgs {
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

impl From<ChoiceArgs> for Choice {
    fn from(ChoiceArgs { call, frame, function }: ChoiceArgs) -> Self {
        Self { calls: call, frames: frame, function }
    }
}

fn numbers(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let Frames { first, last } =
        text.parse().map_err(|_| "write a call's number, or the first and last, such as 3..9")?;
    let index = |number| usize::try_from(number).unwrap_or(usize::MAX);
    Ok(index(first)..=index(last))
}
