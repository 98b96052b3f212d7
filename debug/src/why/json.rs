//! The JSON keys of an explanation and of a suspect.

use serde::Serialize;
use spellbound_emu::{Agent, Layer};

use super::{BitHistory, BitWrite, Explanation, Suspect, Writer};
use crate::blits::{agent_name, formula};

#[derive(Serialize)]
pub struct ExplanationJson {
    frame: u64,
    x: usize,
    y: usize,
    colour: String,
    colour_index: u8,
    layer: &'static str,
    mode: &'static str,
    register: Option<RegisterJson>,
    guns_from: Option<[usize; 3]>,
    drawn_by: Option<WriterJson>,
    planes: Vec<BitJson>,
    sprite: Option<SpriteJson>,
    since: u64,
}

#[derive(Serialize)]
struct RegisterJson {
    number: u8,
    #[serde(flatten)]
    chain: ChainJson,
}

#[derive(Serialize)]
struct SpriteJson {
    number: u8,
    bits: Vec<BitJson>,
}

#[derive(Serialize)]
struct BitJson {
    #[serde(flatten)]
    of: BitOwner,
    value: u8,
    address: Option<u32>,
    bit: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    how: Option<&'static str>,
    #[serde(flatten)]
    chain: ChainJson,
    drawn_by: Option<WriterJson>,
    kept_by: Option<WriterJson>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum BitOwner {
    Plane(u8),
    Sprite(u8),
}

/// The last writer, with the earlier writes under `origin`.
#[derive(Serialize)]
#[serde(untagged)]
enum ChainJson {
    Written {
        #[serde(flatten)]
        writer: Box<WriterJson>,
        beam: [u16; 2],
        origin: Vec<WriteJson>,
    },
    /// Scripts can read these keys without first asking whether there was a writer.
    Unwritten { writer: &'static str, blit: (), location: (), origin: [(); 0] },
}

#[derive(Serialize)]
struct WriteJson {
    #[serde(flatten)]
    writer: WriterJson,
    address: u32,
    bit: u8,
    how: &'static str,
    beam: [u16; 2],
}

#[derive(Serialize)]
struct WriterJson {
    writer: &'static str,
    agent: &'static str,
    blit: Option<u64>,
    frame: u64,
    location: Option<String>,
    symbol: Option<String>,
    instruction: Option<String>,
    #[serde(flatten)]
    details: Option<BlitJson>,
}

#[derive(Serialize)]
struct BlitJson {
    mode: &'static str,
    formula: &'static str,
    started_by: &'static str,
    call: Option<String>,
}

#[derive(Serialize)]
pub struct SuspectJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    #[serde(flatten)]
    writer: WriterJson,
    differing: usize,
    pixels: usize,
    kept: usize,
    score: f64,
}

impl From<Explanation> for ExplanationJson {
    fn from(found: Explanation) -> Self {
        let pixel = found.pixel.as_ref();
        let bits = |bits: &[BitHistory], of: fn(u8) -> BitOwner| bits.iter().map(|it| BitJson::new(it, of)).collect();
        let (layer, sprite) = match pixel.map(|pixel| pixel.layer) {
            Some(Layer::Sprite(number)) => {
                ("sprite", Some(SpriteJson { number, bits: bits(&found.sprite, BitOwner::Sprite) }))
            }
            Some(Layer::Playfield) => ("playfield", None),
            Some(_) => ("border", None),
            None => ("blank", None),
        };
        let register = |number| RegisterJson { number, chain: ChainJson::new(&found.register) };
        Self {
            frame: found.frame,
            x: found.position[0],
            y: found.position[1],
            colour: format!("#{:06x}", pixel.map_or(0, |pixel| pixel.colour)),
            colour_index: pixel.map_or(0, |pixel| pixel.index),
            layer,
            mode: found.mode,
            register: pixel.and_then(|pixel| pixel.register).map(register),
            guns_from: found.guns_from,
            drawn_by: found.drawn_by().map(WriterJson::from),
            planes: bits(&found.planes, BitOwner::Plane),
            sprite,
            since: found.since,
        }
    }
}

impl BitJson {
    fn new(history: &BitHistory, of: fn(u8) -> BitOwner) -> Self {
        Self {
            of: of(history.number),
            value: history.value.into(),
            address: history.shown.map(|shown| shown.address),
            bit: history.shown.map(|shown| shown.bit),
            how: history.writes.first().map(|write| write.how.name()),
            chain: ChainJson::new(&history.writes),
            drawn_by: history.drawn_by.as_ref().map(WriterJson::from),
            kept_by: history.kept_by.as_ref().map(WriterJson::from),
        }
    }
}

impl ChainJson {
    fn new(writes: &[BitWrite]) -> Self {
        let mut writes = writes.iter().map(|&BitWrite { ref writer, how, address, bit, beam }| WriteJson {
            writer: writer.into(),
            address,
            bit,
            how: how.name(),
            beam: [beam.line, beam.clock],
        });
        match writes.next() {
            Some(WriteJson { writer, beam, .. }) => {
                Self::Written { writer: writer.into(), beam, origin: writes.collect() }
            }
            None => Self::Unwritten { writer: "none", blit: (), location: (), origin: [] },
        }
    }
}

impl From<&Writer> for WriterJson {
    fn from(writer: &Writer) -> Self {
        let place = writer.place.as_deref();
        Self {
            writer: match writer.by {
                Agent::Cpu | Agent::Os => "cpu",
                Agent::Blitter(_) | Agent::Copper(_) => agent_name(writer.by),
                _ => "none",
            },
            agent: agent_name(writer.by),
            blit: writer.blit_id(),
            frame: writer.frame,
            location: place.map(|place| place.location.clone()),
            symbol: place.and_then(|place| place.symbol.clone()),
            instruction: place.and_then(|place| place.instruction.clone()),
            details: writer.blit.as_ref().map(|started| BlitJson {
                mode: started.blit.mode(),
                formula: formula(started.blit.bltcon0 as u8),
                started_by: agent_name(started.blit.by),
                call: started.call.as_ref().map(|call| call.name.clone()),
            }),
        }
    }
}

impl From<Suspect> for SuspectJson {
    fn from(Suspect { writer, differing, pixels, kept, score }: Suspect) -> Self {
        let score = (score * 1e4).round() / 1e4;
        Self { id: writer.blit_id(), writer: (&writer).into(), differing, pixels, kept, score }
    }
}
