//! The Copper instructions that show one viewport.
//!
//! ```text
//! border      colour 0 and the sprite width; `MrgCop` moves them after the WAIT, except in the top viewport
//! WAIT        as late as leaves time for the next two
//! colours     the rest; on AGA a bank at a time: high bits, then low
//! playfield   window, fetches, modulos and pointers
//! WAIT top    bitplanes on
//! WAIT bottom bitplanes off
//! ```

use std::ops::Range;

use spellbound_amiga::custom::ptr::*;

use super::bitplane_fetch::{Fetch, FetchRequest};
use super::color_map::Rgb;
use super::copper::{CPR_NT_LOF, CPR_NT_SHT, Instruction};
use super::types::*;
use super::view_geometry::ViewGeometry;
use super::{color_map, gfx, sprites};
use crate::prelude::*;

/// In BPLCON0: the colour burst is on.
pub const COLOR_ON: u16 = 0x0200;
const ECSENA: u16 = 0x0001;
const SHRES: u16 = 0x0040;
const KILLEHB: u16 = 0x0200;
const BRDSPRT: u16 = 0x0002;
const BRDRBLNK: u16 = 0x0020;
const LOCT: u16 = 0x0200;
/// The stop line of DIWSTOP that the beam never reaches. BPLCON0 ends a viewport, since OCS cannot stop above line 128.
const NEVER: u16 = 0x40;
const BANK: u16 = 32;
/// The MOVEs that the Copper can run in a line on which no bitplanes are fetched.
const MOVES_PER_LINE: usize = 55;

/// What a colour map asks of the display.
struct Controls {
    flags: u8,
    aux_flags: u8,
    sprite_resolution: u16,
    /// The first colours of the even sprites, the odd sprites and the two playfields.
    bases: [u16; 4],
}

impl Controls {
    fn of(os: &Context, view_port: Ptr<ViewPort>) -> Self {
        let mut controls = Self { flags: 0, aux_flags: 0, sprite_resolution: 0, bases: [16, 16, 0, 8] };
        let Some(map) = color_map::extended_map(os, view_port) else { return controls };
        controls.flags = os.get(map.flags());
        if os.get(map.kind()) >= COLORMAP_TYPE_V39 {
            controls.aux_flags = os.get(map.aux_flags());
            let resolutions = [map.sprite_resolution(), map.sprite_res_default()].map(|field| os.get(field));
            controls.sprite_resolution = resolutions.into_iter().find(|&it| it >= 0).unwrap_or(0) as u16 & 3;
            let bases = [map.sprite_base_even(), map.sprite_base_odd(), map.bp_0_base(), map.bp_1_base()];
            controls.bases = bases.map(|field| os.get(field) & 0xFF);
        }
        controls
    }

    fn bplcon3(&self) -> u16 {
        let flag = |flag: u8, bit: u16| if self.flags & flag != 0 { bit } else { 0 };
        let pf2of = self.bases[3].checked_ilog2().unwrap_or(0) as u16;
        pf2of << 10 | self.sprite_resolution << 6 | flag(BORDER_BLANKING, BRDRBLNK) | flag(BORDERSPRITES, BRDSPRT)
    }

    fn bplcon4(&self) -> u16 {
        self.bases[2] << 8 | self.bases[0] & 0xF0 | self.bases[1] >> 4
    }
}

struct Playfield {
    planes: Vec<u32>,
    bytes_per_row: i32,
    offset: [i32; 2],
}

impl Playfield {
    fn of(os: &Context, info: Ptr<RasInfo>) -> Option<Self> {
        let bitmap = os.get(info.non_null()?.bit_map()).non_null()?;
        let planes = (0..os.get(bitmap.depth()).min(8)).map(|i| os.get(bitmap.planes().index(i.into())).address());
        let offset = [info.rx_offset(), info.ry_offset()].map(|field| os.get(field).into());
        Some(Self { planes: planes.collect(), bytes_per_row: os.get(bitmap.bytes_per_row()).into(), offset })
    }

    fn widest_fetch(&self) -> i32 {
        let alignment = self.planes.iter().fold(self.bytes_per_row as u32 | 8, |bits, plane| bits | plane);
        1 << alignment.trailing_zeros().saturating_sub(1)
    }
}

