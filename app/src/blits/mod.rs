//! `spellbound blits`: the blits of some frames, and one of them as a test case.

mod case;
pub mod entry;

use std::path::PathBuf;

use clap::Args;
use spellbound_debug::Past;
use spellbound_debug::blits::{BlitLog, BlitRecord};
use spellbound_debug::why::FrameAnalysis;
use spellbound_emu::{Machine, Step};

use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::report::Report;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::Frames;
use spellbound_driver::Session;
use spellbound_driver::Setting;
use spellbound_driver::output::{Kind, OutputFile};

/// How long the last blit is waited for. One whose DMA is off never ends.
const MOST_EXTRA_FRAMES: u64 = 50;
const BUFFER: usize = 1 << 16;

#[derive(Args)]
#[command(after_help = "\
Examples:
  spellbound blits demo --frames 200..201
  spellbound blits demo --frames 200..203 --report blits.html
  spellbound blits demo --frames 200..201 --blit 14990 --export case.json
  spellbound blits --replay case.json

Exit status: 0 done, 1 a replayed blit gave another result, 2 bad usage or bad input, 3 the guest cannot go on.")]
pub struct BlitsOptions {
    /// A disc, a floppy, a folder, a program or the word demo
    #[arg(required_unless_present_any = ["rom", "replay"])]
    media: Option<PathBuf>,
    /// List the blits that start in these frames; they count from 0, and B is included
    #[arg(long, value_name = "A..B", required_unless_present = "replay")]
    frames: Option<Frames>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Add the words that each blit read and wrote, before and after
    #[arg(long)]
    data: bool,
    /// List only the blit with this number
    #[arg(long, value_name = "ID")]
    blit: Option<u64>,
    /// Write that blit and its data as a test case
    #[arg(long, value_name = "FILE.json", requires = "blit")]
    export: Option<PathBuf>,
    /// Run a test case by itself, and check its result
    #[arg(long, value_name = "FILE.json", conflicts_with_all = ["media", "frames", "data", "blit", "report", "rom"])]
    replay: Option<PathBuf>,
    /// Write a page that replays the last frame blit by blit
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten, next_help_heading = "The guest")]
    guest: GuestArgs,
}

/// Writes entries as they come, so that memory does not grow with the range.
struct Listing<'a> {
    options: &'a BlitsOptions,
    /// Blits from this one on started after the last frame.
    end: u64,
    text: String,
    count: u64,
    chosen: Option<BlitRecord>,
    is_read: bool,
}

/// Returns the exit status.
pub fn blits(options: &BlitsOptions) -> Result<u8, Error> {
    let Some(frames) = options.frames else {
        return options.replay.as_deref().map_or(Ok(0), |path| case::replay(path, options.json));
    };
    let export = OutputFile::check_option(context(), options.export.as_deref(), Kind::BlitCase, Setting::Export)?;
    let report = OutputFile::check_option(context(), options.report.as_deref(), Kind::Report, Setting::Report)?;
    let (mut machine, mut session) =
        Session::start_with(context(), &options.guest.options(options.media.as_deref()), |config| {
            config.os.windows_wait = true
        })?;
    if machine.frames() > frames.last {
        let (next, last) = (machine.frames(), frames.last);
        return Err(Error::input(format!("the state goes on from frame {next}, which is after {last}")));
    } else if machine.frames() > frames.first {
        streams::say(format_args!(
            "warning: the state goes on from frame {}, so the list starts there",
            machine.frames()
        ));
    }
    crate::host::reserve_stdout(options.json);
    let mut past = report.is_some().then(|| Past::new(&machine));
    let mut listing = Listing { options, end: u64::MAX, text: String::new(), count: 0, chosen: None, is_read: true };
    let mut log = if options.data || export.is_some() { BlitLog::with_memory() } else { BlitLog::default() };
    let mut outcome = Ok(());
    while outcome.is_ok() && machine.frames() <= frames.last && !session.is_interrupted() {
        let frame = machine.frames();
        if frame >= frames.first {
            machine.observe(log.watch());
        }
        outcome = session.run_frame_with(&mut machine, |machine, step| listing.note(&mut log, machine, step, frame));
        past.iter_mut().for_each(|past| past.note(&machine));
        if listing.text.len() >= if options.json { BUFFER } else { 1 } {
            context().end_progress();
            listing.flush()?;
        } else if options.json || listing.count == 0 || options.blit.is_some() {
            context().show_progress("running", frame, frames.last.max(1));
        }
        if !listing.is_read && export.is_none() && report.is_none() {
            break;
        }
    }
    context().end_progress();
    listing.finish(log, &machine, !session.is_interrupted())?;

    let mut write_files = || {
        if let Some(id) = options.blit.filter(|_| listing.chosen.is_none()) {
            return Err(Error::input(format!("blit {id} does not start in frames {}..{}", frames.first, frames.last)));
        }
        if let Some((file, blit)) = export.as_ref().zip(listing.chosen.as_ref()) {
            case::export(file, machine.model(), blit)?;
        }
        let Some((file, past)) = report.as_ref().zip(past.take()) else { return Ok(()) };
        let mut past = session.with_progress(past);
        let study = FrameAnalysis::of(&mut past, frames.last, None).map_err(Error::input)?;
        let replay = study.replay(&mut past, frames.first).map_err(Error::input)?;
        let mut page = Report::of_frame(&machine, frames.last);
        page.add_study(&study, &replay);
        page.write(file)
    };
    let outcome = outcome.and_then(|()| if session.is_interrupted() { Ok(()) } else { write_files() });
    session.finish_analysis(&mut machine, outcome).map(|()| crate::signals::status())
}

impl Listing<'_> {
    fn note(&mut self, log: &mut BlitLog, machine: &mut Machine, step: &Step, frame: u64) {
        log.note(machine, step, frame, |blit| self.add(blit));
    }

    fn add(&mut self, mut blit: BlitRecord) {
        let id = blit.started.blit.id;
        if id >= self.end || self.options.blit.is_some_and(|chosen| chosen != id) {
            return;
        }
        match (self.options.json, self.count) {
            (true, 0) => self.text.push_str("[\n"),
            (true, _) => self.text.push_str(",\n"),
            (false, 0) => self.text.push_str(entry::HEADING),
            (false, _) => {}
        }
        self.chosen = self.options.blit.map(|_| blit.clone());
        blit.memory.take_if(|_| !self.options.data);
        match self.options.json {
            true => self.text += &serde_json::to_string(&blit).expect("a record has only string keys"),
            false => entry::write_line(&mut self.text, &blit).expect("a string takes every write"),
        }
        self.count += 1;
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.is_read = self.is_read && (self.text.is_empty() || streams::print(self.text.as_bytes())?);
        self.text.clear();
        Ok(())
    }

    /// The last blit ends in a copy of the machine, so that the run's own files are of the last frame.
    fn finish(&mut self, mut log: BlitLog, machine: &Machine, is_whole: bool) -> Result<(), Error> {
        self.end = machine.blits();
        let mut copy = machine.clone();
        while log.first_open().is_some_and(|id| id < self.end) && copy.frames() < machine.frames() + MOST_EXTRA_FRAMES {
            let frame = copy.frames();
            let Ok(step) = copy.advance() else { break };
            self.note(&mut log, &mut copy, &step, frame);
        }
        log.finish().for_each(|blit| self.add(blit));
        self.text.push_str(match (self.options.json, self.count) {
            (true, 0) => "[]\n",
            (true, _) => "\n]\n",
            (false, 0) if is_whole => "no blits\n",
            (false, _) => "",
        });
        self.flush()
    }
}
