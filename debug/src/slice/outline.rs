//! Where on the screen the line behind a pixel is, and the rest of its polygon.

use spellbound_emu::{Blit, DmaTrace, Happening, Watch};

use super::graph::{BlitBit, Graph};
use super::polygon;
use crate::blits::{FILL, LineEnds, is_line, line_dots};
use crate::{Past, PastError};

/// The blits of so many frames before and after a line are searched for its polygon.
const NEARBY_FRAMES: u64 = 1;
const MAX_EDGES: usize = 1024;

/// The ends of the line that `drawing` is a dot of, and then those of the other edges of its polygon.
pub fn outline(
    past: &mut Past,
    graph: &Graph,
    drawing: u32,
    trace: &DmaTrace,
    [x, y]: [usize; 2],
) -> Result<Vec<[[i32; 2]; 2]>, PastError> {
    let Some(BlitBit { started, dot: Some(dot), .. }) = graph.node(drawing).blit() else { return Ok(Vec::new()) };
    let (line, Some(pixel)) = (&started.blit, trace.pixel(x, y)) else { return Ok(Vec::new()) };
    let Some([dot_x, dot_y]) = line_dots(line).nth(*dot) else { return Ok(Vec::new()) };
    // The screenshot's pixels that show one bit, and the corner of those at the pixel.
    let shows_it = |&x: &usize| trace.pixel(x, y).is_some_and(|it| trace.plane_bit(it, 0) == trace.plane_bit(pixel, 0));
    let columns: Vec<_> = (x.saturating_sub(3)..x + 4).filter(shows_it).collect();
    let rows: Vec<_> = (y.saturating_sub(1)..y + 2).filter(|&row| trace.number(x, row) == trace.number(x, y)).collect();
    let to_outline: i32 = graph.users(drawing).filter_map(|(_, node)| Some(node.blit()?.outline?.0)).sum();
    let on_screen = |[across, down]: [i32; 2]| {
        [
            columns[0] as i32 + (across - dot_x - to_outline) * columns.len() as i32,
            rows[0] as i32 + (down - dot_y) * rows.len() as i32,
        ]
    };
    let ends = |blit: &Blit, [left, top]: [i32; 2]| {
        let (LineEnds { dx, dy, .. }, first) = (LineEnds::of(blit)?, left + i32::from(blit.bltcon0 >> 12));
        Some([[first, top], [first + dx, top + dy]])
    };

    let (mut blits, mut watch) = (Vec::new(), Watch::default());
    watch.blits = true;
    past.watch(
        started.frame.saturating_sub(NEARBY_FRAMES)..started.frame + NEARBY_FRAMES + 1,
        watch,
        |machine, _, _| {
            blits.extend(
                machine
                    .take_activity()
                    .filter_map(|it| if let Happening::BlitStarted(blit) = it.what { Some(blit) } else { None }),
            );
        },
    )?;
    let at = blits.iter().position(|blit| blit.id == line.id).unwrap_or(0);
    let first = blits[..at].iter().rposition(|blit| !is_line(blit)).map_or(0, |before| before + 1);
    let lines = blits[first..].iter().take_while(|blit| is_line(blit));
    let fill =
        blits[at..].iter().find(|blit| blit.bltcon1 & FILL != 0 && !is_line(blit) && place_in(blit, line).is_some());
    let in_same_plane = |other: &Blit| {
        let ((plane, [x, y]), (own_plane, [own_x, own_y])) = (place_in(fill?, other)?, place_in(fill?, line)?);
        ends(other, [x - own_x, y - own_y]).filter(|_| plane == own_plane)
    };
    let others = lines.filter(|other| other.id != line.id && other.id.abs_diff(line.id) as usize <= MAX_EDGES / 2);
    let [before, after] = <[Vec<&Blit>; 2]>::from(others.partition::<Vec<_>, _>(|other| other.id < line.id));
    let Some(own) = ends(line, [0, 0]) else { return Ok(Vec::new()) };
    let mut edges: Vec<_> = before.into_iter().filter_map(in_same_plane).collect();
    let own_index = edges.len();
    edges.extend([own].into_iter().chain(after.into_iter().filter_map(in_same_plane)));
    let mut sides = polygon::round([dot_x + to_outline, dot_y], &edges, own_index);
    sides.sort_by_key(|&index| index != own_index);
    Ok(sides.into_iter().map(|index| edges[index].map(on_screen)).collect())
}

/// Where a line's first word is in the rectangle of a fill, which starts at the bottom right. The planes of an
/// interleaved bitmap are rows of the fill, and so it also says which of them the line is in.
fn place_in(fill: &Blit, line: &Blit) -> Option<(i32, [i32; 2])> {
    let (row_bytes, stride) = (i32::from(line.modulos[2]), 2 * i32::from(fill.width) + i32::from(fill.modulos[0]));
    let back = (fill.pointers[0] & !1).wrapping_sub(line.pointers[2] & !1).cast_signed();
    // A line that is drawn for a fill may start on the row below the last that is filled.
    (row_bytes > 0 && stride > 0 && (-row_bytes..i32::from(fill.height) * stride).contains(&back)).then(|| {
        let across = back.rem_euclid(row_bytes);
        (across / stride, [-8 * across, -back.div_euclid(row_bytes)])
    })
}
