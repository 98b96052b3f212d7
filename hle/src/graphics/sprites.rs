//! Sharing out the eight sprites and moving them. All are equally wide, since FMODE has one width for them.

use super::types::*;
use super::view_geometry::ViewGeometry;
use super::{gfx, view_geometry, viewports};
use crate::prelude::*;
use crate::utility::tags::{TagItem, Tags};

declare! {
    functions {
        -408 GetSprite(sprite: Ptr<SimpleSprite> = A0, pick: i16 = D0) -> i32 = get_sprite;
        -414 FreeSprite(number: i16 = D0) -> () = free_sprite;
        -420 ChangeSprite(view_port: Ptr<ViewPort> = A0, sprite: Ptr<SimpleSprite> = A1, data: Ptr<u16> = A2) -> ()
            = change_sprite;
        -426 MoveSprite(view_port: Ptr<ViewPort> = A0, sprite: Ptr<SimpleSprite> = A1, x: i16 = D0, y: i16 = D1) -> ()
            = move_sprite;
        -930 GetExtSpriteA(sprite: Ptr<ExtSprite> = A2, tags: Ptr<TagItem> = A1) -> i32 = get_ext_sprite;
        -1026 ChangeExtSpriteA(
            view_port: Ptr<ViewPort> = A0, old: Ptr<ExtSprite> = A1, new: Ptr<ExtSprite> = A2, tags: Ptr = A3
        ) -> bool = |os, view_port, old, new, _| change_ext_sprite(os, view_port, old, new);
    }
}

const GSTAG_SPRITE_NUM: u32 = 0x8200_0020;
const GSTAG_ATTACHED: u32 = 0x8200_0022;
pub const SPRITE_ATTACHED: u16 = 0x80;

/// How many words wide the sprites are.
pub fn words(os: &Context) -> u16 {
    os.get(gfx(os).sprite_width()).clamp(1, 4)
}

/// The sprites' bits of FMODE.
pub fn fmode(os: &Context) -> u16 {
    (words(os) - 1) << 2
}

/// Has the Copper give a sprite this data at the top of each frame. NULL hides it.
pub fn show(os: &mut Context, number: u8, data: Ptr<u16>) {
    let address = data.non_null().unwrap_or(os.state.graphics.no_sprite).address();
    let moves = os.state.graphics.sprite_moves.index(4 * u32::from(number));
    os.set(moves.index(1), (address >> 16) as u16);
    os.set(moves.index(3), address as u16);
}

/// Writes a sprite's control words. `x` is the position of its first pixel, in superhires pixels.
pub fn place(os: &mut Context, data: Ptr<u16>, [x, line]: [i32; 2], height: u16) {
    // A sprite shows a lores pixel after its position. One that starts in the vertical blank never starts.
    let (x, start) = ((x - 4).clamp(0, 0x7FF) as u16, line.clamp(0, 0x1FF) as u16);
    let stop = start.saturating_add(height).min(0x1FF);
    let fine = if os.hardware.aga { (x & 3) << 3 } else { 0 };
    let control = data.index(words(os).into());
    os.set(data, start << 8 | x >> 3);
    os.set(
        control,
        stop << 8 | os.get(control) & SPRITE_ATTACHED | fine | start >> 8 << 2 | stop >> 8 << 1 | x >> 2 & 1,
    );
}

fn number_of(os: &Context, sprite: Ptr<SimpleSprite>) -> Option<u8> {
    u8::try_from(os.get(sprite.num())).ok().filter(|&number| number < 8)
}

/// The mask of the sprites that programs have. Intuition's pointer is left out, because it adapts to any width.
fn in_use(os: &Context) -> u8 {
    let pointer = os.get(os.get(gfx(os).simple_sprites())).is_null();
    os.get(gfx(os).sprite_reserved()) & !u8::from(pointer)
}

/// Sets the width of all sprites, unless a sprite outside the mask `own` is in use at another width.
fn agree_on_width(os: &mut Context, wanted: u16, own: u8) -> Result<bool> {
    if wanted == words(os) {
        return Ok(true);
    }
    if in_use(os) & !own != 0 || !os.hardware.aga || ![1, 2, 4].contains(&wanted) {
        return Ok(false);
    }
    os.set(gfx(os).sprite_width(), wanted);
    let view_ports: Vec<_> = os.state.graphics.placements.iter().map(|placement| placement.view_port).collect();
    view_ports.into_iter().for_each(|view_port| viewports::scroll_v_port(os, view_port));
    crate::intuition::pointer::show(os)?;
    Ok(true)
}

