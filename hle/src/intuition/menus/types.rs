//! The flags of menus and their items.

pub const MENUENABLED: u16 = 0x0001;

pub const CHECKIT: u16 = 0x0001;
pub const ITEMTEXT: u16 = 0x0002;
pub const COMMSEQ: u16 = 0x0004;
pub const MENUTOGGLE: u16 = 0x0008;
pub const ITEMENABLED: u16 = 0x0010;
pub const HIGHFLAGS: u16 = 0x00C0;
pub const HIGHIMAGE: u16 = 0x0000;
pub const HIGHCOMP: u16 = 0x0040;
pub const HIGHBOX: u16 = 0x0080;
pub const CHECKED: u16 = 0x0100;

pub const NOMENU: u16 = 0x1F;
pub const NOITEM: u16 = 0x3F;
pub const NOSUB: u16 = 0x1F;