/// How many colours a viewport loads.
fn colour_count(os: &Context, view_port: Ptr<ViewPort>) -> u16 {
    let controls = Controls::of(os, view_port);
    let held = os.get(view_port.color_map()).non_null().map_or(BANK, |map| os.get(map.count()));
    let depth = os.get(os.get(os.get(view_port.ras_info()).bit_map()).depth()).min(8);
    let [even, odd, first, second] = controls.bases;
    let used = match os.hardware.aga {
        _ if controls.aux_flags & CMAF_NO_COLOR_LOAD != 0 => 1,
        false => BANK,
        true if controls.aux_flags & CMAF_FULLPALETTE != 0 => 256,
        true => (even.max(odd).max(second) + 16).max((first | ((1 << depth) - 1)) + 1).clamp(BANK, 256),
    };
    held.clamp(1, used)
}

/// The numbers of the instructions that load a colour's high bits and, on AGA, its low bits.
pub fn colour_place(os: &Context, view_port: Ptr<ViewPort>, n: u16) -> Option<(u16, Option<u16>)> {
    let count = colour_count(os, view_port);
    (n < count).then(|| match (os.hardware.aga, n / BANK) {
        (false, _) => (if n == 0 { 1 } else { n + 2 }, None),
        _ if n == 0 => (3, Some(5)),
        (true, 0) => (7 + n, Some(7 + n + count.min(BANK))),
        (true, bank) => {
            let high = 6 + bank * (2 * BANK + 2) + n % BANK;
            (high, Some(high + (count - bank * BANK).min(BANK) + 1))
        }
    })
}

pub struct Display<'a, 'b> {
    os: &'a Context<'b>,
    view_port: Ptr<ViewPort>,
    pub geometry: ViewGeometry,
    controls: Controls,
}

impl<'a, 'b> Display<'a, 'b> {
    pub fn of(os: &'a Context<'b>, view: Ptr<View>, view_port: Ptr<ViewPort>) -> Self {
        Self { os, view_port, geometry: ViewGeometry::of(os, view, view_port), controls: Controls::of(os, view_port) }
    }

    /// The instructions, and the number of lines above the viewport that they need.
    pub fn instructions(&self) -> (Vec<Instruction>, i32) {
        let (os, ViewGeometry { mode, lines, .. }) = (self.os, &self.geometry);
        let off = os.get(gfx(os).system_bplcon0()) & !LACE | if os.hardware.aga { ECSENA } else { 0 };
        let (playfield, planes) = self.playfield();
        let mut list = vec![Instruction::set(BPLCON0, off)];
        list.extend(os.hardware.aga.then(|| Instruction::set(FMODE, sprites::fmode(os))));
        list.extend(self.colours(0..1));
        let setup = [self.colours(1..colour_count(os, self.view_port)), playfield].concat();
        let moves = list.iter().chain(&setup).filter(|it| it.not_in != CPR_NT_LOF).count();
        let gap = moves.div_ceil(MOVES_PER_LINE) as i32;

        let width = if mode.has(SUPERHIRES) && os.hardware.aga { SHRES } else { mode.key & HIRES };
        let dual = if self.controls.aux_flags & CMAF_DUALPF_DISABLE == 0 { DUALPF } else { 0 };
        let on = off | width | mode.key & (HAM | dual) | u16::from(planes & 7) << 12 | u16::from(planes & 8) << 1;

        list.push(Instruction::wait(lines.start - gap));
        list.extend(setup);
        list.extend([Instruction::wait(lines.start), Instruction::set(BPLCON0, on)]);
        list.extend([Instruction::wait(lines.end), Instruction::set(BPLCON0, off)]);
        (list, gap)
    }

    fn colours(&self, pens: Range<u16>) -> Vec<Instruction> {
        let map = self.os.get(self.view_port.color_map());
        let load = |first: u16, half: fn(Rgb) -> u16| {
            (first.max(pens.start)..pens.end.min(first + BANK)).map(move |n| {
                let colour = color_map::read(self.os, map, n).unwrap_or(Rgb::initial(n));
                Instruction::set(COLOR00.index((n % BANK).into()), half(colour))
            })
        };
        if !self.os.hardware.aga {
            return load(0, Rgb::high).collect();
        }
        let mut list = Vec::new();
        for first in (0..pens.end).step_by(BANK.into()) {
            for (loct, half) in [(0, Rgb::high as fn(Rgb) -> u16), (LOCT, Rgb::low)] {
                list.push(Instruction::set(BPLCON3, (first / BANK) << 13 | loct | self.controls.bplcon3()));
                list.extend(load(first, half));
            }
        }
        list
    }

