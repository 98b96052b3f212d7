//! What a slice finds.

use serde::Serialize;

/// All that went into a pixel or a value. It displays as its story.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Slice {
    /// The instructions, OS functions and blits whose results decided it, latest first.
    #[serde(rename = "slice")]
    pub steps: Vec<SliceStep>,
    /// The bytes of the media that went into them.
    pub sources: Vec<MediaSource>,
    /// The same in a few lines, earliest first.
    pub story: Vec<StoryLine>,
    /// The step that is most likely the perspective divide.
    pub divide: Option<SliceStep>,
    /// If the Blitter drew the pixel as a line or the edge of a polygon, the two ends of that line, and then those of
    /// the polygon's other edges. They are pixels of a screenshot.
    pub outline: Vec<[[i32; 2]; 2]>,
    /// Where it was cut short.
    pub cuts: Vec<Cut>,
}

impl Slice {
    /// The [`outline`](Self::outline), and any level sides that a fill did without.
    pub fn closed_outline(&self) -> Vec<[[i32; 2]; 2]> {
        // A line of a bitmap is two rows of a screenshot.
        let in_lines: Vec<_> = self.outline.iter().map(|line| line.map(|end| end.map(|it| it / 2))).collect();
        let added = super::polygon::level_sides(&in_lines).into_iter().map(|line| line.map(|end| end.map(|it| 2 * it)));
        self.outline.iter().copied().chain(added).collect()
    }

    /// The step at which to start reading the code: the perspective divide, or else the last step.
    pub fn focus(&self) -> Option<&SliceStep> {
        self.divide.as_ref().or(self.steps.first())
    }
}

/// One run of an instruction, an OS function or a blit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SliceStep {
    /// Its address. A blit has that of the instruction that started it.
    pub address: u32,
    /// That address as `module+offset`, or bare outside every module.
    pub location: String,
    /// The nearest name before it.
    pub symbol: Option<String>,
    /// Such as `divs.w d1,d0`.
    pub text: String,
    /// The frame in which it ran.
    pub frame: u64,
    /// The [moment](spellbound_emu::Machine::moment) just before it, to which a debugger can go.
    pub moment: u64,
    /// Its operands, with the destination's old value first: the dividend and then the divisor.
    pub inputs: Vec<i64>,
    /// What it made of them.
    pub result: i64,
    /// How many runs it stands for. That is more than 1 in a loop, of which only the last turn is given.
    pub count: usize,
}

/// Consecutive bytes of the media.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MediaSource {
    /// The file's path on the media.
    pub file: String,
    /// Where they begin in it.
    pub offset: u64,
    /// How many there are.
    pub size: usize,
    /// The bytes.
    #[serde(serialize_with = "as_hex")]
    pub bytes: Vec<u8>,
    /// Whether they are in no file, so that `file` names the disk or disc and `offset` counts its sectors' data.
    pub is_image: bool,
}

fn as_hex<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&spellbound_media::text::hex(bytes))
}

/// One line of a story.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StoryLine {
    /// What happened.
    pub verb: Verb,
    /// Where, and with what values.
    pub text: String,
    /// The address of the instruction that it tells of.
    pub address: Option<u32>,
    /// The moment just before that instruction.
    pub moment: Option<u64>,
}

/// What a line of a story tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the word that the story has")]
pub enum Verb {
    Read,
    Unpacked,
    LookedUp,
    Rotated,
    Multiplied,
    Divided,
    Looped,
    Drawn,
    Filled,
    Converted,
    Copied,
}

/// A place beyond which a slice was not followed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cut {
    /// Why not.
    pub reason: CutReason,
    /// The instruction, the register, the memory or the file. Of several, it is the first.
    pub location: String,
    /// The frame that the slice had reached.
    pub frame: u64,
    /// How many places were cut for this reason.
    pub count: usize,
}

/// Why a slice was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CutReason {
    /// The value was there when history began, as after the loading of a state.
    BeforeHistory,
    /// The user set the value.
    Edited,
    /// The value was read from something that is no part of the media, or whose place on it is not known.
    NotOnMedia,
    /// An instruction updates the value in frame after frame. Only its last updates and its first value are followed.
    Carried,
    /// The value has been in a register, or saved from one, for many frames.
    Held,
    /// An unpacker made the value from much of what it had read before, as an arithmetic decoder does.
    Unpacker,
    /// The slice has reached its limit of steps or frames.
    TooLong,
}
