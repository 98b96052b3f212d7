//! `spellbound why`: from a pixel to the code that made it.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use spellbound_debug::Past;
use spellbound_debug::blits::formula;
use spellbound_debug::why::{Explanation, Hop, Strand, Writer, explain};
use spellbound_emu::{Agent, Layer, Machine};

use crate::blits::entry::agent_name;
use crate::failure::Failure;
use crate::frames::Frames;
use crate::guest_options::GuestOptions;
use crate::session::Session;
use crate::streams;

#[derive(Args)]
#[command(after_help = "\
Example:
  spellbound why demo --frame 300 --pixel 376,200

Exit status: 0 done, 2 bad usage or bad input, 3 the guest cannot go on.")]
pub struct WhyOptions {
    /// A disc, a floppy, a folder, a program or the word demo
    #[arg(required_unless_present = "rom")]
    media: Option<PathBuf>,
    /// The frame, counted from 0: frame N is what `run --frames N+1 --screenshot` writes
    #[arg(long, value_name = "N")]
    frame: u64,
    /// The pixel of that screenshot
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pixel: [usize; 2],
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "The guest")]
    guest: GuestOptions,
}

fn pixel(text: &str) -> Result<[usize; 2], &'static str> {
    let pair = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pair.ok_or("write a column and a row, such as 376,200")
}

/// Returns the exit status.
pub fn why(options: &WhyOptions) -> Result<u8, Failure> {
    let (mut machine, mut session) = Session::start(&options.guest, &options.media, |_| ())?;
    session.keep_stdout_clear(options.json);
    let (mut past, [x, y]) = (Past::new(&machine), options.pixel);
    let outcome =
        Frames::only(options.frame).each_remembered(&mut machine, &mut session, Some(&mut past), |_, _| Ok(true));
    let outcome = outcome.and_then(|()| {
        let found = explain(&mut session.looking_back(past), options.frame, x, y).map_err(Failure::input)?;
        session.end_progress();
        let text =
            if options.json { format!("{:#}", explanation_json(&found, &machine)) } else { found.lines().join("\n") };
        streams::print((text + "\n").as_bytes()).map(drop)
    });
    session.finish_looking(&mut machine, outcome)
}

fn explanation_json(found: &Explanation, machine: &Machine) -> Value {
    let (dot, [x, y]) = (found.dot.as_ref(), found.pixel);
    let (layer, sprite) = match dot.map(|dot| dot.layer) {
        Some(Layer::Sprite(number)) => {
            let bits: Vec<_> = found.sprite.iter().map(|strand| strand_json("sprite", strand)).collect();
            ("sprite", json!({"number": number, "bits": bits}))
        }
        Some(Layer::Playfield) => ("playfield", Value::Null),
        Some(_) => ("border", Value::Null),
        None => ("blank", Value::Null),
    };
    let register = dot.and_then(|dot| dot.register).map(|number| {
        let mut register = chain_json(&found.register);
        ["address", "bit", "how"].iter().for_each(|key| drop(register.as_object_mut().and_then(|it| it.remove(*key))));
        register["number"] = json!(number);
        register
    });
    json!({
        "frame": found.frame,
        "x": x,
        "y": y,
        "colour": format!("#{:06x}", dot.map_or(0, |dot| dot.colour)),
        "colour_index": dot.map_or(0, |dot| dot.index),
        "layer": layer,
        "mode": found.mode,
        "register": register,
        "guns_from": found.guns_from,
        "drawn_by": found.drawn_by().map(writer_json),
        "planes": found.planes.iter().map(|strand| strand_json("plane", strand)).collect::<Vec<_>>(),
        "sprite": sprite,
        "since": found.since,
        "stubs": machine.stubbed_calls().iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}

fn strand_json(noun: &str, strand: &Strand) -> Value {
    let mut json = chain_json(&strand.hops);
    (json[noun], json["value"]) = (json!(strand.number), json!(u8::from(strand.value)));
    (json["address"], json["bit"]) = (json!(strand.shown.map(|it| it.address)), json!(strand.shown.map(|it| it.bit)));
    json["drawn_by"] = json!(strand.drawn_by.as_ref().map(writer_json));
    json["kept_by"] = json!(strand.kept_by.as_ref().map(writer_json));
    json
}

/// The last write, with the earlier ones under `origin`.
fn chain_json(hops: &[Hop]) -> Value {
    let mut json = hops.first().map_or_else(|| json!({"writer": "none", "blit": null, "location": null}), hop_json);
    json["origin"] = hops.iter().skip(1).map(hop_json).collect();
    json
}

fn hop_json(hop: &Hop) -> Value {
    let mut json = writer_json(&hop.writer);
    (json["address"], json["bit"], json["how"]) = (json!(hop.address), json!(hop.bit), json!(hop.how.name()));
    json["beam"] = json!([hop.beam.line, hop.beam.clock]);
    json
}

pub fn writer_json(writer: &Writer) -> Value {
    let place = writer.place.as_deref();
    let mut json = json!({
        "writer": match writer.by {
            Agent::Cpu | Agent::Os => "cpu",
            Agent::Blitter(_) | Agent::Copper(_) => agent_name(writer.by),
            _ => "none",
        },
        "agent": agent_name(writer.by),
        "blit": writer.blit_id(),
        "frame": writer.frame,
        "location": place.map(|place| &place.location),
        "symbol": place.and_then(|place| place.symbol.as_ref()),
        "instruction": place.and_then(|place| place.instruction.as_ref()),
    });
    if let Some(started) = &writer.blit {
        (json["mode"], json["formula"]) = (json!(started.blit.mode()), json!(formula(started.blit.bltcon0 as u8)));
        json["started_by"] = json!(agent_name(started.blit.by));
        json["call"] = json!(started.call.as_ref().map(|call| &call.name));
    }
    json
}
