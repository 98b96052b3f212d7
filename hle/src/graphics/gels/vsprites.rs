//! Virtual sprites: Copper instructions that give each one a hardware sprite for the lines that it covers.

use spellbound_amiga::custom::ptr::{COLOR00, SPR0POS, SPR0PTH};

use super::types::*;
use super::{area, gels, info, is_sprite};
use crate::graphics::copper::{CopperOp, Instruction};
use crate::graphics::raster_types::RastPort;
use crate::graphics::types::ViewPort;
use crate::graphics::view_geometry::ViewGeometry;
use crate::graphics::{copper, viewports};
use crate::prelude::*;

/// The first colour clock after the sprites' DMA slots.
const AFTER_SPRITE_DMA: u16 = 0x36;

#[derive(Clone, Copy)]
struct Channel {
    /// The first line on which it can show another sprite.
    free_from: i32,
    colours: Ptr<u16>,
}

/// Replaces the viewport's sprite instructions, which the next `MrgCop` takes up.
pub fn show(os: &mut Context, rp: Ptr<RastPort>, view_port: Ptr<ViewPort>) -> Result<()> {
    let sprites: Vec<_> = gels(os, rp)?.into_iter().filter(|&gel| is_sprite(os, gel)).collect();
    if view_port.is_null() || sprites.is_empty() && os.get(view_port.spr_ins()).is_null() {
        return Ok(());
    }
    let ViewGeometry { mode, origin, lines, .. } = ViewGeometry::of(os, viewports::view_of(os, view_port), view_port);
    let usable = os.get(info(os, rp)?.spr_rsrvd());
    let (mut channels, mut moves) = ([Channel { free_from: i32::MIN, colours: Ptr::NULL }; 8], Vec::new());
    for gel in sprites {
        let (area, colours) = (area(os, gel), os.get(gel.spr_colors()));
        // The hardware shows a sprite a pixel after its position.
        let (top, x) = (
            origin[1] + area.top.div_euclid(mode.rows_per_line()),
            (origin[0] + area.left * mode.pixel_width()) / 4 - 1,
        );
        let (start, stop) = (top.max(lines.start), (top + area.height()).min(lines.end));
        // Each pair of hardware sprites shares its three colours.
        let fits = |&number: &usize| {
            let (own, neighbour) = (channels[number], channels[number ^ 1]);
            let agrees = neighbour.free_from <= start || neighbour.colours == colours || colours.is_null();
            usable >> number & 1 != 0 && own.free_from <= start && agrees
        };
        os.clear_bits(gel.flags(), GELGONE | VSOVERFLOW);
        if start >= stop || !(0..0x200).contains(&x) {
            os.set_bits(gel.flags(), GELGONE);
            continue;
        }
        let Some(number) = (0..8).find(fits) else {
            os.set_bits(gel.flags(), VSOVERFLOW);
            continue;
        };
        channels[number] = Channel { free_from: stop + 1, colours };
        let (pointer, position) = (SPR0PTH.index(2 * number as u32), SPR0POS.index(4 * number as u32));
        let data = os.get(gel.image_data()).index(4 * (start - top) as u32).address();
        let control = stop << 8 | start >> 8 << 2 | stop >> 8 << 1 | x & 1;
        let mut set = |line: i32, register, value| moves.push((line, Instruction::set(register, value)));
        set(start - 1, pointer, (data >> 16) as u16);
        set(start - 1, pointer.index(1), data as u16);
        set(start - 1, position, (start << 8 | x >> 1) as u16);
        set(start - 1, position.index(1), control as u16);
        for pen in (0..3).filter(|_| !colours.is_null()) {
            set(start - 1, COLOR00.index(17 + number as u32 / 2 * 4 + pen), os.get(colours.index(pen)));
        }
        // Sprite DMA has just read the words after the image as control words, so the position is cleared.
        set(stop, position, 0);
        set(stop, position.index(1), 0);
        os.charge(600);
    }
    moves.sort_by_key(|&(line, _)| line);
    let mut list = Vec::new();
    for same in moves.chunk_by(|a, b| a.0 == b.0) {
        let row = (same[0].0 - origin[1]) * mode.rows_per_line();
        list.push(Instruction { op: CopperOp::Wait(row, AFTER_SPRITE_DMA), not_in: 0 });
        list.extend(same.iter().map(|&(_, instruction)| instruction));
    }
    copper::store_in(os, view_port, view_port.spr_ins(), &list).map(drop)
}
