//! One pressing's facts, as TOML. `docs/reference/verify.md` describes the keys.
//! A fact that is left out is not checked.

use serde::{Deserialize, Serialize};
use spellbound_media::text::line_at;

use super::hashes::Hash;

const VERSION: u32 = 1;
/// The longest CD lasts 100 minutes.
const MAX_SECTORS: u32 = 450_000;

/// What is known of one pressing of a disc.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    /// The file that it was read from, unless it is built in.
    #[serde(skip)]
    pub origin: Option<String>,
    pub(super) spellbound_manifest: u32,
    pub(super) title: String,
    pub(super) pressing: Option<String>,
    #[serde(skip_serializing_if = "Medium::is_cd")]
    pub(super) medium: Medium,
    /// Media other than a CD is taken for the title's if it has all these files, or a slave with this in its name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) known_by: Vec<String>,
    pub(super) slave: Option<String>,
    /// Names that the game gives to its disks, which stand for the root of an install.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assigns: Vec<String>,
    /// The programs that start the game, the best first, for an install that has no boot script.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub starts: Vec<String>,
    pub(super) volume: Option<String>,
    pub(super) volume_sectors: Option<u32>,
    /// Listed files whose sizes tell this pressing from others of its length.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) marks: Vec<String>,
    pub(super) track_count: Option<usize>,
    pub(super) without_audio: Option<String>,
    /// For how many frames a verification boots the disc.
    pub boot_frames: Option<u64>,
    pub(super) contents: Option<Contents>,
    pub(super) math: Option<Math>,
    pub(super) objects: Option<Objects>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) tracks: Vec<Track>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) images: Vec<Image>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) libraries: Vec<Library>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) programs: Vec<Program>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) animations: Vec<Animation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) files: Vec<File>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Medium {
    #[default]
    Cd,
    Floppy,
    /// A WHDLoad install, or any other files on a hard disk.
    Whdload,
}

impl Medium {
    pub fn is_cd(&self) -> bool {
        *self == Self::Cd
    }
}

/// A floppy image or an archive, as it is passed around.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Image {
    pub name: String,
    pub size: u64,
    pub sha1: Hash<40>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contents {
    pub files: usize,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Track {
    pub number: u8,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub audio: bool,
    /// An audio track's include its gap.
    pub sectors: u32,
    pub sha1: Option<Hash<40>>,
    pub sha256: Option<Hash<64>>,
    pub user_data_sha1: Option<Hash<40>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub path: String,
    /// Its directory is not known, and `path` is only its name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub anywhere: bool,
    pub size: Option<u32>,
    pub sha1: Option<Hash<40>>,
    pub sha256: Option<Hash<64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Library {
    pub path: String,
    pub id: Option<String>,
    pub version: Option<u8>,
    pub base_size: Option<u32>,
    /// Without the four that every library has.
    pub exports: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Program {
    pub path: String,
    pub code_hunks: Option<usize>,
    pub data_hunks: Option<usize>,
    pub bss_hunks: Option<usize>,
    pub code_bytes: Option<usize>,
    pub relocations: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Math {
    pub path: String,
    pub sine_offset: usize,
    pub exact_sines: usize,
    #[serde(default)]
    pub models: Vec<Model>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Model {
    Rotate,
    Project,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Objects {
    pub files: usize,
    pub objects: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Animation {
    pub name: String,
    pub sha256: Hash<64>,
    pub work_area_sha256: Option<Hash<64>>,
    pub picture_sha256: Option<Hash<64>>,
}

/// Why a text is not a manifest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct ManifestError {
    line: Option<usize>,
    cause: String,
}

impl Manifest {
    /// The largest size of a manifest's text in bytes, which is enough for some 20,000 files.
    pub const MAX_SIZE: usize = 4 << 20;

    /// Reads and checks a manifest.
    pub fn parse(text: &str) -> Result<Self, ManifestError> {
        #[derive(Deserialize)]
        struct Header {
            spellbound_manifest: Option<u32>,
        }
        let whole = |cause| ManifestError { line: None, cause };
        let manifest: Self = toml::from_str(text).map_err(|error: toml::de::Error| {
            let header = toml::from_str::<Header>(text).ok();
            header.and_then(|header| check_version(header.spellbound_manifest?).err()).map_or_else(
                || ManifestError {
                    line: error.span().map(|span| line_at(text, span.start)),
                    cause: error.message().replace('\n', "; "),
                },
                whole,
            )
        })?;
        check_version(manifest.spellbound_manifest).and_then(|()| manifest.check()).map_err(whole)?;
        Ok(manifest)
    }

    pub(super) fn new(title: String) -> Self {
        Self { spellbound_manifest: VERSION, title, ..Self::default() }
    }

    /// The manifest as text that [`Manifest::parse`] reads.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("its numbers fit TOML's")
    }

    /// The title, and the pressing if it has a name.
    pub fn name(&self) -> String {
        self.pressing.as_ref().map_or(self.title.clone(), |pressing| format!("{}, {pressing}", self.title))
    }

    /// The title alone.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub(super) fn data_track(&self) -> Option<&Track> {
        self.tracks.iter().find(|track| !track.audio)
    }

    pub(super) fn marked_files(&self) -> impl Iterator<Item = &File> {
        self.marks.iter().filter_map(|mark| self.files.iter().find(|file| file.path.eq_ignore_ascii_case(mark)))
    }

    fn check(&self) -> Result<(), String> {
        let is_twice = |(at, track): &(usize, &Track)| self.tracks[..*at].iter().any(|it| it.number == track.number);
        if self.title.trim().is_empty() {
            Err("it has no title; add a line such as title = \"My Game\"".into())
        } else if !self.medium.is_cd() && self.known_by.is_empty() && self.slave.is_none() && self.images.is_empty() {
            Err("nothing in it tells its media from others; give known_by, slave or images".into())
        } else if self.medium.is_cd() && self.volume.is_none() && self.data_track().is_none() {
            Err("nothing in it tells its disc from others; give the volume's name, a data track, or both".into())
        } else if let Some(track) = self.tracks.iter().find(|track| !(1..=MAX_SECTORS).contains(&track.sectors)) {
            Err(format!("track {} cannot have {} sectors: a CD holds {MAX_SECTORS}", track.number, track.sectors))
        } else if let Some((_, track)) = self.tracks.iter().enumerate().find(is_twice) {
            Err(format!("track {} is listed twice", track.number))
        } else if self.marks.len() > 16 || self.animations.len() > 1000 {
            Err("it has more than 16 marks or 1,000 animations".into())
        } else if self.marked_files().filter(|file| file.size.is_some()).count() < self.marks.len() {
            Err("each of its marks must be the path of a listed file that has a size".into())
        } else {
            Ok(())
        }
    }
}

fn check_version(version: u32) -> Result<(), String> {
    match version {
        VERSION => Ok(()),
        0 => Err(format!("not a manifest: it must start with spellbound_manifest = {VERSION}")),
        _ => Err(format!("it has format {version}, which this Spellbound does not read; use a newer one")),
    }
}