    /// The odd planes' playfield and the even planes', with the addresses of the planes in the hardware's order.
    fn playfields(&self) -> ([Playfield; 2], Vec<u32>) {
        let (os, info) = (self.os, self.os.get(self.view_port.ras_info()));
        let read = |info| Playfield::of(os, info);
        let first = || read(info).unwrap_or(Playfield { planes: Vec::new(), bytes_per_row: 0, offset: [0; 2] });
        let is_dual = self.geometry.mode.has(DUALPF) && !info.is_null();
        let Some(even) = is_dual.then(|| read(os.get(info.next()))).flatten() else {
            return ([first(), first()], first().planes);
        };
        let odd = first();
        let planes = (0..8).map_while(|i| [&odd, &even][i % 2].planes.get(i / 2).copied()).collect();
        ([odd, even], planes)
    }

    fn fetch(&self, playfields: &[Playfield; 2], planes: usize) -> Fetch {
        let (aga, geometry) = (self.os.hardware.aga, &self.geometry);
        let line = FetchRequest {
            window: geometry.window.clone(),
            pixel_width: geometry.mode.pixel_width().max(if aga { 1 } else { 2 }),
            planes: planes.min(if aga { 8 } else { 6 }) as u8,
            columns: [0, 1].map(|i| playfields[i].offset[0] + geometry.clipped[0]),
            widest: if aga { playfields[0].widest_fetch().min(playfields[1].widest_fetch()) } else { 1 },
            last_sprite: self.os.get(gfx(self.os).sprite_reserved()).checked_ilog2().unwrap_or(0) as i32,
            fine_scroll: aga,
        };
        line.fetch()
    }

    /// The window, the fetches and the pointers, and the number of planes that can be shown.
    fn playfield(&self) -> (Vec<Instruction>, u8) {
        let (os, ViewGeometry { mode, window, lines, clipped, .. }) = (self.os, &self.geometry);
        let (playfields, planes) = self.playfields();
        let fetch = self.fetch(&playfields, planes.len());
        let modulo = |i: usize| (playfields[i].bytes_per_row * mode.rows_per_line() - fetch.bytes) as u16;
        let priorities = u16::from(os.get(self.view_port.sprite_priorities()) & 0x3F) | mode.key & PFBA;
        // Without DIWHIGH the window starts in the left half of the line and stops in the right.
        let (left, right) = match os.hardware.aga {
            true => (window.start as u16, window.end as u16),
            false => (window.start.min(0x3FC) as u16, window.end.max(0x400) as u16),
        };
        let mut registers = vec![
            (DIWSTRT, (lines.start.min(0xFF) as u16) << 8 | left >> 2 & 0xFF),
            (DIWSTOP, NEVER << 8 | right >> 2 & 0xFF),
            (DDFSTRT, fetch.ddfstrt),
            (DDFSTOP, fetch.ddfstop),
            (BPLCON1, fetch.bplcon1),
            (BPLCON2, priorities | if os.hardware.aga && !mode.has(EXTRA_HALFBRITE) { KILLEHB } else { 0 }),
            (BPL1MOD, modulo(0)),
            (BPL2MOD, modulo(1)),
        ];
        if os.hardware.aga {
            let high = |edge: u16| edge >> 10 << 5 | (edge & 3) << 3;
            registers.extend([
                (DIWHIGH, (high(right) | 1) << 8 | high(left)),
                (BPLCON3, self.controls.bplcon3()),
                (BPLCON4, self.controls.bplcon4()),
                (FMODE, (fetch.words as u16 - 1) | sprites::fmode(os)),
            ]);
        }
        let mut list: Vec<_> =
            registers.into_iter().map(|(register, value)| Instruction::set(register, value)).collect();

        // The short field shows the odd rows.
        let fields: &[u16] = if mode.has(LACE) { &[CPR_NT_SHT, CPR_NT_LOF] } else { &[0] };
        for (&not_in, field) in fields.iter().zip(0..) {
            for (i, plane) in planes.iter().enumerate() {
                let playfield = &playfields[i % 2];
                let row = (playfield.offset[1] + clipped[1] + field).wrapping_mul(playfield.bytes_per_row);
                let address = plane.wrapping_add_signed(row.wrapping_add(fetch.first_byte[i % 2]));
                let pointer = BPL1PTH.index(2 * i as u32);
                let halves = [(pointer, (address >> 16) as u16), (pointer.index(1), address as u16)];
                list.extend(halves.map(|(register, half)| Instruction { not_in, ..Instruction::set(register, half) }));
            }
        }
        (list, fetch.planes)
    }
}
