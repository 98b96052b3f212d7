//! Finding a file on the media by its path or by its name alone.

use spellbound_media::text::printable;
use spellbound_media::{Entry, Media, MediaError, latin1};

use super::CallError;

const MAX_SUGGESTIONS: usize = 12;

impl From<MediaError> for CallError {
    fn from(error: MediaError) -> Self {
        Self::Input(error.to_string())
    }
}

/// Reads a file of the media, given its path from the root, or its name alone wherever it is.
pub fn read_file(media: &Media, name: &str) -> Result<Vec<u8>, CallError> {
    let file = find(media, name)?.ok_or_else(|| missing(media, name))?;
    Ok(media.volume().read(&file)?)
}

/// The last part of an AmigaDOS path.
pub(crate) fn file_part(path: &str) -> &str {
    path.rsplit(['/', ':']).next().unwrap_or(path)
}

/// A path is taken from the root, whatever volume it names. Of files with a bare name, the nearest to the root wins.
pub(super) fn find(media: &Media, name: &str) -> Result<Option<Entry>, CallError> {
    Ok(media.volume().find_file(name)?)
}

/// The error for a file that is not there, which lists the files with the same extension.
pub(super) fn missing(media: &Media, name: &str) -> CallError {
    let extension = |name: &str| file_part(name).rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
    let paths = media.volume().search().map(|file| printable(&latin1::decode(&file.path())));
    let alike: Vec<_> = paths.filter(|path| extension(path) == extension(name)).take(MAX_SUGGESTIONS).collect();
    let advice = if alike.is_empty() { String::new() } else { format!("; it has {}", alike.join(", ")) };
    CallError::Input(format!("{}: there is no file {name}{advice}", media.name()))
}
