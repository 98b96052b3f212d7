//! The mouse pointer, on sprite 0. It shows a copy of the image, made as wide as the other sprites are.

use std::collections::BTreeMap;

use spellbound_amiga::exec::{MEMF_CHIP, MEMF_REVERSE};

use super::new_window::{WA_BUSY_POINTER, WA_POINTER};
use super::types::*;
use super::{base, check_window, mouse};
use crate::devices::timer::clock;
use crate::devices::timer::clock::MICROS;
use crate::exec::memory;
use crate::graphics::ext_sprite::{MAX_HEIGHT, SpriteImage};
use crate::graphics::{gfx, sprites, view_geometry};
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    functions {
        -60 ClearPointer(window: Ptr<Window> = A0) -> () = |os, window| set_pointer(os, window, Ptr::NULL, [0; 4]);
        -270 SetPointer(
            window: Ptr<Window> = A0, data: Ptr = A1, height: i8 = D0, width: i8 = D1, x: i8 = D2, y: i8 = D3
        ) -> () = |os, window, data, height, width, x, y| set_pointer(os, window, data, [height, width, x, y]);
        -816 SetWindowPointerA(window: Ptr<Window> = A0, tags: Ptr = A1) -> () = set_window_pointer;
    }
}

const WA_POINTER_DELAY: u32 = WA_BUSY_POINTER + 1;
/// `POINTERXRESN_70NS` and `POINTERXRESN_HIRES`.
const HIRES_RESOLUTIONS: [u32; 2] = [2, 6];
const PREFERENCES_HEIGHT: u32 = 16;
/// The "brief instant" of `WA_PointerDelay`, in microseconds.
const DELAY: u64 = MICROS * 3 / 10;
/// As a window's pointer object: the busy pointer.
const BUSY: Ptr<PointerObject> = Ptr::at(!0);
const HOURGLASS: [&str; 13] = [
    "22222222222",
    "21111111112",
    ".233333332",
    ".231111132",
    "..2311132",
    "...23132",
    "....212",
    "...23132",
    "..2331332",
    ".233111332",
    ".231111132",
    "21111111112",
    "22222222222",
];
const HOURGLASS_OFFSET: [i32; 2] = [-5, -6];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    data: Ptr,
    /// The image in `data`, and its position.
    shown: (Vec<u8>, [i32; 2]),
    /// The hourglass as a simple sprite, or NULL until it is first shown.
    #[serde(default)]
    busy_data: Ptr,
    /// The pointers that `WA_PointerDelay` holds back, and the system time at which each is due.
    #[serde(default)]
    delayed: BTreeMap<Ptr<Window>, (Ptr<PointerObject>, u64)>,
}

pub fn init(os: &mut Context) {
    os.set_bits(gfx(os).sprite_reserved(), 1);
}

fn set_pointer(os: &mut Context, window: Ptr<Window>, data: Ptr, shape: [i8; 4]) -> Result<()> {
    if window.is_null() {
        return Ok(());
    }
    check_window(os, window)?;
    choose(os, window, &Tags::default());
    os.set(window.pointer(), data);
    os.write_block(window.ptr_height(), &shape.map(|value| value as u8));
    show(os)
}

pub fn choose(os: &mut Context, window: Ptr<Window>, tags: &Tags) {
    let object = if tags.get(WA_BUSY_POINTER) == Some(true) { BUSY } else { tags.get(WA_POINTER).unwrap_or_default() };
    if tags.get(WA_POINTER_DELAY) == Some(true) {
        let due = clock::system_time(os) + DELAY;
        os.state.intuition.pointer.delayed.insert(window, (object, due));
    } else {
        attach(os, window, object);
    }
}

fn attach(os: &mut Context, window: Ptr<Window>, object: Ptr<PointerObject>) {
    os.state.intuition.pointer.delayed.remove(&window);
    if check_window(os, window).is_ok() {
        os.set(window.pointer(), Ptr::NULL);
        os.set(window.pointer_object(), object);
    }
}

fn set_window_pointer(os: &mut Context, window: Ptr<Window>, tags: Ptr) -> Result<()> {
    if window.is_null() {
        return Ok(());
    }
    check_window(os, window)?;
    choose(os, window, &Tags::read(os, tags)?);
    show(os)
}

/// Takes an object that is being disposed of from the windows that use it.
pub fn forget(os: &mut Context, object: Ptr<PointerObject>) {
    os.state.intuition.pointer.delayed.retain(|_, &mut (delayed, _)| delayed != object);
    for window in os.state.intuition.windows.keys().copied().collect::<Vec<_>>() {
        if os.get(window.pointer_object()) == object {
            os.set(window.pointer_object(), Ptr::NULL);
        }
    }
}

