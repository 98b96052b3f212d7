//! A knob in a track, with or without two arrows at its far end. Scrollers, sliders and listviews have one.

use spellbound_amiga::layout;

use super::*;
use crate::intuition::boopsi::types::SHADOWPEN;
use crate::intuition::gadgets::prop::MIN_KNOB;

const LORIENT_VERT: u16 = 2;
/// The ticks for which an arrow is held before it repeats.
const REPEAT_DELAY: u8 = 3;

/// What the mouse button went down on. Arrows count only while the mouse is over them.
const NOTHING: u8 = 0;
const KNOB: u8 = 1;
const ARROWS: [u8; 2] = [2, 3];

layout! {
    /// The position runs from 0 to `range`. `grip` is where along the knob it is held.
    ScrollBar[16] {
        0 position: u16,
        2 range: u16,
        4 visible: u16,
        6 arrow_size: i16,
        8 grip: i16,
        10 is_vertical: u8,
        11 held: u8,
        12 lit: u8,
        13 drawn_lit: u8,
        14 ticks: u8,
    }
}

/// The part of an area that starts so far along an axis, and is so long.
fn slice(mut area: Area, axis: usize, start: i32, length: i32) -> Area {
    area[axis] += start;
    area[2 + axis] = length;
    area
}

struct Parts {
    axis: usize,
    frame: Area,
    track: Area,
    knob: Area,
    arrows: [Area; 2],
}

impl ScrollBar {
    pub fn orient(self, os: &mut Context, tags: &Tags) {
        os.set(self.is_vertical(), u8::from(tags.get(PGA_FREEDOM) == Some(LORIENT_VERT)));
    }

    pub fn resize(self, os: &mut Context, total: i32, visible: i32) {
        os.set(self.range(), (total - visible).clamp(0, u16::MAX.into()) as u16);
        os.set(self.visible(), visible.clamp(0, u16::MAX.into()) as u16);
    }

    pub fn current(self, os: &Context) -> i32 {
        os.get(self.position()).into()
    }

    /// Goes as near to a position as it can, and says whether it has moved.
    pub fn move_to(self, os: &mut Context, position: i32) -> bool {
        let position = position.clamp(0, os.get(self.range()).into()) as u16;
        os.replace(self.position(), position) != position
    }

    fn parts(self, os: &Context, area: Area) -> Parts {
        let axis = usize::from(os.get(self.is_vertical()) != 0);
        let arrow = i32::from(os.get(self.arrow_size())).min(area[2 + axis] / 2).max(0);
        let frame = slice(area, axis, 0, area[2 + axis] - 2 * arrow);
        let track = inset(frame, PADDED_BEVEL);
        let [position, range, visible] =
            [self.position(), self.range(), self.visible()].map(|it| i64::from(os.get(it)));
        let length = i64::from(track[2 + axis].max(0));
        let size = if range == 0 { length } else { length * visible / (range + visible) };
        let size = size.max(MIN_KNOB[axis].into()).min(length);
        let start = ((length - size) * position.min(range) + range / 2) / range.max(1);
        let arrows = [0, 1].map(|index| slice(area, axis, frame[2 + axis] + index * arrow, arrow));
        Parts { axis, frame, track, knob: slice(track, axis, start as i32, size as i32), arrows }
    }

    pub fn paint(self, os: &mut Context, canvas: &mut GadgetCanvas, area: Area) -> Result<()> {
        let (Parts { axis, frame, track, knob, arrows }, lit) = (self.parts(os, area), os.get(self.lit()));
        if canvas.is_full_redraw {
            plate(os, canvas, frame, BACKGROUNDPEN, false)?;
        }
        let (start, end) = (knob[axis] - track[axis], knob[axis] - track[axis] + knob[2 + axis]);
        let mut painter = canvas.painter(os)?;
        painter.fill(BACKGROUNDPEN, slice(track, axis, 0, start));
        painter.fill(BACKGROUNDPEN, slice(track, axis, end, track[2 + axis] - end));
        painter.fill(SHADOWPEN, knob);
        if (os.replace(self.drawn_lit(), lit) != lit) | canvas.is_full_redraw {
            for (index, arrow) in arrows.into_iter().enumerate().filter(|(_, arrow)| arrow[2 + axis] > 0) {
                paint_arrow(os, canvas, arrow, axis, index == 1, lit == ARROWS[index])?;
            }
        }
        Ok(())
    }

