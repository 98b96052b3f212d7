//! Turning a bitmap into an extended sprite.

use spellbound_amiga::exec::{MEMF_CHIP, MEMF_CLEAR, MEMF_REVERSE};

use super::raster_types::BitMap;
use super::sprites::SPRITE_ATTACHED;
use super::types::*;
use crate::exec::memory;
use crate::prelude::*;
use crate::utility::tags::{TagItem, Tags};

declare! {
    functions {
        -1020 AllocSpriteDataA(bitmap: Ptr<BitMap> = A2, tags: Ptr<TagItem> = A1) -> Ptr<ExtSprite> = alloc_sprite_data;
        -1032 FreeSpriteData(sprite: Ptr<ExtSprite> = A2) -> () = free_sprite_data;
    }
}

const SPRITEA_WIDTH: u32 = 0x8100_0000;
const SPRITEA_X_REPLICATION: u32 = 0x8100_0002;
const SPRITEA_Y_REPLICATION: u32 = 0x8100_0004;
const SPRITEA_OUTPUT_HEIGHT: u32 = 0x8100_0006;
const SPRITEA_ATTACHED: u32 = 0x8100_0008;
const SPRITEA_OLD_DATA_FORMAT: u32 = 0x8100_000A;
pub const MAX_HEIGHT: u32 = 0x1FF;

/// Two planes to make a sprite from. A NULL plane is clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpriteImage {
    planes: [Ptr; 2],
    bytes_per_row: u32,
    pub size: [u32; 2],
}

impl SpriteImage {
    pub fn of_bitmap(os: &Context, bitmap: Ptr<BitMap>, first_plane: u8) -> Self {
        let plane =
            |i: u8| if i < os.get(bitmap.depth()) { os.get(bitmap.planes().index(i.into())) } else { Ptr::NULL };
        let bytes_per_row = u32::from(os.get(bitmap.bytes_per_row()));
        // The planes of an interleaved bitmap are less than a row apart.
        let between = plane(1).address().wrapping_sub(plane(0).address());
        let size = [8 * bytes_per_row.min(between.max(2)), os.get(bitmap.rows()).into()];
        Self { planes: [plane(first_plane), plane(first_plane + 1)], bytes_per_row, size }
    }

    /// The data of a simple sprite, which starts with its two control words.
    pub fn of_sprite(data: Ptr, height: u32) -> Self {
        Self { planes: [data.index(4), data.index(6)], bytes_per_row: 4, size: [16, height] }
    }

    fn bit(&self, os: &Context, plane: Ptr, [x, y]: [u32; 2]) -> bool {
        let is_inside = !plane.is_null() && x < self.size[0] && y < self.size[1];
        is_inside && os.get(plane.index(y * self.bytes_per_row + x / 8)) << (x % 8) & 0x80 != 0
    }

    /// A whole sprite, with clear control words at both ends. Each replication is a power of two.
    pub fn convert(&self, os: &Context, words: u32, height: u32, replication: [i32; 2]) -> Vec<u8> {
        let mut bytes = vec![0; 4 * words as usize];
        for (y, plane) in (0..height).flat_map(|y| self.planes.map(|plane| (y, plane))) {
            let bit = |x: u32| self.bit(os, plane, [scale(x, -replication[0]), scale(y, -replication[1])]);
            bytes.extend((0..2 * words).map(|i| (8 * i..8 * i + 8).fold(0, |byte, x| byte << 1 | u8::from(bit(x)))));
        }
        bytes.resize(data_size(words, height) as usize, 0);
        bytes
    }
}

fn scale(value: u32, power: i32) -> u32 {
    if power < 0 { value >> -power } else { value << power }
}

pub fn data_size(words: u32, height: u32) -> u32 {
    4 * words * (height + 2)
}

fn alloc_sprite_data(os: &mut Context, bitmap: Ptr<BitMap>, tags: Ptr<TagItem>) -> Result<Ptr<ExtSprite>> {
    let tags = Tags::read(os, tags)?;
    let words = match tags.get(SPRITEA_WIDTH).unwrap_or(16_u32) {
        0..=16 => 1,
        width @ 17..=64 if os.hardware.aga => width.next_power_of_two() / 16,
        _ => return Ok(Ptr::NULL),
    };
    let is_attached = tags.get(SPRITEA_ATTACHED) == Some(true);
    let replication = [SPRITEA_X_REPLICATION, SPRITEA_Y_REPLICATION].map(|tag| tags.get(tag).unwrap_or(0).clamp(-2, 2));
    let height = tags.get::<u16>(SPRITEA_OUTPUT_HEIGHT).map(u32::from);
    let source = match tags.get(SPRITEA_OLD_DATA_FORMAT) {
        Some(true) => SpriteImage::of_sprite(bitmap.cast(), height.unwrap_or(0)),
        _ => SpriteImage::of_bitmap(os, bitmap, 2 * u8::from(is_attached)),
    };
    let height = height.unwrap_or(scale(source.size[1], replication[1])).min(MAX_HEIGHT);
    let bytes = source.convert(os, words, height, replication);
    let Some(sprite) = memory::allocate_own::<ExtSprite>(os, ExtSprite::SIZE + 8)? else { return Ok(Ptr::NULL) };
    let Some(data) = memory::allocate(os, bytes.len() as u32, MEMF_CHIP | MEMF_CLEAR | MEMF_REVERSE)? else {
        return memory::free(os, sprite, ExtSprite::SIZE + 8).map(|()| Ptr::NULL);
    };
    os.write_block(data, &bytes);
    os.charge_transfer(8 * bytes.len() as u32);
    os.set(data.cast::<u16>().index(words), if is_attached { SPRITE_ATTACHED } else { 0 });
    os.set(sprite.simple().pos_ctl_data(), data.cast());
    os.set(sprite.simple().height(), height as u16);
    os.set(sprite.word_width(), words as u16);
    // The data's address and size are kept after the structure, because a program may change the structure's fields.
    os.set(sprite.after(ExtSprite::SIZE), data);
    os.set(sprite.after(ExtSprite::SIZE + 4), bytes.len() as u32);
    Ok(sprite)
}

fn free_sprite_data(os: &mut Context, sprite: Ptr<ExtSprite>) -> Result<()> {
    if !sprite.is_null() {
        memory::free(os, os.get::<Ptr>(sprite.after(ExtSprite::SIZE)), os.get(sprite.after(ExtSprite::SIZE + 4)))?;
    }
    memory::free(os, sprite, ExtSprite::SIZE + 8)
}
