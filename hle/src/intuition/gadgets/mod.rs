//! Gadgets. Every kind obeys the `GM_` messages: a custom gadget through its hook, and the classic kinds through a
//! routine each. So one state machine serves them all, and a class can wrap a classic kind.

pub mod active;
mod boolean;
pub mod editing;
pub mod gadget_info;
pub mod help;
pub mod layout;
pub mod list;
mod methods;
pub mod painter;
pub mod prop;
mod prop_render;
pub mod render;
pub mod requester;
pub mod select;
pub mod string;
mod string_render;
pub mod types;

use self::active::Active;
use self::types::*;
use super::types::*;
use crate::graphics::chain;
use crate::modules::Parts;
use crate::prelude::*;

pub const PARTS: Parts = &[
    active::ENTRIES,
    boolean::ENTRIES,
    editing::ENTRIES,
    help::ENTRIES,
    gadget_info::ENTRIES,
    layout::ENTRIES,
    list::ENTRIES,
    methods::ENTRIES,
    prop::ENTRIES,
    render::ENTRIES,
    requester::ENTRIES,
    select::ENTRIES,
    string::ENTRIES,
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    active: Option<Active>,
    /// The mouse is no longer over the active boolean gadget.
    has_left: bool,
    /// Where in its knob the active proportional gadget is held.
    grip: [i16; 2],
    /// What `SetEditHook` was given, or NULL for Intuition's own editing.
    edit_hook: Ptr,
    /// A hook for Intuition's own editing, made when a program first asks for it.
    own_edit_hook: Ptr,
    help: help::State,
}

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut os.state.intuition.gadgets
}

fn list(os: &Context, first: Ptr<Gadget>) -> Result<Vec<Ptr<Gadget>>> {
    chain(os, first, Gadget::next)
}

fn is_open(os: &Context, window: Ptr<Window>) -> bool {
    os.state.intuition.windows.contains_key(&window)
}

fn kind(os: &Context, gadget: Ptr<Gadget>) -> u16 {
    os.get(gadget.kind()) & GTYP_GTYPEMASK
}

fn has_flag(os: &Context, gadget: Ptr<Gadget>, flag: u16) -> bool {
    os.get(gadget.flags()) & flag != 0
}

fn has_activation(os: &Context, gadget: Ptr<Gadget>, flag: u16) -> bool {
    os.get(gadget.activation()) & flag != 0
}

fn has_more_flag(os: &Context, gadget: Ptr<Gadget>, flag: u32) -> bool {
    has_flag(os, gadget, GFLG_EXTENDED) && os.get(gadget.cast::<ExtGadget>().more_flags()) & flag != 0
}

fn read_point(os: &Context, first: Ptr<i16>) -> [i32; 2] {
    [0, 1].map(|i| os.get(first.index(i)).into())
}

fn write_point(os: &mut Context, first: Ptr<i16>, point: [i32; 2]) {
    for (i, value) in (0..).zip(point) {
        os.set(first.index(i), value as i16);
    }
}
