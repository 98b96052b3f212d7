//! A frame that is on show, against a capture, for a front end that draws the result itself.

use std::path::Path;

use spellbound_debug::debugger::{Debugger, Host};
use spellbound_debug::screenshot;
use spellbound_picture::Image;
use spellbound_picture::compare::{Closest, Comparison, compare};

use super::request::Request;
use super::summary::Summary;
use crate::context::Context;
use crate::error::{Error, Result};

/// A capture, laid over one of our frames.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overlay {
    /// The capture as it was loaded.
    pub capture: Image,
    /// How the two compare.
    pub comparison: Comparison,
    /// The same, to be put in words.
    pub summary: Summary,
    /// The capture at the frame's size and place, black where it shows nothing.
    pub aligned: Image,
    /// The frame in grey, with the differences in red.
    pub difference: Image,
}

/// Loads a capture and compares a frame with it. The request's output files are not written.
pub fn overlay(context: &Context, request: &Request, frame: &Image, path: &Path) -> Result<Overlay> {
    let (options, capture) = (request.options(context)?, request.load(context, path)?);
    let comparison = compare(frame, &capture, &options).map_err(Error::input)?;
    let (width, height) = (frame.width(), frame.height());
    let theirs = |at: usize| comparison.counterpart(&capture, at % width, at / width).unwrap_or(0);
    let aligned = Image::new(width, height, (0..width * height).map(theirs).collect()).map_err(Error::input)?;
    let summary = Summary::new(&comparison, &options, ["our frame", "the capture"]);
    Ok(Overlay { difference: comparison.diff(frame), capture, comparison, summary, aligned })
}

/// Takes a debugger to the end of the frame of its timeline that is closest to a capture. `goes_on` is asked after each
/// frame. Once it says no, the debugger goes back to where it was.
pub fn seek_closest(
    context: &Context,
    request: &Request,
    path: &Path,
    debugger: &mut Debugger<impl Host>,
    mut goes_on: impl FnMut() -> bool,
) -> Result<()> {
    let (options, capture) = (request.options(context)?, request.load(context, path)?);
    let (timeline, present) = (debugger.timeline(), debugger.machine().moment());
    let mut closest = Closest::new(&capture, &options);
    let mut searched = Ok(false);
    for frames in timeline.first.max(1)..=timeline.last {
        debugger.seek_frame(frames);
        searched = closest.offer(frames, screenshot(&debugger.machine().picture()));
        if searched.is_err() || closest.is_settled() {
            break;
        } else if !goes_on() {
            debugger.seek(present);
            return Ok(());
        }
    }
    let best = searched.and_then(|_| closest.finish());
    match &best {
        Ok(Some(best)) => debugger.seek_frame(best.frame),
        _ => debugger.seek(present),
    }
    best.map(drop).map_err(Error::input)
}
