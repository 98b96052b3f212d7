//! A guest's frames, or a buffer in its memory, against a capture.

use std::fmt::Write;
use std::path::Path;

use serde::Serialize;
use spellbound_debug::expression::Environment;
use spellbound_debug::why::{Blame, FrameAnalysis};
use spellbound_debug::{Past, PastError, screenshot};
use spellbound_emu::Machine;
use spellbound_picture::compare::{Closest, ClosestFrame, Options};
use spellbound_picture::{Bitplanes, Image, Layout};

use super::request::{Outputs, Request};
use super::summary::Summary;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::frames::Frames;
use crate::picture::{Address, is_picture, load};
use crate::report::Report;
use crate::session::Session;
use crate::setting::Setting;

/// The frame that came closest to a capture.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FrameComparison {
    /// Its number. Of several that are as close, it is the first.
    pub frame: u64,
    /// The last frame of the unbroken run that shows the same picture.
    pub last_frame: u64,
    /// How it compares. The capture is the second picture.
    #[serde(flatten)]
    pub summary: Summary,
    /// The blits and instructions that wrote the pixels that differ.
    #[serde(flatten)]
    pub blame: Blame,
    /// False if the frame is equal, or if its writers could not be traced. `blame` is then empty.
    #[serde(skip)]
    pub is_blamed: bool,
    /// The missing OS functions for which the run used stubs.
    pub stubs: Vec<String>,
}

impl FrameComparison {
    /// As [`Summary::describe`], with the frame and the writers that are to blame.
    pub fn describe(&self, context: &Context) -> String {
        let mut text = format!("{}closest frame: {}", self.summary.describe(context), self.frame);
        if self.last_frame > self.frame {
            _ = write!(text, ", unchanged until frame {}", self.last_frame);
        }
        text.push('\n');
        if !self.stubs.is_empty() {
            text += "the run used stubs in place of missing OS functions\n";
        }
        if self.is_blamed {
            text += &self.blame.to_string();
        }
        text
    }
}

/// A search of a guest's frames for the one that is closest to a capture.
pub struct FrameSearch {
    request: Request,
    options: Options,
    capture: Image,
    capture_name: String,
    /// The bitplanes that are compared in place of the display.
    buffer: Option<(Address, Bitplanes)>,
    outputs: Outputs,
}

impl FrameSearch {
    /// Loads the capture and checks the output files. With an `address`, the request's `planes` there are compared in
    /// place of the display.
    pub fn new(context: &Context, request: &Request, capture: &Path, address: Option<Address>) -> Result<Self> {
        let [palette, planes, at] = [Setting::Palette, Setting::Planes, Setting::Address].map(|it| context.setting(it));
        let buffer = match (address, request.planes) {
            (Some(address), Some(shape)) => Some((address, shape)),
            (Some(_), None) => return Err(Error::input(format!("{at} needs {planes}"))),
            (None, _) if request.compares_indices() => {
                let cause = format!("a frame has colours, not indices; give {palette}, or {at} for a buffer");
                return Err(Error::input(cause));
            }
            (None, _) => None,
        };
        Ok(Self {
            request: request.clone(),
            options: request.options(context)?,
            capture: load_capture(context, request, capture, buffer.as_ref().map(|&(_, shape)| shape))?,
            capture_name: capture.display().to_string(),
            buffer,
            outputs: request.check_outputs(context)?,
        })
    }

