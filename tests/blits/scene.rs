//! A program whose every pixel is known. It draws on a hidden page, which the Blitter then copies to plane 1, moved
//! four pixels right, and the CPU copies in part to plane 2.
//!
//! ```text
//! blit 0  clears the page and both planes
//! blit 1  a box: x 32 to 63, y 4 to 13
//! blit 2  a box through word masks, over what is there: x 56 to 87, y 10 to 19
//! blit 3  a line from 100,2 to 130,12
//! blit 4  copies the page to plane 1
//! ```

use std::path::PathBuf;

use crate::support::{Scratch, guest};

pub const PLANES: [u32; 2] = [0x6_1000, 0x6_1500];
pub const PAGE: u32 = 0x6_1a00;
pub const COPPER: u32 = 0x6_0000;
/// By then it is all on the screen.
pub const FRAME: &str = "19";

#[derive(Clone, Copy, Default)]
pub struct Scene {
    /// Blit 2 starts four pixels too far left.
    pub has_fault: bool,
    /// It draws nothing until the pad's red button is pressed.
    pub waits: bool,
    /// It is interlaced, and one field has its planes exchanged.
    pub interlaced: bool,
}

/// A pixel of the planes, as `--pixel` takes it.
pub fn pixel(x: usize, y: usize) -> String {
    format!("{},{}", 74 + 2 * x, 36 + 2 * y)
}

pub fn long(value: u32) -> [u16; 2] {
    [(value >> 16) as u16, value as u16]
}

/// Writes registers, starts a blit and waits for it. The pointers are A's and that of C and D.
pub fn blit(control: [u16; 2], [a, d]: [u32; 2], size: u16, others: &[(u16, u16)]) -> Vec<u16> {
    let mut writes = vec![(0x40, control[0]), (0x42, control[1]), (0x44, 0xffff), (0x46, 0xffff)];
    for (register, pointer) in [(0x50, a), (0x48, d), (0x54, d)] {
        writes.extend([(register, long(pointer)[0]), (register + 2, long(pointer)[1])]);
    }
    let modulo = 40 - 2 * (size & 63);
    writes.extend([(0x60, modulo), (0x64, modulo), (0x66, modulo)].iter().chain(others).chain(&[(0x58, size)]));
    // tst.w DMACONR; btst #6,DMACONR; bne.s back
    let wait = [0x4A79, 0x00DF, 0xF002, 0x0839, 6, 0x00DF, 0xF002, 0x66F6];
    writes.into_iter().flat_map(|(register, value)| guest::poke(register, value)).chain(wait).collect()
}

/// Stores a Copper list that shows 32 rows of two planes, and has the next frame use the list at `next`.
pub fn copper_list(at: u32, next: u32, planes: [u32; 2], bplcon0: u16) -> Vec<u16> {
    let mut moves = vec![(0x8e, 0x2c81), (0x90, 0x4cc1), (0x92, 0x38), (0x94, 0xd0), (0x1fc, 0), (0x100, bplcon0)];
    moves.extend([(0x102, 0), (0x108, 0), (0x10a, 0), (0x182, 0xf00), (0x184, 0x0f0), (0x186, 0x00f)]);
    for (register, pointer) in [(0xe0, planes[0]), (0xe4, planes[1]), (0x80, next)] {
        moves.extend([(register, long(pointer)[0]), (register + 2, long(pointer)[1])]);
    }
    // Colour 1 changes on row 16, and the planes go off after row 31.
    moves.extend([(0x3c01, 0xfffe), (0x182, 0xff0), (0x4c01, 0xfffe), (0x100, bplcon0 & 0xfff), (0xffff, 0xfffe)]);
    // lea at,a0; move.l #instruction,(a0)+
    [0x41F9].into_iter().chain(long(at)).chain(moves.into_iter().flat_map(|(a, b)| [0x20FC, a, b])).collect()
}

impl Scene {
    pub fn write(self, scratch: &Scratch, name: &str) -> PathBuf {
        let row = |y: u32| PAGE + 40 * y;
        let lea = |register: u16, address: u32| [0x41F9 | register << 9, long(address)[0], long(address)[1]];
        let (second_list, lace) = if self.interlaced { (COPPER + 0x100, 4) } else { (COPPER, 0) };
        let first_mask = if self.has_fault { 0x0fff } else { 0x00ff };
        let line = [(0x60, 40), (0x66, 40), (0x62, 40), (0x64, -80_i16 as u16), (0x72, 0xffff), (0x74, 0x8000)];
        let pieces: [&[u16]; _] = [
            &guest::fill_screen(0),
            &copper_list(COPPER + 0x100, COPPER, [PLANES[1], PLANES[0]], 0x2200 | lace),
            &copper_list(COPPER, second_list, PLANES, 0x2200 | lace),
            &[guest::poke(0x80, long(COPPER)[0]), guest::poke(0x82, 0), guest::poke(0x88, 0)].concat(),
            &guest::poke(0x96, 0x83c0),
            // btst #7,CIAA_PRA; bne.s back
            if self.waits { &[0x0839, 7, 0x00BF, 0xE001, 0x66F6] } else { &[] },
            &blit([0x0100, 0], [0, PLANES[0]], 96 << 6 | 20, &[]),
            &blit([0x01ff, 0], [0, row(4) + 4], 10 << 6 | 2, &[]),
            &blit([0x03fa, 0], [0, row(10) + 6], 10 << 6 | 3, &[(0x44, first_mask), (0x46, 0xff00), (0x74, 0xffff)]),
            &blit([0x4bca, 0x0051], [-20_i32 as u32, row(2) + 12], 31 << 6 | 2, &line),
            &blit([0x49f0, 0], [PAGE, PLANES[0]], 32 << 6 | 20, &[]),
            // Row 4 goes to row 24 as it is: movem.l (a0),d0-d3; movem.l d0-d3,(a1)
            &[lea(0, row(4)), lea(1, PLANES[1] + 40 * 24)].concat(),
            &[0x4CD0, 0x000F, 0x48D1, 0x000F],
            // x 32 to 63 go to row 26, eight pixels right, by way of the stack:
            // move.l 4(a0),d0; move.l d0,-(sp); moveq #0,d0; move.l (sp)+,d1; lsr.l #8,d1; or.l d1,84(a1)
            &[0x2028, 4, 0x2F00, 0x7000, 0x221F, 0xE089, 0x83A9, 84],
            guest::HANG,
        ];
        scratch.write(name, guest::program(&pieces))
    }
}
