//! What the probes' scenes leave out: the window's edges, interlace, superhires, borders and collisions.

use super::*;

const PLANE: u32 = 0x1_0000;
const RED: u32 = 0xff0000;
const BLUE: u32 = 0x0000ff;
const GREEN: u32 = 0x00ff00;

/// A one-plane screen, red on blue, with a green sprite colour.
fn show(chipset: &mut Chipset, data: u16, more: &[(u16, u16)]) -> Picture {
    chipset.load(PLANE, std::iter::repeat_n(data, 0x6000));
    let colours = [(BPLCON0, 0x1201), (COLOR00, 0x00f), (COLOR00 + 2, 0xf00), (COLOR00 + 34, 0x0f0)];
    chipset.run_copper(&[&STANDARD_WINDOW[..], &pointer(BPL1PTH, PLANE), &colours, more].concat());
    chipset.enable_dma(dma::BPLEN);
    chipset.next_picture()
}

/// The pixel at a lores position of `DIWSTRT` and a line.
fn at(picture: &Picture, x: usize, line: usize) -> u32 {
    picture.pixels()[2 * (line - 26) * picture.width() + 2 * (x - 0x5c)]
}

fn count(picture: &Picture, colour: u32) -> usize {
    picture.pixels().iter().filter(|&&pixel| pixel == colour).count()
}

/// A solid sprite 16 pixels wide, armed by hand.
fn sprite(number: u16, x: u16) -> [(u16, u16); 3] {
    let base = SPR0POS + 8 * number;
    [(base, x >> 1), (base + 2, x & 1), (base + 4, 0xffff)]
}

#[test]
fn the_standard_window_is_320_by_256() {
    on_both_paths(Generation::Ocs, |chipset| {
        let picture = show(chipset, 0xffff, &[]);
        assert_eq!(count(&picture, RED), 640 * 512);
        assert_eq!([at(&picture, 0x80, 0x2c), at(&picture, 0x81, 0x2b), at(&picture, 0x81, 0x2c)], [BLUE, BLUE, RED]);
    });
}

#[test]
fn diwhigh_lets_the_window_stop_in_the_left_half() {
    on_both_paths(Generation::Aga, |chipset| {
        let picture = show(chipset, 0xffff, &[(DIWSTOP, 0x3691), (DIWHIGH, 0)]);
        assert_eq!(count(&picture, RED), 32 * 20);
    });
}

#[test]
fn interlace_weaves_the_long_field_above_the_short_one() {
    on_both_paths(Generation::Ocs, |chipset| {
        chipset.poke_all(&[(BPLCON0, 0x0204), (COLOR00, 0xf00)]);
        chipset.next_picture();
        assert_eq!(chipset.peek(VPOSR) & 0x8000, 0);
        chipset.poke(COLOR00, 0x00f);
        let picture = chipset.next_picture();
        assert_eq!([100, 101].map(|row| picture.pixels()[row * picture.width()]), [RED, BLUE]);
    });
}

#[test]
fn superhires_shows_every_second_pixel_and_scrolls_by_one() {
    for (bplcon1, red) in [(0x0000, 640 * 512), (0x1100, 0)] {
        on_both_paths(Generation::Aga, |chipset| {
            let picture = show(chipset, 0xaaaa, &[(BPLCON0, 0x1241), (FMODE, 3), (BPLCON1, bplcon1)]);
            assert_eq!(count(&picture, RED), red);
        });
    }
}

#[test]
fn scan_doubling_takes_the_modulos_in_turn() {
    on_both_paths(Generation::Aga, |chipset| {
        show(chipset, 0, &[(FMODE, 0x4000), (BPL1MOD, -40i16 as u16), (BPL2MOD, 0)]);
        chipset.load(PLANE + 40, [0x8000]);
        let picture = chipset.next_picture();
        assert_eq!([0x2d, 0x2e, 0x2f, 0x30].map(|line| at(&picture, 0x81, line)), [BLUE, RED, RED, BLUE]);
    });
}

#[test]
fn the_border_can_be_blanked_or_show_sprites() {
    for (bplcon3, border, beside) in [(0x0c00, BLUE, BLUE), (0x0c20, 0, 0), (0x0c02, BLUE, GREEN)] {
        on_both_paths(Generation::Aga, |chipset| {
            let picture = show(chipset, 0, &[&sprite(0, 0x68)[..], &[(BPLCON3, bplcon3)]].concat());
            assert_eq!([0x60, 0x70, 0x90].map(|x| at(&picture, x, 100)), [border, beside, BLUE]);
        });
    }
}

