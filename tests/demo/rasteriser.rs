//! Draws a display list a pixel at a time, by the rules in `docs/reference/demo.md`. It knows nothing of the Blitter.

use super::flight::{HEIGHT, Page, Primitive, Shape, WIDTH};

const SKY: u8 = 31;
const STOREYS: &[u8; 48] = b"##.#..###.#...##.####..#.#..##...###.#.##..#.###";

type Point = [i32; 2];

pub fn draw(list: &[Primitive]) -> Page {
    let mut page = vec![SKY; WIDTH * HEIGHT];
    for primitive in list {
        let mut paint = |[left, top, right, bottom]: [i32; 4], chequered: bool, covers: &dyn Fn(i32, i32) -> bool| {
            for y in top.max(0)..bottom.min(HEIGHT as i32) {
                for x in (left.max(0)..right.min(WIDTH as i32)).filter(|&x| covers(x, y)) {
                    let colour = primitive.colours[usize::from(chequered && (x + y) % 2 == 1)];
                    let pixel = &mut page[y as usize * WIDTH + x as usize];
                    *pixel = *pixel & !primitive.planes | colour & primitive.planes;
                }
            }
        };
        match &primitive.shape {
            Shape::Polygon(corners) => {
                let corners = clipped(corners);
                for y in 0..HEIGHT as i32 {
                    for span in crossings(&corners, y).chunks(2) {
                        paint([span[0], y, span[1], y + 1], true, &|_, _| true);
                    }
                }
            }
            Shape::Box(edges) => paint(*edges, true, &|_, _| true),
            Shape::Strips(strips) => {
                for &(edges, start, step) in strips {
                    paint(edges, false, &|_, y| {
                        let place = (start + (y - edges[1]) * step) as usize;
                        STOREYS[place / 1024] == b'#' && (256..768).contains(&(place % 1024))
                    });
                }
            }
            Shape::Stencil { at: [left, top], width, bits } => {
                paint([*left, *top, left + width, top + bits.len() as i32 * 8 / width], false, &|x, y| {
                    let bit = ((y - top) * width + x - left) as usize;
                    bits[bit / 8] << (bit % 8) & 0x80 != 0
                });
            }
        }
    }
    page
}

fn edges(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn clipped(corners: &[Point]) -> Vec<Point> {
    let sides = [(0, 0, 1), (0, WIDTH as i32, -1), (1, 0, 1), (1, HEIGHT as i32, -1)];
    sides.into_iter().fold(corners.to_vec(), |corners, (axis, limit, inwards)| {
        let depth = |point: Point| (point[axis] - limit) * inwards;
        let cut = |inner: Point, outer: Point| {
            [0, 1].map(|n| inner[n] + (outer[n] - inner[n]) * depth(inner) / (depth(inner) - depth(outer)))
        };
        let kept = edges(&corners).flat_map(|(from, to)| match (depth(from) >= 0, depth(to) >= 0) {
            (true, true) => vec![from],
            (true, false) => vec![from, cut(from, to)],
            (false, true) => vec![cut(to, from)],
            (false, false) => vec![],
        });
        kept.collect()
    })
}

/// Where the edges cross a row, from left to right.
fn crossings(corners: &[Point], y: i32) -> Vec<i32> {
    let downwards = edges(corners).map(|(a, b)| if a[1] < b[1] { (a, b) } else { (b, a) });
    let mut crossings: Vec<i32> = downwards
        .filter(|(upper, lower)| (upper[1]..lower[1]).contains(&y))
        .map(|(upper, lower)| {
            let run = f64::from((lower[0] - upper[0]) * (y - upper[1])) / f64::from(lower[1] - upper[1]);
            upper[0] + run.abs().ceil().copysign(run) as i32
        })
        .collect();
    crossings.sort();
    crossings
}
