//! A slice in words.

use std::fmt;

use spellbound_media::text::counted;

use super::result::{Cut, CutReason, Slice, SliceStep, StoryLine, Verb};

impl Verb {
    /// Such as `looked up`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Unpacked => "unpacked",
            Self::LookedUp => "looked up",
            Self::Rotated => "rotated",
            Self::Multiplied => "multiplied",
            Self::Divided => "divided",
            Self::Looped => "looped",
            Self::Drawn => "drawn",
            Self::Filled => "filled",
            Self::Converted => "converted",
            Self::Copied => "copied",
        }
    }
}

impl StoryLine {
    /// Its text in two: where it happened, and what did.
    pub fn parts(&self) -> (&str, &str) {
        self.text.split_once(": ").unwrap_or(("", &self.text))
    }
}

impl fmt::Display for StoryLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:<10} {} {}", self.verb.name(), if self.address.is_some() { "at" } else { "in" }, self.text)
    }
}

impl fmt::Display for SliceStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let inputs = Vec::from_iter(self.inputs.iter().map(i64::to_string)).join(", ");
        write!(f, "{:>11}  {:<23} {:<27} ", self.moment, self.location, self.text)?;
        write!(f, "{inputs}{}-> {}", if inputs.is_empty() { "" } else { " " }, self.result)?;
        if self.count > 1 { write!(f, " (the last of {})", self.count) } else { Ok(()) }
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let others =
            if self.count > 1 { format!(" and {}", counted(self.count - 1, "other place")) } else { String::new() };
        let why = match self.reason {
            CutReason::BeforeHistory => "history begins there; start from power-on or an earlier state to go further",
            CutReason::Edited => "the value was set from outside the guest",
            CutReason::NotOnMedia => "the value was read from there, which is no known place on the media",
            CutReason::Carried => "it updates a value in frame after frame, and the earlier updates are left out",
            CutReason::Held => "the value had been held in a register for many frames",
            CutReason::Unpacker => {
                "what this unpacks depends on much that it read before, and only the nearest is given"
            }
            CutReason::TooLong => "too much went into it to follow it all",
        };
        write!(f, "{:<10} at {}{others}, frame {}: {why}", "cut short", self.location, self.frame)
    }
}

impl Slice {
    /// The story, and where it was cut short.
    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.story.iter().map(ToString::to_string).collect();
        lines.extend(self.cuts.iter().map(ToString::to_string));
        if lines.is_empty() {
            lines.push("nothing from the media, and no multiply or divide, went into it".into());
        }
        lines
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.lines().join("\n"))
    }
}