#[test]
fn a_sprite_shows_only_on_lines_with_bitplane_data() {
    on_both_paths(Generation::Ocs, |chipset| assert_eq!(count(&show(chipset, 0, &sprite(0, 0x90)), GREEN), 32 * 512));
}

#[test]
fn sscan2_doubles_the_lines_of_only_those_sprites_that_have_sh10() {
    for (sh10, lines) in [(0, 4), (0x80, 8)] {
        on_both_paths(Generation::Aga, |chipset| {
            // Eight lines from $50, with data for four.
            chipset.load(0x8000, [0x5050 | sh10, 0x5800].into_iter().chain([0xffff, 0].repeat(4)));
            chipset.enable_dma(dma::SPREN);
            let picture = show(chipset, 0, &[&pointer(SPR0PTH, 0x8000)[..], &[(FMODE, 0x8000)]].concat());
            let shown: Vec<_> = (0x2c..0x100).filter(|&line| at(&picture, 0xa1, line) == GREEN).collect();
            assert_eq!(shown, Vec::from_iter(0x50..0x50 + lines));
        });
    }
}

#[test]
fn clxdat_reports_each_kind_of_collision_and_clears_when_read() {
    // Planes 1 and 2 must both match. Plane 2 is never set.
    let (plane_one, unmatched) = (0x00c1, 0x00c3);
    for (data, clxcon, other, x, expected) in [
        (0x0000, unmatched, 2, 0x98, 1 << 9),
        (0x0000, unmatched, 2, 0xa0, 0),
        (0x0000, unmatched, 7, 0x98, 0),
        (0x0000, unmatched | 0x8000, 7, 0x98, 1 << 11),
        // A plane that is not fetched is zero, and can rule out even the playfields' collision.
        (0xffff, plane_one | 0x0104, 4, 0xc0, 1 << 5 | 1 << 7),
        (0x0000, plane_one, 4, 0xc0, 1 << 5 | 1 << 7),
        (0xffff, plane_one, 4, 0xc0, 1 | 1 << 1 | 1 << 3 | 1 << 5 | 1 << 7),
    ] {
        on_both_paths(Generation::Ocs, |chipset| {
            show(chipset, data, &[&sprite(0, 0x90)[..], &sprite(other, x), &[(CLXCON, clxcon)]].concat());
            assert_eq!([(); 2].map(|()| chipset.peek(CLXDAT) & 0x7fff), [expected, 0]);
        });
    }
}

#[test]
fn lisa_keeps_eight_bits_a_gun_and_lets_them_be_read() {
    on_both_paths(Generation::Aga, |chipset| {
        chipset.poke_all(&[(COLOR00, 0x123), (BPLCON3, 0x0200), (COLOR00, 0xabc), (BPLCON2, 0x0100)]);
        assert_eq!((chipset.peek(COLOR00), chipset.next_picture().pixels()[0]), (0xabc, 0x1a2b3c));
    });
}

#[test]
fn a_write_behind_the_beam_misses_this_frame() {
    on_both_paths(Generation::Ocs, |chipset| {
        show(chipset, 0, &[]);
        chipset.go_to(313 + 0x2c, 0x80);
        chipset.load(PLANE, [0xffff; 20]);
        let picture = chipset.next_picture();
        assert_eq!([0x90, 0x1b0].map(|x| at(&picture, x, 0x2c)), [BLUE, RED]);
    });
}

#[test]
fn a_sprite_is_hidden_only_by_the_playfield_that_shows() {
    // Both playfields are solid. The first has priority over the sprites, and the second has not.
    for (pf2pri, shown) in [(0x00, RED), (0x40, GREEN)] {
        for generation in [Generation::Ocs, Generation::Aga] {
            on_both_paths(generation, |chipset| {
                let mode = [(BPLCON0, 0x2600), (BPLCON2, 0x20 | pf2pri)];
                let more = [&sprite(0, 0x90)[..], &pointer(BPL1PTH + 4, PLANE), &mode].concat();
                assert_eq!(at(&show(chipset, 0xffff, &more), 0x98, 100), shown);
            });
        }
    }
}

#[test]
fn a_sprite_shows_a_pixel_before_the_first_bitplane_data() {
    for (generation, border) in [(Generation::Ocs, BLUE), (Generation::Aga, 0)] {
        on_both_paths(generation, |chipset| {
            // A fetch from $50 shows from $B1.
            let picture = show(chipset, 0, &[&sprite(0, 0xa8)[..], &[(DDFSTRT, 0x50), (BPLCON3, 0x0c20)]].concat());
            assert_eq!([0xaf, 0xb0].map(|x| at(&picture, x, 100)), [border, GREEN]);
        });
    }
}
