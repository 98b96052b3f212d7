//! The outline of a patch of one colour, which is all that can be said of a polygon's shape without its lines.

/// A more ragged patch is a texture or a background, and has no outline worth drawing.
const MAX_EDGES: usize = 4000;

/// The edge round the pixels that are joined to this one by its colour, without that of any holes in them. Its lines
/// end at corners of pixels.
pub fn patch_outline(pixels: &[u32], width: usize, [x, y]: [usize; 2]) -> Vec<[[i32; 2]; 2]> {
    let (width, height, start) = (width as i32, (pixels.len() / width) as i32, [x as i32, y as i32]);
    let index =
        |[x, y]: [i32; 2]| ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize);
    let flood = |mut waiting: Vec<[i32; 2]>, passes: &dyn Fn(usize) -> bool| {
        let mut is_reached = vec![false; pixels.len()];
        while let Some([x, y]) = waiting.pop() {
            if index([x, y]).is_some_and(|at| passes(at) && !std::mem::replace(&mut is_reached[at], true)) {
                waiting.extend([[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
            }
        }
        is_reached
    };
    let Some(colour) = index(start).map(|at| pixels[at]) else { return Vec::new() };
    let is_patch = flood(vec![start], &|at| pixels[at] == colour);
    let sides = (0..height).flat_map(|y| [[0, y], [width - 1, y]]);
    let border = sides.chain((0..width).flat_map(|x| [[x, 0], [x, height - 1]]));
    let is_outside = flood(border.collect(), &|at| !is_patch[at]);
    let is_inside = |point| index(point).is_some_and(|at| !is_outside[at]);
    let mut edges: Vec<[[i32; 2]; 2]> = Vec::new();
    // Edges along the rows, and then along the columns. Those that follow on from each other are joined.
    for (is_row, lines, length) in [(true, height, width), (false, width, height)] {
        let point = |line: i32, along: i32| if is_row { [along, line] } else { [line, along] };
        let first = edges.len();
        for (line, along) in (0..=lines).flat_map(|line| (0..length).map(move |along| (line, along))) {
            if is_inside(point(line, along)) != is_inside(point(line - 1, along)) {
                match edges[first..].last_mut().filter(|last| last[1] == point(line, along)) {
                    Some(last) => last[1] = point(line, along + 1),
                    None => edges.push([point(line, along), point(line, along + 1)]),
                }
            }
        }
    }
    if edges.len() > MAX_EDGES { Vec::new() } else { edges }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_wall_is_outlined_without_its_window() {
        let pixels = b"......###..#.#..###......".map(u32::from);
        let (rows, columns) = ([[[1, 1], [4, 1]], [[1, 4], [4, 4]]], [[[1, 1], [1, 4]], [[4, 1], [4, 4]]]);
        assert_eq!(super::patch_outline(&pixels, 5, [1, 2]), [rows, columns].concat());
    }
}
