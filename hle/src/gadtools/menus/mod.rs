//! Menus made from an array of `NewMenu`, and their layout.

pub mod create;
pub mod layout;

use crate::guest::layout;
use crate::intuition::types::{IBox, Image, IntuiText};
use crate::prelude::*;

const MENUENABLED: u16 = 0x0001;
const CHECKIT: u16 = 0x0001;
const ITEMTEXT: u16 = 0x0002;
const COMMSEQ: u16 = 0x0004;
const ITEMENABLED: u16 = 0x0010;
const HIGHCOMP: u16 = 0x0040;
const HIGHFLAGS: u16 = 0x00C0;

/// As many as a menu number can name.
const MAX_MENUS: usize = 31;
const MAX_ITEMS: usize = 63;
const MAX_SUB_ITEMS: usize = 31;

layout! {
    /// A `Menu`, and what `GTMENU_USERDATA` reads.
    Title[34] {
        0 next: Ptr<Title>,
        4 bounds: IBox,
        12 flags: u16,
        14 name: Text,
        18 first_item: Ptr<Item>,
        30 user_data: u32,
    }

    /// A `MenuItem`, what `GTMENUITEM_USERDATA` reads, and its imagery.
    Item[80] {
        0 next: Ptr<Item>,
        4 bounds: IBox,
        12 flags: u16,
        14 mutual_exclude: u32,
        18 item_fill: Ptr,
        26 command: u8,
        28 sub_item: Ptr<Item>,
        34 user_data: u32,
        38 label: IntuiText,
        38 bar: Image,
        58 hint: IntuiText,
        78 arrow: u8,
    }
}
