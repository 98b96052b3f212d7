//! An explanation in words.

use std::fmt;

use spellbound_emu::{Agent, Layer};

use super::{Explanation, Hop, How, Strand, Writer};
use crate::blits::{Place, Started, formula};

impl How {
    /// `copied`, `combined`, `filled` or `drawn`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Copied => "copied",
            Self::Combined => "combined",
            Self::Filled => "filled",
            Self::Drawn => "drawn",
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.location)?;
        self.symbol.iter().try_for_each(|symbol| write!(f, " <{symbol}>"))
    }
}

impl fmt::Display for Started {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let blit = &self.blit;
        write!(f, "blit {} ({}, D = {}) ", blit.id, blit.mode(), formula(blit.bltcon0 as u8))?;
        let by = if let Agent::Copper(_) = blit.by { "started by the Copper " } else { "" };
        write!(f, "{by}at {}", self.place)?;
        self.call.iter().try_for_each(|call| write!(f, " in {}", call.name))
    }
}

impl fmt::Display for Writer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.by, &self.blit, &self.place) {
            (_, Some(started), _) => write!(f, "{started}"),
            (Agent::Blitter(id), ..) => write!(f, "blit {id}, which started before this run"),
            (Agent::Copper(_), _, Some(place)) => write!(f, "the Copper at {place}"),
            (Agent::Os, _, Some(place)) => write!(f, "the OS at {place}"),
            (_, _, Some(place)) => write!(f, "the CPU ({}) at {place}", place.instruction.as_deref().unwrap_or("?")),
            (Agent::Disk, ..) => f.write_str("the floppy drive's DMA"),
            _ => f.write_str("the CD drive's DMA"),
        }
    }
}

impl Hop {
    fn line(&self, verb: &str) -> String {
        format!("{verb} by {}, frame {} line {}", self.writer, self.writer.frame, self.beam.line)
    }
}

impl Explanation {
    /// One line: the colour, and the blit or instruction that is most to blame.
    pub fn summary(&self) -> String {
        let [x, y] = self.pixel;
        let start = format!("pixel {x},{y} of frame {} is", self.frame);
        let Some(dot) = &self.dot else { return format!("{start} black: the beam did not reach its row") };
        let what = match (dot.layer, dot.register) {
            (Layer::Sprite(number), _) => format!("colour {} of sprite {number}", dot.index),
            (Layer::Border, None) => "the blanked border".into(),
            (Layer::Border, _) => "colour 0 of the border".into(),
            _ if dot.held != 0 => format!("the colour before it, modified by {:#04x} ({})", dot.planes, self.mode),
            _ => format!("colour {} of the playfield ({})", dot.index, self.mode),
        };
        format!("{start} #{:06x}: {what}", dot.colour)
    }

    /// All of it.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.summary()];
        if let Some([red, green, blue]) = self.guns_from {
            lines.push(format!("its red is from column {red}, its green from {green} and its blue from {blue}"));
        }
        lines.extend(self.drawn_by().map(|writer| format!("drawn by {writer}")));
        if let Some(number) = self.dot.and_then(|dot| dot.register) {
            lines.push(format!("colour register {number}"));
            lines.push(format!("  {}", self.register.first().map_or_else(|| self.unwritten(), |hop| hop.line("set"))));
            let from = |hop: &Hop| format!("  from ${:06x}, {}", hop.address, hop.line("written"));
            lines.extend(self.register.iter().skip(1).map(from));
        }
        self.sprite.iter().for_each(|strand| self.add_strand(&mut lines, "sprite", strand));
        self.planes.iter().for_each(|strand| self.add_strand(&mut lines, "plane", strand));
        lines
    }

    fn add_strand(&self, lines: &mut Vec<String>, noun: &str, strand: &Strand) {
        let start = format!("{noun} {} is {}", strand.number, u8::from(strand.value));
        let Some(shown) = strand.shown else { return lines.push(format!("{start}: no word was in its shifter")) };
        lines.push(format!("{start}: bit {} of ${:06x}", shown.bit, shown.address));
        lines.push(format!(
            "  {}",
            strand.hops.first().map_or_else(|| self.unwritten(), |hop| hop.line(hop.how.name()))
        ));
        let from = |hop: &Hop| format!("  from bit {} of ${:06x}, {}", hop.bit, hop.address, hop.line(hop.how.name()));
        lines.extend(strand.hops.iter().skip(1).map(from));
    }

    fn unwritten(&self) -> String {
        match self.since {
            0 => "not written since power-on".into(),
            frame => format!("not written since frame {frame}, where the record begins"),
        }
    }
}