/// Reserves neighbouring sprites, and gives the number of the first.
fn reserve(os: &mut Context, sprites: &[Ptr<SimpleSprite>], pick: i16, extended: bool, width: u16) -> Result<i32> {
    let (gfx, mask) = (gfx(os), (1_u8 << sprites.len()) - 1);
    let is_free = |&first: &i16| (pick == -1 || pick == first) && os.get(gfx.sprite_reserved()) & mask << first == 0;
    let Some(first) = (0..8).step_by(sprites.len()).find(is_free) else { return refuse(os, sprites) };
    if !agree_on_width(os, width, 0)? {
        return refuse(os, sprites);
    }
    os.set_bits(gfx.sprite_reserved(), mask << first);
    os.set_bits(gfx.ext_sprites(), if extended { mask << first } else { 0 });
    for (&sprite, number) in sprites.iter().zip(first..) {
        os.set(sprite.num(), number);
        os.set(os.get(gfx.simple_sprites()).index(number as u32), sprite);
    }
    Ok(first.into())
}

fn refuse(os: &mut Context, sprites: &[Ptr<SimpleSprite>]) -> Result<i32> {
    sprites.iter().for_each(|sprite| os.set(sprite.num(), -1));
    Ok(-1)
}

fn get_sprite(os: &mut Context, sprite: Ptr<SimpleSprite>, pick: i16) -> Result<i32> {
    reserve(os, &[sprite], pick, false, 1)
}

fn get_ext_sprite(os: &mut Context, sprite: Ptr<ExtSprite>, tags: Ptr<TagItem>) -> Result<i32> {
    let tags = Tags::read(os, tags)?;
    let second = tags.get::<Ptr<ExtSprite>>(GSTAG_ATTACHED).and_then(Ptr::non_null);
    let sprites: Vec<_> = [sprite].into_iter().chain(second).map(|sprite| sprite.simple()).collect();
    reserve(os, &sprites, tags.get(GSTAG_SPRITE_NUM).unwrap_or(-1), true, os.get(sprite.word_width()))
}

fn free_sprite(os: &mut Context, number: i16) -> Result<()> {
    let Ok(number @ 0..8) = u8::try_from(number) else { return Ok(()) };
    let gfx = gfx(os);
    os.clear_bits(gfx.sprite_reserved(), 1 << number);
    os.clear_bits(gfx.ext_sprites(), 1 << number);
    os.set(os.get(gfx.simple_sprites()).index(number.into()), Ptr::NULL);
    show(os, number, Ptr::NULL);
    agree_on_width(os, 1, 0).map(drop)
}

fn change_sprite(os: &mut Context, view_port: Ptr<ViewPort>, sprite: Ptr<SimpleSprite>, data: Ptr<u16>) {
    os.set(sprite.pos_ctl_data(), data);
    move_sprite(os, view_port, sprite, os.get(sprite.x()), os.get(sprite.y()));
}

fn change_ext_sprite(
    os: &mut Context,
    view_port: Ptr<ViewPort>,
    old: Ptr<ExtSprite>,
    new: Ptr<ExtSprite>,
) -> Result<bool> {
    let (gfx, Some(number)) = (gfx(os), number_of(os, old.simple())) else { return Ok(false) };
    if !agree_on_width(os, os.get(new.word_width()), 1 << number)? {
        return Ok(false);
    }
    os.set(new.simple().num(), number.into());
    os.set_bits(gfx.ext_sprites(), 1 << number);
    os.set(os.get(gfx.simple_sprites()).index(number.into()), new.simple());
    move_sprite(os, view_port, new.simple(), os.get(old.simple().x()), os.get(old.simple().y()));
    Ok(true)
}

/// The position is in the viewport's pixels, or without a viewport in lores pixels from the view's origin.
fn move_sprite(os: &mut Context, view_port: Ptr<ViewPort>, sprite: Ptr<SimpleSprite>, x: i16, y: i16) {
    os.set(sprite.x(), x);
    os.set(sprite.y(), y);
    let (gfx, data) = (gfx(os), os.get(sprite.pos_ctl_data()));
    let Some(number) = number_of(os, sprite).filter(|_| !data.is_null()) else { return };
    let (origin, width, rows) = match view_port.non_null() {
        Some(view_port) => {
            let ViewGeometry { origin, mode, .. } = ViewGeometry::of(os, viewports::view_of(os, view_port), view_port);
            (origin, mode.pixel_width(), mode.rows_per_line())
        }
        None => (view_geometry::view_origin(os, os.get(gfx.acti_view())), 4, 1),
    };
    // A simple sprite shows a pixel to the left of where it is put, as the autodoc warns.
    let error = if os.get(gfx.ext_sprites()) & 1 << number == 0 { 4 } else { 0 };
    let position = [origin[0] + i32::from(x) * width - error, origin[1] + i32::from(y).div_euclid(rows)];
    place(os, data, position, os.get(sprite.height()));
    show(os, number, data);
    os.charge(200);
}