/// Writes the rows of a simple sprite, after its control words, from a picture with a digit for each pixel's pen.
pub fn write_picture(os: &mut Context, sprite: Ptr<u16>, picture: &[&str]) {
    for (row, pens) in (1..).zip(picture) {
        for plane in 0..2 {
            let bits =
                pens.chars().zip((0..16).rev()).map(|(pen, bit)| (pen.to_digit(4).unwrap_or(0) >> plane & 1) << bit);
            os.set(sprite.index(2 * row + plane), bits.sum::<u32>() as u16);
        }
    }
}

fn busy_image(os: &mut Context) -> Result<SpriteImage> {
    let height = HOURGLASS.len() as u32;
    if os.state.intuition.pointer.busy_data.is_null() {
        let Some(data) = memory::allocate_own(os, 4 * (height + 1))? else {
            return Ok(SpriteImage::of_sprite(Ptr::NULL, 0));
        };
        write_picture(os, data, &HOURGLASS);
        os.state.intuition.pointer.busy_data = data.cast();
    }
    Ok(SpriteImage::of_sprite(os.state.intuition.pointer.busy_data, height))
}

/// The active window's image, the offset of its corner from the mouse, and whether it is hires.
fn image(os: &mut Context) -> Result<(SpriteImage, [i32; 2], bool)> {
    let (window, preferences) = (os.get(base(os).active_window()).non_null(), base(os).preferences());
    if let Some(object) = window.and_then(|window| os.get(window.pointer_object()).non_null()) {
        if object == BUSY {
            return Ok((busy_image(os)?, HOURGLASS_OFFSET, false));
        }
        let is_hires = HIRES_RESOLUTIONS.contains(&os.get(object.x_resolution()));
        let [x, y] = [0, 1].map(|i| i32::from(os.get(object.offsets().index(i))));
        return Ok((SpriteImage::of_bitmap(os, os.get(object.bit_map()), 0), [x >> u8::from(is_hires), y], is_hires));
    }
    let (data, height, offsets) = match window.filter(|window| !os.get(window.pointer()).is_null()) {
        Some(window) => (os.get(window.pointer()), os.get(window.ptr_height()).into(), window.x_offset()),
        None => (preferences.pointer_matrix().cast(), PREFERENCES_HEIGHT, preferences.x_offset()),
    };
    // Like any simple sprite, it shows a pixel to the left of where it is put.
    Ok((SpriteImage::of_sprite(data, height), [i32::from(os.get(offsets)) - 1, os.get(offsets.index(1)).into()], false))
}

/// Brings the sprite up to date, unless a program has taken it. There is no pointer without a screen.
pub fn show(os: &mut Context) -> Result<()> {
    for (window, (object, due)) in os.state.intuition.pointer.delayed.clone() {
        if clock::system_time(os) >= due {
            attach(os, window, object);
        }
    }
    let gfx = gfx(os);
    let is_ours = os.get(os.get(gfx.simple_sprites())).is_null() && os.get(gfx.sprite_reserved()) & 1 != 0;
    let (source, offset, is_hires) = image(os)?;
    let height = if is_ours && !os.get(base(os).first_screen()).is_null() { source.size[1].min(MAX_HEIGHT) } else { 0 };
    let ([x, y], [left, top]) = (mouse::position(os), view_geometry::view_origin(os, base(os).view_lord()));
    let wanted = match height {
        0 => Default::default(),
        _ => (
            source.convert(os, sprites::words(os).into(), height, [-i32::from(is_hires), 0]),
            [left + 4 * (x.div_euclid(2) + offset[0]), top + y.div_euclid(2) + offset[1]],
        ),
    };
    let State { mut data, shown, .. } = os.state.intuition.pointer.clone();
    if wanted == shown {
        return Ok(());
    }
    if wanted.0.len() != shown.0.len() {
        memory::free(os, data, shown.0.len() as u32)?;
        data = memory::allocate(os, wanted.0.len() as u32, MEMF_CHIP | MEMF_REVERSE)?.unwrap_or_default();
    }
    if !data.is_null() {
        os.write_block(data, &wanted.0);
        sprites::place(os, data.cast(), wanted.1, height as u16);
    }
    if is_ours {
        sprites::show(os, 0, data.cast());
    }
    os.state.intuition.pointer.data = data;
    os.state.intuition.pointer.shown = wanted;
    Ok(())
}