    /// Runs the guest through these frames, or until one is equal, and writes the files of the closest.
    ///
    /// A guest that stops part of the way has still shown some frames, so there may be both a result and an error.
    /// There is neither if the user interrupts.
    pub fn run(
        self,
        session: &mut Session,
        machine: &mut Machine,
        frames: Frames,
    ) -> (Option<FrameComparison>, Result<()>) {
        let context = session.context().clone();
        let environment = Environment::new(session.notes());
        let (mut closest, mut past, mut buffer) =
            (Closest::new(&self.capture, &self.options), Past::new(machine), None);
        let outcome = frames.each_with_snapshots(machine, session, Some(&mut past), |frame, machine| {
            let scope = environment.scope(machine);
            let picture = match &self.buffer {
                Some((address, shape)) => self.request.image_of(&address.read(&context, scope, *shape)?),
                None => screenshot(&machine.picture()),
            };
            if closest.offer(frame, picture).map_err(Error::input)?
                && let Some((address, shape)) = &self.buffer
            {
                buffer = Some((address.resolve(&context, scope)?, *shape));
            }
            Ok(!closest.is_settled())
        });
        if session.is_interrupted() {
            return (None, outcome);
        }
        let best = match closest.finish() {
            Ok(Some(best)) => best,
            Ok(None) => return (None, outcome),
            Err(error) => return (None, Err(Error::input(error))),
        };
        if let Err(error) = self.outputs.write_diff(&best.comparison, &best.picture) {
            return (None, Err(error));
        }
        let Some((found, page)) = self.describe(session, machine, past, &best, buffer) else { return (None, outcome) };
        let written = page.zip(self.outputs.report.as_ref()).map_or(Ok(()), |(page, file)| page.write(file));
        (Some(found), written.and(outcome))
    }

    /// Makes the result, and the report if one is wanted. Gives nothing if the user interrupts.
    fn describe(
        &self,
        session: &Session,
        machine: &Machine,
        past: Past,
        best: &ClosestFrame,
        buffer: Option<(u32, Bitplanes)>,
    ) -> Option<(FrameComparison, Option<Report>)> {
        let context = session.context();
        let names = [if buffer.is_some() { "the buffer" } else { "our frame" }, &self.capture_name];
        let mut found = FrameComparison {
            frame: best.frame,
            last_frame: best.last_frame,
            summary: Summary::new(&best.comparison, &self.options, names),
            blame: Blame::default(),
            is_blamed: false,
            stubs: machine.stubbed_calls().iter().map(ToString::to_string).collect(),
        };
        let mut page = self.outputs.report.as_ref().map(|_| Report::of_frame(machine, best.frame));
        if let Some(page) = &mut page {
            let pictures = [(names[0], &best.picture), (names[1], &self.capture)];
            page.add_comparison(pictures, &best.comparison, &found.describe(context));
        }
        let blame = self.trace(&mut session.with_progress(past), best, buffer, page.as_mut());
        context.end_progress();
        match blame {
            _ if session.is_interrupted() => return None,
            Ok(blame) => (found.blame, found.is_blamed) = (blame, !found.summary.equal),
            Err(error) => context.notice(format_args!("the frame's blits cannot be named: {error}")),
        }
        Some((found, page))
    }

    /// Finds the writers of the pixels that differ, and adds how the frame was made to the report.
    fn trace(
        &self,
        past: &mut Past,
        best: &ClosestFrame,
        buffer: Option<(u32, Bitplanes)>,
        page: Option<&mut Report>,
    ) -> Result<Blame, PastError> {
        if best.comparison.is_equal() && (page.is_none() || buffer.is_some()) {
            return Ok(Blame::default());
        } else if let Some(buffer) = buffer {
            let indices = self.request.compares_indices().then_some([&best.picture, &self.capture]);
            let blame = Blame::of_buffer(past, best.frame, buffer, &best.comparison, indices)?;
            page.into_iter().for_each(|page| page.add_note(blame.to_string()));
            return Ok(blame);
        }
        let analysis = FrameAnalysis::of(past, best.frame, Some((&best.comparison, &self.capture)))?;
        if let Some(page) = page {
            page.add_analysis(&analysis, analysis.replay(past, best.frame)?);
        }
        Ok(analysis.blame)
    }
}

/// A buffer's shape describes the guest's side. So a raw capture that has a byte for each pixel is read as chunky, even
/// if the buffer's eight planes would have the same length.
fn load_capture(context: &Context, request: &Request, path: &Path, buffer: Option<Bitplanes>) -> Result<Image> {
    if let Some((width, height, depth)) = buffer.map(|shape| shape.dimensions())
        && path.metadata().is_ok_and(|file| file.len() == (width * height) as u64)
        && request.compares_indices()
        && !is_picture(context, path)
    {
        let chunky = Bitplanes::new(width, height, depth, Layout::Chunky).ok();
        return Ok(request.image_of(&load::indices(context, path, chunky)?));
    }
    request.load(context, path)
}
