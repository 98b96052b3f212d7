//! The kinds of gadget, and what each has to provide.

mod buttons;
mod cycle;
pub mod list_item;
mod listview;
mod mx;
mod palette;
mod scroll_bar;
mod scroller;
pub mod slider;
mod strings;
mod texts;

use super::canvas::GadgetCanvas;
use super::gadget::{Area, Gt, GtGadget};
use super::labels::{LabelStyle, PLACETEXT_LEFT};
use super::tags::*;
use crate::intuition::boopsi::painter::inset;
use crate::intuition::boopsi::types::{BACKGROUNDPEN, FILLPEN, FILLTEXTPEN, TEXTPEN};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::{box_contains, write_box};
use crate::prelude::*;
use crate::utility::tags::Tags;

pub const GENERIC_KIND: u8 = 0;
const BUTTON_KIND: u8 = 1;
const CHECKBOX_KIND: u8 = 2;
const INTEGER_KIND: u8 = 3;
const LISTVIEW_KIND: u8 = 4;
const MX_KIND: u8 = 5;
const NUMBER_KIND: u8 = 6;
const CYCLE_KIND: u8 = 7;
const PALETTE_KIND: u8 = 8;
const SCROLLER_KIND: u8 = 9;
const SLIDER_KIND: u8 = 11;
const STRING_KIND: u8 = 12;
const TEXT_KIND: u8 = 13;

/// The thickness of a bevel's sides, and of its top and bottom.
const BEVEL: [i32; 2] = [2, 1];
/// The same, with a gap before the contents.
const PADDED_BEVEL: [i32; 2] = [4, 2];

/// What `CreateGadgetA` was asked for. A kind may change the area and the label.
pub struct GadgetSpec {
    pub area: Area,
    pub label: Text,
    pub style: LabelStyle,
    pub tags: Tags,
}

impl GadgetSpec {
    fn resize(&mut self, os: &mut Context, gadget: Gt, size: [i32; 2]) {
        self.area[2..].copy_from_slice(&size);
        write_box(os, gadget.public().bounds(), self.area);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputKind {
    Press,
    Move,
    /// Ten come in a second.
    Tick,
    Release,
    Abort,
}

/// The area and the mouse are in the coordinates of the gadget's layer.
#[derive(Clone, Copy)]
pub struct GadgetInput {
    pub event: InputKind,
    pub area: Area,
    pub mouse: [i32; 2],
    pub is_shifted: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Reaction {
    pub redraw: bool,
    /// The program is to be told, whether or not the code has changed.
    pub is_chosen: bool,
}

pub trait GadgetKind {
    /// Where the label goes if the program does not say.
    fn label_place(&self) -> u32 {
        PLACETEXT_LEFT
    }

    /// Takes the tags that count only at creation. It fails if memory runs out, or a required tag is absent.
    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool>;

    /// Takes the other tags, and says whether the gadget needs drawing.
    fn set(&self, _os: &mut Context, _tags: &Tags) -> Result<bool> {
        Ok(false)
    }

    fn get(&self, _os: &Context, _tag: u32) -> Option<u32> {
        None
    }

    /// The `Code` of its messages.
    fn code(&self, _os: &Context) -> u16 {
        0
    }

    /// Whether it reports each change while it is dragged.
    fn is_continuous(&self) -> bool {
        false
    }

    /// Whether the filter gives a message the code of that moment.
    fn reports_latest(&self) -> bool {
        self.is_continuous()
    }

    fn is_interactive(&self) -> bool {
        true
    }

    /// Adds any calls of the program's code that must precede drawing. They are made in the program's own task.
    fn recompute(&self, _os: &Context, _calls: &mut CallQueue) {}

    /// Brings up to date another gadget that shows this one's value, after these tags or the user's choice.
    fn companion(&self, _os: &mut Context, _tags: Option<&Tags>) -> Result<Option<Gt>> {
        Ok(None)
    }

    /// Only for a custom gadget, as `input` is.
    fn paint(&self, _os: &mut Context, _canvas: &mut GadgetCanvas) -> Result<()> {
        Ok(())
    }

    fn input(&self, _os: &mut Context, _input: GadgetInput) -> Result<Reaction> {
        Ok(Reaction::default())
    }
}

type Constructor = fn(Gt) -> Box<dyn GadgetKind>;

/// The size of a kind's gadgets, and its behaviour.
pub fn find(kind: u8) -> Option<(u32, Constructor)> {
    fn entry<T: Layout + 'static>() -> (u32, Constructor)
    where
        Ptr<T>: GadgetKind,
    {
        (T::SIZE, |gadget| Box::new(gadget.cast::<T>()))
    }
    Some(match kind {
        GENERIC_KIND => entry::<GtGadget>(),
        BUTTON_KIND => entry::<buttons::Button>(),
        CHECKBOX_KIND => entry::<buttons::Checkbox>(),
        INTEGER_KIND | STRING_KIND => entry::<strings::StringGadget>(),
        LISTVIEW_KIND => entry::<listview::Listview>(),
        MX_KIND => entry::<mx::Mx>(),
        NUMBER_KIND | TEXT_KIND => entry::<texts::TextGadget>(),
        CYCLE_KIND => entry::<cycle::Cycle>(),
        PALETTE_KIND => entry::<palette::Palette>(),
        SCROLLER_KIND => entry::<scroller::Scroller>(),
        SLIDER_KIND => entry::<slider::Slider>(),
        _ => return None,
    })
}

pub fn of(os: &Context, gadget: Gt) -> Box<dyn GadgetKind> {
    find(os.get(gadget.kind())).map_or(Box::new(gadget), |(_, control)| control(gadget))
}

/// A `BOOL` is a word, and some compilers leave the rest of the tag's data unset.
pub fn is_on(tags: &Tags, tag: u32) -> bool {
    tags.get::<u16>(tag).is_some_and(|word| word != 0)
}

/// Stores a tag's data in a field, and says whether the tag is there.
fn take<T: Value>(os: &mut Context, tags: &Tags, tag: u32, field: Ptr<T>) -> bool {
    tags.get(tag).map(|value| os.set(field, value)).is_some()
}

/// The entries of an array of strings that ends with NULL.
fn labels_of(os: &Context, array: Ptr<Text>, limit: u32) -> Vec<Text> {
    let count = if array.is_null() { 0 } else { limit };
    (0..count).map(|index| os.get(array.index(index))).take_while(|label| !label.0.is_null()).collect()
}

/// The pens of a face and of the text on it.
fn face_pens(is_selected: bool) -> [u32; 2] {
    if is_selected { [FILLPEN, FILLTEXTPEN] } else { [BACKGROUNDPEN, TEXTPEN] }
}

/// A bevel with its inside filled.
fn plate(os: &mut Context, canvas: &mut GadgetCanvas, area: Area, pen: u32, is_recessed: bool) -> Result<()> {
    let mut painter = canvas.painter(os)?;
    painter.fill(pen, inset(area, BEVEL));
    painter.bevel(is_recessed, BEVEL[0], area);
    Ok(())
}
