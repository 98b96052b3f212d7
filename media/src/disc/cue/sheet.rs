//! The text of a cue sheet.

use crate::disc::{Layout, TrackPlan};

/// A line number and what is wrong there.
pub(super) type LineError = (usize, String);

#[derive(Default)]
pub(super) struct Sheet {
    pub files: Vec<File>,
    pub tracks: Vec<Track>,
}

pub(super) struct File {
    pub line: usize,
    pub name: String,
    /// The type that follows the name, in upper case.
    pub format: String,
    pub indexes: Vec<Index>,
}

pub(super) struct Track {
    pub line: usize,
    pub plan: TrackPlan,
    last_index: Option<u32>,
}

/// An INDEX 00, where a stored gap begins, or an INDEX 01, where the track proper does.
#[derive(Clone, Copy)]
pub(super) struct Index {
    pub line: usize,
    /// Its place in [`Sheet::tracks`].
    pub track: usize,
    pub is_gap: bool,
    /// Sectors from the start of the file.
    pub sector: u32,
}

const MAX_TRACKS: usize = 99;
const FORMATS: [&str; 9] = ["BINARY", "MOTOROLA", "WAVE", "WAV", "AIFF", "MP3", "FLAC", "OGG", "VORBIS"];
/// Commands that describe a disc without changing where anything is.
const REMARKS: [&str; 12] = [
    "REM",
    "CATALOG",
    "CDTEXTFILE",
    "FLAGS",
    "ISRC",
    "PERFORMER",
    "SONGWRITER",
    "TITLE",
    "ARRANGER",
    "COMPOSER",
    "MESSAGE",
    "GENRE",
];

/// A line's first word in upper case, and the rest.
pub(super) fn command(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_at(line.find(|c: char| c.is_whitespace() || c == '"').unwrap_or(line.len()));
    (word.to_uppercase(), rest.trim())
}

impl Sheet {
    /// Also returns the lines that were not understood, and so ignored.
    pub fn parse(text: &str) -> Result<(Self, Vec<usize>), LineError> {
        let (mut sheet, mut ignored) = (Self::default(), Vec::new());
        for (line, content) in (1..).zip(text.lines()) {
            let (word, rest) = command(content);
            match word.as_str() {
                "FILE" => sheet.file(line, rest),
                "TRACK" => sheet.track(line, rest),
                "INDEX" => sheet.index(line, rest),
                "PREGAP" => time(rest).and_then(|gap| sheet.current(&word).map(|track| track.plan.pregap = gap)),
                "POSTGAP" => time(rest).and_then(|gap| sheet.current(&word).map(|track| track.plan.postgap = gap)),
                _ if word.is_empty() || word.starts_with([';', '#', '/']) || REMARKS.contains(&word.as_str()) => Ok(()),
                _ => {
                    ignored.push(line);
                    Ok(())
                }
            }
            .map_err(|cause| (line, cause))?;
        }
        if let Some(track) = sheet.tracks.iter().find(|track| track.last_index.unwrap_or(0) == 0) {
            return Err((track.line, format!("track {} has no INDEX 01", track.plan.number)));
        }
        if let Some(file) = sheet.files.iter().find(|file| file.indexes.is_empty()) {
            return Err((file.line, format!("no TRACK or INDEX follows \"{}\"; is the sheet cut short?", file.name)));
        }
        Ok((sheet, ignored))
    }

    fn file(&mut self, line: usize, rest: &str) -> Result<(), String> {
        let (name, format) = match rest.rsplit_once(|c: char| c.is_whitespace() || c == '"') {
            Some((_, last)) if FORMATS.contains(&last.to_uppercase().as_str()) => {
                (&rest[..rest.len() - last.len()], last)
            }
            _ => (rest, ""),
        };
        let name = name.trim();
        let quoted = [('"', '"'), ('\'', '\''), ('\u{201C}', '\u{201D}')]
            .iter()
            .find_map(|&(open, close)| Some(name.strip_prefix(open)?.rsplit_once(close)?.0));
        let name = quoted.unwrap_or(name.trim_matches('"'));
        if name.is_empty() {
            return Err("FILE names no file".to_owned());
        }
        if self.files.len() == 2 * MAX_TRACKS {
            return Err("more files than a CD's 99 tracks can use".to_owned());
        }
        self.files.push(File { line, name: name.to_owned(), format: format.to_uppercase(), indexes: Vec::new() });
        Ok(())
    }

    fn track(&mut self, line: usize, rest: &str) -> Result<(), String> {
        if self.files.is_empty() {
            return Err("TRACK comes before any FILE".to_owned());
        }
        let (number, mode) = command(rest);
        let number = number.parse().ok().filter(|&number: &u8| (1..=MAX_TRACKS).contains(&number.into()));
        let number = number.ok_or("TRACK needs a number from 1 to 99 and a mode, as in TRACK 01 MODE1/2352")?;
        if let Some(before) = self.tracks.last().filter(|before| before.plan.number >= number) {
            return Err(format!("track {number} comes after track {}; the numbers must rise", before.plan.number));
        }
        let layout = Layout::from_name(&command(mode).0).ok_or_else(|| {
            format!(
                "track mode \"{mode}\" is not one of AUDIO, MODE1/2048, MODE1/2352, MODE2/2048, MODE2/2336 and \
                 MODE2/2352"
            )
        })?;
        self.tracks.push(Track { line, plan: TrackPlan::new(number, layout), last_index: None });
        Ok(())
    }

    fn index(&mut self, line: usize, rest: &str) -> Result<(), String> {
        let (number, at) = command(rest);
        let number: u32 = number.parse().map_err(|_| "INDEX needs a number and a time, as in INDEX 01 00:00:00")?;
        let sector = time(at)?;
        let track = self.current("INDEX")?;
        match track.last_index.replace(number) {
            Some(last) if number <= last => return Err(format!("INDEX {number:02} comes after INDEX {last:02}")),
            None | Some(0) if number > 1 => return Err(format!("INDEX {number:02} comes before INDEX 01")),
            _ if number > 1 => return Ok(()),
            _ => {}
        }
        let track = self.tracks.len() - 1;
        let file = self.files.last_mut().ok_or("INDEX comes before any FILE")?;
        if file.indexes.last().is_some_and(|before| before.sector > sector) {
            return Err(format!("{at} is earlier than the INDEX before it"));
        }
        file.indexes.push(Index { line, track, is_gap: number == 0, sector });
        Ok(())
    }

    fn current(&mut self, command: &str) -> Result<&mut Track, String> {
        self.tracks.last_mut().ok_or_else(|| format!("{command} comes before any TRACK"))
    }
}

/// Minutes, seconds and frames as a count of sectors.
fn time(text: &str) -> Result<u32, String> {
    let word = text.split_whitespace().next().unwrap_or_default();
    match word.split(':').map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(&[minutes @ 0..100, seconds @ 0..60, frames @ 0..75]) => Ok((minutes * 60 + seconds) * 75 + frames),
        _ => Err(format!("\"{word}\" is not a time: write MM:SS:FF, with SS below 60 and FF below 75")),
    }
}
