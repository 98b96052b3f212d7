//! Menus made from an array of `NewMenu`, and their layout.

pub mod create;
pub mod layout;

use crate::intuition::menus::types::*;
use crate::intuition::types::{Image, IntuiText, Menu, MenuItem};
use crate::prelude::*;

/// As many as a menu number can name.
const MAX_MENUS: usize = 31;
const MAX_ITEMS: usize = 63;
const MAX_SUB_ITEMS: usize = 31;

layout! {
    /// A `Menu`, and what `GTMENU_USERDATA` reads.
    Title[34] {
        0 public: Menu,
        30 user_data: u32,
    }

    /// A `MenuItem`, what `GTMENUITEM_USERDATA` reads, and its imagery.
    Item[80] {
        0 public: MenuItem,
        34 user_data: u32,
        38 label: IntuiText,
        38 bar: Image,
        58 hint: IntuiText,
        78 arrow: u8,
    }
}
