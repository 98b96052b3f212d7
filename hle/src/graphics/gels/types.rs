//! The structures and constants of graphics elements.

use spellbound_amiga::{Ptr, layout};

pub const VSPRITE: u16 = 1;
pub const SAVEBACK: u16 = 2;
pub const OVERLAY: u16 = 4;
pub const BACKSAVED: u16 = 0x100;
pub const GELGONE: u16 = 0x400;
pub const VSOVERFLOW: u16 = 0x800;
/// Of a `VSprite` or a `Bob`: the flags that a program sets.
pub const USER_FLAGS: u16 = 0xFF;

pub const SAVEBOB: u16 = 1;
pub const BOBSAWAY: u16 = 0x400;
pub const BOBNIX: u16 = 0x800;

pub const RINGTRIGGER: u16 = 1;

layout! {
    GelsInfo[38] {
        0 spr_rsrvd: u8,
        2 gel_head: Ptr<VSprite>,
        6 gel_tail: Ptr<VSprite>,
        18 coll_handler: Ptr<Ptr>,
        22 leftmost: i16,
        24 rightmost: i16,
        26 topmost: i16,
        28 bottommost: i16,
    }

    /// `clear_path` is the place in the order of drawing at which its background was saved, or 0.
    VSprite[58] {
        0 next: Ptr<VSprite>,
        4 prev: Ptr<VSprite>,
        12 clear_path: u32,
        16 old_y: i16,
        18 old_x: i16,
        20 flags: u16,
        22 y: i16,
        24 x: i16,
        26 height: i16,
        28 width: i16,
        30 depth: i16,
        32 me_mask: u16,
        34 hit_mask: u16,
        36 image_data: Ptr,
        40 border_line: Ptr,
        44 coll_mask: Ptr,
        48 spr_colors: Ptr<u16>,
        52 vs_bob: Ptr<Bob>,
        56 plane_pick: u8,
        57 plane_on_off: u8,
    }

    Bob[30] {
        0 flags: u16,
        2 save_buffer: Ptr,
        6 image_shadow: Ptr,
        10 drawn_before: Ptr<Bob>,
        14 drawn_after: Ptr<Bob>,
        18 bob_vsprite: Ptr<VSprite>,
        26 d_buffer: Ptr<DBufPacket>,
    }

    DBufPacket[12] {
        0 buf_y: i16,
        2 buf_x: i16,
        4 buf_path: u32,
        8 buf_buffer: Ptr,
    }

    AnimComp[38] {
        0 flags: u16,
        2 timer: i16,
        4 time_set: i16,
        6 next_comp: Ptr<AnimComp>,
        10 prev_comp: Ptr<AnimComp>,
        14 next_seq: Ptr<AnimComp>,
        22 routine: Ptr,
        26 y_trans: i16,
        28 x_trans: i16,
        34 anim_bob: Ptr<Bob>,
    }

    /// Each pair of words is Y, then X.
    AnimOb[40] {
        0 next_ob: Ptr<AnimOb>,
        4 prev_ob: Ptr<AnimOb>,
        8 clock: i32,
        12 old_position: i16,
        16 position: i16,
        20 velocity: i16,
        24 acceleration: i16,
        28 ring_trans: i16,
        32 routine: Ptr,
        36 head_comp: Ptr<AnimComp>,
    }
}
