//! The report: one HTML file that needs nothing else.
//!
//! Nothing from a file name or from the guest is put into markup. It all travels as JSON, and the script shows it as text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use spellbound_debug::why::{FrameAnalysis, Provenance, Replay, ReplayStep, Suspect};
use spellbound_emu::{Layer, Machine, SlotOwner};
use spellbound_picture::Image;
use spellbound_picture::compare::Comparison;

use spellbound_driver::Error;
use spellbound_driver::output::OutputFile;

const PAGE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");

/// What the page's script is given.
pub struct Report(Value);

fn picture(image: &Image) -> Value {
    format!("data:image/png;base64,{}", STANDARD.encode(image.to_png())).into()
}

impl Report {
    pub fn new(title: String) -> Self {
        Self(json!({"title": title, "pictures": [], "notes": []}))
    }

    pub fn of_frame(machine: &Machine, frame: u64) -> Self {
        let mut report = Self::new(format!("{}, frame {frame}", machine.media().map_or("ROM", |media| media.name())));
        machine.stubbed_calls().iter().for_each(|call| report.add_note(format!("This run used a stub: {call}")));
        report
    }

    pub fn add_note(&mut self, text: String) {
        self.push("notes", text.into());
    }

    /// The second picture, the first and their difference, side by side. With a study, the last two answer the pointer.
    pub fn add_comparison(&mut self, [first, second]: [(&str, &Image); 2], found: &Comparison, verdict: &str) {
        let difference = ("The difference, in red", &found.diff(first.1));
        for ((caption, image), is_ours) in [(second, false), (first, true), (difference, true)] {
            self.push("pictures", json!({"caption": caption, "source": picture(image), "ours": is_ours}));
        }
        self.add_note(verdict.trim_end().into());
    }

    pub fn add_study(&mut self, study: &FrameAnalysis, replay: &Replay) {
        let (stories, story_map) = study.provenances();
        let story = |it: &Provenance| json!([layer_name(it.layer), it.index, it.drawn_by, it.chains]);
        let suspect = |it: &Suspect| json!([it.writer.blit_id(), it.writer.to_string(), it.differing, it.pixels]);
        self.0["study"] = json!({
            "frames": [replay.frames.start(), replay.frames.end()],
            "writers": study.writers().iter().map(|it| json!([it.blit_id(), it.to_string()])).collect::<Value>(),
            "stories": stories.iter().map(story).collect::<Value>(),
            "suspects": study.blame.blits.iter().take(20).map(suspect).collect::<Value>(),
            "stages": replay.steps.iter().map(stage).collect::<Value>(),
            "slots": study.slots().iter().map(|line| line.iter().map(letter).collect::<String>()).collect::<Value>(),
            "maps": {
                "story": picture(&story_map),
                "cell": picture(&study.cell_map()),
                "start": picture(&replay.start),
                "end": picture(&study.picture()),
                "overdraw": picture(&replay.overdraw),
            },
        });
    }

    pub fn write(&self, file: &OutputFile) -> Result<(), Error> {
        // With no "<" in it, the JSON cannot end its element.
        let data = self.0.to_string().replace('<', "\\u003c");
        file.write(PAGE.replace("{{script}}", SCRIPT).replace("{{data}}", &data).as_bytes()).map(drop)
    }

    fn push(&mut self, list: &str, item: Value) {
        if let Some(list) = self.0[list].as_array_mut() {
            list.push(item);
        }
    }
}

/// The blit, and its changes as first cell, count and colour.
fn stage(ReplayStep { blit, changes, .. }: &ReplayStep) -> Value {
    let changes = changes.iter().flat_map(|(cells, colour)| [cells.start, cells.end - cells.start, *colour]);
    Value::Array(vec![json!(blit), changes.collect()])
}

fn layer_name(layer: Layer) -> String {
    match layer {
        Layer::Sprite(number) => format!("sprite {number}"),
        Layer::Playfield => "playfield".into(),
        _ => "border".into(),
    }
}

fn letter(owner: &SlotOwner) -> char {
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
