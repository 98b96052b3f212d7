//! What a requester shows, apart from how it is shown.

use super::types::{ASL_NEGATIVE_TEXT, ASL_POSITIVE_TEXT};
use super::{Requester, text_or};
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Id {
    List,
    Sizes,
    Pattern,
    Drawer,
    /// A file's or a font's.
    Name,
    Size,
    Bold,
    Italic,
    Underlined,
    FrontPen,
    BackPen,
    DrawMode,
    Sample,
    Overscan,
    Width,
    Height,
    Depth,
    AutoScroll,
    Ok,
    Volumes,
    Parent,
    Cancel,
    /// A prompt's line of text, and one of its buttons other than the first and the last.
    Line(u8),
    Button(u8),
}

/// Numbered as gadtools.library numbers its kinds of gadget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Widget {
    Button = 1,
    Checkbox = 2,
    Integer = 3,
    List = 4,
    Cycle = 7,
    Palette = 8,
    Slider = 11,
    String = 12,
    Sample = 13,
    /// The same kind of gadget as a sample, with no border.
    Line,
}

impl Widget {
    pub fn gadget_kind(self) -> i32 {
        (if self == Self::Line { Self::Sample } else { self }) as i32
    }
}

/// The value of a list in which nothing is selected.
pub const NONE: i32 = -1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Control {
    pub id: Id,
    pub widget: Widget,
    pub label: String,
    /// One that is not shown still holds a value.
    pub is_shown: bool,
    /// It is to the right of the control before it, if that is shown.
    pub shares_row: bool,
    pub text: String,
    pub value: i32,
    /// A slider's least and greatest values. A palette has the second as its largest number of pens, and a string
    /// as its greatest length, unless that is 0.
    pub range: [i32; 2],
    /// A palette's table of pens, or NULL.
    pub pens: Ptr,
    /// A list's or a cycle's lines, each with a note for the right margin.
    pub items: Vec<(String, String)>,
}

impl Control {
    pub fn new(id: Id, widget: Widget, label: &str) -> Self {
        let (label, text, items) = (label.into(), String::new(), Vec::new());
        let value = if widget == Widget::List { NONE } else { 0 };
        Self {
            id,
            widget,
            label,
            is_shown: true,
            shares_row: false,
            text,
            value,
            range: [0; 2],
            pens: Ptr::NULL,
            items,
        }
    }

    pub fn shown_if(self, is_shown: bool) -> Self {
        Self { is_shown, ..self }
    }

    pub fn beside(self) -> Self {
        Self { shares_row: true, ..self }
    }

    pub fn with_text(self, text: String) -> Self {
        Self { text, ..self }
    }

    pub fn with_value(self, value: impl Value) -> Self {
        Self { value: value.raw() as i32, ..self }
    }

    pub fn with_items(self, items: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { items: items.into_iter().map(|item| (item.into(), String::new())).collect(), ..self }
    }
}

/// The controls from top to bottom.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Form(pub Vec<Control>);

impl Form {
    /// These controls above a row of buttons, which starts with OK and ends with Cancel.
    pub(super) fn new(os: &Context, requester: &Requester, mut controls: Vec<Control>, buttons: &[(Id, &str)]) -> Self {
        let button = |id, label: &str| Control::new(id, Widget::Button, label);
        controls.push(button(Id::Ok, &text_or(os, requester, ASL_POSITIVE_TEXT, "OK")));
        controls.extend(buttons.iter().map(|&(id, label)| button(id, label).beside()));
        controls.push(button(Id::Cancel, &text_or(os, requester, ASL_NEGATIVE_TEXT, "Cancel")).beside());
        Self(controls)
    }

    pub fn find(&self, id: Id) -> Option<&Control> {
        self.0.iter().find(|control| control.id == id)
    }

    pub fn change(&mut self, id: Id, change: impl FnOnce(&mut Control)) {
        if let Some(control) = self.0.iter_mut().find(|control| control.id == id) {
            change(control);
        }
    }

    pub fn is_shown(&self, id: Id) -> bool {
        self.find(id).is_some_and(|control| control.is_shown)
    }

    pub fn text(&self, id: Id) -> String {
        self.find(id).map(|control| control.text.clone()).unwrap_or_default()
    }

    pub fn value(&self, id: Id) -> i32 {
        self.find(id).map_or(0, |control| control.value)
    }

    pub fn set_text(&mut self, id: Id, text: &str) {
        self.change(id, |control| control.text = text.into());
    }

    pub fn set_value(&mut self, id: Id, value: i32) {
        self.change(id, |control| control.value = value);
    }

    pub fn set_list(&mut self, id: Id, items: Vec<(String, String)>, selected: Option<usize>) {
        self.change(id, |control| {
            (control.items, control.value) = (items, selected.map_or(NONE, |index| index as i32))
        });
    }
}

/// Something to choose.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListEntry {
    pub name: String,
    pub details: EntryDetails,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryDetails {
    Volume,
    Assign,
    Drawer,
    File {
        size: u32,
        is_marked: bool,
    },
    Font {
        size: u16,
        style: u8,
        flags: u8,
    },
    /// The sizes are those of the four kinds of overscan.
    Mode {
        id: u32,
        properties: u32,
        max_depth: u16,
        sizes: [[u16; 2]; 4],
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormEvent {
    /// The entries have been read and filtered.
    Listed,
    /// A button was pressed or a value changed, or Return was pressed in a field.
    Used(Id),
    /// The cursor was moved out of a field with Tab.
    Left(Id),
    /// The main list's selection was moved with the cursor keys.
    Stepped,
    Clicked {
        list: Id,
        is_shifted: bool,
        is_double: bool,
    },
}
