//! Which of the lines that were filled together make the polygon round a pixel.
//!
//! One fill often serves every face of an object, in every plane. But a program draws the edges of a face one after
//! another, so a face is a short run of lines that is closed.

type Point = [i32; 2];
type Line = [Point; 2];

/// Programs leave out a dot or a row at a corner, so two edges may end this far apart.
const SLACK: i32 = 2;
const MAX_SIDES: usize = 16;

/// The indices of the polygon's lines, which include `own`. Where none is found, they are all that are joined to it.
pub fn round(pixel: Point, lines: &[Line], own: usize) -> Vec<usize> {
    let joined = joined_to(own, lines);
    let face = |among: &[usize], min_sides: usize, is_partner: fn(Point, Point) -> bool| {
        let runs = (min_sides..=MAX_SIDES).flat_map(|sides| among.windows(sides)).filter(|run| run.contains(&own));
        runs.map(<[_]>::to_vec).find(|run| {
            let sides: Vec<_> = run.iter().map(|&index| lines[index]).collect();
            is_closed(&sides, is_partner) && (is_inside(pixel, &sides) || is_near(pixel, lines[own]))
        })
    };
    // A fill needs no level edge, so one is often left out.
    let all: Vec<_> = (0..lines.len()).collect();
    face(&joined, 3, meet).or_else(|| face(&all, 2, are_level)).unwrap_or(joined)
}

/// The level sides that close a polygon whose lines lack them.
pub fn level_sides(lines: &[Line]) -> Vec<Line> {
    let is_loose = |(index, end): &(usize, Point)| !has_partner(lines, *index, *end, meet);
    let mut loose: Vec<_> = ends(lines).filter(is_loose).map(|(_, end)| end).collect();
    loose.sort_by_key(|&[x, y]| (y, x));
    let sides = loose.as_chunks().0.iter().filter(|&&[a, b]| are_level(a, b));
    sides.copied().filter(|_| lines.len() > 1).collect()
}

fn meet(a: Point, b: Point) -> bool {
    are_level(a, b) && (a[0] - b[0]).abs() <= SLACK
}

fn are_level(a: Point, b: Point) -> bool {
    (a[1] - b[1]).abs() <= SLACK
}

fn ends(lines: &[Line]) -> impl Iterator<Item = (usize, Point)> {
    lines.iter().enumerate().flat_map(|(index, line)| line.map(|end| (index, end)))
}

fn has_partner(lines: &[Line], own: usize, end: Point, is_partner: fn(Point, Point) -> bool) -> bool {
    ends(lines).any(|(other, its_end)| other != own && is_partner(end, its_end))
}

fn is_closed(lines: &[Line], is_partner: fn(Point, Point) -> bool) -> bool {
    ends(lines).all(|(index, end)| has_partner(lines, index, end, is_partner))
}

/// In order.
fn joined_to(own: usize, lines: &[Line]) -> Vec<usize> {
    let (mut joined, mut next) = (vec![own], 0);
    while let Some(&index) = joined.get(next) {
        let touching = ends(lines).filter(|&(_, end)| lines[index].iter().any(|&ours| meet(ours, end)));
        touching.for_each(|(other, _)| joined.extend((!joined.contains(&other)).then_some(other)));
        next += 1;
    }
    joined.sort_unstable();
    joined
}

/// As a fill decides it: by the edges that the pixel's row crosses to its right.
fn is_inside([x, y]: Point, lines: &[Line]) -> bool {
    let crosses = |&&[[x0, y0], [x1, y1]]: &&Line| (y0 > y) != (y1 > y) && x0 + (y - y0) * (x1 - x0) / (y1 - y0) >= x;
    lines.iter().filter(crosses).count() % 2 == 1
}

fn is_near([x, y]: Point, [[x0, y0], [x1, y1]]: Line) -> bool {
    let (across, down) = (x1 - x0, y1 - y0);
    ((x - x0) * down - (y - y0) * across).abs() <= SLACK * across.abs().max(down.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn face(corners: &[Point]) -> Vec<Line> {
        (0..corners.len()).map(|n| [corners[n], corners[(n + 1) % corners.len()]]).collect()
    }

    #[test]
    fn of_two_faces_that_share_an_edge_the_one_round_the_pixel_is_taken() {
        let (top, bottom) = ([50, 0], [50, 80]);
        let lines = [face(&[top, bottom, [0, 40]]), face(&[bottom, top, [90, 20], [90, 60]])].concat();
        assert_eq!(round([40, 40], &lines, 0), [0, 1, 2]);
        assert_eq!(round([60, 40], &lines, 3), [3, 4, 5, 6]);
    }

    #[test]
    fn the_same_face_in_a_plane_that_lies_beside_it_is_left_out() {
        let in_both =
            face(&[[10, 0], [50, 30], [0, 60]]).into_iter().flat_map(|it| [it, it.map(|[x, y]| [x + 320, y])]);
        assert_eq!(round([20, 30], &Vec::from_iter(in_both), 2), [0, 2, 4]);
    }

    #[test]
    fn two_upright_edges_make_a_wall_which_level_sides_close() {
        let lines = [[[10, 5], [10, 50]], [[70, 50], [70, 5]], [[100, 20], [100, 90]], [[140, 90], [140, 20]]];
        assert_eq!(round([30, 30], &lines, 1), [0, 1]);
        assert_eq!(level_sides(&lines[..2]), [[[10, 5], [70, 5]], [[10, 50], [70, 50]]]);
    }
}
