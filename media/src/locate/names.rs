//! What can be told from a file's name, once people and their tools have changed it.

const AUDIO: [&str; 13] =
    ["wav", "wave", "flac", "mp3", "ogg", "oga", "aif", "aiff", "ape", "wv", "m4a", "opus", "wma"];
const RAW: [&str; 4] = ["bin", "iso", "img", "raw"];

/// The last extension, in lower case.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

pub fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn is_audio_file(name: &str) -> bool {
    AUDIO.contains(&extension(name).as_str())
}

pub fn may_hold_a_track(name: &str, is_audio: bool) -> bool {
    match extension(name).as_str() {
        "iso" => !is_audio,
        extension => RAW.contains(&extension) || !name.contains('.') || (is_audio && is_audio_file(name)),
    }
}

/// What macOS and Windows leave in folders and archives.
pub fn is_junk(name: &str) -> bool {
    let known = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"];
    name.starts_with("._") || known.iter().any(|litter| name.eq_ignore_ascii_case(litter))
}

/// The name of what a compressed file holds.
pub fn uncompressed(name: &str) -> String {
    let stem = without_extension(name);
    match extension(name).as_str() {
        "adz" => format!("{stem}.adf"),
        "hdz" => format!("{stem}.hdf"),
        "gz" | "xz" | "bz2" | "zst" => stem.into(),
        _ => name.into(),
    }
}

/// A key that sorts names as people count, with `Disk 2` before `Disk 10`. Letter case and the extension come last.
pub fn natural_order(path: &str) -> impl Ord + use<> {
    let plain = uncompressed(path).to_lowercase();
    let stem: Vec<_> = without_extension(&plain).chars().collect();
    let runs = stem.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let weigh = |run: &[char]| match run.iter().collect::<String>().parse::<u128>() {
        Ok(number) => ('0', number),
        Err(_) => (run[0], 0),
    };
    (runs.map(weigh).collect::<Vec<_>>(), path.to_owned())
}

/// In lower case, without the marks of a copy or the extensions, which Windows hides and so doubles.
fn stem(name: &str) -> String {
    let mut stem = name.to_lowercase();
    while let Some((rest, last)) = stem.rsplit_once('.')
        && (AUDIO.contains(&last)
            || RAW.contains(&last)
            || matches!(last, "cue" | "ccd" | "mds" | "mdf" | "toc" | "txt"))
    {
        stem.truncate(rest.len());
    }
    [" (1)", " - copy", " copy"].iter().fold(stem.as_str(), |stem, mark| stem.strip_suffix(mark).unwrap_or(stem)).into()
}

/// What is left of a name when it is copied between systems: its stem's ASCII letters and its numbers.
pub fn key(name: &str) -> String {
    squeeze(&stem(name))
}

fn squeeze(text: &str) -> String {
    let (mut key, mut rest, mut in_number) = (String::new(), text.chars().peekable(), false);
    while let Some(character) = rest.next() {
        let next = rest.peek().copied().unwrap_or(' ');
        // macOS writes an accent after its letter. The letter goes too, as a whole accented one does.
        let is_accented = ('\u{300}'..='\u{36F}').contains(&next);
        let is_leading_zero = character == '0' && !in_number && next.is_ascii_digit();
        in_number = character.is_ascii_digit() && !is_leading_zero;
        if character.is_ascii_alphanumeric() && !is_accented && !is_leading_zero {
            key.push(character);
        }
    }
    key
}

pub struct Numbered {
    /// The [`key`] of what comes before the number.
    pub title: String,
    pub number: u8,
    /// The word "track" comes before the number.
    pub says_track: bool,
}

/// Reads `Game (Track 02)`, `Game-02` and `02 Theme`.
pub fn numbered(name: &str) -> Option<Numbered> {
    let stem = stem(name);
    let leading = |text: &str| text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())].parse().ok();
    let after_word = stem
        .rsplit_once("track")
        .and_then(|(title, rest)| Some((title, leading(rest.trim_start_matches([' ', '_', '-', '.', '#']))?, true)));
    let at_end = || {
        let stem = stem.trim_end_matches([')', ']']);
        let title = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((title, leading(&stem[title.len()..])?, false))
    };
    let (title, number, says_track) = after_word.or_else(at_end).or_else(|| Some(("", leading(&stem)?, false)))?;
    (1..=99).contains(&number).then(|| Numbered { title: squeeze(title), number, says_track })
}
