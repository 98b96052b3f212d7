//! Colour maps, and changing the colours of a viewport while it shows.

use super::types::*;
use super::viewports;
use crate::exec::memory;
use crate::prelude::*;

declare! {
    functions {
        -192 LoadRGB4(view_port: Ptr<ViewPort> = A0, colours: Ptr<u16> = A1, count: i16 = D0) -> () = load_rgb4;
        -288 SetRGB4(view_port: Ptr<ViewPort> = A0, n: u16 = D0, r: u8 = D1, g: u8 = D2, b: u8 = D3) -> ()
            = |os, view_port, n, r, g, b| change(os, view_port, n, Rgb::of_nibbles([r, g, b]));
        -570 GetColorMap(entries: u16 = D0) -> Ptr<ColorMap> = get_color_map;
        -576 FreeColorMap(map: Ptr<ColorMap> = A0) -> () = free_color_map;
        -582 GetRGB4(map: Ptr<ColorMap> = A0, n: u16 = D0) -> i32
            = |os, map, n| read(os, map, n).map_or(-1, |colour| colour.high().into());
        -630 SetRGB4CM(map: Ptr<ColorMap> = A0, n: u16 = D0, r: u8 = D1, g: u8 = D2, b: u8 = D3) -> ()
            = |os, map, n, r, g, b| write(os, map, n, Rgb::of_nibbles([r, g, b]));
        -852 SetRGB32(view_port: Ptr<ViewPort> = A0, n: u16 = D0, r: Bits = D1, g: Bits = D2, b: Bits = D3) -> ()
            = |os, view_port, n, r, g, b| change(os, view_port, n, Rgb::of_fractions([r, g, b]));
        -882 LoadRGB32(view_port: Ptr<ViewPort> = A0, table: Ptr<Bits> = A1) -> () = load_rgb32;
        -900 GetRGB32(map: Ptr<ColorMap> = A0, first: u16 = D0, count: u16 = D1, table: Ptr<u32> = A1) -> ()
            = get_rgb32;
        -996 SetRGB32CM(map: Ptr<ColorMap> = A0, n: u16 = D0, r: Bits = D1, g: Bits = D2, b: Bits = D3) -> ()
            = |os, map, n, r, g, b| write(os, map, n, Rgb::of_fractions([r, g, b]));
    }
}

/// In a colour table: a genlock shows through this colour.
pub const TRANSPARENT: u16 = 0x8000;
const CLOCKS_PER_COLOUR: u32 = 40;
/// A table that changes more colours than this has lost its terminator.
const MAX_TABLE_LEN: u32 = 1 << 17;

/// A colour with eight bits for each of red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub fn of_nibbles(guns: [u8; 3]) -> Self {
        Self(guns.map(|gun| (gun & 15) * 17))
    }

    pub fn of_fractions(guns: [Bits; 3]) -> Self {
        Self(guns.map(|gun| (gun.0 >> 24) as u8))
    }

    pub fn of_rgb4(word: u16) -> Self {
        Self::of_words(word, word)
    }

    fn of_words(high: u16, low: u16) -> Self {
        Self([8, 4, 0].map(|shift| ((high >> shift & 15) << 4 | low >> shift & 15) as u8))
    }

    /// The top four bits of each component, as a colour register takes them.
    pub fn high(self) -> u16 {
        self.0.into_iter().fold(0, |word, gun| word << 4 | u16::from(gun >> 4))
    }

    pub fn low(self) -> u16 {
        self.0.into_iter().fold(0, |word, gun| word << 4 | u16::from(gun & 15))
    }

    /// What a new colour map holds: sixteen hues, then a ramp of greys.
    pub fn initial(n: u16) -> Self {
        const HUES: [u16; 16] = [
            0, 0xF00, 0x0F0, 0xFF0, 0x00F, 0xF0F, 0x0FF, 0xFFF, 0x620, 0xE50, 0x9F1, 0xEB0, 0x55F, 0x92F, 0x0F8, 0xCCC,
        ];
        Self::of_rgb4(HUES.get(usize::from(n)).copied().unwrap_or(if n < 32 { n % 16 * 0x111 } else { 0 }))
    }
}

/// A viewport's colour map, unless it is a hand-made one that ends after `ColorTable`.
pub fn extended_map(os: &Context, view_port: Ptr<ViewPort>) -> Option<Ptr<ColorMap>> {
    os.get(view_port.color_map()).non_null().filter(|map| os.get(map.kind()) != 0)
}

fn low_bits(os: &Context, map: Ptr<ColorMap>) -> Option<Ptr<u16>> {
    os.get(map.low_color_bits()).non_null().filter(|_| os.get(map.kind()) != 0)
}

