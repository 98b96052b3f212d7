//! The results in words.

use std::fmt;

use spellbound_emu::{Agent, Layer};

use super::{BitHistory, BitWrite, Blame, Explanation, How, Suspect, Writer};

const MAX_LISTED_BLITS: usize = 8;
const MAX_LISTED_OTHERS: usize = 3;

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

impl BitWrite {
    fn line(&self, verb: &str) -> String {
        format!("{verb} by {}, frame {} line {}", self.writer, self.writer.frame, self.beam.line)
    }
}

impl Explanation {
    /// One line, with the pixel's colour and the layer that it belongs to.
    pub fn summary(&self) -> String {
        let [x, y] = self.position;
        let start = format!("pixel {x},{y} of frame {} is", self.frame);
        let Some(pixel) = &self.pixel else { return format!("{start} black: the beam did not reach its row") };
        let what = match (pixel.layer, pixel.register) {
            (Layer::Sprite(number), _) => format!("colour {} of sprite {number}", pixel.index),
            (Layer::Border, None) => "the blanked border".into(),
            (Layer::Border, _) => "colour 0 of the border".into(),
            _ if pixel.held != 0 => format!("the colour before it, modified by {:#04x} ({})", pixel.planes, self.mode),
            _ => format!("colour {} of the playfield ({})", pixel.index, self.mode),
        };
        format!("{start} #{:06x}: {what}", pixel.colour)
    }

    /// The summary, followed by the writers of the colour register and of each bit.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.summary()];
        if let Some([red, green, blue]) = self.guns_from {
            lines.push(format!("its red is from column {red}, its green from {green} and its blue from {blue}"));
        }
        lines.extend(self.drawn_by().map(|writer| format!("drawn by {writer}")));
        if let Some(number) = self.pixel.and_then(|pixel| pixel.register) {
            lines.push(format!("colour register {number}"));
            lines.push(format!(
                "  {}",
                self.register.first().map_or_else(|| self.unwritten(), |write| write.line("set"))
            ));
            let from = |write: &BitWrite| format!("  from ${:06x}, {}", write.address, write.line("written"));
            lines.extend(self.register.iter().skip(1).map(from));
        }
        self.sprite.iter().for_each(|history| self.add_bit(&mut lines, "sprite", history));
        self.planes.iter().for_each(|history| self.add_bit(&mut lines, "plane", history));
        lines
    }

    fn add_bit(&self, lines: &mut Vec<String>, noun: &str, history: &BitHistory) {
        let start = format!("{noun} {} is {}", history.number, u8::from(history.value));
        let Some(shown) = history.shown else { return lines.push(format!("{start}: no word was in its shifter")) };
        lines.push(format!("{start}: bit {} of ${:06x}", shown.bit, shown.address));
        lines.push(format!(
            "  {}",
            history.writes.first().map_or_else(|| self.unwritten(), |write| write.line(write.how.name()))
        ));
        let from = |write: &BitWrite| {
            format!("  from bit {} of ${:06x}, {}", write.bit, write.address, write.line(write.how.name()))
        };
        lines.extend(history.writes.iter().skip(1).map(from));
    }

    fn unwritten(&self) -> String {
        match self.since {
            0 => "not written since power-on".into(),
            frame => format!("not written since frame {frame}, where the record begins"),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.lines().join("\n"))
    }
}

impl fmt::Display for Suspect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { writer, differing, pixels, kept, .. } = self;
        write!(f, "{writer}, frame {}: wrote {differing} of them among {pixels} pixels", writer.frame)?;
        if *kept > 0 { write!(f, ", and passed over {kept}") } else { Ok(()) }
    }
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.blits.is_empty() {
            writeln!(f, "no blit wrote the pixels that differ")?;
        }
        let lists = [("blits", &self.blits, MAX_LISTED_BLITS), ("other writers", &self.others, MAX_LISTED_OTHERS)];
        for (title, suspects, limit) in lists.into_iter().filter(|(_, suspects, _)| !suspects.is_empty()) {
            writeln!(f, "{title} behind the {} pixels of ours that differ, likeliest first:", self.differing)?;
            suspects.iter().take(limit).try_for_each(|suspect| writeln!(f, "  {suspect}"))?;
            if suspects.len() > limit {
                writeln!(f, "  and {} more", suspects.len() - limit)?;
            }
        }
        Ok(())
    }
}
