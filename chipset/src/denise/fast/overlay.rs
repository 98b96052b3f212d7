//! The sprites of a span, laid over its playfield. It must equal what `pixel` draws.

use std::ops::Range;

use crate::denise::{Denise, LORES};

impl Denise {
    #[inline(always)]
    pub(super) fn overlay_sprites(&mut self, span: Range<usize>, inside: bool) {
        let span = span.start.max(self.sprites.extent.start)..span.end.min(self.sprites.extent.end);
        if span.is_empty() {
            return;
        }
        // Positions are taken a lores pixel at a time if nothing on the line is finer.
        let whole = span.start.next_multiple_of(LORES)..span.end / LORES * LORES;
        if self.sprites.all_lores && self.shifters.all_lores && !whole.is_empty() {
            self.overlay::<1>(span.start..whole.start, inside);
            self.overlay::<LORES>(whole.clone(), inside);
            self.overlay::<1>(whole.end..span.end, inside);
        } else {
            self.overlay::<1>(span, inside);
        }
    }

    #[inline(never)]
    fn overlay<const STEP: usize>(&mut self, span: Range<usize>, inside: bool) {
        if span.is_empty() {
            return;
        }
        let (first, pixels) = self.screen.pixels(span.clone());
        let (control, mut collisions) = (self.control, self.collisions.clone());
        let sprites = self.sprites.line[span.clone()].as_chunks::<STEP>().0;
        let planes = self.shifters.line[span.clone()].as_chunks::<STEP>().0;
        let (mut last, mut colour, mut recorded) = ((0, 0), None, collisions.recorded_sprites());
        for (step, (sprites, planes)) in sprites.iter().zip(planes).enumerate() {
            let (sprites, planes) = (sprites[0], if inside { planes[0] } else { 0 });
            if sprites == 0 {
                continue;
            }
            // Fine steps mostly repeat the one before.
            if STEP == LORES || last != (sprites, planes) {
                last = (sprites, planes);
                colour = self.sprites.colour(sprites, planes, &control);
                if inside && sprites & !(recorded & 15 << (sprites.trailing_zeros() & !3)) != 0 {
                    collisions.check(planes, sprites, control.dual_playfield());
                    recorded = collisions.recorded_sprites();
                }
            }
            let place = (span.start + STEP * step).wrapping_sub(first);
            if let Some(index) = colour.filter(|_| place % 2 == 0)
                && let Some(pixels) = pixels.get_mut(place / 2..place / 2 + STEP.div_ceil(2))
            {
                pixels.fill(self.palette.colours[usize::from(index)]);
            }
        }
        self.collisions = collisions;
    }
}
