//! Why a pixel of a frame has its colour.
//!
//! ```
//! use spellbound_driver::{Context, Options, Session, why};
//!
//! let (mut machine, mut session) = Session::start_analysis(&Context::default(), &Options::new("demo"))?;
//! let found = why::explain(&mut session, &mut machine, 3, [376, 200])?;
//! assert!(found.explanation.summary().starts_with("pixel 376,200 of frame 3"));
//! session.finish_analysis(&mut machine, Ok(()))?;
//! # Ok::<(), spellbound_driver::Error>(())
//! ```

use serde::Serialize;
use spellbound_debug::Past;
use spellbound_debug::why::{self, Explanation};
use spellbound_emu::Machine;

use crate::error::{Error, Result};
use crate::frames::Frames;
use crate::session::Session;

/// The result of [`explain`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PixelReport {
    /// The writes behind the pixel.
    #[serde(flatten)]
    pub explanation: Explanation,
    /// The missing OS functions for which the run used stubs.
    pub stubs: Vec<String>,
}

/// Runs the guest to the end of a frame, and explains a pixel of it. Writes from before this call are not known.
pub fn explain(session: &mut Session, machine: &mut Machine, frame: u64, [x, y]: [usize; 2]) -> Result<PixelReport> {
    let mut past = Past::new(machine);
    Frames::only(frame).each_with_snapshots(machine, session, Some(&mut past), |_, _| Ok(true))?;
    let explanation = why::explain(&mut session.with_progress(past), frame, x, y);
    session.context().end_progress();
    let stubs = machine.stubbed_calls().iter().map(ToString::to_string).collect();
    Ok(PixelReport { explanation: explanation.map_err(Error::input)?, stubs })
}
