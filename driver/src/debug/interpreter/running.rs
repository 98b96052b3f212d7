//! The commands that run the machine several times over, and report what happens on the way.

use spellbound_debug::debugger::{BreakpointSpec, Debugger, Host, Stop, StopReason, Trigger};

use super::values::repeats;
use crate::debug::command::Expression;
use crate::debug::reply::{Output, Progress};
use crate::error::Result;

/// Only this many of the last steps of a command are reported.
const MAX_REPORTED_STEPS: u32 = 100;

pub fn resume(debugger: &mut Debugger<impl Host>, count: Option<Expression>, output: &mut dyn Output) -> Result<Stop> {
    for left in (0..repeats(debugger, count)?).rev() {
        let stop = debugger.resume();
        if left == 0 || stop.reason != StopReason::Breakpoint {
            return Ok(stop);
        }
        stop.hits.into_iter().for_each(|hit| output.progress(Progress::Hit(hit)));
    }
    Ok(debugger.step(0))
}

pub fn step<H: Host>(debugger: &mut Debugger<H>, count: Option<Expression>, output: &mut dyn Output) -> Result<Stop> {
    let count = repeats(debugger, count)?;
    let unreported = count.saturating_sub(MAX_REPORTED_STEPS);
    if unreported > 0 {
        output.progress(Progress::Unreported { steps: unreported });
        let stop = debugger.step(unreported.into());
        if stop.reason != StopReason::Stepped {
            return Ok(Stop { step: None, ..stop });
        }
    }
    Ok(each_step(debugger, count - unreported, |debugger| debugger.step(1), output))
}

pub fn next(debugger: &mut Debugger<impl Host>, count: Option<Expression>, output: &mut dyn Output) -> Result<Stop> {
    let count = repeats(debugger, count)?;
    Ok(each_step(debugger, count, Debugger::step_over, output))
}

fn each_step<H: Host>(
    debugger: &mut Debugger<H>,
    count: u32,
    step: fn(&mut Debugger<H>) -> Stop,
    output: &mut dyn Output,
) -> Stop {
    for left in (0..count).rev() {
        let mut stop = step(debugger);
        if let Some(report) = stop.step.take() {
            stop.hits.drain(..).for_each(|hit| output.progress(Progress::Hit(hit)));
            if left < MAX_REPORTED_STEPS {
                output.progress(Progress::Step(report));
            }
        }
        if left == 0 || stop.reason != StopReason::Stepped {
            return stop;
        }
    }
    debugger.step(0)
}

pub fn until(
    debugger: &mut Debugger<impl Host>,
    location: &str,
    condition: Option<Expression>,
    output: &mut dyn Output,
) -> Result<Stop> {
    let trigger = Trigger::Execute { place: location.into() };
    let breakpoint = debugger.add(BreakpointSpec { condition, temporary: true, ..trigger.into() })?;
    let id = breakpoint.id;
    output.progress(Progress::Breakpoint(breakpoint));
    let stop = debugger.resume();
    // A temporary breakpoint has already gone if it was hit.
    debugger.remove(id).ok();
    Ok(stop)
}