fn holds(os: &Context, map: Ptr<ColorMap>, n: u16) -> bool {
    !map.is_null() && n < os.get(map.count())
}

pub fn read(os: &Context, map: Ptr<ColorMap>, n: u16) -> Option<Rgb> {
    let tables = holds(os, map, n).then(|| (os.get(map.color_table()), low_bits(os, map)))?;
    let [high, low] = [tables.0, tables.1.unwrap_or(tables.0)].map(|table| os.get(table.index(n.into())));
    Some(Rgb::of_words(high, low))
}

pub fn write(os: &mut Context, map: Ptr<ColorMap>, n: u16, colour: Rgb) {
    if holds(os, map, n) {
        let entry = os.get(map.color_table()).index(n.into());
        os.set(entry, os.get(entry) & TRANSPARENT | colour.high());
        if let Some(table) = low_bits(os, map) {
            os.set(table.index(n.into()), colour.low());
        }
    }
}

/// Changes a colour in a viewport's map and in its Copper lists.
pub fn change(os: &mut Context, view_port: Ptr<ViewPort>, n: u16, colour: Rgb) {
    os.charge(CLOCKS_PER_COLOUR);
    if !view_port.is_null() {
        write(os, os.get(view_port.color_map()), n, colour);
        viewports::show_colour(os, view_port, n, colour);
    }
}

fn load_rgb4(os: &mut Context, view_port: Ptr<ViewPort>, colours: Ptr<u16>, count: i16) {
    for n in 0..count.max(0) as u16 {
        change(os, view_port, n, Rgb::of_rgb4(os.get(colours.index(n.into()))));
    }
}

pub fn load_rgb32(os: &mut Context, view_port: Ptr<ViewPort>, table: Ptr<Bits>) -> Result<()> {
    let Some(mut record) = table.non_null() else { return Ok(()) };
    while let count @ 1.. = os.get(record.cast::<u16>()) {
        if record.address().wrapping_sub(table.address()) > 12 * MAX_TABLE_LEN {
            return Err(Fault::misuse(format!("the colour table at {table:?} has no end")));
        }
        let first = os.get(record).0 as u16;
        for i in 0..count {
            let guns = [1, 2, 3].map(|gun| os.get(record.index(3 * u32::from(i) + gun)));
            change(os, view_port, first.saturating_add(i), Rgb::of_fractions(guns));
        }
        record = record.index(1 + 3 * u32::from(count));
    }
    Ok(())
}

fn get_rgb32(os: &mut Context, map: Ptr<ColorMap>, first: u16, count: u16, table: Ptr<u32>) {
    for i in 0..count {
        let Rgb(guns) = read(os, map, first.saturating_add(i)).unwrap_or_default();
        for (gun, place) in guns.into_iter().zip(3 * u32::from(i)..) {
            os.set(table.index(place), u32::from(gun) * 0x0101_0101);
        }
        os.charge(CLOCKS_PER_COLOUR);
    }
}

/// Allocates a colour map, with its tables of high and low bits after it in the same block.
pub fn get_color_map(os: &mut Context, entries: u16) -> Result<Ptr<ColorMap>> {
    let count = u32::from(entries);
    let Some(map) = memory::allocate_own::<ColorMap>(os, ColorMap::SIZE + 4 * count)? else { return Ok(Ptr::NULL) };
    let table = map.after::<u16>(ColorMap::SIZE);
    os.set(map.kind(), COLORMAP_TYPE_V39);
    os.set(map.count(), entries);
    os.set(map.color_table(), table);
    os.set(map.low_color_bits(), table.index(count));
    os.set(map.sprite_resolution(), -1);
    os.set(map.vp_mode_id(), INVALID_ID);
    os.set(map.sprite_base_even(), 16);
    os.set(map.sprite_base_odd(), 16);
    os.set(map.bp_1_base(), 8);
    (0..entries.min(32)).for_each(|n| write(os, map, n, Rgb::initial(n)));
    os.state.graphics.map_sizes.insert(map, ColorMap::SIZE + 4 * count);
    Ok(map)
}

/// Frees a colour map by the size that it was allocated with, since programs change `Count` and point `ColorTable` at
/// their own colours.
pub fn free_color_map(os: &mut Context, map: Ptr<ColorMap>) -> Result<()> {
    let Some(size) = os.state.graphics.map_sizes.remove(&map) else { return Ok(()) };
    super::obtain_pen::free_pal_extra(os, map)?;
    memory::free(os, map, size)
}
