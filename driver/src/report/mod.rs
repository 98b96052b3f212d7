//! The report: one HTML file that needs nothing else.
//!
//! Nothing from a file name or from the guest is put into markup. It all travels as JSON, in the types below, and
//! `page.js` shows it as text. Long lists have tuples in place of objects, to keep the file small.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use spellbound_debug::blits::BlitRecord;
use spellbound_debug::why::{FrameAnalysis, Provenance, Replay, ReplayStep, Suspect};
use spellbound_emu::{Layer, Machine, SlotOwner};
use spellbound_picture::Image;
use spellbound_picture::compare::Comparison;

use crate::error::Result;
use crate::output::OutputFile;

const PAGE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");
const MAX_SUSPECTS: usize = 20;

/// What the page's script is given.
#[derive(Serialize)]
pub struct Report {
    title: String,
    notes: Vec<String>,
    pictures: Vec<Figure>,
    #[serde(rename = "study", skip_serializing_if = "Option::is_none")]
    analysis: Option<Analysis>,
}

#[derive(Serialize)]
struct Figure {
    caption: String,
    source: DataUrl,
    /// It has the coordinates of our frame, so pointing at it can explain a pixel.
    ours: bool,
}

#[derive(Serialize)]
struct Analysis {
    /// The first and last frames that are replayed.
    frames: [u64; 2],
    /// Each writer's blit number and description.
    writers: Vec<(Option<u64>, String)>,
    #[serde(rename = "stories")]
    provenances: Vec<ProvenanceRow>,
    /// Each suspect's blit number, description, differing pixels and pixels in all.
    suspects: Vec<(Option<u64>, String, usize, usize)>,
    /// Each blit, with three numbers for each run of cells that it changed: the first cell, the count and the colour.
    #[serde(rename = "stages")]
    steps: Vec<(BlitRecord, Vec<u32>)>,
    /// For each line, a letter for the owner of each DMA slot.
    slots: Vec<String>,
    maps: Maps,
}

/// The layer, colour index, drawing blit and chains of writers of a [`Provenance`].
type ProvenanceRow = (String, u8, Option<u64>, Vec<Vec<u32>>);

/// Pictures that have a number or a colour for each pixel of the frame.
#[derive(Serialize)]
struct Maps {
    #[serde(rename = "story")]
    provenance: DataUrl,
    cell: DataUrl,
    start: DataUrl,
    end: DataUrl,
    overdraw: DataUrl,
}

#[derive(Serialize)]
struct DataUrl(String);

impl DataUrl {
    fn of(image: &Image) -> Self {
        Self(format!("data:image/png;base64,{}", STANDARD.encode(image.to_png())))
    }
}

impl Report {
    pub fn new(title: String) -> Self {
        Self { title, notes: Vec::new(), pictures: Vec::new(), analysis: None }
    }

    pub fn of_frame(machine: &Machine, frame: u64) -> Self {
        let mut report = Self::new(format!("{}, frame {frame}", machine.media().map_or("ROM", |media| media.name())));
        report.notes.extend(machine.stubbed_calls().iter().map(|call| format!("This run used a stub: {call}")));
        report
    }

    pub fn add_note(&mut self, text: String) {
        self.notes.push(text);
    }

    /// Shows the second picture, the first and their difference side by side, under the verdict.
    pub fn add_comparison(&mut self, [first, second]: [(&str, &Image); 2], found: &Comparison, verdict: &str) {
        let difference = ("The difference, in red", &found.diff(first.1));
        for ((caption, image), ours) in [(second, false), (first, true), (difference, true)] {
            self.pictures.push(Figure { caption: caption.into(), source: DataUrl::of(image), ours });
        }
        self.add_note(verdict.trim_end().into());
    }

    /// Adds the frame's blits, the writers of each of its pixels, its overdraw and its DMA slots.
    pub fn add_analysis(&mut self, analysis: &FrameAnalysis, replay: Replay) {
        let (provenances, provenance_map) = analysis.provenances();
        let provenance = |it: Provenance| (layer_name(it.layer), it.index, it.drawn_by, it.chains);
        let suspect = |it: &Suspect| (it.writer.blit_id(), it.writer.to_string(), it.differing, it.pixels);
        let step = |ReplayStep { blit, changes, .. }| {
            (blit, changes.iter().flat_map(|(cells, colour)| [cells.start, cells.end - cells.start, *colour]).collect())
        };
        self.analysis = Some(Analysis {
            frames: [*replay.frames.start(), *replay.frames.end()],
            writers: analysis.writers().iter().map(|writer| (writer.blit_id(), writer.to_string())).collect(),
            provenances: provenances.into_iter().map(provenance).collect(),
            suspects: analysis.blame.blits.iter().take(MAX_SUSPECTS).map(suspect).collect(),
            steps: replay.steps.into_iter().map(step).collect(),
            slots: analysis.slots().iter().map(|line| line.iter().map(slot_letter).collect()).collect(),
            maps: Maps {
                provenance: DataUrl::of(&provenance_map),
                cell: DataUrl::of(&analysis.cell_map()),
                start: DataUrl::of(&replay.start),
                end: DataUrl::of(&analysis.picture()),
                overdraw: DataUrl::of(&replay.overdraw),
            },
        });
    }

    pub fn write(&self, file: &OutputFile) -> Result<()> {
        // With no "<" in it, the JSON cannot end its element.
        let data = serde_json::to_string(self).map_err(|error| file.failure(error))?.replace('<', "\\u003c");
        file.write(PAGE.replace("{{script}}", SCRIPT).replace("{{data}}", &data).as_bytes()).map(drop)
    }
}

fn layer_name(layer: Layer) -> String {
    match layer {
        Layer::Sprite(number) => format!("sprite {number}"),
        Layer::Playfield => "playfield".into(),
        _ => "border".into(),
    }
}

/// These are the keys of `OWNERS` in `page.js`.
fn slot_letter(owner: &SlotOwner) -> char {
    match owner {
        SlotOwner::Refresh => 'r',
        SlotOwner::Disk => 'd',
        SlotOwner::Audio => 'a',
        SlotOwner::Sprite => 's',
        SlotOwner::Bitplane => 'p',
        SlotOwner::Copper => 'c',
        SlotOwner::Blitter => 'b',
        SlotOwner::Cpu => 'u',
        _ => '.',
    }
}
