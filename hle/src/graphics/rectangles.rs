//! Rectangles and sets of them.

use super::raster_types::Rectangle;
use crate::prelude::*;

/// The right and bottom edges lie just outside. Coordinates come from 16-bit values, so sums cannot overflow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub const EVERYWHERE: Self = Self { left: -(1 << 20), top: -(1 << 20), right: 1 << 20, bottom: 1 << 20 };

    pub fn sized<P: Into<i32>, S: Into<i32>>(x: P, y: P, width: S, height: S) -> Self {
        let (left, top) = (x.into(), y.into());
        Self { left, top, right: left + width.into(), bottom: top + height.into() }
    }

    /// Both corners are inside.
    pub fn corners(min_x: i16, min_y: i16, max_x: i16, max_y: i16) -> Self {
        Self { left: min_x.into(), top: min_y.into(), right: i32::from(max_x) + 1, bottom: i32::from(max_y) + 1 }
    }

    pub fn read(os: &Context, at: Ptr<Rectangle>) -> Self {
        Self::corners(os.get(at.min_x()), os.get(at.min_y()), os.get(at.max_x()), os.get(at.max_y()))
    }

    pub fn write(self, os: &mut Context, at: Ptr<Rectangle>) {
        os.set(at.min_x(), self.left as i16);
        os.set(at.min_y(), self.top as i16);
        os.set(at.max_x(), (self.right - 1) as i16);
        os.set(at.max_y(), (self.bottom - 1) as i16);
    }

    pub fn width(self) -> i32 {
        (self.right - self.left).max(0)
    }

    pub fn height(self) -> i32 {
        (self.bottom - self.top).max(0)
    }

    pub fn is_empty(self) -> bool {
        self.right <= self.left || self.bottom <= self.top
    }

    pub fn contains(self, x: i32, y: i32) -> bool {
        self.left <= x && x < self.right && self.top <= y && y < self.bottom
    }

    pub fn moved(self, dx: i32, dy: i32) -> Self {
        Self { left: self.left + dx, top: self.top + dy, right: self.right + dx, bottom: self.bottom + dy }
    }

    pub fn meet(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let both = Self { left, top, right: self.right.min(other.right), bottom: self.bottom.min(other.bottom) };
        (!both.is_empty()).then_some(both)
    }

    /// The smallest rectangle that holds both.
    pub fn hull(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }
}

/// A set of pixels, as rectangles that do not overlap, in bands from the top. Equal sets have equal rectangles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape(Vec<Rect>);

impl From<Rect> for Shape {
    fn from(rect: Rect) -> Self {
        Self(if rect.is_empty() { Vec::new() } else { vec![rect] })
    }
}

impl FromIterator<Rect> for Shape {
    fn from_iter<I: IntoIterator<Item = Rect>>(rects: I) -> Self {
        sweep([&rects.into_iter().collect::<Vec<_>>(), &[]], |inside, _| inside)
    }
}

impl Shape {
    pub fn rects(&self) -> &[Rect] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.0.iter().copied().reduce(Rect::hull)
    }

    pub fn moved(&self, dx: i32, dy: i32) -> Self {
        Self(self.0.iter().map(|rect| rect.moved(dx, dy)).collect())
    }

    pub fn and(&self, other: &Self) -> Self {
        sweep([&self.0, &other.0], |a, b| a && b)
    }

    pub fn or(&self, other: &Self) -> Self {
        sweep([&self.0, &other.0], |a, b| a || b)
    }

    pub fn xor(&self, other: &Self) -> Self {
        sweep([&self.0, &other.0], |a, b| a != b)
    }

    pub fn without(&self, other: &Self) -> Self {
        sweep([&self.0, &other.0], |a, b| a && !b)
    }
}

/// The pixels for which `keep` holds, given whether each of two sets has them.
fn sweep(sets: [&[Rect]; 2], keep: fn(bool, bool) -> bool) -> Shape {
    let tagged = (0..2).flat_map(|set| sets[set].iter().map(move |&rect| (set, rect)));
    let mut waiting: Vec<_> = tagged.filter(|(_, rect)| !rect.is_empty()).collect();
    waiting.sort_by_key(|(_, rect)| -rect.top);
    let mut levels: Vec<_> = waiting.iter().flat_map(|(_, rect)| [rect.top, rect.bottom]).collect();
    levels.sort_unstable();
    levels.dedup();

    let (mut rects, mut active, mut last_band) = (Vec::<Rect>::new(), Vec::new(), 0);
    for band in levels.windows(2) {
        let (top, bottom) = (band[0], band[1]);
        active.extend(std::iter::from_fn(|| waiting.pop_if(|(_, rect)| rect.top == top)));
        active.retain(|(_, rect)| rect.bottom > top);
        let spans = spans(&active, keep);
        let above = &mut rects[last_band..];
        if above.iter().map(|rect| (rect.left, rect.right, rect.bottom)).eq(spans.iter().map(|&(l, r)| (l, r, top))) {
            above.iter_mut().for_each(|rect| rect.bottom = bottom);
        } else {
            last_band = rects.len();
            rects.extend(spans.into_iter().map(|(left, right)| Rect { left, top, right, bottom }));
        }
    }
    Shape(rects)
}

fn spans(active: &[(usize, Rect)], keep: fn(bool, bool) -> bool) -> Vec<(i32, i32)> {
    let mut edges: Vec<_> =
        active.iter().flat_map(|&(set, rect)| [(rect.left, set, 1), (rect.right, set, -1)]).collect();
    edges.sort_unstable();
    let (mut spans, mut depth, mut start) = (Vec::new(), [0, 0], None);
    for group in edges.chunk_by(|a, b| a.0 == b.0) {
        group.iter().for_each(|&(_, set, change)| depth[set] += change);
        if keep(depth[0] > 0, depth[1] > 0) {
            start.get_or_insert(group[0].0);
        } else if let Some(left) = start.take() {
            spans.push((left, group[0].0));
        }
    }
    spans
}
