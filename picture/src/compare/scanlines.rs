//! Line doubling in which the added rows are darkened or blank.

use super::colour::{IMPOSSIBLE, RGB, distance, guns};
use crate::Image;

const MAX_PERIOD: usize = 8;

/// Gives the dark rows the colours of the rows that they repeat, if the picture has scanlines. A pixel that is not
/// its neighbour darkened as all the others are is left as it is, and marked.
pub(super) fn restore(image: &Image, tolerance: u32) -> Option<Image> {
    let light = |row: &[u32]| row.iter().step_by(3).flat_map(|&pixel| guns(pixel)).map(u64::from).sum();
    let rows: Vec<u64> = image.pixels.chunks(image.width).map(light).collect();
    (2..=MAX_PERIOD.min(image.height / 8)).find_map(|period| {
        let whole = &rows[..rows.len() / period * period];
        let phases: Vec<u64> = (0..period).map(|phase| whole.iter().skip(phase).step_by(period).sum()).collect();
        let brightest = *phases.iter().max()?;
        let dark: Vec<bool> = phases.iter().map(|&phase| 100 * phase < 96 * brightest).collect();
        if !dark.contains(&true) {
            return None;
        }
        let tries =
            [true, false].into_iter().filter_map(|from_above| restore_rows(image, &dark, from_above, tolerance));
        tries.min_by_key(|&(misfits, _)| misfits).map(|(_, restored)| restored)
    })
}

/// Returns the count of pixels that are not their neighbour darkened, and the picture. Gives nothing if many are not.
fn restore_rows(image: &Image, dark: &[bool], from_above: bool, tolerance: u32) -> Option<(usize, Image)> {
    let is_bright = |y: &usize| !dark[y % dark.len()];
    let source = |y: usize| {
        let (above, below) = ((0..y).rev().find(is_bright), (y..image.height).find(is_bright));
        if from_above { above.or(below) } else { below.or(above) }
    };
    let pairs: Vec<_> = (0..image.height).filter(|y| !is_bright(y)).filter_map(|y| Some((y, source(y)?))).collect();
    let row = |y: usize| &image.pixels[y * image.width..][..image.width];
    let shade = darkening(pairs.iter().flat_map(|&(y, source)| row(source).iter().zip(row(y))));
    let (mut restored, mut lit, mut misfits) = (image.clone(), 0, 0);
    for &(y, source) in &pairs {
        for (pixel, &bright) in restored.pixels[y * image.width..].iter_mut().zip(row(source)) {
            let expected = guns(bright).iter().fold(0, |colour, &gun| colour << 8 | shade[usize::from(gun)]);
            let fits = distance(expected, *pixel & RGB) <= tolerance;
            *pixel = if fits { bright } else { *pixel | IMPOSSIBLE };
            lit += usize::from(bright & RGB != 0);
            misfits += usize::from(!fits);
        }
    }
    (20 * misfits < lit).then_some((misfits, restored))
}

/// What each level of a gun becomes in a dark row. Programs round in different ways, so this is measured in the
/// picture.
fn darkening<'a>(pairs: impl Iterator<Item = (&'a u32, &'a u32)>) -> Vec<u32> {
    let mut counts = vec![[0_u32; 256]; 256];
    let (mut all_bright, mut all_dark) = (1, 0);
    for (bright, dark) in pairs.flat_map(|(&bright, &dark)| guns(bright).into_iter().zip(guns(dark))) {
        counts[usize::from(bright)][usize::from(dark)] += 1;
        (all_bright, all_dark) = (all_bright + u64::from(bright), all_dark + u64::from(dark));
    }
    let level = |(bright, counts): (usize, &[u32; 256])| {
        let in_proportion = ((bright as u64 * all_dark + all_bright / 2) / all_bright).min(255) as usize;
        let commonest = (0..=bright).max_by_key(|&dark| counts[dark]).unwrap_or(0);
        // A level that is seen only once or twice may be a wrong pixel, so it must also be in proportion.
        let is_trusted = counts[commonest] > 2 || commonest.abs_diff(in_proportion) <= 1;
        (if is_trusted { commonest } else { in_proportion }) as u32
    };
    counts.iter().enumerate().map(level).collect()
}