    /// Says whether it needs drawing. A click beside the knob moves by a page, less one line.
    pub fn input(self, os: &mut Context, input: GadgetInput, area: Area) -> bool {
        let Parts { axis, track, knob, arrows, .. } = self.parts(os, area);
        let (mouse, position) = (input.mouse[axis], self.current(os));
        let pointed = arrows.iter().position(|&arrow| box_contains(arrow, input.mouse)).map(|index| ARROWS[index]);
        let mut target = position;
        match input.event {
            InputKind::Press => {
                let is_on_knob = (knob[axis]..knob[axis] + knob[2 + axis]).contains(&mouse);
                os.set(self.held(), pointed.unwrap_or(if is_on_knob { KNOB } else { NOTHING }));
                os.set(self.grip(), (mouse - knob[axis]) as i16);
                os.set(self.ticks(), 0);
                if os.get(self.held()) == NOTHING {
                    let page = (i32::from(os.get(self.visible())) - 1).max(1);
                    target += if mouse < knob[axis] { -page } else { page };
                }
            }
            InputKind::Move if os.get(self.held()) == KNOB => {
                let travel = i64::from(track[2 + axis] - knob[2 + axis]).max(1);
                let along = i64::from(mouse - i32::from(os.get(self.grip())) - track[axis]).clamp(0, travel);
                // With more positions than pixels, a knob that has not moved must not lose its exact place.
                if along != i64::from(knob[axis] - track[axis]) {
                    target = ((along * i64::from(os.get(self.range())) + travel / 2) / travel) as i32;
                }
            }
            InputKind::Tick => os.set(self.ticks(), os.get(self.ticks()).saturating_add(1)),
            InputKind::Release | InputKind::Abort => os.set(self.held(), NOTHING),
            InputKind::Move => {}
        }
        let lit = pointed.filter(|&arrow| arrow == os.get(self.held())).unwrap_or(NOTHING);
        let is_repeat = input.event == InputKind::Tick && os.get(self.ticks()) > REPEAT_DELAY;
        if lit != NOTHING && (input.event == InputKind::Press || is_repeat) {
            target += if lit == ARROWS[0] { -1 } else { 1 };
        }
        self.move_to(os, target) | (os.replace(self.lit(), lit) != lit)
    }
}

/// A button with a solid triangle.
fn paint_arrow(
    os: &mut Context,
    canvas: &mut GadgetCanvas,
    area: Area,
    axis: usize,
    forward: bool,
    lit: bool,
) -> Result<()> {
    const MAX_STEPS: i32 = 4;
    let ([face, ink], room, across) = (face_pens(lit), inset(area, PADDED_BEVEL), 1 - axis);
    plate(os, canvas, area, face, lit)?;
    // A step is two pixels wide and one high, like a hires pixel doubled.
    let unit = [2, 1];
    let steps = (room[2 + axis] / unit[axis]).min((room[2 + across] + 1) / 2).min(MAX_STEPS);
    let mut painter = canvas.painter(os)?;
    for step in 0..steps {
        let from_tip = if forward { steps - 1 - step } else { step };
        let breadth = 2 * from_tip + 2 - room[2 + across] % 2;
        let line = slice(room, axis, (room[2 + axis] - steps * unit[axis]) / 2 + step * unit[axis], unit[axis]);
        painter.fill(ink, slice(line, across, (room[2 + across] - breadth) / 2, breadth));
    }
    Ok(())
}
