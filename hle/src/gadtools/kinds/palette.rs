//! PALETTE_KIND: a grid of colours. As in version 39, the indicator is a frame around the chosen one.

use spellbound_amiga::layout;

use super::*;
use crate::gadtools::labels::PLACETEXT_ABOVE;
use crate::intuition::boopsi::types::SHADOWPEN;

const MAX_COLOURS: i32 = 256;

layout! {
    /// `pointed` and `drawn` are cells, or −1.
    Palette[130] {
        0 common: GtGadget,
        116 table: Ptr<u8>,
        120 count: u16,
        122 pointed: i16,
        124 drawn: i16,
        126 colour: u8,
        127 offset: u8,
        128 has_indicator: u8,
        129 is_stale: u8,
    }
}

/// Columns and rows. A full grid is preferred, and then cells that are large and square on a hires screen.
fn grid(count: i32, [.., width, height]: Area) -> [i32; 2] {
    let merit = |&[columns, rows]: &[i32; 2]| {
        let side = (width / columns).min(2 * (height / rows));
        (columns * rows == count && side >= 4, side, columns)
    };
    (1..=count).map(|rows| [(count + rows - 1) / rows, rows]).max_by_key(merit).unwrap_or([1, 1])
}

impl Palette {
    /// Each cell's colour and area.
    fn cells(self, os: &Context, area: Area) -> Vec<(u8, Area)> {
        let (count, room) = (i32::from(os.get(self.count())).min(MAX_COLOURS), inset(area, [3, 1]));
        let (shape, table) = (grid(count, room), os.get(self.table()).non_null());
        let cell = |index: i32| {
            let edge = |axis: usize, line: i32| room[axis] + room[2 + axis] * line / shape[axis];
            let [column, row] = [index % shape[0], index / shape[0]];
            let [left, top] = [edge(0, column), edge(1, row)];
            let number = u32::from(os.get(self.offset())) + index as u32;
            let colour = table.map_or(number as u8, |table| os.get(table.index(number)));
            (colour, [left, top, edge(0, column + 1) - left, edge(1, row + 1) - top])
        };
        (0..count).map(cell).collect()
    }
}

impl GadgetKind for Ptr<Palette> {
    fn label_place(&self) -> u32 {
        PLACETEXT_ABOVE
    }

    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool> {
        let tags = &request.tags;
        let has_indicator =
            [GTPA_INDICATOR_WIDTH, GTPA_INDICATOR_HEIGHT].iter().any(|&it| tags.get::<u32>(it).is_some());
        let by_depth = 1 << tags.get::<u16>(GTPA_DEPTH).unwrap_or(1).min(8);
        os.set(self.count(), tags.get(GTPA_NUM_COLORS).unwrap_or(by_depth));
        os.set(self.has_indicator(), has_indicator.into());
        os.set(self.colour(), 1);
        os.set(self.pointed(), -1);
        Ok(true)
    }

    fn set(&self, os: &mut Context, tags: &Tags) -> Result<bool> {
        let is_stale =
            take(os, tags, GTPA_COLOR_OFFSET, self.offset()) | take(os, tags, GTPA_COLOR_TABLE, self.table());
        os.set_bits(self.is_stale(), is_stale.into());
        Ok(is_stale | take(os, tags, GTPA_COLOR, self.colour()))
    }

    fn get(&self, os: &Context, tag: u32) -> Option<u32> {
        match tag {
            GTPA_COLOR => Some(self.code(os).into()),
            GTPA_COLOR_OFFSET => Some(os.get(self.offset()).into()),
            GTPA_COLOR_TABLE => Some(os.get(self.table()).raw()),
            _ => None,
        }
    }

    fn code(&self, os: &Context) -> u16 {
        os.get(self.colour()).into()
    }

    fn paint(&self, os: &mut Context, canvas: &mut GadgetCanvas) -> Result<()> {
        let (cells, pointed) = (self.cells(os, canvas.area), os.get(self.pointed()));
        let chosen = cells.iter().position(|cell| cell.0 == os.get(self.colour()));
        let chosen = chosen.filter(|_| os.get(self.has_indicator()) != 0).map_or(-1, |index| index as i16);
        let marked = if pointed >= 0 { pointed } else { chosen };
        let changed = [os.replace(self.drawn(), marked), marked];
        let is_full_redraw = (os.replace(self.is_stale(), 0) != 0) | canvas.is_full_redraw;
        if is_full_redraw {
            plate(os, canvas, canvas.area, BACKGROUNDPEN, false)?;
        }
        for (index, (colour, cell)) in (0..).zip(cells).filter(|(index, _)| is_full_redraw || changed.contains(index)) {
            let swatch = inset(cell, [i32::from(cell[2] > 4), i32::from(cell[3] > 4)]);
            if !is_full_redraw {
                canvas.fill(os, canvas.colour(BACKGROUNDPEN), cell);
            }
            canvas.fill(os, colour, swatch);
            if index == marked {
                let mut painter = canvas.painter(os)?;
                painter.edges([SHADOWPEN; 2], 1, cell);
                painter.edges([BACKGROUNDPEN; 2], 1, inset(cell, [1, 1]));
            }
        }
        Ok(())
    }

    fn input(&self, os: &mut Context, input: GadgetInput) -> Result<Reaction> {
        let (cells, before) = (self.cells(os, input.area), os.get(self.pointed()));
        let hit = cells.iter().position(|cell| box_contains(cell.1, input.mouse));
        let cell = hit.or(usize::try_from(before).ok()).filter(|&index| index < cells.len());
        let chosen =
            cell.filter(|_| input.event == InputKind::Release).inspect(|&it| os.set(self.colour(), cells[it].0));
        let pointed =
            cell.filter(|_| !matches!(input.event, InputKind::Release | InputKind::Abort)).map_or(-1, |it| it as i16);
        os.set(self.pointed(), pointed);
        Ok(Reaction { redraw: pointed != before || chosen.is_some(), is_chosen: chosen.is_some() })
    }
}
