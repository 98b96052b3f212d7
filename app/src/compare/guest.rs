//! A guest's frames, or a buffer in its memory, against a capture.

use std::path::Path;

use serde_json::{Value, json};
use spellbound_debug::why::{Blame, FrameAnalysis};
use spellbound_debug::{Past, PastError};
use spellbound_emu::Machine;
use spellbound_picture::compare::{Closest, ClosestFrame, Options};
use spellbound_picture::{Bitplanes, Image, Layout, PictureFile};

use super::{CompareOptions, as_numbers, words, write_diff};
use crate::host::context;
use crate::picture::load;
use crate::report::Report;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::Frames;
use spellbound_driver::Session;

/// Returns the exit status.
pub fn compare(
    options: &CompareOptions,
    rules: &Options,
    media: Option<&Path>,
    capture_path: &Path,
    frames: Frames,
) -> Result<u8, Error> {
    let capture = load_capture(options, capture_path)?;
    let [diff, report] = options.outputs()?;
    let (mut machine, mut session) =
        Session::start_with(context(), &options.guest.options(media), |config| config.os.windows_wait = true)?;
    crate::host::reserve_stdout(options.json);
    let (mut closest, mut past, mut address) = (Closest::new(&capture, rules), Past::new(&machine), None);
    let outcome = frames.each_with_snapshots(&mut machine, &mut session, Some(&mut past), |frame, machine| {
        if closest.offer(frame, view(options, machine)?).map_err(Error::input)? {
            address = options.address.as_ref().map(|address| address.resolve(machine)).transpose()?;
        }
        Ok(!closest.is_settled())
    });
    if session.is_interrupted() {
        return session.finish_analysis(&mut machine, outcome).map(|()| crate::signals::status());
    }
    // A guest that stops part of the way has still shown some frames.
    let best = closest.finish().map_err(Error::input)?;
    if let Some(best) = &best {
        write_diff(diff.as_ref(), &best.comparison, &best.picture)?;
        let ours = if address.is_some() { "the buffer" } else { "our frame" };
        let names = [ours.into(), capture_path.display().to_string()];
        let (mut text, mut json) = verdict(rules, best, &names, &machine);
        let mut page = report.as_ref().map(|_| Report::of_frame(&machine, best.frame));
        if let Some(page) = &mut page {
            page.add_comparison([(&names[0], &best.picture), (&names[1], &capture)], &best.comparison, &text);
        }
        let buffer = address.zip(options.planes);
        let blamed = look_back(options, &mut session.with_progress(past), best, &capture, buffer, page.as_mut());
        context().end_progress();
        if session.is_interrupted() {
            return session.finish_analysis(&mut machine, outcome).map(|()| crate::signals::status());
        }
        match &blamed {
            Ok(blamed) if !best.comparison.is_equal() => text += &blamed.to_string(),
            Ok(_) => {}
            Err(error) => streams::say(format_args!("the frame's blits cannot be named: {error}")),
        }
        let blamed = blamed.unwrap_or_default();
        (json["blits"], json["other_writers"]) = (json!(blamed.blits), json!(blamed.others));
        options.print(text, &json)?;
        page.zip(report).map_or(Ok(()), |(page, file)| page.write(&file))?;
    }
    let signalled = session.finish(&mut machine, outcome).map(|()| crate::signals::status())?;
    Ok(signalled.max((!best.is_some_and(|best| best.comparison.is_equal())).into()))
}

/// Finds who wrote the pixels that differ, and adds the frame's making to the report.
fn look_back(
    options: &CompareOptions,
    past: &mut Past,
    best: &ClosestFrame,
    capture: &Image,
    buffer: Option<(u32, Bitplanes)>,
    page: Option<&mut Report>,
) -> Result<Blame, PastError> {
    if best.comparison.is_equal() && (page.is_none() || buffer.is_some()) {
        return Ok(Blame::default());
    } else if let Some(buffer) = buffer {
        let indices = options.by_indices().then_some([&best.picture, capture]);
        let blamed = Blame::of_buffer(past, best.frame, buffer, &best.comparison, indices)?;
        page.into_iter().for_each(|page| page.add_note(blamed.to_string()));
        return Ok(blamed);
    }
    let study = FrameAnalysis::of(past, best.frame, Some((&best.comparison, capture)))?;
    if let Some(page) = page {
        page.add_study(&study, &study.replay(past, best.frame)?);
    }
    Ok(study.blame)
}

/// Beside a buffer, --planes describes the guest's side, so a port's raw file of the right length is chunky.
fn load_capture(options: &CompareOptions, path: &Path) -> Result<Image, Error> {
    if let Some((width, height, depth)) = options.address.as_ref().and(options.planes).map(|it| it.dimensions()) {
        let is_chunky = path.metadata().is_ok_and(|file| file.len() == (width * height) as u64);
        if is_chunky && options.by_indices() && !PictureFile::recognises(&load::head(path)) {
            return Ok(as_numbers(&load::indices(path, Bitplanes::new(width, height, depth, Layout::Chunky).ok())?));
        }
    }
    options.load(path)
}

fn view(options: &CompareOptions, machine: &Machine) -> Result<Image, Error> {
    let Some((address, shape)) = options.address.as_ref().zip(options.planes) else {
        return Ok(spellbound_debug::screenshot(&machine.picture()));
    };
    let indexed = address.read(machine, shape)?;
    Ok(if options.by_indices() { as_numbers(&indexed) } else { indexed.to_image(options.palette.as_ref()) })
}

fn verdict(rules: &Options, best: &ClosestFrame, names: &[String; 2], machine: &Machine) -> (String, Value) {
    let mut text = words::text(&best.comparison, names, rules);
    text += &format!("closest frame: {}", best.frame);
    if best.last_frame > best.frame {
        text += &format!(", unchanged until frame {}", best.last_frame);
    }
    let stubs: Vec<String> = machine.stubbed_calls().iter().map(ToString::to_string).collect();
    if !stubs.is_empty() {
        text += "\nthe run used stubs in place of missing OS functions";
    }
    let mut json = words::json(&best.comparison);
    (json["frame"], json["last_frame"], json["stubs"]) = (json!(best.frame), json!(best.last_frame), json!(stubs));
    (text + "\n", json)
}
