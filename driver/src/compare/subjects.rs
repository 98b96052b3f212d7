//! Telling from a user's paths which kind of comparison is meant.

use std::path::Path;

use spellbound_media::Media;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::frames::Frames;
use crate::media;
use crate::picture::load::is_picture;
use crate::setting::Setting;

/// What is to be compared.
pub enum Subjects<'a> {
    /// Two picture files.
    Pictures([&'a Path; 2]),
    /// Two folders of frames.
    Folders([&'a Path; 2]),
    /// A guest's frames and a capture.
    Guest {
        /// What to boot, if it was named.
        media: Option<&'a Path>,
        /// The picture file.
        capture: &'a Path,
        /// The frames to look at.
        frames: Frames,
    },
}

impl<'a> Subjects<'a> {
    /// The media and the capture may be given in either order.
    pub fn of(context: &Context, first: &'a Path, second: Option<&'a Path>, frames: Option<Frames>) -> Result<Self> {
        let is_picture = |path| is_picture(context, path);
        let is_media = |path| {
            media::is_demo(path) || path.is_dir() || (path.is_file() && !is_picture(path) && Media::open(path).is_ok())
        };
        match (second, frames) {
            (None, Some(frames)) => Ok(Self::Guest { media: None, capture: first, frames }),
            (Some(second), Some(frames)) => match (is_picture(first), is_picture(second)) {
                (true, true) => {
                    let setting = context.setting(Setting::Frames);
                    Err(Error::input(format!("{setting} is for media to run, but both files are pictures")))
                }
                (true, false) => Ok(Self::Guest { media: Some(second), capture: first, frames }),
                (false, _) => Ok(Self::Guest { media: Some(first), capture: second, frames }),
            },
            (Some(second), None) if first.is_dir() && second.is_dir() => Ok(Self::Folders([first, second])),
            (Some(second), None) if !is_media(first) && !is_media(second) => Ok(Self::Pictures([first, second])),
            _ => Err(Error::input(format!(
                "to compare media with a capture, say which frames to look at, such as {}",
                context.setting_as(Setting::Frames, "0..500")
            ))),
        }
    }
}
