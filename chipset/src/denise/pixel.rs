//! One pixel at a time. This is the definition of the picture.

use std::ops::Range;

use super::control::{ColourMode, Control};
use super::palette::HALF_BRITE;
use super::{Denise, LORES};

/// What some plane bits do to the last colour: keep these bits of it, and add the others.
#[derive(Clone, Copy)]
pub(super) enum ColourOp {
    Palette(u16),
    Modify { keep: u32, add: u32 },
}

impl ColourOp {
    pub fn of(planes: u8, control: &Control) -> Self {
        let bits = planes ^ control.bplam();
        match control.colour_mode() {
            ColourMode::Ham6 if bits & 0x30 == 0 => ColourOp::Palette(u16::from(bits & 15)),
            ColourMode::Ham6 => ColourOp::modify(bits >> 4, 0xff, (bits & 15) * 17),
            ColourMode::Ham8 if bits & 3 == 0 => ColourOp::Palette(u16::from(bits >> 2)),
            ColourMode::Ham8 => ColourOp::modify(bits, 0xfc, bits & 0xfc),
            ColourMode::DualPlayfield => {
                ColourOp::Palette(u16::from(front_playfield(planes, control) ^ control.bplam()))
            }
            mode => {
                // Given a priority above 4, the first Denise lets plane 5 hide the planes below it.
                let bits = if !control.aga && control.priority(1) > 4 && bits & 0x10 != 0 { bits & 0x30 } else { bits };
                let half = mode == ColourMode::HalfBrite && bits & 0x20 != 0;
                ColourOp::Palette(if half { u16::from(bits & !0x20) + HALF_BRITE } else { u16::from(bits) })
            }
        }
    }

    /// Control values 1, 2 and 3 change blue, red and green.
    fn modify(gun: u8, mask: u32, value: u8) -> Self {
        let place = [0, 0, 16, 8][usize::from(gun & 3)];
        ColourOp::Modify { keep: !(mask << place), add: u32::from(value) << place }
    }
}

/// The colour number of whichever playfield shows.
fn front_playfield(planes: u8, control: &Control) -> u8 {
    let value = |playfield: usize| (0..4).map(|bit| (planes >> (2 * bit + playfield) & 1) << bit).sum::<u8>();
    let order = if control.pf2pri() { [1, 0] } else { [0, 1] };
    match order.into_iter().find(|&playfield| value(playfield) != 0) {
        // The first Denise draws a playfield with a priority above 4 in the background colour.
        Some(playfield) if !control.aga && control.priority(playfield) > 4 => 0,
        Some(0) => value(0),
        Some(_) => value(1) + control.playfield2_base(),
        None => 0,
    }
}

impl Denise {
    pub(super) fn draw_pixels(&mut self, positions: Range<usize>) {
        for x in positions {
            self.window.compare(x);
            let (planes, sprites) = (self.shifters.line[x], self.sprites.line[x]);
            self.held = match ColourOp::of(planes, &self.control) {
                ColourOp::Palette(index) => self.palette.colours[usize::from(index)],
                ColourOp::Modify { keep, add } => self.held & keep | add,
            };
            let colour = if self.inside(x) {
                self.collisions.check(planes, sprites, self.control.dual_playfield());
                self.sprite_colour(sprites, planes).unwrap_or(self.held)
            } else {
                self.sprite_colour(sprites, 0).filter(|_| x >= self.border_sprites_from()).unwrap_or(self.border())
            };
            if let Some(pixel) = self.screen.pixel(x) {
                *pixel = colour;
            }
            if self.recorder.is_some() {
                self.note_pixel(x, colour);
            }
        }
    }

    #[inline]
    pub(super) fn inside(&self, x: usize) -> bool {
        self.window.open && x >= self.shifters.first_data
    }

    /// The first position at which a sprite may now show over the border. In an open window, `BPL1DAT` lets the sprites
    /// through a pixel before it ends the border.
    #[inline]
    pub(super) fn border_sprites_from(&self) -> usize {
        match (self.control.border_sprites(), self.window.open) {
            (true, _) => 0,
            (false, true) => self.shifters.first_data.saturating_sub(LORES),
            (false, false) => usize::MAX,
        }
    }

    #[inline]
    pub(super) fn sprite_colour(&self, sprites: u16, planes: u8) -> Option<u32> {
        self.sprites.colour(sprites, planes, &self.control).map(|index| self.palette.colours[usize::from(index)])
    }

    #[inline]
    pub(super) fn border(&self) -> u32 {
        if self.control.border_blank() { 0 } else { self.palette.colours[0] }
    }
}
