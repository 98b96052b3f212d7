//! Fits a picture to a window. Sizes are width and height.

use spellbound_picture::compare::Rect;
use spellbound_picture::rows;

pub type Size = (usize, usize);
/// Gives a picture's rows by their numbers.
pub type Rows<'a> = &'a dyn Fn(usize) -> &'a [u32];

/// A monitor has one shape, which PAL fills with square pixels and NTSC with taller ones.
pub const SHAPE: Size = (752, 574);

pub fn whole((width, height): Size) -> Rect {
    Rect { x: 0, y: 0, width, height }
}

/// Where a part of a picture is in a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// In the window's pixels.
    pub shown: Rect,
    /// In the picture's.
    pub crop: Rect,
    pub picture: Size,
}

impl Placement {
    /// As large as fits in `room`, and centred. With `integer`, all pixels have one width and all lines one height, if
    /// there is room for that.
    pub fn new(picture: Size, crop: Rect, room: Rect, integer: bool) -> Self {
        let shape = (crop.width * SHAPE.0 * picture.1, crop.height * SHAPE.1 * picture.0);
        let lines = (crop.height / 2).max(1);
        let height = |width: usize| ((width * shape.1 / shape.0 + lines / 2) / lines).max(1) * lines;
        let multiple = |times: usize| (times * crop.width, height(times * crop.width));
        let multiples = (1..=room.width / crop.width).rev().map(multiple);
        let (width, height) = multiples.filter(|_| integer).find(|size| size.1 <= room.height).unwrap_or_else(|| {
            (room.width.min(room.height * shape.0 / shape.1), room.height.min(room.width * shape.1 / shape.0))
        });
        let (x, y) = (room.x + (room.width - width) / 2, room.y + (room.height - height) / 2);
        Self { shown: Rect { x, y, width, height }, crop, picture }
    }

    /// The picture's pixel at a place in the window.
    pub fn pixel_at(&self, (x, y): Size) -> Option<Size> {
        let (x, y) = (x.checked_sub(self.shown.x)?, y.checked_sub(self.shown.y)?);
        (x < self.shown.width && y < self.shown.height).then(|| (self.column(x), self.row(y)))
    }

    /// The place in the window of a place in the picture.
    pub fn place_of(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let (Self { shown, crop, .. }, scale) = (self, |to: usize, from: usize| to as f32 / from as f32);
        let right = (x - crop.x as f32) * scale(shown.width, crop.width);
        [shown.x as f32 + right, shown.y as f32 + (y - crop.y as f32) * scale(shown.height, crop.height)]
    }

    fn column(&self, x: usize) -> usize {
        self.crop.x + (2 * x + 1) * self.crop.width / (2 * self.shown.width)
    }

    fn row(&self, y: usize) -> usize {
        self.crop.y + (2 * y + 1) * self.crop.height / (2 * self.shown.height)
    }

    /// Fills a window of this width with the picture on black.
    pub fn draw(&self, picture: Rows, window: &mut [u32], width: usize) {
        let columns: Vec<_> = (0..self.shown.width).map(|x| self.column(x) as u16).collect();
        let (left, right) = (self.shown.x.min(width), (self.shown.x + self.shown.width).min(width));
        let (black, mut last) = (vec![0; width], std::ptr::null());
        for (y, start) in (0..window.len() / width).map(|y| (y, y * width)) {
            let inside = y.checked_sub(self.shown.y).filter(|&y| y < self.shown.height);
            let source = inside.map_or(&black[..], |y| picture(self.row(y)));
            if std::mem::replace(&mut last, source.as_ptr()) == source.as_ptr() {
                window.copy_within(start - width..start, start);
                continue;
            }
            let row = &mut window[start..][..width];
            row[..left].copy_from_slice(&black[..left]);
            row[right..].copy_from_slice(&black[right..]);
            rows::gather(&mut row[left..right], source, &columns);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NTSC: Size = (752, 484);

    fn place(picture: Size, window: Size, integer: bool) -> (Size, Size) {
        let Rect { x, y, width, height } = Placement::new(picture, whole(picture), whole(window), integer).shown;
        ((x, y), (width, height))
    }

    #[test]
    fn a_standard_display_fills_the_height_of_a_1080p_screen() {
        let shown = |integer| {
            let crop = Rect { x: 74, y: 36, width: 640, height: 512 };
            Placement::new(SHAPE, crop, whole((1920, 1080)), integer).shown
        };
        assert_eq!(shown(false), Rect { x: 285, y: 0, width: 1350, height: 1080 });
        assert_eq!(shown(true), Rect { x: 320, y: 28, width: 1280, height: 1024 });
    }

    #[test]
    fn both_standards_fill_the_same_shape() {
        for picture in [SHAPE, NTSC] {
            let placed = [(1920, 1080), (376, 1000)].map(|window| place(picture, window, false));
            assert_eq!(placed, [((253, 0), (1414, 1080)), ((0, 356), (376, 287))]);
        }
    }

    #[test]
    fn integer_scaling_takes_the_largest_multiple_that_fits() {
        let shown = |picture, window| place(picture, window, true).1;
        assert_eq!(
            [(1920, 1080), (2560, 1440), (376, 300)].map(|it| shown(SHAPE, it)),
            [SHAPE, (1504, 1148), (376, 287)]
        );
        assert_eq!(shown(NTSC, (2560, 1440)), (1504, 5 * 242));
        assert_eq!(shown((1568, 1104), (2560, 1440)), (1568, 1104));
    }

    #[test]
    fn a_click_finds_the_pixel_that_is_drawn_there() {
        let picture: Vec<u32> = (1..=752 * 484).collect();
        for size @ (width, height) in [(300, 100), (101, 333), (1, 1)] {
            let (placement, mut window) = (
                Placement::new(NTSC, Rect { x: 10, y: 20, width: 700, height: 400 }, whole(size), false),
                vec![9; width * height],
            );
            placement.draw(&|y| &picture[y * 752..][..752], &mut window, width);
            for (at, &drawn) in window.iter().enumerate() {
                assert_eq!(
                    placement.pixel_at((at % width, at / width)).map_or(0, |(x, y)| picture[y * 752 + x]),
                    drawn
                );
            }
        }
    }
}
